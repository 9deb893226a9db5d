"""From rulings to threats, and the questions that policy asks about them. Denials wait for all of this."""

from __future__ import annotations

import time

from dcg.errors import DcgError
from dcg.git import GitTimeout
from dcg.recovery import OutOfReach
from dcg.recovery.measure.base import GitCall, Threat
from dcg.recovery.measure.loss import Loss

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from dcg.model.ruling import Ruling
    from dcg.recovery.measure.survey import Survey

_LONGEST_MS = 2000


def group(rulings: Sequence[Ruling]) -> list[list[Ruling]]:
    """The rulings on one invocation that share a threat, in the order of running."""
    measured = {ruling.finding.invocation.index for ruling in rulings if ruling.rule.loss}
    groups: dict[object, list[Ruling]] = {}
    for ruling in sorted(rulings, key=lambda ruling: ruling.finding.invocation.index):
        invocation, target, kind = ruling.finding.invocation, ruling.finding.target, ruling.rule.loss
        # A ban or a stricter twin of a rule adds no loss of its own to an invocation that has one.
        if kind or target or invocation.index not in measured:
            key = invocation.index, invocation.directory, kind, target and target.effect
            groups.setdefault(key, []).append(ruling)
    return list(groups.values())


def threat_of(rulings: Sequence[Ruling], survey: Survey) -> Threat:
    """The threat of one of the lists that `group` gives. Only the module that it needs is imported."""
    finding, kind = rulings[0].finding, rulings[0].rule.loss
    if finding.invocation.host != "local":
        raise OutOfReach("it runs on another machine or in a container")
    if kind is None:
        raise OutOfReach("a snapshot cannot hold what it changes")
    if kind == "files":
        from dcg.recovery.measure.files import Files

        return Files([ruling.finding for ruling in rulings], survey)
    call = GitCall(finding.invocation, survey)
    if kind == "untracked":
        from dcg.recovery.measure.files import Untracked

        return Untracked(call)
    if kind == "stash":
        from dcg.recovery.measure.stashes import Stashes

        return Stashes(call)
    if kind == "linked-worktree":
        from dcg.recovery.measure.worktrees import LinkedWorktree

        return LinkedWorktree(call)
    if kind == "push":
        from dcg.recovery.measure.pushes import Push

        return Push(call)
    if kind == "branch" and call.command not in ("checkout", "switch"):
        from dcg.recovery.measure.branches import read
    else:
        from dcg.recovery.measure.discards import read
    return read(call)


class Measuring:
    """The questions about one command, which share one time limit. In doubt, each answers no."""

    def __init__(self, survey: Survey, seconds: float | None = None) -> None:
        self._survey = survey
        self._seconds: float = seconds or min(survey.settings["measure_ms"], _LONGEST_MS) / 1000

    def _ask(self, rulings: Sequence[Ruling], question: Callable[[Threat], bool | None]) -> bool:
        clock = self._survey.clock
        clock.deadline = deadline = time.monotonic() + self._seconds
        try:
            return bool(question(threat_of(rulings, self._survey)))
        except (DcgError, OSError):
            return False
        finally:
            self._seconds = deadline - time.monotonic()

    def loses_nothing(self, ruling: Ruling) -> bool:
        return self._seconds > 0 and self._ask([ruling], lambda threat: threat.is_nothing())

    def is_small(self, rulings: Sequence[Ruling]) -> bool:
        return all(self._ask(part, lambda threat: threat.is_small()) for part in group(rulings))

    def loss(self, rulings: Sequence[Ruling]) -> Loss:
        loss = Loss()

        def describe(threat: Threat) -> None:
            try:
                threat.describe(loss)
            except GitTimeout:
                loss.was_cut_short = True

        for part in group(rulings):
            self._ask(part, describe)
        return loss
