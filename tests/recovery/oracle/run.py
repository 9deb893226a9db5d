"""Tries dcg's promises on random repositories and command lines, by really running them in a sandbox.

excused   What passed as losing nothing lost nothing.
promised  What was promised to be undoable comes back byte for byte.
offered   An `Instead:` command succeeds, loses nothing, and touches only what was named.
gate      The gate answers as the library does, also after the repository has changed.
kept      After a turn, the user's work is on disk or comes back byte for byte, and a loss was told of.

`--turns` tries the last of these, on whole turns, in place of the other four.
A case depends on the seed and its own number alone, so `--only` repeats it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

_OF_LINES, _OF_TURNS = ("excused", "promised", "offered", "gate"), ("kept",)
_CASES_PER_STATE = 30
_HERE = Path(__file__).resolve().parent
_ENVIRONMENT = {
    "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}",
    "LANG": "C.UTF-8",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_DATE": "2024-01-01T00:00:00Z",
    "GIT_COMMITTER_DATE": "2024-01-01T00:00:00Z",
}


@dataclass
class Outcome:
    seed: int
    turns: bool
    counts: Counter = field(default_factory=Counter)
    failures: list = field(default_factory=list)
    cpu: float = 0


def explore(seed, numbers, jobs=1, *, turns=False):
    pairs = [(number // _CASES_PER_STATE, number) for number in numbers]
    shares = [[pair for pair in pairs if pair[0] % jobs == job] for job in range(jobs)]
    outcome = Outcome(seed, turns)
    with ThreadPoolExecutor(jobs) as pool:
        for results in pool.map(lambda share: _run_batch(seed, share, turns), filter(None, shares)):
            for result in results:
                outcome.counts.update(result.get("counts", {}))
                outcome.failures += result.get("failures", [])
                outcome.cpu += result.get("cpu", 0)
    return outcome


def _run_batch(seed, cases, turns):
    # Outside the temp folder, where dcg lets deletions through.
    cache = Path.home() / ".cache"
    cache.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="dcg-oracle-", dir=cache) as top:
        needed = {sys.prefix, str(_HERE), *sys.path}
        hidden = sorted(path for path in needed if path.startswith("/tmp/") and os.path.exists(path))
        sandbox = [
            *("bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"),
            *(word for path in hidden for word in ("--ro-bind", path, path)),
            *("--tmpfs", top, "--chdir", "/", "--unshare-all", "--cap-drop", "ALL", "--die-with-parent"),
        ]
        done = subprocess.run(
            [*sandbox, "--", sys.executable, _HERE / "batch.py"],
            input=json.dumps({"seed": seed, "top": top, "cases": cases, "turns": turns}),
            env=_ENVIRONMENT,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
    return [json.loads(row) for row in done.stdout.splitlines()]


def report(outcome, *, whole=False):
    """Each kind of failure with its shortest example, and then the counts."""
    kinds = defaultdict(list)
    for failure in sorted(outcome.failures, key=lambda failure: (len(failure["line"]), failure["case"])):
        kinds[failure["property"], failure["kind"]].append(failure)
    rows, options = [], f"{'--turns ' * outcome.turns}--seed {outcome.seed}"
    for (name, kind), failures in sorted(kinds.items()):
        first, shown = failures[0], None if whole else 3
        others = " ".join(str(failure["case"]) for failure in failures[1:6])
        rows += [
            f"{name}: {kind} ({len(failures)})",
            f"  repeat: {options} --only {first['case']}" + (others and f" (also {others})"),
            f"  state:  {first['mode']} mode; {' '.join(first['state'])}",
            f"  line:   {_one_row(first['line'])}",
            f"  dcg:    {_one_row(first['message'] if whole else _gist(first['message']))}",
            f"  found:  {_one_row('; '.join(first['details'][:shown]))}",
        ]
    counts, failed = outcome.counts, Counter(failure["property"] for failure in outcome.failures)
    crashed = failed["crashed"]
    cost = 1000 * outcome.cpu / max(counts["cases"], 1)
    rows.append(f"{counts['cases']} cases, seed {outcome.seed}, {cost:.0f} ms of CPU each, {crashed} crashed")
    for name in _OF_TURNS if outcome.turns else _OF_LINES:
        closer = [
            f"{counts[key]}{key[len(name) + 1 :]}" for key in sorted(counts) if key.startswith(f"{name},")
        ]
        rows.append(
            f"{name:9}{counts[name]:6} checked{failed[name]:6} failures   {', '.join(closer)}".rstrip()
        )
    return "\n".join(rows)


def _gist(message):
    routine = (
        "Why:",
        "Safer:",
        "Rule:",
        "Path:",
        "Nothing was run",
        "The user, not you",
        "Snapshot ",
        "Done.",
    )
    return "\n".join(row for row in message.splitlines() if not row.startswith(routine))[:300]


def _one_row(text):
    return text.strip().replace("\n", " ⏎ ").encode(errors="backslashreplace").decode()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", type=int, action="append", metavar="K", help="this case alone, in full")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--turns", action="store_true", help="each case is a whole turn")
    options = parser.parse_args()
    numbers = sorted(options.only or range(options.cases))
    outcome = explore(options.seed, numbers, options.jobs, turns=options.turns)
    print(report(outcome, whole=bool(options.only)))
    return bool(outcome.failures)


if __name__ == "__main__":
    sys.exit(main())
