"""Ruby."""

from __future__ import annotations

from dcg.cached import cached_property
from dcg.languages import library as lib
from dcg.languages.bindings import binding
from dcg.languages.syntax_tree import TreeWalker, children, field, source
from dcg.languages.values import ANYTHING, NULL, Instance, Name, Path, Table, Value, concatenate
from dcg.languages.walker import Function, Helper, Walker
from dcg.words import from_letters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tree_sitter import Node

_GRAMMARS = binding("tree_sitter_ruby")


def _block(arguments: list[Value]) -> Value:
    return [item for item in (arguments or [NULL])[-1] if isinstance(item, Function)]


def _temporary(walker: Walker, arguments: list[Value]) -> Value:
    folder = lib.fresh_folder(walker, arguments[1] if len(arguments) > 1 + len(_block(arguments)) else None)
    walker.call(_block(arguments), [folder])
    return folder


def _change_directory(walker: Walker, arguments: list[Value]) -> Value:
    """With a block, the change ends with the block."""
    before = walker.directory
    lib.change_directory(walker, arguments)
    if block := _block(arguments):
        walker.call(block, arguments[:1])
        walker.span = (walker.span[1], walker.span[1])
        walker.note("Dir.chdir", [before])
        walker.directory = before
    return ANYTHING


def _expand(walker: Walker, arguments: list[Value]) -> Value:
    return lib.absolute(walker, arguments[1::-1])


def _yielding(listing: Helper) -> Helper:
    def helper(walker: Walker, arguments: list[Value]) -> Value:
        lib.each(walker, [found := listing(walker, arguments), _block(arguments)])
        return found

    return helper


def _join(walker: Walker, arguments: list[Value]) -> Value:
    return (lib.new_path if isinstance(arguments[0][0], Path) else lib.join_items(""))(walker, arguments)


class Reader(TreeWalker):
    language = "ruby"
    grammar = _GRAMMARS.language()
    environment = "ENV"
    path_class = "Pathname"
    constructor = "initialize"
    literal_parts = {"string_content", "heredoc_content"}
    spreads = {"splat_argument"}
    heredoc_types = (("heredoc_beginning",), "heredoc_body")
    variable_types = {"identifier", "constant"}
    subscript_type, unpacking_type = "element_reference", "left_assignment_list"
    synonyms = {"Kernel self": "", "FileUtils.Verbose": "FileUtils"}
    constants = {
        "__FILE__": lib.this_file,
        "__dir__": lib.this_directory,
        "ARGV": lib.command_line(1),
        "File.SEPARATOR": lib.fixed("/"),
    }
    functions = {
        "include extend": lib.open_module,
        "Object.const_get": lib.module,
        "format sprintf": lib.printf,
        "ENV.fetch": lib.environment_variable,
        "Dir.home": lib.home,
        "Dir.tmpdir": lib.temp,
        "Dir.mktmpdir": _temporary,
        "Dir.pwd Dir.getwd FileUtils.pwd": lib.current_directory,
        "Dir.chdir FileUtils.cd FileUtils.chdir": _change_directory,
        "Dir.glob": _yielding(lib.matches),
        "Dir.children Dir.each_child": _yielding(lib.names_in_folder),
        "Process.pid SecureRandom.hex SecureRandom.uuid": lib.something,
        "File.join": lib.join,
        "File.expand_path File.absolute_path File.realpath": _expand,
        "File.dirname": lib.ancestor,
        "File.basename": lib.base_name,
        "Pathname Pathname.new": lib.new_path,
        "Pathname.pwd": lib.as_path(lib.current_directory),
        "Shellwords.escape": lib.shell_quote,
        "Shellwords.split": lib.shell_split,
        "Shellwords.join": lib.shell_join,
    }
    methods = {
        "each each_with_index map collect flat_map": lib.each,
        "select reject": lib.select,
        "freeze dup sort uniq reverse compact flatten to_a keys cleanpath": lib.same,
        "to_s to_path": lib.as_text,
        "strip chomp": lib.strip,
        "expand_path realpath": lib.as_path(_expand),
        "parent dirname": lib.as_path(lib.parent),
        "join": _join,
        "children": lib.paths_matching("*"),
        "glob": lib.paths_matching(),
        "split": lib.split,
        "shellescape": lib.shell_quote,
        "shelljoin": lib.shell_join,
        "push append concat": lib.push,
        "first last pop shift sample": lib.any_element,
        "fetch": lib.get,
        "values": lib.table_values,
    }

    on_constant = on_self = TreeWalker.name
    on_integer = on_true = on_false = on_hash_key_symbol = TreeWalker.as_written
    on_nil = on_heredoc_body = TreeWalker.null
    on_bare_string = on_delimited_symbol = TreeWalker.string
    on_heredoc_beginning = TreeWalker.heredoc
    on_array = on_string_array = on_right_assignment_list = TreeWalker.list_literal
    on_assignment = on_operator_assignment = TreeWalker.assignment
    on_binary = TreeWalker.binary
    on_conditional = TreeWalker.conditional
    on_return = TreeWalker.returning
    on_parenthesized_statements = on_interpolation = on_block_body = on_body_statement = TreeWalker.statements
    on_splat_argument = on_hash_splat_argument = on_block_argument = on_in = TreeWalker.first_child
    on_if = on_unless = on_elsif = on_case = on_case_match = on_rescue = TreeWalker.branches
    on_if_modifier = on_unless_modifier = on_rescue_modifier = TreeWalker.branches
    on_while = on_until = on_while_modifier = on_until_modifier = TreeWalker.repetition

    @cached_property
    def _shared(self) -> Instance:
        """Methods, and the variables that start with `@` or `$`: any method may use them."""
        return Instance()

    def operate(self, operator: str, left: Value, right: Callable[[], Value]) -> Value:
        if operator == "/" or (operator == "+" and any(isinstance(item, Path) for item in left)):
            return lib.new_path(self, [left, right()])
        if operator == "%":
            return lib.printf(self, [left, right()])
        if operator == "<<":
            return lib.push(self, [left, right()])
        return super().operate(operator, left, right)

    def on_identifier(self, node: Node) -> Value:
        name = source(node)
        if self.scope.get(name) is None and name in self._shared.entries:
            return self.call_at(node, self._shared.entries[name], [])
        return self.lookup(name)

    def on_instance_variable(self, node: Node) -> Value:
        return self.member([self._shared], source(node))

    on_class_variable = on_global_variable = on_instance_variable

    def on_simple_symbol(self, node: Node) -> Value:
        return [source(node)[1:]]

    def on_string(self, node: Node) -> Value:
        """The grammar marks no escape in a string without substitutions, which has them for its quotes."""
        opener, closer = source(node.children[0]), source(node.children[-1])
        if not opener.startswith(("'", "%q")):
            return self.string(node)
        pieces = source(node)[len(opener) : -1].split("\\\\")
        for quote in {opener[-1], closer}:
            pieces = [piece.replace(f"\\{quote}", quote) for piece in pieces]
        return [from_letters("\\".join(pieces))]

    def on_chained_string(self, node: Node) -> Value:
        return concatenate(self.values(children(node)))

    def on_subshell(self, node: Node) -> Value:
        return self.note_at(node, "system", self.string(node))

    def on_scope_resolution(self, node: Node) -> Value:
        name = source(field(node, "name"))
        if field(node, "scope") is None or self.scope.get(name) is not None:
            return self.lookup(name)
        return self.member(self.value(node, "scope"), name)

    def on_element_reference(self, node: Node) -> Value:
        owner, *keys = self.values(children(node))
        return lib.matches(self, keys) if Name("Dir") in owner else self.index(owner, lib.argument(keys, 0))

    def on_hash(self, node: Node) -> Value:
        return [self._table(children(node))]

    def _table(self, entries: list[Node]) -> Table:
        table = Table()
        for entry in entries:
            if entry.type == "pair":
                key = self.only_text(self.value(entry, "key"))
                table.add(key, self.value(entry, "value") if field(entry, "value") else self.lookup(key))
            else:
                table.merge(self.visit(entry))
        return table

    def on_call(self, node: Node) -> Value:
        receiver, name = field(node, "receiver"), source(field(node, "method"))
        owner = self.visit(receiver)
        given = children(field(node, "arguments"))
        keywords = [entry for entry in given if entry.type in ("pair", "hash_splat_argument")]
        arguments = self.values(entry for entry in given if entry not in keywords)
        arguments += [[self._table(keywords)]] if keywords else []
        arguments += [self.visit(block)] if (block := field(node, "block")) else []
        if name in ("send", "public_send", "__send__") and arguments:
            name = self.only_text(arguments.pop(0))
        if name in ("call", "") and receiver:
            return self.call_at(node, owner, arguments)
        if name == "new" and self._shared in owner:
            return self.call_at(node, [self._shared], arguments)
        if receiver is None and name in self._shared.entries:
            return self.call_at(node, self._shared.entries[name], arguments)
        return self.call_at(node, self.member(owner, name) if receiver else self._outside(name), arguments)

    def _outside(self, name: str) -> Value:
        """A method that the code does not define. A variable of the same name does not hide it."""
        return [Name(dotted) for dotted in (name, *(f"{module}.{name}" for module in self.open_modules))]

    def on_block(self, node: Node) -> Value:
        parameters = children(field(node, "parameters"))
        return self.function(parameters or [node], field(node, "body"))

    on_do_block = on_block

    def on_lambda(self, node: Node) -> Value:
        body = field(node, "body")
        return self.function(children(field(node, "parameters")), body and field(body, "body"))

    def on_method(self, node: Node) -> Value:
        method = self.function(children(field(node, "parameters")), field(node, "body"), isolated=True)
        self._shared.add(source(field(node, "name")), method)
        return NULL

    on_singleton_method = on_method

    def on_class(self, node: Node) -> Value:
        # It may reopen a library's class, whose own methods remain.
        name = source(field(node, "name"))
        self.assign(name, [self._shared, Name(name)])
        return self.value(node, "body")

    on_module = on_class

    def on_for(self, node: Node) -> Value:
        items = self.value(node, "value")
        return self.loop_over(
            items, lambda value: self.bind(field(node, "pattern"), value), field(node, "body")
        )

    def bind_parameter(self, parameter: Node, remaining: list[Value] | None) -> None:
        if parameter.type in ("block", "do_block"):
            for implicit in ("it", "_1"):
                self.assign(implicit, self.next_argument(remaining, None), declare=True)
            return
        name = source(field(parameter, "name") or parameter)
        if parameter.type == "splat_parameter":
            value = self.rest_argument(remaining)
        elif parameter.type == "keyword_parameter":
            value = lib.keyword(remaining or [], name) or ANYTHING
        else:
            value = self.next_argument(remaining, field(parameter, "value"))
        self.assign(name, value, declare=True)

    def bind(self, target: Node | None, value: Value, *, declare: bool = False) -> None:
        if target and target.type.endswith("_variable"):
            self._shared.add(source(target), value)
        else:
            super().bind(target, value)
