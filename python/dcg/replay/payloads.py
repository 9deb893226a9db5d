"""Answers to hook payloads, one on each line, for `dcg hook --batch`."""

import os
from collections.abc import Iterable, Iterator
from typing import TypeAlias, TypedDict

from dcg import agents
from dcg.history.masking import mask
from dcg.replay.guards import Guards
from dcg.replay.reading import LONGEST_LINE, TOO_LONG

Numbered: TypeAlias = list[tuple[int, bytes]]

_BATCH_LINES = 512


class Answer(TypedDict, total=False):
    index: int
    decision: str
    error: str
    rule_id: str
    pack_id: str
    mode: str


def batches(blocks: Iterable[bytes]) -> Iterator[Numbered]:
    """Lines are numbered from 0. A blank one has a number and no answer."""
    count = 0
    for block in blocks:
        lines = block[:-1].split(b"\n")
        numbered = [(index, line) for index, line in enumerate(lines, count) if line.strip()]
        count += len(lines)
        yield from (numbered[at : at + _BATCH_LINES] for at in range(0, len(numbered), _BATCH_LINES))


class Answerer:
    def __init__(self, agent: str | None) -> None:
        self._agent = agent
        self._guards = Guards("regex")
        self._database = self._guards.guard(os.getcwd(), "unknown", False).database

    def __call__(self, lines: Numbered) -> list[Answer]:
        return [Answer(index=index) | self._answer(line) for index, line in lines]

    def _answer(self, line: bytes) -> Answer:
        if line == TOO_LONG:
            return {"decision": "error", "error": f"the line is over the limit of {LONGEST_LINE >> 20} MB"}
        try:
            call = self._database.decode(line, self._agent)
            guard = self._guards.guard(call.project, call.agent, agents.adapter(call.agent).is_subagent(call))
            verdict = guard.check_call(call, remember=False)
        except Exception as error:
            return {"decision": "error", "error": mask(str(error) or type(error).__name__)}
        answer = Answer(decision="deny" if verdict.blocked else "allow")
        for one in verdict.rulings[:1]:
            answer |= Answer(rule_id=one.rule_id, pack_id=one.rule_id.partition(":")[0], mode=one.mode)
        return answer
