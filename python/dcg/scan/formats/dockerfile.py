"""Dockerfiles: RUN, which builds an image, and CMD, ENTRYPOINT and HEALTHCHECK, which run in a container."""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from dcg.scan.snippet import Machine, Snippet, Value, shell_named
from dcg.words import UNKNOWN

_LINE = re.compile(r"^.*\n?", re.MULTILINE)
_ESCAPE = re.compile(r"(?:#\s*(?:syntax|check)\s*=.*\n)*#\s*escape\s*=\s*`", re.IGNORECASE)
_HEAD = re.compile(r"\s*(?:ONBUILD\s+)?(\w*)\s*(?:--[\w-]+(?:=\S*)?\s+)*", re.IGNORECASE)
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_HEREDOC = re.compile(rf"""{_STRING}|'[^']*'?|(?<![<\w])\d*<<(-?)(["']?)([A-Za-z_][\w.-]*)\2""")
_ASSIGNMENT = re.compile(rf"""\b(\w+)=({_STRING}|'[^']*'|\S*)""")


@dataclass
class _Instruction:
    name: str
    start: int
    argument: Value
    heredocs: list[Value]
    """Each with its closing line."""


@dataclass
class _Stage:
    shell: str = "bash"
    directory: str = "/workdir"
    variables: dict[str, str] = field(default_factory=dict)
    entrypoint: list[Value] = field(default_factory=list)


def snippets(source: str, _path: str) -> Iterator[Snippet]:
    stage = _Stage()
    for instruction in _instructions(source):
        name, text = instruction.name, instruction.argument.text.strip()
        if name == "FROM":
            stage = _Stage("cmd" if re.search("windows|nanoserver|servercore", text) else "bash")
        elif name == "SHELL":
            stage.shell = shell_named(" ".join(word.text for word in _words(instruction))) or "bash"
        elif name == "WORKDIR":
            stage.directory = posixpath.join(
                stage.directory, re.sub(r"\$\{?\w+\}?", UNKNOWN, text.strip('"'))
            )
        elif name in ("ENV", "ARG"):
            pairs = (
                _ASSIGNMENT.findall(text) if re.match(r"\w+=", text) else re.findall(r"^(\w+)\s+(.*)", text)
            )
            stage.variables |= {variable: value.strip("\"'") for variable, value in pairs}
        elif name in ("RUN", "CMD", "ENTRYPOINT", "HEALTHCHECK"):
            yield _snippet(instruction, stage)


def _snippet(instruction: _Instruction, stage: _Stage) -> Snippet:
    name, argument, heredocs = instruction.name, instruction.argument, instruction.heredocs
    machine: Machine = "image" if name == "RUN" else "container"
    snippet = Snippet(stage.shell, machine, stage.directory, instruction.start)
    if words := _words(instruction):
        snippet.shell = "bash"
        snippet.add_words(stage.entrypoint + words if name == "CMD" else words)
        stage.entrypoint = words if name == "ENTRYPOINT" else stage.entrypoint
    elif len(heredocs) == 1 and _HEREDOC.fullmatch(argument.text.strip()):
        body = heredocs[0]
        if body.text.startswith("#!"):
            snippet.shell = shell_named(body.text[2:].partition("\n")[0]) or ""
        snippet.add_lines([body] if snippet.shell else [])
        snippet.text = snippet.text.rstrip().rpartition("\n")[0]
    else:
        snippet.add_lines([argument])
        for body in heredocs:
            snippet.add(body)
    return snippet.with_variables(stage.variables)


def _words(instruction: _Instruction) -> list[Value]:
    """The arguments, if they are given as a JSON list."""
    argument = instruction.argument
    if not argument.text.lstrip().startswith("["):
        return []
    try:
        texts = json.loads(argument.text)
    except (ValueError, RecursionError):
        return []
    written = list(re.finditer(_STRING, argument.text))
    if not all(isinstance(text, str) for text in texts):
        return []
    return [argument.part(*match.span(), text) for text, match in zip(texts, written, strict=True)]


def _instructions(source: str) -> Iterator[_Instruction]:
    escape = "`" if _ESCAPE.match(source) else "\\"
    lines = _LINE.finditer(source)
    parts: list[Value] = []
    for line in lines:
        text = line[0].rstrip()
        # Docker drops comments and blank lines even in the middle of an instruction.
        if text.lstrip()[:1] not in ("", "#"):
            goes_on = text.endswith(escape)
            parts.append(Value.verbatim(source, line.start(), line.start() + len(text) - goes_on))
            if not goes_on:
                yield _instruction(Value.joined(parts), lines, source)
                parts = []
    if parts:
        yield _instruction(Value.joined(parts), lines, source)


def _instruction(whole: Value, lines: Iterator[re.Match[str]], source: str) -> _Instruction:
    head = _HEAD.match(whole.text)
    assert head
    name = head[1].upper()
    if name == "HEALTHCHECK":
        head = _HEAD.match(whole.text, head.end()) or head
    heredocs = []
    for opening in _HEREDOC.finditer(whole.text) if name in ("RUN", "COPY", "ADD") else ():
        if opening[3]:
            body = []
            for line in lines:
                body.append(line)
                if line[0].strip() == opening[3]:
                    break
            heredocs += [Value.verbatim(source, body[0].start(), body[-1].end())] if body else []
    return _Instruction(name, whole.start, whole.part(head.end(), len(whole.text)), heredocs)
