"""An agent's record of the user's consent to dcg's hook."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from dcg.agents import entries
from dcg.agents.profile import Profile
from dcg.agents.settings_file import SettingsFile


@dataclass
class Trust(ABC):
    agent: Profile
    hook_file: Path
    project: Path
    in_project: bool

    @property
    def record(self) -> Path:
        """The file that holds the consent."""
        return self.agent.locate(self.agent.trust_files[0], self.project)

    def registered(self) -> list[tuple[str, entries.Entry]]:
        """dcg's entries, each with its event."""
        file = SettingsFile.read(self.hook_file)
        return [(slot.keys[-1], entry) for slot in self.agent.slots for entry in entries.find(file, slot)]

    def problem(self) -> tuple[str, str] | None:
        """The first event on which the agent would skip a registered hook, and why."""
        events = dict.fromkeys(event for event, _ in self.registered()) or self.agent.slots[0].keys[-1:]
        return next(((event, cause) for event in events if (cause := self.problem_with(event))), None)

    def can_grant(self) -> bool:
        return True

    @abstractmethod
    def problem_with(self, event: str) -> str | None:
        """Why the agent would skip the hook on this event."""

    @abstractmethod
    def step(self) -> str:
        """How the user grants trust in the agent itself."""

    @abstractmethod
    def grant(self, commands: dict[str, str]) -> str | None:
        """Trust each event's command and no other. Gives the new record, unless the agent writes that."""

    @abstractmethod
    def withdrawn(self, record: SettingsFile) -> str | None:
        """The record's text without the consent; None if it holds none."""
