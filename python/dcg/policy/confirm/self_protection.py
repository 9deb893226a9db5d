"""The rules of `core.self` match broadly. This keeps only what would really disarm the guard."""

from __future__ import annotations

import os

from dcg import _core, agents
from dcg.errors import DcgError
from dcg.files import holds, read_text
from dcg.words import UNKNOWN, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg.model.rule import HarmlessCall
    from dcg.model.ruling import Ruling
    from dcg.policy.subject import Subject

_REMOVALS = ("delete", "delete-tree", "move", "permissions")
_SECONDS_TO_SEARCH = 1
_PREFIX = "DCG_"
_DISARMING = (_PREFIX, "DCG OFF", "DCG ALLOW", "DCG TRUST", "DCG UNINSTALL")


def disarms(ruling: Ruling, subject: Subject, rulings: list[Ruling]) -> bool:
    finding, check = ruling.finding, ruling.rule.confirm
    target = finding.target
    if finding.invocation.host != "local":
        return False
    if check == "subcommand":
        return not _is_harmless(finding.invocation.argv[1:], ruling.rule.harmless)
    if target is None:
        return True
    if target.kind == "critical" and target.effect == "delete-tree" and _is_reported(target, rulings):
        return False
    if finding.invocation.program == "chown" and _is_own_user(finding.invocation.operands[0]):
        return False
    if check == "hook-settings":
        return _changes_hook(target, subject, rulings)
    return check != "startup-file" or _adds_variable(target, subject)


def _is_own_user(owner: str) -> bool:
    """Taking files back with `chown -R "$USER"` takes nothing from dcg."""
    return owner.partition(":")[0] in (UNKNOWN, os.path.basename(os.path.expanduser("~")))


def _is_harmless(arguments: list[Word], harmless: Sequence[HarmlessCall]) -> bool:
    """Whether a call of dcg with these arguments is marked as one that an agent may make."""
    while arguments and arguments[0].startswith("-"):
        arguments = arguments[2 if arguments[0] == "--agent" else 1 :]
    if not arguments:
        return True
    is_known = all(word.is_known and "*" not in word for word in arguments)
    for entry in harmless:
        words = entry["command"].split()
        rest = arguments[len(words) :]
        if arguments[: len(words)] != words or (entry.get("alone") and rest):
            continue
        if "unless" not in entry or (is_known and set(entry["unless"]).isdisjoint(rest)):
            return True
    return False


def _is_reported(target: _core.Target, rulings: list[Ruling]) -> bool:
    """Deleting the home folder takes dcg with it, but is first of all that: its own rule decides."""
    others = (other.finding.target for other in rulings if other.rule.enforces != "self")
    return any(other is not None and other.path == target.path for other in others)


def _changes_hook(target: _core.Target, subject: Subject, rulings: list[Ruling]) -> bool:
    if not target.path.is_known or (target.is_glob and target.effect not in _REMOVALS):
        return True
    if target.effect in _REMOVALS:
        return any(_differs(file, "") for path in _removed(target) for file in _files_at(path))
    writes = [other.finding.target for other in rulings if other.rule.confirm == "hook-settings"]
    is_only_write = sum(write is not None and write.path == target.path for write in writes) == 1
    after = _text_after(target, subject) if is_only_write else None
    return after is None or not Word(after).is_known or _differs(target.path, after)


def _removed(target: _core.Target) -> list[str]:
    """A search that takes too long to follow is taken to remove all where it starts."""
    found = target.pattern.expand(_SECONDS_TO_SEARCH)
    return [target.pattern.base or ""] if found is None else found


def _differs(path: str, after: str) -> bool:
    before = _present_text(path)
    return before is None or agents.guard_settings(path, before) != agents.guard_settings(path, after)


def _files_at(path: str) -> list[str]:
    """The settings files that are at a path, or in the folder there."""
    if not os.path.isdir(path):
        return [path] if os.path.exists(path) else []
    candidates = set()
    for pattern in agents.settings_files():
        if pattern.startswith("**/"):
            parts = pattern.split("/")[1:]
            candidates |= {os.path.join(path, *parts[start:]) for start in range(len(parts))}
        elif holds(path, file := os.path.expanduser(pattern)):
            candidates.add(file)
    return sorted(filter(os.path.isfile, candidates))


def _adds_variable(target: _core.Target, subject: Subject) -> bool:
    after = _text_after(target, subject)
    if after is None or not Word(after).is_known:
        # Some of the new text cannot be seen, so the call itself must not mention a variable.
        call = subject.call
        said = subject.command
        if call and call.edits:
            said = _core.to_json(agents.adapter(call.agent).tool_input(call))
        if _PREFIX in said or any(
            _PREFIX in word for step in subject.whole().invocations for word in step.argv
        ):
            return True
    before = _present_text(target.path) or ""
    return not _variable_lines(after or "") <= _variable_lines(before)


def _variable_lines(text: str) -> set[str]:
    lines = (line.strip() for line in text.splitlines())
    return {
        line
        for line in lines
        if any(mark in line.upper() for mark in _DISARMING) and not line.startswith("#")
    }


def _text_after(target: _core.Target, subject: Subject) -> str | None:
    """What the file would hold, as far as that is known."""
    if (call := subject.call) and call.edits:
        before = _present_text(target.path)
        return None if before is None else agents.adapter(call.agent).edited(call, target.path, before)
    return subject.whole().written.get(target.path) if target.effect in ("overwrite", "append") else None


def _present_text(path: str) -> str | None:
    try:
        return read_text(path) if os.path.isfile(path) else None if os.path.exists(path) else ""
    except (OSError, DcgError):
        return None
