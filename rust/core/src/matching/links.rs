//! Where a pattern with a `**` leads through the links on disk. It is never expanded, so nothing else shows that.

use super::Matcher;
use crate::disk::Search;
use crate::paths::pattern::{PathPattern, Reach};
use crate::paths::{self, ancestors, below, is_within, join};
use crate::word::Word;

/// How many folders are searched for links, of those that a search starts in and that links lead to.
const MOST_SEARCHES: usize = 64;

impl<'a> Matcher<'_, 'a> {
    /// Other words for what `word` reaches through links. `pattern` is its path.
    pub(super) fn through_links(&mut self, word: &'a Word, pattern: &'a Word) -> Vec<&'a Word> {
        if !PathPattern(pattern).has_any_depth() || !pattern.is_known() || !self.world.is_local() {
            return Vec::new();
        }
        let mut words =
            self.world.disk().search_for(pattern).map_or(Vec::new(), |it| self.searched(pattern, it));
        words.extend(self.world.notes.has_deep_glob.then(|| self.as_one_level(word)).flatten());
        words
    }

    /// Unless told otherwise, bash reads `**` as `*`, which goes through a link.
    fn as_one_level(&mut self, word: &Word) -> Option<&'a Word> {
        let word = self.world.keep(&word.replace(Word::ANY_DEPTH.as_str(), Word::STAR));
        let pattern = self.world.locate(word, false);
        let reach = self.world.glob_reach(pattern);
        let found =
            (!PathPattern(pattern).has_any_depth()).then(|| self.world.disk().expand(pattern, reach))??;
        found.iter().any(|path| self.world.locate(path, word.ends_with('/')) != &**path).then_some(word)
    }

    /// What the pattern comes to in each other folder that the search reaches.
    fn searched(&mut self, pattern: &'a Word, search: Search) -> Vec<&'a Word> {
        let deep = ancestors(pattern).filter(|it| Word::ANY_DEPTH == paths::name(it)).last();
        let Some(top) = deep.and_then(paths::parent) else { return Vec::new() };
        let (mut folders, mut others) = (Vec::new(), Vec::new());
        let reach = self.world.glob_reach(Word::new(top));
        for start in self.world.disk().expand(top, reach).unwrap_or_default() {
            let folder = self.world.locate(&start, search.follows_starts);
            if self.world.disk().is_directory(folder) {
                others.extend((folder != &*start).then_some(folder));
                folders.push(folder);
            }
        }
        for index in 0..if search.enters_links { MOST_SEARCHES } else { 0 } {
            let Some(&folder) = folders.get(index) else { break };
            for link in self.world.disk().links_within(folder) {
                let behind = self.world.locate(&link, true);
                if self.world.spend(folders.len() / 16) && !folders.iter().any(|it| is_within(behind, it)) {
                    folders.push(behind);
                    others.push(behind);
                }
            }
        }
        let rest = below(pattern, top).unwrap_or_default();
        let mut words: Vec<_> = others.iter().map(|folder| self.world.keep(&join(folder, rest))).collect();
        let reach = Reach { most: Reach::SHELL.most, ..Reach::WIDEST };
        words.retain(|word| self.world.disk().expand(word, reach).is_none_or(|found| !found.is_empty()));
        words.iter().for_each(|word| self.world.disk().note_search(word, Search::default()));
        words
    }
}
