//! make's variables, and the expansion of text that refers to them.

use std::rc::Rc;

use super::Make;
use crate::word::Word;

/// How many values of one variable are kept, when conditions cannot be decided.
const ALTERNATIVES: usize = 6;
const DEEPEST: usize = 60;
/// What following a reference costs, beside the length of its value.
const REFERENCE_COST: usize = 16;

#[derive(Clone, Default)]
pub struct Variable {
    /// What it may hold, each still to be expanded.
    values: Vec<Rc<String>>,
    is_simple: bool,
    /// Set on the command line or with `override`, so that plain assignments leave it alone.
    is_fixed: bool,
    is_doubtful: bool,
    pub is_exported: bool,
}

impl Variable {
    pub fn holding(value: &str) -> Variable {
        Variable { values: vec![Rc::new(escaped(value))], is_simple: true, ..Variable::default() }
    }
}

#[derive(Clone, Default)]
pub struct Assignment {
    pub name: String,
    /// What stands before the `=`: nothing, `:`, `?`, `+` or `!`.
    pub operator: String,
    pub value: String,
    pub overrides: bool,
    pub exports: bool,
    pub certain: bool,
}

/// The state of one expansion.
#[derive(Default)]
pub struct Expansion {
    /// Which alternative to take wherever there are several, and how many were met.
    choice: usize,
    choices: usize,
    pub is_doubtful: bool,
    depth: usize,
    /// The variables being expanded, each with the number of locals at that point.
    open: Vec<(String, usize)>,
    /// Spent by references and refilled by the text read, so that no expansion explodes.
    pub fuel: usize,
    /// Automatic variables, loop variables and arguments.
    pub locals: Vec<(String, String)>,
}

impl Expansion {
    pub fn choose(&mut self, count: usize) -> usize {
        self.choices = self.choices.max(count);
        self.is_doubtful |= count > 1;
        self.choice.min(count - 1)
    }

    pub fn spend(&mut self, cost: usize) -> bool {
        let is_enough = cost <= self.fuel;
        self.fuel = self.fuel.saturating_sub(cost);
        is_enough
    }
}

fn escaped(text: &str) -> String {
    text.replace('$', "$$")
}

/// The length of the reference that `text` starts with, after its `$`.
pub fn reference_length(text: &str) -> usize {
    let (open, close) = match text.chars().next() {
        Some('(') => (b'(', b')'),
        Some('{') => (b'{', b'}'),
        other => return other.map_or(0, char::len_utf8),
    };
    let mut depth = 0;
    let closed = text.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    });
    closed.map_or(text.len(), |at| at + 1)
}

impl Make<'_> {
    /// Each text that `text` may expand to, and whether the first is sure.
    pub fn expansions(&mut self, text: &str) -> (Vec<String>, bool) {
        if !text.contains('$') {
            return (vec![text.into()], true);
        }
        let state = &mut self.expansion;
        if state.depth == 0 {
            state.fuel += 64 * text.len();
        }
        let outer = (state.choice, state.choices, state.is_doubtful);
        (state.choice, state.choices, state.is_doubtful) = (0, 1, false);
        let mut results = Vec::new();
        while self.expansion.choice < self.expansion.choices {
            let result = self.expand(text);
            if !results.contains(&result) {
                results.push(result);
            }
            self.expansion.choice += 1;
        }
        let state = &mut self.expansion;
        let is_sure = !state.is_doubtful;
        (state.choice, state.choices, state.is_doubtful) = outer;
        (results, is_sure)
    }

    pub fn expand(&mut self, text: &str) -> String {
        let mut result = String::with_capacity(text.len());
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            result.push_str(before);
            let (reference, after) = after.split_at(reference_length(after));
            rest = after;
            if reference == "$" {
                result.push('$');
            } else if self.expansion.depth < DEEPEST && self.expansion.spend(REFERENCE_COST + reference.len())
            {
                self.expansion.depth += 1;
                result += &self.reference(reference);
                self.expansion.depth -= 1;
            } else {
                result += Word::UNKNOWN;
            }
        }
        result + rest
    }

    fn reference(&mut self, reference: &str) -> String {
        let bracketed = reference.strip_prefix(['(', '{']);
        let inside = bracketed.map_or(reference, |rest| rest.strip_suffix([')', '}']).unwrap_or(rest));
        if let Some((name, arguments)) = inside.split_once([' ', '\t', '\n'])
            && let Some(result) = self.function(name, arguments.trim_start())
        {
            return result;
        }
        let name = self.expand(inside);
        if let Some((name, change)) = name.split_once(':')
            && let Some((from, to)) = change.split_once('=')
        {
            let any = if from.contains('%') { "" } else { "%" };
            let words = self.value(name);
            return self.apply("patsubst", &[format!("{any}{from}"), format!("{any}{to}"), words]);
        }
        self.value(&name)
    }

    /// A variable that the makefile does not set may come from the environment, and so is unknown.
    pub fn value(&mut self, name: &str) -> String {
        if let Some((_, value)) = self.expansion.locals.iter().rev().find(|(local, _)| local == name) {
            let value = value.clone();
            return if self.expansion.spend(value.len()) { value } else { Word::UNKNOWN.to_string() };
        }
        let Some(variable) = self.variable(name).filter(|variable| !variable.values.is_empty()) else {
            return if name.parse::<u8>().is_ok() { String::new() } else { Word::UNKNOWN.to_string() };
        };
        self.expansion.is_doubtful |= variable.is_doubtful;
        let value = &variable.values[self.expansion.choose(variable.values.len())];
        // make refuses a variable that refers to itself, except through `call` with new arguments.
        let opened = (name.to_owned(), self.expansion.locals.len());
        if self.expansion.open.contains(&opened) || !self.expansion.spend(value.len()) {
            return Word::UNKNOWN.to_string();
        }
        self.expansion.open.push(opened);
        let expanded = self.expand(value);
        self.expansion.open.pop();
        expanded
    }

    pub fn variable(&mut self, name: &str) -> Option<Variable> {
        let inherited = || self.machine.variable(name).map(|value| Variable::holding(&value));
        let builtin = || {
            let defaults = [("RM", "rm -f"), ("MAKE", "make"), ("CC", "cc"), ("CXX", "c++"), ("SHELL", "sh")];
            let directories = [("CURDIR", self.directory.as_str())];
            let found = defaults.into_iter().chain(directories).find(|(builtin, _)| *builtin == name);
            found.map(|(_, value)| Variable::holding(value))
        };
        self.variables.get(name).cloned().or_else(inherited).or_else(builtin)
    }

    /// Whether the variable surely has some text, or surely has none.
    pub fn is_defined(&mut self, name: &str) -> Option<bool> {
        let variable = self.variable(name).filter(|variable| !variable.is_doubtful)?;
        let value = variable.values.first()?;
        (value.as_str() != Word::UNKNOWN).then_some(!value.is_empty())
    }

    pub fn assign(&mut self, assignment: &Assignment) {
        let Assignment { name, operator, value, overrides, exports, certain } = assignment;
        let mut variable = self.variable(name).unwrap_or_default();
        variable.is_exported |= exports;
        let is_set = !variable.values.is_empty();
        if (!variable.is_fixed || *overrides) && !(operator == "?" && is_set && !variable.is_doubtful) {
            let appends = operator == "+" && is_set;
            let is_simple = operator.starts_with([':', '!']) || appends && variable.is_simple;
            let (mut values, is_sure) =
                if is_simple { self.expansions(value) } else { (vec![value.clone()], true) };
            for value in values.iter_mut().filter(|_| is_simple) {
                *value =
                    escaped(&if operator == "!" { self.shell_output(value) } else { std::mem::take(value) });
            }
            // With the table's own copy gone, appending does not copy the text.
            self.variables.remove(name);
            if appends {
                variable.append(&values);
            } else if *certain && (operator != "?" || !is_set) {
                (variable.values, variable.is_doubtful) = (values.into_iter().map(Rc::new).collect(), false);
            } else {
                variable.values.extend(values.into_iter().map(Rc::new));
                variable.values.drain(..variable.values.len().saturating_sub(ALTERNATIVES));
            }
            variable.is_simple = is_simple;
            variable.is_fixed |= overrides;
            variable.is_doubtful |= !certain || !is_sure;
        }
        self.variables.insert(name.clone(), variable);
    }
}

impl Variable {
    fn append(&mut self, additions: &[String]) {
        while self.values.len() < additions.len() {
            self.values.push(self.values[self.values.len() - 1].clone());
        }
        for (index, value) in self.values.iter_mut().enumerate() {
            let value = Rc::make_mut(value);
            if !value.is_empty() {
                value.push(' ');
            }
            value.push_str(&additions[index.min(additions.len() - 1)]);
        }
    }
}
