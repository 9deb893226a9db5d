//! Task runners. Each reader works out from its runner's files which commands a call would run, and hands
//! them to a [`Machine`], which judges them like typed text.

mod just;
mod machine;
mod make;
mod mise;
mod package;

pub use self::machine::{follow, review};
use crate::arguments::Arguments;
use crate::limits::Limit;
use crate::pack::ArchivedScripts;
use crate::text::quoted;
use crate::word::{Word, globbed};

/// All that a reader may do.
trait Machine {
    fn read(&mut self, path: &str) -> Option<String>;
    fn exists(&mut self, path: &str) -> bool;
    /// The paths that a glob matches. A path with no wildcard is given whether or not it exists.
    fn matching(&mut self, directory: &str, glob: &str) -> Vec<String>;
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
        self.arguments.given(option).filter_map(|given| given.value.map(Word::as_str))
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

fn line_at(text: &str, offset: usize) -> usize {
    1 + crate::search::positions(&text.as_bytes()[..offset], b'\n').count()
}

/// Whether a task's name fits a pattern, in which `*` stays between colons and `**` does not.
fn names_task(pattern: &str, name: &str) -> bool {
    let is_within_colons =
        pattern.contains("**") || pattern.matches(':').count() == name.matches(':').count();
    is_within_colons && Word::new(&globbed(pattern)).fits(name)
}
