"""Saving a project's unsaved work as a turn begins, within limits that no project can stretch."""

from __future__ import annotations

import errno
import os
import sys
import time

from dcg import _core, disk
from dcg.display import quoted, sized
from dcg.errors import DcgError, cause_of
from dcg.files import holds, real_path
from dcg.git import GitError, GitTimeout, status
from dcg.git.repo import BRANCHES, REMOTES, Clock, Move, Repo
from dcg.portable import exact
from dcg.recovery import OutOfReach, is_made_by_tools, sqlite
from dcg.recovery.snapshot.scope import ABSENT, FILE, FOLDER, LINK, Entry, Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg.model.settings import Settings
    from dcg.recovery.snapshot.capture import Writer
    from dcg.recovery.snapshot.manifest import Manifest, RepositoryRecord
    from dcg.recovery.snapshot.store import Snapshot, Store
    from dcg.recovery.turns.state import Turn

SECONDS = 4.0
"""The gate waits a second longer than this."""
_SECONDS_FOR_GIT = 2.5
_MOST_FILES = 20_000
_SMALL_REPOSITORY_KB = 20_000
# A file that changes again within one tick of the clock keeps its stamp.
_TICK_NS = 20_000_000
_EDITED, _UNTRACKED, _IGNORED = range(3)
_PROGRAMS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0")


class Checkpointing:
    def __init__(self, database: _core.Database, settings: Settings, state_dir: str, root: str) -> None:
        self._database = database
        self._settings = settings
        self._root = root
        self._home = real_path(os.path.expanduser("~"))
        self._state_dir = real_path(state_dir)
        self._started = time.monotonic()
        self._clock = Clock(self._started + _SECONDS_FOR_GIT)
        self._scope = Scope(state_dir, self._clock, limit=None)
        self._ranks: dict[str, int] = {}
        self._folders: list[tuple[str, int]] = []
        self._heads: dict[str, str | None] = {}
        self._whole: dict[str, str] = {}
        self._room = _MOST_FILES
        self.uncovered: dict[str, str] = {}
        """Each path that is left out, with why."""
        self._repo = self._ask_ahead(root)

    def _ask_ahead(self, root: str) -> Repo | None:
        """git works on its answers side by side, while the caller goes on."""
        repo = Repo.around(root, self._clock)
        if repo is None or repo.root != root:
            return None
        status.ask_ahead(repo)
        repo.ahead_about_refs(with_config=True)
        return repo

    @property
    def roots(self) -> list[str]:
        """Of the repositories that the survey found."""
        return list(self._scope.parts)

    def survey(self) -> dict[str, Entry]:
        """The unsaved files, none of them read yet."""
        self._add_folder(self._root, _UNTRACKED, self._repo)
        self._walk()
        return self._scope.files

    def take(self, store: Store, earlier: Manifest, earlier_began: int, turn: Turn) -> Snapshot:
        from dcg.recovery.snapshot.capture import Writer
        from dcg.recovery.snapshot.manifest import Manifest
        from dcg.recovery.snapshot.store import CHECKPOINT

        files = self.survey()
        for path in turn.strays:
            if (entry := Entry.of(path, disk.look(path))).kind == FILE:
                files[path], self._ranks[path] = entry, _UNTRACKED
        self._clock.deadline = self._started + SECONDS
        with store.lock():
            writer = Writer(self._scope, store.objects, self._settings["git_awareness"]["protected_branches"])
            room, failure = store.snapshot_limit, ""
            for path in sorted(files, key=lambda path: (self._ranks[path], files[path].size)):
                entry, known = files[path], earlier.files.get(path)
                is_same = known and known.stamp == entry.stamp and known.changed_at < earlier_began - _TICK_NS
                if (
                    known
                    and is_same
                    and not sqlite.logs_of(path)
                    and store.objects.has(known.blob, known.size)
                ):
                    entry.blob = known.blob
                try:
                    if entry.size > room:
                        raise OutOfReach(
                            f"it is over {sized(store.snapshot_limit)} (`recovery.max_snapshot_mb`)"
                        )
                    if failure and not entry.blob:
                        raise OutOfReach(failure)
                    writer.keep(path)
                    room -= entry.size
                except FileNotFoundError:
                    del files[path]
                except (DcgError, OSError) as error:
                    self.uncovered[path] = _cause(error)
                    failure = failure or ("" if _concerns_one_file(error) else _cause(error))
                    del files[path]
            self._scope.add_private_folders(self._root)
            packs = {name: key for part in earlier.repositories for name, key in part["packs"].items()}
            manifest = Manifest(files, self._repositories(writer, packs))
            return store.publish(
                manifest,
                {"cause": CHECKPOINT, "command": "", "places": [self._root], "session": turn.session},
            )

    def _repositories(self, writer: Writer, packs: dict[str, str]) -> list[RepositoryRecord]:
        records = []
        for root, part in self._scope.parts.items():
            try:
                record = writer.repository(part, packs)
                if root in self._whole:
                    record["whole"] = self._whole[root]
            except (DcgError, OSError) as error:
                self.uncovered[part.repo.git_dir] = _cause(error)
                part.objects, part.blobs = set(), set()
                record = writer.repository(part)
            record["head"], repo = self._heads[root], part.repo
            has_remote = any(ref.startswith(REMOTES) for ref in repo.refs())
            is_ahead = bool(part.stashes) or any(
                m.before in part.objects for (m,) in part.moves if m.ref != "HEAD"
            )
            record["is_only_copy"] = holds(root, repo.git_dir) and (is_ahead or not has_remote)
            records.append(record)
        return records

    def _add_folder(self, folder: str, rank: int, repo: Repo | None = None) -> None:
        if holds(self._state_dir, folder):
            return
        if not os.path.lexists(os.path.join(folder, ".git")) or not (repo := repo or self._ask_ahead(folder)):
            self._folders.append((folder, rank))
            return
        try:
            self._add_repository(repo)
        except GitError as error:
            # Its files are still worth saving, as those of any folder are.
            self._scope.parts.pop(repo.root, None)
            self.uncovered[repo.git_dir] = _cause(error)
            self._folders.append((folder, rank))

    def _add_repository(self, repo: Repo) -> None:
        found = status.Status(repo)
        self._add_refs(repo, found)
        for rank, names in (
            (_EDITED, list(found.edited)),
            (_UNTRACKED, found.untracked),
            (_IGNORED, found.ignored),
        ):
            self._add_paths([disk.path_in(repo.root, name.rstrip("/")) for name in names], rank)
        for name, base in found.edited.items():
            if entry := self._scope.files.get(disk.path_in(repo.root, name)):
                entry.base = base
        for name in found.index.submodules():
            if os.path.lexists(os.path.join(folder := disk.path_in(repo.root, name), ".git")):
                self._add_folder(folder, _UNTRACKED)

    def _add_refs(self, repo: Repo, found: status.Status) -> None:
        self._heads[repo.root] = head = repo.resolve("HEAD")
        part, refs = self._scope.part_for(repo), repo.refs()
        uses = self._database.uses_of([disk.path_in(repo.root, name) for name in found.staged], self._root)
        staged = [name for name, use in zip(found.staged, uses, strict=True) if use != "excluded"]
        part.add_index(found.index, staged)
        part.intents.update(found.intents)
        part.add_stashes([commit for commit, _ in repo.stashes()])
        for ref, commit in refs.items():
            if ref.startswith(BRANCHES):
                part.add_moves([Move(ref, commit, None, with_config=True)])
        if head and not repo.branch():
            part.add_moves([Move("HEAD", head, None)])
        # With no remote to build on, a copy of the main branch is the whole repository.
        pushed = {commit for ref, commit in refs.items() if ref.startswith(REMOTES)}
        main = repo.main_refs(self._settings["git_awareness"]["protected_branches"])
        is_inner = repo.root != self._root and holds(repo.root, repo.git_dir)
        if not pushed and is_inner and _is_small(repo):
            self._whole[repo.root] = repo.head() or ""
        trunk = set() if pushed or repo.root in self._whole else {refs[ref] for ref in main} or {head or ""}
        part.objects -= pushed | trunk
        part.trusts_remotes = True
        repo.branch_config("")

    def _add_paths(self, paths: list[str], rank: int) -> None:
        holds_home = holds(self._root, self._home)
        for path, use in zip(paths, self._database.uses_of(paths, self._root), strict=True):
            is_output = rank != _EDITED and is_made_by_tools(use, is_ignored=rank == _IGNORED)
            if use == "excluded" or is_output or path.endswith("-shm"):
                continue
            try:
                entry = Entry.of(path, disk.look(path))
                if entry.kind == FOLDER and holds_home and _is_hidden_in(self._home, path):
                    self.uncovered[path] = "the project is the home folder, whose hidden folders are left out"
                elif entry.kind == FOLDER:
                    self._add_folder(path, rank)
                elif _is_work(path, entry, rank):
                    self._scope.files[path], self._ranks[path] = entry, rank
            except (DcgError, OSError) as error:
                self.uncovered[path] = _cause(error)

    def _walk(self) -> None:
        """Level by level, so that one vast folder takes nothing from the files near the top."""
        for folder, rank in self._folders:
            try:
                self._clock.deadline = self._started + (_SECONDS_FOR_GIT + SECONDS) / 2
                self._clock.check()
                if folder != self._root and _is_kernels(folder):
                    raise OutOfReach("it is a mount that reports no storage, as /proc does")
                if folder == os.path.dirname(folder) and holds(folder, self._home):
                    raise OutOfReach("the project is the whole machine")
                names = [name for name in sorted(os.listdir(exact(folder))) if name != ".git"]
                if len(names) > self._room:
                    raise OutOfReach(f"the project has over {_MOST_FILES:,} files that git does not list")
            except (DcgError, OSError) as error:
                self.uncovered[folder] = _cause(error)
                continue
            self._room -= len(names)
            self._add_paths([os.path.join(folder, name) for name in names], rank)

    def gaps(self) -> dict[str, str]:
        """A sentence for each cause that left something out."""
        by_cause: dict[str, list[str]] = {}
        for path, cause in self.uncovered.items():
            by_cause.setdefault(cause, []).append(path)
        return {
            cause: f"dcg's checkpoints do not cover {quoted(disk.shown(paths[0], self._root))}"
            + (f" and {len(paths) - 1:,} more" if paths[1:] else "")
            + f": {cause}."
            for cause, paths in by_cause.items()
        }


def _is_hidden_in(folder: str, path: str) -> bool:
    return os.path.basename(path).startswith(".") and holds(folder, path)


def _is_kernels(folder: str) -> bool:
    """Reading a file of `/proc` or its kin may never end, wherever that is mounted."""
    return sys.platform != "win32" and os.path.ismount(folder) and os.statvfs(folder).f_blocks == 0


def _is_small(repo: Repo) -> bool:
    sizes = dict(row.split(": ") for row in repo.lines("count-objects", "-v") if row.startswith("size"))
    return sum(map(int, sizes.values())) <= _SMALL_REPOSITORY_KB


def _is_work(path: str, entry: Entry, rank: int) -> bool:
    """Deleting a tracked file is work too. A program that git ignores is build output."""
    if rank == _IGNORED and entry.kind == FILE and entry.mode & 0o100:
        with open(exact(path), "rb") as file:
            return file.read(4) not in _PROGRAMS
    return entry.kind in (FILE, LINK) or (entry.kind == ABSENT and rank == _EDITED)


def _concerns_one_file(error: Exception) -> bool:
    """A full disk or a passed deadline would fail all others too. Windows' rarer errors come as EINVAL."""
    return isinstance(error, OutOfReach | PermissionError) or getattr(error, "errno", 0) == errno.EINVAL


def _cause(error: Exception) -> str:
    if isinstance(error, GitTimeout):
        return f"saving it takes over {SECONDS:.0f} seconds"
    return cause_of(error)
