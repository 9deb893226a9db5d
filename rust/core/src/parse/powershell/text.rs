//! Strings, unquoted words and variable names.

use bumpalo::collections::{String, Vec};

use super::{Node, Parser, ends_word, is_name, plain};

/// A string being read: its finished parts, and the literal text since the last of them.
struct Pieces<'a> {
    parts: Vec<'a, Node<'a>>,
    text: String<'a>,
}

impl<'a> Pieces<'a> {
    fn take_text(&mut self) -> &'a str {
        let empty = String::new_in(self.parts.bump());
        std::mem::replace(&mut self.text, empty).into_bump_str()
    }

    fn end_text(&mut self) {
        if !self.text.is_empty() {
            let text = self.take_text();
            self.parts.push(Node::Text(text));
        }
    }

    fn finish(mut self, bare: bool) -> Node<'a> {
        if self.parts.is_empty() {
            return if bare { Node::Bare(self.take_text()) } else { Node::Text(self.take_text()) };
        }
        self.end_text();
        Node::Template { parts: self.parts.into_bump_slice(), bare }
    }
}

impl<'a> Parser<'a> {
    fn pieces(&self) -> Pieces<'a> {
        Pieces { parts: self.list(), text: String::new_in(self.arena) }
    }

    /// The variable at `$` or `@`. Consumes nothing if there is none.
    pub(super) fn variable(&mut self) -> Option<&'a str> {
        let second = self.second().filter(|&c| is_name(c) || "{$^?".contains(c))?;
        self.at += 1;
        if self.eat_char('{') {
            let name = self.take_while(|c| c != '}');
            self.recovered |= !self.eat_char('}');
            return Some(name);
        }
        let start = self.at;
        if "$^?".contains(second) {
            self.at += 1;
            return Some(self.since(start));
        }
        loop {
            self.take_while(|c| is_name(c) || c == '?');
            if !(self.second().is_some_and(is_name) && self.eat_char(':')) {
                return Some(self.since(start));
            }
        }
    }

    /// The string at a quote.
    pub(super) fn string(&mut self) -> Node<'a> {
        let mut pieces = self.pieces();
        self.quoted(&mut pieces);
        pieces.finish(false)
    }

    fn quoted(&mut self, pieces: &mut Pieces<'a>) {
        let Some(quote) = self.advance().map(plain) else { return };
        loop {
            pieces
                .text
                .push_str(self.take_while(|c| c != quote && (quote == '\'' || (c != '$' && c != '`'))));
            if self.eat_char(quote) {
                if self.peek() != Some(quote) {
                    return;
                }
                pieces.text.extend(self.advance());
            } else if !self.expansion(pieces) {
                self.recovered = true;
                return;
            }
        }
    }

    /// Reads the escape, variable or subexpression that is next, if one is.
    fn expansion(&mut self, pieces: &mut Pieces<'a>) -> bool {
        if self.eat_char('`') {
            pieces.text.push(self.escape());
            return true;
        }
        if self.peek() != Some('$') {
            return false;
        }
        let part =
            if self.eat("$(") { Some(self.output(false)) } else { self.variable().map(Node::Variable) };
        match part {
            Some(part) => {
                pieces.end_text();
                pieces.parts.push(part);
            }
            None => pieces.text.extend(self.advance()),
        }
        true
    }

    /// `` `e `` is left as Windows PowerShell reads it: as the letter.
    fn escape(&mut self) -> char {
        match self.advance().unwrap_or('`') {
            '0' => '\0',
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            'u' if self.eat_char('{') => {
                let code = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16);
                self.recovered |= !self.eat_char('}');
                code.ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            other => other,
        }
    }

    /// The here-string at `@'` or `@"`.
    pub(super) fn here_string(&mut self) -> Node<'a> {
        self.at += 1;
        let Some(quote) = self.advance().map(plain) else { return self.missing() };
        self.take_while(|c| c == ' ');
        let mut pieces = self.pieces();
        let mut first = true;
        loop {
            let start = self.at;
            if self.eat("\r\n") || self.eat_char('\n') {
                if self.peek() == Some(quote) && self.second() == Some('@') {
                    self.advance();
                    self.at += 1;
                    break;
                }
                pieces.text.push_str(if first { "" } else { self.since(start) });
            } else if first {
                self.recovered = true;
            } else if !self.expansion(&mut pieces) {
                self.recovered = true;
                break;
            }
            first = false;
            let (rest, start) = (self.rest().as_bytes(), self.at);
            let stop = if quote == '\'' {
                crate::search::position(rest, *b"\n\r")
            } else {
                rest.iter().position(|b| b"\n\r$`".contains(b))
            };
            self.at += stop.unwrap_or(rest.len());
            pieces.text.push_str(self.since(start));
        }
        pieces.finish(false)
    }

    /// An unquoted word, which may go on with quoted parts and variables.
    pub(super) fn word(&mut self) -> Node<'a> {
        let literal = |c| !ends_word(Some(c)) && !matches!(c, '\'' | '"' | '$' | '`');
        let text = self.take_while(literal);
        if ends_word(self.peek()) {
            return Node::Bare(text);
        }
        let mut pieces = self.pieces();
        pieces.text.push_str(text);
        loop {
            match self.peek() {
                Some('\'' | '"') => self.quoted(&mut pieces),
                _ if self.expansion(&mut pieces) => {}
                _ => return pieces.finish(true),
            }
            pieces.text.push_str(self.take_while(literal));
        }
    }
}
