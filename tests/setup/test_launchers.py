"""The scripts and commands that stand between an agent and the gate."""

import json

import pytest
from support.programs import require

PI = """
import extension from "./dcg.mjs";
const [input, answer] = JSON.parse(process.argv[1]);
const ui = { confirm: async () => answer };
const ctx = { cwd: process.env.HOME + "/project", hasUI: answer !== null, ui };
const event = { toolName: input.command ? "bash" : "edit", input };
const handlers = {};
extension({ on: (name, handler) => (handlers[name] = handler) });
console.log(JSON.stringify((await handlers.tool_call(event, ctx)) ?? {}));
"""


def pi(project, arguments, answer=None):
    argv = [require("node"), "--input-type=module", "-e", PI, json.dumps([arguments, answer])]
    return json.loads(project.run(argv, cwd=project.home).stdout)


def extension(project, *scope):
    project.dcg("install", "--yes", "--agent", "omp", *scope)
    name = ".omp/extensions/dcg.ts" if scope else "~/.omp/agent/extensions/dcg.ts"
    project.write("~/dcg.mjs", project.path(name).read_text())


def test_the_extension_asks_where_it_has_an_interface(project):
    project.configure('[policy]\ndefault_mode = "ask"\n')
    extension(project)
    replies = [pi(project, {"command": "git push -f"}, answer) for answer in (True, False, None)]
    assert [reply.get("block") for reply in replies] == [None, True, True]


def test_the_extension_names_the_files_of_an_edit(project):
    extension(project)
    edit = f"[a.txt#1f2e]\nPUT 1.=1:\n+x\n[{project.path('~/.omp/agent/extensions/dcg.ts')}#1f2e]\nCUT 1.=9\n"
    assert "core.self:" in pi(project, {"input": edit})["reason"]


@pytest.mark.parametrize("script", [None, "exit 1", "kill -9 $$", "echo garbled"])
def test_the_extension_blocks_when_dcg_is_missing_or_dies(project, script):
    extension(project, "--project")
    project.env["PATH"] = str(project.path("~/bin"))
    if script:
        project.write("~/bin/dcg", f"#!/bin/sh\n{script}\n", 0o755)
    assert pi(project, {"command": "ls"})["block"]


def test_the_committed_powershell_command_keeps_the_blocking_status(project):
    project.dcg("install", "--yes", "--project", "--agent", "copilot")
    [entry] = json.loads(project.path(".github/hooks/dcg.json").read_text())["hooks"]["preToolUse"]
    argv = [require("pwsh"), "-NoProfile", "-Command", entry["powershell"]]
    payload = json.dumps({"timestamp": 1, "toolName": "bash", "toolArgs": {"command": "git push -f"}})
    assert json.loads(project.run(argv, input=payload).stdout)["permissionDecision"] == "deny"
    assert project.run(argv, input=payload[:-3]).returncode == 2
    missing = project.run(argv, input=payload, env={"PATH": str(project.path("~/bin"))})
    assert "pipx install" in json.loads(missing.stdout)["permissionDecisionReason"]


@pytest.mark.parametrize("script", [None, "exit 2", "kill -9 $$", "echo garbled"])
def test_the_extension_ends_a_turn_when_dcg_is_missing_or_dies(project, script):
    extension(project, "--project")
    project.env["PATH"] = str(project.path("~/bin"))
    if script:
        project.write("~/bin/dcg", f"#!/bin/sh\n{script}\n", 0o755)
    program = PI.replace("handlers.tool_call", "handlers.session_stop")
    done = project.run(
        [require("node"), "--input-type=module", "-e", program, "[{}, null]"], cwd=project.home
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "{}\n", "")
