"""From rulings to threats, and the questions that policy asks about them. Denials wait for all of this.

Measuring changes nothing, takes no lock, uses no network, and runs no hook, filter or fsmonitor.
"""

from __future__ import annotations

import time

from dcg.errors import DcgError
from dcg.files import real_path
from dcg.git import GitTimeout
from dcg.recovery import OutOfReach
from dcg.recovery.measure.base import GitCall, NoTarget, Threat
from dcg.recovery.measure.loss import Loss

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg import _core
    from dcg.model.ruling import Ruling
    from dcg.recovery.measure.base import Others
    from dcg.recovery.measure.survey import Survey

SECONDS = 5.0
"""For all that decides a verdict. The gate gives Python 8 seconds."""
_LONGEST_MS = 2000


def group(rulings: Sequence[Ruling]) -> list[list[Ruling]]:
    """The rulings on one invocation that share a threat, in the order of running."""
    measured = {ruling.finding.invocation.index for ruling in rulings if ruling.rule.loss}
    groups: dict[object, list[Ruling]] = {}
    for ruling in sorted(rulings, key=lambda ruling: ruling.finding.invocation.index):
        invocation, target, kind = ruling.finding.invocation, ruling.finding.target, ruling.rule.loss
        # A ban or a stricter twin of a rule adds no loss of its own to an invocation that has one.
        if kind or target or invocation.index not in measured:
            key = invocation.index, invocation.directory, kind, target and target.effect.removesuffix("-tree")
            groups.setdefault(key, []).append(ruling)
    return list(groups.values())


def threat_of(rulings: Sequence[Ruling], survey: Survey, others: Others) -> Threat:
    """The threat of one of the lists that `group` gives. Only the module that it needs is imported."""
    finding, kind = rulings[0].finding, rulings[0].rule.loss
    if finding.invocation.host != "local":
        raise OutOfReach("it runs on another machine or in a container")
    if kind is None:
        raise OutOfReach("a snapshot cannot hold what it changes")
    if kind == "files":
        from dcg.recovery.measure.files import Files

        return Files([ruling.finding for ruling in rulings], survey)
    if kind == "linked-worktree" and finding.invocation.program.startswith("tool:"):
        from dcg.recovery.measure.worktrees import AgentsWorktree

        return AgentsWorktree(finding.invocation, survey)
    call = GitCall(
        finding.invocation,
        survey,
        others,
        is_whole=not finding.invocation.has("--ours", "--theirs", "--force-create"),
    )
    if kind == "untracked":
        from dcg.recovery.measure.files import Untracked

        return Untracked(call)
    if kind == "stash":
        from dcg.recovery.measure.stashes import Stashes

        return Stashes(call)
    if kind == "linked-worktree":
        from dcg.recovery.measure.worktrees import LinkedWorktree

        return LinkedWorktree(call)
    if kind == "push":
        from dcg.recovery.measure.pushes import Push

        return Push(call)
    if kind == "branch" and call.command not in ("checkout", "switch"):
        from dcg.recovery.measure.branches import read
    else:
        from dcg.recovery.measure.discard_commands import read
    return read(call)


def replaces_index_entries(step: _core.Invocation) -> bool:
    """Whether git does so on its way to something else, as `git commit -a` does."""
    if step.program != "git" or not step.operands or step.has("--dry-run"):
        return False
    command, *paths = step.operands
    if command == "commit":
        return bool(paths) or step.has("--all", "--pathspec-from-file")
    return command in ("update-index", "read-tree") or (command == "rm" and step.has("--cached"))


class Measuring:
    """The questions about one command. In doubt, each answers no."""

    def __init__(self, survey: Survey, others: Others) -> None:
        self._survey = survey
        self._others = others
        self._threats: dict[tuple[Ruling, ...], Threat] = {}
        self.deadline = time.monotonic() + SECONDS

    def threat(self, rulings: Sequence[Ruling]) -> Threat:
        self._survey.clock.deadline = self.deadline
        return self._threat(rulings)

    def _threat(self, rulings: Sequence[Ruling]) -> Threat:
        if (key := tuple(rulings)) not in self._threats:
            self._threats[key] = threat_of(rulings, self._survey, self._others)
        return self._threats[key]

    def of_files(self, changes: list[_core.Finding]) -> Threat:
        from dcg.recovery.measure.files import Files

        return Files(changes, self._survey)

    def of_ordinary(self, invocation: _core.Invocation) -> Threat:
        """The threat of a git command that breaks no rule, and may lose something all the same."""
        from dcg.git import line
        from dcg.recovery.measure import branches, discard_commands, discards

        if replaces_index_entries(invocation):
            return discards.StagedDrafts(GitCall(invocation, self._survey, self._others, is_whole=False))
        is_add = line.subcommand(invocation) in ("add", "stage")
        call = GitCall(invocation, self._survey, self._others, is_whole=not is_add)
        if call.command == "update-ref" and not (call.operands and call.repo.resolve(call.operands[0])):
            raise NoTarget("it makes a new ref")
        if is_add or call.command in ("reset", "restore"):
            return (
                discard_commands.read(call) if line.rewrites_history(invocation) else discards.Unstaging(call)
            )
        if call.command not in ("checkout", "switch", "rm"):
            return branches.read(call)
        if call.command != "rm" and not call.repo.resolve(call.operands[0]):
            raise NoTarget("it makes a new branch")
        threat = discard_commands.read(call)
        if call.command != "rm" and call.repo.branch() and not threat.overwrites_untracked():
            raise NoTarget("it leaves nothing behind")
        return threat

    def loses_nothing(self, ruling: Ruling, earlier: Sequence[_core.Invocation] = ()) -> bool:
        """`earlier` is given for a routine command. Raises GitError if git gives no answer."""
        try:
            threat = self.threat([ruling])
            return not (earlier and threat.is_spoilt_by(earlier)) and threat.is_nothing()
        except NoTarget:
            return "routine" in ruling.rule.excuses
        except (OutOfReach, OSError):
            return False

    def is_saved(self, root: str) -> bool:
        """Whether a whole repository or worktree holds no unsaved work. Raises GitError too."""
        from dcg.recovery.measure.worktrees import WorkingCopy

        self._survey.clock.deadline = self.deadline
        repo = self._survey.repo_at(root)
        return (
            repo is not None and repo.root == real_path(root) and WorkingCopy(repo, self._survey).is_nothing()
        )

    def is_small(self, rulings: Sequence[Ruling]) -> bool:
        try:
            return all(self.threat(part).is_small() for part in group(rulings))
        except (DcgError, OSError):
            return False

    def paths_at_stake(self, rulings: Sequence[Ruling]) -> list[str]:
        paths = []
        for part in group(rulings):
            try:
                paths += self.threat(part).paths_at_stake()
            except (DcgError, OSError):
                continue
        return paths

    def lossless(self, rulings: Sequence[Ruling]) -> list[list[str]] | None:
        try:
            return self.threat(rulings).lossless()
        except (DcgError, OSError):
            return None

    def loss(self, rulings: Sequence[Ruling], seconds: float | None = None) -> Loss:
        """Its description has a short time limit of its own, on which no verdict depends."""
        loss, survey = Loss(), self._survey
        survey.clock.deadline = time.monotonic() + (
            seconds or min(survey.settings["measure_ms"], _LONGEST_MS) / 1000
        )
        for part in group(rulings):
            try:
                self._threat(part).describe(loss)
            except GitTimeout:
                loss.was_cut_short, loss.is_whole = True, False
            except (DcgError, OSError):
                loss.is_whole = False
        return loss
