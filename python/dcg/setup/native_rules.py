"""The user's bans and approvals, written as an agent's own permission rules.

These match the start of a command and are static: they hold whatever dcg is told later.
"""

import os
from collections.abc import Collection
from pathlib import Path
from pkgutil import resolve_name

from dcg.agents import Adapter
from dcg.agents.native_rules import NativeRule, PermissionLists, Syntax
from dcg.agents.profile import is_in_project
from dcg.agents.settings_file import SettingsFile
from dcg.errors import DcgError
from dcg.model.rule import Rule
from dcg.policy import modes
from dcg.records import read_record, remove_record, write_record
from dcg.setup.plan import Plan
from dcg.setup.workspace import Workspace

_HEADER = (
    "# Written by `dcg init` from dcg's policy. It replaces this file, and `dcg init --undo` removes it.\n"
)

_Added = dict[str, list[list[str]]]
"""For each agent, the decision and the text of the rules that dcg added."""


def syntax_of(agent: Adapter) -> Syntax:
    syntax: Syntax = resolve_name(agent.native_rules)()
    return syntax


def from_policy(workspace: Workspace) -> list[NativeRule]:
    """A rule for each ban or approval that the hook would enforce in this project now."""
    found: dict[str, NativeRule] = {}
    for pack in workspace.config.packs:
        for declared in pack["rules"]:
            rule = Rule(f"{pack['id']}:{declared['name']}", declared)
            limits, mode = rule.guard, modes.mode_of(workspace.config.values, rule)
            if "operation" in limits and mode in ("deny", "ask") and workspace.is_guarded_by(limits):
                command = f"git {limits['operation']}"
                everywhere = not limits.keys() & {"repo_regex", "repository"}
                if command not in found or found[command].decision == "ask":
                    found[command] = NativeRule(mode, command, everywhere)
    return list(found.values())


class NativeRules:
    """Records which rules dcg added, so that it never removes one of the user's."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._record_path = os.path.join(workspace.locations.state_dir, "native-rules.json")
        self._projects: dict[str, _Added] = (read_record(self._record_path) or {}).get("projects", {})
        self._added = self._projects.setdefault(str(workspace.root), {})

    def put(self, plan: Plan, agent: Adapter, rules: Collection[NativeRule]) -> None:
        """Make these the agent's rules from dcg. With none, take out what dcg added."""
        root, syntax = self._workspace.root, syntax_of(agent)
        path = agent.locate(agent.native_rules_file, root)
        if isinstance(syntax, PermissionLists):
            self._put_permissions(plan, agent.id, path, [[it.decision, syntax.write(it)] for it in rules])
            return
        if (text := plan.read(path)) and not text.startswith(_HEADER):
            raise DcgError(f"{path} was not written by dcg; rename it first")
        self._added[agent.id] = [[rule.decision, rule.command] for rule in rules if syntax.write(rule)]
        if body := "".join(map(syntax.write, rules)):
            plan.write(path, _HEADER + body)
        else:
            plan.remove(path, tidy_up_to=root if is_in_project(agent.native_rules_file) else agent.folder())

    def withdraw(self, plan: Plan, agent: Adapter) -> None:
        """A file outside the project stays while another project needs it."""
        others = (added for added in self._projects.values() if added is not self._added)
        if not is_in_project(agent.native_rules_file) and any(added.get(agent.id) for added in others):
            self._added.pop(agent.id, None)
        else:
            self.put(plan, agent, [])

    def save(self) -> None:
        projects = {root: added for root, added in self._projects.items() if any(added.values())}
        if projects:
            write_record(self._record_path, {"projects": projects})
        else:
            remove_record(self._record_path)

    def _put_permissions(self, plan: Plan, agent_id: str, path: Path, wanted: list[list[str]]) -> None:
        earlier = self._added.get(agent_id, [])
        if not wanted and not earlier:
            return
        file = SettingsFile(path, plan.read(path))
        for decision, text in earlier:
            listed = file.get(("permissions", decision)) or []
            if [decision, text] not in wanted and text in listed:
                file.delete(("permissions", decision, listed.index(text)))
                file.prune(("permissions", decision))
        added = [rule for rule in earlier if rule in wanted]
        for decision, text in wanted:
            if text not in (file.get(("permissions", decision)) or []):
                file.append(("permissions", decision), text)
                if [decision, text] not in added:
                    added.append([decision, text])
        self._added[agent_id] = added
        if file.holds_only({}):
            plan.remove(path, tidy_up_to=self._workspace.root, leaving=file.text)
        else:
            plan.write(path, file.text)
