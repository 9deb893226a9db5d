"""dcg's own small state files: one JSON object each, private to the user and replaced in one step."""

from __future__ import annotations

import os

from dcg import portable
from dcg._core import from_json, to_json
from dcg.files import Draft, make_private_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VERSION = 1


def read_record(path: str) -> dict[str, Any] | None:
    """None for a record that is absent, damaged or of another version."""
    try:
        with portable.patiently(lambda: open(path, "rb")) as file:
            record = from_json(file.read())
    except (OSError, ValueError):
        return None
    return record if isinstance(record, dict) and record.pop("version", None) == _VERSION else None


def write_record(path: str, record: dict[str, Any], *, keep_existing: bool = False) -> None:
    """This does not wait for the disk: a record lost in a crash is merely absent."""
    make_private_dir(os.path.dirname(path))
    with Draft(path, keep_existing=keep_existing) as draft:
        draft.write(to_json({"version": _VERSION, **record}).encode())


def remove_record(path: str) -> bool:
    """Whether this call removed it. Of several at once, only one does."""
    try:
        portable.unlink(path)
    except OSError:
        return False
    return True


def list_records(folder: str) -> list[str]:
    """Their paths, sorted."""
    prefix = os.path.join(folder, "")
    try:
        return [prefix + name for name in sorted(os.listdir(folder)) if name.endswith(".json")]
    except (FileNotFoundError, NotADirectoryError):
        return []
