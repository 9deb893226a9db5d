"""Judging a batch of calls, in a worker or in the main process."""

import ntpath
import os
from collections import Counter
from dataclasses import dataclass, field
from typing import TypeAlias

from dcg.agents.transcript import Place, Time
from dcg.history.masking import mask
from dcg.model.ruling import Ruling
from dcg.policy.verdict import ALLOWED, Verdict
from dcg.replay import findings
from dcg.replay.guards import Guards
from dcg.replay.summary import STOPPING, Change, FlaggedCommand

NO_PROJECT = "(not recorded)"

Batch: TypeAlias = dict[Place, list[tuple[str, Time, str]]]
"""The commands of each place, with their times and the files that they were read from."""

# What git said is forgotten after this many findings, to bound the memory.
_FORGET_AFTER = 20_000


@dataclass
class Judged:
    commands: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By agent and project."""
    findings: list[FlaggedCommand] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    """Each of one command."""
    nothing_left: list[FlaggedCommand] = field(default_factory=list)
    folder_gone: int = 0
    folder_unknown: int = 0
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Judge:
    """`folder` stands in where the input names none. `proposed` is a config file to compare."""

    def __init__(self, engine: str, folder: str, proposed: str | None) -> None:
        self._folder = folder
        self._present = Guards(engine)
        self._proposed = Guards(engine, proposed) if proposed else None
        self._remembered = 0

    def __call__(self, batch: Batch) -> Judged:
        judged = Judged()
        for place, calls in batch.items():
            self._judge(place, calls, judged)
        for guards in filter(None, (self._present, self._proposed)):
            judged.warnings += guards.warnings
            if self._remembered > _FORGET_AFTER:
                guards.bulk.cache_clear()
        self._remembered %= _FORGET_AFTER + 1
        return judged

    def _judge(self, place: Place, calls: list[tuple[str, Time, str]], judged: Judged) -> None:
        start = place.project or (place.step if os.path.isabs(place.step or "") else None)
        base = _joined(self._folder, start)
        cwd, project = _joined(base, place.step), findings.project_of(base) if start else NO_PROJECT
        judged.commands[place.agent, project] += len(calls)
        if start is None:
            judged.folder_unknown += len(calls)
        elif not os.path.isdir(cwd):
            judged.folder_gone += len(calls)

        commands = [call[0] for call in calls]
        present = _verdicts(self._present, place, base, cwd, commands, judged.failures)
        proposed = _verdicts(self._proposed, place, base, cwd, commands, []) if self._proposed else present
        for (command, time, file), now, then in zip(calls, present, proposed, strict=True):
            if now is ALLOWED and then is ALLOWED:
                continue
            self._remembered += 1
            where = {"cwd": cwd, "project": project, "agent": place.agent, "file": file}
            if now.rulings:
                judged.findings.append(findings.describe(now, command, time, **where))
            if earlier := _with_something_to_lose(now):
                judged.nothing_left.append(findings.describe(earlier, command, time, **where))
            if _outcome(now) != _outcome(then):
                stricter = then if then.rulings and (then.blocked or not now.blocked) else now
                example = findings.describe(stricter, command, time, **where)
                judged.changes.append(Change(example.rule_id, _outcome(now), _outcome(then), 1, [example]))


def _verdicts(
    guards: Guards, place: Place, project: str, cwd: str, commands: list[str], failures: list[str]
) -> list[Verdict]:
    guard = guards.guard(project, place.agent, place.is_subagent)
    bulk = guards.bulk(guard, project)

    def check(some: list[str]) -> list[Verdict]:
        """One command that dcg fails on must not take the others with it."""
        try:
            return guard.check_many(some, shell=place.shells, cwd=cwd, project=project, bulk=bulk)
        except Exception as error:
            if len(some) > 1:
                return check(some[: len(some) // 2]) + check(some[len(some) // 2 :])
            failures.append(mask(str(error) or type(error).__name__))
            return [ALLOWED]

    return check(commands)


def _joined(base: str, step: str | None) -> str:
    if not step:
        return base
    if os.name != "nt" and ntpath.splitdrive(step)[0].endswith(":"):
        step = "/" + step.replace("\\", "/")  # A folder on Windows is not inside `base`.
    return os.path.normpath(os.path.join(base, step.replace("\0", "")))


def _outcome(verdict: Verdict) -> str:
    return verdict.rulings[0].mode if verdict.rulings else "allow"


def _with_something_to_lose(verdict: Verdict) -> Verdict | None:
    """The verdict that a command would get, if it passes only because nothing is left to lose."""
    measured = [one for one in verdict.excused if one.is_excused_by("no-loss") and one.mode in STOPPING]
    standing = [Ruling(one.finding, one.rule, one.mode) for one in measured]
    return Verdict(standing) if measured and not verdict.blocked else None
