//! cmd's three kinds of expansion: `%NAME%` and `%1` before parsing, then `%i` and `!NAME!` as a command runs.

use crate::paths;
use crate::text::bounds;
use crate::word::{Word, product};
use crate::world::{Choices, MOST_CHOICES, UNKNOWN_CHOICE, World};

/// The values that a reference may have, and how many bytes they replace.
type Expansion = (Vec<String>, usize);

/// The texts that a line may become.
struct Texts(Vec<String>);

impl Texts {
    fn push(&mut self, text: &str) {
        self.0.iter_mut().for_each(|start| start.push_str(text));
    }

    fn push_any(&mut self, texts: &[String]) {
        match texts {
            [text] => self.push(text),
            _ if texts.len() * self.0.len() > MOST_CHOICES => self.push(Word::UNKNOWN),
            _ => self.0 = product(&self.0, texts, |start, text| [&**start, text].concat()),
        }
    }
}

/// `NAME` or `NAME:edit`, if that is what stands before the next `mark`.
fn reference(text: &str, mark: char) -> Option<&str> {
    let inner = &text[..text.char_indices().take(256).find(|&(_, c)| c == mark)?.0];
    let name = inner.split(':').next()?;
    let is_name = name.chars().all(|c| c.is_alphanumeric() || "_-.()#$".contains(c));
    (is_name && !name.is_empty() && !inner.contains('\n')).then_some(inner)
}

/// Applies `old=new` or `~start,length`.
fn edited(value: &str, edit: &str) -> Option<String> {
    let Some(range) = edit.strip_prefix('~') else {
        let (old, new) = edit.split_once('=').filter(|(old, _)| !old.is_empty() && !old.starts_with('*'))?;
        return (Word::new(value).is_known() && value.len() * new.len() < 1 << 16)
            .then(|| value.replace(old, new));
    };
    let is_plain = Word::new(value).is_literal() && value.is_ascii();
    Some(value[bounds(range, ',', value.len()).filter(|_| is_plain)?].into())
}

/// `%NAME%`, and with `args`, which start with the batch file's name, `%1` and `%*`.
pub fn expand_percents<'a>(world: &mut World<'a>, line: &'a str, args: &[&'a Word]) -> Choices<'a> {
    expand_marks(world, line, '%', |world, after| match after.chars().next()? {
        '%' => Some((vec!["%".into()], 1)),
        '*' if !args.is_empty() => Some((vec![args[1..].join(" ")], 1)),
        _ => {
            let position = |name: char| name.to_digit(10).filter(|_| !args.is_empty());
            let argument = |name| Some(args.get(position(name)? as usize).copied().unwrap_or_default());
            lettered(world, after, argument).or_else(|| referenced(world, after, '%'))
        }
    })
}

/// The variables of the `for` loops being run, and `!NAME!`. Whether that is expanded depends on settings
/// that may be made elsewhere, so it is taken to be.
pub fn expand_late<'a>(world: &mut World<'a>, text: &'a str, loops: &[(char, &'a Word)]) -> Choices<'a> {
    let variable = |name| loops.iter().rfind(|(other, _)| *other == name).map(|(_, value)| *value);
    let choices = expand_marks(world, text, '%', |world, after| lettered(world, after, variable));
    match choices {
        [[text]] => expand_marks(world, text, '!', |world, after| referenced(world, after, '!')),
        _ => choices,
    }
}

/// `expand` is given the text after each mark.
fn expand_marks<'a>(
    world: &mut World<'a>,
    line: &'a str,
    mark: char,
    expand: impl Fn(&mut World<'a>, &'a str) -> Option<Expansion>,
) -> Choices<'a> {
    if !line.contains(mark) {
        return world.choice(line);
    }
    let (mut texts, mut rest) = (Texts(vec![String::new()]), line);
    while let Some((before, after)) = rest.split_once(mark) {
        texts.push(before);
        let (values, length) = expand(world, after).unwrap_or_else(|| (vec![mark.into()], 0));
        let added = values.iter().map(String::len).sum::<usize>();
        if !world.spend(1 + added / 16) {
            return UNKNOWN_CHOICE;
        }
        texts.push_any(&if world.budget.is_too_long(added) { vec![Word::UNKNOWN.into()] } else { values });
        rest = &after[length..];
    }
    texts.push(rest);
    world.any_of(&texts.0.iter().map(|text| world.keep(text)).collect::<Vec<_>>())
}

fn referenced<'a>(world: &mut World<'a>, text: &'a str, mark: char) -> Option<Expansion> {
    let inner = reference(text, mark)?;
    let (name, edit) = inner.split_once(':').map_or((inner, None), |(name, edit)| (name, Some(edit)));
    let is_directory = name.eq_ignore_ascii_case("cd");
    let is_folder = is_directory || crate::pattern::matches("te?p|tmp|userprofile|homepath|*appdata", name);
    let values =
        if is_directory { world.directories() } else { world.environment(name) }.iter().map(|value| {
            // With forward slashes, cmd's own commands would take a folder for a switch.
            let value = if is_folder { value.concat().replace('/', "\\") } else { value.concat() };
            edit.map_or(Some(value.clone()), |edit| edited(&value, edit)).unwrap_or(Word::UNKNOWN.to_string())
        });
    Some((values.collect(), inner.len() + 1))
}

/// A one-letter parameter, perhaps after modifiers as in `~dp0`.
fn lettered<'a>(
    world: &mut World<'a>,
    text: &str,
    value_of: impl Fn(char) -> Option<&'a Word>,
) -> Option<Expansion> {
    let Some(modified) = text.strip_prefix('~') else {
        let name = text.chars().next()?;
        return Some((vec![value_of(name)?.into()], name.len_utf8()));
    };
    let letters = modified.chars().take(12).take_while(|c| "fdpnxsatzFDPNXSATZ".contains(*c)).count();
    let (at, name, value) = (0..=letters).rev().find_map(|at| {
        let name = modified[at..].chars().next()?;
        Some((at, name, value_of(name)?.trim_matches('"')))
    })?;
    let modifiers = modified[..at].to_ascii_lowercase();
    let is_whole = modifiers.is_empty() || value.is_empty();
    let text = if is_whole { value.into() } else { path_part(world, value, &modifiers) };
    Some((vec![text], 1 + at + name.len_utf8()))
}

fn path_part(world: &mut World, word: &str, modifiers: &str) -> String {
    let path = world.locate(word, false);
    let name = paths::name(path);
    let (drive, folder) =
        path[..path.len() - name.len()].split_at(if paths::has_drive(path) { 2 } else { 0 });
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let parts = [('d', drive), ('p', folder), ('n', stem), ('x', extension)];
    let wants = |letter| modifiers.contains(letter) || !modifiers.contains(['d', 'p', 'n', 'x']);
    if modifiers.contains(['a', 't', 'z']) {
        return Word::UNKNOWN.to_string();
    }
    parts.iter().filter(|(letter, _)| wants(*letter)).map(|(_, part)| part.replace('/', "\\")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_cut_and_replaced() {
        for (edit, expected) in [("~1", "bcd"), ("~0,-1", "abc"), ("~-2,1", "c"), ("~9", ""), ("bc=x", "axd")]
        {
            assert_eq!(edited("abcd", edit).as_deref(), Some(expected), "{edit}");
        }
    }

    #[test]
    fn two_loop_variables_are_no_reference() {
        assert_eq!(reference("d in (a) do rd %d", '%'), None);
        assert_eq!(reference("ProgramFiles(x86)%", '%'), Some("ProgramFiles(x86)"));
    }
}
