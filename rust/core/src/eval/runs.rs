//! Follows what a program runs in turn: commands, code, and files of code.

use base64::Engine;

use crate::eval::invoke::Invoked;
use crate::eval::{Resolver, Script};
use crate::files::Unreadable;
use crate::limits::Limit;
use crate::pack::{ArchivedRuns, ArchivedSelector, Encoding, Host, Language};
use crate::paths;
use crate::state::scope::Space;
use crate::state::streams::{Piece, Stream};
use crate::text::{UNKNOWN_WORD, assignment, is_glob, shown, unglobbed};

/// Programs here are taken by name and not read, though many are scripts.
const SYSTEM_PROGRAMS: [&str; 4] = ["/bin/", "/usr/", "/sbin/", "/opt/homebrew/"];

pub const BASE64: base64::engine::GeneralPurpose = base64::engine::GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    base64::engine::GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(base64::engine::DecodePaddingMode::Indifferent),
);

impl<'a> Resolver<'a> {
    /// Returns whether the program runs anything.
    pub(crate) fn follow_runs(&mut self, call: &Invoked<'a>) -> bool {
        let mut any = false;
        for &(grammar, taken) in call.arguments.grammars.iter().rev() {
            let mut applied = false;
            for runs in grammar.runs.iter() {
                if !(runs.otherwise && applied) && self.any_holds(&runs.when, call, taken) {
                    applied |= self.isolated(|resolver| resolver.follow_run(runs, call, taken));
                }
            }
            any |= applied;
        }
        any
    }

    fn follow_run(&mut self, runs: &'a ArchivedRuns, call: &Invoked<'a>, taken: usize) -> bool {
        let [argv, texts, mut files, modules] = [&runs.argv, &runs.text, &runs.file, &runs.module]
            .map(|selectors| self.select(selectors, call, taken));
        for path in modules.iter().map(|module| module.replace('.', "/")) {
            files.extend([".py", "/__main__.py"].map(|ending| self.keep(&format!("{path}{ending}"))));
        }
        if argv.is_empty() && texts.is_empty() && files.is_empty() {
            return false;
        }
        let [args, directories, environment, input] = [&runs.args, &runs.directory, &runs.env, &runs.input]
            .map(|selectors| self.select(selectors, call, taken));
        if !input.is_empty() {
            self.context.stdin = self.arena.alloc_slice_fill_iter(input.into_iter().map(Piece::Text));
        }
        self.context.via = call.name;
        if runs.host != Host::Local {
            self.step(self.context.text);
            let first_run = argv.first().or(texts.first());
            let own =
                call.argv.iter().take_while(|word| first_run.is_none_or(|run| !std::ptr::eq(*run, **word)));
            self.enter_host(runs.host, &call.argv[..own.count()]);
        }
        directories.iter().for_each(|directory| self.enter_directory(directory));
        for word in environment {
            self.export_assignments(&[word]);
        }
        if !argv.is_empty() {
            self.run_words(self.arena.alloc_slice_copy(&argv));
        }
        let args = &*self.arena.alloc_slice_copy(&args);
        if runs.text.iter().any(|selector| matches!(selector, ArchivedSelector::Stdin)) {
            self.context.stdin = &[];
        }
        // Shells and SQL clients take words; an interpreter takes a line with each `-e`.
        let language = runs.language.as_deref().unwrap_or("bash");
        let takes_words = Language::named(language).is_some() || language == "sql";
        let separator = if takes_words { " " } else { "\n" };
        let texts =
            if runs.join && texts.len() > 1 { vec![self.join_code(&texts, separator)] } else { texts };
        for text in texts {
            let text = match runs.encoding.as_ref() {
                Some(Encoding::Base64Utf16) => self.decode_utf16(text),
                Some(Encoding::JsonLists) => self.listed_lines(text),
                None => text,
            };
            self.step(self.context.text);
            self.run_in(language, text, args);
        }
        for file in files {
            self.run_file(language, file, args);
            // `python manage.py flush` is also a call of `manage.py`, if the packs know that program.
            // Where it was started by its own name and `#!`, that call is judged already.
            let is_started = std::ptr::eq(file, self.context.started);
            if let Some((entry, _)) =
                self.look_up(file).filter(|(entry, _)| !is_started && !entry.matchers.is_empty())
            {
                self.invoke(self.arena.alloc_slice_copy(&[&[entry.name.as_str()], args].concat()));
            }
        }
        true
    }

    /// Words as one text that is to be parsed again.
    pub(super) fn join_code(&self, words: &[&'a str], separator: &str) -> &'a str {
        let code = self.keep(&unglobbed(&words.join(separator)));
        let command = self.context.text;
        // A variable's value may have been written far away, and a span must not stretch from there to here.
        let written = |word| self.origins.trace(word, command).map_or(command, |_| word);
        let pieces = |word| [(unglobbed(word).len(), written(word)), (separator.len(), "")];
        self.origins.note(code, words.iter().copied().flat_map(pieces));
        code
    }

    pub(crate) fn decode_utf16(&self, encoded: &str) -> &'a str {
        BASE64.decode(encoded).map_or(UNKNOWN_WORD, |bytes| self.keep(&crate::text::from_utf16(&bytes)))
    }

    /// The strings of every JSON list in `text`, one a line; or `text` itself, if it holds none.
    fn listed_lines(&self, text: &'a str) -> &'a str {
        let (mut lines, mut rest) = (Vec::new(), text);
        while let Some(start) = rest.find('[') {
            let mut lists = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Vec<String>>();
            lines.extend(lists.next().and_then(Result::ok).unwrap_or_default());
            rest = &rest[start + lists.byte_offset().max(1)..];
        }
        if lines.is_empty() { text } else { self.keep(&lines.join("\n")) }
    }

    /// Exports the leading `NAME=value` words, and returns how many there are.
    fn export_assignments(&mut self, words: &[&'a str]) -> usize {
        let assignments = words.iter().map_while(|word| assignment(word));
        assignments
            .map(|(name, value)| self.scope.set(Space::Variable, name, self.choice(value), true))
            .count()
    }

    /// A command given as words. One word with spaces is a command line, as many wrappers take it.
    pub(crate) fn run_words(&mut self, words: &'a [&'a str]) {
        if let [line] = words
            && line.contains(char::is_whitespace)
        {
            self.step(self.context.text);
            self.run_code(Language::Bash, line, &[]);
            if !line.contains('/') {
                return;
            }
        }
        let argv = &words[self.export_assignments(words)..];
        self.invoke(argv);
    }

    /// Runs code in the shell or the other language of that name.
    pub(crate) fn run_in(&mut self, language: &str, code: &'a str, args: &'a [&'a str]) {
        match Language::named(language) {
            Some(shell) => self.run_code(shell, code, args),
            None => self.in_new_process(code, |resolver, code| resolver.read_code(language, code, args)),
        }
    }

    /// Runs a shell's code. `args` starts with `$0`.
    pub(crate) fn run_code(&mut self, shell: Language, code: &'a str, args: &'a [&'a str]) {
        self.in_new_process(code, |resolver, code| {
            resolver.context.shell = shell;
            let arguments = crate::arguments::Arguments::none(resolver.arena);
            let mut call = resolver.new_call("dcg:text", None, &["dcg:text"], arguments);
            resolver.match_text(&mut call, || shown(code));
            match shell {
                Language::Bash => resolver.run_bash(code, args),
                Language::Powershell => resolver.run_powershell(code, args),
                Language::Cmd => resolver.run_cmd(code, args),
            }
        });
    }

    fn in_new_process(&mut self, code: &'a str, run: impl FnOnce(&mut Self, &'a str)) {
        if code.is_empty() || !self.spend(code.len() / 16) {
            return;
        }
        let code = if is_glob(code) { self.keep(&unglobbed(code)) } else { code };
        self.isolated(|resolver| {
            resolver.scope.process += 1;
            run(resolver, code);
        });
    }

    /// The text of a stream that is to be run. What is too large to read is refused, not skipped.
    pub(crate) fn code_in(&mut self, stream: Stream<'a>) -> &'a str {
        self.read_stream(stream).unwrap_or_else(|fault| {
            if fault == Unreadable::TooLarge {
                self.note_limit(Limit::Size);
            }
            UNKNOWN_WORD
        })
    }

    pub(crate) fn run_file(&mut self, language: &str, word: &'a str, args: &[&'a str]) {
        if self.has_own_review(word) {
            return self.emit_doubt();
        }
        let args = self.arena.alloc_slice_copy(&[&[word], args].concat());
        self.in_file(word, |resolver, code| resolver.run_in(language, code, args));
    }

    /// Gives `work` the text of a file, with findings placed in that file. A file that runs itself is followed
    /// once more, since its arguments may differ, and then no further.
    pub(crate) fn in_file<T: Default>(
        &mut self,
        word: &'a str,
        work: impl FnOnce(&mut Self, &'a str) -> T,
    ) -> T {
        let stream = self.open(word);
        let source = self.code_in(stream);
        let caller = self.context.script;
        let steps = std::iter::successors(self.context.step, |step| step.before);
        if steps.filter(|step| std::ptr::eq(step.label, self.context.text)).count() > 1 {
            return T::default();
        }
        self.within(|resolver| {
            let (label, before) = (resolver.context.text, resolver.context.step);
            resolver.context.step = Some(resolver.arena.alloc(super::Step { label, before }));
            resolver.context.script = None;
            if let [Piece::File(path)] = *stream {
                resolver.place_in_script(path, source, caller);
                resolver.list_file(path);
            }
            work(resolver, source)
        })
    }

    /// Places what follows in a file, until the context is restored.
    pub(crate) fn place_in_script(&mut self, path: &'a str, source: &'a str, caller: Option<&'a Script<'a>>) {
        // A condition in the typed command excuses nothing in the file that it guards.
        self.context.uncertain &= caller.is_some();
        self.context.script = Some(self.arena.alloc(Script { path, source, caller }));
        self.context.in_script = source;
    }

    /// Runs a program that is named by its path, if it is a script. Returns whether all of it could be seen.
    pub(crate) fn run_if_script(&mut self, argv: &'a [&'a str]) -> bool {
        let word = argv[0];
        let in_project = |resolver: &mut Self| paths::is_within(word, resolver.project().0);
        if !word.contains(['/', '\\'])
            || SYSTEM_PROGRAMS.iter().any(|folder| word.starts_with(folder)) && !in_project(self)
            || self.has_own_review(word)
        {
            return false;
        }
        let stream = self.open(word);
        let source = self.code_in(stream);
        if source.starts_with(UNKNOWN_WORD) {
            return false;
        }
        let first_line = source.lines().next().unwrap_or_default();
        let interpreter: Vec<_> =
            first_line.strip_prefix("#!").unwrap_or_default().split_whitespace().take(16).collect();
        let is_shell = |word: &&str| crate::pattern::matches("sh|bash|zsh|dash|ksh", paths::name(word));
        if !interpreter.is_empty() && !interpreter.iter().any(is_shell) {
            let names = interpreter
                .iter()
                .map(|word| paths::name(word))
                .skip_while(|word| matches!(*word, "env" | "-S"));
            let command: Vec<_> = names.chain(argv.iter().copied()).collect();
            self.within(|resolver| {
                resolver.context.started = word;
                resolver.invoke(resolver.arena.alloc_slice_copy(&command));
            });
            return false;
        }
        let language =
            match word.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).as_deref() {
                Some("ps1") => "powershell",
                Some("bat" | "cmd") => "cmd",
                _ => "bash",
            };
        self.run_file(language, word, &argv[1..]);
        true
    }
}
