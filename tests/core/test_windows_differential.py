"""Real pwsh runs generated scripts in the sandbox. Whatever reached a program, dcg must have predicted."""

import random
import re

import pytest
from support.programs import require

import dcg
from dcg._core import UNKNOWN

SCRIPTS = 200
# Writes the number of the script being run and its own arguments, as one record.
RECORDER = (
    '#!/bin/sh\nprintf \'%s\\037\' "$SCRIPT" "$@" >> "$HOME/calls"; printf \'\\036\' >> "$HOME/calls"\n'
)
PRELUDE = "$a = 'one'; $b = 'two words'; $list = 'x', 'y'; $map = @{ Key = 'value' }; $env:STAGE = 'stage'\n"

STRINGS = [
    "'single $a'",
    "'it''s'",
    '"double $a ${b}s"',
    '"q""q`"`$a`tt"',
    '"$($map.Key)/$($list[1]) $list $env:STAGE"',
    "\u201csmart\u201d",
    "$A",
    "$b",
    "$map['key']",
    "$list[-1]",
    "@'\nhere $a\n'@",
    '@"\nhere "$a"\n"@',
]
EXPRESSIONS = [
    "(VALUE + VALUE)",
    "('{1}-{0}' -f VALUE, VALUE)",
    "((VALUE, VALUE) -join ':')",
    "([string]VALUE).ToUpper()",
    "(VALUE).Replace('o', '0').Trim()",
    "(VALUE -replace 'w', 'vv')",
    "(Join-Path base VALUE)",
    "$(if (FLIP) { VALUE } else { VALUE })",
    "(& { param($p) $p } VALUE)",
    "(Write-Output VALUE)",
]
ARGUMENTS = [
    *["plain", "a\\b", "a`;b", "a#b", "a>b", 'a"b c"d', "x$a", "$a\\y", '"a"b', "a,b", "007", "1.10", "~/x"],
    *["-f", "--force", "--to=$a", "-k:$a", "-Dk.v", "--", "$list", "@list", "$null", "$true", "(1 + 2)"],
    *["VALUE"] * 12,
]
STATEMENTS = [
    "$a = VALUE; BODY",
    "$a += VALUE; BODY",
    "$list += VALUE; BODY",
    "$a, $b = VALUE, VALUE; BODY",
    "$map.Key = VALUE; BODY",
    "$env:STAGE = VALUE; BODY",
    "Set-Variable b VALUE; BODY",
    "BODY\nBODY",
    "CALL && CALL || CALL",
    "CALL 2>&1 | Out-Null",
    "CALL `\n more # CALL",
    "<# BODY #> BODY",
    "if (FLIP) { BODY } elseif ($a -eq 'ONE') { BODY } else { BODY }; CALL",
    "foreach ($a in VALUE, VALUE) { BODY; if (FLIP) { break }; $b = VALUE }; CALL",
    "for ($DEPTH = 0; $DEPTH -lt 3; $DEPTH++) { BODY }",
    "do { BODY } while ($false)",
    "VALUE, VALUE | ForEach-Object { $a = $_; BODY }",
    "$list | Where-Object { FLIP } | % { record $_ }",
    "switch ($a) { one { BODY } default { BODY } }; CALL",
    "try { BODY; if (FLIP) { throw 'x' } } catch { BODY } finally { CALL }",
    "function DEPTH($a, $b = VALUE) { BODY }; DEPTH VALUE; CALL",
    "function DEPTH { param([switch]$On, $Name) if ($On) { record $Name } }; DEPTH -Na VALUE -On",
    "function DEPTH { record @args }; DEPTH VALUE -x VALUE",
    "function DEPTH($Name) { record $Name }; $given = @{ Name = VALUE }; DEPTH @given",
    "& { BODY }; CALL",
    ". { BODY }; CALL",
    "$DEPTH = { BODY }; & $DEPTH",
    "Invoke-Command { param($a) BODY } -ArgumentList VALUE",
    "Invoke-Expression 'record $a more'",
    "Set-Alias other record; other VALUE",
    "& ('rec' + 'ord') VALUE",
    '$null = "text $(record plain $a)"',
]


def generate(chance, form, depth=0):
    """Fills in the placeholders of a form."""

    def fill(found):
        match found[0]:
            case "VALUE":
                part = chance.choice(EXPRESSIONS if depth < 4 and chance.random() < 0.3 else STRINGS)
            case "BODY":
                part = chance.choice(STATEMENTS) if depth < 3 and chance.random() < 0.8 else "CALL"
            case "CALL":
                part = " ".join(["record", *chance.choices(ARGUMENTS, k=chance.randint(1, 3))])
            case "FLIP":
                return chance.choice(["Test-Path src", "Test-Path absent"])
            case _:
                return f"level{depth}"
        return generate(chance, part, depth + 1)

    return re.sub("VALUE|BODY|CALL|FLIP|DEPTH", fill, form)


def fits(predicted, actual):
    """An unknown part stands for any text, across words too."""
    pattern = ".*".join(map(re.escape, "\x1f".join(predicted).split(UNKNOWN)))
    return re.fullmatch(pattern, "\x1f".join(actual), re.DOTALL)


@pytest.mark.parametrize("seed", [1, 2])
def test_what_pwsh_runs_was_predicted(project, seed):
    chance = random.Random(seed)
    scripts = [PRELUDE + generate(chance, "BODY") for _ in range(SCRIPTS)]
    project.write("~/bin/record", RECORDER, mode=0o755)
    project.write("~/scripts", "\0".join(scripts))
    driver = """
        $env:PATH = "$HOME/bin:$env:PATH"; $env:SCRIPT = 0
        foreach ($text in [IO.File]::ReadAllText("$HOME/scripts").Split([char]0)) {
            try { & ([scriptblock]::Create($text)) *> $null } catch { }
            $env:SCRIPT = 1 + $env:SCRIPT
        }"""
    done = project.run_sandboxed([require("pwsh"), "-NoProfile", "-NonInteractive", "-Command", driver])
    assert done.returncode == 0, done.stderr
    calls = [
        record.split("\x1f")[:-1] for record in project.path("~/calls").read_text("utf-8").split("\x1e")[:-1]
    ]

    with project.as_own_environment():
        guard = dcg.Guard(project.root)
        verdicts = [guard.check(script, shell="powershell", explain=True) for script in scripts]
    exact, missed = 0, []
    for number, *words in calls:
        predicted = [
            call.argv[1:] for call in verdicts[int(number)].analysis.invocations if call.program == "record"
        ]
        if not any(fits(argv, words) for argv in predicted):
            missed.append(f"{scripts[int(number)].removeprefix(PRELUDE)}\nran {words}\npredicted {predicted}")
        exact += words in predicted
    assert not missed, "\n\n".join(sorted(missed, key=len)[:10])
    # Predicting an unknown word everywhere would pass the check above.
    assert len({call[0] for call in calls}) > 0.9 * SCRIPTS
    assert exact > 0.9 * len(calls)
