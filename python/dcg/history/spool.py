"""Where events wait for the store, since importing `sqlite3` would double the time that the hook takes.

Each event is a file of its own, renamed into place, so any number of writers need no lock.
"""

from __future__ import annotations

import os
import time

from dcg.records import list_records, write_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dcg.model.settings import HistorySettings

MASKING = 2
"""Marks a record as masked by the packs' grammars. One without it is masked again."""
_FULL_AT_COUNT = 256
_FULL_AT_NANOSECONDS = 86400 * 10**9


class Spool:
    def __init__(self, settings: HistorySettings, state_dir: str) -> None:
        self.settings = settings
        self.database = settings["database_path"] or os.path.join(state_dir, "history.db")
        self.folder = self.database + "-spool"

    def append(self, fields: Mapping[str, object]) -> None:
        """`fields` are those of the store's `Event`, but for the time."""
        now = time.time_ns()
        write_record(
            f"{self._path(now)}-{os.urandom(6).hex()}.json", {"time": now / 1e9, "masking": MASKING, **fields}
        )

    def is_full(self) -> bool:
        """Whether many events wait, or one has waited long."""
        waiting, long_ago = list_records(self.folder), self._path(time.time_ns() - _FULL_AT_NANOSECONDS)
        return len(waiting) >= _FULL_AT_COUNT or any(path < long_ago for path in waiting)

    def _path(self, nanoseconds: int) -> str:
        return os.path.join(self.folder, f"{nanoseconds:020}")
