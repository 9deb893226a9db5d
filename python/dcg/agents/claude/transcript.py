"""Claude Code's sessions."""

from msgspec import Struct, field
from msgspec.json import Decoder

from dcg.agents.transcript import Line, PastCall, Place, Transcript, past_call, text_of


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
