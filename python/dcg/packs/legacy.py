"""Regex packs written for dcg 0.4.1 (`schema_version: 1`), read as packs of `text` rules."""

import sys
from typing import Any

from dcg.model.rule import as_list
from dcg.packs.yaml_file import KeyPath, YamlFile

_PACK_KEYS = {
    *("schema_version", "id", "name", "version", "description", "keywords", "platform"),
    *("destructive_patterns", "safe_patterns"),
}
_SEVERITIES = ("critical", "high", "medium", "low")
_PLATFORM_MARKS = {"all": "", "linux": "linux", "macos": "darwin", "windows": "win32", "bsd": "bsd"}


def is_legacy(content: dict[str, Any]) -> bool:
    if "schema_version" in content:
        return bool(content["schema_version"] == 1)
    return "destructive_patterns" in content or "safe_patterns" in content


def convert(source: YamlFile) -> dict[str, Any]:
    content = source.content
    if "rules" in content:
        raise source.fault(["rules"], "a pack with `rules` needs `schema_version: 2`")
    destructive = _entries(source, "destructive_patterns")
    safe = _entries(source, "safe_patterns")
    if not destructive and not safe:
        raise source.fault([], "the pack has no `destructive_patterns`")

    narrowing = {
        "unless_text": [entry["pattern"] for entry in safe],
        "keywords": [str(keyword) for keyword in as_list(content.get("keywords"))],
    }
    rules = [
        _rule(source, ["destructive_patterns", index], entry, narrowing)
        for index, entry in enumerate(destructive)
    ]
    return {
        "schema_version": 2,
        **{key: content[key] for key in ("id", "name") if key in content},
        "description": content.get("description") or content.get("name", ""),
        "rules": rules if _applies_here(source, [], content) else [],
    }


def ignored_keys(content: dict[str, Any]) -> list[str]:
    """They do not stop a pack from loading, as it may have been in use with them."""
    return [key for key in content if key not in _PACK_KEYS]


def original_keys(keys: KeyPath) -> KeyPath:
    """Where a part of the converted pack is written in the file."""
    match list(keys):
        case ["rules", _, "match", "unless_text", index]:
            return ["safe_patterns", index, "pattern"]
        case ["rules", index, "match", *_]:
            return ["destructive_patterns", index, "pattern"]
        case ["rules", *rest]:
            return ["destructive_patterns", *rest]
    return keys


def _entries(source: YamlFile, section: str) -> list[dict[str, Any]]:
    entries = as_list(source.content.get(section))
    for index, entry in enumerate(entries):
        for key in ("name", "pattern"):
            if not isinstance(entry, dict) or not isinstance(entry.get(key), str) or not entry[key]:
                raise source.fault([section, index, key], f"each of `{section}` needs a `{key}` as text")
    return entries


def _rule(
    source: YamlFile, keys: KeyPath, entry: dict[str, Any], narrowing: dict[str, list[str]]
) -> dict[str, Any]:
    severity = str(entry.get("severity") or "high").lower()
    if severity not in _SEVERITIES:
        raise source.fault([*keys, "severity"], f"`severity` must be one of {', '.join(_SEVERITIES)}")
    rule = {
        "name": entry["name"],
        "severity": severity,
        "match": {"text": entry["pattern"], **{key: value for key, value in narrowing.items() if value}},
        "reason": str(entry.get("description") or f"Matches the pattern {entry['name']}.").strip(),
        "advice": str(entry.get("explanation") or "Ask the user before running it.").strip(),
    }
    for index, suggestion in enumerate(as_list(entry.get("suggestions"))):
        at = [*keys, "suggestions", index]
        if not isinstance(suggestion, dict) or not isinstance(suggestion.get("command"), str):
            raise source.fault(at, "each of `suggestions` needs a `command` as text")
        if _applies_here(source, at, suggestion):
            rule.setdefault("instead", suggestion["command"])
    return rule


def _applies_here(source: YamlFile, keys: KeyPath, entry: dict[str, Any]) -> bool:
    platform = str(entry.get("platform") or "all").lower()
    if platform not in _PLATFORM_MARKS:
        raise source.fault([*keys, "platform"], f"`platform` must be one of {', '.join(_PLATFORM_MARKS)}")
    return _PLATFORM_MARKS[platform] in sys.platform
