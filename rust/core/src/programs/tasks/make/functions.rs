//! make's built-in functions.

use super::Make;
use crate::paths::{self, absolute};
use crate::word::{Word, globbed};

/// How many arguments a function of plain text takes.
fn argument_count(function: &str) -> Option<usize> {
    match function {
        "subst" | "patsubst" | "wordlist" => Some(3),
        "findstring" | "filter" | "filter-out" | "word" | "addprefix" | "addsuffix" => Some(2),
        "strip" | "sort" | "words" | "firstword" | "lastword" => Some(1),
        "dir" | "notdir" | "suffix" | "basename" | "abspath" | "realpath" | "wildcard" => Some(1),
        "shell" | "info" | "warning" | "error" => Some(1),
        _ => None,
    }
}

/// Splits at the commas outside brackets, into at most `most` parts.
pub fn split_arguments(text: &str, most: usize) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(matches!(c, '(' | '{')) - i32::from(matches!(c, ')' | '}'));
        c == ',' && depth <= 0
    };
    text.splitn(most, is_separator).collect()
}

/// What `%` stands for, if the word fits the pattern.
pub fn stem<'w>(pattern: &str, word: &'w str) -> Option<&'w str> {
    match pattern.split_once('%') {
        Some((start, end)) => word.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == word).then_some(""),
    }
}

fn extension_at(word: &str) -> usize {
    word.rfind(['.', '/']).filter(|&at| word[at..].starts_with('.')).unwrap_or(word.len())
}

impl Make<'_> {
    /// The result of `$(name arguments)`, if there is such a function.
    pub fn function(&mut self, name: &str, text: &str) -> Option<String> {
        Some(match name {
            "if" => {
                let arguments = split_arguments(text, 3);
                let condition = self.expand(arguments[0]);
                let branch = if self.holds(&condition) { 1 } else { 2 };
                self.expand(arguments.get(branch).unwrap_or(&""))
            }
            "or" | "and" => {
                let mut value = String::new();
                for argument in split_arguments(text, usize::MAX) {
                    value = self.expand(argument.trim());
                    if self.holds(&value) == (name == "or") {
                        break;
                    }
                }
                value
            }
            "foreach" => self.for_each(&split_arguments(text, 3)),
            "call" => self.call(&split_arguments(text, usize::MAX)),
            "eval" => {
                let source = self.expand(text);
                self.evaluate(&source);
                String::new()
            }
            "origin" | "flavor" | "value" | "file" | "join" | "let" | "intcmp" | "guile" => {
                self.expand(text);
                Word::UNKNOWN.to_string()
            }
            _ => {
                let count = argument_count(name)?;
                let mut arguments: Vec<_> =
                    split_arguments(text, count).iter().map(|part| self.expand(part)).collect();
                arguments.resize(count, String::new());
                self.apply(name, &arguments)
            }
        })
    }

    /// Whether a condition's text is not empty. Where that is not known, both answers are tried.
    fn holds(&mut self, condition: &str) -> bool {
        condition.split_whitespace().map(Word::new).any(Word::is_literal)
            || !Word::new(condition).is_literal() && self.expansion.choose(2) == 1
    }

    fn for_each(&mut self, arguments: &[&str]) -> String {
        let &[name, list, body] = arguments else { return Word::UNKNOWN.to_string() };
        let (name, list) = (self.expand(name.trim()), self.expand(list));
        let mut results = Vec::new();
        for word in list.split_whitespace() {
            if !self.expansion.spend(body.len() + name.len()) {
                results.push(Word::UNKNOWN.to_string());
                break;
            }
            self.expansion.locals.push((name.clone(), word.into()));
            results.push(self.expand(body));
            self.expansion.locals.pop();
        }
        results.join(" ")
    }

    fn call(&mut self, arguments: &[&str]) -> String {
        let mut values: Vec<_> = arguments.iter().take(32).map(|argument| self.expand(argument)).collect();
        let name = values[0].trim().to_owned();
        // An outer call's arguments are hidden, even those that this call lacks.
        values.resize(values.len().max(6), String::new());
        let outer = self.expansion.locals.len();
        self.expansion
            .locals
            .extend(values.into_iter().enumerate().map(|(at, value)| (at.to_string(), value)));
        let result = self.value(&name);
        self.expansion.locals.truncate(outer);
        result
    }

    pub fn apply(&mut self, name: &str, arguments: &[String]) -> String {
        let (first, last) = (arguments[0].as_str(), arguments[arguments.len() - 1].as_str());
        let words = || last.split_whitespace();
        let number = |at: usize| arguments[at].trim().parse::<usize>().unwrap_or(1).max(1);
        let repeats = match name {
            "subst" => last.matches(first).count(),
            _ => words().count(),
        };
        let repeated: usize = arguments[..arguments.len() - 1].iter().map(String::len).sum();
        let depends_on_text = matches!(name, "findstring" | "words" | "filter" | "filter-out");
        if !self.expansion.spend(repeats.saturating_mul(repeated) / 4)
            || depends_on_text && !Word::new(first).is_known()
            || matches!(name, "findstring" | "words") && !Word::new(last).is_literal()
        {
            return Word::UNKNOWN.to_string();
        }
        let fits = |word: &str| first.split_whitespace().any(|pattern| stem(pattern, word).is_some());
        let each = |change: &dyn Fn(&str) -> String| words().map(change).collect::<Vec<_>>();
        let results: Vec<String> = match name {
            "subst" if first.is_empty() => return format!("{last}{}", arguments[1]),
            "subst" => return last.replace(first, &arguments[1]),
            "findstring" => return if last.contains(first) { first.into() } else { String::new() },
            "words" => return words().count().to_string(),
            "shell" => return self.shell_output(first),
            "info" | "warning" | "error" => return String::new(),
            "patsubst" => each(&|word| match stem(first.trim(), word) {
                Some(stem) => arguments[1].trim().replacen('%', stem, 1),
                None => word.into(),
            }),
            "filter" | "filter-out" => words()
                .filter(|word| !Word::new(word).is_known() || fits(word) == (name == "filter"))
                .map(Into::into)
                .collect(),
            "word" => words().skip(number(0) - 1).take(1).map(Into::into).collect(),
            "wordlist" => words().take(number(1)).skip(number(0) - 1).map(Into::into).collect(),
            "firstword" => words().take(1).map(Into::into).collect(),
            "lastword" => words().rev().take(1).map(Into::into).collect(),
            "sort" => std::collections::BTreeSet::from_iter(words()).into_iter().map(Into::into).collect(),
            "addprefix" => each(&|word| format!("{}{word}", first.trim())),
            "addsuffix" => each(&|word| format!("{word}{}", first.trim())),
            "dir" | "notdir" | "suffix" | "basename" | "abspath" | "realpath"
                if last.trim() == Word::UNKNOWN =>
            {
                return last.into();
            }
            "dir" => each(&|word| word.rfind('/').map_or("./", |at| &word[..=at]).into()),
            "notdir" => each(&|word| paths::name(word).into()),
            "suffix" => each(&|word| word[extension_at(word)..].into()),
            "basename" => each(&|word| word[..extension_at(word)].into()),
            "abspath" | "realpath" => each(&|word| absolute(&self.directory, word)),
            "wildcard" => words().filter_map(|word| self.wildcard(word)).collect(),
            _ => each(&|word| word.into()),
        };
        results.join(" ")
    }

    /// A pattern stays a glob, which stands for all that it matches.
    fn wildcard(&mut self, word: &str) -> Option<String> {
        let glob = globbed(word);
        let may_exist = Word::new(&glob).is_glob()
            || !Word::new(word).is_known()
            || self.machine.exists(&self.path(word));
        may_exist.then(|| glob.into_owned())
    }
}
