//! Follows what a program runs in turn: commands, code, and files of code.

use super::{Evaluator, bash, cmd, powershell, sql};
use crate::matching::Matcher;
use crate::pack::{ArchivedRuns, ArchivedSelector, Elsewhere, Encoding, Host, Shell};
use crate::paths;
use crate::pattern::matches;
use crate::programs::Runner;
use crate::text::{assignment, from_base64_utf16};
use crate::tool;
use crate::word::{Word, Words, unglobbed};
use crate::world::{Chunk, Invoked, Nesting, Outcome, Space, World, is_batch_file};

/// Programs here are taken by name and not read, though many are scripts.
const SYSTEM_PROGRAMS: [&str; 4] = ["/bin/", "/usr/", "/sbin/", "/opt/homebrew/"];

impl<'a> Evaluator<'a> {
    /// Returns whether the program runs anything.
    pub fn follow_runs(&mut self, world: &mut World<'a>, call: &Invoked<'a>) -> bool {
        self.foresee_switches(world, call);
        let mut any = false;
        for &(grammar, taken) in call.arguments.grammars.iter().rev() {
            let mut applied = false;
            for runs in grammar.runs.iter() {
                if !(runs.otherwise && applied) && self.matcher(world).any_holds(&runs.when, call, taken) {
                    let outer = self.dialect;
                    // `:r file` stays with the client that reads it.
                    self.dialect =
                        runs.dialect.as_ref().copied().or(outer.filter(|_| call.name.starts_with("sql:")));
                    applied |= world.isolated(|world| self.follow_run(world, runs, call, taken));
                    self.dialect = outer;
                }
            }
            any |= applied;
        }
        any
    }

    /// A client runs its texts and files in an order of its own, so a `USE` in one counts for them all.
    fn foresee_switches(&mut self, world: &mut World<'a>, call: &Invoked<'a>) {
        let switches = call.switches();
        if switches.is_empty() {
            return;
        }
        let (mut texts, mut files) = (Vec::new(), Vec::new());
        for &(grammar, taken) in &call.arguments.grammars {
            for runs in grammar.runs.iter().filter(|runs| runs.language.is_some() && !runs.otherwise) {
                if self.matcher(world).any_holds(&runs.when, call, taken) {
                    texts.extend(self.matcher(world).select(&runs.text, call, taken));
                    files.extend(self.files_run(world, runs, call, taken));
                }
            }
        }
        if texts.len() + files.len() + usize::from(!world.context.stdin.is_empty()) > 1 {
            let streams: Vec<_> = files.into_iter().map(|file| world.open(file)).collect();
            texts.extend(streams.into_iter().map(|stream| world.text_of(stream)));
            texts.into_iter().for_each(|code| _ = world.retarget_by_code(&switches, code));
        }
    }

    fn files_run(
        &mut self,
        world: &mut World<'a>,
        runs: &ArchivedRuns,
        call: &Invoked<'a>,
        taken: usize,
    ) -> Vec<&'a Word> {
        let [mut files, modules] =
            [&runs.file, &runs.module].map(|selectors| self.matcher(world).select(selectors, call, taken));
        for path in modules.iter().map(|module| module.replace('.', "/")) {
            files.extend([".py", "/__main__.py"].map(|ending| world.keep(&format!("{path}{ending}"))));
        }
        if runs.encoding.as_ref() == Some(&Encoding::CommaList) {
            files = files.into_iter().flat_map(|list| list.as_str().split(',').map(Word::new)).collect();
        }
        files
    }

    fn follow_run(
        &mut self,
        world: &mut World<'a>,
        runs: &ArchivedRuns,
        call: &Invoked<'a>,
        taken: usize,
    ) -> bool {
        let [mut argv, texts] =
            [&runs.argv, &runs.text].map(|selectors| self.matcher(world).select(selectors, call, taken));
        let files = self.files_run(world, runs, call, taken);
        if argv.is_empty() && texts.is_empty() && files.is_empty() {
            return false;
        }
        let [args, mut directories, environment, input] =
            [&runs.args, &runs.directory, &runs.env, &runs.input]
                .map(|selectors| self.matcher(world).select(selectors, call, taken));
        if !input.is_empty() {
            world.context.stdin =
                world.arena.alloc_slice_fill_iter(input.into_iter().map(|text| Chunk::Text(text)));
        }
        world.context.via = call.name;
        world.aim_through(call, &[&argv[..], &texts, &files].concat(), runs.language.as_deref());
        if runs.host != Host::Local {
            world.add_step();
            let first_run = argv.first().or(texts.first());
            let own =
                call.argv.iter().take_while(|word| first_run.is_none_or(|run| !std::ptr::eq(*run, **word)));
            world.enter_host(runs.host, &call.argv[..own.count()]);
        }
        if let Some(&elsewhere) = runs.elsewhere.as_ref() {
            let distribution = call.arguments.given("--distribution").find_map(|given| given.value);
            world.go_elsewhere(elsewhere, distribution.map_or("", |name| name));
        }
        if runs.elsewhere.as_ref() == Some(&Elsewhere::Wsl) {
            argv.iter_mut().chain(&mut directories).for_each(|word| *word = world.with_home_in_wsl(word));
        }
        call.arguments
            .given("-O|-o")
            .filter_map(|given| given.value)
            .for_each(|name| world.set_glob_option(name, true));
        directories.iter().for_each(|directory| world.enter_directory(directory));
        environment.chunks(1).for_each(|word| _ = export_assignments(world, word));
        if !argv.is_empty() {
            self.run_words(world, world.slice(&argv));
        }
        let args = world.slice(&args);
        if runs.text.iter().any(|selector| matches!(selector, ArchivedSelector::Stdin)) {
            world.context.stdin = &[];
        }
        // Shells and SQL clients take words; an interpreter takes a line with each `-e`.
        let language = runs.language.as_deref().unwrap_or("bash");
        let takes_words = Shell::named(language).is_some() || language == "sql";
        let separator = if takes_words { " " } else { "\n" };
        let texts =
            if runs.join && texts.len() > 1 { vec![world.join_code(&texts, separator)] } else { texts };
        for text in texts {
            let text = match runs.encoding.as_ref() {
                Some(Encoding::Base64Utf16) => world.keep(&from_base64_utf16(text)),
                Some(Encoding::JsonLists) => listed_lines(world, text),
                Some(Encoding::CommaList) | None => text,
            };
            world.add_step();
            if call.is_tool() && Shell::named(language).is_none() && language != tool::LANGUAGE {
                self.match_code(world, text);
            }
            self.run_in(world, language, text, args);
        }
        for file in files {
            self.run_file(world, language, file, args);
            // `python manage.py flush` is also a call of `manage.py`, if the packs know that program.
            // Where it was started by its own name and `#!`, that call is judged already.
            let is_started = std::ptr::eq(file, world.context.started);
            let known = world.look_up(file).filter(|(entry, _)| !is_started && !entry.matchers.is_empty());
            if let Some((entry, _)) = known {
                self.invoke(world, world.slice(&[&[Word::new(&entry.name)], args].concat()));
            }
        }
        true
    }

    fn match_code(&mut self, world: &mut World<'a>, code: &'a str) {
        let mut call = world.new_call(None, Word::list(&["dcg:text"]));
        self.matcher(world).match_text(&mut call, Some(code));
    }

    /// Runs code in the shell or the other language of that name.
    pub fn run_in(&mut self, world: &mut World<'a>, language: &str, code: &'a str, args: Words<'a>) {
        match Shell::named(language) {
            Some(shell) => self.run_code(world, shell, code, args),
            None if language == tool::LANGUAGE => self.call_tool(world, code),
            None if language == "sql" && code.contains('\0') => {
                for reading in sql::without_nuls(code) {
                    let reading = world.keep(&reading);
                    self.run_in(world, language, reading, args);
                }
            }
            None => in_new_process(world, code, |world, code| {
                world.read_paths_as(None);
                self.read_code(world, language, code, args)
            }),
        }
    }

    pub fn run_file(&mut self, world: &mut World<'a>, language: &str, word: &'a Word, args: &[&'a Word]) {
        if world.has_own_review(word) {
            return world.emit_unknown();
        }
        let args = world.slice(&[&[word], args].concat());
        world.in_file(word, |world, code| self.run_in(world, language, code, args));
    }

    /// Runs a program that is named by its path, if it is a script. Returns whether all of it could be seen.
    pub fn run_if_script(&mut self, world: &mut World<'a>, argv: Words<'a>) -> bool {
        let word = argv[0];
        let in_project = |world: &mut World| paths::is_within(word, world.disk().project().0);
        if !word.contains(['/', '\\'])
            || SYSTEM_PROGRAMS.iter().any(|folder| word.starts_with(folder)) && !in_project(world)
            || world.has_own_review(word)
        {
            return false;
        }
        let stream = world.open(word);
        let source = world.code_in(stream);
        if source.starts_with(Word::UNKNOWN.as_str()) {
            return false;
        }
        let first_line = source.lines().next().unwrap_or_default();
        let interpreter: Vec<_> =
            first_line.strip_prefix("#!").unwrap_or_default().split_whitespace().take(16).collect();
        let is_shell = |word: &&str| matches("sh|bash|zsh|dash|ksh", paths::name(word));
        if !interpreter.is_empty() && !interpreter.iter().any(is_shell) {
            let names = interpreter.iter().map(|word| paths::name(word));
            let names = names.skip_while(|word| matches!(*word, "env" | "-S"));
            let command: Vec<_> = names.map(Word::new).chain(argv.iter().copied()).collect();
            world.within(|world| {
                world.context.started = word;
                self.invoke(world, world.slice(&command));
            });
            return false;
        }
        let language = match () {
            () if matches("*.ps1", word) => "powershell",
            () if is_batch_file(word) => "cmd",
            () => "bash",
        };
        self.run_file(world, language, word, &argv[1..]);
        true
    }
}

impl<'a> Runner<'a> for Evaluator<'a> {
    fn matcher<'r>(&'r mut self, world: &'r mut World<'a>) -> Matcher<'r, 'a> {
        Matcher::new(world, &mut self.reporter, &mut self.seen)
    }

    fn invoke(&mut self, world: &mut World<'a>, argv: Words<'a>) -> Outcome {
        if argv.is_empty() || !world.spend(argv.len()) {
            return Outcome::Succeeds;
        }
        world.in_each_directory(|world| world.nested(|world| self.invoke_here(world, argv)))
    }

    fn run_words(&mut self, world: &mut World<'a>, words: Words<'a>) {
        if let [line] = words
            && line.contains(char::is_whitespace)
        {
            world.add_step();
            self.run_code(world, Shell::Bash, line, &[]);
            if !line.contains('/') {
                return;
            }
        }
        let argv = &words[export_assignments(world, words)..];
        self.invoke(world, argv);
    }

    fn run_code(&mut self, world: &mut World<'a>, shell: Shell, code: &'a str, args: Words<'a>) {
        in_new_process(world, world.as_shells_read(code), |world, code| {
            world.context.shell = shell;
            world.read_paths_as(Some(shell));
            self.match_code(world, code);
            match shell {
                Shell::Bash => bash::run(self, world, code, args),
                Shell::Powershell => powershell::run(self, world, code, args),
                Shell::Cmd => cmd::run(self, world, code, args),
            }
        });
    }
}

/// The strings of every JSON list in `text`, one a line; or `text` itself, if it holds none.
fn listed_lines<'a>(world: &World<'a>, text: &'a str) -> &'a Word {
    let (mut lines, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find('[') {
        let mut lists = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Vec<String>>();
        lines.extend(lists.next().and_then(Result::ok).unwrap_or_default());
        rest = &rest[start + lists.byte_offset().max(1)..];
    }
    if lines.is_empty() { Word::new(text) } else { world.keep(&lines.join("\n")) }
}

/// Exports the leading `NAME=value` words, and returns how many there are.
fn export_assignments<'a>(world: &mut World<'a>, words: &[&'a Word]) -> usize {
    let assignments = words.iter().map_while(|word| assignment(word));
    assignments.map(|(name, value)| world.scope.set_text(Space::Variable, name, value, true)).count()
}

fn in_new_process<'a>(world: &mut World<'a>, code: &'a str, run: impl FnOnce(&mut World<'a>, &'a str)) {
    if code.is_empty() || !world.spend(code.len() / 16) {
        return;
    }
    let code = if Word::new(code).is_glob() { world.keep(&unglobbed(code)) } else { code };
    world.isolated(|world| {
        world.scope.process.depth += 1;
        run(world, code);
    });
}
