"""Reading a snapshot."""

import hashlib
import json
import os
from collections.abc import Iterator

from dcg.errors import DcgError
from dcg.git import GitError, split
from dcg.recovery.snapshot import store
from dcg.recovery.snapshot.capture import BATCH_BYTES
from dcg.recovery.snapshot.scope import LINK, Entry
from dcg.recovery.snapshot.store import RepositoryRecord, Snapshot


class Contents:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._blobs: dict[str, tuple[str, int]] = {}
        for row in split(self._ask("ls-tree", "-r", "-z", "--long", store.BRANCH)):
            _, _, oid, size, name = row.split()
            self._blobs[name] = (oid, int(size))
        manifest = json.loads(self.read(store.MANIFEST))
        self.files = {path: Entry(**record) for path, record in manifest["files"].items()}
        self.repositories: list[RepositoryRecord] = manifest["repositories"]
        self.claims: list[str] = manifest["claims"]

    def _ask(self, *args: str, input: bytes = b"") -> bytes:
        try:
            return store.ask(self._snapshot.folder, *args, input=input)
        except GitError as error:
            raise DcgError(f"snapshot {self._snapshot.id} cannot be read: {error}") from error

    def read(self, name: str) -> bytes:
        return self._ask("cat-file", "blob", self._blobs[name][0])

    def read_each(self, names: list[str]) -> Iterator[bytes]:
        batch: list[tuple[str, int]] = []
        total = 0
        for name in names:
            batch.append(self._blobs[name])
            total += batch[-1][1]
            if total > BATCH_BYTES:
                yield from self._read_batch(batch)
                batch, total = [], 0
        yield from self._read_batch(batch)

    def _read_batch(self, batch: list[tuple[str, int]]) -> Iterator[bytes]:
        output = self._ask("cat-file", "--batch", input="".join(f"{oid}\n" for oid, _ in batch).encode())
        at = 0
        for oid, size in batch:
            at = output.index(b"\n", at) + 1
            content = output[at : at + size]
            if _blob_id(content) != oid:
                raise DcgError(f"snapshot {self._snapshot.id} is damaged")
            yield content
            at += size + 1

    def is_at(self, path: str, entry: Entry) -> bool:
        """Whether the file or link at `path` has the entry's content."""
        oid, size = self._blobs[entry.blob]
        if entry.kind == LINK:
            return _blob_id(os.fsencode(os.readlink(path))) == oid
        if os.path.getsize(path) != size:
            return False
        with open(path, "rb") as file:
            return hashlib.file_digest(file, lambda: _blob_hash(size)).hexdigest() == oid


def _blob_hash(size: int) -> "hashlib._Hash":
    return hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)


def _blob_id(content: bytes) -> str:
    digest = _blob_hash(len(content))
    digest.update(content)
    return digest.hexdigest()
