//! PowerShell's values, in the form that every shell's variables have: lists of words.
//!
//! `$null` is the empty list.

use std::borrow::Borrow;

use super::PowerShell;
use crate::word::objects::{ARRAY, FALSE, Kind, TRUE, tag, untagged};
use crate::word::{Word, product};
use crate::world::{Choices, Chunk, MOST_CHOICES, Stream, UNKNOWN_CHOICE, Value, distinct};

pub const NULL: Choices = &[&[]];
pub const UNKNOWN_VALUE: Value = UNKNOWN_CHOICE[0];

/// What is piped into a command, if anything is.
pub type Input<'a> = Option<Value<'a>>;

/// What follows the tag, if the value is one object of this kind.
pub fn only<'a>(kind: Kind, value: &[&'a Word]) -> Option<&'a Word> {
    let [object] = items(value) else { return None };
    Some(untagged(object)).filter(|found| found.0 == kind).map(|found| found.1)
}

pub fn items<'v, 'a>(value: &'v [&'a Word]) -> &'v [&'a Word] {
    value.strip_prefix(&[ARRAY]).unwrap_or(value)
}

pub fn all_items<'a>(values: &[Value<'a>]) -> Vec<&'a Word> {
    values.iter().flat_map(|value| items(value)).copied().collect()
}

pub fn is_array(value: Value) -> bool {
    value.len() > 1 || value == [ARRAY]
}

pub fn integer(value: Value) -> Option<i64> {
    only(Kind::Number, value).or(only(Kind::Text, value))?.parse().ok()
}

pub fn switch(on: bool) -> Value<'static> {
    if on { &[TRUE] } else { &[FALSE] }
}

/// Whether the value counts as true, if that is known.
pub fn truth(value: Value) -> Option<bool> {
    match items(value) {
        [] => Some(false),
        [object] => match untagged(object) {
            (Kind::Switch, _) => Some(*object == TRUE),
            (Kind::Number, number) => Some(number != "0"),
            // As a bare argument, `0` is a number.
            (Kind::Text, text) => (text.is_literal() && text != "0").then_some(!text.is_empty()),
            _ => None,
        },
        _ => None,
    }
}

/// What statements write, one after another.
pub struct Output<'a>(Vec<Vec<&'a Word>>);

impl<'a> Output<'a> {
    pub fn new() -> Self {
        Output(vec![Vec::new()])
    }

    pub fn add(&mut self, choices: Choices<'a>) {
        if choices.len() > 1 && self.0.len() * choices.len() <= MOST_CHOICES {
            self.0 = product(&self.0, choices, |before, value| [before, items(value)].concat());
        } else {
            self.0.iter_mut().for_each(|before| before.extend(choices.iter().flat_map(|value| items(value))));
        }
    }

    pub fn finish(self, shell: &mut PowerShell<'_, 'a>) -> Choices<'a> {
        if self.0.iter().all(Vec::is_empty) {
            return NULL;
        }
        distinct(shell.world.arena, self.0.iter().map(|objects| shell.list(objects)))
    }
}

impl<'a> PowerShell<'_, 'a> {
    pub fn one(&self, object: &'a str) -> Value<'a> {
        self.world.arena.alloc([Word::new(object)])
    }

    pub fn certainly(&self, value: Value<'a>) -> Choices<'a> {
        self.world.arena.alloc([value])
    }

    pub fn tagged(&self, kind: Kind, text: &str) -> &'a Word {
        let mut object = bumpalo::collections::String::with_capacity_in(text.len() + 3, self.world.arena);
        object.extend(tag(kind));
        object.push_str(text);
        Word::new(object.into_bump_str())
    }

    pub fn object(&self, kind: Kind, text: &str) -> Value<'a> {
        self.one(self.tagged(kind, text))
    }

    pub fn number(&self, number: i64) -> Value<'a> {
        self.object(Kind::Number, &number.to_string())
    }

    /// A string that was built, unless it has grown too long to follow.
    pub fn string(&mut self, text: &str) -> Value<'a> {
        self.joined(&[text], "")
    }

    pub fn joined(&mut self, texts: &[impl Borrow<str>], separator: &str) -> Value<'a> {
        let length = texts.iter().map(|text| text.borrow().len() + separator.len()).sum();
        if self.world.budget.is_too_long(length) || !self.world.spend(length / 64) {
            return UNKNOWN_VALUE;
        }
        self.one(self.world.keep(&texts.join(separator)))
    }

    pub fn list(&mut self, objects: &[&'a Word]) -> Value<'a> {
        if self.world.budget.is_too_long(objects.len() * 8) || !self.world.spend(objects.len() / 4) {
            return UNKNOWN_VALUE;
        }
        self.world.slice(objects)
    }

    pub fn array(&mut self, objects: &[&'a Word]) -> Value<'a> {
        if objects.len() < 2 { self.list(&[&[ARRAY], objects].concat()) } else { self.list(objects) }
    }

    /// The object as it is shown in a string or given to a program.
    pub fn text(&self, object: &'a Word) -> &'a Word {
        match untagged(object) {
            (Kind::Content, _) => Word::UNKNOWN,
            (Kind::Table | Kind::Instance, _) => Word::NONEMPTY,
            (Kind::Block, _) => {
                self.block(&[object]).map_or(Word::UNKNOWN, |block| Word::new(block.code.source))
            }
            (_, text) => text,
        }
    }

    pub fn texts(&self, value: &[&'a Word]) -> Vec<&'a Word> {
        items(value).iter().map(|object| self.text(object)).collect()
    }

    pub fn as_text(&mut self, value: Value<'a>) -> &'a Word {
        match items(value) {
            [] => Word::EMPTY,
            [object] => self.text(object),
            _ => self.joined(&self.texts(value), " ")[0],
        }
    }

    /// The value as a program reads it from a pipe.
    pub fn stream(&mut self, value: Value<'a>) -> Stream<'a> {
        let mut chunks = Vec::new();
        for object in items(value) {
            match untagged(object) {
                (Kind::Content, path) => chunks.extend(self.world.open(path)),
                (Kind::Instance, name) => chunks.push(Chunk::Text(name)),
                _ => chunks.push(Chunk::Text(self.text(object))),
            }
            chunks.push(Chunk::Text("\n"));
        }
        self.world.spend(chunks.len() / 4);
        self.world.slice(&chunks)
    }

    /// The lines that a program printed.
    pub fn lines(&mut self, stream: Stream<'a>) -> Value<'a> {
        match stream {
            [Chunk::File(path)] => self.object(Kind::Content, path),
            _ if stream.iter().any(|chunk| matches!(chunk, Chunk::File(_))) => UNKNOWN_VALUE,
            _ => {
                let lines: Vec<_> = self.world.text_of(stream).lines().map(Word::new).collect();
                self.list(&lines)
            }
        }
    }

    /// Roughly the JSON for a value: enough for the patterns that rules look for in a request's body.
    pub fn json(&mut self, value: Value<'a>, depth: usize) -> &'a Word {
        let Some(entries) = self.table(value).filter(|_| depth > 0 && !self.world.budget.is_low()) else {
            let text = self.as_text(value);
            return self.joined(&["\"", text, "\""], "")[0];
        };
        let mut parts = vec!["{"];
        for (index, (key, choices)) in entries.iter().enumerate() {
            let value = self.json(choices.first().unwrap_or(&UNKNOWN_VALUE), depth - 1);
            parts.extend([if index == 0 { "\"" } else { ",\"" }, key, "\":", value]);
        }
        self.world.spend(entries.len());
        parts.push("}");
        self.joined(&parts, "")[0]
    }

    pub fn map(
        &mut self,
        choices: Choices<'a>,
        mut work: impl FnMut(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Choices<'a> {
        distinct(self.world.arena, choices.iter().map(|value| work(self, value)))
    }

    pub fn flat_map(
        &mut self,
        choices: Choices<'a>,
        mut work: impl FnMut(&mut Self, Value<'a>) -> Choices<'a>,
    ) -> Choices<'a> {
        let values: Vec<_> = choices.iter().flat_map(|value| work(self, value)).copied().collect();
        distinct(self.world.arena, values)
    }

    /// Each way to pick one value for every part. Where there would be too many, a part is unknown.
    pub fn combinations(&mut self, parts: &[Choices<'a>]) -> Vec<Vec<Value<'a>>> {
        let mut ways = vec![Vec::with_capacity(parts.len())];
        for choices in parts {
            match choices {
                [value] => ways.iter_mut().for_each(|way| way.push(*value)),
                _ if choices.is_empty() || ways.len() * choices.len() > MOST_CHOICES => {
                    ways.iter_mut().for_each(|way| way.push(UNKNOWN_VALUE))
                }
                _ => ways = product(&ways, choices, |way, value| [&way[..], &[*value]].concat()),
            }
        }
        ways
    }

    pub fn combine(
        &mut self,
        parts: &[Choices<'a>],
        mut work: impl FnMut(&mut Self, &[Value<'a>]) -> Value<'a>,
    ) -> Choices<'a> {
        let ways = self.combinations(parts);
        distinct(self.world.arena, ways.iter().map(|values| work(self, values)))
    }
}
