//! The values of a justfile's expressions.

use super::syntax::Expression;
use super::{Just, Scope};
use crate::paths::{self, absolute};
use crate::programs::tasks::Code;
use crate::text::quoted;
use crate::word::Word;

const DEEPEST: usize = 200;

impl Just<'_> {
    pub(super) fn evaluate(&mut self, expression: &Expression, scope: &Scope) -> String {
        self.depth += 1;
        let value =
            if self.depth < DEEPEST { self.value(expression, scope) } else { Word::UNKNOWN.to_string() };
        self.depth -= 1;
        // Only variables and calls can repeat text, and so make it grow without bound.
        if matches!(expression, Expression::Variable(_) | Expression::Call(..)) && value.len() > 256 {
            let Some(fuel) = self.fuel.checked_sub(value.len()) else { return Word::UNKNOWN.to_string() };
            self.fuel = fuel;
        }
        value
    }

    fn value(&mut self, expression: &Expression, scope: &Scope) -> String {
        match expression {
            Expression::Unknown => Word::UNKNOWN.to_string(),
            Expression::Text(text) => text.clone(),
            Expression::Backticks(command) => self.output(command, scope),
            Expression::Variable(name) => {
                match scope.arguments.iter().find(|(parameter, _)| parameter == name) {
                    Some((_, value)) => value.clone(),
                    None => self.variable(name, scope),
                }
            }
            Expression::Call(name, arguments) => {
                let arguments: Vec<_> =
                    arguments.iter().map(|argument| self.evaluate(argument, scope)).collect();
                self.function(name, &arguments, scope).unwrap_or_else(|| Word::UNKNOWN.to_string())
            }
            Expression::Chain(chain) => chain.iter().fold(String::new(), |left, (operator, right)| {
                operate(left, operator, self.evaluate(right, scope))
            }),
            Expression::If(parts) => {
                let condition = self.evaluate(&parts[0], scope);
                if Word::new(&condition).is_known() {
                    return self.evaluate(&parts[if condition.is_empty() { 2 } else { 1 }], scope);
                }
                let doubtful = Scope { certain: false, ..*scope };
                let (then, otherwise) =
                    (self.evaluate(&parts[1], &doubtful), self.evaluate(&parts[2], &doubtful));
                if then == otherwise { then } else { Word::UNKNOWN.to_string() }
            }
        }
    }

    /// An assignment is evaluated once, when it is first needed.
    pub(super) fn variable(&mut self, name: &str, scope: &Scope) -> String {
        let module = scope.module;
        let key = (module.file.clone(), name.to_owned());
        if let Some(value) = self.values.get(&key) {
            return value.clone();
        }
        let Some((assignment, file)) = module.assignments.get(name) else { return Word::UNKNOWN.to_string() };
        self.values.insert(key.clone(), Word::UNKNOWN.to_string());
        let scope = Scope { file, line: assignment.line, ..Scope::of(module) };
        let value = self.evaluate(&assignment.value, &scope);
        self.values.insert(key, value.clone());
        value
    }

    fn output(&mut self, command: &str, scope: &Scope) -> String {
        self.step(Code::Captured(command), scope, &scope.module.directory, &[]).trim_end_matches('\n').into()
    }

    fn function(&mut self, name: &str, arguments: &[String], scope: &Scope) -> Option<String> {
        let folder = |file: &str| paths::parent(file).map(String::from);
        let first = arguments.first().map(String::as_str);
        Some(match name.strip_suffix("ectory").unwrap_or(name) {
            "justfile" => self.root_file.clone(),
            "justfile_dir" => folder(&self.root_file)?,
            "source_dir" => folder(scope.file)?,
            "module_dir" => folder(&scope.module.file)?,
            "invocation_dir" | "invocation_directory_native" => self.started_in.into(),
            "home_dir" => self.machine.variable("HOME")?,
            "just_executable" => "just".into(),
            "os" => std::env::consts::OS.into(),
            "os_family" => std::env::consts::FAMILY.into(),
            "uuid" | "just_pid" | "datetime" => Word::NONEMPTY.to_string(),
            "env" | "env_var" | "env_var_or_default" => {
                self.machine.variable(first?).or(arguments.get(1).cloned())?
            }
            "absolute_path" | "canonicalize" => absolute(&scope.module.directory, first?),
            "parent_dir" => folder(first?)?,
            "file_name" => paths::name(first?).into(),
            "join" => arguments
                .iter()
                .cloned()
                .reduce(|path, part| if part.starts_with('/') { part } else { path + "/" + &part })?,
            "clean" | "require" | "which" => first?.into(),
            "trim" => first?.trim().into(),
            "quote" => quoted(first?),
            "shell" => self.output(first?, scope),
            _ => return None,
        })
    }
}

/// A comparison gives empty text for false.
fn operate(left: String, operator: &str, right: String) -> String {
    match operator {
        "" | "+" => left + &right,
        "/" => left + "/" + &right,
        _ if !Word::new(&left).is_known() => Word::UNKNOWN.to_string(),
        "&&" | "||" if left.is_empty() == (operator == "||") => right,
        "&&" | "||" => left,
        "==" | "!=" if Word::new(&right).is_known() => {
            if (left == right) == (operator == "==") { "true" } else { "" }.into()
        }
        _ => Word::UNKNOWN.to_string(),
    }
}
