"""An agent's own permission rules, which match the start of a command."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from dcg.agents.settings_file import SettingsFile

REASONS = {"deny": "The user has banned this command.", "ask": "This command needs the user's approval."}


@dataclass(frozen=True)
class NativeRule:
    decision: str
    """`deny` or `ask`."""
    command: str
    everywhere: bool = False
    """Whether it holds in every repository."""


class Syntax(Protocol):
    """Unless this is `PermissionLists`, the rules go in a file that is dcg's alone."""

    def write(self, rule: NativeRule) -> str:
        """Empty for a rule that the agent cannot take."""

    def read(self, path: Path) -> Iterator[NativeRule]: ...


class PermissionLists:
    """Lists such as `permissions.deny` among the user's other settings."""

    def write(self, rule: NativeRule) -> str:
        return f"Bash({rule.command} *)"

    def read(self, path: Path) -> Iterator[NativeRule]:
        file = SettingsFile.read(path)
        for decision in REASONS:
            for text in listed if isinstance(listed := file.get(("permissions", decision)), list) else ():
                if found := re.fullmatch(r"Bash\((.+?)(?:[ :]\*)?\)", str(text)):
                    yield NativeRule(decision, found[1])
