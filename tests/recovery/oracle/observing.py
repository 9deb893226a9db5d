"""What the disk and the repositories hold, judged with no help from dcg.

Each piece of work is a line that occurs nowhere else. It is lost once no file holds that line, and no ref,
stash or index reaches it. What is disposable holds `JUNK` and no such line.
"""

import os
import re
from functools import cached_property

from world import World, git, is_within

JUNK = "junk\n"
_WORK = re.compile(rb"WORK-\d+")
_STAT_DATA = re.compile(r"  ctime:.*?flags:", re.DOTALL)


def work_in(content):
    return set(_WORK.findall(content))


class Observer:
    """Asks git only about repositories that it has not yet seen in that very state."""

    def __init__(self, world: World):
        self.world = world
        self._reached, self._indexes, self._objects = {}, {}, {}

    def look(self):
        return Sight(self, self.world.image())

    def reached(self, git_dir, inside, stashes):
        key = git_dir, hash(frozenset((name, node.content) for name, node in inside.items()))
        if key not in self._reached:
            listing = ("rev-list", "--objects", "--no-object-names", "--all", "--indexed-objects")
            ids = self._git(git_dir, *listing, "--ignore-missing", "--missing=allow-any", *stashes).split()
            if new := [one for one in ids if one not in self._objects]:
                self._read_objects(git_dir, new)
            self._reached[key] = set().union(*(self._objects[one] for one in ids))
        return self._reached[key]

    def _read_objects(self, git_dir, ids):
        rest = os.fsencode(self._git(git_dir, "cat-file", "--batch", input="\n".join(ids).encode()))
        for one in ids:
            header, _, rest = rest.partition(b"\n")
            size = int(header.split()[2]) + 1 if header.count(b" ") == 2 else 0
            self._objects[one] = set(_WORK.findall(rest[:size])) if b" blob " in header else set()
            rest = rest[size:]

    def index(self, git_dir, path, content):
        """Its entries with their flags, such as intent-to-add and assume-unchanged."""
        if content not in self._indexes:
            env = os.environ | {"GIT_INDEX_FILE": path}
            listing = self._git(git_dir, "ls-files", "--stage", "--debug", env=env)
            rows = (
                row.split("\t", 1) for row in _STAT_DATA.sub("\0", listing).replace("\n\0", "\0").splitlines()
            )
            self._indexes[content] = {
                f"{rest.partition(chr(0))[0]} (stage {entry[-1]})": (entry, rest) for entry, rest in rows
            }
        return self._indexes[content]

    def _git(self, git_dir, *args, **options):
        # A submodule's own working tree may be gone.
        top = self.world.top
        return git(top, f"--git-dir={git_dir}", f"--work-tree={top}", *args, check=False, **options)


class Sight:
    """One moment. `work` and `indexes` ask git when first read, so read them before the disk changes."""

    def __init__(self, observer: Observer, image):
        self._observer, self.image = observer, image
        found = (path.removesuffix("/objects") for path in image if path.endswith("/objects"))
        self._repositories = {git_dir: {} for git_dir in found if f"{git_dir}/HEAD" in image}
        self.git_dirs = self._repositories.keys()
        self.files = {}
        """Mode and content of all that is not git's own."""
        innermost_first = sorted(self._repositories, key=len, reverse=True)
        for path, node in image.items():
            if ".git/" not in path:
                self.files[path] = node[:2]
            elif node.content is not None:
                for git_dir in innermost_first:
                    if path.startswith(git_dir + "/"):
                        self._repositories[git_dir][path[len(git_dir) + 1 :]] = node
                        break

    @cached_property
    def refs(self):
        """By git folder and name. Each worktree's HEAD is one."""
        refs = {}
        for git_dir, inside in self._repositories.items():
            for row in _rows(inside, "packed-refs"):
                if row[0] not in "#^":
                    refs[git_dir, row[41:]] = row[:40]
            for name, node in inside.items():
                if name.startswith("refs/") or re.fullmatch(r"(worktrees/[^/]+/)?HEAD", name):
                    refs[git_dir, name] = os.fsdecode(node.content).strip()
        return {key: value for key, value in refs.items() if key[1] != "refs/stash"}

    @cached_property
    def stashes(self):
        return {
            git_dir: [row.split()[1] for row in _rows(inside, "logs/refs/stash")]
            for git_dir, inside in self._repositories.items()
        }

    @cached_property
    def indexes(self):
        return {
            (f"{git_dir}/{name}", entry): value
            for git_dir, inside in self._repositories.items()
            for name, node in inside.items()
            if re.fullmatch(r"(worktrees/[^/]+/)?index", name)
            for entry, value in self._observer.index(git_dir, f"{git_dir}/{name}", node.content).items()
        }

    @cached_property
    def work(self):
        return self.work_outside()

    def work_outside(self, *folders):
        """The work that would be left without these folders."""
        work = set()
        for path, (_, content) in self.files.items():
            if content and not any(is_within(path, folder) for folder in folders):
                work.update(_WORK.findall(content))
        return work | self.work_in_git(*folders)

    def work_in_git(self, *folders):
        work = set()
        for git_dir, inside in self._repositories.items():
            if not any(is_within(git_dir, folder) for folder in folders):
                work |= self._observer.reached(git_dir, inside, self.stashes[git_dir])
        return work

    def changed_files(self, later):
        return {path for path, node in self.files.items() if later.files.get(path) != node}

    def changed_refs(self, later):
        return {key for key, value in self.refs.items() if later.refs.get(key) != value}


def _rows(inside, name):
    return os.fsdecode(inside[name].content).splitlines() if name in inside else []
