//! What flows through pipes, substitutions and redirections.

use super::{Chunk, Stream, World};
use crate::files::Unreadable;
use crate::limits::Limit;
use crate::word::Word;

pub const UNKNOWN_STREAM: Stream = &[Chunk::Text(Word::UNKNOWN_LINE.as_str())];

impl<'a> World<'a> {
    /// The content of the file that a word names.
    pub fn open(&mut self, word: &str) -> Stream<'a> {
        if matches!(word, "-" | "/dev/stdin" | "/dev/fd/0") {
            return self.context.stdin;
        }
        let path = self.locate(word, true);
        match self.disk().written(path) {
            Some(content) => content,
            None if path == "/dev/null" => &[],
            None if self.is_local() && path.is_literal() => self.arena.alloc([Chunk::File(path)]),
            None => UNKNOWN_STREAM,
        }
    }

    pub fn write_to(&mut self, word: &'a Word, content: Stream<'a>, appends: bool) {
        let path = self.locate(word, true);
        if !path.starts_with("/dev/") || path.starts_with("/dev/fd/") {
            self.disk().note_written(path, content, appends);
        }
    }

    pub fn is_output_read(&self) -> bool {
        self.output.is_some()
    }

    /// How many chunks have been printed.
    pub fn printed(&self) -> usize {
        self.output.as_ref().map_or(0, Vec::len)
    }

    /// Marks all but the first `printed` chunks as output that may not come.
    pub fn insert_unknown(&mut self, printed: usize) {
        if let Some(output) = self.output.as_mut().filter(|output| output.len() > printed) {
            output.insert(printed, UNKNOWN_STREAM[0]);
        }
    }

    pub fn emit(&mut self, stream: &[Chunk<'a>]) {
        if let Some(output) = &mut self.output {
            output.extend(stream);
            self.spend(stream.len());
        }
    }

    pub fn emit_line(&mut self, text: &str) {
        if self.is_output_read() {
            self.emit(&[Chunk::Text(self.keep(text)), Chunk::Text("\n")]);
        }
    }

    pub fn emit_files(&mut self, files: &[&Word]) {
        for file in files {
            let content = self.open(file);
            self.emit(content);
        }
    }

    /// Prints a line that is not known. It stands for output that cannot be seen, or that may not come.
    pub fn emit_unknown(&mut self) {
        if self.output.as_ref().is_some_and(|output| !output.ends_with(UNKNOWN_STREAM)) {
            self.emit(UNKNOWN_STREAM);
        }
    }

    /// The stream as text. A file that cannot be read is unknown.
    pub fn text_of(&mut self, stream: Stream<'a>) -> &'a Word {
        self.read_stream(stream).unwrap_or(Word::UNKNOWN)
    }

    /// The text of a stream that is to be run. What is too large to read is refused, not skipped.
    pub fn code_in(&mut self, stream: Stream<'a>) -> &'a Word {
        self.read_stream(stream).unwrap_or_else(|fault| {
            if fault == Unreadable::TooLarge {
                self.note_limit(Limit::Size);
            }
            Word::UNKNOWN
        })
    }

    /// Shells skip a NUL.
    pub fn as_shells_read(&self, code: &'a str) -> &'a str {
        if code.contains('\0') { self.keep(&code.replace('\0', "")) } else { code }
    }

    fn read_stream(&mut self, stream: Stream<'a>) -> Result<&'a Word, Unreadable> {
        let mut texts = Vec::with_capacity(stream.len());
        for chunk in stream {
            texts.push(match *chunk {
                Chunk::Text(text) => text,
                Chunk::File(path) => match self.disk().read_file(path) {
                    Err(Unreadable::NoText) => Word::UNKNOWN_LINE,
                    read => read?,
                },
            });
        }
        if let [only] = texts[..] {
            return Ok(Word::new(only));
        }
        let length: usize = texts.iter().map(|text| text.len()).sum();
        if length > self.budget.longest_text() || !self.spend(length / 64) {
            return Err(Unreadable::TooLarge);
        }
        let whole = self.keep(&texts.concat());
        // Most chunks of a long stream are these two, and looking for where they were written is slow.
        let is_filler = |text: &str| text == "\n" || Word::UNKNOWN_LINE == text;
        let is_written = |text| !is_filler(text) && self.origins.trace(text, self.context.text).is_some();
        let written = |text| if is_written(text) { text } else { "" };
        self.origins.note(whole, texts.iter().map(|&text| (text.len(), written(text))));
        Ok(whole)
    }
}
