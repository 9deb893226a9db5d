"""Codex's rollouts. A command is written when asked for and when it has run; in code mode, only then."""

import re
import shlex
from collections.abc import Iterator
from urllib.parse import unquote

from msgspec import Struct
from msgspec.json import Decoder, encode

from dcg.agents.transcript import (
    Edit,
    Ids,
    Line,
    PastCall,
    Place,
    Prompt,
    Transcript,
    past_call,
    past_tool_call,
    shells_named,
    text_of,
)


class _Arguments(Struct):
    command: object = None
    cmd: object = None
    workdir: object = None
    shell: object = None


class _Item(Struct):
    type: str = ""
    id: str | None = None
    name: str = ""
    namespace: str | None = None
    server: object = None
    tool: object = None
    call_id: str | None = None
    arguments: object = None
    command: object = None
    cwd: str | None = None
    source: object = None
    item: "_Item | None" = None


class _Line(Line):
    type: str = ""
    payload: _Item | None = None


_decode_arguments = Decoder(_Arguments).decode
_PATCHED = re.compile(r"^\*\*\* (Add File|Update File|Delete File|Move to): (.+)", re.MULTILINE)


class Rollout(Transcript[_Line]):
    folders = ("sessions", "archived_sessions")
    marks = ("function_call", "turn_context", "session_meta", "McpToolCall")
    decoder = Decoder(_Line)
    _project: str | None = None
    _is_subagent = False

    def calls(self, line: _Line) -> list[PastCall] | None:
        if (payload := line.payload) is None:
            return None
        if line.type in ("session_meta", "turn_context"):
            self._project = payload.cwd or self._project
            self._is_subagent |= isinstance(payload.source, dict) and "subagent" in payload.source
            return []
        if payload.type == "function_call" and payload.name in ("exec_command", "shell_command", "shell"):
            arguments = _decode_arguments(text_of(payload.arguments) or "")
            self.is_new(payload.call_id)
            command = arguments.command if arguments.cmd is None else arguments.cmd
            return [self._call(line, command, text_of(arguments.workdir), text_of(arguments.shell))]
        name = "__".join(filter(None, [(payload.namespace or "").rstrip("_"), payload.name]))
        if payload.type == "function_call" and name.startswith("mcp__"):
            self.is_new(payload.call_id)
            return [self._tool_call(line, name, text_of(payload.arguments) or "")]
        item = payload.item if payload.type == "item_completed" else None
        if item and item.type == "McpToolCall" and item.id not in self.seen:
            return [self._tool_call(line, f"mcp__{item.server}__{item.tool}", encode(item.arguments))]
        if item and item.type == "CommandExecution" and (item.id is None or item.id not in self.seen):
            return [self._call(line, item.command, item.cwd and _path_of(item.cwd), None)]
        return []

    def events(self, line: object) -> Iterator[Prompt | Edit]:
        match line:
            case {"payload": {"name": "apply_patch", "input": str(patch)}}:
                yield from (Edit(path.strip(), mark == "Add File") for mark, path in _PATCHED.findall(patch))
            case {"payload": {"item": {"type": "FileChange", "changes": dict(changes)}}}:
                for path, change in changes.items():
                    yield Edit(path, isinstance(change, dict) and change.get("type") == "add")
            case {"payload": {"type": "user_message"} | {"item": {"type": "UserMessage"}}, **rest}:
                yield Prompt("parent" if self._is_subagent else "user", rest.get("timestamp"))

    def _tool_call(self, line: _Line, name: str, arguments: bytes | str) -> PastCall:
        return past_tool_call(
            Place(self.agent, (), self._project, None, self._is_subagent), name, arguments, line, _ids(line)
        )

    def _call(self, line: _Line, command: object, folder: str | None, shell: str | None) -> PastCall:
        if isinstance(command, list) and command and all(isinstance(word, str) for word in command):
            is_script = len(command) > 2 and command[-2].lower() in ("-c", "-lc", "-command", "/c")
            if is_script and shells_named(command[0]):
                shell, command = command[0], command[-1]
            else:
                shell, command = "bash", shlex.join(command)
        shells = (shell and shells_named(shell)) or self.shells["Bash"]
        place = Place(self.agent, shells, self._project, folder, self._is_subagent)
        return past_call(place, command, line, _ids(line))


def _ids(line: _Line) -> Ids:
    payload = line.payload or _Item()
    return (payload.item.id, None) if payload.item else (payload.call_id, payload.id)


def _path_of(url: str) -> str:
    if not url.startswith("file://"):
        return url
    path = unquote(url.removeprefix("file://"))
    return path[1:] if path[2:3] == ":" else path
