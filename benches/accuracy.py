"""Score the installed dcg, and cc-safety-net if it is on PATH, on a file of commands. No command is run.

FILE holds JSON Lines with `command`, `shell` and perhaps `expect`, which is `block` or `allow`.
"""

import argparse
import json
import shutil
import sys
import uuid
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from support.cases import FOLDER, read_table
from support.project import DCG, Project

import dcg

Row = dict[str, str]

NAMED_FOLDERS = ("Desktop/old drafts", "Documents", "work", "target-reports", "project-worktrees/a")


def read_rows(file: Path | None) -> list[Row]:
    if file:
        return [json.loads(line) for line in file.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
    return [
        {"command": case.command, "shell": case.shell, "expect": case.decision.replace("deny", "block")}
        for case in read_table(FOLDER / "reports.txt").cases
    ]


def is_blocked(project: Project, hook: list[str], row: Row, **fields: str) -> bool:
    payload = project.shell_payload(row["command"], shell=row["shell"], **fields)
    done = project.run(hook, input=json.dumps(payload))
    if done.returncode not in (0, 2):
        sys.exit(f"{hook[0]} failed: {done.stderr}")
    reply = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
    return done.returncode == 2 or reply.get("permissionDecision") in ("deny", "ask")


def blocked_in_turns(project: Project, rows: list[Row]) -> list[bool]:
    """A denial holds for the rest of its turn, so the next command goes to a new conversation."""
    answers: list[bool] = []
    session = ""
    for row in rows:
        if not answers or answers[-1]:
            session = str(uuid.uuid4())
            project.prompt(session_id=session)
        answers.append(is_blocked(project, [DCG], row, session_id=session))
    return answers


def add_named_work(project: Project) -> None:
    """What the labelled cases take to exist. During a turn, removing what is not there passes."""
    for folder in NAMED_FOLDERS:
        project.write(f"~/{folder}/draft.txt")
    project.path("~/AppData/Local/Temp").mkdir(parents=True)
    project.env["TEMP"] = str(project.path("~/AppData/Local/Temp"))
    commit = project.git("commit-tree", "-p", "HEAD", "-m", "unmerged", "HEAD^{tree}")
    project.git("branch", "topic", commit.strip())
    project.git("stash", "store", project.git("stash", "create").strip())


def score(name: str, rows: list[Row], answers: list[bool], *, show: bool) -> None:
    wrong = [row for row, answer in zip(rows, answers, strict=True) if answer != (row["expect"] == "block")]
    groups = {"all": rows} | {
        f"{shell}, {expect}": [row for row in rows if (row["shell"], row["expect"]) == (shell, expect)]
        for shell in ("bash", "powershell", "cmd")
        for expect in ("block", "allow")
    }
    for label, group in groups.items():
        print(f"{name:15}{label:20}{sum(row not in wrong for row in group):4} of {len(group)} right")
    for row in wrong if show else []:
        print(f"  should {row['expect']}: {row['command']!r}")


def count_blocked(project: Project, rows: list[Row], *, show: bool) -> None:
    with project.as_own_environment():
        guard = dcg.Guard(project.root)
        verdicts = [guard.check_many([row["command"]], shell=row["shell"])[0] for row in rows]
    blocked = [(verdict, row) for verdict, row in zip(verdicts, rows, strict=True) if verdict.blocked]
    answers = blocked_in_turns(project, [row for _, row in blocked])
    in_turn = [pair for pair, answer in zip(blocked, answers, strict=True) if answer]
    for label, found in (("with no turn", blocked), ("during a turn", in_turn)):
        print(f"{label}, dcg blocks {len(found)} of {len(rows)}: {len(found) / len(rows):.2%}")
        for rule_id, count in Counter(verdict.rule_id for verdict, _ in found).most_common():
            print(f"{count:6} {rule_id}")
    for verdict, row in in_turn if show else []:
        print(f"  {verdict.rule_id}: {row['command']!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="by default, tests/cases/reports.txt")
    parser.add_argument("--show", action="store_true", help="list the wrong or blocked commands")
    arguments = parser.parse_args()
    rows = read_rows(arguments.file)
    with Project.scratch_root() as root:
        project = Project.create(root)
        if not all("expect" in row for row in rows):
            count_blocked(project, rows, show=arguments.show)
            return
        score("dcg, no turn", rows, [is_blocked(project, [DCG], row) for row in rows], show=arguments.show)
        if peer := shutil.which("cc-safety-net"):
            answers = [is_blocked(project, [peer, "hook", "--claude-code"], row) for row in rows]
            score("cc-safety-net", rows, answers, show=arguments.show)
        add_named_work(project)
        score("dcg, in a turn", rows, blocked_in_turns(project, rows), show=arguments.show)


if __name__ == "__main__":
    main()
