"""Codex's `.rules` files."""

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from dcg.agents.native_rules import REASONS, NativeRule
from dcg.files import text_or_empty


class PrefixRules:
    def write(self, rule: NativeRule) -> str:
        decision = "forbidden" if rule.decision == "deny" else "prompt"
        words = json.dumps(shlex.split(rule.command), ensure_ascii=False)
        return (
            f'prefix_rule(pattern={words}, decision="{decision}", justification="{REASONS[rule.decision]}")\n'
        )

    def read(self, path: Path) -> Iterator[NativeRule]:
        for words, decision in re.findall(r'pattern=(\[.*\]), decision="(\w+)"', text_or_empty(path)):
            yield NativeRule("ask" if decision == "prompt" else "deny", shlex.join(json.loads(words)))
