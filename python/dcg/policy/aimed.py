"""During a turn, an agent may clear up after itself, and never after the user."""

from __future__ import annotations

from dcg.errors import DcgError
from dcg.model.ruling import Excuse
from dcg.policy import modes
from dcg.recovery.measure import group
from dcg.recovery.measure.base import NoTarget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg import _core
    from dcg.model.ruling import Ruling
    from dcg.model.settings import Settings
    from dcg.policy.subject import Subject
    from dcg.recovery.measure import Measuring
    from dcg.recovery.turns.stakes import Stakes


def aimed(rulings: Sequence[Ruling], settings: Settings, measuring: Measuring) -> list[list[Ruling]]:
    """Those that name what they remove, by threat. A mode that the user set for a rule outranks this."""
    found = []
    for part in group([r for r in rulings if may_be_aimed(r, settings)]):
        try:
            found += [part] * measuring.threat(part).is_aimed()
        except NoTarget:
            found.append(part)
        except (DcgError, OSError):
            continue
    return found


def may_be_aimed(ruling: Ruling, settings: Settings) -> bool:
    is_open = not ruling.excuse and ruling.mode in modes.BLOCKING and settings["recovery"]["own_work"]
    has_own_mode = modes.mode_of(settings, ruling.rule, default="log") != "log"
    return is_open and "own-work" in ruling.rule.excuses and not has_own_mode


def excuse(part: list[Ruling], stakes: Stakes, measuring: Measuring, subject: Subject) -> None:
    invocation = part[0].finding.invocation
    earlier = subject.before(invocation)
    try:
        threat = measuring.threat(part)
        if _may_receive(invocation, subject, is_tracked=threat.repo is not None):
            return
        outcome = stakes.weigh(threat, earlier)
    except NoTarget:
        outcome = False
        if earlier:
            return
    except (DcgError, OSError):
        return
    for ruling in part:
        if isinstance(outcome, str):
            ruling.users_work = outcome
        else:
            own = Excuse("the agent's own work, and saved first", "own")
            ruling.excuse = own if outcome else Excuse("nothing that is unsaved", "no-loss")


def _may_receive(invocation: _core.Invocation, subject: Subject, *, is_tracked: bool) -> bool:
    """Whether an earlier part moves, links or mounts something in a way that no target's `receives` shows."""
    if any(map(_mounts, subject.before(invocation))):
        return True
    changes = [one for one in subject.whole().changes if one.invocation.index < invocation.index]
    moving = {one.invocation.index for one in changes if one.target and one.target.effect in ("move", "link")}
    targets = [one.target for one in changes if one.invocation.index in moving and one.target]
    return any(is_tracked or not target.path.is_known for target in targets)


def _mounts(step: _core.Invocation) -> bool:
    return "mount" in step.program or step.program.endswith("fs") or step.operands[:1] == ["mount"]
