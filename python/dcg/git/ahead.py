"""Letting several git processes work at once."""

from __future__ import annotations

# `threading` would import `functools` and `collections`.
import _thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Ahead:
    """Asks each question in a thread of its own, so that a `Repo` has the answer when it is asked again."""

    def __init__(self, *questions: Callable[[], object]) -> None:
        self._busy = [_thread.allocate_lock() for _ in questions]
        for question, busy in zip(questions, self._busy, strict=True):
            busy.acquire()
            try:
                _thread.start_new_thread(_ask, (question, busy))
            except RuntimeError:  # No thread can be had.
                busy.release()

    def wait(self) -> None:
        for busy in self._busy:
            with busy:
                pass


def _ask(question: Callable[[], object], busy: _thread.LockType) -> None:
    try:
        question()
    except Exception:
        return  # It is raised again where the answer is needed.
    finally:
        busy.release()
