"""Searching bulk input: with Hyperscan where it is installed, and else with regular expressions.

Neither decides anything. Both only pick out what is worth a closer look, so they give the same findings.

Every command that is found is parsed, since `g"i"t` holds no keyword. Damage in a line that cannot hold a
call, and that opens and closes like an object, goes uncounted. If the databases that `dcg compile-packs`
stores are missing or stale, they are built in memory. The hook never uses them.
"""

from __future__ import annotations

import functools
import importlib.util
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from dcg import _core
from dcg.errors import DcgError
from dcg.files import make_private_dir, replace_file
from dcg.replay import transcripts

if TYPE_CHECKING:
    import hyperscan

    from dcg.policy.confirm.patterns import MayMatch

ENGINES = ("hyperscan", "regex")

LineAt = tuple[int, bytes]
"""A line, after the offset of its start."""

# Inside another JSON string, the quotes would be escaped.
_MARK = f'"(?:{"|".join(transcripts.marks())})"'
# A line that does not open and close like a JSON object is looked at too, to count it if it is damaged.
_LINE_PATTERNS = (_MARK, r"\n[^{]", r'\n\{[^"]', r"[^}\r]\n", r"[^}]\r\n")

# The syntax that means the same to Hyperscan as to `regex`. A repeated group is left out, because the hook
# blocks on a pattern that runs away, and Hyperscan would not notice one.
_PORTABLE = re.compile(
    r"""(?:\(\?[is]+\))?(?:
        \\[bdDsSwWnrt] | \\[^\w\s] | \{\d+(?:,\d*)?\}(?!\+) | \(\?(?:[:=!]|<[=!]) | \((?![?*]) | \)(?![*+{])
        | \[\^?(?:\\[dswnrt] | \\[^\w\s] | [^][\\:.=])(?:\\[dswnrt] | \\[^\w\s] | [^][\\])*\] | [^][\\(){}]
    )*""",
    re.VERBOSE,
)
_UNUSUAL = re.compile(r"[^\t\n -~]")


def choose(name: str | None = None) -> str:
    """The engine of that name, or the best one here."""
    is_installed = importlib.util.find_spec("hyperscan") is not None
    if name == "hyperscan" and not is_installed:
        raise DcgError("the hyperscan package is not installed; use --engine regex")
    return name or ("hyperscan" if is_installed and _runs_here() else "regex")


def _runs_here() -> bool:
    with suppress(ImportError):
        import hyperscan

        with suppress(hyperscan.error):
            _compile(["x"], 0)
            return True
    return False


def line_finder(engine: str, locations: _core.Locations) -> Callable[[bytes], list[LineAt]]:
    """A function from whole lines of JSON to those that may hold a call or be damaged, and the first."""
    if engine == "regex":
        return _find_with_regex
    return functools.partial(_find_with_hyperscan, _load(_lines_path(locations), _LINE_PATTERNS, 0))


def lines_of(block: bytes, start: int = 0) -> Iterator[LineAt]:
    for line in block.split(b"\n")[:-1]:
        yield start, line
        start += len(line) + 1


def _find_with_regex(block: bytes) -> list[LineAt]:
    is_marked = re.compile(_MARK.encode()).search
    return [
        (at, line)
        for at, line in lines_of(block)
        if at == 0 or is_marked(line) or line[:2] != b'{"' or not line.endswith((b"}", b"}\r"))
    ]


def _find_with_hyperscan(database: hyperscan.Database, block: bytes) -> list[LineAt]:
    ends = [1]
    note = ends.append
    database.scan(block, lambda _id, _start, end, _flags, _context: note(end))
    lines, done = [], 0
    for end in ends:
        if end > done:
            start, done = block.rfind(b"\n", 0, end - 1) + 1, block.index(b"\n", end - 1) + 1
            lines.append((start, block[start : done - 1]))
    return lines


def pattern_test(engine: str, locations: _core.Locations, patterns: Sequence[str]) -> MayMatch | None:
    """Tries all free-text patterns on a text at once. Without it, the core's regex sets alone narrow them."""
    ids = {pattern: number for number, pattern in enumerate(_portable(patterns))}
    if engine == "regex" or not ids:
        return None
    import hyperscan

    try:
        database = _load(_patterns_path(locations), list(ids), _pattern_flags())
    except hyperscan.error:
        return None

    @functools.lru_cache(8)
    def found_in(text: str) -> set[int] | None:
        if _UNUSUAL.search(text):
            return None  # The two differ on what is a letter or a space there.
        found: set[int] = set()
        database.scan(text.encode(), lambda number, *_: found.add(number))
        return found

    def may_match(pattern: str, text: str) -> bool:
        return pattern not in ids or (found := found_in(text)) is None or ids[pattern] in found

    return may_match


def store(locations: _core.Locations, patterns: Sequence[str]) -> list[str]:
    """Build Hyperscan's databases ahead of time, and give their paths. None is built without Hyperscan."""
    if choose() != "hyperscan":
        return []
    import hyperscan

    wanted = {
        _lines_path(locations): (_LINE_PATTERNS, 0),
        _patterns_path(locations): (tuple(_portable(patterns)), _pattern_flags()),
    }
    make_private_dir(locations.cache_dir)
    written = []
    for path, (expressions, flags) in wanted.items():
        if expressions:
            with suppress(hyperscan.error):  # `pattern_test` does without a set that Hyperscan refuses.
                replace_file(path, _key(expressions) + hyperscan.dumpb(_compile(expressions, flags)))
                written.append(path)
    return written


def _lines_path(locations: _core.Locations) -> str:
    return os.path.join(locations.cache_dir, "transcripts.hyperscan")


def _patterns_path(locations: _core.Locations) -> str:
    return os.path.join(locations.cache_dir, f"{locations.identity}.hyperscan")


def _portable(patterns: Sequence[str]) -> list[str]:
    return [one for one in patterns if not _UNUSUAL.search(one) and _PORTABLE.fullmatch(one)]


def _pattern_flags() -> int:
    import hyperscan

    return int(hyperscan.HS_FLAG_PREFILTER | hyperscan.HS_FLAG_SINGLEMATCH | hyperscan.HS_FLAG_ALLOWEMPTY)


def _key(expressions: Sequence[str]) -> bytes:
    """Heads a stored database, which serves these expressions and this version of dcg alone."""
    return _core.digest(_core.to_json([_core.VERSION, *expressions]).encode()).encode()


def _load(path: str, expressions: Sequence[str], flags: int) -> hyperscan.Database:
    import hyperscan

    with suppress(OSError, hyperscan.error), open(path, "rb") as file:
        key = _key(expressions)
        if file.read(len(key)) == key:
            database = hyperscan.loadb(file.read(), hyperscan.HS_MODE_BLOCK)
            database.scratch = hyperscan.Scratch(database)
            return database
    return _compile(expressions, flags)


def _compile(expressions: Sequence[str], flags: int) -> hyperscan.Database:
    import hyperscan

    database = hyperscan.Database()
    database.compile([one.encode() for one in expressions], list(range(len(expressions))), flags=flags)
    return database
