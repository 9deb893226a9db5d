"""Fills a rule's `instead` with the words of a call. Each must be carried or knowingly dropped."""

from __future__ import annotations

from dcg.policy.shell_text import can_quote, command_line, is_compound, quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dcg.model.ruling import Ruling

# Switches that only silence a question or change the output.
_INCIDENTAL = ("--yes", "--force", "--quiet", "--verbose")


class Filling:
    """`places` are the options that say where the program acts. They go along unasked."""

    def __init__(self, rulings: Sequence[Ruling], launch: list[str], shell: str, places: set[str]) -> None:
        self.rulings, self.launch, self.shell, self.places = rulings, launch, shell, places
        self.finding = rulings[0].finding
        self.call = self.finding.invocation
        # What the template has not yet accounted for, by position.
        self.options = dict(enumerate(self.call.options))
        self.operands = dict(enumerate(self.finding.operands))

    def fill(self, template: str) -> str | None:
        """None if the shell has no such command, or a word of the call is unknown or would get lost."""
        first, _, rest = template.strip().partition(" ")
        if not first or (self.shell != "powershell" and first[0].isupper() and "-" in first):
            return None
        if self.finding.subject is not None:
            # A text rule knows no options, so it cannot carry one.
            typed = self.finding.subject.split()
            return (
                None
                if any(word.partition("=")[0] in self.places for word in typed)
                else self._expand(template)
            )
        first = "{program}" if first == self.call.program else first
        if first == "{program}" and self._may_lack_a_value(rest.split()):
            return None
        if len(self.launch) > 1 and not first.startswith(("{program", "{call")):
            return None
        # Carried options go after the subcommand's words.
        cut = min(f" {rest} {{".find(mark) for mark in (" -", " {") if mark in f" {rest} {{")
        head, tail = f"{first} {rest[:cut]}".rstrip(), f" {rest[cut:]}"
        if first.startswith("{call"):
            head, tail = template, ""
        start, end = self._expand(head), self._expand(tail)
        if start is None or end is None:
            return None
        places = self._take_places() if first == "{program}" and not is_compound(template) else []
        self._drop_accounted(template.split())
        if self.options or self.operands or not self._are_literal(places):
            return None
        return " ".join([start, *(quote(word, self.shell) for word in places)]) + end.rstrip()

    def _expand(self, template: str) -> str | None:
        text, *pieces = template.split("{")
        for piece in pieces:
            name, closed, rest = piece.partition("}")
            words = self._words(name.removesuffix("?")) if closed else None
            if words is None:
                text += "{" + piece
            elif (not words and name.endswith("?")) or name.startswith("drop "):
                text = text.removesuffix(" ") + rest
            elif not words or not self._are_literal(words):
                return None
            elif name.split()[0] in ("program", "call"):
                text += command_line(words, self.shell) + rest
            else:
                text += " ".join(quote(word, self.shell) for word in words) + rest
        return text

    def _are_literal(self, words: Sequence[str]) -> bool:
        """A quoted wildcard means something else, and `-` stands for input that the offer would not get."""
        is_plain = "-" not in words and not any("*" in word or "?" in word for word in words)
        return is_plain and all(can_quote(word, self.shell) for word in words)

    def _words(self, placeholder: str) -> Sequence[str] | None:
        """None for braces that are no placeholder, as in `stash@{0}`."""
        call, operands = self.call, self.finding.operands
        name, *names = placeholder.split() or [""]
        if name.startswith("-"):
            self._take_options([name])
            values = set(call.values(name))
            return [*values] if len(values) == 1 and all(values) else []
        if name == "drop":
            self._take_options(names)
            return []
        if name == "call":
            return self._call_without(names[1:])
        if name == "program":
            for position in range(len(call.leading_options)):
                self.options.pop(position, None)
            return [*self.launch, *call.leading]
        if name == "paths":
            return self._paths()
        after_dashes = len(operands) if call.dashes_at is None else len(call.operands) - call.dashes_at
        positions = range(len(operands))
        picked = {
            "operands": positions,
            "first": positions[:1],
            "last": positions[-1:],
            "pathspecs": positions[max(len(operands) - after_dashes, 0) :],
        }.get(name)
        for position in picked or ():
            self.operands.pop(position, None)
        return None if picked is None else [operands[position] for position in picked]

    def _paths(self) -> list[str]:
        self.operands.clear()
        targets = [ruling.finding.target for ruling in self.rulings if ruling.finding.target]
        # Another shell spells paths in its own way, and the call's own options may have moved it.
        is_foreign = self.call.shell != self.shell or self.call.directory != self.call.started_in
        paths = [target.path if is_foreign or target.glob else target.word for target in targets]
        return [] if any(target.is_glob for target in targets) else list(dict.fromkeys(paths))

    def _call_without(self, names: list[str]) -> list[str]:
        """Empty if one of the options is not a word of its own, as in `-af`."""
        words: list[str] = [*self.call.argv[1:]]
        for synonyms, value in self._take_options(names):
            found = [at for at, word in enumerate(words) if word.partition("=")[0] in synonyms]
            if len(found) != 1:
                return []
            is_apart = value is not None and "=" not in words[found[0]]
            del words[found[0] : found[0] + 1 + is_apart]
        self.options.clear()
        self.operands.clear()
        return [*self.launch, *words]

    def _take_options(self, names: Sequence[str]) -> list[tuple[list[str], str | None]]:
        named = [at for at, (synonyms, _) in self.options.items() if any(name in synonyms for name in names)]
        return [self.options.pop(at) for at in named]

    def _take_places(self) -> list[str]:
        words: list[str] = []
        for at, (synonyms, value) in list(self.options.items()):
            if value and not self.places.isdisjoint(synonyms):
                typed = next((name for name in synonyms if name in self.call.argv), None)
                name = typed or min(self.places.intersection(synonyms))
                words += [f"{name}={value}"] if name.startswith("--") and not typed else [name, value]
                del self.options[at]
        return words

    def _drop_accounted(self, literals: list[str]) -> None:
        """The switches that the rule is about, those that do not matter, and what the template spells out."""
        known = {*self.rulings[0].rule.flags, *_INCIDENTAL, *literals} - self.places
        self.options = {
            at: (synonyms, value)
            for at, (synonyms, value) in self.options.items()
            if value is not None or known.isdisjoint(synonyms)
        }
        self.operands = {at: word for at, word in self.operands.items() if word not in literals}

    def _may_lack_a_value(self, literals: list[str]) -> bool:
        """The word after an undeclared option may be its value, which `{program}` would leave behind."""
        for synonyms, value in self.call.leading_options[-1:]:
            if value is None and len(synonyms) == 1 and self.call.operands:
                return self.call.operands[0] not in literals
        return False
