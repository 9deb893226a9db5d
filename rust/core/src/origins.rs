//! Where text was written.
//!
//! Most text is a slice of the source, and so has an offset in it. A shell also makes copies: it removes quotes,
//! fills in variables and joins words, and may then parse the result again. Each copy is noted piece by piece,
//! so that any slice of it can be traced back to the source.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;

use crate::text::offset_in;

/// The copies made during one analysis. They must stay where they are in memory while this is in use.
#[derive(Default)]
pub struct Origins {
    /// Off, nothing is noted: an allowed call has no use for spans.
    pub is_on: bool,
    missed_a_copy: Cell<bool>,
    /// By the address at which each starts.
    pieces: RefCell<BTreeMap<usize, Piece>>,
}

/// A stretch of a copy, and the addresses of what was written for it.
struct Piece {
    length: usize,
    written: Range<usize>,
}

impl Origins {
    pub fn new(is_on: bool) -> Self {
        Origins { is_on, ..Origins::default() }
    }

    pub fn missed_a_copy(&self) -> bool {
        self.missed_a_copy.get()
    }

    /// Notes what `copy` is made of, in order: the length of each piece, and what was written for it.
    pub fn note<'w>(&self, copy: &str, pieces: impl IntoIterator<Item = (usize, &'w str)>) {
        if !self.is_on {
            return self.missed_a_copy.set(true);
        }
        let mut at = copy.as_ptr().addr();
        for (length, written) in pieces {
            if length > 0 && !written.is_empty() {
                let start = written.as_ptr().addr();
                self.pieces.borrow_mut().insert(at, Piece { length, written: start..start + written.len() });
            }
            at += length;
        }
    }

    /// The slice of `source` that `text` is, or was made from.
    #[inline]
    pub fn trace<'s>(&self, text: &str, source: &'s str) -> Option<&'s str> {
        match offset_in(source, text) {
            Some(start) => source.get(start..start + text.len()),
            None if self.is_on && !text.is_empty() => {
                let first = text.as_ptr().addr();
                let last = first + text.len() - 1;
                source.get(self.trace_byte(first, source, false)?..=self.trace_byte(last, source, true)?)
            }
            None => None,
        }
        .filter(|found| found.is_empty() == text.is_empty())
    }

    /// A byte of an expansion, such as `$HOME`, leads to the first or the last byte of that.
    fn trace_byte(&self, mut address: usize, source: &str, is_last: bool) -> Option<usize> {
        let (pieces, base) = (self.pieces.borrow(), source.as_ptr().addr());
        while !(base..base + source.len()).contains(&address) {
            let (start, piece) = pieces.range(..=address).next_back()?;
            address = match address - start {
                offset if offset >= piece.length => return None,
                offset if piece.length == piece.written.len() => piece.written.start + offset,
                _ if is_last => piece.written.end - 1,
                _ => piece.written.start,
            };
        }
        Some(address - base)
    }

    /// Where `text` stands in `source`, in bytes, if it is part of the command `around`.
    ///
    /// PowerShell, cmd and the readers of other languages decode strings without noting their pieces.
    /// Such text has a place if the command holds it unchanged.
    pub fn span(&self, text: &str, around: &str, source: &str) -> Option<Range<usize>> {
        let unchanged = || {
            let start = (!text.is_empty() && around.len() < 1 << 16).then(|| around.find(text))??;
            around.get(start..start + text.len())
        };
        let written = self.trace(self.trace(text, around).or_else(unchanged)?, source)?;
        offset_in(source, written).map(|start| start..start + written.len())
    }
}
