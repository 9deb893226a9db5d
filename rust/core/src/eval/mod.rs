//! Works out what will run, without running anything.
//!
//! `Bash`, `PowerShell` and `Cmd` each follow their own variables and control flow, and hand the words of each
//! program to the `Evaluator`. It reads the options, calls the matcher, and follows what the program runs in turn.

mod bash;
mod cmd;
mod code;
mod doubt;
mod invoke;
mod powershell;
mod readings;
mod runs;
mod sql;
mod tool;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use crate::database::Database;
use crate::files::Files;
use crate::limits::{Limit, SIZE};
use crate::locations::Machine;
use crate::matching::Seen;
use crate::origins::Origins;
use crate::pack::{Builtin, SqlDialect};
use crate::programs::{Runner, tasks};
use crate::report::Analysis;
use crate::report::reporter::Reporter;
use crate::word::{Word, shown};
use crate::world::World;

pub use self::code::{CodeCall, CodeReader, Source};
pub use self::readings::{Learned, Readings, STAND_IN};
pub use crate::request::{Request, Review};

/// Analyses commands one after another, on the assumption that the disk stays as it is.
pub struct Analyser<'d> {
    database: &'d Database,
    machine: &'d Machine,
    arena: Bump,
    origins: Origins,
    pub files: Files,
    pub readings: Readings,
}

impl<'d> Analyser<'d> {
    pub fn new(database: &'d Database, machine: &'d Machine, files: Files, readings: Readings) -> Self {
        let (arena, origins) = (Bump::with_capacity(16 << 10), Origins::default());
        Analyser { database, machine, arena, origins, files, readings }
    }

    /// Without a `reader`, code in other languages with no stored reading is only noticed: see [`Analysis::unread_code`]. That is
    /// the quick way to learn whether a call is clear, so text that a shell copied is not traced to its span.
    pub fn analyse(&mut self, request: Request, reader: Option<&dyn CodeReader>) -> Analysis {
        self.evaluate(request, reader, reader.is_some() || request.invocations)
    }

    /// Like `analyse` with no reader, but findings get their spans, by a second pass where that takes one.
    pub fn analyse_with_spans(&mut self, request: Request) -> Analysis {
        let found = self.evaluate(request, None, false);
        let is_finished = found.findings.is_empty() || found.unread_code || !self.origins.missed_a_copy();
        if is_finished { found } else { self.evaluate(request, None, true) }
    }

    fn evaluate(&mut self, request: Request, reader: Option<&dyn CodeReader>, traces: bool) -> Analysis {
        self.origins = Origins::new(traces);
        let readings = std::mem::take(&mut self.readings);
        let mut world = self.world(request);
        let mut evaluator = Evaluator { reader, readings, ..Evaluator::default() };
        evaluator.start(&mut world);
        let readings = std::mem::take(&mut evaluator.readings);
        let analysis = evaluator.finish(&mut world);
        drop(world);
        self.readings = readings;
        analysis
    }

    /// What each absolute path is for, going by its name: `excluded`, `cache`, `build`, `byproduct` or empty.
    pub fn uses_of(&mut self, paths: &[String], project: &str) -> Vec<&'static str> {
        let mut world = self.world(Request { project, ..Request::default() });
        paths.iter().map(|path| world.classifier().use_of(Word::new(path))).collect()
    }

    fn world<'a>(&'a mut self, request: Request<'a>) -> World<'a> {
        self.arena.reset();
        self.files.limit_memory();
        World::new(&self.arena, &self.origins, self.database, self.machine, &mut self.files, request)
    }
}

/// Starts the shells, and follows each call that they make.
#[derive(Default)]
struct Evaluator<'a> {
    reader: Option<&'a dyn CodeReader>,
    readings: Readings,
    /// That of the client whose code is being followed.
    dialect: Option<SqlDialect>,
    may_revert: bool,
    has_code: bool,
    has_unread_code: bool,
    lacks_cmdlets: bool,
    reporter: Reporter<'a>,
    seen: Seen<'a>,
    bash: bash::Shared<'a>,
}

impl<'a> Evaluator<'a> {
    fn start(&mut self, world: &mut World<'a>) {
        let Request { command: text, shells, edits, review, .. } = world.request;
        if text.len() > SIZE {
            return world.refuse(Limit::Size);
        }
        edits.iter().for_each(|edit| self.matcher(world).edit_file(edit));
        self.run_readings(world, shells, text);
        match review {
            None => {}
            Some(Review::Script(language, path)) => {
                self.run_in(world, language, text, world.slice(&[Word::new(path), Word::UNKNOWN]))
            }
            Some(Review::Step(language)) => self.run_in(world, language, text, &[]),
            Some(Review::Makefile(path)) => tasks::review(self, world, Builtin::Make, path),
            Some(Review::Package(path)) => tasks::review(self, world, Builtin::Package, path),
        }
    }

    fn finish(mut self, world: &mut World<'a>) -> Analysis {
        let targets = self
            .reporter
            .findings()
            .iter()
            .chain(self.reporter.changes())
            .filter_map(|finding| finding.target.as_ref());
        let paths: FxHashSet<_> =
            targets.filter(|_| world.request.invocations).map(|target| shown(&target.path)).collect();
        let with_text =
            |path: String| world.disk().written(&path).map(|content| (path, shown(world.text_of(content))));
        let written = paths.into_iter().filter_map(with_text).collect();
        // The disk counts its work, but only the world refuses a command for it.
        world.spend(0);
        self.reporter.report_limits(&mut world.notes.limits);
        Analysis {
            recovered: world.notes.recovered,
            may_revert: self.may_revert,
            has_code: self.has_code,
            unread_code: self.has_unread_code,
            rests_on_target: world.notes.rests_on_target,
            files: world.notes.scripts.iter().map(|&path| path.into()).collect(),
            written,
            ..self.reporter.finish()
        }
    }
}
