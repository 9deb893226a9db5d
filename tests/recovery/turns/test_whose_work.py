"""In a turn, an aimed command runs on the agent's own work and is stopped on the user's."""

import json

import pytest
from support.state import PATIENT, state, undo
from support.turns import act, begin, outcome, outcomes, really, timeline, turn

TOOLS = """
folder() { mkdir -p $1; seq -f "$1-%g" 40 > $1/f; }
branch() { git switch -qc $1; echo $1 > $1.txt; git add $1.txt; git commit -qm $1 $1.txt; git switch -q -; }
worktree() { git worktree add -q --detach $1; echo $1 > $1/new; }
stash() { echo $1 >> lib/$1.py; git stash -q -- lib/$1.py; }
"""
LIB = "mkdir -p lib/sub; for n in a b c sub/d; do echo $n > lib/$n.py; done; git add lib; git commit -qm lib"
NOTES, APP, STASH = "`notes/todo.txt`", "`src/app.py`", "what the stash holds"
BRINGS = "perhaps some that an earlier part of the command brings there"

# What the user did before the turn, what the agent has done in it, and what becomes of each command.
THIS_TURN = {
    "folders": (
        "folder ~/theirs; folder ~/old/sub",
        "folder mine; folder mixed; folder notes/sub; folder ~/mine; folder ~/old/new;ln -s ../notes mixed/l",
        {
            "rm -rf mine": "runs",
            "rm -rf notes": NOTES,
            "rm -rf notes/sub": "runs",
            "rm -rf mine notes": NOTES,
            "find mine -name f -delete": "runs",
            "find notes -name '*.txt' -delete": NOTES,
            "rm -rf mixed": "runs",
            "rm -rf mixed/l/": NOTES,
            "rm -rf ~/mine ~/old/new": "runs",
            "rm -rf ~/old": "`~/old/sub/f`",
            "rm -rf absent lib/sub": "runs",
            "rm -rf src/tools": "`src/tools/a.py`",
            'rm -rf mine "$(cat list)"': "deny",
            "python3 -c \"import shutil; shutil.rmtree('mine')\"": "runs",
            "python3 -c \"import shutil; shutil.rmtree('notes')\"": NOTES,
            "pwsh -c 'Remove-Item -Recurse -Force mine'": "runs",
            "pwsh -c 'Remove-Item -Recurse -Force notes'": NOTES,
        },
    ),
    "git": (
        "branch theirs; worktree ../theirs; git worktree add -q ../clean; stash a;"
        "echo x >> lib/sub/d.py; git add lib; git restore -s HEAD lib",
        "branch mine; git branch copy theirs; worktree ../mine; stash b;"
        "echo x >> lib/c.py; echo x >> src/app.py",
        {
            "git checkout -- lib/c.py": "runs",
            "git checkout -- src/app.py": APP,
            "git checkout HEAD -- lib/sub/d.py": "`lib/sub/d.py`",
            "git branch -D mine copy": "runs",
            "git branch -D theirs copy": "commits of `theirs`",
            "git worktree remove --force ../mine": "runs",
            "git worktree remove --force ../theirs": "`~/theirs/new`",
            "make && git worktree remove --force ../clean": "runs",
            "mv notes ../mine && git worktree remove --force ../mine": NOTES,
            "git -C ../mine stash pop 1 && git worktree remove --force ../mine": "deny",
            "git stash drop": "runs",
            "git stash drop stash@{1}": STASH,
        },
    ),
    "blanket": (
        "git add -A; git commit -qm all",
        "echo x >> lib/a.py; stash b; folder mine; git switch -qc topic; git commit -qm x --allow-empty;"
        "git branch master; git branch mine; git switch -q main",
        {
            "git checkout -- lib": "runs",
            "git checkout .": "deny",
            "cd lib && git checkout .": "runs",
            "rm -rf lib": "deny",
            "rm -rf ../project": "deny",
            "git branch -D topic mine master": "deny",
            "git reset --hard": "deny",
            "git clean -fd": "deny",
            "git stash clear": "deny",
        },
    ),
    "moved": (
        "folder one; folder two; folder three",
        "mkdir moved linked copied rewritten; mv one moved; ln two/f linked; rm two/f; cp draft.py copied;"
        "sed 1d three/f > rewritten/g; rm three/f",
        {
            "rm -rf moved": "`moved/one/f`",
            "rm -rf linked": "`linked/f`",
            "rm -rf rewritten": "what was in `three/f`",
            "rm -rf copied": "runs",
        },
    ),
    "put-away": (
        "",
        "git switch -qc trial; git commit -qm try src/app.py; git switch -q main; git stash -q -- README.md;"
        "git stash -q -- docs; git stash apply -q",
        {
            "git branch -D trial": "commits of `trial`",
            "git stash drop stash@{1}": STASH,
            "git stash drop": "runs",
        },
    ),
    "unpacked": (
        "stash a; echo work >> lib/b.py; git commit -qm work lib/b.py",
        "git stash pop -q; git reset -q HEAD~; echo x >> lib/c.py",
        {
            "git checkout -- lib/a.py": "`lib/a.py`",
            "git checkout -- lib/b.py": "`lib/b.py`",
            "git checkout -- lib/c.py": "runs",
        },
    ),
    "build-folders": (
        "git init -q build/repo; echo x > build/repo/f",
        "git init -q dist/repo; echo x > dist/repo/f",
        {
            "rm -rf build": "`build/repo/f`",
            "rm -rf dist": "runs",
        },
    ),
    "chains": (
        "stash a",
        "folder mine; branch mine; stash b; echo x >> lib/c.py",
        {
            "make && ./check > mine/log; rm -rf mine && git status": "runs",
            "mkdir new && cp -r notes new && rm -rf new": "runs",
            "mkdir new && mv notes new && rm -rf new": NOTES,
            "ln -s ../notes mine/l && rm -rf mine/l/": NOTES,
            "mount --bind notes mine && rm -rf mine": "deny",
            "make && git checkout -- lib/c.py": "runs",
            "git stash pop stash@{1} && git checkout -- lib/a.py": BRINGS,
            "git reset HEAD~ && git checkout -- lib/c.py": BRINGS,
            "git stash list && git stash drop": "runs",
            "git stash && git stash drop": BRINGS,
            "git switch main && git branch -D mine": "runs",
            "git switch mine && git commit -am x && git switch main && git branch -D mine": BRINGS,
        },
    ),
}


@pytest.fixture
def stocked(working):
    """With a committed `lib`, and an ignored `out-*`."""
    really(working, f"{LIB}; echo 'out-*' >> .git/info/exclude")
    return working


@pytest.mark.parametrize("name", THIS_TURN)
def test_work_of_this_turn(stocked, name):
    users, agents, expected = THIS_TURN[name]
    really(stocked, TOOLS + users)
    begin(stocked, TOOLS + agents)
    assert outcomes(stocked, expected) == expected


def test_work_of_an_earlier_turn(stocked):
    twice = "for n in same changed; do folder out-$n; branch $n; worktree ../$n; done"
    turn(stocked, unseen=f"{TOOLS}{twice}; folder seen; stash a; echo x >> lib/b.py")
    really(
        stocked,
        "echo x >> out-changed/f; echo x >> ../changed/new;"
        "git switch -q changed; git commit -qm x --allow-empty; git switch -q main",
    )
    turn(stocked)
    begin(stocked)
    expected = {
        "rm -rf out-same": "runs",
        "rm -rf out-changed": "`out-changed/f`",
        "git branch -D same": "runs",
        "git branch -D changed": "commits of `changed`",
        "git worktree remove --force ../same": "runs",
        "git worktree remove --force ../changed": "`~/changed/new`",
        "rm -rf seen": "`seen/f`",
        "git stash drop": STASH,
        "git checkout -- lib/b.py": "`lib/b.py`",
    }
    assert outcomes(stocked, expected) == expected
    begin(stocked, session_id="another")
    assert outcome(stocked, "rm -rf out-same", session_id="another") == "`out-same/f`"


def test_the_agents_own_work_goes_silently_and_comes_back(stocked):
    begin(stocked, TOOLS + "folder mine; branch trial; stash a; echo x >> lib/b.py; worktree ../tree")
    before = state(stocked), state(stocked, stocked.path("~/tree"))
    command = (
        "rm -rf mine && git branch -D trial && git stash drop && git checkout -- lib/b.py"
        " && git worktree remove --force ../tree"
    )
    assert (act(stocked, command), stocked.stop()) == (("", ""), {})
    (snapshot,) = timeline(stocked, "agent's own")
    undo(stocked, snapshot["id"])
    assert (state(stocked), state(stocked, stocked.path("~/tree"))) == before


@pytest.mark.parametrize(
    ("config", "folder", "branch"),
    [
        ("own_work = false", "deny", "deny"),
        ('[policy.rules]\n"core.git:branch-force-delete" = "ask"', "runs", "ask"),
        ('[policy.packs]\n"core.filesystem" = "deny"', "deny", "runs"),
        ("max_snapshot_mb = 1", "deny", "runs"),
    ],
)
def test_settings_that_stop_the_agents_own(working, config, folder, branch):
    working.configure(PATIENT + config)
    begin(working, TOOLS + "branch trial; mkdir mine; for n in {1..40}; do seq $n 9000 > mine/$n; done")
    assert [outcome(working, one) for one in ("rm -rf mine", "git branch -D trial")] == [folder, branch]


def test_with_no_prompt_it_is_stopped_and_the_cli_says_when_it_would_pass(working):
    act(working, "mkdir mine; echo x > mine/f")
    assert outcome(working, "rm -rf mine") == "deny"
    for subcommand in ("test", "explain"):
        assert "the agent's own work" in working.dcg(subcommand, "rm -rf mine").stdout
        assert "own work" not in working.dcg(subcommand, "rm -rf mine; git reset --hard").stdout
    assert json.loads(working.dcg("test", "--format", "json", "rm -rf mine").stdout)["passes_as_own_work"]
