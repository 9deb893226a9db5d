//! Follows bash: lists, pipelines, redirections and simple commands.

mod builtins;
mod control;
mod expand;
mod parameters;
mod predicates;
mod variables;

use crate::eval::{Outcome, Resolver};
use crate::parse::bash::Parser;
use crate::parse::bash::tree::{
    Assignment, Command, Connector, Kind, List, Part, Pipeline, Redirect, RedirectKind, Word,
};
use crate::state::scope::{Binding, Changes, Key, Mark, Space};
use crate::state::streams::{Piece, Stream};
use crate::text::{is_known, quoted};

#[derive(Default)]
pub struct State<'a> {
    /// The loops and functions being run, innermost last.
    frames: Vec<Frame<'a>>,
    /// The aliases being expanded.
    aliases: Vec<&'a str>,
    /// Each `>(...)` that waits for what its command writes.
    readers: Vec<(&'a str, List<'a>)>,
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

impl From<Outcome> for Flow {
    fn from(outcome: Outcome) -> Flow {
        Flow { outcome, ..Flow::default() }
    }
}

impl<'a> Resolver<'a> {
    /// Runs a script in a new shell. `args` starts with `$0`.
    pub(super) fn run_bash(&mut self, source: &'a str, args: &'a [&'a str]) {
        if let Some((name, args)) = args.split_first() {
            self.scope.set(Space::Variable, "0", self.choice(name), false);
            self.set_positional(args);
        }
        self.subshell(|resolver| {
            let flow = resolver.evaluate(source);
            if resolver.is_reviewed(source) {
                resolver.call_uncalled();
            }
            flow
        });
    }

    /// Runs text in the current shell.
    fn evaluate(&mut self, source: &'a str) -> Flow {
        let mut parser = Parser::new(self.arena, self.origins, source, self.context.depth);
        let list = parser.script();
        self.note_parsed(source, parser.recovered, parser.too_deep);
        self.list(list)
    }

    fn subshell(&mut self, work: impl FnOnce(&mut Self) -> Flow) -> Outcome {
        let frames = std::mem::take(&mut self.bash.frames);
        let outcome = self.isolated(|resolver| {
            if resolver.scope.get(Space::Setting, "traps").is_some() {
                resolver.scope.bind((Space::Setting, "traps"), None);
            }
            let flow = work(resolver);
            resolver.run_traps("traps");
            flow.outcome
        });
        self.bash.frames = frames;
        outcome
    }

    fn pipeline(&mut self, pipeline: &Pipeline<'a>) -> Flow {
        let Some((last, before)) = pipeline.commands.split_last() else {
            self.note_ending(None);
            return Flow::default();
        };
        let mut flow = self.within(|resolver| {
            for command in before {
                let (output, _) = resolver.capture(|resolver| {
                    resolver.subshell(|resolver| {
                        resolver.context.is_piped = true;
                        resolver.command(command)
                    })
                });
                resolver.context.stdin = output;
            }
            if before.is_empty() {
                return resolver.command(last);
            }
            // zsh runs the last command in the shell itself, and bash does not.
            let mark = resolver.scope.mark();
            let outcome = resolver.command(last).outcome;
            resolver.scope.weaken(resolver.arena, mark);
            outcome.into()
        });
        if pipeline.negated {
            flow.outcome = flow.outcome.negated();
            self.endings.last = self.endings.last.negated();
        }
        flow
    }

    fn command(&mut self, command: &'a Command<'a>) -> Flow {
        if !self.spend(1) {
            return Flow::default();
        }
        self.within(|resolver| {
            resolver.at(command.text);
            let (readers, number) = (resolver.bash.readers.len(), resolver.context.command);
            let run = |resolver: &mut Self| match command.kind {
                Kind::Simple { assignments, words } => resolver.simple(assignments, words),
                ref compound => resolver.nested(|resolver| resolver.compound(compound)),
            };
            let flow = if command.redirects.is_empty() {
                run(resolver)
            } else {
                resolver.redirected(command.redirects, run)
            };
            let implied = match command.kind {
                Kind::Simple { .. } => resolver.note_ending(Some(number)),
                Kind::Group(_) => resolver.endings.last,
                // After `||` or in a longer list, an `exit` may end the subshell with any status.
                Kind::Subshell([only]) if only.rest.iter().all(|(joint, _)| *joint == Connector::And) => {
                    resolver.endings.last
                }
                _ => resolver.note_ending(None),
            };
            for (pipe, list) in resolver.bash.readers.split_off(readers) {
                resolver.context.stdin = resolver.open(pipe);
                resolver.nested(|resolver| resolver.subshell(|resolver| resolver.list(list)));
            }
            resolver.endings.last = implied;
            flow
        })
    }

    fn redirected(&mut self, redirects: &'a [Redirect<'a>], run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        // Where standard output goes, if not where it went before.
        let mut sinks: Option<Vec<(&'a str, bool)>> = None;
        let mut writes = false;
        for redirect in redirects {
            let (word, appends) = (redirect.word.get(), redirect.kind == RedirectKind::Append);
            if matches!(redirect.kind, RedirectKind::Heredoc | RedirectKind::HereString) {
                let texts = self.expand_text(word);
                let ending = Piece::Text(if redirect.kind == RedirectKind::Heredoc { "" } else { "\n" });
                let pieces: Vec<_> = texts
                    .iter()
                    .flat_map(|text| [Piece::Text(text), ending])
                    .filter(|piece| *piece != Piece::Text(""))
                    .collect();
                self.context.stdin = self.arena.alloc_slice_copy(&pieces);
                continue;
            }
            let names: Vec<_> =
                self.expand_words(&[word]).iter().flat_map(|words| words.iter().copied()).collect();
            let is_descriptor = |name: &&str| name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
            match redirect.kind {
                RedirectKind::Read if redirect.descriptor == 0 => self.context.stdin = self.read_all(&names),
                RedirectKind::Read => {}
                RedirectKind::Duplicate if redirect.descriptor == 0 || names.iter().all(is_descriptor) => {
                    if redirect.descriptor == 1 && names != ["1"] {
                        sinks = Some(Vec::new());
                    }
                }
                _ => {
                    names.iter().for_each(|name| self.redirect_to(name, appends));
                    writes |= names != ["/dev/null"];
                    if redirect.descriptor == 1 {
                        sinks = Some(
                            names
                                .iter()
                                .filter(|&&name| name != "/dev/null")
                                .map(|&name| (name, appends))
                                .collect(),
                        );
                    }
                }
            }
        }
        self.disk.changes += usize::from(writes);
        let Some(sinks) = sinks else { return run(self) };
        self.context.stdout_file =
            sinks.first().filter(|(_, appends)| !appends).map(|(name, _)| self.locate(name, true));
        let directories = self.directories();
        let (output, flow) = self.capture(run);
        self.isolated(|resolver| {
            resolver.set_directories(directories);
            for (name, appends) in sinks {
                resolver.in_each_directory(|resolver| resolver.write_to(name, output, appends));
            }
        });
        flow
    }

    fn read_all(&mut self, names: &[&'a str]) -> Stream<'a> {
        let read = |resolver: &mut Self| {
            for name in names {
                let stream = resolver.open(name);
                resolver.emit(stream);
            }
        };
        self.capture(|resolver| resolver.in_each_directory(read)).0
    }

    fn simple(&mut self, assignments: &'a [Assignment<'a>], words: &'a [Word<'a>]) -> Flow {
        if let Some(flow) = self.declaration(words) {
            return flow;
        }
        let variants = self.expand_words(words);
        if variants.iter().all(|argv| argv.is_empty()) {
            assignments.iter().for_each(|assignment| self.assign(assignment, false));
            let runs_command = |part: &Part| matches!(part, Part::Substitution(_) | Part::Double(_));
            let is_unknown =
                |name| self.variable(name).iter().any(|value| value.iter().any(|text| !is_known(text)));
            let may_fail = assignments
                .iter()
                .any(|assignment| assignment.value.iter().any(runs_command) && is_unknown(assignment.name));
            return if may_fail { Outcome::Likely } else { Outcome::Succeeds }.into();
        }
        if let [Part::Bare("[" | "test")] = words[0] {
            self.note_checked(words);
        }
        let saved: Vec<_> = assignments
            .iter()
            .map(|assignment| self.scope.saved((Space::Variable, assignment.name)))
            .collect();
        assignments.iter().for_each(|assignment| self.assign(assignment, true));
        let flow = match variants {
            [argv] => self.start_command(words[0], argv),
            _ => {
                let branches = variants.iter().map(|argv| {
                    self.branch(|resolver| {
                        resolver.context.command = resolver.endings.new_command();
                        resolver.start_command(words[0], argv)
                    })
                });
                let branches = branches.collect();
                self.join(branches)
            }
        };
        saved.into_iter().rev().for_each(|(key, binding)| self.scope.bind(key, binding));
        flow
    }

    /// `first` is the word that the program's name was written as.
    fn start_command(&mut self, first: Word<'a>, argv: &'a [&'a str]) -> Flow {
        let Some((&name, args)) = argv.split_first() else { return Flow::default() };
        if let [Part::Bare(_)] = first {
            self.expand_alias(name, args);
        }
        if let Some(function) = self.scope.get(Space::Function, name) {
            let flow = self.call_function(function, args);
            // One that is defined on some paths only leaves the program of that name possible.
            if function.choices.is_empty() {
                return flow;
            }
        }
        let renamed = self.program_named_by(first, name).or(name.strip_prefix('='));
        self.run_builtin_or_program(
            renamed.map_or(argv, |name| self.arena.alloc_slice_copy(&[&[name], args].concat())),
        )
    }

    /// `$GIT` and `"$RM_BIN"` most likely hold the programs that they are named for.
    fn program_named_by(&self, first: Word<'a>, value: &str) -> Option<&'a str> {
        let ([Part::Parameter(parameter)] | [Part::Double([Part::Parameter(parameter)])]) = first else {
            return None;
        };
        let stem = parameter.name.split('_').next().filter(|_| !is_known(crate::paths::name(value)))?;
        self.look_up(stem).map(|_| stem)
    }

    /// Whether aliases are expanded depends on the shell, so the caller also follows the plain command.
    fn expand_alias(&mut self, name: &'a str, args: &[&'a str]) {
        let Some(alias) = self.scope.get(Space::Alias, name).filter(|_| !self.bash.aliases.contains(&name))
        else {
            return;
        };
        let args: String = args.iter().map(|word| format!(" {}", quoted(word))).collect();
        self.bash.aliases.push(name);
        for text in alias.choices.iter().flat_map(|value| value.first()) {
            let (line, mark) = (self.keep(&[text, args.as_str()].concat()), self.scope.mark());
            self.evaluate_nested(line);
            self.scope.weaken(self.arena, mark);
        }
        self.bash.aliases.pop();
    }

    /// Runs text in the current shell, as a step in the chain.
    fn evaluate_nested(&mut self, text: &'a str) -> Flow {
        self.spend(text.len() / 16);
        self.nested(|resolver| {
            resolver.step(resolver.context.text);
            resolver.evaluate(text)
        })
    }
}

impl Outcome {
    fn negated(self) -> Outcome {
        match self {
            Outcome::Succeeds => Outcome::Fails,
            Outcome::Fails => Outcome::Succeeds,
            _ => Outcome::Undecided,
        }
    }
}
