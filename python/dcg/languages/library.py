"""What the standard libraries' path, text and list functions return. Each reader gives them its names.

Whatever depends on the content of a text gets it from `Walker.inspect`.
"""

from _collections_abc import Callable

from dcg.languages.values import (
    ANYTHING,
    Items,
    Name,
    Path,
    Table,
    Value,
    combinations,
    concatenate,
    either,
    elements,
    flatten,
    spread,
    text_of,
)
from dcg.languages.walker import Connection, Function, Helper, Walker
from dcg.words import NONEMPTY, UNKNOWN, Word, globbed

_RANDOM_ENDING = "XXXXXX"


def argument(arguments: list[Value], position: int) -> Value:
    return arguments[position] if position < len(arguments) else ANYTHING


def keyword(arguments: list[Value], name: str) -> Value | None:
    tables = [item for value in arguments for item in value if isinstance(item, Table)]
    return next((item.entries[name] for item in tables if name in item.entries), None)


def _positional(arguments: list[Value]) -> list[Value]:
    return [value for value in arguments if not any(isinstance(item, Table | Function) for item in value)]


def _rows(walker: Walker, values: list[Value]) -> list[list[str]]:
    return combinations([walker.inspect(value) for value in values])


def _restored(value: Value, table: dict[int, str]) -> Value:
    return [text_of(item).translate(table) for item in value]


def fixed(text: str) -> Helper:
    return lambda walker, arguments: [text]


def on_text(change: Callable[[str], str]) -> Helper:
    return lambda walker, arguments: [change(text) for text in walker.inspect(argument(arguments, 0))]


def as_path(helper: Helper) -> Helper:
    return lambda walker, arguments: [Path(text) for text in walker.inspect(helper(walker, arguments))]


def as_list(helper: Helper) -> Helper:
    return lambda walker, arguments: [Items([helper(walker, arguments)])]


def swapped(helper: Helper) -> Helper:
    return lambda walker, arguments: helper(walker, arguments[::-1])


def same(walker: Walker, arguments: list[Value]) -> Value:
    return argument(arguments, 0)


def as_text(walker: Walker, arguments: list[Value]) -> Value:
    return either([str(text_of(item)) for item in argument(arguments, 0) or ANYTHING])


def _variable(name: str) -> Helper:
    return lambda walker, arguments: walker.variable(name)


def command_line(first: int) -> Helper:
    """The code's arguments from this one on, its own name being the first."""

    def helper(walker: Walker, arguments: list[Value]) -> Value:
        # A stand-in under this name is for how many there are.
        walker.inspect(walker.variable("#"))
        count = sum(map(str.isdecimal, walker.variables))
        return [Items(walker.variable(str(at)) for at in range(first, count))] if count else ANYTHING

    return helper


something = fixed(NONEMPTY)
home, temp, current_directory = _variable("HOME"), _variable("TMPDIR"), _variable("PWD")


# Paths


def _is_absolute(path: str) -> bool:
    return path.startswith(("/", "~")) or path[1:3] in (":/", ":\\")


def join(walker: Walker, arguments: list[Value]) -> Value:
    """Parts with a slash between them."""
    rows = _rows(walker, flatten(_positional(arguments)))
    return concatenate([["/".join(filter(None, row)) or "." for row in rows]])


def resolve(walker: Walker, arguments: list[Value]) -> Value:
    """Like `join`, but an absolute part starts the path anew."""
    paths = []
    for row in _rows(walker, flatten(_positional(arguments))):
        start = max((at for at, part in enumerate(row) if _is_absolute(part)), default=0)
        paths.append("/".join(filter(None, row[start:])) or ".")
    return concatenate([paths])


def absolute(walker: Walker, arguments: list[Value]) -> Value:
    paths = walker.inspect(resolve(walker, arguments))
    unknown = [path for path in paths if Word(path).starts_unknown]
    known = [path for path in paths if path not in unknown]
    return either(unknown, resolve(walker, [walker.directory, known]) if known else [])


def _parent(path: str) -> str:
    head, slash, name = path.rpartition("/")
    if Word(name).has_part_that_may_be_empty:
        return UNKNOWN
    if name in (".", "..", "~"):
        return f"{path}/.."
    return head or slash or "."


new_path = as_path(resolve)
parent = on_text(_parent)
base_name = on_text(lambda path: path.rpartition("/")[2])


def ancestors(walker: Walker, arguments: list[Value]) -> Value:
    found = [parent(walker, arguments)]
    while len(found) < 8:
        found.append(parent(walker, found[-1:]))
    return [Items(list(map(Path, walker.inspect(value))) for value in found)]


def ancestor(walker: Walker, arguments: list[Value]) -> Value:
    """`dirname(path, levels)`"""
    levels = walker.only_text(arguments[1]) if len(arguments) > 1 else "1"
    if levels not in tuple("12345678"):
        return ANYTHING
    return as_text(walker, [spread(ancestors(walker, arguments))[int(levels) - 1]])


def sibling(walker: Walker, arguments: list[Value]) -> Value:
    return join(walker, [parent(walker, arguments), argument(arguments, 1)])


def change_directory(walker: Walker, arguments: list[Value]) -> Value:
    walker.directory = absolute(walker, arguments[:1])
    return ANYTHING


def this_file(walker: Walker, arguments: list[Value]) -> Value:
    return walker.file


def this_directory(walker: Walker, arguments: list[Value]) -> Value:
    return parent(walker, [walker.file])


def fresh_folder(walker: Walker, inside: Value | None) -> Value:
    """A new temporary folder, in the temp folder unless `inside` names another."""
    prefix = join(walker, [[text or "/tmp" for text in walker.inspect(inside or [""])], ["tmp"]])
    return fresh_with_prefix(walker, [prefix])


def fresh(walker: Walker, arguments: list[Value]) -> Value:
    return fresh_folder(walker, keyword(arguments, "dir") or keyword(arguments, "DIR"))


def connect(walker: Walker, arguments: list[Value]) -> Value:
    """A database in memory is as short-lived as one in a new temporary folder."""
    names = walker.inspect(keyword(arguments, "database") or (arguments[0] if arguments else [""]))
    in_memory = [f"/tmp/{_RANDOM_ENDING}"]
    return [Connection(either(*(in_memory if name in ("", ":memory:") else [name] for name in names)))]


def fresh_inside(walker: Walker, arguments: list[Value]) -> Value:
    return fresh_folder(walker, argument(arguments, 0))


def fresh_with_prefix(walker: Walker, arguments: list[Value]) -> Value:
    return walker.note_new_folder(concatenate([argument(arguments, 0), [_RANDOM_ENDING]]))


def matches(walker: Walker, arguments: list[Value]) -> Value:
    """A glob's results, for which the pattern stands."""
    walker.listing_is_whole = True
    return [Items([[globbed(pattern) for pattern in walker.inspect(either(*flatten(arguments[:1])))]])]


def names_in_folder(walker: Walker, arguments: list[Value]) -> Value:
    return matches(walker, [["*"]])


def paths_matching(*middle: str) -> Helper:
    """The path objects for a folder and a pattern, with these parts between them."""

    def helper(walker: Walker, arguments: list[Value]) -> Value:
        pattern = join(walker, [argument(arguments, 0), *([part] for part in middle), *arguments[1:2]])
        return as_list(as_path(any_element))(walker, [matches(walker, [pattern])])

    return helper


def environment_variable(walker: Walker, arguments: list[Value]) -> Value:
    """`getenv(name, default)`"""
    value = either(*(walker.variable(name) for name in walker.inspect(argument(arguments, 0))))
    return either(value, *arguments[1:2]) if UNKNOWN in value else value


# Text


def _quoted(text: str) -> str:
    if text.startswith("~/") or text == "~":
        return "~/" + _quoted(text[2:])
    return "'" + text.replace("'", "'\\''") + "'"


shell_quote = on_text(_quoted)
strip = on_text(str.strip)


def shell_split(walker: Walker, arguments: list[Value]) -> Value:
    # The core reads a command that is one word as shell text.
    return [Items([[text]]) for text in as_text(walker, arguments)]


def shell_join(walker: Walker, arguments: list[Value]) -> Value:
    return concatenate([shell_quote(walker, [word]) for word in flatten(arguments[:1])], " ")


def split(walker: Walker, arguments: list[Value]) -> Value:
    """`text.split(separator)`"""
    separator = walker.only_text(arguments[1]) if len(arguments) > 1 else " "
    if separator in ("", UNKNOWN):
        return ANYTHING
    return [
        Items([part] for part in text.split(None if separator == " " else separator))
        for text in walker.inspect(argument(arguments, 0))
    ]


def join_text(walker: Walker, arguments: list[Value]) -> Value:
    """`separator.join(items)`"""
    separator = walker.only_text(argument(arguments, 0))
    if len(arguments) != 2:
        return concatenate(flatten(arguments[1:]), separator)
    return either(*(concatenate(spread([item]), separator) for item in arguments[1]))


def join_items(separator: str) -> Helper:
    """`items.join(separator)`, with the separator to use if none is given."""
    return lambda walker, arguments: join_text(walker, [(arguments[1:] or [[separator]])[0], arguments[0]])


def replace(walker: Walker, arguments: list[Value]) -> Value:
    rows = _rows(walker, [argument(arguments, position) for position in range(3)])
    known = [concatenate([[part] for part in text.split(old)], new) for text, old, new in rows if old]
    return either(*known, ANYTHING if any(old in ("", UNKNOWN) for _, old, _ in rows) else [])


def printf(walker: Walker, arguments: list[Value]) -> Value:
    """`sprintf(template, values...)`, with Python's `%(name)s`."""
    results = []
    for template in walker.inspect(argument(arguments, 0)):
        values = iter(flatten(arguments[1:]))
        first, *fields = template.replace("%%", "\0").split("%")
        parts: list[Value] = [[first]]
        for field in fields:
            if field.startswith("("):
                name, _, field = field[1:].partition(")")
                value = keyword(arguments, name) or ANYTHING
            else:
                value = next(values, ANYTHING)
            field = field.lstrip("0123456789.-+# ")
            parts += [shell_quote(walker, [value]) if field[:1] in ("q", "r") else value, [field[1:]]]
        results.append(_restored(concatenate(parts), {0: "%"}))
    return either(*results)


def format_braces(walker: Walker, arguments: list[Value]) -> Value:
    """`template.format(values...)`"""
    results = []
    for template in walker.inspect(arguments[0]):
        first, *fields = template.replace("{{", "\0").replace("}}", "\1").split("{")
        parts: list[Value] = [[first]]
        for position, field in enumerate(fields):
            inside, _, rest = field.partition("}")
            name = inside.partition("!")[0].partition(":")[0] or str(position)
            value = argument(arguments, int(name[:9]) + 1) if name.isdecimal() else keyword(arguments, name)
            parts += [value or ANYTHING, [rest]]
        results.append(_restored(concatenate(parts), {0: "{", 1: "}"}))
    return either(*results)


# Lists, tables and functions


def push(walker: Walker, arguments: list[Value]) -> Value:
    for item in argument(arguments, 0):
        if isinstance(item, Items):
            item.extend(flatten(arguments[1:]))
    return argument(arguments, 0)


def chain(walker: Walker, arguments: list[Value]) -> Value:
    if any(isinstance(item, Items) for item in argument(arguments, 0)):
        return [Items(flatten(arguments))]
    return concatenate(arguments)


def tail(walker: Walker, arguments: list[Value]) -> Value:
    """`items.slice(start)`"""
    start = walker.only_text(argument(arguments, 1))
    if len(arguments) != 2 or not start.isdecimal():
        return ANYTHING
    return [
        Items(item.entries[int(start[:9]) :]) if isinstance(item, Items) else UNKNOWN for item in arguments[0]
    ]


def any_element(walker: Walker, arguments: list[Value]) -> Value:
    return elements(argument(arguments, 0))


def get(walker: Walker, arguments: list[Value]) -> Value:
    return either(walker.index(argument(arguments, 0), argument(arguments, 1)), *arguments[2:])


def table_values(walker: Walker, arguments: list[Value]) -> Value:
    return [Items([walker.index(argument(arguments, 0), ANYTHING)])]


def pairs(walker: Walker, arguments: list[Value]) -> Value:
    """The keys or positions of a table or list, each with its value."""
    owner = argument(arguments, 0)
    keys = either(*(elements([item]) if isinstance(item, Table) else ANYTHING for item in owner))
    return [Items([[Items([keys, walker.index(owner, ANYTHING)])]])]


def zipped(walker: Walker, arguments: list[Value]) -> Value:
    return [Items([[Items(map(elements, _positional(arguments)))]])]


def each(walker: Walker, arguments: list[Value]) -> Value:
    """`items.map(function)`"""
    return [Items([walker.call(argument(arguments, 1), [elements(arguments[0])])])] if arguments else ANYTHING


def select(walker: Walker, arguments: list[Value]) -> Value:
    """`items.filter(function)`"""
    each(walker, arguments)
    walker.meet_condition()
    return argument(arguments, 0)


def apply(walker: Walker, arguments: list[Value]) -> Value:
    """`call(function, arguments...)`"""
    return walker.call(argument(arguments, 0), arguments[1:])


def attribute(walker: Walker, arguments: list[Value]) -> Value:
    return either(
        *(walker.member(argument(arguments, 0), key) for key in walker.inspect(argument(arguments, 1)))
    )


def module(walker: Walker, arguments: list[Value]) -> Value:
    """The module that an import names."""
    names = [
        name.removeprefix("node:").removeprefix("npm:") for name in walker.inspect(argument(arguments, 0))
    ]
    return either(*(walker.named(name.replace("/", ".")) for name in names))


def open_module(walker: Walker, arguments: list[Value]) -> Value:
    names = [item.dotted for value in arguments for item in value if isinstance(item, Name)]
    walker.open_modules = list(dict.fromkeys(walker.open_modules + names))[-32:]
    return ANYTHING
