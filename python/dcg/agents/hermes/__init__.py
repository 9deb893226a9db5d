"""Hermes Agent. It understands only the word `block`."""

import os

from dcg.agents.base import Adapter, Reply, Shape, When, tool_input_shape
from dcg.agents.profile import TIMEOUT, Slot, claude_sample

_HANDLER = {"timeout": TIMEOUT, "fail_closed": True}
_TOOLS = "terminal|process|execute_code|write_file|patch"


class Agent(Adapter):
    name = "Hermes Agent"
    markers = ("HERMES_SESSION_ID",)
    tool_use_keys = ("extra.tool_call_id",)
    programs = ("hermes",)
    home = "~/.hermes"
    home_variables = {"HERMES_HOME": ""} | ({"LOCALAPPDATA": "hermes"} if os.name == "nt" else {})
    user_file = "@/config.yaml"
    slots = (Slot(("hooks", "pre_tool_call"), _HANDLER, _TOOLS, grouped=False),)
    launch = "words"
    trust_files = ("@/shell-hooks-allowlist.json",)
    trust = f"{__name__}.trust:Approvals"
    sample = claude_sample("terminal", hook_event_name="pre_tool_call")
    unseen = "scripts run by cronjob, and sessions started with --safe-mode"

    def stop(self, decision: str, message: str, notice: str) -> Reply:
        return Reply({"decision": "block", "reason": message})

    def shapes(self) -> list[Shape]:
        when: When = {"hook_event_name": "pre_tool_call"}
        return [
            tool_input_shape(
                when=when | {"tool_name": "process"}, shells=["bash"], command=["tool_input.data"]
            ),
            tool_input_shape(
                when=when | {"tool_name": "execute_code"}, shells=["python"], command=["tool_input.code"]
            ),
            tool_input_shape(
                when=when,
                commands={"terminal": ["bash"]},
                shells=["bash"],
                directory=["cwd", "tool_input.workdir"],
                edits={"patch": "tool_input.path"},
                writes={"write_file": "tool_input.path"},
                patches={"patch": "tool_input.patch"},
            ),
        ]
