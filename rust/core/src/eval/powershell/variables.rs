//! Variables and their scopes. Functions and aliases are variables too: `function:name`, `alias:name`.

use super::PowerShell;
use super::value::{NULL, UNKNOWN_VALUE, items, switch};
use crate::parse::powershell::{Node, Step};
use crate::paths;
use crate::pattern::matches;
use crate::word::Word;
use crate::word::objects::{Kind, TRUE};
use crate::world::{Choices, Space, UNKNOWN_CHOICE, Value, distinct};

pub const SCRIPT_VARIABLES: [&str; 3] = ["pscommandpath", "psscriptroot", "myinvocation"];
/// An assignment to one of these fails, and the script goes on with the old value.
const READ_ONLY: &str =
    "home|pid|pshome|host|true|false|null|error|shellid|psversiontable|psedition|iswindows|islinux|ismacos";

pub fn strip_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The name without its scope, and whether that scope is an outer one.
fn unscoped(name: &str) -> (&str, bool) {
    match name.split_once(':') {
        Some((scope, name)) if matches("script|global", scope) => (name, true),
        Some((scope, name)) if matches("local|private|using|variable", scope) => (name, false),
        _ => (name, false),
    }
}

impl<'a> PowerShell<'_, 'a> {
    /// The `$` keeps PowerShell's own variables apart from the environment's.
    fn key(&self, name: &str) -> &'a str {
        let mut key = bumpalo::collections::String::with_capacity_in(name.len() + 1, self.world.arena);
        key.push('$');
        key.extend(name.chars().flat_map(char::to_lowercase));
        if key == "$psitem" { "$_" } else { key.into_bump_str() }
    }

    /// The value that this command gave to a variable, if it gave one.
    pub fn assigned(&self, name: &str) -> Option<Choices<'a>> {
        self.world.scope.choices(Space::Variable, self.key(name))
    }

    pub fn variable(&mut self, name: &'a str) -> Choices<'a> {
        if let Some(name) = strip_prefix(name, "env:") {
            return self.world.environment(name);
        }
        let name = unscoped(name).0;
        self.assigned(name).unwrap_or_else(|| match self.key(name) {
            "$null" => NULL,
            "$true" => &[&[TRUE]],
            "$false" => self.certainly(switch(false)),
            "$home" => self.world.choice(self.world.home()),
            "$pwd" => self.map(self.world.directories(), |shell, directory| {
                shell.object(Kind::Item, &directory.concat())
            }),
            "$executioncontext" => self.certainly(self.instance(name)),
            "$input" => {
                let lines = self.lines(self.state.stdin);
                self.certainly(lines)
            }
            "$profile" => self.world.choice(self.world.concat(&[Word::NONEMPTY, "/profile.ps1"])),
            "$pid" | "$pshome" | "$lastexitcode" => self.world.choice(Word::NONEMPTY),
            _ => UNKNOWN_CHOICE,
        })
    }

    pub fn set_variable(&mut self, name: &'a str, choices: Choices<'a>) {
        if let Some(name) = strip_prefix(name, "env:") {
            let texts = self.map(choices, |shell, value| {
                let text = shell.as_text(value);
                if text.is_empty() { &[] } else { shell.one(text) }
            });
            return self.world.set_environment(name, texts);
        }
        let (name, is_outer) = unscoped(name);
        if matches(READ_ONLY, name) {
            return;
        }
        let (key, mut choices) = (self.key(name), choices);
        if is_outer {
            // Where a local variable hides the outer one, the one name stands for both from here on.
            if self.state.scopes.iter_mut().filter_map(|hidden| hidden.remove(key)).count() > 0 {
                choices = distinct(self.world.arena, [choices, self.variable(name)].concat());
            }
        } else if let Some(hidden) = self.state.scopes.last_mut() {
            hidden.entry(key).or_insert(self.world.scope.saved((Space::Variable, key)).1);
        }
        self.world.scope.set(Space::Variable, key, choices, false);
    }

    /// Sets a variable that belongs to no scope: its caller puts the old value back.
    pub fn set_automatic(&mut self, name: &str, choices: Choices<'a>) {
        self.world.scope.set(Space::Variable, self.key(name), choices, false);
    }

    /// Runs `work` with `$_` set.
    pub fn with_current<T>(&mut self, current: Choices<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let (key, outer) = self.world.scope.saved((Space::Variable, "$_"));
        self.set_automatic("_", current);
        let result = work(self);
        self.world.scope.bind(key, outer);
        result
    }

    pub fn in_new_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.state.scopes.push(Default::default());
        let result = work(self);
        for (key, outer) in self.state.scopes.pop().unwrap_or_default() {
            self.world.scope.bind((Space::Variable, key), outer);
        }
        result
    }

    pub fn enter_script(&mut self, file: &str) {
        let path = self.world.locate(file, true);
        let (file, folder) =
            (self.world.choice(path), self.world.choice(paths::parent(path).unwrap_or(Word::NONEMPTY)));
        let command = self.new_table(&[("Path", file), ("Definition", file)]);
        let invocation = self.new_table(&[("MyCommand", self.certainly(command))]);
        for (name, choices) in SCRIPT_VARIABLES.into_iter().zip([file, folder, self.certainly(invocation)]) {
            self.set_automatic(name, choices);
        }
    }

    pub fn assign(&mut self, target: &'a Node<'a>, choices: Choices<'a>) {
        match *target {
            Node::Variable(name) => self.set_variable(name, choices),
            Node::Cast(name, target) => {
                let cast = self.map(choices, |shell, value| shell.cast(name, value));
                self.assign(target, cast);
            }
            Node::List(targets) => {
                for (index, target) in targets.iter().enumerate() {
                    let share = self.map(choices, |_, value| match items(value) {
                        all if !all.iter().take(index + 1).all(|object| object.is_literal()) => UNKNOWN_VALUE,
                        all if index + 1 == targets.len() => all.get(index..).unwrap_or_default(),
                        all => all.get(index..=index).unwrap_or_default(),
                    });
                    self.assign(target, share);
                }
            }
            Node::Access(&Node::Variable(name), [Step::Member(key) | Step::Index(key)]) => {
                let parts = [self.variable(name), self.value(key)];
                let changed = self
                    .combine(&parts, |shell, values| shell.with_entry(values[0], values[1], Some(choices)));
                self.replace_variable(name, changed);
            }
            Node::Access(&Node::Variable(name), _) => {
                self.value(target);
                self.replace_variable(name, UNKNOWN_CHOICE);
            }
            _ => _ = self.value(target),
        }
    }

    /// The old value for `+=` and its kin, which may or may not see a variable of an outer scope.
    pub fn updated(&mut self, target: &'a Node<'a>) -> Choices<'a> {
        let old = self.value(target);
        match (target, self.state.scopes.last()) {
            (Node::Variable(name), Some(local))
                if !name.contains(':') && !local.contains_key(self.key(name)) =>
            {
                distinct(self.world.arena, [old, NULL].concat())
            }
            _ => old,
        }
    }

    /// An object was changed in place, so every scope that sees the variable sees the change.
    pub fn replace_variable(&mut self, name: &str, choices: Choices<'a>) {
        let name = unscoped(name).0;
        if self.assigned(name).is_some() {
            self.set_automatic(name, choices);
        }
    }

    /// A hashtable or array with one entry set, or removed.
    pub fn with_entry(&mut self, owner: Value<'a>, key: Value<'a>, entry: Option<Choices<'a>>) -> Value<'a> {
        let Some(entries) = self.table(owner) else {
            return self.list(&[UNKNOWN_VALUE, items(owner), &entry.unwrap_or_default().concat()].concat());
        };
        let key = self.as_text(key);
        let kept = entries.iter().copied().filter(|(other, _)| !other.eq_ignore_ascii_case(key));
        self.new_table(&kept.chain(entry.map(|choices| (key.as_str(), choices))).collect::<Vec<_>>())
    }
}
