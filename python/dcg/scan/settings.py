"""The options of a scan, and their defaults in `.dcg/hooks.toml`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from dcg import _core
from dcg.history.redaction import REDACTIONS

FAIL_ON = ("none", "warning", "error")
FORMATS = ("pretty", "text", "json", "markdown", "sarif")


@dataclass(frozen=True)
class Settings:
    fail_on: str = "error"
    format: str = "pretty"
    max_file_size: int = 1 << 20
    max_findings: int = 100
    redact: str = "none"
    truncate: int = 200
    top: int = 10
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()


def project_settings(cwd: str) -> tuple[Settings, list[str]]:
    """With warnings about keys that have no effect. Raises DcgError for a bad file."""
    repository = _core.find_repository(cwd)
    root = repository.root if repository else cwd
    path = os.path.join(root, ".dcg", "hooks.toml")
    if not os.path.lexists(path):
        return Settings(), []
    from dcg.config.file import ConfigFile
    from dcg.config.kinds import COUNT, TEXT, Choice, Kind, ListOf, Reading, Record
    from dcg.errors import DcgError

    fields: dict[str, Kind] = {
        "fail_on": Choice(*FAIL_ON),
        "format": Choice(*FORMATS),
        "redact": Choice(*REDACTIONS),
        **dict.fromkeys(("max_file_size", "max_findings", "truncate", "top"), COUNT),
        "paths": Record(dict.fromkeys(("include", "exclude"), ListOf(TEXT))),
    }
    document, reading = ConfigFile.read(path), Reading(root, os.path.expanduser("~"))
    content = reading.read(Record({"scan": Record(fields)}), document.content, ())
    if reading.faults:
        raise DcgError(document.describe(*reading.faults[0]))
    values = content.get("scan", {})
    paths = values.pop("paths", {})
    return Settings(**values, **paths), document.describe_ignored(reading.ignored)
