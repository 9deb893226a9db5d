"""File changes that are collected, shown, and only then made."""

import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from dcg import _core, installation
from dcg.errors import DcgError
from dcg.files import bytes_if_present, encoded_like, holds, read_text, remove_tree, replace_file

_LOCK_WAIT = 30.0


@dataclass
class _Change:
    original: bytes | None
    before: str | None
    after: str | None
    mode: int = 0o644
    tidy_up_to: Path | None = None
    """When the file is removed, so are the folders beneath this one that it leaves empty."""


class Plan:
    """Texts have `\\n` line ends here. A file keeps its own line ends, byte order mark, mode and link."""

    def __init__(self) -> None:
        self._files: dict[Path, _Change] = {}
        self._moves: list[tuple[Path, Path]] = []
        self._folders: list[Path] = []
        self.faults: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._moves or self._folders or self._changed())

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A file that cannot be changed is noted in `faults`, and holds up no other."""
        try:
            yield
        except DcgError as error:
            if str(error) not in self.faults:
                self.faults.append(str(error))

    def read(self, path: Path) -> str:
        """The text with the changes planned so far; empty if there is no file."""
        return self._load(path).after or ""

    def write(self, path: Path, text: str, *, mode: int = 0o644) -> None:
        """`mode` is for a new file."""
        change = self._load(path)
        change.after, change.mode = text, mode

    def remove(self, path: Path, *, tidy_up_to: Path | None = None, leaving: str = "") -> None:
        """A link is kept, and what it points to is left holding `leaving`."""
        change = self._load(path)
        if change.after is not None:
            change.after, change.tidy_up_to = leaving if path.is_symlink() else None, tidy_up_to

    def append_line(self, path: Path, line: str) -> None:
        text = self.read(path)
        self.write(path, f"{text}{line}\n" if text.endswith("\n") or not text else f"{text}\n{line}")

    def remove_line(self, path: Path, line: str) -> None:
        lines = self.read(path).split("\n")
        if lines == [line, ""]:
            self.remove(path)
        elif line in lines:
            self.write(path, "\n".join(other for other in lines if other != line))

    def move(self, source: Path, target: Path) -> None:
        """Rename a file or link before anything is written."""
        self._moves.append((source, target))
        self._files[source] = _Change(None, None, None)

    def delete_folder(self, folder: Path) -> None:
        """With all that it holds, after everything else. Of a link, only the link goes."""
        if os.path.lexists(folder) and folder not in self._folders:
            self._folders.append(folder)

    def diff(self) -> Iterator[str]:
        for source, target in self._moves:
            yield f"rename {source} to {target}"
        for path, change in self._changed():
            verb = "create" if change.before is None else "remove" if change.after is None else "change"
            yield f"{verb} {path}" + (f" (which is {path.resolve()})" if path.resolve() != path else "")
            before, after = (change.before or "").splitlines(), (change.after or "").splitlines()
            # No context lines: settings files hold keys and tokens.
            lines = list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]
            yield from (line for line in lines if not line.startswith("@@"))
        for folder in self._folders:
            if folder.is_dir() and not folder.is_symlink():
                yield f"delete {folder} with all that it holds"
                yield from (f"-{name}" for name in sorted(os.listdir(folder)))
            else:
                yield f"remove {folder}, but nothing that it points to"

    def apply(self) -> None:
        """Of two plans for one file, the second finds it changed, and so undoes nothing of the first."""
        with _core.Lock(os.path.join(installation.locations(os.sep).cache_dir, "plan.lock"), _LOCK_WAIT):
            self._apply()

    def _apply(self) -> None:
        moved = {source for source, _ in self._moves}
        for path, change in self._changed():
            if path not in moved and bytes_if_present(path) != change.original:
                raise DcgError(f"{path} was changed by something else just now; run the command again")
        try:
            for source, target in self._moves:
                os.replace(source, target)
            for path, change in self._changed():
                _commit(path, change)
            for folder in self._folders:
                _delete(folder)
        except OSError as error:
            raise DcgError(f"cannot write {error.filename}: {error.strerror}") from error
        self._files, self._moves, self._folders = {}, [], []

    def _changed(self) -> list[tuple[Path, _Change]]:
        return [(path, change) for path, change in self._files.items() if change.after != change.before]

    def _load(self, path: Path) -> _Change:
        if path not in self._files:
            original = bytes_if_present(path)
            text = None if original is None else read_text(path)
            self._files[path] = _Change(original, text, text)
        return self._files[path]


def _delete(folder: Path) -> None:
    if folder.is_symlink() or folder.is_file():
        folder.unlink()
        return
    remove_tree(str(folder))
    if folder.exists():
        raise DcgError(f"cannot delete all of {folder}")


def _commit(path: Path, change: _Change) -> None:
    if change.after is None:
        path.unlink()
        for folder in path.parents if change.tidy_up_to else ():
            is_beneath = holds(str(change.tidy_up_to), str(folder.parent))
            if not is_beneath or folder.is_symlink() or any(folder.iterdir()):
                break
            folder.rmdir()
        return
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, encoded_like(change.original or b"", change.after), new_mode=change.mode)
