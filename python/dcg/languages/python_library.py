"""Python's names for what `library` works out."""

import os
from _collections_abc import Callable

from dcg.languages import library as lib
from dcg.languages.values import (
    ANYTHING,
    NULL,
    Instance,
    Items,
    Table,
    Value,
    concatenate,
    spread,
)
from dcg.languages.walker import Helper, Walker
from dcg.words import UNKNOWN, WILDCARD

WAY_BACK = "way back"


def _temporary(walker: Walker, arguments: list[Value]) -> Value:
    """`TemporaryDirectory()`, which is its path in a `with` and has it as `.name`."""
    return [Instance({"name": (folder := lib.fresh(walker, arguments)), "__enter__": folder})]


def _in_folder(walker: Walker, arguments: list[Value]) -> Value:
    """`contextlib.chdir(folder)`, which goes back at the end of its `with`."""
    start = walker.directory
    walker.call(walker.named("os.chdir"), arguments[:1])
    return [Instance({WAY_BACK: start})]


def _walk(walker: Walker, arguments: list[Value]) -> Value:
    """`os.walk(top)` and `top.walk()`"""
    names = lib.names_in_folder(walker, [])
    folders = lib.as_path(lib.join)(walker, [lib.argument(arguments, 0), [WILDCARD * 2]])
    return [Items([[Items([folders, names, names])]])]


def _stripping(strip: Callable[[str, str | None], str]) -> Helper:
    def helper(walker: Walker, arguments: list[Value]) -> Value:
        characters = walker.only_text(arguments[1]) if arguments[1:] else None
        if characters == UNKNOWN:
            return ANYTHING
        return lib.on_text(lambda text: strip(text, characters))(walker, arguments)

    return helper


def _with_suffix(walker: Walker, arguments: list[Value]) -> Value:
    stems = [os.path.splitext(text)[0] for text in walker.inspect(arguments[0])]
    return concatenate([stems, lib.argument(arguments, 1)])


def _scan(walker: Walker, arguments: list[Value]) -> Value:
    """`os.scandir(folder)`, whose entries are taken for paths."""
    return lib.paths_matching("*")(walker, arguments[:1] or [["."]])


def _deferred(walker: Walker, arguments: list[Value]) -> Value:
    """`Thread(target=f, args=...)`"""
    return walker.call(
        lib.keyword(arguments, "target") or NULL, spread(lib.keyword(arguments, "args") or ANYTHING)
    )


CONSTANTS: dict[str, Helper] = {
    "__file__": lib.this_file,
    "sys.argv": lib.command_line(0),
    "os.sep os.path.sep": lib.fixed("/"),
    "os.curdir": lib.fixed("."),
    "os.pardir": lib.fixed(".."),
    "sys.executable": lib.fixed("python"),
}
FUNCTIONS: dict[str, Helper] = {
    "__import__ importlib.import_module": lib.module,
    "getattr": lib.attribute,
    "str os.fspath os.fsdecode os.fsencode": lib.as_text,
    "list tuple set sorted reversed iter textwrap.dedent": lib.same,
    "os.path.expanduser os.path.normpath": lib.as_text,
    "os.path.expandvars": lib.on_text(
        lambda text: text.replace("${HOME}", "~").replace("$HOME", "~").replace("$", UNKNOWN)
    ),
    "dict": lambda walker, arguments: arguments[-1] if arguments else [Table()],
    "enumerate": lib.pairs,
    "zip": lib.zipped,
    "range": lib.as_list(lib.something),
    "os.scandir": _scan,
    "map": lib.swapped(lib.each),
    "filter": lib.swapped(lib.select),
    "atexit.register asyncio.to_thread functools.partial": lib.apply,
    "threading.Thread multiprocessing.Process": _deferred,
    "os.getenv os.environ.get": lib.environment_variable,
    "os.getcwd": lib.current_directory,
    "os.chdir": lib.change_directory,
    "contextlib.chdir": _in_folder,
    "os.getpid uuid.uuid4 time.time": lib.something,
    "os.listdir": lib.names_in_folder,
    "os.walk": _walk,
    "os.path.join": lib.resolve,
    "os.path.abspath os.path.realpath": lib.absolute,
    "os.path.dirname": lib.parent,
    "os.path.basename": lib.base_name,
    "glob.glob glob.iglob": lib.matches,
    "pathlib.Path": lib.new_path,
    "pathlib.Path.home": lib.as_path(lib.home),
    "pathlib.Path.cwd": lib.as_path(lib.current_directory),
    "tempfile.gettempdir": lib.temp,
    "tempfile.mkdtemp tempfile.mktemp": lib.fresh,
    "tempfile.TemporaryDirectory": _temporary,
    "sqlite3.connect aiosqlite.connect duckdb.connect": lib.connect,
    "shlex.quote": lib.shell_quote,
    "shlex.split": lib.shell_split,
    "shlex.join": lib.shell_join,
    "shutil.which": lib.as_text,
}
METHODS: dict[str, Helper] = {
    "expanduser copy keys encode decode": lib.same,
    "as_posix": lib.as_text,
    "resolve absolute": lib.as_path(lib.absolute),
    "joinpath": lib.new_path,
    "with_name": lib.as_path(lib.sibling),
    "glob": lib.paths_matching(),
    "rglob": lib.paths_matching("**"),
    "iterdir": lib.paths_matching("*"),
    "strip": _stripping(str.strip),
    "rstrip": _stripping(str.rstrip),
    "with_suffix": lib.as_path(_with_suffix),
    "walk": _walk,
    "format": lib.format_braces,
    "replace": lib.replace,
    "join": lib.join_text,
    "split": lib.split,
    "splitlines": lambda walker, arguments: lib.split(walker, [arguments[0], ["\n"]]),
    "append extend add": lib.push,
    "pop": lib.any_element,
    "get": lib.get,
    "values": lib.table_values,
    "items": lib.pairs,
}
PROPERTIES: dict[str, Helper] = {
    "parent": lib.as_path(lib.parent),
    "parents": lib.ancestors,
    "name": lib.base_name,
    "path": lib.as_text,
}
