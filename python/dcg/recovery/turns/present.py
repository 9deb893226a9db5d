"""What a review compares a turn with. It is looked up once, however many turns are reviewed together."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from dcg.git.repo import Clock, Repo
from dcg.recovery.turns.checkpoint import Checkpointing

if TYPE_CHECKING:
    from dcg import _core
    from dcg.model.settings import Settings
    from dcg.recovery.snapshot.scope import Entry
    from dcg.recovery.snapshot.store import Store


class Present:
    def __init__(self, database: _core.Database, settings: Settings, store: Store) -> None:
        self.database = database
        self.settings = settings
        self.store = store
        self.clock = Clock()
        self.repo_at = cache(lambda folder: Repo.around(folder, self.clock))
        self.survey = cache(self._survey)

    def _survey(self, root: str) -> tuple[dict[str, Entry], list[str]]:
        """A project's unsaved files, and the roots of its repositories."""
        checkpointing = Checkpointing(self.database, self.settings, self.store.state_dir, root)
        return checkpointing.survey(), checkpointing.roots
