"""Contents, each stored once under the id that git would give it.

A large file is linked or cloned where the disk allows it. It is then not read, and its key is its identity.
"""

import os

from dcg import _core, portable
from dcg._core import key_of, key_of_file
from dcg.errors import DcgError
from dcg.files import Draft, make_private_dir
from dcg.portable import exact
from dcg.recovery.snapshot.scope import LARGE

_LINK, _CLONE = "link-", "clone-"


class Objects:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.added = 0
        """The bytes that were new to the store."""

    def path(self, key: str) -> str:
        return f"{self.folder}{os.sep}{key}"

    def has(self, key: str, size: int | None = None) -> bool:
        """A crash of the machine can leave a file short."""
        try:
            return size in (None, os.path.getsize(self.path(key)))
        except OSError:
            return False

    def add(self, content: bytes) -> str:
        key = key_of(content)
        if not self.has(key, len(content)):
            if not self.added:
                make_private_dir(self.folder)
            with Draft(self.path(key)) as draft:
                draft.write(content)
            self.added += len(content)
        return key

    def add_file(self, path: str) -> tuple[str, int]:
        """Gives the key and the size of what it held."""
        with open(exact(path), "rb") as file:
            if len(content := file.read(LARGE + 1)) <= LARGE:
                return self.add(content), len(content)
        make_private_dir(self.folder)
        # The copy is what gets hashed, since the file may change meanwhile.
        copy = self.path(f"{os.urandom(6).hex()}.tmp")
        try:
            _copy_content(exact(path), copy)
            os.chmod(copy, 0o600)
            key, size = key_of_file(copy), os.path.getsize(copy)
            self.added += 0 if self.has(key, size) else size
            portable.replace(copy, self.path(key))
        finally:
            if os.path.exists(copy):
                os.unlink(copy)
        return key, size

    def share(self, path: str, *, may_link: bool) -> str | None:
        """Keep a file without copying it. A link does not save it from being overwritten in place."""
        status = os.lstat(exact(path))
        identity = f"{status.st_dev}-{status.st_ino}-{status.st_mtime_ns}-{status.st_size}"
        make_private_dir(self.folder)
        ways = {_CLONE: _core.clone_file}
        # Through another name, it could still be changed.
        may_link = may_link and (status.st_nlink == 1 or self.has(_LINK + identity))
        for kind, make in (ways | {_LINK: os.link} if may_link else ways).items():
            try:
                make(exact(path), self.path(kind + identity))
                self.added += status.st_size
            except FileExistsError:
                pass
            except OSError:
                continue
            return kind + identity
        return None

    def read(self, key: str) -> bytes:
        with open(self.path(key), "rb") as file:
            content = file.read()
        if not is_shared(key) and key_of(content) != key:
            raise DcgError(f"{self.path(key)} is damaged")
        return content

    def start(self, key: str, length: int) -> bytes:
        with open(self.path(key), "rb") as file:
            return file.read(length)

    def check(self, key: str) -> None:
        """Raises DcgError unless it holds what it held."""
        try:
            status = os.stat(self.path(key))
        except FileNotFoundError:
            raise DcgError(f"{self.path(key)} is missing") from None
        if key.startswith(_LINK) and not key.endswith(f"-{status.st_mtime_ns}-{status.st_size}"):
            raise DcgError("a file that was saved as a link was not deleted after all, and has changed since")
        if not is_shared(key) and key_of_file(self.path(key)) != key:
            raise DcgError(f"{self.path(key)} is damaged")

    def copy(self, key: str, target: str) -> None:
        try:
            _core.clone_file(self.path(key), target)
        except OSError:
            os.close(os.open(target, os.O_CREAT | os.O_WRONLY, 0o600))
            _copy_content(self.path(key), target)


def is_shared(key: str) -> bool:
    return key.startswith((_LINK, _CLONE))


def _copy_content(source: str, target: str) -> None:
    import shutil

    shutil.copyfile(source, target)
