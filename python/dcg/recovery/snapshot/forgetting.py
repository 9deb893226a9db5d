"""Removing every copy of a path from the store."""

import os
import tempfile

from dcg import disk, git
from dcg.errors import DcgError
from dcg.files import holds
from dcg.recovery import sqlite
from dcg.recovery.snapshot.manifest import Manifest
from dcg.recovery.snapshot.pruning import sweep
from dcg.recovery.snapshot.store import Store, described

_LOCK_WAIT = 5


def forget(store: Store, paths: list[str], wait: float = _LOCK_WAIT) -> int:
    """Also where the same content has another name. Gives the number of snapshots that held any."""
    with store.lock(shared=False, wait=wait) as is_held:
        if not is_held:
            raise DcgError("the store is in use; try again")
        manifests = {}
        for snapshot in store.readable():
            try:
                manifests[snapshot] = snapshot.manifest()
            except DcgError:
                snapshot.discard()
        forgetting = _Forgetting(store, paths, list(manifests.values()))
        changed = [snapshot for snapshot, manifest in manifests.items() if forgetting.strip(manifest)]
        for snapshot in changed:
            manifest = manifests[snapshot]
            snapshot.rewrite(described(snapshot.label(), manifest, manifest.write(store.objects)))
        sweep(store)
    return len(changed)


class _Forgetting:
    def __init__(self, store: Store, paths: list[str], manifests: list[Manifest]) -> None:
        self._store = store
        self._paths = [path + ending for path in paths for ending in ("", *sqlite.COMPANIONS)]
        entries = [entry for one in manifests for path, entry in one.files.items() if self._is_named(path)]
        self._keys = {entry.blob for entry in entries if entry.blob and entry.size}
        self._packs: dict[str, bool] = {}

    def _is_named(self, path: str) -> bool:
        return any(holds(top, path) for top in self._paths)

    def strip(self, manifest: Manifest) -> bool:
        before = manifest.contents(), len(manifest.files)
        files = manifest.files.items()
        manifest.files = {p: e for p, e in files if not self._is_named(p) and e.blob not in self._keys}
        for part in manifest.repositories:
            for name, rows in list(part["index"].items()):
                oids = [oid for _, _, oid, _ in rows]
                if self._is_named(disk.path_in(part["root"], name)) or not self._keys.isdisjoint(oids):
                    del part["index"][name]
                    part["blobs"] = {oid: key for oid, key in part["blobs"].items() if oid not in oids}
            is_whole = self._is_named(part["root"])
            part["packs"] = {
                n: key for n, key in part["packs"].items() if not is_whole and not self._is_in(key)
            }
        return before != (manifest.contents(), len(manifest.files))

    def _is_in(self, pack: str) -> bool:
        """Whether a pack of commits has such a content, or a file or folder of such a name."""
        if pack not in self._packs:
            with tempfile.TemporaryDirectory(dir=self._store.folder) as folder:

                def ask(*args: str, input: bytes = b"") -> bytes:
                    return git.run(
                        args, cwd=folder, env=git.environment([]) | {"GIT_DIR": folder}, input=input
                    )

                try:
                    ask("init", "-q", "--bare", "--template=")
                    ask("index-pack", "--stdin", input=self._store.objects.read(pack))
                    listing = ask("cat-file", "--batch", "--batch-all-objects")
                except (DcgError, OSError):
                    listing = None
            names = [b" %s\0" % os.fsencode(os.path.basename(path)) for path in self._paths]
            marks = [*names, *(f"{key} blob".encode() for key in self._keys)]
            self._packs[pack] = listing is None or any(mark in listing for mark in marks)
        return self._packs[pack]
