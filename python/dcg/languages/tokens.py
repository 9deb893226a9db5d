"""The base of the readers that need no syntax tree."""

import re
from collections.abc import Callable, Iterator

from dcg.languages import CodeCall, Token
from dcg.languages.values import NULL, Value, either, unescape
from dcg.languages.walker import Walker
from dcg.words import as_letters, from_letters

END = Token("end", "", 0, 0)


class TokenWalker(Walker):
    def tokenise(self, code: bytes) -> Iterator[Token]:
        raise NotImplementedError

    def read_tokens(self) -> None:
        raise NotImplementedError

    def read(self, code: str) -> list[CodeCall]:
        self.tokens = list(self.tokenise(as_letters(code).encode(errors="replace")))
        self.position = 0
        self.read_tokens()
        return self.finish()

    def peek(self, ahead: int = 0) -> Token:
        position = self.position + ahead
        return self.tokens[position] if position < len(self.tokens) else END

    def previous(self) -> Token:
        return self.tokens[min(self.position, len(self.tokens)) - 1]

    def take(self) -> Token:
        token = self.peek()
        self.position += 1
        return token

    def take_string(self) -> Value:
        text = re.sub(r"(?s)\\(?:[0-7]{1,3}|.)", lambda found: unescape(found[0]), self.take().text[1:-1])
        return [from_letters(text)]

    def accept(self, *words: str) -> bool:
        """Pass over these tokens, if they come next."""
        found = all(self.peek(ahead).text == word for ahead, word in enumerate(words))
        self.position += len(words) * found
        return found

    def comma_separated(self, expression: Callable[[], Value]) -> list[Value]:
        values = [expression()]
        while self.accept(","):
            values.append(expression())
        return values

    def add_alternative(self, name: str, value: Value) -> None:
        """Assign without losing the earlier values, since tokens do not show whether this runs."""
        self.assign(name, either(self.scope.get(name) or NULL, value))

    def note_from(self, first: Token, name: str, argument: Value) -> None:
        self.span = (first.start, self.previous().end)
        self.note(name, [argument])
