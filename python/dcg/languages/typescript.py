"""TypeScript, whose calls are named as JavaScript's."""

from dcg.languages.javascript import Reader

__all__ = ["Reader"]
