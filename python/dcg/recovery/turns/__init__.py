"""Turns. Each begins with a checkpoint of the unsaved work, and ends with a review of what became of it."""

from __future__ import annotations

import os
import time

from dcg import _core, disk
from dcg.errors import DcgError, cause_of
from dcg.files import IfPossible, holds, real_path, remove_tree
from dcg.records import read_record, remove_record, write_record
from dcg.recovery.turns.state import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg.model.settings import Settings
    from dcg.recovery.snapshot.store import Store

_LOCK_WAIT = 5.0
_IDLE_DAYS = 7
_PAUSE_NS = _core.PAUSE_SECONDS * 10**9


class Turns:
    """The turns of one conversation."""

    def __init__(
        self,
        database: _core.Database,
        settings: Settings,
        state_dir: str,
        folder: str,
        agent: str | None = None,
    ) -> None:
        self._agent = agent
        self._database = database
        self._settings = settings
        self._state_dir = state_dir
        self._folder = folder
        self._announcement = os.path.join(folder, "next.json")
        self._scheduled = os.path.join(folder, "scheduled.json")

    @property
    def store(self) -> Store:
        from dcg.recovery.snapshot.store import Store

        return Store(self._state_dir, self._settings["recovery"])

    def lock(self, wait: float = _LOCK_WAIT) -> _core.Lock:
        return _core.Lock(os.path.join(self._folder, "lock"), wait)

    def ready(self, gate: _core.Turn) -> Turn:
        """The present turn, whose checkpoint is complete or has been given up on."""
        if gate.needs_checkpoint():
            with IfPossible():
                gate.make_folder()
            # The gate has already waited for a checkpoint that a prompt began.
            announced = disk.look(self._announcement)
            wait = 0.1 if announced and abs(time.time() - announced.st_mtime) >= _LOCK_WAIT else _LOCK_WAIT
            with self.lock(wait) as is_held, IfPossible():
                if gate.needs_checkpoint():
                    if not os.path.exists(self._announcement):
                        gate.announce(is_prompted=False)
                    self.begin(is_alone=is_held)
        turn = Turn.read(self._folder)
        return turn if turn and not turn.is_over else Turn(self._folder, gate.project(), time.time_ns())

    def known(self, gate: _core.Turn) -> Turn | None:
        """The present turn, if this conversation's prompts are known. A finished task can begin one too."""
        # On Windows a call can come before the first prompt's checkpoint has begun.
        announced, turn = read_record(self._announcement), Turn.read(self._folder)
        has_spoken = (turn and turn.spoke) or (announced and announced["is_prompted"])
        if has_spoken and (announced or gate.needs_checkpoint()):
            turn = self.ready(gate)
        return turn if turn and turn.spoke else None

    def begin(self, *, is_alone: bool = True) -> None:
        """Take the checkpoint that was announced. Unless `is_alone`, another process is stuck at it."""
        announced = read_record(self._announcement)
        if announced is None:
            remove_record(self._announcement)
            return
        began = os.stat(self._announcement).st_mtime_ns
        turn = Turn(
            self._folder, real_path(announced["project"]), began, is_prompted=announced["is_prompted"]
        )
        last = Turn.read(self._folder)
        if not is_alone:
            turn.news = self._once(turn, {"slow": "dcg took no checkpoint of this turn: it took too long."})
        if turn.is_prompted:
            turn.release()
        if last:
            turn.strays, turn.spoke = last.strays, turn.spoke or last.spoke
        gaps = self._take_checkpoint(turn, last) if is_alone else [turn.root]
        # Whoever gave up on this checkpoint has let commands run since.
        if os.path.exists(self._announcement) and os.stat(self._announcement).st_mtime_ns == began:
            with IfPossible():
                _core.Coverage.write(self._folder, turn.root, list(turn.manifest.files), gaps)
                turn.write()
            remove_record(self._announcement)

    def _take_checkpoint(self, turn: Turn, last: Turn | None) -> list[str]:
        """Gives the paths that it leaves out."""
        from dcg.recovery.turns.checkpoint import Checkpointing
        from dcg.recovery.turns.past import Past

        is_on = self._settings["recovery"]["checkpoints"]
        checkpointing = (
            Checkpointing(self._database, self._settings, self._state_dir, turn.root) if is_on else None
        )
        earlier = last or Turn(self._folder)
        try:
            if checkpointing:
                turn.checkpoint = checkpointing.take(self.store, earlier.manifest, earlier.began, turn).path
                turn.news = self._once(turn, checkpointing.gaps())
        except (OSError, DcgError) as error:
            turn.news = self._once(turn, {"failed": f"dcg could take no checkpoint of {turn.root}: {error}"})
        if last and not last.is_over:
            # Its end was not announced, so all that is known of that is its last call.
            last_call = last.last_call()
            last.news += self._close(last, last_call + _PAUSE_NS)
            last.ended = last_call
        if last:
            with IfPossible():
                Past(turn).add(last)
        turn.news = [*(last.news if last else []), *turn.news]
        return list(checkpointing.uncovered) if checkpointing and turn.checkpoint else [turn.root]

    def _once(self, turn: Turn, sentences: dict[str, str]) -> list[str]:
        """The sentences, by cause, that the user has not yet been told about this project."""
        new = []
        for cause, sentence in sentences.items():
            name = _core.digest(os.fsencode(f"{turn.root} {cause}"))[:16]
            try:
                write_record(os.path.join(self._state_dir, "told", f"{name}.json"), {}, keep_existing=True)
            except OSError as error:
                if isinstance(error, FileExistsError):
                    continue
            new.append(sentence)
        return new

    def expect(self, scheduled: list[str]) -> None:
        """The digests of prompts that the model has scheduled. With any, the gate hands prompts over."""
        with IfPossible():
            if scheduled:
                write_record(self._scheduled, {"prompts": scheduled})
            else:
                remove_record(self._scheduled)

    def is_expected(self, digest: str) -> bool:
        return digest in (read_record(self._scheduled) or {}).get("prompts", ())

    def end(self, *, can_tell: bool) -> list[str]:
        """What the user is to be told. If they cannot be now, it is kept for the next turn too."""
        with self.lock():
            turn = Turn.read(self._folder)
            if turn is None:
                return self._why_none_began()
            news = self._why_none_began() if turn.is_over else [*turn.news, *self._close(turn)]
            turn.news = [] if can_tell else news or turn.news
            with IfPossible():
                turn.write()
        return news

    def _why_none_began(self) -> list[str]:
        """A turn that could not be written down has left no word of why, so writing is tried again."""
        try:
            if os.path.exists(self._state_dir):
                write_record(trial := os.path.join(self._state_dir, "turns-trial"), {})
                remove_record(trial)
        except OSError as error:
            why = cause_of(error)
            return [f"dcg could take no checkpoint, since it cannot write to {self._state_dir}: {why}."]
        return []

    def _close(self, turn: Turn, until_ns: int | None = None) -> list[str]:
        from dcg.recovery.turns.present import Present
        from dcg.recovery.turns.review import Review

        turn.is_over, turn.ended = True, time.time_ns()
        try:
            line = Review(turn, Present(self._database, self._settings, self.store), self._agent).run(
                until_ns
            )
        except (OSError, DcgError) as error:
            return self._once(turn, {"review": f"dcg could not check the last turn for lost work: {error}"})
        remove_tree(os.path.join(self._folder, "aside"))
        return [line] if line else []

    def forget(self, paths: list[str]) -> int:
        """Remove every copy, in any conversation. Gives the number of snapshots that held one."""
        from dcg.recovery.snapshot.forgetting import forget
        from dcg.recovery.snapshot.migration import migrate
        from dcg.recovery.turns import aside

        migrate(self.store)
        for folder in folders(self._state_dir):
            aside.remove(folder, paths)
        return forget(self.store, paths)

    def tidy(self) -> None:
        """Upkeep that no command should wait for: migrating, pruning and dropping idle conversations."""
        from dcg.recovery.snapshot.migration import migrate
        from dcg.recovery.snapshot.pruning import prune

        with IfPossible():
            migrate(self.store)
            prune(self.store, wait=1)
            for folder in folders(self._state_dir):
                if os.path.getmtime(folder) < time.time() - _IDLE_DAYS * 86400:
                    remove_tree(folder)


def folders(state_dir: str) -> list[str]:
    """The state folder of each conversation."""
    top = os.path.join(state_dir, "turns")
    return [os.path.join(top, name) for name in sorted(os.listdir(top))] if os.path.isdir(top) else []


def review_open(database: _core.Database, settings: Settings, state_dir: str, cwd: str) -> None:
    """Bring the losses of the turns that are going on here up to date."""
    from dcg.recovery.snapshot.store import Store
    from dcg.recovery.turns.present import Present
    from dcg.recovery.turns.review import Review

    present = Present(database, settings, Store(state_dir, settings["recovery"], keeps_labels=True))
    for folder in folders(state_dir):
        turn = Turn.read(folder)
        if turn and not turn.is_over and (holds(turn.root, cwd) or holds(cwd, turn.root)):
            Review(turn, present).run(turn.last_call() + _PAUSE_NS)
