//! What kind of path a target is.

use crate::disk::Disk;
use crate::files::Node;
use crate::locations::Machine;
use crate::pack::PathKind;
use crate::paths::pattern::PathPattern;
use crate::paths::places::{Places, Relation};
use crate::paths::{self, ancestors, below, is_within, join};
use crate::repository::Repository;
use crate::word::Word;

pub struct Classifier<'r, 'a> {
    places: Places<'a>,
    home: &'a str,
    machine: &'a Machine,
    disk: Disk<'r, 'a>,
}

impl<'r, 'a> Classifier<'r, 'a> {
    pub fn new(places: Places<'a>, home: &'a str, machine: &'a Machine, disk: Disk<'r, 'a>) -> Self {
        Classifier { places, home, machine, disk }
    }

    /// `whole_tree` is whether all beneath the path is affected too. Linked worktrees that keep the path from
    /// being temporary are added to `worktrees`.
    pub fn kind_of(&mut self, path: &'a Word, whole_tree: bool, worktrees: &mut Vec<String>) -> PathKind {
        let places = self.places;
        if places.covers("device", path) {
            return PathKind::Device;
        }
        let protected = places.relations("protected", path);
        let is_protected = |floating| {
            protected.iter().any(|&(relation, floats)| floats == floating && relation != Relation::Holds)
        };
        let guarded = if whole_tree { PathKind::Critical } else { PathKind::Protected };
        if is_protected(false) {
            return guarded;
        }
        let receives = self.disk.has_received(path);
        if !receives && self.disk.is_made(path) {
            return PathKind::Made;
        }
        if self.is_temporary(path) {
            worktrees.extend(self.worktrees_at(path).into_iter().filter(|_| !receives));
            return if receives || !worktrees.is_empty() { PathKind::Other } else { PathKind::Temp };
        }
        if path.starts_unknown() && self.disk.is_local {
            return if is_protected(true) { guarded } else { PathKind::Unresolved };
        }
        if is_protected(true) || whole_tree && self.is_vital(path) {
            return guarded;
        }
        match self.regenerable(path).filter(|_| !receives) {
            Some(kind) => kind,
            None if self.is_system(path) => guarded,
            None if whole_tree && self.is_repository(path) => PathKind::Critical,
            None if path.is_known() => PathKind::Other,
            None => PathKind::Unresolved,
        }
    }

    /// The folder that the path takes all of: itself, or `a` for `a/*` and `a/**/*`.
    fn emptied(path: &Word) -> &str {
        ancestors(path).find(|folder| !PathPattern(folder).takes_every_name()).unwrap_or(path)
    }

    pub fn is_vital(&mut self, path: &Word) -> bool {
        let (folder, places) = (Self::emptied(path), self.places);
        let is_at_or_above = |relation, floats: bool| !floats && !matches!(relation, Relation::Inside(_));
        let holds = |place| places.any(place, folder, is_at_or_above);
        let (project, repository) = self.disk.project();
        let holds_project = self.disk.is_local
            && repository.is_some()
            && below(project, folder).is_some_and(|rest| !rest.is_empty());
        holds("vital") || holds("protected") || holds("system") || holds_project
    }

    /// Whether the path takes a repository's history with it. A shell's `*` leaves `.git` alone.
    fn is_repository(&mut self, path: &Word) -> bool {
        let folder = if PathPattern(path).has_any_depth() { Self::emptied(path) } else { path };
        self.disk.node(folder) == Node::Directory && self.disk.node(&join(folder, ".git")) == Node::Directory
    }

    /// The part of the path below the project or the home folder, if it lies in one.
    fn own_part<'p>(&mut self, path: &'p str) -> Option<&'p str> {
        let project = Some(self.disk.project().0)
            .filter(|project| self.disk.is_local && paths::parent(project).is_some());
        project.and_then(|project| below(path, project)).or_else(|| below(path, self.home))
    }

    fn is_system(&mut self, path: &Word) -> bool {
        self.places.covers("system", path) && self.own_part(path).is_none()
    }

    pub fn is_new_system_file(&mut self, path: &Word) -> bool {
        path.is_literal()
            && self.disk.node(path) == Node::Absent
            && paths::parent(path).is_some_and(|folder| self.disk.node(folder) == Node::Directory)
            && self.is_system(path)
    }

    /// The innermost temp folder that the path lies strictly inside.
    fn temp_folder<'p>(&mut self, path: &'p str) -> Option<&'p str> {
        let listed =
            self.places.relations("temp", path).into_iter().filter_map(|(relation, _)| match relation {
                Relation::Inside(depth) => ancestors(path).nth(depth),
                _ => None,
            });
        let mut folders: Vec<_> = listed.collect();
        for (_, folder) in if self.disk.is_local { &self.machine.temp[..] } else { &[] } {
            let folder = paths::physical(self.disk.files, "/", folder, true);
            if below(path, &folder).is_some_and(|rest| !rest.is_empty())
                && !is_within(&self.machine.home, &folder)
            {
                folders.push(&path[..folder.len()]);
            }
        }
        folders.into_iter().max_by_key(|folder| folder.len())
    }

    fn is_temporary(&mut self, path: &Word) -> bool {
        let Some(temp) = self.temp_folder(path) else { return false };
        let base = PathPattern(path).base().unwrap_or(temp);
        // A name that is wholly unknown, or a search at any depth, can reach whatever is below its base.
        let next = below(path, base).and_then(|rest| paths::components(rest).next());
        let reaches_all =
            next.is_none_or(|name| Word::new(name).is_all_unknown() || PathPattern(name).has_any_depth());
        let overlaps = |own: &str| {
            below(own, temp).is_some_and(|rest| !rest.is_empty())
                && (is_within(base, own) || reaches_all && is_within(own, base))
        };
        !self.disk.is_local || !overlaps(self.disk.project().0) && !overlaps(&self.machine.home)
    }

    /// The linked worktrees that the path lies in or holds.
    fn worktrees_at(&mut self, path: &Word) -> Vec<String> {
        let Some(base) = PathPattern(path).base().filter(|_| self.disk.is_local) else { return Vec::new() };
        let around = Repository::find(self.disk.files, base).filter(Repository::is_linked_worktree);
        let mut roots: Vec<_> = around.map(|repository| repository.root).into_iter().collect();
        if let (Some(repository), true) =
            (self.disk.project().1, path.is_literal() || PathPattern(path).has_any_depth())
            && self.disk.node(base) == Node::Directory
        {
            let linked = repository.linked_worktrees(self.disk.files).into_iter();
            roots.extend(linked.filter(|root| below(root, base).is_some_and(|rest| !rest.is_empty())));
        }
        roots
    }

    /// `Cache` or `Build` if git must confirm it, and `Temp` if there is nothing for git to say.
    fn regenerable(&mut self, path: &'a Word) -> Option<PathKind> {
        let places = self.places;
        let own = self.own_part(path).unwrap_or(path);
        let is_environment = |this: &mut Self| {
            let mut folders = ancestors(path).take(paths::components(own).count());
            folders.any(|folder| {
                this.disk.node(folder) == Node::Directory
                    && this.disk.node(&join(folder, "pyvenv.cfg")) == Node::File
            })
        };
        let is_rooted_cache = || places.any("cache", path, |how, floats| !floats && how != Relation::Holds);
        let kind = if places.covers("cache", own) || is_rooted_cache() || is_environment(self) {
            PathKind::Cache
        } else if self.disk.is_local && places.covers("build", own) && !self.is_repository(path) {
            PathKind::Build
        } else {
            return None;
        };
        let Some(base) = PathPattern(path).base().filter(|_| self.disk.is_local) else {
            return Some(PathKind::Temp);
        };
        let is_untracked_cache = kind == PathKind::Cache && Repository::find(self.disk.files, base).is_none();
        Some(if is_untracked_cache || self.disk.node(base) == Node::Absent { PathKind::Temp } else { kind })
    }
}
