"""All that a snapshot holds. It is stored in parts, so that a small change adds little."""

from __future__ import annotations

import os
import zlib

from dcg._core import from_json, to_json
from dcg.display import counted, listed
from dcg.recovery.snapshot.scope import FILE, LINK, Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import NotRequired, TypedDict

    from dcg.recovery.snapshot.objects import Objects

    class MoveRecord(TypedDict):
        ref: str
        before: str | None
        after: str | None
        config: Sequence[Sequence[str]] | None

    class RepositoryRecord(TypedDict):
        """A `RepoPart`, as it is stored."""

        root: str
        index: dict[str, list[list[str]]]
        intents: list[str]
        unedited: dict[str, str | None]
        moves: list[list[MoveRecord]]
        stashes_at_stake: list[str]
        stashes: Sequence[Sequence[str]]
        packs: dict[str, str]
        """The key of each pack of commits, after a hash of the commits that it starts from."""
        blobs: dict[str, str]
        """The key of each staged content, after its id in the repository."""
        head: NotRequired[str | None]
        is_only_copy: NotRequired[bool]
        """Whether some of its commits would go with its folder."""
        whole: NotRequired[str]
        """What HEAD held, if the packs have all its history."""


_FEW_FILES = 200
_PARTS = 64


class Manifest:
    def __init__(
        self, files: dict[str, Entry] | None = None, repositories: Iterable[RepositoryRecord] = ()
    ) -> None:
        self.files = files or {}
        self.repositories = list(repositories)
        self.claims: list[str] = []

    @staticmethod
    def read(objects: Objects, keys: Iterable[str]) -> Manifest:
        manifest = Manifest()
        for key in keys:
            part = from_json(objects.read(key))
            manifest.files |= {path: Entry(*row) for path, row in part.get("files", {}).items()}
            manifest.repositories += part.get("repositories", [])
            manifest.claims += part.get("claims", [])
        return manifest

    def write(self, objects: Objects) -> list[str]:
        """Equal manifests give equal keys."""
        count = 1 if len(self.files) <= _FEW_FILES else _PARTS
        groups: list[dict[str, object]] = [{} for _ in range(count)]
        for path, entry in sorted(self.files.items()):
            groups[zlib.crc32(os.fsencode(path)) % count][path] = entry.as_row()
        parts: list[object] = [{"files": group} for group in groups if group]
        if self.repositories or self.claims:
            parts.append({"repositories": self.repositories, "claims": sorted(self.claims)})
        return [objects.add(to_json(part).encode()) for part in parts]

    def contents(self) -> set[str]:
        """The keys of all that it refers to."""
        of_git = (
            key for one in self.repositories for key in (*one["packs"].values(), *one["blobs"].values())
        )
        return {*of_git, *(entry.blob for entry in self.files.values() if entry.blob)}

    def summary(self) -> str:
        parts = self.repositories
        moves = [move for part in parts for group in part["moves"] for move in group]
        counts = {
            "file": sum(entry.kind in (FILE, LINK) for entry in self.files.values()),
            "staged path": sum(len(part["index"]) for part in parts),
            "ref": sum(move["before"] != move["after"] for move in moves),
            "stashed change": sum(len(part["stashes_at_stake"]) for part in parts),
        }
        return listed([counted(number, noun) for noun, number in counts.items() if number] or ["no files"])
