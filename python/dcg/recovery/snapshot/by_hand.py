"""What `dcg snapshot` holds, when no command says what is at stake."""

import os

from dcg import disk
from dcg.git import split, tracked
from dcg.git.repo import BRANCHES, EVERYTHING, Move, Repo
from dcg.recovery.snapshot.scope import Scope


def add_paths(scope: Scope, paths: list[str]) -> None:
    for path in paths:
        scope.add_copy(path)
    _spare_history(scope)


def add_repository(scope: Scope, repo: Repo, protected: list[str], *, everything: bool) -> None:
    """Unsaved work, branches and stashes; with `everything`, committed and ignored files too."""
    index, staged = tracked.Index(repo, EVERYTHING), tracked.staged(repo, EVERYTHING)
    unstaged = tracked.unstaged(repo, EVERYTHING) | tracked.unwatched(repo, index)
    edited = {name for name, change in unstaged.items() if change.is_real} | staged.keys()
    submodules = set(index.submodules())
    for name in edited - submodules:
        scope.add_tracked(repo.root, name)
    if everything:
        scope.add_copy(repo.root, skip=(os.path.join(repo.root, ".git"),))
        # Later edits to a file that held no work are not for an undo to revert.
        top = os.path.join(repo.root, "")
        for name in set(index.names()) - edited - submodules:
            # Asking the disk for its spelling is slow, and it is nearly always git's.
            spelled_alike = scope.files.get(top + name.replace("/", os.sep))
            if entry := spelled_alike or scope.files.get(disk.path_in(repo.root, name)):
                entry.if_missing = True
    else:
        for name in split(repo.ask("ls-files", "-z", "--others", "--exclude-standard")):
            scope.add_copy(disk.path_in(repo.root, name.rstrip("/")))
    _spare_history(scope)

    part = scope.part_for(repo)
    part.add_index(index, staged)
    part.intents.update(name for name, change in unstaged.items() if change.status == "A")
    part.add_stashes([commit for commit, _ in repo.stashes()])
    lasting = repo.main_refs(protected) or [repo.branch() or ""]
    for ref, commit in repo.refs().items():
        if ref.startswith(BRANCHES) and ref not in lasting:
            part.add_moves([Move(ref, commit, None, with_config=True)])


def _spare_history(scope: Scope) -> None:
    """A repository that is still there at the undo keeps its later commits."""
    for path, entry in scope.files.items():
        if os.path.basename(path) == ".git":
            entry.if_missing = True
