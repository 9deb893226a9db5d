"""A denial stays cheap only while it imports none of the standard library's heavy modules."""

import json
import sys
from pathlib import Path

import pytest
from support.project import DCG

import dcg

HEAVY = {"collections", "dataclasses", "enum", "functools", "json", "pathlib", "re", "subprocess", "typing"}


def imported_by(project, command, **fields):
    """The reply, and the modules that it took."""
    program = (
        f"import sys; sys.path += {[*sys.path, str(Path(dcg.__file__).parent.parent)]!r}; import dcg.launch"
    )
    argv = [sys.executable, "-I", "-S", "-X", "importtime", "-c", f"{program}; dcg.launch.main()"]
    gate = Path(DCG).resolve().as_posix()
    done = project.run([*argv, gate, "hook"], input=json.dumps(project.payload(command, **fields)))
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "dcg.hook" in imported
    return done.stdout, imported


@pytest.mark.parametrize(
    "command", ["git reset --hard", "rm -rf src", "git branch -D main", "git push -f", "terraform destroy"]
)
@pytest.mark.parametrize("session", ["no turn", "prompted"])
def test_a_denial_imports_nothing_heavy(shared_project, command, session):
    shared_project.dcg("compile-packs").check_returncode()
    if session == "prompted":
        shared_project.prompt(session_id=session)
        shared_project.hook("ls", session_id=session)
    reply, imported = imported_by(shared_project, command, session_id=session)
    assert '"deny"' in reply
    assert not HEAVY & imported


@pytest.mark.parametrize(
    ("command", "is_denied"),
    [
        ("rm -rf scratch", False),
        ("rm notes/todo.txt", False),
        ("rm -rf notes", True),
        ("git restore README.md", True),
        ("node -e \"fs.rmSync('src', {recursive: true})\"", True),
        ("psql -h db.example.test shop -c 'DROP TABLE users'", True),
        ("kubectl delete namespace shop", True),
        ("psql postgres://app:hunter22@db.example.test/shop -c 'DROP TABLE users'", True),
        ("psql -h localhost shop_test -c 'DROP TABLE users'", False),
        ("docker compose down -v", True),
    ],
)
def test_saving_and_parsing_import_nothing_heavy(project, command, is_denied):
    project.prompt()
    project.hook("ls")
    project.write("scratch/own.txt")
    project.write("~/.kube/config", "current-context: shop")
    reply, imported = imported_by(project, command)
    assert ('"deny"' in reply) == is_denied
    assert not (HEAVY | {"hashlib", "shutil", "tempfile", "yaml"}) & imported


@pytest.mark.parametrize("command", ["rm -rf scratch", "rm -rf absent && mkdir absent"])
def test_clearing_up_after_itself_imports_nothing_heavy(project, command):
    project.prompt()
    project.hook("ls")
    project.write("scratch/own.txt")
    reply, imported = imported_by(project, command)
    assert '"deny"' not in reply
    assert not HEAVY & imported
    assert ("dcg.recovery.turns.stakes" in imported) == ("scratch" in command)


def test_a_program_that_has_had_code_parsed_can_still_use_tree_sitter_and_re(project):
    program = f"""
import sys; sys.path += {[*sys.path, str(Path(dcg.__file__).parent.parent)]!r}
from dcg.languages import read_calls
from dcg.patterns import compiled
assert compiled("(?i)a(?P<rest>.+)").search("xAbc")["rest"] == "bc"
assert "re" not in sys.modules
assert read_calls("javascript", "fs.rmSync('a')", None, {{}}, ["rmsync"])
import re, tree_sitter, tree_sitter_typescript
assert isinstance(compiled("a"), re.Pattern)
language = tree_sitter.Language(tree_sitter_typescript.language_typescript())
query = tree_sitter.Query(language, '((identifier) @name (#match? @name "^b"))')
found = tree_sitter.QueryCursor(query).captures(tree_sitter.Parser(language).parse(b"a; b").root_node)
print(found["name"][0].text.decode(), tree_sitter.LogType.PARSE.name)
"""
    done = project.run([sys.executable, "-I", "-S", "-c", program])
    assert done.stdout == "b PARSE\n", done.stderr
