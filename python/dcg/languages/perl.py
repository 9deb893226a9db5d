"""Perl."""

from __future__ import annotations

from dcg.languages import library as lib
from dcg.languages.bindings import binding
from dcg.languages.syntax_tree import TreeWalker, children, field, first, source
from dcg.languages.values import (
    ANYTHING,
    NULL,
    Items,
    Name,
    Table,
    Value,
    concatenate,
    either,
    entry_at,
    flatten,
)
from dcg.languages.walker import Walker
from dcg.words import from_letters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMARS = binding("tree_sitter_perl")


def _pairs(walker: Walker, values: list[Value]) -> Table:
    return Table(
        {walker.only_text(key): value for key, value in zip(values[::2], values[1::2], strict=False)}
    )


def _temporary(walker: Walker, arguments: list[Value]) -> Value:
    options = flatten(arguments)
    return lib.fresh(walker, [[_pairs(walker, options[len(options) % 2 :])]])


def _open(walker: Walker, arguments: list[Value]) -> Value:
    """A file name that starts or ends with `|` is a command. The mode may come before the name, or alone."""
    for mode in map(str.strip, walker.inspect(lib.argument(arguments, 1))):
        if mode.startswith("|") or mode.endswith("|"):
            walker.note("system", arguments[2:] or [[mode.strip("|")]])
        elif mode.startswith((">", "+")):
            walker.note("write_file", arguments[2:3] or [[mode.lstrip("+<> ")]])
    return ANYTHING


_path = lib.as_path(lib.join)


class Reader(TreeWalker):
    language = "perl"
    grammar = _GRAMMARS.language()
    environment = "%ENV"
    path_class = "Path.Tiny"
    concatenation = "."
    hoisted = {"subroutine_declaration_statement"}
    heredoc_types = (("heredoc_token", "command_heredoc_token"), "heredoc_content")
    constants = {
        "$0": lib.this_file,
        "$FindBin::Bin $FindBin::RealBin $Bin $RealBin": lib.this_directory,
        "@ARGV": lib.command_line(1),
        "$$": lib.something,
        "$^X": lib.fixed("perl"),
    }
    functions = {
        "__FILE__": lib.this_file,
        "open": _open,
        "join": lambda walker, arguments: lib.join_text(
            walker, [*arguments[:1], [Items(flatten(arguments[1:]))]]
        ),
        "sprintf": lib.printf,
        "push": lib.push,
        "pop": lib.any_element,
        "values": lib.table_values,
        "keys sort reverse": lib.same,
        "glob bsd_glob File.Glob.bsd_glob": lib.matches,
        "chdir": lib.change_directory,
        "time": lib.something,
        "cwd getcwd Cwd.cwd Cwd.getcwd": lib.current_directory,
        "abs_path realpath Cwd.abs_path Cwd.realpath File.Spec.rel2abs": lib.absolute,
        "catdir catfile File.Spec.catdir File.Spec.catfile": lib.join,
        "dirname File.Basename.dirname": lib.parent,
        "basename File.Basename.basename": lib.base_name,
        "File.Spec.tmpdir": lib.temp,
        "File.HomeDir.my_home": lib.home,
        "tempdir File.Temp.tempdir File.Temp.newdir": _temporary,
        "path Path.Tiny.path Path.Tiny.new": _path,
    }
    methods = {"child": _path, "parent": lib.as_path(lib.parent), "stringify": lib.as_text}

    on_number = on_autoquoted_bareword = TreeWalker.as_written
    on_undef_expression = on_heredoc_content = TreeWalker.null
    on_heredoc_token = TreeWalker.heredoc
    on_binary_expression = on_lowprec_logical_expression = TreeWalker.binary
    on_conditional_expression = TreeWalker.conditional
    on_assignment_expression = TreeWalker.assignment
    on_block = on_block_statement = TreeWalker.block
    on_return_expression = TreeWalker.returning
    on_expression_statement = on_parenthesized_expression = on_refgen_expression = TreeWalker.first_child
    on_do_expression = on_array_deref_expression = TreeWalker.first_child
    on_conditional_statement = on_postfix_conditional_expression = on_try_statement = TreeWalker.branches
    on_loop_statement = on_cstyle_for_statement = on_postfix_loop_expression = TreeWalker.repetition

    def _list(self, node: Node | None) -> list[Value]:
        """The values between commas, where arrays are not yet flattened."""
        if node is None:
            return []
        return self.values(children(node)) if node.type == "list_expression" else [self.visit(node)]

    def on_list_expression(self, node: Node) -> Value:
        return [Items(flatten(self._list(node)))]

    def on_anonymous_array_expression(self, node: Node) -> Value:
        return [Items(flatten(self.values(children(node))))]

    on_stub_expression = on_anonymous_array_expression

    def on_anonymous_hash_expression(self, node: Node) -> Value:
        return [_pairs(self, flatten(self.values(children(node))))]

    def on_quoted_word_list(self, node: Node) -> Value:
        return [Items([word] for word in from_letters(source(field(node, "content"))).split())]

    def on_string_literal(self, node: Node) -> Value:
        inside = field(node, "content")
        return concatenate(self.string_parts(inside, inside.start_byte, inside.end_byte) if inside else [])

    on_interpolated_string_literal = on_string_literal

    def on_command_string(self, node: Node) -> Value:
        return self.note_at(node, "system", self.on_string_literal(node))

    def on_command_heredoc_token(self, node: Node) -> Value:
        return self.note_at(node, "system", self.heredoc(node))

    def on_fileglob_expression(self, node: Node) -> Value:
        return lib.matches(self, [self.on_string_literal(node)])

    def on_eval_expression(self, node: Node) -> Value:
        code = first(node) or node
        if code.type == "block":
            return self.branches(node)
        return self.note_at(node, "eval", self.first_child(node))

    def on_substitution_regexp(self, node: Node) -> Value:
        if "e" not in source(field(node, "modifiers")):
            return self.each_child(node)
        code = next((part for part in children(node) if part.type == "replacement"), None)
        return self.note_at(node, "eval", [from_letters(source(code))])

    def _variable(self, sigil: str, node: Node | None) -> Value:
        """A variable, or what a reference such as `@$list` or `@{...}` points to."""
        name = first(node)
        if name is None or (name.type == "varname" and not name.named_children):
            return self.lookup(sigil + source(name))
        return self.first_child(name) if name.type == "varname" else self.visit(name)

    def on_scalar(self, node: Node) -> Value:
        return self._variable(source(node)[:1], node)

    on_array = on_hash = on_scalar

    def on_bareword(self, node: Node) -> Value:
        return self._call_named(node, source(node), [])

    def on_hash_element_expression(self, node: Node) -> Value:
        return self.index(self._container(node), self.visit(field(node, "key") or field(node, "index")))

    on_array_element_expression = on_hash_element_expression

    def _container(self, node: Node) -> Value:
        for name, sigil in (("hash", "%"), ("array", "@")):
            if container := field(node, name):
                return self._variable(sigil, container)
        return self.visit(first(node))

    def _callee(self, name: str) -> Value:
        dotted = name.removeprefix("&").replace("::", ".").removeprefix("CORE.").removeprefix("main.")
        return self.scope.get(f"&{dotted}") or [Name(from_letters(dotted))]

    def _call_named(self, node: Node, name: str, arguments: list[Value]) -> Value:
        if name == "shift" and not arguments:
            array = "@ARGV" if self.scope.get("@_") is None else "@_"
            remaining = self.lookup(array)
            self.assign(array, lib.tail(self, [remaining, ["1"]]))
            return entry_at(remaining, 0)
        if not arguments and name in ("unlink", "rmdir"):
            arguments = [self.lookup("$_")]
        return self.call_at(node, self._callee(name), arguments)

    def on_function_call_expression(self, node: Node) -> Value:
        arguments = [
            value for given in node.children_by_field_name("arguments") for value in self._list(given)
        ]
        self.values(part for part in children(node) if part.type == "indirect_object")
        return self._call_named(node, source(field(node, "function")), arguments)

    on_ambiguous_function_call_expression = on_function_call_expression

    def on_func1op_call_expression(self, node: Node) -> Value:
        return self._call_named(
            node, source(node.children[0] if node.children else node), self.values(children(node))
        )

    on_func0op_call_expression = on_func1op_call_expression

    def on_method_call_expression(self, node: Node) -> Value:
        invocant = field(node, "invocant")
        is_class = invocant is not None and invocant.type == "bareword"
        owner = self.named(source(invocant).replace("::", ".")) if is_class else self.visit(invocant)
        callee = self.member(owner, source(field(node, "method")))
        return self.call_at(node, callee, self._list(field(node, "arguments")))

    def on_coderef_call_expression(self, node: Node) -> Value:
        return self.call_at(node, self.visit(children(node)[0]), self._list(field(node, "arguments")))

    def on_use_statement(self, node: Node) -> Value:
        if source(field(node, "module")) == "constant":
            for given in self.values(children(node)[1:]):
                tables = [item for item in given if isinstance(item, Table)] or [
                    _pairs(self, flatten([given]))
                ]
                for name, value in tables[0].entries.items():
                    self.assign(f"&{name}", self._constant(value))
        return NULL

    def _constant(self, value: Value) -> Value:
        return self.define(lambda arguments, keywords: value)

    def on_variable_declaration(self, node: Node) -> Value:
        self.bind(node, NULL, declare=True)
        return NULL

    def _over(self, items: Node | None, variable: str, body: Node | None) -> Value:
        values = [Items(flatten(self._list(items)))]
        return self.loop_over(values, lambda value: self.assign(variable, value, declare=True), body)

    def on_for_statement(self, node: Node) -> Value:
        lists = [part for part in node.children_by_field_name("list") if part.is_named]
        return self._over(
            lists[0] if lists else None, source(field(node, "variable")) or "$_", field(node, "block")
        )

    def on_postfix_for_expression(self, node: Node) -> Value:
        return self._over(children(node)[-1], "$_", children(node)[0])

    def on_map_grep_expression(self, node: Node) -> Value:
        parts = children(node)
        items = flatten(value for part in parts[1:] for value in self._list(part))
        self.enter()
        self.assign("$_", either(*items) or ANYTHING, declare=True)
        result = self.visit(parts[0] if parts else None)
        self.leave()
        if source(node).startswith("map"):
            return [Items(flatten([result]))]
        self.meet_condition()
        return [Items(items)]

    def on_anonymous_subroutine_expression(self, node: Node) -> Value:
        signature = next((part for part in children(node) if part.type == "signature"), None)
        return self.function(children(signature) or [node], field(node, "body"))

    def on_subroutine_declaration_statement(self, node: Node) -> Value:
        self.assign(f"&{source(field(node, 'name'))}", self.on_anonymous_subroutine_expression(node))
        return NULL

    def bind_parameter(self, parameter: Node, remaining: list[Value] | None) -> None:
        rest = self.rest_argument(remaining and flatten(remaining))
        if not parameter.type.endswith("_parameter"):
            self.assign("@_", rest, declare=True)
        elif variable := first(parameter):
            given = self.next_argument(remaining, field(parameter, "default"))
            self.bind(variable, given if variable.type == "scalar" else rest, declare=True)

    def bind(self, target: Node | None, value: Value, *, declare: bool = False) -> None:
        if target is None:
            return
        parts = children(target)
        match target.type:
            case "scalar":
                self.assign(source(target), value, declare=declare)
            case "array":
                self.assign(source(target), [Items(flatten([value]) if value else [])], declare=declare)
            case "hash":
                self.assign(source(target), [_pairs(self, flatten([value]))], declare=declare)
            case "hash_element_expression" | "array_element_expression":
                self.set_member(self._container(target), self.only_text(self.value(target, "key")), value)
            case (
                "variable_declaration"
                | "localization_expression"
                | "parenthesized_expression"
                | "list_expression"
            ):
                declare = declare or target.type == "variable_declaration"
                takes_all = (
                    field(target, "variable")
                    or target.type == "localization_expression"
                    or (len(parts) == 1 and parts[0].type == "list_expression")
                )
                entries = flatten([value]) if value else []
                for position, part in enumerate(parts):
                    if takes_all or not value:
                        entry = value
                    elif part.type == "scalar":
                        entry = lib.argument(entries, position)
                    else:
                        entry = [Items(entries[position:])]
                    self.bind(part, entry, declare=declare)
