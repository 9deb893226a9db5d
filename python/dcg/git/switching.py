"""How git reads the words of `checkout` and `switch`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dcg import _core


class Checkout:
    """With `pathspecs` it overwrites those files from `revision`, or else the index. Without, it switches."""

    def __init__(self, invocation: _core.Invocation, is_revision: Callable[[str], object]) -> None:
        command, *operands = invocation.operands
        if command == "switch" or not operands:
            revisions = len(operands)
        elif invocation.dashes_at is not None:
            revisions = invocation.dashes_at - 1
        elif len(operands) == 1 and not _may_be_path(operands[0], invocation):
            revisions = 1
        else:
            # A name that is both stands for the revision.
            revisions = int(bool(is_revision(operands[0])))
        self.revision: str | None = {"-": "@{-1}"}.get(operands[0], operands[0]) if revisions else None
        self.pathspecs = operands[revisions:]
        self.detaches = invocation.has("--detach")
        self.new_branch: str | None = invocation.value("-b", "--create", "--force-create", "--orphan")
        if invocation.has("--track") and self.revision and not self.new_branch:
            self.new_branch = self.revision.partition("/")[2]


def _may_be_path(word: str, invocation: _core.Invocation) -> bool:
    is_pathspec = word.startswith(":") or word.endswith("/") or "*" in word or "?" in word
    return (
        is_pathspec
        or invocation.has("--ours", "--theirs")
        or os.path.lexists(os.path.join(invocation.directory or "", word))
    )
