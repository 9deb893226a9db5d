"""What git says of paths: asked once for many, with a record of all that the answers rest on."""

from __future__ import annotations

import os
from bisect import bisect_left

from dcg import _core, disk
from dcg.files import holds
from dcg.git import GitError, split, tracked
from dcg.git.repo import Clock, Repo, named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# git tries every pathspec on every file, so with more of them the whole listing is quicker.
_MOST_PATHSPECS = 16


class PathQuestions:
    """A question raises GitError if git gives no answer."""

    def __init__(self) -> None:
        self.stamps: dict[str, tuple[int, list[str] | None]] = {}
        """The files that the answers rest on. Of an index, they rest only on the names given."""
        self.is_lasting = True
        """Whether the answers rest on nothing else."""
        self._repos: dict[str, _Answers | None] = {}
        self._expected: list[str] = []

    def expect(self, paths: Iterable[_core.PathPattern]) -> None:
        """The first question about one of these is asked about them all."""
        self._expected += [path.base for path in paths if path.is_literal and path.base]

    def is_in_repository(self, path: _core.PathPattern) -> bool:
        return self._around(path) is not None

    def holds_tracked(self, path: _core.PathPattern) -> bool:
        answers = self._around(path)
        if answers is None:
            return False
        if path.is_literal:
            return answers.holds_tracked(path.base or "")
        return bool(answers.repo.ask("ls-files", "-z", "--", *path.pathspecs(answers.repo.root)))

    def is_ignored(self, path: _core.PathPattern) -> bool:
        """Whether git ignores all that is there."""
        answers, base = self._around(path), path.base or ""
        if answers is None or self.holds_tracked(path):
            return False
        if not os.path.lexists(base):
            self.watch(base)
            return True
        self._watch_ignore_rules(answers, base)
        if answers.ignores(base):
            return True
        # Each file there may be ignored in its own right, until another is added.
        self.is_lasting = False
        listing = ("ls-files", "-z", "--others", "--exclude-standard")
        return not answers.repo.ask(*listing, "--", *path.pathspecs(answers.repo.root))

    def is_committed(self, file: str) -> bool:
        """Whether the file is as the last commit has it."""
        answers = self._around(_core.PathPattern(file))
        if answers is None or holds((repo := answers.repo).common_dir, file):
            return False
        self.watch(
            f"{repo.git_dir}/logs/HEAD", f"{repo.common_dir}/packed-refs", f"{repo.common_dir}/reftable"
        )
        self.watch(file, f"{repo.common_dir}/{repo.branch() or 'HEAD'}")
        name = named([repo.name_of(file)])
        index = tracked.Index(repo, name)
        is_edited = any(change.is_real for change in tracked.unwatched(repo, index).values())
        return bool(index) and not is_edited and not repo.ask("status", "--porcelain", "--", *name.words)

    def watch(self, *paths: str) -> None:
        for path in paths:
            if path not in self.stamps:
                self.stamps[path] = _core.stamp(path), None

    def _around(self, path: _core.PathPattern) -> _Answers | None:
        """A repository that starts at the path itself is what the path holds, and not where it lies."""
        expected, self._expected = self._expected, []
        for other in expected:
            if answers := self._at(os.path.dirname(other)):
                answers.expected.add(other)
        if path.base is None:
            return None
        if answers := self._at(os.path.dirname(path.base) if path.is_literal else path.base):
            self._watch_index(answers.repo, path.base)
        return answers

    def _watch_index(self, repo: Repo, path: str) -> None:
        stamp, names = self.stamps[index := f"{repo.git_dir}/index"]
        names = names or []
        names.append(disk.name_in(repo.root, path))
        self.stamps[index] = stamp, names

    def _at(self, folder: str) -> _Answers | None:
        if folder not in self._repos:
            parent, marker = os.path.dirname(folder), os.path.join(folder, ".git")
            if not os.path.lexists(marker):
                self.watch(marker)
                self._repos[folder] = None if parent == folder else self._at(parent)
            elif repo := Repo.around(folder, Clock()):
                self.watch(f"{repo.git_dir}/index", f"{repo.git_dir}/HEAD", f"{repo.common_dir}/config")
                self._repos[folder] = _Answers(repo)
            else:
                self._repos[folder] = None
        return self._repos[folder]

    def _watch_ignore_rules(self, answers: _Answers, path: str) -> None:
        if not answers.are_settings_watched:
            self.watch(*_settings_files(answers.repo))
            answers.are_settings_watched = True
        while len(path) > len(answers.repo.root):
            path = os.path.dirname(path)
            self.watch(os.path.join(path, ".gitignore"))


class _Answers:
    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.expected: set[str] = set()
        self.are_settings_watched = False
        self._tracked: dict[str, bool] = {}
        self._ignored: dict[str, bool] = {}

    def _open(self, answered: dict[str, bool], path: str) -> dict[str, str]:
        return {one: disk.name_in(self.repo.root, one) for one in {*self.expected, path} - answered.keys()}

    def holds_tracked(self, path: str) -> bool:
        if disk.may_be_respelled(self.repo.root, name := disk.name_in(self.repo.root, path)):
            return bool(self.repo.tracked_names(name))
        if path not in self._tracked:
            names = self._open(self._tracked, path)
            pathspecs = named(sorted(names.values())).words if len(names) <= _MOST_PATHSPECS else ()
            files = self.repo.ask("ls-files", "-z", "--", *pathspecs).split(b"\0")[:-1]
            for one, name in names.items():
                file, folder = os.fsencode(name), os.fsencode(f"{name}/")
                nearest = [
                    files[at] for start in (file, folder) if (at := bisect_left(files, start)) < len(files)
                ]
                self._tracked[one] = any(found == file or found.startswith(folder) for found in nearest)
        return self._tracked[path]

    def ignores(self, path: str) -> bool:
        if path not in self._ignored:
            names = {one: f"./{name}" for one, name in self._open(self._ignored, path).items()}
            listing = os.fsencode("".join(f"{name}\0" for name in names.values()))
            question = ("check-ignore", "--no-index", "-z", "--stdin")
            try:
                ignored = set(split(self.repo.ask(*question, input=listing, ok=(0, 1))))
            except GitError:
                if len(names) == 1:
                    raise
                # One path that git refuses, such as one in a circle of links, must not fail the others.
                self.expected.clear()
                return self.ignores(path)
            self._ignored |= {one: name in ignored for one, name in names.items()}
        return self._ignored[path]


def _settings_files(repo: Repo) -> list[str]:
    """Each file outside the working tree that bears on what git ignores, or would if it were made."""
    home = os.path.expanduser("~")
    folder = os.path.join(os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config", "git")
    files = [f"{home}/.gitconfig", f"{folder}/config", f"{folder}/ignore", "/etc/gitconfig"]
    files += [f"{repo.common_dir}/info/exclude", f"{repo.git_dir}/config.worktree"]
    fields = split(repo.ask("config", "-z", "--list", "--show-origin"))
    for origin, setting in zip(fields[::2], fields[1::2], strict=True):
        key, _, value = setting.partition("\n")
        if origin.startswith("file:"):
            files.append(source := os.path.join(repo.root, origin.removeprefix("file:")))
            if key == "core.excludesfile" or (key.startswith("include") and key.endswith(".path")):
                start = repo.root if key == "core.excludesfile" else os.path.dirname(source)
                files.append(os.path.join(start, os.path.expanduser(value)))
    return files
