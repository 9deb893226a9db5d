"""Looking back on a turn: what was lost becomes a snapshot that `dcg undo` restores."""

from __future__ import annotations

import os
import time
from functools import cached_property
from typing import TYPE_CHECKING

from dcg import _core, disk
from dcg.display import listed
from dcg.errors import DcgError
from dcg.files import IfPossible
from dcg.git import tracked
from dcg.git.repo import Repo, named
from dcg.history.recorder import Recorder
from dcg.recovery import OUTPUT, sqlite
from dcg.recovery.snapshot.forgetting import forget
from dcg.recovery.snapshot.manifest import Manifest
from dcg.recovery.snapshot.scope import Entry
from dcg.recovery.snapshot.store import LOST, OWN, SAVED
from dcg.recovery.turns import aside
from dcg.recovery.turns.counting import uncounted
from dcg.recovery.turns.losses import LostWork
from dcg.recovery.turns.promised import promised_undos
from dcg.recovery.turns.undone import follow_undos

if TYPE_CHECKING:
    from dcg.recovery.snapshot.store import Label
    from dcg.recovery.turns.present import Present
    from dcg.recovery.turns.state import Turn

_SECONDS = 4.0


class Review:
    """It can be made again at any time: the same losses give the same snapshot."""

    def __init__(self, turn: Turn, present: Present, agent: str | None = None) -> None:
        self._turn = turn
        self._agent = agent
        self._present = present
        self._database = present.database
        self._store = present.store
        self._repo_at = present.repo_at
        self._users: dict[str, Entry] = {}
        self._own: dict[str, Entry] = {}
        self._first: dict[str, Entry] = {}
        self._told: set[str] = set()
        self._named = set(turn.strays)
        self._moved_to: list[str] = []
        self._files: dict[str, Entry] | None = None
        self._roots: list[str] = []

    def run(self, until_ns: int | None = None) -> str | None:
        """The line for the user, if their work was lost. Changes after `until_ns` are not the agent's."""
        self._present.clock.deadline = time.monotonic() + _SECONDS
        self._forget_erased()
        turn = self._turn
        with self._store.lock():
            self._collect()
            follow_undos(self._store, turn, self._users, self._own)
            own = self._losses()
            for path in self._own:
                own.check_file(path, self._own, is_thorough=False)
            self._publish(Manifest(self._first), SAVED)
            self._ways_back(own.manifest, OWN)
            lost, uses = self._losses(), self._database.uses_of(list(self._users), turn.root)
            for path, use in zip(self._users, uses, strict=True):
                is_output = use in OUTPUT and self._is_output(path)
                if not is_output and (until_ns is None or _changed_at(path) <= until_ns):
                    lost.check_file(path, self._users)
            if until_ns is None or _changed_at(os.path.join(turn.root, ".git")) <= until_ns:
                lost.check_repositories(self._repositories_now)
            lost.add_displaced(self._users)
            amounts = uncounted(lost.manifest, turn, self._store)
            ids = self._ways_back(lost.manifest, LOST)
        if ids and amounts:
            self._record(
                ids[0], f"The turn lost unsaved work, which dcg had saved: {listed(lost.clauses)}.", amounts
            )
        files = {path for path, entry in lost.manifest.files.items() if entry.blob}
        self._note_strays()
        lines = [f"dcg: {clause}" for clause in lost.beyond_saving]
        if ids and (lost.manifest.repositories or files - self._told):
            commands = " && ".join(f"dcg undo {one}" for one in ids)
            lines.append(f"dcg: unsaved work was lost: {listed(lost.clauses)}. To bring it back: {commands}")
        return "\n".join(lines) or None

    def _record(self, snapshot: str, words: str, amounts: dict[str, int]) -> None:
        history = Recorder(self._present.settings, self._store.state_dir, self._database)
        where = {"cwd": self._turn.root, "agent": self._agent}
        history.append(
            {"event": "saved", "snapshot": snapshot, **where, **history.stored_loss(words, amounts)}
        )

    def _ways_back(self, lost: Manifest, cause: str) -> list[str]:
        """A command's own snapshot undoes more than its losses, so no newer one is put in front of it."""
        return promised_undos(lost, self._turn, self._store) or [*filter(None, [self._publish(lost, cause)])]

    @cached_property
    def _arrived(self) -> dict[str, Entry]:
        """All that lies where the turn moved something."""
        return {path: Entry.of(path, status) for top in self._moved_to for path, status in disk.walk(top)}

    def _note_strays(self) -> None:
        turn = self._turn
        known = {entry.identity for entry in turn.manifest.files.values() if entry.blob}
        moved = [
            path for path, entry in self._arrived.items() if entry.identity in known and turn.covers(path)
        ]
        uses = self._database.uses_of(moved, turn.root)
        strays = [path for path, use in zip(moved, uses, strict=True) if use not in ("", "excluded")]
        turn.strays = sorted({*filter(os.path.lexists, turn.strays), *strays})

    def _is_output(self, path: str) -> bool:
        """A build replaces what it made, even where git does not ignore that."""
        if self._users[path].base or path in self._named or not self._turn.covers(path):
            return False
        repo = self._repo_at(folder := os.path.dirname(path))
        try:
            is_source = (
                repo and repo.root != folder and tracked.Index(repo, named([disk.name_in(repo.root, folder)]))
            )
        except DcgError:
            return True
        return not is_source

    def _forget_erased(self) -> None:
        erased = [copy.path for copy in aside.read(self._turn.folder, None) if copy.effect == aside.ERASED]
        files = self._turn.manifest.files
        gone = [p for p in erased if p not in files or Entry.of(p, disk.look(p)).stamp != files[p].stamp]
        if gone:
            aside.remove(self._turn.folder, gone)
            forget(self._store, gone)
            self._turn.manifest.files = {path: entry for path, entry in files.items() if path not in gone}

    def _collect(self) -> None:
        """The user's work as it first stood, and the agent's own at its fullest."""
        turn = self._turn
        self._users = dict(turn.manifest.files)
        saved = []
        for snapshot in reversed(self._store.readable(turn.began)):
            label = snapshot.label()
            if label.get("session") == turn.session and label["cause"] == OWN:
                # The checkpoint also holds what the agent made in earlier turns.
                gone = snapshot.manifest().files
                self._users = {p: entry for p, entry in self._users.items() if entry.base or p not in gone}
            if label.get("session") == turn.session and label["cause"] == SAVED and "users" in label:
                files, users = snapshot.manifest().files, set(label["users"])
                self._named |= users
                users |= {path + log for path in users for log in sqlite.LOGS}
                self._told |= users if label.get("is_told") else set()
                saved += [aside.Copy(path, "delete", entry, path in users) for path, entry in files.items()]
        copies = aside.read(turn.folder, self._store.objects)
        for copy in sorted([*copies, *saved], key=lambda copy: not copy.is_old):
            if copy.effect in (aside.MOVED_TO, aside.ERASED):
                self._moved_to += [copy.path] * (copy.effect == aside.MOVED_TO)
            elif copy.is_old:
                if copy.path not in self._users and not self._is_in_git(copy):
                    self._users[copy.path] = self._first[copy.path] = copy.entry
            elif copy.path not in self._users:
                self._first.setdefault(copy.path, copy.entry)
                versions = [copy.entry, self._own.get(copy.path, copy.entry)]
                self._own[copy.path] = max(versions, key=lambda entry: entry.size)

    def _is_in_git(self, copy: aside.Copy) -> bool:
        """The gate copies a file of another repository without asking."""
        repo = self._repo_at(os.path.dirname(copy.path))
        try:
            name = f"HEAD:{disk.name_in(repo.root, copy.path)}" if repo else ""
            base = repo.line("rev-parse", "-q", "--verify", name) if repo else None
        except DcgError:
            return False
        return base == copy.entry.blob

    def _losses(self) -> LostWork:
        return LostWork(self._turn.manifest, self._turn.root, self._present, self._files_now)

    def _files_now(self) -> dict[str, Entry]:
        if self._files is None:
            turn = self._turn
            unsaved, self._roots = self._present.survey(turn.root)
            self._files = dict(unsaved)
            # A file beyond the checkpoint may have been given a name that dcg could not work out.
            for folder in {os.path.dirname(path) for path in self._users if not turn.covers(path)}:
                with IfPossible():
                    beside = (os.path.join(folder, name) for name in os.listdir(folder))
                    found = {path: Entry.of(path, disk.look(path)) for path in beside}
                    self._files |= {path: one for path, one in found.items() if one.changed_at > turn.began}
            self._files |= self._arrived
        return self._files

    def _repositories_now(self) -> list[Repo]:
        self._files_now()
        roots = [*self._roots, *(root for top in self._moved_to for root in _core.repositories_within(top))]
        return [*filter(None, map(self._repo_at, roots))]

    def _publish(self, manifest: Manifest, cause: str) -> str | None:
        if not manifest.files and not manifest.repositories:
            return None
        turn = self._turn
        label: Label = {"cause": cause, "command": "", "places": [turn.root], "session": turn.session}
        return self._store.publish(manifest, label, once_for=f"{turn.session} {turn.began} {cause}").id


def _changed_at(path: str) -> int:
    """For a file that is gone, that is when its folder changed."""
    while (status := disk.look(path)) is None:
        path = os.path.dirname(path)
    return disk.changed_at(path, status)
