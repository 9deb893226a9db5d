//! Words that may be only partly known.
//!
//! In a [`Word`], Unicode noncharacters stand for what is not literal. So an unknown part survives being joined,
//! split, and parsed again by another shell or language. Only this module knows those characters: U+FDD0 to
//! U+FDD3 and U+FDEF here, U+FDD4 to U+FDD6 in `braces`, and U+FDE0 to U+FDE7 in `objects`.

pub(crate) mod braces;
pub(crate) mod objects;

use crate::pattern::wildcard;
use std::borrow::{Borrow, Cow};

const UNKNOWN: char = '\u{FDD0}';
const NONEMPTY: char = '\u{FDD1}';
const STAR: char = '\u{FDD2}';
/// An unquoted `?`, or a bracket expression.
const ANY_CHAR: char = '\u{FDD3}';
/// For the readers of other languages. The last stands for each name in a listing, and is never handed back.
pub const MARKERS: [char; 5] = [UNKNOWN, NONEMPTY, STAR, ANY_CHAR, '\u{FDEF}'];

pub fn is_marker(c: char) -> bool {
    ('\u{FDD0}'..='\u{FDEF}').contains(&c)
}

/// A pack's pattern, in which `{unknown}` stands for a part that is not known and may be empty.
pub fn from_pack(pattern: &str) -> String {
    pattern.replace("{unknown}", Word::UNKNOWN)
}

/// An argument, a path or a variable's value. Like `Path`, it is a view of text, and costs nothing.
#[derive(Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Word(str);

pub type Words<'a> = &'a [&'a Word];

impl Word {
    pub const EMPTY: &Word = Word::new("");
    /// Any text, perhaps none.
    pub const UNKNOWN: &Word = Word::new("\u{FDD0}");
    pub const UNKNOWN_LINE: &Word = Word::new("\u{FDD0}\n");
    /// Any text, but not none.
    pub const NONEMPTY: &Word = Word::new("\u{FDD1}");
    /// An unquoted `*`.
    pub const STAR: &Word = Word::new("\u{FDD2}");
    /// As a whole component of a path, any number of folders.
    pub const ANY_DEPTH: &Word = Word::new("\u{FDD2}\u{FDD2}");

    pub const fn new(text: &str) -> &Word {
        // SAFETY: `Word` is a transparent wrapper of `str`.
        unsafe { &*(text as *const str as *const Word) }
    }

    pub const fn as_str(&self) -> &str {
        &self.0
    }

    /// The words as plain text, for slice patterns such as `["config", name, value]`.
    pub fn texts<'s, 'w>(words: &'s [&'w Word]) -> &'s [&'w str] {
        // SAFETY: as in `new`.
        unsafe { &*(words as *const [&Word] as *const [&str]) }
    }

    pub fn list<'s, 'w>(texts: &'s [&'w str]) -> &'s [&'w Word] {
        // SAFETY: as in `new`.
        unsafe { &*(texts as *const [&str] as *const [&Word]) }
    }

    /// Every marker starts with the byte 0xEF, and little else does. The test for ASCII is quicker still.
    fn has(&self, markers: &[char]) -> bool {
        !self.is_ascii() && self.as_bytes().contains(&0xEF) && self.contains(markers)
    }

    pub fn is_known(&self) -> bool {
        !self.has(&[UNKNOWN, NONEMPTY])
    }

    pub fn is_glob(&self) -> bool {
        self.has(&[STAR, ANY_CHAR])
    }

    /// Known, and no glob.
    pub fn is_literal(&self) -> bool {
        !self.has(&[UNKNOWN, NONEMPTY, STAR, ANY_CHAR])
    }

    /// Whether [`Word::fits`] answers as a shell would. It does not know which characters `[a-z]` allows.
    pub fn is_exact_glob(&self) -> bool {
        !self.has(&[UNKNOWN, NONEMPTY, ANY_CHAR])
    }

    /// Whether this holds a line such as `dcg:every-key`, by which a pack describes what a program prints.
    pub fn is_stand_in(&self) -> bool {
        self.lines().any(|line| line.starts_with("dcg:"))
    }

    pub fn starts_unknown(&self) -> bool {
        self.starts_with([UNKNOWN, NONEMPTY])
    }

    pub fn is_all_unknown(&self) -> bool {
        self.chars().all(|c| matches!(c, UNKNOWN | NONEMPTY))
    }

    pub fn may_be_empty(&self) -> bool {
        self.chars().all(|c| c == UNKNOWN)
    }

    /// The word, where it is known not to be empty: a line, or an item of a list.
    pub fn nonempty(&self) -> &Word {
        if self == Word::UNKNOWN { Word::NONEMPTY } else { self }
    }

    /// The word if each part that may be empty is.
    pub fn shortest(&self) -> String {
        self.replace(UNKNOWN, "")
    }

    /// The glob with `*` in place of each `?`.
    pub fn widened(&self) -> String {
        self.replace([ANY_CHAR, UNKNOWN, NONEMPTY], Word::STAR)
    }

    /// How many bytes come before the first wildcard or unknown part.
    pub fn literal_length(&self) -> usize {
        self.find([UNKNOWN, NONEMPTY, STAR, ANY_CHAR]).unwrap_or(self.len())
    }

    /// Whether this glob matches all of `text`.
    pub fn fits(&self, text: &str) -> bool {
        wildcard(self, text, (STAR, ANY_CHAR), |a, b| a == b)
    }

    /// Whether it is `*`, `*.*`, `.*` or the like. `*.[oa]` names kinds of file.
    pub fn fits_every_name(&self) -> bool {
        let has_set_ending = self.ends_with(ANY_CHAR) && self.trim_end_matches(ANY_CHAR).ends_with('.');
        self.contains(STAR) && !has_set_ending && self.chars().all(|c| matches!(c, STAR | ANY_CHAR | '.'))
    }

    /// The word in the notation of git's globs, where an unknown part is any text.
    pub fn as_git_glob(&self) -> String {
        let mut glob = String::new();
        for c in self.chars() {
            match c {
                STAR => glob.push('*'),
                UNKNOWN | NONEMPTY => glob.push_str("**"),
                ANY_CHAR => glob.push('?'),
                '*' | '?' | '[' | '\\' => glob.extend(['\\', c]),
                c => glob.push(c),
            }
        }
        glob
    }
}

impl std::ops::Deref for Word {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for &Word {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq<str> for Word {
    fn eq(&self, text: &str) -> bool {
        self.0 == *text
    }
}

impl PartialEq<Word> for str {
    fn eq(&self, word: &Word) -> bool {
        *self == word.0
    }
}

impl From<&Word> for String {
    fn from(word: &Word) -> String {
        word.0.into()
    }
}

impl Default for &Word {
    fn default() -> Self {
        Word::EMPTY
    }
}

impl std::fmt::Display for Word {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self)
    }
}

/// The word with its wildcards as plain characters, as a shell passes a glob that matches nothing.
pub fn unglobbed(text: &str) -> Cow<'_, str> {
    if Word::new(text).is_glob() {
        text.replace(STAR, "*").replace(ANY_CHAR, "?").into()
    } else {
        text.into()
    }
}

/// The word with `*`, `?` and `[...]` as wildcards.
pub fn globbed(text: &str) -> Cow<'_, str> {
    if !text.contains(['*', '?', '[']) {
        return text.into();
    }
    let last_bracket = text.rfind(']');
    let mut glob = String::with_capacity(text.len() + 4);
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        glob.push(match c {
            // zsh's `***/` is `**/` that follows links too.
            '*' if glob.ends_with(Word::ANY_DEPTH.as_str()) => continue,
            '*' => STAR,
            '?' => ANY_CHAR,
            '[' if last_bracket.is_some_and(|close| close > at + 1) => {
                // A class such as `[:alpha:]` does not end the expression.
                let is_end = |end| {
                    !text[..end].ends_with(':')
                        || !text.as_bytes()[end.saturating_sub(9).max(at + 1)..end]
                            .windows(2)
                            .any(|pair| pair == b"[:")
                };
                chars
                    .by_ref()
                    .skip(1)
                    .find(|&(end, c)| c == ']' && (Some(end) == last_bracket || is_end(end)));
                ANY_CHAR
            }
            c => c,
        });
    }
    glob.into()
}

/// The word as callers see it: plain wildcards, and one marker for all that is unknown.
pub fn shown(text: &str) -> String {
    if Word::new(text).is_literal() { text.into() } else { unglobbed(text).replace(NONEMPTY, Word::UNKNOWN) }
}

/// Each start, continued in each way.
pub fn product<S, E>(starts: &[S], ends: &[E], join: impl Fn(&S, &E) -> S) -> Vec<S> {
    starts.iter().flat_map(|start| ends.iter().map(|end| join(start, end))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_closed_brackets_are_wildcards() {
        for (text, expected) in
            [("[a-z]*", "?*"), ("[", "["), ("a[]", "a[]"), ("[]]x", "?x"), ("[[:alpha:]]*", "?*")]
        {
            assert_eq!(shown(&globbed(text)), expected);
        }
    }
}
