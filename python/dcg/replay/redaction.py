"""Hiding more of a summary's commands than their secrets, for `dcg simulate`."""

from dcg.history.masking import around
from dcg.history.redaction import hide
from dcg.history.summary import allow_whole_rule
from dcg.replay.summary import Summary


def redact(summary: Summary, redaction: str, longest: int) -> None:
    """`longest` is the length that commands are cut to, or 0."""
    changes = summary.comparison.changes if summary.comparison else []
    rules = summary.rules + summary.doubts.nothing_left_by_rule
    rules += summary.aimed.own_work_by_rule + summary.aimed.unknown_by_rule
    examples = [example for group in (rules, changes) for each in group for example in each.examples]
    for finding in {id(one): one for one in [*summary.findings, *examples]}.values():
        span = finding.span_start, finding.span_end
        if redaction != "none":
            finding.command, span = hide(finding.command, redaction, span)
            # It may have stood inside quotes.
            finding.invocation = finding.command[slice(*span)]
            finding.allow_command = finding.allow_command and allow_whole_rule(finding.rule_id)
        if longest:
            finding.command, span = around(finding.command, span, longest)
            finding.invocation = around(finding.invocation, (0, 0), longest)[0]
        finding.span_start, finding.span_end = span
    if redaction != "none":
        summary.proposals = [proposal for proposal in summary.proposals if proposal.kind == "mode"]
