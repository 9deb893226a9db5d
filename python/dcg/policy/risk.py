"""How what would be lost bears on a verdict: no loss, no block; and `recover` only where it can be undone."""

from __future__ import annotations

from dcg.errors import DcgError
from dcg.model.ruling import Excuse
from dcg.policy import modes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg import _core
    from dcg.model.ruling import Ruling
    from dcg.model.settings import Settings
    from dcg.recovery.measure import Measuring
    from dcg.recovery.measure.loss import Loss
    from dcg.recovery.measure.survey import Survey
    from dcg.recovery.snapshot.scope import Scope
    from dcg.recovery.snapshot.store import Label, Snapshot, Store

MAY_BE_NOTHING = ("files", "edits", "worktree", "branch", "linked-worktree")
_LABEL_LENGTH = 500


class Losses:
    """Shared by the commands of one check, so that git is asked each question once."""

    def __init__(self, database: _core.Database, settings: Settings, state_dir: str) -> None:
        self.database = database
        self.settings = settings
        self.state_dir = state_dir
        self._survey: Survey | None = None

    @property
    def survey(self) -> Survey:
        if self._survey is None:
            from dcg.recovery.measure.survey import Survey

            self._survey = Survey(self.settings, self.database)
        return self._survey


class Risk:
    """What one command puts at risk. Nothing is measured until it is asked for."""

    def __init__(self, losses: Losses) -> None:
        self._losses = losses
        self._rulings: Sequence[Ruling] = ()
        self._excused: Sequence[Ruling] = ()
        self._measuring: Measuring | None = None
        self._loss: Loss | None = None
        self._scope: Scope | None = None
        self.obstacle: str | None = None
        """Why the command cannot be undone, once that has been looked into."""

    def _measure(self, seconds: float | None = None) -> Measuring:
        if self._measuring is None or seconds:
            from dcg.recovery.measure import Measuring

            self._measuring = Measuring(self._losses.survey, seconds)
        return self._measuring

    def _is_nothing(self, ruling: Ruling, *, after_change: bool) -> bool:
        kind, finding = ruling.rule.loss, ruling.finding
        if kind not in MAY_BE_NOTHING or ruling.severity == "critical":
            return False
        # The redirection in `git show HEAD:f > f` counts as a change, and is the very one that is measured.
        own = kind == "edits" and finding.invocation.operands[:1] in (["show"], ["cat-file"])
        is_later = finding.invocation.changes_before > own
        return is_later == after_change and self._measure().loses_nothing(ruling)

    def passes_alone(self) -> bool:
        """Whether only the earlier parts of the command keep each finding from being excused."""
        return all(self._is_nothing(ruling, after_change=True) for ruling in self._rulings)

    def weigh(self, rulings: Sequence[Ruling]) -> None:
        """Excuse what loses nothing, let small losses `recover` if chosen, and deny what cannot."""
        for ruling in rulings:
            if not ruling.excuse and self._is_nothing(ruling, after_change=False):
                ruling.excuse = Excuse("measured to lose nothing", "no-loss")
        standing = [ruling for ruling in rulings if not ruling.excuse]
        blocking = [ruling for ruling in standing if ruling.mode in modes.BLOCKING]
        self._rulings, self._excused = blocking or standing, [ruling for ruling in rulings if ruling.excuse]
        usual = [ruling.mode for ruling in blocking]
        if blocking and self._losses.settings["recovery"]["small_losses"] and self._is_small(blocking):
            for ruling in blocking:
                ruling.mode = "recover"
        if blocking and all(ruling.mode == "recover" for ruling in blocking) and self.look_ahead():
            for ruling, mode in zip(blocking, usual, strict=True):
                ruling.mode = "deny" if mode == "recover" else mode

    def _is_small(self, blocking: list[Ruling]) -> bool:
        # An entry for the rule or its pack still has the last word.
        settings = self._losses.settings
        others = [ruling for ruling in blocking if ruling.mode != "recover"]
        if any(modes.mode_of(settings, ruling.rule, default="recover") != "recover" for ruling in others):
            return False
        return self._measure().is_small(others)

    def loss(self, seconds: float | None = None) -> Loss:
        """With `seconds`, measured afresh with that much time."""
        if self._loss is None or seconds:
            self._loss = self._measure(seconds).loss(self._rulings)
        return self._loss

    def _store(self) -> Store:
        from dcg.recovery.snapshot.store import Store

        return Store(self._losses.state_dir, self._losses.settings["recovery"])

    def _gathered(self) -> Scope:
        if self._scope is None:
            from dcg.recovery.keeping import gather

            findings = [ruling.finding for ruling in self._excused]
            harmless = {
                f.invocation.index for f in findings if f.target and f.target.effect.startswith("delete")
            }
            self._scope = gather(self._rulings, harmless, self._losses.survey, self._store())
            self.obstacle = self._scope.obstacle
        return self._scope

    def look_ahead(self) -> str | None:
        """The `obstacle`, as far as it shows without writing anything."""
        self._gathered()
        return self.obstacle

    def keep(self, cause: str, command: str, places: list[str]) -> Snapshot | None:
        """Take the snapshot. Unless `obstacle` is None afterwards, it holds only part of the loss."""
        from dcg.history.masking import mask
        from dcg.recovery.keeping import SECONDS
        from dcg.recovery.snapshot.capture import capture

        scope, store, settings = self._gathered(), self._store(), self._losses.settings
        if self.obstacle and not scope.files and not scope.parts:
            return None
        keeps_text = settings["history"]["redaction_mode"] != "full"
        shown = mask(command, self._losses.database)[:_LABEL_LENGTH] if keeps_text else ""
        label: Label = {"cause": cause, "command": shown, "places": places}
        scope.clock.deadline = scope.began + SECONDS
        try:
            snapshot = capture(scope, store, label, settings["git_awareness"]["protected_branches"])
        except (DcgError, OSError) as error:
            self.obstacle = f"the snapshot failed: {error}"
            return None
        store.prune()
        return snapshot
