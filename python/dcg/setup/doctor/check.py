"""One line of the doctor's report."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from dcg.agents import Adapter
from dcg.setup.registration import Registration

Layer = Literal["rules_files", "native_rules", "hook", "git"]
Status = Literal["ok", "warning", "error", "info", "skipped"]


@dataclass(frozen=True)
class Check:
    layer: Layer
    id: str
    status: Status
    """`error` means that an agent which can be guarded is not. `info` and `skipped` are not scored."""
    message: str
    remediation: str = ""
    agent: str | None = None
    reinstall: Registration | None = None
    """The hook to install again in order to fix this."""


hook_check = partial(Check, "hook")


def agent_check(agent: Adapter, name: str, status: Status, message: str, remediation: str = "") -> Check:
    return hook_check(f"{agent.id}.{name}", status, f"{agent.name}: {message}", remediation, agent.id)
