"""Claude Code's sessions."""

from collections.abc import Iterator

from msgspec import Struct, field
from msgspec.json import Decoder

from dcg.agents.claude import MESSAGE_TAGS
from dcg.agents.transcript import (
    Edit,
    Line,
    PastCall,
    Place,
    Prompt,
    Transcript,
    past_call,
    text_of,
    texts_in,
)

_AUTOMATIC = tuple(f"<{tag}" for tag in MESSAGE_TAGS)
# These are written as the user's messages, and set nothing to work.
_RECORDS = ("<local-command-", "<bash-", "<system-reminder>", "[Request interrupted")


class _Input(Struct):
    command: object = None


class _Block(Struct):
    type: str = ""
    name: str = ""
    input: _Input | None = None


class _Message(Struct):
    content: list[_Block] | str | None = None


class _Line(Line):
    type: str = ""
    is_sidechain: bool = field(default=False, name="isSidechain")
    message: _Message | None = None


class Session(Transcript[_Line]):
    folders = ("projects",)
    decoder = Decoder(_Line)

    def calls(self, line: _Line) -> list[PastCall] | None:
        if line.message is None or (content := line.message.content) is None:
            return None
        calls = []
        is_subagent = line.is_sidechain or self.is_in_subagents
        for block in content if line.type == "assistant" and isinstance(content, list) else ():
            shells = self.shells.get(block.name)
            if shells and block.type == "tool_use" and block.input and block.input.command is not None:
                place = Place(self.agent, shells, text_of(line.cwd), None, is_subagent)
                calls.append(past_call(place, block.input.command, line))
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
