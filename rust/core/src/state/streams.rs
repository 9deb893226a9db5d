//! What flows through pipes, substitutions and redirections.

use crate::eval::Resolver;
use crate::files::Unreadable;
use crate::text::UNKNOWN_WORD;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    /// A file on disk, read only if something needs its content.
    File(&'a str),
}

pub type Stream<'a> = &'a [Piece<'a>];

/// A line that is not known.
pub const DOUBT: &str = "\u{FDD0}\n";
pub const UNKNOWN_STREAM: Stream = &[Piece::Text(DOUBT)];

impl<'a> Resolver<'a> {
    pub(crate) fn emit(&mut self, stream: &[Piece<'a>]) {
        if let Some(output) = &mut self.output {
            output.extend(stream);
            self.spend(stream.len());
        }
    }

    pub(crate) fn emit_line(&mut self, text: &str) {
        if self.output.is_some() {
            self.emit(&[Piece::Text(self.keep(text)), Piece::Text("\n")]);
        }
    }

    /// Marks what follows as output that may not come, so that nothing takes it for certain.
    pub(crate) fn emit_doubt(&mut self) {
        if self.output.as_ref().is_some_and(|output| !output.ends_with(UNKNOWN_STREAM)) {
            self.emit(UNKNOWN_STREAM);
        }
    }

    /// What `work` prints.
    pub(crate) fn capture<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (Stream<'a>, T) {
        let outer = self.output.replace(Vec::new());
        let result = work(self);
        let pieces = std::mem::replace(&mut self.output, outer).unwrap_or_default();
        (self.arena.alloc_slice_copy(&pieces), result)
    }

    /// The stream as text. A file that cannot be read is unknown.
    pub(crate) fn text_of(&mut self, stream: Stream<'a>) -> &'a str {
        self.read_stream(stream).unwrap_or(UNKNOWN_WORD)
    }

    pub(crate) fn read_stream(&mut self, stream: Stream<'a>) -> Result<&'a str, Unreadable> {
        let mut texts = Vec::with_capacity(stream.len());
        for piece in stream {
            texts.push(match *piece {
                Piece::Text(text) => text,
                Piece::File(path) => match self.read_file(path) {
                    Err(Unreadable::NoText) => DOUBT,
                    read => read?,
                },
            });
        }
        if let [only] = texts[..] {
            return Ok(only);
        }
        let length: usize = texts.iter().map(|text| text.len()).sum();
        if length > 2 * self.input_size + (64 << 10) || !self.spend(length / 64) {
            return Err(Unreadable::TooLarge);
        }
        let whole = self.keep(&texts.concat());
        let written = |text| self.origins.trace(text, self.context.text).map_or("", |_| text);
        self.origins.note(whole, texts.iter().map(|&text| (text.len(), written(text))));
        Ok(whole)
    }
}
