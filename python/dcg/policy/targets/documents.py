"""Reading the formats that clients keep their config in."""

from __future__ import annotations

from dcg import _core
from dcg.cached import remembered
from dcg.patterns import compiled
from dcg.policy.targets.situation import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ASSIGNMENT = r"""(?m)^[ \t]*(?:export[ \t]+)?([\w-]+)[ \t]*[=:][ \t]*(?:"(.*?)"|'(.*?)'|(\S*))"""


@remembered(8)
def mapping(text: str | None, *, first_only: bool = False) -> dict[str, Any]:
    """YAML or JSON, with every scalar as text and any tag passed over."""
    try:
        documents = [table(one) for one in _core.from_yaml(text or "") if table(one)]
    except ValueError as error:
        raise Unreadable from error
    if documents[1:] and not first_only:
        raise Unreadable
    return documents[0] if documents else {}


def table(found: object) -> dict[str, Any]:
    if isinstance(found, dict):
        return found
    if found in (None, "", "null", "~"):
        return {}
    raise Unreadable


def tables(found: object) -> list[dict[str, Any]]:
    return [table(item) for item in found] if isinstance(found, list) else list(filter(None, [table(found)]))


def assignments(text: str | None) -> dict[str, str]:
    """The `NAME=value` lines of a `.env` file, or of a section."""
    return {name: "".join(values) for name, *values in compiled(_ASSIGNMENT).findall(text)} if text else {}


def sections(text: str | None) -> dict[str, dict[str, str]]:
    """An INI file. A section that comes twice adds up."""
    _, *pieces = compiled(r"(?m)^[ \t]*\[(.*?)\]").split(text) if text else [""]
    found: dict[str, dict[str, str]] = {}
    for name, body in zip(pieces[::2], pieces[1::2], strict=True):
        found.setdefault(" ".join(name.split()), {}).update(assignments(body))
    return found
