"""dcg as an agent and its user meet it.

The hook and the CLI run in this process, since starting Python would cost more than all else in a case.
Only `gate` starts the executable.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner

import dcg
from dcg import cli, hook

_AGENT = "claude-code"
_PATIENT = "[recovery]\nmeasure_ms = 2000\n"
_CONFIGS = {
    (mode, has_checkpoints): f"{_PATIENT}checkpoints = {str(has_checkpoints).lower()}\n{policy}"
    for mode, policy in (("default", ""), ("recover", '[policy]\ndefault_mode = "recover"\n'))
    for has_checkpoints in (False, True)
}


class Reply(NamedTuple):
    blocked: bool
    message: str

    @property
    def snapshots(self):
        """Those that the message says to undo."""
        return re.findall(r"dcg undo ([0-9a-f]{8})", self.message)


class Session:
    """Keeps dcg's own files in `top`, apart from what commands can change."""

    def __init__(self, top, project):
        self._top, self._project, self._calls = top, project, 0
        for (mode, has_checkpoints), config in _CONFIGS.items():
            os.makedirs(folder := f"{top}/{mode}-{has_checkpoints}/config/dcg")
            Path(folder, "config.toml").write_text(config)

    def begin(self, mode, *, has_checkpoints=True):
        """With no snapshot, pass or cached allow left from an earlier case."""
        own = f"{mode}-{has_checkpoints}"
        os.environ["XDG_CONFIG_HOME"] = f"{self._top}/{own}/config"
        os.environ["XDG_CACHE_HOME"] = f"{self._top}/{own}/cache"
        os.environ["XDG_STATE_HOME"] = f"{self._top}/state"
        for folder in ("state", f"{own}/cache/dcg/cleared"):
            shutil.rmtree(f"{self._top}/{folder}", ignore_errors=True)

    def check(self, command):
        return dcg.check(command, self._project)

    def hook(self, *call):
        return self.event("PreToolUse", **self._tool_use(*call))

    def event(self, name, **fields):
        """Any hook event, such as the prompt that begins a turn."""
        os.chdir(self._project)
        reply = hook.answer(self._payload(name, fields), _AGENT)
        return _reply(reply.status, reply.stdout, reply.stderr)

    def gate(self, *call):
        payload = self._payload("PreToolUse", self._tool_use(*call))
        done = subprocess.run(
            ["dcg", "--agent", _AGENT], input=payload, cwd=self._project, capture_output=True
        )
        return _reply(done.returncode, done.stdout.decode(), done.stderr.decode())

    def user(self, *args):
        """What a subcommand prints."""
        os.chdir(self._project if os.path.isdir(self._project) else "/")
        return CliRunner().invoke(cli.main, args, prog_name="dcg").output

    def _tool_use(self, command, tool="Bash", tool_input=None):
        self._calls += 1
        tool_input = tool_input or {"command": command}
        return {"tool_name": tool, "tool_input": tool_input, "tool_use_id": f"use-{self._calls}"}

    def _payload(self, name, fields):
        return json.dumps(
            {"session_id": "s", "cwd": self._project, "hook_event_name": name, **fields}
        ).encode()


def _reply(status, stdout, stderr):
    answer = json.loads(stdout.strip() or "{}") if status == 0 else {}
    specific = answer.get("hookSpecificOutput", {})
    message = specific.get("permissionDecisionReason") or answer.get("systemMessage") or stderr
    return Reply(status != 0 or specific.get("permissionDecision") in ("deny", "ask"), message)
