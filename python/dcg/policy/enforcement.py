"""What only a real hook call does: count repeats, spend passes, hand out codes and write history.

Each of these keeps state on disk. When that fails, the verdict stays what policy made it.
"""

from __future__ import annotations

import os

from dcg.files import IfPossible
from dcg.history.spool import Spool
from dcg.policy import modes, snapshots
from dcg.policy.passes import Passes
from dcg.policy.tool_use import ToolUse
from dcg.policy.verdict import Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from dcg import _core
    from dcg.agents import Adapter
    from dcg.policy.verdict import Ruling

_PARTS_KEPT = 10


class Enforcement:
    def __init__(
        self, settings: dict[str, Any], state_dir: str, profile: str, call: _core.Call, adapter: Adapter
    ) -> None:
        self._settings = settings
        self._state_dir = state_dir
        self._profile = profile
        self._call = call
        self._session = adapter.session(call)
        self._can_ask = adapter.can_ask(call)
        self._passes = Passes(state_dir)
        self._spent: dict[str, Any] | None = None
        self._spool = Spool(settings["history"], state_dir)
        self._adapter = adapter
        self._known_use: ToolUse | None = None

    @property
    def _use(self) -> ToolUse:
        def seal(*parts: object) -> str:
            return self._passes.seal(self._seal(), *parts)

        if self._known_use is None:
            self._known_use = ToolUse(self._state_dir, self._call, self._adapter, seal)
        return self._known_use

    def settle(self, verdict: Verdict) -> Verdict:
        """The verdict after repeats, passes and its snapshot. `Ruling.passed` marks a pass."""
        if not verdict.rulings:
            return verdict
        with IfPossible():
            self._graduate(verdict.rulings)
        blocking = [ruling for ruling in verdict.rulings if ruling.mode in modes.BLOCKING]
        if blocking:
            with IfPossible():
                self._spend_passes(blocking)
        for ruling in blocking:
            if ruling.mode == "ask" and not self._can_ask:
                ruling.mode = "deny"
        was_promised = bool(self._spent and self._spent.get("undoable"))
        snapshot = snapshots.take(verdict, blocking, self._call, self._command(), was_promised=was_promised)
        passed = [ruling for ruling in verdict.rulings if ruling.passed]
        standing = [ruling for ruling in verdict.rulings if not ruling.passed]
        settled = Verdict(
            standing,
            [*passed, *verdict.excused],
            verdict.analysis,
            verdict.risk,
            verdict.is_blocked,
            shells=verdict.shells,
        )
        settled.snapshot = snapshots.shared_id(snapshot, self._use) if snapshot else None
        return settled

    def record(self, verdict: Verdict) -> None:
        """Write the final verdict to history, and give a blocked one its code."""
        excepted = [ruling for ruling in verdict.excused if ruling.passed or ruling.entry]
        deciding = verdict.rulings if verdict.blocked or not excepted else excepted
        if not deciding:
            return
        ruling = deciding[0]
        command, span = self._spool.stored_form(self._command(), ruling.span)
        if verdict.blocked:
            with IfPossible():
                verdict.code = self._remember(verdict, command)
        if not self._use.claim("blocked" if verdict.blocked else "ran"):
            return
        profile = self._settings["agents"].get(self._profile, {})
        self._spool.append(
            {
                "outcome": "allow" if ruling.excuse else ruling.mode,
                "rule_id": ruling.rule_id,
                "severity": ruling.severity,
                "command": command,
                "span_start": span[0],
                "span_end": span[1],
                "invocation": self._stored_part(ruling),
                "cwd": self._call.cwd,
                "agent": self._call.agent,
                "trust_level": profile.get("trust_level", "medium"),
                "session": self._session,
                "would_block": modes.usual_mode(ruling.rule) in modes.BLOCKING,
                "allowed_by": ruling.passed or ("allowlist" if ruling.entry else None),
            }
        )

    def _graduate(self, rulings: Sequence[Ruling]) -> None:
        response = self._settings["response"]
        if response["mode"] in (None, "paranoid") or modes.is_observing(self._settings["policy"]):
            return
        from dcg.policy.graduation import Repeats

        warnings = [ruling for ruling in rulings if ruling.mode == "warn"]
        session = f"{self._call.agent} {self._session}"
        repeats = {
            r.rule_id: Repeats(response, self._state_dir, r.rule_id, session, self._use.id) for r in warnings
        }
        next_modes = {rule_id: counted.next_mode() for rule_id, counted in repeats.items()}
        for ruling in warnings:
            ruling.mode = next_modes[ruling.rule_id]
            if ruling.mode != "warn":
                ruling.add_reason(
                    f"dcg has warned of this before, and its response mode is {response['mode']}."
                )
        for counted in repeats.values():
            counted.count()

    def _spend_passes(self, blocking: list[Ruling]) -> None:
        receipt = self._use.path("pass")
        if not self._passes.any_granted() and not os.path.exists(receipt):
            return
        agent, session = self._call.agent, self._session
        rules = {ruling.rule_id for ruling in blocking}
        allowed = {rule for rule in rules if session and self._passes.allows_in_session(agent, session, rule)}
        rest = [ruling for ruling in blocking if ruling.rule_id not in allowed]
        if rest:
            self._spent = self._passes.use_once(self._seal(), self._finding_seals(rest), receipt)
        for ruling in blocking:
            if ruling.rule_id in allowed:
                ruling.passed, ruling.excuse = "session", "allowed for this session"
            elif self._spent:
                ruling.passed, ruling.excuse = "allow-once", "allowed once"

    def _remember(self, verdict: Verdict, masked: str) -> str:
        blocking = [ruling for ruling in verdict.rulings if ruling.mode in modes.BLOCKING]
        parts = list({ruling.finding.invocation.text: ruling for ruling in blocking}.values())
        limits = {modes.limit_kind(ruling.rule_id, ruling.rule) for ruling in blocking}
        return self._passes.remember(
            {
                "seal": self._seal(),
                "findings": self._finding_seals(blocking),
                "rules": list(dict.fromkeys(ruling.rule_id for ruling in blocking)),
                "limits": sorted(filter(None, limits - {"approval"})),
                "reason": blocking[0].reason,
                "command": masked,
                "parts": [self._stored_part(ruling) for ruling in parts[:_PARTS_KEPT]],
                "obstacle": verdict.obstacle,
                "shell": next(iter(self._call.shells), "bash"),
                "cwd": self._call.cwd,
                "agent": self._call.agent,
                "session": self._session,
            }
        )

    def _stored_part(self, ruling: Ruling) -> str:
        return self._spool.stored_part(ruling.finding.invocation.text, self._command(), ruling.span)

    def _command(self) -> str:
        call = self._call
        return " ".join([call.tool, *call.edits]) if call.command is None else call.command

    def _seal(self) -> str:
        call = self._call
        if call.command is not None:
            return self._passes.seal(call.command, os.path.realpath(call.cwd))
        return self._passes.seal(call.tool, self._adapter.tool_input(call), os.path.realpath(call.cwd))

    def _finding_seals(self, rulings: list[Ruling]) -> list[str]:
        """A script may change between a denial and its pass, and with it what the same command does."""
        found = {(r.rule_id, tuple(r.finding.invocation.argv)) for r in _one_per_invocation(rulings)}
        return [self._passes.seal(rule_id, list(argv)) for rule_id, argv in found]


def _one_per_invocation(rulings: list[Ruling]) -> list[Ruling]:
    return list({(ruling.rule_id, ruling.finding.invocation.index): ruling for ruling in rulings}.values())
