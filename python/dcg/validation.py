"""Trying a user's pack beside the built-in ones, whatever the config says."""

import os
import re
from dataclasses import dataclass, field

from dcg import _core
from dcg.languages import read_calls
from dcg.model.rule import Rule, as_list
from dcg.model.ruling import Ruling
from dcg.packs import legacy
from dcg.packs.file import PackFile
from dcg.packs.library import PackRule, builtin_packs, read_example, rules_by_id
from dcg.packs.selection import Selection
from dcg.packs.yaml_file import KeyPath, PackError
from dcg.policy.confirm import patterns
from dcg.policy.subject import Subject
from dcg.policy.suggestion import LOSSLESS
from dcg.policy.verdict import Verdict

_TEMP = r"\b(temp|temporary|scratch|staging) (folder|director)|/tmp\b|mktemp|%TEMP%|\bmove\b[^.]* aside"
_PIECEMEAL = (
    r"\b(delet|remov|drop|clear|revert|forget|prun)\w*\b[^.,;]* "
    r"(by (its |their )?(name|id|key|tag)|one by one|one at a time|single|named)\b"
    r"|\b(delete|remove|revert|go back) only\b"
)
_PREVIEW = r"(^| )(--?dry-?run|--preview|--pretend|--simulate|--what-?if|-WhatIf|--assumeno)\b"
_POOR_WORDING = [
    ("advice", _TEMP, "parks work in a temp folder"),
    ("advice", _PIECEMEAL, "names another way to cause the same loss"),
    ("instead", _TEMP, "parks work in a temp folder"),
    ("instead", _PREVIEW, "only previews the job; say that in `advice`"),
]


def wording_faults(rule: PackRule) -> list[tuple[str, str]]:
    """Each key of the rule that would lead an agent wrong, with the cause."""
    return [
        (key, f"`{key}` {cause}")
        for key, pattern, cause in _POOR_WORDING
        if re.search(pattern, str(rule.get(key, "")), re.IGNORECASE)
    ]


@dataclass
class Review:
    file: str
    errors: list[PackError] = field(default_factory=list)
    warnings: list[PackError] = field(default_factory=list)
    rules: int = 0
    examples: int = 0

    def passes(self, strict: bool) -> bool:
        return not self.errors and not (strict and self.warnings)


def review(file: str) -> Review:
    try:
        return _Reviewer(PackFile.load(file)).run()
    except PackError as error:
        return Review(file, errors=[error])


class _Reviewer:
    def __init__(self, loaded: PackFile) -> None:
        self.loaded = loaded
        self.review = Review(loaded.source.file)
        packs = [*builtin_packs(), loaded.pack]
        self.offering: set[str] = set()
        self.places = {name for pack in packs for name in pack.get("places", {})}
        active = Selection(always_on=[loaded.pack["id"]]).active_rules(packs)
        description = _core.to_json({"packs": packs, "active": sorted(active)})
        self.database = _core.Database.from_bytes(_core.build_database(description))

    def run(self) -> Review:
        for key in legacy.ignored_keys(self.loaded.source.content) if self.loaded.is_legacy else []:
            self._warn([key], f"unknown key `{key}` is ignored")
        for index, (rule_id, rule) in enumerate(rules_by_id(self.loaded.pack).items()):
            self.review.rules += 1
            self._check_rule(["rules", index], rule)
            for kind in ("blocks", "allows"):
                for position, example in enumerate(as_list(rule.get(kind))):
                    self._try(["rules", index, kind, position], rule_id, example, must_match=kind == "blocks")
            is_filled = rule.get("instead") not in (None, *LOSSLESS)
            if is_filled and rule.get("blocks") and rule_id not in self.offering:
                cause = "is offered for no `blocks` example: it must carry or drop each of the call's words"
                self._warn(["rules", index, "instead"], f"`instead` {cause}")
        return self.review

    def _check_rule(self, keys: KeyPath, rule: PackRule) -> None:
        # The older format has no place for examples.
        if not rule.get("blocks") and not self.loaded.is_legacy:
            self._warn(keys, f"{rule['name']} has no `blocks` example, so nothing shows that it matches")
        for key, cause in [] if self.loaded.is_legacy else wording_faults(rule):
            self._warn([*keys, key], cause)
        for position, conditions in enumerate(as_list(rule["match"])):
            for place in set(as_list(conditions.get("place"))) - self.places:
                self._warn([*keys, "match", position, "place"], f"no place is named `{place}`")

    def _try(self, keys: KeyPath, rule_id: str, example: str, *, must_match: bool) -> None:
        self.review.examples += 1
        shell, command = read_example(example)
        verdict = self._judge(command, shell)
        own = [ruling for ruling in verdict.rulings if ruling.rule_id == rule_id]
        if bool(own) != must_match:
            outcome = "does not match" if must_match else "matches"
            self.review.errors.append(self.loaded.fault(keys, f"{rule_id} {outcome} `{example}`"))
        instead = verdict.suggestion(own[0]) if own and must_match else None
        if instead:
            self.offering.add(rule_id)
        if instead and (second := self._judge(instead, shell)).blocked:
            self._warn([*keys[:2], "instead"], f"suggests `{instead}`, which {second.rule_id} blocks")

    def _judge(self, command: str, shell: str) -> Verdict:
        analysis = self.database.analyse(command, os.getcwd(), read_calls, shells=[shell])
        rulings = []
        for finding in analysis.findings:
            rule = Rule(finding.rule, self.database.rule(finding.rule) or {})
            rulings.append(Ruling(finding, rule, rule.usual_mode))
        subject = Subject(self.database, command, os.getcwd(), [shell])
        return Verdict(patterns.confirmed(rulings), analysis, subject)

    def _warn(self, keys: KeyPath, cause: str) -> None:
        self.review.warnings.append(self.loaded.fault(keys, cause))
