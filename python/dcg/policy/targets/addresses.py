"""The hosts, ports and database in a URL or connection string. Its user and password are left out."""

from __future__ import annotations

from dcg.patterns import compiled
from dcg.words import UNKNOWN, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dcg.model.target import Part

_KEYS = {"host": "host", "hostaddr": "host", "server": "host", "socket": "host", "port": "port"}
_KEYS |= {"dbname": "database", "database": "database", "service": "service", "replicaset": "cluster"}
_SETTING = r"(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|([^\s;]*))"
_LOCAL_NAMES = ("localhost", "localhost.", "localhost.localstack.cloud")
_LOCAL_ADDRESSES = ("::1", "0.0.0.0", ".")


def is_local(host: Word) -> bool:
    """A path is that of a socket. Cloud SQL's sockets lead to the cloud."""
    name = host.lower()
    is_here = (
        any(f".{name}".endswith(f".{one}") for one in _LOCAL_NAMES)
        or name in _LOCAL_ADDRESSES
        or name.startswith(("/", "(local)", "(localdb)"))
        or (name.startswith("127.") and compiled(r"127(\.\d+){3}").fullmatch(name))
    )
    return host.is_known and bool(is_here) and not compiled("cloudsql|:.*:[a-z]").search(host)


def parts_of(name: str, value: str) -> list[Part]:
    """The parts that a value stands for, where a `host`, a `database` or a `bucket` is expected."""
    if name == "bucket":
        pairs = [(name, value.split("/")[2])] if "://" in value else []
    elif name not in ("host", "database", "connection"):
        pairs = [(name, value)] if "://" not in value else [(name, host) for _, host in _in_url(value)][:1]
    elif file := compiled(r"(?:file|sqlite3?):(?://)?([^?]*)").match(value):
        pairs = [("file", file[1])]
    elif "://" in value or (
        name == "database" and "=" not in value and compiled(r"[\w.@-]+(:\d+(/|$)|/\w+$)").match(value)
    ):
        pairs = list(_in_url(value))
    elif "=" in value:
        pairs = [
            (_KEYS[key.lower()], a or b)
            for key, a, b in compiled(_SETTING).findall(value)
            if key.lower() in _KEYS
        ]
        pairs = [it for key, one in pairs for it in (_hosts(one) if key == "host" else [(key, one)])]
    elif name == "host":
        pairs = list(_hosts(value) if value.startswith("/") else _in_url(value))
    else:
        pairs = [(name, value)]
    # Only the server counts of the address that a client first connects to.
    kept = (pair for pair in pairs if name == "database" or pair[0] != "database")
    return [(key, Word(one)) for key, one in kept]


def _in_url(url: str) -> Iterator[tuple[str, str]]:
    scheme, _, rest = url.partition("://") if "://" in url else ("", "", url)
    if scheme in ("unix", "npipe"):
        yield "host", "/" + rest.lstrip("/")
        return
    login, _, rest = rest.rpartition("@")
    if compiled("[/?]").search(login):
        yield "host", UNKNOWN  # The `@` may be in the path or the query.
    rest, _, query = rest.replace(";", "?", 1).partition("?")
    hosts, _, path = rest.partition("/")
    yield from _hosts(_unquote(compiled(r"^tcp\((.*)\)$").sub(lambda found: found[1], hosts)))
    if path:
        yield "database", _unquote(path)
    for key, _, value in (item.partition("=") for item in compiled("[&;?]").split(query)):
        if name := _KEYS.get(_unquote(key).lower()):
            yield from _hosts(_unquote(value)) if name == "host" else [(name, _unquote(value))]


def _unquote(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text)


def _hosts(text: str) -> Iterator[tuple[str, str]]:
    for item in filter(None, text.removeprefix("tcp:").split(",")):
        found = compiled(r"\[(.*)\](?::(\d+))?|([^:]*):(\d+)").fullmatch(item)
        if found:
            yield "host", found[1] or found[3] or "localhost"
            yield from [("port", port)] if (port := found[2] or found[4]) else []
        else:
            yield ("port" if item.isdigit() else "host"), item
