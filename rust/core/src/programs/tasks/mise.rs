//! mise: the tasks of its TOML files and task folders.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use toml::{Table, Value};

use super::{Code, Machine, Step, TaskCall, line_at, names_task, with_arguments};
use crate::limits::{Limit, NESTING};
use crate::paths::{self, absolute, ancestors, join};
use crate::word::{Word, unglobbed};

/// In each folder, strongest first.
const CONFIG_FILES: [&str; 8] = [
    ".mise.local.toml",
    "mise.local.toml",
    ".mise.toml",
    "mise.toml",
    ".mise/config.toml",
    "mise/config.toml",
    ".config/mise.toml",
    ".config/mise/config.toml",
];
const TASK_FOLDERS: [&str; 5] =
    ["mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks", ".config/mise/tasks"];

struct Task {
    settings: Table,
    /// The folder that its config is for.
    root: String,
    /// The TOML file that defines it, and its text. None for a task that is a script.
    source: Option<Rc<(String, String)>>,
}

#[derive(Default)]
struct Config {
    tasks: IndexMap<String, Task>,
    vars: Table,
    env: Table,
}

struct Mise<'m> {
    machine: &'m mut dyn Machine,
    config: &'m Config,
    call: &'m TaskCall<'m>,
    done: FxHashSet<(&'m str, Vec<String>)>,
    chain: Vec<String>,
}

/// Says whether the call runs tasks.
pub fn run(machine: &mut dyn Machine, call: &TaskCall) -> bool {
    let operands = match (call.command, call.operands) {
        ([.., "run" | "r"], []) => &["default"],
        ([] | [.., "run" | "r" | "watch" | "w"], operands @ [_, ..]) => operands,
        _ => return false,
    };
    let mut config = Config::default();
    for folder in ancestors(call.directory) {
        config.read_folder(machine, folder);
    }
    let mut mise = Mise { machine, config: &config, call, done: FxHashSet::default(), chain: Vec::new() };
    for words in operands.split(|word| *word == ":::") {
        mise.run_named(words);
    }
    true
}

/// A value that may be one item or a list of them.
fn items(value: Option<&Value>) -> &[Value] {
    value.map_or(&[], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
}

fn table(value: Option<Value>) -> Table {
    match value {
        Some(Value::Table(table)) => table,
        _ => Table::new(),
    }
}

impl Config {
    /// A setting or task that was read earlier wins.
    fn read_folder(&mut self, machine: &mut dyn Machine, root: &str) {
        let mut includes = None;
        for file in CONFIG_FILES.map(|name| join(root, name)) {
            let Some(text) = machine.read(&file) else { continue };
            let mut settings: Table = text.parse().unwrap_or_default();
            includes = includes.or(table(settings.remove("task_config")).remove("includes"));
            for (known, name) in [(&mut self.vars, "vars"), (&mut self.env, "env")] {
                *known = table(settings.remove(name)).into_iter().chain(std::mem::take(known)).collect();
            }
            self.add_tasks(table(settings.remove("tasks")), root, (file, text));
        }
        let named = items(includes.as_ref()).iter().filter_map(Value::as_str);
        for path in named
            .chain(TASK_FOLDERS.into_iter().filter(|_| includes.is_none()))
            .map(|name| absolute(root, name))
        {
            if !path.ends_with(".toml") {
                self.add_scripts(machine, &path, root);
            } else if let Some(text) = machine.read(&path) {
                self.add_tasks(text.parse().unwrap_or_default(), root, (path, text));
            }
        }
    }

    fn add_tasks(&mut self, tasks: Table, root: &str, source: (String, String)) {
        let source = Rc::new(source);
        for (name, task) in tasks {
            let settings =
                if task.is_table() { table(Some(task)) } else { Table::from_iter([("run".into(), task)]) };
            self.tasks.entry(name).or_insert(Task {
                settings,
                root: root.into(),
                source: Some(source.clone()),
            });
        }
    }

    fn add_scripts(&mut self, machine: &mut dyn Machine, folder: &str, root: &str) {
        for path in machine.matching(folder, Word::ANY_DEPTH) {
            let Some(text) = machine.read(&path) else { continue };
            let headers = text.lines().filter_map(|line| {
                let comment = line.strip_prefix('#').or(line.strip_prefix("//"))?.trim_start();
                ["MISE ", "[MISE] ", "mise "].iter().find_map(|marker| comment.strip_prefix(marker))
            });
            let mut settings: Table =
                headers.flat_map(|header| header.parse::<Table>().unwrap_or_default()).collect();
            let name = paths::below(&path, folder)
                .unwrap_or_default()
                .trim_end_matches("/_default")
                .replace('/', ":");
            settings.insert("file".into(), path.into());
            self.tasks.entry(name).or_insert(Task { settings, root: root.into(), source: None });
        }
    }
}

impl Task {
    fn text(&self, key: &str) -> Option<&str> {
        self.settings.get(key)?.as_str()
    }

    fn is_named(&self, name: &str, pattern: &str) -> bool {
        let aliases = items(self.settings.get("alias")).iter().filter_map(Value::as_str);
        let without_extension = name.rsplit_once('.').filter(|_| self.source.is_none()).map(|(stem, _)| stem);
        aliases.chain([name]).chain(without_extension).any(|name| names_task(pattern, name))
    }
}

impl<'m> Mise<'m> {
    /// Runs the tasks that the first word names, with the other words as arguments.
    fn run_named(&mut self, words: &[&str]) {
        let Some((pattern, arguments)) = words.split_first() else { return };
        let pattern = unglobbed(pattern);
        let arguments = arguments.strip_prefix(&["--"]).unwrap_or(arguments);
        for (name, task) in self.config.tasks.iter().filter(|(name, task)| task.is_named(name, &pattern)) {
            if self.chain.len() >= NESTING {
                return self.machine.refuse(Limit::Nesting);
            }
            if self.done.insert((name, arguments.iter().map(|&word| word.into()).collect())) {
                self.chain.push(name.clone());
                self.run_task(name, task, arguments);
                self.chain.pop();
            }
        }
    }

    /// An entry of `depends`, or one of `run` that names tasks.
    fn run_reference(&mut self, reference: &Value) {
        let names = [Some(reference), reference.get("task"), reference.get("tasks")];
        for text in names.into_iter().flat_map(items).filter_map(Value::as_str) {
            let arguments = items(reference.get("args")).iter().filter_map(Value::as_str);
            self.run_named(&text.split_whitespace().chain(arguments).collect::<Vec<_>>());
        }
    }

    fn run_task(&mut self, name: &str, task: &Task, arguments: &[&str]) {
        let dependencies = |key| items(task.settings.get(key).filter(|_| !self.call.has("--skip-deps")));
        let (before, after) = (dependencies("depends"), dependencies("depends_post"));
        before.iter().for_each(|reference| self.run_reference(reference));
        if let Some(file) = task.text("file") {
            let path = absolute(&task.root, &self.render(file, task));
            self.step(name, task, Code::Command(&[&[path.as_str()], arguments].concat()));
        }
        let scripts =
            items(task.settings.get("run_windows").filter(|_| cfg!(windows)).or(task.settings.get("run")));
        for (at, script) in scripts.iter().enumerate() {
            let Some(template) = script.as_str() else {
                self.run_reference(script);
                continue;
            };
            let takes_arguments = at + 1 == scripts.len() && !task.settings.contains_key("usage");
            let arguments = if takes_arguments { arguments } else { &[] };
            let text = self.render(template.trim_start(), task);
            if text.starts_with("#!") {
                let arguments: Vec<_> = arguments.iter().map(|&word| word.into()).collect();
                self.step(name, task, Code::Script(&text, &arguments));
            } else {
                let text =
                    format!("#!{}\n{}", task.text("shell").unwrap_or("sh"), with_arguments(&text, arguments));
                self.step(name, task, Code::Script(&text, &[]));
            }
        }
        after.iter().for_each(|reference| self.run_reference(reference));
    }

    fn step(&mut self, name: &str, task: &Task, code: Code) {
        let directory = absolute(&task.root, &self.render(task.text("dir").unwrap_or("."), task));
        let own = task.settings.get("env").and_then(Value::as_table).into_iter().flatten();
        let variables =
            self.config.env.iter().chain(own).filter_map(|(name, value)| Some((name, value.as_str()?)));
        let mut environment: Vec<_> =
            variables.map(|(name, value)| (name.clone(), self.render(value, task))).collect();
        environment
            .extend(["MISE_PROJECT_ROOT", "MISE_CONFIG_ROOT"].map(|name| (name.into(), task.root.clone())));
        let (file, text) = task.source.as_deref().map_or(("", ""), |(file, text)| (file, text));
        let section = text.find("tasks").unwrap_or(0);
        let mut scripts = items(task.settings.get("run")).iter().filter_map(Value::as_str);
        self.machine.run(Step {
            code,
            chain: &self.chain,
            directory: &directory,
            environment: &environment,
            file,
            line: line_at(text, section + text[section..].find(name).unwrap_or(0)),
            // A task with outputs may be up to date, and a template may leave a part out.
            certain: !task.settings.contains_key("outputs") && !scripts.any(|script| script.contains("{%")),
        });
    }

    /// Fills in a Tera template as far as it is known. The text of every `{% if %}` is kept.
    fn render(&self, template: &str, task: &Task) -> String {
        self.render_within(template, task, 2)
    }

    fn render_within(&self, mut template: &str, task: &Task, levels: usize) -> String {
        let mut text = String::new();
        while let Some(at) = template.as_bytes().windows(2).position(|pair| matches!(pair, b"{{" | b"{%")) {
            let is_value = template[at..].starts_with("{{");
            let Some((inside, rest)) = template[at + 2..].split_once(if is_value { "}}" } else { "%}" })
            else {
                break;
            };
            text += &template[..at];
            if is_value {
                let value = self
                    .value(inside.trim_matches([' ', '-']), task)
                    .filter(|_| levels > 0 && text.len() < 1 << 16);
                text += &value
                    .map_or(Word::UNKNOWN.to_string(), |value| self.render_within(&value, task, levels - 1));
            }
            template = rest;
        }
        text + template
    }

    fn value(&self, expression: &str, task: &Task) -> Option<String> {
        let text_in = |table: Option<&Table>, key: &str| table?.get(key)?.as_str().map(String::from);
        let own = |key: &str| task.settings.get(key).and_then(Value::as_table);
        match expression.split_once('.') {
            Some(("vars", key)) => {
                text_in(own("vars"), key).or_else(|| text_in(Some(&self.config.vars), key))
            }
            Some(("env", key)) => text_in(own("env"), key)
                .or_else(|| text_in(Some(&self.config.env), key))
                .or_else(|| self.machine.variable(key)),
            _ if expression == "config_root" => Some(task.root.clone()),
            _ => (expression == "cwd").then(|| self.call.directory.into()),
        }
    }
}
