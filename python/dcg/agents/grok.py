"""Grok CLI. It runs Claude Code's hooks too, with its own payload."""

from dcg._core import Call
from dcg.agents.base import ClaudeStyle, Reply, Shape, When, any_shell, permission, tool_input_shape
from dcg.agents.profile import TIMEOUT, Slot, claude_sample

_HANDLER = {"type": "command", "timeout": TIMEOUT}


class Agent(ClaudeStyle):
    name = "Grok"
    markers = ("GROK_SESSION_ID",)
    session_keys = ("sessionId",)
    tool_use_keys = ("toolUseId",)
    programs = ("grok",)
    home = "~/.grok"
    home_variables = {"GROK_HOME": ""}
    user_file = "@/hooks/dcg.json"
    project_file = ".grok/hooks/dcg.json"
    slots = (Slot(("hooks", "PreToolUse"), _HANDLER, "Bash|monitor|Write|Edit"),)
    needs_full_path = True
    other_files = ("@/config.toml",)
    sample = claude_sample("run_terminal_command", hookEventName="pre_tool_use")
    project_note = "Project hooks run only in a folder that you have trusted, with /hooks-trust."

    def can_ask(self, call: Call) -> bool:
        # Where approval is automatic, a question is answered with yes.
        return call.payload.get("permissionMode") == "default"

    def stop(self, decision: str, message: str, notice: str) -> Reply:
        return Reply({"decision": decision, "reason": message} | permission(decision, message))

    def shapes(self) -> list[Shape]:
        signs: list[When] = [{"hookEventName": "pre_tool_use"}, {"workspaceRoot": True}]
        return [
            tool_input_shape(
                when=when,
                tool=["toolName", "tool_name"],
                commands=dict.fromkeys(("run_terminal_command", "monitor"), any_shell()),
                command=["toolInput.command", "tool_input.command"],
                directory=["workspaceRoot", "cwd"],
                edits={"search_replace": "toolInput.file_path"},
                writes={"write": "toolInput.file_path"},
                cut="toolInputTruncated",
            )
            for when in signs
        ]
