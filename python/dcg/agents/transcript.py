"""What the readers of transcripts share. Structs name only what is read, and the decoder skips the rest."""

import functools
import re
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Generic, Literal, TypeVar

from msgspec import Raw, Struct, field
from msgspec.json import Decoder
from msgspec.structs import replace

from dcg.agents.base import Adapter
from dcg.agents.shells import settled
from dcg.errors import DcgError
from dcg.model import tool_calls

MCP_MARK = 'mcp_[^"]+'
"""The name of an MCP tool, as one of `Transcript.marks`."""
NO_ARGUMENTS = Raw(b"{}")

_IDS_KEPT = 4096
_MARKED_BYTES = 1024
_SHELLS = {
    **dict.fromkeys(("bash", "sh", "zsh", "dash", "ksh"), ("bash",)),
    **dict.fromkeys(("powershell", "pwsh"), ("powershell",)),
    "cmd": ("cmd",),
}


class Place(Struct, frozen=True):
    """All that a verdict depends on, besides the command and the disk."""

    agent: str
    shells: tuple[str, ...]
    project: str | None = None
    """The folder that the agent worked in, if the input says."""
    step: str | None = None
    """The call's own folder, which may be relative to that."""
    is_subagent: bool = False


Time = str | float | None
"""As the input has it: RFC 3339, or Unix time."""

Ids = tuple[object, object]
"""What the agent named a call, and the record that holds it. A resumed conversation's copy keeps them."""
NO_IDS = (None, None)

PastCall = tuple[Place, str, Time, Ids]


class Prompt(Struct, frozen=True):
    """A message that sets the agent to work."""

    sender: Literal["user", "parent", "client"]
    """A subagent's comes from its parent. The client sends notifications and scheduled prompts."""
    time: object


class Edit(Struct, frozen=True):
    """A call of an editing tool."""

    path: str
    """It may be relative to the project."""
    is_whole: bool
    """Whether the agent wrote all that the file then held."""


class Damaged(Exception):
    """The line cannot be read."""


class Line(Struct):
    """The keys of a plain row or a hook payload. Every reader decodes them, so that one pass is enough."""

    command: object = None
    cwd: object = None
    shell: object = None
    agent: object = None
    timestamp: object = None
    tool_name: object = None
    tool_name_camel: object = field(default=None, name="toolName")
    tool_call: object = field(default=None, name="toolCall")
    hook_event_name: object = None

    def is_payload(self) -> bool:
        return bool(self.tool_name or self.tool_name_camel or self.tool_call or self.hook_event_name)


OwnLine = TypeVar("OwnLine", bound=Line)


class Transcript(ABC, Generic[OwnLine]):
    """Reads one file's lines, in order."""

    folders: tuple[str, ...]
    """Where they lie in the agent's own folder."""
    marks: tuple[str, ...] = ()
    """A line is skipped unread unless one of its JSON strings is `command`, or fits one of these."""
    prompt_marks: re.Pattern[bytes] | None = None
    """Found near the start of a prompt's line. Only for a reader that needs no earlier line to read one."""
    decoder: Decoder[OwnLine]

    def __init__(self, agent: Adapter, path: Path) -> None:
        self.agent = agent.id
        self.path = path
        self.is_in_subagents = "subagents" in path.parts[-3:-1]
        self.shells = _shell_tools(agent)
        """Each tool that takes a command, with the shells that the hook judges it as."""
        self._editors = _editing_tools(agent)
        self.seen: OrderedDict[object, None] = OrderedDict()

    @abstractmethod
    def calls(self, line: OwnLine) -> Sequence[PastCall] | None:
        """None for a line that is not this agent's."""

    @abstractmethod
    def events(self, line: object) -> Iterator[Prompt | Edit]:
        """What a line shows besides commands. It comes as plain JSON, since few lines are asked this."""

    def can_wait(self, line: bytes) -> bool:
        """Whether the line may be read later, or not at all, since it seems to be no prompt."""
        marks, start = self.prompt_marks, line[:_MARKED_BYTES]
        return marks is not None and (b'"tool_result"' in start or not marks.search(start))

    def edits(self, tool: object, arguments: object) -> Iterator[Edit]:
        match tool, arguments:
            case str(name), {"file_path": str(path)} if name in self._editors:
                yield Edit(path, self._editors[name])

    def is_new(self, key: object) -> bool:
        """Notes the key. Only the latest are remembered."""
        if key in self.seen:
            return False
        self.seen[key] = None
        if len(self.seen) > _IDS_KEPT:
            self.seen.popitem(last=False)
        return True


def past_call(place: Place, command: object, line: Line, ids: Ids = NO_IDS) -> PastCall:
    if not isinstance(command, str):
        raise Damaged
    return place, command, line.timestamp if isinstance(line.timestamp, (str, int, float)) else None, ids


def past_tool_call(place: Place, name: str, arguments: Raw | bytes | str, line: Line, ids: Ids) -> PastCall:
    """A call of an MCP tool. `arguments` are JSON."""
    given = arguments if isinstance(arguments, str) else bytes(arguments).decode()
    try:
        text = tool_calls.written(name, "" if given == "null" else given)
    except DcgError as error:
        raise Damaged from error
    return past_call(replace(place, shells=(tool_calls.SHELL,)), text, line, ids)


def text_of(value: object) -> str | None:
    return value if value and isinstance(value, str) else None


def texts_in(content: object) -> list[str]:
    """Those of a message, whether it is one text or a list of parts."""
    parts = content if isinstance(content, list) else [{"text": content}]
    return [text for part in parts if isinstance(part, dict) and (text := text_of(part.get("text")))]


@functools.lru_cache(64)
def shells_named(program: str) -> tuple[str, ...] | None:
    return _SHELLS.get(program.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe"))


@functools.lru_cache(64)
def _shell_tools(agent: Adapter) -> dict[str, tuple[str, ...]]:
    shapes = settled(agent, agent.shapes())
    return {tool: tuple(it) for shape in shapes for tool, it in shape.get("commands", {}).items()}


@functools.lru_cache(64)
def _editing_tools(agent: Adapter) -> dict[str, bool]:
    """Each with whether it writes a whole file."""
    edits = {tool: False for shape in agent.shapes() for tool in shape.get("edits", {})}
    return edits | {tool: True for shape in agent.shapes() for tool in shape.get("writes", {})}
