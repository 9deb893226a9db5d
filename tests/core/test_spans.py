"""Spans point at the typed command, however often a shell copied the text on the way."""

import pytest

import dcg

# The span of the finding runs from ⟦ to ⟧.
MARKED = [
    'D=src; bash -c "echo é; ⟦rm -rf $D⟧; ls"',
    'bash -c "echo rm -rf src $A; ⟦rm -rf src⟧"',
    r'''D=src; sh -c "sh -c \"ls; ⟦rm -rf ${D}⟧\""''',
    'trap "ls; ⟦rm -rf $(echo src)⟧" EXIT; ls',
    "eval ls \\; ⟦rm -rf src/*⟧",
    "ssh host cd / '&&' ⟦rm -rf /etc⟧",
    "bash <<E\nls $HOME\n⟦rm -rf $HOME⟧\nE",
    "bash <<-'E'\n\tls\n\t⟦rm -rf src⟧\n\tE",
    'bash <<< "ls; ⟦rm -rf $HOME⟧"',
    r"echo `echo \`⟦rm -rf src⟧\``",
    'a=rm; b="-rf src"; ⟦eval $a $b⟧',
    """python3 -c "import os; print('$A'); os.system('ls; ⟦rm -rf src⟧')" """,
    'pwsh -c "ls $A; ⟦Remove-Item -Recurse src⟧"',
]


@pytest.mark.parametrize("marked", MARKED)
def test_a_span_is_where_the_command_was_written(shared_project, marked):
    command = marked.replace("⟦", "").replace("⟧", "")
    guard = dcg.Guard(shared_project.root)
    for verdict in (guard.check(command), *guard.check_many([command])):
        assert verdict.rulings[0].span == (marked.index("⟦"), marked.index("⟧") - 1)


def test_each_word_that_was_typed_has_a_span(shared_project):
    command = """F=-f; sh -c "rm $F 'a b' é/$HOME"; rm "$F" a"""
    analysis = dcg.Guard(shared_project.root).check(command, explain=True).analysis
    spans = [one.word_spans for one in analysis.invocations if one.program == "rm"]
    words = [[span and command[slice(*span)] for span in each] for each in spans]
    assert words == [["rm", "$F", "a b", "é/$HOME"], ["rm", None, "a"]]
