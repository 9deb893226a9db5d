"""Undoing what happened to stashes: each returns to its place in the list, beneath any made since."""

from collections.abc import Sequence

from dcg.git.repo import STASH, Repo
from dcg.recovery.snapshot.scope import RepoPart

Stash = tuple[str, str]


class StashPlan:
    """Of the commits `at_stake`, those in `saved` come back, and the others go."""

    def __init__(self, repo: Repo, at_stake: list[str], saved: Sequence[Sequence[str]]) -> None:
        self._repo = repo
        present = repo.stashes() if at_stake else []
        earlier: list[Stash] = [(commit, message) for commit, message in saved]
        returning = [stash for stash in earlier if stash[0] in at_stake]
        self._removed = [stash for stash in present if stash[0] in at_stake and stash not in earlier]
        # An undo that was cut short leaves copies, of which the lowest are in the right order.
        wanted = [s for n, s in enumerate(present) if s[0] not in at_stake and s not in present[n + 1 :]]
        for stash in reversed(returning):
            older = earlier[earlier.index(stash) + 1 :]
            wanted.insert(next((n for n, other in enumerate(wanted) if other in older), len(wanted)), stash)
        self._wanted = wanted
        in_place = wanted == [stash for stash in present if stash not in self._removed]
        self._added = [] if in_place else [stash for stash in returning if stash not in present] or returning
        self._lowest = -1 if in_place else max(map(wanted.index, returning), default=-1)

    def describe(self) -> list[str]:
        changes = (("restore", self._added), ("drop", self._removed))
        return [f"{verb} the stash {commit[:10]} {text}" for verb, found in changes for commit, text in found]

    def tips(self) -> list[str]:
        return [commit for commit, _ in self._added]

    def add_present(self, part: RepoPart) -> None:
        part.add_stashes([commit for commit, _ in (*self._added, *self._removed)])

    def apply(self) -> None:
        """git can only push on top. So push all from the lowest newcomer up, then drop the copies beneath."""
        if not self._added and not self._removed:
            return
        repo = self._repo
        for commit, message in reversed(self._wanted[: self._lowest + 1]):
            repo.change("update-ref", "--create-reflog", "-m", message or "stash", STASH, commit)
        kept: list[Stash] = []
        for stash in repo.stashes():
            if stash in self._removed or stash in kept:
                repo.change("reflog", "delete", "--updateref", "--rewrite", f"{STASH}@{{{len(kept)}}}")
            else:
                kept.append(stash)
        if not kept:
            repo.change("update-ref", "-d", STASH)
