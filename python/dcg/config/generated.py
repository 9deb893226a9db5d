"""Policy as packs. The gate hands a call to Python only when a rule matches, so each limit needs one."""

import re
from typing import Any

from dcg import _core
from dcg.config import git_operations, subagents

Pack = dict[str, Any]
Rule = dict[str, Any]


def generate_packs(values: dict[str, Any], places: dict[str, list[str]]) -> list[Pack]:
    blocks = [_block_rule(block) for block in values["overrides"]["block"]]
    packs = [_pack("config.overrides", "Your blocks and protected paths", blocks) | {"places": places}]
    if guards := _guard_rules(values):
        packs.append(_pack("config.git_guards", "Your repository guards", guards))
    if values["subagents"]["enforce"]:
        packs.append(_pack("config.subagents", "Subagents and their orchestrator", subagents.rules()))
    return packs


def _pack(pack_id: str, name: str, rules: list[Rule]) -> Pack:
    seen: dict[str, int] = {}
    for rule in rules:
        count = seen[rule["name"]] = seen.get(rule["name"], 0) + 1
        rule["name"] += f".{count}" if count > 1 else ""
    return {"schema_version": 2, "id": pack_id, "name": name, "description": f"{name}.", "rules": rules}


def _block_rule(block: dict[str, str]) -> Rule:
    return {
        "name": f"block-{_core.digest(block['pattern'].encode())[:8]}",
        "severity": "high",
        "match": {"text": block["pattern"]},
        "reason": block.get("reason", f"The user's config blocks commands that match {block['pattern']}"),
        "advice": "Leave this command to the user.",
        "enforces": "block",
    }


def _guard_rules(values: dict[str, Any]) -> list[Rule]:
    rules = [_ban_rule({}, operation) for operation in values["global_banned_git"]]
    for guard in values["git_guards"]:
        rules += [_ban_rule(guard, operation) for operation in guard.get("banned_git", [])]
        rules += [_approval_rule(guard, operation) for operation in guard.get("approval_ops", [])]
        if guard.get("commit_branches"):
            rules.append(_branch_rule(guard))
    return rules


def _ban_rule(guard: dict[str, Any], operation: str) -> Rule:
    return _guard_rule(guard, "banned", operation, git_operations.matches(operation)) | {
        "reason": f"The user has banned `git {operation}` {_scope(guard)}.",
        "advice": "Do the work without it, or leave it to the user.",
    }


def _approval_rule(guard: dict[str, Any], operation: str) -> Rule:
    return _guard_rule(guard, "approval", operation, git_operations.matches(operation)) | {
        "reason": f"`git {operation}` needs the user's approval {_scope(guard)}.",
        "advice": "Leave the prepared result for the user, and tell them the command that is left to run.",
    }


def _branch_rule(guard: dict[str, Any]) -> Rule:
    commits: git_operations.Match = {
        "program": "git",
        "command": "commit|cherry-pick|revert|am",
        "unless": "--abort|--quit",
    }
    return _guard_rule(guard, "commit-branch", "", [commits]) | {
        "reason": f"Commits {_scope(guard)} may be made only on {', '.join(guard['commit_branches'])}.",
        "advice": "Switch to such a branch first, or start one with `git switch -c`.",
    }


def _guard_rule(
    guard: dict[str, Any], policy: str, operation: str, matches: list[git_operations.Match]
) -> Rule:
    name = "-".join(re.findall(r"[a-z0-9]+", f"{guard.get('id', '')} {policy} {operation}".lower()))
    limits: Rule = {
        key: guard[key] for key in ("repo_regex", "repository", "commit_branches") if key in guard
    }
    limits |= {"operation": operation} if operation else {}
    if pattern := guard.get("repo_regex") or re.escape(guard.get("repository", "")):
        matches = [match | {"maybe_repository": pattern} for match in matches]
    confirmation = {"enforces": policy, "confirm": "repository", "guard": limits}
    return {"name": name, "severity": "high", "match": matches, **confirmation}


def _scope(guard: dict[str, Any]) -> str:
    if "repo_regex" not in guard and "repository" not in guard:
        return "in every repository"
    return f"in this repository (guard {guard['id']})" if "id" in guard else "in this repository"
