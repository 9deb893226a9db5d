"""Repository guards. Their rules match in every repository; this confirms them for the one acted on."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from dcg.git.checkout import WorkingTree, place_of
from dcg.words import Word

if TYPE_CHECKING:
    from dcg._core import Repository
    from dcg.model.ruling import Ruling
    from dcg.model.settings import GitGuard
    from dcg.policy.subject import Subject


def applies(ruling: Ruling, subject: Subject) -> bool:
    guard, invocation = ruling.rule.guard, ruling.finding.invocation
    limits_branch = ruling.rule.enforces == "commit-branch"
    if not limits_branch and "repo_regex" not in guard and "repository" not in guard:
        return True
    place = place_of(invocation)
    if invocation.host != "local" and (limits_branch or "repo_regex" not in guard or place is None):
        return False
    if place is None:
        ruling.mode = "ask" if ruling.mode == "deny" else ruling.mode
        ruling.reason += " dcg cannot tell which repository this acts on; name its folder."
        return True
    tree = WorkingTree(invocation, subject.before(invocation))
    if not covers(guard, tree.repository, tree.paths()):
        return False
    if not limits_branch:
        return True

    def is_allowed(branch: Word) -> bool:
        is_real = " " not in branch and not branch.starts_unknown
        return is_real and any(fnmatchcase(branch, pattern) for pattern in guard["commit_branches"])

    refused = sorted(name.shown for name in map(Word, tree.branches()) if not is_allowed(name))
    if refused:
        ruling.reason += f" This one could land on {' or '.join(refused)}."
    return bool(refused)


def covers(guard: GitGuard, repository: Repository | None, paths: list[str]) -> bool:
    """Whether a guard applies to a repository that is known by these paths."""
    if "repository" in guard:
        return repository is not None and repository.common_dir == guard["repository"]
    return any(re.search(guard.get("repo_regex", ""), path) for path in paths)
