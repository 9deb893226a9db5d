//! Works out what will run, without running anything.
//!
//! Each shell has an evaluator that follows its variables and control flow, and ends in [`Resolver::invoke`]
//! with one program's words. From there all shells share one path: read the options, find the effects on
//! paths, match the rules, and follow whatever the program runs in turn.

mod bash;
mod cmd;
mod code;
pub(crate) mod invoke;
mod powershell;
mod premises;
mod review;
pub(crate) mod runs;
mod windows;

use bumpalo::Bump;

pub use self::code::{CodeCall, CodeReader, Source};
use self::premises::{Endings, Premises};
pub use self::review::Review;
use crate::database::Database;
use crate::disk::Disk;
use crate::files::Files;
use crate::limits::{Limit, NESTING, SIZE};
use crate::locations::Machine;
use crate::origins::Origins;
use crate::pack::{Host, Language, PathKind};
use crate::payload::Call;
use crate::programs::tasks;
use crate::report::Analysis;
use crate::report::reporter::Findings;
use crate::state::scope::{Choices, Scope, Space, UNKNOWN_CHOICE};
use crate::state::streams::{Piece, Stream};
use crate::text::SOME_WORD;

/// Steps of work that any command may take, and that each byte of input adds.
const BASE_WORK: usize = 200_000;
const WORK_PER_BYTE: usize = 8;
const REMOTE_HOME: &str = "/home/remote-user";

/// What to analyse.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub command: &'a str,
    /// The command is judged as each of these.
    pub shells: &'a [String],
    /// Files that an editing tool would change.
    pub edits: &'a [String],
    pub cwd: &'a str,
    /// Where the agent works.
    pub project: &'a str,
    pub host: Host,
    /// Match the rules that no profile turns on, too.
    pub every_rule: bool,
    /// Report every invocation, not only those with findings.
    pub invocations: bool,
    /// Given in place of `shells` when the command is the text of a file.
    pub review: Option<Review<'a>>,
}

impl<'a> From<&'a Call> for Request<'a> {
    fn from(call: &'a Call) -> Self {
        Request {
            command: call.command().unwrap_or_default(),
            shells: &call.shells,
            edits: &call.edits,
            cwd: &call.cwd,
            project: &call.project,
            host: if call.remote { Host::Remote } else { Host::Local },
            ..Request::default()
        }
    }
}

/// Analyses commands one after another, on the assumption that the disk stays as it is.
pub struct Analyser<'d> {
    database: &'d Database,
    machine: &'d Machine,
    arena: Bump,
    origins: Origins,
    pub files: Files,
}

impl<'d> Analyser<'d> {
    pub fn new(database: &'d Database, machine: &'d Machine, files: Files) -> Self {
        Analyser {
            database,
            machine,
            arena: Bump::with_capacity(16 << 10),
            origins: Origins::default(),
            files,
        }
    }

    /// Without a `reader`, code in other languages is only spotted: see [`Analysis::unread_code`]. That is
    /// the quick way to learn whether a call is clear, so text that a shell copied is not traced to its span.
    pub fn analyse(&mut self, request: Request, reader: Option<&dyn CodeReader>) -> Analysis {
        self.resolve(request, reader, reader.is_some() || request.invocations)
    }

    /// Like `analyse` with no reader, but findings get their spans, by a second pass where that takes one.
    pub fn analyse_with_spans(&mut self, request: Request) -> Analysis {
        let found = self.resolve(request, None, false);
        let is_finished = found.findings.is_empty() || found.unread_code || !self.origins.missed_a_copy();
        if is_finished { found } else { self.resolve(request, None, true) }
    }

    fn resolve(&mut self, request: Request, reader: Option<&dyn CodeReader>, traces: bool) -> Analysis {
        self.origins = Origins::new(traces);
        let mut resolver = self.resolver(request, reader);
        resolver.start();
        resolver.findings.analysis
    }

    /// The kind of an absolute path on this machine, with all beneath it.
    pub fn kind_of(&mut self, path: &str, project: &str) -> PathKind {
        self.resolver(Request { project, ..Request::default() }, None).kind_of(path, true, &mut Vec::new())
    }

    fn resolver<'a>(&'a mut self, request: Request<'a>, reader: Option<&'a dyn CodeReader>) -> Resolver<'a> {
        self.arena.reset();
        Resolver {
            arena: &self.arena,
            origins: &self.origins,
            database: self.database,
            machine: self.machine,
            files: &mut self.files,
            reader,
            request,
            scope: Scope::default(),
            context: Context { text: request.command, typed: request.command, ..Context::default() },
            output: None,
            disk: Disk::default(),
            findings: Findings::default(),
            endings: Endings::default(),
            bash: bash::State::default(),
            tasks: tasks::State::default(),
            work: 0,
            input_size: request.command.len(),
            stopped: false,
        }
    }
}

/// A file being run.
pub struct Script<'a> {
    pub(crate) path: &'a str,
    pub(crate) source: &'a str,
    pub(crate) caller: Option<&'a Script<'a>>,
}

/// One link in the chain from the typed command to an invocation.
pub(crate) struct Step<'a> {
    pub(crate) label: &'a str,
    pub(crate) before: Option<&'a Step<'a>>,
}

/// A command that leads to another host.
pub(crate) struct Hop<'a> {
    pub(crate) words: &'a [&'a str],
    pub(crate) before: Option<&'a Hop<'a>>,
}

/// Where the resolver is. It is saved and restored around whatever nests.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context<'a> {
    pub(crate) host: Host,
    pub(crate) shell: Language,
    pub(crate) stdin: Stream<'a>,
    /// The file that standard output is redirected to.
    pub(crate) stdout_file: Option<&'a str>,
    /// The program that runs this one.
    pub(crate) via: &'a str,
    /// The word that named a script whose `#!` line is being followed.
    pub(crate) started: &'a str,
    pub(crate) depth: usize,
    /// Under a condition that cannot be decided.
    pub(crate) uncertain: bool,
    /// The shell command being followed, and how earlier ones must have ended.
    pub(crate) command: usize,
    pub(crate) premises: Premises,
    pub(crate) is_piped: bool,
    pub(crate) is_guess: bool,
    pub(crate) hop: Option<&'a Hop<'a>>,
    pub(crate) script: Option<&'a Script<'a>>,
    pub(crate) step: Option<&'a Step<'a>>,
    /// The source of the current command, and the innermost such text that lies in the typed command and in
    /// the script.
    pub(crate) text: &'a str,
    pub(crate) typed: &'a str,
    pub(crate) in_script: &'a str,
}

pub(crate) struct Resolver<'a> {
    pub(crate) arena: &'a Bump,
    pub(crate) origins: &'a Origins,
    pub(crate) database: &'a Database,
    pub(crate) machine: &'a Machine,
    pub(crate) files: &'a mut Files,
    pub(crate) reader: Option<&'a dyn CodeReader>,
    pub(crate) request: Request<'a>,
    pub(crate) scope: Scope<'a>,
    pub(crate) context: Context<'a>,
    /// Standard output so far, if anything reads it.
    pub(crate) output: Option<Vec<Piece<'a>>>,
    pub(crate) disk: Disk<'a>,
    pub(crate) findings: Findings<'a>,
    pub(crate) endings: Endings,
    bash: bash::State<'a>,
    pub(crate) tasks: tasks::State<'a>,
    pub(crate) work: usize,
    pub(crate) input_size: usize,
    /// A limit was passed, and the command is refused.
    pub(crate) stopped: bool,
}

/// How a command ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Outcome {
    #[default]
    Succeeds,
    Fails,
    /// An ordinary program, which is run in order to succeed.
    Likely,
    Undecided,
}

impl<'a> Resolver<'a> {
    pub(crate) fn start(&mut self) {
        let Request { command, shells, edits, cwd, host, .. } = self.request;
        if command.len() > SIZE {
            return self.refuse(Limit::Size);
        }
        self.context.host = host;
        self.set_directories(self.choice(cwd));
        self.edit_files(edits.iter().map(String::as_str));
        for shell in shells {
            self.run_in(shell, command, &[]);
        }
        if let Some(review) = self.request.review {
            self.start_review(review);
        }
        if self.request.invocations {
            self.list_written();
        }
    }

    pub(crate) fn keep(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    /// A scalar with one possible value.
    pub(crate) fn choice(&self, text: &'a str) -> Choices<'a> {
        self.arena.alloc([&self.arena.alloc([text])[..]])
    }

    /// Notes the source of the command being resolved.
    pub(crate) fn at(&mut self, text: &'a str) {
        let context = &mut self.context;
        (context.text, context.command) = (text, self.endings.new_command());
        context.typed = self.origins.trace(text, self.request.command).unwrap_or(context.typed);
        if let Some(script) = context.script {
            context.in_script = self.origins.trace(text, script.source).unwrap_or(context.in_script);
        }
    }

    /// Adds a link to the chain that a denial shows, until the context is restored.
    pub(crate) fn step(&mut self, label: &'a str) {
        let before = self.context.step;
        if !std::ptr::eq(label, before.map_or("", |step| step.label)) {
            self.context.step = Some(self.arena.alloc(Step { label, before }));
        }
    }

    /// Runs `work`, then restores the context.
    pub(crate) fn within<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.context;
        let result = work(self);
        self.context = saved;
        result
    }

    /// Like `within`, one level deeper.
    pub(crate) fn nested<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.context.depth >= NESTING {
            self.refuse(Limit::Nesting);
        }
        if self.stopped {
            return T::default();
        }
        self.within(|resolver| {
            resolver.context.depth += 1;
            work(resolver)
        })
    }

    /// Like `within`, and also undoes changes to variables and the directory.
    pub(crate) fn isolated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, process, first_on_host) =
            (self.scope.mark(), self.scope.process, self.scope.first_on_host);
        let result = self.within(work);
        self.scope.undo(mark);
        (self.scope.process, self.scope.first_on_host) = (process, first_on_host);
        result
    }

    /// Goes to another host, until the enclosing `isolated` ends.
    fn enter_host(&mut self, host: Host, words: &[&'a str]) {
        let hop = Hop { words: self.arena.alloc_slice_copy(words), before: self.context.hop };
        (self.context.host, self.context.hop) = (host, Some(&*self.arena.alloc(hop)));
        self.scope.process += 1;
        self.scope.first_on_host = self.scope.process;
        self.set_directories(self.choice(if host == Host::Remote { REMOTE_HOME } else { SOME_WORD }));
    }

    pub(crate) fn is_local(&self) -> bool {
        self.context.host == Host::Local
    }

    pub(crate) fn home(&self) -> &'a str {
        if self.is_local() { &self.machine.home } else { REMOTE_HOME }
    }

    /// The directories that the current command may run in.
    pub(crate) fn directories(&self) -> Choices<'a> {
        self.scope.get(Space::Setting, "directory").map_or(UNKNOWN_CHOICE, |binding| binding.choices)
    }

    pub(crate) fn set_directories(&mut self, directories: Choices<'a>) {
        self.scope.set(Space::Setting, "directory", directories, true);
    }

    /// The directory, inside `in_each_directory`.
    pub(crate) fn directory(&self) -> &'a str {
        match self.directories() {
            [[directory]] => directory,
            _ => SOME_WORD,
        }
    }

    pub(crate) fn in_each_directory<T: Default>(&mut self, mut work: impl FnMut(&mut Self) -> T) -> T {
        let directories = self.directories();
        if directories.len() == 1 {
            return work(self);
        }
        let (mut result, mut outputs) = (T::default(), Vec::new());
        for directory in directories.chunks(1) {
            let output;
            (output, result) = self.capture(|resolver| {
                resolver.isolated(|resolver| {
                    resolver.set_directories(directory);
                    work(resolver)
                })
            });
            outputs.push(output);
        }
        outputs.dedup();
        if outputs.len() > 1 {
            self.emit_doubt();
        }
        outputs.into_iter().for_each(|output| self.emit(output));
        result
    }

    pub(crate) fn allowance(&self) -> usize {
        BASE_WORK + WORK_PER_BYTE * self.input_size
    }

    /// Counts work, which keeps time and memory linear in the input. Returns whether to go on.
    pub(crate) fn spend(&mut self, steps: usize) -> bool {
        self.work += steps;
        if self.work > self.allowance() {
            self.refuse(Limit::Work);
        }
        !self.stopped
    }

    /// Whether to trade precision for time: loops run once, and long values become unknown.
    pub(crate) fn is_weary(&self) -> bool {
        self.work > self.allowance() / 4
    }

    /// Whether an expansion of this many bytes is to be taken as unknown.
    pub(crate) fn explodes(&self, length: usize) -> bool {
        length > 1024 && self.is_weary() || length > 2 * self.input_size + (64 << 10)
    }
}
