"""Score the installed dcg, and cc-safety-net if it is on PATH, on a file of commands. No command is run.

FILE holds JSON Lines with `command`, `shell` and perhaps `expect`, which is `block` or `allow`.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from support.cases import FOLDER, read_table
from support.project import DCG, Project

import dcg

Row = dict[str, str]


def read_rows(file: Path | None) -> list[Row]:
    if file:
        return [json.loads(line) for line in file.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
    return [
        {"command": case.command, "shell": case.shell, "expect": case.decision.replace("deny", "block")}
        for case in read_table(FOLDER / "reports.txt").cases
    ]


def is_blocked(project: Project, hook: list[str], row: Row) -> bool:
    done = project.run(hook, input=json.dumps(project.shell_payload(row["command"], shell=row["shell"])))
    if done.returncode not in (0, 2):
        sys.exit(f"{hook[0]} failed: {done.stderr}")
    reply = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
    return done.returncode == 2 or reply.get("permissionDecision") in ("deny", "ask")


def score(project: Project, name: str, hook: list[str], rows: list[Row], *, show: bool) -> None:
    wrong = [row for row in rows if is_blocked(project, hook, row) != (row["expect"] == "block")]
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
    print(f"dcg blocks {len(blocked)} of {len(rows)}: {len(blocked) / len(rows):.2%}")
    for verdict, row in blocked if show else []:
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
        score(project, "dcg", [DCG], rows, show=arguments.show)
        if peer := shutil.which("cc-safety-net"):
            score(project, "cc-safety-net", [peer, "hook", "--claude-code"], rows, show=arguments.show)


if __name__ == "__main__":
    main()
