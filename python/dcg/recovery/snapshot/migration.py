"""Moves snapshots of format 1, each a bare git repository, into the store. They keep their ids and times."""

import json
import os

from dcg import git
from dcg.errors import DcgError
from dcg.files import read_text, remove_tree
from dcg.history.masking import mask
from dcg.recovery.snapshot.manifest import Manifest
from dcg.recovery.snapshot.scope import Entry
from dcg.recovery.snapshot.store import Store

_BRANCH = "refs/heads/snapshot"
_BATCH = 200


def migrate(store: Store) -> list[str]:
    """Gives a warning for each that cannot be read, which stays where it is."""
    top, warnings = os.path.join(store.state_dir, "snapshots"), []
    for name in sorted(os.listdir(top)) if os.path.isdir(top) else ():
        if name.count("-") != 2:
            continue
        try:
            with store.lock(shared=False) as is_held:
                if is_held and os.path.isdir(folder := os.path.join(top, name)):
                    _move(folder, store)
        except (OSError, ValueError, LookupError, TypeError, DcgError) as error:
            warnings.append(f"the snapshot in {os.path.join(top, name)} cannot be read: {error}")
    return warnings


def _move(folder: str, store: Store) -> None:
    taken, _, own_id = os.path.basename(folder).split("-")
    label = json.loads(read_text(os.path.join(folder, "label.json")))
    if label.pop("version") != 1:
        raise DcgError("it was taken by another version of dcg")
    label["command"] = mask(label["command"], None)
    if os.path.exists(unfinished := os.path.join(folder, "unfinished")):
        label["restoring"] = read_text(unfinished)
    if all(snapshot.id != own_id for snapshot in store.snapshots()):
        keys = _copy_contents(folder, store)
        stored = json.loads(store.objects.read(keys["manifest.json"]))
        for record in stored["files"].values():
            record["blob"] = keys.get(record.get("blob"), "")
        for record in stored["repositories"]:
            pack = record.pop("pack")
            record |= {"packs": {"": keys[pack]} if pack else {}, "blobs": {}}
        files = {path: Entry(**record) for path, record in stored["files"].items()}
        manifest = Manifest(files, stored["repositories"])
        manifest.claims = stored["claims"]
        store.publish(manifest, label, as_of=(int(taken), own_id))
    remove_tree(folder)


def _copy_contents(folder: str, store: Store) -> dict[str, str]:
    """The key of each file in the snapshot's tree."""
    env = git.environment([]) | {
        "GIT_DIR": folder,
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    rows = [row.split() for row in git.split(git.run(("ls-tree", "-r", "-z", _BRANCH), cwd=folder, env=env))]
    for start in range(0, len(rows), _BATCH):
        oids = [oid for _, _, oid, _ in rows[start : start + _BATCH]]
        output = git.run(("cat-file", "--batch"), cwd=folder, env=env, input="\n".join([*oids, ""]).encode())
        if [store.objects.add(content or b"") for content in git.read_batch(output)] != oids:
            raise DcgError("it is damaged")
    return {name: oid for _, _, oid, name in rows}
