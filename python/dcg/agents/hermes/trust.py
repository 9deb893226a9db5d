"""Hermes runs a hook only once its exact command is approved. With no terminal it skips it in silence."""

from dcg.agents.entries import starts_dcg
from dcg.agents.settings_file import SettingsFile
from dcg.agents.trust import Trust

_EVENT = "pre_tool_call"


class Approvals(Trust):
    def problem(self) -> str | None:
        registered = {entry.command for entry in self.registered()}
        approved = set(_approved(SettingsFile.read(self.record)).values())
        if SettingsFile.read(self.hook_file).get(["hooks_auto_accept"]) is True or registered & approved:
            return None
        return "the hook is untrusted, and Hermes skips it when it has no terminal to ask on"

    def step(self) -> str:
        return "Start `hermes` on a terminal, and approve dcg's hook."

    def grant(self, command: str) -> str:
        record = SettingsFile.read(self.record)
        record.append(["approvals"], {"event": _EVENT, "command": command})
        return record.text

    def withdrawn(self, record: SettingsFile) -> str | None:
        for index in reversed(approved := _approved(record)):
            record.delete(("approvals", index))
        return record.text if approved else None


def _approved(record: SettingsFile) -> dict[int, str]:
    return {
        index: approval["command"]
        for index, approval in record.tables(["approvals"])
        if approval.get("event") == _EVENT and starts_dcg(approval.get("command"))
    }
