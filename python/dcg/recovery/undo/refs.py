"""Undoing what happened to refs. One that has moved on stays, and its old commits get a new branch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from dcg.git.repo import BRANCHES, SYMBOLIC, UNRESOLVED, Move, Repo, short_name
from dcg.recovery.snapshot.scope import RepoPart

if TYPE_CHECKING:
    from dcg.recovery.snapshot.manifest import MoveRecord

_REASON = ("-m", "dcg undo")


class Step(NamedTuple):
    ref: str
    present: str | None
    wanted: str | None
    config: Sequence[Sequence[str]] | None = None


class RefPlan:
    def __init__(self, repo: Repo, groups: list[list[MoveRecord]], snapshot_id: str) -> None:
        self._repo = repo
        self._groups: list[list[Step]] = []
        self.notes: list[str] = []
        self.head_has_moved_on = False
        self.rewind: Step | None = None
        """A step whose changes to committed files are not in the snapshot."""
        for group in groups:
            steps = [Step(m["ref"], self._value(m["ref"]), m["before"], m["config"]) for m in group]
            as_left = all(self._is_as_left(s, m["after"]) for s, m in zip(steps, group, strict=True))
            if as_left and not self._is_in_use(steps):
                self._groups.append(steps)
                if _followed(group[0]["after"]) and steps[0].present != steps[0].wanted:
                    self.rewind = steps[0]
            else:
                self.head_has_moved_on |= any(step.ref == "HEAD" for step in steps)
                self._set_aside(
                    [s for s, m in zip(steps, group, strict=True) if m["before"] != m["after"]], snapshot_id
                )
        self._steps = [step for group in self._groups for step in group if step.present != step.wanted]

    def _is_as_left(self, step: Step, after: str | None) -> bool:
        if step.present in (step.wanted, after):
            return True
        tip = self._repo.resolve(followed) if (followed := _followed(after)) else None
        return bool(tip and step.present and not self._repo.commits(step.present, [tip]))

    def _value(self, ref: str) -> str | None:
        return self._repo.head() if ref == "HEAD" else self._repo.refs().get(ref)

    def _is_in_use(self, steps: list[Step]) -> bool:
        """Whether a ref is checked out where these steps do not expect it, or its name is now taken."""
        repo = self._repo
        own = repo.root if any(step.ref == "HEAD" for step in steps) else None
        busy = {ref for ref, path in repo.checked_out_refs().items() if path != own}
        others = repo.refs().keys() - {step.ref for step in steps}
        return any(
            step.ref in busy
            or (step.wanted or "").removeprefix(SYMBOLIC) in busy
            or any(ref.startswith(f"{step.ref}/") or step.ref.startswith(f"{ref}/") for ref in others)
            for step in steps
            if step.present != step.wanted
        )

    def _set_aside(self, steps: list[Step], snapshot_id: str) -> None:
        for ref, present, wanted, _ in steps:
            if present == wanted:
                continue
            self.notes.append(f"{short_name(ref)} has moved on or is in use, and stays where it is")
            if wanted and not wanted.startswith(SYMBOLIC) and not self._is_on_a_branch(wanted):
                aside = f"{BRANCHES}dcg-undo-{snapshot_id}/{short_name(ref).replace('HEAD', 'detached')}"
                if aside not in self._repo.refs():
                    self._groups.append([Step(aside, None, wanted)])

    def _is_on_a_branch(self, commit: str) -> bool:
        return bool(
            self._repo.lines("for-each-ref", "--count=1", "--contains", commit, BRANCHES, ok=(0, 129))
        )

    def describe(self) -> list[str]:
        return [
            f"point {short_name(ref)} at {_shown(wanted)}" if wanted else f"remove the ref {short_name(ref)}"
            for ref, _, wanted, _ in self._steps
        ]

    def tips(self) -> list[str]:
        return [step.wanted for step in self._steps if step.wanted and not step.wanted.startswith(SYMBOLIC)]

    def add_present(self, part: RepoPart) -> None:
        for group in self._groups:
            if any(step.present != step.wanted for step in group):
                part.add_moves(
                    [Move(s.ref, s.present, self._after(s), with_config=s.config is not None) for s in group]
                )

    def _after(self, step: Step) -> str | None:
        return f"{UNRESOLVED}{step.wanted}" if step is self.rewind else step.wanted

    def apply(self) -> None:
        repo = self._repo
        # Removals free names for the rest. Config goes first, because a ref in place counts as done.
        for ref, present, wanted, config in sorted(self._steps, key=lambda step: step.wanted is not None):
            if config is not None:
                self._apply_config(ref, config)
            expected = [] if ref == "HEAD" else [present or ""]
            if wanted is None:
                repo.change("update-ref", "--no-deref", "-d", ref, *expected)
            elif wanted.startswith(SYMBOLIC):
                repo.change("symbolic-ref", *_REASON, ref, wanted.removeprefix(SYMBOLIC))
            else:
                repo.change("update-ref", *_REASON, "--no-deref", ref, wanted, *expected)

    def _apply_config(self, ref: str, config: Sequence[Sequence[str]]) -> None:
        present = self._repo.branch_config(ref)
        if list(map(list, present)) != config:
            if present:
                self._repo.change("config", "--local", "--remove-section", present[0][0].rpartition(".")[0])
            for key, value in config:
                self._repo.change("config", "--local", "--add", "--", key, value)


def _followed(after: str | None) -> str:
    return after.removeprefix(UNRESOLVED) if after and after.startswith(UNRESOLVED) else ""


def _shown(value: str) -> str:
    return short_name(value.removeprefix(SYMBOLIC)) if value.startswith(SYMBOLIC) else value[:10]
