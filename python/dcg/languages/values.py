"""What an expression may stand for, in any language."""

from _collections_abc import Iterable, Sequence

from dcg.words import UNKNOWN

Value = Sequence[object]
"""The alternatives: text, a class of this module, or a function. Null has none."""

ANYTHING: Value = (UNKNOWN,)
NULL: Value = ()

# Past these limits the rest of a value is unknown, so that no code makes one explode.
_MAX_ALTERNATIVES = 256
_MAX_TEXT = 1 << 20
_MAX_ENTRIES = 4096
_MAX_WORDS = 30_000

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "\r": ""}


class Path(str):
    """Text held by a path object, whose methods act on that path."""


class Name:
    """Something defined outside the code, by its full dotted name."""

    def __init__(self, dotted: str) -> None:
        self.dotted = dotted

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Name) and other.dotted == self.dotted

    def __hash__(self) -> int:
        return hash(self.dotted)


class Member:
    """A method or attribute of something that has no name."""

    def __init__(self, owner: object, key: str) -> None:
        self.owner = owner
        self.key = key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Member) and (other.owner, other.key) == (self.owner, self.key)

    def __hash__(self) -> int:
        return hash(self.key)


class Items:
    """A list, tuple or set."""

    def __init__(self, entries: Iterable[Value] = ()) -> None:
        self.entries: list[Value] = []
        self.extend(entries)

    def extend(self, entries: Iterable[Value]) -> None:
        self.entries += entries
        if len(self.entries) > _MAX_ENTRIES:
            self.entries[_MAX_ENTRIES:] = [ANYTHING]


class Table:
    """A dict, hash or object literal."""

    def __init__(self, entries: dict[str, Value] | None = None) -> None:
        self.entries = entries or {}

    def add(self, key: str, value: Value) -> None:
        self.entries[key] = either(self.entries.get(key, NULL), value)

    def merge(self, value: Value) -> None:
        for item in value:
            self.entries |= item.entries if isinstance(item, Table) else {UNKNOWN: ANYTHING}


class Instance(Table):
    """A class of the code, together with all its instances."""


def unescape(escape: str) -> str:
    """A hex or octal escape is one byte, which is kept as in the name of a file."""
    letter, digits = escape[1:2], escape[2:].strip("{}")
    try:
        if letter in ("x", "u", "U") or letter.isdigit():
            point = int(escape[1:], 8) if letter.isdigit() else int(digits, 16)
            if letter not in ("u", "U") and point <= 0xFF:
                return bytes([point]).decode(errors="surrogateescape")
            return chr(point).encode(errors="replace").decode()
    except (ValueError, OverflowError):
        pass
    return _ESCAPES.get(letter, escape[1:])


def either(*values: Value) -> Value:
    """The alternatives of them all, each once."""
    if len(values) == 1 and len(values[0]) == 1:
        return [*values[0]]
    items = list({item: None for value in values for item in value})
    return items if len(items) <= _MAX_ALTERNATIVES else [*items[: _MAX_ALTERNATIVES - 1], UNKNOWN]


def text_of(item: object) -> str:
    return item if isinstance(item, str) else UNKNOWN


def texts(value: Value) -> list[str]:
    if len(value) == 1:
        return [text_of(value[0])]
    return list({text_of(item): None for item in value}) or [UNKNOWN]


def combinations(values: Sequence[Value]) -> list[list[str]]:
    """Each way to pick one text from every value."""
    rows: list[list[str]] = [[]]
    cut = False
    for value in values:
        choices = texts(value)
        if len(choices) == 1:
            for row in rows:
                row.append(choices[0])
        else:
            cut = cut or len(rows) * len(choices) > _MAX_ALTERNATIVES
            kept = rows[: max(1, _MAX_ALTERNATIVES // len(choices))]
            rows = [[*row, choice] for row in kept for choice in choices]
    return [*rows, [UNKNOWN] * len(values)] if cut else rows


def concatenate(parts: Sequence[Value], separator: str = "") -> Value:
    results: list[str] = []
    room = _MAX_TEXT
    for row in combinations(parts):
        room -= sum(map(len, row)) + len(separator) * len(row)
        if room < 0:
            # Only repetition explodes: one long text that is written out stays known.
            written_out = not results and len(set(row)) == len(row) and room > -16 * _MAX_TEXT
            results += [separator.join(row), UNKNOWN] if written_out else [UNKNOWN]
            break
        results.append(separator.join(row))
    return either(results)


def add(left: Value, right: Value) -> Value:
    """`left + right`, for lists or text."""
    lists = [item for item in left if isinstance(item, Items)]
    if lists:
        return [Items([*item.entries, *spread(right)]) for item in lists]
    if any(isinstance(item, Items) for item in right):
        return [Items([ANYTHING, *spread(right)])]
    return concatenate([left, right])


def spread(value: Value) -> list[Value]:
    """The entries of a list, or else the value alone."""
    if len(value) == 1 and isinstance(value[0], Items):
        return value[0].entries
    return [value]


def flatten(values: Iterable[Value]) -> list[Value]:
    return Items(entry for value in values for entry in spread(value)).entries


def elements(value: Value) -> Value:
    """What a loop over the value may yield."""
    found: list[Value] = []
    for item in value:
        if isinstance(item, Items):
            found += item.entries
        else:
            found.append(list(item.entries) if type(item) is Table else ANYTHING)
    return either(*found) or ANYTHING


def entry_at(value: Value, position: int) -> Value:
    found = [
        item.entries[position]
        if isinstance(item, Items) and -len(item.entries) <= position < len(item.entries)
        else ANYTHING
        for item in value
    ]
    return either(*found) or ANYTHING


def word_lists(values: Sequence[Value]) -> list[list[str]]:
    """Each list of words that arguments may give, a list giving a word for each entry."""
    return _rows(values, 0, [_MAX_WORDS])


def _rows(values: Sequence[Value], depth: int, room: list[int]) -> list[list[str]]:
    rows: list[list[str]] = [[]]
    for value in values:
        found: list[list[str]] = []
        for item in value or ANYTHING:
            room[0] -= 1
            if isinstance(item, Items) and depth < 2 and room[0] > 0:
                found += _rows(item.entries, depth + 1, room)
            else:
                found.append(["{}" if type(item) is Table and not item.entries else text_of(item)])
        choices = list(dict.fromkeys(map(tuple, found)))
        size = (len(rows[0]) + len(choices[0])) * len(rows) * len(choices)
        if len(choices) > 1 and (size > room[0] or len(rows) * len(choices) > _MAX_ALTERNATIVES):
            for row in rows:
                row += choices[0]
            rows += [[UNKNOWN]] if room[0] > 0 else []
            room[0] = 0
        elif len(choices) > 1:
            rows = [[*row, *choice] for row in rows for choice in choices]
        else:
            for row in rows:
                row += choices[0]
        room[0] -= size if len(choices) > 1 else len(rows)
    return rows
