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

    def registered(self) -> list[entries.Entry]:
        return entries.find(SettingsFile.read(self.hook_file), self.agent.slots[0])

    def can_grant(self) -> bool:
        return True

    @abstractmethod
    def problem(self) -> str | None:
        """Why the agent would skip the hook."""

    @abstractmethod
    def step(self) -> str:
        """How the user grants trust in the agent itself."""

    @abstractmethod
    def grant(self, command: str) -> str | None:
        """Trust this command and no other. Gives the record's new text, unless the agent writes that."""

    @abstractmethod
    def withdrawn(self, record: SettingsFile) -> str | None:
        """The record's text without the consent; None if it holds none."""
