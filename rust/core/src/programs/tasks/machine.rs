//! The resolver as the task readers see it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Code, Machine, Step, TaskCall, just, make, mise, package};
use crate::eval::invoke::{Invoked, program_name};
use crate::eval::{Outcome, Resolver};
use crate::files::{Node, hash};
use crate::limits::Limit;
use crate::pack::{Builtin, Language};
use crate::paths::absolute;
use crate::paths::pattern::{PathPattern, Reach};
use crate::pattern::matches;
use crate::state::scope::Space;
use crate::state::streams::Piece;
use crate::text::{UNKNOWN, UNKNOWN_WORD, is_glob};

#[derive(Default)]
pub struct State<'a> {
    /// The calls of runners that are under way, so that a task that starts itself is followed once.
    running: FxHashSet<u64>,
    /// Each task file that is on disk, by the name that its reader gave: its path, text and lines.
    files: FxHashMap<String, (&'a str, &'a str, Vec<&'a str>)>,
}

impl<'a> Resolver<'a> {
    /// Returns `None` if the call is none of a task.
    pub(crate) fn run_tasks(&mut self, runner: Builtin, call: &Invoked<'a>) -> Option<Outcome> {
        let (directory, arguments) = (self.locate(".", true), &call.arguments);
        let taken = arguments.grammars.iter().map(|&(_, taken)| taken).max().unwrap_or(0);
        let (command, operands) = arguments.operands.split_at(taken);
        let of_command = arguments.grammars.iter().filter(|&&(_, words)| words == taken);
        let scripts = of_command
            .flat_map(|(grammar, _)| grammar.scripts.iter())
            .find(|scripts| self.any_holds(&scripts.when, call, taken));
        let name = scripts.and_then(|scripts| self.select(&scripts.name, call, taken).pop());
        let (program, argv, operands) = (call.name, call.argv, &[name.as_slice(), operands].concat());
        let task = TaskCall { program, argv, arguments, command, operands, scripts, directory };
        let identity = hash(&(call.argv, directory, Machine::variable(self, "MAKEFLAGS")));
        if !self.tasks.running.insert(identity) {
            return Some(Outcome::Likely);
        }
        let is_task = self.within(|resolver| {
            resolver.context.via = call.name;
            match runner {
                Builtin::Make => make::run(resolver, &task),
                Builtin::Just if task.has("--command") => return false,
                Builtin::Just => just::run(resolver, &task),
                Builtin::Mise => return mise::run(resolver, &task),
                Builtin::RunAll => return package::run_all(resolver, &task),
                _ => return package::run(resolver, &task),
            }
            true
        });
        self.tasks.running.remove(&identity);
        self.emit_doubt();
        is_task.then_some(Outcome::Likely)
    }

    /// Judges every task in a file, which holds `text`.
    pub(crate) fn review_tasks(&mut self, runner: Builtin, path: &str, text: &'a str) {
        let (path, directory) = (self.locate(path, true), self.locate(".", true));
        self.assume_text(path, text);
        match runner {
            Builtin::Make => make::review(self, directory, path),
            _ => self.findings.analysis.recovered = !package::review(self, directory, path),
        }
    }

    /// Places what follows at a line of a task file.
    fn enter_task_file(&mut self, file: &str, line: usize) {
        let Some(&(path, source, ref lines)) = self.tasks.files.get(file) else { return };
        let line = lines.get(line.saturating_sub(1)).copied().unwrap_or(source);
        self.place_in_script(path, source, self.context.script);
        self.context.in_script = line;
    }

    fn run_script_text(&mut self, text: &'a str, arguments: &[String]) {
        let shebang = text.strip_prefix("#!").and_then(|rest| rest.split_once('\n'));
        let (interpreter, body) = shebang.unwrap_or(("sh", text));
        let words = interpreter.split_whitespace().map(program_name);
        let words: Vec<_> = words.skip_while(|word| matches!(*word, "env" | "-S")).collect();
        let language = match words.first().copied().unwrap_or("sh") {
            name if matches("pwsh|powershell", name) => Language::Powershell,
            name if matches("cmd", name) => Language::Cmd,
            name if matches("sh|bash|zsh|dash|ksh|fish|nu", name) => Language::Bash,
            _ => {
                self.context.stdin = self.arena.alloc([Piece::Text(body)]);
                return self.run_words(self.arena.alloc_slice_copy(&words[..1]));
            }
        };
        let arguments: Vec<_> =
            ["sh"].into_iter().chain(arguments.iter().map(|word| self.keep(word))).collect();
        self.run_code(language, body, self.arena.alloc_slice_copy(&arguments));
    }
}

impl Machine for Resolver<'_> {
    fn read(&mut self, path: &str) -> Option<String> {
        if !self.tasks.running.is_empty() && self.has_own_review(path) {
            return None;
        }
        let stream = self.open(path);
        if matches!(*stream, [Piece::File(file)] if self.node(file) != Node::File) {
            return None;
        }
        let text = self.code_in(stream);
        if text.trim_end() == UNKNOWN_WORD || !self.spend(text.len() / 16) {
            return None;
        }
        if let [Piece::File(file)] = *stream {
            self.tasks.files.insert(path.into(), (file, text, text.lines().collect()));
            self.list_file(file);
        } else {
            self.tasks.files.remove(path);
        }
        Some(text.into())
    }

    fn exists(&mut self, path: &str) -> bool {
        self.node(path) != Node::Absent
    }

    fn matching(&mut self, directory: &str, glob: &str) -> Vec<String> {
        const REACH: Reach = Reach { depth: 3, skipped: &["node_modules"], most: 200_000, ..Reach::SHELL };
        let path = absolute(directory, glob);
        if !is_glob(&path) {
            return vec![path];
        }
        if self.stopped || !PathPattern(&path).base().is_some_and(|base| self.exists(base)) {
            return Vec::new();
        }
        let found = PathPattern(&path).expand(self.files, REACH);
        match &found {
            Some(paths) => _ = self.spend(paths.len() / 4),
            None => Resolver::refuse(self, Limit::Work),
        }
        found.unwrap_or_default()
    }

    fn variable(&self, name: &str) -> Option<String> {
        let binding = self.scope.get(Space::Variable, self.keep(name)).filter(|binding| binding.exported);
        match binding.map(|binding| binding.choices) {
            Some([[value]]) => Some((*value).into()),
            Some(_) => Some(UNKNOWN.into()),
            None => (name == "HOME").then(|| self.home().into()),
        }
    }

    fn run(&mut self, step: Step) -> String {
        if !self.spend(1 + step.chain.len() + step.environment.len()) {
            return UNKNOWN.into();
        }
        self.isolated(|resolver| {
            resolver.step(resolver.context.text);
            for name in step.chain {
                resolver.step(resolver.keep(name));
            }
            // The reader's own frames lie on the same stack.
            resolver.context.depth += step.chain.len() / 2;
            resolver.enter_task_file(step.file, step.line);
            resolver.context.uncertain |= !step.certain;
            if step.directory != resolver.directory() {
                resolver.enter_directory(step.directory);
            }
            for (name, value) in step.environment {
                let value = resolver.choice(resolver.keep(value));
                resolver.scope.set(Space::Variable, resolver.keep(name), value, true);
            }
            match step.code {
                Code::Shell(text) => resolver.run_code(Language::Bash, resolver.keep(text), &[]),
                Code::Script(text, arguments) => resolver.run_script_text(resolver.keep(text), arguments),
                Code::Command(words) => {
                    let words: Vec<_> = words.iter().map(|word| resolver.keep(word)).collect();
                    resolver.invoke(resolver.arena.alloc_slice_copy(&words));
                }
                Code::Captured(text) => {
                    let text = resolver.keep(text);
                    let (output, ()) =
                        resolver.capture(|resolver| resolver.run_code(Language::Bash, text, &[]));
                    return resolver.text_of(output).into();
                }
            }
            String::new()
        })
    }

    fn refuse(&mut self, limit: Limit) {
        Resolver::refuse(self, limit);
    }
}
