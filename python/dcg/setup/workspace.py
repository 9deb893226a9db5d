"""The project that a set-up command is run in."""

import os
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from dcg import _core, git, installation
from dcg.config.loading import LoadedConfig
from dcg.files import holds
from dcg.model.settings import GitGuard
from dcg.policy.confirm import git_guards
from dcg.setup.host import Host


class Workspace:
    def __init__(self, folder: str = ".") -> None:
        self.repository = _core.find_repository(os.path.abspath(folder))
        self.root = Path(self.repository.root if self.repository else folder).absolute()
        self.locations = installation.locations(str(self.root))

    @cached_property
    def config(self) -> LoadedConfig:
        return LoadedConfig(self.locations)

    def is_guarded_by(self, guard: GitGuard) -> bool:
        common = self.repository.common_dir.removesuffix("/.git") if self.repository else self.root.as_posix()
        return git_guards.covers(guard, self.repository, [self.root.as_posix(), common])

    @cached_property
    def hooks(self) -> Path:
        """The folder whose hooks git runs."""
        # `Git` overrides core.hooksPath so that no hook runs, and would answer with that.
        env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
        answer = git.run(("rev-parse", "--git-path", "hooks"), cwd=str(self.root), env=env)
        return Path(os.path.normpath(self.root / os.fsdecode(answer).rstrip("\r\n")))

    @property
    def owns_hooks(self) -> bool:
        """False when core.hooksPath names a folder that other repositories may use too."""
        assert self.repository
        return any(
            holds(str(folder), str(self.hooks)) for folder in (self.root, Path(self.repository.common_dir))
        )

    @cached_property
    def remote(self) -> str | None:
        remotes = self._ask("remote").split()
        return "origin" if "origin" in remotes else next(iter(remotes), None)

    @cached_property
    def host(self) -> Host | None:
        url = self.remote and self._ask("config", "--get", f"remote.{self.remote}.url")
        return Host.of(url, self.root) if url else None

    @cached_property
    def protected_branches(self) -> list[str]:
        names: list[str] = self.config.values["git_awareness"]["protected_branches"]
        default = self._remote_default
        return names + ([default] if default and not any(fnmatchcase(default, it) for it in names) else [])

    @property
    def default_branch(self) -> str:
        local = self._ask("for-each-ref", "--format=%(refname:short)", "refs/heads").split()
        protected = (name for name in local for it in self.protected_branches if fnmatchcase(name, it))
        return self._remote_default or next(protected, "main")

    @cached_property
    def _remote_default(self) -> str:
        folder = f"refs/remotes/{self.remote}/"
        return self._ask("symbolic-ref", "--quiet", f"{folder}HEAD").removeprefix(folder)

    def _ask(self, *args: str) -> str:
        assert self.repository
        return os.fsdecode(git.Git(self.repository).ask(*args, ok=(0, 1))).strip()
