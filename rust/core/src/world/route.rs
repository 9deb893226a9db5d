//! The programs on the way to a call, each with what its words, variables and config files may choose.
//!
//! Policy works out the target from these. Here they only show which calls cannot be on production.

use rustc_hash::FxHashSet;

use super::{Invoked, Space, World, only_text};
use crate::database::entries::key;
use crate::files::Node;
use crate::pack::{ArchivedSelector as Selector, ArchivedTargetSource as Source, Host, Throwaway};
use crate::pattern::alternatives;
use crate::word::Word;

const VARIABLE: &str = "$";
const FILE: &str = "file:";

#[derive(Clone, Copy)]
pub struct Leg<'a> {
    pub program: &'a str,
    pub host: Host,
    pub throwaway: Option<Throwaway>,
    pub choices: &'a [Choice<'a>],
}

impl Leg<'_> {
    /// The program of a leg that stands for the code that the one before it runs.
    pub const CODE: &'static str = "dcg:code";
}

#[derive(Clone, Copy)]
pub struct Choice<'a> {
    /// The part of the target, or empty if no pack names it.
    pub name: &'a str,
    /// What a pack writes before a source of this kind.
    pub sign: &'static str,
    /// An option, a variable or a path. Empty for an operand.
    pub source: &'a str,
    /// None for a file, and for a variable that the command has not set.
    pub value: Option<&'a str>,
}

impl<'a> World<'a> {
    pub fn bare_leg(&self, program: &'a str) -> Leg<'a> {
        Leg { program, host: self.context.host, throwaway: None, choices: &[] }
    }

    /// For what is no call, such as code that opens by choosing a target.
    pub fn leg_with(&self, program: &'a str, parts: &[(&'a str, &'a str)]) -> Leg<'a> {
        let choices =
            parts.iter().map(|&(name, value)| Choice { name, sign: "", source: "", value: Some(value) });
        Leg { choices: self.arena.alloc_slice_fill_iter(choices), ..self.bare_leg(program) }
    }

    /// `runs` are the words that are followed as a command or as code of their own.
    pub fn leg(&self, call: &Invoked<'a>, runs: &[&'a Word]) -> Leg<'a> {
        let arguments = &call.arguments;
        let mut choices = bumpalo::collections::Vec::new_in(self.arena);
        let word = |name, source, value: &'a str| Choice { name, sign: "", source, value: Some(value) };
        let mut accounted: FxHashSet<_> = runs.iter().map(|word| word.as_ptr()).collect();
        let mut named = Vec::new();
        // A denial shows the target, so a stranger's pack must not choose what is read for it.
        let is_untrusted = call.entry.is_some_and(|entry| entry.name.starts_with(key::UNTRUSTED));
        for (name, source, taken) in call.sources() {
            match source {
                Source::Variable(_) | Source::File(_) if is_untrusted => {}
                Source::Words(Selector::Option(names)) => {
                    named.extend(arguments.given(names).map(|given| (given, name)))
                }
                Source::Words(Selector::Word(text)) => choices.push(word(name, "", text)),
                Source::Words(selector) => {
                    let mut words = Vec::new();
                    arguments.select(selector, taken, &mut words);
                    choices.extend(words.iter().map(|value| word(name, "", value)));
                    accounted.extend(words.iter().map(|word| word.as_ptr()));
                }
                Source::Variable(source) => {
                    choices.push(Choice { name, sign: VARIABLE, source, value: self.value_given(source) })
                }
                Source::File(source) => choices.push(Choice { name, sign: FILE, source, value: None }),
                Source::Code(_) => {}
            }
        }
        for given in &arguments.options {
            let name = named.iter().rfind(|(one, _)| std::ptr::eq(*one, given)).map_or("", |one| one.1);
            let value =
                given.possible_value().filter(|it| !name.is_empty() || !accounted.contains(&it.as_ptr()));
            let option = alternatives(given.names).last().unwrap_or_default();
            choices.push(word(name, option, value.unwrap_or_default()));
        }
        let start = arguments.grammars.iter().map(|&(_, taken)| taken).max().unwrap_or_default();
        let others = arguments.operands[start..].iter().filter(|word| !accounted.contains(&word.as_ptr()));
        choices.extend(others.map(|value| word("", "", value)));
        let throwaway = arguments.grammars.iter().rev().find_map(|(it, _)| it.throwaway.as_ref().copied());
        Leg { throwaway, choices: choices.into_bump_slice(), ..self.bare_leg(call.name) }
    }

    /// The agent's shell may have exported a variable that the command only sets, so that one is in doubt.
    fn value_given(&self, name: &'a str) -> Option<&'a str> {
        let binding = self.scope.get(Space::Variable, name)?;
        let value = only_text(binding.choices);
        Some(if binding.exported { value } else { self.concat(&[value, Word::UNKNOWN]) })
    }

    /// Outermost first.
    pub fn route(&self, call: &Invoked<'a>) -> Vec<Leg<'a>> {
        let mut legs: Vec<_> =
            std::iter::successors(self.context.aim, |aim| aim.before).map(|aim| aim.leg).collect();
        legs.reverse();
        legs.push(self.leg(call, &[]));
        legs
    }

    /// False only if nothing that could name the call's target holds a production name.
    #[cold]
    pub fn may_be_production(&mut self, call: &Invoked<'a>) -> bool {
        self.notes.rests_on_target = true;
        let marks = self.header.map_or(&[][..], |header| &header.production);
        let is_marked = |text: &str| {
            let text = text.to_lowercase();
            marks.iter().any(|mark| text.contains(mark.as_str()))
        };
        let route = self.route(call);
        if self.notes.retargets.iter().any(|(_, text)| is_marked(text)) {
            return true;
        }
        route.iter().any(|leg| {
            let is_here = leg.host == Host::Local && self.request.review.is_none();
            let inherited = |choice: &Choice| {
                (is_here && choice.sign == VARIABLE).then(|| std::env::var(choice.source).ok()).flatten()
            };
            let value = |choice: &Choice| choice.value.map(String::from).or_else(|| inherited(choice));
            self.spend(leg.choices.len());
            let mut files = leg.choices.iter().filter(|choice| is_here && choice.sign == FILE);
            leg.choices.iter().filter_map(value).any(|value| is_marked(&value))
                || files.any(|file| {
                    // Another source of the same part may name another file.
                    let mut same_part = leg.choices.iter().filter(|choice| choice.name == file.name);
                    same_part.any(|choice| value(choice).is_some())
                        || self.file_may_hold(file.source, is_marked)
                })
        })
    }

    fn file_may_hold(&mut self, path: &'a str, is_marked: impl Fn(&str) -> bool) -> bool {
        let path = self.locate(self.expand_home(Word::new(path)), true);
        match self.files.node(path) {
            Node::Absent => false,
            _ => self.files.read(path).map_or(true, is_marked),
        }
    }
}
