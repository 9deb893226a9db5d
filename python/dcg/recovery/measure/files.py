"""Files and folders that would be deleted or overwritten, by any tool or by `git clean`."""

from __future__ import annotations

import codecs
import os

from dcg import _core, disk
from dcg.display import counted, printable, quoted, sized
from dcg.files import holds
from dcg.git import GitError, split, tracked
from dcg.git.repo import EVERYTHING, Repo, named
from dcg.recovery import OutOfReach
from dcg.recovery.measure.base import UNKNOWN_TARGET, GitThreat, Threat
from dcg.recovery.measure.loss import Loss

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg.recovery.measure.survey import Survey
    from dcg.recovery.snapshot.scope import Scope

SMALL_FILES = 200
SMALL_BYTES = 10_000_000

_VERBS = {
    "delete": "delete",
    "delete-tree": "delete",
    "overwrite": "overwrite",
    "edit": "change",
    "append": "change",
    "move": "move",
}
_MOST_NAMED = 12
_MOST_PATHSPECS = 50
_PLACEHOLDERS = (".gitkeep", ".keep", ".gitignore")
_MIRRORS = ("rsync", "robocopy")


class Tally:
    """The files beneath some paths, as far as there was time and permission to look."""

    def __init__(self, paths: list[str], survey: Survey, most: int | None = None) -> None:
        self.files: list[str] = []
        self.size = 0
        self.complete = False
        try:
            for top in paths:
                for path, status in disk.walk(top):
                    if not disk.is_folder(status):
                        self.files.append(path)
                        self.size += status.st_size
                    if survey.clock.is_up() or (most is not None and len(self.files) > most):
                        return
        except OSError:
            return
        self.complete = True

    def describe(
        self, loss: Loss, verb: str, base: str | None, saved: set[str] | None = None, *, at_most: bool = False
    ) -> None:
        """`saved` are the files that git holds as they are, where it is of interest."""
        loss.is_whole &= self.complete
        if not self.files:
            return
        unsaved = [path for path in self.files if path not in (saved or ())]
        if len(self.files) == 1 and self.complete:
            what = quoted(disk.shown(self.files[0], base))
            what += ", which holds unsaved work" if unsaved and saved is not None else ""
        else:
            what = f"{counted(len(self.files), 'file', complete=self.complete)}, {sized(self.size)}"
            what = f"up to {what}" if at_most and self.complete else what
            if saved is not None and self.complete:
                what += f", {len(unsaved):,} of them with unsaved work" if unsaved else ", all of them in git"
        notes = dict.fromkeys(unsaved if saved is not None else (), " (unsaved)")
        loss.add(
            f"{verb} {what}",
            lambda: [
                f"{verb} {printable(disk.shown(path, base))}{notes.get(path, '')}"
                for path in sorted(self.files)
            ],
            "file",
            unsaved,
            self.files,
        )


class Files(Threat):
    """The targets of one invocation."""

    def __init__(self, findings: list[_core.Finding], survey: Survey) -> None:
        self._targets = [finding.target for finding in findings if finding.target]
        for target in self._targets:
            if target.kind == "device":
                raise OutOfReach("it writes to a disk")
            if target.is_hidden:
                raise OutOfReach("dcg cannot look there")
            if target.effect not in _VERBS:
                raise OutOfReach("a snapshot cannot reverse that kind of change")
            if not target.path.is_known or not os.path.isabs(target.path):
                raise OutOfReach(UNKNOWN_TARGET)
        if len(self._targets) < len(findings):
            raise OutOfReach(UNKNOWN_TARGET)
        self._survey = survey
        self._invocation = findings[0].invocation
        self._verb = _VERBS[self._targets[0].effect]
        self._counted: tuple[Tally, set[str] | None] | None = None

    def _named_paths(self) -> list[str]:
        """The targets, if each is an ordinary path that exists."""
        paths = [os.path.normpath(target.path) for target in self._targets]
        ordinary = all(t.kind in ("other", "build") and not t.glob and not t.receives for t in self._targets)
        return paths if ordinary and all(map(os.path.lexists, paths)) else []

    def _paths(self, target: _core.Target) -> list[str]:
        return self._survey.matches(target.pattern) if target.is_glob else [os.path.normpath(target.path)]

    def is_nothing(self) -> bool:
        paths = self._named_paths()
        tally = Tally(paths, self._survey, most=0)
        return bool(paths) and tally.complete and not tally.files

    def is_absent(self) -> bool:
        """Whether each target is one path, with nothing there or on its way there."""
        return not any(
            one.glob or one.is_glob or one.receives or disk.look(os.path.normpath(one.path))
            for one in self._targets
        )

    def is_aimed(self) -> bool:
        for target in self._targets:
            if target.kind in ("protected", "critical"):
                return False
            start = (target.glob or target.pattern).base or ""
            is_named = not target.glob and not target.is_glob
            repo = self._survey.repo_at(os.path.dirname(start) if is_named else start)
            if repo and os.path.isdir(start) and "/" not in disk.name_in(repo.root, start):
                names = [disk.name_in(repo.root, path) for path in self._paths(target)]
                if names and tracked.Index(repo, named(names)):
                    return False
        return True

    def paths_at_stake(self) -> list[str]:
        return [path for target in self._targets for path in self._paths(target)]

    def is_small(self) -> bool:
        paths = self._named_paths()
        tally = Tally(paths, self._survey, most=SMALL_FILES)
        if not paths or not tally.complete or tally.size > SMALL_BYTES:
            return False
        repos = [(self._survey.repo_at(os.path.dirname(path)), path) for path in paths]
        return not any(repo and tracked.Index(repo, named([disk.name_in(repo.root, p)])) for repo, p in repos)

    def lossless(self) -> list[list[str]] | None:
        """git can put away a folder that it holds whole, or of which it holds nothing."""
        paths, start = self._named_paths(), self._invocation.started_in
        repo = self._survey.repo_at(start) if start and paths and self._verb == "delete" else None
        if (
            repo is None
            or start is None
            or self._invocation.program in (*_MIRRORS, "find")
            or not self._is_alone()
        ):
            return None
        if any(
            self._survey.repo_at(os.path.dirname(path)) is not repo or holds(path, start) for path in paths
        ):
            return None
        if paths[1:] and any(map(os.path.islink, paths)):
            return None
        names = [os.path.relpath(path, start).replace(os.sep, "/") for path in paths]
        within = named([disk.name_in(repo.root, path) for path in paths])
        if not tracked.Index(repo, within):
            return put_away(["git"], repo, start, names, self._survey)
        tally, saved = self._count()
        if not saved:
            return None
        is_whole = saved == set(tally.files) and not tracked.staged(repo, within)
        is_each = all(any(holds(path, file) for file in saved) for path in paths)
        # `git rm` would not find a path that the index spells otherwise.
        is_each &= repo.as_tracked(within) is within
        return [["git", "rm", "-r", "--", *map(literal, names)]] if is_whole and is_each else None

    def _is_alone(self) -> bool:
        """Whether these targets are all that the invocation names."""
        return len(self._invocation.operands) == len(self._targets) and self._invocation.shell != "cmd"

    def _taken(self, target: _core.Target) -> list[str]:
        """Without -r, rm leaves folders alone. cmd's del empties them."""
        spares_folders = target.effect == "delete" and self._invocation.shell == "bash"
        return [
            path for path in self._paths(target) if not (spares_folders and disk.is_folder(disk.look(path)))
        ]

    def _count(self) -> tuple[Tally, set[str] | None]:
        """The files, and those of them that git holds as they are, if it can say."""
        if self._counted:
            return self._counted
        paths = _outermost([path for target in self._targets for path in self._taken(target)])
        tally = Tally(paths, self._survey)
        # What ran out of time is not kept, since the next question may have more.
        if tally.complete:
            try:
                self._counted = tally, self._saved(paths, tally) if tally.files else None
            except GitError:
                return tally, None
        return self._counted or (tally, None)

    def describe(self, loss: Loss) -> None:
        tally, saved = self._count()
        # A search spares what fails its other tests, and a mirror what its source has too.
        may_spare = self._invocation.program in _MIRRORS or any(target.is_glob for target in self._targets)
        tally.describe(loss, self._verb, self._invocation.directory, saved, at_most=may_spare)

    def _saved(self, paths: list[str], tally: Tally) -> set[str] | None:
        repo = self._survey.repo_at(os.path.dirname(paths[0]))
        if repo is None or not all(holds(repo.root, path) for path in paths):
            return None
        if any(holds(path, repo.git_dir) or holds(repo.git_dir, path) for path in paths):
            return None
        tops = paths if len(paths) < _MOST_PATHSPECS else [os.path.commonpath(paths)]
        within = named([disk.name_in(repo.root, path) for path in tops])
        index = tracked.Index(repo, within)
        if not index:
            return set()
        changes = tracked.unstaged(repo, within) | tracked.unwatched(repo, index)
        edited = {name for name, change in changes.items() if change.is_real}
        known = set(index.names())
        # Only a file that git does not know by the disk's spelling may have another.
        names = {path: disk.name_in(repo.root, path) for path in tally.files}
        names |= {path: repo.name_of(path) for path, name in names.items() if name not in known}
        return {path for path, name in names.items() if name in known and name not in edited}

    def add_to(self, scope: Scope) -> None:
        for target in self._targets:
            if target.receives and scope.minds_moves:
                scope.note_obstacle("the same command moves something into its target")
            # A search or a `[set]` may spare some of these, and later edits to those are unrelated work.
            may_spare = self._verb == "delete" and (target.is_glob or "?" in target.word)
            for path in self._paths(target):
                scope.add_tree(path, if_missing=may_spare, is_going=self._verb == "delete" and not may_spare)
                if not may_spare:
                    scope.targets.add(path)
            # A search also finds the folder that it starts at.
            start = target.pattern.base or ""
            if target.is_glob and os.path.isdir(start) and not os.listdir(start):
                scope.add_tree(start, if_missing=True)
        # Outside bash, and under some of its options, `*` also takes the names that start with a dot.
        for glob in {target.glob for target in self._targets if target.glob and self._verb == "delete"}:
            for path in self._survey.matches(glob):
                if path not in scope.files:
                    scope.add_tree(path, if_missing=True)


class Untracked(GitThreat):
    """`git clean`, as its own dry run reports it."""

    def paths_at_stake(self) -> list[str]:
        return self._paths()

    def _paths(self) -> list[str]:
        call = self._call
        options = [flag for flag in ("-d", "-x", "-X") if call.has(flag)]
        options += ["-f" for _ in call.invocation.values("--force", "-f")]
        options += [f"--exclude={pattern}" for pattern in call.invocation.values("--exclude", "-e")]
        words = call.pathspecs(call.operands) if call.operands else None
        specs = call.operands if words is None or words.names else words.words
        report = call.repo.ask("clean", "--dry-run", *options, "--", *specs, cwd=call.cwd)
        start = b"Would remove "
        names = [line.removeprefix(start) for line in report.split(b"\n") if line.startswith(start)]
        return [os.path.normpath(os.path.join(call.cwd, _unquote(name))) for name in names]

    def is_nothing(self) -> bool:
        """Whether it names only caches and build output, and takes only what git ignores in them."""
        call = self._call
        tops = [os.path.normpath(disk.joined(call.cwd, word)) for word in call.operands]
        if not tops or any(literal(word) != word for word in call.operands) or call.has("--exclude", "-e"):
            return False
        if not set(call.survey.database.uses_of(tops, call.repo.root)) <= {"cache", "build"}:
            return False
        # Given `a/build`, git may take all of an ignored `a`. With a second -f, it takes repositories.
        paths = self._paths()
        if any(
            not any(holds(top, path) for top in tops) or _core.repositories_within(path) for path in paths
        ):
            return False
        # A folder with tracked files is source, whatever its name, and may hold an ignored `.env`.
        listing = [
            "ls-files",
            "-z",
            "--cached",
            *(() if call.has("-X") else ("--others", "--exclude-standard")),
        ]
        names = split(
            call.repo.ask(*listing, "--", *named([disk.name_in(call.repo.root, t) for t in tops]).words)
        )
        return all(name.rpartition("/")[2] in _PLACEHOLDERS for name in names)

    def lossless(self) -> list[list[str]] | None:
        call = self._call
        names = [os.path.relpath(path, call.cwd).replace(os.sep, "/") for path in self._paths()]
        if call.invocation.started_in != call.invocation.directory and not call.has("--directory"):
            return None
        return put_away(call.git(), call.repo, call.cwd, names, call.survey)

    def describe(self, loss: Loss) -> None:
        Tally(self._paths(), self._call.survey).describe(loss, "delete", self._call.cwd)

    def add_to(self, scope: Scope) -> None:
        if not self._call.has("-x") and any(os.path.basename(path) == ".gitignore" for path in scope.files):
            scope.note_obstacle("an earlier part of it changes which files git ignores")
        for path in self._paths():
            scope.add_tree(path, is_going=True)


def put_away(
    git: list[str], repo: Repo, cwd: str, names: list[str], survey: Survey
) -> list[list[str]] | None:
    """The stash of exactly these untracked paths, if it would hold them all."""
    paths = [os.path.normpath(os.path.join(cwd, name)) for name in names]
    if not 0 < len(paths) <= _MOST_NAMED or any(holds(path, cwd) for path in paths):
        return None
    within = named([disk.name_in(repo.root, path) for path in paths])
    if tracked.Index(repo, within):
        return None
    if any(value.lower() in ("input", "true") for _, value in repo.config("core.autocrlf")[-1:]):
        return None  # Their line ends would change.
    tracked.ask_ahead(repo, EVERYTHING, staged=True)
    listed = split(repo.ask("ls-files", "-z", "--others", "--exclude-standard", "--", *within.words))
    untracked, tally = {disk.path_in(repo.root, name) for name in listed}, Tally(paths, survey, len(listed))
    is_each = all(any(holds(path, file) for file in untracked) for path in paths)
    if not tally.complete or untracked != set(tally.files) or not is_each or not tracked.can_stash(repo):
        return None
    return [[*git, "stash", "push", "--include-untracked", "--", *map(literal, names)]]


def literal(name: str) -> str:
    return f":(literal){name}" if name.startswith(":") or any(c in name for c in "*?[\\") else name


def _unquote(name: bytes) -> str:
    return os.fsdecode(codecs.escape_decode(name[1:-1])[0] if name.startswith(b'"') else name)


def _outermost(paths: list[str]) -> list[str]:
    kept: list[str] = []
    for path in sorted(paths, key=lambda path: path.split(os.sep)):
        if not kept or not holds(kept[-1], path):
            kept.append(path)
    return kept
