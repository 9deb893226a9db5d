"""What of a working tree the last commit does not hold, from one `git status`."""

from __future__ import annotations

from dcg.cached import cached_property
from dcg.git import split, tracked
from dcg.git.repo import EVERYTHING, Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

_QUESTION = ("status", "--porcelain=v2", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all")
_FIELDS_BEFORE_NAME = {"1": 8, "u": 10, "?": 1, "!": 1}


def ask_ahead(repo: Repo) -> None:
    repo.ahead_about(EVERYTHING, *tracked.ENTRIES)
    repo.ahead_about(EVERYTHING, *_QUESTION)


class Status:
    """Names are from the root. An untracked or ignored folder ends in a slash."""

    def __init__(self, repo: Repo) -> None:
        self.edited: dict[str, str] = {}
        """Each with the id of the version that the last commit has, or else empty."""
        self.staged: list[str] = []
        self.intents: list[str] = []
        self.untracked: list[str] = []
        self.ignored: list[str] = []
        ask_ahead(repo)
        for row in split(repo.about(EVERYTHING, *_QUESTION)):
            kind, *fields, name = row.split(" ", _FIELDS_BEFORE_NAME.get(row[0], 1))
            if kind in "?!":
                (self.untracked if kind == "?" else self.ignored).append(name)
            elif kind in "1u" and fields[1].startswith("N"):
                base = fields[5 if kind == "1" else 7]
                self.edited[name] = base if base.strip("0") else ""
                self.intents += [name] * (fields[0] == ".A")
                self.staged += [name] * (fields[0][0] != "." or fields[0] == ".A")
        self.index = tracked.Index(repo, EVERYTHING)
        overlooked = tracked.unwatched(repo, self.index).items()
        self.edited |= {name: change.old or "" for name, change in overlooked if change.is_real}

    def standing(self, name: str) -> Literal["committed", "edited", "ignored", "untracked"]:
        if name in self.edited:
            return "edited"
        if name in self._tracked:
            return "committed"
        folders = (name[: at + 1] for at, char in enumerate(name) if char == "/")
        return "untracked" if self._ignored.isdisjoint([name, *folders]) else "ignored"

    @cached_property
    def _tracked(self) -> set[str]:
        return set(self.index.names())

    @cached_property
    def _ignored(self) -> set[str]:
        return set(self.ignored)
