"""Text that may be only partly known before a command runs.

The core writes each unknown part as a marker character, so that it survives being joined, split and parsed
again. Only this module knows those characters.
"""

from __future__ import annotations

from dcg import _core

_UNKNOWN = _core.UNKNOWN


class Word(str):
    """An argument, a path or source text from the core's report."""

    __slots__ = ()

    @property
    def is_known(self) -> bool:
        return _UNKNOWN not in self

    @property
    def starts_unknown(self) -> bool:
        return self.startswith(_UNKNOWN)

    def filled(self, text: str) -> str:
        """The word with `text` in place of each unknown part."""
        return self.replace(_UNKNOWN, text)

    @property
    def shown(self) -> str:
        """The word as people read it."""
        return self.filled("…")


UNKNOWN = Word(_UNKNOWN)
"""A word of which nothing is known."""
