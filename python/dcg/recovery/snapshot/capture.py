"""Writing a scope into the store. Bytes go to `git fast-import` as they are, past every conversion."""

import json
import os
import time

from dcg.display import counted, listed
from dcg.files import replace_file
from dcg.git.repo import SYMBOLIC, revisions
from dcg.recovery.snapshot import store
from dcg.recovery.snapshot.scope import FILE, LINK, RepoPart, Scope
from dcg.recovery.snapshot.store import Label, RepositoryRecord, Snapshot, Store

BATCH_BYTES = 32_000_000


def capture(
    scope: Scope, into: Store, label: Label, protected: list[str], restoring: str | None = None
) -> Snapshot:
    """Raises OSError or DcgError, and then leaves nothing behind."""
    draft = into.new_draft()
    try:
        replace_file(os.path.join(draft, "HEAD"), f"{SYMBOLIC}{store.BRANCH}\n".encode())
        writer = _Writer(draft, scope)
        manifest = {
            "version": store.FORMAT,
            "repositories": [_repository(part, writer, scope, protected) for part in scope.parts.values()],
            "files": {path: _file(path, scope, writer) for path in sorted(scope.files)},
            "claims": sorted(scope.claims),
        }
        # In a fixed order, so that equal states make equal trees.
        writer.add(json.dumps(manifest, sort_keys=True).encode(), store.MANIFEST)
        writer.flush()
        places = list(dict.fromkeys([*label["places"], *scope.parts]))
        stored = {"version": store.FORMAT, **label, "places": places, "holds": _summary(scope)}
        replace_file(os.path.join(draft, store.LABEL), json.dumps(stored).encode())
        if restoring:
            replace_file(os.path.join(draft, store.UNFINISHED), restoring.encode())
        return into.publish(draft)
    finally:
        if os.path.exists(draft):
            store.remove(draft)


class _Writer:
    """Adds blobs to the snapshot's tree, one commit for each batch, so that memory stays bounded."""

    def __init__(self, draft: str, scope: Scope) -> None:
        self._draft = draft
        self._clock = scope.clock
        self._pending: list[bytes] = []
        self._pending_size = 0
        self._count = 0
        self._parent = ""

    def _next_name(self) -> str:
        # Real paths could not be used: a tree may not hold `.git`. Small trees keep the import linear.
        self._count += 1
        return f"blobs/{self._count >> 8}/{self._count}"

    def add(self, content: bytes, name: str = "") -> str:
        name = name or self._next_name()
        self._pending += [f"M 100644 inline {name}\ndata {len(content)}\n".encode(), content, b"\n"]
        self._pending_size += len(content)
        if self._pending_size > BATCH_BYTES:
            self.flush()
        return name

    def add_file(self, path: str, size: int) -> str:
        self._clock.check()
        if size <= BATCH_BYTES:
            with open(path, "rb") as file:
                return self.add(file.read())
        name = self._next_name()
        oid = self._git("hash-object", "-w", "--no-filters", "--", path).decode().strip()
        self._pending.append(f"M 100644 {oid} {name}\n".encode())
        return name

    def flush(self) -> None:
        if self._pending:
            header = (
                f"commit {store.BRANCH}\ncommitter dcg <> {int(time.time())} +0000\ndata 0\n{self._parent}"
            )
            stream = b"".join([header.encode(), *self._pending, b"done\n"])
            self._pending, self._pending_size, self._parent = [], 0, f"from {store.BRANCH}^0\n"
            self._git("fast-import", "--quiet", "--done", "--big-file-threshold=1", input=stream)

    def _git(self, *args: str, input: bytes = b"") -> bytes:
        return store.ask(self._draft, *args, input=input, deadline=self._clock.deadline)


def _file(path: str, scope: Scope, writer: _Writer) -> dict[str, object]:
    entry = scope.files[path]
    record: dict[str, object] = {
        "kind": entry.kind,
        "mode": entry.mode,
        "size": entry.size,
        "if_missing": entry.if_missing,
    }
    if entry.kind == FILE:
        record["blob"] = writer.add_file(path, entry.size)
    elif entry.kind == LINK:
        record["blob"] = writer.add(os.fsencode(os.readlink(path)))
    return record


def _repository(part: RepoPart, writer: _Writer, scope: Scope, protected: list[str]) -> RepositoryRecord:
    repo, pack = part.repo, None
    if part.objects:
        request = revisions(sorted(part.objects), _lasting(part, protected))
        content = repo.ask("pack-objects", "-q", "--revs", "--stdout", "--window=0", input=request)
        scope.count(len(content))
        pack = writer.add(content)
    return {
        "root": repo.root,
        "index": part.index,
        "intents": sorted(part.intents),
        "unedited": part.unedited,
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
        "pack": pack,
    }


def _lasting(part: RepoPart, protected: list[str]) -> list[str]:
    """Commits whose history need not be copied. Other topic branches do not count: they go too."""
    blobs = {oid for rows in part.index.values() for _, _, oid, _ in rows}
    if part.objects <= blobs:
        return []
    repo = part.repo
    moves = [move for group in part.moves for move in group if move.before in part.objects]
    leaving = [move.ref for move in moves]
    staying = [repo.refs()[ref] for ref in repo.main_refs(protected) if ref not in leaving]
    landing = [move.after for move in moves if move.after and not move.after.startswith(SYMBOLIC)]
    return [*(staying or repo.tips_besides(leaving)), *landing]


def _summary(scope: Scope) -> str:
    parts = scope.parts.values()
    moves = [move for part in parts for group in part.moves for move in group if move.before != move.after]
    counts = {
        "file": sum(entry.kind in (FILE, LINK) for entry in scope.files.values()),
        "staged path": sum(len(part.index) for part in parts),
        "ref": len(moves),
        "stashed change": sum(len(part.stashes) for part in parts),
    }
    return listed([counted(number, noun) for noun, number in counts.items() if number] or ["no files"])
