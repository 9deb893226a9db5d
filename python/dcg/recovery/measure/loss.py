"""A loss, in words."""

from __future__ import annotations

from dcg.display import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Loss:
    def __init__(self) -> None:
        self._clauses: dict[str, Callable[[], list[str]]] = {}
        self.was_cut_short = False

    def add(self, clause: str, details: Callable[[], list[str]]) -> None:
        """`clause` completes "Would ...". Its details may be very many, and a denial needs none."""
        self._clauses.setdefault(clause, details)

    @property
    def details(self) -> list[str]:
        """All of it, one thing a line."""
        return [line for details in self._clauses.values() for line in details()]

    @property
    def sentence(self) -> str:
        """Empty when nothing was found."""
        if not self._clauses:
            return "Not measured in time; `dcg explain` takes longer over it." if self.was_cut_short else ""
        clauses = listed(list(self._clauses))
        return f"Would {'at least ' * (self.was_cut_short and 'at least' not in clauses)}{clauses}."
