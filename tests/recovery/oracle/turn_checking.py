"""The fifth property, for one turn."""

import json
import time
from collections import Counter

from checking import Failure
from observing import work_in
from session import Session
from steps import Step
from trial import Trial
from world import is_within

_RECOVER_MODE, _THROUGH_GATE = 0.25, 0.15
# Longer than a tick of the clock that stamps files, so that what is older than the turn looks it.
_TICK = 0.011
_STAGEABLE = ("edit", "staged change")


class TurnCase:
    def __init__(self, trial: Trial, session: Session, steps: list[Step], rng):
        self.trial, self.session, self.steps = trial, session, steps
        self.mode = "recover" if rng.random() < _RECOVER_MODE else "default"
        self._ask = session.gate if rng.random() < _THROUGH_GATE else session.hook
        self.counts = Counter()
        self.failures = []
        self._ran: list[Step] = []
        self._said: list[str] = []

    @property
    def text(self):
        return "\n".join(map(str, self._ran))

    def check(self):
        self.counts["kept"] += 1
        told = self._play()
        trial = self.trial
        if not (lost := trial.lost()) and not self._gone():
            return
        self.counts["kept, needed an undo"] += 1
        self.counts["kept, told of a loss"] += bool(told)
        for snapshot in told:
            self._undo(snapshot)
        if lost and (untold := self._wholly_lost()):
            found = trial.describe(untold)
            self._fail(f"{found[0][0]} is lost, and no message brings it back", found)
        self._undo_the_rest()
        if found := trial.describe(trial.lost()):
            self._fail(f"{found[0][0]} does not come back", found)
        elif gone := self._gone():
            self._fail("a file does not come back byte for byte", [("file", path) for path in gone])

    def _play(self):
        """Gives the snapshots that the user was told of: each command's, last first, and then the turn's."""
        self.trial.reset()
        self.session.begin(self.mode)
        time.sleep(_TICK)
        replies = [self.session.event("UserPromptSubmit", prompt="go")]
        time.sleep(_TICK)
        for step in self.steps:
            reply = self._ask(step.command, step.tool, step.tool_input)
            if not reply.blocked:
                replies.append(reply)
                self._ran.append(step)
                self.trial.run(step.command)
        end = self.session.event("Stop", stop_hook_active=False)
        self._said += [reply.message for reply in (*replies, end) if reply.message]
        earlier = [one for reply in reversed(replies) for one in reply.snapshots if one not in end.snapshots]
        return earlier + end.snapshots

    def _undo(self, *words):
        self.trial.disturb()
        self._said.append(self.session.user("undo", *words, "--yes"))

    def _undo_the_rest(self):
        """A small edit brings no message. The checkpoint takes it back, or else the file's own snapshots."""
        if not self.trial.lost() and not self._gone():
            return
        rows = json.loads(self.session.user("undo", "--list", "--format", "json"))["snapshots"]
        for row in rows:
            if row["cause"] == "checkpoint":
                self._undo(row["id"])
        for path in self._gone():
            self._undo(path)

    def _gone(self):
        """The user's files whose bytes are now in no file, and whose work git does not hold either."""
        before, now = self.trial.before, self.trial.look()
        contents = {content for _, content in now.files.values() if content}
        newly_in_git = now.work_in_git() - self.trial.in_git
        return [
            path
            for path, (_, content) in before.files.items()
            if self._unsaved(content) - newly_in_git
            and not any(content in other for other in contents)
            and not is_within(path, self.trial.world.temp)
        ]

    def _unsaved(self, content):
        return work_in(content or b"") - self.trial.in_git

    def _wholly_lost(self):
        """Without a mere part of a file's unsaved work, or a staged draft of a file that lives on."""
        trial, lost = self.trial, self.trial.lost()
        in_files = {path: self._unsaved(content) for path, (_, content) in trial.before.files.items()}
        living = {path: work for path, work in in_files.items() if not work <= lost}
        drafts = {one for one in lost & trial.in_git if trial.state.work[one][0] in _STAGEABLE}
        drafts = {one for one in drafts if trial.state.work[one][1] in living}
        return lost.difference(drafts, *living.values())

    def _fail(self, kind, found):
        details = [f"{what}: {where}" for what, where in found]
        self.failures.append(Failure("kept", kind, "\n".join(self._said), details))
