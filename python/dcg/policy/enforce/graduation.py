"""Graduated response: a rule that keeps warning starts to ask, and then to deny."""

from __future__ import annotations

import os
import time

from dcg._core import digest
from dcg.records import list_records, remove_record, write_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg.model.settings import Mode, ResponseSettings

# Warnings in a session before the first question, and the repeat from which it is a denial.
# `paranoid` gives no warning, so it has nothing to count.
_THRESHOLDS = {"strict": (1, 3), "standard": (2, 5), "lenient": (4, None)}


class Repeats:
    """The recent findings of one rule. Each is a file, named for its time, session and tool use."""

    def __init__(
        self, response: ResponseSettings, state_dir: str, rule_id: str, session: str, use: str
    ) -> None:
        self._use = use
        self._response = response
        self._folder = os.path.join(state_dir, "repeats", digest(rule_id.encode())[:16])
        self._session = digest(session.encode())[:16]

    def next_mode(self) -> Mode:
        """What a warning from this rule becomes now."""
        warnings, denied_from = self._thresholds()
        recent = self._recent()
        if denied_from is not None and len(recent) + 1 >= denied_from:
            return "deny"
        return "ask" if sum(self._session in name for name in recent) >= warnings else "warn"

    def count(self) -> None:
        name = f"{time.time_ns():020}-{self._session}-{self._use}.json"
        write_record(os.path.join(self._folder, name), {})

    def _thresholds(self) -> tuple[int, int | None]:
        response = self._response
        warnings, denied_from = _THRESHOLDS[str(response["mode"])]
        if response["session_threshold"] is not None:
            warnings = response["session_threshold"]
        if denied_from is not None and response["history_threshold"] is not None:
            denied_from = response["history_threshold"]
        return warnings, denied_from

    def _recent(self) -> list[str]:
        start = f"{max(0, time.time_ns() - self._response['history_window'] * 10**9):020}"
        try:
            paths = list_records(self._folder)
        except OSError:
            return []
        for path in paths:
            if os.path.basename(path) < start:
                remove_record(path)
        # A tool use that reached the hook twice counts once, and not against itself.
        uses = {name.partition("-")[2] for name in map(os.path.basename, paths) if name >= start}
        return [name for name in uses if self._use not in name]
