//! Words: quoting, parameters and substitutions.

use std::borrow::Cow;

use bumpalo::collections::Vec;

use super::Parser;
use super::tree::{Parameter, Part, Parts, Substitution};
use crate::text::{is_name_byte, unescaped};

/// Where a word stands, which decides what ends it and which quotes count.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Word,
    Double,
    Heredoc,
    /// Inside `${...}`; a pattern also ends at `/`.
    Braces {
        in_double: bool,
        pattern: bool,
    },
    /// Up to the bracket that closes one already open.
    Bracketed {
        open: u8,
        close: u8,
    },
}

const PARENTHESES: Context = Context::Bracketed { open: b'(', close: b')' };
const OPERATORS: [&str; 20] = [
    ":-", ":=", ":?", ":+", "##", "%%", "//", "^^", ",,", "-", "=", "?", "+", "#", "%", "/", "^", ",", ":",
    "@",
];

/// The bytes that mean nothing more than themselves in an unquoted word.
const IS_PLAIN: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = !ends_word(byte as u8) && !matches!(byte as u8, b'\\' | b'$' | b'`' | b'"' | b'\'');
        byte += 1;
    }
    table
};

pub(super) const fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

impl Context {
    fn is_quoted(self) -> bool {
        matches!(self, Context::Double | Context::Heredoc | Context::Braces { in_double: true, .. })
    }
}

impl<'a> Parser<'a> {
    pub(super) fn word(&mut self) -> Option<Parts<'a>> {
        let start = self.at;
        let word = self.parts(Context::Word);
        (self.at > start).then_some(word)
    }

    pub(super) fn parts(&mut self, context: Context) -> Parts<'a> {
        let mut parts = Vec::new_in(self.arena);
        let mut open_brackets = 0usize;
        loop {
            let text = self.plain_text(context);
            if !text.is_empty() {
                parts.reserve_exact(usize::from(parts.is_empty()));
                parts.push(if matches!(context, Context::Double | Context::Heredoc) {
                    Part::Quoted(text)
                } else {
                    Part::Bare(text)
                });
            }
            let Some(byte) = self.peek() else { break };
            let part = match (byte, context) {
                (b'\\', _) if self.eat("\\\n") => continue,
                (b'\\', _) => self.escape(context),
                (b'$', _) => self.dollar(context),
                (b'`', _) => self.backticks(context),
                (b'"', Context::Double) => break,
                (b'"', _) => self.double_quoted(),
                (b'\'', _) => self.single_quoted(),
                (b'<' | b'>', Context::Word) if self.peek_at(1) == Some(b'(') => {
                    self.at += 2;
                    Part::Process { list: self.substitution(")"), reads: byte == b'>' }
                }
                (b'(', Context::Word) => match self.parenthesis_in_word(&mut parts) {
                    Some(part) => part,
                    None => break,
                },
                (_, Context::Bracketed { open, .. }) if byte == open || open_brackets > 0 => {
                    open_brackets = if byte == open { open_brackets + 1 } else { open_brackets - 1 };
                    self.literal(1)
                }
                _ => break,
            };
            parts.push(part);
        }
        parts.into_bump_slice()
    }

    fn plain_text(&mut self, context: Context) -> &'a str {
        let expands = |byte| matches!(byte, b'\\' | b'$' | b'`' | b'"');
        match context {
            Context::Word => self.take_while(|byte| IS_PLAIN[usize::from(byte)]),
            Context::Double => self.take_while(|byte| !expands(byte)),
            Context::Heredoc => {
                let rest = self.rest().as_bytes();
                self.take(crate::search::position(rest, *b"\\$`").unwrap_or(rest.len()))
            }
            Context::Braces { in_double, pattern } => self.take_while(|byte| {
                !(expands(byte) || byte == b'}' || byte == b'\'' && !in_double || byte == b'/' && pattern)
            }),
            Context::Bracketed { open, close } => {
                self.take_while(|byte| !(expands(byte) || [b'\'', open, close].contains(&byte)))
            }
        }
    }

    fn literal(&mut self, length: usize) -> Part<'a> {
        Part::Quoted(self.take(length))
    }

    fn escape(&mut self, context: Context) -> Part<'a> {
        let Some(next) = self.rest()[1..].chars().next() else { return self.literal(1) };
        let escapes = match context {
            Context::Double => matches!(next, '$' | '`' | '\\' | '"'),
            Context::Heredoc => matches!(next, '$' | '`' | '\\'),
            _ => true,
        };
        self.at += usize::from(escapes);
        self.literal(if escapes { next.len_utf8() } else { 1 })
    }

    fn single_quoted(&mut self) -> Part<'a> {
        self.at += 1;
        let rest = self.rest();
        let part = self.literal(rest.find('\'').unwrap_or(rest.len()));
        self.expect("'");
        part
    }

    fn double_quoted(&mut self) -> Part<'a> {
        self.at += 1;
        let inner = self.parts(Context::Double);
        self.expect("\"");
        match *inner {
            [] => Part::Quoted(""),
            [only @ Part::Quoted(_)] => only,
            _ => Part::Double(inner),
        }
    }

    /// The text up to an unescaped `closer`.
    fn escaped_until(&mut self, closer: &str) -> &'a str {
        let start = self.at;
        loop {
            self.take_while(|byte| byte != b'\\' && byte != closer.as_bytes()[0]);
            if !self.eat("\\") {
                break;
            }
            self.advance();
        }
        let text = self.since(start);
        self.expect(closer);
        text
    }

    fn backticks(&mut self, context: Context) -> Part<'a> {
        let start = self.at;
        self.at += 1;
        let mut text = self.escaped_until("`");
        if text.contains('\\') {
            let escapable = if context == Context::Double { "$`\\\"" } else { "$`\\" };
            let (mut slices, mut from) = (std::vec::Vec::new(), 0);
            for (at, _) in text.match_indices('\\') {
                let is_escaped = at == from && from > 0;
                if !is_escaped && text[at + 1..].starts_with(|next| escapable.contains(next)) {
                    slices.push(&text[from..at]);
                    from = at + 1;
                }
            }
            slices.push(&text[from..]);
            text = self.joined(&slices);
        }
        // bash parses this text only when it runs it, so a fault in it is no fault of the command around it.
        let recovered = self.recovered;
        let list = self.parse_apart(text, Self::script);
        self.recovered = recovered;
        self.substituted(list, start)
    }

    fn substituted(&self, list: super::List<'a>, start: usize) -> Part<'a> {
        Part::Substitution(self.arena.alloc(Substitution { list, source: self.since(start) }))
    }

    /// The heredocs of the line around a substitution start after that line, not inside it.
    fn substitution(&mut self, closer: &str) -> super::List<'a> {
        let mut outer = std::mem::replace(&mut self.state.heredocs, Vec::new_in(self.arena));
        let list = self.nested(|parser| parser.list_until(Some(closer)));
        outer.append(&mut self.state.heredocs);
        self.state.heredocs = outer;
        list
    }

    fn dollar(&mut self, context: Context) -> Part<'a> {
        let start = self.at;
        self.at += 1;
        let name = match self.peek() {
            Some(b'(') => {
                return self.arithmetic().map(Part::Arithmetic).unwrap_or_else(|| {
                    self.eat("(");
                    let list = self.substitution(")");
                    self.substituted(list, start)
                });
            }
            Some(b'[') if !context.is_quoted() => {
                return Part::Arithmetic(self.subscript().unwrap_or_default());
            }
            Some(b'{') if self.eat("{ ") || self.eat("{|") => {
                let list = self.substitution("}");
                return self.substituted(list, start);
            }
            Some(b'{') => return self.nested(|parser| parser.braced_parameter(context.is_quoted())),
            Some(b'\'') if !context.is_quoted() => {
                self.at += 1;
                let text = match unescaped(self.escaped_until("'")) {
                    Cow::Borrowed(text) => text,
                    Cow::Owned(text) => self.arena.alloc_str(&text),
                };
                return Part::Quoted(text.split('\0').next().unwrap_or_default());
            }
            Some(b'"') if !context.is_quoted() => return self.double_quoted(),
            Some(b'0'..=b'9') => self.take(1),
            _ => self.parameter_name(),
        };
        if name.is_empty() {
            return Part::Quoted("$");
        }
        Part::Parameter(self.arena.alloc(Parameter {
            source: self.since(start),
            name,
            ..Parameter::default()
        }))
    }

    fn parameter_name(&mut self) -> &'a str {
        if self.peek().is_some_and(|byte| b"@*#?$!-".contains(&byte)) {
            return self.take(1);
        }
        self.take_while(is_name_byte)
    }

    fn braced_parameter(&mut self, in_double: bool) -> Part<'a> {
        let start = self.at - 1;
        self.eat("{");
        let mut parameter = Parameter::default();
        if self.eat("(") {
            self.take_while(|byte| byte != b')' && byte != b'}');
            self.eat(")");
            parameter.prefix = Some(b'=');
        } else if matches!(self.peek(), Some(b'#' | b'!' | b'=' | b'~')) && self.peek_at(1) != Some(b'}') {
            parameter.prefix = self.peek();
            self.at += 1;
        }
        if !self.rest().starts_with("${") && !self.rest().starts_with("$(") {
            parameter.name = self.parameter_name();
        }
        parameter.index = self.subscript();
        parameter.operator = OPERATORS.into_iter().find(|operator| self.eat(operator)).unwrap_or_default();
        let pattern = parameter.operator.starts_with('/');
        let in_double = in_double && !parameter.operator.starts_with(['/', '#', '%']);
        parameter.argument = self.parts(Context::Braces { in_double, pattern });
        if self.eat("/") {
            parameter.replacement = self.parts(Context::Braces { in_double, pattern: false });
        }
        self.expect("}");
        parameter.source = self.since(start);
        Part::Parameter(self.arena.alloc(parameter))
    }

    pub(super) fn subscript(&mut self) -> Option<Parts<'a>> {
        self.eat("[").then(|| {
            let index = self.nested(|parser| parser.parts(Context::Bracketed { open: b'[', close: b']' }));
            self.expect("]");
            index
        })
    }

    /// `((...))`. Text such as `((a); b)` is two subshells instead.
    pub(super) fn arithmetic(&mut self) -> Option<Parts<'a>> {
        let inside = self.rest().strip_prefix("((")?;
        let mut depth = 0isize;
        let end = inside.bytes().position(|byte| {
            depth += isize::from(byte == b'(') - isize::from(byte == b')');
            depth < 0
        });
        match self.state.lookahead.checked_sub(end.unwrap_or(inside.len())) {
            Some(left) => self.state.lookahead = left,
            None => self.give_up(),
        }
        if self.too_deep || !inside[end?..].starts_with("))") {
            return None;
        }
        self.at += 2;
        let expression = self.nested(|parser| parser.parts(PARENTHESES));
        self.expect("))");
        Some(expression)
    }

    pub(super) fn array(&mut self) -> Part<'a> {
        Part::Array(self.nested(Self::parenthesised_words))
    }

    pub(super) fn parenthesised_words(&mut self) -> &'a [Parts<'a>] {
        self.eat("(");
        let words = self.many(|this| {
            this.skip_lines();
            this.word()
        });
        self.expect(")");
        words
    }

    /// A `(` that belongs to the word before it: `a=(`, `!(`, and zsh's `=(` and `*(.)`.
    fn parenthesis_in_word(&mut self, parts: &mut Vec<'a, Part<'a>>) -> Option<Part<'a>> {
        let Some(Part::Bare(before)) = parts.last_mut() else { return None };
        if *before == "=" {
            parts.pop();
            self.at += 1;
            return Some(Part::Process { list: self.substitution(")"), reads: false });
        }
        if before.ends_with('=') {
            return Some(self.array());
        }
        let operator = before.ends_with(['?', '*', '+', '@', '!']);
        if !operator && !before.contains('*') || self.at_empty_parentheses() {
            return None;
        }
        *before = &before[..before.len() - usize::from(operator)];
        self.at += 1;
        let inner = self.nested(|parser| parser.parts(PARENTHESES));
        self.expect(")");
        Some(Part::GlobGroup { operator, inner })
    }
}
