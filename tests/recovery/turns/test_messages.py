"""A loss brings one line that says how to undo it. Its closest harmless twin brings none."""

import pytest
from support.state import undo
from support.turns import ENV, act, allowed, named_id, prose, really, turn

STASHED = "git stash push -qm idea src/app.py"
BRANCHED = "git switch -qc topic; git commit -qm work src/app.py; git switch -q main"
DROP_TOPIC = "git branch -D topic"
DELETED, OVERWRITTEN = "`draft.py` (deleted)", "`draft.py` (overwritten)"
REVERTED = "`src/app.py` (overwritten)"

# What was done before the turn, what loses work, how that is told, and the twin.
TWINS = {
    "rename": ("", "rm draft.py", DELETED, "mv draft.py src/final.py"),
    "edited-copy": ("", "mv draft.py /tmp", DELETED, "sed s/draft1/one/ draft.py > b.py; rm draft.py"),
    "append": ("", "echo API_KEY= > .env", "`.env` (overwritten)", "echo DEBUG=1 >> .env"),
    "small-edit": ("", "sed -i 10,99d src/app.py", REVERTED, "sed -i 10,15d src/app.py"),
    "reformat": ("", "sed -i 's/.*/pass/' draft.py", OVERWRITTEN, r"sed -i 's/[(,] */&\n\t/g' draft.py"),
    "split": ("", "echo > draft.py", OVERWRITTEN, "split -l 20 draft.py part; echo > draft.py"),
    "commit": ("", "git checkout -q src/app.py", REVERTED, "git commit -qam work"),
    "stash": ("", "git clean -qf draft.py", DELETED, "git stash -qu"),
    "switch": ("", f"{STASHED}; git stash drop -q", REVERTED, BRANCHED),
    "pop": (STASHED, "git stash drop -q", "the stash `On main: idea`", "git stash pop -q"),
    "squash": (BRANCHED, DROP_TOPIC, "commits of `topic`", f"git merge --squash topic; {DROP_TOPIC}"),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_loss_is_told(working, name):
    earlier, loses, clause, _ = TWINS[name]
    really(working, earlier)
    told = turn(working, unseen=loses)
    assert told == f"dcg: unsaved work was lost: {clause}. To bring it back: dcg undo {named_id(told)}"


@pytest.mark.parametrize("name", TWINS)
def test_its_twin_is_silent(working, name):
    earlier, _, _, twin = TWINS[name]
    really(working, earlier)
    assert turn(working, unseen=twin) == ""


def test_the_agent_learns_at_once_and_the_user_once_at_the_end(working):
    working.prompt()
    for_agent, for_user = act(working, "echo API_KEY= > .env")
    assert ("the user's unsaved work in `.env`" in for_agent, for_user) == (True, "")
    assert "`draft.py`" in act(working, "rm draft.py")[0]
    (line,) = working.stop()["systemMessage"].splitlines()
    assert all(clause in line for clause in ("`.env` (overwritten)", "`draft.py` (deleted)"))
    assert (working.stop(), turn(working)) == ({}, "")


def test_ordinary_commands_tell_nobody(working):
    working.prompt()
    for command in (
        "mv draft.py final.py",
        "sed -i s/app1/one/ src/app.py",
        "echo DEBUG=1 >> .env",
        "cp -n README.md .env",
        "echo new > new.txt && rm new.txt",
        "sort final.py > sorted && mv sorted final.py",
    ):
        assert act(working, command) == ("", ""), command
    assert working.stop() == {}


def test_a_command_that_never_ran_is_no_loss(working):
    working.prompt()
    allowed(working.hook("rm .env"))
    assert working.stop() == {}


def test_what_the_user_deletes_between_turns_is_no_loss(working):
    turn(working)
    working.path("draft.py").unlink()
    assert turn(working) == ""


def test_what_the_agent_wrote_is_the_users_by_the_next_turn(working):
    assert turn(working, "seq 100 > one; seq 200 300 > two", "rm one") == ""
    assert "`two` (deleted)" in turn(working, "rm two")


def test_the_loss_of_an_interrupted_turn_is_told_in_the_next(working):
    working.prompt()
    act(working, "./program || true")
    really(working, "rm .env")
    undo(working, named_id(turn(working)))
    assert working.path(".env").read_text() == ENV


def test_with_no_turn_events_the_user_is_told_at_the_command(working):
    undo(working, named_id(act(working, "rm draft.py")[1]))
    assert working.path("draft.py").read_text() == prose("draft")
