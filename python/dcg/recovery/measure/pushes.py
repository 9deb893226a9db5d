"""Force pushes and remote deletions, judged by the remote-tracking refs."""

from __future__ import annotations

from dcg.display import counted, quoted
from dcg.git.repo import BRANCHES, REMOTES, short_name
from dcg.recovery import OutOfReach
from dcg.recovery.measure.base import GitCall, Threat
from dcg.recovery.measure.branches import lost, on_no_branch
from dcg.recovery.measure.loss import Loss

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg.recovery.snapshot.scope import Scope


class Push(Threat):
    def __init__(self, call: GitCall) -> None:
        self._call = call

    def _updates(self) -> dict[str, str | None]:
        """The commit that each remote-tracking ref would get; None deletes it."""
        call, repo = self._call, self._call.repo
        refs, branch = repo.refs(), repo.branch() or ""
        remote, *refspecs = call.operands or [""]
        usual = repo.full_name("@{push}") or repo.full_name("@{upstream}") or ""
        remote = remote or short_name(usual).partition("/")[0] or "origin"
        there = f"{REMOTES}{remote}/"
        if call.has("--all", "--branches", "--mirror"):
            local = {there + short_name(ref): oid for ref, oid in refs.items() if ref.startswith(BRANCHES)}
            gone = [ref for ref in refs if ref.startswith(there) and call.has("--mirror", "--prune")]
            return {ref: local.get(ref) for ref in (*gone, *local)}
        if not refspecs:
            return {usual if usual.startswith(there) else there + short_name(branch): call.resolve("HEAD")}
        updates = {}
        for refspec in refspecs:
            source, _, target = refspec.removeprefix("+").partition(":")
            target = target or (branch if source in ("HEAD", "@") else source)
            deletes = call.has("--delete") or not source
            updates[there + target.removeprefix(BRANCHES)] = None if deletes else call.resolve(source)
        return updates

    def describe(self, loss: Loss) -> None:
        repo = self._call.repo
        refs, updates = repo.refs(), self._updates()
        for ref, commit in updates.items():
            if ref not in refs:
                continue
            name = quoted(short_name(ref))
            if commits := repo.commits(refs[ref], [commit] if commit else repo.tips_besides(list(updates))):
                what = f"remove {counted(len(commits), 'commit')} from {name}"
                what = what if commit else f"delete {name}, where {on_no_branch(commits)}"
                loss.add(f"{what} (as of the last fetch)", lost(commits))

    def add_to(self, scope: Scope) -> None:
        raise OutOfReach("it changes a remote repository")
