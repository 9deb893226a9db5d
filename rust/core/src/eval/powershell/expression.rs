//! Expressions and operators. What is not worked out is unknown, but its parts are still followed.

use super::value::{NULL, UNKNOWN_VALUE, all_items, integer, is_array, items, only, switch, truth};
use super::{Block, PowerShell};
use crate::parse::powershell::{Node, Nodes};
use crate::pattern::matches;
use crate::word::Word;
use crate::word::objects::{Kind, untagged};
use crate::world::{Choices, Nesting, UNKNOWN_CHOICE, Value};

/// A longer range stands for any number.
const LONGEST_RANGE: i64 = 32;

/// The text that a regular expression matches, if it can match only one.
fn literal_pattern(pattern: &str) -> Option<String> {
    let mut chars = pattern.chars();
    let mut literal = String::new();
    while let Some(c) = chars.next() {
        literal.push(match c {
            '\\' => chars.next().filter(char::is_ascii_punctuation)?,
            _ if "^$.|?*+()[{".contains(c) => return None,
            _ => c,
        });
    }
    Some(literal).filter(|literal| !literal.is_empty() && Word::new(literal).is_literal())
}

impl<'a> PowerShell<'_, 'a> {
    pub fn value(&mut self, node: &'a Node<'a>) -> Choices<'a> {
        if !self.world.spend(1) {
            return NULL;
        }
        match *node {
            Node::Text(text) | Node::Bare(text) => self.world.choice(text),
            Node::Number(text) => {
                self.certainly(text.parse().map_or(&[Word::NONEMPTY], |number| self.number(number)))
            }
            Node::Variable(name) => self.variable(name),
            Node::Type(name) => self.certainly(self.instance(name)),
            Node::Template { parts, .. } => {
                let parts = self.values(parts);
                self.combine(&parts, |shell, values| {
                    let texts: Vec<_> = values.iter().map(|value| shell.as_text(value)).collect();
                    shell.joined(&texts, "")
                })
            }
            Node::List(parts) => {
                let parts = self.values(parts);
                self.combine(&parts, |shell, values| shell.array(&all_items(values)))
            }
            Node::Block(code) => {
                let block = self.new_block(Block { code, script: self.world.context.script });
                self.certainly(block)
            }
            Node::Function { name, block: code } => {
                if self.world.request.review.is_some() && self.world.context.script.is_none() {
                    self.state.uncalled.push(Block { code, script: None });
                }
                let block = self.new_block(Block { code, script: self.world.context.script });
                let (scope, name) = name.split_at(name.find(':').map_or(0, |at| at + 1));
                self.set_variable(self.world.concat(&[scope, "function:", name]), self.certainly(block));
                NULL
            }
            Node::Output { body, array: false } => self.body(body),
            Node::Output { body, array: true } => {
                let output = self.body(body);
                self.map(output, |shell, value| shell.array(items(value)))
            }
            Node::Binary(first, rest) => {
                let first = self.value(first);
                rest.iter().fold(first, |left, (operator, right)| {
                    let may_be_skipped = matches("and|or|??", operator);
                    let value = |shell: &mut Self| shell.value(right);
                    let right = if may_be_skipped { self.perhaps(value) } else { value(self) };
                    self.state.left.take_if(|_| may_be_skipped);
                    self.combine(&[left, right], |shell, sides| shell.binary(operator, sides[0], sides[1]))
                })
            }
            Node::Access(owner, steps) => self.access(owner, steps),
            Node::Command(_) | Node::Redirected(..) => self.pipeline(std::slice::from_ref(node)),
            Node::Pipeline(elements) => self.pipeline(elements),
            Node::Group(_) | Node::Cast(..) | Node::Unary(..) | Node::Table(_) | Node::Assign { .. } => {
                self.nested(|shell| shell.compound(node))
            }
            _ => self.control(node),
        }
    }

    pub fn values(&mut self, nodes: Nodes<'a>) -> Vec<Choices<'a>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn compound(&mut self, node: &'a Node<'a>) -> Choices<'a> {
        match *node {
            Node::Group(&Node::Assign { target, operator, value }) => {
                self.assignment(target, operator, value)
            }
            Node::Group(inner) => self.value(inner),
            Node::Assign { target, operator, value } => {
                self.assignment(target, operator, value);
                NULL
            }
            Node::Cast(name, operand) => {
                let choices = self.value(operand);
                self.map(choices, |shell, value| shell.cast(name, value))
            }
            Node::Unary(step @ ("++" | "--"), target) => {
                let parts = [self.updated(target), self.certainly(self.number(1))];
                let stepped =
                    self.combine(&parts, |shell, sides| shell.binary(&step[1..], sides[0], sides[1]));
                self.assign(target, stepped);
                NULL
            }
            Node::Unary(operator, operand) => {
                let choices = self.value(operand);
                self.map(choices, |shell, value| match operator.to_ascii_lowercase().as_str() {
                    "!" | "not" => truth(value).map_or(UNKNOWN_VALUE, |holds| switch(!holds)),
                    "," => shell.array(items(value)),
                    "join" => shell.joined(&shell.texts(value), ""),
                    "split" => shell.binary("split", value, Word::list(&[" "])),
                    _ => shell.binary(operator, shell.number(0), value),
                })
            }
            Node::Table(entries) => {
                let mut table = Vec::new();
                for (key, value) in entries {
                    let key = self.value(key).first().map_or("", |key| self.as_text(key));
                    table.push((key, self.value(value)));
                }
                let table = self.new_table(&table);
                self.certainly(table)
            }
            _ => UNKNOWN_CHOICE,
        }
    }

    fn assignment(&mut self, target: &'a Node<'a>, operator: &str, value: &'a Node<'a>) -> Choices<'a> {
        let mut choices = match *value {
            Node::Assign { target, operator, value } => {
                self.nested(|shell| shell.assignment(target, operator, value))
            }
            _ => self.value(value),
        };
        if !operator.is_empty() {
            let parts = [self.updated(target), choices];
            choices = self.combine(&parts, |shell, sides| shell.binary(operator, sides[0], sides[1]));
        }
        self.assign(target, choices);
        choices
    }

    fn binary(&mut self, operator: &str, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        let operator = operator.to_ascii_lowercase();
        if let (Some(a), Some(b)) = (only(Kind::Number, left).and(integer(left)), integer(right)) {
            let number = match operator.as_str() {
                "+" => a.checked_add(b),
                "-" => a.checked_sub(b),
                "*" => a.checked_mul(b),
                ".." if (0..LONGEST_RANGE).contains(&b.saturating_sub(a)) => {
                    let numbers: Vec<_> = (a..=b).map(|number| self.number(number)[0]).collect();
                    return self.array(&numbers);
                }
                "eq" | "ne" => return switch((a == b) == (operator == "eq")),
                _ => None,
            };
            if !is_array(left) {
                return number.map_or(&[Word::NONEMPTY], |number| self.number(number));
            }
        }
        match (operator.as_str(), truth(left), truth(right)) {
            ("+", ..) => self.add(left, right),
            ("??", ..) if left.is_empty() => right,
            ("??", Some(_), _) => left,
            ("and", Some(false), _) | ("and", _, Some(false)) | ("or", Some(false), Some(false)) => {
                switch(false)
            }
            ("or", Some(true), _) | ("or", _, Some(true)) | ("and", Some(true), Some(true)) => switch(true),
            ("eq" | "ne", ..) => match (only(Kind::Text, left), only(Kind::Text, right)) {
                (Some(a), Some(b)) if a.is_literal() && b.is_literal() && !is_array(left) => {
                    switch(a.eq_ignore_ascii_case(b) == (operator == "eq"))
                }
                _ => UNKNOWN_VALUE,
            },
            ("join", ..) => {
                let separator = self.as_text(right);
                self.joined(&self.texts(left), separator)
            }
            ("f", ..) => self.format(left, right),
            ("split" | "replace", ..) => self.by_pattern(&operator, left, right).unwrap_or(UNKNOWN_VALUE),
            _ => UNKNOWN_VALUE,
        }
    }

    fn add(&mut self, left: Value<'a>, right: Value<'a>) -> Value<'a> {
        if let (Some(a), Some(b)) = (self.table(left), self.table(right)) {
            return self.new_table(&[a, b].concat());
        }
        if is_array(left) || left.is_empty() && is_array(right) {
            return self.array(&[items(left), items(right)].concat());
        }
        let texts = [self.as_text(left), self.as_text(right)];
        self.joined(&texts, "")
    }

    /// `-split` and `-replace` ignore case, so they are worked out only where case makes no difference.
    fn by_pattern(&mut self, operator: &str, subject: Value<'a>, operands: Value<'a>) -> Option<Value<'a>> {
        let (text, operands) = (self.as_text(subject), self.texts(operands));
        let pattern = literal_pattern(operands.first()?)?;
        let is_plain = text.is_literal()
            && text.matches(&pattern).count() == text.to_lowercase().matches(&pattern.to_lowercase()).count();
        self.world.spend(text.len() / 64);
        let parts: Vec<_> = (is_plain && !is_array(subject)).then(|| text.split(&pattern).collect())?;
        match (operator, &operands[1..]) {
            ("split", []) => Some(self.array(Word::list(&parts))),
            ("replace", []) => Some(self.joined(&parts, "")),
            ("replace", [with]) if !with.contains('$') => Some(self.joined(&parts, with)),
            _ => None,
        }
    }

    /// `'{0}' -f $a`
    pub fn format(&mut self, format: Value<'a>, values: Value<'a>) -> Value<'a> {
        let (mut rest, values) = (self.as_text(format).as_str(), self.texts(values));
        let mut parts = Vec::new();
        while let Some(at) = rest.find(['{', '}']) {
            let (brace, after) = rest[at..].split_at(1);
            parts.push(&rest[..at]);
            rest = if let Some(after) = after.strip_prefix(brace) {
                parts.push(brace);
                after
            } else {
                let Some((index, after)) = after.split_once('}') else { return UNKNOWN_VALUE };
                let value = index.parse().ok().and_then(|index: usize| values.get(index));
                parts.push(value.unwrap_or(&Word::UNKNOWN));
                after
            };
        }
        parts.push(rest);
        self.world.spend(parts.len() / 4);
        self.joined(&parts, "")
    }

    pub fn cast(&mut self, name: &str, value: Value<'a>) -> Value<'a> {
        match untagged(self.instance(name)[0]).1.as_str() {
            "void" => &[],
            "string" => {
                let text = self.as_text(value);
                self.one(text)
            }
            "array" | "string[]" | "object[]" => self.array(items(value)),
            "int" | "long" => integer(value).map_or(&[Word::NONEMPTY], |number| self.number(number)),
            "char" => integer(value)
                .and_then(|code| char::from_u32(code.try_into().ok()?))
                .map_or(&[Word::NONEMPTY], |c| self.string(&c.to_string())),
            "bool" | "switch" => truth(value).map_or(UNKNOWN_VALUE, switch),
            "io.directoryinfo" | "io.fileinfo" => self.located(value),
            "hashtable" | "ordered" | "pscustomobject" | "psobject" | "object" | "scriptblock" => value,
            _ => UNKNOWN_VALUE,
        }
    }
}
