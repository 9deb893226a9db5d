"""`dcg undo` after a turn, by the user and by the agent."""

import os
import re
import shutil

import pytest
from support.state import files, state, undo
from support.turns import ENV, act, begin, named_id, prose, timeline, turn


def test_the_last_loss_comes_back_and_other_work_stays(working):
    turn(working, unseen="rm notes/todo.txt")
    turn(working, "echo fix >> src/app.py", "echo new > new.py", unseen="rm draft.py; echo > .env")
    turn(working, "echo later > later.py")
    after = files(working.root)
    undo(working)
    restored = {name: entry[1] for name, entry in files(working.root).items() if entry != after.get(name)}
    assert restored == {".env": ENV.encode(), "draft.py": prose("draft").encode()}
    assert after.keys() <= files(working.root).keys()


def test_single_paths(working):
    loss = named_id(turn(working, unseen="rm -r .env draft.py notes"))
    undo(working, loss, "notes")
    undo(working, "../.env", cwd=working.path("src"))
    assert [working.path(name).exists() for name in ("notes/todo.txt", ".env", "draft.py")] == [
        True,
        True,
        False,
    ]
    assert "holds nothing at README.md" in working.dcg("undo", "--yes", loss, "README.md").stderr


def test_a_path_comes_back_from_an_edit_that_was_no_loss(working):
    assert turn(working, "sed -i 1d draft.py") == ""
    assert "no loss is known here" in working.dcg("undo", "--yes").stderr
    undo(working, "draft.py")
    assert working.path("draft.py").read_text() == prose("draft")


def test_a_diff_changes_nothing(working):
    turn(working, unseen="echo API_KEY= > .env")
    shown = working.dcg("undo", "--diff").stdout.splitlines()
    assert shown[-3:] == ["-API_KEY=", *(f"+{line}" for line in ENV.splitlines())]
    assert working.path(".env").read_text() == "API_KEY=\n"


def test_any_checkpoint_comes_back_whole_and_that_can_be_undone(working):
    states = [state(working)]
    for script in ("sed -i 1d draft.py; git add src/app.py", "rm .env; echo more >> README.md"):
        turn(working, unseen=script)
        states.append(state(working))
    second, first = (row["id"] for row in timeline(working, "checkpoint"))
    back = named_id(undo(working, second))
    assert state(working) == states[1]
    undo(working, back)
    assert state(working) == states[2]
    undo(working, first)
    assert working.git("show", ":src/app.py").endswith(prose("app")), "what was staged since is left alone"
    working.git("restore", "--staged", "src/app.py")
    assert state(working) == states[0]


def test_the_timeline_is_newest_first_and_skips_idle_turns(working):
    turn(working)
    turn(working)
    loss = named_id(turn(working, "rm .env"))
    undo(working)
    line = rf"[0-9a-f]{{8}}  \d{{4}}-\d\d-\d\d \d\d:\d\d  {re.escape(str(working.root))}  (.*)"
    assert [re.fullmatch(line, row)[1] for row in working.dcg("undo", "--list").stdout.splitlines()] == [
        f"(no files)  undo: dcg undo {loss}",
        "(1 file)  lost: .env",
        "(1 file)  saved: rm .env",
        "(8 files and 1 ref)  checkpoint",
    ]


def test_an_agent_puts_back_what_it_was_told_of(working):
    working.prompt()
    for_agent, _ = act(working, "rm .env")
    act(working, re.search(r"`(dcg undo .*?)`", for_agent)[1])
    assert (working.path(".env").read_text(), working.stop()) == (ENV, {})


def test_an_agent_puts_back_its_last_loss_when_asked(working):
    turn(working, unseen="rm .env")
    assert turn(working, "dcg undo --yes") == ""
    assert working.path(".env").read_text() == ENV


def test_putting_back_an_overwritten_file_is_no_loss(working):
    turn(working, "echo PLACEHOLDER=to-be-filled-in > .env")
    assert turn(working, "dcg undo --yes") == ""
    assert working.path(".env").read_text() == ENV


@pytest.mark.parametrize("loss", ["echo PLACEHOLDER=to-be-filled-in > .env", "rm .env"])
@pytest.mark.parametrize("is_seen", [True, False])
def test_what_an_undo_brought_back_can_be_lost_again(working, loss, is_seen):
    turn(working, unseen=loss)
    assert "`.env`" in turn(working, "dcg undo --yes", *[loss] * is_seen, unseen="" if is_seen else loss)
    undo(working)
    assert working.path(".env").read_text() == ENV


def test_an_agents_undo_over_what_the_user_wrote_since_is_a_loss(working):
    turn(working, unseen="rm .env")
    working.write(".env", prose("again"))
    undo(working, named_id(turn(working, "dcg undo --yes")))
    assert working.path(".env").read_text() == prose("again")


def test_undos_do_not_turn_back_while_turns_are_open(working):
    for session, unseen in (("a", "echo PLACEHOLDER=to-be-filled-in > .env"), ("b", "true")):
        begin(working, unseen, session_id=session)
    undo(working)
    working.dcg("undo", "--yes")
    assert working.path(".env").read_text() == ENV


def test_an_agent_may_undo_nothing_else(working):
    loss = named_id(turn(working, unseen="rm .env"))
    checkpoint = timeline(working, "checkpoint")[0]["id"]
    working.prompt()
    assert working.decision(f"dcg undo {loss} --yes") == "allow"
    for command in (f"dcg undo {loss} --yes", "dcg undo --yes", "dcg undo .env --yes"):
        assert working.decision(command, session_id="another") == "deny", command
    for command in (
        f"dcg undo {checkpoint} --yes",
        f"dcg undo {loss} --diff",
        "dcg undo --dry-run --diff",
        "dcg undo $(cat id) --yes",
        "dcg forget .env",
    ):
        assert working.decision(command) == "deny", command


@pytest.mark.parametrize("moved", ["draft.py", "~/Documents/letter"])
def test_a_file_that_was_moved_over_the_lost_one_goes_back(working, moved):
    path = working.write(moved, prose("moved"))
    undo(working, named_id(turn(working, f"mv {moved} .env")))
    assert (working.path(".env").read_text(), path.read_text()) == (ENV, prose("moved"))


@pytest.mark.parametrize(
    ("command", "unseen"),
    [
        ("mv ~/Documents/letter .", "rm letter"),
        ("""python -c 'open("../Documents/letter", "w")'""", ""),
        ("""python -c 'import pathlib; (pathlib.Path.home() / "Documents/letter").write_text("")'""", ""),
    ],
)
def test_a_file_from_outside_the_project_comes_back(working, command, unseen):
    path = working.write("~/Documents/letter", prose("letter"))
    undo(working, named_id(turn(working, command, unseen=unseen)))
    assert path.read_text() == prose("letter")


@pytest.mark.needs("links")
def test_a_file_that_a_glob_reached_through_a_link_comes_back(working):
    draft = working.write("papers/draft.txt", prose("draft"))
    working.path("build/papers").symlink_to(draft.parent)
    undo(working, named_id(turn(working, "rm -f build/**/*.txt")))
    assert draft.read_text() == prose("draft")


def test_commits_left_behind_by_a_detached_head_get_a_branch(working):
    working.git("checkout", "--detach")
    working.commit("draft.py")
    undo(working, named_id(turn(working, "git switch -q main")))
    branch = working.git("branch", "--list", "dcg-undo-*").strip()
    assert working.git("show", f"{branch}:draft.py") == prose("draft")


def test_a_small_stash_is_a_loss_though_its_file_has_other_edits(working):
    working.commit("src/app.py")
    committed = working.path("src/app.py").read_text()
    working.write("src/app.py", committed + "a stashed idea\n")
    working.git("stash", "push", "src/app.py")
    working.write("src/app.py", committed + "something else\n")
    undo(working, named_id(turn(working, unseen="git stash clear")))
    assert "a stashed idea" in working.git("stash", "show", "-p")


def test_open_turns_are_reviewed_together(working):
    log = working.path("~/git-calls")

    def calls_of_git():
        log.write_text("")
        working.write("~/bin/git", f'#!/bin/sh\necho >> "{log}"\nexec "{shutil.which("git")}" "$@"\n', 0o755)
        path = f"{working.path('~/bin')}{os.pathsep}{working.env['PATH']}"
        assert "restore draft.py" in working.dcg("undo", "--dry-run", env={"PATH": path}).stdout
        return len(log.read_text())

    def lose_draft_in(sessions):
        working.write("draft.py", prose("draft"))
        for session in sessions:
            working.prompt(session_id=session)
            working.hook("ls", session_id=session)
        working.path("draft.py").unlink()

    lose_draft_in("a")
    for_one = calls_of_git()
    lose_draft_in("bcdef")
    assert 0 < calls_of_git() == for_one
    assert len(timeline(working, "lost")) == 6
