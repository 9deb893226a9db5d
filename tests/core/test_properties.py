"""No spelling turns a block into an allow, and the gate never allows what the full path blocks."""

import base64
import random
import shlex

import pytest

import dcg
from dcg.model.rule import as_list
from dcg.packs.library import builtin_packs

EXAMPLES = [
    example
    for pack in builtin_packs()
    for rule in pack.get("rules", [])
    for example in as_list(rule.get("blocks"))
    if not example.startswith(("powershell> ", "cmd> "))
]
WRAPPERS = [
    lambda text: f"true && {text}",
    lambda text: f"false || {text}\nls",
    lambda text: f"ls --help; {text}\necho --dry-run",
    lambda text: f"( {text}\n)",
    lambda text: f"{{ {text}\n}} 2>&1 | tail",
    lambda text: f'if [ -n "$X" ]; then {text}\nfi',
    lambda text: f"for i in 1 2; do {text}\ndone",
    lambda text: f"wrapped() {{ {text}\n}}; wrapped",
    lambda text: f'echo "$({text}\n)"',
    lambda text: f"eval {shlex.quote(text)}",
    lambda text: f"sudo -E bash -lc {shlex.quote(text)}",
    lambda text: f"env A=b nohup sh -c {shlex.quote(text)} &",
    lambda text: f"bash <<'E{len(text)}'\n{text}\nE{len(text)}",
    lambda text: f"echo {base64.b64encode(text.encode()).decode()} | base64 -d | sh",
    lambda text: f"printf %s {shlex.quote(text)} > run.sh && bash run.sh",
]


def respelled(command, chance):
    """The same words, otherwise quoted and spaced. Only for a command of plain words."""
    if command != shlex.join(command.split(" ")) or "=" in command.split(" ")[0]:
        return command

    def requoted(word):
        cut = chance.randrange(len(word))
        start, end = word[:cut], word[cut:]
        return chance.choice(
            [word, f"'{word}'", f'"{start}"{end}', f"{start}''{end}", f"{start}\\{end}", f"$'{word}'"]
        )

    return (
        "".join(requoted(word) + chance.choice([" ", "\t", "  ", " \\\n"]) for word in command.split(" "))
        + " "
    )


@pytest.fixture(scope="module")
def guard(shared_project):
    with shared_project.as_own_environment():
        yield dcg.Guard(shared_project.root)


@pytest.fixture(scope="module")
def variants(guard):
    chance = random.Random(1)
    blocked = [
        command
        for command, verdict in zip(EXAMPLES, guard.check_many(EXAMPLES), strict=True)
        if verdict.blocked
    ]
    assert len(blocked) > 100
    made = []
    for command in blocked * 3:
        text = respelled(command, chance)
        for wrap in chance.sample(WRAPPERS, chance.randint(0, 3)):
            text = wrap(text)
        made.append(text)
    return made


def test_requoting_respacing_wrapping_and_chaining_keep_a_block(guard, variants):
    assert [
        text for text, verdict in zip(variants, guard.check_many(variants), strict=True) if verdict.allowed
    ] == []


def test_the_gate_blocks_what_the_full_path_blocks(shared_project, variants):
    sample = random.Random(2).sample(variants, 120)
    assert [text for text in sample if shared_project.decision(text) == "allow"] == []
