"""Where in a file a finding is."""

import re
from bisect import bisect_right
from itertools import accumulate

from dcg import _core

_REST_OF_COMMAND = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*'|\\"|(?!&&|\|\||;|["']|\\$| #).)*""", re.MULTILINE)


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, from 0."""
        line = min(bisect_right(self._starts, offset), len(self.lines)) - 1
        return line, offset - self._starts[line]

    def span_of_task(self, invocation: _core.Invocation) -> tuple[int, int]:
        """The core gives the line on which a recipe or script starts, and the command after expansion."""
        first = last = min(max(invocation.line, 1), len(self.lines)) - 1
        is_one_shell = ".ONESHELL" in self.text
        while last + 1 < len(self.lines) and (
            self.lines[last].endswith("\\") or (is_one_shell and self.lines[last + 1].startswith("\t"))
        ):
            last += 1
        start, end = self._starts[first], self._starts[last + 1] - 1
        whole = end - len(self.text[start:end].lstrip(" \t@-+")), end
        return self.likeliest_span(invocation.text, start, end) or whole

    def likeliest_span(self, command: str, start: int, end: int) -> tuple[int, int] | None:
        """The command between two offsets that starts most like this one, whose variables are expanded."""
        command = command.strip()
        program = re.compile(rf"(?<![\w.]){re.escape(command.partition(' ')[0])}(?![\w\"])")

        def shared(at: int) -> int:
            pairs = enumerate(zip(command, self.text[at : min(end, at + len(command))], strict=False))
            return next((length for length, (a, b) in pairs if a != b), min(len(command), end - at))

        at = max(
            (match.start() for match in program.finditer(self.text, start, end)), key=shared, default=None
        )
        if at is None:
            return None
        rest = _REST_OF_COMMAND.match(self.text, at + shared(at), end) if shared(at) < len(command) else None
        return at, at + shared(at) + len(rest[0].rstrip() if rest else "")
