//! Pipelines, commands and their arguments.

use bumpalo::collections::Vec;

use super::{Argument, Command, Node, Parser, Redirect, ends_word, is_name};

impl<'a> Parser<'a> {
    /// Pipelines joined by `&&` and `||`, or an assignment.
    pub(super) fn chain(&mut self) -> Node<'a> {
        let first = self.pipeline();
        let rest = self.many(|this| {
            let and = this.eat_joint("&&");
            (and || this.eat_joint("||")).then(|| (and, this.pipeline()))
        });
        if rest.is_empty() { first } else { Node::Chain(self.keep(first), rest) }
    }

    fn pipeline(&mut self) -> Node<'a> {
        match self.series(Self::element, Self::eat_pipe) {
            [only] => *only,
            elements => Node::Pipeline(elements),
        }
    }

    /// A pipe may also start the next line.
    fn eat_pipe(&mut self) -> bool {
        self.skip_spaces();
        self.eat_if(|this| {
            this.skip_lines();
            !this.rest().starts_with("||") && this.eat_joint("|")
        })
    }

    fn element(&mut self) -> Node<'a> {
        if !self.at_expression() {
            return self.command();
        }
        let expression = self.expression(true);
        self.skip_spaces();
        if let Some(operator) = self.assignment_operator() {
            self.skip_lines();
            let value = self.nested(Self::statement);
            return Node::Assign { target: self.keep(expression), operator, value: self.keep(value) };
        }
        let mut redirects = self.list();
        while self.redirect(&mut redirects) {
            self.skip_spaces();
        }
        if redirects.is_empty() {
            expression
        } else {
            Node::Redirected(self.keep(expression), redirects.into_bump_slice())
        }
    }

    fn command(&mut self) -> Node<'a> {
        let start = self.at;
        let sourced = matches!(self.second(), Some(' ' | '$' | '"' | '\'' | '(' | '{')) && self.eat_char('.');
        if sourced || self.eat_char('&') {
            self.skip_spaces();
        }
        if self.at_command_end() {
            return self.missing();
        }
        let name = self.argument_value();
        let (mut arguments, mut redirects) = (self.list(), self.list());
        let mut end = self.at;
        loop {
            self.skip_spaces();
            if self.at_command_end() {
                break;
            }
            if self.eat_char(',') {
                self.recovered = true;
            } else if self.eat_char('<') {
                self.recovered = true;
                self.skip_heredoc();
            } else if !self.redirect(&mut redirects) {
                arguments.push(self.argument());
            }
            end = self.at;
        }
        let (arguments, redirects) = (arguments.into_bump_slice(), redirects.into_bump_slice());
        let source = self.source.get(start..end).unwrap_or_default();
        Node::Command(self.keep(Command { name, sourced, arguments, redirects, source }))
    }

    pub(super) fn at_command_end(&self) -> bool {
        matches!(self.peek(), None | Some('\n' | ';' | '|' | '&' | ')' | '}'))
    }

    /// Agents write bash's heredocs here by mistake. PowerShell refuses them, and the body is no code.
    fn skip_heredoc(&mut self) {
        if !self.eat_char('<') {
            return;
        }
        self.take_while(|c| " -'\"".contains(c));
        let delimiter = self.take_while(is_name);
        while !delimiter.is_empty() && self.peek().is_some() {
            self.take_while(|c| c != '\n');
            self.advance();
            if self.take_while(|c| c != '\n').trim() == delimiter {
                return;
            }
        }
    }

    fn redirect(&mut self, redirects: &mut Vec<'a, Redirect<'a>>) -> bool {
        let start = self.at;
        let output = match self.rest().as_bytes() {
            [b'>', ..] | [b'1' | b'*', b'>', ..] => true,
            [b'2'..=b'6', b'>', ..] => false,
            _ => return false,
        };
        self.take_while(|c| c != '>');
        self.at += 1;
        if self.eat("&1") || self.eat("&2") {
            return true;
        }
        let append = self.eat_char('>');
        self.skip_spaces();
        let target = self.argument_value();
        redirects.push(Redirect { output, append, target, source: self.since(start) });
        true
    }

    fn argument(&mut self) -> Argument<'a> {
        let start = self.at;
        match (self.peek(), self.second()) {
            (Some('@'), Some(c)) if is_name(c) => {
                return Argument::Splat(self.variable().unwrap_or_default());
            }
            (Some('-'), Some('-')) if self.eat("--%") && ends_word(self.peek()) => {
                return self.verbatim();
            }
            (Some('-'), Some(c)) if c.is_alphabetic() || c == '_' || c == '?' => {
                let name = self.take_while(|c| !ends_word(Some(c)) && !".[:'\"".contains(c));
                if self.eat_char(':') {
                    self.skip_spaces();
                    return Argument::Named(name, Some(self.argument_list()));
                }
                if !matches!(self.peek(), Some('\'' | '"')) {
                    return Argument::Named(name, None);
                }
            }
            _ => {}
        }
        self.at = start;
        Argument::Value(self.argument_list())
    }

    fn verbatim(&mut self) -> Argument<'a> {
        let start = self.at;
        let mut quoted = false;
        while let Some(c) = self.peek() {
            if c == '\n' || (!quoted && (c == '|' || self.rest().starts_with("&&"))) {
                break;
            }
            quoted ^= c == '"';
            self.advance();
        }
        Argument::Verbatim(self.since(start).trim())
    }

    fn argument_list(&mut self) -> Node<'a> {
        let eat_comma = |this: &mut Self| {
            this.skip_spaces();
            this.eat_joint(",")
        };
        match self.series(Self::argument_value, |this| this.eat_if(eat_comma)) {
            [only] => *only,
            items => Node::List(items),
        }
    }

    /// One value where a bare word is a string.
    pub(super) fn argument_value(&mut self) -> Node<'a> {
        match (self.peek(), self.second()) {
            (Some('(' | '{' | '\'' | '"'), _)
            | (Some('$'), Some('('))
            | (Some('@'), Some('(' | '{' | '\'' | '"')) => self.operand(),
            (Some('$'), _) => {
                let start = self.at;
                let whole = self.variable().is_some()
                    && (ends_word(self.peek()) || matches!(self.peek(), Some('.' | '[' | '=')));
                self.at = start;
                if whole { self.operand() } else { self.word() }
            }
            (next, _) if ends_word(next) => self.missing(),
            _ => self.word(),
        }
    }
}
