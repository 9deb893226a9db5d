"""Findings over time, in columns of a day or of whole weeks."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

_MOST_COLUMNS = 62


@dataclass
class Chart:
    first: date
    last: date
    period: str
    columns: dict[date, Counter[str]]
    tallest: int


def chart(days: Mapping[str, Mapping[str, int]]) -> Chart | None:
    dated = {}
    for day, outcomes in days.items():
        with suppress(ValueError):
            dated[date.fromisoformat(day)] = outcomes
    if not dated:
        return None
    first, last = min(dated), max(dated)
    length = (last - first).days + 1
    step = 1 if length <= _MOST_COLUMNS else 7 * -(-length // (7 * _MOST_COLUMNS))
    columns = {first + timedelta(offset): Counter[str]() for offset in range(0, length, step)}
    for when, outcomes in dated.items():
        columns[when - (when - first) % timedelta(step)].update(outcomes)
    tallest = max(column.total() for column in columns.values()) or 1
    return Chart(first, last, "day" if step == 1 else f"{step} days", columns, tallest)
