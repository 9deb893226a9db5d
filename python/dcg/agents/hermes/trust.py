"""Hermes runs a hook only once its exact command is approved. With no terminal it skips it in silence."""

from dcg.agents.entries import starts_dcg
from dcg.agents.settings_file import SettingsFile
from dcg.agents.trust import Trust


class Approvals(Trust):
    def problem_with(self, event: str) -> str | None:
        registered = {(event, entry.command) for on, entry in self.registered() if on == event}
        approved = set(_approved(SettingsFile.read(self.record)).values())
        if SettingsFile.read(self.hook_file).get(["hooks_auto_accept"]) is True or registered & approved:
            return None
        return "the hook is untrusted, and Hermes skips it when it has no terminal to ask on"

    def step(self) -> str:
        return "Start `hermes` on a terminal, and approve dcg's hook."

    def grant(self, commands: dict[str, str]) -> str:
        record = SettingsFile.read(self.record)
        for event, command in commands.items():
            if (event, command) not in _approved(record).values():
                record.append(["approvals"], {"event": event, "command": command})
        return record.text

    def withdrawn(self, record: SettingsFile) -> str | None:
        for index in reversed(approved := _approved(record)):
            record.delete(("approvals", index))
        return record.text if approved else None


def _approved(record: SettingsFile) -> dict[int, tuple[str, str]]:
    return {
        index: (str(approval.get("event")), approval["command"])
        for index, approval in record.tables(["approvals"])
        if starts_dcg(approval.get("command"))
    }
