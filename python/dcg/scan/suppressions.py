"""`# dcg: ignore` comments."""

import re
from collections.abc import Sequence

_COMMENT = re.compile(
    r"(?:#|//|::|\brem\b)\s*dcg[:-]\s*ignore(-file|-next-line)?(?![\w-])"
    r"(?:\s*\[([^\]]*)\]|[ =]((?:[ ,]*[\w.]+:[\w*-]+)+))?",
    re.IGNORECASE,
)


class Suppressions:
    """Lines are counted from 0 here."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        comments = (
            (number, _COMMENT.search(line)) for number, line in enumerate(lines) if "dcg" in line.lower()
        )
        self._comments = {number: comment for number, comment in comments if comment}
        self._for_file = [c for c in self._comments.values() if _scope(c) == "-file" and _stands_alone(c)]

    def covers(self, rule_id: str, first: int, column: int, last: int, anchor: int) -> bool:
        """Whether a comment follows the command, or stands above it or above the line `anchor`."""
        if not self._comments:
            return False
        found = [*self._for_file, *self._above(first), *self._above(anchor)]
        for number in {anchor, *range(first, last + 1)}:
            comment = self._comments.get(number)
            if comment and not _scope(comment) and (number != first or comment.start() >= column):
                found.append(comment)
        return any(_names(comment, rule_id) for comment in found)

    def _above(self, number: int) -> list[re.Match[str]]:
        """In the comment lines right above a line, or above the first line that it continues."""
        found = []
        for above in range(number - 1, -1, -1):
            line, comment = self._lines[above].strip(), self._comments.get(above)
            if comment and _stands_alone(comment):
                found.append(comment)
            elif not line.startswith(("#", "//")) and not line.endswith("\\"):
                break
        return found


def _scope(comment: re.Match[str]) -> str:
    return (comment[1] or "").lower()


def _stands_alone(comment: re.Match[str]) -> bool:
    return not comment.string[: comment.start()].strip(" \t@")


def _names(comment: re.Match[str], rule_id: str) -> bool:
    listed = comment[2] if comment[2] is not None else comment[3]
    pack, _, name = rule_id.partition(":")
    spellings = {rule_id, pack, f"{pack}:*", name}
    return listed is None or not spellings.isdisjoint(listed.lower().replace(",", " ").split())
