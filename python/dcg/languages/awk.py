"""awk: its function calls, the commands that it pipes to and from, and the files that it prints to."""

import re
from collections.abc import Iterator

from dcg.languages import Token
from dcg.languages import library as lib
from dcg.languages.tokens import END, TokenWalker
from dcg.languages.values import ANYTHING, NULL, Value, concatenate, either

_TOKEN = re.compile(
    rb"""(?: [ \t\r]++ | \\\r?\n | \#[^\n]*+ )*+
    (?: (?P<string> "(?:[^"\\\n]|\\.)*+" ) | (?P<name> [\w\x80-\xff]++ )
      | (?P<symbol> \|[|&] | \+\+ | -- | [=!<>]= | . ) )""",
    re.VERBOSE | re.DOTALL,
)
_PATTERN = re.compile(rb"/(?:[^/\\\n\[]|\\.|\[\^?\]?(?:\[:\w+:\]|[^\]\n])*+\])*+/?")
_KEYWORDS = {"BEGIN", "END", "if", "else", "while", "for", "do", "in", "return", "print", "printf"}
_CONTINUED_AFTER = {",", "||", "&", "?", ":"}


class Reader(TokenWalker):
    language = "awk"
    functions = {"sprintf": lib.printf}

    def tokenise(self, code: bytes) -> Iterator[Token]:
        position, last = 0, END
        while found := _TOKEN.match(code, position):
            kind = found.lastgroup or ""
            start, position = found.span(kind)
            ends_value = last.text in (")", "]", "++", "--") or (last.kind in ("string", "name", "pattern"))
            if found[kind] == b"/" and not ends_value and (pattern := _PATTERN.match(code, start)):
                kind, position = "pattern", pattern.end()
            text = code[start:position].decode(errors="replace")
            if text != "\n" or last.text not in _CONTINUED_AFTER:
                last = Token("keyword" if text in _KEYWORDS else kind, text, start, position)
                yield last

    def read_tokens(self) -> None:
        # Rules run in any order and many times, so a variable may hold any value that it is ever given.
        self._read_all()
        self.forget_calls()
        self._read_all()

    def _read_all(self) -> None:
        self.position = 0
        while (first := self.peek()) is not END:
            if self.accept("print") or self.accept("printf"):
                self._print(first)
            elif self.accept("function") or self.accept("func") or not self._expression():
                self.take()

    def _print(self, first: Token) -> None:
        values = self._list(piped=False)
        if self.accept("|") or self.accept("|&"):
            text = (
                lib.printf(self, values) if first.text == "printf" else concatenate(values or [ANYTHING], " ")
            )
            command = concatenate([["echo "], lib.shell_quote(self, [text]), [" | "], self._expression()])
            self.note_from(first, "system", command)
        elif self.accept(">") and not self.accept(">") and (file := self._expression()):
            self.note_from(first, "write", file)

    def _list(self, *, piped: bool = True) -> list[Value]:
        return [value for value in self.comma_separated(lambda: self._expression(piped=piped)) if value]

    def _expression(self, *, piped: bool = True) -> Value:
        """Values side by side, which awk joins. No value if none starts here."""
        first = self.peek()
        if first.kind == "name" and self.peek(1).text == "=":
            self.position += 2
            value = self._expression() or ANYTHING
            self.add_alternative(first.text, value)
            return value
        parts = []
        while part := self._operand():
            parts.append(part)
        value = concatenate(parts) if parts else NULL
        if parts and self.accept("?"):
            value = self._expression()
            return either(value, self._expression()) if self.accept(":") else value
        if parts and piped and (self.accept("|", "getline") or self.accept("|&", "getline")):
            self.note_from(first, "system", value)
        return value

    def _operand(self) -> Value:
        token = self.peek()
        if token.kind == "string":
            return self.take_string()
        if self.accept("$"):
            self._operand()
            return ANYTHING
        if self.accept("("):
            values = self._enclosed(")")
            return values[0] if len(values) == 1 else ANYTHING
        if token.kind != "name":
            return NULL
        self.take()
        if self.peek().start == token.end and self.accept("("):
            arguments = self._enclosed(")")
            self.span = (token.start, self.previous().end)
            return self.call(self.named(token.text), arguments) or ANYTHING
        if self.accept("["):
            keys = self._enclosed("]")
            return lib.environment_variable(self, keys[:1]) if token.text == "ENVIRON" else ANYTHING
        return [token.text] if token.text.isdecimal() else self.lookup(token.text)

    def _enclosed(self, closer: str) -> list[Value]:
        """The values up to the closing bracket. One that is computed is unknown."""
        values = self._list()
        while self.peek().text not in (closer, "{", ""):
            self.take()
            values[-1:] = [either(*values[-1:], *self._list(), ANYTHING)]
        self.accept(closer)
        return values
