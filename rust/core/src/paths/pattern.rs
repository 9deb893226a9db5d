//! Paths that may hold wildcards, and the one expansion of them on disk.

use std::time::Instant;

use super::{ancestors, below, components, join, name};
use crate::files::Files;
use crate::word::Word;

/// An absolute path, of which parts may be wildcards or unknown.
#[derive(Clone, Copy)]
pub struct PathPattern<'p>(pub &'p str);

/// How far an expansion reaches.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Whether to take all that any shell or search could: hidden names, and any text for `?`.
    pub is_widest: bool,
    pub any_case: bool,
    /// Whether a `**` never ends at a link to a folder.
    pub skips_links: bool,
    /// How many levels of folders a `**` stands for.
    pub depth: usize,
    /// Names that no wildcard takes.
    pub skipped: &'static [&'static str],
    /// The expansion gives up past this many paths, or at the deadline.
    pub most: usize,
    pub deadline: Option<Instant>,
}

impl Reach {
    pub const SHELL: Reach = Reach {
        is_widest: false,
        any_case: false,
        skips_links: false,
        depth: usize::MAX,
        skipped: &[],
        most: 10_000,
        deadline: None,
    };
    pub const WIDEST: Reach = Reach { is_widest: true, any_case: true, most: usize::MAX, ..Reach::SHELL };

    /// The test of whether `wanted` takes a name.
    fn test_for(self, wanted: &Word) -> impl Fn(&str) -> bool {
        let glob = if self.is_widest { wanted.widened() } else { wanted.into() };
        let glob = if self.any_case { glob.to_lowercase() } else { glob };
        move |name| {
            let is_visible = !name.starts_with('.') || glob.starts_with('.');
            (self.is_widest || is_visible && !self.skipped.contains(&name))
                && if self.any_case {
                    Word::new(&glob).fits(&name.to_lowercase())
                } else {
                    Word::new(&glob).fits(name)
                }
        }
    }

    fn allows(&self, paths: usize) -> bool {
        paths <= self.most && self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }
}

impl<'p> PathPattern<'p> {
    /// The longest leading part that is literal. There is none if the very start is unknown.
    pub fn base(self) -> Option<&'p str> {
        if Word::new(self.0).is_literal() {
            return Some(self.0);
        }
        let length = Word::new(self.0).literal_length();
        ancestors(self.0).find(|ancestor| ancestor.len() <= length)
    }

    pub fn has_any_depth(self) -> bool {
        Word::new(self.0).is_glob() && components(self.0).any(|component| Word::ANY_DEPTH == component)
    }

    pub fn takes_every_name(self) -> bool {
        Word::new(name(self.0)).fits_every_name()
    }

    /// The paths that match, or `None` if the reach ended first.
    pub fn expand(self, files: &mut Files, reach: Reach) -> Option<Vec<String>> {
        let base = self.base()?;
        let (mut found, mut seen) = (vec![base.to_owned()], 0);
        let mut steps = components(below(self.0, base)?).map(Word::new).peekable();
        while let Some(wanted) = steps.next() {
            if wanted.is_literal() && !reach.any_case {
                found.iter_mut().for_each(|folder| *folder = join(folder, wanted));
                found.retain(|path| files.exists(path));
                continue;
            }
            // An unknown name may stand for several folders.
            let is_deep = wanted == Word::ANY_DEPTH || wanted.is_all_unknown();
            let (takes, is_last) = (reach.test_for(wanted), steps.peek().is_none());
            let mut level = if is_deep { found.clone() } else { std::mem::take(&mut found) };
            for _ in 0..if is_deep { reach.depth } else { 1 } {
                for folder in std::mem::take(&mut level) {
                    for listed in files.list(&folder).iter().filter(|listed| takes(&listed.name)) {
                        seen += 1;
                        let path = || join(&folder, &listed.name);
                        let may_be_folder = |through_link| listed.is_folder || listed.is_link && through_link;
                        found.extend((is_last || may_be_folder(!is_deep || !reach.skips_links)).then(path));
                        // With no limit on its depth, a link could lead in a circle.
                        level.extend((is_deep && may_be_folder(reach.depth < usize::MAX)).then(path));
                    }
                    reach.allows(seen).then_some(())?;
                }
                if level.is_empty() {
                    break;
                }
            }
        }
        Some(found)
    }
}
