"""AppleScript: the shell commands that it runs, and what it tells applications to do."""

import re
from collections.abc import Iterator

from dcg.languages import Token
from dcg.languages import library as lib
from dcg.languages.tokens import END, TokenWalker
from dcg.languages.values import ANYTHING, Items, Value, concatenate, elements

_TOKEN = re.compile(
    rb"""(?: [ \t]++ | \xc2\xac\s*+ | (?:--|\#)[^\r\n]*+ | \(\*.*?(?:\*\)|\Z) )*+
    (?: (?P<string> "(?:[^"\\]|\\.)*+"? ) | (?P<name> (?:\w|(?!\xc2\xac)[\x80-\xff])++ )
      | (?P<symbol> . | \Z ) )""",
    re.VERBOSE | re.DOTALL,
)
_FOLDERS = {"home": "~", "desktop": "~/Desktop", "temporary": "/tmp"} | {
    name.lower(): f"~/{name}" for name in ("Documents", "Downloads", "Library", "Movies", "Music", "Pictures")
}
# Words that say what kind of thing follows, and leave its path as it is.
_FILLERS = {"the", "posix", "path", "of", "file", "folder", "item", "disk", "alias", "contents", "every"}
_BEFORE_COMMAND = {"", "\n", "\r", "to", "then"}


class Reader(TokenWalker):
    language = "applescript"

    def tokenise(self, code: bytes) -> Iterator[Token]:
        for found in _TOKEN.finditer(code):
            kind = found.lastgroup or ""
            text = found[kind].decode(errors="replace")
            yield Token(kind, text.lower() if kind == "name" else text, *found.span(kind))

    def read_tokens(self) -> None:
        application, previous = "", END
        while (first := self.peek()) is not END:
            if self.accept("tell", "application") or self.accept("tell", "app"):
                application = ".".join(self.only_text(self._operand()).split())
            elif (self.accept("set") and self.peek(1).text == "to") or (self.accept("property")):
                name = self.take().text
                self.take()
                self.add_alternative(name, self._expression())
            elif self.accept("repeat", "with") and self.peek(1).text == "in":
                name = self.take().text
                self.take()
                self.add_alternative(name, elements(self._expression()))
            elif first.text in ("do", "run", "write"):
                self._operand()
            elif (
                first.kind == "name"
                and self.peek() is first
                and application
                and previous.text in _BEFORE_COMMAND
            ):
                self.take()
                self._note(f"{application}.{first.text}", first)
            elif self.peek() is first:
                self.take()
            previous = self.previous()

    def _note(self, name: str, first: Token) -> Value:
        self.note_from(first, name, self._expression())
        return ANYTHING

    def _expression(self) -> Value:
        parts = [self._operand()]
        while self.accept("&"):
            parts.append(self._operand())
        return parts[0] if len(parts) == 1 else concatenate(parts)

    def _operand(self) -> Value:
        first = self.peek()
        if (
            self.accept("do", "shell", "script")
            or self.accept("do", "script")
            or self.accept("write", "text")
        ):
            return self._note("system", first)
        if self.accept("run", "script"):
            return self._note("run.script", first)
        if self.accept("quoted", "form", "of"):
            return lib.shell_quote(self, [self._operand()])
        if self.accept("path", "to"):
            folder = _FOLDERS.get(self.take().text)
            self.accept("folder")
            return [f"{folder}/"] if folder else ANYTHING
        if first.kind == "string":
            return self.take_string()
        if self.accept("(") or self.accept("{"):
            values = self.comma_separated(self._expression)
            if self.accept("as"):
                self.take()
            self.accept(")" if first.text == "(" else "}")
            return values[0] if first.text == "(" else [Items(values)]
        if first.kind != "name":
            return ANYTHING
        self.take()
        if first.text in _FILLERS:
            return self._operand()
        return {"space": [" "], "linefeed": ["\n"]}.get(first.text) or self.lookup(first.text)
