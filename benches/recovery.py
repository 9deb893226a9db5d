"""What measuring and snapshots cost, beside `git status` and a denial that measures nothing. Not for Windows.

Run it with the Python that dcg is installed in. It works in a scratch home and runs no destructive command.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import dcg

DCG = str(Path(sysconfig.get_path("scripts"), "dcg"))
EDITED = 10
RESET = "git reset --hard"


class Cost(NamedTuple):
    """In milliseconds."""

    clock: float
    processor: float


def run(*argv: str, cwd: Path, input: str = "") -> str:
    return subprocess.run(argv, cwd=cwd, input=input, capture_output=True, text=True, check=True).stdout


def make_repository(root: Path, count: int) -> Path:
    paths = [root / f"package{n // 1000}" / f"module{n // 20}" / f"file{n}.py" for n in range(count)]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# {path.name}\n" * 20)
    # Files as new as the index are always read again, which would flatter the ratio.
    time.sleep(1.1)
    run("git", "init", cwd=root)
    run("git", "add", ".", cwd=root)
    run(
        "git",
        "-c",
        "user.name=dcg",
        "-c",
        "user.email=",
        "-c",
        "gc.auto=0",
        "commit",
        "-qm",
        "start",
        cwd=root,
    )
    for path in paths[:: count // EDITED]:
        path.write_text("edited\n")
    return root


def hook(root: Path, command: str, expected: str) -> Callable[[], object]:
    def call() -> None:
        payload = {
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_use_id": os.urandom(8).hex(),
            "cwd": str(root),
        }
        reply = run(DCG, cwd=root, input=json.dumps(payload))
        assert expected in reply, reply

    return call


def snapshot(root: Path) -> Callable[[], object]:
    guard = dcg.Guard(root)

    def take() -> None:
        risk = guard.check(RESET).risk
        assert risk is not None
        assert risk.keep("recover", RESET, [str(root)], "bench"), risk.obstacle

    return take


def processor_time() -> float:
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in used)


def medians(calls: dict[str, Callable[[], object]], rounds: int) -> dict[str, Cost]:
    """The calls take turns, so that a busy machine slows them alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in calls}
    for _ in range(rounds + 1):
        for name, call in calls.items():
            start, used = time.perf_counter(), processor_time()
            call()
            costs[name].append(Cost((time.perf_counter() - start) * 1000, (processor_time() - used) * 1000))
    return {
        name: Cost(*map(statistics.median, zip(*taken[1:], strict=True))) for name, taken in costs.items()
    }


def measuring(home: Path, rounds: int) -> None:
    root = make_repository(home / "small", 100)
    calls = {"no loss to measure": hook(root, "git reflog expire --all", "deny")}
    for command in (RESET, "git restore package0/module0/file0.py", "rm -rf package0"):
        calls[command] = hook(root, command, "Loss: Would")
    (_, base), *others = medians(calls, rounds).items()
    print(
        f"A denial in a repository of 100 files: {base.clock:.1f} ms (CPU {base.processor:.1f}) with no loss"
    )
    for name, taken in others:
        print(
            f"  {name:<40}{taken.clock - base.clock:+7.1f} ms (CPU {taken.processor - base.processor:+.1f})"
        )


def snapshots(home: Path, count: int, rounds: int) -> None:
    root = make_repository(home / "large", count)
    os.environ["DCG_POLICY_DEFAULT_MODE"] = "recover"
    calls = {
        "git status": lambda: run("git", "status", cwd=root),
        "the snapshot": snapshot(root),
        "the whole hook call, in recover mode": hook(root, RESET, "dcg undo"),
    }
    found = medians(calls, rounds)
    print(f"`{RESET}` in a repository of {count:,} files, {EDITED} of them edited")
    for name, taken in found.items():
        clock, processor = (cost / base for cost, base in zip(taken, found["git status"], strict=True))
        print(
            f"  {name:<40}{taken.clock:7.1f} ms{clock:7.2f}x (CPU {taken.processor:.1f} ms, {processor:.2f}x)"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()
    # Not in the temp folder, where deletions pass.
    with tempfile.TemporaryDirectory(prefix="dcg-bench-", dir=Path.home()) as folder:
        home = Path(folder).resolve()
        for name in [name for name in os.environ if name.startswith(("DCG_", "GIT_", "XDG_"))]:
            del os.environ[name]
        os.environ |= {"HOME": str(home), "USERPROFILE": str(home)}
        measuring(home, options.rounds)
        snapshots(home, options.files, options.rounds)


if __name__ == "__main__":
    main()
