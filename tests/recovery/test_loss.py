"""A denial says what would be lost, and finding that out changes nothing."""

import json
import os

import pytest
from support.state import files

from dcg.display import sized


def loss(project, command, **options):
    lines = project.reason(command, **options).splitlines()
    return next((line.removeprefix("Loss: ") for line in lines if line.startswith("Loss: ")), None)


def commit_on(project, branch, *names):
    project.git("switch", "-c", branch)
    for name in names:
        project.write(name, name)
        project.commit(name)
    project.git("switch", "main")


MINUS = "\N{MINUS SIGN}"
FIVE_EDITS = f"discard edits to 5 files (+5 {MINUS}5)"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git reset --hard", FIVE_EDITS),
        ("git checkout -f", FIVE_EDITS),
        ("git restore :/", FIVE_EDITS),
        ("git reset --hard && git clean -fd", f"{FIVE_EDITS} and delete `notes/todo.txt`"),
        ("git checkout -- src/app.py", f"discard edits to `src/app.py` (+1 {MINUS}1)"),
        ("git -C src restore .", f"discard edits to 2 files (+2 {MINUS}2)"),
        ("git checkout -- do*", f"discard edits to 2 files (+2 {MINUS}2)"),
        ("git show HEAD:README.md > README.md", f"discard edits to `README.md` (+1 {MINUS}1)"),
        ("rm docs/*", "delete `docs/index.md`, which holds unsaved work"),
        ("git clean -fdx", "delete 5 files, 40 bytes"),
        ("git clean -fdx -e build -e dist", "delete 3 files, 24 bytes"),
        ("rm -rf notes", "delete `notes/todo.txt`, which holds unsaved work"),
        ("rm -rf src notes", "delete 3 files, 22 bytes, 3 of them with unsaved work"),
        ("find . -name '*.md' -delete", "delete up to 3 files, 21 bytes, 3 of them with unsaved work"),
    ],
)
def test_the_loss_is_named(guarded, command, expected):
    assert loss(guarded, command) == f"Would {expected}."


@pytest.mark.parametrize(
    "command",
    [
        'rm -rf "$1"',
        "git -c core.worktree=x reset --hard",
        "GIT_DIR=other git reset --hard",
        "git reset --hard absent",
    ],
)
def test_no_loss_is_claimed_where_none_was_measured(guarded, command):
    assert loss(guarded, command) is None


def test_committed_files_count_as_in_git(guarded):
    guarded.commit("docs/index.md")
    assert loss(guarded, "rm -rf docs") == "Would delete 2 files, 14 bytes, 1 of them with unsaved work."


def test_a_file_that_is_staged_and_edited_counts_once(guarded):
    guarded.git("add", "README.md")
    guarded.write("README.md", "a\nb\n")
    assert loss(guarded, "git restore -SW README.md") == f"Would discard edits to `README.md` (+2 {MINUS}1)."


def test_commits_on_no_other_branch(guarded):
    commit_on(guarded, "topic", "a", "b", "c")
    assert (
        loss(guarded, "git branch -D topic")
        == "Would delete `topic`, where 3 commits are on no other branch."
    )
    guarded.git("tag", "kept", "topic~1")
    assert "1 commit is on no other branch" in loss(guarded, "git update-ref -d refs/heads/topic")


def test_stashes(guarded):
    guarded.git("stash", "push", "-u", "-m", "half done")
    assert (
        loss(guarded, "git stash drop") == "Would drop the stash `On main: half done`, which holds 6 files."
    )
    guarded.write("README.md", "again\n")
    guarded.git("stash")
    assert loss(guarded, "git stash clear") == "Would drop 2 stashes."


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git push -f", "remove 2 commits from `origin/main`"),
        ("git push origin +HEAD:main", "remove 2 commits from `origin/main`"),
        ("git push --mirror origin", "remove 2 commits from `origin/main`"),
        ("git push origin :main", "delete `origin/main`, where 2 commits are on no other branch"),
    ],
)
def test_pushes_are_measured_from_the_last_fetch(guarded, command, expected):
    commit_on(guarded, "theirs", "a", "b")
    guarded.git("remote", "add", "origin", guarded.path("~/unreachable"))
    guarded.git("update-ref", "refs/remotes/origin/main", "theirs")
    guarded.git("update-ref", "-d", "refs/heads/theirs")
    assert loss(guarded, command) == f"Would {expected} (as of the last fetch)."


def test_explain_lists_it_all(guarded):
    shown = guarded.dcg("explain", "git reset --hard; rm -rf notes").stdout
    assert f"  discard edits to docs/guides/start.md (+1 {MINUS}1)\n" in shown
    assert "  delete notes/todo.txt (unsaved)\n" in shown
    report = json.loads(guarded.dcg("explain", "--format", "json", "git reset --hard").stdout)
    assert (report["loss"], len(report["lost"])) == (f"Would {FIVE_EDITS}.", 5)


def test_names_cannot_steer_the_terminal(guarded):
    guarded.write(os.fsdecode(b"odd/a\x1b[2J\n\xff"))
    assert loss(guarded, "rm -rf odd") == r"Would delete `odd/a\x1b[2J\n\xff`, which holds unsaved work."


def test_a_count_that_is_cut_short_says_at_least(guarded):
    guarded.configure("[recovery]\nmeasure_ms = 0\n")
    guarded.write("notes/more.txt")
    assert loss(guarded, "rm -rf notes/*") == "Would delete at least 1 file, 8 bytes."
    # After `make`, neither an excuse nor an offer has had git's answers already.
    assert loss(guarded, "make; git reset --hard").startswith("Not measured in time")


def test_measuring_changes_and_runs_nothing(guarded):
    trap = guarded.write("~/trap", f"#!/bin/sh\ntouch {guarded.root}/sprung\ncat\n", 0o755)
    commit_on(guarded, "topic", "a")
    guarded.write("a", "other")
    guarded.commit("a")
    guarded.write(".gitattributes", "* filter=trap diff=trap\n")
    for key in ("core.fsmonitor", "filter.trap.clean", "diff.trap.textconv", "diff.external", "gpg.program"):
        guarded.git("config", key, trap)
    guarded.path(".git/hooks/post-index-change").symlink_to(trap)
    before = files(guarded.root), files(guarded.path(".git"))
    for command in (
        "git reset --hard",
        "git clean -fd",
        "git branch -D topic",
        "rm -rf src",
        "git restore .",
    ):
        assert loss(guarded, command)
    assert (files(guarded.root), files(guarded.path(".git"))) == before


@pytest.mark.parametrize(
    ("size", "shown"),
    [(1, "1 byte"), (1000, "1.0 kB"), (999_400, "999 kB"), (999_600, "1.0 MB"), (1_300_000_000, "1.3 GB")],
)
def test_sizes(size, shown):
    assert sized(size) == shown


def test_unsaved_work_is_counted_among_many_matches(project):
    project.commit(*(project.write(f"docs/pages/{number}.md") for number in range(60)))
    project.write("docs/new.md")
    project.configure("[recovery]\nmeasure_ms = 2000")
    assert ", 3 of them with unsaved work" in loss(project, "find docs -name '*.md' -delete")


@pytest.mark.needs("links")
@pytest.mark.parametrize(
    ("command", "count"),
    [
        ("find notes -delete", 2),
        ("find -H notes -type f -exec rm {} +", 2),
        ("find notes | xargs rm -f", 2),
        ("find -L notes -delete", 7),
        ("find notes -follow -delete", 7),
        ("rm -rf notes/**/*", 7),
    ],
)
def test_a_search_is_measured_through_links_only_if_it_follows_them(project, command, count):
    for number in range(5):
        project.write(f"~/photos/{number}.jpg")
    project.path("notes/link").symlink_to(project.path("~/photos"))
    project.configure("[recovery]\nmeasure_ms = 2000")
    assert f"up to {count} files" in loss(project, command)
