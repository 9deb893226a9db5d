"""What is ordinary in a project's own files: clearing its output, installing software, slimming an image."""

import os
import re
from collections.abc import Iterable

from dcg import _core
from dcg._core import UNKNOWN
from dcg.git import GitError, split
from dcg.model.ruling import Ruling
from dcg.policy.excuse import Exemptions
from dcg.scan.snippet import Snippet

_NEARBY = 2000
_PATH_EFFECTS = ("delete", "delete-tree", "overwrite", "move")
# Even an image that is being built has no use for losing these.
_WHOLE_SYSTEM = re.compile(r"(/(bin|boot|data|etc|home(/[^/]+)?|lib|mnt|root|sbin|srv|usr|var(/lib)?))?/?\*?")
_LEFTOVERS = re.compile(
    r"(/var/(lib/(apt|yum|dnf)|cache)|/usr/share/(doc|man|info|locale))(/.*)?|(/var)?/tmp/\*"
)
_SOFTWARE = re.compile(
    r"/(usr/[^/]+|opt|etc|Applications|Library/[^/]+|var/(log|run)|run)/.+|~/\.(?!(ssh|gnupg)$).+|[A-Z]:/(tools|Program[^/]*)/.+"
)
_IRREPLACEABLE = re.compile(r"/etc/(passwd|shadow|group|sudoers|fstab)|.*/\.(ssh|gnupg|git)(/.*)?")
_SOURCES = re.compile(r"(\./)?(\.|\*|src|sources?|tests?|docs|scripts|packages)(/\*?)?")


class FileExemptions(Exemptions):
    """A scanned file counts as committed, and what it deletes is judged by what the project keeps."""

    snippet: Snippet
    """The text that findings now come from."""

    def __init__(self, project: str, home: str) -> None:
        super().__init__()
        self._project = project.replace(os.sep, "/").rstrip("/")
        self._home = re.compile(f"^({re.escape(home)}|/root|/home/[^/]+)(?=/|$)")

    def prepare(self, findings: Iterable[_core.Finding]) -> None:
        """Ask git about all of these at once. A path that it ignores is the usual case."""
        by_root: dict[str, tuple[_core.Repository, dict[str, _core.PathPattern]]] = {}
        for finding in findings:
            target = finding.target
            if target and target.effect.startswith("delete") and self._is_in_project(finding):
                base = target.pattern.base or ""
                if os.path.lexists(base) and (repository := _core.find_repository(base)):
                    relative = "./" + os.path.relpath(base, repository.root)
                    by_root.setdefault(repository.root, (repository, {}))[1][relative] = target.pattern
        for repository, paths in by_root.values():
            listing = b"".join(os.fsencode(relative) + b"\0" for relative in paths)
            try:
                ignored = split(self._ask(repository, "check-ignore", "-z", "--stdin", input=listing))
            except GitError:
                continue
            self._answers |= {(self._is_ignored.__name__, paths[path]): True for path in ignored}

    def _excuse(self, ruling: Ruling) -> str | None:
        finding = ruling.finding
        invocation, target = finding.invocation, finding.target
        if "project-file" in ruling.rule.excuses:
            return "a project's own choice about its hooks"
        if target is None:
            return self._excuse_command(finding)
        if target.kind == "device":
            return None
        machine = self.snippet.machine if invocation.host == self.snippet.host else invocation.host
        if machine == "image":
            is_setup = target.effect == "overwrite" or (target.effect == "permissions" and target.path != "/")
            is_whole = not is_setup and _WHOLE_SYSTEM.fullmatch(target.path)
            return None if is_whole and UNKNOWN not in target.word else "in an image that is being built"
        if target.effect not in _PATH_EFFECTS:
            return None
        is_in_project, is_disposable = self._is_in_project(finding), machine in ("runner", "container")
        if not is_in_project and _LEFTOVERS.fullmatch(target.path):
            return "a package manager's leftovers"
        if not is_in_project and is_disposable and _SOFTWARE.fullmatch(self._home.sub("~", target.path)):
            return "software on a disposable machine"
        if not is_in_project and machine == "runner" and target.effect == "delete":
            return "files on a disposable machine"
        if _is_unknown(target):
            return "a path that is not known before it runs"
        if target.kind == "protected":
            is_spared = is_disposable or not _IRREPLACEABLE.fullmatch(target.path)
            return "installing or removing one file" if is_spared else None
        if target.kind == "critical":
            return None
        if target.receives:
            return "a folder that the script filled itself"
        if not is_in_project:
            return "a cache" if target.kind == "cache" else None
        if not invocation.certain:
            return "a deletion in the project that is not certain to happen"
        return "output of the project" if self._is_output(target) or self._is_made_again(invocation) else None

    def _excuse_command(self, finding: _core.Finding) -> str | None:
        invocation = finding.invocation
        is_guessed = (
            invocation.text.startswith(("$", '"$')) and invocation.program not in invocation.text.lower()
        )
        if is_guessed and not invocation.certain:
            return "a guess at what may not run"
        is_discard = invocation.program == "git" and invocation.operands[:1] in (
            ["reset"],
            ["clean"],
            ["checkout"],
        )
        is_built = is_discard and self.snippet.machine == "image"
        return (
            "in a fresh clone"
            if is_built and "git clone" in self.snippet.text[: invocation.span[0]]
            else None
        )

    def _is_in_project(self, finding: _core.Finding) -> bool:
        path = finding.target.path if finding.target and finding.invocation.host == "local" else ""
        return bool(path) and f"{path}/".startswith(f"{self._project}/")

    def _is_made_again(self, invocation: _core.Invocation) -> bool:
        """Whether `mkdir` follows, with the same words: generated files may well be committed."""
        words = [word.removesuffix("/") for word in invocation.text.split()[1:] if not word.startswith("-")]
        end = invocation.span[1]
        made = re.findall(r"\bmkdir\s([^\n;&|]*)", self.snippet.text[end : end + _NEARBY])
        return bool(words) and set(words) <= {word.removesuffix("/") for word in " ".join(made).split()}

    def _is_output(self, target: _core.Target) -> bool:
        path, word = target.pattern, target.word.removeprefix("./").rstrip("/")
        # A script is as often started from the top of the project as from its own folder.
        is_beside = target.path == f"{self.snippet.directory.replace(os.sep, '/')}/{word}"
        if is_beside and self.snippet.is_script and word[0].isalnum() and not _exists(path):
            path = _core.PathPattern(self._project, word)
        if not _exists(path):
            return True
        if _core.find_repository(path.base or ""):
            return self._once(self._is_ignored, path) or (
                target.kind == "cache" and self._once(self._is_untracked, path)
            )
        # A published package holds what its scripts build, and nothing that says so.
        is_built = self.snippet.shell == "package" and not _SOURCES.fullmatch(target.word)
        return is_built or target.kind in ("cache", "build")


def _is_unknown(target: _core.Target) -> bool:
    """`"$DIR"/*` is not: it is `/*` when the variable is empty."""
    if target.kind == "critical" and target.effect == "delete-tree" and UNKNOWN in target.word:
        return target.word.startswith(f"{UNKNOWN}/{UNKNOWN}")
    return target.kind == "unresolved" or UNKNOWN in target.path


def _exists(path: _core.PathPattern) -> bool:
    return bool(path.expand())
