"""Following values through variables, branches, loops and functions, and noting each call.

A language's reader visits its own syntax tree and reports here what it meets. Nothing is run. Every
branch counts as taken, and a function that the code never calls is read with unknown arguments.
"""

from _collections_abc import Callable, Mapping, Sequence

from dcg._core import STAND_IN
from dcg.languages import CodeCall
from dcg.languages.values import (
    ANYTHING,
    NULL,
    Instance,
    Items,
    Member,
    Name,
    Path,
    Table,
    Value,
    either,
    elements,
    entry_at,
    texts,
    word_lists,
)
from dcg.words import UNKNOWN, Word, from_letters, in_listing, is_listing, without_listings

Keywords = dict[str, Value]
Body = Callable[[list[Value] | None, Keywords], Value]
"""Binds a function's arguments, None if its caller is unseen, and keywords; then visits its body."""
Helper = Callable[["Walker", list[Value]], Value]
"""Works out the result of a library call from its arguments. A method's first is its object."""

_USUAL_VARIABLES = {"HOME": "~", "USERPROFILE": "~", "PWD": "."}
_USUAL_VARIABLES |= dict.fromkeys(["TMPDIR", "TEMP", "TMP"], "/tmp")
_WRITES_INPUT = {"communicate", "stdin.write", "stdin.end"}
_CHANGES_FOLDER = {"chdir", "cd"}
_NEXT_OPTION = "\0"

# How many nodes may be visited again, for further calls of functions.
_MAX_REPEATED_STEPS = 30_000
# How much may be spent on values that are not small.
_MAX_WORK = 200_000
_SMALL_VALUE = 12
_MAX_CALL_DEPTH = 12


class Scope:
    def __init__(self, parent: "Scope | None", is_doubtful: bool) -> None:
        self.is_doubtful = is_doubtful
        self.parent = parent
        self.variables: dict[str, Value] = {}
        self.own: set[str] = set()
        """The variables that end with this scope."""

    def get(self, name: str) -> Value | None:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.variables:
                return scope.variables[name]
            scope = scope.parent
        return None


class Function:
    """A function of the code."""

    def __init__(self, run: Body, scope: Scope) -> None:
        self.run = run
        self.scope = scope
        self.called = self.running = self.visited = False


class Result:
    """What a call returned. A field set on it, as in `command.Dir = ...`, is an option of that call."""

    def __init__(self) -> None:
        self.options: list[list[tuple[str, str]]] = []


class Connection:
    """An embedded database. Each call on it, or on its cursors, has the option `--database-file`."""

    def __init__(self, file: Value) -> None:
        self.file = file


class Walker:
    """A reader sets the attributes below. In its tables, a key may list several names."""

    language: str
    """What the packs put before the names of its calls."""
    functions: Mapping[str, Helper] = {}
    constants: Mapping[str, Helper] = {}
    methods: Mapping[str, Helper] = {}
    """Of text, paths, lists and tables."""
    properties: Mapping[str, Helper] = {}
    synonyms: Mapping[str, str] = {}
    """Dotted names that stand for others. An empty one is the global namespace."""
    environment: str = ""
    """The name of the table of environment variables."""
    path_class: str = "*"
    constructor: str = ""

    def __init_subclass__(cls) -> None:
        for table in ("functions", "constants", "methods", "properties", "synonyms"):
            entries = getattr(cls, table).items()
            setattr(cls, table, {name: value for names, value in entries for name in names.split()})

    def __init__(self, file: str | None, variables: Mapping[str, str], endings: Sequence[str]) -> None:
        self.is_from_file = file is not None
        self._endings = frozenset(endings)
        self.variables = _USUAL_VARIABLES | dict(variables)
        start = self.variables["PWD"]
        self.directory: Value = [start]
        script = self.variables.get("0", "-")
        self.file: Value = [file or (script if script.startswith("/") else f"{start}/{script}")]
        self.scope = Scope(None, False)
        self.open_modules: list[str] = []
        """Modules whose every name was imported."""
        self.span = (0, 0)
        self.steps = 0
        self.listing_is_whole = False
        """Whether no condition has been met since a folder was listed, so that each name is used."""
        self._calls: list[CodeCall] = []
        self._defined: list[Function] = []
        self._returned: list[Value] = []
        self._repeated_steps = self._work = self._moves = 0
        self._repeating = False
        self._in_loop = False
        self._has_seen_stand_in = False

    def finish(self) -> list[CodeCall]:
        """All calls, with those of functions that only something unseen may call."""
        calls, guesses = self._calls, []
        # The list grows while it is read, as functions define functions.
        for function in self._defined:
            if not function.called:
                self.forget_calls()
                self._run(function, None, {})
                guesses.append((function, self._calls))
        calls += [call for function, found in guesses if not function.called for call in found]
        calls += [(STAND_IN, [], [], 0, 0, False, 0)] if self._has_seen_stand_in else []
        return list({(call[0], *call[1], *call[2], *call[3:]): call for call in calls}.values())

    def forget_calls(self) -> None:
        self._calls = []

    def inspect(self, value: Value) -> list[str]:
        """The texts of a value, for any use but joining them to other text or passing them on.

        A key, a template or a path that is cut would come out differently for a stand-in than for a real
        argument. So one more call then tells the core that this reading holds for no other values.
        """
        found = texts(value)
        self._has_seen_stand_in |= any(STAND_IN in text for text in found)
        return found

    def only_text(self, value: Value) -> str:
        found = self.inspect(value)
        return found[0] if len(value) == 1 else UNKNOWN

    # Variables

    def lookup(self, name: str) -> Value:
        value = self.scope.get(name)
        if value is not None:
            return self._within_budget(value)
        if not name.isascii() and (marked := from_letters(name)) != name:
            return [marked]
        return either(self.named(name), *(self.named(f"{module}.{name}") for module in self.open_modules))

    def _within_budget(self, value: Value) -> Value:
        """Each use of a stored value costs its size. Once the allowance is spent, a large one is unknown."""
        size = len(value)
        for item in value[:2]:
            if isinstance(item, Items):
                size += len(item.entries)
        if size > _SMALL_VALUE:
            self._work += 8 * size
            if self._work > _MAX_WORK:
                return [*(item for item in value[:2] if not isinstance(item, Items)), UNKNOWN]
        return value

    def named(self, dotted: str) -> Value:
        dotted = self.synonyms.get(dotted, dotted)
        constant = self.constants.get(dotted)
        return constant(self, []) if constant else [Name(dotted)]

    def assign(self, name: str, value: Value, *, declare: bool = False) -> None:
        self.scope.variables[name] = value
        if declare:
            self.scope.own.add(name)

    def variable(self, name: str) -> Value:
        return self.directory if name == "PWD" else [self.variables.get(name, UNKNOWN)]

    def member(self, owner: Value, key: str) -> Value:
        if len(owner) == 1:
            return self._member(owner[0], key)
        return either(*(self._member(item, key) for item in owner or ANYTHING))

    def _member(self, item: object, key: str) -> Value:
        if isinstance(item, Name):
            if item.dotted == self.environment and f"{item.dotted}.{key}" not in self.functions:
                return self.variable(key)
            return self.named(f"{item.dotted}.{key}" if item.dotted else key)
        if isinstance(item, Table) and key in item.entries:
            return self._within_budget(item.entries[key])
        if isinstance(item, Path) and key in self.properties:
            return self.properties[key](self, [[item]])
        if isinstance(item, Member) and isinstance(item.owner, Result) and item.key == "stdin":
            return [Member(item.owner, f"stdin.{key}")]
        if isinstance(item, Member):
            # The last two parts say enough: `client.customer.delete`.
            return [Member(UNKNOWN, f"{item.key.rpartition('.')[2]}.{key}")]
        return [Member(item, key)]

    def index(self, owner: Value, keys: Value) -> Value:
        """`owner[key]`"""
        found = []
        for key in self.inspect(keys):
            if len(key) < 9 and key.removeprefix("-").isdecimal():
                found.append(entry_at(owner, int(key)))
            elif not Word(key).is_known:
                found += [
                    either(*item.entries.values()) if type(item) is Table else elements([item])
                    for item in owner
                ]
            else:
                found.append(self.member(owner, key))
        return either(*found)

    def set_member(self, owner: Value, key: str, value: Value) -> None:
        for item in owner:
            if isinstance(item, Table):
                item.add(key, value)
            elif isinstance(item, Items):
                item.extend([value])
            elif isinstance(item, Result):
                for options in item.options:
                    options += [(f"--{key}", self._for_core(text)) for text in texts(value)]

    # Control flow

    def meet_condition(self) -> None:
        """From here on, code may use only some of the names that a folder lists."""
        self.listing_is_whole = False

    def narrow(self, name: str, names: Value) -> dict[str, Value]:
        """The values of a listing's entry, and of paths made from it, where it is one of `names`."""
        scope = self.scope
        while name not in scope.variables and scope.parent:
            scope = scope.parent
        if not _is_listed(scope.variables.get(name, NULL)):
            return {}
        return {
            variable: either(*(_narrowed(item, names) for item in value))
            for variable, value in scope.variables.items()
            if _is_listed(value)
        }

    def enter(self, *, doubtful: bool = False) -> None:
        """Start a block. The calls of a `doubtful` one depend on a condition."""
        self.scope = Scope(self.scope, doubtful or self.scope.is_doubtful)

    def leave(self, *, certain: bool = False) -> bool:
        """End a block, which may not have run unless `certain`. Says if it changed an outer variable."""
        inner, outer = self.scope, self.scope.parent
        assert outer is not None
        self.scope = outer
        changed = False
        for name, value in inner.variables.items():
            if name not in inner.own:
                before = outer.get(name)
                changed = changed or (before is not None and before != value)
                outer.variables[name] = value if certain or before is None else either(before, value)
        return changed

    def loop(self, turn: Callable[[], object]) -> None:
        """Visit a loop's body, twice if one turn leaves values or another folder for the next."""
        nested, self._in_loop = self._in_loop, True
        start = self.directory
        self.enter()
        turn()
        if (self.leave() or self.directory != start) and not nested:
            self.enter()
            turn()
            self.leave()
        self._in_loop = nested

    def define(self, run: Body) -> Value:
        function = Function(run, self.scope)
        self._defined.append(function)
        return [function]

    @staticmethod
    def default(value: Value | None, arguments: list[Value] | None) -> Value:
        """The value of a parameter that was given no argument."""
        if value is None:
            return ANYTHING
        return either(value, ANYTHING) if arguments is None else value

    def returns(self, value: Value) -> Value:
        if self._returned:
            self._returned[-1] = either(self._returned[-1], value)
        return NULL

    def _run(self, function: Function, arguments: list[Value] | None, keywords: Keywords) -> Value:
        caller, span, steps, repeating = self.scope, self.span, self.steps, self._repeating
        self._repeating = repeating or function.visited
        self.scope = Scope(function.scope, caller.is_doubtful or arguments is None)
        self._returned.append(NULL)
        function.running = function.visited = True
        result = function.run(arguments, keywords)
        function.running = False
        self.leave()
        self.scope, self.span = caller, span
        if self._repeating:
            self._repeated_steps += self.steps - steps
            self.steps = steps
        self._repeating = repeating
        return either(result, self._returned.pop())

    def _enter_function(self, function: Function, arguments: list[Value] | None, keywords: Keywords) -> Value:
        if function.running:
            return ANYTHING
        spent = function.visited and self._repeated_steps > _MAX_REPEATED_STEPS
        if spent or len(self._returned) > _MAX_CALL_DEPTH:
            # This call's arguments are not followed, so the body must be read with unknown ones.
            if function.called:
                function.called = False
                self._defined.append(function)
            return ANYTHING
        function.called = True
        return self._run(function, arguments, keywords)

    # Calls

    def call(self, callee: Value, arguments: list[Value], keywords: Keywords | None = None) -> Value:
        """Note a call at `self.span`, and give its result."""
        keywords = keywords or {}
        if len(callee) == 1:
            return self._call(callee[0], arguments, keywords)
        return either(*(self._call(item, arguments, keywords) for item in callee))

    def _call(self, callee: object, arguments: list[Value], keywords: Keywords) -> Value:
        if isinstance(callee, Function):
            return self._enter_function(callee, arguments, keywords)
        if isinstance(callee, Instance):
            constructors = callee.entries.get(self.constructor, NULL)
            self.call([item for item in constructors if item is not callee], arguments, keywords)
            return [callee]
        for_helper: list[Value] = [*arguments, [Table(keywords)]] if keywords else arguments
        if isinstance(callee, Name):
            result = self.note(callee.dotted, arguments, keywords)
            if helper := self.functions.get(callee.dotted):
                return helper(self, for_helper)
        elif isinstance(callee, Member):
            owner = callee.owner
            helper = self.methods.get(callee.key)
            if helper and isinstance(owner, str | Items | Table) and owner != UNKNOWN:
                return helper(self, [[owner], *for_helper])
            if isinstance(owner, Connection):
                return self._query(owner, callee.key, arguments, keywords)
            if isinstance(owner, Result) and callee.key in _WRITES_INPUT:
                self.set_member([owner], "input", (arguments or [keywords.get("input", ANYTHING)])[0])
            if isinstance(owner, Path):
                result = self.note(f"{self.path_class}.{callee.key}", [[owner], *arguments], keywords)
            else:
                result = self.note(f"*.{callee.key}", arguments, keywords)
        else:
            return ANYTHING
        # A library may call the functions that it is given.
        for value in arguments:
            for item in value:
                if isinstance(item, Function):
                    self._enter_function(item, None, {})
        return result

    def _query(self, database: Connection, method: str, arguments: list[Value], keywords: Keywords) -> Value:
        if method == "cursor":
            return [database]
        if arguments and any("attach " in text.lower() for text in self.inspect(arguments[0])):
            database.file = ANYTHING
        return self._call(Member(UNKNOWN, method), arguments, keywords | {"database-file": database.file})

    def note(self, name: str, arguments: list[Value], keywords: Keywords | None = None) -> Value:
        """Record the call, if a pack may list it. Tables become options, and functions are left out."""
        if (ending := name.rpartition(".")[2].lower()) not in self._endings:
            return ANYTHING
        self._moves += ending in _CHANGES_FOLDER
        operands, table = _operands_and_options(arguments, keywords or {})
        # Operands and options form one list, so that one limit holds for all their combinations.
        for value in table.values():
            operands += [[_NEXT_OPTION], value]
        result, is_certain = Result(), not self.scope.is_doubtful
        for row in word_lists(operands):
            self._work += len(row)
            words: list[str] = []
            options: list[tuple[str, str]] = []
            keys, key = iter(table), None
            for word in row:
                if word == _NEXT_OPTION and (following := next(keys, None)) is not None:
                    key = following
                elif key is None:
                    words.append(self._for_core(word))
                else:
                    options.append((f"--{key}", self._for_core(word)))
            result.options.append(options)
            self._calls.append(
                (f"{self.language}:{name}", words, options, *self.span, is_certain, self._moves)
            )
        return [result]

    def note_new_folder(self, paths: Value) -> Value:
        for path in texts(paths):
            self._calls.append(("mkdir", [self._for_core(path)], [], *self.span, True, self._moves))
        return paths

    def _for_core(self, text: str) -> str:
        if text.isascii():
            return str(text)
        return without_listings(from_letters(text), every_name=self.listing_is_whole)


def _operands_and_options(arguments: list[Value], keywords: Keywords) -> tuple[list[Value], Keywords]:
    operands: list[Value] = []
    options = Table(dict(keywords))
    for value in arguments:
        rest = []
        for item in value:
            if type(item) is Table and item.entries:
                for key, entry in item.entries.items():
                    options.add(key, entry)
            elif not isinstance(item, Function):
                rest.append(item)
        if rest or not value:
            operands.append(rest)
    for body in options.entries.get("body", NULL):
        for key, entry in body.entries.items() if type(body) is Table else ():
            options.add(f"body.{key}", entry)
    return operands, {key: value for key, value in options.entries.items() if value}


def _is_listed(value: Value) -> bool:
    return any(isinstance(item, str) and is_listing(item) for item in value)


def _narrowed(item: object, names: Value) -> Value:
    if isinstance(item, str) and is_listing(item):
        return [type(item)(in_listing(item, name)) for name in texts(names)]
    return [item]
