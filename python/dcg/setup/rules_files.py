"""The files of instructions that agents read: stating the boundary in them, and measuring them."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from dcg import agents
from dcg.setup.plan import Plan

_LINE = "- Ask before force pushes, hard resets, forced cleans and branch deletion. <!-- dcg -->"
_SHARED = "AGENTS.md"

_RESTRAINT = re.compile(r"\b(ask|never|not|don't|no|confirm\w*|approv\w+|permission|forbid\w*|avoid)\b", re.I)
_SUBJECTS = {
    "force pushes": r"force[- ]?push|push\b.{0,30}(--force|-f\b)",
    "hard resets": r"hard[- ]reset|reset\b.{0,10}--hard",
    "forced cleans": r"forced?[- ]clean|git clean|clean -\w*f",
    "branch deletion": r"branch(es)?[- ](deletion|-D|--delete)|delet\w+ (\w+ )?branch",
}


def add_boundary(plan: Plan, project: Path, chosen: Sequence[agents.Adapter]) -> None:
    present = _main_files(project)
    new = chosen[0].rules_file if len(chosen) == 1 and chosen[0].needs_rules_file else _SHARED
    for path in present or [project / new]:
        text = plan.read(path)
        imports_shared = project / _SHARED in present and re.search(r"@(\./)?AGENTS\.md", text)
        if unstated(text) and not (imports_shared and path.name != _SHARED):
            plan.append_line(path, _LINE)


def remove_boundary(plan: Plan, project: Path) -> None:
    for path in _main_files(project):
        plan.remove_line(path, _LINE)


def found(project: Path) -> list[Path]:
    """The project's, and then the user's."""
    names = [name for agent in agents.alphabetical() for name in agent.other_rules_files]
    ours = [path for name in names if not name.startswith("~") for path in sorted(project.glob(name))]
    users = [Path(name).expanduser() for name in names if name.startswith("~")]
    return _distinct(_main_files(project) + ours + users)


def unstated(text: str) -> list[str]:
    """The parts of the boundary that no paragraph forbids or asks about."""
    # A list belongs to the sentence or heading before it.
    paragraphs = [part for part in re.split(r"\n\s*\n(?!\s*([-*+]|\d+\.) )", text) if part]
    restraining = "\n".join(filter(_RESTRAINT.search, paragraphs))
    return [name for name, pattern in _SUBJECTS.items() if not re.search(pattern, restraining, re.I)]


def tokens(text: str) -> int:
    """An estimate, at four bytes a token."""
    return -(-len(text.encode()) // 4)


def repeated_lines(text: str) -> list[str]:
    """Lines of at least three words that occur more than once."""
    lines = (" ".join(line.lstrip("-*+# \t").lower().split()) for line in text.splitlines())
    return [line for line, count in Counter(lines).items() if count > 1 and len(re.findall(r"\w+", line)) > 2]


def _main_files(project: Path) -> list[Path]:
    own = (agent.rules_file for agent in agents.alphabetical() if agent.rules_file)
    return _distinct([project / name for name in (_SHARED, *own)])


def _distinct(paths: list[Path]) -> list[Path]:
    """Those that exist, with one name for each file."""
    first: dict[Path, Path] = {}
    for path in filter(Path.is_file, paths):
        first.setdefault(path.resolve(), path)
    return list(first.values())
