"""The files to read, and the folders that their calls ran in."""

import ntpath
import os
from collections.abc import Iterable, Iterator

from dcg.agents.transcript import Place
from dcg.files import holds
from dcg.replay import transcripts

STDIN = "-"


def has_transcripts() -> bool:
    return any(files_in(filter(os.path.isdir, transcripts.folders())))


def files_in(paths: Iterable[str]) -> Iterator[str]:
    """Each file named, and the JSON Lines files beneath each folder. Nothing is given twice."""
    named = {path if path == STDIN else os.path.realpath(path): path for path in paths}
    folders = {real for real in named if real != STDIN and os.path.isdir(real)}
    for real, path in named.items():
        is_inside = any(holds(folder, os.path.dirname(real)) for folder in folders if folder != real)
        if not (is_inside and (real in folders or is_json_lines(real))):
            yield from _beneath(path) if real in folders else [path]


def is_json_lines(path: str) -> bool:
    return path.lower().endswith((".jsonl", ".ndjson"))


def _beneath(top: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders.sort()
        paths = (os.path.join(folder, name) for name in sorted(names) if is_json_lines(name))
        yield from filter(os.path.isfile, paths)


def size_of(path: str) -> int:
    """An agent may delete an old transcript at any time."""
    try:
        return os.path.getsize(path)
    except OSError:
        return 0


def folders_of(place: Place, default: str) -> tuple[str | None, str, str]:
    """The agent's folder as it is recorded, the same on this machine, and the call's own."""
    start = place.project or (place.step if os.path.isabs(place.step or "") else None)
    base = joined(default, start)
    return start, base, joined(base, place.step)


def joined(base: str, step: str | None) -> str:
    if not step:
        return base
    if os.name != "nt" and ntpath.splitdrive(step)[0].endswith(":"):
        step = "/" + step.replace("\\", "/")  # A folder on Windows is not inside `base`.
    return os.path.normpath(os.path.join(base, step.replace("\0", "")))
