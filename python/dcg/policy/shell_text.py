"""Writes words and commands as source text of bash, PowerShell or cmd."""

from __future__ import annotations

from dcg.words import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-")
# PowerShell takes each of these for a single quote.
_SINGLE_QUOTES = "'\u2018\u2019\u201a\u201b"


def can_quote(word: str, shell: str) -> bool:
    """cmd expands `%` inside quotes too."""
    return Word(word).is_known and word.isprintable() and not (shell == "cmd" and "%" in word)


def quote(word: str, shell: str = "bash") -> str:
    """The word as source text of that shell, where it stays one literal word."""
    # PowerShell splats `@a`, and splits `-a.b` at the dot.
    is_special = shell == "powershell" and (word[:1] == "@" or (word[:1] == "-" and "." in word))
    spelt = word if shell == "bash" else word.replace("\\", "/").replace(",", " ")
    if word and _PLAIN.issuperset(spelt) and not is_special:
        return word
    if shell == "cmd":
        # Backslashes before the closing quote would escape it.
        return '"' + word.replace('"', '""') + word[len(word.rstrip("\\")) :] + '"'
    return _single_quoted(word) if shell == "powershell" else "'" + word.replace("'", "'\\''") + "'"


def _single_quoted(word: str) -> str:
    return "'" + "".join(char * 2 if char in _SINGLE_QUOTES else char for char in word) + "'"


def command_line(argv: Sequence[str], shell: str) -> str:
    line = " ".join(quote(word, shell) for word in argv)
    return f"& {line}" if shell == "powershell" and line.startswith("'") else line


def is_compound(text: str) -> bool:
    """Whether the source may hold more than one command."""
    return any(joiner in text.removeprefix("& ") for joiner in ";&|\n")


def placed(
    commands: Sequence[str], folder: str | None, variables: Mapping[str, str], shell: str
) -> str | None:
    """Runs each command in `folder` if the one before succeeded, and leaves the shell where it was."""
    if not all(name.isidentifier() and name.isascii() for name in variables):
        return None
    write = {"bash": _for_bash, "powershell": _for_powershell, "cmd": _for_cmd}[shell]
    return write(commands, folder, sorted(variables.items()))


def _for_bash(commands: Sequence[str], folder: str | None, variables: list[tuple[str, str]]) -> str:
    steps = [f"cd {quote(folder)}"] if folder else []
    settings = " ".join(f"{name}={quote(value)}" for name, value in variables)
    if settings and (len(commands) > 1 or is_compound(commands[0])):
        steps.append(f"export {settings}")
    elif settings:
        commands = [f"{settings} {commands[0]}"]
    line = " && ".join([*steps, *commands])
    return f"({line})" if steps else line


def _for_powershell(commands: Sequence[str], folder: str | None, variables: list[tuple[str, str]]) -> str:
    # Windows PowerShell has no `&&`.
    line = "; if ($?) { ".join(commands) + " }" * (len(commands) - 1)
    if folder:
        enter = f"Push-Location -LiteralPath {quote(folder, 'powershell')}"
        line = f"{enter}; if ($?) {{ try {{ {line} }} finally {{ Pop-Location }} }}"
    return "".join(f"$env:{name} = {_single_quoted(value)}; " for name, value in variables) + line


def _for_cmd(commands: Sequence[str], folder: str | None, variables: list[tuple[str, str]]) -> str | None:
    if any('"' in value for _, value in variables):
        return None
    line = " && ".join(commands)
    if folder:
        line = "pushd " + quote(folder.replace("/", "\\"), "cmd") + f" && ({line} & popd)"
    return "".join(f'set "{name}={value}" && ' for name, value in variables) + line
