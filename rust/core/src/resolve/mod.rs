//! Works out what will run, without running anything.
//!
//! Each shell has an evaluator that follows its variables and control flow, and ends in [`Resolver::invoke`]
//! with one program's words. From there all shells share one path: read the options, find the effects on
//! paths, match the rules, and follow whatever the program runs in turn.

mod bash;
mod cmd;
mod code;
mod conditions;
mod dataflow;
mod directory;
mod disk;
mod effects;
mod findings;
mod http;
mod invoke;
mod kinds;
mod models;
mod powershell;
mod review;
mod runs;
mod scope;
mod streams;
mod tasks;
mod windows;

use bumpalo::Bump;

pub use self::code::{CodeCall, CodeReader, Source};
use self::disk::Disk;
use self::findings::Findings;
pub use self::review::Review;
use self::scope::{Choices, Scope, Space, UNKNOWN_CHOICE};
use self::streams::{Piece, Stream};
use crate::database::Database;
use crate::files::Files;
use crate::limits::{Limit, NESTING, SIZE};
use crate::locations::Machine;
use crate::pack::{Host, Language};
use crate::payload::Call;
use crate::report::Analysis;
use crate::text::{SOME_WORD, offset_in};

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
    pub files: Files,
}

impl<'d> Analyser<'d> {
    pub fn new(database: &'d Database, machine: &'d Machine, files: Files) -> Self {
        Analyser { database, machine, arena: Bump::with_capacity(16 << 10), files }
    }

    /// Without a `reader`, code in other languages is only spotted: see [`Analysis::unread_code`].
    pub fn analyse(&mut self, request: Request, reader: Option<&dyn CodeReader>) -> Analysis {
        self.arena.reset();
        let mut resolver = Resolver {
            arena: &self.arena,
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
            bash: bash::State::default(),
            tasks: tasks::State::default(),
            work: 0,
            input_size: request.command.len(),
            stopped: false,
        };
        resolver.start();
        resolver.findings.analysis
    }
}

/// A file being run.
pub struct Script<'a> {
    path: &'a str,
    source: &'a str,
    caller: Option<&'a Script<'a>>,
}

/// One link in the chain from the typed command to an invocation.
struct Step<'a> {
    label: &'a str,
    before: Option<&'a Step<'a>>,
}

/// Where the resolver is. It is saved and restored around whatever nests.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    host: Host,
    shell: Language,
    stdin: Stream<'a>,
    /// The file that standard output is redirected to.
    stdout_file: Option<&'a str>,
    /// The program that runs this one.
    via: &'a str,
    /// The word that named a script whose `#!` line is being followed.
    started: &'a str,
    depth: usize,
    /// Under a condition that cannot be decided.
    uncertain: bool,
    script: Option<&'a Script<'a>>,
    step: Option<&'a Step<'a>>,
    /// The source of the current command, and the innermost such text that lies in the typed command and in
    /// the script.
    text: &'a str,
    typed: &'a str,
    in_script: &'a str,
}

struct Resolver<'a> {
    arena: &'a Bump,
    database: &'a Database,
    machine: &'a Machine,
    files: &'a mut Files,
    reader: Option<&'a dyn CodeReader>,
    request: Request<'a>,
    scope: Scope<'a>,
    context: Context<'a>,
    /// Standard output so far, if anything reads it.
    output: Option<Vec<Piece<'a>>>,
    disk: Disk<'a>,
    findings: Findings<'a>,
    bash: bash::State<'a>,
    tasks: tasks::State<'a>,
    work: usize,
    input_size: usize,
    /// A limit was passed, and the command is refused.
    stopped: bool,
}

/// How a command ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Outcome {
    #[default]
    Succeeds,
    Fails,
    /// An ordinary program, which is run in order to succeed.
    Likely,
    Undecided,
}

impl<'a> Resolver<'a> {
    fn start(&mut self) {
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

    fn keep(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    /// A scalar with one possible value.
    fn choice(&self, text: &'a str) -> Choices<'a> {
        self.arena.alloc([&self.arena.alloc([text])[..]])
    }

    /// Notes the source of the command being resolved.
    fn at(&mut self, text: &'a str) {
        let context = &mut self.context;
        context.text = text;
        if offset_in(self.request.command, text).is_some() {
            context.typed = text;
        }
        if context.script.is_some_and(|script| offset_in(script.source, text).is_some()) {
            context.in_script = text;
        }
    }

    /// Adds a link to the chain that a denial shows, until the context is restored.
    fn step(&mut self, label: &'a str) {
        let before = self.context.step;
        if !std::ptr::eq(label, before.map_or("", |step| step.label)) {
            self.context.step = Some(self.arena.alloc(Step { label, before }));
        }
    }

    /// Runs `work`, then restores the context.
    fn within<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.context;
        let result = work(self);
        self.context = saved;
        result
    }

    /// Like `within`, one level deeper.
    fn nested<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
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
    fn isolated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, process, first_on_host) =
            (self.scope.mark(), self.scope.process, self.scope.first_on_host);
        let result = self.within(work);
        self.scope.undo(mark);
        (self.scope.process, self.scope.first_on_host) = (process, first_on_host);
        result
    }

    /// Goes to another host, until the enclosing `isolated` ends.
    fn enter_host(&mut self, host: Host) {
        self.context.host = host;
        self.scope.process += 1;
        self.scope.first_on_host = self.scope.process;
        self.set_directories(self.choice(if host == Host::Remote { REMOTE_HOME } else { SOME_WORD }));
    }

    fn is_local(&self) -> bool {
        self.context.host == Host::Local
    }

    fn home(&self) -> &'a str {
        if self.is_local() { &self.machine.home } else { REMOTE_HOME }
    }

    /// The directories that the current command may run in.
    fn directories(&self) -> Choices<'a> {
        self.scope.get(Space::Setting, "directory").map_or(UNKNOWN_CHOICE, |binding| binding.choices)
    }

    fn set_directories(&mut self, directories: Choices<'a>) {
        self.scope.set(Space::Setting, "directory", directories, true);
    }

    /// The directory, inside `in_each_directory`.
    fn directory(&self) -> &'a str {
        match self.directories() {
            [[directory]] => directory,
            _ => SOME_WORD,
        }
    }

    fn in_each_directory<T: Default>(&mut self, mut work: impl FnMut(&mut Self) -> T) -> T {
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

    fn allowance(&self) -> usize {
        BASE_WORK + WORK_PER_BYTE * self.input_size
    }

    /// Counts work, which keeps time and memory linear in the input. Returns whether to go on.
    fn spend(&mut self, steps: usize) -> bool {
        self.work += steps;
        if self.work > self.allowance() {
            self.refuse(Limit::Work);
        }
        !self.stopped
    }

    /// Whether to trade precision for time: loops run once, and long values become unknown.
    fn is_weary(&self) -> bool {
        self.work > self.allowance() / 4
    }

    /// Whether an expansion of this many bytes is to be taken as unknown.
    fn explodes(&self, length: usize) -> bool {
        length > 1024 && self.is_weary() || length > 2 * self.input_size + (64 << 10)
    }
}
