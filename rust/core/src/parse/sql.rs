//! Cuts SQL into statements of tokens, by each dialect's rules for quotes and comments.

use std::borrow::Cow;
use std::ops::Range;

use crate::pattern::matches;
use crate::word::Word;

/// A statement with one of these verbs can start inside another.
pub const INNER_VERBS: &str = "alter|delete|drop|exec|execute|truncate|update";
const TABLE_COMES_NEXT: &str = "from|join|into|table|update|exists";
const LONG_SYMBOLS: [&str; 10] = ["/*", "*/", "||", "<>", "<=", ">=", "!=", "#>", "#-", "@"];

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Standard,
    Mysql,
    /// A name in brackets may hold a quote or a separator.
    Brackets,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Its text is in lower case.
    Word,
    /// A quoted one.
    Name,
    String,
    Symbol,
    /// A line for the client, such as `\c db`, `.read x` or `GO`. It ends its statement.
    Client,
}

pub struct Token<'a> {
    pub kind: Kind,
    pub text: Cow<'a, str>,
    pub span: Range<usize>,
}

impl Token<'_> {
    fn starts_insert(&self) -> bool {
        self.kind == Kind::Word && matches("insert|replace", &self.text)
    }
}

pub struct Statement<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Where the code up to here first stops making sense in this dialect.
    pub fault: Option<usize>,
}

impl Statement<'_> {
    /// Whether it is one more `INSERT` of a dump, which without its rows says nothing new.
    fn repeats(&self, last: &Self) -> bool {
        let is_same = |(one, other): (&Token, &Token)| one.kind == other.kind && one.text == other.text;
        self.tokens.first().is_some_and(Token::starts_insert)
            && (self.fault, self.tokens.len()) == (last.fault, last.tokens.len())
            && self.tokens.iter().zip(&last.tokens).all(is_same)
    }
}

/// The statements, once for each dialect that might cut the code differently.
pub fn readings(code: &str) -> impl Iterator<Item = Vec<Statement<'_>>> {
    let has_mysql_sign = ["\\'", "\\\"", "#", "/*"].iter().any(|sign| code.contains(sign))
        || code.match_indices("--").any(|(at, _)| is_subtraction(code, at));
    // `ARRAY[` starts no name.
    let has_odd_name = code.match_indices('[').any(|(at, _)| {
        !code[..at].ends_with(['y', 'Y'])
            && after_plain_name(&code[at + 1..]).is_some_and(|rest| rest.starts_with(['\'', '"', ';', '-']))
    });
    let dialects =
        [(Dialect::Standard, true), (Dialect::Mysql, has_mysql_sign), (Dialect::Brackets, has_odd_name)];
    dialects
        .into_iter()
        .filter(|(_, differs)| *differs)
        .map(move |(dialect, _)| Tokeniser::read(code, dialect))
}

struct Tokeniser<'a> {
    code: &'a str,
    dialect: Dialect,
    at: usize,
    delimiter: &'a str,
    tokens: Vec<Token<'a>>,
    /// In an `INSERT` that holds no other statement so far: the tokens that open a parenthesis.
    rows: Option<Vec<usize>>,
    open_comments: usize,
    // Each is cleared once a search has reached the end in vain, so that none is repeated.
    rows_may_end: bool,
    comments_nest: bool,
    fault: Option<usize>,
}

impl<'a> Tokeniser<'a> {
    fn read(code: &'a str, dialect: Dialect) -> Vec<Statement<'a>> {
        let mut this = Tokeniser {
            code,
            dialect,
            at: 0,
            delimiter: ";",
            tokens: Vec::new(),
            rows: None,
            open_comments: 0,
            rows_may_end: true,
            comments_nest: dialect != Dialect::Mysql,
            fault: None,
        };
        let mut statements: Vec<Statement> = Vec::new();
        loop {
            let goes_on = this.statement();
            let statement = Statement { tokens: std::mem::take(&mut this.tokens), fault: this.fault };
            if !statements.last().is_some_and(|last| statement.repeats(last)) {
                statements.push(statement);
            }
            if !goes_on {
                return statements;
            }
        }
    }

    fn rest(&self) -> &'a str {
        &self.code[self.at..]
    }

    /// Goes on to where `rest` starts, and gives what was passed.
    fn go_to(&mut self, rest: &str) -> &'a str {
        let start = std::mem::replace(&mut self.at, self.code.len() - rest.len());
        &self.code[start..self.at]
    }

    /// Returns whether something other than the code's end has ended it.
    fn statement(&mut self) -> bool {
        loop {
            let starts_line = self.skip_blanks().contains('\n');
            if let Some(rest) = self.rest().strip_prefix(self.delimiter) {
                self.go_to(rest);
                let is_copy = self.tokens.first().is_some_and(|first| first.text == "copy");
                if is_copy && self.tokens.iter().any(|token| token.text == "stdin") {
                    self.skip_copied_rows();
                }
                return true;
            }
            if let Some(rest) = after_client_command(self.rest(), self.tokens.is_empty(), starts_line) {
                let (start, line) = (self.at, self.go_to(rest));
                if after_any_case(line, "delimiter").is_some() {
                    self.delimiter = line.split_whitespace().nth(1).unwrap_or(";");
                }
                self.tokens.push(Token { kind: Kind::Client, text: line.into(), span: start..self.at });
                if after_any_case(line, "\\copy").is_some() && line.to_ascii_lowercase().contains(" stdin") {
                    self.skip_copied_rows();
                }
                return true;
            }
            if self.rest().is_empty() {
                return false;
            }
            let start = self.at;
            if let Some((kind, text)) = self.quoted().or_else(|| self.word()).or_else(|| self.symbol()) {
                self.push(Token { kind, text, span: start..self.at });
            }
        }
    }

    fn skip_blanks(&mut self) -> &'a str {
        let (is_mysql, mut rest) = (self.dialect == Dialect::Mysql, self.rest());
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
            if rest.starts_with("--")
                && !(is_mysql && is_subtraction(self.code, self.code.len() - rest.len()))
            {
                rest = line_end(rest);
            } else if is_mysql && let Some(inside) = rest.strip_prefix("/*!").or(rest.strip_prefix("/*M!")) {
                // What this kind of comment holds is run.
                rest = inside.trim_start_matches(|c: char| c.is_ascii_digit());
                self.open_comments += 1;
            } else {
                return self.go_to(rest);
            }
        }
    }

    /// The rows after `COPY ... FROM stdin` are data.
    fn skip_copied_rows(&mut self) {
        if self.rows_may_end {
            let rest = self.rest();
            let mut ends = rest.match_indices("\n\\.").map(|(at, sign)| &rest[at + sign.len()..]);
            let end = ends.find_map(|rest| at_line_end(rest.strip_prefix('\r').unwrap_or(rest)));
            self.rows_may_end = end.is_some();
            self.go_to(end.unwrap_or(rest));
        }
    }

    fn quoted(&mut self) -> Option<(Kind, Cow<'a, str>)> {
        let (rest, is_mysql) = (self.rest(), self.dialect == Dialect::Mysql);
        let (kind, opener, after) = match rest.as_bytes() {
            [b'e' | b'E', b'\'', ..] => (Kind::String, 2, after_quoted(&rest[2..], b'\'', true)),
            [b'n' | b'N', b'\'', ..] => (Kind::String, 2, after_quoted(&rest[2..], b'\'', is_mysql)),
            [b'\'', ..] => (Kind::String, 1, after_quoted(&rest[1..], b'\'', is_mysql)),
            [b'"', ..] => (Kind::Name, 1, after_quoted(&rest[1..], b'"', is_mysql)),
            [b'`', ..] => (Kind::Name, 1, rest[1..].split_once('`').map(|(_, after)| after)),
            [b'[', ..] if self.dialect == Dialect::Brackets => {
                (Kind::Name, 1, rest[1..].trim_start_matches(|c| !"[]\n".contains(c)).strip_prefix(']'))
            }
            [b'[', ..] => (Kind::Name, 1, after_plain_name(&rest[1..])?.strip_prefix(']')),
            _ => return None,
        };
        let (start, written) = (self.at, self.go_to(after?));
        let (inside, closer) = written[opener..].split_at(written.len() - opener - 1);
        if inside.ends_with('\\') && self.rest().starts_with(char::is_alphabetic) {
            self.note_fault(start);
        }
        Some((
            kind,
            if inside.contains(closer) {
                inside.replace(&closer.repeat(2), closer).into()
            } else {
                inside.into()
            },
        ))
    }

    fn word(&mut self) -> Option<(Kind, Cow<'a, str>)> {
        let mut rest = after_letters(self.rest().trim_start_matches('@'))?;
        while let Some(further) = rest.strip_prefix('$').and_then(after_letters) {
            rest = further;
        }
        let word = self.go_to(rest);
        Some((
            Kind::Word,
            if word.contains(char::is_uppercase) { word.to_lowercase().into() } else { word.into() },
        ))
    }

    /// Gives nothing for a comment, or for a quote that never ends.
    fn symbol(&mut self) -> Option<(Kind, Cow<'a, str>)> {
        let (start, rest) = (self.at, self.rest());
        let tag = rest.strip_prefix('$').filter(|tag| !tag.starts_with(char::is_numeric));
        let after_tag = tag.and_then(|tag| tag.trim_start_matches(is_name_char).strip_prefix('$'));
        let after_sign = || match LONG_SYMBOLS.into_iter().find(|sign| rest.starts_with(sign)) {
            Some("@") => rest.trim_start_matches('@'),
            Some(sign) => &rest[sign.len()..],
            None => rest.strip_prefix(|_| true).unwrap_or_default(),
        };
        let sign = self.go_to(after_tag.unwrap_or_else(after_sign));
        match sign {
            "/*" => self.skip_comment(),
            "*/" if self.open_comments > 0 => self.open_comments -= 1,
            "*/" => self.note_fault(0),
            "#" if self.dialect == Dialect::Mysql && !self.starts_table_name() => {
                self.go_to(line_end(self.rest()).strip_prefix('\n').unwrap_or_default());
            }
            _ if after_tag.is_some()
                && let Some((text, rest)) = self.rest().split_once(sign) =>
            {
                self.go_to(rest);
                return Some((Kind::String, text.into()));
            }
            // No server runs a statement with an open quote, which takes all that follows.
            _ if after_tag.is_some() || matches!(sign, "'" | "\"" | "`") => {
                self.note_fault(self.tokens.first().map_or(start, |first| first.span.start));
                self.go_to("");
            }
            _ => {
                if sign == "#" && self.tokens.is_empty() {
                    self.note_fault(start);
                }
                return Some((Kind::Symbol, sign.into()));
            }
        }
        None
    }

    /// Whether the `#` just read is that of a temporary table in T-SQL.
    fn starts_table_name(&self) -> bool {
        self.tokens.last().is_some_and(|last| matches(TABLE_COMES_NEXT, &last.text))
            && self.rest().starts_with(|c: char| !c.is_whitespace())
    }

    fn skip_comment(&mut self) {
        let (rest, mut at, mut depth) = (self.rest(), 0, 1);
        while self.comments_nest && depth > 0 {
            match rest.as_bytes()[at..] {
                [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
                [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
                [] => self.comments_nest = false,
                _ => at += 1,
            }
        }
        self.go_to(if depth == 0 {
            &rest[at..]
        } else {
            rest.split_once("*/").map_or("", |(_, after)| after)
        });
    }

    /// A dump is mostly rows, so those of an `INSERT` are kept as one empty pair of parentheses.
    fn push(&mut self, token: Token<'a>) {
        if self.tokens.is_empty() {
            self.rows = (token.starts_insert() && self.delimiter == ";").then(Vec::new);
        }
        match (&mut self.rows, token.kind, &*token.text) {
            (Some(open), Kind::Symbol, "(") => open.push(self.tokens.len()),
            (Some(open), Kind::Symbol, ")") => match open.pop() {
                Some(start) => {
                    let is = |token: &Token, sign| token.kind == Kind::Symbol && token.text == sign;
                    let follows_row = matches!(&self.tokens[..start], [.., a, b] if is(a, ")") && is(b, ","));
                    self.tokens.truncate(if follows_row { start - 2 } else { start + 1 });
                }
                None => self.rows = None,
            },
            (Some(_), Kind::Word, word)
                if word.starts_with(char::is_alphabetic) && matches(INNER_VERBS, word) =>
            {
                self.rows = None
            }
            _ => {}
        }
        self.tokens.push(token);
    }

    fn note_fault(&mut self, at: usize) {
        self.fault = Some(self.fault.map_or(at, |earlier| earlier.min(at)));
    }
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// MySQL reads `1--1` so.
fn is_subtraction(code: &str, dashes: usize) -> bool {
    code[..dashes].ends_with(is_name_char) && code[dashes + 2..].starts_with(is_name_char)
}

fn line_end(text: &str) -> &str {
    text.find('\n').map_or("", |at| &text[at..])
}

fn before_separator(text: &str) -> &str {
    text.trim_start_matches(|c| !";\n".contains(c))
}

fn at_line_end(text: &str) -> Option<&str> {
    (text.is_empty() || text.starts_with('\n')).then_some(text)
}

/// The text after a run of at least one such character.
fn after_some(text: &str, fits: impl Fn(char) -> bool + Copy) -> Option<&str> {
    Some(text.strip_prefix(fits)?.trim_start_matches(fits))
}

fn after_letters(text: &str) -> Option<&str> {
    after_some(text, |c| is_name_char(c) || !Word::new(c.encode_utf8(&mut [0; 4])).is_known())
}

fn after_plain_name(text: &str) -> Option<&str> {
    Some(text.strip_prefix(is_name_char)?.trim_start_matches(|c| is_name_char(c) || c == ' '))
}

fn after_any_case<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    text.split_at_checked(word.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(word))
        .map(|(_, rest)| rest)
}

/// The text after the quote that closes it.
fn after_quoted(text: &str, quote: u8, has_escapes: bool) -> Option<&str> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    loop {
        at += crate::search::position(bytes.get(at..)?, [quote, if has_escapes { b'\\' } else { quote }])?;
        if bytes[at] == quote && bytes.get(at + 1) != Some(&quote) {
            return Some(&text[at + 1..]);
        }
        at += 2;
    }
}

fn after_client_command(text: &str, starts_statement: bool, starts_line: bool) -> Option<&str> {
    let is_space = |c: char| c.is_whitespace() && c != '\n';
    let after_word = |text, word| after_any_case(text, word).filter(|rest| !rest.starts_with(is_name_char));
    if let Some(rest) = text.strip_prefix('\\') {
        return match rest.starts_with('!') {
            true => Some(line_end(rest)),
            false => after_word(rest, "g").or(Some(rest.trim_start_matches(|c| !"\n\\;".contains(c)))),
        };
    }
    let whole_line = || {
        let is_named = ["delimiter", "source", "system"].iter().any(|word| after_word(text, word).is_some());
        (is_named || text.starts_with(['.', ':', '!'])).then(|| line_end(text))
    };
    // To most clients `go` is a mistake, after which they run the next statement of the line.
    let go_line = || after_word(text, "go").map(before_separator);
    let use_line = || {
        let name = after_some(after_any_case(text, "use")?, is_space)?;
        after_some(name, |c| is_name_char(c) || c == '`')?.trim_start_matches(is_space).strip_prefix('\n')
    };
    let batch_end = || {
        let after_count = |rest| after_some(after_some(rest, is_space)?, |c| c.is_ascii_digit());
        let after_go = after_any_case(text, "go").map(|rest| after_count(rest).unwrap_or(rest));
        let rest = after_go.or(text.strip_prefix('/'))?.trim_start_matches(is_space);
        match after_go {
            Some(_) if rest.starts_with("--") => Some(line_end(rest)),
            Some(_) if rest.starts_with("/*") || rest.starts_with("$(") => Some(before_separator(rest)),
            _ => at_line_end(rest),
        }
    };
    match starts_statement {
        true => whole_line().or_else(use_line).or_else(batch_end).or_else(go_line),
        false => starts_line.then(batch_end)?,
    }
}
