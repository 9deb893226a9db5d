//! Where a pattern with a `**` leads through the links on disk. It is never expanded, so nothing else shows that.

use super::Matcher;
use crate::disk::Search;
use crate::paths::pattern::Reach;
use crate::paths::{self, ancestors, below, is_within, join};
use crate::word::Word;

/// How many folders are searched for links, of those that the pattern starts in and that links lead to.
const MOST_SEARCHES: usize = 64;

impl<'a> Matcher<'_, 'a> {
    /// What the pattern comes to in each other folder that it reaches.
    pub(super) fn behind_links(&mut self, pattern: &'a Word) -> Vec<&'a Word> {
        let is_seen = pattern.is_glob() && pattern.is_known() && self.world.is_local();
        let deep = is_seen.then(|| ancestors(pattern).filter(|it| Word::ANY_DEPTH == paths::name(it)).last());
        let Some((top, rest)) = deep.flatten().and_then(|it| paths::parent(it).zip(below(pattern, it)))
        else {
            return Vec::new();
        };
        let search = self.world.disk().search_for(pattern);
        let (mut folders, mut found) = (Vec::new(), Vec::new());
        let at_any_depth = |folder: &str| join(folder, below(pattern, top).unwrap_or_default());
        let reach = self.world.glob_reach(Word::new(top));
        for start in self.world.disk().expand(top, reach).unwrap_or_default() {
            let folder = self.world.locate(&start, search.is_none_or(|search| search.follows_starts));
            if self.world.disk().is_directory(folder) {
                found.extend((folder != &*start).then(|| at_any_depth(folder)));
                folders.push(folder);
            }
        }
        for index in 0..if search.is_none_or(|search| search.enters_links) { MOST_SEARCHES } else { 0 } {
            let Some(&folder) = folders.get(index) else { break };
            for link in self.world.disk().links_within(folder) {
                let behind = self.world.locate(&link, true);
                if !self.world.spend(folders.len()) || folders.iter().any(|known| is_within(behind, known)) {
                    continue;
                }
                if search.is_some() {
                    folders.push(behind);
                    found.push(at_any_depth(behind));
                } else if !rest.is_empty() {
                    // A shell's `**` ends at a link, and the rest of the pattern goes on from there.
                    found.push(join(behind, rest));
                }
            }
        }
        found.retain(|it| {
            self.world.disk().expand(it, Reach { most: 10_000, ..Reach::WIDEST }) != Some(vec![])
        });
        let found: Vec<_> = found.iter().map(|it| self.world.keep(it)).collect();
        found.iter().for_each(|it| self.world.disk().note_search(it, Search::default()));
        found
    }
}
