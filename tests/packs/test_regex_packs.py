"""Packs in the format of dcg 0.4.1, through the hook."""

import pytest
from support.project import Project

PACK = r"""
schema_version: 1
id: acme.legacy
name: Acme
version: 1.0.0
author: the platform team
keywords: [acme, DROP, slow]
destructive_patterns:
  - name: destroy
    pattern: (?<!fake-)acme\s+destroy(?!\s+sandbox)
    severity: critical
    description: Deletes an environment.
    explanation: Archive it instead.
    suggestions:
      - {command: acme archive, description: Keeps the data.}
  - name: piped
    pattern: acme\s+script\s*\|\s*sh\z
  - name: drop
    pattern: DROP\s+WIDGETS
  - name: restart
    pattern: acme restart
    severity: medium
  - name: no-keyword
    pattern: widgetctl wipe
  - name: runaway
    pattern: slow (a|aa|a\w)+$
    severity: low
safe_patterns:
  - {name: plan, pattern: acme\s.*--plan}
  - {name: rehearsal, pattern: REHEARSE=1\s+acme}
"""


@pytest.fixture(scope="module")
def legacy(scratch_root):
    made = Project.create(scratch_root)
    made.write("~/acme.yaml", PACK)
    made.configure('[packs]\ncustom_paths = ["~/acme.yaml"]\n')
    return made


@pytest.mark.parametrize(
    "command",
    [
        "acme destroy prod",
        "acme 'destroy' prod",
        "bash -c 'acme destroy prod'",
        "acme status --plan; acme destroy prod",
        "echo 'acme destroy prod'; acme destroy prod",
        "echo 'acme destroy prod' | sh",
        'echo "$(acme destroy prod)"',
        'git commit -m "$(acme destroy prod)"',
        "acme script | sh",
        "widgetdb -e 'DROP WIDGETS'",
        "echo 'DROP WIDGETS' | widgetdb",
        "widgetdb <<EOF\nDROP WIDGETS\nEOF",
        "git reset --hard; acme status --plan",
    ],
)
def test_blocks(legacy, command):
    assert legacy.decision(command) == "deny"


@pytest.mark.parametrize(
    "command",
    [
        "acme destroy sandbox",
        "fake-acme destroy prod",
        "acme destroy prod --plan",
        "REHEARSE=1 acme destroy prod",
        "widgetctl wipe",
        "acme restart",
        "echo 'never acme destroy prod'",
        "grep -rn 'acme destroy' docs | head",
        "git commit -m 'Explain acme destroy'",
        "git commit -m \"$(cat <<'EOF'\nExplain acme destroy\nEOF\n)\"",
        "gh pr create --title Docs --body 'Explains acme destroy'",
    ],
)
def test_allows(legacy, command):
    assert legacy.decision(command) == "allow"


def test_the_denial_uses_the_packs_words_once(legacy):
    reason = legacy.reason("ls && acme destroy prod")
    for part in ("Deletes an environment.", "Archive it instead.", "acme archive"):
        assert reason.count(part) == 1


def test_a_pattern_that_runs_away_blocks_and_is_named(legacy):
    reason = legacy.reason(f"slow {'a' * 80}!")
    assert r"slow (a|aa|a\w)+$" in reason
    assert "acme.legacy:runaway" in reason


@pytest.mark.parametrize(
    ("written", "fault", "message"),
    [
        ("", "", ":6: warning: unknown key `author` is ignored"),
        (r"DROP\s+WIDGETS", "DROP(", ":19: error: invalid regular expression"),
        ("REHEARSE=1", "(REHEARSE", ":30: error: invalid regular expression"),
        ("severity: medium", "severity: mild", ":22: error: `severity` must be one of"),
        ("name: restart", "name: drop", ":20: error: name: another rule has this name"),
    ],
)
def test_validate_points_into_the_file_as_written(legacy, written, fault, message):
    assert (
        message in legacy.dcg("pack", "validate", legacy.write("p.yaml", PACK.replace(written, fault))).stdout
    )


@pytest.mark.parametrize(
    ("shell", "command", "is_blocked"),
    [
        ("bash", "sh <<E\ncd $HOME; echo é 'DROP WIDGETS'\nE", False),
        ("bash", "git commit --message='é DROP WIDGETS'; git commit -m 'DROP WIDGETS'", False),
        ("powershell", "git commit -m 'DROP WIDGETS'", False),
        ("cmd", 'git commit -m "DROP WIDGETS"', False),
        ("bash", "{ echo 'DROP WIDGETS'; } | tool", True),
        ("bash", 'q=\'DROP WIDGETS\'; git commit -m "$q" "$q"', True),
        ("bash", 'echo "$(tool <<E\nDROP WIDGETS\nE\n)"', True),
        ("bash", "aws tool --body 'DROP WIDGETS'", True),
    ],
)
def test_only_prose_is_spared(legacy, shell, command, is_blocked):
    assert (legacy.dcg("test", "--shell", shell, command).returncode == 1) == is_blocked
