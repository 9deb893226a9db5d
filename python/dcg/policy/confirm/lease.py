"""`git push --force-with-lease`. A lease holds after any fetch, so it does not show what was seen."""

from __future__ import annotations

from dcg.display import counted, quoted
from dcg.git import GitError, line
from dcg.git.checkout import WorkingTree
from dcg.git.pushing import Pushed, remote_name
from dcg.git.repo import BRANCHES, TAGS, Repo, matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg import _core
    from dcg.model.ruling import Ruling
    from dcg.policy.subject import Subject
    from dcg.recovery.measure.survey import Survey

_CHECK = "--force-if-includes"


def removes_commits(ruling: Ruling, subject: Subject, survey: Survey) -> bool:
    invocation, protected = ruling.finding.invocation, survey.protected_branches
    earlier = subject.before(invocation)
    tree = WorkingTree(invocation, earlier)
    repo = survey.repo_at(tree.repository.root) if tree.repository else None
    if repo is None:
        names = [remote_name(word.rpartition(":")[2].removeprefix("+")) for word in invocation.operands[2:]]
        return any(matches(pattern, name) for pattern in protected for name in names)
    # An earlier command of the batch may have left its deadline.
    survey.clock.deadline = None
    try:
        for branch in sorted(tree.branches()):
            push = _Push(invocation, repo, branch, earlier, protected)
            if not (fault := push.fault()):
                continue
            if push.needs_only_a_check:
                ruling.reason = fault
                ruling.advice = (
                    f"Add `{_CHECK}` to the push. git then refuses only if there are such commits."
                )
                ruling.mended_line = _with_check(invocation, subject.command)
            else:
                ruling.reason += f" {fault}"
            return True
    except GitError as error:
        ruling.reason += f" git could not say what it would remove: {error}."
        return True
    return False


def _with_check(push: _core.Invocation, command: str) -> str | None:
    """The whole line, since the push alone would skip the fetch and whatever follows that."""
    for word, span in zip(push.argv, push.word_spans, strict=False):
        if span and word.startswith("--force-w") and command[span[0] - 1 : span[1]] == f" {word}":
            return f"{command[: span[1]]} {_CHECK}{command[span[1] :]}"
    return None


class _Push:
    def __init__(
        self,
        invocation: _core.Invocation,
        repo: Repo,
        branch: str,
        earlier: Sequence[_core.Invocation],
        protected: list[str],
    ) -> None:
        self._invocation, self._repo, self._branch, self._earlier = invocation, repo, branch, earlier
        self._pushed = Pushed(invocation, repo, branch, earlier)
        self._protected = protected
        self.needs_only_a_check = False
        """Whether `--force-if-includes` would make it safe."""

    def fault(self) -> str | None:
        for name, source in self._pushed.sources.items():
            source = self._branch if source in ("HEAD", "@") else source
            if fault := self._fault(name, source or ""):
                return fault
        return None

    def _fault(self, name: str, source: str) -> str | None:
        repo, tracking, shown = self._repo, self._pushed.tracking(name), quoted(name)
        expected = self._expected(name)
        tip = repo.resolve(expected) if expected else repo.refs().get(tracking)
        new = tip and (repo.resolve(source) or (repo.resolve("HEAD") if source == self._branch else None))
        is_fetched = not expected and any(self._fetches_unseen(step, name) for step in self._earlier)
        if tracking in repo.main_refs(self._protected) or any(matches(p, name) for p in self._protected):
            if is_fetched or (tip and any(map(line.rewrites_history, self._earlier))):
                return f"After the parts before it, it could remove commits from the protected {shown}."
            removed = repo.commits(tip, [new] if new else []) if tip else []
            return f"{shown} is protected." if removed else None
        if self._invocation.has(_CHECK) and not expected:
            return None
        if tip and not any(self._takes_in(step, name) for step in self._earlier):
            held = [*filter(None, [new]), *self._reflog(source), *self._reflog(BRANCHES + name)]
            if unseen := repo.commits(tip, held):
                return f"The local branch never held {counted(len(unseen), 'commit')} of {shown}."
        self.needs_only_a_check = is_fetched
        return (
            f"The fetch before it renews the lease, so dcg cannot know whether the push would remove commits "
            f"that someone else has added to {shown}."
            if is_fetched
            else None
        )

    def _expected(self, name: str) -> str | None:
        """The commit in `--force-with-lease=NAME:COMMIT`."""
        leases = (value.partition(":") for value in self._invocation.values("--force-with-lease"))
        names = (name, name.removeprefix(TAGS))
        return next((commit for ref, _, commit in leases if commit and remote_name(ref) in names), None)

    def _fetches_unseen(self, step: _core.Invocation, name: str) -> bool:
        later = [other for other in self._earlier if other.index >= step.index]
        return line.fetches(step, self._pushed.remote, name) and not any(
            self._takes_in(s, name) for s in later
        )

    def _takes_in(self, step: _core.Invocation, name: str) -> bool:
        """Whether it brings the remote's branch into the local one, and must succeed for the push to run."""
        command, words, remote = line.subcommand(step), step.operands[1:], self._pushed.remote
        if command not in ("pull", "rebase", "merge") or not self._invocation.needs_success_of(step):
            return False
        is_upstream = self._repo.full_name(f"{self._branch}@{{upstream}}") == self._pushed.tracking(name)
        if command == "pull":
            return words == [remote, name] or (is_upstream and words in ([], [remote]))
        return words == [f"{remote}/{name}"] or (is_upstream and words in ([], ["@{u}"], ["@{upstream}"]))

    def _reflog(self, ref: str) -> list[str]:
        is_there = ref and self._repo.resolve(ref)
        return self._repo.lines("rev-list", "--walk-reflogs", ref, "--", ok=(0, 128)) if is_there else []
