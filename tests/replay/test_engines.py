"""Hyperscan and the regular expressions give the same findings, and the hook needs neither."""

import json
import random
import sys

import pytest
import regex
from support.cases import FOLDER, read_table
from support.transcripts import claude, lines, replay, sample, write_session

from dcg import installation
from dcg.replay import engine

pytest.importorskip("hyperscan")

PATTERNS = [
    r"deploy\s+--prod\b",
    r"(?i)drop\s+table",
    r"release(?!.*--dry-run)",
    r"^purge [a-z]{2,}$",
    r"(\w+) twice \1",
    r"wipe{,2}d",
    r"caf\w now",
]
TEXTS = [
    *("deploy --prod", "deploy x --prod", 'd"e"ploy --prod', "echo 'deploy --production'", "x DROP  Table"),
    *("release", "release --dry-run", "purge all", "purge 1", "a twice a", "a twice b", "wipeed", "café now"),
    "deploy\u00a0--prod",
]


def test_the_same_findings(project):
    blocks = ", ".join(f"{{pattern = '{pattern}'}}" for pattern in PATTERNS)
    project.configure(f"[overrides]\nblock = [{blocks}]\n[recovery]\nmeasure_ms = 2000\n")
    cases = lines(
        *({"command": it.command, "shell": it.shell} for it in read_table(FOLDER / "reports.txt").cases)
    )
    samples = "".join(sample(project, name) for name in ("claude-code", "codex", "gemini", "qwen"))
    path = project.write(
        "~/t.jsonl", cases + samples + "{cut\n" + lines(*(claude(it, project.root) for it in TEXTS))
    )
    assert project.dcg("compile-packs").stdout.count(".hyperscan") == 2

    fast, plain = (replay(project, path, "--engine", name) for name in engine.ENGINES)
    assert (fast.pop("engine"), plain.pop("engine")) == engine.ENGINES
    assert fast == plain
    assert sum(rule["rule_id"].startswith("config.") for rule in fast["rules"]) == len(PATTERNS)
    assert fast["stopped"] > 100


def test_the_same_lines_are_picked(tmp_path):
    finders = [engine.line_finder(name, installation.locations(str(tmp_path))) for name in engine.ENGINES]
    pieces = [
        b"{",
        b'{"',
        b"}",
        b"}\n",
        b'}\n{"',
        b"\n",
        b"\r",
        b"a",
        b'"',
        b'"command"',
        b'\\"command\\"',
        b"\0",
    ]
    rng = random.Random(1)
    for _ in range(5000):
        block = b"".join(rng.choices(pieces, k=rng.randrange(14))) + b"\n"
        fast, plain = ([(at, line) for at, line in find(block) if line.strip()] for find in finders)
        assert fast == plain, block


def test_hyperscan_rules_out_no_text_that_regex_matches(tmp_path):
    atoms = r"a b A . \s \S \w \b \B \d \Z \h ^ $ [ab] [^a] [[:alpha:]] (?=a) (?<!b) (a|b) (?i)"
    atoms += r" | * + ? *+ {2} {,2} \- -"
    rng, ruled_out = random.Random(1), 0
    locations = installation.locations(str(tmp_path))
    for _ in range(400):
        pattern = "".join(rng.choices(atoms.split(), k=rng.randrange(1, 6)))
        try:
            compiled = regex.compile(pattern)
        except regex.error:
            continue
        may_match = engine.pattern_test("hyperscan", locations, [pattern])
        for text in ("".join(rng.choices("aabA1 -\n\x1cé", k=rng.randrange(6))) for _ in range(40)):
            if may_match and not may_match(pattern, text):
                ruled_out += 1
                assert not compiled.search(text), (pattern, text)
    assert ruled_out > 1000


def test_a_stale_or_damaged_database_is_not_used(project):
    project.configure("[overrides]\nblock = [{pattern = 'old'}]\n")
    project.dcg("compile-packs")
    project.configure("[overrides]\nblock = [{pattern = 'new'}]\n")
    stored = project.path("~/.cache/dcg/transcripts.hyperscan")
    stored.write_bytes(stored.read_bytes()[:-9])
    write_session(project, "old", "new")
    assert [one["command"] for one in replay(project)["findings"]] == ["new"]


def without_hyperscan(project, program, **options):
    done = project.run(
        [sys.executable, "-c", f"import sys; sys.modules['hyperscan'] = None\n{program}"], **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_everything_works_without_it(project):
    write_session(project, "git reset --hard")
    assert ".hyperscan" not in without_hyperscan(project, "from dcg.cli import main; main(['compile-packs'])")
    result = json.loads(
        without_hyperscan(project, "from dcg.cli import main; main(['replay', '-f', 'json'])")
    )
    assert (result["engine"], result["stopped"]) == ("regex", 1)


def test_the_hook_neither_imports_nor_builds_it(project):
    project.configure("[overrides]\nblock = [{pattern = 'deploy'}]\n")
    program = (
        "import sys; from dcg import hook; print(hook.answer(sys.stdin.buffer.read(), None).stdout)\n"
        "assert not [name for name in sys.modules if 'hyperscan' in name or 'replay' in name]"
    )
    done = project.run([sys.executable, "-c", program], input=json.dumps(project.payload("deploy")))
    assert (done.returncode, '"deny"' in done.stdout) == (0, True)
    assert not list(project.home.glob("**/*.hyperscan"))
