//! Gives a command's arguments to its parameters.

use super::PowerShell;
use super::value::{Input, NULL, UNKNOWN_VALUE, all_items, items, switch, truth};
use super::variables::strip_prefix;
use crate::parse::powershell::{Argument, Node, Nodes};
use crate::word::objects::TRUE;
use crate::word::{Word, unglobbed};
use crate::world::{Choices, Nesting, Value, distinct};

const COMMON_SWITCHES: [&str; 4] = ["WhatIf", "Confirm", "Verbose", "Debug"];

/// An argument, with its value worked out.
#[derive(Clone, Copy)]
pub enum Arg<'a> {
    /// `-Name` or `-Name:value`, without the dash.
    Named(&'a str, Option<Value<'a>>),
    Value(Value<'a>, Form),
    Verbatim(&'a str),
}

/// How a value was written, which matters to programs and not to cmdlets.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Quoted,
    Bare,
    /// `a,b`
    Commas,
    /// `@name`, where the variable is unknown and so may hold any parameters.
    Splat,
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Position,
    Nothing,
    Value,
}

#[derive(Default)]
pub struct Bound<'a> {
    pub named: Vec<(&'a str, Value<'a>)>,
    /// What no parameter took.
    pub rest: Vec<Value<'a>>,
}

impl<'a> Bound<'a> {
    /// `signature` names the positional parameters, the switches and the others, with `;` between the three.
    pub fn new(signature: &'static str, words: &[Arg<'a>]) -> Self {
        let groups = signature.split(';').zip([Takes::Position, Takes::Nothing, Takes::Value]);
        let parameters =
            groups.flat_map(|(names, takes)| names.split_whitespace().map(move |name| (name, takes)));
        let parameters: Vec<_> =
            parameters.chain(COMMON_SWITCHES.map(|name| (name, Takes::Nothing))).collect();
        Bound::with(&parameters, words, |_| None)
    }

    /// A name that no parameter has goes to the `rest` as what `stray` makes of it, or else takes a value.
    fn with(
        parameters: &[(&'a str, Takes)],
        words: &[Arg<'a>],
        stray: impl Fn(&str) -> Option<Value<'a>>,
    ) -> Self {
        let (mut bound, mut words) = (Bound::default(), words.iter().peekable());
        while let Some(&word) = words.next() {
            let (name, attached) = match word {
                Arg::Named(name, attached) => (name, attached),
                Arg::Value(value, form) => {
                    bound.rest.extend((form != Form::Bare || value != ["--"]).then_some(value));
                    continue;
                }
                Arg::Verbatim(_) => continue,
            };
            let exact = parameters.iter().find(|(full, _)| full.eq_ignore_ascii_case(name));
            let found =
                exact.or_else(|| parameters.iter().find(|(full, _)| strip_prefix(full, name).is_some()));
            if let Some(text) = found.is_none().then(|| stray(name)).flatten() {
                bound.rest.extend([text].into_iter().chain(attached));
                continue;
            }
            let (name, takes) = found.copied().unwrap_or((name, Takes::Value));
            let next =
                || match words.next_if(|next| takes != Takes::Nothing && matches!(next, Arg::Value(..))) {
                    Some(&Arg::Value(value, _)) => value,
                    _ => &[TRUE],
                };
            bound.named.push((name, attached.unwrap_or_else(next)));
        }
        let mut rest = std::mem::take(&mut bound.rest).into_iter();
        for &(name, _) in parameters.iter().filter(|(_, takes)| *takes == Takes::Position) {
            if bound.get(name).is_none() {
                bound.named.extend(rest.next().map(|value| (name, value)));
            }
        }
        bound.rest = rest.collect();
        bound
    }

    /// The value of the first of `A|B` that was given.
    pub fn get(&self, names: &str) -> Option<Value<'a>> {
        names.split('|').find_map(|name| Some(self.named.iter().rfind(|(given, _)| *given == name)?.1))
    }

    /// The parameters whose names pass a test, as arguments again.
    pub fn args(&self, test: impl Fn(&str) -> bool) -> Vec<Arg<'a>> {
        let named = self.named.iter().filter(|(name, _)| test(name));
        named.map(|&(name, value)| Arg::Named(name, Some(value))).collect()
    }

    /// Whether a switch may be on.
    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| truth(value) != Some(false))
    }
}

impl<'a> PowerShell<'_, 'a> {
    /// The lists of words that a command may get.
    pub fn words(&mut self, arguments: &'a [Argument<'a>]) -> Vec<Vec<Arg<'a>>> {
        let mut parts = Vec::with_capacity(arguments.len());
        for argument in arguments {
            parts.push(match argument {
                Argument::Value(node) | Argument::Named(_, Some(node)) => self.value(node),
                Argument::Splat(name) => {
                    let choices = self.variable(name);
                    self.flat_map(choices, Self::table_variants)
                }
                _ => NULL,
            });
        }
        let ways = self.combinations(&parts);
        let words = |values: Vec<Value<'a>>| {
            arguments.iter().zip(values).flat_map(|(argument, value)| self.word(argument, value)).collect()
        };
        ways.into_iter().map(words).collect()
    }

    fn word(&mut self, argument: &Argument<'a>, value: Value<'a>) -> Vec<Arg<'a>> {
        vec![match *argument {
            Argument::Value(Node::Bare(_) | Node::Template { bare: true, .. }) => {
                Arg::Value(value, Form::Bare)
            }
            Argument::Value(Node::List(_)) => Arg::Value(value, Form::Commas),
            Argument::Value(_) => Arg::Value(value, Form::Quoted),
            Argument::Named(name, attached) => {
                Arg::Named(name.trim_start_matches(['-', '–', '—', '―']), attached.and(Some(value)))
            }
            Argument::Verbatim(line) => Arg::Verbatim(line),
            Argument::Splat(name) => return self.splat(name, value),
        }]
    }

    fn splat(&mut self, variable: &str, value: Value<'a>) -> Vec<Arg<'a>> {
        if value == UNKNOWN_VALUE {
            return vec![Arg::Value(value, Form::Splat)];
        }
        let Some(entries) = self.table(value) else {
            // `$args` remembers which of its items were parameter names.
            let forwards = variable.eq_ignore_ascii_case("args");
            let word = |object: &&'a Word| match forwards {
                true => self.word_from_outside(object),
                false => Arg::Value(self.one(object), Form::Quoted),
            };
            return items(value).iter().map(word).collect();
        };
        entries.iter().map(|(name, choices)| Arg::Named(name, choices.first().copied())).collect()
    }

    /// For a hashtable whose entries may have several values, one table for each possibility.
    fn table_variants(&mut self, value: Value<'a>) -> Choices<'a> {
        let Some(entries) = self.table(value) else { return self.certainly(value) };
        let parts: Vec<_> = entries.iter().map(|(_, choices)| *choices).collect();
        self.combine(&parts, |shell, values| {
            let variant = entries.iter().zip(values).map(|(entry, value)| (entry.0, shell.certainly(value)));
            shell.new_table(&variant.collect::<Vec<_>>())
        })
    }

    /// A word from another program's command line, as `pwsh -File` reads it.
    pub fn word_from_outside(&self, text: &'a str) -> Arg<'a> {
        let Some(named) = text.strip_prefix('-').filter(|name| name.starts_with(char::is_alphabetic)) else {
            return Arg::Value(self.one(text), Form::Quoted);
        };
        let value = |text: &'a str| match text.to_lowercase().trim_start_matches('$') {
            "true" => switch(true),
            "false" => switch(false),
            _ => self.one(text),
        };
        named
            .split_once(':')
            .map_or(Arg::Named(named, None), |(name, text)| Arg::Named(name, Some(value(text))))
    }

    /// Sets the variables of a function's or a script's `param` block, and `$args`.
    pub fn bind_parameters(&mut self, body: Nodes<'a>, words: &[Arg<'a>], input: Input<'a>) {
        let list = |node: &Node<'a>| if let Node::Parameters(list) = *node { Some(list) } else { None };
        let declared = body.iter().take(16).find_map(list).unwrap_or_default();
        if !self.world.spend(declared.len() * (words.len() + declared.len()) / 16) {
            return;
        }
        let takes = |is_switch| if is_switch { Takes::Nothing } else { Takes::Position };
        let parameters: Vec<_> = declared.iter().map(|it| (it.name, takes(it.switch))).collect();
        let bound = Bound::with(&parameters, words, |name| Some(self.one(self.world.concat(&["-", name]))));
        // An unknown word or an alias may name any parameter, and piped input may go to any.
        let names = || parameters.iter().map(|it| it.0).chain(COMMON_SWITCHES);
        let is_open = words.iter().any(|word| match word {
            Arg::Named(name, _) => !names().any(|full| strip_prefix(full, name).is_some()),
            Arg::Value(value, _) => *value == UNKNOWN_VALUE,
            Arg::Verbatim(_) => true,
        });
        for parameter in declared {
            let choices = match (bound.get(parameter.name), &parameter.default, input) {
                (Some(value), ..) => self.certainly(value),
                (_, Some(default), _) if !is_open => self.nested(|shell| shell.value(default)),
                (_, Some(default), _) => {
                    let default = self.maybe(false, |shell| shell.nested(|shell| shell.value(default)));
                    distinct(self.world.arena, default.iter().copied().chain([UNKNOWN_VALUE]))
                }
                _ if parameter.switch && !is_open => self.certainly(switch(false)),
                (.., Some(input)) if !parameter.switch => self.certainly(input),
                _ => self.certainly(UNKNOWN_VALUE),
            };
            self.set_variable(parameter.name, choices);
        }
        let rest = self.array(&all_items(&bound.rest));
        self.set_variable("args", self.certainly(rest));
        if !declared.is_empty() {
            let given: Vec<_> =
                bound.named.iter().map(|&(name, value)| (name, self.certainly(value))).collect();
            let given = self.new_table(&given);
            self.set_variable("psboundparameters", self.certainly(given));
        }
    }

    /// The text of a value that is to be run.
    pub fn code(&mut self, value: Value<'a>) -> &'a Word {
        let stream = self.stream(value);
        let code = self.world.code_in(stream);
        if code.is_known() { code } else { self.world.keep(&unglobbed(code)) }
    }
}
