"""Examining the whole set-up, layer by layer."""

from collections.abc import Iterable, Sequence

from dcg.agents import Adapter
from dcg.setup.doctor import guard, hooks, project
from dcg.setup.doctor.check import Check, Layer, hook_check
from dcg.setup.workspace import Workspace

LAYERS: dict[Layer, str] = {
    "rules_files": "Rules files",
    "native_rules": "Native rules",
    "hook": "Hook",
    "git": "Git",
}
HARD_BOUNDARY = (
    "These layers stop mistakes, not a determined program. For a hard read-only boundary, "
    "use file permissions or a sandbox."
)
_POINTS = {"ok": 100, "warning": 50, "error": 0}


def examine(workspace: Workspace, present: Sequence[Adapter]) -> list[Check]:
    per_agent = [check for agent in present for check in hooks.check_agent(agent, workspace)]
    per_agent += guard.check_history(workspace, present)
    if not present:
        advice = "Install an agent, or name one with `dcg install --agent ID`."
        per_agent.append(hook_check("agents.found", "warning", "no agent was found on this machine", advice))
    return [
        *project.check_rules_files(workspace),
        *project.check_native_rules(workspace, present),
        *guard.check_guard(workspace),
        *guard.check_store(workspace),
        *sorted(per_agent, key=lambda check: check.agent or ""),
        *project.check_git(workspace),
    ]


def layer_scores(checks: Sequence[Check]) -> dict[Layer, int | None]:
    """Out of 100; None for a layer in which nothing could be scored."""
    return {layer: _score([check for check in checks if check.layer == layer]) for layer in LAYERS}


def mean(scores: Iterable[int | None]) -> int | None:
    known = [score for score in scores if score is not None]
    return round(sum(known) / len(known)) if known else None


def _score(checks: list[Check]) -> int | None:
    scored = [check for check in checks if check.status in _POINTS]
    if any(check.status == "error" and check.agent is None for check in scored):
        return 0
    # In the hook layer each agent scores by its worst check. In the others a check passes or fails.
    worst = [
        min(_POINTS[check.status] for check in scored if check.agent == agent)
        for agent in {check.agent for check in scored if check.layer == "hook"}
    ]
    return mean(worst or [100 * (check.status == "ok") for check in scored])
