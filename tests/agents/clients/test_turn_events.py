"""A turn's start and end in the real clients, and who hears what dcg says."""

import json
import sys

import pytest
from support.clients import CLIENTS
from support.project import DCG

from dcg import agents

pytestmark = pytest.mark.client

# Stands where the gate would, and has a line for both listeners at every event.
TALKER = f"""#!{sys.executable}
import json, os, sys
from dcg import agents, installation
from dcg.guard import Guard
installation.note_gate({DCG!r})
call = Guard(os.getcwd()).database.decode(sys.stdin.buffer.read(), sys.argv[2])
adapter = agents.adapter(call.agent)
with open(os.path.expanduser("~/events"), "a") as log:
    seen = [call.event, call.agent, call.session, call.prompt, adapter.is_attended(call)]
    print(json.dumps(seen), file=log)
reply = adapter.tell(call, user="user-" + call.event, agent="agent-" + call.event)
print(end=reply.stdout)
"""
TASK = {"description": "d", "prompt": "subtask"}
SUBAGENTS = {
    "claude": ["Agent", TASK | {"subagent_type": "general-purpose", "run_in_background": True}],
    "codex": ["spawn_agent", {"message": "subtask"}, {"namespace": "multi_agent_v1"}],
    "copilot": ["task", TASK | {"agent_type": "general-purpose", "name": "s"}],
    "gemini": ["invoke_agent", {"agent_name": "generalist", "prompt": "subtask"}],
    "grok": ["spawn_subagent", TASK | {"subagent_type": "general-purpose"}],
    "hermes": ["delegate_task", {"goal": "subtask"}],
    "omp": ["task", {"i": "x", "context": "c", "tasks": [{"task": "subtask", "agent": "task"}]}],
    "opencode-1": ["task", TASK | {"subagent_type": "general"}],
    "opencode-2": ["subagent", TASK | {"agent": "general"}],
    "qwen": ["agent", TASK | {"subagent_type": "general-purpose"}],
}


def with_talker(project, name):
    client = CLIENTS[name]
    client.prepare(project)
    if name == "copilot":
        project.write("~/.copilot/config.json", json.dumps({"trustedFolders": [str(project.root)]}))
    if name == "codex":
        config = project.path("~/.codex/config.toml")
        config.write_text(f'{config.read_text()}[projects."{project.root}"]\ntrust_level = "trusted"\n')
    done = project.run_sandboxed([DCG, "install", "--yes", "--agent", client.agent])
    assert (done.returncode, "step is left" in done.stdout) == (0, False), done.stdout + done.stderr
    # The registration stays as it was written and trusted, and only the program is another.
    project.stand_ins[DCG] = project.write("~/talker", TALKER, 0o755)
    return client


def events(project):
    return [json.loads(line) for line in project.path("~/events").read_text().splitlines()]


@pytest.mark.parametrize("name", CLIENTS)
def test_a_turn_is_reported_and_each_listener_is_told(project, name):
    client = with_talker(project, name)
    run = client.run(project, client.shell("touch control"), until="user-stop")
    kinds, agent_ids, sessions, prompts, attended = zip(
        *(it for it in events(project) if it[0] != "other"), strict=True
    )
    assert (kinds, prompts) == (("prompt", "tool", "stop"), ("go", "", ""))
    assert set(agent_ids) == {client.agent}
    assert len(set(sessions)) == 1
    assert sessions[0]
    assert set(attended) == {name not in ("claude", "pi", "omp")}
    assert project.path("control").exists()
    adapter = agents.adapter(client.agent)
    assert tuple(it for it in kinds if f"user-{it}" in run.shown) == tuple(
        filter(adapter.can_tell_user, kinds)
    )
    assert tuple(it for it in kinds if f"agent-{it}" in json.dumps(run)) == tuple(
        filter(adapter.can_tell_agent, kinds)
    )


@pytest.mark.parametrize("name", SUBAGENTS)
def test_a_subagent_neither_begins_nor_ends_a_turn(project, name):
    client = with_talker(project, name)
    run = client.run(project, SUBAGENTS[name], client.shell("sleep 2"), client.shell("sleep 2"))
    assert "subtask" in json.dumps(run)
    seen = events(project)
    assert [prompt for kind, _, _, prompt, _ in seen if kind == "prompt"] == ["go"]
    # These two give a subagent's calls an id that does not lead to its parent.
    counted = ("prompt", "stop") if name in ("grok", "hermes") else ("prompt", "tool", "stop")
    assert len({session for kind, _, session, _, _ in seen if kind in counted}) == 1


@pytest.mark.parametrize("name", CLIENTS)
def test_a_dcg_that_fails_does_not_hold_up_the_conversation(project, name):
    client = with_talker(project, name)
    project.write("~/talker", "#!/bin/sh\necho broken-dcg >&2\nexit 2\n", 0o755)
    run = client.run(project)
    assert any(client.tool in json.dumps(request.get("tools")) for request in run)
    # A stop that is blocked sends the hook's words to the model.
    assert "broken-dcg" not in json.dumps(run)
