"""What is remembered of a script gives the verdict of reading it, whichever command lines came before."""

import random
import shlex

import pytest
from support.gate import starts_python

import dcg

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
def test_the_hook_agrees_with_a_fresh_reading(project, language, use):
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


PYTHON = "import os, shlex, shutil, sqlite3, sys\nA = sys.argv[1:]\n"
NODE = "const A = process.argv.slice(2), rm = (d) => fs.rmSync(d, {recursive: true});\n"
RUNNERS = {"py": "python3", "js": "node", "rb": "ruby", "pl": "perl", "php": "php"}


@pytest.mark.parametrize("first", ["", "x=y z"])
@pytest.mark.parametrize(
    ("language", "code", "later"),
    [
        (
            "js",
            "o = {to: 'dist'}; for (a of A) { [k, v] = a.split('='); o[k] = v }; rm(o.to)",
            "to=src",
        ),
        ("js", "rm({to: 'dist', [A[0]]: A[1]}.to)", "to src"),
        ("js", "class T { wipe(d) { rm(d) } }; if (A[0]) new T()[A[0]](A[1])", "wipe ~"),
        ("js", "fs[A[0]](A[1], {recursive: true}); rm('dist')", "rmSync src"),
        ("js", "if (A[0]) rm(process.env[A[0]])", "HOME"),
        ("js", "['dist', 'src'].slice(A[0]).forEach((d) => rm(d))", "1"),
        ("js", "const t = {wipe: 'rm -rf src'}; child_process.execSync(t[A[0].split(':')[0]])", "wipe:all"),
        ("py", "o = {'to': 'dist'}\no[A[0]] = A[1]\nshutil.rmtree(o['to'])", "to src"),
        ("py", "def f(to='dist', **_): shutil.rmtree(to)\nf(**{A[0]: A[1]})", "to src"),
        ("py", "os.system(A[0].format('src'))", "'rm -rf {}'"),
        ("py", "os.system(A[0] % 'src')", "'rm -rf %s'"),
        ("py", "if A: shutil.rmtree(os.getenv(A[0], 'dist'))", "HOME"),
        (
            "py",
            "c = sqlite3.connect('')\nc.execute(A[0])\nc.execute('DROP TABLE t')",
            "'ATTACH a AS b'",
        ),
        ("rb", "o = {'to' => 'dist'}\no[ARGV[0]] = ARGV[1]\nFileUtils.rm_rf(o['to'])", "to src"),
        ("rb", "FileUtils.send(ARGV[0], 'src')\nFileUtils.rm_rf('dist')", "rm_rf"),
        ("pl", "my %o = (to => 'dist', @ARGV); rmtree($o{to});", "to src"),
        ("pl", "open(F, $ARGV[0]); rmtree('dist');", "'rm -rf src |'"),
        ("php", "<?php $o = ['to' => 'ls']; $o[$argv[1]] = $argv[2]; system($o['to']);", "to 'rm -rf src'"),
    ],
)
def test_an_argument_that_is_a_key_a_name_or_a_template_is_never_guessed(
    project, language, code, later, first
):
    project.write(name := f"t.{language}", {"py": PYTHON, "js": NODE}.get(language, "") + code)
    project.commit(name)
    project.hook(f"{RUNNERS[language]} {name} {first}")
    assert project.decision(f"{RUNNERS[language]} {name} {later}") == "deny"


@pytest.mark.parametrize(
    ("code", "first", "later", "decision"),
    [
        (
            "shutil.rmtree(os.path.dirname(A[0].rstrip('/')) + '/build')",
            "a.toml",
            "~/Documents/a.toml",
            "deny",
        ),
        ("shutil.rmtree(os.path.dirname(A[0].rstrip('/')))", "a.js", "dist/app.js", "allow"),
        ("os.chdir(A[0] if A else '..')\nshutil.rmtree('Documents')", "docs", "..", "deny"),
        (
            "os.system('echo ' + shlex.quote(f'to {A[0]} now') + '; rm -rf ' + A[1])",
            "a dist",
            "a\\'s src",
            "deny",
        ),
        ("os.system('echo ' + shlex.quote(f'to {A[0]} now'))", "a", "\"a'; rm -rf src; 'b\"", "allow"),
        (
            "os.system('rm -rf ' + shlex.quote(os.path.join('~', A[0])))",
            "project/dist",
            "~/Documents",
            "deny",
        ),
        ("shutil.rmtree({'web': 'dist', 'docs': input()}.get(A[0], 'dist'))", "other", "web", "allow"),
    ],
)
def test_an_argument_that_is_cut_joined_or_quoted_is_never_guessed(project, code, first, later, decision):
    project.write("~/Documents/build/thesis.txt")
    project.write("t.py", PYTHON + code)
    project.hook(f"python3 t.py {first}")
    assert project.decision(f"python3 t.py {later}") == decision


@pytest.mark.needs("links")
def test_a_script_that_goes_by_its_own_name_is_read_for_each_name(project):
    project.write("t.py", f"{PYTHON}shutil.rmtree(os.path.dirname(sys.argv[0]) + '/build')")
    project.write("~/Documents/build/thesis.txt")
    project.path("~/Documents/t.py").symlink_to(project.path("t.py"))
    assert [project.decision(f"python3 {name}") for name in ("t.py", "~/Documents/t.py")] == ["allow", "deny"]


@pytest.mark.parametrize(
    ("code", "later"),
    [
        ("def f(first='src', *rest): os.system(' '.join(['rm -rf', first, *rest]))\nf(*A)", ""),
        ("shutil.rmtree('dist')\nshutil.rmtree(A[13] if A[13:] else 'dist')", "a " * 13 + "~"),
    ],
)
def test_the_number_of_arguments_is_never_guessed(project, code, later):
    project.write("t.py", PYTHON + code)
    project.commit("t.py")
    assert project.decision("python3 t.py dist") == "allow"
    assert project.decision(f"python3 t.py {later}") == "deny"


def test_a_damaged_reading_is_not_used(project):
    project.write("t.py", f"{PYTHON}shutil.rmtree(A[0])")
    assert project.decision("python3 t.py dist") == "allow"
    (record,) = (one for one in project.path("~/.cache/dcg/read").iterdir() if b"rmtree" in one.read_bytes())
    record.write_bytes(record.read_bytes().replace(b"rmtree", b"rmtred"))
    assert project.decision("python3 t.py src") == "deny"


def test_a_database_in_memory_is_not_taken_for_a_file(project):
    project.write("t.py", f"{PYTHON}sqlite3.connect(A[0]).execute('DROP TABLE t')")
    decisions = [project.decision(f"python3 t.py {name}") for name in ("/tmp/a.db", ":memory:", "app.db")]
    assert decisions == ["allow", "allow", "deny"]


@pytest.mark.parametrize(
    ("code", "command"),
    [
        ("def lint(): os.system('ruff .')\n{'lint': lint}[A[0]]()", "python3 t.py lint"),
        ("os.system(f'pytest {A[0]!r}')", "python3 t.py 'a.py::b[0]'"),
        ("print(os.environ['CI'])\nos.system('pytest')", "CI= python3 t.py"),
    ],
)
def test_any_script_is_parsed_once_for_the_same_values(project, code, command):
    project.write("t.py", PYTHON + code)
    project.commit("t.py")
    project.hook("ls")
    assert starts_python(project, command)
    assert not starts_python(project, f"git status && {command} 2>&1 | tail -3")


@pytest.mark.parametrize(
    "command",
    [
        "python3 t.py --password hunter22",
        "DB_PASSWORD=hunter22 python3 t.py a b",
        'export API_TOKEN=hunter22; python3 t.py a "$API_TOKEN"',
        "python3 t.py a b && python3 -c \"open('dist/x', 'w').write('a')\" --token hunter22",
    ],
)
def test_a_secret_given_to_a_script_is_not_copied(project, command):
    code = "o = {A[0]: 1}\nos.system(f'login {A[1]} ' + os.environ.get('DB_PASSWORD', ''))"
    project.write("t.py", PYTHON + code)
    assert project.decision(command) == "allow"
    stored = [path.read_bytes() for path in project.path("~/.cache/dcg").glob("*/*")]
    assert stored
    assert not any(b"hunter22" in content for content in stored)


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
