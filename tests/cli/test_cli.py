"""`dcg test`, `explain` and `bench`, and the library."""

import json

import pytest

import dcg


@pytest.mark.parametrize(
    ("args", "status"),
    [
        (["git status"], 0),
        (["git reset --hard"], 1),
        (["--cwd", "/tmp", "rm -rf /tmp/a/b"], 0),
        (["--cwd", "missing", "ls"], 2),
        (["--with-packs", "strict_git", "git rebase main"], 1),
        (["--with-packs", "nonsense", "ls"], 2),
        ([], 2),
    ],
)
def test_exit_status(shared_project, args, status):
    assert shared_project.dcg("test", *args).returncode == status


def test_json(shared_project):
    command = 'echo é; bash -c "cd . && git reset --hard"'
    found = json.loads(shared_project.dcg("test", "--format", "json", command).stdout)
    assert (found["decision"], found["rule_id"], found["severity"]) == ("deny", "core.git:reset-hard", "high")
    assert (found["pack_id"], found["pattern_name"]) == ("core.git", "reset-hard")
    assert command[slice(*found["matched_span"])] == "git reset --hard"
    allowed = json.loads(shared_project.dcg("test", "-f", "json", "ls").stdout)
    assert allowed["decision"] == "allow"
    assert "rule_id" not in allowed


def test_explain_shows_what_runs_and_marks_the_span(shared_project):
    done = shared_project.dcg("explain", 'd=src; cd docs && rm -rf "../$d"')
    assert done.returncode == 0
    assert f"  rm -rf ../src  (in {shared_project.root}/docs)\n" in done.stdout
    assert '  d=src; cd docs && rm -rf "../$d"\n                    ^^^^^^^^^^^^^^\n' in done.stdout
    assert "Rule: core.filesystem:rm-rf-general" in done.stdout


def test_version(shared_project):
    assert shared_project.dcg("--version").stdout == f"dcg {dcg.__version__}\n"


@pytest.mark.parametrize(("ceiling", "status"), [("0", 1), ("60000", 0)])
def test_bench(project, ceiling, status):
    done = project.dcg("bench", "--runs", "20", "--max-ms", ceiling, "--format", "json")
    timings = json.loads(done.stdout)
    assert done.returncode == status
    assert all(0 < timings[kind]["median"] <= timings[kind]["p99"] for kind in ("allow", "deny"))
    assert "warning" not in done.stderr
    assert not project.path("~/.local/state").exists()


def test_the_library_agrees_with_itself_in_bulk(shared_project):
    commands = [
        "ls",
        "rm -rf src",
        "rm -rf dist",
        "git push -f",
        "python -c 'import shutil; shutil.rmtree(\"src\")'",
    ]
    with shared_project.as_own_environment():
        singly = [dcg.check(command, cwd=shared_project.root) for command in commands]
        in_bulk = dcg.check_many(iter(commands * 100), cwd=shared_project.root)
    assert [verdict.blocked for verdict in singly] == [False, True, False, True, True]
    assert [verdict.rule_id for verdict in in_bulk] == [verdict.rule_id for verdict in singly] * 100
