"""Work in forms and places that are easy to overlook."""

import sqlite3
from contextlib import closing

import pytest
from support.state import files, run_guarded, state, undo
from support.turns import ENV, act, begin, named_id, really, turn

NESTED = "git init -q inner; cd inner; echo a > a; git add a; git commit -qm a; git branch b; echo b >> a"
DETACHED = "git switch -q --detach; git commit -qm work src/app.py"
WITH_LOG = """python3 -c 'import os, sqlite3
db = sqlite3.connect("a.db")
db.executescript("pragma journal_mode=wal; create table t(x); insert into t values (7)")
os._exit(0)'"""


def test_a_database_is_saved_with_its_log(working):
    really(working, f"cd ~; {WITH_LOG}")
    turn(working, "rm ~/a.db", unseen="rm ~/a.db-*")
    undo(working)
    with closing(sqlite3.connect(working.path("~/a.db"))) as database:
        assert database.execute("select x from t").fetchall() == [(7,)]


def test_each_bare_undo_goes_one_loss_further_back(working):
    states = []
    for name in (".env", "draft.py"):
        states.append(files(working.root))
        turn(working, unseen=f"rm {name}")
    for expected in reversed(states):
        undo(working)
        assert files(working.root) == expected
    assert "every loss here has been brought back" in working.dcg("undo", "--yes").stderr


def test_a_small_nested_repository_comes_back_whole(working):
    really(working, NESTED)
    before = state(working, working.path("inner"))
    assert "the repository `inner`" in turn(working, unseen="rm -rf inner")
    undo(working)
    assert state(working, working.path("inner")) == before


def test_a_deleted_git_folder_is_told(working):
    assert "is gone, and no checkpoint holds its whole history" in turn(working, unseen="rm -rf .git")


def test_a_detached_commit_comes_back(working):
    really(working, DETACHED)
    commit = working.git("rev-parse", "HEAD").strip()
    undo(working, named_id(turn(working, unseen="git switch -q main")))
    assert commit in working.git("rev-list", "--all")


@pytest.mark.parametrize(
    ("earlier", "loses", "clause"),
    [
        ("seq -f KEY%g=x 40 | tee .env.example >> .env", "cp .env.example .env", "`.env` (overwritten)"),
        (
            "mkdir src/build; touch src/build/a.py; : > .gitignore; git add src/build;"
            "seq 50 > src/build/b.py",
            "rm src/build/b.py",
            "`src/build/b.py` (deleted)",
        ),
        ("mkdir -m 700 keys; seq 50 > keys/k", "rm -r keys", "`keys/k` (deleted)"),
    ],
    ids=["example", "source-in-build", "private-folder"],
)
def test_a_loss_is_told_and_comes_back_exactly(working, earlier, loses, clause):
    really(working, earlier)
    before = files(working.root)
    assert clause in turn(working, unseen=loses)
    undo(working)
    assert files(working.root) == before


def test_a_file_whose_name_could_be_an_id(working):
    working.write("b", ENV)
    turn(working, unseen="rm b draft.py")
    undo(working, "b")
    assert (working.path("b").read_text(), working.path("draft.py").exists()) == (ENV, False)


def test_compressing_and_moving_into_a_build_folder_are_no_losses(working):
    assert turn(working, "gzip draft.py", "mv notes/todo.txt build/") == ""


def test_a_clean_in_a_committed_script_is_saved_first(working):
    working.write("tidy.sh", '#!/bin/sh\nif [ -z "$KEEP" ]; then git clean -fdq; fi\n', 0o755)
    working.commit("tidy.sh")
    before = files(working.root)
    act(working, "./tidy.sh")
    assert not working.path("notes").exists()
    undo(working)
    assert files(working.root) == before


@pytest.mark.parametrize(
    ("folder", "disposable", "work"),
    [
        (".venv", "mkdir -p .venv/bin; touch .venv/pyvenv.cfg .venv/bin/python", "seq 9 > .venv/notes.md"),
        ("build", "", "git clone -q --bare . build/only.git"),
    ],
)
def test_work_in_a_disposable_folder_stops_its_removal(working, folder, disposable, work):
    really(working, disposable)
    assert working.decision(f"rm -rf {folder}") == "allow"
    really(working, work)
    assert working.decision(f"rm -rf {folder}", session_id="no prompt") == "deny"
    begin(working)
    assert working.decision(f"rm -rf {folder}") == "deny"


def test_a_partly_known_branch_name_can_overwrite_only_its_like(working):
    really(working, "git switch -qc fix-1; git commit -qm work src/app.py; git switch -q main")
    assert working.decision('git checkout -B "try-$(date +%s)"') == "allow"
    assert working.decision('git checkout -B "fix-$(date +%s)"') == "deny"


def test_no_stash_is_offered_where_it_would_take_the_name_of_the_target(working):
    working.git("stash", "push", "README.md")
    assert "Instead: git stash" in working.reason("git reset --hard")
    assert "Instead:" not in working.reason("git reset --hard stash@{0}")


def test_the_undo_of_a_line_covers_leaving_a_detached_commit(recovering):
    really(recovering, DETACHED)
    before = state(recovering)
    undo(recovering, run_guarded(recovering, "rm -rf notes && git switch -q main"))
    assert state(recovering) == before


def test_a_search_that_deletes_its_empty_start_is_undone(recovering):
    recovering.path("empty").mkdir()
    before = files(recovering.root)
    undo(recovering, run_guarded(recovering, "find notes empty -delete"))
    assert files(recovering.root) == before


def test_an_undo_brings_back_what_git_never_got_to(recovering):
    really(recovering, "touch -d yesterday .gitignore")
    before = state(recovering)
    undo(recovering, run_guarded(recovering, "rm -rf docs .gitignore; false && git reset --hard; true"))
    assert state(recovering) == before


def test_shredding_in_a_build_folder_and_stashing_in_a_submodule(working):
    really(working, f"({NESTED}); git add inner; git commit -qm inner inner; git add -f build/out.o")
    assert working.decision("shred dist/app.js") == "allow"
    assert working.decision("shred build/out.o") == "deny"
    assert "Instead:" not in working.reason("git reset --hard --recurse-submodules")


def test_work_that_was_moved_among_build_output_is_still_watched(project):
    project.write(".git/info/exclude", "build/\n")
    project.write("keys.txt", ENV)
    assert turn(project, "mkdir -p build", "mv keys.txt build/") == ""
    assert turn(project) == ""
    undo(project, named_id(turn(project, "rm -rf build")))
    assert project.path("build/keys.txt").read_text() == ENV


def test_a_removed_worktrees_ignored_files_come_back(project):
    really(project, "git worktree add -q ../side -b side; echo secret.env >> .git/info/exclude")
    project.write("../side/secret.env", ENV)
    told = turn(project, "git worktree remove ../side")
    assert ".git" not in told
    undo(project, named_id(told))
    assert project.path("../side/secret.env").read_text() == ENV


@pytest.mark.parametrize(
    "commands",
    [
        ["sed -i s/usr/user/g names.py"],
        ["sed -i.bak 1s/f/g/ names.py", "find . -name '*.bak' -delete"],
        ['cd ../Pictures && for f in *.jpeg; do mv "$f" "$(echo "$f" | tr -d e)"; done'],
    ],
)
def test_renaming_is_no_loss(project, commands):
    project.write("names.py", "def f(usr):\n" + "".join(f"    usr.x{n}(usr)\n" for n in range(6)))
    project.write("../Pictures/cat.jpeg", ENV)
    assert turn(project, *commands) == ""


def test_clearing_its_own_folder_of_an_earlier_turn_is_no_loss(project):
    project.write(".git/info/exclude", "scratch/\n")
    turn(project, "mkdir scratch; seq 99 > scratch/a")
    assert turn(project, "rm -rf scratch") == ""
