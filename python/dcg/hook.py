"""A hook call that the gate has handed over."""

from __future__ import annotations

import os

from dcg import _core, agents, installation
from dcg.errors import DcgError
from dcg.files import IfPossible
from dcg.guard import Guard
from dcg.policy import wording
from dcg.policy.enforce import Enforcement


def answer(payload: bytes, agent: str | None) -> agents.Reply:
    guard, call = _decode(payload, agent and agents.adapter(agent).id)
    adapter = agents.adapter(call.agent)
    if call.event != "tool":
        return adapter.tell(call, user="" if call.is_probe else "\n".join(_begin_or_end(guard, call)))
    guard.is_subagent = adapter.is_subagent(call)
    verdict = guard.check_call(call)
    for_agent: list[str] = []
    for_user: list[str] = []
    if not call.is_probe:
        enforcement = Enforcement(
            guard.database, guard.settings, guard.locations, guard.profile, call, adapter
        )
        verdict = enforcement.enforce(verdict, guard.rule)
        enforcement.record(verdict)
        for_agent, for_user = enforcement.for_agent, enforcement.for_user
    message = wording.for_agent(verdict)
    # Config warnings are shown when they first arise, and then beside each finding.
    warnings = guard.warnings if guard.was_rebuilt or message else []
    notice = "\n".join([*([message] if warnings and message else []), *(f"dcg: {text}" for text in warnings)])
    if not message and (for_agent or for_user):
        return _tell(adapter, call, [*for_user, *filter(None, [notice])], for_agent)
    # To an agent, a command that runs with something to say about it is a warning.
    decision = "warn" if message and not verdict.blocked else verdict.decision
    notice = "\n".join([notice or message, *for_user]) if for_user else notice
    return adapter.reply(call, decision, "\n".join(filter(None, [message, *for_agent])), notice)


def _tell(
    adapter: agents.Adapter, call: _core.Call, for_user: list[str], for_agent: list[str]
) -> agents.Reply:
    if for_user and not adapter.can_tell_user("tool"):
        for_agent = [*for_agent, "Pass this on to the user:", *for_user]
    return adapter.tell(call, user="\n".join(for_user), agent="\n".join(for_agent))


def _begin_or_end(guard: Guard, call: _core.Call) -> list[str]:
    """What to tell the user. A prompt gets here only if the gate could not start its checkpoint."""
    from dcg.recovery.turns import Turns

    gate = _core.Turn(guard.locations, call)
    turns = Turns(guard.database, guard.settings, guard.locations.state_dir, gate.folder)
    if call.event == "prompt":
        with IfPossible():
            gate.announce(is_prompted=True)
            with turns.lock():
                turns.begin()
    if call.event == "stop":
        return turns.end(can_tell=agents.adapter(call.agent).can_tell_user("stop"))
    return []


def checkpoint(folder: str, project: str, is_locked: bool) -> None:
    """The process that the gate starts at a prompt. It may have been given the turn's lock as its input."""
    from dcg.recovery.turns import Turns

    guard = Guard(project)
    turns = Turns(guard.database, guard.settings, guard.locations.state_dir, folder)
    if is_locked:
        turns.begin()
        os.close(0)
    else:
        with turns.lock():
            turns.begin()
    turns.tidy()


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
