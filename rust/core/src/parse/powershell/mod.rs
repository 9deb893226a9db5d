//! A PowerShell parser: one pass over the text, with no token list.
//!
//! What a character means depends on whether an expression or a command's argument is being read,
//! and what matters here is exactly where an argument ends. That rules out the libraries:
//! `poshtree` tokenises first, so it splits the one argument `a"b c"$x\d` into four, and it leaves
//! strings undecoded; tree-sitter-powershell yields no command for `git checkout -- .`.
//!
//! PowerShell runs nothing of a script with a syntax error, but versions differ on what is one.
//! So the parser notes the error and reads on.

mod command;
mod expression;
mod statement;
mod text;
mod tree;

use bumpalo::Bump;
use bumpalo::collections::Vec;

use super::{Cursor, Parsed};
use crate::limits::NESTING;
pub use tree::*;

pub fn parse<'a>(arena: &'a Bump, source: &'a str) -> Parsed<&'a Block<'a>> {
    let mut parser = Parser::start(arena, source, PowerShell);
    parser.eat("\u{feff}");
    let body = parser.statements(None);
    parser.finish(arena.alloc(Block { body, source }))
}

struct PowerShell;
type Parser<'a> = Cursor<'a, PowerShell>;

/// PowerShell takes typographic quotes, dashes and spaces for the plain ones.
fn plain(c: char) -> char {
    match c {
        '\r' => '\n',
        '\t' | '\x0b' | '\x0c' => ' ',
        _ if c.is_ascii() => c,
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201e}' => '"',
        '\u{2013}'..='\u{2015}' => '-',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether an unquoted word stops before this.
fn ends_word(c: Option<char>) -> bool {
    matches!(c, None | Some(' ' | '\n' | '&' | '(' | ')' | ',' | ';' | '{' | '}' | '|'))
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<char> {
        self.rest().chars().next().map(plain)
    }

    fn second(&self) -> Option<char> {
        self.rest().chars().nth(1).map(plain)
    }

    fn eat_char(&mut self, c: char) -> bool {
        self.peek() == Some(c) && self.advance().is_some()
    }

    fn expect(&mut self, c: char) {
        self.skip_lines();
        self.recovered |= !self.eat_char(c);
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest().find(|c| !wanted(plain(c))).unwrap_or(self.rest().len()))
    }

    /// Skips spaces, comments and escaped line breaks.
    fn skip_spaces(&mut self) {
        loop {
            match self.peek() {
                Some(' ') => drop(self.advance()),
                Some('#') => drop(self.take_while(|c| c != '\n')),
                Some('`') if matches!(self.second(), Some('\n' | ' ')) => {
                    self.at += 1;
                    if !self.eat("\r\n") {
                        self.advance();
                    }
                }
                Some('<') if self.eat("<#") => {
                    let end = self.rest().find("#>");
                    self.recovered |= end.is_none();
                    self.at += end.map_or(self.rest().len(), |end| end + 2);
                }
                _ => return,
            }
        }
    }

    fn skip_lines(&mut self) {
        self.skip_spaces();
        while self.eat_char('\n') {
            self.skip_spaces();
        }
    }

    /// Consumes an operator after which the line may break.
    fn eat_joint(&mut self, operator: &str) -> bool {
        self.eat(operator).then(|| self.skip_lines()).is_some()
    }

    /// Consumes `keyword` if it is next, on this line or a later one.
    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.eat_if(|this| {
            this.skip_lines();
            this.take_while(is_name).eq_ignore_ascii_case(keyword) && this.peek() != Some('-')
        })
    }

    /// All recursion passes through here, which bounds the depth of the stack.
    fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= NESTING {
            self.give_up();
        }
        if self.too_deep {
            return T::default();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn missing(&mut self) -> Node<'a> {
        self.recovered = true;
        Node::Nothing
    }

    fn keep<T>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    fn list<T>(&self) -> Vec<'a, T> {
        Vec::new_in(self.arena)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(node: &Node) -> String {
        match node {
            Node::Text(text) | Node::Bare(text) | Node::Number(text) => text.to_string(),
            Node::Variable(name) => format!("<{name}>"),
            Node::Template { parts, .. } => parts.iter().map(show).collect(),
            Node::List(items) => items.iter().map(show).collect::<std::vec::Vec<_>>().join("+"),
            _ => "?".into(),
        }
    }

    #[test]
    fn arguments_end_where_powershell_ends_them() {
        for (source, expected) in [
            (r#"x a"b c"$v\d"#, r"ab c<v>\d"),
            (r#"x "a"b 'c'"d""#, "a|b|c|d"),
            (r#"x "a \"b c\"""#, r"a \|b|c\"),
            (r#"x 'it''s' "a""b`"`$c`n""#, "it's|a\"b\"$c\n"),
            (r"x $env:TEMP\a ${a b}c $v.Name\d", r"<env:TEMP>\a|<a b>c|?|\d"),
            ("x $(y)/z a(y) a$(y)b", "?|/z|a|?|a?b"),
            ("x a, b ,c d", "a+b+c|d"),
            ("x -Rec -Confirm:$false -Dk.v --a=$v -- .", "-Rec|-Confirm:<false>|-Dk|.v|--a=<v>|--|."),
            ("x a>b a#b 2>&1 *> $null #c", "a>b|a#b"),
            ("x a `\r\n b <# c #> d", "a|b|d"),
            ("x \u{2013}r \u{201c}a b\u{201d}", "\u{2013}r|a b"),
            ("x @o @'\r\n$a'@\r\n'@ @\"\n\"$a\"\n\"@", "@o|$a'@|\"<a>\""),
            ("x --% a \"b|c\" ; $d", "a \"b|c\" ; $d"),
            ("7z a$ $ 1..2 [x] a@b", "a$|$|1..2|[x]|a@b"),
        ] {
            let arena = Bump::new();
            let script = parse(&arena, source);
            let [Node::Command(command)] = script.tree.body else { panic!("{source}: {script:?}") };
            let words = command.arguments.iter().map(|argument| match argument {
                Argument::Value(value) => show(value),
                Argument::Named(name, Some(value)) => format!("{name}:{}", show(value)),
                Argument::Named(text, None) | Argument::Verbatim(text) => text.to_string(),
                Argument::Splat(name) => format!("@{name}"),
            });
            assert_eq!(words.collect::<std::vec::Vec<_>>().join("|"), expected, "{source}");
            assert!(!script.recovered, "{source}");
        }
    }

    /// Whether the tree holds a command named `run`.
    fn runs(script: &Parsed<&Block>) -> bool {
        format!("{:?}", script.tree.body).contains("name: Bare(\"run\")")
    }

    #[test]
    fn commands_are_found_in_every_construct() {
        for source in [
            "if ($a -eq 1) { } elseif (-not $b) { }\nelse { run }",
            "foreach ($f in run) { }",
            "for ($i = 0; $i -lt 3; $i++) { run }",
            ":outer while ($true) { run; break outer }",
            "do { run } until ($a)",
            "switch -Regex ($a) { '^a' { } { $_ -gt 1 } { } default { run } }",
            "try { } catch [IO.IOException], [Exception] { } finally { run }",
            "trap [Exception] { run }",
            "function f([string[]]$a = 'x', [switch]$b) { run }",
            "function f { [CmdletBinding()]\nparam([Parameter(Mandatory, Position = 0)]\n[int]$a) process { run } }",
            "class A : B { [int]$n = 1; A($x) : base($x) { } static [void] F([int]$y) { run } }",
            "$a, $b = [int[]](1, 2); $c += run",
            "[pscustomobject]@{ a = 1; 'b c' = run\n d = { } }",
            "\"a $(\"b $(run)\")\"",
            "$a.Where({ $_ }).ForEach{ run }[0]",
            "[Collections.Generic.List[string]]::new((run))",
            "$a ? 1kb : -2.5e3 + (run) ?? 0x1F",
            "a |\n b\n | run &",
            "a && b ||\n run",
            "{ param($a) & ('x') (run) }",
            "'a' > $f; & run; . run",
            "using namespace System.IO\nreturn run",
            "$a -split ',' -join\n(run)",
        ] {
            let arena = Bump::new();
            let script = parse(&arena, source);
            assert!(runs(&script) && !script.recovered, "{source}: {script:?}");
        }
    }

    #[test]
    fn text_is_not_a_command() {
        for source in ["# run", "<# \nrun #>", "'$(run)'", "\"`$(run)\"", "@'\n$(run)\n'@", "x <<'E'\nrun\nE"]
        {
            assert!(!runs(&parse(&Bump::new(), source)), "{source}");
        }
    }

    #[test]
    fn errors_are_passed_over() {
        for source in [
            "} ; run",
            "if ($a { run }",
            "$a $b; run",
            "x < y; run",
            "(run",
            "@{ a }\nrun",
            "x <<E\n'\nE\nrun",
        ] {
            let arena = Bump::new();
            let script = parse(&arena, source);
            assert!(runs(&script) && script.recovered, "{source}: {script:?}");
        }
    }

    #[test]
    fn nesting_is_bounded() {
        for opening in [
            "(", "{", "\"$(", "@{a=", "$a=", "-not ", "[a]", "$a[", "$a.b(", "if(1){", "1?1:", "return ",
            ":a ", "[a(",
        ] {
            assert!(parse(&Bump::new(), &opening.repeat(5000)).too_deep, "{opening}");
            assert!(!parse(&Bump::new(), &opening.repeat(190)).too_deep, "{opening}");
        }
    }
}
