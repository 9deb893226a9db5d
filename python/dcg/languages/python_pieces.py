"""Cutting Python that does not parse as a whole into pieces that do."""

import re
from collections.abc import Callable, Iterator

from dcg.words import UNKNOWN, as_letters

_TOKEN = re.compile(
    r"""
      (?P<comment> \#[^\n]* )
    | (?P<string> (?P<formatted> (?<!\w) (?i: r?[ft] | [ft]r ) )?
        (?: \"\"\" (?: [^"\\] | \\. | "(?!"") )*+ \"\"\" | ''' (?: [^'\\] | \\. | '(?!'') )*+ '''
          | " (?: [^"\\\n] | \\. )*+ "? | ' (?: [^'\\\n] | \\. )*+ '? ) )
    | (?P<name> \w++ (?: \.\w++ )*+ )
    | (?P<open> [(\[{] ) | (?P<close> [)\]}] ) | \\\r?\n | (?P<end> [\n;] )
    """,
    re.VERBOSE | re.DOTALL,
)
_MAX_DEPTH = 6
_FIELD = re.compile(r"\{([^{}]*)")

ReadPiece = Callable[[str, int, bool], bool]
"""Takes a piece, its first byte and whether it surely runs. Says if it parsed."""


def read_pieces(code: str, read: ReadPiece) -> None:
    """Read each statement alone, and of one that still does not parse, each call."""
    position = 0
    for line in _statements(code):
        piece = line.lstrip()
        start = position + len(line[: len(line) - len(piece)].encode())
        position += len(line.encode())
        certain = not line[:1].isspace()
        if not (read(piece, start, certain) or read(f"{piece.rstrip()}\n pass", start, False)):
            _read_calls(piece, start, read, 0)


def _statements(code: str) -> Iterator[str]:
    start = depth = 0
    for token in _TOKEN.finditer(code):
        depth = max(0, depth + (token.lastgroup == "open") - (token.lastgroup == "close"))
        if token.lastgroup == "end" and not depth:
            yield code[start : token.end()]
            start = token.end()
    yield code[start:]


def _read_calls(code: str, start: int, read: ReadPiece, level: int) -> None:
    for callee, arguments in _outermost_calls(code):
        if not read(f"{callee}({arguments})", start, False):
            if level < _MAX_DEPTH:
                _read_calls(arguments, start, read, level + 1)
            read(f"{callee}({as_letters(UNKNOWN)})", start, False)


def _outermost_calls(code: str, in_string: bool = False) -> Iterator[tuple[str, str]]:
    callee, opened, depth, fields_end = "", 0, 0, 0
    for token in _TOKEN.finditer(code):
        if callee:
            depth += (token.lastgroup == "open") - (token.lastgroup == "close")
            if not depth:
                yield callee, code[opened : token.start()]
                callee = ""
        elif token.lastgroup == "name" and code.startswith("(", token.end()):
            callee, opened = token[0], token.end() + 1
        elif token["formatted"] and not in_string and token.end() > fields_end:
            # A newer f-string may hold its own kind of quote, so its fields can run on past this token.
            fields_end = code.find("\n", token.end()) + 1 or len(code)
            for field in _FIELD.findall(code, token.start(), fields_end):
                yield from _outermost_calls(field, in_string=True)
    if callee:
        yield callee, code[opened:]
