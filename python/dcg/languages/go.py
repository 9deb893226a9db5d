"""Go."""

from __future__ import annotations

from dcg.languages import library as lib
from dcg.languages.bindings import binding
from dcg.languages.syntax_tree import TreeWalker, children, field, first, source
from dcg.languages.values import NULL, Items, Table, Value, entry_at
from dcg.languages.walker import Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMARS = binding("tree_sitter_go")


def _append(walker: Walker, arguments: list[Value]) -> Value:
    return lib.chain(walker, [lib.argument(arguments, 0) or [Items()], *arguments[1:]])


class Reader(TreeWalker):
    language = "go"
    grammar = _GRAMMARS.language()
    main = "main"
    literal_parts = {"interpreted_string_literal_content", "raw_string_literal_content"}
    hoisted = {"import_declaration", "function_declaration"}
    spreads = {"variadic_argument"}
    variable_types = {"identifier"}
    member_type = "selector_expression"
    constants = {"os.Args": lib.command_line(0)}
    functions = {
        "append": _append,
        "string filepath.Clean filepath.FromSlash filepath.EvalSymlinks path.Clean": lib.as_text,
        "os.Getenv os.LookupEnv": lib.environment_variable,
        "os.UserHomeDir": lib.home,
        "os.TempDir": lib.temp,
        "os.MkdirTemp ioutil.TempDir": lib.fresh_inside,
        "os.Getwd": lib.current_directory,
        "os.Chdir": lib.change_directory,
        "os.Getpid": lib.something,
        "filepath.Join path.Join": lib.join,
        "filepath.Abs": lib.absolute,
        "filepath.Dir path.Dir": lib.parent,
        "filepath.Base path.Base": lib.base_name,
        "filepath.Glob": lib.matches,
        "fmt.Sprintf": lib.printf,
        "strings.Join": lib.swapped(lib.join_text),
        "strings.Split strings.Fields": lib.split,
        "strings.TrimSpace": lib.strip,
    }

    on_identifier = TreeWalker.name
    on_int_literal = on_true = on_false = TreeWalker.as_written
    on_nil = TreeWalker.null
    on_interpreted_string_literal = on_raw_string_literal = TreeWalker.string
    on_binary_expression = TreeWalker.binary
    on_selector_expression = TreeWalker.member_access
    on_index_expression = TreeWalker.subscript
    on_block = TreeWalker.block
    on_statement_list = TreeWalker.statements
    on_return_statement = TreeWalker.returning
    on_parenthesized_expression = on_variadic_argument = on_literal_element = TreeWalker.first_child
    on_expression_list = on_unary_expression = TreeWalker.first_child
    on_expression_switch_statement = on_type_switch_statement = on_select_statement = TreeWalker.branches

    def on_if_statement(self, node: Node) -> Value:
        self.enter()
        for part in ("initializer", "condition"):
            self.value(node, part)
        self.meet_condition()
        for part in ("consequence", "alternative"):
            self.enter(doubtful=True)
            self.value(node, part)
            self.leave()
        self.leave(certain=True)
        return NULL

    def on_import_spec(self, node: Node) -> Value:
        package = self.only_text(self.value(node, "path")).rpartition("/")[2]
        alias = source(field(node, "name"))
        if alias == ".":
            lib.open_module(self, [self.named(package)])
        else:
            self.assign(alias or package, self.named(package))
        return NULL

    def on_call_expression(self, node: Node) -> Value:
        return self.call_at(node, self.value(node, "function"), self.arguments(node))

    def on_composite_literal(self, node: Node) -> Value:
        return self.value(node, "body")

    def on_literal_value(self, node: Node) -> Value:
        entries = children(node)
        if not entries or entries[0].type != "keyed_element":
            return self.list_literal(node)
        table = Table()
        for entry in entries:
            parts = children(entry)
            if len(parts) == 2:
                key = source(parts[0])
                table.add(
                    key if key.isidentifier() else self.only_text(self.visit(parts[0])), self.visit(parts[1])
                )
        return [table]

    def on_var_spec(self, node: Node) -> Value:
        names = [name for name in node.children_by_field_name("name") if name.is_named]
        return self._bind_all(names, self.values(children(field(node, "value"))) or [NULL] * len(names), True)

    on_const_spec = on_var_spec

    def on_assignment_statement(self, node: Node) -> Value:
        operator = source(field(node, "operator"))
        values = [self.assigned(node)] if len(operator) > 1 else self.values(children(field(node, "right")))
        return self._bind_all(children(field(node, "left")), values, not operator)

    on_short_var_declaration = on_assignment_statement

    def on_for_statement(self, node: Node) -> Value:
        clause = first(node) or node
        if clause.type != "range_clause":
            return self.repetition(node)
        targets = children(field(clause, "left"))
        return self.loop_over(
            lib.pairs(self, [self.value(clause, "right")]),
            lambda pair: self._bind_all(targets, [entry_at(pair, 0), entry_at(pair, 1)], True),
            field(node, "body"),
        )

    def on_func_literal(self, node: Node) -> Value:
        declarations = children(field(node, "parameters"))
        names = [
            name for each in declarations for name in each.children_by_field_name("name") if name.is_named
        ]
        return self.function(names, field(node, "body"))

    on_method_declaration = on_func_literal

    def on_function_declaration(self, node: Node) -> Value:
        self.assign(source(field(node, "name")), self.on_func_literal(node))
        return NULL

    def bind_parameter(self, parameter: Node, remaining: list[Value] | None) -> None:
        takes_rest = parameter.parent is not None and parameter.parent.type.startswith("variadic")
        value = self.rest_argument(remaining) if takes_rest else self.next_argument(remaining, None)
        self.assign(source(parameter), value, declare=True)

    def _bind_all(self, targets: list[Node], values: list[Value], declare: bool) -> Value:
        for position, target in enumerate(targets):
            # Of a call's several results, the first is the one that is known.
            self.bind(target, lib.argument(values, position), declare=declare)
        return NULL
