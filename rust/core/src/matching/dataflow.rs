//! What the packs say that a program reads and prints, so that one call can be judged by another's output.

use crate::files::Node;
use crate::matching::Matcher;
use crate::paths::join;
use crate::paths::pattern::Reach;
use crate::word::Word;
use crate::world::{Chunk, Invoked};

impl<'a> Matcher<'_, 'a> {
    /// Whether `test` holds for the standard input, or for a file that the program `reads`.
    pub(super) fn any_input(&mut self, call: &Invoked<'a>, test: impl Fn(&str) -> bool) -> bool {
        let mut streams = vec![self.world.context.stdin];
        for &(grammar, taken) in &call.arguments.grammars {
            for word in self.select(&grammar.reads, call, taken) {
                let path = self.world.locate(word, true);
                if self.world.disk().node(path) == Node::Directory {
                    let files =
                        self.world.disk().expand(&join(path, Word::STAR), Reach::SHELL).unwrap_or_default();
                    streams.extend(files.iter().map(|file| self.world.open(file)));
                } else {
                    streams.push(self.world.open(word));
                }
            }
        }
        streams.into_iter().any(|stream| test(self.world.text_of(stream)))
    }

    /// Adds what the program `prints` to output that is otherwise unknown.
    pub fn declared_output(&mut self, call: &Invoked<'a>) {
        for &(grammar, taken) in &call.arguments.grammars {
            for prints in grammar.prints.iter() {
                if !self.any_holds(&prints.when, call, taken) {
                    continue;
                }
                let text = self.world.keep(&prints.text.replace("{}", Word::NONEMPTY));
                let stream = self.world.slice(&[Word::UNKNOWN_LINE, text, "\n"].map(Chunk::Text));
                if prints.to.is_empty() {
                    self.world.emit(stream);
                }
                for file in self.select(&prints.to, call, taken) {
                    self.world.write_to(file, stream, false);
                }
            }
        }
    }
}
