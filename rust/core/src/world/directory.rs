//! The working directory, the directory stack, and the paths that words name from there.

use super::{Choices, EMPTY_LIST, Space, UNKNOWN_CHOICE, World, distinct};
use crate::bytes::respelled;
use crate::disk::Attempt;
use crate::pack::Elsewhere;
use crate::pack::Shell;
use crate::paths;
use crate::paths::dialect::{Dialect, Reading, System, from_agent};
use crate::paths::pattern::{PathPattern, Reach};
use crate::pattern::matches;
use crate::repository::Repository;
use crate::word::Word;

impl<'a> World<'a> {
    /// The directories that the current command may run in.
    pub fn directories(&self) -> Choices<'a> {
        self.scope.choices(Space::Setting, "directory").unwrap_or(UNKNOWN_CHOICE)
    }

    pub fn set_directories(&mut self, directories: Choices<'a>) {
        self.scope.set(Space::Setting, "directory", directories, true);
    }

    /// The directory, inside `in_each_directory`.
    pub fn directory(&self) -> &'a Word {
        match self.directories() {
            [[directory]] => directory,
            _ => Word::NONEMPTY,
        }
    }

    /// Goes there from each directory that is possible.
    pub fn enter_directory(&mut self, word: &str) {
        let mut reached = Vec::new();
        for from in self.directories().chunks(1) {
            self.set_directories(from);
            reached.push(self.locate(word, true));
        }
        self.set_directories(self.any_of(&reached));
    }

    /// Goes where a wrapper runs its command. Some folder at or beneath another is written as a glob.
    pub fn go_elsewhere(&mut self, elsewhere: Elsewhere, distribution: &'a str) {
        if elsewhere == Elsewhere::Wsl {
            (self.context.dialect, self.context.distribution) = (Dialect::Wsl, distribution);
            return;
        }
        let here = self.locate(".", true);
        let top = self.disk().repository(here).map_or(here, |repository| self.keep(&repository.root));
        let directory = match elsewhere {
            Elsewhere::Top if here.is_literal() => top,
            Elsewhere::Top | Elsewhere::Project => self.keep(&paths::join(top, Word::ANY_DEPTH)),
            Elsewhere::Anywhere | Elsewhere::Wsl => Word::NONEMPTY,
        };
        self.set_directories(self.choice(directory));
    }

    /// Notes an option of bash or zsh, if it is one that lets globs take more names.
    pub fn set_glob_option(&mut self, name: &str, is_on: bool) {
        let name = name.replace('_', "").to_ascii_lowercase();
        let (name, is_on) = name.strip_prefix("no").map_or((&*name, is_on), |name| (name, !is_on));
        let (setting, is_wide) = match name {
            "dotglob" | "globdots" => ("hidden names", is_on),
            "extendedglob" => ("negation", is_on),
            "caseglob" => ("any case", !is_on),
            _ => return,
        };
        if is_wide && name == "caseglob" {
            self.disk().note_any_case();
        }
        self.scope.set_text(Space::Setting, setting, if is_wide { "on" } else { "off" }, true);
    }

    /// With zsh's `extendedglob`, `^a` and `*~a` take every name but some, and are read as taking all.
    pub fn without_negations(&self, word: &'a Word) -> &'a Word {
        let may_be_on = || {
            self.scope.choices(Space::Setting, "negation").is_some_and(|it| it.iter().any(|on| *on == ["on"]))
        };
        if !word.contains(['^', '~']) || !may_be_on() {
            return word;
        }
        let kept = word.split_once('~').map(|(kept, _)| kept).filter(|kept| Word::new(kept).is_glob());
        let widened =
            |name: &str| name.split_once('^').map_or(name.into(), |(start, _)| [start, Word::STAR].concat());
        self.keep(&kept.unwrap_or(word).split('/').map(widened).collect::<Vec<_>>().join("/"))
    }

    /// How far this glob reaches, in this shell and with the options that may be set.
    pub fn glob_reach(&mut self, glob: &Word) -> Reach {
        // Bash compares the names itself. Windows leaves that to the disk.
        let base = PathPattern(glob).base().filter(|_| self.context.shell != Shell::Bash && glob.is_glob());
        let is_up_to_disk = base.is_some_and(|folder| self.disk().ignores_case(folder));
        let may_be = |space, name, pattern| {
            let values = self.scope.choices(space, name).unwrap_or_default().concat();
            values.iter().any(|value| matches(pattern, value))
        };
        let any_case = may_be(Space::Setting, "any case", "on");
        let takes_hidden =
            may_be(Space::Setting, "hidden names", "on") || may_be(Space::Variable, "GLOBIGNORE", "?*");
        Reach { is_widest: any_case || takes_hidden, any_case: any_case || is_up_to_disk, ..Reach::SHELL }
    }

    /// Whether the path is in a clone or worktree that may have failed, with nothing to deal with that.
    pub fn may_be_unmade(&mut self, path: &str, what: Attempt) -> bool {
        let Some(command) = self.disk().attempt_at(path, what) else { return false };
        let stops_on_error = self.scope.choices(Space::Setting, "errexit").is_some_and(|it| it == [["on"]]);
        !stops_on_error && !self.endings.list(self.context.premises).contains(&(command, true))
    }

    /// The absolute path that a word names in the current directory.
    pub fn locate(&mut self, word: &str, follow_last: bool) -> &'a Word {
        let (directory, word) = (self.directory(), self.as_path(word));
        let path = self.disk().resolve(directory, &word, follow_last);
        self.spend(path.len() / 16);
        Word::new(path)
    }

    /// The text with a leading `~` replaced, as PowerShell and libraries do it.
    pub fn expand_home(&self, text: &'a Word) -> &'a Word {
        match text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
            Some(rest) => self.concat(&[self.home(), rest]),
            None => text,
        }
    }

    /// The word in the notation of `paths`.
    pub fn as_path(&self, word: &str) -> String {
        let system = if self.is_local() { &self.machine.system } else { &System::Unix };
        let temp = self.machine.windows_temp().unwrap_or("/tmp");
        let distribution = self.context.distribution;
        Reading { system, dialect: self.context.dialect, directory: self.directory(), temp, distribution }
            .path(&respelled(word))
    }

    /// The word for a file that an agent's own tool names.
    pub fn file_of_agent(&self, text: &str) -> &'a Word {
        self.expand_home(self.keep(&from_agent(&self.machine.system, text)))
    }

    /// Notes who reads paths from here on: a shell, or else code. Whatever Linux runs under `wsl` stays there.
    pub fn read_paths_as(&mut self, shell: Option<Shell>) {
        self.context.dialect = match (shell, self.context.dialect) {
            (Some(Shell::Powershell | Shell::Cmd), _) => Dialect::Windows,
            (_, Dialect::Wsl) => Dialect::Wsl,
            (Some(Shell::Bash), _) => Dialect::Posix,
            (None, Dialect::Windows) => Dialect::Windows,
            (None, _) => Dialect::Native,
        };
    }

    pub fn repository_here(&mut self) -> Option<Repository> {
        let directory = Some(self.locate(".", true)).filter(|directory| directory.is_literal())?;
        self.disk().repository(directory)
    }

    /// Goes to one of `targets`, and returns whether that is sure to work.
    pub fn change_directory(&mut self, targets: Choices<'a>) -> bool {
        let from = self.directories();
        let mut arrives = true;
        let mut reached = Vec::new();
        for (from, to) in from.iter().flat_map(|from| targets.iter().map(move |to| (from, to))) {
            let (from, to) = (from.concat(), to.concat());
            let directory = self.keep(&paths::absolute(&from, &self.as_path(&to)));
            let physical = self.locate(directory, true);
            arrives &= self.disk().is_directory(physical) && !self.may_be_unmade(physical, Attempt::Folder)
                || ["/", "/tmp", self.home()].contains(&directory.as_str());
            // `cd "$UNSET"` stays where it is.
            reached.extend((Word::UNKNOWN == &*to).then(|| self.choice(self.keep(&from))[0]));
            reached.push(self.choice(directory)[0]);
        }
        self.set_directories(distinct(self.arena, reached));
        arrives
    }

    /// Goes to `target`. If that may fail and nothing deals with the failure, both directories stay possible.
    pub fn try_directory(&mut self, target: &'a Word, is_checked: bool) {
        let mark = self.scope.mark();
        if !self.change_directory(self.choice(target)) && !is_checked {
            self.scope.weaken(mark);
        }
    }

    pub fn push_directory(&mut self) {
        let stacks = self.scope.choices(Space::Setting, "stack").unwrap_or(EMPTY_LIST);
        let pushed = stacks.iter().flat_map(|stack| {
            self.directories().iter().map(move |top| [*top, &stack[..stack.len().min(32)]].concat())
        });
        let pushed = distinct(self.arena, pushed.map(|stack| self.slice(&stack)));
        self.scope.set(Space::Setting, "stack", pushed, false);
    }

    pub fn pop_directory(&mut self) {
        let stacks = self.scope.choices(Space::Setting, "stack").unwrap_or(UNKNOWN_CHOICE);
        let here = self.directories();
        let tops = stacks.iter().flat_map(|stack| stack.get(..1).map_or(here.to_vec(), |top| vec![top]));
        self.set_directories(distinct(self.arena, tops));
        let rests = stacks.iter().map(|stack| stack.get(1..).unwrap_or_default());
        self.scope.set(Space::Setting, "stack", distinct(self.arena, rests), false);
    }
}
