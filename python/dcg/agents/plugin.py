"""Agents that load one of dcg's own scripts, which starts the gate and reads this reply."""

from dcg._core import Call
from dcg.agents.base import Adapter, Reply, Shape, filled, prompt_and_stop


class PluginAdapter(Adapter):
    tells_agent = ("tool", "prompt")

    def turn_shapes(self) -> list[Shape]:
        # The script sends only the user's prompts, and only the main agent's end.
        return prompt_and_stop({"type": "prompt", "client": self.id}, {"type": "stop", "client": self.id})

    def is_attended(self, call: Call) -> bool:
        return call.payload.get("canAsk") is not False

    def telling(self, call: Call, user: str, agent: str) -> dict[str, object]:
        return filled(notice=user, context=agent)

    def can_ask(self, call: Call) -> bool:
        return call.payload.get("canAsk") is True

    def let_run(self, message: str, notice: str) -> Reply:
        return Reply({"notice": notice} if notice else None)

    def stop(self, decision: str, message: str, notice: str) -> Reply:
        if decision == "ask":
            return Reply({"decision": "ask", "reason": message})
        return super().stop(decision, message, notice)
