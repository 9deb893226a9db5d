//! The working directory and the directory stack, which all shells change in the same ways.

use crate::eval::Resolver;
use crate::paths;
use crate::state::scope::{Choices, EMPTY_LIST, Space, UNKNOWN_CHOICE, distinct};
use crate::text::UNKNOWN_WORD;

impl<'a> Resolver<'a> {
    /// Goes to one of `targets`, and returns whether that is sure to work.
    pub(crate) fn change_directory(&mut self, targets: Choices<'a>) -> bool {
        let from = self.directories();
        let mut arrives = true;
        let mut reached = Vec::new();
        for (from, to) in
            from.iter().flat_map(|from| targets.iter().map(move |to| (from.concat(), to.concat())))
        {
            let directory = self.keep(&paths::absolute(&from, &self.as_path(&to)));
            let physical = self.locate(directory, true);
            arrives &= self.is_directory(physical) || ["/", "/tmp", self.home()].contains(&directory);
            // `cd "$UNSET"` stays where it is.
            reached.extend((to == UNKNOWN_WORD).then(|| self.choice(self.keep(&from))[0]));
            reached.push(self.choice(directory)[0]);
        }
        self.set_directories(distinct(self.arena, reached));
        arrives
    }

    /// Goes to `target`. If that may fail and nothing deals with the failure, both directories stay possible.
    pub(crate) fn try_directory(&mut self, target: &'a str, is_checked: bool) {
        let mark = self.scope.mark();
        if !self.change_directory(self.choice(target)) && !is_checked {
            self.scope.weaken(self.arena, mark);
        }
    }

    pub(crate) fn push_directory(&mut self) {
        let stacks = self.scope.get(Space::Setting, "stack").map_or(EMPTY_LIST, |stack| stack.choices);
        let pushed = stacks.iter().flat_map(|stack| {
            self.directories().iter().map(move |top| [*top, &stack[..stack.len().min(32)]].concat())
        });
        let pushed = distinct(self.arena, pushed.map(|stack| &*self.arena.alloc_slice_copy(&stack)));
        self.scope.set(Space::Setting, "stack", pushed, false);
    }

    pub(crate) fn pop_directory(&mut self) {
        let stacks = self.scope.get(Space::Setting, "stack").map_or(UNKNOWN_CHOICE, |stack| stack.choices);
        let here = self.directories();
        let tops = stacks.iter().flat_map(|stack| stack.get(..1).map_or(here.to_vec(), |top| vec![top]));
        self.set_directories(distinct(self.arena, tops));
        let rests = stacks.iter().map(|stack| stack.get(1..).unwrap_or_default());
        self.scope.set(Space::Setting, "stack", distinct(self.arena, rests), false);
    }
}
