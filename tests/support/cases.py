"""Reads the tables in `tests/cases/`. CONTRIBUTING.md describes their syntax."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "cases"

_SETTINGS = ("shell", "packs", "rule", "denied_by", "kind", "source")
_DECISIONS = ("allow", "ask", "deny")
_TWINS = re.compile(r"\{\{([^{}|]*)\|([^{}|]*)\}\}")


@dataclass(frozen=True)
class Case:
    command: str = ""
    decision: str = ""
    shell: str = "bash"
    packs: str = ""
    rule: str = ""
    denied_by: str = ""
    kind: str = ""
    source: str = ""
    files: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    cases: list[Case]
    files: dict[str, str]
    """Those of the first block, which every case has."""


def read_table(path: Path) -> Table:
    cases, shared = [], Case()
    for index, block in enumerate(re.split(r"\n{2,}", path.read_text(encoding="utf-8"))):
        setup = shared
        for keyword, lines in _entries(block):
            if keyword == "file":
                content = "".join(f"{line}\n" for line in lines[1:])
                setup = replace(setup, files=setup.files | {lines[0]: content})
            elif keyword in _SETTINGS:
                setup = replace(setup, **{keyword: " ".join(lines)})
            else:
                cases += _cases(setup, keyword.split("/"), "\n".join(lines))
        if index == 0 and not cases:
            shared = setup
    return Table(cases, shared.files)


def _entries(block):
    """Each keyword, with the rest of its line and the `|` lines beneath."""
    for entry in re.split(r"\n(?!\|)", block):
        if entry and not entry.startswith("#"):
            first, *more = entry.split("\n")
            keyword, _, text = first.partition(" ")
            yield keyword, [_unescaped(line) for line in (text.lstrip(" "), *(line[2:] for line in more))]


def _unescaped(line):
    return re.sub(r"\\u\{(\w+)\}", lambda found: chr(int(found[1], 16)), line)


def _cases(setup, decisions, command):
    if not command or not set(decisions) <= set(_DECISIONS):
        raise ValueError(f"neither a case nor a setting: {'/'.join(decisions)} {command}")
    commands = [command] if len(decisions) == 1 else [_TWINS.sub(side, command) for side in (r"\1", r"\2")]
    ruleless = replace(setup, rule="", denied_by="")
    return [
        replace(ruleless if decision == "allow" else setup, command=text, decision=decision)
        for decision, text in zip(decisions, commands, strict=True)
    ]
