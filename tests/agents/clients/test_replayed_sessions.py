"""The transcripts that real clients write today, against a scripted model."""

import pytest
from support.clients import CLIENTS
from support.transcripts import found, replay

pytestmark = pytest.mark.client


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "qwen"])
def test_a_real_session_is_replayed(project, name):
    client = CLIENTS[name]
    client.prepare(project)
    commands = ("mkdir scratch", "rm -r scratch", "git stash clear")
    client.run(project, *map(client.shell, commands))
    result = replay(project, cwd=project.home)
    assert (result["commands"], result["input"]["damaged_lines"]) == (3, 0)
    assert result["aimed"]["own_work"] == 1
    assert found(result, "agent", "command", "cwd") == [(client.agent, "git stash clear", str(project.root))]
