"""An agent may undo a loss that it caused itself, so that "put it back" works."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dcg import _core
from dcg.errors import DcgError
from dcg.files import real_path
from dcg.model.ruling import Excuse
from dcg.recovery import turns, undo
from dcg.recovery.snapshot.store import CHECKPOINT, Store

if TYPE_CHECKING:
    from dcg.model.settings import Settings
    from dcg.policy.subject import Subject
    from dcg.policy.verdict import Verdict

_PLAIN_OPTIONS = {"-y", "--yes"}


def excuse_own_undos(verdict: Verdict, settings: Settings, state_dir: str) -> Verdict:
    for ruling in verdict.rulings:
        if ruling.rule.confirm == "subcommand" and _is_own_undo(
            ruling.finding.invocation, verdict.subject, settings, state_dir
        ):
            ruling.excuse = Excuse("the undo of a loss that this agent caused", "own")
    return verdict.revised()


def _is_own_undo(invocation: _core.Invocation, subject: Subject, settings: Settings, state_dir: str) -> bool:
    words, cwd = [word for word in invocation.argv[1:] if word not in _PLAIN_OPTIONS], invocation.directory
    is_plain = all(word.is_known and not word.startswith("-") and "*" not in word for word in words)
    if words[:1] != ["undo"] or not is_plain or cwd is None or invocation.environment or subject.call is None:
        return False
    # An earlier part could make another snapshot the newest.
    if invocation.after_change and not words[1:]:
        return False
    try:
        turns.review_open(subject.database, settings, state_dir, real_path(cwd))
        plan = undo.choose(Store(state_dir, settings["recovery"]), [*words[1:]], real_path(cwd))
        label = plan.snapshot.label()
    except (DcgError, OSError):
        return False
    return label["cause"] != CHECKPOINT and label.get("session") == _core.session_key(subject.call)
