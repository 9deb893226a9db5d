"""How git reads the words of `push`."""

from __future__ import annotations

from dcg.git.repo import BRANCHES, REMOTES, short_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg import _core
    from dcg.git.repo import Repo


class Pushed:
    """`sources` has each of the remote's branches that would change, with the revision that it would get.

    None deletes it. `branch` is the short name of the one that is checked out by then.
    """

    def __init__(self, invocation: _core.Invocation, repo: Repo, branch: str) -> None:
        remote, *refspecs = [str(word) for word in invocation.operands[1:]] or [
            invocation.value("--repo") or ""
        ]
        usual = "" if remote and refspecs else _usual_target(repo, branch)
        self.remote = remote or usual.partition("/")[0] or "origin"
        self.sources: dict[str, str | None] = {}
        if invocation.has("--all", "--branches", "--mirror"):
            if invocation.has("--mirror", "--prune"):
                there = self.tracking("")
                self.sources = {ref.removeprefix(there): None for ref in repo.refs() if ref.startswith(there)}
            self.sources |= {short_name(ref): ref for ref in repo.refs() if ref.startswith(BRANCHES)}
        elif not refspecs:
            is_usual = usual.startswith(f"{self.remote}/")
            self.sources[usual.removeprefix(f"{self.remote}/") if is_usual else branch] = "HEAD"
        for refspec in refspecs:
            source, _, target = refspec.removeprefix("+").partition(":")
            target = target or (branch if source in ("HEAD", "@") else source)
            self.sources[target.removeprefix(BRANCHES)] = (
                None if invocation.has("--delete") else source or None
            )

    def tracking(self, branch: str) -> str:
        return f"{REMOTES}{self.remote}/{branch}"


def _usual_target(repo: Repo, branch: str) -> str:
    return short_name(repo.full_name(f"{branch}@{{push}}") or repo.full_name(f"{branch}@{{upstream}}") or "")
