"""The one path from a command to a verdict, for the hook, the CLI and the library."""

from __future__ import annotations

import os

from dcg import _core, installation
from dcg.files import IfPossible, make_private_dir
from dcg.history.masking import mask
from dcg.languages import read_calls
from dcg.model import tool_calls
from dcg.model.rule import Rule
from dcg.model.ruling import Ruling
from dcg.policy import managed
from dcg.policy.confirm import confirmed
from dcg.policy.excuse import Exemptions, throwaway_excuse
from dcg.policy.in_force import RulesInForce
from dcg.policy.risk import Losses, Risk
from dcg.policy.subject import Subject
from dcg.policy.verdict import ALLOWED, Verdict
from dcg.recovery.turns import Turns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import TypeAlias

    from dcg.model.tool_calls import Shell
    from dcg.policy.confirm.patterns import MayMatch

    Folder: TypeAlias = str | os.PathLike[str]

_REBUILD_WAIT = 6.0


class Guard:
    """The config that is in force in `cwd`. It is read once, when the guard is made.

    `config_file` takes the place of the user's config, and `with_packs` turns more packs wholly on.
    """

    def __init__(
        self,
        cwd: Folder | None = None,
        *,
        agent: str = "unknown",
        config_file: str | None = None,
        with_packs: Sequence[str] = (),
    ) -> None:
        self.cwd = os.path.abspath(os.getcwd() if cwd is None else cwd)
        self.agent = agent
        self.is_subagent = False
        self.locations = installation.locations(self.cwd)
        stored = None if config_file or with_packs else _core.Database.open(self.locations)
        self.was_rebuilt = stored is None
        self.database = stored or self._build(config_file, with_packs)
        self.settings = self.database.settings()
        self.warnings = self.settings["warnings"]
        if self.settings["floor"]:
            self.warnings = [*self.warnings, *managed.refused_switches(self.locations)]
        self._rules = RulesInForce(self.database, self.settings)

    def _build(self, config_file: str | None, with_packs: Sequence[str]) -> _core.Database:
        if config_file or with_packs:
            from dcg.database import compile_database

            content = compile_database(self.locations, config_file=config_file, with_packs=with_packs)
            return _core.Database.from_bytes(content)
        with IfPossible():
            make_private_dir(self.locations.cache_dir)
        # When many calls find it stale at once, one rebuilds it and the others wait for that.
        with _core.Lock(f"{self.locations.cache_dir}/lock", _REBUILD_WAIT):
            if stored := _core.Database.open(self.locations):
                return stored
            from dcg.database import rebuild

            return rebuild(self.locations)

    def check(self, command: str, *, shell: Shell = "bash", explain: bool = False) -> Verdict:
        """With `explain`, the verdict also lists every invocation."""
        analysis = self.database.analyse(command, self.cwd, read_calls, shells=[shell], invocations=explain)
        subject = Subject(self.database, command, self.cwd, [shell])
        return self._judge(analysis, subject, Exemptions(), self._losses())

    def check_tool(
        self, name: str, arguments: Mapping[str, object] | str | None = None, *, explain: bool = False
    ) -> Verdict:
        """Judge a call of an MCP tool. `name` may hold the server's, and `arguments` may be JSON."""
        import json

        given = arguments if isinstance(arguments, str) else json.dumps(dict(arguments or {}))
        return self.check(tool_calls.written(name, given), shell=tool_calls.SHELL, explain=explain)

    def check_many(
        self,
        commands: Iterable[str],
        *,
        shell: Shell | Sequence[str] = "bash",
        cwd: str | None = None,
        project: str | None = None,
        bulk: Bulk | None = None,
    ) -> list[Verdict]:
        """A verdict for each command, in order. Files and repositories are taken not to change meanwhile.

        Several shells mean each of them. `cwd` is where the commands run and `project` where their agent
        was started, if those are not the guard's own folder.
        """
        commands, cwd, bulk = list(commands), cwd or self.cwd, bulk or Bulk(self)
        shells = [shell] if isinstance(shell, str) else shell
        verdicts = [ALLOWED] * len(commands)

        def judge(index: int, found: _core.Analysis) -> None:
            subject = Subject(self.database, commands[index], cwd, shells, project=project)
            subject.runs_here_now = not bulk.is_past
            verdicts[index] = self._judge(found, subject, bulk.exemptions, bulk.losses, bulk.may_match)

        self.database.analyse_many(commands, cwd, read_calls, judge, shells=shells, project=project)
        return verdicts

    def check_call(self, call: _core.Call, *, remember: bool = True) -> Verdict:
        """With `remember` the call is live: its turn counts, and the gate may allow it alone next time."""
        analysis = self.database.analyse_call(call, read_calls)
        if remember:
            self._store_readings(analysis.new_readings)
        exemptions = Exemptions()
        subject = self._subject_of(call)
        if remember and not call.is_probe and not call.is_remote:
            gate = _core.Turn(self.locations, call)
            turns = Turns(self.database, self.settings, self.locations.state_dir, gate.folder)
            subject.turn = turns.known(gate)
        verdict = self._judge(analysis, subject, exemptions, self._losses())
        ordinary = sum(ruling.is_excused_by("ordinary") for ruling in verdict.excused)
        is_ordinary = ordinary == len(analysis.findings)
        # The gate cannot see what unread code changes, and so could not save it.
        is_plain = all(
            not _is_code(one.invocation) or (one.target and one.target.kind in ("cache", "build"))
            for one in analysis.changes
        )
        if remember and is_ordinary and not analysis.rests_on_target and exemptions.git.is_lasting:
            # A whole command's record names each path that was looked at, and any word may be one.
            as_typed = is_plain and not self._holds_secret(subject.command)
            with IfPossible():
                self.database.remember(
                    self.locations, call, analysis, exemptions.git.stamps, exemptions.searched, as_typed
                )
        return verdict

    def check_started(self, call: _core.Call) -> Verdict:
        """For a call that may have done its damage by now, and would then be measured to lose nothing."""
        analysis = self.database.analyse_call(call, read_calls)
        subject = self._subject_of(call)
        return self._unmeasured(self._rulings(analysis, subject), analysis, subject, Exemptions())

    def _subject_of(self, call: _core.Call) -> Subject:
        return Subject(self.database, call.command or "", call.cwd, call.shells, call)

    def _store_readings(self, readings: Sequence[_core.Reading]) -> None:
        """One that holds a secret is not stored."""
        for reading in readings:
            if not self._holds_secret("\n".join(reading.texts)):
                with IfPossible():
                    reading.store()

    def _holds_secret(self, text: str) -> bool:
        return mask(text, self.database) != text

    def check_review(self, analysis: _core.Analysis, subject: Subject, exemptions: Exemptions) -> Verdict:
        """For text from a file. It runs some other day, and not as an agent: today's losses say nothing."""
        subject.runs_here_now = False
        rulings = self._rulings(analysis, subject)
        rulings = [r for r in rulings if r.rule.enforces != "self" and r.rule.confirm != "repository"]
        return self._unmeasured(rulings, analysis, subject, exemptions)

    def _unmeasured(
        self, rulings: list[Ruling], analysis: _core.Analysis, subject: Subject, exemptions: Exemptions
    ) -> Verdict:
        rulings = confirmed(rulings, subject, self._losses())
        self._excuse(rulings, subject, exemptions)
        return Verdict(rulings, analysis, subject)

    def rule(self, rule_id: str) -> Rule | None:
        return self._rules.get(rule_id)

    @property
    def profile(self) -> str:
        """The `[agents]` table that applies to the agent."""
        return next((name for name in (self.agent, "unknown") if name in self.settings["agents"]), "default")

    def _losses(self) -> Losses:
        return Losses(self.database, self.settings, self.locations.state_dir)

    def _judge(
        self,
        analysis: _core.Analysis,
        subject: Subject,
        exemptions: Exemptions,
        losses: Losses,
        may_match: MayMatch | None = None,
    ) -> Verdict:
        rulings = confirmed(self._rulings(analysis, subject), subject, losses, may_match)
        risk = Risk(losses, subject)
        exemptions.prepare(ruling.finding for ruling in rulings)
        self._excuse(rulings, subject, exemptions, risk)
        risk.weigh(rulings)
        return Verdict(rulings, analysis, subject, risk, lambda *other: self._judge_beside(subject, *other))

    def _judge_beside(self, first: Subject, command: str, shell: str) -> Verdict:
        cwd, project = first.cwd, first.project
        analysis = self.database.analyse(command, cwd, read_calls, shells=[shell], project=project)
        subject = Subject(self.database, command, cwd, [shell], project=project)
        subject.runs_here_now = first.runs_here_now
        return self._judge(analysis, subject, Exemptions(), self._losses())

    def _excuse(
        self, rulings: list[Ruling], subject: Subject, exemptions: Exemptions, risk: Risk | None = None
    ) -> None:
        for ruling in rulings:
            ruling.excuse = throwaway_excuse(ruling, self.settings) or exemptions.excuse(ruling, risk)
        if floor := self.settings["floor"]:
            managed.apply_allowlists(self.settings, floor, self.profile, rulings, subject)
        elif rulings and self.settings["allowlist"]:
            from dcg.policy.excuse import allowlist

            allowlist.apply(self.settings, self.profile, rulings, subject)

    def _rulings(self, analysis: _core.Analysis, subject: Subject) -> list[Ruling]:
        return self._rules.rulings(analysis, subject, self.profile, is_subagent=self.is_subagent)


class Bulk:
    """What several calls of `check_many` share: git's answers, and a quick test of free-text patterns."""

    def __init__(self, guard: Guard, may_match: MayMatch | None = None, *, is_past: bool = False) -> None:
        self.is_past = is_past
        """Whether the commands have run already, under variables and client config that are not known."""
        self.exemptions = Exemptions()
        self.losses = guard._losses()
        self.may_match = may_match


def _is_code(invocation: _core.Invocation) -> bool:
    language, colon, _ = invocation.program.partition(":")
    return bool(colon) and language not in ("dcg", "powershell", "cmd", "mcp", "tool")


def check(command: str, cwd: Folder | None = None, *, shell: Shell = "bash") -> Verdict:
    """Judge a command as the hook would in `cwd`. Nothing is run, and nothing is recorded."""
    return Guard(cwd).check(command, shell=shell)


def check_tool(
    name: str, arguments: Mapping[str, object] | str | None = None, cwd: Folder | None = None
) -> Verdict:
    """Judge a call of an MCP tool as the hook would in `cwd`."""
    return Guard(cwd).check_tool(name, arguments)


def check_many(commands: Iterable[str], cwd: Folder | None = None, *, shell: Shell = "bash") -> list[Verdict]:
    """Judge many commands at once, on every core."""
    return Guard(cwd).check_many(commands, shell=shell)
