"""How tracked files differ from the index, and the index from a commit."""

from __future__ import annotations

import os
import stat

from dcg import disk
from dcg.git import GitError, GitTimeout, split
from dcg.git.repo import EVERYTHING, Pathspecs, Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

SUBMODULE = "160000"
OPERATION_FILES = ("CHERRY_PICK_HEAD", "MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "REVERT_HEAD", "SQUASH_MSG")
_DIFF = ("-z", "--raw", "--numstat", "--no-renames", "--no-ext-diff", "--no-textconv")
ENTRIES = ("ls-files", "-z", "-v", "--stage", "--full-name")
_UNSTAGED = ("diff-files", *_DIFF, "--ita-invisible-in-index")
_STAGED = ("diff-index", "--cached", *_DIFF, "HEAD")


class Change:
    """One path's difference from `old`, an object id or None."""

    def __init__(self, status: str, old: str | None, *, is_real: bool) -> None:
        self.status = status
        self.old = old
        self.is_real = is_real
        """False when only the file's timestamps differ."""
        self.lines = (0, 0)
        self.binary = False

    @property
    def holds_work(self) -> bool:
        """Bringing a deleted file back loses nothing."""
        return self.is_real and self.status != "D"


class Index:
    """Index entries as `TAG MODE ID STAGE\\tNAME`, left undecoded because there may be very many."""

    def __init__(self, repo: Repo, paths: Pathspecs) -> None:
        paths = repo.as_tracked(paths)
        # Asked ahead, so that git reads the config meanwhile, which the next question is likely to need.
        repo.ahead_about(paths, *ENTRIES)
        listing = repo.about(paths, *ENTRIES)
        self._name_at = at = listing.find(b"\t") + 1
        if paths.names and "" not in paths.names:
            names = set(map(os.fsencode, paths.names))
            folders = tuple(name + b"/" for name in names)
            rows = listing.split(b"\0")[:-1]
            listing = b"".join(
                [row + b"\0" for row in rows if row.startswith(folders, at) or row[at:] in names]
            )
        self._listing = listing

    def __bool__(self) -> bool:
        return bool(self._listing)

    def _rows(self) -> list[bytes]:
        return self._listing.split(b"\0")[:-1]

    def names(self) -> list[str]:
        return [os.fsdecode(row[self._name_at :]) for row in self._rows()]

    def entries(self, names: Collection[str]) -> dict[str, list[list[str]]]:
        """Tag, mode, object and stage: several for a conflict, none for a name that is not tracked."""
        found: dict[str, list[list[str]]] = {name: [] for name in names}
        at, wanted = self._name_at, set(map(os.fsencode, names))
        for row in self._rows() if wanted else ():
            if row[at:] in wanted:
                found[os.fsdecode(row[at:])].append(row[: at - 1].decode().split(" "))
        return found

    def unwatched(self) -> list[str]:
        """The names that git does not check: assume-unchanged and skip-worktree."""
        tags = (b"h", b"S", b"s")
        if self._listing.startswith(b"H") and self._listing.count(b"\0H") + 1 == self._listing.count(b"\0"):
            return []
        return [os.fsdecode(row[self._name_at :]) for row in self._rows() if row.startswith(tags)]

    def submodules(self) -> list[str]:
        mode = f" {SUBMODULE} ".encode()
        if mode not in self._listing:
            return []
        return [os.fsdecode(row[self._name_at :]) for row in self._rows() if row.startswith(mode, 1)]


def ask_ahead(repo: Repo, paths: Pathspecs, *, staged: bool) -> None:
    """For a caller that is going to need the index, what is unstaged, and perhaps what is staged."""
    paths = repo.as_tracked(paths)
    for question in (ENTRIES, _UNSTAGED, *[_STAGED] * staged):
        repo.ahead_about(paths, *question)


def unstaged(repo: Repo, paths: Pathspecs) -> dict[str, Change]:
    """The files that may differ from the index."""
    paths = repo.as_tracked(paths)
    changes = _read_diff(repo.about(paths, *_UNSTAGED), paths)
    # git counts a binary file as changed without comparing it.
    _compare(repo, {name: c for name, c in changes.items() if c.binary and c.status == "M"})
    return changes


def unwatched(repo: Repo, index: Index) -> dict[str, Change]:
    """The files that git was told not to check, checked all the same."""
    present = [name for name in index.unwatched() if os.path.lexists(disk.path_in(repo.root, name))]
    changes = {
        name: Change("S" if tag in "Ss" else "M", oid, is_real=True)
        for name, ((tag, _, oid, _), *_) in index.entries(present).items()
    }
    _compare(repo, changes)
    return changes


def staged(repo: Repo, paths: Pathspecs, tree: str = "HEAD") -> dict[str, Change]:
    """How the index differs from `tree`."""
    return _against(repo, paths, tree, "--cached")


def uncommitted(repo: Repo, paths: Pathspecs) -> dict[str, Change]:
    return _against(repo, paths, "HEAD")


def can_stash(repo: Repo) -> bool:
    """Whether `git stash push` would succeed, and keep all that it takes away."""
    if any(os.path.exists(f"{repo.git_dir}/{name}") for name in OPERATION_FILES):
        return False
    ask_ahead(repo, EVERYTHING, staged=True)
    try:
        in_index = _read_diff(repo.about(EVERYTHING, *_STAGED), EVERYTHING)
    except GitError:  # There is no commit yet.
        return False
    changes = unstaged(repo, EVERYTHING)
    # A stash holds nothing of a conflict, of `add -N`, or of what has taken a tracked file's place.
    if any(
        c.status in "UA" or (c.status == "D" and disk.obstacle(repo.root, name))
        for name, c in changes.items()
    ):
        return False
    if any(c.status == "D" and disk.obstacle(repo.root, name) for name, c in in_index.items()):
        return False
    return not any(change.is_real for change in unwatched(repo, Index(repo, EVERYTHING)).values())


def _against(repo: Repo, paths: Pathspecs, tree: str, *options: str) -> dict[str, Change]:
    paths = repo.as_tracked(paths)
    try:
        return _read_diff(repo.about(paths, "diff-index", *options, *_DIFF, tree), paths)
    except GitError as error:
        if isinstance(error, GitTimeout) or tree != "HEAD" or repo.resolve("HEAD"):
            raise
    (empty_tree,) = repo.lines("hash-object", "-t", "tree", "--stdin")
    return _against(repo, paths, empty_tree, *options)


def _read_diff(output: bytes, paths: Pathspecs) -> dict[str, Change]:
    changes: dict[str, Change] = {}
    fields = iter(split(output))
    for field in fields:
        if field.startswith(":"):
            old_mode, new_mode, old, _, status = field[1:].split(" ")
            name = next(fields)
            if name not in changes and paths.covers(name):
                if status == "M" and old_mode != new_mode:
                    status = "T"
                changes[name] = Change(status, old if old.strip("0") else None, is_real=status != "M")
        else:
            added, removed, name = field.split("\t", 2)
            if change := changes.get(name):
                change.is_real, change.binary = True, added == "-"
                change.lines = (0, 0) if change.binary else (int(added), int(removed))
    return changes


def _compare(repo: Repo, doubtful: dict[str, Change]) -> None:
    """Tell by content whether these files differ from the index."""
    names = []
    for name in doubtful:
        status = disk.look(disk.path_in(repo.root, name))
        if status and stat.S_ISREG(status.st_mode) and name.isprintable() and not name.startswith('"'):
            names.append(name)
    if names:
        listing = os.fsencode("".join(f"{name}\n" for name in names))
        for name, oid in zip(names, repo.lines("hash-object", "--stdin-paths", input=listing), strict=True):
            doubtful[name].is_real = oid != doubtful[name].old
