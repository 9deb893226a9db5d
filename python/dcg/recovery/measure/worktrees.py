"""`git worktree remove --force`."""

from __future__ import annotations

import os

from dcg import disk
from dcg.files import holds
from dcg.git import split, tracked
from dcg.git.repo import EVERYTHING, Repo
from dcg.recovery import OutOfReach
from dcg.recovery.measure.base import UNKNOWN_TARGET, GitCall, Threat
from dcg.recovery.measure.branches import lost, on_no_branch
from dcg.recovery.measure.discards import describe_edits
from dcg.recovery.measure.files import Tally
from dcg.recovery.measure.loss import Loss

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dcg.recovery.snapshot.scope import Scope


class LinkedWorktree(Threat):
    def __init__(self, call: GitCall) -> None:
        self._call = call
        self._worktree = _find(call)

    def _scans(self) -> list[Callable[[], dict[str, tracked.Change]]]:
        worktree = self._worktree
        return [
            lambda: tracked.unstaged(worktree, EVERYTHING),
            lambda: tracked.staged(worktree, EVERYTHING),
            lambda: tracked.unwatched(worktree, tracked.Index(worktree, EVERYTHING)),
        ]

    def _outside_git(self, most: int | None = None) -> Tally:
        """Untracked files, submodules, and ignored files that no tool would make again."""
        worktree, survey = self._worktree, self._call.survey
        listing = ("ls-files", "-z", "--others", "--exclude-standard", "--directory")
        names = [*split(worktree.ask(*listing)), *tracked.Index(worktree, EVERYTHING).submodules()]
        paths = [disk.path_in(worktree.root, name.rstrip("/")) for name in names]
        for name in split(worktree.ask(*listing, "--ignored")):
            path = disk.path_in(worktree.root, name.rstrip("/"))
            is_disposable = survey.database.kind_of(path, worktree.root) in ("cache", "build", "temp")
            if not is_disposable and not any(holds(top, path) for top in paths):
                paths.append(path)
        return Tally(paths, survey, most)

    def _detached_commits(self) -> list[str]:
        worktree = self._worktree
        head = None if worktree.branch() else worktree.head()
        return worktree.commits(head, self._call.repo.tips_besides([])) if head else []

    def is_nothing(self) -> bool:
        if any(change.holds_work for scan in self._scans() for change in scan().values()):
            return False
        tally = self._outside_git(most=0)
        return tally.complete and not tally.files and not self._detached_commits()

    def describe(self, loss: Loss) -> None:
        describe_edits(loss, self._worktree, EVERYTHING, self._scans())
        self._outside_git().describe(loss, "delete", self._worktree.root)
        if commits := self._detached_commits():
            loss.add(f"remove a worktree where {on_no_branch(commits)}", lost(commits))

    def add_to(self, scope: Scope) -> None:
        worktree = self._worktree
        scope.add_tree(worktree.root)
        scope.add_tree(worktree.git_dir)
        scope.claim(os.path.join(worktree.git_dir, "gitdir"))
        # Once its index and HEAD are gone, git may prune what only they point at.
        entries = tracked.Index(worktree, EVERYTHING).entries(tracked.staged(worktree, EVERYTHING))
        keeper = self._call.survey.repo_at(os.path.dirname(worktree.common_dir))
        part = scope.part_for(keeper if keeper and keeper.git_dir == worktree.common_dir else self._call.repo)
        part.add_blobs(entries)
        part.objects.update(filter(None, [worktree.resolve("HEAD")]))


def _find(call: GitCall) -> Repo:
    """As in git, the end of one worktree's path names it before a path from the present folder does."""
    if len(call.operands) != 2 or call.operands[0] != "remove":
        raise OutOfReach(UNKNOWN_TARGET)
    word = call.operands[1]
    listing = call.repo.lines("worktree", "list", "--porcelain")
    roots = [line.removeprefix("worktree ") for line in listing if line.startswith("worktree ")]
    by_end = [root for root in roots if root.endswith(f"/{word}")]
    root = os.path.realpath(by_end[0] if len(by_end) == 1 else os.path.join(call.cwd, word))
    worktree = call.survey.repo_at(root) if root in map(os.path.realpath, roots[1:]) else None
    if worktree is None or worktree.root != root:
        raise OutOfReach("it names a worktree that does not exist yet")
    return worktree
