"""Made-up transcripts of any size, in the agents' own formats, around a given list of commands."""

import itertools
import json
import random
import sysconfig
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).parent.parent / "tests/replay/fixtures"
FILE_SIZE = 4 << 20
CALLS_PER_TURN = 20

# What a user would write to get the commands, and nothing else, out of both formats.
JQ_PROGRAM = """
if .type == "assistant" then .message.content[] | select(.type == "tool_use") | .input.command // empty
elif .payload.type == "function_call" then .payload.arguments | fromjson | .cmd
else empty end
"""


class Writer:
    """Three files in four are Claude Code's, and the rest Codex's.

    Each command is followed by its output: a piece of Python's own library, of `output_size` bytes on
    average. A comment makes every command distinct, so that no cache of verdicts could help.
    """

    def __init__(self, commands: list[str], project: Path, output_size: int) -> None:
        self.count = 0
        self._commands = itertools.cycle(commands)
        self._project = str(project)
        self._output_size = output_size
        self._random = random.Random(1)
        sources = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))[:40]
        self._text = "".join(path.read_text("utf-8") for path in sources)
        self._claude, self._codex = (
            [json.loads(line) for line in (FIXTURES / f"{name}.jsonl").read_text("utf-8").splitlines()]
            for name in ("claude-code", "codex")
        )

    def write(self, home: Path, size: int) -> list[Path]:
        paths = []
        for number in range(max(1, size // FILE_SIZE)):
            is_codex = number % 4 == 3
            path = home / (".codex/sessions" if is_codex else ".claude/projects/p") / f"{number:05}.jsonl"
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                if is_codex:
                    self._codex[0]["payload"]["cwd"] = self._project
                    file.write(_line(self._codex[0]))
                while file.tell() < FILE_SIZE:
                    file.writelines(map(_line, self._turn(is_codex)))
            paths.append(path)
        return paths

    def _turn(self, is_codex: bool) -> Iterator[dict[str, Any]]:
        if is_codex:
            yield {"type": "event_msg", "payload": {"type": "user_message", "message": "go on"}}
        else:
            yield {"type": "user", "message": {"role": "user", "content": "go on"}}
        for _ in range(CALLS_PER_TURN):
            yield from self._call(is_codex)

    def _call(self, is_codex: bool) -> Iterator[dict[str, Any]]:
        self.count += 1
        command, call_id = f"{next(self._commands)}\n# {self.count}", f"call_{self.count}"
        start = self._random.randrange(len(self._text) // 2)
        output = self._text[start : start + int(self._random.expovariate(1) * self._output_size)]
        time = (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=30 * self.count)).isoformat()
        if is_codex:
            lines = request, completion, result = self._codex[1:4]
            request["payload"] |= {"arguments": json.dumps({"cmd": command}), "call_id": call_id}
            ran = {"id": call_id, "command": ["/bin/bash", "-lc", command], "aggregated_output": output}
            completion["payload"]["item"] |= ran
            result["payload"] |= {"call_id": call_id, "output": output}
        else:
            lines = request, started, result = self._claude[:3]
            request["cwd"] = self._project
            request["message"]["content"][0]["input"]["command"] = started["input"]["command"] = command
            result["message"]["content"][0]["content"] = result["toolUseResult"]["stdout"] = output
        return (line | {"timestamp": time} for line in lines)


def _line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"
