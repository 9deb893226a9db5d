"""Recording an event on the hook's path, where importing `sqlite3` would double the time taken.

Each event is a file of its own, renamed into place, so any number of writers need no lock.
"""

from __future__ import annotations

import os
import time

from dcg.history.masking import MASK, mask_marked, mask_part
from dcg.records import list_records, write_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from dcg.model.settings import HistorySettings

_FOLD_AT_COUNT = 256
_FOLD_AT_AGE = 86400
_KEPT_CHARACTERS = 4000
_CONTEXT_CHARACTERS = 1 << 16


class Spool:
    __slots__ = ("database", "folder", "settings")

    def __init__(self, settings: HistorySettings, state_dir: str) -> None:
        """`settings` is the `history` table."""
        self.settings = settings
        self.database: str = settings["database_path"] or os.path.join(state_dir, "history.db")
        self.folder = self.database + "-spool"

    def append(self, event: dict[str, Any]) -> None:
        """Record an event whose texts came from `stored_form`. A failure here must change no verdict."""
        if not self.settings["enabled"]:
            return
        now = time.time_ns()
        name = f"{now:020}-{os.urandom(6).hex()}.json"
        try:
            write_record(os.path.join(self.folder, name), {"time": now / 1e9, **event})
            waiting = list_records(self.folder)
            long_ago = os.path.join(self.folder, f"{now - _FOLD_AT_AGE * 10**9:020}")
            if len(waiting) >= _FOLD_AT_COUNT or (waiting and waiting[0] < long_ago):
                from dcg.history.store import fold_if_free

                fold_if_free(self)
        except (OSError, ImportError):
            pass

    def stored_form(self, command: str, span: tuple[int, int] = (0, 0)) -> tuple[str, tuple[int, int]]:
        if self.settings["redaction_mode"] == "full":
            return MASK, (0, 0)
        return excerpt(command, span)

    def stored_part(self, part: str, command: str, span: tuple[int, int]) -> str:
        return MASK if self.settings["redaction_mode"] == "full" else part_excerpt(part, command, span)


def excerpt(command: str, span: tuple[int, int] = (0, 0)) -> tuple[str, tuple[int, int]]:
    """The masked command, cut down to the part around `span` if it is long, and the span within that."""
    # The first cut bounds the work. It is much the wider, so no secret that is kept has lost its label.
    command, span = mask_marked(*around(command, span, _CONTEXT_CHARACTERS))
    return around(command, span, _KEPT_CHARACTERS)


def part_excerpt(part: str, command: str, span: tuple[int, int]) -> str:
    """`span` is where the command has the part, or starts the script that has it."""
    masked = mask_part(part[:_CONTEXT_CHARACTERS], around(command, span, _CONTEXT_CHARACTERS)[0])
    return around(masked, (0, 0), _KEPT_CHARACTERS)[0]


def around(text: str, span: tuple[int, int], size: int) -> tuple[str, tuple[int, int]]:
    if len(text) <= size:
        return text, span
    first = max(0, span[0] - size // 2)
    before, after = "…" * (first > 0), "…" * (first + size < len(text))
    start, end = (min(at - first, size) + len(before) for at in span)
    return before + text[first : first + size] + after, (start, end)
