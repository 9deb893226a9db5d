"""What a scan found, as data. Every output only renders it."""

from collections import Counter
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, TypeAlias

Level: TypeAlias = Literal["error", "warning", "note"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")
_place = attrgetter("file", "line", "column")


@dataclass(frozen=True)
class FileFinding:
    """Lines and columns count characters from 1, and `end_column` is one past the last."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    level: Level
    rule_id: str
    severity: str
    reason: str
    advice: str | None
    command: str
    source_line: str
    file_kind: str
    conditional: bool


@dataclass(frozen=True, order=True)
class Skipped:
    file: str
    reason: str


class Results:
    """Counts everything, and keeps the `most` gravest findings, so that memory does not grow with a tree."""

    def __init__(self, most: int) -> None:
        self.files = 0
        self.suppressed = 0
        self.skipped_count = 0
        self.levels: Counter[Level] = Counter()
        self._most = most or None
        self._findings: list[FileFinding] = []
        self._skipped: list[Skipped] = []

    def add(self, finding: FileFinding) -> None:
        self.levels[finding.level] += 1
        self._findings.append(finding)
        if self._most and len(self._findings) > 2 * self._most:
            self._findings = self.findings

    def skip(self, file: str, reason: str) -> None:
        self.skipped_count += 1
        self._skipped.append(Skipped(file, reason))
        if self._most and len(self._skipped) > 2 * self._most:
            self._skipped = self.skipped

    @property
    def findings(self) -> list[FileFinding]:
        gravest = sorted(self._findings, key=lambda finding: (LEVELS.index(finding.level), _place(finding)))
        return sorted(gravest[: self._most], key=_place)

    @property
    def skipped(self) -> list[Skipped]:
        return sorted(self._skipped)[: self._most]

    def fails(self, threshold: str) -> bool:
        """A file that could not be scanned counts as a warning."""
        warnings = self.levels["warning"] + self.skipped_count if threshold == "warning" else 0
        return threshold != "none" and self.levels["error"] + warnings > 0
