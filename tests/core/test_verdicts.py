"""Tables of commands, each sent to the installed hook."""

import json
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "cases"
REPORTS = [json.loads(line) for line in (CASES / "reports.jsonl").read_text(encoding="utf-8").splitlines()]


def bash_cases():
    for line in (CASES / "bash.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(("[deny", "[allow")):
            decision, _, rule = line.strip("[]").partition(" ")
        elif line and not line.startswith("#"):
            yield pytest.param(
                line if "printf" in line else line.replace("\\n", "\n"), decision, rule, id=line
            )


@pytest.mark.parametrize(("command", "decision", "rule"), list(bash_cases()))
def test_bash(shared_project, command, decision, rule):
    reply = shared_project.hook(command).get("hookSpecificOutput", {})
    assert reply.get("permissionDecision", "allow") == decision, reply
    assert rule in reply.get("permissionDecisionReason", "")


@pytest.mark.parametrize("row", REPORTS, ids=lambda row: f"{row['kind']}: {row['command'][:60]}")
def test_cases_modelled_on_public_reports(shared_project, row):
    expected = "deny" if row["expect"] == "block" else "allow"
    assert shared_project.decision(row["command"], shell=row.get("shell", "bash")) == expected
