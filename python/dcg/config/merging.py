"""Layers laid over the defaults, with a note of where each value came from."""

import copy
from typing import Any

from dcg.config.kinds import ListOf, MapOf
from dcg.config.layers import Assignment, Layer
from dcg.config.settings import TREE, Setting, Table

MODE_KEYS = ("policy.default_mode", "policy.packs", "policy.rules")


class Merger:
    def __init__(self) -> None:
        self.values = _defaults(TREE)
        self.origins: dict[tuple[str, ...], list[str]] = {}
        # Whether a mode is stricter depends on the rule, so an untrusted one is kept as a lower bound.
        self.values["policy"]["at_least"] = {"default_mode": None, "packs": {}, "rules": {}}

    def apply(self, layer: Layer) -> None:
        """Lists in files add up; a variable replaces the whole list."""
        for given in layer.assignments:
            self._set(given, replace=layer.name == "environment")

    def tighten(self, layer: Layer) -> list[str]:
        """Apply what can only make the guard stricter, and name the rest."""
        refused = []
        for given in layer.assignments:
            setting, key, value, origin = given
            if setting.key in MODE_KEYS:
                floors = self.values["policy"]["at_least"]
                floors[key[-1]] = setting.kind.merge(floors[key[-1]], value)
                self.origins["policy", "at_least", key[-1]] = [origin]
                if set(value.values() if isinstance(value, dict) else [value]) - {"deny"}:
                    refused.append(f"{setting.key} (except where it is stricter)")
                continue
            if key[0] == "agents" and key[1] not in self.values["agents"]:
                self._inherit_profile(key[1])
            earlier = self.value(key, setting.default)
            if setting.tightens and setting.tightens(earlier, value):
                self._set(given, replace=False)
            elif setting.kind.merge(earlier, value) != earlier:
                refused.append(".".join(key))
        return refused

    def value(self, key: tuple[str, ...], default: object = None) -> Any:
        table = self.values
        for name in key[:-1]:
            table = table.get(name, {})
        return table.get(key[-1], default)

    def _inherit_profile(self, agent: str) -> None:
        """A new profile hides the fallback that the agent had, so it starts as a copy of that."""
        profiles = self.values["agents"]
        fallback = profiles.get("unknown") or profiles.get("default") or _defaults(TREE["agents"]["*"])
        profiles[agent] = copy.deepcopy(fallback)

    def _set(self, given: Assignment, *, replace: bool) -> None:
        setting, key, value, origin = given
        table = self.values
        for name in key[:-1]:
            if name not in table:
                table[name] = _defaults(TREE[key[0]]["*"])
            table = table[name]
        adds_up = isinstance(setting.kind, ListOf | MapOf) and not replace
        table[key[-1]] = setting.kind.merge(table[key[-1]], value) if adds_up else value
        self.origins[key] = [*self.origins.get(key, []), origin] if adds_up else [origin]


def _defaults(table: Table) -> dict[str, Any]:
    return {
        name: copy.copy(item.default) if isinstance(item, Setting) else _defaults(item)
        for name, item in table.items()
        if name != "*"
    }
