"""Asking git runs nothing that a repository names, and changes nothing in it."""

import os
import time

import pytest

from dcg import _core
from dcg.git import Git, GitError, GitTimeout, split

QUESTIONS = [
    ("status", "--porcelain"),
    ("diff-index", "--numstat", "HEAD"),
    ("diff-files", "--numstat"),
    ("ls-files", "-zm"),
    ("--literal-pathspecs", "ls-files", "--modified"),
    ("hash-object", "README.md"),
    ("cat-file", "--filters", "HEAD:README.md"),
]


@pytest.fixture
def git(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.home))
    return Git(_core.find_repository(str(project.root)))


def booby_trap(project, root):
    """Makes every program that the repository at `root` can name leave a mark."""
    trap = project.write("~/trap", f"#!/bin/sh\ntouch {project.home}/sprung\ncat\n", 0o755)
    for key in ("core.fsmonitor", "core.pager", "filter.a=b.c.clean", "filter.a=b.c.smudge"):
        project.git("config", key.replace("a=b", f"a={root.name}"), trap, cwd=root)
    project.git("config", f"filter.a={root.name}.c.required", "true", cwd=root)
    (root / ".gitattributes").write_text(f"* filter=a={root.name}.c\n")
    (root / ".git/hooks/post-index-change").symlink_to(trap)


@pytest.mark.parametrize("question", QUESTIONS, ids=" ".join)
def test_nothing_runs_and_the_index_stays(project, git, question):
    project.write("inner/file")
    inner = project.path("inner")
    project.git("init", cwd=inner)
    project.git("add", ".", cwd=inner)
    project.git("commit", "-m", "save", cwd=inner)
    project.commit("inner", "README.md")
    for root in (project.root, inner):
        booby_trap(project, root)
    for name in ("README.md", "inner/file"):
        os.utime(project.path(name), (1, 1))
    index = project.path(".git/index").read_bytes()

    assert git.ask(*question)
    assert not project.path("~/sprung").exists()
    assert project.path(".git/index").read_bytes() == index


def test_inherited_variables_are_ignored(git, monkeypatch):
    monkeypatch.setenv("GIT_INDEX_FILE", "elsewhere")
    assert "README.md" in split(git.ask("ls-files", "-z"))


def test_a_git_inside_the_repository_is_not_run(project, git, monkeypatch):
    project.write("git", "#!/bin/sh\necho impostor\n", 0o755)
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    assert git.ask("symbolic-ref", "HEAD") == b"refs/heads/main\n"


def test_a_failure_names_its_cause(git):
    with pytest.raises(GitError, match="Needed a single revision"):
        git.ask("rev-parse", "--verify", "absent")
    assert git.ask("rev-parse", "--verify", "-q", "absent", ok=(0, 1)) == b""


def test_the_deadline_holds(git):
    git.deadline = time.monotonic()
    with pytest.raises(GitTimeout):
        git.ask("status")
