//! The disk as the command would leave it: what is really there, under what earlier parts of the command did.

pub mod kinds;

use std::rc::Rc;

use bumpalo::Bump;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::budget::Budget;
use crate::files::{Files, Node, Probe, Unreadable};
use crate::pack::{Effect, Fresh, PathKind};
use crate::paths::pattern::{PathPattern, Reach};
use crate::paths::{self, ancestors};
use crate::repository::Repository;
use crate::word::{Word, unglobbed};

/// After this many more chunks, what a file may hold is kept without its repeated lines.
const MOST_REPEATED_CHUNKS: usize = 128;

/// Part of what a file holds or a command prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Chunk<'a> {
    Text(&'a str),
    /// A file on disk, read only if something needs its content.
    File(&'a str),
}

pub type Stream<'a> = &'a [Chunk<'a>];

/// Where moved content was when the command began, and what kind of path that was.
pub type Origin<'a> = (&'a str, PathKind);

/// What is missing if a clone fails.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Attempt {
    Folder,
    /// The folder was made before, so git then finds the repository around it.
    Contents,
}

/// Which links a search such as `find` goes through.
#[derive(Clone, Copy, Default)]
pub struct Search {
    pub follows_starts: bool,
    pub enters_links: bool,
}

/// What the command has read and changed so far.
#[derive(Default)]
pub struct Overlay<'a> {
    /// Where the agent works.
    folder: &'a str,
    read: FxHashMap<&'a str, &'a str>,
    /// What each file may hold, and how many chunks that was when its repeated lines were last taken out.
    written: FxHashMap<&'a str, (Vec<Chunk<'a>>, usize)>,
    /// Folders that did not exist before, each with the effect that made it.
    made: FxHashMap<&'a str, Effect>,
    /// The clones and worktrees among them, and the folders that come with those, each with its command.
    attempts: FxHashMap<(&'a str, Attempt), usize>,
    removed: FxHashSet<&'a str>,
    links: FxHashMap<&'a str, &'a str>,
    /// The answers of [`Disk::resolve`] since the last link was made.
    resolved: FxHashMap<(&'a str, &'a str, bool, bool), &'a str>,
    /// Whether a search has matched names in any letter case, so that later patterns may too.
    any_case: bool,
    /// The latest search that gave each pattern.
    searches: FxHashMap<&'a str, Search>,
    /// Where something was moved or linked to, and every folder above those paths.
    received: FxHashSet<&'a str>,
    above_received: FxHashSet<&'a str>,
    /// Where possible build output was moved to. Deleting it there is judged as deleting it at its origin.
    relocated: Vec<(&'a str, Origin<'a>)>,
    /// The repository that the agent works in, once it has been looked for.
    project: Option<(&'a str, Option<Rc<Repository>>)>,
}

impl<'a> Overlay<'a> {
    pub fn new(folder: &'a str) -> Self {
        Overlay { folder, ..Overlay::default() }
    }
}

/// The disk as one command sees it. On another host, only what the command itself wrote is known.
pub struct Disk<'r, 'a> {
    arena: &'a Bump,
    files: &'r mut Files,
    overlay: &'r mut Overlay<'a>,
    budget: &'r mut Budget,
    is_local: bool,
    is_certain: bool,
}

impl<'r, 'a> Disk<'r, 'a> {
    pub fn new(
        arena: &'a Bump,
        files: &'r mut Files,
        overlay: &'r mut Overlay<'a>,
        budget: &'r mut Budget,
        is_local: bool,
        is_certain: bool,
    ) -> Self {
        Disk { arena, files, overlay, budget, is_local, is_certain }
    }

    /// `path` from `directory` in its one spelling, through real links and those that the command made.
    pub fn resolve(&mut self, directory: &'a str, path: &str, follow_last: bool) -> &'a str {
        let known: &FxHashMap<_, &'a str> = &self.overlay.resolved;
        if let Some(resolved) = known.get(&(directory, path, follow_last, self.is_local)) {
            return resolved;
        }
        let resolved = self.arena.alloc_str(&self.walk(directory, path, follow_last));
        let question = (directory, &*self.arena.alloc_str(path), follow_last, self.is_local);
        self.overlay.resolved.insert(question, resolved);
        resolved
    }

    fn walk(&mut self, directory: &str, path: &str, follow_last: bool) -> String {
        let (path, is_as_on_disk) =
            (paths::rooted(directory, path), self.is_local && self.overlay.links.is_empty());
        let plain =
            is_as_on_disk.then(|| ancestors(&path).take(8).find(|start| self.files.plain.contains(*start)));
        let settled = plain.flatten().map_or(0, str::len);
        paths::walk(path, settled, &mut |path, is_last| {
            if is_as_on_disk && self.files.plain.contains(path) {
                return None;
            }
            // The links under /dev and /proc describe the hook's own process.
            let is_ours = ["/dev/std", "/dev/fd", "/proc/"].iter().any(|start| path.starts_with(start));
            let respelled = (self.is_local && !is_ours).then(|| paths::respelled(self.files, path)).flatten();
            if respelled.is_some() || is_last && !follow_last || is_ours {
                return respelled;
            }
            let made = self.overlay.links.get(path).map(|target| target.to_string());
            let target = made.or_else(|| self.is_local.then(|| paths::link_at(self.files, path))?);
            if is_as_on_disk && target.is_none() && paths::can_be_opened(path) {
                self.files.plain.insert(path.into());
            }
            target
        })
    }

    pub fn expand(&mut self, pattern: &str, reach: Reach) -> Option<Vec<String>> {
        PathPattern(pattern).expand(self.files, reach)
    }

    pub fn repository(&mut self, directory: &str) -> Option<Repository> {
        (self.is_local && Word::new(directory).is_known()).then(|| Repository::find(self.files, directory))?
    }

    pub fn written(&mut self, path: &str) -> Option<Stream<'a>> {
        let (chunks, _) = self.overlay.written.get(path)?;
        // Once the work is used up the command is refused, so nothing is gained by another copy.
        Some(if self.budget.charge(chunks.len() / 4) { self.arena.alloc_slice_copy(chunks) } else { &[] })
    }

    /// What is on the real disk at a located path.
    pub fn node(&mut self, path: &str) -> Node {
        if self.is_local && Word::new(path).is_literal() { self.files.node(path) } else { Node::Absent }
    }

    pub fn is_directory(&mut self, path: &str) -> bool {
        self.overlay.made.contains_key(path) || self.node(path) == Node::Directory && !self.was_removed(path)
    }

    fn was_removed(&self, path: &str) -> bool {
        !self.overlay.removed.is_empty()
            && ancestors(path).any(|folder| self.overlay.removed.contains(folder))
    }

    /// The folder that the agent works in, and its repository.
    pub fn project(&mut self) -> (&'a str, Option<Rc<Repository>>) {
        let find = || {
            let folder = paths::physical(self.files, "/", self.overlay.folder, true);
            let repository = Repository::find(self.files, &folder);
            let root = &*self.arena.alloc_str(repository.as_ref().map_or(&folder, |found| &found.root));
            (root, repository.map(Rc::new))
        };
        self.overlay.project.get_or_insert_with(find).clone()
    }

    /// The text of a file on the real disk.
    pub fn read_file(&mut self, path: &'a str) -> Result<&'a str, Unreadable> {
        if let Some(text) = self.overlay.read.get(path) {
            return Ok(text);
        }
        let text = self.arena.alloc_str(self.files.read(path)?);
        self.budget.add_input(text.len());
        self.overlay.read.insert(path, text);
        Ok(text)
    }

    /// Takes a file to hold this text, whatever the disk has.
    pub fn assume_text(&mut self, path: &'a str, text: &'a str) {
        self.files.assume_file(path);
        self.overlay.read.insert(path, text);
    }

    pub fn note_written(&mut self, path: &'a str, content: Stream<'a>, appends: bool) {
        let on_disk = (self.node(path) == Node::File).then_some(Chunk::File(path));
        let (chunks, distinct) =
            self.overlay.written.entry(path).or_insert_with(|| (on_disk.into_iter().collect(), 0));
        // A write that may not happen leaves the old content possible.
        match (appends, self.is_certain) {
            (true, _) => {}
            (false, false) => chunks.extend((!chunks.is_empty()).then_some(Chunk::Text("\n"))),
            (false, true) => (*chunks, *distinct) = Default::default(),
        }
        chunks.extend(content);
        // A file that may be written back to itself would double each time.
        if !appends && !self.is_certain && chunks.len() > MOST_REPEATED_CHUNKS + *distinct {
            self.budget.charge(chunks.len() / 4);
            let ends_line = |chunk: &Chunk| !matches!(chunk, Chunk::Text(text) if !text.ends_with('\n'));
            let lines: indexmap::IndexSet<_, FxBuildHasher> = chunks.split_inclusive(ends_line).collect();
            *chunks = lines.into_iter().flatten().copied().collect();
            *distinct = chunks.len();
        }
        self.budget.charge(content.len());
    }

    pub fn note_removed(&mut self, path: &'a str) {
        if self.is_certain {
            self.overlay.removed.insert(path);
        }
    }

    /// Notes a new folder, and those above it that come with it. One that was there already is not new.
    pub fn note_made(&mut self, path: &'a str, effect: Effect) {
        if !self.is_local || !Word::new(path).is_literal() {
            return;
        }
        for folder in ancestors(path) {
            if self.node(folder) != Node::Absent && !self.was_removed(folder) {
                break;
            }
            let made = self.overlay.made.entry(folder).or_insert(Effect::Create);
            if folder == path && effect != Effect::Create {
                *made = effect;
            }
        }
    }

    /// Notes that the folders which are about to be made for `path` depend on a command that often fails.
    pub fn note_attempt(&mut self, path: &'a str, command: usize) {
        let is_new = |folder: &&str| !self.is_directory(folder);
        let folders: Vec<_> = ancestors(path).take_while(is_new).collect();
        let is_in_repository = paths::parent(path).is_some_and(|parent| self.repository(parent).is_some());
        if folders.is_empty() && is_in_repository {
            self.overlay.attempts.insert((path, Attempt::Contents), command);
        }
        self.overlay.attempts.extend(folders.into_iter().map(|folder| ((folder, Attempt::Folder), command)));
    }

    /// The command that must have succeeded for `path` to be what it seems.
    pub fn attempt_at(&self, path: &str, what: Attempt) -> Option<usize> {
        ancestors(path).find_map(|folder| self.overlay.attempts.get(&(folder, what)).copied())
    }

    /// A stash outlives the linked worktree that it is popped in, unless it is dropped there.
    pub fn note_popped(&mut self, directory: &'a str) {
        let is_new = |folder: &&str| self.overlay.made.get(folder) == Some(&Effect::CreateWorktree);
        if let Some(root) = ancestors(directory).find(is_new) {
            self.note_received(root);
        } else if let Some(linked) = self.repository(directory).filter(Repository::is_linked_worktree) {
            // The worktree as a whole is no longer as git shows it now, but its caches are.
            self.note_received(self.arena.alloc_str(&paths::join(&linked.root, ".git")));
        }
    }

    pub fn note_temporary(&mut self, path: &'a str) {
        self.overlay.made.insert(path, Effect::Create);
    }

    pub fn note_received(&mut self, path: &'a str) {
        self.overlay.received.insert(path);
        self.overlay.above_received.extend(ancestors(path));
    }

    /// What a glob matches among the paths that something was moved or linked to.
    pub fn received_matches(&mut self, glob: &str) -> Vec<String> {
        self.budget.charge(self.overlay.above_received.len() / 16);
        let depth = paths::components(glob).count();
        let fits = |path: &&&str| paths::components(path).count() == depth && Word::new(glob).fits(path);
        self.overlay.above_received.iter().filter(fits).map(|path| path.to_string()).collect()
    }

    pub fn note_relocated(&mut self, path: &'a str, origins: Vec<Origin<'a>>) {
        let base = PathPattern(path).base().unwrap_or("/");
        self.overlay.relocated.extend(origins.into_iter().map(|origin| (base, origin)));
    }

    /// The origins of what was relocated to this path, above it or below it.
    pub fn moved_from(&mut self, path: &str) -> Vec<Origin<'a>> {
        self.budget.charge(self.overlay.relocated.len() / 16);
        if self.overlay.relocated.is_empty() || self.budget.is_stopped() {
            return Vec::new();
        }
        let base = PathPattern(path).base().unwrap_or(path);
        let overlaps = |to: &str| paths::is_within(to, base) || paths::is_within(base, to);
        let mut seen = FxHashSet::default();
        let found = self.overlay.relocated.iter().filter(|(to, _)| overlaps(to)).map(|(_, origin)| *origin);
        found.filter(|&(path, kind)| seen.insert((path, kind as u8))).collect()
    }

    pub fn note_any_case(&mut self) {
        self.overlay.any_case = true;
    }

    pub fn note_search(&mut self, pattern: &'a str, search: Search) {
        self.overlay.searches.insert(pattern, search);
    }

    pub fn search_for(&self, pattern: &str) -> Option<Search> {
        self.overlay.searches.get(pattern).copied()
    }

    /// The links to folders beneath a folder.
    pub fn links_within(&mut self, folder: &str) -> Vec<String> {
        self.files.search(folder, Probe::Links)
    }

    pub fn ignores_case(&mut self, folder: &str) -> bool {
        self.is_local && self.files.spelling.ignores_case(folder)
    }

    pub fn is_any_case(&self) -> bool {
        self.overlay.any_case
    }

    pub fn note_link(&mut self, path: &'a str, target: &str) {
        let target = self.arena.alloc_str(&unglobbed(target));
        if self.overlay.links.insert(path, target) != Some(target) {
            // `clear` would cost as much as the table has ever held.
            self.overlay.resolved = FxHashMap::default();
        }
    }

    pub fn is_made(&self, path: &str) -> bool {
        !self.overlay.made.is_empty() && ancestors(path).any(|folder| self.overlay.made.contains_key(folder))
    }

    /// Whether the command has moved or linked something to this path, above it or below it.
    pub fn has_received(&self, path: &str) -> bool {
        !self.overlay.received.is_empty() && {
            let base = PathPattern(path).base().unwrap_or(path);
            self.overlay.above_received.contains(base)
                || ancestors(base).any(|folder| self.overlay.received.contains(folder))
        }
    }

    /// Whether git, run in `directory`, acts on a worktree or repository that this command made.
    pub fn is_fresh(&mut self, what: Fresh, directory: &str) -> bool {
        let made_by =
            |folder| self.overlay.made.get(folder).copied().filter(|&effect| effect != Effect::Create);
        let fresh = match ancestors(directory).find_map(made_by) {
            Some(effect) => effect == Effect::CreateRepository || what == Fresh::Worktree,
            None => self.is_made(directory) && Repository::find(self.files, directory).is_none(),
        };
        fresh && !self.has_received(directory) && self.moved_from(directory).is_empty()
    }
}
