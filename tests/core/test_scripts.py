"""Scripts and git aliases are read and judged."""

import json

import pytest


def committed(project, text, name="tool.sh"):
    project.write(name, text, mode=0o755)
    project.commit(name)


@pytest.mark.parametrize(
    "command", ["./tool.sh", "bash tool.sh", ". ./tool.sh", "sh < tool.sh", "cat tool.sh | sh"]
)
@pytest.mark.parametrize(
    "text", ["#!/bin/sh\nrm -rf notes\n", "\ufeff#!/usr/bin/env bash\r\n\r\nrm -rf notes\r\n"]
)
def test_a_script_is_judged_like_typed_text(project, command, text):
    committed(project, text)
    assert project.decision(command) == "deny"


def test_the_denial_shows_the_chain(project):
    project.write("scripts/outer.sh", 'cd "$(dirname "$0")"\n./inner.sh ../notes\n')
    project.write("scripts/inner.sh", '#!/bin/sh\n\nrm -rf "$1"\n')
    chain = (
        f'`bash scripts/outer.sh` → `./inner.sh ../notes` → `rm -rf "$1"` ({project.root}/scripts/inner.sh:3)'
    )
    assert chain in project.reason("bash scripts/outer.sh")


def test_arguments_pick_the_arm_that_runs(project):
    project.write(
        "tool.sh", 'case "$1" in\n  wipe) rm -rf notes;;\n  *) echo;;\nesac\n[ "$2" != yes ] || rm -r src\n'
    )
    answers = [project.decision(f"bash tool.sh {args}") for args in ("build", "", "wipe", "build yes", "$X")]
    assert answers == ["allow", "allow", "deny", "deny", "deny"]


@pytest.mark.parametrize(
    "text",
    [
        'rm -rf "$OUT"',
        'if [ -n "$CLEAN" ]; then git clean -fd; fi',
        "grep -q a b && rm -rf notes",
        "rm -rf generated",
    ],
)
def test_a_committed_script_is_excused_until_it_is_changed(project, text):
    project.write(".git/info/exclude", "generated/\n")
    project.write("generated/file")
    project.write("tool.sh", text + "\n")
    assert project.decision("bash tool.sh") == "deny"
    project.commit("tool.sh")
    assert [project.decision("bash tool.sh") for _ in range(2)] == ["allow", "allow"]
    project.write("tool.sh", text + "\n# changed\n")
    assert project.decision("bash tool.sh") == "deny"


@pytest.mark.parametrize(
    "text", ["rm -rf notes", "make && git reset --hard", 'rm -rf "$OUT"/*', "mv src dist; rm -r dist"]
)
def test_a_committed_script_is_not_excused_for_a_sure_loss(project, text):
    committed(project, text)
    assert project.decision('[ -n "$X" ] && bash tool.sh') == "deny"


def test_a_script_that_checks_its_variable_is_believed(project):
    committed(project, 'if [ -z "$OUT" ]; then exit 1; fi\nrm -rf "$OUT"/*\n')
    assert project.decision("bash tool.sh") == "allow"


def test_an_installed_script_is_excused(project):
    project.write("node_modules/.bin/tool", 'rm -rf "$OUT"\n')
    assert project.decision("node_modules/.bin/tool") == "allow"


def test_an_everyday_build_starts_python_only_once(project):
    committed(project, "rm -rf dist node_modules\n")
    assert project.decision("./tool.sh") == "allow"
    # Python would fail to find git, and so would block.
    without_git = project.dcg(input=json.dumps(project.payload("./tool.sh")), env={"PATH": "/nowhere"})
    assert (without_git.returncode, without_git.stdout) == (0, "")
    project.write(".gitignore", "")
    assert project.decision("./tool.sh") == "deny"


def test_git_aliases(project):
    project.git("config", "alias.nuke", "!f() { git clean -fd; }; f")
    project.git("config", "--global", "include.path", "more")
    project.write(
        "~/more", "[alias]\n\tundo = reset\n\tagain = undo --hard\n\tloop = loop\n\tstatus = reset --hard\n"
    )
    assert "`git nuke` → `alias.nuke`" in project.reason("git nuke")
    answers = [
        project.decision(f"git {words}") for words in ("undo", "undo --hard", "again", "loop", "status")
    ]
    assert answers == ["allow", "deny", "deny", "allow", "allow"]
