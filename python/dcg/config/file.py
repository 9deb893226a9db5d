"""One TOML or JSON file: its content, and the line on which each key is written."""

import json
import os
import re
import tomllib
from contextlib import suppress
from functools import cached_property
from typing import Any

from dcg.config.kinds import Key
from dcg.errors import DcgError
from dcg.files import read_text

_MAX_BYTES = 4 << 20
_KEY = r"""(?:[\w.\- \t]|"(?:[^"\\]|\\.)*"|'[^']*')+"""


class ConfigFile:
    def __init__(self, path: str, text: str) -> None:
        """Raises DcgError, with the file, line and cause, for text that does not parse."""
        self.path = path
        self.text = text
        self._is_json = path.lower().endswith(".json")
        try:
            content = json.loads(text) if self._is_json and text.strip() else tomllib.loads(text)
        except json.JSONDecodeError as error:
            raise DcgError(f"{path}:{error.lineno}: {error.msg}") from error
        except (ValueError, RecursionError) as error:
            cause, _, position = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", position)
            raise DcgError(f"{path}:{line[1] if line else len(text.splitlines())}: {cause}") from error
        if not isinstance(content, dict):
            raise DcgError(f"{path}:1: expected an object, in braces")
        self.content: dict[str, Any] = content

    @classmethod
    def read(cls, path: str) -> "ConfigFile":
        try:
            # A repository can hold a link to a pipe or a device, which would never end.
            if not os.path.isfile(path) and path != os.devnull:
                raise DcgError(f"{path}: not a file")
            if os.path.getsize(path) > _MAX_BYTES:
                raise DcgError(f"{path}: larger than {_MAX_BYTES >> 20} MB")
            return cls(path, read_text(path))
        except OSError as error:
            raise DcgError(f"{path}: {error.strerror}") from error

    def line(self, key: Key) -> int:
        """The line of the key, or of the nearest table around it."""
        if self._is_json:
            from dcg.packs.dialect import line_of

            return line_of(self._json_tree, key) if self._json_tree else 1
        prefixes = (key[:length] for length in range(len(key), 0, -1))
        return next((self._toml_lines[prefix] for prefix in prefixes if prefix in self._toml_lines), 1)

    def describe(self, key: Key, cause: str) -> str:
        return f"{self.path}:{self.line(key)}: {dotted(key)}: {cause}"

    def describe_ignored(self, ignored: list[tuple[Key, str]]) -> list[str]:
        """One warning for all the keys that have no effect, or none."""
        keys = [f"{dotted(key)} (line {self.line(key)}{hint and f'; {hint}'})" for key, hint in ignored]
        return [f"{self.path}: not honoured: {', '.join(keys)}"] if keys else []

    @cached_property
    def _json_tree(self) -> Any:
        import yaml  # It reads JSON too, and keeps positions.

        with suppress(yaml.YAMLError):
            return yaml.compose(self.text.replace("\t", " "), yaml.SafeLoader)

    @cached_property
    def _toml_lines(self) -> dict[Key, int]:
        # No TOML library reports the positions of keys, so headers and assignments are found line by line.
        lines: dict[Key, int] = {}
        entries: dict[Key, int] = {}
        table: Key = ()
        for number, line in enumerate(self.text.split("\n"), 1):
            if header := re.fullmatch(rf"\s*\[(\[?)({_KEY})\]\]?\s*(#.*)?", line):
                key = table = _toml_key(header[2])
                if header[1]:
                    entries[table] = entries.get(table, -1) + 1
                    key = table = (*table, entries[table])
            elif assignment := re.match(f"({_KEY})=", line):
                key = (*table, *_toml_key(assignment[1]))
            else:
                continue
            for length in range(len(key)):
                lines.setdefault(key[: length + 1], number)
        return lines


def dotted(key: Key) -> str:
    return ".".join(part for part in key if isinstance(part, str))


def _toml_key(written: str) -> Key:
    try:
        level = tomllib.loads(f"{written}=0")
    except tomllib.TOMLDecodeError:
        return ()
    parts = []
    while level:
        ((name, level),) = level.items()
        parts.append(name)
    return tuple(parts)
