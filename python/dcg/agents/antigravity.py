"""Antigravity CLI. Any output on an allowed call, or any further key, counts as a failed hook."""

from __future__ import annotations

from dcg.agents.base import Adapter, Reply, bash_or

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg._core import Call
    from dcg.agents.base import Shape
    from dcg.agents.profile import Profile


class Agent(Adapter):
    markers = ("ANTIGRAVITY_CONVERSATION_ID",)
    session_keys = ("conversationId",)
    tool_use_keys = ("toolCall.id", "stepIdx")
    input_keys = ("toolCall",)
    edit_keys = {"codecontent": "content", "targetcontent": "oldstring", "replacementcontent": "newstring"}

    def can_ask(self, call: Call) -> bool:
        return True

    def stop(self, decision: str, message: str, notice: str) -> Reply:
        # A plain `ask` loses to automatic approval.
        return Reply({"decision": "force_ask" if decision == "ask" else "deny", "reason": message})

    def shapes(self) -> list[Shape]:
        shells = bash_or("powershell", "cmd")
        editors = ("write_to_file", "replace_file_content", "multi_replace_file_content")
        return [
            {
                "when": {"toolCall": True},
                "tool": ["toolCall.name"],
                "commands": {"run_command": shells},
                "shells": shells,
                "command": ["toolCall.args.CommandLine", "toolCall.args.Input", "toolCall.args.command"],
                "directory": ["workspacePaths.0", "cwd", "toolCall.args.Cwd"],
                "edits": dict.fromkeys(editors, "toolCall.args.TargetFile"),
            }
        ]

    def profile(self) -> Profile:
        from dcg.agents.profile import TIMEOUT, Profile, Slot, Switch

        tools = "run_command|manage_task|write_to_file|replace_file_content|multi_replace_file_content"
        return Profile(
            name="Antigravity CLI",
            programs=("agy",),
            home="~/.gemini/config",
            user_file="@/hooks.json",
            project_file=".agents/hooks.json",
            slots=(Slot(("dcg", "PreToolUse"), {"type": "command", "timeout": TIMEOUT}, tools),),
            launch="cmd",
            switches=(Switch(("dcg", "enabled"), False),),
            sample={"toolCall": {"name": "run_command", "args": {"CommandLine": "$command", "Cwd": "$cwd"}}},
        )
