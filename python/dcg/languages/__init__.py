"""Readers that list the calls in code of other languages. Packs say what each call does.

The language `NAME` is the pack `heredoc.NAME` and the module `NAME` here, whose `Reader` gives the
calls. Readers avoid `typing` and `dataclasses`, which take longer to import than most code to read.
Python's avoids `collections` too: `os` has already loaded `_collections_abc`.

A reader follows import aliases, lists, string formatting, path joins, globs, the home and temp folders, the
code's arguments and input, and the variables that the command exports. Where an argument may have several
values, each is judged. A call under a condition, or in a function that nothing visible calls, is not certain.
"""

from __future__ import annotations

import sys

from dcg.errors import DcgError, not_installed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

CodeCall = tuple[str, list[str], list[tuple[str, str]], int, int, bool, int]
"""Its name with the language, operands, options, start and end in UTF-8 bytes, whether it surely runs, and
how often the code has changed folder by then."""

# Readers recurse along the syntax tree, where a long chain such as `a + b + ...` is deep.
_MAX_FRAMES = 10_000
_last: tuple[object, list[CodeCall]] = (None, [])


class Token:
    def __init__(self, kind: str, text: str, start: int, end: int) -> None:
        self.kind, self.text, self.start, self.end = kind, text, start, end


def read_calls(
    language: str, code: str, file: str | None, variables: Mapping[str, str], endings: Sequence[str]
) -> list[CodeCall]:
    """The calls that `code` may make, in order, once for each value that their arguments may have.

    `variables` are the environment, and the code's arguments as `0`, `1` and so on. `endings` are the last
    parts of the names of the calls that packs list, in lower case.
    """
    # A denial analyses its command more than once.
    global _last
    question, (asked, calls) = (language, code, file, variables, endings), _last
    if asked != question:
        _last = question, (calls := _read(*question))
    return calls


def _read(
    language: str, code: str, file: str | None, variables: Mapping[str, str], endings: Sequence[str]
) -> list[CodeCall]:
    try:
        module = __import__(f"{__name__}.{language}", fromlist=["Reader"])
    except ModuleNotFoundError as error:
        raise DcgError(
            f"this {language} code cannot be checked, because {not_installed(error)}."
            " Ask the user to install it, or do the work with shell commands"
        ) from None
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _MAX_FRAMES))
    try:
        calls: list[CodeCall] = module.Reader(file, variables, endings).read(code)
    except RecursionError:
        raise DcgError(f"the {language} code is nested too deeply to be checked") from None
    return calls
