"""Agents that load one of dcg's own scripts, which starts the gate and reads this reply."""

from dcg._core import Call
from dcg.agents.base import Adapter, Reply


class PluginAdapter(Adapter):
    def can_ask(self, call: Call) -> bool:
        return call.payload.get("canAsk") is True

    def let_run(self, message: str, notice: str) -> Reply:
        return Reply({"notice": notice} if notice else None)

    def stop(self, decision: str, message: str, notice: str) -> Reply:
        if decision == "ask":
            return Reply({"decision": "ask", "reason": message})
        return super().stop(decision, message, notice)
