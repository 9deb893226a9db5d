"""Finding dcg's entries in an agent's settings."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from dcg.agents.profile import Profile, Slot
from dcg.agents.settings_file import SettingsFile, Table
from dcg.errors import DcgError

_COMMAND_KEYS = ("command", *(("powershell", "bash") if os.name == "nt" else ("bash", "powershell")), "exec")

# A command that does nothing but start dcg: as installed, as typed by hand, or as 0.4.1 left it.
_STARTS_DCG = re.compile(
    r"""(?:command\ -v\ dcg\ .*;\ exec\ |command\ -v\ dcg\ >/dev/null\ &&\ |&\ |python3?\ )?
        (?:["'][^;|]*[/\\]|["']|(?:[^\s;|&]|\\\ )*[/\\])?
        dcg(?:\.exe|-pre-shell\.py)?["']?
        (?:\ +--agent[\ =][\w-]+)?(?:\ --turn)?
        (?:;\ exit\ \$LASTEXITCODE|(?:;|\ \|\|)\ exit\ 0)?""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Entry:
    keys: tuple[str | int, ...]
    """The way to the handler."""
    matcher: object
    handler: Table

    @property
    def command(self) -> str:
        return next(str(self.handler[key]) for key in _COMMAND_KEYS if key in self.handler)


def starts_dcg(command: object) -> bool:
    return isinstance(command, str) and bool(_STARTS_DCG.fullmatch(command.strip()))


def find(file: SettingsFile, slot: Slot) -> list[Entry]:
    """dcg's handlers in a slot, grouped or not."""
    found = []
    for index, group in file.tables(slot.keys):
        keys: tuple[str | int, ...] = (*slot.keys, index)
        inner = [((*keys, "hooks", at), handler) for at, handler in file.tables((*keys, "hooks"))]
        found += [Entry(way, group.get("matcher"), handler) for way, handler in [(keys, group), *inner]]
    return [entry for entry in found if any(starts_dcg(entry.handler.get(key)) for key in _COMMAND_KEYS)]


def why_ignored(agent: Profile, path: Path, text: str) -> str | None:
    """What would make the agent pass over this whole hook file."""
    try:
        settings = SettingsFile(path, text, comments=agent.comments).settings
    except DcgError as error:
        return str(error)
    for key, value in settings.items() if path.suffix == ".json" else ():
        expected = agent.key_types.get(key, agent.key_types.get("*", object))
        if expected is None or not isinstance(value, expected):
            fault = "the wrong type of value for" if expected else "the key"
            return f"{path} has {fault} {key!r}, which makes {agent.name} ignore the file"
    return None


def switched_off(agent: Profile, file: SettingsFile) -> list[str]:
    """The dotted names of the settings that turn the hook off."""
    return [
        ".".join(keys)
        for keys, off in agent.switches.items()
        if (off in value if isinstance(value := file.get(keys), list) else value == off)
    ]
