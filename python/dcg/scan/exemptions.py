"""What is ordinary in a project's own files: clearing its output, installing software, slimming an image.

Without git, output means caches and build folders, and in `package.json` all but the source folders.
The paths that these exemptions go by are the `scan-*` places in `packs/core/places.yaml`.
"""

import os

from dcg import _core
from dcg.files import holds
from dcg.languages import read_calls
from dcg.model.ruling import Excuse, Ruling
from dcg.policy.excuse import Exemptions
from dcg.scan.snippet import Snippet

_PATH_EFFECTS = ("delete", "delete-tree", "overwrite", "move")
_MADE_AGAIN_WITHIN = 2000
"""How many characters after a deletion a `mkdir` still belongs to it."""


class FileExemptions(Exemptions):
    """A scanned file counts as committed, and what it deletes is judged by what the project keeps."""

    snippet: Snippet
    """The text that findings now come from."""

    def __init__(self, database: _core.Database, project: str) -> None:
        super().__init__()
        self._database = database
        self._project = project
        self._full_analyses: dict[Snippet, _core.Analysis] = {}
        self._made: dict[Snippet, dict[str, list[int]]] = {}
        """Where in each snippet each folder is made."""

    def _excuse(self, ruling: Ruling, _risk: object) -> Excuse | None:
        excuse = self._as_ordinary(ruling)
        return Excuse(excuse) if excuse else None

    def _as_ordinary(self, ruling: Ruling) -> str | None:
        invocation, target = ruling.finding.invocation, ruling.finding.target
        if "project-file" in ruling.rule.excuses:
            return "a project's own choice about its hooks"
        if target:
            return self._excuse_path(target, invocation)
        if invocation.is_guess and not invocation.certain:
            return "a guess at what may not run"
        if "fresh-clone" in ruling.rule.excuses and self.snippet.machine == "image":
            clones = (each for each in self._full_analysis().invocations if _is_clone(each))
            return "in a fresh clone" if any(clone.index < invocation.index for clone in clones) else None
        return None

    def _excuse_path(self, target: _core.Target, invocation: _core.Invocation) -> str | None:
        if target.kind == "device":
            return None
        if target.worktrees:
            return "a temp folder, whatever worktrees this machine has there today"
        machine = self.snippet.machine if invocation.host == self.snippet.host else invocation.host
        if machine == "image":
            is_setup = target.effect == "overwrite" or (target.effect == "permissions" and target.path != "/")
            is_whole = not is_setup and self._takes_whole("scan-whole-system", target.path.removesuffix("*"))
            return None if is_whole and target.word.is_known else "in an image that is being built"
        if target.effect not in _PATH_EFFECTS:
            return None
        is_in_project = self._is_in_project(target, invocation)
        is_disposable = machine in ("runner", "container")
        if not is_in_project and self._is_leftover(target.path):
            return "a package manager's leftovers"
        if not is_in_project and is_disposable and self._lies_in("scan-software", target.path):
            return "software on a disposable machine"
        if not is_in_project and machine == "runner" and target.effect == "delete":
            return "files on a disposable machine"
        if _is_unknown(target):
            return "a path that is not known before it runs"
        if target.kind == "protected":
            is_spared = is_disposable or not self._lies_in("scan-irreplaceable", target.path)
            return "installing or removing one file" if is_spared else None
        if target.kind == "critical":
            return None
        if target.receives:
            return "a folder that the script filled itself"
        if not is_in_project:
            return "a cache" if target.kind == "cache" else None
        if not invocation.certain:
            return "a deletion in the project that is not certain to happen"
        is_output = self._is_output(target) or self._is_made_again(target, invocation)
        return "output of the project" if is_output else None

    def _lies_in(self, place: str, path: str) -> bool:
        return not self._database.relations(place, path).isdisjoint(("is", "inside"))

    def _takes_whole(self, place: str, path: str) -> bool:
        return not self._database.relations(place, path).isdisjoint(("is", "holds"))

    def _is_leftover(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        empties_scratch = name == "*" and "is" in self._database.relations("scan-scratch", folder)
        return empties_scratch or self._lies_in("scan-leftovers", path)

    def _is_in_project(self, target: _core.Target, invocation: _core.Invocation) -> bool:
        return invocation.host == "local" and holds(self._project, target.path)

    def _full_analysis(self) -> _core.Analysis:
        """The snippet with all its invocations. Listing them is slow, and few findings need it."""
        snippet = self.snippet
        if snippet not in self._full_analyses:
            [self._full_analyses[snippet]] = self._database.review(
                [snippet.for_review], snippet.file, self._project, read_calls, invocations=True
            )
        return self._full_analyses[snippet]

    def _is_made_again(self, target: _core.Target, deletion: _core.Invocation) -> bool:
        """Generated files may well be committed, so git cannot tell that such a folder is output."""
        if self.snippet not in self._made:
            made = self._made[self.snippet] = {}
            for change in self._full_analysis().changes:
                if (folder := change.target) and folder.effect == "create":
                    made.setdefault(folder.path, []).append(change.invocation.span[0])
        starts, end = self._made[self.snippet].get(target.path, []), deletion.span[1]
        return any(0 <= start - end < _MADE_AGAIN_WITHIN for start in starts)

    def _is_output(self, target: _core.Target) -> bool:
        path, word = target.pattern, target.word.removeprefix("./").rstrip("/")
        # A script is as often started from the top of the project as from its own folder.
        is_beside = target.path == f"{self.snippet.directory.replace(os.sep, '/')}/{word}"
        if is_beside and self.snippet.is_script and word[0].isalnum() and not path.expand():
            path = _core.PathPattern(self._project, word)
        if not path.expand():
            return True
        if self.git.is_in_repository(path):
            return self.git.is_ignored(path) or (target.kind == "cache" and not self.git.holds_tracked(path))
        # A published package holds what its scripts build, and no .gitignore that says so.
        folder = f"/{word}".removesuffix("/*").removesuffix("/.") or "/"
        is_built = self.snippet.shell == "package" and not self._takes_whole("scan-sources", folder)
        return is_built or target.kind in ("cache", "build")


def _is_clone(invocation: _core.Invocation) -> bool:
    return invocation.program == "git" and invocation.operands[:1] == ["clone"]


def _is_unknown(target: _core.Target) -> bool:
    """`"$DIR"/*` is not: it is `/*` when the variable is empty. `"$DIR/$NAME"` is."""
    if target.kind == "critical" and target.effect == "delete-tree" and not target.word.is_known:
        return target.word.known_parts[:-1][:2] == ["", "/"]
    return target.kind == "unresolved" or not target.path.is_known
