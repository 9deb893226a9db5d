//! A parser for cmd's command lines and batch files.
//!
//! cmd expands `%VAR%` in a whole statement before it parses it, and each command splits its own
//! arguments. So a command is kept as text, without carets and redirections, and a statement keeps
//! its source: the evaluator expands one that holds `%` and parses it again.

use bumpalo::Bump;
use bumpalo::collections::{String, Vec};

use super::{Cursor, Parsed};
use crate::limits::NESTING;

pub type Statements<'a> = &'a [(Node<'a>, &'a str)];

#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Label(&'a str),
    Command {
        text: &'a str,
        redirects: &'a [Redirect<'a>],
        source: &'a str,
    },
    Group {
        body: &'a [Node<'a>],
        redirects: &'a [Redirect<'a>],
    },
    Pipeline(&'a [Node<'a>]),
    /// The first part's joint is `Always`.
    Chain(&'a [(Joint, Node<'a>)]),
    If {
        test: Test<'a>,
        negated: bool,
        then: &'a Node<'a>,
        otherwise: Option<&'a Node<'a>>,
    },
    For(&'a For<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    Always,
    And,
    Or,
}

#[derive(Clone, Copy, Debug)]
pub enum Test<'a> {
    Equal { left: &'a str, right: &'a str, any_case: bool },
    Defined(&'a str),
    Other,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Walk<'a> {
    /// `/r`, with the folder to start from, which may be empty.
    pub beneath: Option<&'a str>,
    /// `/f`, with its options.
    pub lines: Option<&'a str>,
    /// `/l`
    pub numbers: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct For<'a> {
    pub walk: Walk<'a>,
    pub variable: char,
    pub set: &'a str,
    pub body: Node<'a>,
    pub source: &'a str,
}

/// A redirection to or from a file. Those that join two streams are left out.
#[derive(Clone, Copy, Debug)]
pub struct Redirect<'a> {
    pub stream: u8,
    pub append: bool,
    pub target: &'a str,
}

pub fn parse<'a>(arena: &'a Bump, source: &'a str) -> Parsed<Statements<'a>> {
    let mut parser = Parser::start(arena, source, Cmd { groups: 0 });
    parser.eat("\u{feff}");
    let statements = parser.many(|parser| {
        parser.skip(" \t,;=\r\n")?;
        let start = parser.at;
        Some((parser.line(), parser.since(start).trim_end()))
    });
    parser.finish(statements)
}

/// What separates words, for cmd itself and for its built-in commands.
pub const DELIMITERS: &str = " \t,;=\r";

const NOTHING: Node = Node::Group { body: &[], redirects: &[] };

type Parser<'a> = Cursor<'a, Cmd>;

struct Cmd {
    /// Open parentheses. Outside them `)` is an ordinary character.
    groups: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn eat_any_case(&mut self, text: &str) -> bool {
        let found = self.rest().get(..text.len()).is_some_and(|next| next.eq_ignore_ascii_case(text));
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Skips these characters, and gives the next one.
    fn skip(&mut self, characters: &str) -> Option<char> {
        self.at = self.source.len() - self.rest().trim_start_matches(|c| characters.contains(c)).len();
        self.peek()
    }

    fn rest_of_line(&mut self) -> &'a str {
        self.take(self.rest().find('\n').unwrap_or(self.rest().len()))
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.eat_if(|this| {
            this.skip(DELIMITERS);
            this.eat_any_case(keyword)
                && this.peek().is_none_or(|c| DELIMITERS.contains(c) || "(/\"\n".contains(c))
        })
    }

    /// A label, or commands up to the end of the line.
    fn line(&mut self) -> Node<'a> {
        if self.eat(":") {
            return Node::Label(self.rest_of_line().split_whitespace().next().unwrap_or_default());
        }
        if self.state.groups == 0 && self.eat(")") {
            self.rest_of_line();
            return NOTHING;
        }
        self.chain()
    }

    fn chain(&mut self) -> Node<'a> {
        if self.depth > NESTING {
            self.give_up();
            return NOTHING;
        }
        self.depth += 1;
        let mut parts = bumpalo::vec![in self.arena; (Joint::Always, self.pipeline())];
        while let Some((_, joint)) = [("&&", Joint::And), ("||", Joint::Or), ("&", Joint::Always)]
            .into_iter()
            .find(|(text, _)| self.eat(text))
        {
            parts.push((joint, self.pipeline()));
        }
        self.depth -= 1;
        match parts.into_bump_slice() {
            [(_, only)] => *only,
            parts => Node::Chain(parts),
        }
    }

    fn pipeline(&mut self) -> Node<'a> {
        match self.series(Self::unit, |this| !this.rest().starts_with("||") && this.eat("|")) {
            [only] => *only,
            stages => Node::Pipeline(stages),
        }
    }

    fn unit(&mut self) -> Node<'a> {
        let mut redirects = Vec::new_in(self.arena);
        self.skip(" \t,;=\r@");
        let start = self.at;
        while self.redirect(&mut redirects) {
            self.skip(DELIMITERS);
        }
        if self.eat("(") {
            return self.group(redirects);
        }
        if self.eat_keyword("rem") || self.eat("::") {
            self.rest_of_line();
            return NOTHING;
        }
        if self.eat_keyword("if") {
            return self.condition();
        }
        if self.eat_keyword("for") {
            return self.repetition(start);
        }
        let mut text = String::new_in(self.arena);
        loop {
            self.text(&mut text, " \t");
            if let Some(space @ (' ' | '\t')) = self.peek() {
                text.push(space);
                self.at += 1;
            } else if !matches!(self.peek(), Some('<' | '>')) {
                break;
            }
            while self.redirect(&mut redirects) {}
        }
        Node::Command {
            text: text.into_bump_str(),
            redirects: redirects.into_bump_slice(),
            source: self.since(start).trim_end(),
        }
    }

    fn group(&mut self, mut redirects: Vec<'a, Redirect<'a>>) -> Node<'a> {
        self.state.groups += 1;
        let body = self.many(|this| (this.skip(" \t,;=\r\n")? != ')').then(|| this.line()));
        self.state.groups -= 1;
        self.recovered |= !self.eat(")");
        while self.skip(DELIMITERS).is_some() && self.redirect(&mut redirects) {}
        Node::Group { body, redirects: redirects.into_bump_slice() }
    }

    /// Copies text up to an operator or one of `stops`, keeping quotes and dropping carets.
    fn text(&mut self, text: &mut String<'a>, stops: &str) {
        let mut quoted = false;
        while let Some(c) = self.peek() {
            if c == '\n'
                || (!quoted
                    && ("&|<>".contains(c) || stops.contains(c) || (c == ')' && self.state.groups > 0)))
            {
                return;
            }
            self.advance();
            quoted ^= c == '"';
            if c == '^' && !quoted {
                let _continues = self.eat("\r\n") || self.eat("\n");
                text.extend(self.advance());
            } else if c != '\r' {
                text.push(c);
            }
        }
    }

    fn word(&mut self) -> &'a str {
        let mut text = String::new_in(self.arena);
        self.skip(DELIMITERS);
        self.text(&mut text, DELIMITERS);
        text.into_bump_str()
    }

    fn redirect(&mut self, redirects: &mut Vec<'a, Redirect<'a>>) -> bool {
        let (stream, length) = match self.rest().as_bytes() {
            [b'<', ..] => (0, 1),
            [b'>', ..] => (1, 1),
            [digit @ b'0'..=b'9', b'<' | b'>', ..] => (digit - b'0', 2),
            _ => return false,
        };
        self.at += length;
        let append = self.eat(">");
        if self.eat("&") {
            self.skip("0123456789");
        } else {
            let target = self.word();
            self.recovered |= target.is_empty();
            redirects.push(Redirect { stream, append, target });
        }
        true
    }

    fn condition(&mut self) -> Node<'a> {
        let any_case = self.eat_keyword("/i");
        let mut negated = self.eat_keyword("not");
        let left = self.word();
        let test = if left.eq_ignore_ascii_case("defined") {
            Test::Defined(self.word())
        } else if ["exist", "errorlevel", "cmdextversion"].iter().any(|word| word.eq_ignore_ascii_case(left))
        {
            self.word();
            Test::Other
        } else {
            self.skip(" \t");
            let operator = if self.eat("==") { "equ" } else { self.word() };
            let right = self.word();
            let differs = operator.eq_ignore_ascii_case("neq");
            negated ^= differs;
            if differs || operator.eq_ignore_ascii_case("equ") {
                Test::Equal { left, right, any_case }
            } else {
                Test::Other
            }
        };
        let then = &*self.arena.alloc(self.chain());
        let otherwise = self.eat_keyword("else").then(|| &*self.arena.alloc(self.chain()));
        Node::If { test, negated, then, otherwise }
    }

    fn repetition(&mut self, start: usize) -> Node<'a> {
        let mut walk = Walk::default();
        let variable = loop {
            self.skip(DELIMITERS);
            if self.eat_any_case("/d") {
                // A glob stands for folders and files alike.
            } else if self.eat_any_case("/l") {
                walk.numbers = true;
            } else if self.eat_any_case("/r") {
                walk.beneath = Some("");
            } else if self.eat_any_case("/f") {
                walk.lines = Some("");
            } else {
                let word = self.word();
                if word.is_empty() || self.eat_keyword("in") {
                    break word.strip_prefix('%').and_then(|name| name.chars().next_back());
                }
                *(if walk.lines.is_some() { &mut walk.lines } else { &mut walk.beneath }) = Some(word);
            }
        };
        self.skip(DELIMITERS);
        let mut set = String::new_in(self.arena);
        let opened = self.eat("(");
        while opened && self.peek().is_some_and(|c| c != ')') {
            self.text(&mut set, ")");
            if self.peek() != Some(')') {
                set.extend(self.advance().map(|c| if c == '\n' { ' ' } else { c }));
            }
        }
        self.recovered |= !(self.eat(")") && self.eat_keyword("do")) || variable.is_none();
        let source = self.since(start).trim_end();
        let body = self.chain();
        let (variable, set) = (variable.unwrap_or('%'), set.into_bump_str());
        Node::For(self.arena.alloc(For { walk, variable, set, body, source }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(node: &Node) -> std::string::String {
        let all = |nodes: &[Node], joint| nodes.iter().map(show).collect::<std::vec::Vec<_>>().join(joint);
        let files = |redirects: &[Redirect]| {
            redirects.iter().map(|r| format!("{}>{}", r.stream, r.target)).collect::<std::string::String>()
        };
        match node {
            Node::Label(name) => format!(":{name}"),
            Node::Command { text, redirects, .. } => format!("[{}]{}", text.trim(), files(redirects)),
            Node::Group { body, redirects } => format!("({}){}", all(body, " "), files(redirects)),
            Node::Pipeline(stages) => all(stages, "|"),
            Node::Chain(parts) => {
                parts.iter().map(|(joint, part)| format!("{joint:?}{}", show(part))).collect()
            }
            Node::If { then, otherwise, .. } => {
                format!("if{}{}", show(then), otherwise.map(show).unwrap_or_default())
            }
            Node::For(each) => format!("for {} <{}> {}", each.variable, each.set, show(&each.body)),
        }
    }

    #[test]
    fn statements() {
        for (source, expected) in [
            ("@a b&&c||d & e", "Always[a b]And[c]Or[d]Always[e]"),
            ("r^d a^&b \"c&^d\" | e", "[rd a&b \"c&^d\"]|[e]"),
            ("a ^\r\nb\r\nc", "[a b];[c]"),
            (">x a 2>nul b2>>\"y z\" 2>&1", "[a  b2]1>x2>nul1>\"y z\""),
            ("echo (a) b", "[echo (a) b]"),
            ("(a\nb) >x", "([a] [b])1>x"),
            ("IF not exist \"a b\" (c) ELSE (d)", "if([c])([d])"),
            ("if /i \"%a%\"==\"b\" c & d", "ifAlways[c]Always[d]"),
            ("if %a% GEQ 2 c", "if[c]"),
            ("for /d /r . %%d in (a b) do @c %%d", "for d <a b> [c %%d]"),
            ("for /f \"delims=\" %i in ('a ^| b') do (c)", "for i <'a | b'> ([c])"),
            ("rem a & b\n:: c & d\n:e f\nformat g", "();::;:e;[format g]"),
        ] {
            let arena = Bump::new();
            let script = parse(&arena, source);
            let shown: std::vec::Vec<_> = script.tree.iter().map(|(node, _)| show(node)).collect();
            assert_eq!((shown.join(";").as_str(), script.recovered), (expected, false), "{source}");
        }
    }

    #[test]
    fn errors_are_passed_over() {
        for source in ["(a", "a >", "for a do b", "for %a in (b"] {
            assert!(parse(&Bump::new(), source).recovered, "{source}");
        }
    }

    #[test]
    fn nesting_is_bounded() {
        for opening in ["(", "if a==b ", "for %a in (b) do "] {
            assert!(parse(&Bump::new(), &opening.repeat(5000)).too_deep, "{opening}");
            assert!(!parse(&Bump::new(), &opening.repeat(190)).too_deep, "{opening}");
        }
    }
}
