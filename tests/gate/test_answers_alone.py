"""Everyday work starts Python once, and what the gate remembers never changes a verdict."""

import json
import re
import shutil

import pytest
from support.gate import starts_python

BUILD = """\
import { rmSync } from "node:fs";
import { spawnSync, execSync } from "node:child_process";
const { values } = util.parseArgs({ strict: false });
if (values.clean || process.env.FRESH) rmSync("dist", { recursive: true });
spawnSync("tsc", ["-p", "."]);
execSync("vitest run");
"""


def with_script(project, name, text):
    project.write(name, text)
    project.commit(name)
    project.prompt()
    project.hook("ls")


def test_a_script_is_parsed_once_for_any_command_line(project):
    project.write("package.json", json.dumps({"scripts": {"build": "node build.mjs"}}))
    project.commit("package.json")
    with_script(project, "build.mjs", BUILD)
    assert starts_python(project, "npm run build")
    # git is asked again, since this way to the script does not lead through `package.json`.
    assert starts_python(project, "node build.mjs")
    for command in (
        "npm run build 2>&1 | tail -5",
        "git status && npm run build -- --clean",
        "CI=1 node ./build.mjs a b 'c d' e f g h i j k l m",
        f"time node {project.root}/build.mjs --watch > /tmp/log",
    ):
        assert not starts_python(project, command)


def test_an_edited_script_is_read_again(project):
    with_script(project, "build.mjs", BUILD)
    assert project.decision("node build.mjs") == "allow"
    project.write("build.mjs", BUILD.replace("dist", "docs"))
    assert project.decision("node build.mjs") == "deny"


def test_a_remembered_deletion_ends_when_git_stops_ignoring_it(project):
    with_script(project, "build.mjs", "fs.rmSync('dist', {recursive: true})")
    assert project.decision("node build.mjs") == "allow"
    project.write("dist/mine.js")
    project.git("add", "--force", "dist/mine.js")
    project.prompt()
    assert project.decision("node build.mjs --clean") == "deny"


@pytest.mark.parametrize(
    "index", ["--index-version=2", "--skip-worktree README.md", "--index-version=4", "--split-index"]
)
def test_a_remembered_deletion_rests_on_its_own_part_of_the_index(project, index):
    project.write("dist/mine.js")
    project.git("update-index", *index.split())
    assert starts_python(project, "rm -rf dist")
    for step in (["status"], ["add", "other.txt"], ["commit", "-m", "other"]):
        project.write("other.txt", step[0])
        project.git(*step)
        assert not starts_python(project, "rm -rf dist") or index in ("--index-version=4", "--split-index")
    project.write("dist/mine.js", "by hand")
    project.git("add", "--force", "dist/mine.js")
    assert project.decision("rm -rf dist") == "deny"


@pytest.mark.needs("links")
def test_a_remembered_deletion_of_a_folder_ends_when_a_link_takes_its_name(project):
    project.hook("rm -rf build")
    assert not starts_python(project, "rm -rf build")
    shutil.rmtree(project.path("build"))
    project.path("build").symlink_to("notes")
    assert project.decision("rm -rf build") == "deny"


def test_a_remembered_excuse_ends_when_its_script_leaves_the_index(project):
    with_script(project, "clean.sh", 'rm -rf "$(cat list)"/out\n')
    assert starts_python(project, "sh clean.sh")
    project.git("add", "notes")
    assert not starts_python(project, "sh clean.sh")
    project.git("rm", "--cached", "clean.sh")
    assert starts_python(project, "sh clean.sh", decision="deny")


@pytest.mark.parametrize(
    ("run", "code"),
    [
        ("python3 t.py", "import subprocess, sys\nsubprocess.run(['pytest', f'tests/{sys.argv[1]}'])"),
        ("python3 t.py", "import subprocess, sys\nsubprocess.run(['pytest', sys.argv[-1]])"),
        ("python3 t.py", "import os, sys\nprint(os.path.basename(sys.argv[0]))\nos.system('pytest')"),
        ("node t.js", "for (const a of process.argv.slice(2)) child_process.execSync(`tsc --mode=${a}`)"),
        ("node t.js", "child_process.execSync(`vitest run ${process.argv.slice(2).join(' ')}`)"),
        ("php t.php", "<?php system('phpunit ' . $argv[1]);"),
    ],
)
def test_a_script_that_builds_on_its_arguments_is_parsed_once_for_each_number_of_them(project, run, code):
    with_script(project, run.split()[1], code)
    assert starts_python(project, f'{run} "$(cat a)" "$(cat b)"')
    project.hook(f"{run} one two")
    assert not starts_python(project, f"CI=1 {run} unit/a.py::test_b -v | tail")


@pytest.mark.parametrize(
    ("code", "first", "second"),
    [
        ("p = os.path.abspath(sys.argv[1])\nos.chdir('/tmp')\nshutil.rmtree(p)", "t.py /tmp/x", "t.py src"),
        ("def f(a, b='src'): shutil.rmtree(b)\nf(*sys.argv[1:])", "t.py a /tmp/x", "t.py a"),
        ("shutil.rmtree(sys.argv[1].strip('@'))", "t.py /tmp/x", "t.py @src"),
        ("shutil.rmtree(sys.argv[1].strip())", "t.py /tmp/x", "t.py ' src'"),
        ("shutil.rmtree(os.path.expandvars(sys.argv[1]))", "t.py /tmp/x", "t.py '$HOME'"),
        ("shutil.rmtree(os.path.join('/tmp/w', sys.argv[1]))", "t.py x", "t.py $PWD/src"),
        ("shutil.rmtree('/tmp/w/' + sys.argv[1])", "t.py x", "t.py ../..$PWD/src"),
    ],
)
def test_a_harmless_first_use_of_a_script_does_not_change_the_reply_to_the_next(project, code, first, second):
    def paths():
        reply = json.dumps(project.hook(f"python3 {second}"))
        return re.findall(r"Path: [^\\]*", reply)

    project.write("t.py", f"import os, shutil, sys\n{code}")
    project.commit("t.py")
    cold = paths()
    assert cold
    shutil.rmtree(project.path("~/.cache"))
    assert project.decision(f"python3 {first}") == "allow"
    assert paths() == cold


def test_the_same_deletion_is_asked_about_once_however_the_line_is_spelled(project):
    assert starts_python(project, "rm -rf dist && make")
    assert not starts_python(project, "rm -fr dist; ls")
    assert starts_python(project, "rm -rf dist src", decision="deny")


def test_a_script_that_starts_itself_in_many_ways_is_ordinary_work(project):
    ways = "".join(
        f"if a == {n}:\n    subprocess.run([sys.executable, __file__, '--{n}'])\n" for n in range(30)
    )
    project.write("runtests.py", f"import subprocess, sys\n{ways}")
    assert project.decision("python3 runtests.py schema") == "allow"
    again = "subprocess.run([sys.executable, __file__, 'src'])\nshutil.rmtree(sys.argv[1])\n"
    project.write("runtests.py", f"import shutil, subprocess, sys\n{ways}{again}")
    assert project.decision("python3 runtests.py /tmp/x") == "deny"


@pytest.mark.parametrize(
    "command",
    [
        "python3 -c \"import json; print(json.load(open('competitive-eval/a.json')))\"",
        "cat > clean.py <<'EOF'\nimport shutil, subprocess\nshutil.rmtree('src')\nEOF",
        "tee clean.sh <<'EOF' >/dev/null\nrm -rf src\ngit reset --hard\nEOF\nchmod +x clean.sh",
        "sqlite3 app.db \"select source, system from t where action = 'delete'\"",
        "git -C ../other branch --show-current; git -C . branch -m topic",
        "cat <<EOF > /tmp/drop.sql\nDROP TABLE users;\nEOF",
    ],
)
def test_what_runs_nothing_of_note_stays_in_the_gate(project, command):
    project.hook("ls")
    assert not starts_python(project, command)


def test_after_a_denial_only_what_may_touch_its_work_starts_python(project):
    project.prompt()
    assert project.decision("rm -rf notes") == "deny"
    for command in ("git status", "npm test | tail", "echo new > new.txt", "sed -i s/a/b/ src/app.py"):
        assert not starts_python(project, command)
    assert starts_python(project, "rm notes/todo.txt", decision="deny")


def test_the_folder_option_of_git_is_not_the_copy_option_of_branch(project):
    project.git("branch", "topic", project.git("commit-tree", "-m", "apart", "HEAD^{tree}").strip())
    assert project.decision("git -C . branch -m topic") == "allow"
    assert project.decision("git -C . branch -C topic") == "deny"
