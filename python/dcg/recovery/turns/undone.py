"""What an undo replaced during a turn is no loss, and what it brought back is the work from then on."""

from contextlib import suppress

from dcg.errors import DcgError
from dcg.recovery.snapshot.scope import ABSENT, Entry
from dcg.recovery.snapshot.store import CHECKPOINT, Snapshot, Store


def follow_undos(store: Store, since_ns: int, *works: dict[str, Entry]) -> None:
    """Bring each of `works`, the files that a turn must not lose, up to date."""
    undos = [one for one in store.readable(since_ns) if one.label()["cause"] == "undo"]
    by_command = {f"dcg undo {one.id}": one for one in store.readable()} if undos else {}
    for undo in reversed(undos):
        if source := by_command.get(undo.label()["command"]):
            with suppress(DcgError):
                _follow(undo, source, works)


def _follow(undo: Snapshot, source: Snapshot, works: tuple[dict[str, Entry], ...]) -> None:
    # An agent may undo its own loss, and the user may have written the file again since.
    is_by_user = "session" not in source.label() or source.label()["cause"] == CHECKPOINT
    brought = source.manifest().files
    for path, replaced in undo.manifest().files.items():
        if replaced.blob and (is_by_user or replaced.changed_at <= source.taken_ns):
            for work in works:
                if path in work and work[path].blob == replaced.blob:
                    work[path] = brought.get(path, Entry(ABSENT))
