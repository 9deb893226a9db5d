//! The ways in which one piece of code runs inside another, which all shells and programs share.

use super::{Changes, Chunk, Stream, World};
use crate::limits::{Limit, NESTING};
use crate::word::Word;
use crate::world::context::Step;

/// How often a loop's body is followed before what it still changes becomes unknown.
const PASSES: usize = 2;

pub trait Nesting<'a>: Sized {
    fn world(&mut self) -> &mut World<'a>;

    /// Runs `work`, then restores the context.
    fn within<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.world().context;
        let result = work(self);
        self.world().context = saved;
        result
    }

    /// Like `within`, one level deeper.
    fn nested<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.world().context.depth >= NESTING {
            self.world().refuse(Limit::Nesting);
        }
        if self.world().budget.is_stopped() {
            return T::default();
        }
        self.within(|this| {
            this.world().context.depth += 1;
            work(this)
        })
    }

    /// Like `within`, and also undoes changes to variables and the directory.
    fn isolated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, process) = (self.world().scope.mark(), self.world().scope.process);
        let result = self.within(work);
        self.world().scope.undo(mark);
        self.world().scope.process = process;
        result
    }

    /// Follows one of several ways that a command may take. Its changes are returned, not kept.
    fn explore<T>(&mut self, uncertain: bool, work: impl FnOnce(&mut Self) -> T) -> (T, Changes<'a>) {
        let mark = self.world().scope.mark();
        let result = self.within(|this| {
            this.world().context.uncertain |= uncertain;
            work(this)
        });
        (result, self.world().take_changes(mark))
    }

    /// Runs `work`, whose changes may or may not last.
    fn perhaps<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.world().scope.mark();
        let result = work(self);
        self.world().scope.weaken(mark);
        result
    }

    /// Code that will not run. It is skipped in a script, but typed text is judged all the same.
    fn dead_code<T>(&mut self, work: impl FnOnce(&mut Self) -> T) {
        if self.world().context.script.is_none() {
            self.isolated(|this| {
                this.world().context.uncertain = true;
                work(this)
            });
        }
    }

    /// A loop's body, which runs any number of times, and so sees what it changed itself.
    fn repeatedly(&mut self, mut body: impl FnMut(&mut Self)) {
        for pass in 0..=PASSES {
            let mark = self.world().scope.mark();
            body(self);
            let world = self.world();
            let (altered, is_low) = (world.scope.weaken(mark), world.budget.is_low());
            if pass + 1 >= PASSES || is_low {
                altered.iter().for_each(|&key| world.scope.widen(key));
            }
            if altered.is_empty() || is_low {
                break;
            }
        }
    }

    /// What `work` prints, as text.
    fn capture_text(&mut self, work: impl FnOnce(&mut Self)) -> &'a Word {
        let output = self.capture(work).0;
        self.world().text_of(output)
    }

    /// What `work` prints.
    fn capture<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (Stream<'a>, T) {
        let outer = self.world().output.replace(Vec::new());
        let (result, world) = (work(self), self.world());
        let chunks = std::mem::replace(&mut world.output, outer).unwrap_or_default();
        (world.slice(&chunks), result)
    }

    fn in_each_directory<T: Default>(&mut self, mut work: impl FnMut(&mut Self) -> T) -> T {
        let directories = self.world().directories();
        if directories.len() == 1 {
            return work(self);
        }
        let (mut result, mut outputs) = (T::default(), Vec::new());
        for directory in directories.chunks(1) {
            let run = |this: &mut Self| {
                this.world().set_directories(directory);
                result = work(this);
            };
            outputs.push(self.capture(|this| this.isolated(run)).0);
        }
        outputs.dedup();
        if outputs.len() > 1 {
            self.world().emit_unknown();
        }
        outputs.into_iter().for_each(|output| self.world().emit(output));
        result
    }

    /// Gives `work` the text of a file, with findings placed in that file. A file that runs itself is followed
    /// once more, since its arguments may differ, and then no further.
    fn in_file<T: Default>(&mut self, word: &'a Word, work: impl FnOnce(&mut Self, &'a Word) -> T) -> T {
        let stream = self.world().open(word);
        let (source, outer) = (self.world().code_in(stream), self.world().context);
        if outer.steps().filter(|label| std::ptr::eq(*label, outer.text)).count() > 1 {
            return T::default();
        }
        self.within(|this| {
            let world = this.world();
            world.context.step = Some(world.arena.alloc(Step { label: outer.text, before: outer.step }));
            world.context.script = None;
            if let [Chunk::File(path)] = *stream {
                world.place_in_script(path, source, outer.script);
                world.list_file(path);
            }
            work(this, source)
        })
    }
}

impl<'a> Nesting<'a> for World<'a> {
    fn world(&mut self) -> &mut Self {
        self
    }
}
