"""A kill, a full disk and two agents at once lose nothing."""

import json
import random
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.programs import sandboxed
from support.state import STORE, files, run_guarded, snapshot_records, state, undo

# Runs a subcommand, and dies just before its Nth rename, link or git process.
KILLED = """
import os, sys
from dcg import _core
from dcg.cli import main

left = int(sys.argv[1])

def counting(call):
    def counted(*args, **options):
        global left
        left -= 1
        if left < 0:
            os._exit(9)
        return call(*args, **options)
    return counted

os.replace, os.rename, _core.Process = map(counting, (os.replace, os.rename, _core.Process))
main(sys.argv[2:])
"""


def is_killed(project, after, *args):
    done = project.run(["python", "-c", KILLED, str(after), *args])
    assert done.returncode in (0, 9), done.stderr
    return done.returncode != 0


def test_a_killed_snapshot_leaves_no_half(guarded):
    before = state(guarded)
    guarded.dcg("undo", "--list")
    kills = 0
    while is_killed(guarded, kills, "snapshot", "notes"):
        kills += 1
    assert kills >= 3  # A content, the manifest and the record.
    assert guarded.dcg("undo", "--list").stdout.count("\n") == 1
    assert state(guarded) == before


def test_a_killed_undo_is_finished_by_the_next(recovering):
    for name in ("README.md", "docs"):
        recovering.git("stash", "push", name)
    recovering.commit("src/tools")
    recovering.git("add", "src")
    before = state(recovering)
    stashes = run_guarded(recovering, "git stash drop 1")
    run_guarded(recovering, "git reset --hard HEAD~1 && rm -rf notes")

    # Each attempt gets a little further, from wherever the last one died.
    for args in ([], [stashes]):
        kills = 0
        while is_killed(recovering, kills, "undo", "--yes", *args):
            kills += 2
        assert kills > 6
    assert state(recovering) == before


def on_small_disk(project, folder, script):
    """Run with `folder` on a disk of 256 kB."""
    folder.mkdir(parents=True, exist_ok=True)
    argv = sandboxed(["bash", "-c", script], writable=project.home, cwd=project.root)
    at = argv.index("--chdir")
    return project.run([*argv[:at], "--size", "262144", "--tmpfs", str(folder), *argv[at:]])


@pytest.fixture
def noise(recovering):
    return recovering.write("data/notes/noise", random.Random(0).randbytes(1_000_000))


def test_a_full_disk_blocks_the_command_and_keeps_earlier_snapshots(recovering, noise):
    small, large = (
        shlex.quote(json.dumps(recovering.payload(f"rm -rf {name}"))) for name in ("notes", "data")
    )
    store = recovering.path(STORE)
    script = f"echo {small} | dcg; echo {large} | dcg; dcg undo --list"
    allowed, denied, *kept = on_small_disk(recovering, store, script).stdout.splitlines()
    assert "dcg undo" in allowed
    assert json.loads(denied)["hookSpecificOutput"]["permissionDecision"] == "deny"
    [snapshot] = [line for line in kept if "checkpoint" not in line]
    assert f"dcg undo {snapshot[:8]}" in allowed


def test_an_undo_that_cannot_save_the_present_changes_nothing(recovering, noise):
    payload = shlex.quote(json.dumps(recovering.payload("git restore README.md")))
    script = f"echo {payload} | dcg; cp {noise} README.md; dcg undo --yes"
    done = on_small_disk(recovering, recovering.path(STORE), script)
    assert "nothing was changed" in done.stderr
    assert recovering.path("README.md").read_bytes() == noise.read_bytes()


def test_an_undo_onto_a_full_disk_can_be_finished(recovering, noise):
    before = files(recovering.path("data"))
    run_guarded(recovering, "rm -rf data/notes")
    script = (
        "mkdir data/notes; echo later > data/notes/noise; dcg undo --yes; ls -A data/notes; cat data/notes/*"
    )
    done = on_small_disk(recovering, recovering.path("data"), script)
    assert "the undo stopped partway" in done.stderr
    assert done.stdout.endswith("\nnoise\nlater\n")
    undo(recovering)
    assert files(recovering.path("data")) == before


def test_many_agents_at_once(recovering):
    names = [f"scratch{number}" for number in range(6)]
    for name in names:
        recovering.write(f"{name}/file", name)
    before = state(recovering)
    with ThreadPoolExecutor(len(names)) as pool:
        snapshots = list(pool.map(lambda name: run_guarded(recovering, f"rm -rf {name}"), names))
        assert len(snapshot_records(recovering)) == len(names)
        list(pool.map(lambda snapshot: undo(recovering, snapshot), snapshots + snapshots[:2]))
    assert state(recovering) == before
