"""Claude Code's sessions."""

import re
from collections.abc import Iterator

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from dcg.agents.claude import MESSAGE_TAGS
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
    texts_in,
)

_AUTOMATIC = tuple(f"<{tag}" for tag in MESSAGE_TAGS)
# These are written as the user's messages, and set nothing to work.
_RECORDS = ("<local-command-", "<bash-", "<system-reminder>", "[Request interrupted")


class _Input(Struct):
    command: object = None


class _Block(Struct):
    id: object = None
    type: str = ""
    name: str = ""
    input: Raw = NO_ARGUMENTS


class _Message(Struct):
    content: list[_Block] | str | None = None


class _Line(Line):
    uuid: object = None
    type: str = ""
    is_sidechain: bool = field(default=False, name="isSidechain")
    message: _Message | None = None


_decode_input = Decoder(_Input | None).decode


class Session(Transcript[_Line]):
    folders = ("projects",)
    marks = (MCP_MARK,)
    prompt_marks = re.compile(b'"(?:user|queued_command)"')
    decoder = Decoder(_Line)

    def calls(self, line: _Line) -> list[PastCall] | None:
        if line.message is None or (content := line.message.content) is None:
            return None
        calls = []
        is_subagent = line.is_sidechain or self.is_in_subagents
        for block in content if line.type == "assistant" and isinstance(content, list) else ():
            if block.type != "tool_use":
                continue
            place = Place(self.agent, self.shells.get(block.name, ()), text_of(line.cwd), None, is_subagent)
            if block.name.startswith("mcp__"):
                calls.append(past_tool_call(place, block.name, block.input, line, (block.id, line.uuid)))
            elif place.shells and (given := _decode_input(block.input)) and given.command is not None:
                calls.append(past_call(place, given.command, line, (block.id, line.uuid)))
        return calls

    def events(self, line: object) -> Iterator[Prompt | Edit]:
        match line:
            case {"type": "assistant", "message": {"content": [*blocks]}}:
                for block in blocks:
                    if isinstance(block, dict):
                        yield from self.edits(block.get("name"), block.get("input"))
            case {"isMeta": True} | {"isCompactSummary": True}:
                return
            case {"message": {"content": [{"type": "tool_result"}, *_]}}:
                return
            case {"type": "user", "message": {"content": content}, **rest} | {
                "attachment": {"type": "queued_command", "prompt": content},
                **rest,
            }:
                texts = [text for text in texts_in(content) if not text.startswith(_RECORDS)]
                if not texts and texts_in(content):
                    return
                if any(text.startswith(_AUTOMATIC) for text in texts):
                    yield Prompt("client", rest.get("timestamp"))
                elif rest.get("isSidechain") or self.is_in_subagents:
                    yield Prompt("parent", rest.get("timestamp"))
                else:
                    yield Prompt("user", rest.get("timestamp"))
