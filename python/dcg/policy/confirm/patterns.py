"""Confirms `text` rules. The core finds the text that a pattern may match, and `regex` says if it does."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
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
_PRINTERS = {"echo", "printf", "grep"}
_PROSE_OPTIONS = {"--message", "--body", "--title", "--notes", "--grep"}


class _RanAway(Exception):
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
    for of_one_rule in candidates.values():
        kept += _Trial(of_one_rule, may_match).run()
    return kept


class _Trial:
    """One rule's patterns against each text that the core found for it, within one allowance of time."""

    def __init__(self, rulings: list[Ruling], may_match: MayMatch | None) -> None:
        self.rulings = rulings
        self.may_match = may_match
        self.sets = rulings[0].rule.texts
        # A block in the user's config is about the very words, wherever they stand.
        self.spares_prose = not rulings[0].rule.is_users_own
        self.deadline = time.monotonic() + SECONDS_PER_RULE

    def run(self) -> list[Ruling]:
        """An invocation names the fault more closely than the text around it, so it is tried first."""
        try:
            for whole in (False, True):
                level = [one for one in self.rulings if _is_whole_text(one.finding) == whole]
                if found := [one for one in level if any(self._holds(s, one.finding) for s in self.sets)]:
                    return found
        except _RanAway as fault:
            return [_cut_off(self.rulings[0], fault.pattern)]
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
        prose = self._prose(finding) if self.spares_prose else []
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
            raise _RanAway(pattern) from error

    def _prose(self, finding: _core.Finding) -> list[range]:
        """Where the subject holds words that are only printed, searched for, or kept as a message."""
        subject = finding.subject or ""
        if not _is_whole_text(finding):
            return list(_spans(_prose_words(finding.invocation), subject, 0))
        spans: list[range] = []
        for ruling in self.rulings:
            invocation = ruling.finding.invocation
            if words := _prose_words(invocation):
                for place in regex.finditer(regex.escape(invocation.text), subject):
                    spans += _spans(words, invocation.text, place.start())
        return spans


def _prose_words(invocation: _core.Invocation) -> list[str]:
    if invocation.program not in _PRINTERS:
        return [value for names, value in invocation.options if value and _PROSE_OPTIONS.intersection(names)]
    # What is printed into a pipe may be a query or a command to whatever reads it.
    return [] if invocation.program != "grep" and invocation.is_piped else [*invocation.argv[1:]]


def _spans(words: list[str], text: str, offset: int) -> Iterator[range]:
    """The words in the order given, looked for after the program's name."""
    at = text.find(" ") + 1
    for word in words:
        if (start := text.find(word, at)) >= 0:
            at = start + len(word)
            yield range(offset + start, offset + at)


def _cut_off(ruling: Ruling, pattern: str) -> Ruling:
    ruling.reason = f"The pattern `{pattern}` ran for over {SECONDS_PER_RULE} s, so the command is unchecked."
    ruling.advice = (
        "Tell the user: the pattern needs rewriting, most likely without a repeat inside a repeat."
    )
    ruling.mode, ruling.instead = "deny", None
    return ruling


def _is_whole_text(finding: _core.Finding) -> bool:
    return finding.invocation.program == _WHOLE_TEXT
