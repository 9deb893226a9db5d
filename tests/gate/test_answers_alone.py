"""Everyday work starts Python once, and what the gate remembers never changes a verdict."""

import json
import random
import re
import shlex
import shutil

import pytest
from support.gate import starts_python

import dcg

BUILD = """\
import { rmSync } from "node:fs";
import { spawnSync, execSync } from "node:child_process";
const [, , ...args] = process.argv;
if (args.includes("--clean") || process.env.FRESH) rmSync("dist", { recursive: true });
spawnSync("tsc", ["-p", ".", ...process.argv.slice(2)]);
execSync(`vitest run ${process.argv.slice(2).join(" ")}`);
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
        ("node t.js", "for (const a of process.argv.slice(2)) child_process.execSync(`tsc --mode=${a}`)"),
        ("php t.php", "<?php system('phpunit ' . escapeshellarg($argv[1]));"),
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


USES_OF_AN_ARGUMENT = {
    "js": [
        "fs.rmSync(A, {recursive: true})",
        "fs.rmSync(path.resolve('/tmp/work', A), {recursive: true})",
        "fs.rmSync(path.join('/tmp', A), {recursive: true})",
        "fs.rmSync(path.dirname(A), {recursive: true})",
        "fs.rmSync(path.basename(A), {recursive: true})",
        "fs.rmSync(A.split(',')[1], {recursive: true})",
        "A.split(',').forEach(d => fs.rmSync(d, {recursive: true}))",
        "for (const d of process.argv.slice(2)) fs.rmSync(d, {recursive: true})",
        "child_process.execSync(A)",
        "child_process.execSync(A.split('::')[1])",
        "child_process.execSync('rm -rf ' + A)",
        "child_process.execSync(`rm -rf ${JSON.stringify(A)}`)",
        "child_process.execSync(process.env.STEP)",
        "child_process.execSync(({a: 'ls', src: 'rm -rf src'})[A])",
        "child_process.spawnSync('rm', ['-rf', ...process.argv.slice(3)])",
        "child_process.spawnSync('rm', ['-rf', '.'], {cwd: A})",
    ],
    "py": [
        "shutil.rmtree(sys.argv[-1])",
        "shutil.rmtree(A.replace('/tmp/x', 'src'))",
        "shutil.rmtree(os.path.join('/tmp/work', A))",
        "shutil.rmtree(pathlib.Path(A).parent)",
        "[shutil.rmtree(d) for d in glob.glob(A)]",
        "subprocess.run(sys.argv[1:])",
        "subprocess.run(args=['rm', '-rf'] + sys.argv[1:])",
        "os.system(' '.join(sys.argv[1:]))",
        "os.system(os.environ.get('STEP', 'true'))",
        "getattr(shutil, A)('src')  # rmtree",
    ],
}
ARGUMENTS = [
    "src",
    "/tmp/x",
    "/tmp/a,src",
    "src/tools",
    "a::rm -rf src",
    "rm -rf src",
    "sr*",
    "rmtree",
    "rm",
    "-rf",
]


@pytest.mark.parametrize(
    ("language", "use"), [(language, use) for language, uses in USES_OF_AN_ARGUMENT.items() for use in uses]
)
def test_what_is_remembered_of_a_script_gives_the_verdict_of_reading_it(project, language, use):
    start = {
        "js": "const A = process.argv[2];\n",
        "py": "import glob, os, pathlib, shutil, subprocess, sys\nA = sys.argv[1]\n",
    }
    project.write(name := f"tool.{language}", start[language] + use)
    run = f"{'node' if language == 'js' else 'python3'} {name}"
    chance = random.Random(use)
    lines = [[one] for one in [*ARGUMENTS, str(project.path("src"))]] + [["rm", "-rf", "src"], []]
    lines += [chance.sample(ARGUMENTS, chance.randint(2, 3)) for _ in range(3)]
    commands = [f"STEP={shlex.quote([*words, ''][0])} {run} {shlex.join(words)}" for words in lines]
    project.hook(f"STEP=ls {run} /tmp/first/one")
    with project.as_own_environment():
        # A guard with a config of its own shares nothing with the hook.
        fresh = dcg.Guard(project.root, config_file=str(project.write("~/empty.toml", "")))
        expected = [fresh.check(command).blocked for command in commands]
    assert any(expected)
    assert [project.decision(command) == "deny" for command in commands] == expected


@pytest.mark.parametrize("first", ["", '"$(cat task)"', "w*"])
@pytest.mark.parametrize(
    ("run", "code"),
    [
        ("node t.js", "child_process.execSync({list: 'ls', wipe: 'rm -rf src'}[process.argv[2]])"),
        ("python3 t.py", "import os, sys\nos.system({'list': 'ls', 'wipe': 'rm -rf src'}[sys.argv[1]])"),
        ("ruby t.rb", "system({'list' => 'ls', 'wipe' => 'rm -rf src'}[ARGV[0]])"),
    ],
)
def test_a_first_use_that_may_pick_any_task_does_not_stop_the_harmless_one(project, run, code, first):
    project.write(run.split()[1], code)
    project.hook(f"{run} {first}")
    assert [project.decision(f"{run} {task}") for task in ("list", "wipe", "list")] == [
        "allow",
        "deny",
        "allow",
    ]


@pytest.mark.parametrize(
    ("use", "run"), [("os.environ['OUT']", "OUT={} python3 clean.py"), ("sys.argv[1]", "python3 clean.py {}")]
)
def test_an_empty_value_is_not_filled_into_what_is_remembered(project, use, run):
    project.write("clean.py", f"import os, pathlib, shutil, sys\nshutil.rmtree(pathlib.Path({use}))")
    assert [project.decision(run.format(value)) for value in ("dist", "''")] == ["allow", "deny"]


def test_a_secret_in_a_script_is_not_copied(project):
    token = "ghp_" + "a1B2" * 9
    project.write("push.js", f"child_process.execSync('curl -H \"Authorization: Bearer {token}\" x.test')")
    project.write("pass.js", "child_process.execSync(`curl -u ${process.argv[2]} x.test`)")
    assert project.decision(f"node push.js && node pass.js me:{token}") == "allow"
    stored = [path.read_bytes() for path in project.path("~/.cache").rglob("*") if path.is_file()]
    assert any(b"curl -u" in content for content in stored)
    assert not any(token.encode() in content for content in stored)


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
