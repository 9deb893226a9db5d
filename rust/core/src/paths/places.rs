//! Named sets of paths, as the packs list them. Their names match in any letter case.

use rkyv::Archived;

use super::{components, in_wsl};
use crate::database::Database;
use crate::database::entries::{self, key};
use crate::pattern::{bit, matches, matches_one, sieve};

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
    /// As the environment gives it, and as it is on disk.
    homes: [&'a str; 2],
}

impl<'a> Places<'a> {
    pub fn new(database: &'a Database, home: &'a str) -> Self {
        let places = Places { all: database.get::<entries::Places>(key::PLACES), homes: [home; 2] };
        let mut listed = places.patterns("real-home", u64::MAX);
        let real = listed.next().filter(|given| *given == home).and_then(|_| listed.next());
        Places { homes: [home, real.unwrap_or(home)], ..places }
    }

    /// The home folder, as a resolved path has it.
    pub fn home(&self) -> &'a str {
        self.homes[1]
    }

    /// The path's relation to each pattern of the place that it has one to, and whether that pattern
    /// "floats": it starts with `**`, and so applies in any folder.
    pub fn relations(&self, place: &str, path: &str) -> Vec<(Relation, bool)> {
        // A root or the home folder holds patterns with which it shares no name.
        let may_be_root = || super::name(path.trim_end_matches('/')).len() <= "C:".len();
        let is_high = in_wsl(path).map_or_else(|| may_be_root() && is_shallow(path), is_shallow)
            || self.homes.iter().any(|home| starts_in_any_case(home, path));
        let bits = if is_high { u64::MAX } else { components(path).map(bit).fold(0, |all, bit| all | bit) };
        let (mut steps, mut found) = (Vec::new(), Vec::new());
        for pattern in self.patterns(place, bits) {
            if steps.is_empty() {
                steps.reserve(16);
                steps.extend(components(path));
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
        if in_wsl(path).is_some() {
            return compare(
                &pattern.replacen('~', "/home/*", usize::from(pattern.starts_with('~'))),
                &steps[2..],
            );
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
        let Some(in_home) = pattern.strip_prefix('~') else {
            // On macOS, `/etc`, `/tmp` and `/var` are links into `/private`.
            let is_private =
                matches!(steps, [top, name, ..] if *top == "private" && matches("etc|tmp|var", name));
            return compare(pattern, steps).or_else(|| is_private.then(|| compare(pattern, &steps[1..]))?);
        };
        self.homes.iter().find_map(|home| match starts_in_any_case(path, home) {
            true => compare(in_home, steps.get(components(home).count()..)?),
            false => starts_in_any_case(home, path).then_some(Relation::Holds),
        })
    }
}

fn is_shallow(path: &str) -> bool {
    components(path).nth(2).is_none()
}

fn starts_in_any_case(path: &str, folder: &str) -> bool {
    path.split_at_checked(folder.len())
        .is_some_and(|(start, _)| start.eq_ignore_ascii_case(folder) && super::is_within(path, start))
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
