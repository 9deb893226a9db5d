"""Fills a rule's safer command with the words of the call that it stopped."""

from __future__ import annotations

from dcg.words import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg._core import Finding

_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-")
_LONGEST = 600
_MOVE_ASIDE = {
    "bash": 'mv -- {paths} "$(mktemp -d)"',
    "powershell": "Write-Output {paths} | Move-Item -Destination"
    ' (New-Item -Type Directory "$([IO.Path]::GetTempPath())$(New-Guid)")',
}
# PowerShell takes each of these for a single quote.
_SINGLE_QUOTES = "'\u2018\u2019\u201a\u201b"


def fill(template: str, findings: list[Finding], shell: str) -> str | None:
    """None if the shell has no such command, or if a placeholder has no value or one that is not known."""
    if template == "{move-aside}":
        template = _MOVE_ASIDE.get(shell, "")
    if not template or (shell != "powershell" and _is_cmdlet(template.split()[0])):
        return None
    if shell == "powershell" and template.startswith("{program}"):
        program = findings[0].invocation.argv[0]
        template = template if quote(program, shell) == program else f"& {template}"
    first, *pieces = template.split("{")
    command = first
    for piece in pieces:
        name, closed, rest = piece.partition("}")
        words = _words(name.removesuffix("?"), findings, shell) if closed else None
        if words is None:
            command += "{" + piece
        elif not words and name.endswith("?"):
            command = command.rstrip() + rest
        elif not words or not all(_can_quote(word, shell) for word in words):
            return None
        else:
            command += " ".join(quote(word, shell) for word in words) + rest
    return command if len(command) <= _LONGEST else None


def _is_cmdlet(name: str) -> bool:
    return name[0].isupper() and "-" in name


def _can_quote(word: str, shell: str) -> bool:
    """cmd expands `%` inside quotes too."""
    return Word(word).is_known and word.isprintable() and not (shell == "cmd" and "%" in word)


def _words(placeholder: str, findings: list[Finding], shell: str) -> Sequence[str] | None:
    """None for braces that are no placeholder, as in `stash@{0}`."""
    invocation, operands = findings[0].invocation, findings[0].operands
    if placeholder.startswith("-"):
        return [value for value in invocation.values(placeholder) if value][-1:]
    if placeholder == "paths":
        targets = [finding.target for finding in findings if finding.target]
        # Another shell spells paths in its own way, and may be in another directory.
        is_foreign = invocation.shell != shell
        paths = [t.path if is_foreign or t.glob else t.word for t in targets]
        return [] if any(found.is_glob for found in targets) else list(dict.fromkeys(paths))
    if placeholder == "pathspecs":
        dashes_at = invocation.dashes_at
        return operands if dashes_at is None else invocation.operands[dashes_at:]
    named = {
        "program": [invocation.argv[0], *invocation.leading],
        "operands": operands,
        "first": operands[:1],
        "last": operands[-1:],
    }
    return named.get(placeholder)


def quote(word: str, shell: str = "bash") -> str:
    """The word as source text of that shell, where it stays one literal word."""
    is_splat = shell == "powershell" and word.startswith("@")
    spelt = word if shell == "bash" else word.replace("\\", "/").replace(",", " ")
    if word and _PLAIN.issuperset(spelt) and not is_splat:
        return word
    if shell == "cmd":
        # Backslashes before the closing quote would escape it.
        return '"' + word.replace('"', '""') + word[len(word.rstrip("\\")) :] + '"'
    if shell == "powershell":
        return "'" + "".join(char * 2 if char in _SINGLE_QUOTES else char for char in word) + "'"
    return "'" + word.replace("'", "'\\''") + "'"
