"""What the other git commands of a line do to commits, refs and edits."""

from __future__ import annotations

import os

from dcg import disk
from dcg.files import real_path
from dcg.git.repo import BRANCHES, REMOTES, TAGS, short_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg._core import Invocation

_COMMITTING = ("commit", "merge", "cherry-pick", "revert", "am", "rebase", "pull")
_NAMING = ("branch", "tag", "update-ref")
_NEW_BRANCH = ("-b", "-B", "--create", "--force-create")


def subcommand(step: Invocation) -> str:
    return step.operands[0] if step.program == "git" and step.operands else ""


def plain_paths(step: Invocation, start: int) -> list[str]:
    """The operands from `start` on, taken for paths. There are none if one of them could mean many."""
    words, folder = step.operands[start:], step.directory
    if not folder or any(not word.is_known or word.startswith(":") or {*"*?["} & {*word} for word in words):
        return []
    return [os.path.normpath(disk.joined(real_path(folder), word)) for word in words]


def makes_commits(step: Invocation) -> bool:
    return subcommand(step) in _COMMITTING


def rewrites_history(step: Invocation) -> bool:
    """Whether the branch that is checked out may afterwards lack commits that it has now."""
    command = subcommand(step)
    if command == "reset":
        words, paths = step.operands[1:], plain_paths(step, 1)
        is_path = step.dashes_at == 1 or any(map(os.path.lexists, paths))
        return len(words) == 1 and words != ["HEAD"] and not is_path
    is_rewrite = command in ("rebase", "filter-branch", "filter-repo") or step.has("--amend")
    return bool(command) and (is_rewrite or step.has("-B") or (command in _NAMING and step.has("--force")))


def exposes_edits(step: Invocation) -> bool:
    """Whether work that a stash or the index holds may afterwards be in the working tree alone."""
    command = subcommand(step)
    if command == "stash":
        return step.operands[1:2] in (["pop"], ["branch"])
    return command in ("reset", "read-tree", "update-index") or (
        bool(command) and step.has("--staged", "--cached")
    )


def stashes_all(step: Invocation) -> bool:
    """Whether it is sure to put every edit to a tracked file in a stash."""
    is_push = subcommand(step) == "stash" and step.operands[1:] in ([], ["push"])
    return is_push and step.certain and not step.has("--keep-index", "-k", "--patch", "-p", "--staged", "-S")


def renames_ref(step: Invocation) -> bool:
    return subcommand(step) == "update-ref" or (subcommand(step) == "branch" and step.has("-m", "-M"))


def may_fetch(step: Invocation) -> bool:
    return subcommand(step) in ("fetch", "remote")


def changes_local_state(step: Invocation) -> bool:
    """Whether the index, HEAD, a branch or the stashes may afterwards be other than they are."""
    others = ("add", "stage", "checkout", "switch", "restore", "stash", "rm", "mv", "apply", "worktree")
    return subcommand(step) in (*_COMMITTING, *_NAMING, *others) or exposes_edits(step)


def may_lose(step: Invocation) -> bool:
    """Whether it moves or removes a ref, unstages or removes files, or switches over ignored ones."""
    command = subcommand(step)
    if command in ("add", "stage", "reset") or (command == "restore" and step.has("--staged")):
        return True
    if command in ("update-ref", "rm"):
        return not step.has("--cached", "--dry-run")
    if command in ("checkout", "switch"):
        return len(step.operands) == 2 and step.dashes_at is None
    return (command in ("branch", "tag") and step.has("-d", "--delete", "-D")) or (
        command == "branch" and step.has("-m")
    )


def fetches(step: Invocation, remote: str, branch: str) -> bool:
    """Whether it may move that remote-tracking branch."""
    if subcommand(step) == "remote":
        return step.operands[1:2] == ["update"]
    if subcommand(step) not in ("fetch", "pull"):
        return False
    words = step.operands[1:]
    if words and not step.has("--all", "--multiple") and words[0].is_known and words[0] != remote:
        return False
    return len(words) < 2 or any(
        not word.is_known or "*" in word or branch in word.split(":") for word in words[1:]
    )


def names_branch(step: Invocation, name: str) -> bool:
    """Whether it may make, move or remove the branch or tag of that short name."""
    words = [*step.values(*_NEW_BRANCH), *(step.operands[1:] if subcommand(step) in _NAMING else ())]
    return bool(subcommand(step)) and any(not word.is_known or short_name(word) == name for word in words)


def refs_at_risk(steps: Sequence[Invocation], refs: Sequence[str], checked_out: str | None) -> list[str]:
    """The refs that these commands may delete, or take off the commits that they reach now."""
    steps = [step for step in steps if subcommand(step)]
    visited = {
        BRANCHES + word
        for step in steps
        if subcommand(step) in ("checkout", "switch", "rebase")
        for word in step.operands
    }
    rewritten = {checked_out, *visited} if any(map(rewrites_history, steps)) else set()

    def is_at_risk(step: Invocation, ref: str) -> bool:
        command = subcommand(step)
        if ref.startswith(REMOTES) and command in ("fetch", "pull", "remote", "push"):
            is_forced = step.has("--force", "--force-with-lease", "--delete", "--mirror", "--prune", "-p")
            return is_forced or step.operands[1:2] in (["prune"], ["remove"], ["rm"], ["rename"])
        if command == "fetch" and any(
            word.endswith(f":{name}") for word in step.operands[2:] for name in (ref, short_name(ref))
        ):
            return True
        is_changed = (
            step.has("-d", "-D", "-f", "-m", "-M", "-B", "-C", "--force-create") or command == "update-ref"
        )
        name = ref.removeprefix(TAGS) if not ref.startswith((BRANCHES, REMOTES)) else short_name(ref)
        return is_changed and (names_branch(step, name) or names_branch(step, ref))

    return [ref for ref in refs if ref in rewritten or any(is_at_risk(step, ref) for step in steps)]
