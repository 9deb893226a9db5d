"""Branch protection at the place that the repository is pushed to."""

import json
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

_REMOTE = re.compile(r"(?:[a-z+]+://(?:[^/]*@)?|[^/@:]*@)?([\w.-]{2,})(?::\d+/|[:/])([\w./-]+?)(?:\.git)?/*")
_NEEDED = {"deletion": "deletion", "non_fast_forward": "force pushes"}


class NotChecked(Exception):
    """Why the host was not asked, or gave no answer."""


@dataclass(frozen=True)
class Host:
    name: str
    """Empty for a repository on this machine."""
    path: str

    @classmethod
    def of(cls, url: str, project: Path) -> "Host | None":
        if (folder := project / url.removeprefix("file://")).is_dir():
            return cls("", str(folder.resolve()))
        found = _REMOTE.fullmatch(url)
        if found is None:
            return None
        # SSH aliases such as github-work are not the host's name.
        is_github = re.fullmatch(r"(ssh\.|www\.)?github(\.com)?([-_]\w+)?", found[1].lower())
        return cls("github.com" if is_github else found[1].lower(), found[2].strip("/"))

    def protect_commands(self, branches: Sequence[str]) -> list[str]:
        """Each adds protection and leaves what is already set. None are known for other hosts."""
        if not self.name:
            keys = ("receive.denyNonFastForwards", "receive.denyDeletes")
            return [shlex.join(["git", "-C", self.path, "config", key, "true"]) for key in keys]
        if "gitlab" in self.name:
            address = f"projects/{quote(self.path, safe='')}/protected_branches"
            call = ["glab", "api", "--hostname", self.name, "-X", "POST", address]
            return [
                shlex.join([*call, "-f", f"name={it}", "-F", "allow_force_push=false"]) for it in branches
            ]
        if "github" not in self.name:
            return []
        names = {"include": [f"refs/heads/{branch}" for branch in branches], "exclude": []}
        ruleset = {
            "name": "dcg branch protection",
            "target": "branch",
            "enforcement": "active",
            "conditions": {"ref_name": names},
            "rules": [{"type": rule} for rule in _NEEDED],
        }
        call = ["gh", *self._api("rulesets"), "-X", "POST", "--input", "-"]
        return [f"printf %s {shlex.quote(json.dumps(ruleset))} | {shlex.join(call)}"]

    def permitted(self, branch: str) -> list[str]:
        """Which of deletion and force pushes the host lets through on this branch."""
        if not self.name or "gitlab" in self.name:
            raise NotChecked("the remote is not on GitHub")
        if _gh("auth", "status", "--hostname", self.name).returncode != 0:
            raise NotChecked(f"gh is not signed in to {self.name}")
        branch = quote(branch, safe="")
        rules = self._get(f"rules/branches/{branch}")
        enforced = {rule.get("type") for rule in rules} if isinstance(rules, list) else set()
        if not enforced >= _NEEDED.keys():
            enforced |= self._classic(branch)
        return [what for rule, what in _NEEDED.items() if rule not in enforced]

    def _classic(self, branch: str) -> set[str]:
        """What GitHub's older branch protection enforces, as opposed to its rulesets."""
        details = self._get(f"branches/{branch}/protection")
        if isinstance(details, dict):
            keys = {"deletion": "allow_deletions", "non_fast_forward": "allow_force_pushes"}
            return {rule for rule, key in keys.items() if not details.get(key, {}).get("enabled")}
        if "not protected" in str(details).lower():
            return set()
        # Only administrators can read the details.
        summary = self._get(f"branches/{branch}")
        if isinstance(summary, dict) and not summary.get("protected"):
            return set()
        raise NotChecked(f"gh could not read the branch's protection ({details})")

    def _get(self, resource: str) -> Any:
        """The answer, or the text of the error."""
        done = _gh(*self._api(resource))
        try:
            return json.loads(done.stdout) if done.returncode == 0 else (done.stderr or done.stdout).strip()
        except ValueError:
            return "an unreadable answer"

    def _api(self, resource: str) -> list[str]:
        elsewhere = [] if self.name == "github.com" else ["--hostname", self.name]
        return ["api", f"repos/{self.path}/{resource}", *elsewhere]


def _gh(*args: str) -> subprocess.CompletedProcess[str]:
    program = shutil.which("gh")
    if program is None:
        raise NotChecked("gh is not installed")
    try:
        return subprocess.run([program, *args], input="", capture_output=True, encoding="utf-8", timeout=15)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NotChecked("gh gave no answer") from error
