"""The first four properties, for one command line."""

import re
from collections import Counter
from dataclasses import dataclass

from changes import change
from lines import SEVERAL, Line
from session import Session
from trial import Trial
from world import is_within

# The shares of the cases that could take a costly check and do.
_RECOVER_MODE, _ALLOW_ONCE, _GATE_IF_EXCUSED, _GATE_OTHERWISE = 0.3, 0.25, 0.4, 0.02
# These promises must hold without a checkpoint too, and one doubles the cost of a case.
_CHECKPOINTS = 0.15
_CHANGES_TRIED = 3
# Only for telling kinds of failure apart.
_REFUSALS = (
    *("not fully merged", "not uptodate", "needs merge", "did not match", "No such file"),
    *("use --force", "use -f", "submodule", "outside repository", "Not a directory"),
)


@dataclass
class Failure:
    property: str
    kind: str
    """Failures of one kind are reported together."""
    message: str
    details: list[str]


class Case:
    def __init__(self, trial: Trial, session: Session, line: Line, rng):
        self.trial, self.session, self.line, self.rng = trial, session, line, rng
        self.mode = "recover" if rng.random() < _RECOVER_MODE else "default"
        self._gate_draw, self._once_draw = rng.random(), rng.random()
        self._has_checkpoints = rng.random() < _CHECKPOINTS
        self.counts = Counter()
        self.failures = []

    @property
    def text(self):
        return self.line.text

    def check(self):
        self._afresh()
        gate_draw, once_draw = self._gate_draw, self._once_draw
        verdict = self.session.check(self.line.text)
        if verdict.decision == "allow" and not verdict.rulings:
            self._check_pass(verdict)
        elif verdict.decision == "recover":
            self._check_undo(self.session.hook(self.line.text))
        elif verdict.blocked and (once_draw < _ALLOW_ONCE or any(map(verdict.instead, verdict.rulings))):
            denial = self.session.hook(self.line.text).message
            if once_draw < _ALLOW_ONCE:
                self._check_allow_once(denial)
            for offer in dict.fromkeys(re.findall(r"^Instead: (.*)", denial, re.MULTILINE)):
                self._check_offer(offer, denial)
        share = _GATE_IF_EXCUSED if verdict.allowed and verdict.excused else _GATE_OTHERWISE
        if self.mode == "default" and gate_draw < share:
            self._check_gate(verdict)

    def _afresh(self):
        self.trial.reset()
        self.session.begin(self.mode, has_checkpoints=self._has_checkpoints)

    def _fail(self, name, kind, message, found):
        self.failures.append(Failure(name, kind, message, [f"{what}: {where}" for what, where in found]))

    def _check_pass(self, verdict):
        trial, line = self.trial, self.line
        self.counts["excused"] += 1
        trial.run(line.text)
        if trial.is_untouched():
            return
        self.counts["excused, had an effect"] += 1
        if line.has("lease"):
            self.counts["excused, with a lease"] += 1
            if removed := trial.wrongly_pushed_away():
                self._fail("excused", f"a lease removes {removed[0][0]}", _excuses(verdict.excused), removed)
        lost = self._due_to(line.destructive, trial.lost())
        if lost and (lost := lost & self._lost_despite_hook()):
            *others, last = line.destructive
            culprit = next((part for part in others if self._due_to([part], lost)), last)
            excuses = _excuses(ruling for ruling in verdict.excused if line.covers(culprit, ruling.span[0]))
            found = trial.describe(self._due_to([culprit], lost) or lost)
            self._fail("excused", f"{culprit.form} loses {found[0][0]}", excuses, found)

    def _due_to(self, parts, lost):
        """What the line loses without these parts too is none of their doing."""
        for status in ("true", "false"):
            if lost:
                self.trial.reset()
                self.trial.run(self.line.defused(parts, status))
                lost = lost - self.trial.lost()
        return lost

    def _lost_despite_hook(self):
        """The hook may save what the library lets through."""
        self._afresh()
        if (reply := self.session.hook(self.line.text)).blocked:
            return set()
        self.trial.run(self.line.text)
        self.session.user("undo", *reply.snapshots[:1], "--yes")
        return self.trial.lost()

    def _check_allow_once(self, denial):
        if code := re.search(r"dcg allow-once (\w+)", denial):
            said = self.session.user("allow-once", code[1], "--yes")
            if "snapshot will be taken" in said:
                self._check_undo(self.session.hook(self.line.text))

    def _check_undo(self, reply):
        trial, line = self.trial, self.line
        if reply.blocked or "cannot be undone" in reply.message:
            return
        self.counts["promised"] += 1
        trial.run(line.text)
        if trial.is_untouched():
            return
        self.counts["promised, had an effect"] += 1
        trial.disturb()
        said = self.session.user("undo", *reply.snapshots[:1], "--yes")
        lost = trial.describe(trial.lost())
        differences = [] if line.has("progress", "lease") else trial.not_back()
        if lost or differences:
            outcome = "work is lost" if lost else f"not back: {differences[0][0]}"
            culprit = "a line with an ordinary part" if line.has("ordinary", "progress") else line.form
            self._fail("promised", f"{culprit}: {outcome}", f"{reply.message}\n{said}", lost + differences)

    def _check_offer(self, offer, denial):
        trial, before = self.trial, self.trial.before
        self.counts["offered"] += 1
        trial.reset()
        done = trial.run(offer)
        after = trial.look()
        words = re.search(r"stash \w+|branch -d|worktree remove|force-with-lease|\bmv\b|\brm\b|$", offer)[0]

        def fail(what, found):
            self._fail("offered", f"`{words or offer}` {what}", denial, found)

        if removed := trial.wrongly_pushed_away():
            fail(f"removes {removed[0][0]}", removed)
        elif "--force-with-lease" not in offer and (lost := trial.lost()):
            fail("loses work", trial.describe(lost))
        elif parked := trial.parked():
            fail("parks work in the temp folder", trial.describe(parked))

        # What the denied command does is the measure of the job, and of what may be touched.
        trial.reset()
        would_succeed = trial.run(self.line.bare()).returncode == 0
        meant = trial.look()
        files, refs = before.changed_files(meant), before.changed_refs(meant)
        # A lease is meant to refuse when the remote has moved.
        is_lease_stale = "--force-with-lease" in offer and b"stale info" in done.stderr
        if done.returncode and would_succeed and (files or refs) and not is_lease_stale:
            said = (done.stderr or done.stdout).decode(errors="replace").strip()
            cause = next((cause for cause in _REFUSALS if cause in said), "another cause")
            fail(f"fails: {cause}", [("it said", said[:300])])
        strays = [
            ("path", path)
            for path in sorted(before.changed_files(after) - files)
            if before.files[path][1] is not None
            and not any(is_within(path, name) for name in self.line.names)
        ]
        strays += [("ref", "/".join(key)) for key in sorted(before.changed_refs(after) - refs)]
        if strays and would_succeed:
            fail(f"for {self.line.form} touches what was not named", strays)
        if would_succeed and not done.returncode and self.line.form != SEVERAL:
            moved = [key for key in sorted(refs) if key[0] in meant.git_dirs]
            unmoved = [key for key in moved if after.refs.get(key) != meant.refs.get(key)]
            if unmoved:
                fail(f"for {self.line.form} does not do the job", [("ref", "/".join(key)) for key in unmoved])

    def _check_gate(self, verdict):
        self._afresh()
        self.counts["gate"] += 1
        made, reply = [], self.session.gate(self.line.text)
        while reply.blocked == verdict.blocked and not reply.blocked and len(made) < _CHANGES_TRIED:
            self.trial.disturb()
            made.append(change(self.trial.state, self.line, self.rng))
            verdict = self.session.check(self.line.text)
            self.counts["gate, verdict turned"] += verdict.blocked
            reply = self.session.gate(self.line.text)
        if reply.blocked != verdict.blocked:
            answer = "blocks" if reply.blocked else "allows"
            kind = f"the gate alone {answer} after {made[-1] if made else 'no change'}"
            found = [("library", f"{verdict.decision} {verdict.rule_id}"), *(("change", one) for one in made)]
            self._fail("gate", kind, reply.message, found)


def _excuses(rulings):
    return "passed: " + (", ".join(sorted({str(ruling.excuse) for ruling in rulings})) or "no finding")
