"""The tools of the MCP server. Config is read for each call, so an edit takes effect at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from dcg import _core
from dcg.cli.options import Setup
from dcg.cli.packs import listed_packs
from dcg.cli.verdict_json import SCHEMA_VERSION, describe_ruling
from dcg.config.kinds import nearest
from dcg.errors import DcgError
from dcg.guard import Guard
from dcg.model.rule import Rule
from dcg.packs.library import rules_by_id
from dcg.policy import modes, wording
from dcg.scan.output import as_json
from dcg.scan.scanner import Scanner
from dcg.scan.settings import project_settings


@dataclass
class _Tools:
    _setup: Setup

    @contextmanager
    def _guard(self, cwd: str | None = None) -> Iterator[Guard]:
        """The SDK passes on the message of no other error than its own."""
        setup = self._setup
        folder = os.path.join(setup.cwd, os.path.expanduser(cwd or ""))
        try:
            if not os.path.isdir(folder):
                raise DcgError(f"{folder}: no such folder")
            yield Guard(folder, agent=setup.agent, config_file=setup.config_file, with_packs=setup.with_packs)
        except (DcgError, OSError) as error:
            raise ToolError(str(error)) from error

    def check_command(
        self, command: str, cwd: str | None = None, shell: Literal["bash", "powershell", "cmd"] = "bash"
    ) -> dict[str, Any]:
        """Say whether dcg would block a shell command in the folder `cwd`, why, and what to run instead.

        The command is not run.
        """
        with self._guard(cwd) as guard:
            verdict = guard.check(command, shell=shell)
            findings = [describe_ruling(verdict, ruling) for ruling in verdict.rulings]
            return {
                "schema_version": SCHEMA_VERSION,
                "allowed": verdict.allowed,
                "decision": verdict.decision,
                **(findings[0] if findings else {}),
                "message": wording.for_agent(verdict),
                "findings": findings,
                "warnings": guard.warnings,
            }

    def scan_file(self, path: str) -> dict[str, Any]:
        """Find destructive commands in a script, Dockerfile, Makefile, package.json, Compose, Terraform or CI
        file, or in all such files in a folder. Nothing is run.
        """
        path = os.path.expanduser(path)
        with self._guard() as guard:
            settings, warnings = project_settings(guard.cwd)
            scanner = Scanner(guard, settings)
            scanner.scan_paths([path])
            results = scanner.results
            if not results.files and not results.skipped_count:
                warnings.append(f"{path} holds no file that dcg scans, or it is excluded")
            return as_json(results, settings) | {"warnings": guard.warnings + warnings}

    def explain_pattern(self, rule_id: str) -> dict[str, Any]:
        """Describe a rule such as core.git:reset-hard: its reason, the safer way, examples and mode."""
        rule_id = rule_id.strip().lower()
        with self._guard() as guard:
            known: dict[str, Any] = {
                name: {**rule, "enabled": listed.is_on(rule)}
                for listed in listed_packs(self._setup)
                for name, rule in rules_by_id(listed.pack).items()
            }
            rule = known.get(rule_id) or guard.database.rule(rule_id)
            if not rule:
                hint = nearest(rule_id, list(known)) or "an id looks like core.git:reset-hard"
                raise DcgError(f"there is no rule {rule_id!r}; {hint}")
            pack_id, _, name = rule_id.partition(":")
            return {
                "schema_version": SCHEMA_VERSION,
                "rule_id": rule_id,
                "pack_id": pack_id,
                "pattern_name": name,
                "severity": rule["severity"],
                "enabled": rule.get("enabled", True),
                "mode": modes.mode_of(guard.settings, Rule(rule_id, rule)),
                "reason": rule["reason"],
                "explanation": rule.get("advice"),
                **{key: rule.get(key) for key in ("instead", "blocks", "allows")},
            }


def make_server(setup: Setup) -> MCPServer:
    server = MCPServer("dcg", version=_core.VERSION, log_level="WARNING")
    tools = _Tools(setup)
    for tool in (tools.check_command, tools.scan_file, tools.explain_pattern):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    return server
