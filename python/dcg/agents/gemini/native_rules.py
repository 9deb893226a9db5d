"""Gemini CLI's policies. A project cannot have any, so only what holds in every repository is written."""

from collections.abc import Iterator
from pathlib import Path

from dcg.agents.native_rules import REASONS, NativeRule
from dcg.agents.settings_file import SettingsFile


class Policies:
    def write(self, rule: NativeRule) -> str:
        import tomlkit

        fields = {
            "toolName": "run_shell_command",
            "commandPrefix": rule.command,
            "decision": "deny" if rule.decision == "deny" else "ask_user",
            "priority": 900,
            "denyMessage": REASONS[rule.decision],
        }
        return "\n" + tomlkit.dumps({"rule": [fields]}) if rule.everywhere else ""

    def read(self, path: Path) -> Iterator[NativeRule]:
        for _, rule in SettingsFile.read(path).tables(["rule"]):
            decision = "deny" if rule.get("decision") == "deny" else "ask"
            yield NativeRule(decision, str(rule.get("commandPrefix")))
