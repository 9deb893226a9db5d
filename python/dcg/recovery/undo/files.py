"""Undoing what happened to files."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from dcg import disk, portable
from dcg.display import quoted
from dcg.errors import DcgError
from dcg.files import Draft
from dcg.portable import exact
from dcg.recovery import sqlite
from dcg.recovery.snapshot.objects import Objects
from dcg.recovery.snapshot.scope import ABSENT, FILE, FOLDER, LINK, PARENT, PIPE, Entry, Scope
from dcg.recovery.undo.contents import Contents

_FOLDERS = (FOLDER, PARENT)


class Step(NamedTuple):
    present: Entry
    wanted: Entry

    @property
    def must_clear(self) -> bool:
        """A rename replaces anything but a folder, with anything but a folder."""
        if self.present.kind == ABSENT:
            return False
        # To Windows, a junction or a link to a folder is a folder itself.
        if portable.WINDOWS and LINK in (self.present.kind, self.wanted.kind):
            return True
        return self.wanted.kind == ABSENT or (self.present.kind == FOLDER) != (self.wanted.kind in _FOLDERS)


class FilePlan:
    """Only the paths in the snapshot change. Of those, `later_work` stay."""

    def __init__(self, contents: Contents, later_work: set[str]) -> None:
        self._contents = contents
        self._steps: dict[str, Step] = {}
        self.kept: list[str] = []
        self._plan(later_work)
        self._clear_stale_logs()
        self._drop_needless_folders(later_work)
        for path in contents.claims:
            if path in self._steps and self._steps[path].present.kind != ABSENT:
                raise DcgError(f"another worktree now uses {os.path.dirname(path)}; remove that one first")

    def _plan(self, later_work: set[str]) -> None:
        files = self._contents.files
        skipped: set[str] = set()
        not_folders: set[str] = set()
        for path in sorted(files):
            wanted, parent = files[path], os.path.dirname(path)
            if parent in skipped:
                skipped.add(path)
                continue
            # Beneath a link, whatever is there belongs to some other place.
            present = Entry.of(path, None if parent in not_folders else disk.look(path))
            if present.kind != FOLDER:
                not_folders.add(path)
            is_repository = wanted.kind == FOLDER and os.path.basename(path) == ".git"
            if wanted.if_missing and present.kind != ABSENT:
                if present.kind != wanted.kind or (is_repository and os.path.exists(f"{path}/HEAD")):
                    skipped.add(path)
            elif not self._is_same(path, present, wanted):
                if path in later_work:
                    self.kept.append(path)
                    continue
                self._steps[path] = Step(present, wanted)
            if present.kind == FOLDER and not wanted.if_missing:
                if wanted.kind in (FILE, LINK, PIPE):
                    self._remove_strangers(path)
                elif is_repository:
                    # Two repositories' refs do not mix. Their objects do, and that keeps later commits.
                    self._remove_strangers(path, skip=(os.path.join(path, "objects"),))

    def _clear_stale_logs(self) -> None:
        """SQLite would apply a later log to the database that comes back, and ruin it."""
        files, steps = self._contents.files, self._steps
        for path, entry in files.items():
            if entry.if_missing or entry.kind != FILE:
                continue
            companions = [path + ending for ending in sqlite.COMPANIONS]
            strangers = [one for one in companions if one not in files and os.path.lexists(one)]
            has_news = any(not one.endswith("-shm") and os.path.getsize(one) for one in strangers)
            is_changed = has_news or any(one in steps for one in (path, *companions))
            if strangers and is_changed and self._contents.is_database(entry):
                steps |= {one: Step(Entry.of(one, disk.look(one)), Entry(ABSENT)) for one in strangers}

    def changes(self) -> dict[str, Step]:
        return dict(sorted(self._steps.items()))

    def check(self) -> None:
        for step in self._steps.values():
            if step.wanted.blob:
                self._contents.objects.check(step.wanted.blob)
        files = [path for path, step in self._steps.items() if step.present.kind == FILE]
        if held := portable.held_open(files):
            raise DcgError(
                f"nothing was changed, as another program has {', '.join(map(quoted, held))} open; "
                "close it and undo again, or name the other paths to bring back"
            )

    def _is_same(self, path: str, present: Entry, wanted: Entry) -> bool:
        if wanted.kind == PARENT:
            return present.kind == FOLDER
        if (present.kind, present.mode) != (wanted.kind, wanted.mode):
            return False
        try:
            return not wanted.blob or self._contents.is_at(path, wanted)
        except OSError:
            # A file that a program keeps to itself must not hold up the others for nothing.
            return present.stamp == wanted.stamp

    def _remove_strangers(self, top: str, skip: tuple[str, ...] = ()) -> None:
        for path, status in disk.walk(top, skip):
            if path not in self._contents.files:
                self._steps[path] = Step(Entry.of(path, status), Entry(ABSENT))

    def _drop_needless_folders(self, later_work: set[str]) -> None:
        """A folder that holds later work stays, and no parent is made for files that stay away."""
        steps, files = self._steps, self._contents.files
        if not any(step.wanted.kind in (PARENT, ABSENT) for step in steps.values()):
            return
        filled = {
            os.path.dirname(p) for p, entry in files.items() if entry.kind != PARENT and p not in later_work
        }
        for path in sorted(steps, reverse=True):
            step = steps[path]
            if step.wanted.kind == PARENT and path not in filled:
                del steps[path]
            elif step.wanted.kind != ABSENT:
                filled.add(os.path.dirname(path))
            elif step.present.kind == FOLDER:
                children = [os.path.join(path, name) for name in os.listdir(exact(path))]
                if not all(child in steps and steps[child].wanted.kind == ABSENT for child in children):
                    del steps[path]

    def describe(self, base: str) -> list[str]:
        lines = []
        parents = {os.path.dirname(path) for path in self._steps}
        for path, (present, wanted) in sorted(self._steps.items()):
            verb = "remove" if wanted.kind == ABSENT else "restore" if present.kind == ABSENT else "replace"
            is_folder = (present if wanted.kind == ABSENT else wanted).kind in _FOLDERS
            if not (is_folder and path in parents and verb != "replace"):
                lines.append(f"{verb} {disk.shown(path, base)}{'/' if is_folder else ''}")
        return lines

    def add_present(self, scope: Scope) -> None:
        for path, step in self._steps.items():
            scope.add(path, step.present)

    def apply(self, draft_name: str) -> None:
        steps = self._steps
        # HEAD comes last: until then git, and a second attempt, see no repository there.
        order = sorted(steps, key=lambda path: (_is_head(path, steps[path]), path))
        with _writable({os.path.dirname(path) for path in steps}):
            for path in reversed(order):
                if steps[path].must_clear:
                    (os.rmdir if steps[path].present.kind == FOLDER else portable.unlink)(exact(path))
            for path in order:
                wanted = steps[path].wanted
                if wanted.kind in _FOLDERS:
                    os.makedirs(exact(path), wanted.mode | stat.S_IRWXU, exist_ok=True)
                elif wanted.kind != ABSENT:
                    _put(path, wanted, self._contents.objects, draft_name)
        for path in reversed(order):
            if steps[path].wanted.kind in _FOLDERS:
                os.chmod(exact(path), steps[path].wanted.mode)


def _is_head(path: str, step: Step) -> bool:
    return step.wanted.kind == FILE and path.endswith(os.path.join(".git", "HEAD"))


@contextmanager
def _writable(folders: set[str]) -> Iterator[None]:
    locked = {
        folder: status.st_mode
        for folder in folders
        if (status := disk.look(folder)) and disk.is_folder(status) and not status.st_mode & stat.S_IWUSR
    }
    try:
        for folder, mode in locked.items():
            os.chmod(folder, mode | stat.S_IWUSR)
        yield
    finally:
        for folder, mode in locked.items():
            if disk.is_folder(disk.look(folder)):
                os.chmod(folder, mode)


def _put(path: str, entry: Entry, objects: Objects, draft_name: str) -> None:
    """Unlike `replace_file`, this replaces a link rather than what it points at."""
    os.makedirs(exact(os.path.dirname(path)), exist_ok=True)
    with Draft(path, name=draft_name) as draft:
        if entry.kind == LINK:
            portable.symlink(os.fsdecode(objects.read(entry.blob)), draft.path)
            return
        if sys.platform != "win32" and entry.kind == PIPE:
            os.mkfifo(draft.path)
        else:
            objects.copy(entry.blob, draft.path)
        os.chmod(draft.path, entry.mode)
