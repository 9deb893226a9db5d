"""The databases that a client's code chooses, and that its statements name."""

from __future__ import annotations

from dcg import _core
from dcg.patterns import compiled
from dcg.policy.targets.leg import Leg
from dcg.words import UNKNOWN, Word

_SWITCH = r"""(?i)(?:use|\\u|\\c|\\connect)\s+[`"'\[]?([^\s`"'\]]+)[`"'\]]?(\s.*)?"""
_SIBLING = r"""\b(?:getSiblingDB|getSisterDB|getDB|use)\(\s*(?:["']([\w-]+)["']\s*\))?"""
_QUALIFIERS = r"""((?:[^\s.,;()=]+\s*\.+\s*)+)[^\s.,;()=\d]"""
_IN_A_DATABASE = ("table", "schema", "owned", "view", "materialized", "index", "sequence", "function")
_MOST_OPERANDS = 6


def follow_switches(client: Leg, code: list[Leg]) -> None:
    """Each switch on the line may hold. Only one that opens the code stands in for a missing database."""
    noted = [value for leg in code for _, _, value in leg.choices if value]
    client.add("host", [UNKNOWN] if UNKNOWN in noted else [])
    opening = next(iter(noted), "")
    texts = [text for name, text in client.situation.invocation.retargets if name in ("host", "database")]
    texts = [text for text in texts if "search_path" not in text.lower() and not text.startswith("docker ")]
    if (
        texts
        and not client.values("database")
        and not (opening in texts and compiled(r"(?i)use|\\|db\.get").match(opening))
    ):
        client.add("database", [UNKNOWN])
    for text in texts:
        if (switch := compiled(_SWITCH).fullmatch(text)) and client.throwaway != "database-file":
            client.add("database", [switch[1]])
            if switch[2]:  # `\c DATABASE USER HOST`
                client.add("host", switch[2].split()[1:2] or [UNKNOWN])
        elif (siblings := compiled(_SIBLING).findall(text)) and not compiled(r"\b(connect|Mongo)\b").search(
            text
        ):
            client.add("database", (name or UNKNOWN for name in siblings))
        else:
            client.add("host", [UNKNOWN])


def follow_statement(client: Leg, statement: _core.Invocation) -> list[Word]:
    """Leaves the client with the databases that are acted on. Gives those that it only connects to."""
    verb, (kind, *names) = statement.program.removeprefix("sql:"), statement.operands or [Word("")]
    is_postgres, connected = client.throwaway == "postgres", client.values("database")
    if not statement.text.is_known:
        client.add("host", [UNKNOWN])
    if verb == "drop" and (kind in ("database", "keyspace") or (kind == "schema" and not is_postgres)):
        client.drop("database")
        client.parts += [("database", name) for name in names if name not in ("with", "force", "cascade")]
        client.add("database", [UNKNOWN] if len(names) + 1 >= _MOST_OPERANDS else [])
        return connected
    if verb not in ("truncate", "delete", "update") and kind not in _IN_A_DATABASE:
        client.drop("database", "file")  # A role or a user belongs to the whole server.
        return connected
    if is_postgres or client.throwaway == "database-file":
        return []  # A qualifier is a schema of the same database.
    found = (
        compiled(_QUALIFIERS).findall(compiled(r"'[^']*'").sub("''", statement.text))
        if "." in statement.text
        else []
    )
    qualifiers = [
        name for one in found for name in compiled(r"""[^\s.`"\[\]]+""").findall(one) if name != "dbo"
    ]
    tables = [name for name in statement.operands if name not in ("table", "from", "cascade")]
    is_all_qualified = qualifiers and len(tables) < _MOST_OPERANDS - 1 and all("." in name for name in tables)
    if is_all_qualified:
        client.drop("database")
    elif qualifiers and not connected:
        client.add("database", [UNKNOWN])
    client.parts += [("database", Word(name)) for name in qualifiers]
    return connected if is_all_qualified else []
