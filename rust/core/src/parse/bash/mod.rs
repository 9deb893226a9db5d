//! The bash tokeniser, with the common forms of zsh.
//!
//! It never backtracks and never gives up: bash runs the lines before a syntax error, and another shell may
//! accept what bash does not, so whatever is unexpected is stepped over and noted in `recovered`.

mod compound;
mod loose;
mod redirect;
pub mod tree;
mod word;

use bumpalo::Bump;
use bumpalo::collections::Vec;

pub use self::loose::LooseWord;
use self::redirect::PendingHeredoc;
use self::tree::{Assignment, Command, Connector, Kind, List, Part, Pipeline, Statement};
use self::word::{Context, ends_word};
use super::Cursor;
use crate::limits::NESTING;
use crate::origins::Origins;
use crate::text::is_name_byte;

const CLOSERS: [&str; 8] = ["then", "else", "elif", "fi", "do", "done", "esac", "}"];

pub type Parser<'a> = Cursor<'a, Bash<'a>>;

pub struct Bash<'a> {
    origins: &'a Origins,
    heredocs: Vec<'a, PendingHeredoc<'a>>,
    /// Bytes left for looking ahead, which keeps the whole parse linear.
    lookahead: usize,
}

impl<'a> Parser<'a> {
    /// `depth` is how deeply `source` itself is nested.
    pub fn new(arena: &'a Bump, origins: &'a Origins, source: &'a str, depth: usize) -> Self {
        let lookahead = 8 * source.len() + NESTING * NESTING * 8;
        let state = Bash { origins, heredocs: Vec::new_in(arena), lookahead };
        Parser { depth, ..Parser::start(arena, source, state) }
    }

    pub fn script(&mut self) -> List<'a> {
        self.list_until(None)
    }

    fn peek(&self) -> Option<u8> {
        self.peek_at(0)
    }

    fn peek_at(&self, ahead: usize) -> Option<u8> {
        self.source.as_bytes().get(self.at + ahead).copied()
    }

    /// Slices of the source as one text.
    fn joined(&self, slices: &[&str]) -> &'a str {
        let text = self.arena.alloc_str(&slices.concat());
        self.state.origins.note(text, slices.iter().map(|&slice| (slice.len(), slice)));
        text
    }

    fn expect(&mut self, text: &str) {
        self.recovered |= !self.eat(text);
    }

    /// `test` must treat all bytes outside ASCII alike.
    fn take_while(&mut self, test: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        self.take(rest.bytes().position(|byte| !test(byte)).unwrap_or(rest.len()))
    }

    /// The word ahead, if it is short enough to be a reserved one.
    fn keyword(&self) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().take(10).position(ends_word).unwrap_or(rest.len());
        if length < 10 { &rest[..length] } else { "" }
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.keyword() == keyword && self.eat(keyword)
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(b'\\') if self.eat("\\\n") || self.eat("\\\r\n") => {}
                Some(b'#') => _ = self.take_while(|byte| byte != b'\n'),
                _ => return,
            }
        }
    }

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs();
            self.skip_blanks();
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        if self.depth > NESTING {
            self.give_up();
        }
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Parses other text, such as the inside of backticks.
    fn parse_apart<T>(&mut self, source: &'a str, parse: impl FnOnce(&mut Self) -> T) -> T {
        let mut inner = Parser::new(self.arena, self.state.origins, source, self.depth);
        let parsed = inner.nested(parse);
        self.recovered |= inner.recovered;
        if inner.too_deep {
            self.give_up();
        }
        parsed
    }

    /// Statements up to `closer` or the end, stepping over whatever else would close a list.
    fn list_until(&mut self, closer: Option<&str>) -> List<'a> {
        let mut statements = Vec::new_in(self.arena);
        loop {
            statements.extend(std::iter::from_fn(|| self.next_statement()));
            if closer.is_some_and(|closer| self.eat(closer)) {
                break;
            }
            if self.peek().is_none() {
                self.recovered |= closer.is_some();
                break;
            }
            self.recovered = true;
            self.at += self.keyword().len().max(1);
        }
        statements.into_bump_slice()
    }

    fn list(&mut self) -> List<'a> {
        self.many(Self::next_statement)
    }

    /// The next statement of a list, unless the list ends here.
    fn next_statement(&mut self) -> Option<Statement<'a>> {
        loop {
            self.skip_lines();
            match (self.peek(), self.peek_at(1)) {
                (None | Some(b')'), _) | (Some(b';'), Some(b';' | b'&')) => return None,
                (Some(b'&'), Some(b'>')) => return Some(self.statement()),
                (Some(b';' | b'&' | b'|'), _) => {
                    self.recovered = true;
                    self.at += 1;
                }
                _ if CLOSERS.contains(&self.keyword()) => return None,
                _ => return Some(self.statement()),
            }
        }
    }

    fn statement(&mut self) -> Statement<'a> {
        let first = self.pipeline();
        let rest = self.many(|this| {
            let connector =
                if this.eat("&&") { Connector::And } else { this.eat("||").then_some(Connector::Or)? };
            this.skip_lines();
            Some((connector, this.pipeline()))
        });
        let background = self.eat("&|") || self.eat("&");
        if self.peek() == Some(b';') && !matches!(self.peek_at(1), Some(b';' | b'&')) {
            self.at += 1;
        }
        Statement { first, rest, background }
    }

    fn pipeline(&mut self) -> Pipeline<'a> {
        let mut negated = false;
        loop {
            self.skip_blanks();
            match self.keyword() {
                "!" => negated ^= self.eat("!"),
                // With an option it is the program of that name, which the packs describe.
                "time" if !self.rest()[4..].trim_start_matches(' ').starts_with('-') => self.at += 4,
                _ => break,
            }
        }
        let eat_pipe = |this: &mut Self| this.peek_at(1) != Some(b'|') && (this.eat("|&") || this.eat("|"));
        let commands = self.series(Self::command, |this| eat_pipe(this).then(|| this.skip_lines()).is_some());
        Pipeline { negated, commands }
    }

    fn command(&mut self) -> Command<'a> {
        let start = self.at;
        let Some(kind) = self.compound() else { return self.simple_command() };
        let redirects = self.many(|this| {
            this.skip_blanks();
            this.redirect()
        });
        Command { kind, redirects, text: self.since(start).trim_end() }
    }

    fn simple_command(&mut self) -> Command<'a> {
        let (start, mut end) = (self.at, self.at);
        let mut assignments = Vec::new_in(self.arena);
        let mut words = Vec::new_in(self.arena);
        let mut redirects = Vec::new_in(self.arena);
        loop {
            if let Some(redirect) = self.redirect() {
                redirects.push(redirect);
            } else if let Some(assignment) = words.is_empty().then(|| self.assignment()).flatten() {
                assignments.push(assignment);
            } else if let Some(word) = self.word() {
                words.push(word);
            } else if let ([[Part::Bare(name)]], true) = (&words[..], self.eat_empty_parentheses()) {
                let kind = self.function_body(name);
                return Command { kind, redirects: &[], text: self.since(start) };
            } else {
                break;
            }
            end = self.at;
            self.skip_blanks();
        }
        self.recovered |= start == end || self.peek() == Some(b'(');
        Command {
            kind: Kind::Simple { assignments: assignments.into_bump_slice(), words: words.into_bump_slice() },
            redirects: redirects.into_bump_slice(),
            text: &self.source[start..end],
        }
    }

    fn assignment(&mut self) -> Option<Assignment<'a>> {
        let rest = self.rest();
        let (name, after) = rest.split_at(rest.bytes().position(|byte| !is_name_byte(byte))?);
        let operator = match after.strip_prefix('[') {
            Some(index) => &index[index.bytes().take(256).position(|byte| byte == b']')? + 1..],
            None => after,
        };
        let assigns = operator.starts_with('=') || operator.starts_with("+=");
        if !assigns || !name.starts_with(|c: char| !c.is_ascii_digit()) {
            return None;
        }
        self.at += name.len();
        let index = self.subscript();
        let appends = self.eat("+");
        self.eat("=");
        let value = match self.peek() {
            Some(b'(') => std::slice::from_ref(self.arena.alloc(self.array())),
            _ => self.parts(Context::Word),
        };
        Some(Assignment { name, index, appends, value })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(source: &str) -> (bool, bool) {
        let (arena, origins) = (Bump::new(), Origins::default());
        let mut parser = Parser::new(&arena, &origins, source, 0);
        parser.script();
        (parser.recovered, parser.too_deep)
    }

    #[test]
    fn valid_bash_needs_no_recovery() {
        for source in [
            "a | b |& c && ! d || e & f",
            "if a; then b; elif c; then d; else e; fi >x 2>&1",
            "for ((i=0;i<3;i++)); do a; done; for x; do b; done; while :; do c; done <f",
            "case $x in (a|b) c;; *) d;& e) ;;& esac",
            "f() { a; }; function g { b; }; function h() ( c )",
            "[[ $a =~ ^(b|c)$ && (-n $d || $e < f) ]]",
            "echo $(( (1+2) )) $( (a) ) $((a) ) $[1] ${a:-${b#}} \"${c//\\//_}\" ${#d[@]}",
            "x=(a 'b c' # note\n [3]=d) y[$i]+=e; declare -a z=(1 2)",
            "cat <<A <<-'B' | c\n$(d)\nA\n\t`\n\tB\ne",
            "x=\"$(cat <<'E'\n)'\nE\n)\"; y=$(case a in a) b;; esac)",
            "diff <(a) >(b) {fd}>c 3<>d &>>e <<<f",
            "echo `a \\`b\\`` $'\\'' $\"c\" \\\n d#e $ }",
            "rm !(a|b) *.@(c|d); coproc e { f; }; time { g; }",
        ] {
            assert_eq!(flags(source), (false, false), "{source}");
        }
    }

    #[test]
    fn errors_are_stepped_over() {
        for source in ["a; fi; b", "a 'b", "a $(b", ") a", "a &&", "if a; then", "a >", "case", "é(", "${"] {
            assert_eq!(flags(source), (true, false), "{source}");
        }
    }

    #[test]
    fn nesting_stops_at_the_limit() {
        for (open, close) in [("$(", ")"), ("( ", " )"), ("{ ", "; }"), ("${a:-", "}"), ("\"$(", ")\"")] {
            let nest = |depth| format!("{}a{}", open.repeat(depth), close.repeat(depth));
            assert!(!flags(&nest(NESTING)).1, "{open}");
            assert!(flags(&nest(NESTING + 1)).1, "{open}");
        }
    }
}
