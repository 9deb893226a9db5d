"""The Rust core: it finds what a command would do, and decides nothing."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Self, TypeAlias, final

from dcg.languages import Token
from dcg.model.settings import Settings
from dcg.words import Word

__all__ = [
    "MARKERS",
    "PAUSE_SECONDS",
    "SQL_INNER_VERBS",
    "STAND_IN",
    "UNKNOWN",
    "VERSION",
    "Analysis",
    "Call",
    "Coverage",
    "Database",
    "Finding",
    "Invocation",
    "Locations",
    "Lock",
    "Mapped",
    "PathPattern",
    "Process",
    "Reading",
    "Repository",
    "Selection",
    "Target",
    "Turn",
    "Walk",
    "birth_time",
    "build_database",
    "change_time",
    "checksum",
    "clone_file",
    "digest",
    "find_repository",
    "from_json",
    "from_yaml",
    "ignores_case",
    "key_of",
    "key_of_file",
    "pack_schema",
    "path_in_bash",
    "repositories_within",
    "script_text",
    "session_key",
    "spelled",
    "sql_readings",
    "stamp",
    "to_json",
    "tool_call",
]

VERSION: str
PAUSE_SECONDS: int
"""Where no prompt says so, a turn begins with the first call after this long a silence."""
UNKNOWN: str
"""The character that stands for a part of a word, path or code that is not known before it runs."""
SQL_INNER_VERBS: str
"""Those of the statements that can start inside another, joined by `|`."""
STAND_IN: str
"""Is in each value that stands for an argument, when a file is read for any command line."""
MARKERS: list[str]
"""Every marker character, for `dcg.words` alone."""

_PathKind: TypeAlias = Literal[
    "critical", "protected", "device", "temp", "cache", "build", "made", "unresolved", "other"
]

_CodeCall: TypeAlias = tuple[str, Sequence[str], Sequence[tuple[str, str]], int, int, bool, int]
"""A call in code, as `dcg.languages.CodeCall` describes it."""

_CodeReader: TypeAlias = Callable[
    [str, str, str | None, Mapping[str, str], Sequence[str]], Sequence[_CodeCall]
]
"""Takes a language, code, its file, its variables and some endings of names; gives its calls, in order.

The variables are the code's environment, and its arguments as `0`, `1` and so on. A call may be left out
unless the last part of its name, in lower case, is one of the endings.
"""

@final
class Repository:
    root: str
    """The top of the working tree."""
    git_dir: str
    common_dir: str
    """The git folder that all worktrees share."""

@final
class Locations:
    """Where config and state are, for a call made in `cwd` with this process's environment."""

    def __new__(cls, cwd: str, gate: str | None = None) -> Self: ...
    home: str
    system_dir: str
    """`/etc/dcg`."""
    config_dirs: list[str]
    """Candidates for the user's config folder, best first."""
    state_dir: str
    """History, one-time passes, trust and snapshots."""
    cache_dir: str
    off_switch: str
    """dcg is off while this file exists and is empty, or holds a Unix time still to come."""
    project_dir: str | None
    """The repository's root, if it has `.dcg.toml` or `.dcg`; else its main worktree's, if that has."""
    environment: dict[str, str]
    """The `DCG_*` variables."""
    identity: str
    """A hash of all but files that a database depends on."""
    database: str
    system_switch: str
    """Like `off_switch`, for every user of the machine."""
    def is_off(self) -> bool: ...
    def is_off_for_all(self) -> bool: ...
    def asked_off(self) -> list[Literal["off", "bypass"]]:
        """The user's switches that are set, whether or not a managed policy lets them count."""
    def is_managed(self) -> bool:
        """Whether the system config says so, even if it is broken, or cannot be read."""
    def permits(self, way: str) -> bool: ...
    def contact(self) -> str | None: ...
    def note_event(self, event: str, way: str) -> None:
        """For when no config can be read. History takes it in later."""

@final
class Mapped:
    """A file that is only ever replaced whole, as it was when it was opened. It holds no descriptor."""

    @staticmethod
    def open(path: str) -> Mapped | None: ...
    def part(self, start: int, length: int) -> bytes:
        """Empty unless the file has all of it."""

@final
class Lock:
    """A lock on a file, between processes. It ends with its `with` block, or with the process."""

    def __new__(cls, path: str, timeout: float, *, shared: bool = False) -> Self: ...
    def __enter__(self) -> bool:
        """Whether it is held: not if the file cannot be made, or the timeout passed first."""
    def __exit__(self, _kind: object, _error: object, _traceback: object, /) -> None: ...

@final
class Invocation:
    """One program that would run. Wildcards in its words are plain `*` and `?`."""

    program: str
    """Its name in the packs: `git` for `/usr/bin/git`."""
    argv: list[Word]
    leading: list[Word]
    """The words between the program and its first operand."""
    options: list[tuple[list[str], Word | None]]
    """Each option given, as all its synonyms and its value."""
    leading_options: list[tuple[list[str], Word | None]]
    """Those that stand before the first operand."""
    def has(self, *names: str) -> bool:
        """Whether one of these options is given, under any synonym, and not switched off again."""
    def values(self, *names: str) -> list[Word]:
        """Each value given to these options. That of a switch is empty."""
    def value(self, *names: str) -> Word | None:
        """The last of the `values`."""
    operands: list[Word]
    """Subcommand words included."""
    dashes_at: int | None
    """How many operands came before `--`."""
    directory: str | None
    """Where it acts, after `cd` and options such as `git -C`. Each possibility is an invocation."""
    started_in: str | None
    """The directory before its own options changed it."""
    environment: dict[str, Word]
    """Variables that the command itself exported to it."""
    shell_variables: list[str]
    """Those that it set and did not export, if invocations were asked for."""
    follows_unset: bool
    """Whether something earlier has unset a variable, or ended its export."""
    roles: list[Literal["neutral", "launcher", "interpreter", "patcher", "unpacker"]]
    """Those that the packs give it. A `read_only` call is neutral."""
    host: Literal["local", "remote", "container"]
    hops: list[list[Word]]
    """The words of each command that leads to its host, such as `ssh db`, outermost first."""
    target_parts: list[tuple[str, Word]]
    """The words that say where it acts, with those of the programs that run it, each after its name.

    The name is a pack's, such as `host`; or else the option's, or empty.
    """
    route: list[tuple[str, str, str | None, list[tuple[str, str, Word | None]]]]
    """The programs that lead to it, and then itself: each with its host, its `throwaway` and its choices.

    A choice is the name of a part, which may be empty; a source as a pack writes it, empty for an operand;
    and the value. There is none for a file, nor for a variable that the command has not set.
    """
    retargets: list[tuple[str, Word]]
    """The earlier commands and statements that chose another target, each after the name of its part."""
    client: tuple[Word | None, list[Word]] | None
    """For a call in the code of a client such as `psql`: that one's text, and its `argv` if it is direct.

    There is no text if it was written for another host.
    """
    shell: str
    text: Word
    """Its source, in the command or in a script."""
    span: tuple[int, int]
    """The characters of the typed command that lead to it."""
    word_spans: list[tuple[int, int] | None]
    """The characters of each word of `argv` that was typed as part of it, without the quotes around it."""
    chain: list[Word]
    """The steps from the typed command to it, outermost first."""
    file: str | None
    """The script that it is written in."""
    files: list[str]
    """Every script on the way to it, but for those that a package manager installed."""
    line: int
    """Its line in `file`, or in the command, from 1."""
    certain: bool
    """False under a condition that cannot be decided."""
    index: int
    """Its position in the order of running."""
    def as_finding(self) -> Finding:
        """A finding of no rule, for what only policy can see."""
    def needs_success_of(self, earlier: Invocation) -> bool:
        """Whether it runs only if that one succeeded, as after `&&`."""
    def needs_failure_of(self, earlier: Invocation) -> bool:
        """Whether it runs only if that one did not succeed, as after `||`."""
    is_direct: bool
    """Whether it is local and written with its own name first: behind no wrapper or assignment."""
    is_guess: bool
    """Whether its program is a guess at a word that is not known."""
    is_called_with_arguments: bool
    """Whether the typed command gets into `file` by calling one of its functions with arguments."""
    is_piped: bool
    """Whether its output goes into a pipe."""
    after_change: bool
    """Whether something that runs earlier, or beside it, may change files or refs."""
    changes_before: int
    """How many such things there are. A call counts once, and so do its redirections."""

@final
class PathPattern:
    """An absolute path, of which parts may be wildcards or unknown. `**` stands for any depth."""

    def __new__(cls, folder: str, glob: str = ...) -> Self:
        """Only `glob` is read for wildcards."""
    base: str | None
    """The longest leading part that is literal. There is none if the very start is unknown."""
    is_literal: bool
    def pathspecs(self, root: str) -> list[str]:
        """What git at `root` needs to match these paths, and all beneath them."""
    def expand(self, seconds: float | None = None, *, exact: bool = False) -> list[str] | None:
        """All that any shell or search could take it for, or None past the time.

        That includes hidden names, and other letter case unless `exact` and the command minds it.
        """

@final
class Target:
    """A path that an invocation has an effect on."""

    effect: str
    kind: _PathKind
    path: Word
    """Absolute, with symlinks resolved, unless its start is unknown."""
    pattern: PathPattern
    """The same path."""
    word: Word
    """As the program received it."""
    glob: PathPattern | None
    """What the word names before it is expanded, if it has wildcards."""
    is_glob: bool
    """Whether `path` still holds wildcards, as in a search by `find`."""
    is_hidden: bool
    """Whether it lies where dcg cannot look: in WSL, or on a network share."""
    receives: bool
    """Whether the same command moves or links something into it."""
    worktrees: list[str]
    """Linked worktrees that alone keep this path from counting as temporary."""

@final
class Finding:
    rule: str
    invocation: Invocation
    operands: list[Word]
    """The operands after the rule's `command` words."""
    target: Target | None
    subject: str | None
    """For a `text` rule: the text that its pattern may match. The caller confirms it."""
    prose: list[tuple[int, int]]
    """The characters of `subject` that are only printed, searched for, or kept as a message."""

@final
class Reading:
    """The calls in a file of code, in a form that holds for other command lines."""

    texts: list[str]
    """The words of each call, and of whatever may have given it real values."""
    def store(self) -> None:
        """From now on, the gate judges this file alone on those command lines."""

@final
class Analysis:
    findings: list[Finding]
    invocations: list[Invocation]
    """Every invocation, if they were asked for."""
    changes: list[Finding]
    """Every effect on a path, as a finding of no rule, if invocations were asked for.

    For a hook call, those that destroy a file on this machine, outside the temp folder.
    """
    new_readings: list[Reading]
    """For a hook call: what was learned of files of code."""
    rests_on_target: bool
    """Whether other variables or client config could give it more findings."""
    recovered: bool
    """Whether a syntax error was passed over."""
    files: list[str]
    """The files that were read."""
    written: dict[str, Word]
    """What each written file that has a finding would hold, if invocations were asked for."""

@final
class Call:
    """A decoded hook payload."""

    agent: str
    event: Literal["tool", "prompt", "stop", "other"]
    """`other` is a prompt that the user did not give, or a subagent's end."""
    session: str
    """The conversation's id, or else empty."""
    prompt: str
    is_remote: bool
    """Whether the agent runs it on another machine."""
    is_probe: bool
    """Whether `install` or `doctor` is trying the hook, which must leave no trace."""
    allow: str
    """What to print for "nothing to say"."""
    tool: str
    command: str | None
    shells: list[Literal["bash", "powershell", "cmd"]]
    edits: list[str]
    """The files that an editing tool would change."""
    cwd: str
    project: str
    """The directory that the agent was started in, or else `cwd`."""
    payload: dict[str, Any]

@final
class Database:
    @staticmethod
    def open(locations: Locations, *, stale: bool = False) -> Database | None:
        """The stored database, unless it is missing, stale or damaged."""
    @staticmethod
    def from_bytes(content: bytes, locations: Locations | None = None) -> Database: ...
    def settings(self) -> Settings: ...
    def rule(self, rule_id: str) -> dict[str, Any] | None:
        """A rule's severity, wording and other keys that the core does not act on."""
    def target_options(self, program: str) -> dict[str, str]:
        """The options of its own `target`, and of that for every program, each with the name of its part."""
    def secret_values(self, text: str) -> list[tuple[str | None, tuple[int, int]]]:
        """Each value's label, such as `NAME=` or `--option`, and span. With none, it is surely secret."""
    def decode(self, payload: bytes, agent: str | None = None) -> Call:
        """Raises ValueError for a payload that is cut or malformed."""
    def analyse(
        self,
        command: str,
        cwd: str,
        reader: _CodeReader,
        *,
        shells: Sequence[str] = ...,
        project: str | None = None,
        invocations: bool = False,
    ) -> Analysis: ...
    def analyse_many(
        self,
        commands: Sequence[str],
        cwd: str,
        reader: _CodeReader,
        take: Callable[[int, Analysis], None],
        *,
        shells: Sequence[str] = ...,
        project: str | None = None,
    ) -> None:
        """Uses every core, and gives `take` the index and analysis of each command with findings."""
    def review(
        self,
        texts: Sequence[tuple[str, str, str, str]],
        file: str | None,
        project: str,
        reader: _CodeReader,
        *,
        invocations: bool = False,
    ) -> list[Analysis]:
        """Analyse text from a file: all of it, and none of the scripts or tasks that it starts.

        Each text comes with its kind, directory and host. `file` is given if the text is all of that file.
        """
    def uses_of(
        self, paths: Sequence[str], project: str
    ) -> list[Literal["excluded", "cache", "build", "byproduct", ""]]:
        """What each path is for, going by its name. `excluded` is by `recovery.exclude`."""
    def relations(self, place: str, path: str) -> set[Literal["holds", "is", "inside"]]:
        """How an absolute path stands to the patterns of one of the packs' `places`."""
    def analyse_call(self, call: Call, reader: _CodeReader) -> Analysis: ...
    def remember(
        self,
        locations: Locations,
        call: Call,
        analysis: Analysis,
        stamps: dict[str, tuple[int, list[str] | None]],
        searched: dict[str, list[str]],
        by_command: bool,
    ) -> None:
        """Let the gate allow any call with these findings, while these files stay the same.

        A git index comes with the names that were asked about, and may change in its other entries.
        With `by_command`, also this very call, whose code the gate may not know, while all that it saw does.
        """

@final
class Turn:
    """The folder that holds the turns of a call's conversation."""

    def __new__(cls, locations: Locations, call: Call) -> Self: ...
    folder: str
    def project(self) -> str:
        """The top of the repository that the agent works in, or else its folder."""
    def needs_checkpoint(self) -> bool: ...
    def make_folder(self) -> None: ...
    def announce(self, is_prompted: bool) -> None:
        """Say that a turn begins now, and that its checkpoint is still to be taken."""
    def note_erased(self, path: str) -> None: ...
    def put_aside(self, database: Database, analysis: Analysis) -> list[Finding]:
        """Copy the small files that its changes would destroy, as the gate does. Gives the other changes."""

@final
class Coverage:
    """What a turn's checkpoint holds, as the gate reads it."""

    def __new__(cls, folder: str, root: str) -> Self: ...
    @staticmethod
    def write(folder: str, root: str, unsaved: Sequence[str], left_out: Sequence[str]) -> None: ...
    def covers(self, path: str) -> bool:
        """Whether the checkpoint knows of all unsaved work that was at this path."""

@final
class Selection:
    """Which files a scan reads, and as what. Paths are absolute.

    `names` pairs lower-case globs with kinds; the first to match counts, and an empty kind is none.
    `interpreters` does so for `#!` lines. A file that starts with a `generated` mark is of no kind.
    `include` and `exclude` are as in a `.gitignore` at `root`.
    """

    def __new__(
        cls,
        root: str,
        names: Sequence[tuple[str, str]],
        interpreters: Sequence[tuple[str, str]],
        generated: Sequence[str],
        include: Sequence[str],
        exclude: Sequence[str],
    ) -> Self: ...
    def may_read(self, path: str) -> bool: ...
    def kind(self, path: str, start: bytes) -> str | None: ...

@final
class Walk:
    """The selected files at or under `start` that the core cannot clear alone, in no order."""

    def __new__(
        cls,
        database: Database,
        selection: Selection,
        reader: _CodeReader,
        start: str,
        project: str,
        in_repository: bool,
        max_size: int,
    ) -> Self: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[str, str | None, str, Analysis | None]:
        """A path with its kind, text and perhaps analysis; or with no kind, and why it cannot be read."""
    cleared: int

def script_text(content: bytes) -> str:
    """A script's text, without a byte order mark and with `\\n` line ends."""

def session_key(call: Call) -> str:
    """Tells conversations apart. It names their folders."""

def birth_time(path: str) -> int | None:
    """In nanoseconds, if the disk keeps it."""

def change_time(path: str) -> int | None:
    """What `st_ctime_ns` is on other systems than Windows. None if nothing is there."""

def clone_file(source: str, target: str) -> None:
    """Make a new file that shares the other's blocks. Raises OSError where the disk cannot."""

if sys.platform == "win32":
    __all__ += ["detach"]

    def detach(argv: Sequence[str], input: bytes) -> None:
        """Start a program that outlives this one, and that whoever waits for this one does not wait for."""

def build_database(description: str) -> bytes: ...
def pack_schema() -> str: ...
def tool_call(typed: str) -> str:
    """`NAME {JSON}` as the hook would write that call of a tool, for the shell `tool`. Raises ValueError."""

def stamp(path: str) -> int:
    """A number that changes when the file does; 0 if it is absent."""

def spelled(path: str) -> str:
    """The absolute path as the disk spells it, in the core's notation and with no link followed."""

def ignores_case(folder: str) -> bool: ...
def path_in_bash(folder: str, word: str) -> str:
    """What a word means to bash in that folder. On Windows, `/c/x` is `c:/x`."""

def find_repository(directory: str) -> Repository | None: ...
def repositories_within(folder: str) -> list[str]:
    """The top of each repository, worktree or submodule at or beneath a folder."""

@final
class Process:
    """A program that works while Python goes on, without the cost of importing `subprocess`.

    `env` is the whole environment. Raises OSError if it cannot start. One that nobody waits for is killed.
    """

    def __new__(
        cls,
        argv: Sequence[str],
        *,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        input: bytes = ...,
    ) -> Self: ...
    def finish(self, timeout: float | None) -> tuple[int | None, bytes, bytes]:
        """Its status, output and errors, once. Past the timeout it is killed and the status is None."""

def key_of(content: bytes) -> str:
    """The id that git would give it. `hashlib` takes longer to import than most saves take."""

def key_of_file(path: str) -> str: ...
def digest(content: bytes, key: bytes = ...) -> str:
    """HMAC-SHA-256 in hex, without the cost of importing `hashlib`."""

def checksum(content: bytes) -> int:
    """64 bits that show damage, and not tampering."""

def sql_readings(code: str, new_token: type[Token]) -> list[list[tuple[list[Token], int | None]]]:
    """The statements, once for each dialect that might cut the code differently. Places are in UTF-8 bytes.

    A token is a `word` in lower case, a quoted `name`, a `string`, a `symbol` or a line for the `client`.
    Each statement comes with where the code up to its end first stops making sense in that dialect.
    """

def from_yaml(text: str) -> list[Any]:
    """Each document, with every scalar as text and any tag passed over. Raises ValueError."""

def from_json(text: str | bytes) -> Any:
    """Like `json.loads`, without the cost of importing it."""

def to_json(value: object, *, strict: bool = False) -> str:
    """Like `json.dumps`, on one line. With `strict`, a byte that is no UTF-8 is spelled out."""
