"""Repository guards, from policy.json and from TOML."""

from pathlib import Path

import pytest
from support.project import Project

import dcg


@pytest.fixture(scope="module")
def guarded(scratch_root):
    """Beside the project: `client-repo` on main, and its worktree `elsewhere` on fix/b."""
    project = Project.create(scratch_root)
    project.write("~/.config/dcg/policy.json", Path(__file__).with_name("repo-policy.json").read_text())
    project.configure('[packs]\ndisabled = ["core.git"]\n')
    client = project.path("~/client-repo")
    project.git("clone", project.root, client)
    project.git("branch", "feature/a", cwd=client)
    project.git("worktree", "add", "-b", "fix/b", "../elsewhere", cwd=client)
    return project


@pytest.mark.parametrize(
    ("folder", "command", "decision"),
    [
        ("project", "git push -f", "deny"),
        ("project", "git push origin +main", "deny"),
        ("project", "git reset -q --har HEAD~", "deny"),
        ("project", "git push --force-with-lease; git rebase main; git clean -f; git commit -m x", "allow"),
        ("client-repo", "git clean -xdf", "deny"),
        ("client-repo", "git clean --force", "deny"),
        ("client-repo", "git clean -nf", "allow"),
        ("client-repo", "git branch --delete --force feature/a", "deny"),
        ("client-repo", "git branch -d feature/a", "allow"),
        ("client-repo", "git pull --rebase", "deny"),
        ("client-repo", "git pull --rebase=false; git log --grep rebase; echo git rebase", "allow"),
        ("client-repo", "git push", "ask"),
        ("client-repo", "git merge feature/a", "ask"),
        ("client-repo", "git merge-base main feature/a", "allow"),
        ("client-repo", "git push --force", "deny"),
        # The repository acted on decides.
        ("client-repo", "git -C ../project rebase main", "allow"),
        ("client-repo", "cd ../project && git push", "allow"),
        ("client-repo/src", "git rebase main", "deny"),
        ("elsewhere", "git rebase main", "deny"),
        ("project", "cd ../client-repo && git rebase main", "deny"),
        ("project", "(cd ../client-repo); git rebase main", "allow"),
        ("project", "git -C ../elsewhere push", "ask"),
        ("project", "git --git-dir=../client-repo/.git rebase main", "deny"),
        ("project", "git --git-dir ../client-repo/.git --work-tree . rebase main", "deny"),
        ("project", "GIT_DIR=~/client-repo/.git git rebase main", "deny"),
        (".", "git --git-dir=client-repo/.git --work-tree=client-repo commit", "deny"),
        ("client-repo", "git --git-dir=../project/.git rebase main", "allow"),
        ("project", "git clone url new/client-repo && cd new/client-repo && git push", "ask"),
        ("project", 'git -C "$somewhere" rebase main', "ask"),
        # The branch that a commit lands on.
        ("client-repo", "git commit -m x", "deny"),
        ("client-repo", "git cherry-pick abc", "deny"),
        ("elsewhere", "git commit -m x", "allow"),
        ("project", "git --git-dir ../client-repo/.git/worktrees/elsewhere commit", "allow"),
        ("client-repo", "git switch feature/a && git commit -m x", "allow"),
        ("client-repo", "git checkout feature/a; git add .; git commit -m x", "allow"),
        ("client-repo", "git switch -c fix/new\ngit commit -m x", "allow"),
        ("client-repo", "git checkout -b feature/new && git add -A && git commit -m x", "allow"),
        ("client-repo", "git switch fix/new 2>/dev/null || git switch -c fix/new; git commit", "allow"),
        ("client-repo", "git switch feature/absent; git commit -m x", "deny"),
        ("client-repo", "git switch feature/a || git commit -m x", "deny"),
        ("client-repo", "if test -f x$y; then git switch feature/a; fi; git commit -m x", "deny"),
        ("client-repo", "git commit -m x && git switch feature/a", "deny"),
        ("client-repo", "git switch feature/a && git switch - && git commit -m x", "deny"),
        ("client-repo", "git checkout feature/a -- README.md && git commit -m x", "deny"),
        ("client-repo", "git -C ../project switch -c feature/x && git commit -m x", "deny"),
        ("client-repo", "git worktree add -b fix/c ../third && cd ../third && git commit -m x", "allow"),
        ("client-repo", "git worktree add -b other ../third && git -C ../third commit -m x", "deny"),
        ("elsewhere", "git switch main && git commit -m x", "deny"),
        ("elsewhere", "git switch --detach && git commit -m x", "deny"),
        ("elsewhere", 'git switch "$branch" && git commit -m x', "deny"),
        ("elsewhere", "git checkout README.md && git commit -m x", "allow"),
    ],
)
def test_the_guard_of_the_repository_acted_on_decides(guarded, folder, command, decision):
    with guarded.as_own_environment():
        assert dcg.check(command, guarded.home / folder).decision == decision


def test_approval_asks_in_claude_code_and_is_left_to_the_user_in_codex(guarded):
    client = str(guarded.path("~/client-repo"))
    assert guarded.decision("git push", cwd=client) == "ask"
    assert guarded.decision("git push", cwd=client, turn_id="t") == "deny"
    assert "Leave the prepared result for the user" in guarded.reason("git push", cwd=client, turn_id="t")


def test_no_exception_for_the_built_in_rule_lifts_a_ban(project):
    project.configure('global_banned_git = ["git reset --hard"]\n[overrides]\nallow = ["^git"]\n')
    project.dcg("allow", "core.git:reset-hard", "-r", "x")
    assert "has banned `git reset --hard`" in project.reason("git reset --hard")


def test_a_guard_in_a_repositorys_own_file_covers_that_repository_without_trust(project):
    project.write(".dcg.toml", '[[git_guards]]\ncommit_branches = ["work/*"]\n')
    project.git("init", project.path("~/other"))
    assert "could land on main" in project.reason("git commit -m x")
    assert project.decision("git -C ../other commit -m x") == "allow"


def test_the_gate_alone_answers_in_other_repositories(guarded):
    with guarded.as_own_environment():
        assert dcg.check("git commit -m x && git push", guarded.root).analysis.findings == []


@pytest.mark.parametrize("operation", ["rebase", "merge", "cherry-pick", "am", "revert", "bisect"])
def test_a_ban_leaves_the_way_out_open(project, operation):
    project.configure(f'global_banned_git = ["{operation}"]\n')
    for way_out in ["reset"] if operation == "bisect" else ["--abort", "--quit"]:
        assert project.decision(f"git {operation} {way_out}") == "allow"
    for onward in ["start", "run reset"] if operation == "bisect" else ["topic", "--continue"]:
        assert "has banned" in project.reason(f"git {operation} {onward}")


def test_a_ban_may_name_the_way_out(project):
    project.configure('global_banned_git = ["rebase --abort"]\n')
    assert "has banned" in project.reason("git rebase --abort")
