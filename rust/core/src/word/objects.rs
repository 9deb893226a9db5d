//! PowerShell's objects. One that is no string is kept as a word that starts with a tag.

use super::Word;

pub const TRUE: &Word = Word::new("\u{FDE0}True");
pub const FALSE: &Word = Word::new("\u{FDE0}False");
/// Comes first in an array of fewer than two items, which `+` must not take for a string.
pub const ARRAY: &Word = Word::new("\u{FDE7}");

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Switch,
    Number,
    /// A file or folder, or all that a glob matches, by its absolute path.
    Item,
    /// The lines of a file, by its path. It is read only if it is run.
    Content,
    /// A script block or a hashtable, by its index in the evaluator's state.
    Block,
    Table,
    /// A .NET type or one of its objects, by the type's name.
    Instance,
}

const TAGS: [(Kind, char); 7] = [
    (Kind::Switch, '\u{FDE0}'),
    (Kind::Number, '\u{FDE1}'),
    (Kind::Item, '\u{FDE2}'),
    (Kind::Content, '\u{FDE3}'),
    (Kind::Block, '\u{FDE4}'),
    (Kind::Table, '\u{FDE5}'),
    (Kind::Instance, '\u{FDE6}'),
];

pub fn untagged(object: &Word) -> (Kind, &Word) {
    TAGS.iter()
        .find_map(|&(kind, tag)| Some((kind, Word::new(object.strip_prefix(tag)?))))
        .unwrap_or((Kind::Text, object))
}

pub fn tag(kind: Kind) -> Option<char> {
    TAGS.iter().find(|tag| tag.0 == kind).map(|tag| tag.1)
}
