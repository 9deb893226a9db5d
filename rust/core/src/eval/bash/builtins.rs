//! The builtins that change the shell or run text.

use super::{Bash, Flow, Frame};
use crate::paths;
use crate::programs::Runner;
use crate::programs::printers::formatted;
use crate::word::{Word, Words};
use crate::world::{Nesting, Outcome, Space};

/// The words after the leading options.
pub fn operands<'w>(args: &'w [&'w Word]) -> &'w [&'w Word] {
    let options =
        args.iter().take_while(|word| word.len() > 1 && word.starts_with('-') && **word != "--").count();
    args[options..].strip_prefix(&[Word::new("--")]).unwrap_or(&args[options..])
}

impl<'a> Bash<'_, 'a> {
    pub fn run_builtin_or_program(&mut self, argv: Words<'a>) -> Flow {
        let Some((&name, args)) = argv.split_first() else { return Flow::default() };
        match name.as_str() {
            ":" | "true" => {}
            "false" => return Outcome::Fails.into(),
            "test" | "[" => return self.test(args.strip_suffix(&[Word::new("]")]).unwrap_or(args)).into(),
            "cd" | "chdir" => return self.cd(operands(args).first().copied()),
            "pushd" => return self.pushd(operands(args).first().copied()),
            "popd" => self.world.pop_directory(),
            "exit" => {
                self.run_traps_early();
                let outcome = if args == ["0"] { Outcome::Succeeds } else { Outcome::Undecided };
                return Flow { leaves: true, ..outcome.into() };
            }
            "return" => return self.escape(false),
            "break" | "continue" => return self.escape(true),
            "eval" => return self.eval(operands(args)),
            "source" | "." => return self.source(args),
            "trap" => self.trap(operands(args)),
            "alias" => self.alias(operands(args)),
            "set" => self.set(args),
            "shopt" | "setopt" | "unsetopt" => {
                let has = |letter| args.iter().any(|word| word.starts_with('-') && word.contains(letter));
                if name != "shopt" || has('s') || has('u') {
                    let is_on = name == "setopt" || has('s');
                    operands(args).iter().for_each(|option| self.world.set_glob_option(option, is_on));
                }
                return self.evaluator.invoke(self.world, argv).into();
            }
            "shift" => self.shift(args.first().map_or(Some(1), |count| count.parse().ok())),
            "unset" => self.unset(args),
            "read" | "mapfile" | "readarray" => return self.read(name, args),
            "getopts" | "let" => {
                let words = args.iter().skip(usize::from(name == "getopts"));
                for name in words.flat_map(|word| word.split(['=', '+', '-']).next()).chain(["OPTARG"]) {
                    self.world.scope.set_text(Space::Variable, name, Word::NONEMPTY, false);
                }
                return Outcome::Undecided.into();
            }
            "printf" if args.len() > 2 && args[0] == "-v" => {
                self.world.scope.set_text(Space::Variable, args[1], formatted(self.world, &args[2..]), false);
            }
            "command"
                if args.first().is_some_and(|word| word.starts_with('-') && word.contains(['v', 'V'])) =>
            {
                self.world.emit_line(&paths::join(Word::NONEMPTY, args[args.len() - 1]));
                return Outcome::Undecided.into();
            }
            "exec" if Word::texts(args).starts_with(&["-a"]) => {
                return self.run_prefixed(args.get(2..).unwrap_or_default());
            }
            "command" | "builtin" | "exec" | "noglob" | "nocorrect" => {
                return self.run_prefixed(operands(args));
            }
            "repeat" => return self.run_prefixed(args.get(1..).unwrap_or_default()),
            "export" | "declare" | "typeset" | "local" | "readonly" => self.declare_words(name, args),
            _ => return self.evaluator.invoke(self.world, argv).into(),
        }
        Flow::default()
    }

    fn run_prefixed(&mut self, argv: Words<'a>) -> Flow {
        self.nested(|shell| shell.run_builtin_or_program(argv))
    }

    fn cd(&mut self, word: Option<&'a Word>) -> Flow {
        let from = self.world.directories();
        let targets = match word.map(Word::as_str) {
            None => self.variable("HOME"),
            Some("-") => self.variable("OLDPWD"),
            Some(word) => self.world.choice(word),
        };
        let arrives = self.world.change_directory(targets);
        self.world.scope.set(Space::Variable, "OLDPWD", from, false);
        if arrives { Flow::default() } else { Flow { tentative: true, ..Outcome::Likely.into() } }
    }

    fn pushd(&mut self, word: Option<&'a Word>) -> Flow {
        self.world.push_directory();
        self.cd(Some(word.filter(|word| !word.starts_with('+')).unwrap_or(Word::NONEMPTY)))
    }

    fn eval(&mut self, words: &[&'a Word]) -> Flow {
        let text = match words {
            [only] if only.is_literal() => only,
            _ => self.world.join_code(words, " "),
        };
        self.evaluate_nested(text)
    }

    fn source(&mut self, args: Words<'a>) -> Flow {
        let Some((&file, args)) = args.split_first() else { return Flow::default() };
        let run = |shell: &mut Self, text: &'a Word| {
            let mut frame = Frame::default();
            frame.hidden.push(shell.world.scope.saved((Space::Variable, "BASH_SOURCE")));
            shell.world.scope.set_text(Space::Variable, "BASH_SOURCE", file, false);
            shell.world.spend(text.len() / 16);
            let flow = shell.with_arguments(frame, Some(args).filter(|args| !args.is_empty()), |shell| {
                shell.evaluate(shell.world.as_shells_read(text))
            });
            if text.is_known() { flow } else { Outcome::Likely.into() }
        };
        self.nested(|shell| shell.in_each_directory(|shell| shell.in_file(file, run)))
    }

    /// A trap's text is followed when its shell or function ends, with the values that variables have then.
    fn trap(&mut self, args: &[&'a Word]) {
        let [text, signals @ ..] = args else { return };
        let kind = if signals == ["RETURN"] { "return traps" } else { "traps" };
        let mut texts: Vec<_> = self.traps(kind).into_iter().filter(|other| other != text).collect();
        texts.push(text);
        self.world.spend(texts.len());
        self.world.scope.set(Space::Setting, kind, self.world.arena.alloc([self.world.slice(&texts)]), false);
    }

    fn traps(&self, kind: &'static str) -> Vec<&'a Word> {
        self.world.scope.choices(Space::Setting, kind).unwrap_or_default().concat()
    }

    pub fn run_traps(&mut self, kind: &'static str) {
        let texts = self.traps(kind);
        if !texts.is_empty() {
            self.world.scope.bind((Space::Setting, kind), None);
            texts.into_iter().for_each(|text| _ = self.nested(|shell| shell.evaluate(text)));
        }
    }

    /// The state at an `exit` in a branch is not kept, so its traps are followed there.
    fn run_traps_early(&mut self) {
        if !self.world.budget.is_low() {
            self.isolated(|shell| shell.run_traps("traps"));
        }
    }

    fn alias(&mut self, definitions: &[&'a Word]) {
        for (name, text) in definitions.iter().filter_map(|word| word.split_once('=')) {
            self.world.scope.set_text(Space::Alias, name, text, false);
        }
    }

    fn set(&mut self, mut args: Words<'a>) {
        while let Some(word) = args.first().filter(|word| word.starts_with(['-', '+'])) {
            args = &args[1..];
            if *word == "--" {
                return self.set_positional(args);
            }
            let long = if word.ends_with('o') { args.split_off_first().copied() } else { None };
            long.inspect(|option| self.world.set_glob_option(option, word.starts_with('-')));
            for (letter, option) in [('e', "errexit"), ('u', "nounset"), ('a', "allexport")] {
                if word.contains(letter) || long == Some(Word::new(option)) {
                    let state = if word.starts_with('-') { "on" } else { "off" };
                    self.world.scope.set_text(Space::Setting, option, state, false);
                }
            }
        }
        if !args.is_empty() {
            self.set_positional(args);
        }
    }

    pub fn has_option(&self, option: &'static str) -> bool {
        self.world.scope.get(Space::Setting, option).is_some_and(|option| option.choices == [["on"]])
    }
}
