//! The builtins that change the shell or run text.

use super::{Flow, Frame};
use crate::eval::{Outcome, Resolver};
use crate::paths;
use crate::state::scope::Space;
use crate::text::{SOME_WORD, is_known, is_literal};

/// The words after the leading options.
pub(super) fn operands<'w>(args: &'w [&'w str]) -> &'w [&'w str] {
    let options =
        args.iter().take_while(|word| word.len() > 1 && word.starts_with('-') && **word != "--").count();
    args[options..].strip_prefix(&["--"]).unwrap_or(&args[options..])
}

impl<'a> Resolver<'a> {
    pub(super) fn run_builtin_or_program(&mut self, argv: &'a [&'a str]) -> Flow {
        let Some((&name, args)) = argv.split_first() else { return Flow::default() };
        match name {
            ":" | "true" => {}
            "false" => return Outcome::Fails.into(),
            "test" | "[" => return self.test(args.strip_suffix(&["]"]).unwrap_or(args)).into(),
            "cd" | "chdir" => return self.cd(operands(args).first().copied()),
            "pushd" => return self.pushd(operands(args).first().copied()),
            "popd" => self.pop_directory(),
            "exit" => {
                self.run_traps_early();
                return Flow {
                    leaves: true,
                    outcome: if args == ["0"] { Outcome::Succeeds } else { Outcome::Undecided },
                    tentative: false,
                };
            }
            "return" => return self.escape(false),
            "break" | "continue" => return self.escape(true),
            "eval" => return self.eval(operands(args)),
            "source" | "." => return self.source(args),
            "trap" => self.trap(operands(args)),
            "alias" => self.alias(operands(args)),
            "set" => self.set(args),
            "shift" => self.shift(args.first().map_or(Some(1), |count| count.parse().ok())),
            "unset" => self.unset(args),
            "read" | "mapfile" | "readarray" => return self.read(name, args),
            "getopts" | "let" => {
                let names = args
                    .iter()
                    .skip(usize::from(name == "getopts"))
                    .flat_map(|word| word.split(['=', '+', '-']).next());
                names
                    .chain(["OPTARG"])
                    .for_each(|name| self.scope.set(Space::Variable, name, self.choice(SOME_WORD), false));
                return Outcome::Undecided.into();
            }
            "printf" if args.len() > 2 && args[0] == "-v" => {
                self.scope.set(Space::Variable, args[1], self.choice(self.formatted(&args[2..])), false);
            }
            "command"
                if args.first().is_some_and(|word| word.starts_with('-') && word.contains(['v', 'V'])) =>
            {
                self.emit_line(&paths::join(SOME_WORD, args[args.len() - 1]));
                return Outcome::Undecided.into();
            }
            "exec" if args.first() == Some(&"-a") => {
                return self.run_prefixed(args.get(2..).unwrap_or_default());
            }
            "command" | "builtin" | "exec" | "noglob" | "nocorrect" => {
                return self.run_prefixed(operands(args));
            }
            "repeat" => return self.run_prefixed(args.get(1..).unwrap_or_default()),
            "export" | "declare" | "typeset" | "local" | "readonly" => self.declare_words(name, args),
            _ => return self.invoke(argv).into(),
        }
        Flow::default()
    }

    fn run_prefixed(&mut self, argv: &'a [&'a str]) -> Flow {
        self.nested(|resolver| resolver.run_builtin_or_program(argv))
    }

    fn cd(&mut self, word: Option<&'a str>) -> Flow {
        let from = self.directories();
        let targets = match word {
            None => self.variable("HOME"),
            Some("-") => self.variable("OLDPWD"),
            Some(word) => self.choice(word),
        };
        let arrives = self.change_directory(targets);
        self.scope.set(Space::Variable, "OLDPWD", from, false);
        Flow {
            outcome: if arrives { Outcome::Succeeds } else { Outcome::Likely },
            tentative: !arrives,
            leaves: false,
        }
    }

    fn pushd(&mut self, word: Option<&'a str>) -> Flow {
        self.push_directory();
        self.cd(Some(word.filter(|word| !word.starts_with('+')).unwrap_or(SOME_WORD)))
    }

    fn eval(&mut self, words: &[&'a str]) -> Flow {
        let text = match words {
            [only] if is_literal(only) => only,
            _ => self.join_code(words, " "),
        };
        self.evaluate_nested(text)
    }

    fn source(&mut self, args: &'a [&'a str]) -> Flow {
        let Some((&file, args)) = args.split_first() else { return Flow::default() };
        let run = |resolver: &mut Self, text: &'a str| {
            let mut frame = Frame::default();
            frame.hidden.push(resolver.scope.saved((Space::Variable, "BASH_SOURCE")));
            resolver.scope.set(Space::Variable, "BASH_SOURCE", resolver.choice(file), false);
            resolver.spend(text.len() / 16);
            let flow =
                resolver.with_arguments(frame, Some(args).filter(|args| !args.is_empty()), |resolver| {
                    resolver.evaluate(text)
                });
            if is_known(text) { flow } else { Outcome::Likely.into() }
        };
        self.nested(|resolver| resolver.in_each_directory(|resolver| resolver.in_file(file, run)))
    }

    /// A trap's text is followed when its shell or function ends, with the values that variables have then.
    fn trap(&mut self, args: &[&'a str]) {
        let [text, signals @ ..] = args else { return };
        let kind = if signals == ["RETURN"] { "return traps" } else { "traps" };
        let mut texts: Vec<_> = self.traps(kind).into_iter().filter(|other| other != text).collect();
        texts.push(text);
        self.spend(texts.len());
        self.scope.set(
            Space::Setting,
            kind,
            self.arena.alloc([&*self.arena.alloc_slice_copy(&texts)]),
            false,
        );
    }

    fn traps(&self, kind: &'static str) -> Vec<&'a str> {
        self.scope.get(Space::Setting, kind).map_or_else(Vec::new, |traps| traps.choices.concat())
    }

    pub(super) fn run_traps(&mut self, kind: &'static str) {
        let texts = self.traps(kind);
        if !texts.is_empty() {
            self.scope.bind((Space::Setting, kind), None);
            texts.into_iter().for_each(|text| _ = self.nested(|resolver| resolver.evaluate(text)));
        }
    }

    /// The state at an `exit` in a branch is not kept, so its traps are followed there.
    fn run_traps_early(&mut self) {
        if !self.is_weary() {
            self.isolated(|resolver| resolver.run_traps("traps"));
        }
    }

    fn alias(&mut self, definitions: &[&'a str]) {
        for (name, text) in definitions.iter().filter_map(|word| word.split_once('=')) {
            self.scope.set(Space::Alias, name, self.choice(text), false);
        }
    }

    fn set(&mut self, mut args: &'a [&'a str]) {
        while let Some(word) = args.first().filter(|word| word.starts_with(['-', '+'])) {
            args = &args[1..];
            if *word == "--" {
                return self.set_positional(args);
            }
            let long = if word.ends_with('o') { args.split_off_first().copied() } else { None };
            for (letter, option) in [('e', "errexit"), ('u', "nounset"), ('a', "allexport")] {
                if word.contains(letter) || long == Some(option) {
                    self.scope.set(
                        Space::Setting,
                        option,
                        self.choice(if word.starts_with('-') { "on" } else { "off" }),
                        false,
                    );
                }
            }
        }
        if !args.is_empty() {
            self.set_positional(args);
        }
    }

    pub(super) fn has_option(&self, option: &'static str) -> bool {
        self.scope.get(Space::Setting, option).is_some_and(|option| option.choices == [["on"]])
    }
}
