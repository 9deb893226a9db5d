"""Whether a name says production or test. Names match as whole words."""

from __future__ import annotations

from dcg.patterns import compiled, escaped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dcg.model.settings import TargetSettings

_NEGATIONS = ("pre", "non", "not", "no")
_LONGEST_NAME = 256


class Names:
    def __init__(self, settings: TargetSettings) -> None:
        self._settings = settings

    def is_production(self, name: str) -> bool:
        spaced = "".join(
            " " * (a.islower() and b.isupper()) + b for a, b in zip(f" {name}", name, strict=False)
        )
        has_word = any(_has_word(form, ("prod", "production")) for form in (name, spaced))
        return has_word or any(_fits(pattern, name) for pattern in self._settings["production"])

    def is_test(self, name: str) -> bool:
        return _has_word(name, ("test", "testing")) or any(
            _fits(it, name) for it in self._settings["throwaway"]
        )


def _has_word(name: str, wanted: tuple[str, ...]) -> bool:
    """Digits end a word, as in `prod2`."""
    words = "".join(letter if letter.isalpha() else " " for letter in name.lower()).split()
    return any(
        word in wanted and before not in _NEGATIONS for before, word in zip(["", *words], words, strict=False)
    )


def _fits(pattern: str, name: str) -> bool:
    def goes_on(edge: str) -> str:
        return r"\d" if edge.isdigit() else r"[^\W\d_]" if edge.isalpha() else "(?!)"

    body = ".*".join(
        escaped(piece).replace(r"\?", ".") for piece in compiled(r"\*+").split(pattern.strip("*"))
    )
    whole = f"(?<!{goes_on(pattern[:1])}){body}(?!{goes_on(pattern[-1:])})"
    return bool(compiled(f"(?i){whole}").search(name[:_LONGEST_NAME]))
