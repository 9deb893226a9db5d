//! The scripts of `package.json`, as npm, pnpm, Yarn, Bun and `node --run` start them.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::{Code, Machine, Step, TaskCall, matching, names_task, with_arguments};
use crate::paths::{absolute, ancestors, is_within, join};
use crate::pattern::{glob_matches, matches};
use crate::text::{globbed, is_known, unglobbed};

const INSTALL: [&str; 7] =
    ["preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"];
const PUBLISH: [&str; 6] = ["prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"];
const VERSION: [&str; 3] = ["preversion", "version", "postversion"];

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

/// What a call asks for.
enum Wanted<'w> {
    /// A script with its arguments, and with the scripts named `pre` and `post` for it.
    Script(&'w str, &'w [&'w str]),
    Lifecycle(&'static [&'static str]),
}

pub fn run(machine: &mut dyn Machine, call: &TaskCall) -> bool {
    let wanted = match (call.command, call.operands) {
        (_, arguments) if call.program == "node" => match call.values("--run").last() {
            Some(name) => Wanted::Script(name, arguments),
            None => return false,
        },
        (["workspace" | "workspaces", ..], _) => return run_in_workspaces(machine, call),
        ([], []) if call.program == "yarn" => Wanted::Lifecycle(&INSTALL),
        ([], _) if call.has("--eval|--print") => return false,
        ([] | ["run" | "run-script" | "rum" | "urn"], [name, arguments @ ..]) => {
            Wanted::Script(name, arguments)
        }
        (["test"], _) if call.program == "bun" => return false,
        (["test" | "t" | "tst"], arguments) => Wanted::Script("test", arguments),
        ([name @ ("start" | "stop" | "restart")], arguments) => Wanted::Script(name, arguments),
        (["install" | "i" | "ci" | "clean-install"], []) if !call.has("--global") => {
            Wanted::Lifecycle(&INSTALL)
        }
        (["publish"], _) => Wanted::Lifecycle(&PUBLISH),
        (["pack"], _) => Wanted::Lifecycle(&PUBLISH[1..4]),
        (["version"], [_, ..]) => Wanted::Lifecycle(&VERSION),
        _ => return false,
    };
    let has_hooks = call.program != "node" && !call.arguments.surely_has("--ignore-scripts");
    let mut is_script = false;
    for package in selected(machine, call) {
        match wanted {
            Wanted::Script(name, arguments) => is_script |= package.run(machine, name, arguments, has_hooks),
            Wanted::Lifecycle(names) if has_hooks => {
                names.iter().for_each(|name| package.run_one(machine, name, &[]))
            }
            Wanted::Lifecycle(_) => {}
        }
    }
    // With no such script, all but npm run the program of that name. Bun runs a file, as its pack says.
    if let (Wanted::Script(name, _), false, "yarn" | "pnpm" | "bun") = (wanted, is_script, call.program)
        && matches!(call.command, [] | ["run"])
        && !(call.program == "bun" && (name.contains(['.', '/']) || name == "-"))
    {
        run_command(machine, call.operands, call.directory);
        return true;
    }
    is_script
}

/// Runs every script once. Says whether the file is JSON.
pub fn review(machine: &mut dyn Machine, directory: &str, path: &str) -> bool {
    let text = machine.read(path).unwrap_or_default();
    let Ok(package) = serde_json::from_str(&text) else { return false };
    let package = Package { directory: directory.into(), text, ..package };
    package.scripts.keys().for_each(|name| package.run_one(machine, name, &[]));
    true
}

/// `npm-run-all`, whose operands are patterns for scripts, each perhaps with arguments. `concurrently` marks
/// such operands with a prefix, as in `npm:build`. Says whether that is all that the call runs.
pub fn run_all(machine: &mut dyn Machine, call: &TaskCall) -> bool {
    let Some(package) = Package::nearest(machine, call.directory) else { return false };
    let takes_commands = call.program == "concurrently";
    for operand in &call.operands[..call.arguments.dashes_at.unwrap_or(call.operands.len())] {
        let operand = unglobbed(operand);
        let operand = match operand.split_once(':') {
            _ if !takes_commands => &operand,
            Some(("npm" | "pnpm" | "yarn" | "bun" | "node", script)) => script,
            _ => continue,
        };
        let mut words = operand.split_whitespace().filter(|word| *word != "--");
        let (pattern, arguments) = (words.next().unwrap_or_default(), words.collect::<Vec<_>>());
        for name in package.scripts.keys().filter(|name| names_task(pattern, name)) {
            package.run(machine, name, &arguments, true);
        }
    }
    !takes_commands
}

fn run_command(machine: &mut dyn Machine, words: &[&str], directory: &str) {
    machine.run(Step {
        code: Code::Command(words),
        chain: &[],
        directory,
        environment: &[],
        file: "",
        line: 0,
        certain: true,
    });
}

/// `yarn workspace NAME ...`, `yarn workspaces foreach ...` and `yarn workspaces run ...`.
fn run_in_workspaces(machine: &mut dyn Machine, call: &TaskCall) -> bool {
    let (filter, words) = match (call.command, call.operands) {
        (["workspace"], [name, words @ ..]) => (*name, words),
        ([_, "foreach" | "run"], words) => ("*", words),
        _ => return false,
    };
    let mut members = members(machine, call.directory);
    members.retain(|member| member.fits(filter, call.directory));
    // The workspace may be one that cannot be seen from here, as in a container.
    if members.is_empty() {
        run_command(machine, words, call.directory);
    }
    for member in members {
        run_command(machine, &[&["yarn"], words].concat(), &member.directory);
    }
    true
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
    let is_open = |filter: &&str| !is_known(filter) || filter.contains("...") || filter.contains(['[', '!']);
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
            let list = text.split_once("packages:").map_or("", |(_, rest)| rest).lines().enumerate();
            let lines = list.take_while(|(at, line)| *at == 0 || !line.starts_with(char::is_alphabetic));
            let items = lines.flat_map(|(_, line)| line.split('#').next().unwrap_or_default().split(','));
            let patterns = items.map(|item| item.trim_matches([' ', '-', '[', ']', '"', '\'']).to_owned());
            return Some((folder, patterns.filter(|pattern| !pattern.is_empty()).collect()));
        }
        let listed = Package::read(machine, folder)?.workspaces;
        let patterns = listed.get("packages").unwrap_or(&listed).as_array()?.iter().filter_map(Value::as_str);
        Some((folder, patterns.map(String::from).collect()))
    })
}

fn members(machine: &mut dyn Machine, directory: &str) -> Vec<Package> {
    let Some((root, patterns)) = workspace(machine, directory) else {
        return Package::nearest(machine, directory).into_iter().collect();
    };
    let included = patterns.iter().filter(|pattern| !pattern.starts_with('!'));
    let folders: indexmap::IndexSet<_> =
        included.flat_map(|pattern| matching(machine, root, &globbed(pattern))).collect();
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
            || glob_matches(&folder, &self.directory)
    }

    /// Says whether there is such a script.
    fn run(&self, machine: &mut dyn Machine, name: &str, arguments: &[&str], has_hooks: bool) -> bool {
        let exists = self.scripts.contains_key(name);
        if exists {
            for prefix in ["pre", "", "post"].into_iter().filter(|prefix| has_hooks || prefix.is_empty()) {
                let arguments = if prefix.is_empty() {
                    arguments.strip_prefix(&["--"]).unwrap_or(arguments)
                } else {
                    &[]
                };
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
        1 + memchr::memchr_iter(b'\n', &self.text.as_bytes()[..at]).count()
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
