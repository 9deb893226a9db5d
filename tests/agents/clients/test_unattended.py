"""A headless Claude Code clears up after itself, and gets all of a denial where a user would be asked."""

import json

import pytest
from support.clients import CLIENTS
from support.project import DCG
from support.turns import really

pytestmark = pytest.mark.client


def test_its_own_folder_goes_and_a_question_becomes_a_denial(project):
    client = CLIENTS["claude"]
    client.prepare(project)
    project.configure('[policy.packs]\n"core.git" = "ask"\n')
    really(project, f"{DCG} install --yes --agent {client.agent}")
    commands = ["mkdir scratch kept; seq 9 | tee scratch/f kept/f", "rm -rf scratch", "git reset --hard"]
    heard = json.dumps(client.run(project, *map(client.shell, commands)))
    assert (project.path("kept/f").exists(), project.path("scratch").exists()) == (True, False)
    assert project.path("README.md").read_text() == "edited\n"
    for part in ("dcg blocked: `git reset --hard`", "Why: ", "Instead: git stash", "Nothing was run"):
        assert part in heard
