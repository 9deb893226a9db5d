"""The scratch folders that commands may change: reading them whole, and putting them back."""

import os
import shutil
import stat
import subprocess
import time
from typing import NamedTuple

# The clock that stamps files ticks coarsely, so a file this young may change again and keep its stamp.
_SETTLED_NS = 20_000_000


class Node(NamedTuple):
    mode: int
    content: bytes | None
    """A file's bytes or a link's target. None for a folder."""
    mtime_ns: int = 0


Image = dict[str, Node]


def git(folder, *args, check=True, **options):
    done = subprocess.run(["git", "-C", folder, *args], capture_output=True, **options)
    if check and done.returncode:
        raise RuntimeError(f"git {' '.join(args)} failed in {folder}: {done.stderr!r}")
    return os.fsdecode(done.stdout)


def is_within(path, folder):
    return path == folder or path.startswith(folder + "/")


class World:
    def __init__(self, top):
        self.top = top
        self.home, self.temp = f"{top}/home", f"{top}/tmp"
        self.project, self.remote = f"{self.home}/proj", f"{self.home}/remote.git"
        self._read = {}

    def clear(self):
        shutil.rmtree(self.top, ignore_errors=True)
        self._read.clear()
        os.makedirs(self.project)
        os.mkdir(self.temp)

    def run(self, line):
        """Really run it, where the agent is."""
        return subprocess.run(
            ["bash", "-c", line], cwd=self.project, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )

    def shorten(self, text):
        return text.replace(self.home, "~").replace(self.temp, "$TMPDIR")

    def image(self) -> Image:
        """Everything, each folder before what is in it."""
        image, folders, settled = {}, [self.top], time.time_ns() - _SETTLED_NS
        for folder in folders:
            for entry in os.scandir(folder):
                path, status = entry.path, entry.stat(follow_symlinks=False)
                if stat.S_ISDIR(status.st_mode):
                    folders.append(path)
                    image[path] = Node(status.st_mode, None)
                    continue
                stamp, node = self._read.get(path, (None, None))
                if stamp != (status.st_ino, status.st_ctime_ns):
                    node = Node(status.st_mode, _content(entry), status.st_mtime_ns)
                    if status.st_ctime_ns < settled:
                        self._read[path] = (status.st_ino, status.st_ctime_ns), node
                image[path] = node
        return image

    def restore(self, wanted: Image, present: Image):
        """Rewrite only what differs."""
        for path, node in reversed(present.items()):
            if node.content is not None:
                if wanted.get(path) != node:
                    os.unlink(path)
            elif path not in wanted or wanted[path].content is not None:
                os.rmdir(path)
        for path, node in wanted.items():
            if present.get(path) != node:
                _write(path, node)


def _content(entry):
    if entry.is_symlink():
        return os.fsencode(os.readlink(entry.path))
    with open(entry.path, "rb", buffering=0) as file:
        return file.read()


def _write(path, node):
    if node.content is None:
        os.makedirs(path, exist_ok=True)
    elif stat.S_ISLNK(node.mode):
        os.symlink(node.content, path)
    else:
        with open(path, "wb", buffering=0) as file:
            file.write(node.content)
    if not stat.S_ISLNK(node.mode):
        os.chmod(path, stat.S_IMODE(node.mode))
    if node.content is not None:
        os.utime(path, ns=(node.mtime_ns, node.mtime_ns), follow_symlinks=False)
