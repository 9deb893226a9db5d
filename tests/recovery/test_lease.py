"""`git push --force-with-lease`, against a real remote."""

import pytest
from support.state import prepare

REMOTE = (
    "git init -q --bare ../remote.git; git remote add origin ../remote.git; git commit -qam second;"
    "git push -qu origin main; git switch -qc topic; git commit -q --allow-empty -m own;"
    "git push -qu origin topic;"
)
AMEND = "git commit -q --amend --allow-empty -m amended;"
TEAMMATE = "(cd ../remote.git; git branch -f topic $(git commit-tree -m theirs -p topic topic^{tree}));"
LEASE = "git push --force-with-lease"
FOLLOWS_MAIN = "git switch -qc f --track origin/main;" + AMEND
BEHIND = "git switch -q main; git reset -q --soft HEAD~1;"


@pytest.mark.parametrize(
    ("setup", "line", "decision"),
    [
        (AMEND, LEASE, "allow"),
        (AMEND, f"{LEASE} origin HEAD:topic", "allow"),
        (AMEND, f'{LEASE} origin "$(git branch --show-current)"', "allow"),
        ("", f"git commit --amend --no-edit && {LEASE}", "allow"),
        ("", f"git fetch origin main && git rebase origin/main && {LEASE}", "allow"),
        ("", f"git pull --rebase && {LEASE}", "allow"),
        ("", f"git fetch && git rebase origin/main && {LEASE} --force-if-includes", "allow"),
        ("", f"git fetch && git rebase origin/main && {LEASE}", "deny"),
        (TEAMMATE + AMEND, LEASE, "allow"),
        (TEAMMATE + AMEND + "git fetch -q", LEASE, "deny"),
        (TEAMMATE + AMEND + "git fetch -q", f"{LEASE}=topic:origin/topic --force-if-includes", "deny"),
        (TEAMMATE + "git pull -q;" + AMEND, LEASE, "allow"),
        ("", f"{LEASE} origin topic:main", "allow"),
        ("", f"{LEASE} origin main~1:main", "deny"),
        ("git switch -q main;" + AMEND, LEASE, "deny"),
        ("git switch -q main;" + AMEND, f"{LEASE} --force-if-includes", "deny"),
        ("git branch -f main main~1", f"{LEASE} --all", "deny"),
        ("", f"git switch main && git commit --amend --no-edit && {LEASE}", "deny"),
        (FOLLOWS_MAIN, f"{LEASE} origin f", "allow"),
        (FOLLOWS_MAIN + "git config push.default current", LEASE, "allow"),
        (FOLLOWS_MAIN + "git config push.default upstream", f"{LEASE} origin f", "deny"),
        (FOLLOWS_MAIN + "git config push.default upstream", f"{LEASE} origin f:f", "allow"),
        (FOLLOWS_MAIN, "git -c push.default=upstream push --force-with-lease origin f", "deny"),
        (FOLLOWS_MAIN, f"git config push.default upstream && {LEASE} origin f", "deny"),
        (
            FOLLOWS_MAIN + "git config remote.origin.push refs/heads/f:refs/heads/main",
            f"{LEASE} origin f",
            "deny",
        ),
        (FOLLOWS_MAIN + "git switch -q topic; git config remote.origin.push f:main", LEASE, "deny"),
        (BEHIND, f"{LEASE} origin :", "deny"),
        (BEHIND, f"{LEASE} origin 'refs/heads/*:refs/heads/*'", "deny"),
        (BEHIND, f"{LEASE} origin HEAD:heads/main", "deny"),
        (BEHIND, f"{LEASE} origin heads/main", "deny"),
        (BEHIND, f"{LEASE} origin 'refs/heads/t*:refs/heads/t*'", "allow"),
        (BEHIND + "git switch -q topic; git config push.default matching", LEASE, "deny"),
        ("", f"git switch main && git reset --soft HEAD~1 && {LEASE} origin :", "deny"),
        (AMEND, f"{LEASE} origin :", "allow"),
        ("", f"ssh build.example.test {LEASE} origin main", "deny"),
        ("", f"ssh build.example.test {LEASE} origin topic", "allow"),
    ],
)
def test_a_lease_removes_only_commits_that_the_branch_has_held(guarded, setup, line, decision):
    prepare(guarded, REMOTE + setup)
    assert guarded.decision(line) == decision


def test_a_lease_is_offered_only_where_it_would_pass(guarded):
    prepare(guarded, REMOTE + AMEND)
    assert "Instead: git push -u --force-with-lease origin topic\n" in guarded.reason(
        "git push -u -f origin topic"
    )
    prepare(guarded, TEAMMATE + "git fetch -q")
    assert "Instead:" not in guarded.reason("git push -u -f origin topic")


@pytest.mark.parametrize("words", ["origin v", "origin refs/tags/v", "--tags origin", "../remote.git topic"])
def test_no_lease_is_offered_without_a_remote_tracking_branch(guarded, words):
    prepare(guarded, REMOTE + "git tag v; git push -q origin v;" + AMEND + "git tag -f v")
    reason = guarded.reason(f"git push -f {words}")
    assert "push-force" in reason
    assert "Instead:" not in reason


def test_after_a_fetch_the_same_line_is_offered_with_a_check(guarded):
    prepare(guarded, REMOTE)
    line = f"git fetch origin && git rebase origin/main && {LEASE}"
    reason = guarded.reason(f"{line} && echo done")
    assert "dcg cannot know" in reason
    assert "git pull" not in reason
    assert f"Instead: {line} --force-if-includes && echo done\n" in reason
