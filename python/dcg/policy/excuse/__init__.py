"""Findings that git shows to be ordinary work, such as deleting build output."""

from __future__ import annotations

import os

from dcg import _core
from dcg.files import holds
from dcg.git import Git, GitError
from dcg.model.ruling import Excuse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from dcg.model.ruling import Ruling


class Exemptions:
    """Asks git each question once. `stamps` holds the files that the answers rest on."""

    def __init__(self) -> None:
        self.stamps: dict[str, int] = {}
        self.lasting = 0
        """How many findings were excused in a way that holds while `stamps` do."""
        self._answers: dict[tuple[str, _core.PathPattern], bool] = {}
        self._lasts = True

    def excuse(self, ruling: Ruling) -> Excuse | None:
        self._lasts = True
        # No script's history excuses going past a limit.
        excuse = None if ruling.rule.enforces else self._excuse(ruling)
        self.lasting += bool(excuse and self._lasts)
        return Excuse(excuse) if excuse else None

    def _excuse(self, ruling: Ruling) -> str | None:
        finding = ruling.finding
        invocation, target = finding.invocation, finding.target
        if target and (target.receives or (target.kind == "critical" and not target.word.is_known)):
            return None
        if "branch-switch" in ruling.rule.excuses and self._switches_branch(finding):
            return "a switch to a branch that has the name of a path"
        is_deletion = target is not None and target.effect.startswith("delete") and invocation.host == "local"
        if target and is_deletion:
            if target.kind == "cache" and self._once(self._is_untracked, target.pattern):
                return "a cache that holds no tracked file"
            if target.kind == "build" and self._once(self._is_ignored, target.pattern):
                return "build output that git ignores"
            if target.worktrees and all(
                self._once(self._is_saved, _core.PathPattern(root)) for root in target.worktrees
            ):
                return "a temporary worktree with no unsaved work"
        scripts = map(_core.PathPattern, invocation.files)
        if invocation.file is None or not all(self._once(self._is_committed, script) for script in scripts):
            return None
        if not invocation.certain or (target and target.kind == "unresolved"):
            return "not certain to happen, in a script that is committed or installed"
        if target and is_deletion and target.kind == "other" and self._once(self._is_ignored, target.pattern):
            return "a path that git ignores, in a script that is committed or installed"
        return None

    def _switches_branch(self, finding: _core.Finding) -> bool:
        """In `git checkout docs`, git prefers a branch to a path."""
        from dcg.git.switching import Checkout

        invocation = finding.invocation
        given = {name for names, _ in invocation.options for name in names}
        if invocation.host != "local" or not given <= {"-q", "--quiet", "-C", "--directory"}:
            return False
        self._lasts = False

        def is_branch(name: str) -> bool:
            def question(repository: _core.Repository, _: _core.PathPattern) -> bool:
                return bool(self._ask(repository, "rev-parse", "-q", "--verify", f"refs/heads/{name}"))

            folder = None if name.startswith(".") or name.endswith("/") else invocation.directory
            return folder is not None and self._once(question, _core.PathPattern(folder), name)

        checkout = Checkout(invocation, is_branch)
        return not checkout.pathspecs and is_branch(checkout.revision or ".")

    def _once(
        self,
        question: Callable[[_core.Repository, _core.PathPattern], bool],
        path: _core.PathPattern,
        about: str = "",
    ) -> bool:
        """No repository, or no answer from git, is a no."""
        key = question.__name__ + about, path
        if key not in self._answers:
            repository = _core.find_repository(path.base) if path.base else None
            try:
                self._answers[key] = repository is not None and question(repository, path)
            except GitError:
                self._answers[key] = False
        return self._answers[key]

    def _ask(self, repository: _core.Repository, *args: str, input: bytes = b"") -> bytes:
        self._watch(*(f"{repository.git_dir}/{name}" for name in ("index", "HEAD", "logs/HEAD")))
        return Git(repository).ask(*args, input=input, ok=(0, 1))

    def _watch(self, *paths: str) -> None:
        for path in paths:
            self.stamps.setdefault(path, _core.stamp(path))

    def _is_untracked(self, repository: _core.Repository, path: _core.PathPattern) -> bool:
        return not self._ask(repository, "ls-files", "-z", "--", *_pathspecs(repository, path))

    def _is_ignored(self, repository: _core.Repository, path: _core.PathPattern) -> bool:
        base = path.base or ""
        if not os.path.lexists(base):
            self._watch(base)
            return True
        home = os.path.expanduser("~")
        self._watch(f"{home}/.gitconfig", f"{home}/.config/git/ignore")
        self._watch(f"{repository.common_dir}/config", f"{repository.common_dir}/info/exclude")
        folder = base
        while len(folder) > len(repository.root):
            folder = os.path.dirname(folder)
            self._watch(f"{folder}/.gitignore")
        # git does not call a folder ignored while it holds a tracked file.
        relative = os.fsencode("./" + os.path.relpath(base, repository.root))
        if self._ask(repository, "check-ignore", "-z", "--stdin", input=relative + b"\0"):
            return True
        # Each file there may be ignored in its own right, until another is added.
        self._lasts = False
        listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return not self._ask(repository, *listing, "--", *_pathspecs(repository, path))

    def _is_committed(self, repository: _core.Repository, path: _core.PathPattern) -> bool:
        status = ("status", "--porcelain", "--ignored", "--untracked-files=all")
        is_inside_git = holds(repository.common_dir, path.base or "")
        return not is_inside_git and not self._ask(repository, *status, "--", *_pathspecs(repository, path))

    def _is_saved(self, repository: _core.Repository, _root: _core.PathPattern) -> bool:
        self._lasts = False
        return not self._ask(repository, "status", "--porcelain", "--untracked-files=normal")


def _pathspecs(repository: _core.Repository, path: _core.PathPattern) -> list[str]:
    glob = path.git_glob(repository.root) or "."
    return [f":(glob){glob}"] if path.is_literal else [f":(glob){glob}", f":(glob){glob}/**"]
