//! The text of a justfile, as items. What is not understood is passed over.

use crate::text::{is_name_byte, unescaped};

const DEEPEST: usize = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Expression {
    #[default]
    Unknown,
    Text(String),
    Backticks(String),
    Variable(String),
    Call(String, Vec<Expression>),
    /// Operands, each but the first after its operator.
    Chain(Vec<(&'static str, Expression)>),
    /// The comparison, and the two branches.
    If(Box<[Expression; 3]>),
}

/// An attribute or a dependency: its name and arguments.
pub type Call = (String, Vec<Expression>);

#[derive(Debug, Default)]
pub struct Recipe {
    pub name: String,
    pub attributes: Vec<Call>,
    pub parameters: Vec<Parameter>,
    pub before: Vec<Call>,
    pub after: Vec<Call>,
    /// Each line with its number, as the parts to be joined.
    pub body: Vec<(usize, Vec<Expression>)>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub default: Option<Expression>,
    pub takes_rest: bool,
    pub is_exported: bool,
}

#[derive(Debug)]
pub struct Assignment {
    pub value: Expression,
    pub is_exported: bool,
    pub line: usize,
}

#[derive(Debug)]
pub enum Item {
    Setting(String, Expression),
    Alias(String, String),
    Assignment(String, Assignment),
    Import(String),
    Module(String, Option<String>),
    Recipe(Recipe),
}

pub fn parse(text: &str) -> Vec<Item> {
    let mut parser = Parser { rest: text, line: 1, depth: 0, brackets: 0 };
    let (mut items, mut attributes) = (Vec::new(), Vec::new());
    while !parser.rest.is_empty() {
        parser.brackets = 0;
        if parser.accept("[") {
            parser.attributes(&mut attributes);
        } else if let Some(item) = parser.item(&mut attributes) {
            attributes.clear();
            let has_body = matches!(item, Item::Recipe(_));
            items.push(item);
            if has_body {
                continue;
            }
        }
        parser.take_line();
    }
    items
}

struct Parser<'t> {
    rest: &'t str,
    line: usize,
    depth: usize,
    /// Inside brackets a line break is only space.
    brackets: usize,
}

impl<'t> Parser<'t> {
    fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn take_line(&mut self) -> &'t str {
        self.take(self.rest.find('\n').map_or(self.rest.len(), |at| at + 1)).trim_end_matches(['\r', '\n'])
    }

    fn skip_space(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
            let goes_on = self.rest.starts_with("\\\n") || self.rest.starts_with("\\\r\n");
            if !(goes_on || self.brackets > 0 && self.rest.starts_with(['\n', '#'])) {
                return;
            }
            self.take_line();
        }
    }

    fn accept(&mut self, symbol: &str) -> bool {
        self.skip_space();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn name(&mut self) -> Option<&'t str> {
        self.skip_space();
        let length = self.rest.bytes().take_while(|&byte| is_name_byte(byte) || byte == b'-').count();
        (length > 0).then(|| self.take(length))
    }

    /// A name, perhaps inside modules: `db::reset`.
    fn path(&mut self) -> Option<String> {
        let mut path = self.name()?.to_owned();
        while self.accept("::") {
            path.extend(["::", self.name()?]);
        }
        Some(path)
    }

    fn attributes(&mut self, found: &mut Vec<Call>) {
        while let Some(name) = self.name() {
            let arguments =
                if self.accept(":") { vec![self.value()] } else { self.arguments().unwrap_or_default() };
            found.push((name.into(), arguments));
            self.accept(",");
        }
    }

    fn item(&mut self, attributes: &mut Vec<Call>) -> Option<Item> {
        self.accept("@");
        let (first, line) = (self.name()?, self.line);
        if self.accept(":=") {
            return Some(self.assignment(first.into(), false, line));
        }
        // No word is reserved, so each of these may also be the name of a recipe.
        let (rest, mut item) = (self.rest, None);
        if matches!(first, "import" | "mod") {
            self.accept("?");
        }
        if let ("import", Some(Expression::Text(path))) = (first, self.string()) {
            return Some(Item::Import(path));
        }
        if let Some(name) = self.name().map(String::from) {
            let is_assigned = self.accept(":=");
            let ends = self.rest.is_empty() || self.rest.starts_with(['\n', '#']);
            item = match (first, is_assigned) {
                ("alias", true) => Some(Item::Alias(name, self.path()?)),
                ("set", true) => Some(Item::Setting(name, self.expression())),
                ("set", _) if ends => Some(Item::Setting(name, Expression::Variable("true".into()))),
                ("mod", _) if ends => Some(Item::Module(name, None)),
                ("mod", _) => match self.string() {
                    Some(Expression::Text(path)) => Some(Item::Module(name, Some(path))),
                    _ => None,
                },
                (_, true) => Some(self.assignment(name, first == "export", line)),
                _ => None,
            };
        }
        item.or_else(|| {
            (self.rest, self.line) = (rest, line);
            self.recipe(Recipe {
                name: first.into(),
                attributes: std::mem::take(attributes),
                ..Recipe::default()
            })
        })
    }

    fn assignment(&mut self, name: String, is_exported: bool, line: usize) -> Item {
        Item::Assignment(name, Assignment { value: self.expression(), is_exported, line })
    }

    fn recipe(&mut self, mut recipe: Recipe) -> Option<Item> {
        while !self.accept(":") {
            let (takes_rest, is_exported) = (self.accept("+") || self.accept("*"), self.accept("$"));
            let name = self.name()?.into();
            let default = self.accept("=").then(|| self.value());
            recipe.parameters.push(Parameter { name, default, takes_rest, is_exported });
        }
        recipe.before = self.dependencies();
        if self.accept("&&") {
            recipe.after = self.dependencies();
        }
        self.take_line();
        let mut indent = None;
        while self.rest.starts_with([' ', '\t', '\r', '\n']) {
            let (number, line) = (self.line, self.take_line());
            let text = line.trim_start_matches([' ', '\t']);
            if !text.is_empty() {
                let indent = *indent.get_or_insert(line.len() - text.len());
                recipe.body.push((number, parts(&line[indent.min(line.len() - text.len())..], 0)));
            }
        }
        Some(Item::Recipe(recipe))
    }

    fn dependencies(&mut self) -> Vec<Call> {
        let mut found = Vec::new();
        loop {
            let has_arguments = self.accept("(");
            self.brackets = usize::from(has_arguments);
            let Some(name) = self.path() else { return found };
            found.push((name, if has_arguments { self.list(")") } else { Vec::new() }));
            self.brackets = 0;
        }
    }

    fn arguments(&mut self) -> Option<Vec<Expression>> {
        self.accept("(").then(|| self.list(")"))
    }

    fn list(&mut self, closer: &str) -> Vec<Expression> {
        let mut found = Vec::new();
        self.brackets += 1;
        while !self.accept(closer) {
            let before = self.rest.len();
            found.push(self.expression());
            let _ = self.accept(",") || self.accept("=");
            if self.rest.len() == before {
                break;
            }
        }
        self.brackets -= 1;
        found
    }

    fn expression(&mut self) -> Expression {
        self.skip_space();
        let first = if self.rest.starts_with('/') { Expression::Text(String::new()) } else { self.value() };
        let mut chain = vec![("", first)];
        while let Some(operator) =
            ["+", "/", "==", "!=", "=~", "!~", "&&", "||"].into_iter().find(|sign| self.accept(sign))
        {
            // A comparison or a logical operator binds less tightly than all that follows it.
            let operand = if operator.len() == 1 { self.value() } else { self.nested(Self::expression) };
            chain.push((operator, operand));
        }
        if chain.len() == 1 { chain.remove(0).1 } else { Expression::Chain(chain) }
    }

    fn nested(&mut self, read: fn(&mut Self) -> Expression) -> Expression {
        self.depth += 1;
        let expression = if self.depth < DEEPEST { read(self) } else { Expression::Unknown };
        self.depth -= 1;
        expression
    }

    fn value(&mut self) -> Expression {
        self.nested(|parser| {
            if let Some(string) = parser.string() {
                return string;
            }
            if let Some(inside) = parser.arguments().or_else(|| parser.accept("[").then(|| parser.list("]")))
            {
                return inside.into_iter().next().unwrap_or_default();
            }
            match parser.name() {
                Some("if") => parser.conditional(),
                Some(name) if parser.rest.starts_with('(') => {
                    Expression::Call(name.into(), parser.arguments().unwrap_or_default())
                }
                Some(name) => Expression::Variable(name.into()),
                None => Expression::Unknown,
            }
        })
    }

    fn conditional(&mut self) -> Expression {
        let branch = |parser: &mut Self| {
            if parser.accept("{") { parser.list("}").pop().unwrap_or_default() } else { parser.value() }
        };
        let (condition, then) = (self.expression(), branch(self));
        self.brackets += 1;
        self.accept("else");
        self.brackets -= 1;
        Expression::If(Box::new([condition, then, branch(self)]))
    }

    fn string(&mut self) -> Option<Expression> {
        self.skip_space();
        let prefix = self.rest.chars().next().filter(|first| matches!(first, 'x' | 'f'));
        let rest = &self.rest[usize::from(prefix.is_some())..];
        let quote =
            ["'''", "\"\"\"", "```", "'", "\"", "`"].into_iter().find(|quote| rest.starts_with(quote))?;
        self.rest = &rest[quote.len()..];
        let (bytes, mut end) = (self.rest.as_bytes(), 0);
        while end < bytes.len() && !bytes[end..].starts_with(quote.as_bytes()) {
            end += if bytes[end] == b'\\' && quote.starts_with('"') { 2 } else { 1 };
        }
        let text = self.take(end.min(bytes.len()));
        self.accept(quote);
        let text = if quote.len() == 3 { text.trim_start() } else { text };
        let text = if quote.starts_with('"') { unescaped(text).into_owned() } else { text.into() };
        Some(match prefix {
            _ if quote.starts_with('`') => Expression::Backticks(text),
            Some('x') if text.contains('$') => Expression::Unknown,
            Some('f') => {
                Expression::Chain(parts(&text, self.depth).into_iter().map(|part| ("+", part)).collect())
            }
            _ => Expression::Text(text),
        })
    }
}

/// Text with `{{ expressions }}` in it.
fn parts(mut text: &str, depth: usize) -> Vec<Expression> {
    let mut parts = Vec::new();
    while let Some((before, after)) = text.split_once("{{") {
        parts.push(Expression::Text(before.into()));
        let mut parser = Parser { rest: after, line: 0, depth, brackets: 0 };
        if after.starts_with("{{") {
            parts.push(Expression::Text(parser.take(2).into()));
        } else {
            parts.push(parser.expression());
            parser.accept("}}");
        }
        text = parser.rest;
    }
    parts.push(Expression::Text(text.into()));
    parts
}
