"""Writing a scope into the store. Bytes are kept as they are, past every conversion."""

from __future__ import annotations

import os

from dcg import _core, disk
from dcg.git.repo import REMOTES, SYMBOLIC, revisions
from dcg.portable import exact
from dcg.recovery import sqlite
from dcg.recovery.snapshot.manifest import Manifest
from dcg.recovery.snapshot.scope import FILE, LARGE, LINK, Entry, RepoPart, Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from dcg.recovery.snapshot.manifest import RepositoryRecord
    from dcg.recovery.snapshot.objects import Objects
    from dcg.recovery.snapshot.store import Label, Snapshot, Store

_ATTEMPTS = 5


def capture(scope: Scope, store: Store, label: Label, protected: list[str]) -> Snapshot:
    """Raises OSError or DcgError."""
    with store.lock():
        writer = Writer(scope, store.objects, protected)
        for path in list(scope.files):
            writer.keep(path)
        manifest = Manifest(scope.files, [writer.repository(part) for part in scope.parts.values()])
        manifest.claims = scope.claims
        return store.publish(manifest, label)


class Writer:
    def __init__(self, scope: Scope, objects: Objects, protected: list[str]) -> None:
        self._scope = scope
        self._objects = objects
        self._protected = protected

    def keep(self, path: str) -> None:
        """Give the scope's entry its content. A SQLite file is kept in step with its log."""
        files = self._scope.files
        entry = files[path]
        if entry.kind not in (FILE, LINK) or (entry.blob and set(sqlite.logs_of(path)) <= files.keys()):
            return
        for _ in range(_ATTEMPTS):
            entry.blob = self._content(path, entry)
            logs = sqlite.logs_of(path) if entry.kind == FILE else []
            for log in logs:
                files[log] = kept = Entry.of(log, disk.look(log))
                kept.blob = self._content(log, kept) if kept.kind == FILE else ""
            # A log that has only grown meanwhile still fits. One that was folded into the file does not.
            if not logs or (now := Entry.of(path, disk.look(path))).stamp == entry.stamp:
                return
            entry = files[path] = now

    def _content(self, path: str, entry: Entry) -> str:
        self._scope.clock.check()
        if entry.kind == LINK:
            return self._objects.add(os.fsencode(os.readlink(exact(path))))
        if entry.size > LARGE:
            is_going = path in self._scope.going
            if key := self._objects.share(path, may_link=is_going):
                return key
            self._scope.count(entry.size if is_going else 0)
        key, entry.size = self._objects.add_file(path)
        return key

    def repository(self, part: RepoPart, earlier: Mapping[str, str] | None = None) -> RepositoryRecord:
        """`earlier` has packs that may serve again."""
        repo, packs = part.repo, {}
        stashes = part.objects & {commit for commit, _ in repo.stashes()} if part.stashes else set()
        for tips in filter(None, (stashes, part.objects - stashes)):
            name = _core.digest(repr(sorted(tips)).encode())[:16]
            key = (earlier or {}).get(name)
            if key is None or not self._objects.has(key):
                request = revisions(sorted(tips), self._lasting(part))
                content = repo.ask("pack-objects", "-q", "--revs", "--stdout", "--window=0", input=request)
                self._scope.count(len(content))
                key = self._objects.add(content)
            packs[name] = key
        missing = [oid for oid in sorted(part.blobs) if not self._objects.has(oid)]
        blobs = {oid: oid for oid in sorted(part.blobs)}
        for oid, content in repo.blobs(missing).items():
            self._scope.count(len(content))
            blobs[oid] = self._objects.add(content)
        return {
            "root": repo.root,
            "index": dict(sorted(part.index.items())),
            "intents": sorted(part.intents),
            "unedited": self._scope.left_to_git(part),
            "moves": [
                [
                    {
                        "ref": move.ref,
                        "before": move.before,
                        "after": move.after,
                        "config": repo.branch_config(move.ref) if move.with_config else None,
                    }
                    for move in group
                ]
                for group in part.moves
            ],
            "stashes_at_stake": part.stashes,
            "stashes": repo.stashes() if part.stashes else [],
            "packs": packs,
            "blobs": blobs,
        }

    def _lasting(self, part: RepoPart) -> list[str]:
        """Commits whose history need not be copied. Other topic branches do not count: they go too."""
        repo = part.repo
        moves = [move for group in part.moves for move in group if move.before in part.objects]
        leaving = [move.ref for move in moves]
        lasting = repo.main_refs(self._protected)
        lasting += [ref for ref in repo.refs() if ref.startswith(REMOTES) and part.trusts_remotes]
        staying = [repo.refs()[ref] for ref in lasting if ref not in leaving]
        landing = [move.after for move in moves if move.after and not move.after.startswith(SYMBOLIC)]
        return [*(staying or repo.tips_besides(leaving)), *landing]
