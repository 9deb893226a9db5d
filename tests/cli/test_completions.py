"""The completion scripts, in real shells, through the native gate."""

import shlex

import pytest
from support.programs import require

BASH = """
eval "$(dcg completions bash)"
COMP_WORDS=({words}) COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
_dcg
printf '%s\\n' "${{COMPREPLY[@]}}"
"""
# zsh completes only in its line editor, so one is driven on a terminal, with `compadd` made to tell all.
ZSH = r"""
cat > ~/.zshrc <<'END'
autoload -U compinit && compinit -u -D
eval "$(dcg completions zsh)"
compadd() { local -a hits; builtin compadd -O hits "$@"; print -l -- $hits >> ~/hits; builtin compadd "$@" }
finish() { zle complete-word; exit }
zle -N finish; bindkey '^I' finish
END
zmodload zsh/zpty
: > ~/hits
zpty shell zsh -i
zpty -r shell _ '*[%#] *'
zpty -n -w shell $1$'\t'
zpty -r shell >/dev/null
cat ~/hits
"""
POWERSHELL = """
dcg completions powershell | Out-String | Invoke-Expression
(TabExpansion2 '{line}' '{line}'.Length).CompletionMatches.CompletionText
"""
# Outside its editor elvish has no `edit:` module, so the completer is kept in a variable.
ELVISH = """
var completers = [&]
var editor = (ns [&completion:=(ns [&arg-completer=[&]]) &complete-filename~={{|_| }}])
eval &ns=(ns [&edit:=$editor]) &on-end={{|done|
  set completers = $done[edit:][completion:][arg-completer]
}} (dcg completions elvish | slurp)
$completers[dcg] {words} | each $echo~
"""


def completed(project, shell, line):
    words = " ".join(f"'{word}'" for word in line.replace("=", " = " if shell == "bash" else "=").split(" "))
    arguments = {
        "bash": ["-c", BASH.format(words=words)],
        "zsh": ["-c", ZSH, "zsh", line],
        "fish": ["-c", f"dcg completions fish | source; complete -C {shlex.quote(line)}"],
        "pwsh": ["-NoProfile", "-Command", POWERSHELL.format(line=line)],
        "elvish": ["-c", ELVISH.format(words=words)],
    }[shell]
    done = project.run([require(shell), *arguments], env={"TERM": "dumb"})
    assert done.returncode == 0, done.stderr
    return {found.split("\t")[0].rpartition("=")[2] for found in done.stdout.splitlines() if found}


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "pwsh", "elvish"])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("dcg allow-", {"allow-once"}),
        ("dcg history export --com", {"--compress"}),
        ("dcg test --shell ", {"bash", "powershell", "cmd"}),
        ("dcg test --format=j", {"json"}),
    ],
)
def test_completion(project, shell, line, expected):
    assert completed(project, shell, line) == expected


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_a_path_is_left_to_the_shell(project, shell):
    assert completed(project, shell, "dcg test --config READ") == {"README.md"}


def test_completing_runs_nothing(project):
    project.dcg("completions", "--word=", "--", "off")
    assert project.decision("git reset --hard") == "deny"


def test_an_unknown_shell_lists_the_known(shared_project):
    done = shared_project.dcg("completions", "tcsh")
    assert done.returncode == 2
    assert "bash, zsh" in done.stderr
