"""Confirms `text` rules. The core finds the text that a pattern may match, and `regex` says if it does."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import regex

from dcg import _core
from dcg.model.rule import as_list
from dcg.model.ruling import Ruling

if TYPE_CHECKING:
    from dcg.model.rule import TextConditions

SECONDS_PER_RULE = 0.5

MayMatch = Callable[[str, str], bool]
"""Takes a pattern and a text. It says no only where `regex` would find nothing."""

_WHOLE_TEXT = "dcg:text"


class _TimedOut(Exception):
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern


def confirmed(rulings: list[Ruling], may_match: MayMatch | None = None) -> list[Ruling]:
    """The rulings, without those whose pattern does not match after all."""
    kept: list[Ruling] = []
    candidates: dict[str, list[Ruling]] = {}
    for ruling in rulings:
        if ruling.finding.subject is None:
            kept.append(ruling)
        else:
            candidates.setdefault(ruling.rule_id, []).append(ruling)
    shared_deadline = None
    # Untrusted rules come last and share one allowance, so that no number of them can stall the hook.
    for of_one_rule in sorted(candidates.values(), key=lambda found: found[0].rule.is_untrusted):
        deadline = shared_deadline or time.monotonic() + SECONDS_PER_RULE
        shared_deadline = deadline if of_one_rule[0].rule.is_untrusted else None
        kept += _RuleCheck(of_one_rule, may_match, deadline).run()
    return kept


class _RuleCheck:
    """One rule's patterns against each text that the core found for it, within one allowance of time."""

    def __init__(self, rulings: list[Ruling], may_match: MayMatch | None, deadline: float) -> None:
        self.rulings = rulings
        self.may_match = may_match
        self.sets = rulings[0].rule.texts
        # A block in the user's config is about the very words, wherever they stand.
        self.spares_prose = not rulings[0].rule.is_users_own
        self.deadline = deadline

    def run(self) -> list[Ruling]:
        """An invocation names the fault more closely than the text around it, so it is tried first."""
        try:
            for whole in (False, True):
                level = [one for one in self.rulings if _is_whole_text(one.finding) == whole]
                if found := [one for one in level if any(self._holds(s, one.finding) for s in self.sets)]:
                    return found
        except _TimedOut as fault:
            return [_timed_out(self.rulings[0], fault.pattern)]
        return []

    def _holds(self, conditions: TextConditions, finding: _core.Finding) -> bool:
        subject = finding.subject or ""
        keywords = as_list(conditions.get("keywords", []))
        if keywords and not any(keyword in subject for keyword in keywords):
            return False
        if self.may_match and not self.may_match(conditions["text"], subject):
            return False
        excuses = as_list(conditions.get("unless_text", []))
        texts = (subject, finding.invocation.text)
        if any(self._search(excuse, text) for excuse in excuses for text in texts):
            return False
        prose = [range(*span) for span in finding.prose] if self.spares_prose else []
        start = 0
        while found := self._search(conditions["text"], subject, start):
            around = next((span for span in prose if found.start() in span), None)
            if around is None:
                return True
            start = around.stop
        return False

    def _search(self, pattern: str, text: str, start: int = 0) -> regex.Match[str] | None:
        compiled = regex.compile(pattern)
        try:
            return compiled.search(text, start, timeout=max(self.deadline - time.monotonic(), 0.001))
        except (TimeoutError, MemoryError) as error:
            raise _TimedOut(pattern) from error


def _timed_out(ruling: Ruling, pattern: str) -> Ruling:
    ruling.reason = f"The pattern `{pattern}` ran for over {SECONDS_PER_RULE} s, so the command is unchecked."
    ruling.advice = (
        "Tell the user: the pattern needs rewriting, most likely without a repeat inside a repeat."
    )
    ruling.mode, ruling.instead = "deny", None
    return ruling


def _is_whole_text(finding: _core.Finding) -> bool:
    return finding.invocation.program == _WHOLE_TEXT
