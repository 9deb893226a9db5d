"""Filling in `page.html`."""

import base64
import hashlib
import html
import re
from collections import Counter
from collections.abc import Mapping
from importlib import resources

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from dcg.display import counted, readable
from dcg.replay.advice import allows_whole_rule
from dcg.replay.summary import OUTCOMES, Summary
from dcg.report.chart import chart

GENERATOR = Markup('<meta name="generator" content="dcg report">')

_ROWS = 8


def render(summary: Summary) -> str:
    template, style, script = (
        resources.files(__package__).joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'; base-uri 'none'"
    environment = Environment(autoescape=True, finalize=_shown, undefined=StrictUndefined)
    environment.filters |= {"counted": counted, "present": _present, "described": _described}
    environment.globals |= {"ROWS": _ROWS, "OUTCOMES": OUTCOMES, "allows_whole_rule": allows_whole_rule}
    page = environment.from_string(re.sub(r"\n\s*", "", template)).render(
        summary=summary,
        chart=chart(summary.days),
        dated=sum(map(Counter, summary.days.values()), Counter[str]()),
        listed=Counter(finding.outcome for finding in summary.findings),
        generator=GENERATOR,
        policy=policy,
        style=Markup(style),
        script=Markup(script),
    )
    return f"<!doctype html>\n{page}\n"


def _shown(value: object) -> Markup:
    """Text is escaped. A character that is invisible, or that would reorder its line, is spelled out."""
    if isinstance(value, Markup):
        return value
    text = f"{value:,}" if isinstance(value, int) else str(value)
    return Markup(html.escape(re.sub(r"[^\t\n]+", lambda part: readable(part[0], len(part[0])), text)))


def _present(outcomes: Mapping[str, int]) -> list[str]:
    return [name for name in OUTCOMES if outcomes.get(name)]


def _described(outcomes: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {outcomes[name]:,}" for name in _present(outcomes)) or "none"
