"""Code that changes folder is judged in the folder where each call runs."""

import pytest

START = {
    "py": "import contextlib, os, shutil, sys\nTOP = os.getcwd()\ndef cd(to): os.chdir(to)\n",
    "js": "const cd = (to) => process.chdir(to);\n",
    "rb": "",
}
RUNNERS = {"py": "python3", "js": "node", "rb": "ruby"}
MANY = [f"p{number}" for number in range(40)]


def decision(project, language, code, arguments=""):
    for name in ("a/dist/x", "a/mine", "b/dist/x", "~/Documents/build/thesis.txt"):
        project.write(name)
    project.write(f"t.{language}", START[language] + code)
    # During a turn, deleting what is absent passes, so a wrong folder shows.
    project.prompt()
    return project.decision(f"{RUNNERS[language]} t.{language} {arguments}")


@pytest.mark.parametrize(
    "code",
    [
        "cd(sys.argv[1] if sys.argv[1:] else 'web')\nshutil.rmtree('build')",
        "cd('web' if not sys.argv[1:] else sys.argv[1])\nshutil.rmtree('build')",
        "for one in [sys.argv[1], TOP]:\n    cd(one)\n    shutil.rmtree('build')",
        f"for one in [*{MANY}, sys.argv[1]]:\n    cd(os.path.join(TOP, one))\n    shutil.rmtree('build')",
        "cd('..')\ncd(os.path.basename(sys.argv[1]))\nshutil.rmtree('build')",
        "def clean(one): cd(one); shutil.rmtree('build')\nclean(TOP)\nclean(sys.argv[1])",
        "with contextlib.chdir(sys.argv[1]): shutil.rmtree('build')",
    ],
)
@pytest.mark.parametrize(("folder", "expected"), [("~/Documents", "deny"), ("~/project", "allow")])
def test_each_folder_that_code_may_enter_is_judged(project, code, folder, expected):
    assert decision(project, "py", code, folder) == expected


@pytest.mark.parametrize(
    ("language", "code"),
    [
        (
            "py",
            "def f(one): was = os.getcwd(); cd(one); cd(was)\nfor one in ['a', 'b']: f(one)\nos.system(RM)",
        ),
        ("py", "for one in ['a', 'b']: cd(one); cd('..')\nos.system(RM)"),
        ("py", f"for one in {MANY}: cd(one); os.system('rm -rf dist'); cd('..')\nos.system(RM)"),
        ("py", f"for one in {MANY}: cd(one); cd('dist'); os.system('rm -rf *'); cd('../..')\nos.system(RM)"),
        ("py", "def f(one): cd(one); cd('..')\nf('a'); f('b')\nos.system(RM)"),
        ("py", "if input(): cd('a')\ncd(TOP)\nos.system(RM)"),
        ("py", "with contextlib.chdir('a'): pass\nos.system(RM)"),
        ("js", "for (const one of ['a', 'b']) { cd(one); cd('..') }\nchild_process.execSync(RM)"),
        ("rb", "%w[a b].each { |one| Dir.chdir(one) { system('true') } }\nsystem(RM)"),
    ],
)
@pytest.mark.parametrize(("target", "expected"), [("notes", "deny"), ("dist", "allow")])
def test_code_that_goes_back_is_where_it_began(project, language, code, target, expected):
    assert decision(project, language, code.replace("RM", f"'rm -rf {target}'")) == expected


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("py", "cd(TOP); cd('build'); os.system('rm -rf *')"),
        ("py", "cd('src'); cd('..'); cd('build'); os.system('rm -rf *')"),
        ("py", "for one in ['a', 'b']: cd(one); cd('..')\ncd('build'); os.system('rm -rf *')"),
        ("py", "if input(): cd('a')\ncd(TOP + '/build'); os.system('rm -rf *')"),
        ("js", "cd(__dirname); cd('build'); child_process.execSync('rm -rf *')"),
        ("rb", "%w[a b].each { |one| Dir.chdir(one) { Dir.chdir('dist') { system('rm -rf *') } } }"),
    ],
)
def test_emptying_a_build_folder_is_not_judged_in_a_folder_on_the_way(project, language, code):
    assert decision(project, language, code) == "allow"
