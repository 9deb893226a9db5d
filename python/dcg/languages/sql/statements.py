"""The statements that SQL would run, with those inside others and in text that is executed."""

from _collections_abc import Iterator
from itertools import pairwise

from dcg import _core
from dcg.languages import Token
from dcg.languages.sql.conditions import depth_change, takes_every_row, top_level
from dcg.words import UNKNOWN

Cut = list[tuple[list[Token], int | None]]
"""The code as one dialect cuts it: each statement's tokens, with the place of the first fault so far."""

_MAX_OPERANDS = 6
_MAX_ALTER_OPERANDS = 200
_MAX_NESTING = 8

_INNER_VERBS = set(_core.SQL_INNER_VERBS.split("|"))
_SKIPPED_WORDS = {"if", "not", "exists"}
_ROUTINES = {"trigger", "procedure", "proc", "function", "event", "rule", "package"}
_CREATED_KINDS = _ROUTINES | {"table", "view", "index"}
_ONLY_MENTION_VERBS = {"grant", "revoke", "deny", "show", "comment", "help", "audit", "merge"}
_EXPLAIN_VERBS = {"explain", "describe", "desc"}
# After these, an inner verb is a clause or a column: `ON DELETE`, `FOR UPDATE`, `t.drop`.
_BEFORE_CLAUSE = {"on", "for", "do", "key", "select", "by", "where", "and", "or", "set", "from", "commit"}
_BEFORE_CLAUSE |= {".", ",", "="}
_DROPPED_WITHOUT_ALTER = {"table", "database", "schema"}
_SHELL_SIGNS = ("\\!", "!!", ":!!")
_SHELL_WORDS = {".shell", ".system", "system"}
_SOURCE_WORDS = {"\\i", "\\ir", "\\include", "\\include_relative", "\\.", ".read", ":r", "source"}


class Statement:
    def __init__(self, verb: str, operands: list[str], start: int, end: int, every_row: bool = False) -> None:
        self.verb, self.operands, self.every_row = verb, operands, every_row
        self.start, self.end = start, end


def read_statements(cuts: list[Cut], *, has_batches: bool, nesting: int = 0) -> list[Statement]:
    """The server's rules for quotes are not known, so the code is read by each that would cut it differently.

    Where some readings make sense throughout, the others count only up to their first fault.
    """
    if nesting > _MAX_NESTING:
        raise RecursionError
    found: list[Statement] = []
    for cut in cuts:
        end, fault = next(
            ((at, fault) for at, (_, fault) in enumerate(cut) if fault is not None), (len(cut), None)
        )
        found += (
            one
            for one in _reading(cut[: end + 1], has_batches, nesting)
            if fault is None or one.start < fault
        )
    if all(cut[-1][1] is not None for cut in cuts):
        found += (one for cut in cuts for one in _reading(cut, has_batches, nesting))
    return found


def _reading(cut: Cut, has_batches: bool, nesting: int) -> Iterator[Statement]:
    open_blocks, fills_batch = 0, False
    for whole, _ in cut:
        tokens, client = (whole[:-1], whole[-1]) if whole and whole[-1].kind == "client" else (whole, None)
        if tokens and (open_blocks or _defines_routine(tokens)):
            # A routine's body is stored, not run.
            if not open_blocks:
                yield _statement(tokens)
                fills_batch = has_batches and _fills_batch(tokens)
            open_blocks = max(int(fills_batch), open_blocks + _opened_blocks(tokens))
        elif tokens and tokens[0].text in _EXPLAIN_VERBS and not _analyses(tokens):
            yield _statement(tokens)
        else:
            for part in _split(tokens):
                yield _statement(part)
                if part[0].text in ("do", "exec", "execute", "prepare", "sp_executesql"):
                    yield from _executed(part, has_batches, nesting)
        if client:
            open_blocks = 0
            if client.text.startswith("\\gexec"):
                yield from _executed(tokens, has_batches, nesting)
            verb, operand = _client_command(client.text)
            if operand:
                yield Statement(verb, [operand], client.start, client.end)


def _fills_batch(tokens: list[Token]) -> bool:
    """Whether T-SQL takes all up to the next `GO` for this routine's body."""
    kinds = (token.text for token in tokens if token.text not in ("create", "or", "alter"))
    return next(kinds, "") in ("procedure", "proc", "function", "trigger")


def _client_command(line: str) -> tuple[str, str]:
    """The verb for a client's command that runs shell text or a file, and what it runs."""
    if sign := next((sign for sign in _SHELL_SIGNS if line.startswith(sign)), None):
        return "system", line[len(sign) :].strip()
    word, rest = [*line.strip().split(None, 1), "", ""][:2]
    if word.lower() in _SHELL_WORDS:
        return "system", rest
    file = rest.replace('"', "'").removeprefix("'").replace(";", "'").partition("'")[0]
    return "source", file.strip() if word.lower() in _SOURCE_WORDS else ""


def _defines_routine(tokens: list[Token]) -> bool:
    if tokens[0].text not in ("create", "alter"):
        return False
    kinds = (token.text for token in tokens[1:12] if token.text in _CREATED_KINDS)
    return next(kinds, "") in _ROUTINES


def _opened_blocks(tokens: list[Token]) -> int:
    words = [token.text if token.kind == "word" else "" for token in tokens]
    opened = 0
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word in ("begin", "case") and before != "end" and after not in ("tran", "transaction"):
            opened += 1
        elif word == "end" and after not in ("if", "loop", "while", "repeat"):
            opened -= 1
    return opened


def _analyses(tokens: list[Token]) -> bool:
    """Whether an `EXPLAIN` runs its statement."""
    words = [token.text for token in tokens[:16]]
    return any(
        word in ("analyze", "analyse") and after not in ("false", "off", "0")
        for word, after in pairwise(words)
    )


def _split(tokens: list[Token]) -> list[list[Token]]:
    """The statement and those inside it: in a `WITH`, after `THEN`, or where T-SQL needs no semicolon."""
    statements: list[list[Token]] = [[]]
    unfinished = [(statements[0], 0)]
    depth = 0
    for position, token in enumerate(tokens):
        kind, text = token.kind, token.text
        current, level = unfinished[-1]
        if kind == "symbol":
            depth += depth_change(token)
            if text == ";" or depth < level:
                unfinished.pop()
                if text == ";" or not unfinished:
                    statements.append([])
                    unfinished.append((statements[-1], depth))
                    continue
        elif (
            kind == "word"
            and text in _INNER_VERBS
            and current
            and _starts_statement(tokens, position, current)
        ):
            if depth == level:
                unfinished.pop()
            statements.append([])
            unfinished.append((statements[-1], depth))
        unfinished[-1][0].append(token)
    return [statement for statement in statements if statement and statement[0].kind == "word"]


def _starts_statement(tokens: list[Token], position: int, current: list[Token]) -> bool:
    outer, verb, before = current[0].text, tokens[position].text, tokens[position - 1]
    after = tokens[position + 1].text if position + 1 < len(tokens) else ")"
    if outer in _ONLY_MENTION_VERBS:
        return False
    if verb == "drop" and after in _DROPPED_WITHOUT_ALTER:
        return outer != "alter" or (len(current) > 1 and current[1].text in _DROPPED_WITHOUT_ALTER)
    if outer == "alter" or after in (")", ",", "=") or (after == "(" and verb not in ("exec", "execute")):
        return False
    if verb in ("drop", "truncate") and after in ("from", "as"):
        return False
    if outer == "create":
        return after in ("from", "table")
    return before.kind in ("string", "name") or before.text not in _BEFORE_CLAUSE


def _statement(tokens: list[Token]) -> Statement:
    verb = tokens[0].text
    limit = _MAX_ALTER_OPERANDS if verb in ("alter", "restore") else _MAX_OPERANDS
    operands: list[str] = []
    for previous, token in pairwise(tokens):
        kind, text = token.kind, token.text
        sign = previous.text if previous.kind == "symbol" else ""
        if kind != "symbol" and not (kind == "word" and text in _SKIPPED_WORDS):
            if sign == "." and operands:
                operands[-1] += f".{text}"
            elif len(operands) == limit:
                break
            elif sign == "#":  # A temporary table in T-SQL.
                operands.append(f"#{text}")
            else:
                operands.append(f"'{text[:60]}'" if kind == "string" else text)
        elif text == "(" and verb != "alter" and operands:
            break
    changes_rows = (verb == "delete" and operands not in ([], ["from"])) or (
        verb == "update" and any(word == "set" for _, word in top_level(tokens))
    )
    every_row = changes_rows and takes_every_row(tokens)
    return Statement(verb, operands, tokens[0].start, tokens[-1].end, every_row)


def _executed(tokens: list[Token], has_batches: bool, nesting: int) -> Iterator[Statement]:
    """The statements in the text that `DO` or `EXECUTE` is given."""
    start = next((position for position, token in enumerate(tokens) if token.kind == "string"), None)
    if start is None or (tokens[0].text in ("exec", "execute") and not _runs_text(tokens[1:start])):
        return
    text, depth, joined = "", 0, True
    for token in tokens[start:]:
        kind, part = token.kind, token.text
        if kind == "symbol":
            depth += depth_change(token)
            joined = joined or part in ("||", "+") or (part == "," and tokens[start - 2].text == "concat")
        elif joined and depth <= 0:
            text += part if kind == "string" else UNKNOWN
            joined = False
    if "%" in text:
        import re

        # `format` fills in `%I` and `%1$s`.
        text = re.sub(r"%(?:\d\$)?[IsL]", UNKNOWN, text)
    for statement in read_statements(
        _core.sql_readings(text, Token), has_batches=has_batches, nesting=nesting + 1
    ):
        statement.start, statement.end = tokens[start].start, tokens[-1].end
        yield statement


def _runs_text(between: list[Token]) -> bool:
    """Whether `EXECUTE` followed by these tokens runs text, and not a procedure with text arguments."""
    words = [token.text for token in between if token.kind != "symbol"]
    return not words or words[-1] in ("immediate", "format", "concat", "sp_executesql", "sp_msforeachtable")
