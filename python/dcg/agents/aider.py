"""Aider, which has no hook before a command."""

from dcg.agents.base import Adapter


class Agent(Adapter):
    name = "Aider"
    markers = ("AIDER_SESSION",)
    programs = ("aider",)
    home = "~/.aider"
    commit_hooks_setting = (".aider.conf.yml", "git-commit-verify")
    unguarded = (
        "It has no hook for commands. `dcg init` gives it git hooks only, and turns on "
        "git-commit-verify, without which it commits with --no-verify."
    )
