"""The settings that one file, or the environment, gives."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from dcg.config.file import ConfigFile, dotted
from dcg.config.kinds import AGENT_ID, SWITCH, Key, Kind, ListOf, Path, Reading, nearest
from dcg.config.settings import RETIRED_VARIABLES, SETTINGS, TREE, Setting, Table
from dcg.errors import DcgError

# The tables whose keys the user chooses, and how those keys are read.
_TABLE_NAMES: dict[tuple[str, ...], Kind] = {("agents",): AGENT_ID, ("projects",): Path()}


class Assignment(NamedTuple):
    setting: Setting
    key: tuple[str, ...]
    value: Any
    origin: str
    """The file or variable."""


@dataclass(frozen=True)
class Layer:
    name: str
    assignments: list[Assignment]
    warnings: list[str]
    text: str = ""

    def items_of(self, key: str) -> list[Any]:
        """The items that this layer gives for a list setting."""
        return [item for given in self.assignments if given.setting.key == key for item in given.value]


class InvalidLayer(DcgError):
    def __init__(self, message: str, valid_part: Layer) -> None:
        super().__init__(message)
        self.valid_part = valid_part


def read_file_layer(name: str, file: ConfigFile, home: str) -> Layer:
    """Raises InvalidLayer for a value that is not valid: using half of a file could loosen the guard."""
    reading = Reading(os.path.dirname(os.path.abspath(file.path)), home)
    given = [
        Assignment(setting, key, value, file.path)
        for setting, key, value in _walk(file.content, TREE, (), (), reading)
        if value is not None
    ]
    layer = Layer(name, given, file.describe_ignored(reading.ignored), file.text)
    if reading.faults:
        raise InvalidLayer("; ".join(file.describe(*fault) for fault in reading.faults[:5]), layer)
    return layer


def read_environment(variables: Mapping[str, str], home: str) -> Layer:
    reading = Reading("", home)
    given = []
    for setting in SETTINGS:
        if setting.variable and (written := variables.get(setting.variable, "").strip()):
            is_list = isinstance(setting.kind, ListOf)
            raw = [item for item in written.split(",") if item.strip()] if is_list else written
            value = reading.read(setting.kind, raw, (setting.variable,))
            if value not in (None, []):
                given.append(Assignment(setting, tuple(setting.key.split(".")), value, setting.variable))
        if setting.key == "history.enabled":
            off = "DCG_HISTORY_DISABLED"
            if reading.read(SWITCH, variables.get(off) or False, (off,)):
                given.append(Assignment(setting, ("history", "enabled"), False, off))
    if any(key == ("DCG_POLICY_OBSERVE_UNTIL",) for key, _ in reading.faults):
        # Without its end, a trial period would last for ever.
        given = [item for item in given if item.setting.key != "policy.default_mode"]
    warnings = [f"{dotted(key)} is not honoured: {cause}" for key, cause in reading.faults + reading.ignored]
    warnings += [f"{name} is not honoured" for name in sorted(variables) if RETIRED_VARIABLES.fullmatch(name)]
    return Layer("environment", given, warnings)


def _walk(
    content: dict[str, Any], declared: Table, written: Key, key: tuple[str, ...], reading: Reading
) -> Iterator[tuple[Setting, tuple[str, ...], Any]]:
    for name, raw in content.items():
        known = declared.get(name.lower(), declared.get("*"))
        place = (*written, name)
        if raw is None or name == "$schema":
            continue
        if isinstance(known, Setting):
            yield known, (*key, name.lower()), reading.read(known.kind, raw, place)
        elif known is not None and not isinstance(raw, dict):
            reading.faults.append((place, f"expected a table, not {raw!r}"))
        elif key in _TABLE_NAMES:
            if own := reading.read(_TABLE_NAMES[key], name, place):
                yield from _walk(raw, declared["*"], place, (*key, own), reading)
        elif known is not None:
            yield from _walk(raw, known, place, (*key, name.lower()), reading)
        elif isinstance(raw, dict) and not nearest(name, list(declared)):
            yield from _walk(raw, {}, place, key, reading)
        else:
            reading.ignored.append((place, nearest(name, list(declared))))
