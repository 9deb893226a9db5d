//! What the packs say that a program reads and prints, so that one call can be judged by another's output.

use crate::eval::Resolver;
use crate::eval::invoke::Invoked;
use crate::files::Node;
use crate::paths::{
    join,
    pattern::{PathPattern, Reach},
};
use crate::state::streams::{DOUBT, Piece};
use crate::text::{EVERY_NAME, SOME_WORD};

impl<'a> Resolver<'a> {
    /// Whether `test` holds for the standard input, or for a file that the program `reads`.
    pub(crate) fn any_input(&mut self, call: &Invoked<'a>, test: impl Fn(&str) -> bool) -> bool {
        let mut streams = vec![self.context.stdin];
        for &(grammar, taken) in &call.arguments.grammars {
            for word in self.select(&grammar.reads, call, taken) {
                let path = self.locate(word, true);
                if self.node(path) == Node::Directory {
                    let files = PathPattern(&join(path, EVERY_NAME))
                        .expand(self.files, Reach::SHELL)
                        .unwrap_or_default();
                    streams.extend(files.iter().map(|file| self.open(file)));
                } else {
                    streams.push(self.open(word));
                }
            }
        }
        streams.into_iter().any(|stream| test(self.text_of(stream)))
    }

    /// Adds what the program `prints` to output that is otherwise unknown.
    pub(crate) fn declared_output(&mut self, call: &Invoked<'a>) {
        for &(grammar, taken) in &call.arguments.grammars {
            for prints in grammar.prints.iter() {
                if !self.any_holds(&prints.when, call, taken) {
                    continue;
                }
                let text = self.keep(&prints.text.replace("{}", SOME_WORD));
                let stream = &*self.arena.alloc([Piece::Text(DOUBT), Piece::Text(text), Piece::Text("\n")]);
                if prints.to.is_empty() {
                    self.emit(stream);
                }
                for file in self.select(&prints.to, call, taken) {
                    self.write_to(file, stream, false);
                }
            }
        }
    }
}
