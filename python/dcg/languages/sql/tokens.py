"""Cutting SQL into statements of tokens, by one dialect's rules for quotes and comments.

A token is a `word` in lower case, a quoted `name`, a `string`, a `symbol` or a line for the `client`.
"""

import re
from collections.abc import Iterator

from dcg.languages import Token
from dcg.words import UNKNOWN_PART_PATTERN

STANDARD, MYSQL, BRACKETS = "standard", "mysql", "brackets"
# Statements with these verbs can start inside another, so no token near them is skipped.
INNER_VERBS = {"alter", "delete", "drop", "exec", "execute", "truncate", "update"}
_BULKY_VERBS = {"insert", "replace", "values"}
_TABLE_COMES_NEXT = {"from", "join", "into", "table", "update", "exists"}
_KEPT_TOKENS = 12
_LARGE_CODE = 10_000

# Patterns are compiled when first used, since most code needs few of them.
_SUBTRACTION = r"--(?<=\w--)\w"  # MySQL reads `1--1` so.
_DIALECT_SIGNS = {
    MYSQL: rf"""\\['"]|#|/\*|{_SUBTRACTION}""",
    # A name in brackets that holds a quote or a separator. `ARRAY[` starts none.
    BRACKETS: r"""\[(?<![yY]\[)\w[\w ]*+['";-]""",
}
_BLANK = r"(?:[\s\ufeff]++|--[^\n]*+)*+"
# What MySQL's `/*!` holds is run.
_MYSQL_BLANK = rf"(?:[\s\ufeff]++|(?!{_SUBTRACTION})--[^\n]*+|/\*M?![0-9]*+)*+"
_LETTERS = rf"(?:\w++|{UNKNOWN_PART_PATTERN})++"
_WORD = rf"@*+{_LETTERS}(?:\${_LETTERS})*+"
_SYMBOL = r"\$(?!\d)\w*+\$|/\*|\*/|\|\||<>|[<>!]=|#[>-]|@++|."
_BACKSLASH_COMMAND = r"\\(?:![^\n]*|[gG](?!\w)|[^\n\\;]*)"
_BATCH_END = r"(?:[gG][oO](?:[^\S\n]++\d++)?|/)[^\S\n]*+(?![^\n])"
_USE_LINE = r"(?ai:use)[^\S\n]++[\w`]++[^\S\n]*+\n"
_CLIENT_LINE = rf"(?:[.:!]|(?ai:go|delimiter|source|system)\b)[^\n]*|{_USE_LINE}|{_BATCH_END}"
_COPIED_ROWS_END = r"\n\\\.\r?(?![^\n])"


def dialects(code: str) -> list[str]:
    """The dialects that might cut this code differently."""
    return [STANDARD, *(dialect for dialect, sign in _DIALECT_SIGNS.items() if re.search(sign, code))]


def _quoted(quote: str, *, escapes: bool) -> str:
    plain = rf"[^{quote}\\]++|\\." if escapes else f"[^{quote}]++"
    return f"{quote}(?:{plain}|{quote}{quote})*+{quote}"


class Tokeniser:
    def __init__(self, code: str, dialect: str) -> None:
        self._code = code
        self._is_mysql = is_mysql = dialect == MYSQL
        string = "[eE]" + _quoted("'", escapes=True) + "|[nN]?" + _quoted("'", escapes=is_mysql)
        bracketed = r"\[[^\[\]\n]*+\]" if dialect == BRACKETS else r"\[\w[\w ]*+\]"
        name = _quoted('"', escapes=is_mysql) + f"|`[^`]*+`|{bracketed}"
        self._blank = re.compile(_MYSQL_BLANK if is_mysql else _BLANK)
        self._token = re.compile(f"(?P<string>{string})|(?P<name>{name})|(?P<word>{_WORD})|{_SYMBOL}", re.S)
        plain_word = rf"(?![eEnN]'|(?i:{'|'.join(sorted(INNER_VERBS))}|go)\b){_WORD}"
        self._values = rf"(?:[\s\d(),.+=:]++|(?:{string})(?!\w)|-(?!-)|{plain_word})*+"
        self._delimiter = ";"
        self._open_comments = 0
        # Each is cleared once a search has reached the end in vain, so that none is repeated.
        self._rows_may_end, self._comments_nest = True, not is_mysql
        self.fault: int | None = None
        """Where the code first stops making sense in this dialect."""

    def statements(self) -> Iterator[list[Token]]:
        code = self._code
        tokens: list[Token] = []
        position = 0
        while True:
            if len(code) >= _LARGE_CODE and tokens and tokens[0].text in _BULKY_VERBS:
                position = self._skip_values(tokens, position)
            start = blank.end() if (blank := self._blank.match(code, position)) else position
            if self._is_mysql:
                self._open_comments += code.count("/*", position, start)
            if code.startswith(self._delimiter, start):
                position = self._skip_copied_rows(tokens, start + len(self._delimiter))
                yield tokens
                tokens = []
            elif end := self._client_command_end(position, start, tokens):
                position, line = end, code[start:end]
                if line.lower().startswith("delimiter"):
                    self._delimiter = (line.split()[1:] or [";"])[0]
                yield [*tokens, Token("client", line, start, end)]
                tokens = []
            elif found := self._token.match(code, start):
                position = self._read_token(found, tokens)
            else:
                break
        yield tokens

    def _end_of(self, pattern: str, start: int) -> int | None:
        found = re.compile(pattern, re.S).match(self._code, start)
        return found.end() if found else None

    def _skip_copied_rows(self, tokens: list[Token], position: int) -> int:
        """The rows after `COPY ... FROM stdin` are data."""
        is_copy = tokens and tokens[0].text == "copy" and any(token.text == "stdin" for token in tokens)
        if not (is_copy and self._rows_may_end):
            return position
        found = re.compile(_COPIED_ROWS_END).search(self._code, position)
        self._rows_may_end = found is not None
        return found.end() if found else position

    def _skip_values(self, tokens: list[Token], position: int) -> int:
        """Pass over a dump's rows at once. Their last word is kept, as it may lead into a clause."""
        in_rows = len(tokens) > _KEPT_TOKENS or (len(tokens) > 3 and tokens[-1].text == "values")
        end = self._end_of(self._values, position) if in_rows and self._delimiter == ";" else None
        if end is None or (end - position <= 200 and not self._code.startswith(";", end)):
            return position
        last_words = self._code[max(position, end - 20) : end].lower().split()
        tokens += [Token("symbol", "(", position, end), Token("symbol", ")", position, end)]
        tokens.append(Token("word", last_words[-1] if last_words else "", position, end))
        return end

    def _client_command_end(self, position: int, start: int, tokens: list[Token]) -> int | None:
        r"""The end of what is for the client, such as `\c db`, `.read x` or `GO`, if that starts here."""
        if self._code.startswith("\\", start):
            return self._end_of(_BACKSLASH_COMMAND, start)
        if not tokens:
            return self._end_of(_CLIENT_LINE, start)
        return self._end_of(_BATCH_END, start) if self._code.find("\n", position, start) >= 0 else None

    def _read_token(self, found: re.Match[str], tokens: list[Token]) -> int:
        """Add the token, unless it starts a comment, and give the position after it."""
        code, kind, text, (start, end) = self._code, found.lastgroup or "symbol", found[0], found.span()
        is_dollar_quote = len(text) > 1 and text[0] == "$"
        if kind == "word":
            text = text.lower()
        elif kind != "symbol":
            if text[-2] == "\\" and code[end : end + 1].isalpha():
                self._note_fault(start)
            text = text[1 + text[0].isalpha() : -1].replace(text[-1] * 2, text[-1])
        elif text == "/*":
            return self._comment_end(end)
        elif text == "*/":
            self._open_comments -= 1
            if self._open_comments < 0:
                self._note_fault(0)
            return end
        elif text == "#" and not self._starts_table_name(tokens, end):
            if self._is_mysql:
                return code.find("\n", end) + 1 or len(code)
            if not tokens:
                self._note_fault(start)
        elif is_dollar_quote and (close := code.find(text, end)) >= 0:
            kind, text, end = "string", code[end:close], close + len(text)
        elif is_dollar_quote or text in ("'", '"', "`"):
            # No server runs a statement with an open quote, which takes all that follows.
            self._note_fault(tokens[0].start if tokens else start)
            return len(code)
        tokens.append(Token(kind, text, start, end))
        return end

    def _starts_table_name(self, tokens: list[Token], after: int) -> bool:
        """Whether a `#` is that of a temporary table in T-SQL."""
        return bool(tokens and tokens[-1].text in _TABLE_COMES_NEXT and self._code[after : after + 1].strip())

    def _comment_end(self, position: int) -> int:
        if self._comments_nest:
            depth = 1
            for sign in re.compile(r"/\*|\*/").finditer(self._code, position):
                depth += 1 if sign[0] == "/*" else -1
                if not depth:
                    return sign.end()
            self._comments_nest = False
        close = self._code.find("*/", position)
        return close + 2 if close >= 0 else len(self._code)

    def _note_fault(self, position: int) -> None:
        self.fault = position if self.fault is None else min(self.fault, position)
