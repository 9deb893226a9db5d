"""Regular expressions for the hook, where importing `re` takes as long as two git processes.

Nearly all of that goes to `enum` and `functools`, which its compiler does not need. So this module poses as
the package around that compiler. Flags are written in the pattern.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern

__path__ = [os.path.join(os.path.dirname(getattr(os, "__file__", os.devnull)), "re")]
_compiled: dict[str, Pattern[str]] = {}


def compiled(pattern: str) -> Pattern[str]:
    """As `re.compile`, for dcg's own patterns. They are kept for good."""
    if pattern not in _compiled:
        name = "re" if "re" in sys.modules else f"{__name__}._compiler"
        try:
            compiler = __import__(name, fromlist=["compile"])
        except ImportError:  # This Python keeps its library elsewhere.
            compiler = __import__("re")
        _compiled[pattern] = compiler.compile(pattern, 0)
    return _compiled[pattern]


def escaped(text: str) -> str:
    return "".join(char if char.isalnum() else f"\\{char}" for char in text)
