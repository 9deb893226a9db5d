"""What a snapshot must hold for a whole command to be undone."""

from __future__ import annotations

from dcg.errors import DcgError
from dcg.git import line
from dcg.recovery import OutOfReach
from dcg.recovery.measure import group, replaces_index_entries
from dcg.recovery.measure.base import NoTarget
from dcg.recovery.snapshot.scope import Scope, TooLarge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    from dcg import _core
    from dcg.model.ruling import Ruling
    from dcg.recovery.measure import Measuring
    from dcg.recovery.measure.base import Threat

    Cause = TypeVar("Cause")
    Earlier = Callable[[_core.Invocation], list[_core.Invocation] | None]
    """Gives the invocations before one, during a turn, and unless they move or link something."""

_AFTER_CHANGE = "an earlier part of the command could change what is lost; run each part on its own"


class Gathering:
    """Fills a scope with all that can be kept. The scope's `obstacle` says if that is not enough."""

    def __init__(self, scope: Scope, measuring: Measuring) -> None:
        self.scope = scope
        self._measuring = measuring

    def add_at_fault(self, rulings: Sequence[Ruling], harmless: set[int], in_turn: Earlier) -> None:
        """A snapshot shows the time before the command, so each earlier change is in it or `harmless`.

        During a turn, what other programs change is the agent's own, and the checkpoint holds the rest.
        """
        covered, shifted = set(harmless), False
        for part in group(rulings):
            invocation = part[0].finding.invocation
            with self:
                if part[0].rule.erases:
                    raise OutOfReach("no copy is kept of a file that is shredded")
                threat = self._measuring.threat(part)
                threat.add_to(self.scope)
                expected = sum(index < invocation.index for index in covered) + threat.own_redirections
                is_settled = invocation.changes_before == expected
                if not is_settled and (earlier := in_turn(invocation)) is not None:
                    steps = [step for step in earlier if step.index not in covered]
                    is_moved = any(map(line.may_fetch, steps)) and not threat.survives_fetch()
                    is_settled = not is_moved and not any(map(line.changes_local_state, steps))
                if not is_settled or (shifted and threat.uses_revisions()):
                    self.scope.note_obstacle(_AFTER_CHANGE)
                covered.add(invocation.index)
                shifted = shifted or threat.shifts_revisions()

    def add_as_they_are(self, rulings: Sequence[Ruling], others: Sequence[_core.Invocation]) -> None:
        """What other parts of the line change."""
        for part in group([ruling for ruling in rulings if not ruling.rule.erases]):
            self._add_if_any(self._measuring.threat, part)
        for invocation in others:
            if line.may_lose(invocation) or replaces_index_entries(invocation):
                self._add_if_any(self._measuring.of_ordinary, invocation)

    def _add_if_any(self, threat_of: Callable[[Cause], Threat], cause: Cause) -> None:
        with self:
            try:
                threat_of(cause).add_to(self.scope)
            except NoTarget:
                return

    def __enter__(self) -> None:
        """A part that cannot be kept becomes the obstacle, and the others are kept all the same."""

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if isinstance(error, TooLarge):
            self.scope.give_up(str(error))
        elif isinstance(error, DcgError | OSError):
            self.scope.note_obstacle(str(error))
        return isinstance(error, DcgError | OSError)
