//! Compound commands.

use bumpalo::collections::Vec;

use super::Parser;
use super::tree::{Arm, Command, Kind, List, Part, Pipeline, Statement};
use super::word::{Context, ends_word};
use crate::text::is_name_byte;

impl<'a> Parser<'a> {
    pub(super) fn compound(&mut self) -> Option<Kind<'a>> {
        let keyword = self.keyword();
        let parse: fn(&mut Self) -> Kind<'a> = match keyword {
            "" if self.peek() == Some(b'(') => Self::parenthesised,
            "{" => Self::group,
            "if" => Self::conditional,
            "while" | "until" => |parser| Kind::Loop { condition: parser.list(), body: parser.loop_body() },
            "for" | "select" => Self::for_loop,
            "case" => Self::case,
            "[[" => Self::test,
            "function" => Self::function,
            "coproc" => |parser| {
                parser.skip_blanks();
                Kind::Subshell(parser.coprocess())
            },
            _ => return None,
        };
        self.at += keyword.len();
        Some(self.nested(parse))
    }

    fn close(&mut self, keyword: &str) {
        self.recovered |= !self.eat_keyword(keyword);
    }

    fn alone(&self, command: Command<'a>) -> List<'a> {
        let first = Pipeline { negated: false, commands: self.arena.alloc([command]) };
        self.arena.alloc([Statement { first, rest: &[], background: false }])
    }

    fn parenthesised(&mut self) -> Kind<'a> {
        if let Some(expression) = self.arithmetic() {
            return Kind::Arithmetic(expression);
        }
        self.eat("(");
        Kind::Subshell(self.list_until(Some(")")))
    }

    fn group(&mut self) -> Kind<'a> {
        let list = self.list();
        self.close("}");
        Kind::Group(list)
    }

    fn coprocess(&mut self) -> List<'a> {
        self.eat_if(|this| {
            this.take_while(is_name_byte);
            this.skip_blanks();
            this.keyword() == "{"
        });
        let command = self.command();
        self.alone(command)
    }

    fn conditional(&mut self) -> Kind<'a> {
        let branch = |this: &mut Self| {
            let condition = this.list();
            this.close("then");
            (condition, this.list())
        };
        let branches = self.series(branch, |this| this.eat_keyword("elif"));
        let otherwise = if self.eat_keyword("else") { self.list() } else { &[] };
        self.close("fi");
        Kind::If { branches, otherwise }
    }

    /// `do ... done`, or the one command of zsh's short loops.
    fn loop_body(&mut self) -> List<'a> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines();
        if !self.eat_keyword("do") {
            return self.arena.alloc([self.statement()]);
        }
        let body = self.list();
        self.close("done");
        body
    }

    fn for_loop(&mut self) -> Kind<'a> {
        self.skip_blanks();
        if let Some(expression) = self.arithmetic() {
            let condition =
                self.alone(Command { kind: Kind::Arithmetic(expression), redirects: &[], text: "" });
            return Kind::Loop { condition, body: self.loop_body() };
        }
        let name = self.take_while(is_name_byte);
        self.skip_lines();
        let words = match self.peek() {
            Some(b'(') => Some(self.parenthesised_words()),
            _ => self.eat_keyword("in").then(|| {
                self.many(|this| {
                    this.skip_blanks();
                    this.word()
                })
            }),
        };
        Kind::For { name, words, body: self.loop_body() }
    }

    fn case(&mut self) -> Kind<'a> {
        self.skip_blanks();
        let subject = self.parts(Context::Word);
        self.skip_lines();
        self.close("in");
        let mut arms = Vec::new_in(self.arena);
        loop {
            self.skip_lines();
            if self.peek().is_none() || self.keyword() == "esac" {
                break;
            }
            self.eat("(");
            let mut patterns = Vec::new_in(self.arena);
            loop {
                self.skip_blanks();
                patterns.extend(self.word());
                self.skip_blanks();
                if !self.eat("|") {
                    break;
                }
            }
            self.expect(")");
            let body = self.list();
            let falls_through = self.eat(";;&") || self.eat(";&");
            arms.push(Arm { patterns: patterns.into_bump_slice(), body, falls_through });
            if !falls_through && !self.eat(";;") {
                break;
            }
        }
        self.close("esac");
        Kind::Case { subject, arms: arms.into_bump_slice() }
    }

    fn test(&mut self) -> Kind<'a> {
        let words = self.many(|this| {
            this.skip_lines();
            let ends = matches!(this.peek(), None | Some(b';')) || this.keyword() == "]]";
            (!ends).then(|| this.word().unwrap_or_else(|| this.arena.alloc([Part::Quoted(this.take(1))])))
        });
        self.close("]]");
        Kind::Test(words)
    }

    fn function(&mut self) -> Kind<'a> {
        self.skip_blanks();
        let name = self.take_while(|byte| !ends_word(byte));
        self.skip_blanks();
        self.eat_empty_parentheses();
        self.function_body(name)
    }

    pub(super) fn at_empty_parentheses(&self) -> bool {
        self.rest().strip_prefix('(').is_some_and(|rest| rest.trim_start_matches(' ').starts_with(')'))
    }

    pub(super) fn eat_empty_parentheses(&mut self) -> bool {
        let found = self.at_empty_parentheses();
        if found {
            self.take_while(|byte| byte != b')');
            self.eat(")");
        }
        found
    }

    pub(super) fn function_body(&mut self, name: &'a str) -> Kind<'a> {
        self.skip_lines();
        Kind::Function { name, body: self.arena.alloc(self.nested(Self::command)) }
    }
}
