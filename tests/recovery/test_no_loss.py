"""No loss, no block: and its nearest twins, which do lose something."""

import json
import os
import sys

import pytest
from support.state import PATIENT, prepare

SAVED = "git commit -qam save"
TOPIC = f"{SAVED}; git switch -qc topic; echo 1 >a; git add a; git commit -qm a; echo 2 >b; git add b; git commit -qm b; git switch -q main"  # noqa: E501
SQUASHED = (
    f"{TOPIC}; echo 3 >c; git add c; git commit -qm c; git merge -q --squash topic; git commit -qm squash"
)
LINKED = "git worktree add -q ../linked"
REMOVE = "git worktree remove --force ../linked"

PASSES = [
    ("", "git checkout -- .gitignore"),
    ("touch -d 2001-01-01 .gitignore", "git restore .gitignore"),
    (r"printf '\0' >bin; git add bin; git commit -qm x; touch -d 2001-01-01 bin", "git restore bin"),
    ("git add README.md", "git restore README.md"),
    ("rm README.md", "git restore README.md"),
    ("git update-index --assume-unchanged .gitignore", "git restore .gitignore"),
    (SAVED, "git checkout ."),
    (SAVED, "git status && cd src && git checkout HEAD~1 -- app.py"),
    (SAVED, "git rm -rf docs"),
    (SAVED, "git show HEAD~1:README.md > README.md"),
    (TOPIC, "git checkout -f topic"),
    ("mkdir -p empty/inner", "rm -rf empty"),
    ("git branch merged", "git branch -D merged"),
    (f"{TOPIC}; git tag kept topic", "git branch -D topic"),
    (f"{TOPIC}; git update-ref refs/remotes/origin/topic topic", "git branch -D topic"),
    (f"{SQUASHED}; echo later >a; {SAVED}", "git branch -D topic"),
    (f"{TOPIC}; git commit -q --allow-empty -m x; git cherry-pick main..topic", "git branch -D topic"),
    (LINKED, REMOVE),
    (f"{LINKED}; cp -r node_modules build ../linked", REMOVE),
]

BLOCKED = [
    (SAVED, "git reset --hard"),
    ("git add .", "git clean -fd"),
    ("git update-ref refs/remotes/origin/main main", "git push -f origin main"),
    ("", "git checkout -- absent"),
    ("", "git restore .gitignore README.md"),
    ("", "git restore .gitignore $1"),
    ("", "make && git restore .gitignore"),
    ("", "echo x >> .gitignore; git restore .gitignore"),
    ("", "git --git-dir=../other/.git restore .gitignore"),
    ("", "ssh host git restore .gitignore"),
    ("", "run-elsewhere git restore .gitignore"),
    ("chmod +x .gitignore", "git restore .gitignore"),
    ("git add README.md", "git checkout HEAD -- README.md"),
    ("git add README.md", "git restore -SW README.md"),
    ("git add -N notes", "git restore notes"),
    ("git update-index --assume-unchanged README.md", "git restore README.md"),
    ("rm README.md; mkdir README.md; echo x >README.md/x", "git restore README.md"),
    (f"{TOPIC}; echo mine >a", "git checkout topic -- a"),
    (f"{TOPIC}; echo mine >a", "git checkout -f topic"),
    (f"{TOPIC}; echo mine >a", "git show topic:a > a"),
    (TOPIC, "git checkout -f -B topic"),
    (SAVED, "rm -rf docs"),
    ("", "rm -rf absent"),
    ("mkdir empty; touch empty/.hidden", "rm -rf empty"),
    ("mkdir empty", "mv notes empty && rm -rf empty"),
    ("mkdir ../Documents", "rm -rf ~/Documents"),
    (TOPIC, "git branch -D topic"),
    (f"{TOPIC}; git branch twin topic", "git branch -D topic twin"),
    (f"{TOPIC}; git branch twin topic", "git branch -D topic; git branch -D twin"),
    (f"{SQUASHED}; git switch -q topic; echo ' 1' >a; {SAVED}; git switch -q main", "git branch -D topic"),
    ("", "git branch -D absent"),
    ("git switch -qc other", "git branch -D main"),
    ("git branch release/1.0", "git branch -D release/1.0"),
    (f"{LINKED}; echo x >../linked/README.md", REMOVE),
    (f"{LINKED}; echo x >../linked/new", REMOVE),
    (f"{LINKED}; echo .env >.git/info/exclude; echo x >../linked/.env", REMOVE),
    (f"{LINKED} --detach; git -C ../linked commit -q --allow-empty -m x", REMOVE),
]


@pytest.mark.parametrize(("setup", "command"), PASSES)
def test_passes(guarded, setup, command):
    prepare(guarded, setup)
    assert guarded.hook(command) == {}


@pytest.mark.parametrize(("setup", "command"), BLOCKED)
def test_stays_blocked(guarded, setup, command):
    prepare(guarded, setup)
    assert guarded.decision(command) == "deny"


def test_a_pass_does_not_outlive_its_reason(guarded):
    assert guarded.decision("git restore .gitignore") == "allow"
    guarded.write(".gitignore", "edited\n")
    assert guarded.decision("git restore .gitignore") == "deny"


def test_the_time_for_describing_a_loss_decides_no_verdict(guarded):
    guarded.git("worktree", "add", "-q", "../clean")
    guarded.configure("[recovery]\nmeasure_ms = 0\n")
    assert guarded.decision("git restore .gitignore") == "allow"
    assert guarded.decision("git worktree remove --force ../clean") == "allow"
    assert guarded.decision("git restore README.md") == "deny"
    assert "Not measured in time" in guarded.reason("make; git restore README.md")


@pytest.mark.parametrize(
    "config",
    [
        f'global_banned_git = ["branch -D"]\n{PATIENT}',
        f'{PATIENT}[git_awareness]\nprotected_branches = ["mer*"]\n',
    ],
)
def test_the_users_word_holds(guarded, config):
    guarded.git("branch", "merged")
    guarded.configure(config)
    assert guarded.decision("git branch -D merged") == "deny"


def test_the_agent_learns_what_would_pass_alone(guarded):
    guarded.git("branch", "merged")
    assert "Run it as a command of its own" in guarded.reason("git pull && git branch -D merged")


def test_a_batch_gives_the_same_answers(guarded):
    guarded.commit("src")
    names = [".gitignore", "README.md", "src", "docs", "src/app.py", "docs/index.md", "sr", ".", "src/tools"]
    commands = [f"git restore {name}" for name in names]
    script = f"import dcg, json; print(json.dumps([v.allowed for v in dcg.check_many({commands!r})]))"
    answers = json.loads(guarded.run(["python", "-c", script]).stdout)
    assert answers == [name in (".gitignore", "src", "src/app.py", "src/tools") for name in names]


@pytest.mark.skipif(not hasattr(os, "waitid"), reason="this system cannot look for a zombie")
def test_a_verdict_that_is_kept_leaves_no_zombie(project):
    program = """
import dcg, os, time
verdicts = [dcg.check("git checkout -f") for _ in range(5)]
try:
    for _ in range(400):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        time.sleep(0.05)
except ChildProcessError:
    print("no child", verdicts[0].blocked)
"""
    assert project.run([sys.executable, "-c", program]).stdout == "no child True\n"
