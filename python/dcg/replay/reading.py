"""From files to calls, a block at a time."""

import codecs
import io
import itertools
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from dcg.agents.transcript import NO_IDS, Damaged, PastCall, Place
from dcg.errors import DcgError
from dcg.guard import Guard
from dcg.replay import engine, locating, shell_history
from dcg.replay.summary import Input
from dcg.replay.transcripts import JsonLines

LONGEST_LINE = 16 << 20
TOO_LONG = b"\0"
"""Stands for a line that is longer."""

_BLOCK = 1 << 18
_SNIFFED = 1 << 16
_FILES_NAMED = 10
# A shell's `{` is followed by a space, and then by no quoted name with a colon.
_OBJECT = re.compile(rb'\s*\{(?:"|\s*"[^"]*"\s*:)')
_DOCUMENT = re.compile(rb'\s*(?:\{\s*\n\s*"[^"]*"\s*:|\[\s*\{\s*")')


@dataclass(frozen=True)
class Limits:
    """For `dcg simulate`. With any of them, every line is read in turn."""

    lines: int | None = None
    size: int | None = None
    command_size: int | None = None
    strict: bool = False


def open_input(path: str) -> io.BufferedReader:
    raw = io.FileIO(sys.stdin.fileno(), closefd=False) if path == locating.STDIN else io.FileIO(path)
    return io.BufferedReader(raw, _BLOCK)


def blocks(stream: io.BufferedReader, on_read: Callable[[int], None] = lambda _: None) -> Iterator[bytes]:
    """Whole lines, each with its end. From a pipe, as soon as there is one."""
    is_first = True
    while block := stream.read1(_BLOCK):
        rest = b"" if block.endswith(b"\n") else stream.readline(LONGEST_LINE)
        on_read(len(block) + len(rest))
        if len(rest) == LONGEST_LINE and not rest.endswith(b"\n"):
            while rest and not rest.endswith(b"\n"):
                rest = stream.readline(_BLOCK)
                on_read(len(rest))
            block, rest = block[: block.rfind(b"\n") + 1], TOO_LONG
        block += rest
        if is_first:
            block, is_first = block.removeprefix(codecs.BOM_UTF8), False
        yield block if block.endswith(b"\n") else block + b"\n"


class Reader:
    """Gives the calls in files, and notes in `input` what it has read and skipped."""

    def __init__(
        self, guard: Guard, engine_name: str, default: Place, limits: Limits, on_read: Callable[[int], None]
    ) -> None:
        self.input = Input()
        self._database = guard.database
        self._find_lines = engine.line_finder(engine_name, guard.locations)
        self._default = default
        self._limits = limits
        self._on_read = on_read
        self._searched: JsonLines | None = None
        self._position = 0

    @property
    def position(self) -> int | None:
        """The offset of the last call's line, plus the number of calls before it in that line.

        None unless it came from a transcript that can be read again.
        """
        return self._position if self._searched and self._searched.is_transcript else None

    def calls(self, path: str) -> Iterator[PastCall]:
        """Raises DcgError or OSError for a file that cannot be read at all."""
        with open_input(path) as stream:
            rest = blocks(stream, self._count)
            first = next(rest, b"")
            head, whole = first[:_SNIFFED], itertools.chain([first] if first else [], rest)
            _check_is_lines(path, head)
            self.input.files += 1
            self._searched = None
            json_lines = JsonLines(Path(path), self._database, self._default)
            if self._limits == Limits() and (locating.is_json_lines(path) or _is_all_json(head)):
                self._searched = json_lines if path != locating.STDIN and Path(path).is_file() else None
                yield from self._search(path, whole, json_lines)
            else:
                yield from self._read_every_line(path, head, whole, json_lines)

    def _count(self, size: int) -> None:
        self.input.bytes += size
        self._on_read(size)

    def _search(self, path: str, whole: Iterable[bytes], json_lines: JsonLines) -> Iterator[PastCall]:
        start = 0
        for block in whole:
            for at, line in self._find_lines(block):
                try:
                    for position, call in enumerate(json_lines.calls(line), start + at):
                        self._position = position
                        yield call
                except Damaged:
                    if line.strip():
                        self._note_damage(path)
            start += len(block)

    def _read_every_line(
        self, path: str, head: bytes, whole: Iterable[bytes], json_lines: JsonLines
    ) -> Iterator[PastCall]:
        """Commands as they were typed, among which any line may be JSON."""
        kind = shell_history.kind_of(path, head)
        typed = replace(self._default, shells=("powershell",)) if kind == "powershell" else self._default
        is_json, longest = locating.is_json_lines(path), self._limits.command_size
        for number, text, time in shell_history.entries(kind, self._lines(whole)):
            if not text.strip():
                continue
            try:
                if is_json or b"\0" in text or _OBJECT.match(text):
                    calls = json_lines.calls(text)
                else:
                    calls = [(typed, text.decode(errors="replace"), time, NO_IDS)]
            except Damaged:
                self._refuse_if_strict(f"{path}:{number}: the line is damaged")
                self._note_damage(path)
                continue
            for call in calls:
                if longest is not None and len(call[1].encode()) > longest:
                    self._refuse_if_strict(f"{path}:{number}: the command is over {longest} bytes")
                    self.input.commands_too_long += 1
                else:
                    yield call

    def _lines(self, whole: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
        most_lines, most_bytes = (
            math.inf if it is None else it for it in (self._limits.lines, self._limits.size)
        )
        size = 0
        for number, line in enumerate((line for block in whole for line in block[:-1].split(b"\n")), 1):
            size += len(line) + 1
            if number > most_lines or size - 1 > most_bytes:
                self.input.stopped_after_line = number - 1
                return
            yield number, line.removesuffix(b"\r")

    def _refuse_if_strict(self, fault: str) -> None:
        if self._limits.strict:
            raise DcgError(f"{fault}; without --strict it is counted and skipped")

    def _note_damage(self, path: str) -> None:
        self.input.damaged_lines += 1
        named = self.input.damaged_files
        if path in named or len(named) < _FILES_NAMED:
            named[path] = named.get(path, 0) + 1


def _is_all_json(head: bytes) -> bool:
    """Up to a tenth of the lines may be damaged. More suggests a mix of JSON and typed commands."""
    lines = [line for line in head.split(b"\n") if line.strip()]
    return sum(not line.lstrip().startswith(b"{") for line in lines) * 10 < len(lines) and bool(
        _OBJECT.match(head)
    )


def _check_is_lines(path: str, head: bytes) -> None:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise DcgError(f"{path}: not UTF-8 text; save it as UTF-8")
    first_line = head.lstrip(b"\0").partition(b"\n")[0]
    if b"\0" in first_line and not locating.is_json_lines(path):
        raise DcgError(f"{path}: not text; if it is compressed, unpack it into `dcg replay -`")
    if b"\r" in first_line.rstrip() and b"\n" not in head[:-1]:
        raise DcgError(f"{path}: its lines end in a carriage return alone; save it with LF or CRLF")
    if _DOCUMENT.match(head):
        raise DcgError(f"{path}: one JSON document, not an object on each line; `jq -c` converts it")
