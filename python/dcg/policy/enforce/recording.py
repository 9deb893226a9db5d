"""The rows of history for one hook call, and the masked form in which its command is stored."""

from __future__ import annotations

from dcg.history.recorder import Recorder
from dcg.history.spool import IN_PART
from dcg.policy import account, modes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from dcg import _core
    from dcg.model.ruling import Ruling
    from dcg.model.settings import Settings
    from dcg.policy.verdict import Verdict

    Fields = dict[str, object]
    Saved = tuple[str, str, dict[str, int]]
    """A snapshot of what an ordinary command takes, with the words and the amounts of that loss."""


def deciding_rulings(verdict: Verdict) -> list[Ruling]:
    """Those that history names: the ones that stand, or else the ones that an exception let through."""
    excepted = _excepted(verdict)
    return [*verdict.rulings] if verdict.blocked or not excepted else excepted


class Recording:
    def __init__(
        self,
        database: _core.Database,
        settings: Settings,
        state_dir: str,
        profile: str,
        call: _core.Call,
        session: str | None,
    ) -> None:
        self._database = database
        self._history = Recorder(settings, state_dir, database)
        agent = settings["agents"].get(profile)
        self._origin: Fields = {
            "cwd": call.cwd,
            "agent": call.agent,
            "trust_level": agent["trust_level"] if agent else "medium",
            "session": session,
        }
        self.command = " ".join([call.tool, *call.edits]) if call.command is None else call.command

    def masked(self, text: str, ruling: Ruling) -> str:
        """Text from the part of the command that the ruling is on."""
        return self._history.stored_part(text, self.command, ruling.span)

    def faults(self, verdict: Verdict) -> dict[str, Any]:
        """The fields for the command, with its parts that are at fault."""
        rulings = [*deciding_rulings(verdict), *verdict.rulings, *_excepted(verdict)]
        return self._history.stored_faults(*account.faults_of(verdict, rulings, self.command, self._database))

    def add_verdict(self, verdict: Verdict, faults: Mapping[str, object]) -> None:
        ruling = deciding_rulings(verdict)[0]
        loss = self._history.stored_loss(*account.loss_of(verdict, ruling))
        self._append(ruling, {**faults, **loss, **_snapshot_fields(verdict)})

    def savings(self, verdict: Verdict, saved: Saved | None) -> list[Fields]:
        """The snapshots that no finding's row names: of what an ordinary command or a script takes."""
        rows: list[Fields] = []
        if saved:
            snapshot, words, amounts = saved
            rows.append({"snapshot": snapshot, **self._history.stored_loss(words, amounts)})
        if verdict.snapshot and not deciding_rulings(verdict):
            rows.append({"detail": "dcg took a snapshot before a script ran.", **_snapshot_fields(verdict)})
        return rows

    def add_savings(self, rows: list[Fields]) -> None:
        for row in rows:
            self._append(None, {"event": "saved", **self._stored_command(None), **row})

    def add_bypass(self, verdict: Verdict, way: str, when: float) -> None:
        ruling = next(iter(verdict.rulings), None)
        fields = {"event": "bypass", "outcome": "allow", "allowed_by": way, "would_block": verdict.blocked}
        self._append(ruling, {**self._stored_command(ruling), **fields, "time": when})

    def _stored_command(self, ruling: Ruling | None) -> Fields:
        command, (start, end) = self._history.stored_form(self.command, ruling.span if ruling else (0, 0))
        return {"command": command, "span_start": start, "span_end": end}

    def _append(self, ruling: Ruling | None, others: Mapping[str, object]) -> None:
        fields = dict(self._origin)
        if ruling:
            fields |= {
                "outcome": "allow" if ruling.excuse else ruling.mode,
                "rule_id": ruling.rule_id,
                "severity": ruling.severity,
                "invocation": self.masked(ruling.finding.invocation.text, ruling),
                "would_block": ruling.rule.usual_mode in modes.BLOCKING,
                "allowed_by": ruling.excuse.ground if ruling.excuse else None,
                "target": self.masked(str(ruling.target), ruling) if ruling.target else None,
            }
        self._history.append({**fields, **others})


def _excepted(verdict: Verdict) -> list[Ruling]:
    return [
        ruling for ruling in verdict.excused if ruling.is_excused_by("allow-once", "session", "allowlist")
    ]


def _snapshot_fields(verdict: Verdict) -> Fields:
    if not verdict.snapshot or verdict.decision == "deny":
        return {}
    in_part = {"detail": f"{IN_PART}the loss is in the snapshot"} if verdict.obstacle else {}
    return {"snapshot": verdict.snapshot, **in_part}
