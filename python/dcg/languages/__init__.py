"""Readers that list the calls in code of other languages. Packs say what each call does."""

from __future__ import annotations

import sys

from dcg.errors import DcgError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from dcg._core import _CodeCall

# Readers recurse along the syntax tree, where a long chain such as `a + b + ...` is deep.
_MAX_FRAMES = 10_000


class Setting:
    """What the core knows about how the code is started."""

    __slots__ = ("endings", "file", "variables")

    def __init__(self, file: str | None, variables: Mapping[str, str], endings: Sequence[str]) -> None:
        self.endings = frozenset(endings)
        self.file = file
        self.variables = variables


def read_calls(
    language: str, code: str, file: str | None, variables: Mapping[str, str], endings: Sequence[str]
) -> Sequence[_CodeCall]:
    """The calls that `code` may make, in order, once for each value that their arguments may have."""
    try:
        module = __import__(f"{__name__}.{language}", fromlist=["read"])
    except ModuleNotFoundError as error:
        package = (error.name or "").replace("_", "-")
        raise DcgError(
            f"this {language} code cannot be checked, because the package {package} is not installed beside"
            " dcg. Ask the user to install it, or do the work with shell commands"
        ) from None
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _MAX_FRAMES))
    try:
        calls: Sequence[_CodeCall] = module.read(code, Setting(file, variables, endings))
    except RecursionError:
        raise DcgError(f"the {language} code is nested too deeply to be checked") from None
    return calls
