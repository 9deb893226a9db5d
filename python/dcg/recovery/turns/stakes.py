"""What an aimed command puts at stake in a turn: nothing, the agent's own work, or the user's."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from dcg import disk
from dcg.display import quoted
from dcg.git import line
from dcg.git.repo import STASH, Repo, short_name
from dcg.recovery.measure.files import Files
from dcg.recovery.measure.worktrees import WorkingCopy
from dcg.recovery.snapshot.scope import FILE, FOLDER, LINK, Entry, Scope
from dcg.recovery.turns.whose import Owners

if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg import _core
    from dcg.recovery.measure.base import Threat
    from dcg.recovery.measure.survey import Survey
    from dcg.recovery.snapshot.store import Store
    from dcg.recovery.turns.state import Turn


class Stakes:
    def __init__(self, turn: Turn, survey: Survey, store: Store) -> None:
        self._turn = turn
        self._survey = survey
        self._state_dir = store.state_dir
        self._owners = Owners(turn, survey, store.objects)
        self.needless: set[str] = set()
        """What need not be saved of the agent's own."""

    def weigh(self, threat: Threat, earlier: Sequence[_core.Invocation]) -> str | bool:
        """Names the user's work. With none, it says whether the agent has any. Raises DcgError in doubt."""
        scope = Scope(self._state_dir, self._survey.clock, limit=None, is_needless=self._is_made_by_tools)
        threat.add_to(scope)
        if scope.obstacle:
            return "what the same command moves there"
        stashed = _stashing_in(earlier, self._survey)
        own = []
        for path, use in self._files(scope):
            owner = self._owners.of_file(path, use, scope.files)
            repo = self._survey.repo_at(os.path.dirname(path))
            if owner == "user" and repo in stashed and repo and self._is_edited(repo, path):
                continue
            if owner == "user":
                return quoted(disk.shown(path, self._turn.root))
            own += [path] * (owner == "agent")
            if isinstance(threat, Files) and (owner == "nobody" or use == "excluded"):
                self.needless.add(path)
        if own and (moved := self._owners.moved_into(own)):
            return f"what was in {quoted(disk.shown(moved, self._turn.root))}"
        has_commits = False
        for repo, ref, commits in threat.commits_at_stake():
            if (owner := self._owners.of_commits(repo, commits, ref)) == "user":
                return "what the stash holds" if ref == STASH else f"commits of {quoted(short_name(ref))}"
            has_commits |= owner == "agent"
        if (repo := threat.repo) and self._may_bring_users_work(repo, threat, earlier):
            return "what an earlier part of the command may bring there"
        return bool(own) or has_commits

    def _files(self, scope: Scope) -> list[tuple[str, str]]:
        """Each with its use."""
        files = {path for path, entry in scope.files.items() if entry.kind in (FILE, LINK)}
        files |= {disk.path_in(root, name) for root, part in scope.parts.items() for name in part.index}
        paths = sorted(files)
        return list(zip(paths, self._survey.database.uses_of(paths, self._turn.root), strict=True))

    def _is_made_by_tools(self, path: str, entry: Entry) -> bool:
        """A new cache or clone can be vast, and is not walked."""
        if entry.kind != FOLDER or not self._turn.saw_born(path):
            return False
        is_needless = self._survey.database.uses_of([path], self._turn.root)[0] == "cache"
        if is_needless and self._owners.is_any_missing:
            return False
        if not is_needless and os.path.isdir(os.path.join(path, ".git")):
            repo = self._survey.repo_at(path)
            is_needless = repo is not None and WorkingCopy(repo, self._survey).is_nothing()
        self.needless.update([path] * is_needless)
        return is_needless

    def _is_edited(self, repo: Repo, path: str) -> bool:
        return disk.name_in(repo.root, path) in self._owners.status(repo).edited

    def _may_bring_users_work(self, repo: Repo, threat: Threat, earlier: Sequence[_core.Invocation]) -> bool:
        """By unpacking a stash or commit, by committing or stashing edits, or by renaming a branch."""
        takes_refs = threat.takes_refs
        for step in earlier:
            command, action = line.subcommand(step), step.operands[1:2]
            if line.renames_ref(step) if takes_refs else line.rewrites_history(step):
                return True
            if not takes_refs and command == "stash" and line.exposes_edits(step) and repo.stashes():
                return True
            stashes = command == "stash" and action not in (["list"], ["show"], ["drop"], ["apply"])
            if (line.makes_commits(step) or stashes) if takes_refs else line.exposes_edits(step):
                status = self._owners.status(repo)
                names = [*status.edited, *status.untracked] if takes_refs else status.staged
                paths = (disk.path_in(repo.root, name) for name in names)
                if any(path in self._turn.manifest.files or not self._turn.covers(path) for path in paths):
                    return True
        return False


def _stashing_in(earlier: Sequence[_core.Invocation], survey: Survey) -> list[Repo | None]:
    """The repositories whose edits an earlier part has put in a stash."""
    if any(map(line.exposes_edits, earlier)) or any(
        step.operands[:2] == ["stash", "apply"] for step in earlier
    ):
        return []
    return [survey.repo_at(step.directory) for step in earlier if step.directory and line.stashes_all(step)]
