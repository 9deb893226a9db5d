"""What the languages that tree-sitter parses have in common.

A reader visits a node of type `x` with its method `on_x`. A node that has none only has its children visited.
"""

from __future__ import annotations

from dcg.cached import cached_property
from dcg.languages import CodeCall
from dcg.languages import library as lib
from dcg.languages.bindings import binding
from dcg.languages.values import (
    ANYTHING,
    NULL,
    Items,
    Value,
    add,
    concatenate,
    either,
    elements,
    entry_at,
    spread,
    unescape,
)
from dcg.languages.walker import Walker
from dcg.words import as_letters, from_letters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence, Set

    from tree_sitter import Node

_TREE_SITTER = binding("tree_sitter")
_ALTERNATIVES = {"||", "??", "//", "or", "&&", "and"}


def parse(grammar: object, code: str) -> Node:
    parser = _TREE_SITTER.Parser(_TREE_SITTER.Language(grammar))
    root: Node = parser.parse(as_letters(code).encode(errors="replace")).root_node
    return root


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def source(node: Node | None) -> str:
    return ((node and node.text) or b"").decode(errors="replace")


def first(node: Node | None) -> Node | None:
    return next(iter(children(node)), None)


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


class TreeWalker(Walker):
    grammar: object
    literal_parts: Set[str] = frozenset()
    """The nodes that hold a string's plain text."""
    markup: Set[str] = frozenset()
    """The signs in a string that only enclose a substitution."""
    hoisted: Set[str] = frozenset()
    """Definitions that may be used before they are written."""
    spreads: Set[str] = frozenset()
    variable_types: Set[str] = frozenset()
    member_type = subscript_type = unpacking_type = ""
    """The targets of an assignment that have the forms `a.b`, `a[b]` and `a, b`."""
    concatenation: str = "+"
    main = ""
    """The function that runs without being called."""
    heredoc_types: tuple[tuple[str, ...], str] = ((), "")
    """The nodes that open a heredoc, and the one that holds its text further on."""

    def parse(self, code: str) -> Node:
        return parse(self.grammar, code)

    def read(self, code: str) -> list[CodeCall]:
        self._root = self.parse(code)
        self.statements(self._root)
        if self.main:
            self.call(self.scope.get(self.main) or NULL, [])
        return self.finish()

    def visit(self, node: Node | None) -> Value:
        if node is None:
            return NULL
        self.steps += 1
        handler: Callable[[Node], Value] = getattr(self, f"on_{node.type}", self.each_child)
        return handler(node)

    def value(self, node: Node, name: str) -> Value:
        return self.visit(node.child_by_field_name(name))

    def values(self, nodes: Iterable[Node]) -> list[Value]:
        found = []
        for node in nodes:
            found += spread(self.visit(node)) if node.type in self.spreads else [self.visit(node)]
        return found

    def call_at(self, node: Node, callee: Value, arguments: list[Value]) -> Value:
        self.span = (node.start_byte, node.end_byte)
        return self.call(callee, arguments)

    def note_at(self, node: Node, name: str, text: Value) -> Value:
        """Note syntax that acts as a call, such as backticks."""
        self.span = (node.start_byte, node.end_byte)
        self.note(name, [text])
        return ANYTHING

    # Handlers, which each reader gives to its own node types

    def each_child(self, node: Node) -> Value:
        for child in node.named_children:
            self.visit(child)
        return ANYTHING

    def first_child(self, node: Node) -> Value:
        return next(iter(self.values(children(node))), ANYTHING)

    def statements(self, node: Node) -> Value:
        value = NULL
        for child in sorted(children(node), key=lambda child: child.type not in self.hoisted):
            value = self.visit(child)
        return value

    def block(self, node: Node) -> Value:
        self.enter()
        value = self.statements(node)
        self.leave(certain=True)
        return value

    def branches(self, node: Node) -> Value:
        self.meet_condition()
        sure = field(node, "body" if node.type == "try_statement" else "condition")
        for child in node.named_children:
            self.enter(doubtful=child != sure)
            self.visit(child)
            self.leave()
        return ANYTHING

    def repetition(self, node: Node) -> Value:
        self.loop(lambda: self.each_child(node))
        return ANYTHING

    def conditional(self, node: Node) -> Value:
        self.meet_condition()
        condition, *results = [self.visit(child) for child in children(node)] or [NULL]
        return either(*results) if len(results) == 2 else either(condition, *results)

    def binary(self, node: Node, operator: str = "") -> Value:
        operator = operator or source(field(node, "operator"))
        return self.operate(operator, self.value(node, "left"), lambda: self.value(node, "right"))

    def list_literal(self, node: Node) -> Value:
        return [Items(self.values(children(node)))]

    def as_written(self, node: Node) -> Value:
        return [from_letters(source(node))]

    def null(self, node: Node) -> Value:
        return NULL

    def name(self, node: Node) -> Value:
        return self.lookup(source(node))

    def member_access(self, node: Node) -> Value:
        return self.member(*self._member_parts(node))

    def subscript(self, node: Node) -> Value:
        return self.index(*self.subscript_parts(node))

    def assignment(self, node: Node) -> Value:
        self.bind(field(node, "left"), value := self.assigned(node))
        return value

    def on_expression_statement(self, node: Node) -> Value:
        self.each_child(node)
        return NULL

    def returning(self, node: Node) -> Value:
        return self.returns(self.first_child(node))

    def string(self, node: Node) -> Value:
        inside = node.named_children
        parts = self.string_parts(node, inside[0].start_byte, inside[-1].end_byte) if inside else []
        return concatenate(parts)

    # Parts of handlers

    def _member_parts(self, node: Node) -> tuple[Value, str]:
        parts = children(node)
        return self.visit(parts[0]), source(parts[-1])

    def subscript_parts(self, node: Node) -> tuple[Value, Value]:
        parts, key = children(node), field(node, "index")
        owner, *keys = self.values([parts[0], key] if key else parts)
        return owner, lib.argument(keys, 0)

    def arguments(self, node: Node) -> list[Value]:
        return self.values(children(field(node, "arguments")))

    def bind(self, target: Node | None, value: Value, *, declare: bool = False) -> None:
        if target is None:
            return
        if target.type in self.variable_types:
            self.assign(source(target), value, declare=declare)
        elif target.type == self.member_type:
            self.set_member(*self._member_parts(target), value)
        elif target.type == self.subscript_type:
            owner, key = self.subscript_parts(target)
            self.set_member(owner, self.only_text(key), value)
        elif target.type == self.unpacking_type:
            for position, part in enumerate(children(target)):
                self.bind(part, entry_at(value, position))

    def operate(self, operator: str, left: Value, right: Callable[[], Value]) -> Value:
        if operator in _ALTERNATIVES:
            self.meet_condition()
            self.enter(doubtful=True)
            value = right()
            self.leave()
            return either(left, value)
        value = right()
        return add(left, value) if operator == self.concatenation else ANYTHING

    def assigned(self, node: Node) -> Value:
        """The value that an assignment such as `a = b` or `a += b` gives."""
        operator = source(field(node, "operator"))[:-1]
        return self.binary(node, operator) if operator else self.value(node, "right")

    def string_parts(self, node: Node, start: int, end: int, *, quoting: bool = False) -> list[Value]:
        """The text between two bytes of a node, with escapes and substitutions resolved."""
        text, base = node.text or b"", node.start_byte

        def between(start: int, end: int) -> str:
            return text[start - base : end - base].decode(errors="replace")

        parts: list[Value] = []
        for child in node.children:
            is_text = child.type in self.literal_parts or not (child.is_named or child.type in self.markup)
            if is_text or not start <= child.start_byte < end:
                continue
            parts.append([from_letters(between(start, child.start_byte))])
            start = child.end_byte
            if child.type.startswith("escape"):
                # Perl's grammar leaves the digits of `\x41` outside the escape.
                start += 2 if source(child) == "\\x" else 0
                parts.append([unescape(between(child.start_byte, start))])
            elif child.is_named:
                value = self.visit(child)
                parts.append(lib.shell_join(self, [value]) if quoting else concatenate(spread(value), " "))
        return [*parts, [from_letters(between(start, end))]]

    @cached_property
    def _heredocs(self) -> dict[int, Node]:
        """The text of each heredoc, by where its opener starts."""
        openers, bodies, pending = [], [], [self._root]
        while pending:
            node = pending.pop()
            pending += node.named_children[::-1]
            if node.type in self.heredoc_types[0]:
                openers.append(node.start_byte)
            elif node.type == self.heredoc_types[1]:
                bodies.append(node)
        return dict(zip(openers, bodies, strict=False))

    def heredoc(self, opener: Node) -> Value:
        # It is taken out meanwhile, so that a heredoc that seems to hold itself is read once.
        body = self._heredocs.pop(opener.start_byte, None)
        if body is None:
            return ANYTHING
        ends = (child.start_byte for child in body.children if child.type == "heredoc_end")
        value = concatenate(self.string_parts(body, body.start_byte, next(ends, body.end_byte)))
        self._heredocs[opener.start_byte] = body
        return value

    def loop_over(self, items: Value, bind: Callable[[Value], object], body: Node | None) -> Value:
        def turn() -> None:
            bind(elements(items))
            self.visit(body)

        self.loop(turn)
        return ANYTHING

    def function(self, parameters: Sequence[Node], body: Node | None, *, isolated: bool = False) -> Value:
        """Define a function. An `isolated` one cannot assign to the variables around it."""

        def run(arguments: list[Value] | None, keywords: dict[str, Value]) -> Value:
            for position, parameter in enumerate(parameters):
                self.bind_parameter(parameter, None if arguments is None else arguments[position:])
            result = self.visit(body)
            if isolated:
                self.scope.own.update(self.scope.variables)
            return result

        return self.define(run)

    def bind_parameter(self, parameter: Node, remaining: list[Value] | None) -> None:
        """Bind a parameter to the first of the remaining arguments, or to all of them."""
        raise NotImplementedError

    def next_argument(self, remaining: list[Value] | None, default: Node | None) -> Value:
        if remaining:
            return remaining[0]
        return self.default(self.visit(default) if default else None, remaining)

    @staticmethod
    def rest_argument(remaining: list[Value] | None) -> Value:
        return ANYTHING if remaining is None else [Items(remaining)]
