"""Which of the work that was saved in a turn is now lost: deleted, or most of its unsaved content gone.

A small edit, a reformatting, a renaming, a commit, a stash, a switch of branch and a rebuild are no losses.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from dcg import disk
from dcg._core import key_of
from dcg.display import quoted
from dcg.errors import DcgError
from dcg.files import holds
from dcg.git import split, tracked
from dcg.git.repo import BRANCHES, EVERYTHING, Repo, short_name
from dcg.portable import exact
from dcg.recovery import sqlite
from dcg.recovery.snapshot.manifest import Manifest
from dcg.recovery.snapshot.scope import ABSENT, FILE, LINK, PARENT, Entry
from dcg.recovery.turns import likeness
from dcg.recovery.turns.versions import NewVersions, read

if TYPE_CHECKING:
    from collections.abc import Callable

    from dcg.recovery.snapshot.manifest import RepositoryRecord
    from dcg.recovery.turns.present import Present

_MOST_FILES_OF_A_COMMIT = 100


class LostWork:
    """`manifest` gathers what would bring them back, and `clauses` says what they are."""

    def __init__(
        self,
        before: Manifest,
        root: str,
        present: Present,
        files_now: Callable[[], dict[str, Entry]],
    ) -> None:
        self._before = before
        self._root = root
        self._store = present.store
        self._clock = present.clock
        self._files_now = files_now
        found = (present.repo_at(part["root"]) for part in before.repositories)
        roots = {part["root"] for part in before.repositories}
        self._repos = {repo.root: repo for repo in found if repo and repo.root in roots}
        self.manifest = Manifest()
        self.clauses: list[str] = []
        self.beyond_saving: list[str] = []

    @cached_property
    def _new(self) -> NewVersions:
        return NewVersions(self._before, self._files_now(), self._repos, self._store.objects)

    def check_file(self, path: str, saved: dict[str, Entry], *, is_thorough: bool = True) -> bool:
        """Add the file if it is lost. Unless `is_thorough`, other files are not searched for its content."""
        entry, now = saved[path], Entry.of(path, disk.look(path))
        if entry.kind not in (FILE, LINK) or not entry.size or path.endswith(sqlite.COMPANIONS):
            return False
        family = {one: saved[one] for one in (path, *(path + log for log in sqlite.LOGS)) if one in saved}
        log_now = Entry.of(f"{path}-wal", disk.look(f"{path}-wal"))
        if now.stamp == entry.stamp and log_now.stamp == saved.get(f"{path}-wal", Entry(ABSENT)).stamp:
            return False
        try:
            verb = self._fate(path, family, now, is_thorough=is_thorough)
        except (DcgError, PermissionError):
            # With no time left, no answer from git or an unreadable file, only what is plain to see counts.
            verb = "deleted" if now.kind == ABSENT else "overwritten" if 2 * now.size < entry.size else None
        if verb:
            self.manifest.files |= family
            folder = path
            while folder != (folder := os.path.dirname(folder)):
                self.manifest.files |= (
                    {folder: saved[folder]} if saved.get(folder, entry).kind == PARENT else {}
                )
            self.clauses.append(f"{quoted(disk.shown(path, self._root))} ({verb})")
        return bool(verb)

    def add_displaced(self, saved: dict[str, Entry]) -> None:
        """Work that was moved into a lost file goes back too, or the undo would overwrite it."""
        if not (replaced := list(self.manifest.files)):
            return
        moved = [path for path, entry in saved.items() if entry.kind == FILE and _has_changed(path, entry)]
        with suppress(DcgError, OSError):
            for lost in replaced:
                now = Entry.of(lost, disk.look(lost))
                content = read(lost) if now.kind == FILE and now.size <= likeness.LARGEST else None
                for path in moved if content else ():
                    if path not in self.manifest.files and self._is_only_in(content, path, saved[path]):
                        self.manifest.files[path] = saved[path]
                        replaced.append(path)

    def _is_only_in(self, content: bytes | None, path: str, entry: Entry) -> bool:
        self._clock.check()
        if entry.size > likeness.LARGEST:
            return False
        old, base = self._store.objects.read(entry.blob), self._committed(path, entry.base)
        is_there = not likeness.is_mostly_gone(old, base, None, likeness.pieces(content or b""))
        return is_there and likeness.is_mostly_gone(old, base, read(path))

    def _fate(self, path: str, family: dict[str, Entry], now: Entry, *, is_thorough: bool) -> str | None:
        entry, objects = family[path], self._store.objects
        if not objects.has(entry.blob):
            return None
        self._clock.check()
        verb = "overwritten" if now.kind in (FILE, LINK) else "deleted"
        if now.kind == FILE and objects.start(entry.blob, len(sqlite.MAGIC)) == sqlite.MAGIC:
            return self._rows_lost(path, family)
        if max(entry.size, now.size) > likeness.LARGEST or entry.kind == LINK:
            is_gone = now.kind == ABSENT or (entry.kind == FILE and 2 * now.size < entry.size)
            return verb if is_gone and not self._new.holds_exactly(entry) else None
        if now.kind == ABSENT and self._new.has_other_packing(path):
            return None
        old, content = objects.read(entry.blob), read(path)
        if content is None and now.kind == FILE:
            raise DcgError(f"cannot read {path}")
        base = self._committed(path, entry.base) if entry.base else self._template(path, content)
        is_reverted = content is None or likeness.is_checkout_of(content, base)
        is_gone = likeness.is_mostly_gone(old, base, content) or (
            old != base and is_reverted and _differs(old, base)
        )
        if not is_gone or self._new.holds_exactly(entry):
            return None
        return verb if not is_thorough or not self._lives_on(path, old, base, content) else None

    def _lives_on(self, path: str, old: bytes, base: bytes, content: bytes | None) -> bool:
        if any(v != base and not likeness.is_mostly_gone(old, base, v) for v in self._new.committed_as(path)):
            return True
        has_words = bool(likeness.pieces(old) - likeness.pieces(base))
        return has_words and not likeness.is_mostly_gone(old, base, content, self._new.added_besides(path))

    def _committed(self, path: str, oid: str) -> bytes:
        repos = [repo for root, repo in self._repos.items() if oid and path.startswith(root)]
        return (max(repos, key=lambda repo: len(repo.root)).blob(oid) or b"") if repos else b""

    def _template(self, path: str, content: bytes | None) -> bytes:
        """After `cp .env.example .env`, the work in `.env` was all that it had over the example."""
        key, folder = key_of(content or b""), os.path.dirname(path)
        is_copy = any(e.blob == key and other != path for other, e in self._before.files.items())
        for part in self._before.repositories if content and not is_copy else ():
            repo, head = self._repos.get(part["root"]), part.get("head")
            if repo and head and holds(repo.root, folder):
                listing = repo.ask("ls-tree", f"{head}:{disk.name_in(repo.root, folder)}", ok=(0, 128))
                is_copy |= key.encode() in listing
        return content if content and is_copy else b""

    def _rows_lost(self, path: str, family: dict[str, Entry]) -> str | None:
        with tempfile.TemporaryDirectory(dir=self._store.folder) as folder:
            old, new = os.path.join(folder, "old"), os.path.join(folder, "new")
            for one, entry in family.items():
                if entry.blob:
                    self._store.objects.copy(entry.blob, old + one.removeprefix(path))
            for one in (path, *sqlite.logs_of(path)):
                shutil.copyfile(exact(one), new + one.removeprefix(path))
            before, after = sqlite.row_counts(old) or {}, sqlite.row_counts(new) or {}
        # A migration often renames a table, or copies it to a new one.
        largest_new = max((rows for table, rows in after.items() if table not in before), default=0)
        emptied = [table for table, rows in before.items() if 2 * after.get(table, largest_new) < rows]
        return f"most rows of {', '.join(map(quoted, emptied[:3]))}" if emptied else None

    def check_repositories(self, repositories_now: Callable[[], list[Repo]]) -> None:
        for part in self._before.repositories:
            try:
                if repo := self._repos.get(part["root"]):
                    self._check_repository(repo, part)
                elif (head := part.get("head")) and not any(one.resolve(head) for one in repositories_now()):
                    self._note_vanished(part)
            except DcgError:
                continue

    def _note_vanished(self, part: RepositoryRecord) -> None:
        name = f"the repository {quoted(disk.shown(part['root'], self._root))}"
        if "whole" in part:
            self.manifest.repositories.append(part)
            self.clauses.append(name)
        elif part["root"] == self._root or part.get("is_only_copy"):
            self.beyond_saving.append(f"{name} is gone, and no checkpoint holds its whole history.")

    def _check_repository(self, repo: Repo, part: RepositoryRecord) -> None:
        lost: RepositoryRecord = {**part, "index": {}, "intents": [], "moves": [], "stashes_at_stake": []}
        stashes, refs = {commit for commit, _ in repo.stashes()}, repo.refs()
        for commit, message in part["stashes"]:
            if commit not in stashes and self._is_work_gone(repo, part, commit, f"{commit}^1"):
                lost["stashes_at_stake"].append(commit)
                self.clauses.append(f"the stash {quoted(message)}")
        for (move,) in part["moves"]:
            tip, now = move["before"], refs.get(move["ref"])
            if tip and tip != now and self._is_work_gone(repo, part, tip, None):
                lost["moves"].append([move])
                self.clauses.append(f"commits of {quoted(short_name(move['ref']))}")
        index = tracked.Index(repo, EVERYTHING).entries(part["index"]) if part["index"] else {}
        for name, rows in part["index"].items():
            if len(rows) == 1 and rows != index[name] and self._is_staged_gone(repo, part, name, rows[0][2]):
                lost["index"][name] = rows
                self.clauses.append(f"what was staged of {quoted(name)}")
        if lost["index"] or lost["moves"] or lost["stashes_at_stake"]:
            self.manifest.repositories.append(lost)

    def _is_staged_gone(self, repo: Repo, part: RepositoryRecord, name: str, oid: str) -> bool:
        path = disk.path_in(repo.root, name)
        on_disk = self._before.files.get(path, Entry(ABSENT))
        if oid not in part["blobs"] or name in part["intents"]:
            return False
        if on_disk.blob == part["blobs"][oid]:
            return path in self.manifest.files
        old, base = self._store.objects.read(part["blobs"][oid]), self._committed(path, on_disk.base)
        # Staging the file as it then stood replaces an earlier draft of it, which is no loss.
        content = None if path in self.manifest.files else read(path)
        is_superseded = content is not None and not likeness.is_checkout_of(content, base)
        return not is_superseded and self._is_gone(path, old, base, oid)

    def _is_gone(self, path: str, old: bytes, base: bytes, oid: str, *, is_stash: bool = False) -> bool:
        content, saved = read(path), self._before.files.get(path)
        if is_stash and saved and not _has_changed(path, saved):
            # The file was left alone, so lacking the stash's work is no small edit of it.
            versions = b"\n".join([content or b"", *self._new.committed_as(path)])
            return likeness.is_mostly_gone(
                old, base, None, likeness.pieces(versions) + self._new.added_besides(path)
            )
        if not likeness.is_mostly_gone(old, base, content) or self._new.holds_exactly(
            Entry(FILE, size=len(old), blob=oid)
        ):
            return False
        return not self._lives_on(path, old, base, content)

    def _is_work_gone(self, repo: Repo, part: RepositoryRecord, tip: str, fork: str | None) -> bool:
        """Whether no ref reaches these commits, and most files that they changed have lost that change."""
        if not repo.resolve(tip):
            return True
        kept = [*repo.tips_besides([]), *filter(None, [repo.resolve("HEAD")])]
        stranded = repo.commits(tip, kept)
        if not stranded:
            return False
        fork = fork or repo.resolve(f"{stranded[-1].partition(' ')[0]}^")
        listing = ("diff-tree", "-r", "-z", "--name-only", "--diff-filter=AM", fork, tip) if fork else ()
        works = [
            (tip, name) for name in split(repo.ask(*(listing or ("ls-tree", "-r", "-z", "--name-only", tip))))
        ]
        is_stash = tip in part["stashes_at_stake"]
        if is_stash and repo.resolve(f"{tip}^3"):
            works += [
                (f"{tip}^3", name)
                for name in split(repo.ask("ls-tree", "-r", "-z", "--name-only", f"{tip}^3"))
            ]
        works = works[:_MOST_FILES_OF_A_COMMIT]
        others = [commit for ref, commit in repo.refs().items() if ref.startswith(BRANCHES)][:5]
        wanted = [f"{at}:{name}" for commit, name in works for at in (commit, fork, *others) if at]
        contents, gone = repo.blobs(wanted), 0
        for commit, name in works:
            old, base = contents.get(f"{commit}:{name}", b""), contents.get(f"{fork}:{name}", b"")
            is_on_a_branch = any(contents.get(f"{other}:{name}") == old for other in others)
            gone += not is_on_a_branch and self._is_gone(
                disk.path_in(repo.root, name), old, base, key_of(old), is_stash=is_stash
            )
        return 2 * gone > len(works)


def _has_changed(path: str, entry: Entry) -> bool:
    return Entry.of(path, disk.look(path)).stamp != entry.stamp


def _differs(old: bytes, base: bytes) -> bool:
    """An edit that only took words away has none of its own, and is work all the same."""
    return likeness.pieces(old) != likeness.pieces(base)
