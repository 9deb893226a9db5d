"""What an agent has made in a turn, as far as its commands and edits show. Each is taken to succeed."""

from __future__ import annotations

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from dcg import _core
from dcg.files import holds
from dcg.git import line

_MOST_KEPT = 5000


class Made:
    def __init__(self, began: float, last: Made | None) -> None:
        self.began = began
        self.first_began: float = last.first_began if last else began
        """When the conversation's first turn began."""
        self.is_first = last is None
        self.is_quiet = True
        """Whether nothing that may change a file has run."""
        self.may_be_over = False
        """After the client's own message, the hook may see no turn."""
        # A copy shares these, so they are replaced and never changed.
        self._folders: dict[str, bool] = {}
        """Each with whether the command would have failed, had the folder been there."""
        self.repositories: frozenset[str] = frozenset()
        """Deleting a whole one is critical, whoever made it."""
        self._written: frozenset[str] = frozenset()
        self._mixed: frozenset[str] = frozenset()
        """Where something of the user's may have been moved or linked."""
        self._branches: dict[str, bool] = {}
        """Each new one, with whether it holds the agent's work alone."""
        self._stashes: tuple[bool, ...] = ()
        """The newest first, each with whether dropping it would lose the agent's work alone."""
        self._branch: str | None = None
        self._is_index_own = True

    def lose_track(self) -> None:
        """Something was done that is not known."""
        self.is_quiet = False
        self._folders, self._branches, self._stashes = {}, {}, ()
        self._written = self._mixed = self.repositories = frozenset()

    def has_folder(self, path: str, *, surely: bool = False) -> bool:
        """Whether the path is in a folder that the turn made."""
        is_inside = any(self._folders.get(one) in (True, surely) for one in _upwards(path))
        return is_inside and not any(holds(path, one) or holds(one, path) for one in self._mixed)

    def has_branch(self, name: str) -> bool:
        return self._branches.get(name, False)

    def has_stash(self, name: str | None) -> bool:
        number = _stash_number(name)
        return number < len(self._stashes) and self._stashes[number]

    def add_edit(self, path: str, *, is_whole: bool) -> None:
        self.is_quiet = False
        if is_whole and len(self._written) < _MOST_KEPT:
            self._written |= {path}

    def add(self, analysis: _core.Analysis, *, after: int = -1, before: float = math.inf) -> None:
        """The invocations of a command, or those between two indexes."""
        targets: defaultdict[int, list[_core.Target]] = defaultdict(list)
        for change in analysis.changes:
            targets[change.invocation.index] += filter(None, [change.target])
        for step in analysis.invocations:
            if after < step.index < before and step.host == "local":
                self.is_quiet &= "neutral" in step.roles and not targets[step.index]
                self._add_effects(step, targets[step.index])
                if line.subcommand(step):
                    self._add_git(step)
        if len(self._folders) + len(self._mixed) + len(self._branches) + len(self._stashes) > _MOST_KEPT:
            self.lose_track()

    def _add_effects(self, step: _core.Invocation, targets: list[_core.Target]) -> None:
        if any(one.effect in ("move", "link") and not self.has_folder(one.path) for one in targets):
            if not all(one.path.is_known for one in targets):
                self.lose_track()
            self._mixed |= {one.path for one in targets if one.effect not in ("move", "link")}
            return
        for target in targets:
            if target.effect.startswith("create") and target.path.is_known and step.certain:
                is_sure = not step.has("-p", "--parents", "-Force") and line.subcommand(step) != "init"
                self._folders = self._folders | {target.path: is_sure}
                if line.subcommand(step) in ("clone", "init"):
                    self.repositories |= {target.path}
            elif target.effect == "overwrite":
                self.add_edit(target.path, is_whole=True)

    def _add_git(self, step: _core.Invocation) -> None:
        command, words = line.subcommand(step), step.operands[1:]
        is_apart = step.directory is not None and self.has_folder(step.directory, surely=True)
        if command in ("checkout", "switch", "worktree") and (name := step.value("-b", "--create")):
            self._branches = self._branches | {name: step.certain}
            self._branch = self._branch if command == "worktree" or is_apart else name
        elif command == "branch" and words and not step.options:
            self._branches = self._branches | {words[0]: step.certain}
        elif line.renames_ref(step):
            self._branches = {}
        elif is_apart and command != "stash":
            return
        elif command in ("checkout", "switch") and len(words) == 1 and step.dashes_at is None:
            self._branch = words[0]
        elif command == "add":
            self._is_index_own &= self._are_written(step, words)
        elif command == "stash":
            self._add_stash(step, words, is_apart=is_apart)
        elif line.makes_commits(step) or line.rewrites_history(step):
            is_own = command == "commit" and self._is_index_own and not step.has("-a", "--all", "--amend")
            if self._branch and not (is_own and (not words or self._are_written(step, words))):
                self._branches = self._branches | {self._branch: False}
            self._is_index_own |= command == "commit"

    def _add_stash(self, step: _core.Invocation, words: Sequence[str], *, is_apart: bool) -> None:
        action = words[0] if words and step.dashes_at != 1 else "push"
        if action in ("push", "save"):
            paths = words if step.dashes_at == 1 else words[1:]
            self._stashes = (is_apart or self._are_written(step, paths), *self._stashes)
        elif action == "clear":
            self._stashes = ()
        elif action in ("apply", "pop", "drop", "branch"):
            number = _stash_number(words[-1] if len(words) > 1 + (action == "branch") else None)
            if number < len(self._stashes):
                # Once it is applied, the user's part of it is back in the working tree.
                left = (True,) if action == "apply" else ()
                self._stashes = (*self._stashes[:number], *left, *self._stashes[number + 1 :])

    def _are_written(self, step: _core.Invocation, words: Sequence[str]) -> bool:
        if not words or step.directory is None:
            return False
        paths = (os.path.normpath(os.path.join(step.directory, word)) for word in words)
        return all(path in self._written or self.has_folder(path) for path in paths)


def _upwards(path: str) -> Iterator[str]:
    while (parent := os.path.dirname(path)) != path:
        yield path
        path = parent


def _stash_number(name: str | None) -> int:
    digits = (name or "0").removeprefix("stash@{").removesuffix("}")
    return int(digits) if digits.isdecimal() and len(digits) < 5 else _MOST_KEPT * 2
