"""Bringing a snapshot back: plan what differs, snapshot that, then change it.

Every step replaces one thing at once, and planning again finds what is left. So an undo that was cut
short is finished by running it again.
"""

import os

from dcg import _core, disk
from dcg.errors import DcgError
from dcg.files import holds
from dcg.git.repo import Clock
from dcg.recovery.snapshot.capture import capture
from dcg.recovery.snapshot.scope import Scope
from dcg.recovery.snapshot.store import Label, Snapshot, Store
from dcg.recovery.undo.contents import Contents
from dcg.recovery.undo.files import FilePlan
from dcg.recovery.undo.repository import RepoPlan, find_repo

_LOCK_WAIT = 60


def find(store: Store, wanted: str | None, cwd: str) -> Snapshot:
    """The snapshot whose id starts with `wanted`, or else the newest that concerns `cwd`."""
    snapshots = store.snapshots()
    if wanted is None:
        newest = next((snapshot for snapshot in snapshots if _concerns(snapshot, cwd)), None)
        if newest is None:
            hint = "; `dcg undo --list` shows those of other folders" if snapshots else ""
            raise DcgError(f"there is no snapshot of this folder{hint}")
        wanted = newest.was_restoring() or newest.id
    found = [snapshot for snapshot in snapshots if wanted and snapshot.id.startswith(wanted.strip().lower())]
    if len(found) != 1:
        problem = "several snapshots have ids that start with" if found else "no snapshot has the id"
        raise DcgError(f"{problem} {wanted!r}; `dcg undo --list` shows them all")
    return found[0]


def _concerns(snapshot: Snapshot, cwd: str) -> bool:
    return any(holds(place, cwd) or holds(cwd, place) for place in snapshot.label()["places"])


def carry_out(snapshot: Snapshot, store: Store, protected: list[str]) -> Snapshot | None:
    """Gives the snapshot that undoes this undo, unless there was nothing to do."""
    with _core.Lock(f"{store.folder}.lock", _LOCK_WAIT) as is_held:
        if not is_held:
            raise DcgError(f"cannot lock {store.folder}.lock; is another undo running?")
        # Planned afresh: much may have changed since a plan was shown.
        plan = Undo(snapshot)
        present = plan.apply(store, protected) if plan.steps("") else None
        plan.finish(store)
    return present


class Undo:
    """A plan, made from the present state."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._label = snapshot.label()
        self._contents = contents = Contents(snapshot)
        self._repos: list[RepoPlan] = []
        self._notes: list[str] = []
        for record in contents.repositories:
            if repo := find_repo(record["root"]):
                self._repos.append(RepoPlan(repo, record, snapshot.id))
            elif record["pack"] or record["index"]:
                self._notes.append(f"{record['root']} is no repository now, so it gets files alone")
        self._files = FilePlan(contents, {path for plan in self._repos for path in plan.later_work})

    def steps(self, base: str) -> list[str]:
        """What would change, with paths shown from `base`."""
        return [*self._files.describe(base), *(line for plan in self._repos for line in plan.describe())]

    def notes(self, base: str) -> list[str]:
        """What is left as it is, and why."""
        kept = [
            f"{disk.shown(path, base)} has changed since, and stays as it is" for path in self._files.kept
        ]
        return [*self._notes, *kept, *(note for plan in self._repos for note in plan.notes)]

    def apply(self, store: Store, protected: list[str]) -> Snapshot:
        for plan in self._repos:
            plan.prepare(self._contents)
        scope = Scope(store.folder, Clock(), limit=None)
        self._files.add_present(scope)
        for plan in self._repos:
            plan.add_present(scope)
        label: Label = {
            "cause": "undo",
            "command": f"dcg undo {self.snapshot.id}",
            "places": self._label["places"],
        }
        try:
            present = capture(scope, store, label, protected, restoring=self.snapshot.id)
        except (OSError, DcgError) as error:
            raise DcgError(
                f"nothing was changed, as the present state could not be saved: {error}"
            ) from error
        try:
            self._files.apply(_draft_name(present))
            for plan in self._repos:
                plan.apply()
        except (OSError, DcgError) as error:
            raise DcgError(
                f"the undo stopped partway: {error}. Nothing is lost: `dcg undo {self.snapshot.id}` "
                f"finishes it, and `dcg undo {present.id}` takes it back"
            ) from error
        return present

    def finish(self, store: Store) -> None:
        """Close this attempt, and clear up after any that was killed."""
        for attempt in store.snapshots():
            if attempt.was_restoring() == self.snapshot.id:
                for folder in {os.path.dirname(path) for path in self._contents.files}:
                    if os.path.lexists(draft := os.path.join(folder, _draft_name(attempt))):
                        os.unlink(draft)
                attempt.mark_finished()
        store.prune()


def _draft_name(attempt: Snapshot) -> str:
    return f".dcg-undo-{attempt.id}"
