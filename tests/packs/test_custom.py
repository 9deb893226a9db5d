"""Users' own packs, from `dcg pack new` to the hook."""

import json

import pytest

PACK = """\
schema_version: 2
id: acme.deploy
name: Acme
programs:
  acme.sh:
    harmless: [--dry-run]
rules:
  - name: destroy
    severity: high
    match:
      program: acme|acmectl
      command: power off
    reason: Stops everything.
    blocks:
      - acme power off
      - acmectl power off
    allows: acme power on
"""


def validate(project, text, *options):
    project.write("pack.yaml", text)
    return project.dcg("pack", "validate", "pack.yaml", *options)


def test_a_new_pack_is_valid_and_works_with_the_config_that_is_printed(project):
    made = project.dcg("pack", "new", "acme.deploy", "-o", project.path("~/my packs/acme.yaml"))
    assert project.dcg("pack", "validate", "--strict", project.path("~/my packs/acme.yaml")).returncode == 0
    project.configure(made.stdout[made.stdout.index("[packs]") :])
    assert "acme env archive -p prod eu" in project.reason("acme env destroy eu -p prod")
    assert project.decision("sudo acme -p prod env destroy eu") == "deny"
    assert project.decision("acme env destroy eu --dry-run") == "allow"
    assert "acme.deploy" in project.dcg("packs", "--enabled").stdout


@pytest.mark.parametrize(
    ("pack_id", "cause"),
    [
        ("kept.pack", "exists"),
        ("Acme", "two lower-case words"),
        ("vcs.hg", "built-in"),
        ("config.x", "dcg's own"),
    ],
)
def test_new_refuses_a_bad_id_and_replaces_no_file(project, pack_id, cause):
    kept = project.write("kept.pack.yaml", "mine")
    done = project.dcg("pack", "new", pack_id)
    assert (done.returncode, kept.read_text()) == (2, "mine")
    assert cause in done.stderr


@pytest.mark.parametrize(
    "pattern", ["~/packs/a/*.yaml", "~/packs/**/*.yaml", "~/packs/*/acme.yaml", "~/packs/a"]
)
def test_a_pack_that_appears_changes_or_breaks_is_noticed_on_the_next_call(project, pattern):
    project.configure(f'[packs]\ncustom_paths = ["{pattern}"]\n')
    assert project.decision("acme power off") == "allow"
    project.write("~/packs/a/acme.yaml", PACK)
    assert project.decision("acme power off") == "deny"
    project.write("~/packs/a/acme.yaml", PACK.replace("power off", "halt"))
    assert [project.decision(command) for command in ("acme power off", "acme halt")] == ["allow", "deny"]

    project.write("~/packs/a/acme.yaml", PACK.replace("severity: high", "severity: hihg"))
    reply = project.hook("acme halt")
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "acme.yaml:9: severity: unknown value `hihg`" in reply["systemMessage"]


def test_a_missing_file_and_a_repeated_id_are_reported_and_the_rest_load(project):
    project.write("~/packs/a.yaml", PACK)
    project.write("~/packs/b.yml", PACK)
    project.configure('[packs]\ncustom_paths = ["~/packs", "~/packs/a.yaml", "~/gone.yaml"]\n')
    done = project.dcg("test", "acme power off")
    repeated, missing = done.stderr.splitlines()
    assert done.returncode == 1
    assert "b.yml:2: the id acme.deploy is taken by" in repeated
    assert "gone.yaml:1: cannot be read" in missing


@pytest.mark.parametrize(
    ("written", "fault", "line", "cause"),
    [
        ("command:", "comand:", 12, "unknown key `comand`; did you mean `command`?"),
        ("harmless:", "harmles:", 6, "did you mean `harmless`?"),
        ("    reason: Stops everything.\n", "", 8, "missing key `reason`"),
        ("command: power off", "line: a(b", 12, "bad regular expression"),
        ("program: acme|acmectl\n      command: power off", "text: a(?<b", 11, "invalid regular expression"),
        ("program: acme|acmectl", "flags: --all", 10, "needs one of `program`"),
        ("name: Acme", "name: Acme\nname: Other", 4, "`name` is given twice"),
        ("name: Acme", "name: Acme\norder: first", 4, "only a built-in pack can have `order`"),
        ("    severity", "\tseverity", 9, "indented with a tab"),
        ("id: acme.deploy", "id: platform.github", 2, "taken by a built-in pack"),
        ("schema_version: 2", "schema_version: 3", 1, "reads version 2, not 3"),
        ("schema_version: 2", "schema_version: 1", 7, "needs `schema_version: 2`"),
        ("- acmectl power off", "- acmectl halt", 16, "does not match `acmectl halt`"),
        ("allows: acme power on", "allows: acme power off now", 17, "matches `acme power off now`"),
        (PACK, "", 1, "not a pack"),
    ],
)
def test_validate_gives_the_line_and_the_cause(project, written, fault, line, cause):
    done = validate(project, PACK.replace(written, fault))
    assert done.returncode == 1
    assert done.stdout.startswith(f"pack.yaml:{line}: error: ")
    assert cause in done.stdout


def test_a_warning_fails_only_when_strict(project):
    text = PACK + "    instead: git reset --hard\n"
    assert validate(project, text).returncode == 0
    done = validate(project, text, "--strict", "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["valid"], report["errors"]) == (1, False, [])
    assert report["warnings"][0] == {
        "file": "pack.yaml",
        "line": 18,
        "cause": "suggests `git reset --hard`, which core.git:reset-hard blocks",
    }


def test_a_pack_saved_on_windows_reads_the_same(project):
    windows = PACK.replace("\n", "\r\n")
    assert (
        validate(project, windows.encode("utf-8-sig")).stdout
        == "pack.yaml: valid (rules: 1, examples tried: 3)\n"
    )
    assert "save it as UTF-8" in validate(project, windows.encode("utf-16")).stdout


def test_a_severity_in_capitals_and_a_key_left_empty_are_understood(project):
    project.write("~/acme.yaml", PACK.replace("severity: high", "severity: HIGH\n    advice:"))
    project.configure('[packs]\ncustom_paths = ["~/acme.yaml"]\n')
    assert project.decision("acme power off") == "deny"


def test_a_packs_text_cannot_drive_the_terminal(project):
    project.write("~/acme.yaml", PACK.replace("name: Acme", 'name: "[/red] \\e]0;x\\a"'))
    project.configure('[packs]\ncustom_paths = ["~/acme.yaml"]\n')
    for args in (["packs"], ["pack", "info", "acme.deploy"]):
        assert r"[/red] \x1b]0;x\x07" in project.dcg(*args).stdout


def test_a_misspelt_language_is_refused(project):
    pack = PACK.replace("harmless: [--dry-run]", "commands: {eval: {runs: {text: operands, language: NAME}}}")
    assert validate(project, pack.replace("NAME", "typescript")).returncode == 0
    done = validate(project, pack.replace("NAME", "pyhton"))
    assert done.returncode == 1
    assert "pack.yaml:6: error: language: unknown value `pyhton`, expected one of `bash`," in done.stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("advice: Delete the files by name.", "names another way to cause the same loss"),
        ("advice: Move the folder into the temp folder.", "parks work in a temp folder"),
        ("instead: acme status --dry-run", "only previews the job"),
        ("instead: acme suspend {first}", "is offered for no `blocks` example"),
    ],
)
def test_validate_warns_of_wording_that_leads_an_agent_wrong(project, line, cause):
    done = validate(project, f"{PACK}    {line}\n", "--strict")
    assert done.returncode == 1
    assert cause in done.stdout


@pytest.mark.parametrize("command", ["run clean", "test", "install", "clean"])
def test_the_package_model_needs_no_scripts_key(project, command):
    pack = project.write(
        "~/pm.yaml",
        "schema_version: 2\nid: acme.pm\nname: pm\n"
        "programs: {pm: {builtin: package, "
        "commands: {run: {}, test|install: {builtin: package}, add: {}}}}\n",
    )
    project.configure(f"[packs]\ncustom_paths = ['{pack}']\n")
    scripts = dict.fromkeys(["clean", "test", "postinstall"], "git reset --hard")
    project.write("package.json", json.dumps({"scripts": scripts}))
    assert "reset-hard" in project.reason(f"pm {command}")
    assert project.decision("pm add clean") == "allow"
