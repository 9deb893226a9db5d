"""One user's pack, read and checked."""

import difflib
import json
import re
from dataclasses import dataclass
from typing import Any, Self, cast

import regex

from dcg import _core
from dcg.model.rule import as_list
from dcg.packs import legacy
from dcg.packs.library import BUILTIN_ONLY_KEYS, Pack, builtin_packs, category, languages
from dcg.packs.yaml_file import KeyPath, PackError, YamlFile

_PACK_ID = re.compile(r"[a-z][a-z0-9_]*\.[a-z][a-z0-9_]*")
_PLAIN_WORDS = {"unknown variant": "unknown value", " field `": " key `", "expected u8": "expected a number"}


@dataclass(frozen=True)
class PackFile:
    source: YamlFile
    pack: Pack
    """In the current format, whichever the file is written in."""

    @classmethod
    def load(cls, path: str) -> Self:
        """Raises PackError for the first fault."""
        source = YamlFile.read(path)
        content = legacy.convert(source) if legacy.is_legacy(source.content) else source.content
        loaded = cls(source, cast(Pack, content))
        loaded._check_heading()
        loaded._lower_severities()
        loaded._compile()
        loaded._check_languages()
        loaded._check_patterns()
        return loaded

    @property
    def is_legacy(self) -> bool:
        return legacy.is_legacy(self.source.content)

    def fault(self, keys: KeyPath, cause: str) -> PackError:
        return self.source.fault(legacy.original_keys(keys) if self.is_legacy else keys, cause)

    def _check_heading(self) -> None:
        if fault := id_fault(str(self.pack.get("id"))):
            raise self.fault(["id"], fault)
        if "schema_version" not in self.pack:
            raise self.fault([], "the pack needs `schema_version: 2`")
        for key in BUILTIN_ONLY_KEYS:
            if key in self.pack:
                raise self.fault([key], f"only a built-in pack can have `{key}`")

    def _lower_severities(self) -> None:
        for rule in as_list(self.pack.get("rules")):
            if isinstance(rule, dict) and isinstance(rule.get("severity"), str):
                rule["severity"] = rule["severity"].lower()

    def _compile(self) -> None:
        try:
            description = json.dumps({"packs": [self.pack]})
        except (TypeError, ValueError) as error:
            raise self.fault([], "a pack may hold only text, numbers, lists and mappings") from error
        try:
            _core.build_database(description)
        except ValueError as error:
            path, _, cause = str(error).removeprefix(f"pack {self.pack['id']}: ").partition(": ")
            if not cause:
                raise self.fault([], path) from error
            raise self.fault(_keys(path, self.pack), _worded(path, cause)) from error

    def _check_languages(self) -> None:
        for name, program in self.pack.get("programs", {}).items():
            commands = [(["commands", words], inner) for words, inner in program.get("commands", {}).items()]
            for keys, grammar in [([], program), *commands]:
                for index, runs in enumerate(as_list(grammar.get("runs"))):
                    if (language := runs.get("language")) not in (None, *languages()):
                        known = ", ".join(f"`{each}`" for each in languages())
                        cause = f"language: unknown value `{language}`, expected one of {known}"
                        raise self.fault(["programs", name, *keys, "runs", index, "language"], cause)

    def _check_patterns(self) -> None:
        for index, rule in enumerate(self.pack.get("rules", [])):
            for conditions in as_list(rule["match"]):
                for key in ("text", "unless_text"):
                    for position, pattern in enumerate(as_list(conditions.get(key))):
                        self._check_pattern(["rules", index, "match", key, position], str(pattern))

    def _check_pattern(self, keys: KeyPath, pattern: str) -> None:
        try:
            regex.compile(pattern)
        except regex.error as error:
            raise self.fault(keys, f"invalid regular expression: {error}") from error


def id_fault(pack_id: str) -> str | None:
    if not _PACK_ID.fullmatch(pack_id):
        return "the id must be two lower-case words joined by a dot, like acme.deploy"
    if category(pack_id) in ("core", "config"):
        return f"ids that start with `{category(pack_id)}.` are dcg's own"
    if any(pack["id"] == pack_id for pack in builtin_packs()):
        return f"the id {pack_id} is taken by a built-in pack"
    return None


def _keys(path: str, value: Any) -> list[str | int]:
    """Splits the core's `programs.manage.py.runs[0]` by the keys that the pack has, as they may hold dots."""
    if (index := re.match(r"\[(\d+)\]\.?", path)) and int(index[1]) < len(items := as_list(value)):
        return [int(index[1]), *_keys(path[index.end() :], items[int(index[1])])]
    for key in sorted(value, key=lambda key: -len(str(key))) if isinstance(value, dict) else []:
        if named := re.match(re.escape(str(key)) + r"(\.|$|(?=\[))", path):
            return [key, *_keys(path[named.end() :], value[key])]
    return []


def _worded(path: str, cause: str) -> str:
    """The line says where, so the last key is enough; and the nearest key says more than a list of all."""
    names = re.findall("`([^`]*)`", cause)
    if cause.startswith("unknown field") and (near := difflib.get_close_matches(names[0], names[1:], n=1)):
        return f"unknown key `{names[0]}`; did you mean `{near[0]}`?"
    key = re.sub(r"\[\d+\]", "", path).rpartition(".")[2]
    for term, plain in _PLAIN_WORDS.items():
        cause = cause.replace(term, plain)
    return f"{key}: {cause}" if key else cause
