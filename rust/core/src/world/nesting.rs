//! The ways in which one piece of code runs inside another, which all shells and programs share.

use super::{Chunk, Stream, World};
use crate::limits::{Limit, NESTING};
use crate::word::Word;
use crate::world::context::Step;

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
