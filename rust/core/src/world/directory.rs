//! The working directory, the directory stack, and the paths that words name from there.

use super::{Choices, EMPTY_LIST, Space, UNKNOWN_CHOICE, World, distinct};
use crate::pack::Shell;
use crate::paths;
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

    pub fn enter_directory(&mut self, word: &str) {
        let directory = self.locate(word, true);
        self.set_directories(self.choice(directory));
    }

    /// The absolute path that a word names in the current directory.
    pub fn locate(&mut self, word: &str, follow_last: bool) -> &'a Word {
        let (directory, word) = (self.directory(), self.as_path(word));
        let path = self.disk().resolve(directory, &word, follow_last);
        self.spend(path.len() / 16);
        self.keep(&path)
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
        let is_windows = matches!(word.as_bytes(), [_, b':', b'\\', ..] | [b'\\', b'\\', ..]);
        if is_windows || cfg!(windows) || matches!(self.context.shell, Shell::Powershell | Shell::Cmd) {
            let path = paths::from_windows(word);
            return paths::mounted_drive(&path).filter(|_| cfg!(windows) && self.is_local()).unwrap_or(path);
        }
        word[word.bytes().take_while(|&byte| byte == b'/').count().saturating_sub(1)..].into()
    }

    pub fn repository_here(&mut self) -> Option<Repository> {
        let directory = self.locate(".", true);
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
            arrives &= self.disk().is_directory(physical)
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
