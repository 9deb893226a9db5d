"""What holds for every subcommand: help, the global options, and what dcg 0.4.1 had."""

import json
import os
import re
import shlex
import subprocess

import click
import pytest
from support.project import DCG

from dcg import cli
from dcg.cli import retired

DENIED = "git reset --hard"


def commands(group=cli.main, path=()):
    yield path, group
    if isinstance(group, click.Group):
        context = click.Context(group)
        for name in group.list_commands(context):
            yield from commands(group.get_command(context, name), (*path, name))


def options_of(command):
    return {name for param in command.params for name in [*param.opts, *param.secondary_opts]}


@pytest.mark.parametrize(
    "command", [pytest.param(command, id=" ".join(("dcg", *path))) for path, command in commands()]
)
def test_help_has_an_example_whose_options_exist(command):
    examples = re.search(r"^ *Examples?\b.*:\n((.+\n?)+)", command.get_help(click.Context(command)), re.M)
    assert examples
    every = dict(commands())
    calls = [shlex.split(call) for call in re.findall(r"\bdcg (?!-- )(?:\"[^\"]*\"|[^|>)\n])*", examples[1])]
    names = [list(name) for name, found in every.items() if found is command]
    assert any(call[1:][: len(name)] == name for call in calls for name in names)
    for _, *words in calls:
        called = next(every[name] for size in (2, 1, 0) if (name := tuple(words[:size])) in every)
        assert {word.partition("=")[0] for word in words if re.match(r"--?\w", word)} <= options_of(called)


def test_help_starts_with_the_main_commands_and_lists_all(shared_project):
    text = shared_project.dcg("--help").stdout
    listed = re.findall(r"^  ([a-z][a-z-]+)  ", text, re.M)
    assert listed[:2] == ["install", "test"]
    assert sorted(listed) == sorted(cli.SUBCOMMANDS)


def test_the_help_subcommand_only_ever_shows_help(project):
    assert project.dcg("help").stdout == project.dcg("--help").stdout
    assert project.dcg("help", "allow", "core.git:reset-hard", "--reason").stdout.startswith(
        "Usage: dcg allow"
    )
    assert project.decision(DENIED) == "deny"


@pytest.mark.parametrize(
    ("args", "env", "is_robot"),
    [
        (["--robot", "test", DENIED], {}, True),
        (["test", DENIED, "--robot"], {"DCG_FORMAT": "pretty"}, True),
        (["test", DENIED], {"DCG_ROBOT": "1"}, True),
        (["test", DENIED], {"DCG_FORMAT": "JSON", "DCG_ROBOT": "0"}, False),
        (["test", DENIED], {"DCG_FORMAT": "sarif"}, False),
    ],
)
def test_json_by_flag_or_variable(shared_project, args, env, is_robot):
    done = shared_project.dcg(*args, env=env)
    printed = json.loads(done.stdout)
    assert (done.returncode, printed["decision"], printed["robot_mode"]) == (1, "deny", is_robot)


@pytest.mark.parametrize("words", ["explain ls", "packs", "pack info core.git", "stats", "history check"])
def test_robot_reaches_every_subcommand_with_json(project, words):
    assert json.loads(project.dcg("--robot", *words.split()).stdout)


def test_the_format_option_outranks_the_variable(shared_project):
    assert shared_project.dcg("test", "-f", "pretty", "ls", env={"DCG_FORMAT": "json"}).stdout == "allowed\n"


def test_a_mistyped_format_variable_is_named(shared_project):
    done = shared_project.dcg("test", "ls", env={"DCG_FORMAT": "jsno"})
    assert done.returncode == 2
    assert "DCG_FORMAT" in done.stderr


@pytest.mark.parametrize(("args", "status"), [(["-q", "test", DENIED], 1), (["test", "--quiet", "ls"], 0)])
def test_quiet_leaves_the_exit_status(shared_project, args, status):
    done = shared_project.dcg(*args)
    assert (done.returncode, done.stdout, done.stderr) == (status, "", "")


def test_quiet_hides_no_error(shared_project):
    assert "nonsense" in shared_project.dcg("-q", "test", "--with-packs", "nonsense", "ls").stderr


def test_explain_keeps_the_exit_status(shared_project):
    done = shared_project.dcg("test", "--explain", DENIED)
    assert (done.returncode, done.stdout) == (1, shared_project.dcg("explain", DENIED).stdout)


def on_a_terminal(project, args, env=None, typed=b""):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    env = project.env | {"TERM": "xterm"} | (env or {})
    with subprocess.Popen(
        [DCG, *args], stdin=theirs, stdout=theirs, stderr=theirs, cwd=project.root, env=env
    ):
        os.close(theirs)
        os.write(ours, typed)
        shown = b""
        try:
            while more := os.read(ours, 65536):
                shown += more
        except OSError:
            pass  # How Linux says that the other end has closed.
    os.close(ours)
    return shown.decode()


@pytest.mark.parametrize("args", [["test", DENIED], ["packs", "--enabled"]])
@pytest.mark.parametrize(
    ("before", "after", "env", "coloured"),
    [
        ([], [], {"NO_COLOR": ""}, True),
        (["--no-color"], [], {}, False),
        ([], ["--no-color"], {}, False),
        ([], [], {"NO_COLOR": "1"}, False),
        ([], [], {"DCG_NO_COLOR": "true"}, False),
    ],
)
def test_colour(shared_project, args, before, after, env, coloured):
    shown = on_a_terminal(shared_project, [*before, *args, *after], env)
    assert "core.git" in shown
    assert bool(re.search(r"\x1b\[(\d+;)?3\dm", shown)) == coloured


def test_quiet_shows_what_a_question_is_about(project):
    project.write(".dcg.toml", '[packs]\ndisabled = ["database"]\n')
    shown = on_a_terminal(project, ["-q", "trust"], typed=b"n\n")
    assert 0 < shown.index('disabled = ["database"]') < shown.index("Trust this content")


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("-vv test ls", "dcg explain"),
        ("test --verbose ls", "dcg explain"),
        ("test --heredoc-timeout=5 ls", "always read"),
        ("init -o config.toml", "dcg config"),
        ("history stats --trends", "dcg report"),
        ("history analyze --gaps", "dcg stats"),
        ("update --check", "Upgrade dcg"),
    ],
)
def test_what_is_gone_says_what_to_use(shared_project, words, advice):
    done = shared_project.dcg(*words.split())
    assert done.returncode == 2
    assert "0.4.1" in done.stderr
    assert advice in done.stderr


@pytest.mark.parametrize("words", ["test --nonsense ls", "nonsense", "packs --purge"])
def test_what_never_was_is_a_plain_usage_error(shared_project, words):
    done = shared_project.dcg(*words.split())
    assert done.returncode == 2
    assert "No such" in done.stderr


INTERFACE_041 = {
    "": "-v --verbose -q --quiet --no-color --legacy-output --no-suggestions --robot -V --version",
    "test": "-c --config --with-packs --explain -f --format --heredoc-scan --no-heredoc-scan "
    "--heredoc-timeout --heredoc-languages",
    "explain": "-f --with-packs",
    "hook": "--batch --parallel --workers --continue-on-error",
    "install": "--force",
    "uninstall": "--purge",
    "doctor": "--fix -f",
    "init": "-o --force",
    "config": "",
    "packs": "--enabled -f",
    "pack info": "--no-patterns --json",
    "pack validate": "--strict -f",
    "allow": "-r --reason --project --user -t --temporary --expires",
    "unallow": "--project --user",
    "allowlist add": "-r --project --user --expires --condition",
    "allowlist add-command": "-r --project --user --expires",
    "allowlist list": "--project --user --format",
    "allowlist remove": "--project --user",
    "allowlist validate": "--project --user --strict",
    "allow-once": "-y --yes --single-use --force --dry-run --json --show-raw --pick --hash --all --pending "
    "--allow-once",
    "simulate": "-f --file -F --format --max-lines --max-bytes --max-command-bytes --strict --redact "
    "--truncate --top",
    "stats": "-d --days -f --file -o --format -r --rules -n --limit",
    "history stats": "-d --json --trends",
    "history analyze": "",
    "history export": "-o -f --outcome --since --until --limit --compress",
    "history prune": "--older-than-days --dry-run --yes",
    "history check": "--json --strict",
    "history backup": "-z",
    "scan": "--staged --paths --git-diff -f --fail-on --max-file-size --max-findings --include --exclude "
    "--redact --truncate --top",
    **dict.fromkeys(["suggest-allowlist", "corpus", "update", "completions", "mcp-server", "dev"], ""),
}


@pytest.mark.parametrize(("name", "options"), INTERFACE_041.items())
def test_all_that_041_had_is_here_or_explained(name, options):
    path = name.split()
    if (command := dict(commands()).get(tuple(path))) is None:
        assert retired.explanation(path[:-1], path[-1])
        return
    known = options_of(command)
    assert [
        word for word in options.split() if word not in known and not retired.explanation(path, word)
    ] == []
