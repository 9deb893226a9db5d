"""Commands taken out of a file, with the way back from each character to its place there."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, Self

from dcg.words import UNKNOWN

Machine = Literal["own", "runner", "image", "container", "remote"]
"""Where commands run: the user's machine, a CI runner, an image build, a running container or a server."""

_VARIABLE = re.compile(r"\$\{?(\w+)")
_HOSTS = {"own": "local", "runner": "local", "image": "container"}
_SHELLS = {"pwsh": "powershell", "powershell": "powershell", "cmd": "cmd", "python": "python"}


@dataclass
class Value:
    """A string from a source file. Where its characters are is worked out only for a finding."""

    text: str
    start: int
    _find_offsets: Callable[[], Sequence[int]]

    @cached_property
    def offsets(self) -> Sequence[int]:
        return self._find_offsets()

    @classmethod
    def verbatim(cls, source: str, start: int, end: int) -> Self:
        return cls(source[start:end], start, lambda: range(start, end))

    @classmethod
    def decoded(cls, text: str, source: str, start: int, end: int) -> Self:
        """One that is quoted, folded or indented in the source."""
        return cls(text, start, lambda: _align(text, source, start, end))

    @classmethod
    def joined(cls, parts: Sequence["Value"]) -> Self:
        text = "".join(part.text for part in parts)
        return cls(text, parts[0].start, lambda: [offset for part in parts for offset in part.offsets])

    def part(self, start: int, end: int, decoded: str | None = None) -> "Value":
        if decoded is None:
            return Value(self.text[start:end], self.start, lambda: self.offsets[start:end])
        return Value(
            decoded, self.start, lambda: [self.offsets[at] for at in _align(decoded, self.text, start, end)]
        )


def _align(text: str, source: str, start: int, end: int) -> list[int]:
    """Quoting changes spacing and adds characters, but keeps the others in their order."""
    offsets, at = [], start
    for char in text:
        found = -1 if char.isspace() else source.find(char, at, end)
        offsets.append(max(found, at - 1, start))
        at = max(at, found + 1)
    return offsets


@dataclass(frozen=True)
class Templates:
    """What another program fills in before a shell sees the text."""

    pattern: re.Pattern[str]
    fill: Callable[[re.Match[str]], str] = lambda _: UNKNOWN


@dataclass
class _Piece:
    at: int
    value: Value
    start: int
    end: int
    is_filled_in: bool


class Snippet:
    def __init__(self, shell: str, machine: Machine, directory: str, anchor: int | None = None) -> None:
        self.shell = shell
        self.machine = machine
        self.host = _HOSTS.get(machine, machine)
        self.directory = directory
        self.file: str | None = None
        """Set if the text is all of that file."""
        self.is_script = False
        """Whether it is a whole script, whose directory is only a guess."""
        self.anchor = anchor
        """Where the instruction or step starts, above which a comment may suppress its findings."""
        self.is_word_list = False
        self.text = ""
        self._prelude = 0
        self._pieces: list[_Piece] = []

    @property
    def for_review(self) -> tuple[str, str, str, str]:
        """As `Database.review` takes it."""
        return self.text, self.shell, self.directory, self.host

    def add(self, value: Value, templates: Templates | None = None, *, quoted: bool = False) -> Self:
        def append(text: str, start: int, end: int, is_filled_in: bool = False) -> None:
            self._pieces.append(_Piece(len(self.text), value, start, end, is_filled_in))
            self.text += text.replace("'", "'\\''") if quoted else text

        done = 0
        for match in templates.pattern.finditer(value.text) if templates else ():
            assert templates
            append(value.text[done : match.start()], done, match.start())
            append(templates.fill(match), *match.span(), True)
            done = match.end()
        append(value.text[done:], done, len(value.text))
        return self

    def add_lines(self, values: Iterable[Value], templates: Templates | None = None) -> Self:
        for value in values:
            self.add(value, templates).text += "\n"
        return self

    def add_words(self, values: Iterable[Value], templates: Templates | None = None) -> Self:
        """The arguments of a program that is started without a shell."""
        self.is_word_list = True
        for value in values:
            is_plain = re.fullmatch(r"[\w./:=@%+,-]+", value.text)
            self.text += "" if is_plain else "'"
            self.add(value, templates, quoted=True).text += " " if is_plain else "' "
        return self

    def with_variables(self, variables: dict[str, str], *, stops_on_error: bool = False) -> Self:
        """Start by setting those that the text uses. A value may mention an earlier variable."""
        if self.shell != "bash":
            return self
        needed, lines = set(_VARIABLE.findall(self.text)), []
        for name, value in reversed(variables.items()) if needed else ():
            if name in needed:
                needed.update(_VARIABLE.findall(value))
                inert = re.sub(r'["\\`]|\$(?=\()', r"\\\g<0>", value)
                lines.append(f'export {name}="{inert}"\n')
        prelude = "set -e\n" * stops_on_error + "".join(reversed(lines))
        self.text, self._prelude = prelude + self.text, len(prelude)
        return self

    def span_in_source(self, start: int, end: int) -> tuple[int, int]:
        return self._offset_in_source(start, False), self._offset_in_source(max(start, end - 1), True) + 1

    def _offset_in_source(self, offset: int, is_last: bool) -> int:
        offset -= self._prelude
        piece = self._pieces[max(0, bisect_right(self._pieces, offset, key=lambda piece: piece.at) - 1)]
        index = piece.start + offset - piece.at
        if piece.is_filled_in:
            index = piece.end if is_last else piece.start
        return (
            piece.value.offsets[max(0, min(index, piece.end - 1))] if piece.value.text else piece.value.start
        )


@cache
def shell_named(command: str) -> str | None:
    """The language that an interpreter's command line stands for, if it is one that is read."""
    for word in command.lower().split()[:2]:
        name = re.split(r"[/\\]", word)[-1].removesuffix(".exe").rstrip("3")
        if name in ("sh", "bash", "zsh", "dash", "ash", "ksh", "msys2", "wsl-bash"):
            return "bash"
        if name in _SHELLS:
            return _SHELLS[name]
    return None
