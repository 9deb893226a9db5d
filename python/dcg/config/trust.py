"""Which content of a repository's dcg files the user has accepted. It holds in all its worktrees."""

import json
import os

from dcg import _core
from dcg.errors import DcgError
from dcg.files import read_text
from dcg.records import read_record, write_record


def fingerprint(*texts: str) -> str:
    """Stands for a file's text, and that of the pack files which it names."""
    return _core.digest(json.dumps(texts).encode())


def text_or_fault(path: str) -> str:
    try:
        return read_text(path)
    except (OSError, DcgError) as fault:
        return str(fault)


class TrustStore:
    def __init__(self, locations: _core.Locations) -> None:
        self.path = os.path.join(locations.state_dir, "trust.json")

    def trusts(self, repository: _core.Repository, content: str) -> bool:
        return content in self._read().get(repository.common_dir, {}).values()

    def grant(self, repository: _core.Repository, path: str, content: str) -> None:
        """Trust this content, in place of what was trusted at that path before."""
        repositories = self._read()
        repositories.setdefault(repository.common_dir, {})[path] = content
        self._write(repositories)

    def revoke(self, repository: _core.Repository) -> bool:
        repositories = self._read()
        if repositories.pop(repository.common_dir, None) is None:
            return False
        self._write(repositories)
        return True

    def _read(self) -> dict[str, dict[str, str]]:
        """A missing or damaged store trusts nothing."""
        return dict((read_record(self.path) or {}).get("repositories", {}))

    def _write(self, repositories: dict[str, dict[str, str]]) -> None:
        write_record(self.path, {"repositories": repositories})
