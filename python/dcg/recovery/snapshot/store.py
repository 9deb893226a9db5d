"""Where snapshots are kept.

Each one is a bare git repository of its own, built under a draft name and then renamed. So writers share
nothing and need no lock, a snapshot is whole or absent, and pruning is deleting a folder.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from dcg import git
from dcg.errors import DcgError
from dcg.files import IfPossible, read_text
from dcg.model.settings import RecoverySettings


class Label(TypedDict):
    cause: str
    command: str
    """With its secrets masked."""
    places: list[str]
    """The folders that it concerns."""
    holds: NotRequired[str]


class MoveRecord(TypedDict):
    ref: str
    before: str | None
    after: str | None
    config: Sequence[Sequence[str]] | None


class RepositoryRecord(TypedDict):
    """A `RepoPart`, as the manifest has it."""

    root: str
    index: dict[str, list[list[str]]]
    intents: list[str]
    unedited: dict[str, str | None]
    moves: list[list[MoveRecord]]
    stashes_at_stake: list[str]
    stashes: Sequence[Sequence[str]]
    pack: str | None


FORMAT = 1
BRANCH = "refs/heads/snapshot"
MANIFEST = "manifest.json"
LABEL = "label.json"
UNFINISHED = "unfinished"
"""In the snapshot that an undo takes first, until that undo ends. It holds the id being restored."""

_DRAFT = "draft-"
_ABANDONED_AFTER = 3600
_STORE_CONFIG = [
    ("core.fsync", "objects,reference"),
    ("core.sharedRepository", "0600"),
    ("fastimport.unpackLimit", "0"),
    ("pack.compression", "1"),
    ("core.looseCompression", "0"),
]


def ask(folder: str, *args: str, input: bytes = b"", deadline: float | None = None) -> bytes:
    """Run git on a snapshot, under no config but dcg's."""
    own = {"GIT_DIR": folder, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return git.run(args, cwd=folder, env=git.environment(_STORE_CONFIG) | own, input=input, deadline=deadline)


class Snapshot:
    """Its folder is named `TIME-SIZE-ID`, so that pruning reads no file."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        taken, size, self.id = os.path.basename(folder).split("-")
        self.taken_ns, self.size = int(taken), int(size)

    def label(self) -> Label:
        try:
            stored = json.loads(read_text(os.path.join(self.folder, LABEL)))
            version = stored.pop("version")
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise DcgError(f"snapshot {self.id} is damaged: {error}") from error
        if version != FORMAT:
            raise DcgError(f"snapshot {self.id} was taken by another version of dcg; undo it with that one")
        label: Label = stored
        return label

    def is_copy_of(self, other: Snapshot) -> bool:
        try:
            return self._tree() == other._tree()
        except (OSError, DcgError):
            return False

    def _tree(self) -> bytes:
        return ask(self.folder, "rev-parse", f"{BRANCH}^{{tree}}")

    def discard(self) -> None:
        """It is renamed first, so that nothing finds half of it."""
        doomed = os.path.join(os.path.dirname(self.folder), _DRAFT + self.id)
        with IfPossible():
            os.rename(self.folder, doomed)
            remove(doomed)

    def was_restoring(self) -> str | None:
        """The snapshot whose undo began with this one and has not ended."""
        path = os.path.join(self.folder, UNFINISHED)
        return read_text(path) if os.path.exists(path) else None

    def mark_finished(self) -> None:
        if self.was_restoring():
            os.unlink(os.path.join(self.folder, UNFINISHED))


class Store:
    def __init__(self, state_dir: str, settings: RecoverySettings) -> None:
        self.folder = os.path.join(state_dir, "snapshots")
        self._settings = settings

    @property
    def snapshot_limit(self) -> int:
        return self._settings["max_snapshot_mb"] * 1_000_000

    def _names(self) -> list[str]:
        return os.listdir(self.folder) if os.path.isdir(self.folder) else []

    def snapshots(self) -> list[Snapshot]:
        """Newest first."""
        names = [
            name
            for name in self._names()
            if name.count("-") == 2 and name.rpartition("-")[0].replace("-", "").isdecimal()
        ]
        found = [Snapshot(os.path.join(self.folder, name)) for name in names]
        return sorted(found, key=lambda snapshot: snapshot.taken_ns, reverse=True)

    def new_draft(self) -> str:
        """An empty bare repository. `git init` would cost a process."""
        draft = os.path.join(self.folder, _DRAFT + os.urandom(4).hex())
        for folder in (os.path.dirname(self.folder), self.folder, draft):
            os.makedirs(folder, mode=0o700, exist_ok=True)
        for name in ("objects", "refs"):
            os.mkdir(os.path.join(draft, name), 0o700)
        return draft

    def publish(self, draft: str) -> Snapshot:
        size = sum(os.path.getsize(os.path.join(top, f)) for top, _, files in os.walk(draft) for f in files)
        # Even if the clock was set back, this one sorts as the newest.
        taken = max([time.time_ns(), *(snapshot.taken_ns + 1 for snapshot in self.snapshots()[:1])])
        folder = os.path.join(self.folder, f"{taken}-{size}-{draft.rpartition('-')[2]}")
        os.rename(draft, folder)
        return Snapshot(folder)

    def prune(self) -> None:
        """Drop what is past the age and size limits, except the newest and any that an undo still needs."""
        days, room = self._settings["max_age_days"], self._settings["max_total_mb"] * 1_000_000
        oldest = time.time_ns() - days * 86400 * 10**9 if days else 0
        snapshots, needed = self.snapshots(), set()
        try:
            for snapshot in snapshots:
                room -= snapshot.size
                if (
                    snapshot is snapshots[0]
                    or snapshot.id in needed
                    or (room >= 0 and snapshot.taken_ns >= oldest)
                ):
                    needed.add(snapshot.was_restoring())
                else:
                    snapshot.discard()
            for name in self._names():
                path = os.path.join(self.folder, name)
                if name.startswith(_DRAFT) and os.path.getmtime(path) < time.time() - _ABANDONED_AFTER:
                    remove(path)
        except OSError:
            return  # Another dcg is pruning too; whatever is left goes next time.


def remove(folder: str) -> None:
    import shutil

    # Windows will not delete the read-only files that git writes.
    for top, _, files in os.walk(folder) if os.name == "nt" else ():
        for name in files:
            os.chmod(os.path.join(top, name), 0o600)
    shutil.rmtree(folder, ignore_errors=True)
