"""Trying a registered hook the way its agent would. The commands are only judged, never run."""

import json
import subprocess
from pathlib import Path
from typing import Any

from dcg.agents import Adapter
from dcg.agents.profile import TIMEOUT

DESTRUCTIVE = "rm -rf ~"
HARMLESS = "git status"
_ANY_TEXT = "\0"


def failure(agent: Adapter, argv: list[str], project: Path) -> str | None:
    """Why the hook does not work; None if it stops a destructive command and passes a harmless one."""
    try:
        denial, control = (_send(agent, argv, project, command) for command in (DESTRUCTIVE, HARMLESS))
    except subprocess.TimeoutExpired:
        return f"it gave no answer in {TIMEOUT} s"
    except OSError as error:
        return f"{argv[0]} cannot be started: {error.strerror}"
    if control.returncode != 0 or _stops(agent, control):
        cause = (control.stderr or control.stdout).strip().partition("\n")[0]
        return f"it fails on `{HARMLESS}` with status {control.returncode}: {cause}"
    if not _stops(agent, denial):
        return f"it does not stop `{DESTRUCTIVE}`"
    return None


def _send(agent: Adapter, argv: list[str], project: Path, command: str) -> subprocess.CompletedProcess[str]:
    # The mark keeps the call out of the history.
    payload = json.dumps({**agent.sample, "dcg_probe": True})
    payload = payload.replace('"$command"', json.dumps(command)).replace('"$cwd"', json.dumps(str(project)))
    return subprocess.run(
        argv,
        input=payload,
        cwd=project,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT,
    )


def _stops(agent: Adapter, done: subprocess.CompletedProcess[str]) -> bool:
    try:
        body = json.loads(done.stdout)
    except ValueError:
        return False

    replies = (agent.stop(decision, _ANY_TEXT, "") for decision in ("deny", "ask"))
    return any(it.status == done.returncode and _has_form(body, json.loads(it.stdout)) for it in replies)


def _has_form(value: Any, form: Any) -> bool:
    if isinstance(form, dict):
        return isinstance(value, dict) and all(_has_form(value.get(key), it) for key, it in form.items())
    return isinstance(value, str) if form == _ANY_TEXT else bool(value == form)
