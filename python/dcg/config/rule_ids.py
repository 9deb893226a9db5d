"""Checking the rule ids that config and allowlists name."""

from collections.abc import Iterable

from dcg.config.loading import LoadedConfig
from dcg.model.settings import Config
from dcg.packs.custom import custom_packs
from dcg.packs.library import Pack, builtin_packs, rules_by_id


def known_rule_ids(config: LoadedConfig) -> set[str]:
    custom = custom_packs(config.values["packs"]["custom_paths"]).packs
    custom += config.project_packs.load().packs if config.project_packs else []
    return _ids([*builtin_packs(), *custom, *config.packs])


def unknown_rule(rule_id: str, known: set[str]) -> str | None:
    """A message, unless the id is known."""
    if rule_id in known:
        return None
    from difflib import get_close_matches

    same_name = sorted(name for name in known if name.endswith(f":{rule_id}"))
    nearest = same_name or get_close_matches(rule_id, known, 1)
    return f"unknown rule {rule_id!r}" + "".join(f"; the nearest is {name!r}" for name in nearest[:1])


def unknown_rules(packs: Iterable[Pack], values: Config) -> list[str]:
    """A warning for each mode or exception that names no rule."""
    policy = values["policy"]
    named = [("policy.rules", rule_id) for rule_id in {**policy["rules"], **policy["at_least"]["rules"]}]
    named += [
        (e.get("file", e["reason"]), e["value"]) for e in values["allowlist"] if e["selector"] == "rule"
    ]
    known = _ids(packs) if named else set()
    return [f"{source}: {fault}" for source, rule_id in named if (fault := unknown_rule(rule_id, known))]


def _ids(packs: Iterable[Pack]) -> set[str]:
    return {name.lower() for pack in packs for name in (f"{pack['id']}:*", *rules_by_id(pack))}
