"""A command with its arrays and its functions' arguments written out where they are used.

A program's grammar then finds the password in `A=(-pword); mysql "${A[@]}"`. Nothing is evaluated.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

Places = list[int]
"""A text, as the position in the command of each of its characters."""

_WORD = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|[^\s;&|()<>'"\\]|\\.)++"""
_ARGUMENTS = rf"((?:(?:[ \t]|\\\n)++{_WORD})++)"
_ASSIGNMENT = re.compile(
    rf"""(?<![\w-])(\w++)\+?=(?:\(((?:\s*+{_WORD})*+)\s*\)|"([^"]*+)"|'([^']*+)'|({_WORD}))"""
)
_FUNCTION = re.compile(r"(?:\bfunction\s+([\w-]++)(?:\s*\(\))?|(?<![\w-])([\w-]++)\s*\(\))\s*[{(]")
_INLINE_SCRIPT = re.compile(rf"sh\s+-\w*c\s+'([^']*+)'[ \t]+{_WORD}{_ARGUMENTS}")
_SET = re.compile(rf"\bset[ \t]+--{_ARGUMENTS}")
_USE = re.compile(r'("?)\$(?:\{(\w+|[@*])[^{}]{0,80}\}|([\d@*]|\w+))\1')
_ROUNDS = 3
"""How many times an argument may be passed on."""
_MOST_CHARACTERS = 1 << 16


def expansions(command: str) -> list[Places]:
    """Parts of the command, each as it reads with one set of values."""
    whole = list(range(len(command)))
    variables: dict[str, Places] = {}
    for match in _ASSIGNMENT.finditer(command):
        # A name stands for all the values that it ever has, with spaces between them.
        start, end = match.span(match.lastindex or 0)
        gap = [command.find(" ")] if match[1] in variables and " " in command else []
        variables.setdefault(match[1], []).extend([*gap, *whole[start:end]])
    written_out = _substituted(command, whole, variables)
    functions = dict(_functions(_text(command, written_out), written_out))
    found, latest, room = [written_out], [written_out], _MOST_CHARACTERS
    for _ in range(_ROUNDS):
        calls, latest = chain.from_iterable([_calls(command, one, functions) for one in latest]), []
        for body, arguments in calls:
            if room < 0:
                break
            latest.append(_substituted(command, body, _positional(command, arguments)))
            room -= len(latest[-1]) + len(body)
        found += latest
    return [places for places in found if places != whole]


def _text(command: str, places: Places) -> str:
    return "".join(map(command.__getitem__, places))


def _functions(text: str, places: Places) -> Iterator[tuple[str, Places]]:
    """The name and body of each."""
    end = 0
    for match in _FUNCTION.finditer(text):
        if match.start() < end:
            continue
        opener, depth, end = match[0][-1], 1, len(text)
        for bracket in re.compile("[{}]" if opener == "{" else "[()]").finditer(text, match.end()):
            depth += 1 if bracket[0] == opener else -1
            if not depth:
                end = bracket.start()
                break
        yield match[1] or match[2], places[match.end() : end]


def _calls(command: str, places: Places, functions: Mapping[str, Places]) -> Iterator[tuple[Places, Places]]:
    """Each piece of code that is given arguments, with them."""
    text = _text(command, places)
    if functions:
        for match in re.finditer(rf"(?<![\w$/.-])({'|'.join(functions)})(?={_ARGUMENTS})", text):
            yield functions[match[1]], places[slice(*match.span(2))]
    for match in _INLINE_SCRIPT.finditer(text):
        yield places[slice(*match.span(1))], places[slice(*match.span(2))]
    for match in _SET.finditer(text):
        yield places[match.end() :], places[slice(*match.span(1))]


def _positional(command: str, arguments: Places) -> dict[str, Places]:
    values = {"@": arguments, "*": arguments}
    for number, match in enumerate(re.finditer(_WORD, _text(command, arguments)), 1):
        values[str(number)] = arguments[slice(*match.span())]
    return values


def _substituted(command: str, places: Places, values: Mapping[str, Sequence[int]]) -> Places:
    result: Places = []
    done = 0
    for match in _USE.finditer(_text(command, places)):
        if (name := match[2] or match[3]) in values and len(result) < _MOST_CHARACTERS:
            result += [*places[done : match.start()], *values[name]]
            done = match.end()
    return result + places[done:]
