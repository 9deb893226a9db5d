"""Asking git about a repository whose config cannot be trusted, without changing anything in it."""

import os
import time

from dcg import _core
from dcg.errors import DcgError

_INERT_CONFIG = (
    ("core.fsmonitor", ""),  # Before git 2.36, "false" would name a program.
    ("core.hooksPath", os.devnull),
    ("core.longpaths", "true"),  # Git for Windows would leave long paths out of its answers.
    ("gc.auto", "0"),
    ("log.showSignature", "false"),
    ("maintenance.auto", "false"),
    ("submodule.recurse", "false"),
)
_INERT_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# These never read a file of the working tree, which saves the process that lists the filters.
_UNFILTERED = frozenset(
    {
        "check-ignore",
        "clean",
        "config",
        "diff-tree",
        "for-each-ref",
        "ls-tree",
        "merge-base",
        "pack-objects",
        "rev-list",
        "rev-parse",
        "symbolic-ref",
    }
)
# These would start another git in each submodule, under that submodule's filters.
_ENTER_SUBMODULES = frozenset({"diff-files", "diff-index", "status"})
_CONFIG = ("config", "-z", "--list")
_found_on: dict[str, str] = {}
_last_moment: float | None = None


class GitError(DcgError):
    """git is missing, or gave no answer."""


class GitTimeout(GitError):
    """The deadline passed first."""


class Git:
    """Runs git at a repository's root with no lock, hook, fsmonitor, filter, pager or network.

    Use plumbing, or `status --porcelain`: `git diff` rewrites the index whatever it is told.
    `deadline` is a `time.monotonic()` value.
    """

    def __init__(self, repository: _core.Repository) -> None:
        self.repository = repository
        self.deadline: float | None = None
        self._config: list[tuple[str, str]] | None = None
        self._config_asked: Question | None = None
        self._environments: dict[bool, dict[str, str]] = {}

    def ask(
        self, *args: str, input: bytes = b"", ok: tuple[int, ...] = (0,), cwd: str | None = None
    ) -> bytes:
        """The output of `git ARGS`, which must exit with a status in `ok`. `cwd` is a folder inside."""
        return self.start(*args, input=input, ok=ok, cwd=cwd).answer(self.deadline)

    def start(
        self, *args: str, input: bytes = b"", ok: tuple[int, ...] = (0,), cwd: str | None = None
    ) -> "Question":
        at = next(index for index, word in enumerate(args) if not word.startswith("-"))
        config = self._blank_filters() if _may_filter(args[at], args[at + 1 :]) else []
        if args[at] in _ENTER_SUBMODULES:
            args = (*args[: at + 1], "--ignore-submodules=dirty", *args[at + 1 :])
        root = self.repository.root
        if (env := self._environments.get(bool(config))) is None:
            # A damaged repository must fail, not answer for the one around it.
            env = environment(config) | {"GIT_CEILING_DIRECTORIES": os.path.dirname(root)}
            self._environments[bool(config)] = env
        return Question(args, cwd=cwd or root, env=env, input=input, ok=ok, deadline=self.deadline)

    def start_on_config(self) -> None:
        """Every question about the files of the working tree has to wait for it."""
        if self._config is None and self._config_asked is None:
            self._config_asked = self.start(*_CONFIG)

    def config(self) -> list[tuple[str, str]]:
        """Every setting, as it was when first asked for. The last ones are those that make git inert."""
        if self._config is None:
            asked, self._config_asked = self._config_asked or self.start(*_CONFIG), None
            self._config = read_config(asked.answer(self.deadline))
        return self._config

    def _blank_filters(self) -> list[tuple[str, str]]:
        drivers = {key.rpartition(".")[0] for key, _ in self.config() if key.startswith("filter.")}
        return [(f"{one}.{key}", "") for one in drivers for key in ("clean", "smudge", "process", "required")]


def end_by(moment: float) -> None:
    """A deadline for every question, in a process that would be killed later and leave its gits running."""
    global _last_moment
    _last_moment = moment


def _may_filter(command: str, args: tuple[str, ...]) -> bool:
    if command == "ls-files":
        return any(word.startswith(("--m", "--eol")) or _has_letter(word, "m") for word in args)
    if command == "cat-file":
        return any(word.startswith(("--f", "--t")) for word in args)
    return command not in _UNFILTERED


def _has_letter(word: str, letter: str) -> bool:
    return word.startswith("-") and not word.startswith("--") and letter in word


def split(output: bytes) -> list[str]:
    """The fields of `-z` output, decoded as file names are."""
    return os.fsdecode(output).split("\0")[:-1]


def read_config(output: bytes) -> list[tuple[str, str]]:
    """The keys and values in the output of `config -z`."""
    entries = (entry.partition("\n") for entry in split(output))
    return [(key, value if has_value else "true") for key, has_value, value in entries]


def read_batch(output: bytes) -> list[bytes | None]:
    """The contents in the output of `cat-file --batch`. None is one that is missing."""
    contents: list[bytes | None] = []
    at = 0
    while at < len(output):
        end = output.index(b"\n", at)
        size = output[at:end].rpartition(b" ")[2]
        at = end + 1
        contents.append(output[at : at + int(size)] if size.isdigit() else None)
        at += int(size) + 1 if size.isdigit() else 0
    return contents


def environment(config: list[tuple[str, str]]) -> dict[str, str]:
    """This process's environment without its `GIT_*` variables, and with git made inert."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    settings = [*_INERT_CONFIG, *config]
    for index, (key, value) in enumerate(settings):
        env[f"GIT_CONFIG_KEY_{index}"] = key
        env[f"GIT_CONFIG_VALUE_{index}"] = value
    return env | _INERT_ENVIRONMENT | {"GIT_CONFIG_COUNT": str(len(settings))}


def program() -> str:
    """Where git is. Relative `PATH` entries are skipped: they would find a repository's own `git`."""
    name, folders = "git.exe" if os.name == "nt" else "git", os.environ.get("PATH", os.defpath)
    if (known := _found_on.get(folders)) and os.access(known, os.X_OK):
        return known
    for folder in folders.split(os.pathsep):
        path = f"{folder}{os.sep}{name}"
        if os.access(path, os.X_OK) and os.path.isabs(folder) and os.path.isfile(path):
            _found_on[folders] = path
            return path
    raise GitError("git is not on PATH; install it")


def run(
    args: tuple[str, ...],
    *,
    cwd: str,
    env: dict[str, str],
    input: bytes = b"",
    ok: tuple[int, ...] = (0,),
    deadline: float | None = None,
) -> bytes:
    """The output of one git process. `env` comes from `environment`."""
    return Question(args, cwd=cwd, env=env, input=input, ok=ok, deadline=deadline).answer(deadline)


class Question:
    """A git process that is under way. None is started past the deadline."""

    def __init__(
        self,
        args: tuple[str, ...],
        *,
        cwd: str,
        env: dict[str, str],
        input: bytes,
        ok: tuple[int, ...],
        deadline: float | None,
    ) -> None:
        self._cwd, self._ok = cwd, ok
        if deadline is not None and deadline <= time.monotonic():
            raise GitTimeout(f"git took too long in {cwd}")
        try:
            self._process = _core.Process([program(), "--no-pager", *args], cwd=cwd, env=env, input=input)
        except (OSError, ValueError) as error:
            raise GitError(f"git could not start in {cwd}: {error}") from error

    def answer(self, deadline: float | None) -> bytes:
        """It can be had once."""
        deadline = min(filter(None, (deadline, _last_moment)), default=None)
        status, output, errors = self._process.finish(deadline and deadline - time.monotonic())
        if status is None:
            raise GitTimeout(f"git took too long in {self._cwd}")
        if status not in self._ok:
            cause = errors.decode(errors="replace").strip().partition("\n")[0] or f"exit status {status}"
            raise GitError(f"git failed in {self._cwd}: {cause}")
        return output
