//! The world and the evaluator, as the task readers see them.

use rustc_hash::FxHashMap;

use super::{Code, Machine, Step, TaskCall, just, make, mise, package};
use crate::files::{Node, hash};
use crate::limits::Limit;
use crate::pack::{Builtin, Shell};
use crate::paths::absolute;
use crate::paths::pattern::{PathPattern, Reach};
use crate::pattern::matches;
use crate::programs::Runner;
use crate::word::Word;
use crate::world::{Chunk, Invoked, Nesting, Outcome, Space, World, only_text, program_name};

struct Tasks<'r, 'a> {
    runner: &'r mut dyn Runner<'a>,
    world: &'r mut World<'a>,
    /// Each task file that is on disk, by the name that its reader gave: its path, text and lines.
    files: FxHashMap<String, (&'a str, &'a str, Vec<&'a str>)>,
}

/// Returns `None` if the call starts no task.
pub fn follow<'a>(
    runner: &mut dyn Runner<'a>,
    world: &mut World<'a>,
    builtin: Builtin,
    call: &Invoked<'a>,
) -> Option<Outcome> {
    let (directory, arguments) = (world.locate(".", true), &call.arguments);
    let taken = arguments.grammars.iter().map(|&(_, taken)| taken).max().unwrap_or(0);
    let (command, operands) = arguments.operands.split_at(taken);
    let of_command = arguments.grammars.iter().filter(|&&(_, words)| words == taken);
    let scripts = of_command
        .flat_map(|(grammar, _)| grammar.scripts.iter())
        .find(|scripts| runner.matcher(world).any_holds(&scripts.when, call, taken));
    let name = scripts.and_then(|scripts| runner.matcher(world).select(&scripts.name, call, taken).pop());
    let (program, argv, operands) = (call.name, call.argv, &[name.as_slice(), operands].concat());
    let [argv, command, operands] = [argv, command, operands].map(Word::texts);
    let task = TaskCall { program, argv, arguments, command, operands, scripts, directory };
    let mut machine = Tasks { runner, world, files: FxHashMap::default() };
    let identity = hash(&(call.argv, directory, machine.variable("MAKEFLAGS")));
    if machine.world.context.tasks.contains(&identity) {
        return Some(Outcome::Likely);
    }
    let is_task = machine.within(|machine| {
        machine.world.context.via = call.name;
        machine.world.context.tasks =
            machine.world.slice(&[machine.world.context.tasks, &[identity]].concat());
        match builtin {
            Builtin::Make => make::run(machine, &task),
            Builtin::Just if task.has("--command") => return false,
            Builtin::Just => just::run(machine, &task),
            Builtin::Mise => return mise::run(machine, &task),
            Builtin::RunAll => return package::run_all(machine, &task),
            _ => return package::run(machine, &task),
        }
        true
    });
    world.emit_unknown();
    is_task.then_some(Outcome::Likely)
}

/// Judges every task in a file, whose text is under review.
pub fn review<'a>(runner: &mut dyn Runner<'a>, world: &mut World<'a>, builtin: Builtin, path: &str) {
    let text = world.request.command;
    let (path, directory) = (world.locate(path, true), world.locate(".", true));
    world.disk().assume_text(path, text);
    let machine = &mut Tasks { runner, world, files: FxHashMap::default() };
    match builtin {
        Builtin::Make => make::review(machine, directory, path),
        _ => machine.world.notes.recovered = !package::review(machine, directory, path),
    }
}

impl<'a> Nesting<'a> for Tasks<'_, 'a> {
    fn world(&mut self) -> &mut World<'a> {
        self.world
    }
}

impl<'a> Tasks<'_, 'a> {
    /// Places what follows at a line of a task file.
    fn enter_task_file(&mut self, file: &str, line: usize) {
        let Some(&(path, source, ref lines)) = self.files.get(file) else { return };
        let line = lines.get(line.saturating_sub(1)).copied().unwrap_or(source);
        self.world.place_in_script(path, source, self.world.context.script);
        self.world.context.in_script = line;
    }

    fn run_script_text(&mut self, text: &'a str, arguments: &[String]) {
        let shebang = text.strip_prefix("#!").and_then(|rest| rest.split_once('\n'));
        let (interpreter, body) = shebang.unwrap_or(("sh", text));
        let words = interpreter.split_whitespace().map(program_name);
        let words: Vec<_> = words.skip_while(|word| matches!(*word, "env" | "-S")).collect();
        let language = match words.first().copied().unwrap_or("sh") {
            name if matches("pwsh|powershell", name) => Shell::Powershell,
            name if matches("cmd", name) => Shell::Cmd,
            name if matches("sh|bash|zsh|dash|ksh|fish|nu", name) => Shell::Bash,
            _ => {
                self.world.context.stdin = self.world.arena.alloc([Chunk::Text(body)]);
                return self.runner.run_words(self.world, self.world.slice(Word::list(&words[..1])));
            }
        };
        let arguments: Vec<_> =
            [Word::new("sh")].into_iter().chain(arguments.iter().map(|word| self.world.keep(word))).collect();
        self.runner.run_code(self.world, language, body, self.world.slice(&arguments));
    }
}

impl Machine for Tasks<'_, '_> {
    fn read(&mut self, path: &str) -> Option<String> {
        if !self.world.context.tasks.is_empty() && self.world.has_own_review(path) {
            return None;
        }
        let stream = self.world.open(path);
        if matches!(*stream, [Chunk::File(file)] if self.world.disk().node(file) != Node::File) {
            return None;
        }
        let text = self.world.code_in(stream);
        if text.trim_end() == Word::UNKNOWN || !self.world.spend(text.len() / 16) {
            return None;
        }
        if let [Chunk::File(file)] = *stream {
            self.files.insert(path.into(), (file, text, text.lines().collect()));
            self.world.list_file(file);
        } else {
            self.files.remove(path);
        }
        Some(text.into())
    }

    fn exists(&mut self, path: &str) -> bool {
        self.world.disk().node(path) != Node::Absent
    }

    fn matching(&mut self, directory: &str, glob: &str) -> Vec<String> {
        const REACH: Reach = Reach { depth: 3, skipped: &["node_modules"], most: 200_000, ..Reach::SHELL };
        let path = absolute(directory, glob);
        if !Word::new(&path).is_glob() {
            return vec![path];
        }
        if self.world.budget.is_stopped() || !PathPattern(&path).base().is_some_and(|base| self.exists(base))
        {
            return Vec::new();
        }
        let found = self.world.disk().expand(&path, REACH);
        match &found {
            Some(paths) => _ = self.world.spend(paths.len() / 4),
            None => self.refuse(Limit::Work),
        }
        found.unwrap_or_default()
    }

    fn variable(&self, name: &str) -> Option<String> {
        let exported = self.world.scope.get(Space::Variable, self.world.keep(name)).filter(|it| it.exported);
        let value = exported.map(|binding| only_text(binding.choices));
        value.or((name == "HOME").then(|| self.world.home())).map(String::from)
    }

    fn run(&mut self, step: Step) -> String {
        if !self.world.spend(1 + step.chain.len() + step.environment.len()) {
            return Word::UNKNOWN.to_string();
        }
        self.isolated(|this| {
            this.world.add_step();
            for name in step.chain {
                this.world.add_named_step(this.world.keep(name));
            }
            // The reader has recursed once for each task in the chain, and that uses stack too.
            this.world.context.depth += step.chain.len() / 2;
            this.enter_task_file(step.file, step.line);
            this.world.context.uncertain |= !step.certain;
            if step.directory != this.world.directory() {
                this.world.enter_directory(step.directory);
            }
            for (name, value) in step.environment {
                let (name, value) = (this.world.keep(name), this.world.keep(value));
                this.world.scope.set_text(Space::Variable, name, value, true);
            }
            let run_shell = |this: &mut Self, text| {
                this.runner.run_code(this.world, Shell::Bash, this.world.keep(text), &[])
            };
            match step.code {
                Code::Shell(text) => run_shell(this, text),
                Code::Script(text, arguments) => this.run_script_text(this.world.keep(text), arguments),
                Code::Command(words) => {
                    let words: Vec<_> = words.iter().map(|word| this.world.keep(word)).collect();
                    this.runner.invoke(this.world, this.world.slice(&words));
                }
                Code::Captured(text) => return this.capture_text(|this| run_shell(this, text)).into(),
            }
            String::new()
        })
    }

    fn refuse(&mut self, limit: Limit) {
        self.world.refuse(limit);
    }
}
