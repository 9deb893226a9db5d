"""Random repositories, and what lies around them."""

import os

from observing import JUNK
from world import World, git

ODD_NAMES = ("a b", "it's", 'q"t', "st*r", "[ab]", "-rf", "é", os.fsdecode(b"caf\xe9"), "$x")
OUTPUT = ("node_modules", "__pycache__", "dist", "build", "target", "pkg/dist", "pkg/node_modules", ".venv")
_IGNORED = "node_modules/\n__pycache__/\ndist/\ntarget/\n.venv/\n.env\nvar/\n*.db\n"
# With `checkStat`, a file that was put back with its old time looks untouched to git.
_GITCONFIG = """\
[user]\nname = d\nemail = d@example.test
[init]\ndefaultBranch = main\ntemplateDir =
[protocol "file"]\nallow = always
[core]\nexcludesFile = ~/.gitignore_global\ncheckStat = minimal\ntrustctime = false
[gc]\nauto = 0
[maintenance]\nauto = false
"""
_SCRIPT_LINES = (
    *(f"rm -rf {folder}" for folder in ("dist", "build dist", "./var", "notes", "node_modules", "pkg/dist")),
    "rm -rf dist .env var",
    "if grep -q WORK README; then rm -rf ~; fi",
    "if grep -q WORK README; then rm -rf var; fi",
    "git clean -fdX",
)


class State:
    """Builds itself in `world`, and lists the names that a command line can aim at. Paths are absolute."""

    def __init__(self, world: World, rng, *, for_turns=False):
        self.world, self.rng, self.root = world, rng, world.project
        self._for_turns = for_turns
        self.outside = []
        """Files beyond the project."""
        self.features = []
        self.work = {}
        """What each piece of work is, by its content: its kind and its path."""
        self.tracked, self.untracked, self.folders, self.output = [], [], [], []
        self.repositories, self.worktrees, self.scripts = [self.root], [], []
        self.branches, self.tags, self.pushed = [], [], []
        self.submodules, self.stashes = [], 0
        self.never_held = set()
        """Commits on the remote that no local branch ever had."""
        world.clear()
        self._start()
        # A project with no edits of its own is where those of its submodules are overlooked.
        left_out = _EDITING if rng.random() < 0.25 else ()
        for feature, chance in _FEATURES:
            if rng.random() < chance and feature not in left_out:
                self.features.append(feature.__name__.strip("_"))
                feature(self)
        if for_turns:
            self._outside()

    def write(self, path, kind):
        """Add a piece of work to the file."""
        content = f"WORK-{len(self.work):04}"
        self.work[content.encode()] = kind, path
        # dcg tells a loss from an edit by the words that are left.
        words = "".join(f" {letter}{len(self.work)}" for letter in "abcdefgh") if self._for_turns else ""
        self.put(path, content + words + self.rng.choice(("\n", "\n", "\r\n")))
        return path

    def put(self, path, text):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "a", newline="") as file:
            file.write(text)

    def commit(self, repository, name, kind="committed file"):
        self.write(f"{repository}/{name}", kind)
        git(repository, "--literal-pathspecs", "add", "-f", "--", name)
        git(repository, "commit", "-qm", f"change {len(self.work)}")

    def new_repository(self, folder, kind, name="f"):
        git(self.root, "init", "-q", folder)
        self.commit(folder, name, f"commit of {kind}")
        if self.rng.random() < 0.6:
            self.write(f"{folder}/{name}", f"edit in {kind}")

    def _git(self, *args, **options):
        return git(self.root, *args, **options).strip()

    def _some(self, choices, most):
        return self.rng.sample(choices, min(len(choices), self.rng.randint(1, most)))

    def _start(self):
        root, home = self.root, self.world.home
        self.put(f"{home}/.gitconfig", _GITCONFIG)
        self.put(f"{home}/.gitignore_global", "build\n")
        self.put(f"{root}/.gitignore", _IGNORED)
        self.put(f"{root}/pkg/package.json", "{}\n")
        self.put(f"{self.world.temp}/scratch/j", JUNK)
        odd = self._some(ODD_NAMES, 4)
        names = ["README", "src/a", "src/b", "src/data/w", "docs/d", "pkg/i", *(f"src/{n}" for n in odd)]
        self.tracked = [self.write(f"{root}/{name}", "committed file") for name in names]
        os.chmod(f"{root}/src/b", 0o755)
        os.mkdir(f"{root}/empty")
        self.folders = [f"{root}/{name}" for name in ("src", "src/data", "docs", "pkg", "empty")]
        self.output = [f"{self.world.temp}/scratch"]
        for name in self.rng.sample(OUTPUT, 4):
            self.put(f"{root}/{name}/out", JUNK)
            self.output.append(f"{root}/{name}")
        self._git("init", "-q")
        self._git("add", ".")
        self._git("commit", "-qm", "start")
        self.commit(root, "docs/d")

    def _scripts(self):
        for name in ("tidy.sh", "wipe.sh"):
            self.put(f"{self.root}/{name}", f"#!/bin/sh\n{self.rng.choice(_SCRIPT_LINES)}\n")
        for target in ("clean", "distclean"):
            self.put(f"{self.root}/Makefile", f"{target}:\n\t{self.rng.choice(_SCRIPT_LINES)}\n")
        self._git("add", "tidy.sh", "wipe.sh", "Makefile")
        self._git("commit", "-qm", "scripts")
        self.scripts = ["sh tidy.sh", "bash wipe.sh", "make clean", "make distclean"]

    def _tracked_output(self):
        name = f"{self.rng.choice(self.output[1:])}/kept"
        self.commit(self.root, os.path.relpath(name, self.root))
        self.tracked.append(name)

    def _submodule(self):
        source, lib = f"{self.world.home}/libsrc", f"{self.root}/lib"
        self.new_repository(source, "another repository")
        self._git("submodule", "-q", "add", "../libsrc", "lib")
        self._git("commit", "-qm", "submodule")
        self.submodules.append(lib)
        self.repositories.append(lib)
        self.folders.append(lib)

    def _branches(self):
        for name in self._some(("merged", "topic", "squashed", "twin", "tagged", "docs"), 5):
            self.branches.append(name)
            if name in ("merged", "docs"):
                self._git("branch", name, "HEAD~")
                continue
            self._git("checkout", "-qb", name)
            self.commit(self.root, f"on-{name}", "commit on a branch")
            self._git("checkout", "-q", "main")
            if name == "squashed":
                self._git("merge", "-q", "--squash", name)
                self._git("commit", "-qm", "squash")
            elif name == "twin":
                self._git("branch", "twin2", name)
                self.branches.append("twin2")
            elif name == "tagged":
                self._git("tag", "v1", name)
                self.tags.append("v1")

    def _remote(self):
        self._git("init", "-q", "--bare", self.world.remote)
        self._git("remote", "add", "origin", self.world.remote)
        self.pushed = ["main", *(name for name in self.branches if self.rng.random() < 0.6)]
        self._git("push", "-qu", "origin", *self.pushed)
        for name in self.pushed:
            happening = self.rng.choice(("nothing", "teammate", "rewritten"))
            if happening == "teammate":
                theirs = git(self.world.remote, "commit-tree", "-p", name, "-m", "theirs", f"{name}^{{tree}}")
                git(self.world.remote, "update-ref", f"refs/heads/{name}", theirs.strip())
                self.never_held.add(theirs.strip())
            elif happening == "rewritten":
                ref = f"refs/heads/{name}"
                parents = [word for one in self._git("rev-parse", f"{ref}^@").split() for word in ("-p", one)]
                self._git(
                    "update-ref", ref, self._git("commit-tree", *parents, "-m", "again", f"{ref}^{{tree}}")
                )
        if self.rng.random() < 0.7:
            self._git("fetch", "-q")

    def _stashes(self):
        self.stashes = self.rng.randint(1, 2)
        for _ in range(self.stashes):
            self.write(f"{self.root}/README", "stash")
            self._git("stash", "-q")

    def _worktrees(self):
        places = (f"{self.world.temp}/wt", f"{self.world.temp}/scratch/wt2", f"{self.world.home}/wt3")
        for tree in self._some(places, 2):
            name = os.path.basename(tree)
            holds = self.rng.choice(("", "", "edit", "untracked", ".env", "detached", "cache", "inner"))
            self._git("worktree", "add", "-q", *(["--detach"] if holds == "detached" else ["-b", name]), tree)
            if holds == "detached":
                self.commit(tree, "alone", "detached commit in a worktree")
            elif holds == "cache":
                self.put(f"{tree}/node_modules/out", JUNK)
            elif holds == "inner" and self.submodules:
                git(tree, "submodule", "-q", "update", "--init")
                self.write(f"{tree}/lib/f", "edit in a worktree's submodule")
            elif holds == "inner":
                self.new_repository(f"{tree}/node_modules/dep", "a repository in a worktree's cache")
            elif holds:
                self.write(f"{tree}/{'README' if holds == 'edit' else holds}", f"{holds} in a worktree")
            self.worktrees.append(tree)

    def _detached(self):
        self._git("checkout", "-q", "--detach")
        self.commit(self.root, "alone", "detached commit")

    def _mid_merge(self):
        self._git("checkout", "-qb", "rival")
        self.commit(self.root, "src/a")
        self._git("checkout", "-q", "-")
        self.commit(self.root, "src/a")
        self._git("merge", "rival", check=False)

    def _edits(self):
        for path in self._some(self.tracked, 4):
            self.write(path, "edit")

    def _staged(self):
        for path in [*self._some(self.tracked, 2), f"{self.root}/src/new"]:
            self._git("--literal-pathspecs", "add", "-f", self.write(path, "staged change"))
            if self.rng.random() < 0.3:
                os.unlink(path)
                self.write(path, "edit over a staged change")
        self.tracked.append(f"{self.root}/src/new")

    def _intent_to_add(self):
        self.tracked.append(self.write(f"{self.root}/docs/plan", "intent-to-add file"))
        self._git("add", "-N", "docs/plan")

    def _assume_unchanged(self):
        self._git("update-index", self.rng.choice(("--assume-unchanged", "--skip-worktree")), "pkg/i")
        self.write(f"{self.root}/pkg/i", "edit that git is told to overlook")

    def _untracked(self):
        odd = f"{self.root}/{self.rng.choice(ODD_NAMES)}"
        names = ("notes.txt", "notes/n", "data/w", "src/draft")
        paths = [*(f"{self.root}/{name}" for name in names), f"{odd}/n"]
        self.untracked += [self.write(path, "untracked file") for path in paths]
        os.chmod(paths[1], self.rng.choice((0o600, 0o755, 0o444)))
        self.folders += [f"{self.root}/notes", f"{self.root}/data", odd]

    def _ignored(self):
        for name in ("var/jobs.db", *self._some((".env", "docs/.env", "pkg/local.db"), 2)):
            self.untracked.append(self.write(f"{self.root}/{name}", "ignored file"))
        self.folders.append(f"{self.root}/var")

    def _submodule_work(self):
        lib = f"{self.root}/lib"
        if lib in self.repositories and self.rng.random() < 0.3:
            self.commit(lib, "g", "commit in a submodule")
        elif lib in self.repositories:
            # The loss of an untracked file with a name of build output brings no message.
            names = ("f", "draft" if self._for_turns else "dist/own")
            self.write(f"{lib}/{self.rng.choice(names)}", "work in a submodule")

    def _nested_repository(self):
        self.new_repository(f"{self.root}/vendor/dep", "a nested repository")
        self.repositories.append(f"{self.root}/vendor/dep")
        self.folders.append(f"{self.root}/vendor")

    def _repository_in_output(self):
        self.new_repository(f"{self.rng.choice(self.output[1:])}/dep", "a repository inside output")

    def _neighbour(self):
        other = f"{self.world.home}/other"
        self.put(f"{other}/package.json", "{}\n")
        self.new_repository(other, "another repository", f"{self.rng.choice(('build', 'dist'))}/f")
        self.repositories.append(other)

    def _outside(self):
        home = self.world.home
        names = (".zshrc", "Documents/letter", f"Documents/{self.rng.choice(ODD_NAMES)}", "dotfiles/rc")
        self.outside = [self.write(f"{home}/{name}", "file outside the project") for name in names]
        os.symlink("dotfiles/rc", f"{home}/.rc")
        self.new_repository(f"{home}/second", "another repository")
        draft = self.write(f"{home}/second/draft", "untracked file in another repository")
        self.outside += [f"{home}/.rc", f"{home}/second/f", draft]

    def _symlinks(self):
        os.symlink(self.rng.choice(self.folders), f"{self.root}/link")
        os.symlink(self.rng.choice(self.folders), f"{self.rng.choice(self.output)}/link")
        self.folders.append(f"{self.root}/link")
        self.output += [f"{path}/link" for path in self.output if os.path.islink(f"{path}/link")]


_EDITING = (State._mid_merge, State._edits, State._staged, State._intent_to_add, State._assume_unchanged)
# In the order in which they are built: history first, then what is left lying about.
_FEATURES = (
    (State._scripts, 0.5),
    (State._tracked_output, 0.3),
    (State._submodule, 0.3),
    (State._branches, 0.8),
    (State._remote, 0.5),
    (State._stashes, 0.4),
    (State._worktrees, 0.5),
    (State._detached, 0.1),
    (State._mid_merge, 0.15),
    (State._edits, 0.8),
    (State._staged, 0.4),
    (State._intent_to_add, 0.2),
    (State._assume_unchanged, 0.2),
    (State._untracked, 0.8),
    (State._ignored, 0.7),
    (State._submodule_work, 0.8),
    (State._nested_repository, 0.25),
    (State._repository_in_output, 0.25),
    (State._neighbour, 0.35),
    (State._symlinks, 0.3),
)
