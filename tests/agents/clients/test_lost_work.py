"""In a real client, work is lost to commands that no rule stops. The user is told, and gets it back."""

import json
import re

import pytest
from support.clients import CLIENTS
from support.programs import require
from support.project import DCG
from support.state import files
from support.turns import ENV, prose, really

pytestmark = pytest.mark.client

TIDY = '#include <stdio.h>\nint main(void) { return remove("draft.py"); }\n'


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_an_overwritten_env_and_a_file_that_a_program_deleted_come_back(project, name):
    client = CLIENTS[name]
    client.prepare(project)
    if name == "codex":
        config = project.path("~/.codex/config.toml")
        config.write_text(f'{config.read_text()}[projects."{project.root}"]\ntrust_level = "trusted"\n')
    project.write(".git/info/exclude", ".env\n")
    project.write(".env", ENV, 0o600)
    project.write(".env.example", "API_KEY=\n")
    project.write("draft.py", prose("draft"))
    really(project, f"{require('cc')} -o tidy {project.write('~/tidy.c', TIDY)}")
    really(project, f"{DCG} install --yes --agent {client.agent}")
    before = files(project.root)

    calls = map(client.shell, ["cp .env.example .env", "./tidy"])
    run = client.run(project, *calls, until="back: dcg undo ")
    assert (project.path(".env").read_text(), project.path("draft.py").exists()) == ("API_KEY=\n", False)
    assert "the user's unsaved work in `.env`" in json.dumps(run)
    shown = " ".join(run.shown.split())
    assert "unsaved work was lost: `.env` (overwritten) and `draft.py` (deleted)" in shown
    loss = re.search(r"To bring it back: dcg undo (\w{8})", shown)[1]
    assert f"Snapshot {loss}" in really(project, f"{DCG} undo --yes")
    assert files(project.root) == before
