"""Reading JSON with comments, and changing one value while every other character stays.

Libraries for such JSON drop the comments or restyle the file when they write it.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Keys = Sequence[str | int]

_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*+"?|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


@dataclass
class _Member:
    key: str | int
    start: int
    value_start: int
    end: int


def loads(text: str) -> Any:
    return json.loads(_without_comments(text))


def put(text: str, keys: Keys, value: object) -> str:
    """Set a value in a container that exists. A key or index that is not there is added at the end."""
    bare = _without_comments(text)
    opening = _find(bare, keys[:-1])
    members, closing = _members(bare, opening)
    unit = found[1] if (found := re.search(r"^([ \t]+)\S", bare, re.MULTILINE)) else "  "

    def rendered(indent: str) -> str:
        return json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", "\n" + indent)

    if old := _named(members, keys[-1]):
        return text[: old.value_start] + rendered(_indent(text, old.start)) + text[old.end :]
    label = f"{json.dumps(keys[-1])}: " if isinstance(keys[-1], str) else ""
    last = members[-1].end if members else opening + 1
    comments = text[last:closing].rstrip()
    if members and "\n" not in text[opening:closing]:
        return f"{text[:last]}, {label}{json.dumps(value, ensure_ascii=False)}{text[last:]}"
    outer = _indent(text, opening)
    inner = _indent(text, members[-1].start) if members else outer + unit
    tail = text[last + len(comments) : closing] if members else "\n" + outer
    added = f"{',' if members else ''}{comments}\n{inner}{label}{rendered(inner)}"
    return text[:last] + added + tail + text[closing:]


def delete(text: str, keys: Keys) -> str:
    bare = _without_comments(text)
    opening = _find(bare, keys[:-1])
    members, closing = _members(bare, opening)
    gone = _named(members, keys[-1])
    assert gone
    before, after = text[: gone.start], text[gone.end :]
    if gone is not members[-1]:
        comma = bare.index(",", gone.end) - gone.end
        return before + (after[:comma] + after[comma + 1 :]).lstrip()
    if len(members) > 1:
        comma = bare.index(",", members[-2].end)
        before = before[:comma] + before[comma + 1 :]
    elif not (text[opening + 1 : gone.start] + text[gone.end : closing]).strip():
        return text[: opening + 1] + text[closing:]
    # What follows must not land in a line comment.
    return (before.rstrip() if after.lstrip(" \t").startswith("\n") else before.rstrip(" \t")) + after


def _without_comments(text: str) -> str:
    """The text with comments blanked, so that positions stay the same."""
    return _STRING_OR_COMMENT.sub(lambda it: it[0] if it[0][0] == '"' else re.sub(r".", " ", it[0]), text)


def _skip(bare: str, position: int) -> int:
    gap = _GAP.match(bare, position)
    assert gap
    return gap.end()


def _members(bare: str, opening: int) -> tuple[list[_Member], int]:
    """The members of the container that opens here, and where it closes."""
    members: list[_Member] = []
    end = opening + 1
    while bare[start := _skip(bare, end)] not in "]}":
        key, after_key = _DECODER.raw_decode(bare, start) if bare[opening] == "{" else (len(members), start)
        value_start = _skip(bare, after_key)
        end = _DECODER.raw_decode(bare, value_start)[1]
        members.append(_Member(key, start, value_start, end))
    return members, start


def _named(members: list[_Member], key: str | int) -> _Member | None:
    # Of repeated keys, parsers keep the last.
    return next((member for member in reversed(members) if member.key == key), None)


def _find(bare: str, keys: Keys) -> int:
    position = _skip(bare, 0)
    for key in keys:
        member = _named(_members(bare, position)[0], key)
        assert member
        position = member.value_start
    return position


def _indent(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]
