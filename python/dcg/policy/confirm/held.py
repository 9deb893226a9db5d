"""A reversed patch discards edits too, so it is stopped while a denial protects the user's."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from dcg import _core
from dcg.files import holds

if TYPE_CHECKING:
    from dcg.model.ruling import Ruling
    from dcg.policy.subject import Subject


def takes_held_edits(ruling: Ruling, subject: Subject) -> bool:
    turn, invocation = subject.turn, ruling.finding.invocation
    if turn is None or invocation.host != "local":
        return False
    repository = _core.find_repository(invocation.directory or subject.cwd)
    root, held = os.path.realpath(repository.root if repository else subject.cwd), turn.held()
    edits = (path for path, entry in turn.manifest.files.items() if entry.base) if held else ()
    return any(holds(root, path) and path in held for path in edits)
