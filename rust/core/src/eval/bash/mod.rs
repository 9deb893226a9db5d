//! Follows bash: lists, pipelines, redirections and simple commands.

mod builtins;
mod control;
mod expand;
mod parameters;
mod predicates;
mod variables;

use super::Evaluator;
use crate::parse::bash::Parser;
use crate::parse::bash::tree::{
    Assignment, Command, Connector, Kind, List, Parameter, Part, Parts, Pipeline, Redirect, RedirectKind,
};
use crate::programs::Runner;
use crate::text::quoted;
use crate::word::{Word, Words};
use crate::world::{Binding, Changes, Chunk, Key, Mark, Nesting, Outcome, Space, Stream, World};

/// One bash process.
struct Bash<'r, 'a> {
    evaluator: &'r mut Evaluator<'a>,
    world: &'r mut World<'a>,
    /// The loops and functions being run, innermost last.
    frames: Vec<Frame<'a>>,
    /// The aliases being expanded.
    aliases: Vec<&'a str>,
    /// Each `>(...)` that waits for what its command writes.
    readers: Vec<(&'a Word, List<'a>)>,
}

/// What all the bash processes of one command share.
#[derive(Default)]
pub struct Shared<'a> {
    pipes_made: usize,
    /// In a review: the functions that nothing has called yet.
    uncalled: Vec<&'a Command<'a>>,
}

/// A loop, function or sourced file: something that a command can leave early.
#[derive(Default)]
struct Frame<'a> {
    is_loop: bool,
    function: Option<&'a Command<'a>>,
    start: Mark,
    /// The state at each `break`, `continue` or `return`.
    escapes: Vec<Changes<'a>>,
    /// What `local` has hidden.
    hidden: Vec<(Key<'a>, Option<Binding<'a>>)>,
}

#[derive(Clone, Copy, Default)]
struct Flow {
    outcome: Outcome,
    /// It ends its list: `exit`, `return`, `break` or `continue`.
    leaves: bool,
    /// What it changed holds only if it succeeded, as with a `cd` that may fail.
    tentative: bool,
}

/// The parameter of a word that is only `$x` or `"$x"`.
fn lone_parameter<'a>(word: Parts<'a>) -> Option<&'a Parameter<'a>> {
    if let [Part::Parameter(only)] | [Part::Double([Part::Parameter(only)])] = word {
        Some(only)
    } else {
        None
    }
}

impl From<Outcome> for Flow {
    fn from(outcome: Outcome) -> Flow {
        Flow { outcome, ..Flow::default() }
    }
}

/// Runs a script in a new shell. `args` starts with `$0`.
pub(super) fn run<'a>(evaluator: &mut Evaluator<'a>, world: &mut World<'a>, code: &'a str, args: Words<'a>) {
    let mut shell = Bash { evaluator, world, frames: Vec::new(), aliases: Vec::new(), readers: Vec::new() };
    if let Some((name, args)) = args.split_first() {
        shell.world.scope.set_text(Space::Variable, "0", name, false);
        shell.set_positional(args);
    }
    shell.subshell(|shell| {
        let flow = shell.evaluate(code);
        if shell.world.is_reviewed(code) {
            shell.call_uncalled();
        }
        flow
    });
}

impl<'a> Nesting<'a> for Bash<'_, 'a> {
    fn world(&mut self) -> &mut World<'a> {
        self.world
    }
}

impl<'a> Bash<'_, 'a> {
    /// Runs text in the current shell.
    fn evaluate(&mut self, source: &'a str) -> Flow {
        let mut parser = Parser::new(self.world.arena, self.world.origins, source, self.world.context.depth);
        let list = parser.script();
        self.world.note_parsed(source, parser.recovered, parser.too_deep);
        self.list(list)
    }

    fn subshell(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Outcome {
        let frames = std::mem::take(&mut self.frames);
        let outcome = self.isolated(|shell| {
            if shell.world.scope.get(Space::Setting, "traps").is_some() {
                shell.world.scope.bind((Space::Setting, "traps"), None);
            }
            let flow = work(shell);
            shell.run_traps("traps");
            flow.outcome
        });
        self.frames = frames;
        outcome
    }

    fn pipeline(&mut self, pipeline: &Pipeline<'a>) -> Flow {
        let Some((last, before)) = pipeline.commands.split_last() else {
            self.world.note_ending(None);
            return Flow::default();
        };
        let mut flow = self.within(|shell| {
            for command in before {
                let run = |shell: &mut Self| {
                    shell.world.context.is_piped = true;
                    shell.command(command)
                };
                shell.world.context.stdin = shell.capture(|shell| shell.subshell(run)).0;
            }
            if before.is_empty() {
                return shell.command(last);
            }
            // zsh runs the last command in the shell itself, and bash does not.
            shell.perhaps(|shell| shell.command(last)).outcome.into()
        });
        if pipeline.negated {
            flow.outcome = flow.outcome.negated();
            self.world.endings.last = self.world.endings.last.negated();
        }
        flow
    }

    fn command(&mut self, command: &'a Command<'a>) -> Flow {
        if !self.world.spend(1) {
            return Flow::default();
        }
        self.within(|shell| {
            shell.world.enter_command(command.text);
            let (readers, number) = (shell.readers.len(), shell.world.context.command);
            let run = |shell: &mut Self| match command.kind {
                Kind::Simple { assignments, words } => shell.simple(assignments, words),
                ref compound => shell.nested(|shell| shell.compound(compound)),
            };
            let flow = shell.redirected(command.redirects, run);
            let implied = match command.kind {
                Kind::Simple { .. } => shell.world.note_ending(Some(number)),
                Kind::Group(_) => shell.world.endings.last,
                // After `||` or in a longer list, an `exit` may end the subshell with any status.
                Kind::Subshell([only]) if only.rest.iter().all(|(joint, _)| *joint == Connector::And) => {
                    shell.world.endings.last
                }
                _ => shell.world.note_ending(None),
            };
            for (pipe, list) in shell.readers.split_off(readers) {
                shell.world.context.stdin = shell.world.open(pipe);
                shell.nested(|shell| shell.subshell(|shell| shell.list(list)));
            }
            shell.world.endings.last = implied;
            flow
        })
    }

    fn redirected(&mut self, redirects: &'a [Redirect<'a>], run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        // Where standard output goes, if not where it went before.
        let mut sinks: Option<Vec<(&'a Word, bool)>> = None;
        let mut writes = false;
        for redirect in redirects {
            let (word, appends) = (redirect.word.get(), redirect.kind == RedirectKind::Append);
            if matches!(redirect.kind, RedirectKind::Heredoc | RedirectKind::HereString) {
                let texts = self.expand_text(word);
                let ending = Chunk::Text(if redirect.kind == RedirectKind::Heredoc { "" } else { "\n" });
                let chunks = texts.iter().flat_map(|text| [Chunk::Text(text), ending]);
                let chunks: Vec<_> = chunks.filter(|chunk| *chunk != Chunk::Text("")).collect();
                self.world.context.stdin = self.world.slice(&chunks);
                continue;
            }
            let names = self.expand_words(&[word]).concat();
            let is_descriptor = |name: &&Word| name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
            match redirect.kind {
                RedirectKind::Read if redirect.descriptor == 0 => {
                    self.world.context.stdin = self.read_all(&names)
                }
                RedirectKind::Read => {}
                RedirectKind::Duplicate if redirect.descriptor == 0 || names.iter().all(is_descriptor) => {
                    if redirect.descriptor == 1 && names != ["1"] {
                        sinks = Some(Vec::new());
                    }
                }
                _ => {
                    let files = names.into_iter().filter(|&name| name != "/dev/null");
                    let files: Vec<_> = files.map(|name| (name, appends)).collect();
                    for (file, _) in &files {
                        self.evaluator.matcher(self.world).redirect_to(file, appends);
                    }
                    writes |= !files.is_empty();
                    if redirect.descriptor == 1 {
                        sinks = Some(files);
                    }
                }
            }
        }
        self.world.changes += usize::from(writes);
        let Some(sinks) = sinks else { return run(self) };
        self.world.context.stdout_file =
            sinks.first().filter(|(_, appends)| !appends).map(|(name, _)| self.world.locate(name, true));
        let directories = self.world.directories();
        let (output, flow) = self.capture(run);
        self.isolated(|shell| {
            shell.world.set_directories(directories);
            for (name, appends) in sinks {
                shell.in_each_directory(|shell| shell.world.write_to(name, output, appends));
            }
        });
        flow
    }

    fn read_all(&mut self, names: &[&'a Word]) -> Stream<'a> {
        self.world.capture(|world| world.in_each_directory(|world| world.emit_files(names))).0
    }

    fn simple(&mut self, assignments: &'a [Assignment<'a>], words: &'a [Parts<'a>]) -> Flow {
        if let Some(flow) = self.declaration(words) {
            return flow;
        }
        let variants = self.expand_words(words);
        if variants.iter().all(|argv| argv.is_empty()) {
            assignments.iter().for_each(|assignment| self.assign(assignment, false));
            let runs_command = |part: &Part| matches!(part, Part::Substitution(_) | Part::Double(_));
            let is_unknown =
                |name| self.variable(name).iter().any(|value| value.iter().any(|text| !text.is_known()));
            let may_fail = assignments
                .iter()
                .any(|assignment| assignment.value.iter().any(runs_command) && is_unknown(assignment.name));
            return if may_fail { Outcome::Likely } else { Outcome::Succeeds }.into();
        }
        if let [Part::Bare("[" | "test")] = words[0] {
            self.note_checked(words);
        }
        let keys = assignments.iter().map(|assignment| (Space::Variable, assignment.name));
        let saved: Vec<_> = keys.map(|key| self.world.scope.saved(key)).collect();
        assignments.iter().for_each(|assignment| self.assign(assignment, true));
        let flow = match variants {
            [argv] => self.start_command(words[0], argv),
            _ => {
                let branches = variants.iter().map(|argv| {
                    self.branch(false, |shell| {
                        shell.world.context.command = shell.world.endings.new_command();
                        shell.start_command(words[0], argv)
                    })
                });
                let branches = branches.collect();
                self.join(branches)
            }
        };
        saved.into_iter().rev().for_each(|(key, binding)| self.world.scope.bind(key, binding));
        flow
    }

    /// `first` is the word that the program's name was written as.
    fn start_command(&mut self, first: Parts<'a>, argv: Words<'a>) -> Flow {
        let Some((&name, args)) = argv.split_first() else { return Flow::default() };
        if let [Part::Bare(_)] = first {
            self.expand_alias(name, args);
        }
        if let Some(function) = self.world.scope.get(Space::Function, name) {
            let flow = self.call_function(function.bodies, args);
            // One that is defined on some paths only leaves the program of that name possible.
            if function.choices.is_empty() {
                return flow;
            }
        }
        let renamed = self.program_named_by(first, name).or(name.strip_prefix('=').map(Word::new));
        self.run_builtin_or_program(renamed.map_or(argv, |name| self.world.slice(&[&[name], args].concat())))
    }

    /// `$GIT` and `"$RM_BIN"` most likely hold the programs that they are named for.
    fn program_named_by(&self, first: Parts<'a>, value: &Word) -> Option<&'a Word> {
        let parameter = lone_parameter(first)?;
        let stem = parameter.name.split('_').next().map(Word::new).filter(|_| !value.name().is_known())?;
        self.world.look_up(stem).map(|_| stem)
    }

    /// Whether aliases are expanded depends on the shell, so the caller also follows the plain command.
    fn expand_alias(&mut self, name: &'a str, args: &[&'a Word]) {
        let alias = self.world.scope.choices(Space::Alias, name);
        let Some(texts) = alias.filter(|_| !self.aliases.contains(&name)) else { return };
        let args: String = args.iter().map(|word| format!(" {}", quoted(word))).collect();
        self.aliases.push(name);
        for text in texts.iter().flat_map(|value| value.first()) {
            self.perhaps(|shell| shell.evaluate_nested(shell.world.concat(&[text, args.as_str()])));
        }
        self.aliases.pop();
    }

    /// Runs text in the current shell, as a step in the chain.
    fn evaluate_nested(&mut self, text: &'a str) -> Flow {
        self.world.spend(text.len() / 16);
        self.nested(|shell| {
            shell.world.add_step();
            shell.evaluate(text)
        })
    }
}
