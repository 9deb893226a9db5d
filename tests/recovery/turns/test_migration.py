"""Snapshots of format 1 still restore.

dcg 0.5.0 wrote the archive in recover mode, with `/srv` as the home folder. After the three commands below,
git was made to drop every object that they left behind. The snapshots' own reflogs are left out.
"""

import tarfile
from pathlib import Path

from support.programs import sandboxed
from support.project import Project

COMMANDS = {
    "ad14742f": "git restore README.md && rm -rf notes",
    "0888a9b5": "git stash drop",
    "6cda1688": "git branch -D topic",
}


def test_files_a_stash_and_a_branch_come_back(scratch_root):
    old = Project(scratch_root / "format-1")
    with tarfile.open(Path(__file__).with_name("snapshots-format-1.tar.gz")) as archive:
        archive.extraction_filter = getattr(tarfile, "tar_filter", None)
        archive.extractall(old.home)
    old.configure("[recovery]\nmax_age_days = 0\n")

    def dcg(*args):
        argv = sandboxed(["dcg", *args], writable=old.home, cwd="/srv/project")
        done = old.run([*argv[:4], "--bind", str(old.home), "/srv", *argv[4:]], env={"HOME": "/srv"})
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    rows = dcg("undo", "--list").splitlines()
    assert [(row[:8], row.partition("recover: ")[2]) for row in rows] == list(COMMANDS.items())
    assert not list(old.home.glob(".local/state/dcg/snapshots/*-*"))
    for snapshot in COMMANDS:
        dcg("undo", snapshot, "--yes")
    assert old.path("README.md").read_text() == "edited\n"
    assert old.path("notes/link").readlink() == Path("todo.txt")
    todo = old.path("notes/todo.txt")
    assert (todo.read_text(), todo.stat().st_mode & 0o777) == ("untracked\n", 0o750)
    assert old.git("show", "stash:README.md", "topic:topic.txt") == "stashed\non a branch\n"
    assert old.git("stash", "list") == "stash@{0}: On main: idea\n"
