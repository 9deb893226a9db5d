"""One repository's refs and commits, each question asked of git once."""

from __future__ import annotations

import os
import time

from dcg import _core, disk
from dcg.files import folded, real_path
from dcg.git import Git, GitError, GitTimeout, Question, read_batch, read_config, split

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

BRANCHES = "refs/heads/"
REMOTES = "refs/remotes/"
TAGS = "refs/tags/"
STASH = "refs/stash"
SYMBOLIC = "ref: "
UNRESOLVED = f"{SYMBOLIC}?"
"""Where a ref moves to, if that is not known yet. A revision may follow, which will then reach it."""
_REFS = ("for-each-ref", "--format=%(objectname) %(refname) %(symref) %(HEAD)")
_BRANCH_CONFIG = ("config", "--local", "-z", "--get-regexp", r"^branch\.")


class Clock:
    """The deadline that several repositories and searches share."""

    def __init__(self, deadline: float | None = None) -> None:
        self.deadline = deadline

    def is_up(self) -> bool:
        return self.deadline is not None and time.monotonic() >= self.deadline

    def seconds_left(self) -> float | None:
        return None if self.deadline is None else self.deadline - time.monotonic()

    def check(self) -> None:
        if self.is_up():
            raise GitTimeout("it takes too long")


class Pathspecs:
    """Paths as git received them in `cwd`. `names` has them from the root, if they are all plain."""

    def __init__(self, cwd: str | None = None, words: tuple[str, ...] = (), names: list[str] | None = None):
        self.cwd = cwd
        self.words = words
        self.names = names
        self.written: Sequence[str] = words
        """As the command has them."""

    def covers(self, name: str) -> bool:
        return not self.names or any(f"{name}/".startswith(f"{n}/") or not n for n in self.names)


EVERYTHING = Pathspecs()


def named(names: list[str]) -> Pathspecs:
    """Exactly these files and folders, given from the repository's root."""
    return Pathspecs(None, tuple(f":(literal){name or '.'}" for name in names), names)


class Move:
    """A ref, or HEAD, before and after the command. None is absent."""

    def __init__(self, ref: str, before: str | None, after: str | None, *, with_config: bool = False):
        self.ref = ref
        self.before = before
        self.after = after
        self.with_config = with_config


class Repo:
    def __init__(self, repository: _core.Repository, clock: Clock) -> None:
        self.root = real_path(repository.root)
        self.git_dir = real_path(repository.git_dir)
        self.common_dir = real_path(repository.common_dir)
        self.clock = clock
        self._git = Git(repository)
        self._answers: dict[object, bytes | Question] = {}
        self._narrow: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._by_fold: dict[str, list[str]] | None = None
        disk.forget_spellings()

    @staticmethod
    def around(directory: str, clock: Clock) -> Repo | None:
        repository = _core.find_repository(directory)
        return Repo(repository, clock) if repository else None

    def ask(
        self, *args: str, input: bytes = b"", ok: tuple[int, ...] = (0,), cwd: str | None = None
    ) -> bytes:
        key = (args, input, cwd)
        if not isinstance(known := self._answers.pop(key, None), bytes):
            self._git.deadline = self.clock.deadline
            known = (known or self._git.start(*args, input=input, ok=ok, cwd=cwd)).answer(self.clock.deadline)
        self._answers[key] = known
        return known

    def ask_ahead(self, *args: str, ok: tuple[int, ...] = (0,), cwd: str | None = None) -> None:
        """Let git work on an answer that is going to be needed, while the caller goes on."""
        if (key := (args, b"", cwd)) not in self._answers:
            self._git.deadline = self.clock.deadline
            try:
                self._git.start_on_config()
                self._answers[key] = self._git.start(*args, ok=ok, cwd=cwd)
            except GitError:
                return  # It is raised again when the answer is needed.

    def change(self, *args: str, input: bytes = b"", ok: tuple[int, ...] = (0,)) -> None:
        """Run a command that writes. Only an undo does."""
        self._answers.clear()
        self._by_fold = None
        self._git.ask(*args, input=input, ok=ok)

    def about(self, paths: Pathspecs, *args: str) -> bytes:
        """An answer that covers `paths`, and may cover more: sift it with `paths.covers`."""
        paths = self._worth_asking_about(paths, args)
        return self.ask(*args, "--", *paths.words, cwd=paths.cwd)

    def ahead_about(self, paths: Pathspecs, *args: str) -> None:
        paths = self._worth_asking_about(paths, args)
        self.ask_ahead(*args, "--", *paths.words, cwd=paths.cwd)

    def ahead_about_refs(self, *, with_config: bool = False) -> None:
        self.ahead_about(EVERYTHING, *_REFS)
        if with_config:
            self.ask_ahead(*_BRANCH_CONFIG, ok=(0, 1))

    def _worth_asking_about(self, paths: Pathspecs, args: tuple[str, ...]) -> Pathspecs:
        # A second set of paths means a batch, for which one answer about everything is cheaper.
        is_wider = paths.names and (
            self._knows(EVERYTHING, args)
            or "" in paths.names
            or self._narrow.setdefault(args, paths.words) != paths.words
        )
        return EVERYTHING if is_wider else paths

    def _knows(self, paths: Pathspecs, args: tuple[str, ...]) -> bool:
        return ((*args, "--", *paths.words), b"", paths.cwd) in self._answers

    def tracked_names(self, name: str) -> list[str]:
        """Each spelling under which the index has this file or folder."""
        if self._by_fold is None:
            names = level = set(split(self.ask("ls-files", "-z", "--")))
            while level := {one.rpartition("/")[0] for one in level if "/" in one}:
                names |= level
            self._by_fold = {}
            for one in sorted(names):
                self._by_fold.setdefault(folded(one), []).append(one)
        path = disk.path_in(self.root, name)
        return [one for one in self._by_fold.get(folded(name), ()) if disk.path_in(self.root, one) == path]

    def name_of(self, path: str) -> str:
        """What git calls a path of the working tree."""
        name = disk.name_in(self.root, path)
        others = self.tracked_names(name) if disk.may_be_respelled(self.root, name) else []
        return name if name in others or not others else others[0]

    def as_tracked(self, paths: Pathspecs) -> Pathspecs:
        """With the index's own spellings added, since a pathspec matches letter by letter on any disk."""
        names = paths.names or []
        loose = (name for name in names if disk.may_be_respelled(self.root, name))
        others = sorted({one for name in loose for one in self.tracked_names(name)}.difference(names))
        return named([*names, *others]) if others else paths

    def lines(self, *args: str, input: bytes = b"", ok: tuple[int, ...] = (0,)) -> list[str]:
        return os.fsdecode(self.ask(*args, input=input, ok=ok)).split("\n")[:-1]

    def line(self, *args: str) -> str | None:
        """A one-line answer, or None if git has none."""
        return next(iter(self.lines(*args, ok=(0, 1, 128))), None)

    def resolve(self, revision: str, kind: str = "commit") -> str | None:
        if (revision, kind) == ("HEAD", "commit") and (row := self._listed_head()):
            return row[0]
        return self.line("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{{kind}}}")

    def full_name(self, revision: str) -> str | None:
        """The ref that `main`, `@{-1}` or `@{push}` stands for."""
        return self.line("rev-parse", "-q", "--verify", "--symbolic-full-name", "--end-of-options", revision)

    def branch(self) -> str | None:
        """The ref that is checked out."""
        return self.line("symbolic-ref", "-q", "HEAD")

    def _listed_head(self) -> list[str] | None:
        """The row of the branch that is checked out, if the refs have been listed anyway."""
        rows = self._all_refs() if self._knows(EVERYTHING, _REFS) else []
        return next((row for row in rows if row[3] == "*"), None)

    def head(self) -> str | None:
        """What HEAD holds: `ref: NAME`, or a commit."""
        branch = self.branch()
        return SYMBOLIC + branch if branch else self.resolve("HEAD")

    def refs(self) -> dict[str, str]:
        """The object of each ref that is not a mere pointer to another."""
        return {name: oid for oid, name, target, _ in self._all_refs() if not target}

    def stored_ref(self, ref: str) -> str:
        """A ref may be a file, and then git finds it in any spelling that the disk takes."""
        if ref in self.refs() or not os.path.isfile(f"{self.common_dir}/{ref}"):
            return ref
        return next((other for other in self.refs() if folded(other) == folded(ref)), ref)

    def checked_out_refs(self) -> dict[str, str]:
        """Each branch that a worktree is on, with that worktree."""
        rows = (
            row.partition(" ") for row in self.lines("for-each-ref", "--format=%(refname) %(worktreepath)")
        )
        return {ref: real_path(path) for ref, _, path in rows if path}

    def main_refs(self, patterns: list[str]) -> list[str]:
        """The local and remote-tracking refs of protected branches, and of each remote's default one."""
        defaults = [branch_name(target) for _, name, target, _ in self._all_refs() if name.endswith("/HEAD")]
        return [
            ref
            for ref in self.refs()
            if ref.startswith((BRANCHES, REMOTES))
            and any(matches(pattern, branch_name(ref)) for pattern in (*patterns, *defaults))
        ]

    def _all_refs(self) -> list[list[str]]:
        return [line.split(" ", 3) for line in self.lines(*_REFS, "--")]

    def tips_besides(self, refs: list[str]) -> list[str]:
        """What the other lasting refs point at."""
        passing = (STASH, "refs/bisect/", "refs/prefetch/")
        return [oid for ref, oid in self.refs().items() if ref not in refs and not ref.startswith(passing)]

    def commits(self, tip: str, kept: list[str]) -> list[str]:
        """`ID SUBJECT` for each commit that `tip` reaches and `kept` does not."""
        if tip in kept:
            return []
        return self.lines("rev-list", "--pretty=oneline", "--stdin", input=revisions([tip], kept))

    def blobs(self, names: Sequence[str]) -> dict[str, bytes]:
        """The content of each id or `REVISION:PATH` that exists."""
        names = [name for name in names if "\n" not in name]
        listing = os.fsencode("".join(f"{name}\n" for name in names))
        self._git.deadline = self.clock.deadline
        contents = read_batch(self._git.ask("cat-file", "--batch", input=listing)) if names else []
        return {name: content for name, content in zip(names, contents, strict=True) if content is not None}

    def blob(self, name: str) -> bytes | None:
        return self.blobs([name]).get(name)

    def commit_times(self, commits: list[str]) -> list[int]:
        request = revisions(commits, [])
        rows = self.lines("rev-list", "--no-walk", "--timestamp", "--stdin", input=request) if commits else []
        return [int(row.partition(" ")[0]) for row in rows]

    def stashes(self) -> list[tuple[str, str]]:
        """The commit and message of each stash, newest first."""
        if STASH not in self.refs():
            return []
        lines = self.lines("log", "--walk-reflogs", "--no-patch", "--format=%H %gs", STASH, "--")
        return [(commit, message) for commit, _, message in (line.partition(" ") for line in lines)]

    def config(self, *patterns: str) -> list[tuple[str, str]]:
        self._git.deadline = self.clock.deadline
        return [pair for pair in self._git.config() if any(matches(one, pair[0]) for one in patterns)]

    def branch_config(self, ref: str) -> list[tuple[str, str]]:
        section = f"branch.{ref.removeprefix(BRANCHES)}"
        own = read_config(self.ask(*_BRANCH_CONFIG, ok=(0, 1)))
        return [pair for pair in own if pair[0].rpartition(".")[0] == section]


def revisions(tips: list[str], kept: list[str]) -> bytes:
    """Input for git's `--stdin` and `--revs`."""
    return "".join([*(f"{tip}\n" for tip in tips), *(f"^{oid}\n" for oid in dict.fromkeys(kept))]).encode()


def branch_name(ref: str) -> str:
    """`topic` for `refs/heads/topic` and `refs/remotes/origin/topic`."""
    return ref.split("/", 3 if ref.startswith(REMOTES) else 2)[-1]


def short_name(ref: str) -> str:
    return ref.removeprefix(BRANCHES).removeprefix(REMOTES)


def matches(pattern: str, text: str) -> bool:
    """Whether `text` fits a pattern in which `*` is any text. `fnmatch` would import `re`."""
    first, *rest = pattern.split("*")
    if not rest:
        return text == first
    *middle, last = rest
    at = len(first) if text.startswith(first) else -1
    for piece in middle:
        if at < 0 or (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return 0 <= at <= len(text) - len(last) and text.endswith(last)
