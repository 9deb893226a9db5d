"""Where snapshots are kept: a small record for each, over contents that they share.

A record is written last and in one step, so a snapshot is whole or absent. Writers share a lock that pruning
takes for itself, so that nothing is removed while a record is about to refer to it.

Records are JSON files in `saved/records/`, and contents are in `saved/objects/`.
"""

from __future__ import annotations

import os
import time

from dcg import _core
from dcg.cached import cached_property
from dcg.errors import DcgError
from dcg.files import make_private_dir
from dcg.records import list_records, read_record, remove_record, write_record
from dcg.recovery.snapshot.manifest import Manifest
from dcg.recovery.snapshot.objects import Objects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NotRequired, TypedDict

    from dcg.model.settings import RecoverySettings

    class Label(TypedDict):
        cause: str
        command: str
        """With its secrets masked."""
        places: list[str]
        """The folders that it concerns."""
        session: NotRequired[str]
        """The key of the conversation whose agent caused it."""
        restoring: NotRequired[str]
        """In the snapshot that an undo takes first, until that undo ends: the id being restored."""
        undid: NotRequired[str]
        """The id that such an undo restored, if it took all of it."""
        users: NotRequired[list[str]]
        """Of files saved before a command: those that are the user's work."""
        lost: NotRequired[list[str]]
        """Those of them that the command was seen to take, which history has counted."""
        is_told: NotRequired[bool]
        """Whether the user has already heard of those."""
        holds: NotRequired[str]
        names: NotRequired[list[str]]
        """A few of its files."""
        bytes: NotRequired[int]
        parts: NotRequired[list[str]]


CHECKPOINT, SAVED, LOST, OWN = "checkpoint", "saved", "lost", "agent's own"
"""Causes. `SAVED` is a precaution. What turns out to be lost becomes one of the last two."""

FORMAT = 2
_LOCK_WAIT = 3
_NAMES_SHOWN = 3


class Snapshot:
    """Its record is named `TIME-ADDED-ID`, where ADDED is the bytes that were new to the store."""

    def __init__(self, path: str) -> None:
        self.path = path
        taken, added, self.id = os.path.basename(path).removesuffix(".json").split("-")
        self.taken_ns, self.added = int(taken), int(added)
        self._label: Label | None = None

    @cached_property
    def objects(self) -> Objects:
        return Objects(os.path.join(os.path.dirname(os.path.dirname(self.path)), "objects"))

    def label(self) -> Label:
        if self._label is None:
            record = read_record(self.path)
            if record is None:
                raise DcgError(f"snapshot {self.id} is damaged")
            if record.get("format") != FORMAT:
                raise DcgError(
                    f"snapshot {self.id} was taken by another version of dcg; undo it with that one"
                )
            self._label = record["label"]
        return self._label

    def manifest(self) -> Manifest:
        try:
            return Manifest.read(self.objects, self.label()["parts"])
        except (OSError, ValueError, DcgError) as error:
            raise DcgError(f"snapshot {self.id} cannot be read: {error}") from error

    def rewrite(self, label: Label) -> None:
        write_record(self.path, {"format": FORMAT, "label": label})
        self._label = label

    def is_copy_of(self, other: Snapshot) -> bool:
        try:
            return self.label()["parts"] == other.label()["parts"]
        except DcgError:
            return False

    def discard(self) -> None:
        remove_record(self.path)


class Store:
    def __init__(self, state_dir: str, settings: RecoverySettings, *, keeps_labels: bool = False) -> None:
        """With `keeps_labels` each record is read once, so what another process rewrites goes unseen."""
        self._keeps_labels = keeps_labels
        self._listed: dict[str, Snapshot] = {}
        self.state_dir = state_dir
        self.folder = os.path.normpath(os.path.join(state_dir, "saved"))
        self.objects = Objects(os.path.join(self.folder, "objects"))
        self.settings = settings
        self.snapshot_limit = settings["max_snapshot_mb"] * 1_000_000

    def lock(self, *, shared: bool = True, wait: float = _LOCK_WAIT) -> _core.Lock:
        if not shared:
            # Contents are removed on the word of labels.
            self._keeps_labels, self._listed = False, {}
        make_private_dir(self.folder)
        return _core.Lock(os.path.join(self.folder, "lock"), wait, shared=shared)

    def snapshots(self) -> list[Snapshot]:
        """Newest first."""
        found = [
            self._listed.get(path) or Snapshot(path)
            for path in list_records(os.path.join(self.folder, "records"))
            if path in self._listed or _is_record(os.path.basename(path))
        ]
        if self._keeps_labels:
            self._listed = {snapshot.path: snapshot for snapshot in found}
        return sorted(found, key=lambda snapshot: snapshot.taken_ns, reverse=True)

    def readable(self, since_ns: int = 0) -> list[Snapshot]:
        """Those that are not damaged."""
        found = []
        for snapshot in self.snapshots():
            try:
                found += [snapshot] if snapshot.taken_ns >= since_ns and snapshot.label() else []
            except DcgError:
                continue
        return found

    def publish(
        self, manifest: Manifest, label: Label, *, once_for: str = "", as_of: tuple[int, str] | None = None
    ) -> Snapshot:
        """Call it under the `lock`. With `once_for`, equal manifests give one snapshot for that text."""
        parts, earlier = manifest.write(self.objects), self.snapshots()
        own_id = _core.digest(repr([once_for, parts]).encode())[:8] if once_for else os.urandom(4).hex()
        if same := next((snapshot for snapshot in earlier if snapshot.id == own_id), None):
            return same
        # Even if the clock was set back, this one sorts as the newest.
        taken, own_id = as_of or (max([time.time_ns(), *(one.taken_ns + 1 for one in earlier[:1])]), own_id)
        added, self.objects.added = self.objects.added, 0
        snapshot = Snapshot(os.path.join(self.folder, "records", f"{taken}-{added}-{own_id}.json"))
        places = list(dict.fromkeys([*label["places"], *(part["root"] for part in manifest.repositories)]))
        snapshot.rewrite(described({**label, "places": places}, manifest, parts))
        return snapshot


def described(label: Label, manifest: Manifest, parts: list[str]) -> Label:
    names = sorted(path for path, entry in manifest.files.items() if entry.blob)[:_NAMES_SHOWN]
    size = sum(entry.size for entry in manifest.files.values())
    return {**label, "holds": manifest.summary(), "names": names, "bytes": size, "parts": parts}


def _is_record(name: str) -> bool:
    return name.count("-") == 2 and name.rpartition("-")[0].replace("-", "").isdecimal()
