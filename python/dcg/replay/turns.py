"""A second reading of a transcript, to find what went before a command in its turn."""

import copy
import math
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from dcg import _core
from dcg.agents.transcript import Damaged, Edit, PastCall, Place, Prompt
from dcg.config.times import parse_moment
from dcg.errors import DcgError
from dcg.files import real_path
from dcg.languages import read_calls
from dcg.replay import locating
from dcg.replay.engine import LineAt, lines_of
from dcg.replay.made import Made
from dcg.replay.reading import blocks, open_input
from dcg.replay.transcripts import JsonLines

_STEPS_KEPT = 2000
_LONGEST_COMMAND = 1 << 15
_UNREAD_BYTES = 4 << 20

_Event = PastCall | Prompt | Edit


class TurnReader:
    """It reads forwards only, analyses only the turns that are asked about, and skims others where it can."""

    def __init__(self, file: str, agent: str, database: _core.Database, folder: str) -> None:
        self._file = file
        self._database = database
        self._folder = folder
        self._json = JsonLines(Path(file), database, Place(agent, ("bash",)))
        self._transcript = self._json.reader_of(agent)
        self._lines = _lines(file)
        self._position = self._line_end = 0
        self._in_line: deque[_Event] = deque()
        """What the line that was last asked about holds, from `_position` on."""
        self._unread: list[bytes] = []
        self._unread_bytes = 0
        self._steps: deque[PastCall | Edit] = deque(maxlen=_STEPS_KEPT)
        """Those of the turn that `_made` has not yet been given. They come before the unread lines."""
        self._made: Made | None = None

    def can_reach(self, file: str, position: int) -> bool:
        return file == self._file and position >= self._position

    def turn_at(self, position: int, command: str) -> Made | None:
        """What the turn had made before the call at a `Reader.position`. None if no prompt came before."""
        if position >= self._line_end:
            self._go_to_line(position)
        while self._in_line and self._position < position:
            self._take(self._in_line.popleft())
            self._position += 1
        call = next(iter(self._in_line), None)
        if self._made is None or not isinstance(call, tuple) or call[1] != command:
            return None
        if len(self._steps) == _STEPS_KEPT:
            self._made.lose_track()
        project = locating.folders_of(call[0], self._folder)[1]
        while self._steps:
            self._add(self._made, self._steps.popleft(), project)
        return copy.copy(self._made)

    def _go_to_line(self, position: int) -> None:
        while self._in_line:
            self._take(self._in_line.popleft())
        for start, line in self._lines:
            if position <= start + len(line):
                self._catch_up()
                self._position, self._line_end = start, start + len(line) + 1
                self._in_line.extend(self._events(line))
                return
            # The first prompt says when the conversation began, so it must not be missed.
            if self._made and self._transcript and self._transcript.can_wait(line):
                self._unread.append(line)
                self._unread_bytes += len(line)
                if self._unread_bytes > _UNREAD_BYTES:
                    self._catch_up()
                continue
            for event in self._events(line):
                if isinstance(event, Prompt) and event.sender == "user":
                    self._unread.clear()  # Nothing more is asked about the turn that it ends.
                self._catch_up()
                self._take(event)

    def _catch_up(self) -> None:
        for line in self._unread:
            for event in self._events(line):
                self._take(event)
        self._unread, self._unread_bytes = [], 0

    def _events(self, line: bytes) -> list[_Event]:
        """Its calls come first."""
        events: list[_Event] = []
        if self._transcript:
            with suppress(Damaged, msgspec.DecodeError, ValueError, RecursionError):
                events += self._json.calls(line)
                events += self._transcript.events(msgspec.json.decode(line))
        return events

    def _take(self, event: _Event) -> None:
        if isinstance(event, Prompt):
            self._begin(event)
        elif isinstance(event, Edit):
            self._steps.append(event)
        else:
            place, command, time, ids = event
            self._steps.append((place, command[: _LONGEST_COMMAND + 1], time, ids))

    def _begin(self, prompt: Prompt) -> None:
        last = self._made
        if prompt.sender == "client":
            if last:
                last.may_be_over = True
        elif prompt.sender == "user":
            self._made = Made(_seconds(prompt.time), last)
            self._steps.clear()
        elif last is None:
            # The turn began in the parent's transcript.
            self._made = Made(-math.inf, None)
            self._made.lose_track()

    def _add(self, made: Made, step: PastCall | Edit, project: str) -> None:
        if isinstance(step, Edit):
            with suppress(ValueError):
                made.add_edit(real_path(locating.joined(project, step.path)), is_whole=step.is_whole)
            return
        place, command, *_ = step
        _, base, cwd = locating.folders_of(place, self._folder)
        try:
            if len(command) > _LONGEST_COMMAND:
                made.lose_track()
                return
            made.add(
                self._database.analyse(
                    command, cwd, read_calls, shells=place.shells, project=base, invocations=True
                )
            )
        except (DcgError, ValueError, RecursionError):
            made.lose_track()


def _lines(file: str) -> Iterator[LineAt]:
    start = 0
    with suppress(OSError), open_input(file) as stream:
        for block in blocks(stream):
            yield from lines_of(block, start)
            start += len(block)


def _seconds(time: object) -> float:
    try:
        return parse_moment(time, day_ends=False) if isinstance(time, str) else -math.inf
    except (ValueError, OverflowError):
        return -math.inf
