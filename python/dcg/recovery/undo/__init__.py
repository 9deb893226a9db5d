"""Bringing a snapshot back: plan what differs, snapshot that, then change it.

Every step replaces one thing at once, and planning again finds what is left. So an undo that was cut
short is finished by running it again.
"""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dcg import _core, disk, portable
from dcg.errors import DcgError
from dcg.files import holds
from dcg.git.repo import Clock
from dcg.recovery.snapshot.capture import capture
from dcg.recovery.snapshot.pruning import prune
from dcg.recovery.snapshot.scope import Scope
from dcg.recovery.snapshot.store import CHECKPOINT, LOST, OWN, SAVED, Snapshot, Store
from dcg.recovery.undo.contents import Contents
from dcg.recovery.undo.files import FilePlan
from dcg.recovery.undo.repository import RepoPlan, find_repo, make_again

if TYPE_CHECKING:
    from dcg.recovery.snapshot.manifest import RepositoryRecord
    from dcg.recovery.snapshot.store import Label

_LOCK_WAIT = 60
_ID_LENGTH = 8
_LOSSES_TRIED = 10


def choose(store: Store, words: list[str], cwd: str) -> "Undo":
    """From the words of `dcg undo [ID] [PATH...]`. A saved file's name is no ID, unless it is a whole one."""
    first = words[0].strip().lower() if words else ""
    is_id = bool(words) and set(first) <= set("0123456789abcdef")
    if is_id and len(first) < _ID_LENGTH:
        path = disk.located(os.path.join(cwd, words[0]))
        is_id = not any(Contents(one, [path]).files for one in store.readable() if _concerns(one, cwd))
    wanted = words[0] if is_id else None
    paths = [disk.located(os.path.join(cwd, word)) for word in words[wanted is not None :]]
    if wanted is None:
        return _newest_holding(store, paths) if paths else _last_loss(store, cwd)
    snapshot = _with_id(store, wanted)
    if paths and not Contents(snapshot, paths).files:
        raise DcgError(f"snapshot {snapshot.id} holds nothing at {disk.shown(paths[0], cwd)}")
    return Undo(snapshot, paths)


def _with_id(store: Store, start: str) -> Snapshot:
    found = [one for one in store.snapshots() if start and one.id.startswith(start.strip().lower())]
    if len(found) != 1:
        problem = "several snapshots have ids that start with" if found else "no snapshot has the id"
        raise DcgError(f"{problem} {start!r}; `dcg undo --list` shows them all")
    return found[0]


def _newest_holding(store: Store, paths: list[str]) -> "Undo":
    readable = store.readable()
    losses = [one for one in readable if one.label()["cause"] not in (CHECKPOINT, SAVED, "undo")]
    plans = (Undo(one, paths) for one in _distinct([*losses, *readable]) if Contents(one, paths).files)
    if newest := next((plan for plan in plans if plan.steps("")), None):
        return newest
    raise DcgError("no snapshot holds another version of that; `dcg undo --list` shows them all")


def _last_loss(store: Store, cwd: str) -> "Undo":
    """An undo that was cut short, or else the newest loss in `cwd` that has not been brought back."""
    here = [one for one in store.readable() if _concerns(one, cwd)]
    newest = None
    for snapshot in _distinct(
        _waiting([one for one in here if one.label()["cause"] not in (CHECKPOINT, SAVED)])
    ):
        if restoring := snapshot.label().get("restoring"):
            return Undo(_with_id(store, restoring), [])
        if (plan := Undo(snapshot, [])).steps(""):
            return plan
        newest = newest or plan
    if newest is None:
        hint = "; `dcg undo --list` shows those of other folders" if store.snapshots() else ""
        problem = "no loss is known here; `dcg undo --list` shows the checkpoints"
        raise DcgError(problem if here else f"there is no snapshot of this folder{hint}")
    return newest


def _waiting(snapshots: list[Snapshot]) -> list[Snapshot]:
    """Those that a plain `dcg undo` may mean, newest first."""
    causes = {one.id: one.label()["cause"] for one in snapshots}
    if snapshots and causes[snapshots[0].id] == "undo":
        undid = snapshots[0].label().get("undid")
        # The undo of a whole command is taken back by the next.
        if undid is None or causes.get(undid, LOST) not in (LOST, OWN):
            return snapshots[:1]
    undone: set[str] = set()
    for label in (one.label() for one in snapshots if one.id not in undone):
        undone.update([label.get("undid", "")] if "restoring" not in label else [])
    losses = [one for one in snapshots if one.label()["cause"] != "undo" or "restoring" in one.label()]
    waiting = [one for one in losses if one.id not in undone][:_LOSSES_TRIED]
    if losses and not waiting:
        raise DcgError("every loss here has been brought back; `dcg undo --list` shows all snapshots")
    return waiting


def _distinct(snapshots: list[Snapshot]) -> Iterator[Snapshot]:
    """Where one has nothing to bring back, its copies have nothing either."""
    seen = set()
    for snapshot in snapshots:
        label = snapshot.label()
        if (key := (*label["parts"], *label["places"], label.get("restoring"))) not in seen:
            seen.add(key)
            yield snapshot


def later_versions(store: Store, snapshot: Snapshot, base: str) -> list[str]:
    """A lost file comes back as the user left it, and the agent may have edited it before it went."""
    label = snapshot.label()
    notes: dict[str, str] = {}
    lost = snapshot.manifest().files if label["cause"] == LOST else {}
    for other in store.readable() if lost else ():
        if other.taken_ns < snapshot.taken_ns and other.label().get("session") == label.get("session"):
            if other.label()["cause"] == CHECKPOINT:
                break
            for path, entry in other.manifest().files.items():
                if path in lost and entry.blob != lost[path].blob:
                    name = disk.shown(path, base)
                    notes.setdefault(path, f"a later version of {name} is in snapshot {other.id}")
    return list(notes.values())


def _concerns(snapshot: Snapshot, cwd: str) -> bool:
    return any(holds(place, cwd) or holds(cwd, place) for place in snapshot.label()["places"])


def carry_out(snapshot: Snapshot, store: Store, protected: list[str], paths: list[str]) -> Snapshot | None:
    """Gives the snapshot that undoes this undo, unless there was nothing to do."""
    with _core.Lock(lock := os.path.join(store.folder, "undo.lock"), _LOCK_WAIT) as is_held:
        if not is_held:
            raise DcgError(f"cannot lock {lock}; is another undo running?")
        # Planned afresh: much may have changed since a plan was shown.
        with store.lock():
            plan = Undo(snapshot, paths)
            present = plan.apply(store, protected) if plan.steps("") else None
            plan.finish(store)
    prune(store)
    return present


class Undo:
    """A plan, made from the present state."""

    def __init__(self, snapshot: Snapshot, paths: list[str]) -> None:
        self.snapshot = snapshot
        self.paths = paths
        self._label = snapshot.label()
        self._contents = contents = Contents(snapshot, paths)
        self._repos: list[RepoPlan] = []
        self._notes: list[str] = []
        self._vanished: list[RepositoryRecord] = []
        for record in contents.repositories:
            if repo := find_repo(record["root"]):
                self._repos.append(RepoPlan(repo, record, snapshot.id))
            elif "whole" in record and record["moves"]:
                self._vanished.append(record)
            elif record["packs"] or record["index"]:
                self._notes.append(f"{record['root']} is no repository now, so it gets files alone")
        self._files = FilePlan(contents, {path for plan in self._repos for path in plan.later_work})

    def steps(self, base: str) -> list[str]:
        """What would change, with paths shown from `base`."""
        again = [f"restore the repository {disk.shown(one['root'], base)}" for one in self._vanished]
        return [
            *again,
            *self._files.describe(base),
            *(line for plan in self._repos for line in plan.describe()),
        ]

    def amounts(self) -> dict[str, int]:
        """How much would come back, by the nouns of `display.amounted`."""
        files = {path for path, step in self._files.changes().items() if step.wanted.blob}
        branches = sum(len(group) for record in self._vanished for group in record["moves"])
        return {
            "file": len(files.union(*(plan.staged_files() for plan in self._repos))),
            "branch": branches + sum(plan.count_branches() for plan in self._repos),
            "stash": sum(plan.count_stashes() for plan in self._repos),
        }

    def diff(self, base: str) -> list[str]:
        """From each file as it is to what it would become."""
        from dcg.recovery.undo.diff import file_diff

        objects, changes = self._contents.objects, self._files.changes().items()
        return [
            line for path, step in changes for line in file_diff(path, disk.shown(path, base), step, objects)
        ]

    def notes(self, base: str) -> list[str]:
        """What is left as it is, and why."""
        kept = [
            f"{disk.shown(path, base)} has changed since, and stays as it is" for path in self._files.kept
        ]
        return [*self._notes, *kept, *(note for plan in self._repos for note in plan.notes)]

    def apply(self, store: Store, protected: list[str]) -> Snapshot:
        self._files.check()
        for plan in self._repos:
            plan.prepare(self._contents)
        scope = Scope(store.state_dir, Clock(), limit=None)
        self._files.add_present(scope)
        for plan in self._repos:
            plan.add_present(scope)
        label: Label = {
            "cause": "undo",
            "command": f"dcg undo {self.snapshot.id}",
            "places": self._label["places"],
            "restoring": self.snapshot.id,
            "undid": "" if self.paths else self.snapshot.id,
        }
        try:
            present = capture(scope, store, label, protected)
        except (OSError, DcgError) as error:
            raise DcgError(
                f"nothing was changed, as the present state could not be saved: {error}"
            ) from error
        try:
            for plan in self._repos:
                plan.rewind(self._contents.files)
            self._files.apply(_draft_name(present))
            for plan in self._repos:
                plan.apply()
            for record in self._vanished:
                make_again(record, self._contents, self.snapshot.id)
        except (OSError, DcgError) as error:
            raise DcgError(
                f"the undo stopped partway: {error}. Nothing is lost: `dcg undo {self.snapshot.id}` "
                f"finishes it, and `dcg undo {present.id}` takes it back"
            ) from error
        return present

    def finish(self, store: Store) -> None:
        """Close this attempt, and clear up after any that was killed."""
        # The newest goes last: while it is open, the next `dcg undo` goes on and does not turn back.
        for attempt in reversed(store.readable()):
            if attempt.label().get("restoring") == self.snapshot.id:
                for folder in {os.path.dirname(path) for path in self._contents.files}:
                    if disk.look(draft := os.path.join(folder, _draft_name(attempt))):
                        portable.unlink(draft)
                label = attempt.label()
                del label["restoring"]
                attempt.rewrite(label)


def _draft_name(attempt: Snapshot) -> str:
    return f".dcg-undo-{attempt.id}"
