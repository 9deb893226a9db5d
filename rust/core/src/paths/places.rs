//! Named sets of paths, as the packs list them.

use rkyv::Archived;

use super::{below, components, is_within};
use crate::database::Database;
use crate::database::entries::{self, key};
use crate::pattern::{bit, matches_one, sieve};

/// How a path stands to a pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    /// The path is a folder above it.
    Holds,
    Is,
    /// The path lies this many components below it.
    Inside(usize),
}

#[derive(Clone, Copy)]
pub struct Places<'a> {
    all: Option<&'a Archived<entries::Places>>,
    home: &'a str,
}

impl<'a> Places<'a> {
    pub fn new(database: &'a Database, home: &'a str) -> Self {
        Places { all: database.get::<entries::Places>(key::PLACES), home }
    }

    /// The path's relation to each pattern of the place that it has one to, and whether that pattern
    /// "floats": it starts with `**`, and so applies in any folder.
    pub fn relations(&self, place: &str, path: &str) -> Vec<(Relation, bool)> {
        // A root or the home folder holds patterns with which it shares no name.
        let is_high = components(path).nth(2).is_none() || is_within(self.home, path);
        let bits = if is_high { u64::MAX } else { components(path).map(bit).fold(0, |all, bit| all | bit) };
        let (mut steps, mut found) = (Vec::new(), Vec::new());
        for pattern in self.patterns(place, bits) {
            if steps.is_empty() {
                steps = components(path).collect();
            }
            match pattern.strip_prefix('!') {
                None => found.extend(
                    self.relation(pattern, path, &steps)
                        .map(|relation| (relation, pattern.starts_with("**"))),
                ),
                Some(_) if found.is_empty() => {}
                Some(exception) => match self.relation(exception, path, &steps) {
                    None | Some(Relation::Holds) => {}
                    Some(_) => found.clear(),
                },
            }
        }
        found
    }

    /// Whether one of the path's [`Places::relations`] passes the test.
    pub fn any(&self, place: &str, path: &str, test: impl Fn(Relation, bool) -> bool) -> bool {
        self.relations(place, path).iter().any(|&(relation, floats)| test(relation, floats))
    }

    pub fn covers(&self, place: &str, path: &str) -> bool {
        self.any(place, path, |relation, _| relation != Relation::Holds)
    }

    /// Whether a search beneath `folder` for this very name could find a path that the place lists.
    pub fn is_found_by(&self, place: &str, folder: &str, name: &str) -> bool {
        let steps: Vec<_> = components(folder).collect();
        self.patterns(place, u64::MAX).filter(|pattern| super::name(pattern) == name).any(|pattern| {
            pattern.starts_with("**/") || self.relation(pattern, folder, &steps) == Some(Relation::Holds)
        })
    }

    fn patterns(&self, place: &str, bits: u64) -> impl Iterator<Item = &'a str> {
        let named = self.all.and_then(|all| all.iter().find(|entry| entry.0 == place));
        let patterns = named.map_or(&[][..], |entry| &entry.1).iter();
        patterns.filter(move |pattern| pattern.1 & bits != 0).map(|pattern| pattern.0.as_str())
    }

    fn relation(&self, pattern: &str, path: &str, steps: &[&str]) -> Option<Relation> {
        if let Some(floating) = pattern.strip_prefix("**/") {
            let first = components(floating).next().unwrap_or("*");
            let mut starts = (0..steps.len()).filter(|&start| matches_one(first, steps[start]));
            return starts.find_map(|start| compare(floating, &steps[start..]));
        }
        if !super::is_absolute(path) {
            return None;
        }
        // A share's name is no folder of this machine's.
        if path.starts_with("//") && !pattern.starts_with('~') {
            return None;
        }
        if let Some(on_drive) = pattern.strip_prefix("?:/")
            && let ["mnt" | "cygdrive", letter, rest @ ..] | [letter, rest @ ..] = steps
            && matches!(letter.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z'])
        {
            return compare(on_drive, rest);
        }
        let Some(in_home) = pattern.strip_prefix('~') else { return compare(pattern, steps) };
        match below(path, self.home) {
            Some(_) => compare(in_home, steps.get(components(self.home).count()..)?),
            None => is_within(self.home, path).then_some(Relation::Holds),
        }
    }
}

pub fn with_sieve(pattern: String) -> (String, u64) {
    let first = components(pattern.trim_start_matches('!')).find(|name| !matches!(*name, "**" | "~" | "?:"));
    let bits = first.filter(|name| !name.contains('|')).map_or(u64::MAX, sieve);
    (pattern, bits)
}

fn compare(pattern: &str, steps: &[&str]) -> Option<Relation> {
    let mut length = 0;
    for expected in components(pattern) {
        match steps.get(length) {
            None => return Some(Relation::Holds),
            Some(step) if matches_one(expected, step) => length += 1,
            Some(_) => return None,
        }
    }
    Some(if steps.len() == length { Relation::Is } else { Relation::Inside(steps.len() - length) })
}
