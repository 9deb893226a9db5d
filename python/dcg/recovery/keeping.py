"""What a snapshot must hold for a whole command to be undone."""

from __future__ import annotations

import time

from dcg.errors import DcgError
from dcg.recovery.measure import group, threat_of
from dcg.recovery.snapshot.scope import Scope, TooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg.model.ruling import Ruling
    from dcg.recovery.measure.survey import Survey
    from dcg.recovery.snapshot.store import Store

# The gate gives all of Python 8 seconds.
SECONDS = 5.0

_AFTER_CHANGE = "an earlier part of the command could change what is lost; run each part on its own"


def gather(rulings: Sequence[Ruling], harmless: set[int], survey: Survey, store: Store) -> Scope:
    """All that can be kept; its `obstacle` says if that is not enough.

    A snapshot shows the time before the command. So each earlier change must itself be in the snapshot,
    or be one of the `harmless` invocations.
    """
    survey.clock.deadline = time.monotonic() + SECONDS
    scope = Scope(store.folder, survey.clock, store.snapshot_limit)
    covered, shifted = set(harmless), False
    for part in group(rulings):
        invocation = part[0].finding.invocation
        try:
            threat = threat_of(part, survey)
            threat.add_to(scope)
        except TooLarge as error:
            scope = Scope(store.folder, survey.clock, store.snapshot_limit)
            scope.note_obstacle(str(error))
            break
        except (DcgError, OSError) as error:
            scope.note_obstacle(str(error))
            continue
        expected = sum(index < invocation.index for index in covered) + threat.own_redirections
        if invocation.changes_before != expected or (shifted and threat.uses_revisions()):
            scope.note_obstacle(_AFTER_CHANGE)
        covered.add(invocation.index)
        shifted = shifted or threat.shifts_revisions()
    return scope
