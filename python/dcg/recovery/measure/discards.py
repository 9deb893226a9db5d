"""git commands that write over the working tree or the index."""

from __future__ import annotations

import os

from dcg import disk
from dcg.display import counted, printable, quoted
from dcg.files import real_path
from dcg.git import line, tracked
from dcg.git.repo import (
    BRANCHES,
    EVERYTHING,
    UNRESOLVED,
    Move,
    Pathspecs,
)
from dcg.git.tracked import Change
from dcg.recovery import OutOfReach
from dcg.recovery.measure.base import UNKNOWN_TARGET, GitCall, GitThreat, NoTarget
from dcg.recovery.measure.branches import describe_moves, strands_nothing
from dcg.recovery.measure.files import Tally
from dcg.recovery.measure.loss import Loss

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from dcg import _core
    from dcg.git.repo import Repo
    from dcg.recovery.snapshot.scope import Scope

SMALL_EDITS = 10

_FORCING = ("-f", "--force", "--discard-changes")


class Discard(GitThreat):
    """Files within `paths` are made to match `source`, a revision, or else the index."""

    def __init__(self, call: GitCall, paths: Pathspecs = EVERYTHING, source: str | None = None) -> None:
        super().__init__(call)
        self._paths = paths
        self._source = source
        self.keeps_index = source is None
        self.keeps_extras = False
        """Whether files that `source` lacks are left alone."""
        self.keeps_unstaged = False
        self.removes = False
        """Whether every file within `paths` goes, edited or not."""
        self.moves: list[Move] = []
        self.follows: str | None = None
        """For a reset: the remote branch that it goes to, if an earlier part may move that."""

    def _index(self) -> tracked.Index:
        index = tracked.Index(self._call.repo, self._paths)
        if (submodules := index.submodules()) and self._enters_submodules():
            root = self._call.repo.root
            if any(os.path.lexists(disk.path_in(root, f"{name}/.git")) for name in submodules):
                raise OutOfReach("it reaches into submodules")
        return index

    def _enters_submodules(self) -> bool:
        call = self._call
        # The last value is the one that keeps dcg's own git out of them.
        configured = [value for _, value in call.repo.config("submodule.recurse")][-2:-1]
        by_config = any(value.lower() not in ("false", "no", "off", "0", "") for value in configured)
        return self.removes or by_config or call.has("--recurse-submodules")

    def _incoming(self) -> dict[str, Change]:
        """How the index differs from the source."""
        return tracked.staged(self._call.repo, self._paths, self._source) if self._source else {}

    def _staged(self) -> dict[str, Change]:
        return {} if self.keeps_index else self._written(tracked.staged(self._call.repo, self._paths))

    def _unstaged(self) -> dict[str, Change]:
        tracked.ask_ahead(self._call.repo, self._paths, staged=not self.keeps_index)
        changes = self._written(tracked.unstaged(self._call.repo, self._paths))
        if self.keeps_unstaged:
            incoming = self._incoming()
            return {name: change for name, change in changes.items() if name in incoming}
        return changes

    def _unwatched(self) -> dict[str, Change]:
        changes = self._written(tracked.unwatched(self._call.repo, self._index()))
        if self._paths.words or not changes:
            return changes
        incoming = self._incoming()
        return {name: change for name, change in changes.items() if change.status != "S" or name in incoming}

    def _written(self, changes: dict[str, Change]) -> dict[str, Change]:
        if not self.keeps_extras or not changes:
            return changes
        incoming = self._incoming()
        new = {name for name, change in incoming.items() if change.status == "D"}
        folders = {folder for name in new for folder in _folders_of(name)}
        # An extra file does go if it is where the source has a folder, or the other way round.
        extras = {
            name
            for name, change in incoming.items()
            if change.status == "A" and name not in folders and new.isdisjoint(_folders_of(name))
        }
        return {name: change for name, change in changes.items() if name not in extras}

    def _in_the_way(self) -> list[str]:
        """Untracked files and folders where git would write."""
        missing = [
            name for name, c in (*self._unstaged().items(), *self._incoming().items()) if c.status == "D"
        ]
        root = self._call.repo.root
        return sorted({path for name in missing if (path := disk.obstacle(root, name))})

    def _untracked_in_the_way(self) -> Tally:
        tally = Tally(self._in_the_way(), self._call.survey)
        if tally.files:
            known = {disk.path_in(self._call.repo.root, name) for name in self._index().names()}
            tally = Tally([path for path in tally.files if path not in known], self._call.survey)
        return tally

    def is_nothing(self) -> bool:
        if self._call.command in ("reset", "read-tree"):
            return False
        takes_side = self._call.has("--ours", "--theirs")
        for scan in (self._unstaged, self._staged, self._unwatched):
            if any(c.holds_work and not (takes_side and c.status == "U") for c in scan().values()):
                return False
        if not self._index() and not self._incoming():
            raise NoTarget(UNKNOWN_TARGET)
        tally = self._untracked_in_the_way()
        return tally.complete and not tally.files and strands_nothing(self._call, self.moves)

    def is_spoilt_by(self, earlier: Sequence[_core.Invocation]) -> bool:
        return any(map(line.exposes_edits, earlier))

    def lossless(self) -> list[list[str]] | None:
        """A stash takes the edits away just the same, and can be undone."""
        call, paths = self._call, self._paths
        if (
            call.command in ("read-tree", "checkout-index")
            or self.keeps_unstaged
            or not self._can_be_stashed()
        ):
            return None
        if not paths.words:
            if self.moves and any(
                one.span == call.invocation.span and one.argv == call.invocation.argv
                for one in call.others(call.invocation)
            ):
                return None  # In a loop, each pass starts from another commit.
            if any("stash" in word for word in call.operands):
                return None  # The new stash would take its name.
            if call.command == "reset":
                then = [call.git("reset", "--keep", *call.operands)] if self.moves else []
            else:
                unforced: list[str] = [word for word in call.invocation.argv if word not in _FORCING]
                if len(unforced) == len(call.invocation.argv):
                    return None
                then = [unforced] if self.moves else []
            return [call.git("stash", "push"), *then]
        if (
            paths.names is None
            or self._source not in (None, "HEAD")
            or self.removes
            or (self._source and self.keeps_index and self._incoming())
        ):
            return None
        staged = tracked.staged(call.repo, paths)
        if any(
            change.status == "D" or (change.status == "A" and self.keeps_extras and self._source)
            for change in staged.values()
        ):
            return None
        if staged.keys() - tracked.uncommitted(call.repo, paths).keys():
            return None  # git cannot stash by name what only the index has.
        kept = ["--keep-index"] if self.keeps_index and staged else []
        return [call.git("stash", "push", *kept, "--", *paths.written)] if self._all_are_tracked() else None

    def _can_be_stashed(self) -> bool:
        self._index()  # A stash does not reach into submodules.
        tally = self._untracked_in_the_way()
        is_clear = tally.complete and not tally.files and strands_nothing(self._call, self.moves)
        return (
            is_clear
            and tracked.can_stash(self._call.repo)
            and not self._call.has("--ours", "--theirs", "--patch")
        )

    def _all_are_tracked(self) -> bool:
        matching = ("ls-files", "--error-unmatch", "--", *self._paths.written)
        return bool(self._call.repo.ask(*matching, cwd=self._call.cwd))

    def is_aimed(self) -> bool:
        call, paths = self._call, self._paths
        is_at_top = call.cwd == call.repo.root
        wide = [word for word in paths.written if not word.strip(":/*.") and (is_at_top or word[0] in ":.")]
        return "" not in paths.names if paths.names else bool(paths.words) and not wide

    def reaches(self, name: str) -> bool:
        return self._paths.covers(name)

    def overwrites_untracked(self) -> bool:
        return bool(self._untracked_in_the_way().files)

    def paths_at_stake(self) -> list[str]:
        edits = self._unstaged() | self._staged() | self._unwatched()
        return [*(disk.path_in(self.repo.root, name) for name in edits), *self._in_the_way()]

    def survives_fetch(self) -> bool:
        return self._source in (None, "HEAD") or self.follows is not None or not self._names_remote()

    def _names_remote(self) -> bool:
        words = [*self._call.operands[:1], *self._call.invocation.values("--source")]
        return any(not (self.repo.full_name(word) or "").startswith(BRANCHES) for word in words)

    def is_small(self) -> bool:
        names = self._paths.names
        return bool(names and len(names) <= SMALL_EDITS and set(self._index().names()) == set(names))

    def describe(self, loss: Loss) -> None:
        repo = self._call.repo
        describe_edits(loss, repo, self._paths, [self._unstaged, self._staged, self._unwatched])
        self._untracked_in_the_way().describe(loss, "overwrite", self._call.cwd)
        describe_moves(loss, self._call, self.moves)

    def shifts_revisions(self) -> bool:
        return bool(self.moves) or self._call.command == "read-tree"

    def uses_revisions(self) -> bool:
        return True

    def add_to(self, scope: Scope) -> None:
        repo = self._call.repo
        if not all(word.is_known for word in self._call.invocation.argv):
            raise OutOfReach(UNKNOWN_TARGET)
        if self.follows:
            # Where it lands is not known, so the undo takes the committed files from git.
            edits, branch, head = Discard(self._call, source="HEAD"), repo.branch(), repo.head()
            edits.moves = [Move(branch or "HEAD", repo.resolve("HEAD"), UNRESOLVED + self.follows)]
            edits.moves += [Move("HEAD", head, head)] * bool(branch)
            return edits.add_to(scope)
        index, unstaged, staged = self._index(), self._unstaged() | self._unwatched(), self._staged()
        incoming = self._written(self._incoming())
        removed = index.names() if self.removes else []
        edited = {name for name, change in unstaged.items() if change.is_real} | staged.keys()
        names = {*unstaged, *staged, *incoming, *removed}
        submodules = set(index.submodules())
        part = scope.part_for(repo)
        for name in names:
            if name not in submodules or not os.path.lexists(disk.path_in(repo.root, f"{name}/.git")):
                scope.add_tracked(repo.root, name)
        # Only the index can later show that such a file is still as the command left it.
        for name in names - edited - (incoming.keys() if self.keeps_index else set()):
            if not (name in incoming and incoming[name].status == "D" and disk.obstacle(repo.root, name)):
                left = incoming.get(name) or unstaged.get(name)
                part.unedited[name] = None if self.removes or left is None else left.old
        conflicts = [name for name, change in unstaged.items() if change.status in "UA"]
        part.add_index(index, {*conflicts, *([] if self.keeps_index else [*staged, *incoming, *removed])})
        part.intents.update(name for name, change in unstaged.items() if change.status == "A")
        part.add_moves(self.moves)
        if not self._paths.words:
            # A reset or forced switch also forgets a merge or cherry-pick that is under way.
            for name in tracked.OPERATION_FILES:
                scope.add_tree(os.path.join(repo.git_dir, name))
        return None


class Overwrite(Discard):
    """`git show REV:FILE > FILE`."""

    own_redirections = 1

    def _in_the_way(self) -> list[str]:
        return [disk.path_in(self._call.repo.root, name) for name in self._paths.names or ()]

    def add_to(self, scope: Scope) -> None:
        for name in self._paths.names or ():
            scope.add_tracked(self._call.repo.root, name)
            scope.add_tree(real_path(disk.path_in(self._call.repo.root, name)))

    def lossless(self) -> None:
        return None

    def is_nothing(self) -> bool:
        return not any(map(os.path.islink, self._in_the_way())) and super().is_nothing()


class Unstaging(GitThreat):
    """`git add`, `git reset` of paths and `git restore --staged` replace what was staged."""

    def add_to(self, scope: Scope) -> None:
        repo = self.repo
        scope.part_for(repo).add_index(tracked.Index(repo, EVERYTHING), tracked.staged(repo, EVERYTHING))


class StagedDrafts(GitThreat):
    """Versions that only the index has, because their files were edited again."""

    def add_to(self, scope: Scope) -> None:
        repo = self.repo
        drafts = tracked.staged(repo, EVERYTHING).keys() & tracked.unstaged(repo, EVERYTHING).keys()
        scope.part_for(repo).add_index(tracked.Index(repo, EVERYTHING), drafts)


def describe_edits(
    loss: Loss, repo: Repo, paths: Pathspecs, scans: list[Callable[[], dict[str, Change]]]
) -> None:
    edits: dict[str, Change] = {}
    complete = False
    try:
        for scan in scans:
            found = {name: change for name, change in scan().items() if change.is_real}
            twice = found.keys() & edits.keys()
            edits |= found
            if twice:
                edits |= {name: c for name, c in tracked.uncommitted(repo, paths).items() if name in twice}
        complete = True
    finally:
        if edits:
            one = len(edits) == 1 and complete
            what = quoted(next(iter(edits))) if one else counted(len(edits), "file", complete=complete)
            loss.add(
                f"discard edits to {what}{_lines(list(edits.values()))}",
                lambda: [
                    f"discard edits to {printable(name)}{_lines([edits[name]])}" for name in sorted(edits)
                ],
                "file",
                (disk.path_in(repo.root, name) for name in edits),
            )


def _folders_of(name: str) -> list[str]:
    return [name[:at] for at, char in enumerate(name) if char == "/"]


def _lines(changes: list[Change]) -> str:
    added, removed = (sum(change.lines[side] for change in changes) for side in (0, 1))
    return f" (+{added:,} \N{MINUS SIGN}{removed:,})" if added or removed else ""
