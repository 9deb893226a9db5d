//! One program with its words: where every shell and language ends.

use std::sync::Arc;

use crate::arguments::Arguments;
use crate::database::entries::{ArchivedEntry, ArchivedMatcher, Guesses, key};
use crate::eval::{Outcome, Resolver};
use crate::paths;
use crate::pattern::matches;
use crate::report::Invocation;
use crate::text::{is_literal, shown};

pub struct Invoked<'a> {
    /// The program's name in the packs.
    pub name: &'a str,
    pub entry: Option<&'a ArchivedEntry>,
    pub argv: &'a [&'a str],
    pub arguments: Arguments<'a>,
    pub index: usize,
    /// Whether it has had an effect on a path.
    pub changes: bool,
    /// Whether it is taken to succeed, as making a folder is.
    pub succeeds: bool,
    /// The directory before the program's own options changed it.
    pub started_in: &'a str,
    pub described: Option<(Arc<Invocation>, u64)>,
}

impl<'a> Invoked<'a> {
    pub fn matchers(&self) -> &'a [ArchivedMatcher] {
        self.entry.map_or(&[], |entry| &entry.matchers)
    }

    /// Help and dry runs. On macOS, a `--help` after a file is one more file.
    fn is_harmless(&self) -> bool {
        let arguments = &self.arguments;
        let takes_files =
            || arguments.grammars.iter().any(|(grammar, taken)| *taken == 0 && !grammar.effects.is_empty());
        let asks_help = arguments.surely_has("--help")
            && (!takes_files() || self.argv[..=arguments.leading].contains(&"--help"));
        asks_help
            || arguments.grammars.iter().any(|&(grammar, taken)| {
                let excuses = |word| arguments.surely_has(word) || arguments.is_only_operand(word, taken);
                grammar.harmless.iter().any(|word| excuses(word.as_str()))
            })
    }
}

impl<'a> Resolver<'a> {
    pub(crate) fn new_call(
        &mut self,
        name: &'a str,
        entry: Option<&'a ArchivedEntry>,
        argv: &'a [&'a str],
        arguments: Arguments<'a>,
    ) -> Invoked<'a> {
        self.findings.invocations_seen += 1;
        let (name, index) = (entry.map_or(name, |entry| &entry.name), self.findings.invocations_seen);
        Invoked {
            name,
            entry,
            argv,
            arguments,
            index,
            changes: false,
            succeeds: false,
            started_in: self.directory(),
            described: None,
        }
    }

    /// Something that is no program, such as a redirection, so that rules and reports can treat it as one.
    pub(crate) fn pseudo_call(&mut self, name: &'static str, operand: &'a str) -> Invoked<'a> {
        let mut arguments = Arguments::none(self.arena);
        arguments.operands.push(operand);
        self.new_call(name, self.database.program(name), self.arena.alloc([name, operand]), arguments)
    }

    /// Follows a program that is started with these words.
    pub(crate) fn invoke(&mut self, argv: &'a [&'a str]) -> Outcome {
        if argv.is_empty() || !self.spend(argv.len()) {
            return Outcome::Succeeds;
        }
        self.in_each_directory(|resolver| resolver.nested(|resolver| resolver.invoke_here(argv)))
    }

    /// Follows one of a shell's own commands, which no program can be mistaken for.
    pub(crate) fn invoke_entry(&mut self, entry: &'a ArchivedEntry, argv: &'a [&'a str]) {
        if self.spend(argv.len()) {
            self.in_each_directory(|resolver| {
                let arguments = Arguments::read(resolver.arena, entry, &argv[1..]);
                let call = resolver.new_call("", Some(entry), argv, arguments);
                resolver.nested(|resolver| resolver.follow(call));
            });
        }
    }

    fn invoke_here(&mut self, argv: &'a [&'a str]) -> Outcome {
        let found = self.look_up(argv[0]);
        let was_read = self.run_if_script(argv);
        let Some((entry, rest_of_name)) = found else {
            let mut call = self.new_call(program_name(argv[0]), None, argv, Arguments::none(self.arena));
            self.list_invocation(&mut call);
            self.match_text(&mut call, || shown(&argv.join(" ")));
            // Before the guess: nothing says where, or after what, it would run its arguments.
            self.disk.changes += 1;
            if !was_read {
                self.emit_doubt();
                self.guess(argv);
            }
            return Outcome::Likely;
        };
        if let Some(words) = entry.same_as.as_deref() {
            let words = words.split(' ').map(|word| if word == "*" { rest_of_name } else { word });
            let argv: Vec<_> = words.chain(argv[1..].iter().copied()).collect();
            return self.invoke(self.arena.alloc_slice_copy(&argv));
        }
        let call = self.new_call("", Some(entry), argv, Arguments::read(self.arena, entry, &argv[1..]));
        self.follow(call)
    }

    /// Matches a known program's call, and follows what it does and runs.
    pub(crate) fn follow(&mut self, mut call: Invoked<'a>) -> Outcome {
        let grammars = &call.arguments.grammars;
        let builtin =
            grammars.iter().rev().find_map(|&(grammar, taken)| Some((*grammar.builtin.as_ref()?, taken)));
        let read_only = grammars.iter().any(|(grammar, _)| grammar.read_only);
        if call.is_harmless() {
            self.list_invocation(&mut call);
            self.emit_doubt();
            return Outcome::Likely;
        }
        let directories = self.directories();
        let moved = self.enter_directory_options(&call);
        self.list_invocation(&mut call);
        let argv = call.argv;
        self.match_text(&mut call, || shown(&argv.join(" ")));
        self.match_arguments(&mut call);
        self.declared_effects(&mut call);
        self.match_request(&mut call);
        if builtin.is_some() {
            // What `find` or `xargs` runs does not give them its exit status.
            self.context.command = self.endings.new_command();
        }
        let modelled = builtin.and_then(|(builtin, taken)| self.model(builtin, &mut call, taken));
        let ran = modelled.is_none() && self.follow_runs(&call);
        if modelled.is_none() && !ran {
            self.emit_doubt();
        }
        self.declared_output(&call);
        if moved {
            self.set_directories(directories);
        }
        self.disk.changes += usize::from(call.changes || !read_only);
        modelled.unwrap_or(match () {
            () if call.succeeds => Outcome::Succeeds,
            () if read_only && !ran => Outcome::Undecided,
            () => Outcome::Likely,
        })
    }

    fn enter_directory_options(&mut self, call: &Invoked<'a>) -> bool {
        let mut moved = false;
        for &(grammar, taken) in &call.arguments.grammars {
            for word in self.select(&grammar.directory, call, taken) {
                self.enter_directory(word);
                moved = true;
            }
        }
        moved
    }

    pub(crate) fn enter_directory(&mut self, word: &str) {
        let directory = self.locate(word, true);
        self.set_directories(self.choice(directory));
    }

    /// The entry for a program word, and what a `*` in the entry's name stands for.
    pub(crate) fn look_up(&self, word: &'a str) -> Option<(&'a ArchivedEntry, &'a str)> {
        let mut name = program_name(word);
        if name.len() > 64 {
            return None;
        }
        if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            name = self.keep(&name.to_ascii_lowercase());
        }
        let exact = |name: &str| self.database.program(name).map(|entry| (entry, ""));
        // An npm package's scope is no folder: `@railway/cli@4` is not `cli`.
        let scoped = || exact(&word[..=word.strip_prefix('@')?.split('@').next()?.len()]);
        scoped().or_else(|| exact(name)).or_else(|| {
            let unversioned = name
                .split('@')
                .next()?
                .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
            let family = || {
                let (family, member) = name.split_at(name.find(['.', '-'])? + 1);
                Some((self.database.program(&[family, "*"].concat())?, member))
            };
            (unversioned.len() < name.len()).then(|| exact(unversioned)).flatten().or_else(family)
        })
    }

    /// An unknown program is judged by the commands that its arguments spell.
    fn guess(&mut self, argv: &'a [&'a str]) {
        self.context.command = self.endings.new_command();
        if let (false, Some(first)) = (is_literal(paths::name(argv[0])), argv.get(1)) {
            for guess in
                self.database.get::<Guesses>(key::GUESSES).into_iter().flat_map(|guesses| guesses.iter())
            {
                if matches(&guess.1, first) {
                    self.within(|resolver| {
                        resolver.context.is_guess = true;
                        resolver.invoke(
                            resolver.arena.alloc_slice_copy(&[&[guess.0.as_str()], &argv[1..]].concat()),
                        )
                    });
                }
            }
        }
        for at in 1..argv.len() {
            let word = argv[at];
            let may_be_program = if word.starts_with('/') {
                word.contains("bin/")
            } else {
                !word.starts_with('-') && !word.contains(['/', ' '])
            };
            // After an option the word may be that option's value, and the command may be still to come.
            let may_be_value = argv[at - 1].starts_with('-') && argv[at - 1] != "--";
            if may_be_program && !(may_be_value && at + 1 == argv.len()) && self.look_up(word).is_some() {
                self.invoke(&argv[at..]);
                if !may_be_value || self.is_weary() {
                    break;
                }
            }
        }
    }
}

/// `git` for `/usr/bin/git` and `C:\Git\git.exe`.
pub fn program_name(word: &str) -> &str {
    let name = &word[word.bytes().rposition(|byte| matches!(byte, b'/' | b'\\')).map_or(0, |at| at + 1)..];
    let (stem, extension) = name.split_at_checked(name.len().saturating_sub(4)).unwrap_or((name, ""));
    if extension.starts_with('.') && matches(".exe|.cmd|.bat|.com", extension) { stem } else { name }
}
