"""The rules behind `subagents.enforce`, which hold agents to what `dcg brief` says."""

from dcg.packs.library import PackRule

_CHANGING = (
    "add|stage|rm|mv|commit|checkout|switch|restore|reset|clean|merge|pull|rebase|cherry-pick|revert|am"
)
_STAGING = "add|stage|commit"


def rules() -> list[PackRule]:
    git = {"program": "git", "unless_fresh": "repository"}
    return [
        {
            "name": "git-change",
            "severity": "high",
            "match": [
                git | {"command": _CHANGING},
                git | {"command": "stash", "unless_operands": "list|show"},
                git | {"command": "worktree add|remove|move|prune|repair|lock|unlock"},
            ],
            "reason": "A subagent may not change git state, which it shares with other agents.",
            "advice": "Edit files only, and tell the orchestrator which ones you changed. It alone commits.",
            "enforces": "subagent",
            "confirm": "subagent",
        },
        {
            "name": "unscoped-pathspec",
            "severity": "high",
            "match": [
                git | {"command": _STAGING, "operands": ".|./|..|../|:|:/|:/.|:(top)"},
                git | {"command": "add|stage", "flags": "-A|--all|-u|--update", "max_operands": 0},
                git | {"command": "add|stage", "line": r" (\./|:/)?\*+( |$)"},
                git | {"command": "commit", "flags": "--all"},
            ],
            "reason": "This would take in every change in the tree, other agents' unfinished work too.",
            "advice": "Name the files: `git add -- PATH...` and `git commit -m MESSAGE -- PATH...`.",
            "enforces": "subagent",
        },
    ]
