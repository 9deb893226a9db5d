"""What an undo replaced during a turn is no loss, and what it brought back is the work from then on."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from dcg.errors import DcgError
from dcg.recovery.snapshot.scope import ABSENT, Entry
from dcg.recovery.snapshot.store import CHECKPOINT, LOST, Snapshot, Store

if TYPE_CHECKING:
    from dcg.recovery.turns.state import Turn


def follow_undos(store: Store, turn: Turn, users: dict[str, Entry], own: dict[str, Entry]) -> None:
    """Bring the user's work and the agent's own, which the turn must not lose, up to date."""
    undos = [one for one in store.readable(turn.began) if one.label()["cause"] == "undo"]
    by_command = {f"dcg undo {one.id}": one for one in store.readable()} if undos else {}
    for undo in reversed(undos):
        if source := by_command.get(undo.label()["command"]):
            with suppress(DcgError):
                _follow(undo, source, turn, users, own)


def _follow(
    undo: Snapshot, source: Snapshot, turn: Turn, users: dict[str, Entry], own: dict[str, Entry]
) -> None:
    cause, files = source.label()["cause"], source.manifest().files
    # An agent may undo its own loss, and the user may have written the file again since.
    is_by_user = "session" not in source.label() or cause == CHECKPOINT
    for path, replaced in undo.manifest().files.items():
        brought = files.get(path, Entry(ABSENT))
        if replaced.blob and (is_by_user or replaced.changed_at <= source.taken_ns):
            for work in (users, own):
                if path in work and work[path].blob == replaced.blob:
                    work[path] = brought
        if cause == LOST and brought.blob and turn.covers(path):
            users.setdefault(path, brought)
