"""Looking at files without following links."""

from __future__ import annotations

import os
import stat

from dcg.files import holds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator

_JUNCTION = 0xA0000003


def look(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def is_folder(status: os.stat_result | None) -> bool:
    return status is not None and stat.S_ISDIR(status.st_mode) and not is_link(status)


def walk(top: str, skip: Container[str] = ()) -> Iterator[tuple[str, os.stat_result]]:
    """`top` and all beneath it but `skip`, each folder before what it holds. `skip` may grow meanwhile."""
    pending = [top]
    while pending:
        path = pending.pop()
        status = None if path in skip else look(path)
        if status is not None:
            yield path, status
            if is_folder(status) and path not in skip:
                prefix = os.path.join(path, "")
                pending += [prefix + name for name in os.listdir(path)]


def located(path: str) -> str:
    """With the links on the way resolved, but not one at the end."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def name_in(root: str, path: str) -> str:
    """A path beneath `root`, as git names it."""
    return path[len(os.path.join(root, "")) :].replace(os.sep, "/")


def path_in(root: str, name: str) -> str:
    return os.path.join(root, name.replace("/", os.sep))


def shown(path: str, base: str | None) -> str:
    return name_in(base, path) if base and path != base and holds(base, path) else path


def obstacle(root: str, name: str) -> str | None:
    """The file, link or folder that git would remove to write `name`."""
    path = root
    for part in name.split("/"):
        path = os.path.join(path, part)
        status = look(path)
        if not is_folder(status):
            return None if status is None else path
    return path
