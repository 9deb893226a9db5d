//! Brace expansion.

use super::{Word, product};

const OPEN: char = '\u{FDD4}';
const COMMA: char = '\u{FDD5}';
const CLOSE: char = '\u{FDD6}';

const MOST_WORDS: usize = 1024;
/// A longer range is one word that is not known, which keeps `for i in {1..1000}` cheap.
const LONGEST_RANGE: u64 = 32;

/// Marks the braces and commas of unquoted text, since quoted ones do not expand.
pub fn marked(text: &str) -> String {
    let mark = |c| match c {
        '{' => OPEN,
        ',' => COMMA,
        '}' => CLOSE,
        c => c,
    };
    text.chars().map(mark).collect()
}

/// A brace that is open: the alternatives that it has so far, and the words of the one being read.
struct Level {
    alternatives: Vec<String>,
    words: Vec<String>,
}

impl Level {
    fn new() -> Level {
        Level { alternatives: Vec::new(), words: vec![String::new()] }
    }

    fn append(&mut self, endings: &[String]) {
        match endings {
            [only] => self.words.iter_mut().for_each(|word| word.push_str(only)),
            _ => self.words = product(&self.words, endings, |word, end| [&**word, end].concat()),
        }
    }
}

/// The words that marked text expands to, or `None` if it explodes.
pub fn expand(text: &str) -> Option<Vec<String>> {
    let mut levels = vec![Level::new()];
    let mut budget = 4 * text.len() + (256 << 10);
    for piece in text.split_inclusive([OPEN, COMMA, CLOSE]) {
        let literal = piece.trim_end_matches([OPEN, COMMA, CLOSE]);
        let is_nested = levels.len() > 1;
        let level = levels.last_mut()?;
        budget = budget.checked_sub(level.words.len() * (literal.len() + 1))?;
        level.append(&[literal.into()]);
        let endings = match piece[literal.len()..].chars().next() {
            Some(OPEN) => {
                levels.push(Level::new());
                continue;
            }
            Some(COMMA) if is_nested => {
                level.alternatives.extend(std::mem::replace(&mut level.words, vec![String::new()]));
                continue;
            }
            Some(CLOSE) if is_nested => closed(levels.pop()?),
            Some(COMMA) => vec![",".into()],
            Some(_) => vec!["}".into()],
            None => continue,
        };
        let level = levels.last_mut()?;
        let size = |words: &[String]| words.iter().map(String::len).sum::<usize>();
        let copied = if endings.len() > 1 { size(&level.words) * endings.len() } else { 0 };
        budget = budget.checked_sub(copied + size(&endings) * level.words.len())?;
        (level.words.len() * endings.len() <= MOST_WORDS).then(|| level.append(&endings))?;
    }
    if levels.len() > 1 {
        return Some(vec![text.replace(OPEN, "{").replace(COMMA, ",").replace(CLOSE, "}")]);
    }
    levels.pop().map(|level| level.words)
}

fn closed(mut level: Level) -> Vec<String> {
    if !level.alternatives.is_empty() {
        level.alternatives.append(&mut level.words);
        return level.alternatives;
    }
    level.words.iter().flat_map(|word| range(word).unwrap_or_else(|| vec![format!("{{{word}}}")])).collect()
}

fn range(text: &str) -> Option<Vec<String>> {
    let (from, to) = text.split_once("..")?;
    let letters = matches!((from.as_bytes(), to.as_bytes()), ([a], [b]) if a.is_ascii_alphabetic() && b.is_ascii_alphabetic());
    let number = |text: &str| {
        if letters { Some(i64::from(text.as_bytes()[0])) } else { text.split("..").next()?.parse().ok() }
    };
    let (first, last) = (number(from)?, number(to)?);
    if first.abs_diff(last) >= LONGEST_RANGE || to.contains("..") {
        return Some(vec![Word::NONEMPTY.to_string()]);
    }
    let width = if from.starts_with('0') { from.len() } else { 0 };
    let word = |n: i64| if letters { (n as u8 as char).to_string() } else { format!("{n:0width$}") };
    Some(if first <= last {
        (first..=last).map(word).collect()
    } else {
        (last..=first).rev().map(word).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_expand_as_in_bash() {
        for (text, expected) in [
            ("a{b,c{d,e}}f", "abf acdf acef"),
            ("{1..3}{,x}", "1 1x 2 2x 3 3x"),
            ("{08..10}", "08 09 10"),
            ("{c..a}", "c b a"),
            ("stash@{0},{}", "stash@{0},{}"),
            ("{a,b", "{a,b"),
        ] {
            assert_eq!(expand(&marked(text)).unwrap().join(" "), expected);
        }
    }

    #[test]
    fn an_explosion_is_refused() {
        assert_eq!(expand(&marked(&"{a,b}".repeat(40))), None);
    }
}
