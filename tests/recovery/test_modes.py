"""When a snapshot is taken, and what is said when none can be."""

import json
import os
import shutil
import stat

import pytest
from support.state import PATIENT, RECOVER, STORE, run_guarded, snapshot_records, state, undo

ASK = '[policy]\ndefault_mode = "ask"\n' + PATIENT
SMALL = PATIENT + "small_losses = true\n"


def test_agent_and_user_both_learn_how_to_undo(recovering):
    reply = recovering.hook("git reset --hard")
    (record,) = snapshot_records(recovering)
    assert reply["systemMessage"] == reply["hookSpecificOutput"]["additionalContext"]
    assert reply["systemMessage"].splitlines() == [
        "dcg allows, with a snapshot: `git reset --hard`",
        "Rule: core.git:reset-hard",
        "Loss: Would discard edits to 5 files (+5 \N{MINUS SIGN}5).",
        f"The user can undo it: dcg undo {record.stem[-8:]}",
    ]


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("git push --force origin main", "it changes a remote repository"),
        ("git reset --hard; git push -f", "it changes a remote repository"),
        ("git reflog expire --all", "a snapshot cannot hold what it changes"),
        ('rm -rf notes "$1"', "its target is not known"),
        ("git checkout -- $(cat list)", "its target is not known"),
        ("GIT_DIR=other git reset --hard", "git is given other folders"),
        ("mv src notes && rm -rf notes", "the same command moves something into its target"),
        ("git add notes && git reset --hard", "an earlier part"),
        ("git stash && git stash clear", "an earlier part"),
        ("git stash clear && git reset --hard", "an earlier part"),
        (
            "git rm -f .gitignore README.md && git clean -fd",
            "an earlier part of it changes which files git ignores",
        ),
        ("run-elsewhere git reset --hard", "an earlier part"),
        ("rm -rf ~/.local", "it reaches the snapshots themselves"),
    ],
)
def test_what_cannot_be_undone_stays_blocked(recovering, command, why):
    reply = recovering.hook(command)["hookSpecificOutput"]
    assert reply["permissionDecision"] in ("deny", "ask")
    assert f"This cannot be undone: {why}" in reply["permissionDecisionReason"]


def test_several_parts_are_undone_together(recovering):
    before = state(recovering)
    run_guarded(recovering, "git status && rm -rf notes && cd src && git restore . && rm -rf ../docs")
    undo(recovering)
    assert state(recovering) == before


def test_a_loss_past_the_limit_stays_blocked(recovering):
    recovering.configure(f"{RECOVER}{PATIENT}max_snapshot_mb = 1\n")
    recovering.write("notes/big", bytes(1_000_001))
    assert "larger than a snapshot may be (1.0 MB" in recovering.reason("rm -rf notes")
    assert snapshot_records(recovering) == []


def test_a_snapshot_that_fails_blocks(recovering):
    recovering.write(STORE, "a file where the folder should be")
    assert "This cannot be undone: the snapshot failed" in recovering.reason("git reset --hard")


def test_a_snapshot_that_would_outlast_the_hook_blocks(recovering):
    script = (
        f'#!/bin/sh\ncase "$*" in *pack-objects*) exec sleep 60;; esac\nexec {shutil.which("git")} "$@"\n'
    )
    slow = recovering.write("~/bin/git", script, 0o755)
    path = f"{slow.parent}{os.pathsep}{recovering.env['PATH']}"
    recovering.git("stash")
    assert recovering.hook("ls") == {}
    reason = recovering.reason("git stash clear", env={"PATH": path})
    assert "the snapshot failed: git took too long" in reason
    assert snapshot_records(recovering) == []


@pytest.mark.parametrize("command", ["git restore README.md", "rm -rf dist"])
def test_no_git_that_hangs_outlives_the_hook(project, command):
    slow = project.write("~/bin/git", '#!/bin/sh\necho $$ >> "$HOME/started"\nexec sleep 60\n', 0o755)
    path = f"{slow.parent}{os.pathsep}{project.env['PATH']}"
    assert project.decision(command, env={"PATH": path}) == "deny"
    started = project.path("~/started").read_text().split()
    assert started
    for process in started:
        with pytest.raises(ProcessLookupError):
            os.kill(int(process), 0)


@pytest.mark.parametrize(
    "command",
    [
        """python3 -c 'import shutil; shutil.rmtree("notes")'""",
        "bash -c 'rm -r notes'",
        "rm -f notes/*",
    ],
)
def test_any_tool_or_language_is_undone(recovering, command):
    before = state(recovering)
    run_guarded(recovering, command)
    undo(recovering)
    assert state(recovering) == before


OWN_PACK = """\
schema_version: 2
id: acme.git
name: Acme git
description: Overwriting branches.
rules:
  - name: overwrite
    severity: high
    match: {program: git, command: branch, flags: -M|-C|--force}
    loss: branch
    reason: Overwrites a branch.
    advice: Use another name.
    blocks: [git branch -M topic]
    allows: [git branch topic]
"""


def test_your_own_rule_can_name_a_loss(recovering):
    pack = recovering.write("~/acme.yaml", OWN_PACK)
    recovering.configure(f'[packs]\ncustom_paths = ["{pack}"]\n{RECOVER}{PATIENT}')
    recovering.run(["sh", "-ec", "git branch topic $(git commit-tree -m x HEAD^{tree}); git branch -u topic"])
    assert recovering.hook("git branch -M new") == {}
    for command in ("git branch -M topic", "git branch -C main topic", "git branch -f topic"):
        before = state(recovering)
        run_guarded(recovering, command)
        undo(recovering)
        assert state(recovering) == before


def test_submodules_that_git_would_enter_block(recovering):
    recovering.git("clone", ".", "inner")
    recovering.commit("inner")
    assert recovering.decision("git reset --hard") == "allow"
    recovering.git("config", "submodule.recurse", "true")
    assert "it reaches into submodules" in recovering.reason("git reset --hard")


def test_only_the_hook_takes_snapshots(recovering):
    done = recovering.dcg("test", "--format", "json", "git reset --hard")
    assert (done.returncode, json.loads(done.stdout)["mode"]) == (0, "recover")
    assert recovering.dcg("test", "git push -f").returncode == 1
    assert snapshot_records(recovering) == []


def test_ask_takes_the_snapshot_first(guarded):
    guarded.configure(ASK)
    before = state(guarded)
    reply = guarded.hook("git reset --hard")["hookSpecificOutput"]
    assert reply["permissionDecision"] == "ask"
    assert "The user can undo it: dcg undo " in reply["permissionDecisionReason"]
    guarded.run_sandboxed(["git", "reset", "--hard"])
    undo(guarded)
    assert state(guarded) == before

    assert "This cannot be undone" in guarded.reason("git push -f")
    assert "can undo part of it" in guarded.reason("git reset --hard; git push -f")


def allow_once(project, command, *options):
    done = project.dcg("allow-once", project.reason(command).split()[-1], *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("options", [[], ["--session"]])
def test_a_pass_takes_the_snapshot_first(guarded, options):
    shown = allow_once(guarded, "git reset --hard", *options)
    assert "Would discard edits to 5 files" in shown
    assert "cannot be undone" not in shown
    guarded.write("README.md", "edited after the pass was given\n")
    before = state(guarded)
    run_guarded(guarded, "git reset --hard")
    undo(guarded)
    assert state(guarded) == before


def test_a_pass_for_what_cannot_be_undone_says_so_first(guarded):
    assert "This cannot be undone: it changes a remote" in allow_once(guarded, "git push -f")
    assert guarded.decision("git push -f") == "allow"


def test_a_pass_that_promised_a_snapshot_needs_one(guarded):
    allow_once(guarded, "rm -rf notes")
    guarded.write(STORE, "a file where the folder should be")
    reason = guarded.reason("rm -rf notes")
    assert "This cannot be undone: the snapshot failed" in reason
    assert "This cannot be undone" in guarded.dcg("allow-once", reason.split()[-1]).stdout
    assert guarded.decision("rm -rf notes") == "allow"


def test_a_whole_repository_comes_back(recovering):
    recovering.configure(f'[policy.rules]\n"core.filesystem:rm-rf-root-home" = "recover"\n{PATIENT}')
    before = state(recovering)
    run_guarded(recovering, "rm -rf project", cwd=recovering.home)
    undo(recovering, cwd=recovering.home)
    assert state(recovering) == before

    run_guarded(recovering, "rm -rf .git && git init -b other")
    undo(recovering)
    assert state(recovering) == before


def test_small_named_losses(guarded):
    guarded.configure(SMALL)
    guarded.write("huge/file", bytes(10_000_001))
    recovered = ["git restore README.md src/app.py", "rm -rf notes"]
    blocked = [
        "git restore src",
        "git restore .",
        "git reset --hard",
        "rm -rf docs",
        "rm -rf huge",
        "rm -rf not*",
    ]
    assert [guarded.decision(command) for command in recovered + blocked] == ["allow"] * 2 + ["deny"] * 6
    assert len(snapshot_records(guarded)) == 2

    guarded.configure(f'[policy.packs]\n"core.filesystem" = "deny"\n{SMALL}')
    assert guarded.decision("rm -rf notes") == "deny"


def test_a_repository_cannot_turn_recovery_on(guarded):
    guarded.write(".dcg.toml", "[recovery]\nsmall_losses = true\n")
    assert guarded.decision("rm -rf notes") == "deny"


def test_snapshots_are_private_masked_and_change_nothing(recovering):
    token = "ghp_" + "aB3" * 12
    before = state(recovering), recovering.path(".git/index").read_bytes()
    recovering.hook(f"GH_TOKEN={token} git reset --hard")
    assert (state(recovering), recovering.path(".git/index").read_bytes()) == before

    (record,) = snapshot_records(recovering)
    assert not record.is_relative_to(recovering.root)
    store = recovering.path(STORE)
    for path in [store, *(path for path in store.rglob("*") if path.name != "lock")]:
        assert not stat.S_IMODE(os.lstat(path).st_mode) & 0o077, path
        assert path.is_dir() or token.encode() not in path.read_bytes()
    assert "GH_TOKEN=*** git reset --hard" in recovering.dcg("undo", "--list").stdout
    contents = sorted(store.glob("objects/*"))
    assert recovering.git("hash-object", "--no-filters", *contents).split() == [one.name for one in contents]
