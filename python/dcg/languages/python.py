"""Python, read with the interpreter's own parser.

A test such as `name.endswith(".pyc")` narrows a search of folders to those names.
"""

# The `ast` module adds nothing that is needed here, and is slow to import.
import _ast as ast
import _warnings
from _collections_abc import Iterable, Sequence

from dcg.languages import CodeCall
from dcg.languages import library as lib
from dcg.languages import python_library as names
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
    elements,
    entry_at,
    spread,
)
from dcg.languages.walker import Walker
from dcg.words import WILDCARD, as_letters, from_letters

# Methods of pools, test cases and exit stacks.
_CALLS_FIRST_ARGUMENT = {"submit", "map", "imap", "imap_unordered", "addCleanup", "callback"}


def _parse(code: str) -> ast.AST | None:
    # A dubious escape in the code would be reported on the hook's stderr.
    ignored = ("ignore", None, Warning, None, 0)
    _warnings.filters.insert(0, ignored)
    try:
        tree: ast.AST = compile(code, "<code>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return None
    finally:
        _warnings.filters.remove(ignored)
    return tree


class Reader(Walker):
    language = "python"
    environment = "os.environ"
    path_class = "pathlib.Path"
    constructor = "__init__"
    synonyms = {
        "builtins __builtins__": "",
        "posixpath ntpath": "os.path",
        "posix shutil.os": "os",
        "pathlib.PosixPath pathlib.WindowsPath pathlib.PurePath": "pathlib.Path",
    }
    constants, functions = names.CONSTANTS, names.FUNCTIONS
    methods, properties = names.METHODS, names.PROPERTIES

    def read(self, code: str) -> list[CodeCall]:
        code = as_letters(code)
        if not self._visit_code(code, 0):
            # Another version of Python may accept the code, and a console runs it a line at a time.
            from dcg.languages.python_pieces import read_pieces

            read_pieces(code, self._visit_piece)
        return self.finish()

    def _visit_code(self, code: str, start: int) -> bool:
        """Visit code that starts at that byte, if it parses."""
        tree = _parse(code)
        if tree is not None:
            self._line_starts = [start, start]
            for line in code.encode(errors="replace").splitlines(keepends=True):
                self._line_starts.append(self._line_starts[-1] + len(line))
            self.visit(tree)
        return tree is not None

    def _visit_piece(self, code: str, start: int, certain: bool) -> bool:
        self.enter()
        parsed = self._visit_code(code, start)
        self.leave(certain=certain)
        return parsed

    def visit(self, node: ast.AST | None) -> Value:
        self.steps += 1
        match node:
            case None:
                return NULL
            case ast.Name():
                return self.lookup(node.id)
            case ast.Constant():
                return _constant(node.value)
            case ast.Attribute():
                return self.member(self.visit(node.value), node.attr)
            case ast.Call():
                return self._visit_call(node)
            case ast.expr():
                return self._visit_expression(node)
        self._visit_statement(node)
        return NULL

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            self.visit(node)

    def _visit_children(self, node: ast.AST) -> None:
        for field in node._fields:
            value = getattr(node, field, None)
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    self.visit(child)

    def _branches(self, *blocks: Sequence[ast.AST], doubtful: bool = True) -> None:
        for block in blocks:
            self.enter(doubtful=doubtful)
            self._visit_all(block)
            self.leave()

    def _implied(self, test: ast.expr, holds: bool = True) -> dict[str, Value]:
        """The values that variables have where a test holds, or where it does not."""
        match test:
            case ast.UnaryOp(ast.Not(), inner):
                return self._implied(inner, not holds)
            case ast.BoolOp(operator, parts) if isinstance(operator, ast.And) == holds:
                return {name: value for part in parts for name, value in self._implied(part, holds).items()}
            case ast.BoolOp(_, parts):
                first, *others = [self._implied(part, holds) for part in parts]
                shared = [name for name in first if all(name in other for other in others)]
                return {name: either(first[name], *(other[name] for other in others)) for name in shared}
            case ast.Compare(subject, [ast.Eq() | ast.NotEq() as sign], [ast.Constant() as constant]):
                if isinstance(sign, ast.Eq) == holds:
                    return self._when_one_of(subject, self.visit(constant))
            case ast.Compare(subject, [ast.In() | ast.NotIn() as sign], [items]):
                if isinstance(sign, ast.In) == holds and (choices := self._literal_entries(items)):
                    return self._when_one_of(subject, choices)
            case ast.Call(ast.Attribute(subject, "endswith"), [given]) if holds:
                is_constant = isinstance(given, ast.Constant)
                endings = self.visit(given) if is_constant else self._literal_entries(given)
                match subject:
                    case ast.Name(name) | ast.Attribute(ast.Name(name), "name") if endings:
                        return self.narrow(name, concatenate([[WILDCARD], endings]))
        return {}

    def _literal_entries(self, node: ast.expr) -> Value:
        """The entries of a collection that is written out, here or in a variable."""
        value = self.visit(node) if isinstance(node, ast.Tuple | ast.List | ast.Set | ast.Name) else NULL
        return elements(value) if value and all(isinstance(item, Items) for item in value) else NULL

    def _when_one_of(self, subject: ast.expr, choices: Value) -> dict[str, Value]:
        match subject:
            case ast.Name(name):
                return self.narrow(name, choices) | {name: choices}
            case ast.Attribute(ast.Name(name), "name"):
                return self.narrow(name, choices)
            case ast.Attribute(ast.Name(name), "suffix"):
                return self.narrow(name, concatenate([[WILDCARD], choices]))
        return {}

    def _test(self, test: ast.expr) -> None:
        """Visit a condition. Asking whether an entry is a file leaves out none that could be unlinked."""
        if not (isinstance(test, ast.Call) and getattr(test.func, "attr", "") in ("isfile", "is_file")):
            self.meet_condition()
        self.visit(test)

    def _visit_if(self, node: ast.If) -> None:
        self._test(node.test)
        for block, holds in ((node.body, True), (node.orelse, False)):
            implied = self._implied(node.test, holds)
            self.enter(doubtful=True)
            self.scope.variables |= implied
            self._visit_all(block)
            self.scope.own.update(name for name in implied if self.scope.variables[name] is implied[name])
            self.leave()
        if isinstance(node.body[-1], ast.Continue) and not node.orelse:
            self.scope.variables |= self._implied(node.test, holds=False)

    def _sequence(self, nodes: Sequence[ast.expr]) -> list[Value]:
        values = []
        for node in nodes:
            values += spread(self.visit(node.value)) if isinstance(node, ast.Starred) else [self.visit(node)]
        return values

    def _visit_call(self, node: ast.Call) -> Value:
        callee, arguments, keywords = self.visit(node.func), self._sequence(node.args), Table()
        for keyword in node.keywords:
            if keyword.arg:
                keywords.add(keyword.arg, self.visit(keyword.value))
            else:
                keywords.merge(self.visit(keyword.value))
        starts = self._line_starts
        first, last = (starts[min(line or 1, len(starts) - 1)] for line in (node.lineno, node.end_lineno))
        self.span = (first + node.col_offset, last + (node.end_col_offset or 0))
        method = getattr(node.func, "attr", "")
        passes_function = arguments and isinstance(node.args[0], ast.Name | ast.Attribute)
        if method in _CALLS_FIRST_ARGUMENT and passes_function:
            given = [elements(items) for items in arguments[1:]] if "map" in method else arguments[1:]
            self.call(arguments[0], given, keywords.entries)
            return ANYTHING
        return self.call(callee, arguments, keywords.entries)

    def _visit_expression(self, node: ast.expr) -> Value:
        match node:
            case ast.JoinedStr():
                return concatenate([self.visit(part) for part in node.values])
            case ast.FormattedValue():
                value = self.visit(node.value)
                return lib.shell_quote(self, [value]) if node.conversion == ord("r") else value
            case ast.Await() | ast.Starred():
                return self.visit(node.value)
            case ast.List() | ast.Tuple() | ast.Set():
                return [Items(self._sequence(node.elts))]
            case ast.Dict():
                table = Table()
                for key, entry in zip(node.keys, node.values, strict=True):
                    if key is None:
                        table.merge(self.visit(entry))
                    else:
                        table.add(self.only_text(self.visit(key)), self.visit(entry))
                return [table]
            case ast.BinOp():
                return self._operate(node.op, self.visit(node.left), self.visit(node.right))
            case ast.UnaryOp(op=ast.USub()):
                return concatenate([["-"], self.visit(node.operand)])
            case ast.BoolOp():
                self.meet_condition()
                return either(*[self.visit(value) for value in node.values])
            case ast.IfExp():
                self.meet_condition()
                self.visit(node.test)
                return either(self.visit(node.body), self.visit(node.orelse))
            case ast.NamedExpr():
                self._bind(node.target, value := self.visit(node.value))
                return value
            case ast.Subscript(slice=ast.Slice(lower=start, upper=None, step=None)):
                return lib.tail(self, [self.visit(node.value), self.visit(start) or ["0"]])
            case ast.Subscript() if not isinstance(node.slice, ast.Slice):
                return self.index(self.visit(node.value), self.visit(node.slice))
            case ast.Lambda():
                return self._function(node.args, [node.body], None)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                return [Items([self._comprehend(node.generators, [node.elt])])]
            case ast.DictComp():
                self._comprehend(node.generators, [node.key, node.value])
            case _:
                self._visit_children(node)
        return ANYTHING

    def _operate(self, operator: ast.operator, left: Value, right: Value) -> Value:
        match operator:
            case ast.Add():
                return add(left, right)
            case ast.Div():
                return lib.new_path(self, [left, right])
            case ast.Mod():
                return lib.printf(self, [left, right])
        return ANYTHING

    def _comprehend(self, generators: Sequence[ast.comprehension], results: Sequence[ast.expr]) -> Value:
        self.enter()
        for generator in generators:
            self._bind(generator.target, elements(self.visit(generator.iter)))
            for condition in generator.ifs:
                self._test(condition)
                self.scope.variables |= self._implied(condition)
        value = either(*[self.visit(result) for result in results])
        self.scope.own.update(self.scope.variables)
        self.leave()
        return value

    def _visit_statement(self, node: ast.AST) -> None:
        match node:
            case ast.Assign():
                value = self.visit(node.value)
                for target in node.targets:
                    self._bind(target, value)
            case ast.AnnAssign():
                self._bind(node.target, self.visit(node.value))
            case ast.AugAssign():
                value = self._operate(node.op, self.visit(node.target), self.visit(node.value))
                self._bind(node.target, value)
            case ast.Import():
                for alias in node.names:
                    top = alias.name.partition(".")[0]
                    self.assign(alias.asname or top, self.named(alias.name if alias.asname else top))
            case ast.ImportFrom():
                source = self.named("." * node.level + (node.module or ""))
                for alias in node.names:
                    if alias.name == "*":
                        lib.open_module(self, [source])
                    else:
                        self.assign(alias.asname or alias.name, self.member(source, alias.name))
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()]), orelse=[]):
                self._visit_all(node.body)
            case ast.If():
                self._visit_if(node)
            case ast.For() | ast.AsyncFor():
                self._visit_for(node)
            case ast.While():
                self.loop(lambda: self._visit_all([node.test, *node.body]))
                self._branches(node.orelse)
            case ast.Try() | ast.TryStar():
                self._branches(node.body, doubtful=False)
                self._branches(*([handler] for handler in node.handlers), node.orelse)
                self._visit_all(node.finalbody)
            case ast.Match():
                self.visit(node.subject)
                self._branches(*([case] for case in node.cases))
            case ast.With() | ast.AsyncWith():
                self._visit_with(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._visit_all(node.decorator_list)
                self.assign(node.name, self._function(node.args, node.body, None))
            case ast.ClassDef():
                self._visit_class(node)
            case ast.Return():
                self.returns(self.visit(node.value))
            case ast.Global() | ast.Nonlocal():
                self.assign("global", either(self.scope.get("global") or NULL, node.names))
            case _:
                self._visit_children(node)

    def _visit_for(self, node: ast.For | ast.AsyncFor) -> None:
        values = elements(self.visit(node.iter))

        def turn() -> None:
            self._bind(node.target, values)
            self._visit_all(node.body)

        self.loop(turn)
        self._branches(node.orelse)

    def _visit_with(self, node: ast.With | ast.AsyncWith) -> None:
        way_back = NULL
        for item in node.items:
            value = self.visit(item.context_expr)
            if len(value) == 1 and isinstance(value[0], Instance):
                way_back = way_back or value[0].entries.get(names.WAY_BACK, NULL)
                entered = value[0].entries.get("__enter__", NULL)
                value = [path for path in entered if isinstance(path, str)] or value
            if item.optional_vars:
                self._bind(item.optional_vars, value)
        self._visit_all(node.body)
        if way_back:
            self.call(self.named("os.chdir"), [way_back])

    def _visit_class(self, node: ast.ClassDef) -> None:
        self._visit_all([*node.decorator_list, *node.bases])
        instance = Instance()
        self.assign(node.name, [instance])
        outer = self.scope
        self.enter()
        body = self.scope
        # A test runner calls `setUp` first, wherever it is written.
        for statement in sorted(
            node.body, key=lambda each: not getattr(each, "name", "").lower().startswith("setup")
        ):
            if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
                static = any(Name("staticmethod") in self.visit(each) for each in statement.decorator_list)
                self.scope = outer
                method = self._function(statement.args, statement.body, None if static else instance)
                self.scope = body
                instance.add(statement.name, method)
            else:
                self.visit(statement)
        for name, value in body.variables.items():
            instance.add(name, value)
        self.scope = outer

    def _function(self, signature: ast.arguments, body: Sequence[ast.AST], owner: Instance | None) -> Value:
        positional = [parameter.arg for parameter in signature.posonlyargs + signature.args]
        named = [parameter.arg for parameter in signature.kwonlyargs]
        defaults = dict(zip(positional[::-1], map(self.visit, signature.defaults[::-1]), strict=False))
        defaults |= dict(zip(named, map(self.visit, signature.kw_defaults), strict=True))
        line_starts = self._line_starts

        def run(arguments: list[Value] | None, keywords: dict[str, Value]) -> Value:
            given = [*([[owner]] if owner else []), *(arguments or [])]
            values = dict(zip(positional, given, strict=False)) | keywords
            for name in positional + named:
                default = self.default(defaults.get(name), arguments)
                self.assign(name, values.pop(name, default))
            if signature.vararg:
                rest = given[len(positional) :]
                self.assign(signature.vararg.arg, ANYTHING if arguments is None else [Items(rest)])
            if signature.kwarg:
                self.assign(signature.kwarg.arg, [Table(values)])
            callers_lines, self._line_starts = self._line_starts, line_starts
            results = [self.visit(node) for node in body]
            self._line_starts = callers_lines
            shared = self.scope.variables.get("global", NULL)
            self.scope.own.update(name for name in self.scope.variables if name not in shared)
            return results[-1]

        return self.define(run)

    def _bind(self, target: ast.AST, value: Value) -> None:
        match target:
            case ast.Name():
                self.assign(target.id, value)
            case ast.Tuple() | ast.List():
                in_order = not any(isinstance(part, ast.Starred) for part in target.elts)
                for position, part in enumerate(target.elts):
                    self._bind(part, entry_at(value, position) if in_order else elements(value))
            case ast.Starred():
                self._bind(target.value, [Items([value])])
            case ast.Attribute():
                self.set_member(self.visit(target.value), target.attr, value)
            case ast.Subscript():
                self.set_member(self.visit(target.value), self.only_text(self.visit(target.slice)), value)


def _constant(constant: object) -> Value:
    match constant:
        case str():
            return [from_letters(constant)]
        case bytes():
            return [constant.decode(errors="surrogateescape")]
        case bool():
            return [str(constant).lower()]
        case int() if constant.bit_length() < 64:
            return [str(constant)]
        case None:
            return NULL
    return ANYTHING
