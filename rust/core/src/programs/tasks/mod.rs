//! Task runners. Each reader works out from its runner's files which commands a call would run, and hands
//! them to a [`Machine`], which judges them like typed text.

mod just;
mod machine;
mod make;
mod mise;
mod package;

pub use self::machine::State;
use crate::arguments::Arguments;
use crate::limits::Limit;
use crate::pack::ArchivedScripts;
use crate::paths::{absolute, components, is_absolute, join};
use crate::pattern::glob_matches;
use crate::text::{ANY_DEPTH, is_glob, quoted};

/// How many levels of folders a `**` stands for, and how many paths a pattern may match.
const DEEPEST_FOLDER: usize = 3;
const MOST_MATCHES: usize = 2000;

/// All that a reader may do.
trait Machine {
    fn read(&mut self, path: &str) -> Option<String>;
    fn exists(&mut self, path: &str) -> bool;
    fn list(&mut self, folder: &str) -> Vec<String>;
    /// A variable in the runner's environment, if it is known to be there.
    fn variable(&self, name: &str) -> Option<String>;
    /// Gives the output of `Code::Captured`.
    fn run(&mut self, step: Step) -> String;
    fn refuse(&mut self, limit: Limit);
}

/// A call of a runner.
struct TaskCall<'c> {
    program: &'c str,
    argv: &'c [&'c str],
    arguments: &'c Arguments<'c>,
    /// The words of the subcommand, and the operands after them.
    command: &'c [&'c str],
    operands: &'c [&'c str],
    /// The pack's entry for this call. A name that it picks has been put before `operands`.
    scripts: Option<&'c ArchivedScripts>,
    directory: &'c str,
}

#[derive(Clone, Copy)]
enum Code<'s> {
    Shell(&'s str),
    /// Shell text whose output is needed.
    Captured(&'s str),
    /// Text that may start with `#!`, and its arguments.
    Script(&'s str, &'s [String]),
    Command(&'s [&'s str]),
}

/// Something that a task runs.
struct Step<'s> {
    code: Code<'s>,
    /// The tasks that lead to it.
    chain: &'s [String],
    directory: &'s str,
    environment: &'s [(String, String)],
    file: &'s str,
    line: usize,
    certain: bool,
}

impl<'c> TaskCall<'c> {
    fn has(&self, flag: &str) -> bool {
        self.arguments.has(flag)
    }

    fn values(&self, option: &'c str) -> impl Iterator<Item = &'c str> {
        self.arguments.given(option).filter_map(|given| given.value)
    }

    /// The values of an option that takes two.
    fn pairs(&self, option: &'c str) -> impl Iterator<Item = (&'c str, &'c str)> {
        self.argv.windows(3).filter(move |words| words[0] == option).map(|words| (words[1], words[2]))
    }
}

/// Shell text with arguments added, as runners pass them on.
fn with_arguments(text: &str, arguments: &[&str]) -> String {
    arguments.iter().fold(text.trim_end().into(), |text, argument| text + " " + &quoted(argument))
}

/// The line of the first `needle` after the first `section`.
fn line_of(text: &str, section: &str, needle: &str) -> usize {
    let start = text.find(section).unwrap_or(0);
    let at = start + text[start..].find(needle).unwrap_or(0);
    1 + text[..at].bytes().filter(|&byte| byte == b'\n').count()
}

/// The paths that a glob matches. A path with no wildcard is given whether or not it exists.
fn matching(machine: &mut dyn Machine, directory: &str, glob: &str) -> Vec<String> {
    if !is_glob(glob) {
        return vec![absolute(directory, glob)];
    }
    let mut inside = |folders: &[String], pattern: &str| {
        let mut found = Vec::new();
        for folder in folders.iter().take(MOST_MATCHES) {
            let is_wanted = |name: &String| {
                !name.starts_with('.') && name != "node_modules" && glob_matches(pattern, name)
            };
            found.extend(machine.list(folder).into_iter().filter(is_wanted).map(|name| join(folder, &name)));
        }
        found
    };
    let mut paths = vec![if is_absolute(glob) { "/" } else { directory }.to_owned()];
    for component in components(glob).take(32) {
        if component == ANY_DEPTH {
            let mut level = paths.clone();
            for _ in 0..DEEPEST_FOLDER {
                level = inside(&level, ANY_DEPTH);
                paths.extend(level.iter().cloned());
            }
        } else if is_glob(component) {
            paths = inside(&paths, component);
        } else {
            paths = paths.iter().map(|folder| absolute(folder, component)).collect();
        }
    }
    paths
}

/// Whether a task's name fits a pattern, in which `*` stays between colons and `**` does not.
fn names_task(pattern: &str, name: &str) -> bool {
    let is_within_colons =
        pattern.contains("**") || pattern.matches(':').count() == name.matches(':').count();
    is_within_colons && glob_matches(&crate::text::globbed(pattern), name)
}
