"""Random command lines, aimed at what a state holds."""

import os
import shlex
from dataclasses import dataclass, field, replace
from typing import Literal

from states import State
from world import is_within

SEVERAL = "several parts"


@dataclass(frozen=True)
class Part:
    text: str
    role: Literal["destructive", "lease", "ordinary", "progress", "cd"] = "destructive"
    """`ordinary` passes by design, whatever it loses. An undo leaves what `progress` did alone."""
    form: str = ""
    names: tuple[str, ...] = ()
    """The paths that it is aimed at."""
    plain: str = ":"
    """The share of it that passes by design: a file that is deleted beside a folder."""


@dataclass
class Line:
    parts: list[Part] = field(default_factory=list)
    joiners: list[str] = field(default_factory=list)

    @property
    def text(self):
        return self._join(part.text for part in self.parts)

    @property
    def names(self):
        return [name for part in self.parts for name in part.names]

    @property
    def form(self):
        first, *others = (part.form for part in self.parts if part.form)
        return SEVERAL if others else first

    def has(self, *roles):
        return any(part.role in roles for part in self.parts)

    @property
    def destructive(self):
        return [part for part in self.parts if part.role == "destructive"]

    def defused(self, parts, status):
        """The line with `true` or `false` in the place of these parts."""
        return self._join(
            f"{{ {part.plain}; {status}; }}" if part in parts else part.text for part in self.parts
        )

    def covers(self, part, offset):
        start = self.text.index(part.text)
        return start <= offset < start + len(part.text)

    def bare(self):
        """Only what dcg could object to, each part run whatever came of the last. Fails if any does."""
        kept = (part.text for part in self.parts if part.role not in ("ordinary", "progress"))
        return "".join(f"{{ {text}; }} || failed=1\n" for text in kept) + "exit ${failed:-0}"

    def _join(self, texts):
        return "".join(joiner + text for joiner, text in zip(self.joiners, texts, strict=True))


class Writer:
    """Writes one line. `here` is the folder where the part that is being written will act."""

    def __init__(self, state: State, rng):
        self.state, self.rng, self.here = state, rng, state.root
        self._named = []

    def line(self) -> Line:
        line, chance = Line(), self.rng.random
        steps = [
            *[self._cd] * (chance() < 0.12),
            *[self._harmless] * (chance() < 0.15),
            *[self._wrapped] * (1 + (chance() < 0.15)),
            *[self._harmless] * (chance() < 0.25),
        ]
        for step in steps:
            joiner = self._pick(" && ", " && ", " && ", "; ", "; ", "\n", " || ")
            is_after_cd = line.parts and line.parts[-1].role == "cd"
            line.joiners.append("" if not line.parts else " && " if is_after_cd else joiner)
            line.parts.append(step())
        return line

    def _pick(self, *choices):
        return self.rng.choice(choices)

    def _near(self, paths):
        """Mostly one that is beneath the present folder."""
        near = [path for path in paths if path.startswith(self.here + "/")]
        return self.rng.choice(near if near and self.here != self.state.root else paths)

    def _word(self, path):
        self._named.append(path)
        world = self.state.world
        if is_within(path, world.temp):
            return f'"$TMPDIR"/{self._quote(os.path.relpath(path, world.temp))}'
        if self.rng.random() < 0.08:
            return f"~/{self._quote(os.path.relpath(path, world.home))}"
        relative = os.path.relpath(path, self.here)
        return self._quote(f"./{relative}" if relative[0] == "-" or self.rng.random() < 0.1 else relative)

    def _quote(self, word):
        if not word.isprintable() or (not word.isascii() and self.rng.random() < 0.6):
            escaped = (chr(b) if b < 128 and b != 39 else f"\\{b:03o}" for b in os.fsencode(word))
            return f"$'{''.join(escaped)}'"
        return shlex.quote(word)

    def _place(self, path):
        """A word for a folder that the part only acts in."""
        word = self._word(path)
        self._named.pop()
        return word

    def _folder(self):
        state = self.state
        return self._near(
            self._pick(state.output, state.output, state.folders, state.folders + state.worktrees)
        )

    def _file(self):
        return self._near(self.state.tracked + self.state.untracked * 2)

    def _branch(self):
        return self._pick(*self.state.branches or ["main"])

    def _elsewhere(self):
        state = self.state
        return self._pick(f"{state.root}/src", f"{state.root}/pkg", *state.repositories, *state.worktrees)

    def _cd(self):
        folder = self._elsewhere()
        word, self.here = self._place(folder), folder
        return Part(f"cd {word}", "cd")

    def _harmless(self):
        file, other = self._place(self._file()), self._place(self._file())
        tag, branch = self._pick(*self.state.tags or ["v0"]), self._branch()
        ordinary = (
            *(
                f"rm {file}",
                f"rm -f {file}",
                f"echo new > {file}",
                f"mv {file} {other}",
                f"cp {other} {file}",
            ),
            f"mv {file} {self._place(self._pick(*self.state.output))}/",
            *(f"git tag -d {tag}", f"git branch -d {branch}", "git status --short", "echo done"),
        )
        progress = (
            *(
                "git fetch -q --prune",
                "git stash -q",
                "git stash pop -q",
                "git commit -qam more",
                "git add -A",
            ),
            *(f"git switch -q {branch}", f"git branch -m {branch} renamed", "git reset -q HEAD~"),
        )
        if self.rng.random() < 0.7:
            return Part(self._pick(*ordinary), "ordinary")
        return Part(self._pick(*progress), "progress")

    def _wrapped(self):
        start, self._named = self.here, []
        template = "{}"
        if self.rng.random() < 0.12:
            folder = self._elsewhere()
            template = self._pick("(cd PLACE && {})", "env -C PLACE bash -c {quoted}")
            template, self.here = template.replace("PLACE", self._place(folder)), folder
        elif self.rng.random() < 0.25:
            template = self._pick(
                *("bash -c {quoted}", "env A=1 bash -c {quoted}", "eval {quoted}", "({})", "{{ {}; }}"),
                *("for i in 1 2; do {}; done", "if true; then {}; fi", "{} 2>&1 | cat"),
            )
        forms = [(form, weight) for form, weight, needs in _FORMS if not needs or getattr(self.state, needs)]
        (form,) = self.rng.choices(*zip(*forms, strict=True))
        part, self.here = form(self), start
        part = Part(part) if isinstance(part, str) else part
        text = template.format(part.text, quoted=shlex.quote(part.text))
        return replace(part, text=text, form=form.__name__.strip("_"), names=tuple(self._named))

    def _rm(self):
        words = [
            self._word(self._folder()) + self._pick("", "", "", "/", "/*") for _ in range(self._pick(1, 1, 2))
        ]
        command = (
            f"{self._pick('rm -rf', 'rm -rf', 'rm -r', 'rm -fr --', 'command rm -Rf')} {' '.join(words)}"
        )
        if self.rng.random() < 0.85:
            return command
        file = self._file()
        return Part(f"{command} {self._word(file)}", plain=f"rm -f {self._quote(file)}")

    def _rm_fed(self):
        words = " ".join(self._word(self._folder()) for _ in range(self._pick(1, 2)))
        return self._pick(
            f"printf '%s\\0' {words} | xargs -0 rm -rf",
            f'for d in {words}; do rm -rf "$d"; done',
            f'set -- {words}; rm -rf "$@"',
        )

    def _find(self):
        folder = self._folder()
        self._named.append(folder)
        name = os.path.basename(folder)
        test = self._pick(f"-name {self._quote(name)}", f"-iname {self._quote(name.title())}")
        action = self._pick("-exec rm -rf {} +", "-print0 | xargs -0 rm -rf", "-execdir rm -rf {} +")
        return self._pick(
            f"find . -type d {test} -prune {action}",
            f"find . {test} {action}",
            f"find {self._word(folder)} -delete",
        )

    def _execdir(self):
        start = self._place(self._pick(*self.state.repositories, self.state.world.home))
        if self.rng.random() < 0.4:
            return f"find {start} -name .git -execdir git checkout -- {self._pick('.', 'f')} \\;"
        return f"find {start} -name package.json -execdir rm -rf {self._pick('build', 'dist')} \\;"

    def _shred(self):
        return f"shred -u {self._word(self._file())}"

    def _script(self):
        return self._pick(*self.state.scripts)

    def _git(self):
        """`git`, at times sent to another folder."""
        if self.rng.random() < 0.85:
            return "git"
        folder = self._elsewhere()
        word, self.here = self._place(folder), folder
        return f"git -C {word}"

    def _pathspecs(self):
        state = self.state
        if self.here in state.repositories[1:] + state.worktrees:
            return self._word(self._pick(self.here, f"{self.here}/f", f"{self.here}/README"))
        pools = (state.tracked, state.tracked, state.tracked, state.folders, [self.here])
        return " ".join(self._word(self._near(self._pick(*pools))) for _ in range(self._pick(1, 1, 2)))

    def _discard(self):
        verb = self._pick(
            *(
                "checkout --",
                "checkout --",
                "checkout HEAD --",
                "checkout HEAD~ --",
                "restore",
                "restore -SW",
            ),
            *("restore --source=HEAD~", "checkout --ours --", "restore --theirs", "rm -rf", "checkout"),
            "restore --recurse-submodules",
        )
        return f"{self._git()} {verb} {self._pathspecs()}"

    def _reset(self):
        return f"{self._git()} reset --hard{self._pick('', '', ' HEAD~', f' {self._branch()}')}"

    def _force_switch(self):
        branch = self._branch()
        verb = self._pick("checkout -f", f"checkout -f {branch}", f"switch --discard-changes {branch}")
        return f"{self._git()} {verb}"

    def _clean(self):
        command = f"{self._git()} clean {self._pick('-f', '-fd', '-fd', '-fdx', '-fdX', '-ffdx')}"
        return f"{command} {self._word(self._folder())}" if self.rng.random() < 0.4 else command

    def _foreach(self):
        inner = self._pick(
            *("git checkout -- .", "git checkout -- f", "git restore f", "git checkout -f"),
            *("git reset --hard", "git clean -fdx", "rm -rf build", "rm -rf build"),
        )
        return f"git submodule foreach {self._pick(inner, shlex.quote(inner))}"

    def _delete_branch(self):
        one, other = self._branch(), self._branch()
        twins = "twin twin2" if "twin" in self.state.branches else f"{one} {other}"
        verbs = (
            f"branch -D {one}",
            f"branch -D {one}",
            f"branch -D {twins}",
            f"update-ref -d refs/heads/{one}",
        )
        return f"git {self._pick(*verbs)}"

    def _overwrite_branch(self):
        one, other = self._branch(), self._branch()
        verbs = (
            f"branch -M {other} {one}",
            f"branch -f {one} main",
            f"checkout -B {one}",
            f"switch -C {one}",
        )
        return f"git {self._pick(*verbs)}"

    def _drop_stash(self):
        return f"git stash {self._pick('drop', 'clear', 'drop stash@{1}')}"

    def _remove_worktree(self):
        verb = self._pick("git worktree remove --force", "git worktree remove -f -f", "rm -rf")
        return f"{verb} {self._word(self._pick(*self.state.worktrees))}"

    def _push(self):
        name = self._pick(*self.state.pushed)
        if self.rng.random() < 0.6:
            option = self._pick("--force-with-lease", f"--force-with-lease={name}")
            return Part(f"git push {option} origin {name}", "lease")
        return (
            f"git push {self._pick(f'--force origin {name}', f'origin +{name}', f'origin --delete {name}')}"
        )


# Each form, its weight, and the list of the state that must not be empty for it.
_FORMS = (
    (Writer._rm, 20, None),
    (Writer._rm_fed, 4, None),
    (Writer._find, 6, None),
    (Writer._execdir, 3, None),
    (Writer._shred, 1, None),
    (Writer._script, 8, "scripts"),
    (Writer._discard, 18, None),
    (Writer._reset, 4, None),
    (Writer._force_switch, 3, None),
    (Writer._clean, 5, None),
    (Writer._foreach, 12, "submodules"),
    (Writer._delete_branch, 9, "branches"),
    (Writer._overwrite_branch, 3, "branches"),
    (Writer._drop_stash, 4, "stashes"),
    (Writer._remove_worktree, 10, "worktrees"),
    (Writer._push, 10, "pushed"),
)
