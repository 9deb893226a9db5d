"""The hook's way to write history."""

from __future__ import annotations

from dcg.history.masking import MASK, excerpt, part_excerpt
from dcg.history.spool import Spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dcg import _core
    from dcg.history.secrets import Span
    from dcg.model.settings import HistorySettings


class Recorder:
    def __init__(
        self, settings: HistorySettings, state_dir: str, database: _core.Database | None = None
    ) -> None:
        self._spool = Spool(settings, state_dir)
        self._database = database
        self._keeps_text = settings["redaction_mode"] != "full"

    def stored_form(self, command: str, span: Span) -> tuple[str, Span]:
        return excerpt(command, span, self._database) if self._keeps_text else (MASK, (0, 0))

    def stored_part(self, part: str, command: str, span: Span) -> str:
        return part_excerpt(part, command, span, self._database) if self._keeps_text else MASK

    def append(self, fields: Mapping[str, object]) -> None:
        """Record an event whose texts came from `stored_form`. A failure here must change no verdict."""
        if not self._spool.settings["enabled"]:
            return
        try:
            self._spool.append(fields)
            if self._spool.is_full():
                from dcg.history.store import import_if_free

                import_if_free(self._spool, self._database)
        except (OSError, ImportError):
            pass
