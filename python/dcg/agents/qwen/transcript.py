"""Qwen Code's chats."""

import re
from collections.abc import Iterator

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from dcg.agents.transcript import (
    MCP_MARK,
    NO_ARGUMENTS,
    Edit,
    Line,
    PastCall,
    Place,
    Prompt,
    Transcript,
    past_call,
    past_tool_call,
    text_of,
)


class _Arguments(Struct):
    command: object = None
    directory: object = None


class _Call(Struct):
    id: object = None
    name: str = ""
    args: Raw = NO_ARGUMENTS


class _Part(Struct):
    call: _Call | None = field(default=None, name="functionCall")


class _Message(Struct):
    parts: list[_Part] | None = None


class _Line(Line):
    uuid: object = None
    type: str = ""
    is_sidechain: bool = field(default=False, name="isSidechain")
    message: _Message | None = None


_decode_arguments = Decoder(_Arguments | None).decode


class Chat(Transcript[_Line]):
    folders = ("projects",)
    marks = (MCP_MARK,)
    prompt_marks = re.compile(b'"user"')
    decoder = Decoder(_Line)

    def calls(self, line: _Line) -> list[PastCall] | None:
        if line.message is None or line.message.parts is None:
            return None
        calls = []
        is_subagent = line.is_sidechain or self.is_in_subagents
        for part in line.message.parts if line.type == "assistant" else ():
            if (call := part.call) and call.name.startswith("mcp__"):
                place = Place(self.agent, (), text_of(line.cwd), None, is_subagent)
                calls.append(past_tool_call(place, call.name, call.args, line, (call.id, line.uuid)))
            elif call and (shells := self.shells.get(call.name)) and (given := _decode_arguments(call.args)):
                place = Place(self.agent, shells, text_of(line.cwd), text_of(given.directory), is_subagent)
                calls.append(past_call(place, given.command, line, (call.id, line.uuid)))
        return calls

    def events(self, line: object) -> Iterator[Prompt | Edit]:
        match line:
            case {"type": "assistant", "message": {"parts": [*parts]}}:
                for part in parts:
                    match part:
                        case {"functionCall": {"name": name, "args": arguments}}:
                            yield from self.edits(name, arguments)
            case {"type": "user", "message": _, **rest}:
                if rest.get("isSidechain") or self.is_in_subagents:
                    yield Prompt("parent", rest.get("timestamp"))
                else:
                    is_typed = rest.get("provenance", "real_user") == "real_user"
                    yield Prompt("user" if is_typed else "client", rest.get("timestamp"))
