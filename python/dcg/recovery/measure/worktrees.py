"""A whole working copy: a linked worktree, a submodule, or a repository inside a folder that is to go."""

from __future__ import annotations

import os

from dcg import _core, disk
from dcg.files import real_path
from dcg.git import line, split, tracked
from dcg.git.repo import EVERYTHING, REMOTES, TAGS, Move, Repo
from dcg.recovery import OutOfReach
from dcg.recovery.measure.base import UNKNOWN_TARGET, GitCall, Threat
from dcg.recovery.measure.branches import lost, on_no_branch
from dcg.recovery.measure.discards import describe_edits
from dcg.recovery.measure.files import Tally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dcg.recovery.measure.loss import Loss
    from dcg.recovery.measure.survey import Survey
    from dcg.recovery.snapshot.scope import Scope


class WorkingCopy(Threat):
    is_working_copy = True

    def __init__(self, repo: Repo, survey: Survey) -> None:
        self._repo = repo
        self._survey = survey

    def _scans(self) -> list[Callable[[], dict[str, tracked.Change]]]:
        repo = self._repo
        return [
            lambda: tracked.unstaged(repo, EVERYTHING),
            lambda: tracked.staged(repo, EVERYTHING),
            lambda: tracked.unwatched(repo, tracked.Index(repo, EVERYTHING)),
        ]

    def _outside_git(self, most: int | None = None) -> Tally:
        """Untracked files, ignored ones that no tool makes again, and inner repositories that hold work."""
        repo, survey = self._repo, self._survey
        rows = split(repo.ask("status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "-uall"))
        inner = [disk.path_in(repo.root, name) for name in tracked.Index(repo, EVERYTHING).submodules()]
        paths = []
        for row in rows:
            path = disk.path_in(repo.root, row[3:].rstrip("/"))
            if row.startswith("!!") and survey.is_disposable(path, repo.root):
                inner += _core.repositories_within(path)
            elif row.startswith(("??", "!!")):
                paths.append(path)
        for root in inner:
            found = survey.repo_at(root)
            if found is None or found.root != root or not WorkingCopy(found, survey).is_nothing():
                paths.append(root)
        return Tally(paths, survey, most)

    def _own_commits(self) -> list[str]:
        """Those that go with it."""
        repo = self._repo
        head, refs = repo.resolve("HEAD"), repo.refs()
        if repo.git_dir != repo.common_dir:
            is_detached = head and not repo.branch()
            return repo.commits(head, repo.tips_besides(self._refs_at_risk())) if head and is_detached else []
        # A clone at a tag has no other trace of its remote.
        fetched = (REMOTES, TAGS) if repo.config("remote.*.url") else (REMOTES,)
        kept = [oid for ref, oid in refs.items() if ref.startswith(fetched)]
        own = [oid for ref, oid in refs.items() if not ref.startswith(fetched)]
        return [
            commit
            for tip in dict.fromkeys([*filter(None, [head]), *own])
            for commit in repo.commits(tip, kept)
        ]

    def _refs_at_risk(self) -> list[str]:
        return []

    def is_nothing(self) -> bool:
        if any(change.holds_work for scan in self._scans() for change in scan().values()):
            return False
        tally = self._outside_git(most=0)
        return tally.complete and not tally.files and not self._own_commits()

    def describe(self, loss: Loss) -> None:
        describe_edits(loss, self._repo, EVERYTHING, self._scans())
        self._outside_git().describe(loss, "delete", self._repo.root)
        if commits := self._own_commits():
            loss.add(f"remove a worktree where {on_no_branch(commits)}", lost(commits), "commit", commits)


class _Linked(WorkingCopy):
    """A worktree that goes. `lasting` is a repository with the same objects that stays."""

    def __init__(self, repo: Repo, survey: Survey, lasting: Repo) -> None:
        super().__init__(repo, survey)
        self._lasting = lasting

    def is_aimed(self) -> bool:
        return True

    def paths_at_stake(self) -> list[str]:
        return [self._repo.root]

    def commits_at_stake(self) -> list[tuple[Repo, str, list[str]]]:
        return [(self._repo, "HEAD", [row.partition(" ")[0] for row in self._own_commits()])]

    def add_to(self, scope: Scope) -> None:
        worktree = self._repo
        scope.add_tree(worktree.root)
        scope.add_tree(worktree.git_dir)
        scope.claim(os.path.join(worktree.git_dir, "gitdir"))
        # Once its index and HEAD are gone, git may prune what only they point at.
        entries = tracked.Index(worktree, EVERYTHING).entries(tracked.staged(worktree, EVERYTHING))
        part = scope.part_for(self._lasting)
        part.add_blobs(entries)
        part.objects.update(filter(None, [worktree.resolve("HEAD")]))


class LinkedWorktree(_Linked):
    """`git worktree remove --force`."""

    def __init__(self, call: GitCall) -> None:
        if len(call.operands) != 2 or call.operands[0] != "remove":
            raise OutOfReach(UNKNOWN_TARGET)
        worktree = _find(call.repo, call.survey, call.cwd, call.operands[1])
        super().__init__(worktree, call.survey, call.lasting_repo())
        self._call = call

    def _refs_at_risk(self) -> list[str]:
        call = self._call
        return line.refs_at_risk(call.others(call.invocation), list(call.repo.refs()), call.repo.branch())


class AgentsWorktree(_Linked):
    """An agent's own tool removes the worktree that it names or works in, and the branch with it."""

    def __init__(self, invocation: _core.Invocation, survey: Survey) -> None:
        here = survey.repo_at(real_path(invocation.directory)) if invocation.directory else None
        if here is None:
            raise OutOfReach(UNKNOWN_TARGET)
        name = invocation.value("--name")
        worktree = _find(here, survey, here.root, f"worktrees/{name}" if name else os.curdir)
        super().__init__(worktree, survey, survey.repo_at(os.path.dirname(here.common_dir)) or here)
        self._branch = worktree.branch()

    def _own_commits(self) -> list[str]:
        repo, head = self._repo, self._repo.resolve("HEAD")
        return repo.commits(head, repo.tips_besides([*filter(None, [self._branch])])) if head else []

    def commits_at_stake(self) -> list[tuple[Repo, str, list[str]]]:
        return [(repo, self._branch or ref, commits) for repo, ref, commits in super().commits_at_stake()]

    def add_to(self, scope: Scope) -> None:
        super().add_to(scope)
        if self._branch:
            scope.part_for(self._lasting).add_moves([Move(self._branch, self._repo.resolve("HEAD"), None)])


def _find(repo: Repo, survey: Survey, cwd: str, word: str) -> Repo:
    """As in git, the end of one worktree's path names it before a path from the present folder does."""
    listing = repo.ask("worktree", "list", "--porcelain").replace(b"\n", b"\0")
    roots = [row.removeprefix("worktree ") for row in split(listing) if row.startswith("worktree ")]
    by_end = [root for root in roots if root.endswith(f"/{word}")]
    root = real_path(by_end[0] if len(by_end) == 1 else disk.joined(cwd, word))
    worktree = survey.repo_at(root) if root in map(real_path, roots[1:]) else None
    if worktree is None or worktree.root != root:
        raise OutOfReach("it names a worktree that does not exist yet")
    return worktree
