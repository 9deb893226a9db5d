"""An undo covers the whole line, and an offered command does the job and loses nothing."""

import pytest
from support.state import prepare, run_guarded, snapshot_records, state, undo


@pytest.mark.parametrize(
    "line",
    [
        "rm -rf notes loose.txt",
        "rm -rf notes; rm loose.txt link",
        "git checkout -- README.md && echo stub > loose.txt",
        "git restore src && cp README.md loose.txt && sed -i s/edited/x/ docs/index.md",
        "git restore src; git tag -d v1; git branch -d merged",
        "find . -iname NOTES -exec rm -rf {} +",
    ],
)
def test_an_undo_brings_back_what_the_rest_of_the_line_took(recovering, line):
    prepare(recovering, "echo work > loose.txt; ln -s loose.txt link; git tag v1; git branch merged")
    before = state(recovering)
    run_guarded(recovering, line)
    assert state(recovering) != before
    undo(recovering)
    assert state(recovering) == before


@pytest.mark.parametrize("rest", ["git add README.md", "git reset -q", "git restore --staged README.md"])
def test_an_undo_brings_back_what_was_staged(recovering, rest):
    prepare(recovering, "echo staged > README.md; git add README.md; echo later > README.md")
    before = state(recovering)
    run_guarded(recovering, f"rm -rf notes; {rest}")
    undo(recovering)
    assert state(recovering) == before


@pytest.mark.parametrize(
    "rest",
    [
        "git commit -qam more",
        'git commit -q -m "$(echo more)" README.md',
        "git commit -qim more README.md",
        "git update-index README.md",
        "git read-tree HEAD",
        "git rm -qf --cached README.md",
    ],
)
def test_an_undo_brings_back_a_version_that_only_the_index_had(recovering, rest):
    prepare(recovering, "echo staged > README.md; git add README.md; echo later > README.md")
    run_guarded(recovering, f"git restore src && {rest}")
    assert recovering.run(["git", "show", ":README.md"]).stdout != "staged\n"
    undo(recovering)
    assert recovering.git("show", ":README.md").strip() == "staged"
    assert recovering.path("README.md").read_text() == "later\n"


@pytest.mark.parametrize(
    "rest", ["echo stub > plain/file", "echo more >> plain/file", "rm plain/file", "rm -r plain"]
)
def test_a_file_that_git_and_the_rest_of_the_line_both_change_comes_back(recovering, rest):
    commit = "git add plain; git commit -qm plain plain"
    prepare(recovering, f"mkdir plain; echo 1 > plain/file; {commit}; echo 2 > plain/file; {commit}")
    before = state(recovering)
    run_guarded(recovering, f"git reset --hard HEAD~1; {rest}")
    undo(recovering)
    assert state(recovering) == before


def test_a_plain_file_beside_a_folder_is_in_the_loss(guarded):
    guarded.write("loose.txt")
    assert "Would delete 2 files" in guarded.reason("rm -rf notes loose.txt")


def test_no_undo_is_promised_beside_a_deletion_that_is_not_known(recovering):
    assert "cannot be undone" in recovering.reason('git restore src && rm "$(cat list)"')


def test_an_empty_snapshot_is_not_kept(recovering):
    prepare(recovering, "rm -r notes")
    run_guarded(recovering, "git reset --hard")
    assert "dcg undo" not in recovering.hook("git clean -fd").get("systemMessage", "")
    assert len(snapshot_records(recovering)) == 1


NEXT = "git branch next $(git commit-tree -m next -p HEAD HEAD^{tree})"


@pytest.mark.parametrize(
    ("setup", "command", "offered"),
    [
        ("", "git reset --hard", "git stash push"),
        (NEXT, "git reset --hard next", "git stash push && git reset --keep next"),
        (NEXT, "git checkout -f next", "git stash push && git checkout next"),
        ("git commit -qam own", "git reset --hard HEAD~1", None),
        ("git add -N notes", "git reset --hard", None),
        (NEXT, "for i in 1 2; do git reset --hard next; done", None),
        ("ln -s notes link", "rm -rf link link/", None),
        ("git update-index --assume-unchanged README.md", "git reset --hard", None),
        ("git add src; echo more >> src/app.py", "git restore src", "git stash push --keep-index -- src"),
        ("", "git checkout -- absent README.md", None),
        ("touch docs/new", "git clean -fd docs", "git stash push --include-untracked -- docs/new"),
        ("", "git -C src clean -fd ../notes", "git -C src stash push --include-untracked -- ../notes"),
        ("", "rm -rf notes", "git stash push --include-untracked -- notes"),
        ("git init -q notes/inner", "rm -rf notes", None),
        ("git commit -qam all", "rm -rf docs", "git rm -r -- docs"),
        ("", "rm -rf docs", None),
        (NEXT, "git branch -D next", "git branch -m next archive/next"),
        ("", "shred -u notes/todo.txt", None),
    ],
)
def test_what_is_offered(guarded, setup, command, offered):
    prepare(guarded, setup or "true")
    lines = guarded.reason(command).splitlines()
    assert [line.removeprefix("Instead: ") for line in lines if line.startswith("Instead: ")] == [
        offered
    ] * bool(offered)
    if offered:
        assert guarded.decision(offered) == "allow"
        prepare(guarded, offered)
