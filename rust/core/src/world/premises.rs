//! What must have succeeded or failed for a command to be reached.

use super::World;

/// A report lists no more than this many, the latest first.
const MOST_REPORTED: usize = 64;

/// A list of commands with how each ended, as a place in [`Endings`]. The default is the empty list.
#[derive(Clone, Copy, Default)]
pub struct Premises(usize);

/// What is known if a part of a command line has succeeded, and what if it has failed.
#[derive(Clone, Copy, Default)]
pub struct Implied {
    pub on_success: Premises,
    pub on_failure: Premises,
}

impl Implied {
    pub fn negated(self) -> Implied {
        Implied { on_success: self.on_failure, on_failure: self.on_success }
    }

    pub fn after(self, success: bool) -> Premises {
        if success { self.on_success } else { self.on_failure }
    }

    /// For `… && next` or `… || next`, where `outer` was known before either.
    pub fn joined(is_and: bool, next: Implied, outer: Premises) -> Implied {
        if is_and { Implied { on_failure: outer, ..next } } else { Implied { on_success: outer, ..next } }
    }
}

#[derive(Default)]
pub struct Endings {
    /// A command, whether it succeeded, and the rest of its list.
    lists: Vec<(usize, bool, Premises)>,
    commands: usize,
    /// For the part that was followed last.
    pub last: Implied,
}

impl Endings {
    /// A number for a command whose exit status is its own.
    pub fn new_command(&mut self) -> usize {
        self.commands += 1;
        self.commands
    }

    /// The number that the next command will get.
    pub fn next_command(&self) -> usize {
        self.commands + 1
    }

    pub fn list(&self, premises: Premises) -> Vec<(usize, bool)> {
        let entry = |Premises(place)| self.lists.get(place.checked_sub(1)?);
        let entries = std::iter::successors(entry(premises), |&&(.., rest)| entry(rest));
        entries.take(MOST_REPORTED).map(|&(command, succeeded, _)| (command, succeeded)).collect()
    }
}

impl World<'_> {
    /// Ends a part whose exit status is that of `command`, or tells nothing.
    pub fn note_ending(&mut self, command: Option<usize>) -> Implied {
        let (outer, endings) = (self.context.premises, &mut self.endings);
        let mut with = |succeeded| {
            endings.lists.extend(command.map(|command| (command, succeeded, outer)));
            command.map_or(outer, |_| Premises(endings.lists.len()))
        };
        endings.last = Implied { on_success: with(true), on_failure: with(false) };
        endings.last
    }
}
