"""The calls in a line of JSON: an agent's transcript, a hook payload, or any object with a `command`."""

import functools
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec

from dcg import _core, agents
from dcg.agents.transcript import Damaged, Line, PastCall, Place, Transcript, past_call, shells_named, text_of
from dcg.errors import DcgError

_decode_row = msgspec.json.Decoder(Line).decode


@functools.cache
def readers() -> dict[agents.Adapter, type[Transcript[Any]]]:
    return {agent: resolve_name(agent.transcript) for agent in agents.alphabetical() if agent.transcript}


def folders() -> list[str]:
    """Where this user's transcripts would lie."""
    return [str(agent.folder() / name) for agent, reader in readers().items() for name in reader.folders]


def marks() -> list[str]:
    """A line that matters holds one of these as a JSON string."""
    of_payloads = ["command", "toolArgs", "tool_args", "toolCall"]
    return of_payloads + [mark for reader in readers().values() for mark in reader.marks]


class JsonLines:
    """Reads the lines of one file, in order. Each is recognised by its own shape."""

    def __init__(self, path: Path, database: _core.Database, default: Place) -> None:
        """`default` is for a command whose line says nothing more."""
        self._database = database
        self._default = default
        self._readers = [reader(agent, path) for agent, reader in readers().items()]
        self.is_transcript = False
        """Whether a line so far was of an agent's transcript."""

    def reader_of(self, agent: str) -> Transcript[Any] | None:
        return next((reader for reader in self._readers if reader.agent == agent), None)

    def calls(self, text: bytes) -> Sequence[PastCall]:
        try:
            for reader in self._readers:
                try:
                    line = reader.decoder.decode(text)
                except msgspec.ValidationError:
                    # Someone's own row may use a transcript's keys for other things.
                    if row := self._row(_decode_row(text), text):
                        return row
                    raise
                if line.command is not None:
                    break
                if (calls := reader.calls(line)) is not None:
                    if reader is not self._readers[0]:  # The next line is likely to be this agent's too.
                        self._readers.sort(key=lambda other: other is not reader)
                    self.is_transcript = True
                    return calls
                if line.is_payload():
                    break
            return self._row(line, text)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise Damaged from error

    def _row(self, row: Line, text: bytes) -> Sequence[PastCall]:
        if row.is_payload() and (row.command is None or row.hook_event_name):
            return self._payload(row, text)
        if row.command is None:
            return ()
        shells = shells_named(text_of(row.shell) or "") or self._default.shells
        agent = _agent_named(name) if (name := text_of(row.agent)) else self._default.agent
        return [past_call(Place(agent, shells, text_of(row.cwd)), row.command, row)]

    def _payload(self, row: Line, text: bytes) -> Sequence[PastCall]:
        call = self._database.decode(text)
        if call.command is None:
            return ()
        agent = self._default.agent if call.agent == "unknown" else call.agent
        # The decoder puts this process's folder in the place of a missing one.
        project, cwd = (call.project, call.cwd) if row.cwd or call.agent != "unknown" else (None, None)
        place = Place(agent, tuple(call.shells), project, cwd, agents.adapter(call.agent).is_subagent(call))
        return [past_call(place, call.command, row)]


@functools.lru_cache(64)
def _agent_named(name: str) -> str:
    try:
        return agents.adapter(name).id
    except DcgError:
        return "unknown"
