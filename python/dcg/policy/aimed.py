"""During a turn, an agent may clear up after itself, and never after the user."""

from __future__ import annotations

from dcg.errors import DcgError
from dcg.files import holds
from dcg.git import line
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
    from dcg.recovery.measure.survey import Survey
    from dcg.recovery.turns.stakes import Stakes

_NO_LOSS = Excuse("nothing that is unsaved", "no-loss")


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


def excuse_if_absent(part: list[Ruling], measuring: Measuring, subject: Subject) -> bool:
    """The usual case, in which nobody need be asked whose the files are. Gives whether this is it."""
    from dcg.recovery.measure.files import Files

    invocation = part[0].finding.invocation
    earlier = subject.before(invocation)
    if subject.moves_before(invocation) or any(_mounts(step) or line.subcommand(step) for step in earlier):
        return False
    try:
        threat = measuring.threat(part)
        if not (isinstance(threat, Files) and threat.is_absent()):
            return False
    except (DcgError, OSError):
        return False
    for ruling in part:
        ruling.excuse = _NO_LOSS
    return True


def ask_ahead(parts: list[list[Ruling]], measuring: Measuring, survey: Survey, root: str) -> None:
    """Whose files are depends on their status, which git can work out while the code for that loads."""
    from dcg.git import status

    try:
        threats = [measuring.threat(part) for part in parts if part[0].rule.loss in ("files", "edits")]
        is_here = any(holds(root, path) for threat in threats for path in threat.paths_at_stake())
    except (DcgError, OSError):
        return
    if is_here and (repo := survey.repo_at(root)):
        status.ask_ahead(repo)
        repo.ahead_about_refs()


def excuse(part: list[Ruling], stakes: Stakes, measuring: Measuring, subject: Subject) -> None:
    from dcg.recovery.measure.files import Files

    invocation = part[0].finding.invocation
    earlier = subject.before(invocation)
    outcome: str | bool
    try:
        threat = measuring.threat(part)
        moves = _moves_in_reach(part, subject, is_by_git=not isinstance(threat, Files))
        if any(map(_mounts, earlier)) or any(one.target and one.target.effect == "link" for one in moves):
            return
        if not moves and any(ruling.finding.target and ruling.finding.target.receives for ruling in part):
            return
        brought = [stakes.weigh(measuring.of_files([move]), ()) for move in moves]
        outcome = next((one for one in brought if isinstance(one, str)), None) or stakes.weigh(
            threat, earlier
        )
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
            ruling.excuse = own if outcome else _NO_LOSS


def _moves_in_reach(part: list[Ruling], subject: Subject, *, is_by_git: bool) -> list[_core.Finding]:
    """What earlier parts move or link, if any of it may end up in the target."""
    moves, changes = subject.moves_before(part[0].finding.invocation), subject.whole().changes
    moving = {one.invocation.index for one in moves}
    is_unknown = any(c.target and not c.target.path.is_known for c in changes if c.invocation.index in moving)
    receives = any(ruling.finding.target and ruling.finding.target.receives for ruling in part)
    return moves if is_by_git or is_unknown or receives else []


def _mounts(step: _core.Invocation) -> bool:
    return "mount" in step.program or step.program.endswith("fs") or step.operands[:1] == ["mount"]
