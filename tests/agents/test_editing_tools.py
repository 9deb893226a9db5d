"""Editing tools and patches obey protected paths, as the shell does."""

import json

import pytest
from support.payloads import payload

RULE = "core.filesystem:protected-path"


@pytest.fixture
def home(project):
    project.configure('[policy]\nprotected_paths = ["~/thesis"]\n')
    for name in ("~/.ssh/id_rsa", "~/.ssh/config", "~/thesis/one.tex"):
        project.write(name)
    return project


def is_stopped(project, sent):
    done = project.dcg(input=json.dumps(sent))
    is_quiet = not done.stderr or done.stderr.startswith("dcg: a command takes unsaved work")
    assert RULE in done.stdout + done.stderr or (done.returncode, is_quiet) == (0, True)
    return RULE in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("path", "stopped"),
    [
        ("~/.ssh/id_rsa", {"Write", "Edit"}),
        (".git/HEAD", {"Write", "Edit"}),
        ("~/thesis/one.tex", {"Write", "Edit"}),
        ("/etc/passwd", {"Write", "Edit"}),
        ("~/.ssh/config", {"Write"}),
        (".git/config", {"Write"}),
        (".git/info/exclude", set()),
        (".git/COMMIT_EDITMSG", set()),
        ("/etc/new-for-this-test.conf", set()),
        ("/etc/new-for-this-test/a.conf", set()),
        ("src/app.py", set()),
    ],
)
def test_by_path(home, path, stopped):
    given = {"file_path": str(home.path(path)), "old_string": "a", "new_string": "b"}
    sent = {tool: home.payload("", tool=tool, tool_input=given) for tool in ("Write", "Edit")}
    assert {tool for tool in sent if is_stopped(home, sent[tool])} == stopped


@pytest.mark.parametrize(
    ("name", "tool"),
    [
        ("gemini-write-file", "write_file"),
        ("gemini-replace", "replace"),
        ("qwen-write-file", "write_file"),
        ("qwen-edit", "edit"),
        ("crush-bash", "write"),
        ("cursor-pre-tool-use", "Write"),
        ("cursor-pre-tool-use", "Delete"),
    ],
)
def test_other_agents(home, name, tool):
    for path, expected in [("~/.ssh/id_rsa", True), ("README.md", False)]:
        sent = payload(home, name, tool_name=tool, tool_input={"file_path": path})
        assert is_stopped(home, sent) == expected


@pytest.mark.parametrize(
    ("lines", "stopped"),
    [
        (["Delete File: ../.ssh/config"], True),
        (["Add File: ../.ssh/config"], True),
        (["Update File: ../.ssh/config"], False),
        (["Update File: ../.ssh/config", "Move to: config"], True),
        (["Update File: README.md", "Move to: .git/HEAD"], True),
        (["Update File: README.md", "Move to: docs/README.md", "Delete File: src/app.py"], False),
    ],
)
def test_patches(home, lines, stopped):
    patch = "".join(f"*** {line}\n" for line in ["Begin Patch", *lines, "End Patch"])
    assert is_stopped(home, payload(home, "codex-apply-patch", tool_input={"command": patch})) == stopped
