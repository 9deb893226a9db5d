//! Reads any text as words, with a shell's quoting but none of its grammar.
//!
//! Nothing is skipped as a comment, a heredoc or a keyword, so it suits text that may not be a script at all.

use super::Parser;
use super::tree::{Part, Parts};

pub struct LooseWord<'a> {
    /// The spaces and operators since the word before.
    pub gap: &'a str,
    pub source: &'a str,
    /// Without its quotes. A substitution is opened, so that reading this text again finds its words.
    pub text: &'a str,
}

impl<'a> Parser<'a> {
    pub fn loose_words(&mut self) -> Vec<LooseWord<'a>> {
        let (mut words, mut end) = (Vec::new(), 0);
        while self.peek().is_some() {
            let start = self.at;
            match self.word() {
                None => self.at += 1,
                Some([]) => end = self.at,
                Some(word) => {
                    let (gap, source, mut slices) = (&self.source[end..start], self.since(start), Vec::new());
                    if self.unquote(word, &mut slices).is_none() {
                        slices = vec![self.replaced(source, source.replacen('(', " ", 1))];
                    }
                    words.push(LooseWord { gap, source, text: self.joined(&slices) });
                    end = self.at;
                }
            }
        }
        words
    }

    /// Keeps `text`, which is `slice` with some characters blanked out.
    fn replaced(&self, slice: &str, text: String) -> &'a str {
        let text = self.arena.alloc_str(&text);
        self.state.origins.note(text, [(text.len(), slice)]);
        text
    }

    /// Fails at a part in parentheses, such as an array, which does not keep its source.
    fn unquote(&self, word: Parts<'a>, slices: &mut Vec<&'a str>) -> Option<()> {
        for part in word {
            match *part {
                Part::Bare(text) | Part::Quoted(text) => slices.push(text),
                Part::Double(inner) => self.unquote(inner, slices)?,
                Part::Parameter(parameter) => slices.push(parameter.source),
                Part::Substitution(inner) => {
                    let opened = [" ", &inner.source[1..]].concat().replace('`', " ");
                    slices.push(self.replaced(inner.source, opened));
                }
                _ => return None,
            }
        }
        Some(())
    }
}
