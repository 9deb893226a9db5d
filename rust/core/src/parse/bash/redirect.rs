//! Redirections and heredocs.

use std::cell::Cell;

use bumpalo::collections::{String, Vec};

use super::Parser;
use super::tree::{Part, Parts, Redirect, RedirectKind};
use super::word::Context;

const OPERATORS: [(&str, u8, RedirectKind); 14] = [
    ("<<<", 0, RedirectKind::HereString),
    ("<<-", 0, RedirectKind::Heredoc),
    ("<<", 0, RedirectKind::Heredoc),
    ("<&", 0, RedirectKind::Duplicate),
    ("<>", 0, RedirectKind::Read),
    ("<", 0, RedirectKind::Read),
    ("&>>", 1, RedirectKind::Append),
    ("&>", 1, RedirectKind::Write),
    (">>", 1, RedirectKind::Append),
    (">&", 1, RedirectKind::Duplicate),
    (">|", 1, RedirectKind::Write),
    (">! ", 1, RedirectKind::Write),
    (">!\t", 1, RedirectKind::Write),
    (">", 1, RedirectKind::Write),
];

pub(super) struct PendingHeredoc<'a> {
    delimiter: &'a str,
    expands: bool,
    strips_tabs: bool,
    body: &'a Cell<Parts<'a>>,
}

impl<'a> Parser<'a> {
    pub(super) fn redirect(&mut self) -> Option<Redirect<'a>> {
        if !matches!(self.peek()?, b'<' | b'>' | b'&' | b'0'..=b'9') {
            return None;
        }
        let rest = self.rest();
        let (number, after) = rest.split_at(rest.bytes().position(|byte| !byte.is_ascii_digit())?);
        let &(operator, usual, kind) = OPERATORS.iter().find(|(operator, ..)| after.starts_with(operator))?;
        if after.starts_with("<(") || after.starts_with(">(") || !number.is_empty() && after.starts_with('&')
        {
            return None;
        }
        self.at += number.len() + operator.len();
        self.skip_blanks();
        let start = self.at;
        let word = self.word();
        self.recovered |= word.is_none();
        let word = &*self.arena.alloc(Cell::new(word.unwrap_or_default()));
        if kind == RedirectKind::Heredoc {
            let written = self.since(start);
            let delimiter = self.delimiter(word.take()).unwrap_or(written.trim_matches(['"', '\'']));
            let expands = !written.contains(['\'', '"', '\\']);
            self.state.heredocs.push(PendingHeredoc {
                delimiter,
                expands,
                strips_tabs: operator == "<<-",
                body: word,
            });
        }
        let descriptor = if number.is_empty() { usual } else { number.parse().unwrap_or(u8::MAX) };
        Some(Redirect { descriptor, kind, word })
    }

    fn delimiter(&self, word: Parts<'a>) -> Option<&'a str> {
        let mut text = String::new_in(self.arena);
        for part in word {
            text.push_str(match *part {
                Part::Bare(piece) | Part::Quoted(piece) => piece,
                Part::Double(inner) => self.delimiter(inner)?,
                _ => return None,
            });
        }
        Some(text.into_bump_str())
    }

    pub(super) fn read_heredocs(&mut self) {
        for heredoc in std::mem::replace(&mut self.state.heredocs, Vec::new_in(self.arena)) {
            let mut body = self.heredoc_body(&heredoc);
            if heredoc.strips_tabs {
                let lines = body.split_inclusive('\n').map(|line| line.trim_start_matches('\t'));
                body = self.joined(&lines.collect::<std::vec::Vec<_>>());
            }
            let part = match heredoc.expands {
                true => Part::Double(self.parse_apart(body, |parser| parser.parts(Context::Heredoc))),
                false => Part::Quoted(body),
            };
            heredoc.body.set(self.arena.alloc([part]));
        }
    }

    fn heredoc_body(&mut self, heredoc: &PendingHeredoc) -> &'a str {
        let rest = self.rest();
        let mut start = 0;
        for end in crate::search::positions(rest.as_bytes(), b'\n').chain([rest.len()]) {
            let line = &rest[start..end];
            let line = if heredoc.strips_tabs { line.trim_start_matches('\t') } else { line };
            if let Some(after) = line.strip_prefix(heredoc.delimiter) {
                // bash also lets `EOF)` end a heredoc, together with the substitution around it.
                if matches!(after, "" | "\r") || self.depth > 0 && after.starts_with(')') {
                    self.at +=
                        if after.starts_with(')') { end - after.len() } else { rest.len().min(end + 1) };
                    return &rest[..start];
                }
            }
            start = end + 1;
        }
        self.at = self.source.len();
        rest
    }
}
