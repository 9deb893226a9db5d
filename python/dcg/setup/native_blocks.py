"""The native rules that still block a command after dcg has been told to let it through."""

import re
from collections.abc import Collection
from contextlib import suppress
from fnmatch import fnmatchcase

from dcg import agents
from dcg.agents.native_rules import NativeRule, PermissionLists
from dcg.errors import DcgError
from dcg.model.rule import as_list
from dcg.packs.library import builtin_packs, rules_by_id
from dcg.setup.native_rules import syntax_of
from dcg.setup.workspace import Workspace


def still_blocking(folder: str, commands: Collection[str] | None = None) -> list[str]:
    """A line for each native rule in force in this folder; given commands, for those that they may meet."""
    root = Workspace(folder).root
    lines = []
    for agent in (agent for agent in agents.alphabetical() if agent.native_rules):
        syntax = syntax_of(agent)
        names = agent.files if isinstance(syntax, PermissionLists) else [agent.native_rules_file]
        for path in dict.fromkeys(agent.locate(name, root) for name in names):
            with suppress(DcgError, ValueError):
                lines += [
                    f"{agent.name} still {'denies' if rule.decision == 'deny' else 'asks about'} "
                    f"`{rule.command}` by its own rule in {path}."
                    for rule in syntax.read(path)
                    if commands is None or any(_meets(rule, command) for command in commands)
                ]
    return lines


def commands_of(rule_id: str) -> list[str]:
    """Commands that a rule of dcg's, or every rule of `pack:*`, is known to block."""
    packs = [*builtin_packs(), *Workspace().config.packs]
    rules = [rule for pack in packs for name, rule in rules_by_id(pack).items() if fnmatchcase(name, rule_id)]
    operations = (rule.get("guard", {}).get("operation") for rule in rules)
    examples = [command for rule in rules for command in as_list(rule.get("blocks", []))]
    return examples + [f"git {operation}" for operation in operations if operation]


def _meets(rule: NativeRule, command: str) -> bool:
    start = ".*".join(map(re.escape, rule.command.split("*")))
    return bool(re.search(rf"(^|[;&|(\n/])\s*{start}(?![\w-])", command))
