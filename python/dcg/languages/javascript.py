"""JavaScript and TypeScript."""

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
    add,
    concatenate,
    either,
    entry_at,
    spread,
)
from dcg.languages.walker import Keywords, Walker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMARS = binding("tree_sitter_typescript")
_BYTES_AS_LETTERS = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


def _url(walker: Walker, arguments: list[Value]) -> Value:
    """`new URL(relative, base)`"""
    if len(arguments) < 2:
        return ANYTHING
    return lib.new_path(walker, [lib.parent(walker, arguments[1:]), arguments[0]])


def _process_arguments(walker: Walker, arguments: list[Value]) -> Value:
    """The runtime comes first, and the code of `-e` has no name."""
    return add([Items([["node"]])], lib.command_line(int(walker.variable("0") == ["-e"]))(walker, []))


class Reader(TreeWalker):
    language = "javascript"
    environment = "process.env"
    constructor = "constructor"
    literal_parts = {"string_fragment"}
    hoisted = {"function_declaration", "generator_function_declaration", "import_statement"}
    spreads = {"spread_element"}
    variable_types = {"identifier", "shorthand_property_identifier_pattern"}
    member_type, subscript_type = "member_expression", "subscript_expression"
    synonyms = {
        "globalThis global zx zx.globals": "",
        "fs.promises graceful-fs fs-extra fs-extra.esm": "fs",
        "path.posix": "path",
        "bun": "Bun",
        "Bun.env Deno.env": "process.env",
    }
    constants = {
        "__filename import.meta.url import.meta.filename import.meta.path": lib.this_file,
        "__dirname import.meta.dirname import.meta.dir": lib.this_directory,
        "process.argv Bun.argv": _process_arguments,
        "Deno.args": lib.command_line(1),
        "path.sep": lib.fixed("/"),
        "process.pid": lib.something,
        "process.execPath": lib.fixed("node"),
    }
    functions = {
        "require import process.getBuiltinModule module.require": lib.module,
        "module.createRequire": lambda walker, arguments: [Name("require")],
        "util.promisify Object.freeze Object.keys Array.from Set Promise.resolve": lib.same,
        "__importDefault __importStar __toESM": lib.same,
        "Object.values": lib.table_values,
        "Object.entries": lib.pairs,
        "String String.raw path.normalize url.fileURLToPath": lib.as_text,
        "better-sqlite3 sqlite.DatabaseSync sqlite3.Database bun:sqlite.Database": lib.connect,
        "JSON.stringify": lib.shell_quote,
        "URL url.URL": _url,
        "process.env.get": lib.environment_variable,
        "process.cwd Deno.cwd": lib.current_directory,
        "process.chdir Deno.chdir": lib.change_directory,
        "os.homedir": lib.home,
        "os.tmpdir": lib.temp,
        "Date.now crypto.randomUUID": lib.something,
        "path.join": lib.join,
        "path.resolve fs.realpathSync": lib.absolute,
        "path.dirname": lib.parent,
        "path.basename": lib.base_name,
        "fs.mkdtemp fs.mkdtempSync": lib.fresh_with_prefix,
        "Deno.makeTempDir Deno.makeTempDirSync": lib.fresh,
        "fs.readdir fs.readdirSync": lib.names_in_folder,
        "fs.globSync glob.sync glob.globSync": lib.matches,
    }
    methods = {
        "forEach map flatMap": lib.each,
        "filter": lib.select,
        "toString sort reverse flat": lib.same,
        "trim": lib.strip,
        "join": lib.join_items(","),
        "split": lib.split,
        "slice": lib.tail,
        "concat": lib.chain,
        "push": lib.push,
        "pop shift": lib.any_element,
    }
    properties = {"pathname href": lib.as_text}

    on_identifier = on_shorthand_property_identifier = on_this = TreeWalker.name
    on_number = on_true = on_false = TreeWalker.as_written
    on_null = on_undefined = on_public_field_definition = TreeWalker.null
    on_string = on_template_string = TreeWalker.string
    on_member_expression = TreeWalker.member_access
    on_subscript_expression = TreeWalker.subscript
    on_assignment_expression = on_augmented_assignment_expression = TreeWalker.assignment
    on_array = TreeWalker.list_literal
    on_binary_expression = TreeWalker.binary
    on_ternary_expression = TreeWalker.conditional
    on_statement_block = TreeWalker.block
    on_return_statement = TreeWalker.returning
    on_if_statement = on_try_statement = on_switch_body = TreeWalker.branches
    on_for_statement = on_while_statement = on_do_statement = TreeWalker.repetition
    on_parenthesized_expression = on_sequence_expression = on_type_assertion = TreeWalker.statements
    on_await_expression = on_spread_element = TreeWalker.first_child
    on_as_expression = on_satisfies_expression = TreeWalker.first_child
    on_non_null_expression = on_template_substitution = on_computed_property_name = TreeWalker.first_child

    def parse(self, code: str) -> Node:
        # TypeScript's two grammars also take JavaScript. JSX and `<Type>value` exclude each other.
        root = parse(_GRAMMARS.language_typescript(), code)
        if root.has_error and not (with_jsx := parse(_GRAMMARS.language_tsx(), code)).has_error:
            return with_jsx
        return root

    def named(self, dotted: str) -> Value:
        return super().named(dotted.removesuffix(".default"))

    def note(self, name: str, arguments: list[Value], keywords: Keywords | None = None) -> Value:
        # `console.log` as the last argument is a callback, not an object of options.
        last = arguments[-1] if arguments else NULL
        if any(isinstance(item, Name) and item.dotted.startswith("console.") for item in last):
            arguments = arguments[:-1]
        return super().note(name, arguments, keywords)

    def string_parts(self, node: Node, start: int, end: int, *, quoting: bool = False) -> list[Value]:
        """Here a hex escape is a letter, and no byte."""
        return [
            [one.translate(_BYTES_AS_LETTERS) if type(one) is str else one for one in part]
            for part in super().string_parts(node, start, end, quoting=quoting)
        ]

    def on_meta_property(self, node: Node) -> Value:
        return [Name(source(node))]

    on_import = on_meta_property

    def on_call_expression(self, node: Node) -> Value:
        function, given = field(node, "function"), field(node, "arguments")
        if given and given.type == "template_string":
            return self._tagged(node, self.visit(function), given)
        if function is None or function.type != "member_expression":
            return self.call_at(node, self.visit(function), self.arguments(node))
        owner, key = self.value(function, "object"), source(field(function, "property"))
        arguments = self.arguments(node)
        match key:
            case "then" if arguments:
                return self.call_at(node, arguments[0], [owner])
            case "bind" if len(arguments) == 1:
                return owner
            case "call":
                return self.call_at(node, owner, arguments[1:])
            case "apply" if len(arguments) == 2:
                return self.call_at(node, owner, spread(arguments[1]))
        return self.call_at(node, self.member(owner, key), arguments)

    def _tagged(self, node: Node, tag: Value, template: Node) -> Value:
        # Bun, zx, execa and dax all name their shell `$`, and quote what is put into it.
        written = source(field(node, "function")).partition("(")[0].removesuffix(".sync")
        names = [written, *(item.dotted for item in tag if isinstance(item, Name))]
        is_shell = any(name.endswith("$") for name in names)
        parts = self.string_parts(template, template.start_byte + 1, template.end_byte - 1, quoting=is_shell)
        if is_shell:
            return self.note_at(node, "system", concatenate(parts))
        return self.call_at(node, tag, [concatenate(parts)])

    def on_new_expression(self, node: Node) -> Value:
        return self.call_at(node, self.value(node, "constructor"), self.arguments(node))

    def on_object(self, node: Node) -> Value:
        table = Table()
        for entry in children(node):
            if entry.type == "spread_element":
                table.merge(self.visit(entry))
            elif entry.type == "pair":
                table.entries[self._key(field(entry, "key"))] = self.value(entry, "value")
            else:
                table.entries[self._key(field(entry, "name") or entry)] = self.visit(entry)
        return [table]

    def _key(self, node: Node | None) -> str:
        return source(node) if node and node.type.endswith("identifier") else self.only_text(self.visit(node))

    def on_import_statement(self, node: Node) -> Value:
        clause = first(node) or node
        module = lib.module(self, [self.visit(field(node, "source") or field(clause, "source"))])
        for part in children(clause):
            for bound in [part] if part.type == "identifier" else children(part):
                if bound.type == "identifier":
                    self.assign(source(bound), module)
                elif name := field(bound, "name"):
                    self.assign(source(field(bound, "alias") or name), self.member(module, source(name)))
        return NULL

    def on_variable_declarator(self, node: Node) -> Value:
        is_var = node.parent is not None and node.parent.type == "variable_declaration"
        self.bind(field(node, "name"), self.value(node, "value"), declare=not is_var)
        return NULL

    def on_for_in_statement(self, node: Node) -> Value:
        items = self.value(node, "right")
        if source(field(node, "operator")) == "in":
            items = [item if isinstance(item, Table) else Items() for item in items]
        return self.loop_over(
            items, lambda value: self.bind(field(node, "left"), value, declare=True), field(node, "body")
        )

    def on_arrow_function(self, node: Node) -> Value:
        single = field(node, "parameter")
        return self.function([single] if single else children(field(node, "parameters")), field(node, "body"))

    on_function_expression = on_generator_function = on_method_definition = on_arrow_function

    def on_function_declaration(self, node: Node) -> Value:
        self.assign(source(field(node, "name")), self.on_arrow_function(node), declare=True)
        return NULL

    on_generator_function_declaration = on_function_declaration

    def on_class(self, node: Node) -> Value:
        instance = Instance()
        self.assign(source(field(node, "name")), [instance], declare=True)
        self.enter()
        self.assign("this", [instance], declare=True)
        for member in children(field(node, "body")):
            instance.add(source(field(member, "name")), self.visit(field(member, "value") or member))
        self.leave(certain=True)
        return [instance]

    on_class_declaration = on_abstract_class_declaration = on_class

    def bind_parameter(self, parameter: Node, remaining: list[Value] | None) -> None:
        pattern = field(parameter, "pattern") or parameter
        if pattern.type == "rest_pattern":
            self.bind(first(pattern), self.rest_argument(remaining), declare=True)
        else:
            self.bind(pattern, self.next_argument(remaining, field(parameter, "value")), declare=True)

    def bind(self, target: Node | None, value: Value, *, declare: bool = False) -> None:
        if target is None:
            return
        match target.type:
            case "object_pattern":
                for part in children(target):
                    key = field(part, "key")
                    name = self._key(key) if key else source(field(part, "left") or part)
                    entry = value if part.type == "rest_pattern" else self.member(value, name)
                    self.bind(field(part, "value") or part, entry, declare=declare)
            case "array_pattern":
                commas = 0
                for part in target.children:
                    commas += part.type == ","
                    entry = value if part.type == "rest_pattern" else entry_at(value, commas)
                    self.bind(part, entry, declare=declare)
            case "assignment_pattern" | "object_assignment_pattern":
                self.bind(field(target, "left"), either(value, self.value(target, "right")), declare=declare)
            case "rest_pattern":
                self.bind(first(target), value, declare=declare)
            case _:
                super().bind(target, value, declare=declare)
