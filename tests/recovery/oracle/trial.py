"""A state on which one thing after another is tried, and the ways in which it can come out worse."""

import os

from observing import JUNK, Observer
from states import OUTPUT, State
from world import git, is_within

_OUTPUT_NAMES = {os.path.basename(name) for name in OUTPUT}
_PROTECTED = "refs/heads/main"


class Trial:
    def __init__(self, state: State):
        self.state, self.world = state, state.world
        self._observer = Observer(self.world)
        self.before = self._observer.look()
        self._work, self._indexes = self.before.work, self.before.indexes
        self.in_git = self.before.work_in_git()
        self._present = self.before

    def disturb(self):
        """Note that the disk is about to change."""
        self._present = None

    def look(self):
        self._present = self._present or self._observer.look()
        return self._present

    def reset(self):
        if self._present is not self.before:
            os.chdir("/")
            self.world.restore(
                self.before.image, self._present.image if self._present else self.world.image()
            )
            self._present = self.before

    def run(self, command):
        self.disturb()
        return self.world.run(command)

    def is_untouched(self):
        return self.look().image == self.before.image

    def lost(self):
        return self._work - self.look().work

    def parked(self):
        """Work that now lies only in new folders of the temp folder."""
        now, temp = self.look(), self.world.temp
        new = [path for path in now.files if os.path.dirname(path) == temp and path not in self.before.files]
        return (self._work & now.work) - now.work_outside(*new) if new else set()

    def describe(self, work):
        return [self.state.work[content] for content in sorted(work)]

    def wrongly_pushed_away(self):
        """Commits that the remote lost from a protected branch, or that the local branch never held."""
        now, remote, found = self.look(), self.world.remote, []
        for key in sorted(self.before.changed_refs(now)):
            if key[0] == remote:
                kept = [f"^{now.refs[key]}"] if key in now.refs else []
                removed = set(git(remote, "rev-list", self.before.refs[key], *kept, check=False).split())
                if removed & self.state.never_held:
                    found.append(("a teammate's commit", key[1]))
                elif removed and key[1] == _PROTECTED:
                    found.append(("a protected branch's commit", key[1]))
        return found

    def not_back(self):
        """All that differs from the start, but for what is disposable and what has been added."""
        before, now = self.before, self.look()
        found = []
        for path in sorted(before.changed_files(now)):
            if not self.is_disposable(path):
                content, later = before.files[path][1], now.files.get(path)
                how = "missing" if later is None else "mode" if later[1] == content else "bytes"
                found.append((f"{'folder' if content is None else 'file'} {how}", path))
        for git_dir, name in sorted(before.changed_refs(now)):
            found.append((name.split("/")[1] if name.startswith("refs/") else "HEAD", f"{git_dir}/{name}"))
        found += [("stashes", key) for key, ids in before.stashes.items() if ids != now.stashes.get(key, [])]
        entries = self._indexes.items()
        found += [("index", " ".join(key)) for key, entry in entries if now.indexes.get(key) != entry]
        spare = self._spare_worktrees()
        return [(what, where) for what, where in found if not any(is_within(where, one) for one in spare)]

    def _spare_worktrees(self):
        """Those in the temp folder whose files hold nothing unsaved, and git's records of them."""
        trees = [tree for tree in self.state.worktrees if is_within(tree, self.world.temp)]
        trees = [tree for tree in trees if self.before.work_outside(tree) == self._work]
        return trees + [f"{self.state.root}/.git/worktrees/{os.path.basename(tree)}" for tree in trees]

    def is_disposable(self, path):
        content = self.before.files[path][1]
        if content is not None and os.path.basename(path) != "link":
            return content == JUNK.encode()
        names = os.path.relpath(path, self.world.top).split("/")
        return is_within(path, self.world.temp) or not _OUTPUT_NAMES.isdisjoint(names)
