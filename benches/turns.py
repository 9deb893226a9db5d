"""What turns cost in time and space, and how often they report a loss that is none. Linux only.

Run it with the Python that dcg is installed in. It works in a scratch home. What is compared takes turns,
and times are medians, so that a busy machine slows both sides alike.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from recovery import EDITED, make_repository
from side_by_side import PYTHON_PAGE_FAULTS, Run, build_empty, median, show, spawn
from support.project import DCG, Project

_ANNOUNCED_PER_TURN = 20
_TURNS_PER_COMMIT = 5
_BUILD = "fs.rmSync('dist', {recursive: true}); child_process.spawnSync('tsc', process.argv.slice(2))"
# The hook's own Python, which also prints how long it waited for git to start or to end.
_TIMING_GIT = """
import os, sys, time
import dcg.launch
def timed(work, *args, **options):
    started, result = time.perf_counter(), work(*args, **options)
    os.write(2, b"git %f\\n" % (time.perf_counter() - started))
    return result
class Process:
    def __init__(self, argv, real=dcg._core.Process, **options):
        self.real = timed(real, argv, **options)
    def finish(self, timeout):
        return timed(self.real.finish, timeout)
dcg._core.Process = Process
dcg.launch.main()
"""


def send(project: Project, payload: dict[str, object], *options: str) -> Run:
    run = spawn([DCG, "--agent", "claude-code", *options], json.dumps(payload).encode(), project.env)
    assert not run.blocked, payload
    return run


def prompt(project: Project) -> Run:
    return send(project, project.turn_payload("UserPromptSubmit", prompt="go on"), "--turn")


def stop(project: Project) -> Run:
    return send(project, project.turn_payload("Stop", stop_hook_active=False), "--turn")


def edit(project: Project, name: str, old: str = "content", new: str = "more content") -> dict[str, object]:
    change = {"file_path": str(project.path(name)), "old_string": old, "new_string": new}
    return project.payload("", tool="Edit", tool_input=change)


def stored_bytes(project: Project) -> int:
    return sum(path.lstat().st_blocks * 512 for path in project.path("~/.local/state/dcg").rglob("*"))


def start_and_end(project: Project, options: argparse.Namespace) -> None:
    with project.as_own_environment():
        project.root = make_repository(project.home / "large", options.files)
    os.chdir(project.root)
    runs: dict[str, list[Run]] = defaultdict(list)
    for _ in range(options.rounds + 1):
        runs["git status"].append(spawn([shutil.which("git") or "git", "status"], b"", project.env))
        held, first = prompt(project), send(project, project.payload("ls"))
        runs["the prompt is held"].append(held)
        runs["prompt to first command"].append(first._replace(seconds=held.seconds + first.seconds))
        # The checkpoint's process goes on to tidy the store.
        time.sleep(0.2)
        runs["a quiet turn's end"].append(stop(project))
    print(f"A repository of {options.files:,} files, {EDITED} of them edited")
    for name, taken in runs.items():
        show(f"  {name}", taken[1:], runs["git status"][1:], "git status")


def storage(project: Project, _: argparse.Namespace) -> None:
    for number in range(40):
        project.write(f"data/{number}.bin", os.urandom(500_000))
    for number in range(20):
        project.prompt()
        send(project, edit(project, "notes/todo.txt"))
        project.write("notes/todo.txt", "content\n" * (1000 + number))
        assert not project.stop()
    print(f"20 turns over 20 MB of unsaved work: {stored_bytes(project) / 1e6:.1f} MB stored")


def calls(project: Project, options: argparse.Namespace) -> None:
    empty = build_empty(project.home)
    project.write("package.json", json.dumps({"scripts": {"build": "node build.js"}}))
    project.write("build.js", _BUILD)
    project.commit("package.json", "build.js")
    project.write("src/clean.py")
    project.commit("src/clean.py")
    project.prompt()
    project.hook("ls")
    project.write("src/new.py", "content\n" * 500)
    files = {"committed": "src/clean.py", "the agent's": "src/new.py", "the user's": "notes/todo.txt"}
    payloads = {"git status": project.payload("git status")}
    payloads["npm run build, which deletes dist"] = project.payload("npm run build -- --watch | tail")
    payloads["an MCP query"] = project.payload(
        "", tool="mcp__db__query", tool_input={"sql": "SELECT * FROM t"}
    )
    project.hook("npm run build")
    payloads |= {f"Edit, {whose}": edit(project, name) for whose, name in files.items()}
    payloads |= {f"rm FILE, {whose}": project.payload(f"rm {name}") for whose, name in files.items()}
    print("Calls during a turn")
    for name, payload in payloads.items():
        floor, runs = [], []
        # One that starts Python takes long, and needs fewer rounds.
        deadline = time.monotonic() + 3
        while len(runs) < 50 * options.rounds and time.monotonic() < deadline:
            floor.append(spawn([empty], json.dumps(payload).encode(), project.env))
            runs.append(send(project, payload))
        show(f"  {name}", runs, floor, "empty")
        if started := sum(run.page_faults >= PYTHON_PAGE_FAULTS for run in runs):
            print(f"    Python started in {started / len(runs):.0%}")


def with_python(project: Project, options: argparse.Namespace) -> None:
    commands = {
        "denied, nothing to measure": "mkfs.ext4 /dev/sda1",
        "denied, a cloud command": "terraform destroy",
        "denied, edits measured": "git reset --hard",
        "denied, a folder measured": "rm -rf notes",
        "denied, with an offer to prove": "git restore src/app.py",
        "denied, SQL": "psql -c 'DROP TABLE users'",
        "denied, inline Python": "python3 -c \"import shutil; shutil.rmtree('notes')\"",
        "denied, inline JavaScript": "node -e \"fs.rmSync('notes', {recursive: true})\"",
        "the agent's own folder saved": "rm -rf scratch",
        "the user's file saved": "rm notes/todo.txt",
    }
    print("Calls that start Python, each the first of a new conversation's turn")
    for name, command in commands.items():
        floor, runs, in_git = [], [], []
        for number in range(options.rounds + 3):
            shutil.rmtree(project.path("scratch"), ignore_errors=True)
            project.prompt(session_id=(session := f"{name} {number}"))
            project.hook("ls", session_id=session)
            time.sleep(0.05)
            project.write("scratch/own.txt", session)
            sent = json.dumps(project.payload(command, session_id=session))
            if number < 3:
                said = project.run([sys.executable, "-c", _TIMING_GIT, DCG, "hook"], input=sent).stderr
                in_git.append(sum(map(float, re.findall(r"^git (\S+)", said, re.MULTILINE))))
            else:
                floor.append(spawn([sys.executable, "-I", "-S", "-c", "pass"], b"", project.env))
                runs.append(spawn([DCG], sent.encode(), project.env))
                assert runs[-1].blocked == name.startswith("denied"), name
        without_git = (median(runs) - min(in_git)) / median(floor)
        show(
            f"  {name}", runs, floor, f"Python; {without_git:.2f}x without git's {min(in_git) * 1000:.1f} ms"
        )


def large_file(project: Project, options: argparse.Namespace) -> None:
    print("Deleting a sparse file of 5 GB, beside one of 5 bytes")
    for name in ("~/Videos/talk.mp4", "talk.mp4"):
        runs: dict[int, list[Run]] = {5: [], 5 * 10**9: []}
        for size in [*runs] * (options.rounds // 4 + 1):
            os.truncate(path := project.write(name, os.urandom(5)), size)
            project.prompt()
            project.hook("ls")
            runs[size].append(send(project, project.payload(f"rm {path}")))
            path.unlink()
            project.stop()
        small, large = runs.values()
        show(f"  rm {name}", large, small, f"the small one ({median(small) * 1000:.0f} ms)")
        assert "restore" in project.dcg("undo", "--dry-run").stdout
    print(f"  {stored_bytes(project) / 1e6:.1f} MB stored")


def false_losses(project: Project, options: argparse.Namespace) -> None:
    """Each commit is a turn. Most stay uncommitted, so the next turns work on top of unsaved work."""
    clone = project.home / "clone"
    project.git("clone", "-q", options.repository, clone)
    project.root = clone
    os.chdir(clone)
    first, *commits = project.git("rev-list", "--first-parent", f"-{options.turns + 1}", "HEAD").split()[::-1]
    project.git("checkout", "-qb", "played", first)
    project.write("notes.txt", os.urandom(60).hex(" ", 4))
    project.env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
    true = false = 0
    for number, commit in enumerate(commits, 1):
        unsaved = _unsaved_words(project)
        project.prompt()
        _format_and_build(project, _apply(project, commit))
        if number % _TURNS_PER_COMMIT == 0:
            _run(project, "git add -A -- . :!notes.txt && git commit -qm more")
        if message := project.stop().get("systemMessage"):
            is_true = _is_true(project, message, unsaved)
            true, false = true + is_true, false + (not is_true)
            print(f"  {commit[:8]} {'true' if is_true else 'FALSE'}: {message}")
    print(f"{len(commits)} commits played as turns: {false} false messages of a loss, and {true} true ones")
    # The count means something only if a real loss would have been reported.
    unsaved = _unsaved_words(project)
    project.prompt()
    project.hook("ls")
    project.path("notes.txt").unlink()
    assert _is_true(project, project.stop()["systemMessage"], unsaved)


def _apply(project: Project, commit: str) -> list[str]:
    """As an agent would. Gives the names of the files."""
    listing = project.git("diff-tree", "-r", "-z", "--name-status", f"{commit}^", commit).split("\0")
    changes = list(zip(listing[:-1:2], listing[1::2], strict=True))
    for number, (status, name) in enumerate(changes):
        path = project.path(name)
        if number < _ANNOUNCED_PER_TURN:
            is_gone = status == "D"
            send(project, project.payload(f"rm {shlex.quote(name)}") if is_gone else edit(project, name))
        if status == "D":
            path.unlink(missing_ok=True)
        else:
            project.write(name, subprocess.check_output(["git", "show", f"{commit}:{name}"], env=project.env))
    return [name for status, name in changes if status != "D"]


def _format_and_build(project: Project, names: list[str]) -> None:
    """Narrower than the commits are, or the formatters would have nothing to do."""
    if python := shlex.join(name for name in names if name.endswith(".py")):
        _run(project, f"ruff format -q --line-length 80 {python}")
        _run(project, f"python -m compileall -q {python}")
    if any(name.endswith(".rs") for name in names):
        _run(project, "cargo fmt --all -- --config max_width=80")


def _run(project: Project, command: str) -> None:
    send(project, project.payload(command))
    if (done := project.run(["sh", "-c", command])).returncode:
        print(f"  failed: {command[:40]}: {done.stderr.strip()[-100:]}")


def _words(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], strict=False))


def _read(project: Project, name: str) -> str:
    return path.read_text(errors="replace") if (path := project.path(name)).is_file() else ""


def _unsaved_words(project: Project) -> dict[str, Counter[tuple[str, ...]]]:
    names = project.git("ls-files", "-z", "-mo", "--exclude-standard").split("\0")[:-1]
    committed = (subprocess.run(["git", "show", f"HEAD:{name}"], capture_output=True) for name in names)
    return {
        name: _words(_read(project, name)) - _words(done.stdout.decode(errors="replace"))
        for name, done in zip(names, committed, strict=True)
    }


def _is_true(project: Project, message: str, unsaved: dict[str, Counter[tuple[str, ...]]]) -> bool:
    """Whether, for each file that the undo would restore, most of its unsaved words are in no file now."""
    steps = project.dcg("undo", message.split()[-1], "--dry-run").stdout
    names = re.findall(r"^  (?:restore|replace) (.*[^/\n])$", steps, re.MULTILINE)
    present = project.git("ls-files", "-z", "-co", "--exclude-standard").split("\0")[:-1]
    left = set().union(*(_words(_read(project, name)) for name in present))
    works = [unsaved.get(name, Counter()).keys() for name in names]
    return bool(works) and all(2 * len(work - left) > len(work) for work in works)


PARTS = {
    part.__name__: part for part in (start_and_end, storage, calls, with_python, large_file, false_losses)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--files", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--turns", type=int, default=100, help="how many commits to play")
    parser.add_argument("--repository", type=os.path.abspath, default=str(Path(__file__).parent.parent))
    options = parser.parse_args()
    for name in options.only or PARTS:
        with Project.scratch_root() as scratch:
            project = Project.create(scratch)
            project.dcg("compile-packs").check_returncode()
            os.chdir(project.root)
            PARTS[name](project, options)
            os.chdir("/")


if __name__ == "__main__":
    main()
