"""`dcg scan install-pre-commit` and `uninstall-pre-commit`."""

import shlex
from pathlib import Path

import click

from dcg import installation
from dcg.cli.output import say
from dcg.errors import DcgError
from dcg.files import holds
from dcg.setup.git_hook import GitHook
from dcg.setup.plan import Plan
from dcg.setup.workspace import Workspace

_HOOK = GitHook("pre-commit", removed_by="dcg scan uninstall-pre-commit")


def _hook_path() -> tuple[Path, bool]:
    """The hook, and whether it is private to this clone."""
    workspace = Workspace()
    if workspace.repository is None:
        raise DcgError("this folder is not in a git repository")
    if not workspace.owns_hooks:
        raise DcgError(
            f"core.hooksPath is {workspace.hooks}, which other repositories may use too; "
            "put `dcg scan --staged` in its pre-commit hook yourself"
        )
    return _HOOK.path(workspace.hooks), holds(workspace.repository.common_dir, str(workspace.hooks))


@click.command()
def install() -> None:
    """Make git scan what is staged before each commit. A hook that is already there keeps running."""
    path, is_private = _hook_path()
    # An editor may start git without the shell's PATH. A shared hook cannot name this machine's paths.
    gate = shlex.quote(installation.gate_path())
    program = f'"$(command -v {gate} || echo dcg)"' if is_private else "dcg"
    _HOOK.add(plan := Plan(), path, f"{program} scan --staged || exit\n")
    said = "Added the scan to" if plan else "The scan is already in"
    plan.apply()
    say(f"{said} {path}")


@click.command()
def uninstall() -> None:
    """Take the scan out of git's pre-commit hook, and leave the rest of it."""
    path, _ = _hook_path()
    _HOOK.remove(plan := Plan(), path)
    said = "Removed the scan from" if plan else "There is no scan in"
    plan.apply()
    say(f"{said} {path}")
