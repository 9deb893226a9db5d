//! Reading a makefile. As in make, assignments and conditionals take effect as they are read.

use std::rc::Rc;

use super::functions::split_arguments;
use super::variables::{Assignment, reference_length};
use super::{Line, Make, Rule, key};
use crate::limits::Limit;
use crate::word::{Word, globbed};

const DEEPEST_INCLUDE: usize = 20;

/// An open `if`. `None` is a condition that cannot be decided.
struct Conditional {
    /// Whether this branch is taken, with the conditionals around it considered.
    is_active: Option<bool>,
    /// Whether this branch or an earlier one is taken.
    was_taken: Option<bool>,
}

fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
}

fn not(a: Option<bool>) -> Option<bool> {
    a.map(|a| !a)
}

/// Lines with their numbers. One that ends in a backslash goes on, with its line break kept.
pub fn logical_lines(text: &str) -> impl Iterator<Item = (usize, String)> {
    let mut lines = (1..).zip(text.lines());
    std::iter::from_fn(move || {
        let (number, mut line) = lines.next()?;
        let mut joined = String::from(line);
        while line.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
            && let Some((_, next)) = lines.next()
        {
            line = next;
            joined.push('\n');
            joined.push_str(next.strip_prefix('\t').unwrap_or(next));
        }
        Some((number, joined))
    })
}

/// The first of the bytes in `wanted` that is neither escaped nor inside a reference.
fn find(text: &str, wanted: &[u8]) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while let Some(byte) = bytes.get(at) {
        at += match byte {
            b'$' => 1 + reference_length(&text[at + 1..]),
            b'\\' if bytes.get(at + 1).is_some_and(|next| b"#:\\".contains(next)) => 2,
            _ if wanted.contains(byte) => return Some(at),
            _ => 1,
        };
    }
    None
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (word, rest) = text.split_at(text.find([' ', '\t', '(']).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// Splits `export NAME := value`. The name is not yet expanded.
pub fn assignment(text: &str) -> Option<Assignment> {
    let first = find(text, b":=")?;
    let equals = first + text[first..].bytes().take_while(|&byte| byte == b':').count();
    let value = text[equals..].strip_prefix('=')?.trim_start();
    let mut name = text[..equals].trim_end_matches([':', '?', '+', '!']);
    let mut found = Assignment {
        operator: text[name.len()..equals].into(),
        value: value.into(),
        ..Assignment::default()
    };
    while let (modifier @ ("export" | "override" | "private"), rest) = first_word(name)
        && !rest.is_empty()
    {
        found.exports |= modifier == "export";
        found.overrides |= modifier == "override";
        name = rest;
    }
    found.name = name.trim().into();
    Some(found)
}

impl Make<'_> {
    /// Says whether the file could be read.
    pub fn include(&mut self, name: &str) -> bool {
        let path = self.path(name);
        let Some(text) = self.machine.read(&path) else { return false };
        if self.including.contains(&path) {
            return true;
        }
        let listed = Assignment {
            name: "MAKEFILE_LIST".into(),
            operator: "+".into(),
            certain: true,
            ..Assignment::default()
        };
        self.assign(&Assignment { value: name.into(), ..listed });
        self.read_file(&path, &text);
        true
    }

    pub fn read_file(&mut self, path: &str, text: &str) {
        let cost = if self.included.insert(path.into()) { 0 } else { text.len() + 256 };
        if self.including.len() >= DEEPEST_INCLUDE || !self.expansion.spend(cost) {
            return self.machine.refuse(Limit::Work);
        }
        self.including.push(path.into());
        let outer = std::mem::replace(&mut self.at, (path.into(), 0));
        self.read(text, true);
        self.at = outer;
        self.including.pop();
    }

    /// `$(eval text)`
    pub fn evaluate(&mut self, text: &str) {
        let certain = self.certain;
        self.certain &= !self.expansion.is_doubtful;
        self.read(text, false);
        self.certain = certain;
    }

    fn read(&mut self, text: &str, is_file: bool) {
        let outer_certain = self.certain;
        let mut conditionals: Vec<Conditional> = Vec::new();
        let mut rule = None;
        let mut lines = logical_lines(text);
        while let Some((number, line)) = lines.next() {
            let is_active = conditionals.last().map_or(Some(true), |open| open.is_active);
            self.certain = outer_certain && is_active.is_some();
            self.at.1 = if is_file { number } else { self.at.1 };
            if let (Some(rule), Some(command)) = (rule, line.strip_prefix(self.recipe_prefix)) {
                if is_active != Some(false) {
                    self.add_line(rule, command);
                }
                continue;
            }
            let joined = line.split("\\\n").map(str::trim).collect::<Vec<_>>().join(" ");
            let statement = &joined[..find(&joined, b"#").unwrap_or(joined.len())];
            if statement.trim().is_empty() || self.conditional(statement, &mut conditionals) {
                continue;
            }
            let definition = self.definition(statement, &mut lines);
            if is_active != Some(false) {
                rule = match definition.or_else(|| assignment(&statement.replace("\\#", "#"))) {
                    Some(assignment) => self.set(assignment),
                    None => self.statement(statement, &joined),
                };
            }
        }
        self.certain = outer_certain;
    }

    fn conditional(&mut self, statement: &str, open: &mut Vec<Conditional>) -> bool {
        let (word, rest) = first_word(statement);
        let (was_taken, test) = match word {
            "ifeq" | "ifneq" | "ifdef" | "ifndef" => (Some(false), statement),
            "else" => (open.pop().and_then(|closed| closed.was_taken), rest),
            "endif" => return open.pop().is_some(),
            _ => return false,
        };
        let may_run = both(open.last().map_or(Some(true), |outer| outer.is_active), not(was_taken));
        let holds = if may_run == Some(false) { Some(false) } else { self.test(test) };
        open.push(Conditional {
            is_active: both(may_run, holds),
            was_taken: not(both(not(was_taken), not(holds))),
        });
        true
    }

    fn test(&mut self, test: &str) -> Option<bool> {
        let (word, rest) = first_word(test.trim_end());
        if self.is_review && word.starts_with("if") {
            return None;
        }
        let mut sure = |text: &str| match self.expansions(text) {
            (mut values, true) => values.pop().filter(|value| Word::new(value).is_literal()),
            _ => None,
        };
        let holds = match word {
            "ifdef" | "ifndef" => sure(rest).and_then(|name| self.is_defined(&name))?,
            "ifeq" | "ifneq" => {
                let sides = match rest.strip_prefix('(') {
                    Some(inside) => split_arguments(inside.strip_suffix(')')?, 2),
                    None => rest.split(['"', '\'']).skip(1).step_by(2).collect(),
                };
                let &[left, right] = sides.as_slice() else { return None };
                let (left, right) = (sure(left.trim_end()), sure(right.trim_start()));
                left? == right?
            }
            _ => return Some(true),
        };
        Some(holds != word.starts_with("ifn"))
    }

    /// `define NAME`, with the lines up to its `endef`.
    fn definition(
        &mut self,
        statement: &str,
        lines: &mut impl Iterator<Item = (usize, String)>,
    ) -> Option<Assignment> {
        let (modifiers, name) = statement.split_once("define ")?;
        if !modifiers.split_whitespace().all(|word| matches!(word, "export" | "override")) {
            return None;
        }
        let head = format!("{modifiers}{}=", name.trim_end().trim_end_matches('='));
        let mut depth = 1;
        let body = lines.map(|(_, line)| line).take_while(|line| {
            let word = first_word(line).0;
            depth += i32::from(word == "define") - i32::from(word == "endef");
            depth > 0
        });
        Some(Assignment { value: body.collect::<Vec<_>>().join("\n"), ..assignment(&head)? })
    }

    fn set(&mut self, mut assignment: Assignment) -> Option<usize> {
        assignment.name = self.words(&assignment.name).0.join(" ");
        assignment.certain = self.certain;
        self.assign(&assignment);
        if assignment.name == ".RECIPEPREFIX" {
            self.recipe_prefix = assignment.value.chars().next().unwrap_or('\t');
        }
        None
    }

    /// Every word that the text may expand to, and whether they are sure.
    pub fn words(&mut self, text: &str) -> (Vec<String>, bool) {
        let (texts, is_sure) = self.expansions(text);
        (texts.iter().flat_map(|text| text.split_whitespace()).map(String::from).collect(), is_sure)
    }

    /// Gives the rule that the statement starts, if it starts one.
    fn statement(&mut self, statement: &str, with_comment: &str) -> Option<usize> {
        match first_word(statement) {
            ("include" | "-include" | "sinclude", names) => {
                for name in self.words(names).0 {
                    for path in self.machine.matching(&self.directory, &globbed(&name)) {
                        self.include(if Word::new(&globbed(&name)).is_literal() { &name } else { &path });
                    }
                }
            }
            ("export", "") => self.exports_all = true,
            ("export", names) => {
                for name in self.words(names).0 {
                    let variable = self.variable(&name).unwrap_or_default();
                    self.variables.entry(name).or_insert(variable).is_exported = true;
                }
            }
            ("undefine", name) if self.certain => drop(self.variables.remove(name.trim())),
            ("unexport" | "undefine" | "vpath", _) => {}
            _ if find(statement, b":").is_some() => return self.rule(statement, with_comment),
            _ => {
                let (texts, is_sure) = self.expansions(statement);
                let rule = texts.first().filter(|text| text.contains(':'))?.replace('$', "$$");
                self.certain &= is_sure;
                return self.rule(&rule, &rule);
            }
        }
        None
    }

    fn rule(&mut self, statement: &str, with_comment: &str) -> Option<usize> {
        let colon = find(statement, b":")?;
        let (targets, targets_are_sure) = self.words(statement[..colon].trim_end_matches('&'));
        let rest = statement[colon..].trim_start_matches(':');
        let start = statement.len() - rest.len();
        let semicolon = find(rest, b";");
        let needs = &rest[..semicolon.unwrap_or(rest.len())];
        if assignment(needs).is_some() {
            let assignment = Rc::new(Assignment { certain: self.certain, ..assignment(rest)? });
            for target in &targets {
                self.target_variables.entry(key(target)).or_default().push(assignment.clone());
            }
            return None;
        }
        let (pattern, needs) = find(needs, b":").map_or(("", needs), |at| (&needs[..at], &needs[at + 1..]));
        let pattern = self.words(pattern).0.pop();
        let (mut prerequisites, are_sure) = self.words(needs);
        prerequisites.retain(|word| word != "|");
        let index = self.rules.len();
        for target in &targets {
            match target.as_str() {
                ".PHONY" => self.phony.extend(prerequisites.iter().map(|name| key(name))),
                ".ONESHELL" => self.one_shell = true,
                ".EXPORT_ALL_VARIABLES" => self.exports_all = true,
                _ if target.contains('%') => self.pattern_rules.push((target.clone(), index)),
                _ => self.targets.entry(key(target)).or_default().push(index),
            }
        }
        if self.first_goals.last().is_none_or(|(_, certain)| !certain)
            && let Some(goal) = targets
                .iter()
                .find(|name| (!name.starts_with('.') || name.contains('/')) && !name.contains('%'))
        {
            self.first_goals.push((goal.clone(), self.certain));
        }
        self.rules.push(Rule {
            pattern,
            prerequisites: prerequisites.into(),
            prerequisites_are_sure: are_sure,
            recipe: Vec::new(),
            is_double: start - colon > 1,
            certain: self.certain && targets_are_sure,
        });
        if let Some(at) = semicolon {
            self.add_line(index, &with_comment[start + at + 1..]);
        }
        Some(index)
    }

    fn add_line(&mut self, rule: usize, text: &str) {
        let line = Line { text: text.into(), at: self.at.clone(), certain: self.certain };
        self.rules[rule].recipe.push(Rc::new(line));
    }
}
