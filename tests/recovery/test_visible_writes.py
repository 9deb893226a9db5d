"""No checkpoint holds a file outside the project, so it is saved before a command visibly replaces it."""

import platform
import shlex
import tarfile
import zipfile

import pytest
from support.gate import starts_python
from support.programs import require

MINE = "the user's own words\n"
DIFF = f"--- a/f\n+++ b/f\n@@ -1 +1 @@\n-{MINE}+x\n"

WRITES = [
    """python3 -c "open('{D}/f','w').write('x')" """,
    """python3 -c "open('../D/f', mode='wb')" """,
    "python3 - <<'E'\nimport os\nwith open(os.path.expanduser('~/D/f'), \"w\") as f: f.write('x')\nE",
    """python3 -c "from pathlib import Path; (Path.home() / 'D' / 'f').write_text('x')" """,
    """python3 -c "import os; open(os.environ['HOME'] + '/D/f', 'w')" """,
    """python3 -c "import sys; open(sys.argv[1], 'w')" ~/D/f""",
    """python3 -c "import shutil; n = 'f'; shutil.copy('README.md', f'{D}/{n}')" """,
    """cd ~/D && python3 -c "open('f', 'w')" """,
    """echo "open('{D}/f', 'w')" > w.py; python3 w.py""",
    """node -e "require('fs').writeFileSync('{D}/f','x')" """,
    """node -e "require('fs').writeFileSync(require('os').homedir() + '/D/f','x')" """,
    """ruby -e 'File.write("{D}/f", "x")' """,
    """perl -e 'open(F, ">{D}/f")' """,
    """php -r 'file_put_contents("{D}/f", "x");' """,
    """awk 'BEGIN{print "x" > "{D}/f"}' """,
    "git -C ~/D apply ~/p.diff",
    "cd ~/D && git apply < ~/p.diff",
    "git show HEAD --output ~/D/f",
    "git archive -o ~/D/f HEAD",
    "sort -o ~/D/f README.md",
    "uniq README.md ~/D/f",
    "iconv -f utf8 -t latin1 -o ~/D/f README.md",
    "openssl rand -hex -out ~/D/f 8",
    "yes | ssh-keygen -q -N '' -f ~/D/f",
    "ffmpeg -y -i in.wav -f wav ~/D/f",
    "pandoc README.md -o ~/D/f",
    "curl -so ~/D/f file:///dev/null",
    "ln -sf ~/p.diff ~/D/f",
    "tar xf x.tar -C ~/D",
    "tar -xf deep.tar --strip-components=1 -C ~/D",
    "cd ~/D && tar xf ../project/x.tar",
    "cat x.tar | tar x -C ~/D",
    "unzip -o x.zip -d ~/D",
    "rsync -a x/ ~/D/",
    "rsync -a x/f ~/D",
    "scp x/f ~/D/",
    "mkdir y; echo hi > y/f; cp -r y/. ~/D/",
    "ls ~/D/f | xargs rm",
    "ls ~/D/f* | xargs rm",
]


@pytest.fixture
def project(guarded):
    guarded.write("~/D/f", MINE)
    guarded.write("~/p.diff", DIFF)
    source = guarded.write("x/f", "x\n")
    for archive, name in (("x.tar", "f"), ("deep.tar", "top/f")):
        with tarfile.open(guarded.path(archive), "w") as opened:
            opened.add(source, name)
    with zipfile.ZipFile(guarded.path("x.zip"), "w") as opened:
        opened.write(source, "f")
    guarded.prompt()
    assert guarded.decision("true") == "allow"
    return guarded


def undo_what_is_told(project):
    told = project.stop()["systemMessage"]
    assert "D/f" in told
    snapshot = told.rpartition("dcg undo ")[2].split()[0].strip("`.")
    done = project.dcg("undo", snapshot, "--yes")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("command", WRITES)
def test_the_file_comes_back(project, command):
    assert project.decision(command.replace("{D}", project.path("~/D").as_posix())) == "allow"
    project.write("~/D/f", "x\n")
    undo_what_is_told(project)
    assert project.path("~/D/f").read_text() == MINE


@pytest.mark.parametrize(
    ("name", "argv"),
    [
        ("f's", ["python3", "-c", """open("../D/f's", 'w')"""]),
        ("f's", ["python3", "-c", r"open('{D}/f\'s', 'w')"]),
        ('f"s/n', ["python3", "-c", """open('{D}/f"s/n', 'w')"""]),
        ("fé", ["python3", "-c", r"open('../D/f\xe9', 'w')"]),
        ("fé/n", ["python3", "-c", r"open('./../D/f\u00e9/n', 'w')"]),
        ("file.txt", ["python3", "-c", "open('../D/file' + '.txt', 'w')"]),
        ("f`s", ["node", "-e", "require('fs').writeFileSync('{D}/f`s', '')"]),
        ("f's", ["ruby", "-e", r"File.write('../D/f\'s', '')"]),
        ("f)s", ["ruby", "-e", r"File.write(%q(../D/f\)s), '')"]),
        ("fé", ["ruby", "-e", r'File.write("../D/f\xC3\xA9", "")']),
        ("fé", ["perl", "-e", r'open(F, ">../D/f\xc3\xa9")']),
        ("fé", ["node", "-e", r"require('fs').writeFileSync('../D/f\xe9', '')"]),
        ("fé", ["awk", r'BEGIN { printf "" > "../D/f\303\251" }']),
        ("f's", ["php", "-r", """file_put_contents("../D/f's", "");"""]),
        ("f's", ["awk", """BEGIN { printf "" > "../D/f's" }"""]),
    ],
)
def test_a_name_that_is_not_spelled_in_one_piece_comes_back(guarded, name, argv):
    require(argv[0])
    file = guarded.write(f"~/D/{name}", MINE)
    argv = [word.replace("{D}", guarded.path("~/D").as_posix()) for word in argv]
    guarded.prompt()
    assert guarded.decision(shlex.join(argv)) == "allow"
    guarded.run_sandboxed(argv)
    assert file.read_text() == ""
    undo_what_is_told(guarded)
    assert file.read_text() == MINE


def test_code_that_was_allowed_before_still_saves(project):
    command = """python3 -c "open('../D/f', 'w')" """
    assert project.decision(command) == "allow"
    project.stop()
    project.write("~/D/f", "later words\n")
    project.prompt()
    assert project.decision(command) == "allow"
    project.write("~/D/f", "x\n")
    undo_what_is_told(project)
    assert project.path("~/D/f").read_text() == "later words\n"


def test_a_large_bystander_does_not_stop_a_copy(project):
    with project.path("~/D/film").open("wb") as file:
        file.truncate(50 << 30)
    assert project.decision("mkdir y; echo hi > y/f; cp -r y/. ~/D/") == "allow"


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="its loader tells what was started")
def test_writes_that_the_checkpoint_covers_start_no_python(project):
    project.write("tool.py", "open('../D/f', 'w')\n")

    for command in (
        "git status",
        "echo new > new.txt",
        "sed -i s/a/b/ README.md",
        "rm .gitignore",
        """python3 -c "open('../project/README.md', 'w').write('/api/users'.split('/')[1])" """,
        """python3 -c "open('/tmp/out.json', 'w'); open('/dev/null', 'w')" """,
        """python3 -c "open('../D/new.txt', 'w').write('/api/it\\'s\\n')" """,
        """python3 -c "print(open('../D/f').read())" """,
        """node -e "require('fs').writeFileSync('src/app.py', 'import x from \\"../utils\\"')" """,
        """awk '{print > "out.txt"}' README.md""",
        "python3 tool.py",
        "sort -o README.md README.md",
        "tar xf x.tar",
        "unzip -o x.zip -d build",
        "rsync -a x/ notes/",
        "git apply ~/p.diff",
        "ls notes/* | xargs rm",
    ):
        assert not starts_python(project, command), command
    assert starts_python(project, """python3 -c "open('../D/f', 'w')" """)
