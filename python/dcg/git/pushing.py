"""How git reads the words of `push`, with the settings that complete them."""

from __future__ import annotations

import os

from dcg.git.line import subcommand
from dcg.git.repo import BRANCHES, REMOTES, TAGS, matches
from dcg.words import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg._core import Invocation
    from dcg.git.repo import Repo

_EVERY_BRANCH = f"{BRANCHES}*:{BRANCHES}*"


class Pushed:
    """`sources` has each of the remote's refs that would change, with the revision that it would get.

    A branch goes by its short name, and None deletes it. `branch` is the one that is checked out by then.
    """

    def __init__(
        self, invocation: Invocation, repo: Repo, branch: str, earlier: Sequence[Invocation] = ()
    ) -> None:
        self._invocation, self._repo, self._branch = invocation, repo, branch
        self._settings = [*repo.config("push.*", "remote.*", "branch.*"), *_set_in_line(invocation, earlier)]
        remote, *refspecs = [*map(str, invocation.operands[1:])] or [invocation.value("--repo") or ""]
        usual = (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote")
        self.remote = remote or next(filter(None, map(self._setting, usual)), "origin")
        self._is_mirror = (
            invocation.has("--mirror") or self._setting(f"remote.{self.remote}.mirror") == "true"
        )
        self.sources: dict[str, str | None] = {}
        for refspec in [self._completed(one) for one in refspecs] or self._implied():
            self._add(refspec.removeprefix("+"))

    def tracking(self, branch: str) -> str:
        return self._mapped("fetch", BRANCHES + branch) or f"{REMOTES}{self.remote}/{branch}"

    def can_be_leased(self) -> bool:
        """A lease compares with a remote-tracking branch. A tag has none, nor has a remote's address."""
        if self._is_mirror or self._invocation.has("--tags"):
            return False
        if any(name.startswith("refs/") for name in self.sources):
            return False
        if self._values(f"remote.{self.remote}.url"):
            return all(self._mapped("fetch", BRANCHES + name) for name in self.sources)
        is_folder = os.path.exists(os.path.join(self._repo.root, self.remote))
        return not is_folder and not any(sign in self.remote for sign in "/\\:.")

    def _implied(self) -> list[str]:
        """The refspecs of a push that names none."""
        if self._is_mirror or self._invocation.has("--all", "--branches"):
            return [_EVERY_BRANCH]
        if configured := self._values(f"remote.{self.remote}.push"):
            return configured
        mode, section = self._setting("push.default"), f"branch.{self._branch}"
        if mode == "matching":
            return [":"]
        follows = mode != "current" and self._setting(f"{section}.remote") == self.remote
        return [f"HEAD:{self._setting(f'{section}.merge') if follows else ''}"]

    def _completed(self, refspec: str) -> str:
        """A typed refspec, with the target that the settings give to a lone name."""
        # A name that is worked out by the shell is all but always that of the present branch.
        source, colon, target = (
            word if Word(word).is_known else self._branch for word in refspec.removeprefix("+").partition(":")
        )
        if self._invocation.has("--delete"):
            return f":{source}"
        if not colon and source not in ("HEAD", "@"):
            name = remote_name(source)
            follows = self._setting("push.default") in ("upstream", "tracking")
            upstream = self._setting(f"branch.{name}.merge") if follows else ""
            if target := self._mapped("push", BRANCHES + name) or upstream:
                colon = ":"
        return source + colon + target

    def _add(self, refspec: str) -> None:
        source, _, target = refspec.partition(":")
        refs = self._repo.refs()
        if refspec == ":":
            names = (ref.removeprefix(BRANCHES) for ref in refs if ref.startswith(BRANCHES))
            self.sources |= {name: BRANCHES + name for name in names if self.tracking(name) in refs}
        elif "*" in source and not source.startswith("^"):
            if self._is_mirror or self._invocation.has("--prune"):
                there = f"{REMOTES}{self.remote}/"
                for name in (ref.removeprefix(there) for ref in refs if ref.startswith(there)):
                    if matches(target or source, BRANCHES + name):
                        self.sources.setdefault(name, None)
            self.sources |= {remote_name(to): ref for ref in refs if (to := _through(refspec, ref))}
        elif not source.startswith("^"):
            name = remote_name(target or (self._branch if source in ("HEAD", "@") else source))
            is_tag = TAGS + source.removeprefix("tags/") in refs and self.tracking(name) not in refs
            is_tag = is_tag and not target.startswith(("refs/", "heads/"))
            self.sources[TAGS + name.removeprefix("tags/") if is_tag else name] = source or None

    def _mapped(self, direction: str, ref: str) -> str:
        """Where the remote's `fetch` or `push` refspecs send a ref."""
        refspecs = self._values(f"remote.{self.remote}.{direction}")
        return next(filter(None, (_through(refspec, ref) for refspec in refspecs)), "")

    def _values(self, key: str) -> list[str]:
        return [value for name, value in self._settings if name == key]

    def _setting(self, key: str) -> str:
        return "".join(self._values(key)[-1:])


def remote_name(ref: str) -> str:
    """`main` for `refs/heads/main` and `heads/main`."""
    return ref.removeprefix(BRANCHES if ref.startswith("refs/") else "heads/")


def _through(refspec: str, ref: str) -> str:
    """What a refspec makes of a ref. Empty if it does not cover it."""
    source, _, target = refspec.removeprefix("+").partition(":")
    before, star, after = source.partition("*")
    if not star:
        return (target or source) if remote_name(source) == remote_name(ref) else ""
    middle = ref[len(before) : len(ref) - len(after)]
    return (target or source).replace("*", middle) if matches(source, ref) else ""


def _set_in_line(push: Invocation, earlier: Sequence[Invocation]) -> list[tuple[str, str]]:
    """From `git config KEY VALUE` before the push, and from its own `-c KEY=VALUE`."""
    pairs = [step.operands[-2:] for step in earlier if subcommand(step) == "config" and step.operands[2:]]
    given = [(str(key), str(value)) for key, value in pairs]
    given += [setting.partition("=")[::2] for setting in push.values("-c")]
    settings = []
    for key, value in given:
        # Only the middle of `section.subsection.name` keeps its case.
        parts = key.split(".")
        parts[0], parts[-1] = parts[0].lower(), parts[-1].lower()
        settings.append((".".join(parts), value))
    return settings
