"""What only a real hook call does: count repeats, spend passes and hand out codes.

Each of these keeps state on disk. When that fails, the verdict stays what policy made it.
"""

from __future__ import annotations

import os

from dcg.files import IfPossible, real_path
from dcg.history.spool import MASKING
from dcg.model.ruling import Excuse
from dcg.policy import modes
from dcg.policy.destination import Destination
from dcg.policy.enforce import snapshots
from dcg.policy.enforce.passes import Passes
from dcg.policy.enforce.recording import Recording, deciding_rulings
from dcg.policy.enforce.tool_use import ToolUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from dcg import _core
    from dcg.agents import Adapter
    from dcg.model.rule import Rule
    from dcg.model.ruling import Ruling
    from dcg.model.settings import Settings
    from dcg.policy.enforce.passes import Coverage, Denial
    from dcg.policy.enforce.recording import Saved
    from dcg.policy.subject import Subject
    from dcg.policy.verdict import Verdict

_PARTS_KEPT = 10


class Enforcement:
    def __init__(
        self,
        database: _core.Database,
        settings: Settings,
        locations: _core.Locations,
        profile: str,
        call: _core.Call,
        adapter: Adapter,
    ) -> None:
        self._settings = settings
        self._locations = locations
        self._state_dir = state_dir = locations.state_dir
        self._call = call
        self._session = adapter.session(call)
        is_attended = adapter.is_attended(call) and not settings["policy"]["unattended"]
        self._can_ask = is_attended and adapter.can_ask(call)
        self._passes = Passes(state_dir)
        self._spent: Denial | None = None
        self._recording = Recording(database, settings, state_dir, profile, call, self._session)
        self._adapter = adapter
        self._known_use: ToolUse | None = None
        self._saved: Saved | None = None
        self.for_agent: list[str] = []
        self.for_user: list[str] = []

    @property
    def _use(self) -> ToolUse:
        def keyed_hash(*parts: object) -> str:
            return self._passes.keyed_hash(self._command_hash(), *parts)

        if self._known_use is None:
            self._known_use = ToolUse(self._state_dir, self._call, self._adapter, keyed_hash)
        return self._known_use

    def enforce(self, verdict: Verdict, rule_of: Callable[[str], Rule | None]) -> Verdict:
        """The verdict after repeats, passes and saving."""
        if any(ruling.rule.confirm == "subcommand" for ruling in verdict.rulings):
            from dcg.policy.enforce.own_undo import excuse_own_undos

            verdict = excuse_own_undos(verdict, self._settings, self._state_dir)
        if verdict.decision == "deny" and not self._passes.any_granted() and not self._ask_again(verdict):
            return self._let_through(verdict)
        from dcg.policy.enforce.turn import Keeper

        keeper = Keeper(verdict.subject, self._settings, self._locations, self._adapter)
        verdict = self._let_through(keeper.before_running(verdict, rule_of))
        keeper.after_enforcing(verdict)
        self._saved = keeper.saved
        self.for_user = keeper.for_user(verdict)
        self.for_agent = keeper.for_agent if verdict.decision != "deny" else []
        return verdict

    def _ask_again(self, verdict: Verdict) -> bool:
        """Once the user has answered a denial, the same command asks them. Gives whether it does."""
        turn = verdict.subject.turn
        denied = [ruling for ruling in verdict.rulings if ruling.mode == "deny" and not ruling.excuse]
        if not (turn and denied and self._can_ask) or _limits(denied) or _refusing(denied, "allow-once"):
            return False
        with IfPossible():
            uses = self._uses(denied, verdict.subject)
            if self._passes.was_answered(uses, self._call.agent, self._session, turn.spoke, self._use.id):
                for ruling in denied:
                    ruling.mode = "ask"
        return denied[0].mode == "ask"

    def _let_through(self, verdict: Verdict) -> Verdict:
        if not verdict.rulings and not (verdict.risk and verdict.risk.saved_first()):
            return verdict
        with IfPossible():
            self._graduate(verdict.rulings)
        blocking = modes.blocking(verdict.rulings)
        if blocking:
            with IfPossible():
                self._spend_passes(blocking, verdict.subject)
                self._ask_again(verdict)
        for ruling in blocking:
            if ruling.mode == "ask" and not self._can_ask:
                ruling.mode = "deny"
        was_promised = bool(self._spent and self._spent.get("undoable"))
        snapshot = snapshots.take(
            verdict, blocking, self._call, self._recording.command, was_promised=was_promised
        )
        verdict = verdict.revised()
        verdict.snapshot = snapshots.shared_id(snapshot, self._use) if snapshot else None
        return verdict

    def record(self, verdict: Verdict) -> None:
        """Write the final verdict to history, and give a blocked one its code."""
        savings = self._recording.savings(verdict, self._saved) if verdict.decision != "deny" else []
        if savings and self._use.claim("saved"):
            self._recording.add_savings(savings)
        if not deciding_rulings(verdict):
            return
        faults = self._recording.faults(verdict)
        blocking = modes.blocking(verdict.rulings)
        if verdict.blocked and not (_refusing(blocking, "allow-once") and _refusing(blocking, "session")):
            with IfPossible():
                verdict.code = self._remember(verdict, faults["command"])
                self._note_way_through(verdict)
        if turn := verdict.subject.turn:
            with IfPossible():
                if verdict.decision == "deny" and verdict.risk and (paths := verdict.risk.paths_at_stake()):
                    turn.hold(paths)
                elif self._spent:
                    turn.release()
        if self._use.claim("blocked" if verdict.blocked else "ran"):
            self._recording.add_verdict(verdict, faults)

    def record_unguarded(self, verdict: Verdict, way: str, when: float) -> None:
        """A call that runs because dcg is off, with what would have stopped it."""
        if self._use.claim("ran"):
            self._recording.add_bypass(verdict, way, when)

    def _note_way_through(self, verdict: Verdict) -> None:
        blocking = modes.blocking(verdict.rulings)
        limits, verdict.needs_session = _limits(blocking), _refusing(blocking, "allow-once")
        if verdict.subject.turn and "self" not in limits:
            verdict.way_through = "reply"
        if verdict.subject.turn and self._can_ask and not limits and not verdict.needs_session:
            verdict.way_through = "ask"

    def _graduate(self, rulings: Sequence[Ruling]) -> None:
        response = self._settings["response"]
        if response["mode"] in (None, "paranoid") or modes.is_observing(self._settings["policy"]):
            return
        from dcg.policy.enforce.graduation import Repeats

        warnings = [ruling for ruling in rulings if ruling.mode == "warn"]
        session = f"{self._call.agent} {self._session}"
        repeats = {
            r.rule_id: Repeats(response, self._state_dir, r.rule_id, session, self._use.id) for r in warnings
        }
        next_modes = {rule_id: counted.next_mode() for rule_id, counted in repeats.items()}
        for ruling in warnings:
            ruling.mode = next_modes[ruling.rule_id]
            if ruling.mode != "warn":
                ruling.reason += (
                    f" dcg has warned of this before, and its response mode is {response['mode']}."
                )
        for counted in repeats.values():
            counted.count()

    def _spend_passes(self, blocking: list[Ruling], subject: Subject) -> None:
        receipt = self._use.path("pass")
        if not self._passes.any_granted() and not os.path.exists(receipt):
            return
        agent, session = self._call.agent, self._session
        command_hash, allows = self._command_hash(), self._passes.allows_in_session
        allowed = {
            r
            for r in blocking
            if session
            and r.rule.permits("session")
            and allows(agent, session, r.finding, command_hash, subject)
        }
        rest = [ruling for ruling in blocking if ruling not in allowed]
        if rest and not _refusing(rest, "allow-once"):
            self._spent = self._passes.use_once(
                command_hash,
                self._finding_hashes(rest),
                receipt,
                self._targets(rest),
                self._uses(rest, subject),
            )
        for ruling in blocking:
            if ruling in allowed:
                ruling.excuse = Excuse("allowed for this session", "session")
            elif self._spent:
                ruling.excuse = Excuse("allowed once", "allow-once")

    def _remember(self, verdict: Verdict, masked: str) -> str:
        blocking = modes.blocking(verdict.rulings)
        parts = list({ruling.finding.invocation.text: ruling for ruling in blocking}.values())
        return self._passes.remember(
            {
                "seal": self._command_hash(),
                "findings": self._finding_hashes(blocking),
                "rules": list(dict.fromkeys(ruling.rule_id for ruling in blocking)),
                "limits": _limits(blocking),
                "uses": self._uses(blocking, verdict.subject),
                "asked_in": self._use.id if verdict.decision == "ask" else None,
                "reason": blocking[0].reason,
                "command": masked,
                "parts": [
                    self._recording.masked(one.finding.invocation.text, one) for one in parts[:_PARTS_KEPT]
                ],
                "targets": self._targets(blocking),
                "covers": self._coverage(blocking, verdict.subject),
                "masking": MASKING,
                "obstacle": verdict.obstacle and verdict.masked_addresses(verdict.obstacle),
                "shell": next(iter(self._call.shells), "bash"),
                "cwd": self._call.cwd,
                "agent": self._call.agent,
                "session": self._session,
            }
        )

    def _targets(self, rulings: list[Ruling]) -> list[str]:
        """A script may change its client's host, and leave its statements as they were."""
        invocations = (ruling.finding.invocation for ruling in _one_per_invocation(rulings))
        return sorted({self._passes.keyed_hash(one.hops, one.target_parts) for one in invocations})

    def _uses(self, rulings: list[Ruling], subject: Subject) -> list[str]:
        """Each invocation on its target, whatever else its line holds that cannot change the loss."""
        uses = []
        for ruling in rulings:
            finding, invocation = ruling.finding, ruling.finding.invocation
            destination, path = Destination(finding, subject), finding.target and finding.target.path
            is_known = destination.is_known and all(word.is_known for word in invocation.argv)
            is_whole = is_known and invocation.directory and not invocation.is_guess and invocation.argv
            words: list[object] = [list(invocation.argv), invocation.environment, invocation.directory, path]
            if invocation.program == "rm" and path and path.is_known and invocation.host == "local":
                words = [os.path.normpath(path)]
            place = [
                destination.parts,
                [] if path else invocation.target_parts,
                subject.bearing_on(invocation),
            ]
            line = "" if is_whole and self._call.command is not None else self._command_hash()
            uses.append(self._passes.keyed_hash(ruling.rule_id, words, place, line))
        return uses

    def _coverage(self, blocking: list[Ruling], subject: Subject) -> list[Coverage]:
        def masked(text: str) -> str:
            return self._recording.masked(text, blocking[0])

        findings = (ruling.finding for ruling in blocking)
        return self._passes.coverage(findings, subject, self._command_hash(), masked)

    def _command_hash(self) -> str:
        call = self._call
        if call.command is not None:
            return self._passes.keyed_hash(call.command, real_path(call.cwd))
        return self._passes.keyed_hash(call.tool, self._adapter.tool_input(call), real_path(call.cwd))

    def _finding_hashes(self, rulings: list[Ruling]) -> list[str]:
        """A script may change between a denial and its pass, and with it what the same command does."""
        found = {(r.rule_id, tuple(r.finding.invocation.argv)) for r in _one_per_invocation(rulings)}
        return [self._passes.keyed_hash(rule_id, list(argv)) for rule_id, argv in found]


def _refusing(rulings: list[Ruling], exception: str) -> bool:
    return not all(ruling.rule.permits(exception) for ruling in rulings)


def _limits(rulings: list[Ruling]) -> list[str]:
    limits = {ruling.rule.enforces for ruling in rulings if ruling.rule.is_deliberate}
    return sorted(filter(None, limits - {"approval"}))


def _one_per_invocation(rulings: list[Ruling]) -> list[Ruling]:
    return list({(ruling.rule_id, ruling.finding.invocation.index): ruling for ruling in rulings}.values())
