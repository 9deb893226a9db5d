"""A SQLite file is whole only together with its log."""

import os

from dcg.portable import exact

MAGIC = b"SQLite format 3\0"
LOGS = ("-wal", "-journal")
COMPANIONS = (*LOGS, "-shm")


def logs_of(path: str) -> list[str]:
    # It is asked of every file that is saved, and `access` says no without the cost of an exception.
    logs = [path + ending for ending in LOGS if os.access(exact(path + ending), os.F_OK)]
    return [log for log in logs if os.path.isfile(exact(log))]


def row_counts(path: str) -> dict[str, int] | None:
    """By table, or None if it is no database. Opening it may write, so `path` must be a copy."""
    import sqlite3
    from contextlib import closing

    try:
        with closing(sqlite3.connect(path)) as database:
            query = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage"
            names = [name for (name,) in database.execute(query) if not name.startswith("sqlite_")]
            quoted = {name: '"' + name.replace('"', '""') + '"' for name in names}
            return {
                name: database.execute(f"SELECT count(*) FROM {quoted[name]}").fetchone()[0] for name in names
            }
    except sqlite3.Error:
        return None
