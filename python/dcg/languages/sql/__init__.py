"""SQL: each statement is a call named for its verb.

Where dialects disagree about a quote or a comment, the text is read each way that makes sense, and a
statement found in any reading counts.
"""

from dcg import _core
from dcg.languages import CodeCall, Token
from dcg.languages.sql.sessions import lasting
from dcg.languages.sql.statements import read_statements


class Reader:
    has_batches = False

    def __init__(self, *_how_started: object) -> None:
        """SQL has no use for arguments or an environment."""

    def read(self, code: str) -> list[CodeCall]:
        found = read_statements(readings := _core.sql_readings(code, Token), has_batches=self.has_batches)
        if len(readings) == 1:
            found = lasting(found)
        earliest = {(each.verb, *each.operands, each.every_row): each for each in reversed(found)}
        statements = sorted(earliest.values(), key=lambda each: each.start)
        calls = []
        for each in statements:
            options = [("--every-row", "true")] if each.every_row else []
            calls.append((f"sql:{each.verb}", each.operands, options, each.start, each.end, True, 0))
        return calls
