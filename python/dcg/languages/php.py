"""PHP."""

from __future__ import annotations

from dcg.languages import library as lib
from dcg.languages.bindings import binding
from dcg.languages.syntax_tree import TreeWalker, children, field, first, parse, source
from dcg.languages.values import (
    ANYTHING,
    NULL,
    Instance,
    Items,
    Name,
    Table,
    Value,
    either,
    entry_at,
)
from dcg.languages.walker import Walker
from dcg.words import from_letters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMARS = binding("tree_sitter_php")


def _dotted(node: Node | None) -> str:
    return source(node).removeprefix("\\").replace("\\", ".")


def _callable(walker: Walker, value: Value) -> Value:
    """A function, which text may name."""
    names = [walker.only_text([item]).removeprefix("\\").lower() for item in value if isinstance(item, str)]
    functions = [item for item in value if not isinstance(item, str)]
    return either(functions, *(walker.scope.get(f"{name}()") or [Name(name)] for name in names))


def _map(walker: Walker, arguments: list[Value]) -> Value:
    return lib.each(walker, [lib.argument(arguments, 1), _callable(walker, lib.argument(arguments, 0))])


def _call_named(walker: Walker, arguments: list[Value]) -> Value:
    return walker.call(_callable(walker, lib.argument(arguments, 0)), arguments[1:])


def _define(walker: Walker, arguments: list[Value]) -> Value:
    walker.assign(walker.only_text(lib.argument(arguments, 0)), lib.argument(arguments, 1))
    return ANYTHING


class Reader(TreeWalker):
    language = "php"
    environment = "$_SERVER"
    constructor = "__construct"
    concatenation = "."
    literal_parts = {"string_content", "nowdoc_string"}
    markup = {"{", "}"}
    hoisted = {"function_definition", "class_declaration", "namespace_use_declaration"}
    variable_types = {"variable_name"}
    member_type, subscript_type = "member_access_expression", "subscript_expression"
    unpacking_type = "list_literal"
    synonyms = {"$_ENV": "$_SERVER"}
    constants = {
        "__FILE__": lib.this_file,
        "__DIR__": lib.this_directory,
        "$argv": lib.command_line(0),
        "DIRECTORY_SEPARATOR": lib.fixed("/"),
    }
    functions = {
        "define": _define,
        "array_map": _map,
        "array_filter": lib.select,
        "array_merge": lib.chain,
        "array_push": lib.push,
        "call_user_func call_user_func_array register_shutdown_function": _call_named,
        "getenv": lib.environment_variable,
        "getcwd": lib.current_directory,
        "chdir": lib.change_directory,
        "sys_get_temp_dir": lib.temp,
        "tempnam": lib.fresh_inside,
        "uniqid getmypid time": lib.something,
        "realpath": lib.absolute,
        "dirname": lib.ancestor,
        "basename": lib.base_name,
        "glob": lib.matches,
        "scandir": lib.names_in_folder,
        "sprintf": lib.printf,
        "implode join": lib.join_text,
        "explode": lib.swapped(lib.split),
        "escapeshellarg": lib.shell_quote,
        "escapeshellcmd strval": lib.as_text,
    }

    on_integer = on_boolean = TreeWalker.as_written
    on_variable_name = TreeWalker.name
    on_member_access_expression = on_class_constant_access_expression = TreeWalker.member_access
    on_subscript_expression = TreeWalker.subscript
    on_assignment_expression = on_augmented_assignment_expression = TreeWalker.assignment
    on_null = TreeWalker.null
    on_string = on_encapsed_string = on_heredoc_body = on_nowdoc_body = TreeWalker.string
    on_binary_expression = TreeWalker.binary
    on_conditional_expression = TreeWalker.conditional
    on_compound_statement = TreeWalker.statements
    on_return_statement = TreeWalker.returning
    on_parenthesized_expression = on_error_suppression_expression = TreeWalker.first_child
    on_variadic_unpacking = on_by_ref = TreeWalker.first_child
    on_if_statement = on_try_statement = on_switch_block = on_match_block = TreeWalker.branches
    on_for_statement = on_while_statement = on_do_statement = TreeWalker.repetition

    def parse(self, code: str) -> Node:
        # A file is text around `<?php` tags, and the code of `php -r` has no tag.
        is_page = "<?" in code and (self.is_from_file or code.lstrip().startswith(("<", "#!")))
        return parse(_GRAMMARS.language_php() if is_page else _GRAMMARS.language_php_only(), code)

    def on_name(self, node: Node) -> Value:
        outermost, *rest = _dotted(node).split(".")
        value = self.lookup(outermost)
        for key in rest:
            value = self.member(value, key)
        return value

    on_qualified_name = on_name

    def on_relative_scope(self, node: Node) -> Value:
        return self.lookup("$this")

    def on_heredoc(self, node: Node) -> Value:
        return self.value(node, "value")

    on_nowdoc = on_cast_expression = on_heredoc

    def on_shell_command_expression(self, node: Node) -> Value:
        return self.note_at(node, "system", self.string(node))

    def on_array_creation_expression(self, node: Node) -> Value:
        entries = [self.values(children(entry)) for entry in children(node)]
        if entries and all(len(entry) == 2 for entry in entries):
            return [Table({self.only_text(key): value for key, value in entries})]
        return [Items(entry[-1] for entry in entries if entry)]

    def _arguments(self, node: Node | None) -> list[Value]:
        found: list[Value] = []
        for argument in children(node):
            value = self.visit(next(reversed(children(argument)), None))
            name = field(argument, "name")
            found.append([Table({source(name): value})] if name else value)
        return found

    def on_function_call_expression(self, node: Node) -> Value:
        function = field(node, "function")
        is_name = function is not None and function.type in ("name", "qualified_name")
        callee = _callable(self, [from_letters(_dotted(function))] if is_name else self.visit(function))
        return self.call_at(node, callee, self._arguments(field(node, "arguments")))

    def on_member_call_expression(self, node: Node) -> Value:
        owner = self.visit(field(node, "object") or field(node, "scope"))
        callee = self.member(owner, source(field(node, "name")))
        return self.call_at(node, callee, self._arguments(field(node, "arguments")))

    on_nullsafe_member_call_expression = on_scoped_call_expression = on_member_call_expression

    def on_object_creation_expression(self, node: Node) -> Value:
        parts = children(node)
        created = self.visit(parts[0]) if parts else ANYTHING
        arguments = self._arguments(parts[1] if len(parts) > 1 else None)
        self.call_at(node, created, arguments)
        address = self.only_text(lib.argument(arguments, 0))
        if address.startswith("sqlite:"):
            return lib.connect(self, [[address.removeprefix("sqlite:")]])
        # The class stands for its instances, so that their methods have full names.
        return created

    def on_namespace_use_clause(self, node: Node) -> Value:
        name = _dotted(first(node))
        alias = source(field(node, "alias")) or name.rpartition(".")[2]
        self.assign(
            f"{alias.lower()}()" if source(field(node, "type")) == "function" else alias, [Name(name)]
        )
        return NULL

    def on_const_element(self, node: Node) -> Value:
        name, *value = children(node)
        self.assign(source(name), lib.argument(self.values(value), 0))
        return NULL

    def on_foreach_statement(self, node: Node) -> Value:
        parts = children(node)
        if len(parts) < 3:
            return self.each_child(node)
        pairs = lib.pairs(self, [self.visit(parts[0])])

        def bind(pair: Value) -> None:
            targets = children(parts[1]) if parts[1].type == "pair" else [parts[1]]
            for position, target in enumerate(targets, -len(targets)):
                self.bind(target, entry_at(pair, position))

        return self.loop_over(pairs, bind, parts[-1])

    def on_anonymous_function(self, node: Node) -> Value:
        return self.function(children(field(node, "parameters")), field(node, "body"), isolated=True)

    on_arrow_function = on_method_declaration = on_anonymous_function

    def on_function_definition(self, node: Node) -> Value:
        self.assign(f"{source(field(node, 'name')).lower()}()", self.on_anonymous_function(node))
        return NULL

    def on_class_declaration(self, node: Node) -> Value:
        instance = Instance()
        self.assign(source(field(node, "name")), [instance])
        outer = self.scope
        self.enter()
        for member in children(field(node, "body")):
            instance.add(source(field(member, "name")), self.visit(member))
        for name, value in self.scope.variables.items():
            instance.add(name, value)
        self.assign("$this", [instance])
        self.scope = outer
        return NULL

    def bind_parameter(self, parameter: Node, remaining: list[Value] | None) -> None:
        if parameter.type == "variadic_parameter":
            value = self.rest_argument(remaining)
        else:
            value = self.next_argument(remaining, field(parameter, "default_value"))
        self.assign(source(field(parameter, "name")), value)

    def bind(self, target: Node | None, value: Value, *, declare: bool = False) -> None:
        super().bind(first(target) if target and target.type == "by_ref" else target, value)
