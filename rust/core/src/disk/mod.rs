//! The disk as the command would leave it: what is really there, under what earlier parts of the command did.

mod kinds;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::Resolver;
use crate::files::{Node, Unreadable};
use crate::pack::{Effect, Fresh, Language, PathKind};
use crate::paths::pattern::PathPattern;
use crate::paths::{self, ancestors};
use crate::pattern::glob_matches;
use crate::repository::Repository;
use crate::state::streams::{Piece, Stream, UNKNOWN_STREAM};
use crate::text::{is_literal, shown, unglobbed};

/// Where moved content was when the command began, and what kind of path that was.
pub type Origin<'a> = (&'a str, PathKind);

#[derive(Default)]
pub struct Disk<'a> {
    /// How many things so far may have changed a file or a ref.
    pub changes: usize,
    read: FxHashMap<&'a str, &'a str>,
    written: FxHashMap<&'a str, Vec<Piece<'a>>>,
    /// Folders that did not exist before, each with the effect that made it.
    made: FxHashMap<&'a str, Effect>,
    removed: FxHashSet<&'a str>,
    links: FxHashMap<&'a str, &'a str>,
    /// Where something was moved or linked to, and every folder above those paths.
    received: FxHashSet<&'a str>,
    above_received: FxHashSet<&'a str>,
    /// Where possible build output was moved to. Deleting it there is judged as deleting it at its origin.
    relocated: Vec<(&'a str, Origin<'a>)>,
    /// The repository that the agent works in, once it has been looked for.
    project: Option<(&'a str, Option<Rc<Repository>>)>,
}

impl<'a> Resolver<'a> {
    /// The absolute path that a word names in the current directory.
    pub(crate) fn locate(&mut self, word: &str, follow_last: bool) -> &'a str {
        let (directory, local, word) = (self.directory(), self.is_local(), self.as_path(word));
        let (files, links) = (&mut *self.files, &self.disk.links);
        let path = paths::walk(directory, &word, &mut |path, is_last| {
            // The links under /dev and /proc describe the hook's own process.
            let is_ours = ["/dev/std", "/dev/fd", "/proc/"].iter().any(|start| path.starts_with(start));
            if is_last && !follow_last || is_ours {
                return None;
            }
            let made = (!links.is_empty()).then(|| links.get(path)).flatten();
            made.map(|target| target.to_string()).or_else(|| local.then(|| paths::link_at(files, path))?)
        });
        self.spend(path.len() / 16);
        self.keep(&path)
    }

    /// The text with a leading `~` replaced, as PowerShell and libraries do it.
    pub(crate) fn expand_home(&self, text: &'a str) -> &'a str {
        match text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
            Some(rest) => self.keep(&[self.home(), rest].concat()),
            None => text,
        }
    }

    /// The word in the notation of `paths`.
    pub(crate) fn as_path(&self, word: &str) -> String {
        let is_windows = matches!(word.as_bytes(), [_, b':', b'\\', ..] | [b'\\', b'\\', ..]);
        if is_windows || cfg!(windows) || matches!(self.context.shell, Language::Powershell | Language::Cmd) {
            let path = paths::from_windows(word);
            return paths::mounted_drive(&path).filter(|_| cfg!(windows) && self.is_local()).unwrap_or(path);
        }
        word[word.bytes().take_while(|&byte| byte == b'/').count().saturating_sub(1)..].into()
    }

    /// What is on the real disk at a located path.
    pub(crate) fn node(&mut self, path: &str) -> Node {
        if self.is_local() && is_literal(path) { self.files.node(path) } else { Node::Absent }
    }

    pub(crate) fn is_directory(&mut self, path: &str) -> bool {
        self.disk.made.contains_key(path) || self.node(path) == Node::Directory && !self.was_removed(path)
    }

    fn was_removed(&self, path: &str) -> bool {
        !self.disk.removed.is_empty() && ancestors(path).any(|folder| self.disk.removed.contains(folder))
    }

    /// The folder that the agent works in, and its repository.
    pub(crate) fn project(&mut self) -> (&'a str, Option<Rc<Repository>>) {
        let find = || {
            let folder = paths::physical(self.files, "/", self.request.project, true);
            let repository = Repository::find(self.files, &folder);
            let root = &*self.arena.alloc_str(repository.as_ref().map_or(&folder, |found| &found.root));
            (root, repository.map(Rc::new))
        };
        self.disk.project.get_or_insert_with(find).clone()
    }

    /// The content of the file that a word names.
    pub(crate) fn open(&mut self, word: &str) -> Stream<'a> {
        if matches!(word, "-" | "/dev/stdin" | "/dev/fd/0") {
            return self.context.stdin;
        }
        let path = self.locate(word, true);
        match self.disk.written.get(path) {
            Some(pieces) => self.arena.alloc_slice_copy(pieces),
            None if path == "/dev/null" => &[],
            None if self.is_local() && is_literal(path) => self.arena.alloc([Piece::File(path)]),
            None => UNKNOWN_STREAM,
        }
    }

    /// The text of a file on the real disk.
    pub(crate) fn read_file(&mut self, path: &'a str) -> Result<&'a str, Unreadable> {
        if let Some(text) = self.disk.read.get(path) {
            return Ok(text);
        }
        let text = self.files.read(path)?;
        let text = self.keep(&text);
        self.input_size += text.len();
        self.disk.read.insert(path, text);
        Ok(text)
    }

    /// Takes a file to hold this text, whatever the disk has.
    pub(crate) fn assume_text(&mut self, path: &'a str, text: &'a str) {
        self.files.assume_file(path);
        self.disk.read.insert(path, text);
    }

    pub(crate) fn was_written(&self, path: &str) -> bool {
        self.disk.written.contains_key(path)
    }

    pub(crate) fn note_written(&mut self, path: &'a str, content: Stream<'a>, appends: bool) {
        let on_disk = (self.node(path) == Node::File).then_some(Piece::File(path));
        let pieces = self.disk.written.entry(path).or_insert_with(|| on_disk.into_iter().collect());
        // A write that may not happen leaves the old content possible.
        match (appends, self.context.uncertain) {
            (true, _) => {}
            (false, true) => pieces.extend((!pieces.is_empty()).then_some(Piece::Text("\n"))),
            (false, false) => pieces.clear(),
        }
        pieces.extend(content);
        self.spend(content.len());
    }

    /// Reports what the files that have findings would hold in the end.
    pub(crate) fn list_written(&mut self) {
        let targets = self.findings.analysis.findings.iter().filter_map(|finding| finding.target.as_ref());
        let paths: FxHashSet<_> = targets.map(|target| self.keep(&shown(&target.path))).collect();
        for path in paths {
            if let Some(pieces) = self.disk.written.get(path) {
                let text = self.text_of(self.arena.alloc_slice_copy(pieces));
                self.findings.analysis.written.push((path.into(), shown(text)));
            }
        }
    }

    pub(crate) fn note_removed(&mut self, path: &'a str) {
        if !self.context.uncertain {
            self.disk.removed.insert(path);
        }
    }

    /// Notes a new folder, and those above it that come with it. One that was there already is not new.
    pub(crate) fn note_made(&mut self, path: &'a str, effect: Effect) {
        if !self.is_local() || !is_literal(path) {
            return;
        }
        for folder in ancestors(path) {
            if self.node(folder) != Node::Absent && !self.was_removed(folder) {
                break;
            }
            let made = self.disk.made.entry(folder).or_insert(Effect::Create);
            if folder == path && effect != Effect::Create {
                *made = effect;
            }
        }
    }

    pub(crate) fn note_temporary(&mut self, path: &'a str) {
        self.disk.made.insert(path, Effect::Create);
    }

    pub(crate) fn note_received(&mut self, path: &'a str) {
        self.disk.received.insert(path);
        self.disk.above_received.extend(ancestors(path));
    }

    /// What a glob matches among the paths that something was moved or linked to.
    pub(crate) fn received_matches(&mut self, glob: &str) -> Vec<String> {
        self.spend(self.disk.above_received.len() / 16);
        let depth = paths::components(glob).count();
        let fits = |path: &&&str| paths::components(path).count() == depth && glob_matches(glob, path);
        self.disk.above_received.iter().filter(fits).map(|path| path.to_string()).collect()
    }

    pub(crate) fn note_relocated(&mut self, path: &'a str, origins: Vec<Origin<'a>>) {
        let base = PathPattern(path).base().unwrap_or("/");
        self.disk.relocated.extend(origins.into_iter().map(|origin| (base, origin)));
    }

    /// The origins of what was relocated to this path, above it or below it.
    pub(crate) fn origins(&mut self, path: &str) -> Vec<Origin<'a>> {
        if self.disk.relocated.is_empty() || !self.spend(self.disk.relocated.len() / 16) {
            return Vec::new();
        }
        let base = PathPattern(path).base().unwrap_or(path);
        let overlaps = |to: &str| paths::is_within(to, base) || paths::is_within(base, to);
        let mut seen = FxHashSet::default();
        let found = self.disk.relocated.iter().filter(|(to, _)| overlaps(to)).map(|(_, origin)| *origin);
        found.filter(|&(path, kind)| seen.insert((path, kind as u8))).collect()
    }

    pub(crate) fn note_link(&mut self, path: &'a str, target: &str) {
        let target = self.keep(&unglobbed(target));
        self.disk.links.insert(path, target);
    }

    pub(crate) fn is_made(&self, path: &str) -> bool {
        !self.disk.made.is_empty() && ancestors(path).any(|folder| self.disk.made.contains_key(folder))
    }

    /// Whether the command has moved or linked something to this path, above it or below it.
    pub(crate) fn receives(&self, path: &str) -> bool {
        let base = PathPattern(path).base().unwrap_or(path);
        !self.disk.received.is_empty()
            && (self.disk.above_received.contains(base)
                || ancestors(base).any(|folder| self.disk.received.contains(folder)))
    }

    /// Whether git, run in the current directory, acts on a worktree or repository that this command made.
    pub(crate) fn is_fresh(&mut self, what: Fresh) -> bool {
        if self.disk.made.is_empty() {
            return false;
        }
        let directory = self.locate(".", true);
        let made_by = |folder| self.disk.made.get(folder).copied().filter(|&effect| effect != Effect::Create);
        let fresh = match ancestors(directory).find_map(made_by) {
            Some(effect) => effect == Effect::CreateRepository || what == Fresh::Worktree,
            None => self.is_made(directory) && Repository::find(self.files, directory).is_none(),
        };
        fresh && !self.receives(directory) && self.origins(directory).is_empty()
    }
}
