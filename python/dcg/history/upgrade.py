"""Masking what was stored when dcg recognised fewer secrets."""

import glob
import os
import sqlite3
import time
from contextlib import suppress
from typing import Any

from dcg import _core
from dcg.history.masking import mask, mask_with_span, part_excerpt
from dcg.history.spool import MASKING, Spool

HOOK_SECONDS = 0.2
"""How long one hook call may spend on this. The next one that opens the store carries on."""
PROGRESS_TABLE = "CREATE TABLE IF NOT EXISTS masking (version, last_row)"
"""Rows after `last_row` are still to be masked. It is NULL once the file is clean."""

_BATCH = 100
_PAGES_IN_HOOK = 2000
_RECORDS = (
    "passes/denied/*.json",
    "passes/granted/*.json",
    "tool-uses/*-pass.json",
    "snapshots/*/label.json",
)


def masked_record(record: dict[str, Any], database: _core.Database | None) -> dict[str, Any]:
    """An event, a denial, a pass or a snapshot's label."""
    if record.get("masking") == MASKING or not isinstance(command := record.get("command"), str):
        return record
    span = record.get("span_start", 0), record.get("span_end", 0)
    masked = dict(record)
    masked["command"], new_span = mask_with_span(command, span, database)
    if "invocation" in record:
        masked["span_start"], masked["span_end"] = new_span
        masked["invocation"] = part_excerpt(record["invocation"], command, span, database)
    if "parts" in record:
        masked["parts"] = [part_excerpt(part, command, span, database) for part in record["parts"]]
    if "://" in (record.get("obstacle") or ""):
        masked["obstacle"] = mask(record["obstacle"], database)
    return masked


def mask_files(state_dir: str, spool: Spool | None = None, database: _core.Database | None = None) -> None:
    """In place: replacing a file would bring back a pass that another call has just spent."""
    patterns = [os.path.join(glob.escape(state_dir), name) for name in _RECORDS]
    patterns += [os.path.join(glob.escape(spool.folder), "*.json")] if spool else []
    for path in (path for pattern in patterns for path in glob.glob(pattern)):
        with suppress(OSError, ValueError, TypeError), open(path, "r+b") as file:
            record = _core.from_json(content := file.read())
            if isinstance(record, dict) and (masked := masked_record(record, database)) != record:
                file.seek(0)
                file.write(_core.to_json(masked).encode().ljust(len(content)))


def mask_rows(connection: sqlite3.Connection, database: _core.Database | None, seconds: float | None) -> None:
    """With `seconds`, it stops after about that long, and leaves a large file's rewriting for later."""
    deadline = None if seconds is None else time.monotonic() + seconds
    while _last_row(connection) is not None:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            is_finished = not _mask_batch(connection, database)
        if is_finished:
            if deadline is None or connection.execute("PRAGMA page_count").fetchone()[0] < _PAGES_IN_HOOK:
                _wipe_old_text(connection)
            return
        if deadline is not None and time.monotonic() > deadline:
            return


def _last_row(connection: sqlite3.Connection) -> int | None:
    found = connection.execute("SELECT last_row FROM masking WHERE version = ?", (MASKING,)).fetchone()
    return found[0] if found else 0


def note_progress(connection: sqlite3.Connection, last_row: int | None) -> None:
    connection.execute("DELETE FROM masking")
    connection.execute("INSERT INTO masking VALUES (?, ?)", (MASKING, last_row))


def _mask_batch(connection: sqlite3.Connection, database: _core.Database | None) -> bool:
    """Whether there was one."""
    columns = ("command", "span_start", "span_end", "invocation")
    query = f"SELECT rowid, {', '.join(columns)} FROM events WHERE rowid > ? ORDER BY rowid LIMIT {_BATCH}"
    update = f"UPDATE events SET {', '.join(f'{name} = :{name}' for name in columns)} WHERE rowid = :row"
    rows = connection.execute(query, (_last_row(connection),)).fetchall()
    for row, *values in rows:
        stored = dict(zip(columns, values, strict=True))
        if (masked := masked_record(stored, database)) != stored:
            connection.execute(update, masked | {"row": row})
    if rows:
        note_progress(connection, rows[-1][0])
    return bool(rows)


def _wipe_old_text(connection: sqlite3.Connection) -> None:
    """Free pages and the write-ahead log may still hold it. If that is busy, the next call tries."""
    with suppress(sqlite3.OperationalError):
        connection.execute("VACUUM")
        is_busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if not is_busy:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                note_progress(connection, None)
