"""Verdicts that depend on what is on the disk and in git."""

import os
import shutil
import tempfile

import pytest
from support.project import Project
from support.systems import ScratchPath

import dcg


@pytest.fixture
def temp():
    with tempfile.TemporaryDirectory(dir=None if os.name == "nt" else "/tmp") as folder:
        yield ScratchPath(folder).resolve()


def test_a_cache_passes_until_it_holds_a_tracked_file(project):
    assert project.decision("rm -rf node_modules") == "allow"
    project.git("add", "-f", "node_modules/x/index.js")
    assert project.decision("rm -rf node_modules") == "deny"
    assert project.decision("find . -name node_modules -exec rm -rf {} +") == "deny"


def test_build_output_passes_only_while_git_ignores_all_of_it(project):
    assert project.decision("rm -rf build dist out") == "allow"
    project.write("out/report.md")
    project.git("add", "-f", "dist/app.js")
    project.write(".gitignore", "dist/\n")
    assert [project.decision(f"rm -rf {name}") for name in ("build", "dist", "out")] == ["deny"] * 3


def test_a_virtual_environment_is_a_cache_by_any_name(project):
    project.write("py311/lib/x.py")
    assert project.decision("rm -rf py311") == "deny"
    project.write("py311/pyvenv.cfg")
    assert project.decision("rm -rf py311") == "allow"


@pytest.mark.needs("links")
@pytest.mark.parametrize(
    ("decision", "command"),
    [
        ("deny", "find -L build -name '*.txt' -delete"),
        ("deny", "find build -follow -type f -exec rm {} +"),
        ("deny", "find -L node_modules -type f | xargs rm"),
        ("deny", "find build/*/ -type f -delete"),
        ("deny", "find -H build/* -type f -delete"),
        ("deny", "fd -L -e txt . build -x rm"),
        ("deny", "rm -rf build/**/*"),
        ("deny", "rm -rf build/**/"),
        ("deny", "rm -rf ./**/e/*"),
        ("deny", "find build | wc -l; rm -rf build/**/*"),
        ("allow", "find build -type f -delete"),
        ("allow", "find build/* dist/ -type f -delete"),
        ("allow", "find -L build -type l -delete"),
        ("allow", "find build -type f -execdir rm {} +"),
        ("allow", "rm -rf node_modules/**/a"),
        ("allow", "pwsh -c 'Get-ChildItem build -Recurse | Remove-Item -Recurse'"),
        ("allow", "python3 -c \"from pathlib import Path; [p.unlink() for p in Path('build').rglob('*')]\""),
        ("allow", "find build/* -type f -delete"),
        ("allow", "find -H build -type f -delete"),
        ("allow", "fd -e txt . build -x rm"),
        ("allow", "find -L build -name '*.o' -delete"),
        ("allow", "find -L . -name '*.pyc' -delete"),
        ("allow", "rm -rf build/**"),
        ("allow", "rm -f build/**/*.o"),
    ],
)
def test_a_search_is_judged_behind_the_links_that_it_follows(project, decision, command):
    for link, to in (("build/e", "notes"), ("node_modules/a", "build"), ("build/circle", "build")):
        project.path(link).symlink_to(project.path(to))
    assert project.decision(command) == decision


@pytest.mark.needs("links")
def test_a_link_made_later_ends_an_earlier_allow(project):
    assert [project.decision("find -L build -delete") for _ in range(2)] == ["allow", "allow"]
    project.path("build/e").symlink_to(project.path("notes"))
    assert project.decision("find -L build -delete") == "deny"


@pytest.mark.needs("links")
def test_a_path_that_git_refuses_spoils_no_other_of_a_batch(project):
    project.path("loop").symlink_to("loop")
    with project.as_own_environment():
        verdicts = dcg.check_many(["rm -rf loop/x", "rm -rf dist"], project.root)
    assert [verdict.decision for verdict in verdicts] == ["deny", "allow"]


def test_links_are_resolved(project, temp):
    (temp / "link").symlink_to(project.root / "src")
    project.path("keys").symlink_to(project.home / ".ssh")
    assert project.decision(f"rm -rf {temp}/link") == "allow"
    for command in [
        f"rm -rf {temp}/link/",
        f"rm -rf {temp}/link/../docs",
        f"rm -rf {temp}/l*/tools",
        "echo > keys/id",
    ]:
        assert project.decision(command) == "deny", command


def test_a_project_under_the_temp_folder_is_not_temporary(project, temp):
    inside = shutil.copytree(project.root, temp / "work/project")
    for command in [
        "rm -rf src",
        "rm -rf ..",
        f"rm -rf {temp}/*",
        f"rm -rf {temp}/$(cat x)",
        f"find {temp} -delete",
    ]:
        assert project.decision(command, cwd=str(inside)) == "deny", command
    assert project.decision(f"rm -rf {temp}/other ../sibling dist", cwd=str(inside)) == "allow"


def test_emptying_the_temp_folder_is_stopped_if_the_project_is_in_it(project):
    """Git Bash's `/tmp` is `%TEMP%`. Elsewhere the real one holds what other tests have left."""
    inside = shutil.copytree(project.root, project.path("~/Temp/project"))
    env = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(inside.parent))
    temp = "/tmp" if os.name == "nt" else inside.parent
    for command in (f"rm -rf {temp}/*", f"cd {temp} && rm -rf *"):
        decisions = [project.decision(command, cwd=str(cwd), env=env) for cwd in (inside, project.root)]
        assert decisions == ["deny", "allow"], command


@pytest.mark.skipif(os.name == "nt", reason="is about a dcg that runs inside WSL")
def test_another_distribution_of_wsl_has_a_disk_of_its_own(project):
    def decision(name, path):
        return project.decision(f"wsl.exe -d {name} rm -rf {path}", env={"WSL_DISTRO_NAME": "Ubuntu"})

    assert [decision(name, "/srv/app/dist") for name in ("ubuntu", "Debian")] == ["allow", "deny"]
    assert [decision("Debian", path) for path in ("/tmp/x", "/etc", "src")] == ["allow", "deny", "deny"]


def test_a_home_under_the_temp_folder_is_not_temporary(temp):
    assert Project.create(temp).decision("rm -rf ~/letters") == "deny"


def test_a_temporary_worktree_passes_until_it_has_unsaved_work(project, temp):
    project.git("worktree", "add", temp / "agents/one")
    commands = [f"rm -rf {temp}/agents{rest}" for rest in ("", "/*", "/one", "/one/src")]
    assert [project.decision(command) for command in commands] == ["allow"] * 4
    (temp / "agents/one/src/new.py").write_text("work")
    assert [project.decision(command) for command in commands] == ["deny"] * 4


def test_a_denial_names_the_fault_and_a_command_that_loses_nothing(project):
    reason = project.reason("echo start && git checkout -- src/app.py 'docs/index.md'")
    assert reason.startswith("dcg blocked: `git checkout -- src/app.py 'docs/index.md'`\nWhy: Discards")
    assert "\nRule: core.git:checkout-discard\n" in reason
    assert "Do not cause the same loss another way" in reason
    [instead] = [
        line.removeprefix("Instead: ") for line in reason.splitlines() if line.startswith("Instead: ")
    ]
    assert instead == "git stash push -- src/app.py docs/index.md"
    assert project.decision(instead) == "allow"
    project.run_sandboxed(["sh", "-c", instead]).check_returncode()
    assert project.path("src/app.py").read_text() == "content\n"
    assert "edited" in project.git("stash", "show", "-p")


def test_odd_names_stay_text_in_a_denial(project):
    project.write("a $(b) 'c'/file")
    project.write("\x1b[2Jx/file")
    assert """--include-untracked -- 'a $(b) '\\''c'\\'''\n""" in project.reason("""rm -rf "a \\$(b) 'c'" """)
    assert "\x1b" not in project.reason("rm -rf '\x1b[2Jx'")


def test_a_hook_may_be_added_but_not_overwritten(project):
    command = "echo 'exit 0' > .git/hooks/pre-commit"
    assert project.decision(command) == "allow"
    project.write(".git/hooks/pre-commit", "make lint\n")
    assert "core.git:hook-removal" in project.reason(command)


def test_checkout_prefers_a_branch_to_a_folder_of_the_same_name(project):
    assert project.decision("git checkout docs") == "deny"
    project.git("branch", "docs")
    assert project.decision("git fetch && git checkout docs") == "allow"
    for words in ("-- docs", "-f docs", "docs/", "main docs"):
        assert project.decision(f"git checkout {words}") == "deny", words
