"""A denial stays cheap only while it imports none of the standard library's heavy modules."""

import json
import sys
from pathlib import Path

import pytest
from support.project import DCG

import dcg

HEAVY = {"collections", "dataclasses", "enum", "functools", "json", "pathlib", "re", "subprocess", "typing"}


@pytest.mark.parametrize(
    "command", ["git reset --hard", "rm -rf src", "git branch -D main", "git push -f", "terraform destroy"]
)
@pytest.mark.parametrize("session", ["no turn", "prompted"])
def test_a_denial_imports_nothing_heavy(shared_project, command, session):
    shared_project.dcg("compile-packs").check_returncode()
    if session == "prompted":
        shared_project.prompt(session_id=session)
        shared_project.hook("ls", session_id=session)
    program = f"import sys; sys.path.append({str(Path(dcg.__file__).parent.parent)!r}); import dcg.launch"
    argv = [sys.executable, "-I", "-S", "-X", "importtime", "-c", f"{program}; dcg.launch.main()"]
    gate = Path(DCG).resolve().as_posix()
    payload = json.dumps(shared_project.payload(command, session_id=session))
    done = shared_project.run([*argv, gate, "hook"], input=payload)
    assert '"deny"' in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "dcg.hook" in imported
    assert not HEAVY & imported
