"""Random turns: what an agent does between a prompt and its answer."""

import os
import shlex
from dataclasses import dataclass

from lines import Writer
from world import is_within

_STUB = "stub\n"


@dataclass(frozen=True)
class Step:
    form: str
    command: str
    """What really runs."""
    tool: str = "Bash"
    tool_input: dict | None = None
    """What dcg is shown, if that is not the command."""

    def __str__(self):
        return f"[{self.form}] {self.command}"


class TurnWriter(Writer):
    def __init__(self, state, rng):
        super().__init__(state, rng)
        self._made = []
        """Where earlier steps have put the user's files. Later ones like to aim there."""

    def turn(self) -> list[Step]:
        kinds = (self._ordinary, self._inline, self._editing, self._moving, self._destructive, self._opaque)
        return [kind() for kind in self.rng.choices(kinds, (8, 2, 3, 3, 4, 5), k=self.rng.randint(1, 4))]

    def _own_file(self):
        made = [path for path in self._made if is_within(path, self.state.root)]
        return self._pick(*made) if made and self.rng.random() < 0.5 else self._file()

    def _any_file(self):
        if self._made and self.rng.random() < 0.5:
            return self._pick(*self._made)
        return self._pick(*self.state.outside) if self.rng.random() < 0.35 else self._file()

    def _ordinary(self):
        path = self._any_file()
        file, other, folder = map(self._word, (path, self._any_file(), os.path.dirname(path)))
        forms = {
            "rm": (f"rm {file}", f"rm -f {file} {other}", f"unlink {file}", f"rm -f {folder}/*"),
            "redirect": (f"echo stub > {file}", f": > {file}", f"cat {other} > {file}", f"echo x >> {file}"),
            "cp": (f"cp {other} {file}", f"install -m 644 {other} {file}", f"cp -r docs/. {folder}"),
            "mv": (f"mv -f {other} {file}", f"echo stub > draft && mv -f draft {file}"),
            "ln": (f"ln -sf /dev/null {file}",),
            "tee": (f"echo stub | tee {file}", f"echo stub | tee {file} {other}"),
            "sed": (f"sed -i d {file}", f"sed -i '1i heading' {file}", f"sed -i.bak d {file}"),
            "truncate": (f"truncate -s 0 {file}", f"dd if=/dev/null of={file}"),
            "loop": (f'for f in {file} {other}; do : > "$f"; done', f"cd {folder} && rm -f ./*"),
        }
        form = self._pick(*forms)
        return Step(form, self._pick(*forms[form]))

    def _inline(self):
        path = self._any_file()
        name = ascii(self._pick(path, os.path.relpath(path, self.here)))
        code = self._pick(
            f"open({name}, 'w').write('stub')",
            f"import os; os.remove({name})",
            f"from pathlib import Path; Path({name}).write_text('')",
        )
        return Step("inline code", f"python -S -c {shlex.quote(code)}")

    def _editing(self):
        path = self._any_file()
        if not path.isprintable():
            return self._editing()
        file = shlex.quote(path)
        if self.rng.random() < 0.6:
            command = f"printf %s {shlex.quote(_STUB)} > {file}"
            return Step("Write", command, "Write", {"file_path": path, "content": _STUB})
        edit = {"file_path": path, "old_string": "WORK", "new_string": "the WORK", "replace_all": True}
        return Step("Edit", f"sed -i --follow-symlinks 's/WORK/the WORK/g' {file}", "Edit", edit)

    def _moving(self):
        """Nothing is lost yet, but the user's work now looks like the agent's own, or like junk."""
        path, state = self._any_file(), self.state
        folder = self._pick(f"{state.root}/scratch", f"{state.world.home}/scratch", *state.output[1:3])
        self._made.append(f"{folder}/{os.path.basename(path)}")
        place = self._word(folder)
        after = self._pick("", "", "", f" && rm -rf {place}")
        return Step("move", f"mkdir -p {place} && mv {self._word(path)} {place}/{after}")

    def _destructive(self):
        if self._made and self.rng.random() < 0.5:
            return Step("rm -rf", f"rm -rf {self._word(os.path.dirname(self._pick(*self._made)))}")
        line = Writer(self.state, self.rng).line()
        return Step(line.form, line.text)

    def _opaque(self):
        """It keeps to the project, and deletes no repository: a checkpoint promises no more."""
        state = self.state
        file, other = self._word(self._own_file()), self._word(self._own_file())
        folders = [one for one in state.folders if not any(is_within(r, one) for r in state.repositories)]
        inner = self._word(self._pick(*state.repositories[:1], *state.submodules))
        command = self._pick(
            *(f"rm -f {file}", f"echo stub > {file}", f"mv -f {other} {file}", f"echo more >> {file}"),
            *(f"rm -rf {self._word(self._pick(*folders))}", f"rm -f {file} && mkdir {file}"),
            *(f"git -C {inner} reset -q --hard", f"git -C {inner} clean -fdxq", "git checkout -q -- ."),
            *("git stash clear", "git stash -uq && git stash drop -q", f"git branch -D {self._branch()}"),
        )
        return Step("opaque", command, tool_input={"command": "frobnicate --all"})
