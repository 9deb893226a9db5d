"""How what would be lost bears on a verdict: no loss, no block; and `recover` only where it can be undone."""

from __future__ import annotations

from dcg.display import readable
from dcg.errors import DcgError
from dcg.files import holds
from dcg.git import GitError
from dcg.history.masking import snapshot_label
from dcg.model.rule import Rule
from dcg.model.ruling import Excuse, Ruling
from dcg.policy import modes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg import _core
    from dcg.model.settings import Settings
    from dcg.policy.subject import Subject
    from dcg.recovery.measure import Measuring
    from dcg.recovery.measure.loss import Loss
    from dcg.recovery.measure.survey import Survey
    from dcg.recovery.snapshot.scope import Scope
    from dcg.recovery.snapshot.store import Label, Snapshot, Store
    from dcg.recovery.turns.state import Turn

_MAY_BE_NOTHING = ("files", "edits", "worktree", "branch", "linked-worktree")
_PLAIN_CHANGE = Rule("", {"severity": "low", "reason": "", "loss": "files"})


def may_be_nothing(ruling: Ruling) -> bool:
    """Whether it passes if it is measured to lose nothing. `git clean` must name its paths for that."""
    rule, names_paths = ruling.rule, len(ruling.finding.invocation.operands) > 1
    is_measured = rule.loss in _MAY_BE_NOTHING or (rule.loss == "untracked" and names_paths)
    return is_measured and rule.severity != "critical"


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

    def __init__(self, losses: Losses, subject: Subject) -> None:
        self._losses = losses
        self._needless: set[str] = set()
        self._subject = subject
        self._all: Sequence[Ruling] = ()
        self._rulings: Sequence[Ruling] = ()
        self._measuring: Measuring | None = None
        self._loss: Loss | None = None
        self._scope: Scope | None = None
        self.obstacle: str | None = None
        """Why the command cannot be undone, once that has been looked into."""

    @property
    def _measure(self) -> Measuring:
        if self._measuring is None:
            from dcg.recovery.measure import Measuring

            self._measuring = Measuring(self._losses.survey, self._subject.besides)
        return self._measuring

    def is_saved(self, root: str, invocation: _core.Invocation) -> bool:
        """Whether a repository or worktree will hold no unsaved work when the invocation runs."""
        from dcg.git import line

        inside = [s for s in self._subject.before(invocation) if holds(root, s.directory or root)]
        return not any(
            line.exposes_edits(s) or line.makes_commits(s) for s in inside
        ) and self._measure.is_saved(root)

    def _is_nothing(self, ruling: Ruling, *, if_alone: bool = False) -> bool:
        rule, invocation = ruling.rule, ruling.finding.invocation
        if not may_be_nothing(ruling):
            return False
        # The redirection in `git show HEAD:f > f` counts as a change, and is the very one that is measured.
        own = rule.loss == "edits" and invocation.operands[:1] in (["show"], ["cat-file"])
        earlier: Sequence[_core.Invocation] = ()
        if invocation.changes_before > own and not if_alone:
            if "routine" not in rule.excuses or self._follows_move(invocation):
                return False
            earlier = self._subject.before(invocation)
        try:
            return self._measure.loses_nothing(ruling, earlier)
        except GitError as error:
            ruling.reason += f" git could not say whether this is safe: {readable(str(error), 400)}."
            return False

    def _follows_move(self, invocation: _core.Invocation) -> bool:
        return any(one.target and one.target.kind != "temp" for one in self._subject.moves_before(invocation))

    def passes_alone(self) -> bool:
        """Whether only the earlier parts of the command keep each finding from being excused."""
        return bool(self._rulings) and all(
            not r.users_work and r.finding.invocation.after_change and self._is_nothing(r, if_alone=True)
            for r in self._rulings
        )

    def weigh(self, rulings: Sequence[Ruling]) -> None:
        """Excuse what loses nothing, let small losses `recover` if chosen, and deny what cannot be saved."""
        self._all = rulings
        for ruling in rulings:
            if not ruling.excuse and self._is_nothing(ruling):
                ruling.excuse = Excuse("measured to lose nothing", "no-loss")
        if any("own-work" in r.rule.excuses and not r.excuse for r in rulings) and self._subject.turn:
            self._excuse_aimed(self._subject.turn)
        standing = [ruling for ruling in rulings if not ruling.excuse]
        blocking = modes.blocking(standing)
        self._rulings = blocking or standing
        usual = [ruling.mode for ruling in blocking]
        if blocking and self._losses.settings["recovery"]["small_losses"] and self._is_small(blocking):
            for ruling in blocking:
                ruling.mode = "recover"
        must_save = blocking or self.saved_first()
        if must_save and all(ruling.mode == "recover" for ruling in blocking) and self.look_ahead():
            for ruling, mode in zip(blocking, usual, strict=True):
                ruling.mode = "deny" if mode == "recover" else mode
            self.withdraw_excuses()

    def _excuse_aimed(self, turn: Turn) -> None:
        from dcg.policy import aimed

        parts = aimed.aimed(self._all, self._losses.settings, self._measure)
        if not (parts and turn.manifest and turn.checkpoint):
            return
        if parts := [one for one in parts if not aimed.excuse_if_absent(one, self._measure, self._subject)]:
            aimed.ask_ahead(parts, self._measure, self._losses.survey, turn.root)
            from dcg.recovery.turns.stakes import Stakes

            stakes = Stakes(turn, self._losses.survey, self._store())
            for part in parts:
                aimed.excuse(part, stakes, self._measure, self._subject)
            self._needless = stakes.needless

    def passes_as_own_work(self) -> bool:
        """Whether it would run during a turn, if all that it removes were the agent's own."""
        from dcg.policy import aimed

        blocking = modes.blocking(self._rulings)
        settings = self._losses.settings
        if not blocking or not settings["recovery"]["checkpoints"]:
            return False
        is_each = all(aimed.may_be_aimed(ruling, settings) for ruling in blocking)
        return is_each and sum(map(len, aimed.aimed(blocking, settings, self._measure))) == len(blocking)

    def paths_at_stake(self) -> list[str]:
        return self._measure.paths_at_stake(modes.blocking(self._rulings))

    def saved_first(self) -> list[Ruling]:
        """The findings that are excused only if a snapshot is taken."""
        return [
            r
            for r in self._all
            if r.is_excused_by("saved", "own") and r.rule.enforces != "self" and r.mode in modes.BLOCKING
        ]

    def withdraw_excuses(self) -> None:
        for ruling in self.saved_first():
            ruling.excuse, ruling.mode = None, "deny" if ruling.mode == "recover" else ruling.mode
            self._rulings = [*self._rulings, ruling]

    def _is_small(self, blocking: list[Ruling]) -> bool:
        # An entry for the rule or its pack still has the last word.
        settings = self._losses.settings
        others = [ruling for ruling in blocking if ruling.mode != "recover"]
        if any(modes.mode_of(settings, ruling.rule, default="recover") != "recover" for ruling in others):
            return False
        return self._measure.is_small(others)

    def lossless(self, rulings: Sequence[Ruling]) -> list[list[str]] | None:
        """Commands that do the job of the invocation that these rulings are on, and lose nothing."""
        return self._measure.lossless(rulings)

    @property
    def is_measurable(self) -> bool:
        return any(ruling.rule.loss for ruling in self._rulings)

    def loss(self, seconds: float | None = None) -> Loss:
        """With `seconds`, measured afresh with that much time."""
        if self._loss is None or seconds:
            deletions = self._plain_changes("delete", "delete-tree") if self.is_measurable else []
            self._loss = self._measure.loss([*self._rulings, *deletions], seconds)
        return self._loss

    def _plain_changes(self, *effects: str) -> list[Ruling]:
        """What the line does to files without breaking a rule, such as a plain `rm` beside an `rm -r`."""
        found = {(r.finding.invocation.index, r.finding.target.path) for r in self._all if r.finding.target}
        return [
            Ruling(change, _PLAIN_CHANGE, "log")
            for change in self._subject.whole().changes
            if (target := change.target)
            and target.effect in effects
            and target.kind not in ("temp", "made")
            and (target.effect != "append" or target.path.is_known)
            and (change.invocation.index, target.path) not in found
        ]

    def _store(self) -> Store:
        from dcg.recovery.snapshot.store import Store

        return Store(self._losses.state_dir, self._losses.settings["recovery"])

    def _rest_of_line(self, blocking: list[Ruling]) -> tuple[list[Ruling], list[_core.Invocation]]:
        """The promise of an undo is for the whole line, so it covers the parts that are let through."""
        let_through = [
            r for r in self._all if r not in blocking and not r.is_excused_by("ordinary", "saved", "own")
        ]
        rulings = [ruling for ruling in let_through if ruling.rule.loss or ruling.rule.usual_mode == "deny"]
        rulings += self._plain_changes("delete", "delete-tree", "overwrite", "edit", "append", "move")
        covered = {ruling.finding.invocation.index for ruling in (*blocking, *rulings)}
        return rulings, [step for step in self._subject.whole().invocations if step.index not in covered]

    def _gathered(self) -> Scope:
        if self._scope is None:
            from dcg.recovery.keeping import Gathering
            from dcg.recovery.snapshot.scope import Scope

            store = self._store()
            self._scope = Scope(store.state_dir, self._losses.survey.clock, store.snapshot_limit)
            gathering = Gathering(self._scope, self._measure)
            if blocking := modes.blocking(self._rulings):
                excused = [ruling.finding for ruling in self._all if ruling.excuse]
                deletions = [f for f in excused if f.target and f.target.effect.startswith("delete")]
                gathering.add_at_fault(blocking, {one.invocation.index for one in deletions}, self._in_turn)
                gathering.add_as_they_are(*self._rest_of_line(blocking))
            if saved_first := self.saved_first():
                deletions_beside = [r for r in self._plain_changes("delete") if _is_local_file(r)]
                self._scope.is_needless = None if blocking else lambda path, _: path in self._needless
                is_script = any(ruling.is_excused_by("saved") for ruling in saved_first)
                self._scope.minds_moves = is_script
                gathering.add_as_they_are([*saved_first, *deletions_beside * is_script], ())
            self._leave_out_excluded(self._scope)
            self.obstacle = self._scope.obstacle
        return self._scope

    def _in_turn(self, invocation: _core.Invocation) -> list[_core.Invocation] | None:
        turn = self._subject.turn
        is_open = turn is not None and bool(turn.checkpoint) and not self._follows_move(invocation)
        return self._subject.before(invocation) if is_open else None

    def _leave_out_excluded(self, scope: Scope) -> None:
        paths = list(scope.files) if self._losses.settings["recovery"]["exclude"] else []
        for path, use in zip(paths, self._subject.database.uses_of(paths, self._subject.cwd), strict=True):
            if use == "excluded":
                del scope.files[path]
                scope.note_obstacle("`recovery.exclude` leaves some of it out")

    def look_ahead(self) -> str | None:
        """The `obstacle`, as far as it shows without writing anything."""
        self._gathered()
        return self.obstacle

    def keep(self, cause: str, command: str, places: list[str], session: str) -> Snapshot | None:
        """Take the snapshot. Unless `obstacle` is None afterwards, it holds only part of the loss."""
        from dcg.recovery.snapshot.capture import capture
        from dcg.recovery.snapshot.pruning import prune

        scope, store, settings = self._gathered(), self._store(), self._losses.settings
        if scope.is_empty:
            return None
        shown = snapshot_label(command, settings, self._losses.database)
        label: Label = {"cause": cause, "command": shown, "places": places, "session": session}
        scope.clock.deadline = self._measure.deadline
        try:
            snapshot = capture(scope, store, label, settings["git_awareness"]["protected_branches"])
        except (DcgError, OSError) as error:
            self.obstacle = f"the snapshot failed: {error}"
            return None
        prune(store)
        return snapshot


def _is_local_file(change: Ruling) -> bool:
    target = change.finding.target
    return change.finding.invocation.host == "local" and target is not None and target.path.is_known
