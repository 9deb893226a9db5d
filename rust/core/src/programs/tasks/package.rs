//! The scripts of `package.json`, as npm, pnpm, Yarn, Bun and `node --run` start them.

use indexmap::IndexMap;
use saphyr_parser::{Event, Parser};
use serde::Deserialize;
use serde_json::Value;

use super::{Code, Machine, Step, TaskCall, line_at, names_task, with_arguments};
use crate::paths::{absolute, ancestors, is_within, join};
use crate::pattern::matches;
use crate::word::{Word, globbed, unglobbed};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Package {
    name: Value,
    scripts: IndexMap<String, Value>,
    workspaces: Value,
    #[serde(skip)]
    directory: String,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    is_doubtful: bool,
}

/// Says whether scripts, or a program in their place, are all that the call runs.
pub fn run(machine: &mut dyn Machine, call: &TaskCall) -> bool {
    let Some(scripts) = call.scripts else { return false };
    let has_hooks = !scripts.no_hooks && !call.arguments.surely_has("--ignore-scripts");
    if !scripts.lifecycle.is_empty() {
        for package in selected(machine, call).iter().filter(|_| has_hooks) {
            scripts.lifecycle.iter().for_each(|name| package.run_one(machine, name, &[]));
        }
        return false;
    }
    let [name, arguments @ ..] = call.operands else { return false };
    if scripts.in_workspace {
        run_in_workspaces(machine, call, name, arguments);
        return true;
    }
    let (mut is_script, packages) = (false, selected(machine, call));
    for package in &packages {
        is_script |= package.run(machine, name, arguments, has_hooks);
    }
    let is_file = scripts.files.as_ref().is_some_and(|files| matches(files, name));
    let is_program = !is_script && !is_file && scripts.or_program;
    if is_program && call.has("--filter|--recursive|--workspace-root") && !packages.is_empty() {
        packages.iter().for_each(|package| run_command(machine, call.operands, &package.directory));
    } else if is_program {
        run_command(machine, call.operands, call.directory);
    }
    is_script || is_program
}

/// Runs every script once. Says whether the file is JSON.
pub fn review(machine: &mut dyn Machine, directory: &str, path: &str) -> bool {
    let text = machine.read(path).unwrap_or_default();
    let Ok(package) = serde_json::from_str(&text) else { return false };
    let package = Package { directory: directory.into(), text, ..package };
    package.scripts.keys().for_each(|name| package.run_one(machine, name, &[]));
    true
}

/// The likes of `npm-run-all`, whose operands are patterns for scripts, each perhaps with arguments. Says
/// whether that is all that the call runs.
pub fn run_all(machine: &mut dyn Machine, call: &TaskCall) -> bool {
    let Some(package) = Package::nearest(machine, call.directory) else { return false };
    let prefix = call.scripts.and_then(|scripts| scripts.prefix.as_ref());
    for operand in &call.operands[..call.arguments.dashes_at.unwrap_or(call.operands.len())] {
        let operand = unglobbed(operand);
        let operand = match (prefix, operand.split_once(':')) {
            (None, _) => &operand,
            (Some(prefix), Some((runner, script))) if matches(prefix, runner) => script,
            _ => continue,
        };
        let mut words = operand.split_whitespace().filter(|word| *word != "--");
        let (pattern, arguments) = (words.next().unwrap_or_default(), words.collect::<Vec<_>>());
        for name in package.scripts.keys().filter(|name| names_task(pattern, name)) {
            package.run(machine, name, &arguments, true);
        }
    }
    prefix.is_none()
}

fn run_command(machine: &mut dyn Machine, words: &[&str], directory: &str) {
    let code = Code::Command(words);
    machine.run(Step { code, chain: &[], directory, environment: &[], file: "", line: 0, certain: true });
}

/// Calls the program again in each member that `filter` names, as `yarn workspace NAME ...` does.
fn run_in_workspaces(machine: &mut dyn Machine, call: &TaskCall, filter: &str, words: &[&str]) {
    let mut members = members(machine, call.directory);
    members.retain(|member| member.fits(filter, call.directory));
    // The workspace may be one that cannot be seen from here, as in a container.
    if members.is_empty() {
        run_command(machine, words, call.directory);
    }
    for member in members {
        run_command(machine, &[&[call.program], words].concat(), &member.directory);
    }
}

/// The packages that a call acts on.
fn selected(machine: &mut dyn Machine, call: &TaskCall) -> Vec<Package> {
    let filters: Vec<_> = call.values("--workspace|--filter").collect();
    if call.has("--workspace-root") {
        return workspace(machine, call.directory)
            .and_then(|(root, _)| Package::read(machine, root))
            .into_iter()
            .collect();
    }
    if filters.is_empty() && !call.has("--workspaces|--recursive") {
        return Package::nearest(machine, call.directory).into_iter().collect();
    }
    // A filter on dependencies or changes may take in any member.
    let is_open = |filter: &&str| {
        !Word::new(filter).is_known() || filter.contains("...") || filter.contains(['[', '!'])
    };
    let mut members = members(machine, call.directory);
    members.retain_mut(|member| {
        member.is_doubtful =
            !filters.is_empty() && !filters.iter().any(|filter| member.fits(filter, call.directory));
        !member.is_doubtful || filters.iter().any(is_open)
    });
    members
}

/// The folder at the top of the workspace, and the patterns for its members.
fn workspace<'d>(machine: &mut dyn Machine, directory: &'d str) -> Option<(&'d str, Vec<String>)> {
    ancestors(directory).find_map(|folder| {
        if let Some(text) = machine.read(&join(folder, "pnpm-workspace.yaml")) {
            // pnpm's own parser is more lenient, so any folder may be a member of what this one refuses.
            return Some((folder, pnpm_packages(&text).unwrap_or_else(|| vec!["**".into()])));
        }
        let listed = Package::read(machine, folder)?.workspaces;
        let patterns = listed.get("packages").unwrap_or(&listed).as_array()?.iter().filter_map(Value::as_str);
        Some((folder, patterns.map(String::from).collect()))
    })
}

/// The list under `packages`. The parser's events need no recursion and copy no alias, whatever the file holds.
fn pnpm_packages(yaml: &str) -> Option<Vec<String>> {
    let (mut depth, mut is_packages, mut patterns) = (0, false, Vec::new());
    for event in Parser::new_from_str(yaml) {
        match event.ok()?.0 {
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Scalar(key, ..) if depth == 1 => is_packages = key == "packages",
            Event::Scalar(pattern, ..) if is_packages => patterns.push(pattern.into()),
            Event::Alias(_) if is_packages => return None,
            _ => {}
        }
    }
    Some(patterns)
}

fn members(machine: &mut dyn Machine, directory: &str) -> Vec<Package> {
    let Some((root, patterns)) = workspace(machine, directory) else {
        return Package::nearest(machine, directory).into_iter().collect();
    };
    let included = patterns.iter().filter(|pattern| !pattern.starts_with('!'));
    let folders: indexmap::IndexSet<_> =
        included.flat_map(|pattern| machine.matching(root, &globbed(pattern))).collect();
    folders.iter().filter_map(|folder| Package::read(machine, folder)).collect()
}

impl Package {
    fn read(machine: &mut dyn Machine, directory: &str) -> Option<Package> {
        let text = machine.read(&join(directory, "package.json"))?;
        // No runner goes past a file that it cannot parse.
        let package = serde_json::from_str(&text).unwrap_or_default();
        Some(Package { directory: directory.into(), text, ..package })
    }

    fn nearest(machine: &mut dyn Machine, directory: &str) -> Option<Package> {
        ancestors(directory).find_map(|folder| Package::read(machine, folder))
    }

    /// Whether a workspace filter names this package, or a folder that holds it.
    fn fits(&self, filter: &str, from: &str) -> bool {
        let filter = unglobbed(filter).replace("...", "");
        let filter = filter.trim_matches(['^', '{', '}']);
        let (name, folder) =
            (self.name.as_str().unwrap_or_default(), globbed(&absolute(from, filter)).into_owned());
        matches(filter, name)
            || name.split_once('/').is_some_and(|(_, unscoped)| unscoped == filter)
            || is_within(&self.directory, &folder)
            || Word::new(&folder).fits(&self.directory)
    }

    /// Says whether there is such a script.
    fn run(&self, machine: &mut dyn Machine, name: &str, arguments: &[&str], has_hooks: bool) -> bool {
        let exists = self.scripts.contains_key(name);
        let arguments = arguments.strip_prefix(&["--"]).unwrap_or(arguments);
        for (prefix, arguments) in [("pre", &[][..]), ("", arguments), ("post", &[])] {
            if exists && (has_hooks || prefix.is_empty()) {
                self.run_one(machine, &format!("{prefix}{name}"), arguments);
            }
        }
        exists
    }

    fn line_of(&self, script: &str) -> usize {
        let key = |from: usize, name: &str, opening: char| {
            let quoted = Value::from(name).to_string();
            let mut ends = self.text[from..].match_indices(&quoted).map(|(at, _)| from + at + quoted.len());
            ends.find(|&end| {
                let value = self.text[end..].trim_start().strip_prefix(':');
                value.is_some_and(|value| value.trim_start().starts_with(opening))
            })
        };
        let section = key(0, "scripts", '{').unwrap_or(0);
        let at = key(section, script, '"').unwrap_or(section);
        line_at(&self.text, at)
    }

    fn run_one(&self, machine: &mut dyn Machine, name: &str, arguments: &[&str]) {
        let Some(script) = self.scripts.get(name).and_then(Value::as_str) else { return };
        machine.run(Step {
            code: Code::Shell(&with_arguments(script, arguments)),
            chain: &[name.into()],
            directory: &self.directory,
            environment: &[],
            file: &join(&self.directory, "package.json"),
            line: self.line_of(name),
            certain: !self.is_doubtful,
        });
    }
}
