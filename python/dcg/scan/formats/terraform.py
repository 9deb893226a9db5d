"""Terraform: `local-exec` and `remote-exec` provisioners."""

import os
import re
from collections.abc import Iterator

import tree_sitter_hcl
from tree_sitter import Language, Node, Parser

from dcg.errors import DcgError
from dcg.scan.snippet import Snippet, Value, shell_named
from dcg.words import UNKNOWN

_PARSER = Parser(Language(tree_sitter_hcl.language()))
_STRINGS = ("string_lit", "quoted_template", "heredoc_template")
_FILLED_IN = (
    "template_interpolation",
    "template_if_intro",
    "template_else_intro",
    "template_if_end",
    "template_for_start",
    "template_for_end",
)
_ESCAPES = {"\\n": "\n", "\\r": "", "\\t": "\t", '\\"': '"', "\\\\": "\\", "$${": "${", "%%{": "%{"}


def snippets(source: str, path: str) -> Iterator[Snippet]:
    if "-exec" not in source:
        return
    # One byte for each character, so that the parser's offsets are those of the text.
    root = _PARSER.parse(re.sub(r"[^\0-\x7f]", "x", source).encode()).root_node
    for resource in _outermost(root, ("block",)):
        for block in _parts(resource, "block"):
            header = [_text(child, source).strip('"') for child in block.children[:2]]
            if header[0] == "provisioner":
                yield from _provisioner(header[1], block, source, os.path.dirname(path))
    if root.has_error:
        raise DcgError("not valid HCL")


def _provisioner(kind: str, block: Node, source: str, folder: str) -> Iterator[Snippet]:
    settings = {
        _text(attribute.children[0], source): [
            _string(node, source) for node in _outermost(attribute, _STRINGS)
        ]
        for attribute in _parts(block, "attribute")
    }

    def setting(name: str) -> str:
        return " ".join(value.text for value in settings.get(name, []))

    if kind == "remote-exec":
        yield Snippet("bash", "remote", "/home/remote-user", block.start_byte).add_lines(
            settings.get("inline", [])
        )
    elif kind == "local-exec" and (shell := shell_named(setting("interpreter") or "sh")):
        snippet = Snippet(shell, "own", os.path.join(folder, setting("working_dir")), block.start_byte)
        yield snippet.add_lines(settings.get("command", []))


def _text(node: Node, source: str) -> str:
    return source[node.start_byte : node.end_byte]


def _parts(block: Node, kind: str) -> list[Node]:
    return [
        part for body in block.children if body.type == "body" for part in body.children if part.type == kind
    ]


def _outermost(root: Node, kinds: tuple[str, ...]) -> Iterator[Node]:
    waiting = root.children[::-1]
    while waiting:
        node = waiting.pop()
        if node.type in kinds:
            yield node
        else:
            waiting += node.children[::-1]


def _string(node: Node, source: str) -> Value:
    is_heredoc = node.type == "heredoc_template"
    at, end = node.children[is_heredoc].end_byte, node.children[-1].start_byte
    escapes = re.compile(r"\$\$\{|%%\{" if is_heredoc else r'\\[nrt"\\]|\$\$\{|%%\{')

    def literal(start: int, end: int) -> Value:
        return Value.decoded(
            escapes.sub(lambda match: _ESCAPES[match[0]], source[start:end]), source, start, end
        )

    parts = []
    for filled in _outermost(node, _FILLED_IN):
        is_folder = re.fullmatch(r"\$\{\s*path\.(module|root|cwd)\s*\}", _text(filled, source).strip())
        text = "." if is_folder else UNKNOWN if filled.type == "template_interpolation" else ""
        parts += [
            literal(at, filled.start_byte),
            Value.decoded(text, source, filled.start_byte, filled.start_byte),
        ]
        at = filled.end_byte
    return Value.joined([*parts, literal(at, end)])
