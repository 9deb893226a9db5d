"""What a snapshot must hold, gathered from threats before anything is read."""

from __future__ import annotations

import os
import stat

from dcg import disk
from dcg.display import quoted, sized
from dcg.files import holds, real_path
from dcg.git.repo import SYMBOLIC, Clock, Move, Repo
from dcg.git.tracked import SUBMODULE, Index
from dcg.recovery import OutOfReach

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

FILE, LINK, FOLDER, PIPE, ABSENT = "file", "link", "folder", "pipe", "absent"
LARGE = 8_000_000
"""Bytes from which a file is linked or cloned where it can be, and not copied."""
PARENT = "parent"
"""A folder that is recorded only so that what it holds has somewhere to go."""


class TooLarge(OutOfReach):
    def __init__(self, limit: int) -> None:
        super().__init__(f"it is larger than a snapshot may be ({sized(limit)}, `recovery.max_snapshot_mb`)")


class Entry:
    """The state of one path. With `if_missing`, an undo leaves whatever it finds there."""

    def __init__(
        self,
        kind: str,
        mode: int = 0,
        size: int = 0,
        if_missing: bool = False,
        blob: str = "",
        stamp: str = "",
        base: str = "",
    ) -> None:
        self.kind = kind
        self.mode = mode
        self.size = size
        self.if_missing = if_missing
        self.blob = blob
        """The key of its content in the store."""
        self.stamp = stamp
        """It changes when the file does. It starts with the inode."""
        self.base = base
        """In a checkpoint: the id of the version that the last commit has."""

    @property
    def identity(self) -> str:
        """Its inode and the time of its content, which a move leaves alone."""
        return self.stamp.rpartition(":")[0]

    @property
    def changed_at(self) -> int:
        return int(self.stamp.rpartition(":")[2] or 0)

    def as_row(self) -> list[object]:
        return [self.kind, self.mode, self.size, self.if_missing, self.blob, self.stamp, self.base]

    @staticmethod
    def of(path: str, status: os.stat_result | None) -> Entry:
        if status is None or stat.S_ISSOCK(status.st_mode):
            return Entry(ABSENT)
        mode, stamp = (
            stat.S_IMODE(status.st_mode),
            f"{status.st_ino}:{status.st_mtime_ns}:{disk.changed_at(path, status)}",
        )
        if disk.is_link(status):
            return Entry(LINK, 0, status.st_size, stamp=stamp)
        if stat.S_ISREG(status.st_mode):
            return Entry(FILE, mode, status.st_size, stamp=stamp)
        if stat.S_ISDIR(status.st_mode) or stat.S_ISFIFO(status.st_mode):
            return Entry(FOLDER if stat.S_ISDIR(status.st_mode) else PIPE, mode)
        raise OutOfReach(f"{quoted(path)} is a device")


class RepoPart:
    """What is at stake in one repository, beyond its files."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.index: dict[str, list[list[str]]] = {}
        self.intents: set[str] = set()
        """The names added with `git add -N`."""
        self.unedited: dict[str, str | None] = {}
        """Files with no work in them, and the object that the command leaves in each one's place."""
        self.moves: list[list[Move]] = []
        self.stashes: list[str] = []
        self.objects: set[str] = set()
        """Commits to keep, with their history."""
        self.blobs: set[str] = set()
        self.trusts_remotes = False
        """Whether history that any remote has need not be copied."""

    def add_index(self, index: Index, names: Collection[str]) -> None:
        entries = index.entries(names)
        self.index |= entries
        self.add_blobs(entries)

    def add_blobs(self, entries: dict[str, list[list[str]]]) -> None:
        self.blobs.update(oid for rows in entries.values() for _, mode, oid, _ in rows if mode != SUBMODULE)

    def add_moves(self, moves: list[Move]) -> None:
        if moves:
            self.moves.append(moves)
        for move in moves:
            if move.before and move.before != move.after and not move.before.startswith(SYMBOLIC):
                self.objects.add(move.before)

    def add_stashes(self, commits: list[str]) -> None:
        self.stashes += commits
        self.objects.update(commit for commit, _ in self.repo.stashes() if commit in commits)


class Scope:
    def __init__(
        self,
        store: str,
        clock: Clock,
        limit: int | None,
        is_needless: Callable[[str, Entry], bool] | None = None,
    ) -> None:
        self.is_needless = is_needless
        """Says what to leave out of a tree, with all beneath it."""
        self._store = real_path(store)
        self.clock = clock
        self.limit = limit
        self.minds_moves = True
        """False once all that the line moves is known to be the agent's own."""
        self.size = 0
        self.files: dict[str, Entry] = {}
        self.parts: dict[str, RepoPart] = {}
        self.claims: list[str] = []
        self.going: set[str] = set()
        """Large files that are deleted and not overwritten, so that a link saves them."""
        self.targets: set[str] = set()
        """Paths that the line is sure to change by name, with all beneath them."""
        self.obstacle: str | None = None
        """Why a snapshot of this would not undo the whole command."""

    def note_obstacle(self, why: str) -> None:
        self.obstacle = self.obstacle or why

    def give_up(self, why: str) -> None:
        """Hold nothing. The size stays past the limit, so nothing more is added."""
        self.files, self.parts, self.obstacle = {}, {}, why

    @property
    def is_empty(self) -> bool:
        moves = (move for part in self.parts.values() for group in part.moves for move in group)
        holds_refs = any(part.index or part.stashes for part in self.parts.values())
        holds_files = any(entry.kind not in (ABSENT, PARENT) for entry in self.files.values())
        return not holds_files and not holds_refs and all(move.before in (None, move.after) for move in moves)

    def claim(self, path: str) -> None:
        """No undo may go ahead while this file holds something else."""
        self.claims.append(path)

    def part_for(self, repo: Repo) -> RepoPart:
        return self.parts.setdefault(repo.root, RepoPart(repo))

    def left_to_git(self, part: RepoPart) -> dict[str, str | None]:
        """Its unedited files that nothing else in the line changes. Only in those is a change later work."""

        def is_target(path: str) -> bool:
            return path in self.targets or (path != (above := os.path.dirname(path)) and is_target(above))

        return {
            name: left
            for name, left in sorted(part.unedited.items())
            if not (self.targets and is_target(disk.path_in(part.repo.root, name)))
        }

    def count(self, size: int) -> None:
        self.clock.check()
        self.size += size
        if self.limit is not None and self.size > self.limit:
            raise TooLarge(self.limit)

    def add(self, path: str, entry: Entry, *, is_going: bool = False) -> None:
        known = self.files.get(path)
        # A large file counts only if it turns out to need copying.
        self.count(0 if known or (entry.size > LARGE and (is_going or self.limit is None)) else entry.size)
        self.going.update([path] if is_going and entry.size > LARGE else [])
        if known is None or known.kind == PARENT or known.if_missing > entry.if_missing:
            self.files[path] = entry

    def add_tree(self, top: str, *, if_missing: bool = False, is_going: bool = False) -> None:
        """All that a command would destroy at `top`."""
        if holds(top, self._store) or holds(self._store, top):
            raise OutOfReach("it reaches the snapshots themselves")
        self.add_copy(top, if_missing=if_missing, is_going=is_going)

    def add_copy(
        self, top: str, *, if_missing: bool = False, is_going: bool = False, skip: tuple[str, ...] = ()
    ) -> None:
        skipped = {self._store, *skip}
        for path, status in disk.walk(top, skipped):
            entry = Entry.of(path, status)
            entry.if_missing = if_missing
            if self.is_needless and self.is_needless(path, entry):
                skipped.add(path)
            elif entry.kind != ABSENT:
                self.add(path, entry, is_going=is_going)

    def add_private_folders(self, top: str) -> None:
        """Those beneath `top` that hold its files, so that no undo opens one to others."""
        seen = {top}
        for path in list(self.files):
            while (path := os.path.dirname(path)) not in seen and holds(top, path):
                seen.add(path)
                if (status := disk.look(path)) and disk.is_folder(status) and not status.st_mode & 0o007:
                    self.files.setdefault(path, Entry(PARENT, stat.S_IMODE(status.st_mode)))

    def add_tracked(self, root: str, name: str) -> None:
        """A path that git may write or remove, with the folders that it may make or remove on the way."""
        path, reachable = root, True
        *folders, last = name.split("/")
        for folder in folders:
            path = os.path.join(path, folder)
            if path not in self.files:
                entry = Entry.of(path, disk.look(path) if reachable else None)
                self.add(path, Entry(PARENT, entry.mode) if entry.kind == FOLDER else entry)
            reachable = self.files[path].kind in (FOLDER, PARENT)
        path = os.path.join(path, last)
        if reachable and disk.look(path):
            self.add_tree(path)
        else:
            self.add(path, Entry(ABSENT))
