//! `${...}` and its operators.

use super::Bash;
use super::variables::element;
use crate::parse::bash::tree::{Parameter, Part};
use crate::paths;
use crate::text::bounds;
use crate::word::Word;
use crate::world::{Choices, EMPTY_LIST, Nesting, Space, UNKNOWN_CHOICE, Value, distinct};

/// Pattern operators try every cut of a value, so a longer one is left unknown.
const LONGEST_TRIMMED: usize = 512;

impl<'a> Bash<'_, 'a> {
    pub fn parameter(&mut self, parameter: &'a Parameter<'a>) -> Choices<'a> {
        let Parameter { prefix, name, index, operator, argument, replacement, .. } = *parameter;
        let mut choices = if name.is_empty() { UNKNOWN_CHOICE } else { self.variable(name) };
        if prefix == Some(b'!') {
            let named = choices
                .iter()
                .flat_map(|value| if let [name] = value { self.variable(name) } else { UNKNOWN_CHOICE });
            choices =
                if index.is_some() { UNKNOWN_CHOICE } else { distinct(self.world.arena, named.copied()) };
        }
        let index = index.map(|index| self.expand_text(index).concat());
        let is_list = matches!(index.as_deref().unwrap_or(name), "@" | "*");
        if !is_list && (index.is_some() || choices.iter().any(|value| value.len() != 1)) {
            let position = index.as_ref().map_or(Some(0), |index| index.parse().ok());
            let elements = |items: &Value<'a>| match position {
                // With no index, bash takes the first element and zsh takes them all.
                Some(_) if index.is_none() => vec![element(items, 0), items],
                Some(position) => vec![element(items, position)],
                None => items.chunks(1).chain(UNKNOWN_CHOICE.iter().copied()).collect(),
            };
            choices = distinct(self.world.arena, choices.iter().flat_map(elements));
        }
        let choices = match operator.trim_start_matches(':') {
            _ if prefix == Some(b'#') && is_list => {
                distinct(self.world.arena, choices.iter().map(|items| self.count(items)))
            }
            _ if prefix == Some(b'#') => self.world.choice(Word::NONEMPTY),
            "" if operator.is_empty() && argument.is_empty() => choices,
            "-" | "=" | "+" | "?" => self.nested(|shell| shell.with_default(parameter, choices)),
            _ => {
                let (patterns, replacements) =
                    self.nested(|shell| (shell.expand_pattern(argument), shell.expand_text(replacement)));
                let edit = |items: &Value<'a>| match (&patterns[..], &replacements[..]) {
                    (&[range], _) if operator == ":" && is_list => {
                        slice(items, range, name == "@").unwrap_or(UNKNOWN_CHOICE[0])
                    }
                    (&[pattern], &[replacement]) => {
                        let edited = items.iter().map(|item| {
                            edited(item, operator, pattern, replacement)
                                .map_or(Word::UNKNOWN, |text| self.world.keep(&text))
                        });
                        self.world.arena.alloc_slice_fill_iter(edited)
                    }
                    _ => UNKNOWN_CHOICE[0],
                };
                let edited = distinct(self.world.arena, choices.iter().map(edit));
                self.world.spend(choices.iter().copied().flatten().map(|item| 1 + item.len() / 16).sum());
                edited
            }
        };
        // An unset scalar is an empty word, but an empty list is no word at all.
        let filled = choices.iter().map(|&value| if value.is_empty() { &[Word::EMPTY] } else { value });
        if is_list || !choices.contains(&EMPTY_LIST[0]) {
            choices
        } else {
            distinct(self.world.arena, filled)
        }
    }

    /// `${x:-a}`, `${x:=a}`, `${x:+a}` and `${x:?}`.
    fn with_default(&mut self, parameter: &'a Parameter<'a>, choices: Choices<'a>) -> Choices<'a> {
        let Parameter { name, operator, argument, .. } = *parameter;
        let other = match argument {
            [Part::Double([Part::Parameter(list)])] => self.parameter(list),
            _ => self.expand_scalar(argument),
        };
        let mut results = Vec::new();
        for &value in choices {
            let text = value.concat();
            let is_missing = value.is_empty() || text.is_empty() && operator.starts_with(':');
            let may_be_missing = is_missing || !text.is_empty() && Word::new(&text).may_be_empty();
            // With `set -u` an unset variable is taken as not empty, which a default overrules.
            let may_be_missing = may_be_missing
                || Word::new(&text) == Word::NONEMPTY
                    && self.world.scope.get(Space::Variable, name).is_none();
            let present = if may_be_missing && operator.starts_with(':') { &[Word::NONEMPTY] } else { value };
            let (if_present, if_missing): (&[Value], &[Value]) = match operator.trim_start_matches(':') {
                "+" => (other, &[&[]]),
                "?" => (&[present], &[]),
                _ => (&[present], other),
            };
            results.extend(
                if_present.iter().filter(|_| !is_missing).chain(if_missing.iter().filter(|_| may_be_missing)),
            );
        }
        results.extend(results.is_empty().then_some(&[Word::NONEMPTY][..]));
        let results = distinct(self.world.arena, results);
        if operator.ends_with(['=', '?']) && !name.starts_with(|c: char| c.is_ascii_digit()) {
            self.world.scope.set(Space::Variable, name, results, false);
        }
        results
    }
}

/// `$@` is counted from 1.
fn slice<'a>(items: Value<'a>, range: &str, is_positional: bool) -> Option<Value<'a>> {
    let shift = usize::from(is_positional);
    let range =
        bounds(range, ':', items.len() + shift).filter(|_| items.iter().all(|item| item.is_literal()))?;
    items.get(range.start.checked_sub(shift)?..range.end - shift)
}

fn edited(text: &Word, operator: &str, pattern: &Word, replacement: &str) -> Option<String> {
    // Trimming a literal end is safe whatever the rest is.
    if pattern.is_literal() && matches!(operator, "%" | "%%") && text.ends_with(pattern.as_str()) {
        return Some(text[..text.len() - pattern.len()].into());
    }
    if !text.is_literal() || !pattern.is_exact_glob() || text.len() > LONGEST_TRIMMED {
        return (operator.starts_with('%') && pattern == "/").then(|| text.into());
    }
    let cuts = || text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let (is_prefix, is_suffix) =
        (|&at: &usize| pattern.fits(&text[..at]), |&at: &usize| pattern.fits(&text[at..]));
    Some(match (operator, pattern.as_str()) {
        ("#", _) => text[cuts().find(is_prefix).unwrap_or(0)..].into(),
        ("##", _) => text[cuts().rfind(is_prefix).unwrap_or(0)..].into(),
        ("%", _) => text[..cuts().rfind(is_suffix).unwrap_or(text.len())].into(),
        ("%%", _) => text[..cuts().find(is_suffix).unwrap_or(text.len())].into(),
        ("/" | "//", "") => return None,
        ("/" | "//", old) if !pattern.is_literal() || old.starts_with(['#', '%']) => return None,
        ("/" | "//", _) if replacement.len() > LONGEST_TRIMMED => return None,
        ("/", old) => text.replacen(old, replacement, 1),
        ("//", old) => text.replace(old, replacement),
        ("^^", "") | (":", "u") => text.to_uppercase(),
        (",,", "") | (":", "l") => text.to_lowercase(),
        (":", "h") => paths::parent(text).unwrap_or(".").into(),
        (":", "t") => paths::name(text).into(),
        (":", _) => text.get(bounds(pattern, ':', text.len()).filter(|_| text.is_ascii())?)?.into(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::edited;
    use crate::word::{Word, globbed};

    #[test]
    fn operators_edit_as_in_bash() {
        for (operator, pattern, expected) in [
            ("#", "*/", "b/c.tar.gz"),
            ("##", "*/", "c.tar.gz"),
            ("%", ".*", "a/b/c.tar"),
            ("%%", ".*", "a/b/c"),
            ("%", "x", "a/b/c.tar.gz"),
            ("//", "/", "a-b-c.tar.gz"),
            (":", "2:3", "b/c"),
            (":", " -2", "gz"),
            (":", "h", "a/b"),
        ] {
            let text = edited(Word::new("a/b/c.tar.gz"), operator, Word::new(&globbed(pattern)), "-");
            assert_eq!(text.as_deref(), Some(expected));
        }
    }
}
