//! Reviewing a file, as against following a call: all that it holds is judged, and the scripts and tasks that
//! it starts are left to their own review.

use super::Resolver;
use crate::pack::Builtin;
use crate::state::streams::Piece;
use crate::text::UNKNOWN_WORD;

/// What the text of a request is, when it comes from a file.
#[derive(Clone, Copy)]
pub enum Review<'a> {
    /// A whole script in this language and at this path, which may be given any arguments.
    Script(&'a str, &'a str),
    /// Commands that another kind of file holds, such as a step of a CI job.
    Step(&'a str),
    Makefile(&'a str),
    Package(&'a str),
}

impl<'a> Resolver<'a> {
    pub(crate) fn start_review(&mut self, review: Review<'a>) {
        let text = self.request.command;
        match review {
            Review::Script(language, path) => {
                self.run_in(language, text, self.arena.alloc([path, UNKNOWN_WORD]))
            }
            Review::Step(language) => self.run_in(language, text, &[]),
            Review::Makefile(path) => self.review_tasks(Builtin::Make, path, text),
            Review::Package(path) => self.review_tasks(Builtin::Package, path, text),
        }
    }

    /// Whether the word names a file that a review does not go into. One that the text itself wrote has no other.
    pub(crate) fn has_own_review(&mut self, word: &str) -> bool {
        self.request.review.is_some() && matches!(self.open(word), [Piece::File(_)])
    }

    /// Whether `source` is the whole text under review.
    pub(crate) fn is_reviewed(&self, source: &str) -> bool {
        self.request.review.is_some() && std::ptr::eq(source, self.request.command)
    }
}
