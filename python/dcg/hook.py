"""A hook call that the gate has handed over."""

from __future__ import annotations

import os

from dcg import agents, installation
from dcg.errors import DcgError
from dcg.guard import Guard
from dcg.policy import wording
from dcg.policy.enforce import Enforcement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg import _core


def answer(payload: bytes, agent: str | None) -> agents.Reply:
    guard, call = _decode(payload, agent and agents.adapter(agent).id)
    if call.event != "tool":
        return agents.adapter(call.agent).tell(call)
    adapter = agents.adapter(call.agent)
    guard.is_subagent = adapter.is_subagent(call)
    verdict = guard.check_call(call)
    if not call.is_probe:
        enforcement = Enforcement(
            guard.database, guard.settings, guard.locations.state_dir, guard.profile, call, adapter
        )
        verdict = enforcement.enforce(verdict)
        enforcement.record(verdict)
    message = wording.for_agent(verdict)
    # Config warnings are shown when they first arise, and then beside each finding.
    warnings = guard.warnings if guard.was_rebuilt or message else []
    notice = "\n".join([*([message] if warnings and message else []), *(f"dcg: {text}" for text in warnings)])
    # To an agent, a command that runs with something to say about it is a warning.
    decision = "warn" if message and not verdict.blocked else verdict.decision
    return adapter.reply(call, decision, message, notice)


def _decode(payload: bytes, agent: str | None) -> tuple[Guard, _core.Call]:
    """The call, and the guard of the project that it is made in."""
    try:
        guard = Guard(os.getcwd())
    except FileNotFoundError:
        guard = Guard("/")
    try:
        call = guard.database.decode(payload, agent)
    except ValueError as error:
        raise DcgError(str(error)) from error
    if installation.locations(call.project).identity != guard.locations.identity:
        guard = Guard(call.project)
    guard.agent = call.agent
    return guard, call
