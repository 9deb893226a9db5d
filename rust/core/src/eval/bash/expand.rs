//! Turns words into the arguments that a program gets.
//!
//! Each word is first evaluated, once, into segments that list their possible values. The command is then
//! assembled for each combination of those, with one variable having one value throughout.

use std::borrow::Cow;

use super::Bash;
use crate::parse::bash::tree::{List, Part, Parts};
use crate::text::assignment;
use crate::word::{Word, Words, braces, globbed};
use crate::world::{Choices, Nesting, Stream};

/// Past this many combinations, each value is still tried, but not with every other.
const COMBINATIONS: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Segment<'a> {
    /// Unquoted source text.
    Bare(&'a str),
    Quoted(&'a str),
    Expansion {
        choices: Choices<'a>,
        quoted: bool,
        /// As it was written, where the parser keeps that.
        source: &'a str,
    },
    EndOfWord,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Arguments,
    /// One string: an assignment's value, or a heredoc.
    Text,
    /// One string, with live wildcards.
    Pattern,
}

impl<'a> Bash<'_, 'a> {
    /// Each argument list that the words may become.
    pub fn expand_words(&mut self, words: &[Parts<'a>]) -> Choices<'a> {
        let mut plain = bumpalo::collections::Vec::with_capacity_in(words.len(), self.world.arena);
        plain.extend(words.iter().map_while(|word| match word {
            [Part::Quoted(text)] => Some(Word::new(text)),
            [Part::Bare(text)]
                if !text.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'{' | b'~')) =>
            {
                Some(Word::new(text))
            }
            _ => None,
        }));
        if plain.len() == words.len() {
            return self.world.arena.alloc([plain.into_bump_slice()]);
        }
        let mut segments = Vec::with_capacity(4 * (words.len() - plain.len()));
        for word in &words[plain.len()..] {
            self.segments(word, false, &mut segments);
            segments.push(Segment::EndOfWord);
        }
        let variants = self.assemble_each(&segments, Use::Arguments, &plain);
        self.world.slice(&variants)
    }

    /// Each text that a word may become where it is not split.
    pub fn expand_text(&mut self, word: Parts<'a>) -> Vec<&'a Word> {
        match word {
            [Part::Quoted(text)] | [Part::Double([Part::Quoted(text)])] => vec![Word::new(text)],
            _ => self.expand_whole(word, Use::Text),
        }
    }

    pub fn expand_scalar(&mut self, word: Parts<'a>) -> Choices<'a> {
        let texts = self.expand_text(word);
        self.world.any_of(&texts)
    }

    pub fn expand_pattern(&mut self, word: Parts<'a>) -> Vec<&'a Word> {
        self.expand_whole(word, Use::Pattern)
    }

    fn expand_whole(&mut self, word: Parts<'a>, usage: Use) -> Vec<&'a Word> {
        let mut segments = Vec::with_capacity(8);
        segments.push(Segment::Quoted(""));
        self.segments(word, false, &mut segments);
        segments.push(Segment::EndOfWord);
        self.assemble_each(&segments, usage, &[]).concat()
    }

    fn segments(&mut self, word: Parts<'a>, quoted: bool, segments: &mut Vec<Segment<'a>>) {
        for (index, part) in word.iter().enumerate() {
            let choices = match *part {
                Part::Bare(text) => {
                    self.world.notes.has_deep_glob |= text.as_bytes().windows(2).any(|pair| pair == b"**");
                    self.bare_segments(text, index == 0, word.len() == 1, segments);
                    continue;
                }
                Part::Quoted(text) => {
                    segments.push(Segment::Quoted(text));
                    continue;
                }
                Part::Double(inner) => {
                    self.segments(inner, true, segments);
                    continue;
                }
                Part::Parameter(parameter) => self.parameter(parameter),
                Part::Substitution(substitution) => self.command_substitution(substitution.list),
                Part::Process { list, reads } => {
                    let pipe = self.process_substitution(list, reads);
                    self.world.choice(pipe)
                }
                Part::Arithmetic(expression) => {
                    self.arithmetic(expression);
                    self.world.choice(Word::NONEMPTY)
                }
                Part::Array(words) => self.expand_words(words),
                Part::GlobGroup { operator, inner } => {
                    // `@(.env|a)` names a hidden file, and zsh's `*(D)` takes them all.
                    let takes_hidden = |text: &&Word| {
                        text.split('|').any(|name| name.len() > 1 && name.starts_with('.'))
                            || text.len() < 5 && text.contains('D')
                    };
                    if self.expand_text(inner).iter().any(takes_hidden) {
                        self.world.set_glob_option("dotglob", true);
                    }
                    self.world.choice(if operator { Word::STAR } else { "" })
                }
            };
            let source = match part {
                Part::Parameter(parameter) => parameter.source,
                Part::Substitution(substitution) => substitution.source,
                _ => "",
            };
            let is_length = matches!(part, Part::Parameter(parameter) if parameter.prefix == Some(b'#'));
            segments.push(Segment::Expansion { choices, source, quoted: quoted || is_length });
        }
    }

    /// Expands a `~` that starts the word, or the value in a word such as `of=~/x`.
    fn bare_segments(
        &mut self,
        text: &'a str,
        starts_word: bool,
        ends_word: bool,
        segments: &mut Vec<Segment<'a>>,
    ) {
        let value = assignment(text).map_or(text, |(_, value)| value);
        let tilde = value.strip_prefix('~').filter(|rest| starts_word && (ends_word || rest.contains('/')));
        let Some((user, rest)) = tilde.map(|rest| rest.split_at(rest.find('/').unwrap_or(rest.len()))) else {
            return segments.push(Segment::Bare(text));
        };
        let home = self.world.home();
        let choices = match user {
            "" => self.variable("HOME"),
            "+" => self.variable("PWD"),
            "-" => self.variable("OLDPWD"),
            _ if user == crate::paths::name(home) => self.world.choice(home),
            "root" => self.world.choice("/root"),
            _ => self.world.choice(self.world.concat(&["/home/", user])),
        };
        segments.extend([
            Segment::Bare(&text[..text.len() - value.len()]),
            Segment::Expansion { choices, quoted: true, source: &value[..=user.len()] },
            Segment::Bare(rest),
        ]);
    }

    /// What the commands print in each directory that they may run in.
    fn command_substitution(&mut self, list: List<'a>) -> Choices<'a> {
        let mut texts = Vec::new();
        self.in_each_directory(|shell| {
            let output = shell.substitute(list);
            texts.push(Word::new(shell.world.text_of(output).trim_end_matches('\n')));
        });
        // Output with an unknown line may be anything, not only what was seen of it.
        if texts.iter().any(|text| text.contains(Word::UNKNOWN_LINE.as_str())) {
            texts.push(Word::UNKNOWN);
        }
        self.world.any_of(&texts)
    }

    fn substitute(&mut self, list: List<'a>) -> Stream<'a> {
        let run = |shell: &mut Self| {
            shell.world.context.stdout_file = None;
            shell.subshell(|shell| shell.list(list));
            // `$(<file)` is that file's content.
            if let [statement] = list
                && let [command] = statement.first.commands
                && let (Some(b'<'), [redirect]) = (command.text.bytes().next(), command.redirects)
            {
                let names = shell.expand_text(redirect.word.get());
                let content = shell.read_all(&names);
                shell.world.emit(content);
            }
        };
        self.capture(|shell| shell.nested(run)).0
    }

    /// Returns the name of the pipe, which can then be read or written like a file.
    fn process_substitution(&mut self, list: List<'a>, reads: bool) -> &'a Word {
        self.evaluator.bash.pipes_made += 1;
        let pipe = self.world.keep(&format!("/dev/fd/{}", 62 + self.evaluator.bash.pipes_made));
        let content = if reads { &[] } else { self.substitute(list) };
        self.world.disk().note_written(pipe, content, false);
        self.readers.extend(reads.then_some((pipe, list)));
        pipe
    }

    fn assemble_each(&mut self, segments: &[Segment<'a>], usage: Use, start: &[&'a Word]) -> Vec<Words<'a>> {
        let mut varying: Vec<Choices> = Vec::new();
        for segment in segments {
            if let Segment::Expansion { choices, .. } = *segment
                && choices.len() > 1
                && varying.len() < COMBINATIONS
                && !varying.iter().any(|other| std::ptr::eq(*other, choices))
            {
                varying.push(choices);
            }
        }
        let product = varying.iter().fold(1usize, |product, choices| product.saturating_mul(choices.len()));
        let tries_all = product <= COMBINATIONS;
        let most = varying.iter().map(|choices| choices.len()).max().unwrap_or(0);
        let count = if tries_all { product } else { most + 1 };
        let assemble = |number: usize| {
            let pick =
                |choices: Choices<'a>| match varying.iter().position(|other| std::ptr::eq(*other, choices)) {
                    None if choices.len() <= 1 => choices.first().copied().unwrap_or_default(),
                    Some(at) if tries_all => {
                        choices[varying[..at].iter().fold(number, |rest, earlier| rest / earlier.len())
                            % choices.len()]
                    }
                    Some(_) if number + 1 < count => choices[number % choices.len()],
                    _ => &[Word::UNKNOWN],
                };
            self.assemble(segments, usage, start, pick)
        };
        (0..count).map(assemble).collect()
    }

    fn assemble(
        &mut self,
        segments: &[Segment<'a>],
        usage: Use,
        start: &[&'a Word],
        pick: impl Fn(Choices<'a>) -> Words<'a>,
    ) -> Words<'a> {
        let pieces = self.world.origins.is_on.then(Vec::new);
        let words = Vec::with_capacity(start.len() + segments.len());
        let mut fields = Fields { words, pieces, ..Fields::default() };
        fields.words.extend(start);
        for &segment in segments {
            match segment {
                Segment::Quoted(text) => fields.push(text.into(), text),
                Segment::Bare("") => {}
                Segment::Bare(text) if usage == Use::Text => fields.push(text.into(), text),
                Segment::Bare(text)
                    if usage == Use::Arguments && (fields.has_braces || text.contains('{')) =>
                {
                    fields.has_braces = true;
                    fields.push(braces::marked(&globbed(text)).into(), text);
                }
                Segment::Bare(text) => fields.push(globbed(text), text),
                Segment::EndOfWord => self.finish(&mut fields),
                Segment::Expansion { choices, quoted, source } => {
                    let items = pick(choices);
                    let size: usize = items.iter().map(|item| item.len() + 1).sum();
                    let explodes =
                        self.world.budget.is_too_long(size + fields.length() * usize::from(size > 64))
                            || !self.world.spend(size / 64 + items.len());
                    for (index, &item) in if explodes { &[Word::UNKNOWN] } else { items }.iter().enumerate() {
                        match (index, usage) {
                            (0, _) => {}
                            (_, Use::Arguments) => self.finish(&mut fields),
                            _ => fields.push(" ".into(), source),
                        }
                        match (quoted, usage) {
                            (true, _) | (_, Use::Text) => fields.push(item.as_str().into(), source),
                            (_, Use::Pattern) => fields.push(globbed(item), source),
                            _ => self.split_into(item, source, &mut fields),
                        }
                    }
                }
            }
        }
        self.world.slice(&fields.words)
    }

    fn split_into(&mut self, text: &'a str, source: &'a str, fields: &mut Fields<'a>) {
        let separators = self.separators();
        for (index, piece) in text.split(|c| separators.contains(c)).enumerate() {
            if index > 0 {
                self.finish(fields);
            }
            if !piece.is_empty() {
                fields.push(globbed(piece), source);
            }
        }
    }

    fn finish(&mut self, fields: &mut Fields<'a>) {
        let has_braces = std::mem::take(&mut fields.has_braces);
        match fields.text.take() {
            None => {}
            Some(text) if has_braces => {
                let expanded = braces::expand(&text)
                    .filter(|_| !self.world.budget.is_low())
                    .unwrap_or_else(|| vec![Word::UNKNOWN.to_string()]);
                self.world.spend(expanded.iter().map(|word| 1 + word.len() / 64).sum());
                for word in expanded.iter().filter(|word| !word.is_empty()).map(|word| self.world.keep(word))
                {
                    fields.words.push(if word.starts_with("~\\") {
                        word
                    } else {
                        self.world.expand_home(word)
                    });
                }
            }
            Some(Cow::Borrowed(text)) => fields.words.push(Word::new(text)),
            Some(Cow::Owned(text)) => {
                let word = self.world.keep(&text);
                self.world.origins.note(word, fields.pieces.iter().flatten().copied());
                fields.words.push(word);
            }
        }
        fields.pieces.iter_mut().for_each(Vec::clear);
    }
}

/// The words of a command, as they are put together.
#[derive(Default)]
struct Fields<'a> {
    words: Vec<&'a Word>,
    /// The word that is not finished yet.
    text: Option<Cow<'a, str>>,
    has_braces: bool,
    /// The length of each piece and what was written for it, if origins are being noted.
    pieces: Option<Vec<(usize, &'a str)>>,
}

impl<'a> Fields<'a> {
    fn push(&mut self, piece: Cow<'a, str>, source: &'a str) {
        if let Some(pieces) = &mut self.pieces {
            pieces.push((piece.len(), source));
        }
        match &mut self.text {
            Some(_) if piece.is_empty() => {}
            Some(Cow::Owned(text)) => text.push_str(&piece),
            Some(Cow::Borrowed(start)) if !start.is_empty() => {
                let mut text = String::with_capacity(start.len() + piece.len() + 64);
                text.extend([*start, &piece]);
                self.text = Some(text.into());
            }
            text => *text = Some(piece),
        }
    }

    fn length(&self) -> usize {
        self.text.as_ref().map_or(0, |text| text.len())
    }
}
