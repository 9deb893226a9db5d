"""TypeScript, whose calls are named as JavaScript's."""

from dcg.languages.javascript import read

__all__ = ["read"]
