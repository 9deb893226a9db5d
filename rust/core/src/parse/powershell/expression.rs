//! Operators, literals, casts and member access.

use super::{Node, Nodes, Parser, Step, ends_word, is_name};
use crate::pattern::matches;

const COMPARISONS: &str = "eq|ne|gt|ge|lt|le|like|notlike|match|notmatch|replace|contains|notcontains|in|notin|split|join|is|isnot|as|shl|shr";

/// How tightly an operator such as `-eq` binds.
fn word_precedence(word: &str) -> Option<u8> {
    let uncased = word.strip_prefix(['i', 'c', 'I', 'C']).unwrap_or(word);
    match () {
        () if matches("and|or|xor", word) => Some(1),
        () if matches("band|bor|bxor", word) => Some(2),
        () if matches(COMPARISONS, word) || matches(COMPARISONS, uncased) => Some(3),
        () if matches("f", word) => Some(7),
        () => None,
    }
}

impl<'a> Parser<'a> {
    /// Whether the statement that starts here is an expression rather than a command.
    pub(super) fn at_expression(&mut self) -> bool {
        let start = self.at;
        let found = match self.peek() {
            Some('$' | '(' | '{' | '[' | '@' | '\'' | '"' | ',' | '!' | '+') => true,
            Some('-') => !self.second().is_some_and(char::is_alphabetic) || self.unary_operator().is_some(),
            _ => self.number().is_some(),
        };
        self.at = start;
        found
    }

    pub(super) fn assignment_operator(&mut self) -> Option<&'a str> {
        let length = match self.rest().as_bytes() {
            [b'=', ..] => 0,
            [b'+' | b'-' | b'*' | b'/' | b'%', b'=', ..] => 1,
            [b'?', b'?', b'=', ..] => 2,
            _ => return None,
        };
        let operator = self.rest().get(..length);
        self.at += length + 1;
        operator
    }

    /// With `commas`, a comma builds a list; without, it ends the expression.
    pub(super) fn expression(&mut self, commas: bool) -> Node<'a> {
        let test = self.binary(1, commas);
        if !self.eat_char('?') {
            return test;
        }
        self.nested(|this| {
            this.skip_lines();
            let then = this.expression(false);
            this.expect(':');
            this.skip_lines();
            let otherwise = this.expression(false);
            Node::If {
                branches: this.keep([(test, &this.keep([then])[..])]),
                otherwise: this.keep([otherwise]),
            }
        })
    }

    fn binary(&mut self, lowest: u8, commas: bool) -> Node<'a> {
        let mut left = self.items(commas);
        let mut run = self.list();
        let mut level = 0;
        loop {
            self.skip_spaces();
            let next =
                self.try_read(|this| this.binary_operator().filter(|&(_, precedence)| precedence >= lowest));
            if !run.is_empty() && next.is_none_or(|(_, precedence)| precedence != level) {
                left =
                    Node::Binary(self.keep(left), std::mem::replace(&mut run, self.list()).into_bump_slice());
            }
            let Some((operator, precedence)) = next else { return left };
            level = precedence;
            self.skip_lines();
            run.push((operator, self.binary(precedence + 1, commas)));
        }
    }

    fn binary_operator(&mut self) -> Option<(&'a str, u8)> {
        let start = self.at;
        match (self.peek()?, self.second()) {
            (_, Some('=')) | ('*', Some('>')) => None,
            ('-', Some(c)) if c.is_alphabetic() => {
                self.advance();
                let word = self.take_while(char::is_alphabetic);
                word_precedence(word).map(|precedence| (word, precedence))
            }
            ('?', Some('?')) if !self.rest().starts_with("??=") && self.eat("??") => Some(("??", 4)),
            ('.', Some('.')) if self.eat("..") => Some(("..", 8)),
            (c @ ('+' | '-' | '*' | '/' | '%'), _) => {
                self.advance();
                Some((self.since(start), if c == '+' || c == '-' { 5 } else { 6 }))
            }
            _ => None,
        }
    }

    fn items(&mut self, commas: bool) -> Node<'a> {
        let first = self.unary();
        self.skip_spaces();
        if !commas || self.peek() != Some(',') {
            return first;
        }
        let mut items = bumpalo::vec![in self.arena; first];
        while self.eat_joint(",") {
            items.push(self.unary());
            self.skip_spaces();
        }
        Node::List(items.into_bump_slice())
    }

    fn unary_operator(&mut self) -> Option<&'a str> {
        let start = self.at;
        match (self.peek()?, self.second()) {
            ('-', Some(c)) if c.is_alphabetic() => {
                return self.try_read(|this| {
                    this.advance();
                    Some(this.take_while(char::is_alphabetic))
                        .filter(|word| matches("not|bnot|join|split|csplit|isplit", word))
                });
            }
            _ if self.eat("++") || self.eat("--") => {}
            ('-' | '+' | '!' | ',', _) => drop(self.advance()),
            _ => return None,
        }
        Some(self.since(start))
    }

    pub(super) fn unary(&mut self) -> Node<'a> {
        if let Some(operator) = self.unary_operator() {
            self.skip_lines();
            let operand = self.nested(Self::unary);
            return Node::Unary(operator, self.keep(operand));
        }
        if self.peek() == Some('[') {
            return self.typed();
        }
        let operand = self.operand();
        let start = self.at;
        if self.eat("++") || self.eat("--") {
            Node::Unary(self.since(start), self.keep(operand))
        } else {
            operand
        }
    }

    /// A type, or a cast or attribute with what it applies to.
    fn typed(&mut self) -> Node<'a> {
        let start = self.at;
        let (name, attribute) = self.type_name();
        if matches!(self.peek(), Some(':' | '.')) {
            return self.steps(Node::Type(name), start);
        }
        if attribute {
            self.skip_lines();
        }
        self.skip_spaces();
        let applies = match self.peek() {
            Some('-') => self.second().is_some_and(|c| c.is_ascii_digit() || c == '$' || c == '('),
            next => next.is_some_and(|c| c.is_ascii_digit() || "$(@'\"[{!".contains(c)),
        };
        if !applies {
            return if attribute { Node::Nothing } else { Node::Type(name) };
        }
        let operand = self.nested(Self::unary);
        Node::Cast(name, self.keep(operand))
    }

    /// The name in `[ ]`, and whether it is an attribute.
    pub(super) fn type_name(&mut self) -> (&'a str, bool) {
        self.at += 1;
        let start = self.at;
        let mut open = 0_usize;
        loop {
            self.take_while(|c| is_name(c) || ".,+`= ".contains(c));
            if self.eat_char('[') {
                open += 1;
            } else if open > 0 && self.eat_char(']') {
                open -= 1;
            } else {
                break;
            }
        }
        let name = self.since(start).trim();
        let attribute = self.peek() == Some('(');
        if attribute {
            self.separated(|this| {
                match this.eat_if(|this| this.take_while(is_name).starts_with(char::is_alphabetic)) {
                    true => this.initial_value().unwrap_or_default(),
                    false => this.expression(false),
                }
            });
        }
        self.expect(']');
        (name, attribute)
    }

    /// The expression after `=`, if that is next.
    pub(super) fn initial_value(&mut self) -> Option<Node<'a>> {
        self.skip_lines();
        self.eat_joint("=").then(|| self.expression(false))
    }

    /// Items between parentheses, separated by commas.
    pub(super) fn separated<T>(&mut self, item: impl Fn(&mut Self) -> T) -> &'a [T] {
        self.at += 1;
        self.nested(|this| {
            let mut items = this.list();
            this.skip_lines();
            while this.peek() != Some(')') {
                items.push(item(this));
                this.skip_lines();
                if !this.eat_joint(",") {
                    break;
                }
            }
            this.expect(')');
            items.into_bump_slice()
        })
    }

    /// A value with its member accesses.
    pub(super) fn operand(&mut self) -> Node<'a> {
        let start = self.at;
        let value = self.primary();
        self.steps(value, start)
    }

    fn primary(&mut self) -> Node<'a> {
        match (self.peek(), self.second()) {
            (Some('('), _) => Node::Group(self.condition()),
            (Some('{'), _) => Node::Block(self.block()),
            (Some('\'' | '"'), _) => self.string(),
            (Some('@'), Some('\'' | '"')) => self.here_string(),
            _ if self.eat("$(") => self.output(false),
            _ if self.eat("@(") => self.output(true),
            _ if self.eat("@{") => self.nested(Self::table),
            (Some('$'), _) => self.variable().map_or_else(|| self.missing(), Node::Variable),
            _ => self.try_read(Self::number).map_or_else(|| self.missing(), Node::Number),
        }
    }

    /// The rest of `$( )` or `@( )`.
    pub(super) fn output(&mut self, array: bool) -> Node<'a> {
        let body = self.nested(|this| this.statements(Some(')')));
        self.expect(')');
        Node::Output { body, array }
    }

    fn number(&mut self) -> Option<&'a str> {
        let start = self.at;
        let digit = |c: char| c.is_ascii_digit();
        if self.eat("0x") || self.eat("0X") || self.eat("0b") {
            self.take_while(|c| c.is_ascii_hexdigit());
        } else {
            self.take_while(digit);
            if self.second().is_some_and(digit) && self.eat_char('.') {
                self.take_while(digit);
            }
            if self.at == start {
                return None;
            }
            if self.second().is_some_and(|c| digit(c) || c == '-' || c == '+')
                && (self.eat_char('e') || self.eat_char('E'))
            {
                self.advance();
                self.take_while(digit);
            }
        }
        let suffix = self.take_while(char::is_alphabetic);
        let ended = ends_word(self.peek())
            || self.rest().starts_with("..")
            || self.peek().is_some_and(|c| "+-*/%]=<>#?:".contains(c));
        (ended && matches("|kb|mb|gb|tb|pb|l|d|u|ul|n|y|uy|s|us", suffix)).then(|| self.since(start))
    }

    fn table(&mut self) -> Node<'a> {
        let mut entries = self.list();
        loop {
            self.skip_separators();
            if self.peek().is_none_or(|c| c == '}') {
                break;
            }
            let key = if self.peek().is_some_and(is_name) {
                Node::Text(self.take_while(|c| is_name(c) || c == '.' || c == '-'))
            } else {
                self.unary()
            };
            self.skip_spaces();
            if !self.eat_joint("=") {
                self.recovered = true;
                break;
            }
            entries.push((key, self.statement()));
        }
        self.expect('}');
        Node::Table(entries.into_bump_slice())
    }

    fn steps(&mut self, value: Node<'a>, start: usize) -> Node<'a> {
        let mut steps = self.list();
        loop {
            if self.eat_joint("[") || self.eat_joint("?[") {
                steps.push(Step::Index(self.nested(|this| this.expression(true))));
                self.expect(']');
                continue;
            }
            let Some(name) = self.try_read(Self::member_name) else { break };
            let arguments: Nodes = match self.peek() {
                Some('(') => self.separated(|this| this.expression(false)),
                Some('{') => {
                    let block = Node::Block(self.block());
                    self.keep([block])
                }
                _ => {
                    steps.push(Step::Member(name));
                    continue;
                }
            };
            steps.push(Step::Call { name, arguments, source: self.since(start) });
        }
        if steps.is_empty() { value } else { Node::Access(self.keep(value), steps.into_bump_slice()) }
    }

    fn member_name(&mut self) -> Option<Node<'a>> {
        if !(self.eat_char('.') || self.eat("::") || self.eat("?.")) {
            return None;
        }
        if self.peek() == Some('\n') {
            self.skip_lines();
        }
        match self.peek() {
            Some('$' | '(' | '\'' | '"') => Some(self.primary()),
            Some(c) if is_name(c) => Some(Node::Text(self.take_while(is_name))),
            _ => None,
        }
    }
}
