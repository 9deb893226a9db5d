//! Programs whose output can be known without running them.

use base64::Engine;

use crate::eval::invoke::Invoked;
use crate::eval::runs::BASE64;
use crate::eval::{Outcome, Resolver};
use crate::pack::{Builtin, Effect};
use crate::paths::{self, join, pattern::PathPattern};
use crate::state::streams::Piece;
use crate::text::{EVERY_NAME, SOME_WORD, UNKNOWN_WORD, is_glob, is_known, quoted, unescaped};

impl<'a> Resolver<'a> {
    pub(super) fn print(
        &mut self,
        builtin: Builtin,
        call: &Invoked<'a>,
        operands: &[&'a str],
    ) -> Option<Outcome> {
        let outcome = match builtin {
            Builtin::Filter | Builtin::Which | Builtin::Ls => Outcome::Undecided,
            Builtin::Cat | Builtin::Base64 => Outcome::Likely,
            _ => Outcome::Succeeds,
        };
        if self.output.is_none() {
            return Some(outcome);
        }
        match builtin {
            Builtin::Echo => self.echo(&call.argv[1..]),
            Builtin::Printf => {
                // An unknown value may be several words or none, and so shift the others.
                if operands.len() > 2 && operands.contains(&UNKNOWN_WORD) {
                    self.emit_doubt();
                }
                self.emit(&[Piece::Text(self.formatted(operands))]);
            }
            Builtin::Cat => self.concatenate(operands),
            Builtin::Base64 if call.arguments.has("--decode") => {
                let (stream, ()) = self.capture(|resolver| resolver.concatenate(operands));
                let encoded: String = self.text_of(stream).split_whitespace().collect();
                self.emit_line(&String::from_utf8_lossy(&BASE64.decode(encoded).ok()?));
            }
            Builtin::Filter => self.filter(),
            Builtin::Pwd => self.emit_line(self.directory()),
            Builtin::Dirname => {
                let path = operands
                    .first()
                    .filter(|path| is_known(path) || path.contains('/'))?
                    .trim_end_matches('/');
                self.emit_line(paths::parent(path).unwrap_or(if operands[0].starts_with('/') {
                    "/"
                } else {
                    "."
                }));
            }
            Builtin::Basename => {
                let name = paths::name(operands.first()?.trim_end_matches('/'));
                let name = operands.get(1).and_then(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
                self.emit_line(if is_glob(name) { SOME_WORD } else { name });
            }
            Builtin::Realpath if call.arguments.has("--relative-to|--relative-base") => return None,
            Builtin::Realpath => {
                let path = self.locate(operands.first()?, true);
                self.emit_line(path);
            }
            Builtin::Ls if call.arguments.has("--directory") => {
                operands.iter().for_each(|operand| self.emit_line(operand))
            }
            Builtin::Ls if operands.is_empty() => self.emit_line(EVERY_NAME),
            Builtin::Which => self.emit_line(&join(SOME_WORD, operands.first()?)),
            Builtin::Value => self.emit_line(SOME_WORD),
            _ => return None,
        }
        Some(outcome)
    }

    /// Escapes are always decoded, as in zsh and dash; in bash that finds no less.
    fn echo(&mut self, words: &[&'a str]) {
        let is_option = |word: &&&str| {
            word.strip_prefix('-')
                .is_some_and(|letters| !letters.is_empty() && letters.chars().all(|c| "neE".contains(c)))
        };
        let (options, words) = words.split_at(words.iter().take_while(is_option).count());
        let text = match words {
            [only] if !only.contains('\\') => only,
            _ if words.iter().any(|word| word.contains(":\\")) => self.keep(&words.join(" ")),
            _ => self.keep(&unescaped(&words.join(" "))),
        };
        self.emit(&[Piece::Text(text)]);
        if !options.iter().any(|option| option.contains('n')) {
            self.emit(&[Piece::Text("\n")]);
        }
    }

    /// What `printf` prints for a format and its values.
    pub(crate) fn formatted(&self, words: &[&str]) -> &'a str {
        let Some((format, mut values)) =
            words.split_first().map(|(format, values)| (unescaped(format), values))
        else {
            return "";
        };
        let mut text = String::new();
        loop {
            let (mut rest, left_before) = (&*format, values.len());
            while let Some((before, after)) = rest.split_once('%') {
                text.push_str(before);
                let mut conversion =
                    after.trim_start_matches(|c: char| c.is_ascii_digit() || "-+ #.".contains(c)).chars();
                match conversion.next() {
                    Some('%') | None => text.push('%'),
                    Some(letter) => {
                        let value = values.split_off_first().copied().unwrap_or_default();
                        text.push_str(&match letter {
                            'b' => unescaped(value),
                            'q' => quoted(value).into(),
                            _ => value.into(),
                        });
                    }
                }
                rest = conversion.as_str();
            }
            text.push_str(rest);
            if self.explodes(text.len()) {
                return SOME_WORD;
            }
            if values.is_empty() || values.len() == left_before {
                return self.keep(&text);
            }
        }
    }

    fn concatenate(&mut self, files: &[&'a str]) {
        for file in if files.is_empty() { &["-"] } else { files } {
            let stream = self.open(file);
            self.emit(stream);
        }
    }

    /// A filter prints some of its input. What `find` printed still bounds that; other text is in doubt.
    fn filter(&mut self) {
        let input = self.context.stdin;
        let is_search = |piece: &Piece| matches!(piece, Piece::Text(text) if PathPattern(text).has_any_depth() || *text == "\n");
        if input.is_empty() || !input.iter().all(is_search) {
            self.emit_doubt();
        }
        if input.iter().all(
            |piece| matches!(piece, Piece::Text(text) if PathPattern(text).has_any_depth() || !is_glob(text)),
        ) {
            self.emit(input);
        }
    }

    pub(super) fn tee(&mut self, call: &mut Invoked<'a>, files: &[&'a str]) {
        let (input, appends) = (self.context.stdin, call.arguments.has("--append"));
        for file in files {
            self.affect(call, if appends { Effect::Append } else { Effect::Overwrite }, file);
            self.write_to(file, input, appends);
        }
        self.emit(input);
    }

    /// The made-up name is the same each time that one place in the source is reached.
    pub(super) fn mktemp(&mut self, call: &Invoked<'a>, operands: &[&'a str]) -> Outcome {
        let arguments = &call.arguments;
        let in_temp = operands.is_empty() || arguments.has("-t|--tmpdir");
        let temp = self.temp_variable("TMPDIR").unwrap_or("/tmp");
        let folder =
            arguments.value("-p").or(arguments.value("--tmpdir")).unwrap_or(if in_temp { temp } else { "" });
        let unique = crate::files::hash(
            &(self.context.text.as_ptr() as usize).wrapping_sub(self.request.command.as_ptr() as usize),
        );
        let name =
            format!("{}XXXX{:04x}", operands.first().unwrap_or(&"tmp.").trim_end_matches('X'), unique as u16);
        let word = if folder.is_empty() { name } else { join(folder, &name) };
        let path = self.locate(&word, true);
        self.note_temporary(path);
        self.emit_line(&word);
        Outcome::Succeeds
    }

    pub(crate) fn temp_variable(&self, name: &str) -> Option<&'a str> {
        self.machine
            .temp
            .iter()
            .find(|(variable, _)| *variable == name && self.is_local())
            .map(|(_, folder)| folder.as_str())
    }
}
