"""Hiding more of a command than its secrets, for `--redact`."""

import re

from dcg.history.masking import replace_spans

_STRING = r""""(?:[^"\\]|\\.)*+"?|'[^']*+'?"""
_PROGRAM = r"(?:^|[;&|(])[\s;&|(]*+(?:[\w.-]++(?![^\s;&|)]))?"
_OPTION = r"(?<!\S)(?:--[\w-]*+=?|-[a-zA-Z]{1,3}(?![^\s;&|)]))"
# What a group matches is hidden.
_HIDDEN = {
    "quoted": r""""((?:[^"\\]|\\.)*+)"?|'([^']*+)'?""",
    "aggressive": rf"""{_PROGRAM}|{_OPTION}|((?:{_STRING}|[^\s;&|()'"])++)""",
}
REDACTIONS = ("none", *_HIDDEN)


def hide(text: str, redaction: str, span: tuple[int, int] = (0, 0)) -> tuple[str, tuple[int, int]]:
    """The text without quoted parts, or with only programs and option names, and the span within it."""
    found = re.finditer(_HIDDEN[redaction], text, re.DOTALL) if redaction != "none" else ()
    return replace_spans(text, [one.span(one.lastindex) for one in found if one.lastindex], span)
