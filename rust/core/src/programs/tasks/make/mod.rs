//! make: which recipe lines its goals would run.
//!
//! Times of files are not compared, so the recipe of a target that exists as a file is uncertain.

mod functions;
mod read;
mod variables;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::functions::stem;
use self::variables::{Assignment, Expansion, Variable};
use super::{Code, Machine, Step, TaskCall};
use crate::limits::{Limit, NESTING};
use crate::paths::absolute;
use crate::word::Word;

/// What expansions may spend beyond a multiple of the text that is read.
const SPARE_FUEL: usize = 8 << 20;
/// How many pattern rules may follow each other on the way to a file.
const LONGEST_PATTERN_CHAIN: usize = 2;

struct Rule {
    /// The `%.o` of `objects: %.o: %.c`.
    pattern: Option<String>,
    prerequisites: Rc<[String]>,
    prerequisites_are_sure: bool,
    recipe: Vec<Rc<Line>>,
    is_double: bool,
    certain: bool,
}

struct Line {
    text: String,
    at: (Rc<str>, usize),
    certain: bool,
}

struct Make<'m> {
    machine: &'m mut dyn Machine,
    directory: String,
    variables: FxHashMap<String, Variable>,
    expansion: Expansion,
    rules: Vec<Rule>,
    targets: FxHashMap<String, Vec<usize>>,
    pattern_rules: Vec<(String, usize)>,
    target_variables: FxHashMap<String, Vec<Rc<Assignment>>>,
    phony: FxHashSet<String>,
    /// What may be the default goal, each with whether its rule is surely read.
    first_goals: Vec<(String, bool)>,
    recipe_prefix: char,
    one_shell: bool,
    exports_all: bool,
    is_dry: bool,
    is_review: bool,
    including: Vec<String>,
    included: FxHashSet<String>,
    /// The file and line being read or run, and whether make surely gets there.
    at: (Rc<str>, usize),
    certain: bool,
    chain: Vec<String>,
    /// The targets met so far, and whether each was surely needed.
    built: FxHashMap<String, bool>,
}

/// A target's name for looking it up. A part that is not known is most often empty.
fn key(name: &str) -> String {
    Word::new(name.trim_start_matches("./")).shortest()
}

pub fn run(machine: &mut dyn Machine, call: &TaskCall) {
    let directory = call.values("-C").fold(call.directory.to_owned(), |from, to| absolute(&from, to));
    // As in make, this is how options and variables reach a make that a recipe starts.
    let inherited = machine.variable("MAKEFLAGS").unwrap_or_default().replace("\\ ", "\0");
    let inherited: Vec<_> = inherited.split(' ').map(|word| word.replace('\0', " ")).collect();
    let letters = inherited.iter().take(1).find(|word| !word.starts_with("--") && !word.contains('='));
    let mut make = Make::new(machine, directory, call.directory);
    make.is_dry = call.has("-n|-q|-t") || letters.is_some_and(|letters| letters.contains(['n', 'q', 't']));
    let is_job_count = |word: &&str| call.has("-j|-l") && word.parse::<f32>().is_ok();
    let (settings, goals): (Vec<_>, Vec<_>) =
        call.operands.iter().copied().filter(|word| !is_job_count(word)).partition(|word| word.contains('='));
    let inherited =
        inherited.iter().map(String::as_str).filter(|word| word.contains('=') && !word.starts_with('-'));
    make.set_command_line(inherited.chain(settings), &goals);
    make.read_makefiles(call);
    let mut goals: Vec<_> = goals.into_iter().map(|goal| (goal.to_owned(), true)).collect();
    if goals.is_empty() {
        goals = make.default_goals();
    }
    for (goal, certain) in goals {
        make.build(&goal, certain, 0);
    }
}

/// Runs every recipe of one makefile, whatever its conditionals say.
pub fn review(machine: &mut dyn Machine, directory: &str, path: &str) {
    let mut make = Make::new(machine, directory.into(), directory);
    make.is_review = true;
    make.include(path);
    let patterns =
        make.pattern_rules.iter().map(|(pattern, rule)| (*rule, pattern.replace('%', Word::NONEMPTY)));
    let explicit =
        make.targets.iter().flat_map(|(name, rules)| rules.iter().map(|&rule| (rule, name.clone())));
    let mut rules: Vec<_> = explicit.chain(patterns).collect();
    rules.retain(|&(rule, _)| make.rules[rule].recipe.first().is_some_and(|line| *line.at.0 == *path));
    rules.sort_unstable();
    rules.dedup_by_key(|(rule, _)| *rule);
    for (rule, target) in rules {
        let hidden = make.set_target_variables(&target);
        make.set_automatic_variables(&target, &make.rules[rule].prerequisites.clone(), None);
        make.run_recipe(rule, true);
        make.restore(hidden);
    }
}

impl<'m> Make<'m> {
    fn new(machine: &'m mut dyn Machine, directory: String, started_in: &str) -> Self {
        let mut make = Make {
            is_dry: false,
            is_review: false,
            machine,
            variables: FxHashMap::from_iter([("PWD".into(), Variable::holding(started_in))]),
            directory,
            expansion: Expansion::default(),
            rules: Vec::new(),
            targets: FxHashMap::default(),
            pattern_rules: Vec::new(),
            target_variables: FxHashMap::default(),
            phony: FxHashSet::default(),
            first_goals: Vec::new(),
            recipe_prefix: '\t',
            one_shell: false,
            exports_all: false,
            including: Vec::new(),
            included: FxHashSet::default(),
            at: ("".into(), 0),
            certain: true,
            chain: Vec::new(),
            built: FxHashMap::default(),
        };
        make.expansion.fuel = SPARE_FUEL;
        make
    }

    fn path(&self, name: &str) -> String {
        absolute(&self.directory, name)
    }

    fn set_command_line<'w>(&mut self, settings: impl Iterator<Item = &'w str>, goals: &[&str]) {
        let mut flags = vec![if self.is_dry { "n" } else { "" }.to_owned()];
        for setting in settings {
            if let Some(assignment) = read::assignment(setting) {
                self.assign(&Assignment { overrides: true, exports: true, certain: true, ..assignment });
                let flag = setting.replace(' ', "\\ ");
                flags.retain(|earlier| *earlier != flag);
                flags.push(flag);
            }
        }
        let mut passed_on = Variable::holding(&flags.join(" "));
        passed_on.is_exported = true;
        self.variables.insert("MAKEFLAGS".into(), passed_on);
        self.variables.insert("MAKECMDGOALS".into(), Variable::holding(&goals.join(" ")));
    }

    fn read_makefiles(&mut self, call: &TaskCall) {
        for text in call.values("--eval") {
            self.evaluate(text);
        }
        for name in call.values("-f") {
            if matches!(name, "-" | "/dev/stdin") {
                let input = self.machine.read("-").unwrap_or_default();
                self.read_file("", &input);
            } else {
                self.include(name);
            }
        }
        if !call.has("-f") {
            let _ = ["GNUmakefile", "makefile", "Makefile"].iter().any(|name| self.include(name));
        }
    }

    fn default_goals(&mut self) -> Vec<(String, bool)> {
        let mut goals = std::mem::take(&mut self.first_goals);
        if self.variables.contains_key(".DEFAULT_GOAL") {
            let (named, are_sure) = self.words("$(.DEFAULT_GOAL)");
            if are_sure && !named.is_empty() {
                goals.clear();
            }
            goals.extend(named.into_iter().map(|goal| (goal, are_sure)));
        }
        let is_only = goals.len() == 1;
        goals.into_iter().map(|(goal, certain)| (goal, certain && is_only)).collect()
    }

    /// The rules for a target, each with what `%` stands for and whether it surely applies.
    fn rules_for(&self, target: &str, patterns: usize) -> Vec<(usize, Option<String>, bool)> {
        let explicit = self.targets.get(target).map_or(&[][..], Vec::as_slice);
        let static_stem = |rule: usize| Some(stem(self.rules[rule].pattern.as_ref()?, target)?.to_owned());
        let mut found: Vec<_> = explicit.iter().map(|&rule| (rule, static_stem(rule), true)).collect();
        let has_recipe = explicit.iter().any(|&rule| !self.rules[rule].recipe.is_empty());
        if has_recipe || self.phony.contains(target) || patterns >= LONGEST_PATTERN_CHAIN {
            return found;
        }
        let (folder, name) = target.split_at(target.rfind('/').map_or(0, |at| at + 1));
        let fitting = self.pattern_rules.iter().filter_map(|(pattern, rule)| {
            let whole = stem(pattern, target).map(String::from);
            let stem = whole.or_else(|| Some(format!("{folder}{}", stem(pattern, name)?)))?;
            let applies =
                !stem.is_empty() && !self.rules[*rule].recipe.is_empty() && (pattern != "%" || patterns == 0);
            applies.then_some((*rule, stem))
        });
        let mut fitting: Vec<_> = fitting.collect();
        // make prefers the shortest stem, among the rules whose prerequisites it can make.
        fitting.sort_by_key(|(_, stem)| stem.len());
        let always_applies =
            |rule: usize| self.rules[rule].prerequisites.iter().all(|name| !name.contains('%'));
        let candidates =
            fitting.iter().position(|&(rule, _)| always_applies(rule)).map_or(fitting.len(), |at| at + 1);
        let is_only = |rule| candidates == 1 && always_applies(rule);
        found.extend(
            fitting.into_iter().take(candidates).map(|(rule, stem)| (rule, Some(stem), is_only(rule))),
        );
        found
    }

    fn build(&mut self, target: &str, certain: bool, patterns: usize) {
        let name = key(target);
        if name.is_empty() || self.built.get(&name).is_some_and(|&surely| surely || !certain) {
            return;
        }
        if self.chain.len() >= NESTING {
            return self.machine.refuse(Limit::Nesting);
        }
        self.built.insert(name.clone(), certain);
        let rules = self.rules_for(&name, patterns);
        let patterns = if self.targets.contains_key(&name) { 0 } else { patterns + 1 };
        self.chain.push(target.into());
        let hidden = self.set_target_variables(&name);
        let mut prerequisites = Vec::new();
        for (rule, stem, applies) in &rules {
            let rule = &self.rules[*rule];
            let is_needed = certain && *applies && rule.certain && rule.prerequisites_are_sure;
            for prerequisite in rule.prerequisites.clone().iter() {
                let prerequisite = prerequisite.replacen('%', stem.as_deref().unwrap_or("%"), 1);
                self.build(&prerequisite, is_needed, patterns);
                prerequisites.push(prerequisite);
            }
        }
        // A later recipe replaces an earlier one, unless the rules have two colons.
        let with_recipe: Vec<_> =
            rules.iter().filter(|(rule, ..)| !self.rules[*rule].recipe.is_empty()).collect();
        let replaces = |(rule, _, applies): &&(usize, _, bool)| {
            *applies
                && self.rules[*rule].certain
                && !self.rules[*rule].is_double
                && self.targets.contains_key(&name)
        };
        for (rule, stem, applies) in &with_recipe[with_recipe.iter().rposition(replaces).unwrap_or(0)..] {
            let is_due = self.phony.contains(&name) || !self.machine.exists(&self.path(target));
            self.set_automatic_variables(target, &prerequisites, stem.as_deref());
            self.run_recipe(*rule, certain && *applies && is_due && Word::new(target).is_known());
        }
        self.restore(hidden);
        self.chain.pop();
    }

    fn restore(&mut self, hidden: Vec<(String, Option<Variable>)>) {
        for (name, variable) in hidden.into_iter().rev() {
            drop(match variable {
                Some(variable) => self.variables.insert(name, variable),
                None => self.variables.remove(&name),
            });
        }
    }

    /// Gives the variables that these hide. They hold for the target's prerequisites too.
    fn set_target_variables(&mut self, target: &str) -> Vec<(String, Option<Variable>)> {
        let assignments = self.target_variables.get(target).cloned().unwrap_or_default();
        let set = |assignment: &Rc<Assignment>| {
            let hidden = self.variables.get(&assignment.name).cloned();
            self.assign(assignment);
            (assignment.name.clone(), hidden)
        };
        assignments.iter().map(set).collect()
    }

    fn set_automatic_variables(&mut self, target: &str, prerequisites: &[String], stem: Option<&str>) {
        let all = prerequisites.join(" ");
        let first = prerequisites.first().map_or("", String::as_str);
        self.expansion.locals.clear();
        for (name, value) in [("@", target), ("<", first), ("*", stem.unwrap_or(Word::UNKNOWN))] {
            let (folder, file) = value
                .rsplit_once('/')
                .unwrap_or((if Word::new(value).is_known() { "." } else { value }, value));
            let forms = [("", value), ("D", folder), ("F", file)];
            self.expansion.locals.extend(forms.map(|(form, value)| (format!("{name}{form}"), value.into())));
        }
        self.expansion.locals.extend(["^", "+", "?"].map(|name| (name.into(), all.clone())));
    }

    fn run_recipe(&mut self, rule: usize, certain: bool) {
        let recipe = self.rules[rule].recipe.clone();
        let mut script = String::new();
        for line in &recipe {
            (self.at, self.certain) = (line.at.clone(), certain && line.certain && self.rules[rule].certain);
            let (texts, is_sure) = self.expansions(&line.text);
            self.certain &= is_sure;
            let starts_make = line.text.contains("$(MAKE)") || line.text.contains("${MAKE}");
            for (_, command) in texts.iter().flat_map(|text| read::logical_lines(text)) {
                let bare = without_prefixes(&command);
                if self.is_dry && !starts_make && !command[..command.len() - bare.len()].contains('+') {
                    continue;
                }
                if self.one_shell && self.certain == certain {
                    script.extend([bare, "\n"]);
                } else {
                    self.run_shell(bare);
                }
            }
        }
        (self.at, self.certain) = (recipe[0].at.clone(), certain);
        self.run_shell(&script);
    }

    fn run_shell(&mut self, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        let is_exported = |(_, variable): &(&String, &Variable)| variable.is_exported || self.exports_all;
        let mut names: Vec<_> =
            self.variables.iter().filter(is_exported).map(|(name, _)| name.clone()).collect();
        names.sort_unstable();
        let mut environment = Vec::new();
        for name in names {
            let (mut values, _) = self.expansions(&format!("$({name})"));
            environment
                .push((name, if values.len() == 1 { values.remove(0) } else { Word::UNKNOWN.to_string() }));
        }
        self.step(Code::Shell(text), &environment);
    }

    /// `$(shell text)`
    fn shell_output(&mut self, text: &str) -> String {
        self.step(Code::Captured(text), &[]).trim_end().replace('\n', " ")
    }

    fn step(&mut self, code: Code, environment: &[(String, String)]) -> String {
        self.machine.run(Step {
            code,
            chain: &self.chain,
            directory: &self.directory,
            environment,
            file: &self.at.0,
            line: self.at.1,
            certain: self.certain && !self.expansion.is_doubtful,
        })
    }
}

/// Drops `@`, `-` and `+`, and a variable such as `$(Q)` that is not set but would hold one of them.
fn without_prefixes(mut command: &str) -> &str {
    loop {
        command = command.trim_start_matches(['@', '-', '+', ' ', '\t']);
        match command.strip_prefix(Word::UNKNOWN.as_str()) {
            Some(rest) if !rest.starts_with([' ', '\t', '/', '-']) => command = rest,
            _ => return command,
        }
    }
}
