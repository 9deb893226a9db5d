//! Programs whose behaviour takes code to model. Packs choose a model with `builtin`.

mod cmd;
mod feeders;
mod find;
mod git;
mod patch;
pub mod printers;
pub mod tasks;

use crate::matching::Matcher;
use crate::pack::{Builtin, Shell};
use crate::word::{Word, Words};
use crate::world::{Invoked, Outcome, World};

/// All that a model can ask of the evaluator. A model that only prints is not given one.
pub trait Runner<'a> {
    /// Follows a program that is started with these words.
    fn invoke(&mut self, world: &mut World<'a>, argv: Words<'a>) -> Outcome;
    /// Like `invoke`, as wrappers take words: after assignments, or as one whole command line.
    fn run_words(&mut self, world: &mut World<'a>, words: Words<'a>);
    /// Runs code in a new shell. `args` starts with `$0`.
    fn run_code(&mut self, world: &mut World<'a>, shell: Shell, code: &'a str, args: Words<'a>);
    /// For effects on paths, and for the packs' conditions.
    fn matcher<'r>(&'r mut self, world: &'r mut World<'a>) -> Matcher<'r, 'a>;
}

/// Returns `None` if the model leaves the call to what the packs declare.
pub fn follow<'a>(
    runner: &mut dyn Runner<'a>,
    world: &mut World<'a>,
    builtin: Builtin,
    call: &mut Invoked<'a>,
    taken: usize,
) -> Option<Outcome> {
    let operands = world.slice(&call.arguments.operands[taken..]);
    match builtin {
        Builtin::Cd => world.enter_directory(operands.first()?),
        Builtin::Cmd => cmd::start_cmd(runner, world, call),
        Builtin::Forfiles => cmd::for_files(runner, world, call),
        Builtin::Find => find::find(runner, world, call),
        Builtin::Fd => find::fd(runner, world, call)?,
        Builtin::Patch => {
            patch::patch(runner, world, call, operands);
            return None;
        }
        Builtin::Git if call.arguments.operands.starts_with(Word::list(&["apply"])) => {
            patch::git_apply(runner, world, call, &operands[1..]);
            return None;
        }
        Builtin::Git => return git::git(runner, world, call),
        Builtin::Xargs => feeders::xargs(runner, world, call, operands),
        Builtin::Parallel => feeders::parallel(runner, world, operands),
        Builtin::SendKeys => feeders::send_keys(runner, world, operands),
        Builtin::Tee => feeders::tee(runner, world, call, operands),
        Builtin::Mktemp => return Some(printers::mktemp(world, call, operands)),
        Builtin::Just | Builtin::Make | Builtin::Mise | Builtin::Package | Builtin::RunAll => {
            return tasks::follow(runner, world, builtin, call);
        }
        _ => return printers::print(world, builtin, call, operands),
    }
    Some(Outcome::Likely)
}
