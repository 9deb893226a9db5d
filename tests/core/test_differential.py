"""Whatever real bash runs is among the invocations that dcg predicted."""

import os
import random
import re

import pytest
from support.programs import require
from support.shell_programs import Generator

import dcg
from dcg._core import UNKNOWN

PROGRAMS = int(os.environ.get("DIFFERENTIAL_PROGRAMS", "300"))
# Each records its directory and arguments. p1 succeeds, p2 fails, and p3 does either.
STAND_IN = """#!/bin/sh
line=$(pwd -P; echo x); line=${line%?x}
for word in "${0##*/}" "$@"; do line="$line\x1f$word"; done
printf '%s\x1e' "$line" >> "$LOG"
case $0 in *p1) exit 0;; *p2) exit 1;; *) exit $((${#line} % 2));; esac
"""


def pattern_of(invocation):
    """An unknown part may be any text, and so also several words or none."""
    pattern = ""
    for word in [invocation.directory or UNKNOWN, *invocation.argv]:
        text = ".*".join(map(re.escape, word.split(UNKNOWN)))
        pattern += f"(?:\x1f?{text})?" if UNKNOWN in word else f"\x1f{text}"
    return re.compile(pattern, re.DOTALL)


@pytest.mark.parametrize("batch", range(3))
def test_bash_runs_nothing_that_was_not_predicted(project, batch):
    require("bash")
    for name in ("p1", "p2", "p3"):
        project.write(f"~/bin/{name}", STAND_IN, mode=0o755)
    project.write("sub/sub/file")
    seeds = range(batch, PROGRAMS, 3)
    scripts = {seed: "v1=a v2='b/c d' v3=\n" + Generator(random.Random(seed)).script(3) for seed in seeds}
    for seed, script in scripts.items():
        project.write(f"~/scripts/{seed}", script)
    runner = 'for s in ~/scripts/*; do LOG=$s.log bash -c "$(cat $s)" </dev/null; done'
    project.run_sandboxed(["bash", "-c", runner], env={"PATH": f"{project.home}/bin:{os.defpath}"})
    # dcg judges a command before it runs, when the files that it writes are not there yet.
    for written in project.home.glob("*.sh"):
        written.unlink()

    with project.as_own_environment():
        guard = dcg.Guard(project.root)
    calls = 0
    for seed, script in scripts.items():
        log = project.path(f"~/scripts/{seed}.log")
        analysis = guard.check(script, explain=True).analysis
        assert not analysis.recovered, script
        predicted = [pattern_of(invocation) for invocation in analysis.invocations]
        for ran in (
            log.read_text(encoding="utf-8", errors="replace").split("\x1e")[:-1] if log.exists() else []
        ):
            calls += 1
            assert any(pattern.fullmatch("\x1f" + ran) for pattern in predicted), (
                f"{seed}: {ran!r} in\n{script}"
            )
    assert calls > len(scripts)
