"""Whether the snapshots that were taken before a turn's commands already hold what it lost."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from dcg import disk
from dcg.errors import DcgError
from dcg.recovery.snapshot.scope import FILE, Entry
from dcg.recovery.snapshot.store import CHECKPOINT, LOST, OWN, SAVED
from dcg.recovery.turns import likeness

if TYPE_CHECKING:
    from dcg.recovery.snapshot.manifest import Manifest, RepositoryRecord
    from dcg.recovery.snapshot.store import Store
    from dcg.recovery.turns.state import Turn


def promised_undos(lost: Manifest, turn: Turn, store: Store) -> list[str]:
    """Their ids, newest first. It is empty unless they hold all of it."""
    files = dict(lost.files)
    in_git = {work for part in lost.repositories for work in _work_in(part)}
    ids = []
    for snapshot in store.readable(turn.began) if files or in_git else ():
        label = snapshot.label()
        if label.get("session") != turn.session or label["cause"] in (CHECKPOINT, SAVED, LOST, OWN):
            continue
        try:
            held = snapshot.manifest()
            found = [path for path, entry in files.items() if _restores(held, path, entry, store)]
        except (OSError, DcgError):
            continue
        kept = {work for part in held.repositories for work in _work_in(part)}
        kept |= {work for work in in_git if os.path.join(work[0], ".git") in held.files}
        if (found or kept & in_git) and not (label["cause"] == "ask" and _may_be_refused(held)):
            ids.append(snapshot.id)
            in_git -= kept
            for path in found:
                del files[path]
    return [] if files or in_git else ids


def _work_in(part: RepositoryRecord) -> set[tuple[str, str, str]]:
    """Each is the repository, the name that the work had there, and its id."""
    root = part["root"]
    return {
        *((root, "refs/stash", commit) for commit in part["stashes_at_stake"]),
        *((root, move["ref"], move["before"] or "") for group in part["moves"] for move in group),
        *((root, name, oid) for name, rows in part["index"].items() for _, _, oid, _ in rows),
    }


def _restores(held: Manifest, path: str, lost: Entry, store: Store) -> bool:
    """The agent may have added to a file before the command took it."""
    copy = held.files.get(path)
    if copy is None or not copy.blob or not lost.blob or (copy.if_missing and disk.look(path)):
        return False
    if copy.blob == lost.blob or copy.stamp == lost.stamp:
        return True
    if copy.kind != FILE or max(copy.size, lost.size) > likeness.LARGEST:
        return False
    return likeness.pieces(store.objects.read(lost.blob)) <= likeness.pieces(store.objects.read(copy.blob))


def _may_be_refused(held: Manifest) -> bool:
    """A file that the command would have changed is untouched."""
    return any(
        entry.blob and not entry.if_missing and Entry.of(path, disk.look(path)).stamp == entry.stamp
        for path, entry in held.files.items()
    )
