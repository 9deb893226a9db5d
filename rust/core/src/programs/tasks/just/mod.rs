//! just: which lines its recipes would run.

mod evaluate;
mod syntax;

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::syntax::{Assignment, Call, Expression, Item, Recipe};
use super::{Code, Machine, Step, TaskCall};
use crate::limits::{Limit, NESTING};
use crate::paths::{self, absolute, ancestors};

const FILE_NAMES: [&str; 4] = ["justfile", "Justfile", ".justfile", "JUSTFILE"];
const SYSTEMS: [&str; 6] = ["linux", "macos", "unix", "windows", "openbsd", "freebsd"];
/// How many bytes of long values may be copied, and how many recipes may run.
const FUEL: usize = 8 << 20;
const MOST_RUNS: usize = 20_000;

/// A justfile with all that it imports.
#[derive(Default)]
struct Module {
    file: String,
    directory: String,
    settings: FxHashMap<String, Expression>,
    aliases: FxHashMap<String, String>,
    /// These and the recipes each come with the file that they are written in.
    assignments: IndexMap<String, (Assignment, String)>,
    recipes: IndexMap<String, (Recipe, String)>,
    /// The files that each submodule may be in.
    modules: FxHashMap<String, Vec<String>>,
}

#[derive(Clone, Copy)]
struct Scope<'s> {
    module: &'s Module,
    arguments: &'s [(String, String)],
    file: &'s str,
    line: usize,
    certain: bool,
}

struct Just<'m> {
    machine: &'m mut dyn Machine,
    started_in: &'m str,
    root_file: String,
    modules: FxHashMap<String, Rc<Module>>,
    /// By module file and name.
    values: FxHashMap<(String, String), String>,
    done: FxHashSet<(String, String, Vec<String>)>,
    chain: Vec<String>,
    depth: usize,
    fuel: usize,
}

impl Module {
    fn is_set(&self, setting: &str) -> bool {
        matches!(self.settings.get(setting), Some(Expression::Variable(value)) if value == "true")
    }
}

impl<'s> Scope<'s> {
    fn of(module: &'s Module) -> Self {
        Scope { module, arguments: &[], file: &module.file, line: 1, certain: true }
    }
}

impl Recipe {
    fn attribute(&self, name: &str) -> Option<&[Expression]> {
        self.attributes.iter().find(|(given, _)| given == name).map(|(_, arguments)| arguments.as_slice())
    }

    fn is_for_this_system(&self) -> bool {
        let is_named = |system: &str| self.attribute(system).is_some();
        is_named(std::env::consts::OS)
            || is_named(std::env::consts::FAMILY)
            || !SYSTEMS.into_iter().any(is_named)
    }
}

pub fn run(machine: &mut dyn Machine, call: &TaskCall) {
    let (settings, words) =
        call.operands.split_at(call.operands.iter().take_while(|word| word.contains('=')).count());
    let mut words = words.to_vec();
    let mut start = call.directory.to_owned();
    if let Some((folder, recipe)) = words.first().and_then(|word| word.rsplit_once('/')) {
        start = absolute(&start, folder);
        words.splice(..1, Some(recipe).filter(|recipe| !recipe.is_empty()));
    }
    let files: Vec<_> = match call.values("--justfile").last() {
        Some(file) => vec![absolute(&start, file)],
        None => ancestors(&start).flat_map(|folder| FILE_NAMES.map(|name| absolute(folder, name))).collect(),
    };
    let mut just = Just {
        machine,
        started_in: call.directory,
        root_file: String::new(),
        modules: FxHashMap::default(),
        values: FxHashMap::default(),
        done: FxHashSet::default(),
        chain: Vec::new(),
        depth: 0,
        fuel: FUEL,
    };
    for file in files {
        let overrides =
            settings.iter().filter_map(|setting| setting.split_once('=')).chain(call.pairs("--set"));
        just.values.extend(overrides.map(|(name, value)| ((file.clone(), name.into()), value.into())));
        just.root_file = file.clone();
        let directory = call.values("--working-directory").last().map(|to| absolute(call.directory, to));
        if let Some(module) = just.load(&file, directory)
            && (just.run_words(&module, &words) || !module.is_set("fallback"))
        {
            return;
        }
    }
}

impl Just<'_> {
    fn load(&mut self, file: &str, directory: Option<String>) -> Option<Rc<Module>> {
        if let Some(module) = self.modules.get(file) {
            return Some(module.clone());
        }
        let directory = directory.unwrap_or_else(|| paths::parent(file).unwrap_or_default().into());
        let mut module = Module { file: file.into(), directory, ..Module::default() };
        let mut files = indexmap::IndexSet::from([file.to_owned()]);
        let mut next = 0;
        while let Some(file) = files.get_index(next).cloned() {
            let text = self.machine.read(&file);
            if text.is_none() && next == 0 {
                return None;
            }
            files.extend(add_items(&mut module, &file, &text.unwrap_or_default()));
            next += 1;
            if next > NESTING {
                self.machine.refuse(Limit::Work);
                break;
            }
        }
        if let Some(Expression::Text(to)) = module.settings.get("working-directory") {
            module.directory = absolute(&module.directory, to);
        }
        let module = Rc::new(module);
        self.modules.insert(file.into(), module.clone());
        // Backticks in assignments run whichever recipe is asked for.
        for name in module.assignments.keys() {
            self.variable(name, &Scope::of(&module));
        }
        Some(module)
    }

    fn submodule(&mut self, module: &Module, name: &str) -> Option<Rc<Module>> {
        module.modules.get(name)?.iter().find_map(|file| self.load(file, None))
    }

    /// The module and name of the recipe that a path such as `db::reset` leads to.
    fn find(&mut self, module: &Rc<Module>, path: &str) -> Option<(Rc<Module>, String)> {
        let mut module = module.clone();
        let path = module.aliases.get(path).cloned().unwrap_or_else(|| path.into());
        let mut names = path.split("::").peekable();
        while let Some(name) = names.next() {
            let name = module.aliases.get(name).map_or(name, String::as_str).to_owned();
            if names.peek().is_none() && module.recipes.contains_key(&name) {
                return Some((module, name));
            }
            module = self.submodule(&module, &name)?;
        }
        let name = default_recipe(&module)?;
        Some((module, name))
    }

    /// Runs recipes, each followed by its arguments. Says whether the first exists.
    fn run_words(&mut self, module: &Rc<Module>, words: &[&str]) -> bool {
        let default = default_recipe(module);
        let default: Vec<_> = default.iter().map(String::as_str).collect();
        let mut rest = if words.is_empty() { &default } else { words };
        let mut found_any = false;
        while !rest.is_empty() {
            let mut inside = module.clone();
            while let [name, _, ..] = rest
                && let Some(submodule) = self.submodule(&inside, name)
            {
                (inside, rest) = (submodule, &rest[1..]);
            }
            let Some((owner, name)) = self.find(&inside, rest[0]) else { break };
            let parameters = &owner.recipes[&name].0.parameters;
            let most = if parameters.last().is_some_and(|last| last.takes_rest) {
                usize::MAX
            } else {
                parameters.len()
            };
            let arguments: Vec<_> = rest[1..].iter().take(most).map(|&word| word.to_owned()).collect();
            rest = &rest[1 + arguments.len()..];
            self.run_recipe(&owner, &name, arguments);
            found_any = true;
        }
        found_any
    }

    fn run_recipe(&mut self, module: &Rc<Module>, name: &str, words: Vec<String>) {
        if !self.done.insert((module.file.clone(), name.into(), words.clone())) {
            return;
        }
        if self.chain.len() >= NESTING || self.done.len() > MOST_RUNS {
            return self.machine.refuse(Limit::Work);
        }
        self.chain.push(name.into());
        let (recipe, file) = &module.recipes[name];
        let mut arguments = Vec::new();
        for (at, parameter) in recipe.parameters.iter().enumerate() {
            let value = match (words.get(at), &parameter.default) {
                (Some(_), _) if parameter.takes_rest => words[at..].join(" "),
                (Some(word), _) => word.clone(),
                (None, Some(default)) => {
                    self.evaluate(default, &Scope { arguments: &arguments, ..Scope::of(module) })
                }
                (None, None) => String::new(),
            };
            arguments.push((parameter.name.clone(), value));
        }
        let scope = Scope { arguments: &arguments, file, ..Scope::of(module) };
        self.run_dependencies(module, &recipe.before, &scope);
        let defaults =
            arguments.iter().skip(words.len()).map(|(_, value)| value).filter(|value| !value.is_empty());
        self.run_body(recipe, &scope, &words.iter().chain(defaults).cloned().collect::<Vec<_>>());
        self.run_dependencies(module, &recipe.after, &scope);
        self.chain.pop();
    }

    fn run_dependencies(&mut self, module: &Rc<Module>, dependencies: &[Call], scope: &Scope) {
        for (path, arguments) in dependencies {
            let arguments = arguments.iter().map(|argument| self.evaluate(argument, scope)).collect();
            if let Some((owner, name)) = self.find(module, path) {
                self.run_recipe(&owner, &name, arguments);
            }
        }
    }

    fn run_body(&mut self, recipe: &Recipe, scope: &Scope, words: &[String]) {
        let module = scope.module;
        let directory = match recipe.attribute("working-directory") {
            Some([to]) => absolute(&module.directory, &self.evaluate(to, scope)),
            _ if recipe.attribute("no-cd").is_some() => self.started_in.into(),
            _ => module.directory.clone(),
        };
        let is_positional =
            module.is_set("positional-arguments") || recipe.attribute("positional-arguments").is_some();
        let words = if is_positional { words } else { &[] };
        let environment = self.environment(recipe, scope);
        let mut lines = Vec::new();
        for (line, parts) in &recipe.body {
            let scope = Scope { line: *line, ..*scope };
            lines.push((*line, parts.iter().map(|part| self.evaluate(part, &scope)).collect::<String>()));
        }
        let run = |just: &mut Self, script: &str, line| {
            just.step(Code::Script(script, words), &Scope { line, ..*scope }, &directory, &environment);
        };
        let Some((line, first)) = lines.first() else { return };
        if first.starts_with("#!") || recipe.attribute("script").is_some() {
            let interpreter =
                recipe.attribute("script").into_iter().flatten().map(|word| self.evaluate(word, scope));
            let shebang = interpreter.reduce(|line, word| line + " " + &word).map(|line| format!("#!{line}"));
            let texts: Vec<_> =
                shebang.iter().chain(lines.iter().map(|(_, text)| text)).map(String::as_str).collect();
            return run(self, &texts.join("\n"), *line);
        }
        let shell =
            module.settings.get("windows-shell").filter(|_| cfg!(windows)).or(module.settings.get("shell"));
        let shell = shell.map_or("sh".into(), |shell| self.evaluate(shell, scope));
        let mut lines = lines.into_iter();
        while let Some((line, mut text)) = lines.next() {
            while text.ends_with('\\')
                && let Some((_, next)) = lines.next()
            {
                text.pop();
                text += next.trim_start();
            }
            run(self, &format!("#!{shell}\n{}", text.trim_start_matches(['@', '-'])), line);
        }
    }

    fn environment(&mut self, recipe: &Recipe, scope: &Scope) -> Vec<(String, String)> {
        let exports_all = scope.module.is_set("export");
        let assignments = scope
            .module
            .assignments
            .iter()
            .filter(|(_, (assignment, _))| exports_all || assignment.is_exported);
        let mut environment: Vec<_> =
            assignments.map(|(name, _)| (name.clone(), self.variable(name, scope))).collect();
        let arguments = recipe.parameters.iter().zip(scope.arguments);
        environment.extend(
            arguments
                .filter(|(parameter, _)| exports_all || parameter.is_exported)
                .map(|(_, pair)| pair.clone()),
        );
        environment
    }

    fn step(
        &mut self,
        code: Code,
        scope: &Scope,
        directory: &str,
        environment: &[(String, String)],
    ) -> String {
        let &Scope { file, line, certain, .. } = scope;
        self.machine.run(Step { code, chain: &self.chain, directory, environment, file, line, certain })
    }
}

fn default_recipe(module: &Module) -> Option<String> {
    let marked = module.recipes.values().find(|(recipe, _)| recipe.attribute("default").is_some());
    marked.or(module.recipes.values().next()).map(|(recipe, _)| recipe.name.clone())
}

/// Adds a file's items, and gives the files that it imports.
fn add_items(module: &mut Module, file: &str, text: &str) -> Vec<String> {
    let folder = paths::parent(file).unwrap_or_default();
    let mut imports = Vec::new();
    for item in syntax::parse(text) {
        // Within a file the last definition counts, and a file counts before those that it imports.
        match item {
            Item::Setting(name, value) => drop(module.settings.insert(name, value)),
            Item::Alias(name, target) => drop(module.aliases.insert(name, target)),
            Item::Import(path) => imports.push(absolute(folder, &path)),
            Item::Assignment(name, assignment) => {
                if module.assignments.get(&name).is_none_or(|(_, earlier)| earlier == file) {
                    module.assignments.insert(name, (assignment, file.into()));
                }
            }
            Item::Recipe(recipe) => {
                if recipe.is_for_this_system()
                    && module.recipes.get(&recipe.name).is_none_or(|(_, earlier)| earlier == file)
                {
                    module.recipes.insert(recipe.name.clone(), (recipe, file.into()));
                }
            }
            Item::Module(name, path) => {
                let named = absolute(folder, path.as_ref().unwrap_or(&name));
                let own = if path.is_some() { named.clone() } else { format!("{named}.just") };
                let inside = ["mod.just"].into_iter().chain(FILE_NAMES).map(|file| absolute(&named, file));
                module.modules.insert(name, [own].into_iter().chain(inside).collect());
            }
        }
    }
    imports
}
