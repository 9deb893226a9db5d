//! Variables, functions and aliases, with a journal so that a branch can be undone or merged at the cost of
//! what it changed.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::Script;
use crate::parse::bash::tree::Command;
use crate::word::{Word, Words};

/// An array; a scalar has one element.
pub type Value<'a> = Words<'a>;
/// The values that something may have.
pub type Choices<'a> = &'a [Value<'a>];

pub const UNKNOWN_CHOICE: Choices = &[&[Word::UNKNOWN]];
pub const EMPTY_LIST: Choices = &[&[]];
pub const MOST_CHOICES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Variable,
    Function,
    Alias,
    /// What the shell keeps for itself, such as options and traps.
    Setting,
}

/// A function's possible bodies, each with the script that it is written in.
pub type Bodies<'a> = &'a [(&'a Command<'a>, Option<&'a Script<'a>>)];
pub type Key<'a> = (Space, &'a str);

#[derive(Clone, Copy, Default)]
pub struct Binding<'a> {
    pub choices: Choices<'a>,
    pub exported: bool,
    pub bodies: Bodies<'a>,
    /// How deeply the process that set it was nested.
    process: usize,
}

/// A point in the journal.
#[derive(Clone, Copy, Default)]
pub struct Mark(usize);

/// What a branch did: the last binding of each key that it changed.
pub type Changes<'a> = FxHashMap<Key<'a>, Option<Binding<'a>>>;

#[derive(Clone, Copy, Default)]
pub struct Process {
    /// How deeply it is nested. It sees what outer ones exported.
    pub depth: usize,
    /// The depth of the first process on its host, which sees nothing of outer ones.
    pub first_on_host: usize,
}

pub struct Scope<'a> {
    arena: &'a Bump,
    bindings: FxHashMap<Key<'a>, Binding<'a>>,
    journal: Vec<(Key<'a>, Option<Binding<'a>>)>,
    pub process: Process,
}

impl<'a> Scope<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Scope { arena, bindings: FxHashMap::default(), journal: Vec::new(), process: Process::default() }
    }

    pub fn get(&self, space: Space, name: &'a str) -> Option<Binding<'a>> {
        self.bindings.get(&(space, name)).copied().filter(|binding| self.sees(binding))
    }

    fn sees(&self, binding: &Binding) -> bool {
        binding.process == self.process.depth
            || binding.exported && binding.process >= self.process.first_on_host
    }

    pub fn exported(&self) -> impl Iterator<Item = (&'a str, Choices<'a>)> {
        let visible = self.bindings.iter().filter(|((space, _), binding)| {
            *space == Space::Variable && binding.exported && self.sees(binding)
        });
        visible.map(|(&(_, name), binding)| (name, binding.choices))
    }

    /// Those of outer processes too. `cd` sets `OLDPWD`, and will do so wherever it is run.
    pub fn unexported(&self) -> Vec<&'a str> {
        let own = self.bindings.iter().filter(|(key, binding)| key.0 == Space::Variable && !binding.exported);
        own.map(|(key, _)| key.1).filter(|&name| name != "OLDPWD").collect()
    }

    pub fn bind(&mut self, key: Key<'a>, binding: Option<Binding<'a>>) {
        let old = match binding {
            Some(binding) => self.bindings.insert(key, binding),
            None => self.bindings.remove(&key),
        };
        self.journal.push((key, old));
    }

    /// Sets a value. A variable that is exported stays so.
    pub fn set(&mut self, space: Space, name: &'a str, choices: Choices<'a>, export: bool) {
        let exported = export || self.get(space, name).is_some_and(|old| old.exported);
        let binding = Binding { choices, exported, bodies: &[], process: self.process.depth };
        self.bind((space, name), Some(binding));
    }

    pub fn set_text(&mut self, space: Space, name: &'a str, text: &'a str, export: bool) {
        self.set(space, name, self.arena.alloc([&self.arena.alloc([Word::new(text)])[..]]), export);
    }

    pub fn choices(&self, space: Space, name: &'a str) -> Option<Choices<'a>> {
        self.get(space, name).map(|binding| binding.choices)
    }

    /// Lets a variable, or the directory, hold anything besides what it is known to.
    pub fn widen(&mut self, (space, name): Key<'a>) {
        if space == Space::Variable || name == "directory" {
            let known = self.choices(space, name).unwrap_or_default();
            self.set(space, name, distinct(self.arena, known.iter().chain(UNKNOWN_CHOICE).copied()), false);
        }
    }

    /// Child shells see the function too, since `export -f` can make it so.
    pub fn define(&mut self, name: &'a str, bodies: Bodies<'a>) {
        let binding = Binding { choices: &[], exported: true, bodies, process: self.process.depth };
        self.bind((Space::Function, name), Some(binding));
    }

    /// The binding as it is stored, for putting it back later.
    pub fn saved(&self, key: Key<'a>) -> (Key<'a>, Option<Binding<'a>>) {
        (key, self.bindings.get(&key).copied())
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    pub fn undo(&mut self, mark: Mark) {
        for (key, old) in self.journal.drain(mark.0.min(self.journal.len())..).rev() {
            match old {
                Some(old) => self.bindings.insert(key, old),
                None => self.bindings.remove(&key),
            };
        }
    }

    pub fn journal_length(&self, mark: Mark) -> usize {
        self.journal.len().saturating_sub(mark.0)
    }

    pub fn changes(&self, mark: Mark) -> Changes<'a> {
        self.journal.iter().skip(mark.0).map(|&(key, _)| self.saved(key)).collect()
    }

    /// Undoes a branch, and returns what it did.
    pub fn take(&mut self, mark: Mark) -> Changes<'a> {
        let changes = self.changes(mark);
        self.undo(mark);
        changes
    }

    /// Applies branches of which any one may have run. Returns the keys that now have other values.
    pub fn merge(&mut self, branches: &[Changes<'a>]) -> Vec<Key<'a>> {
        let mut outcomes: FxHashMap<Key, Vec<Option<Binding>>> = FxHashMap::default();
        for (&key, &binding) in branches.iter().flatten() {
            outcomes.entry(key).or_default().push(binding);
        }
        let mut altered = Vec::new();
        for (key, mut bindings) in outcomes {
            let old = self.get(key.0, key.1);
            if bindings.len() < branches.len() {
                bindings.insert(0, old);
            }
            let merged = self.union(key.0, &bindings);
            if old.is_none_or(|old| old.choices != merged.choices) {
                altered.push(key);
            }
            self.bind(key, Some(merged));
        }
        altered
    }

    /// Makes all that happened since `mark` something that may not have happened.
    pub fn weaken(&mut self, mark: Mark) -> Vec<Key<'a>> {
        if self.journal_length(mark) == 0 {
            return Vec::new();
        }
        let changes = self.take(mark);
        self.merge(&[changes, Changes::default()])
    }

    fn union(&self, space: Space, bindings: &[Option<Binding<'a>>]) -> Binding<'a> {
        let unset: Choices = if space == Space::Variable { UNKNOWN_CHOICE } else { EMPTY_LIST };
        let values = bindings.iter().flat_map(|binding| binding.map_or(unset, |binding| binding.choices));
        let bodies = bindings.iter().flatten().flat_map(|binding| binding.bodies);
        let bodies: Vec<_> = bodies.take(MOST_CHOICES).copied().collect();
        Binding {
            choices: distinct(self.arena, values.copied()),
            exported: bindings.iter().flatten().any(|binding| binding.exported),
            bodies: self.arena.alloc_slice_copy(&bodies),
            process: self.process.depth,
        }
    }
}

/// The text of a scalar with one possible value. Anything else is unknown.
pub fn only_text<'a>(choices: Choices<'a>) -> &'a Word {
    if let [[text]] = choices { text } else { Word::UNKNOWN }
}

/// The distinct values; those past the limit become one unknown.
pub fn distinct<'a>(arena: &'a Bump, values: impl IntoIterator<Item = Value<'a>>) -> Choices<'a> {
    let mut choices = bumpalo::collections::Vec::new_in(arena);
    for value in values {
        if !choices.contains(&value) {
            if choices.len() == MOST_CHOICES {
                choices[MOST_CHOICES - 1] = UNKNOWN_CHOICE[0];
                break;
            }
            choices.push(value);
        }
    }
    choices.into_bump_slice()
}
