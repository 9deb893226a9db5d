//! What an invocation does to paths.

use crate::eval::Resolver;
use crate::eval::invoke::Invoked;
use crate::files::Node;
use crate::pack::{ArchivedHasEffect, Effect, GlobKind, PathKind};
use crate::paths::pattern::{PathPattern, Reach};
use crate::paths::{self, is_within, join};
use crate::state::streams::{Stream, UNKNOWN_STREAM};
use crate::text::{UNKNOWN, is_glob, is_known, is_literal};

/// One effect on one path.
pub struct Affected<'a> {
    pub effect: Effect,
    pub word: &'a str,
    pub path: &'a str,
    /// The path as the word names it, before any expansion.
    pub named: &'a str,
    pub glob: Option<GlobKind>,
    /// The kind, with any worktrees behind it. It is worked out only if a rule asks.
    kind: Option<(PathKind, Vec<String>)>,
}

impl Affected<'_> {
    pub fn takes_tree(&self) -> bool {
        matches!(self.effect, Effect::DeleteTree | Effect::Move | Effect::Permissions)
    }
}

impl<'a> Resolver<'a> {
    pub(crate) fn kind<'t>(&mut self, affected: &'t mut Affected<'a>) -> &'t (PathKind, Vec<String>) {
        let (path, word, tree) = (affected.path, affected.word, affected.takes_tree());
        affected.kind.get_or_insert_with(|| {
            let mut worktrees = Vec::new();
            let kind = match tree && self.is_vital_when_empty(word) {
                true => PathKind::Critical,
                false => self.kind_of(path, tree, &mut worktrees),
            };
            (kind, worktrees)
        })
    }

    /// `"$DIR"/*` is `/*` when `DIR` is not set.
    fn is_vital_when_empty(&mut self, word: &str) -> bool {
        let emptied = word.replace(UNKNOWN, "");
        emptied.len() < word.len() && !emptied.is_empty() && is_known(&emptied) && {
            let path = self.locate(&emptied, false);
            self.is_vital(path)
        }
    }

    /// Applies the effects that the packs declare for this invocation.
    pub(crate) fn declared_effects(&mut self, call: &mut Invoked<'a>) {
        for index in 0..call.arguments.grammars.len() {
            let (grammar, taken) = call.arguments.grammars[index];
            let mut applied = false;
            for declared in grammar.effects.iter() {
                if !(declared.otherwise && applied) && self.any_holds(&declared.when, call, taken) {
                    applied |= self.declared_effect(call, declared, taken);
                }
            }
        }
    }

    fn declared_effect(
        &mut self,
        call: &mut Invoked<'a>,
        declared: &'a ArchivedHasEffect,
        taken: usize,
    ) -> bool {
        let words = self.select(&declared.paths, call, taken);
        let destination = self.select(&declared.to, call, taken).last().copied();
        if words.is_empty() || destination.is_none() && !declared.to.is_empty() {
            return false;
        }
        for &word in &words {
            match destination {
                Some(destination) => self.transfer(call, declared.effect, word, destination, words.len() > 1),
                None => self.affect(call, declared.effect, word),
            }
            match declared.effect {
                Effect::Overwrite => self.write_to(word, UNKNOWN_STREAM, false),
                Effect::Create => call.succeeds = true,
                _ => {}
            }
        }
        true
    }

    /// Moves, copies or links `source` to `destination`, or into it if that is a folder.
    fn transfer(
        &mut self,
        call: &mut Invoked<'a>,
        effect: Effect,
        source: &'a str,
        destination: &'a str,
        several: bool,
    ) {
        let folder = self.locate(destination, true);
        let into_folder = several || destination.ends_with(['/', '\\']) || self.is_directory(folder);
        let source_name = self.as_path(source.trim_end_matches(['/', '\\']));
        let word =
            if into_folder { self.keep(&join(destination, paths::name(&source_name))) } else { destination };
        let (from, to) = (self.locate(source, false), self.locate(word, false));
        let is_folder = self.is_directory(from);
        self.affect(call, effect, source);
        self.affect(call, Effect::Overwrite, word);
        if effect == Effect::Link {
            self.note_link(to, source);
        } else {
            let content = self.open(source);
            self.note_written(to, content, false);
        }
        let is_accounted_for = effect == Effect::Copy || self.carry_over(effect, from, to);
        if !is_accounted_for {
            self.note_received(to);
            let expands = into_folder && is_glob(from) && is_known(from) && self.is_local();
            for found in expands
                .then(|| PathPattern(from).expand(self.files, Reach::SHELL))
                .flatten()
                .unwrap_or_default()
            {
                self.note_received(self.keep(&join(folder, paths::name(&found))));
            }
        } else if is_folder && effect != Effect::Link {
            self.note_made(to, Effect::Create);
        }
    }

    /// Notes what `to` now holds. False if that is more than scratch files and what git may show to be output.
    fn carry_over(&mut self, effect: Effect, from: &'a str, to: &'a str) -> bool {
        let (kind, mut origins) = (self.kind_of(from, true, &mut Vec::new()), self.origins(from));
        let may_be_output = matches!(kind, PathKind::Cache | PathKind::Build)
            || kind == PathKind::Other && is_literal(from) && self.context.script.is_some();
        if may_be_output && effect == Effect::Move && self.is_local() && is_known(to) && !self.receives(from)
        {
            origins.push((from, kind));
        } else if !matches!(kind, PathKind::Temp | PathKind::Made) {
            return false;
        }
        self.note_relocated(to, origins);
        true
    }

    pub(crate) fn write_to(&mut self, word: &'a str, content: Stream<'a>, appends: bool) {
        let path = self.locate(word, true);
        if !path.starts_with("/dev/") || path.starts_with("/dev/fd/") {
            self.note_written(path, content, appends);
        }
    }

    /// Records an effect on whatever a word names, and matches the rules about paths against it.
    pub(crate) fn affect(&mut self, call: &mut Invoked<'a>, mut effect: Effect, word: &'a str) {
        if word.is_empty() || word == "/dev/null" || effect == Effect::Read && !self.cares_about(call, effect)
        {
            return;
        }
        let follows = !matches!(effect, Effect::Delete | Effect::DeleteTree | Effect::Move | Effect::Link);
        let path = self.locate(word, follows);
        // A search that deletes whatever it finds, file by file, removes a tree all the same.
        if effect == Effect::Delete && PathPattern(path).has_any_depth() && !is_literal(paths::name(path)) {
            effect = Effect::DeleteTree;
        }
        let named = path;
        let glob = is_glob(path).then(|| self.glob_kind(path)).flatten();
        if matches!(effect, Effect::Delete | Effect::DeleteTree) {
            for (path, kind) in self.origins(path) {
                let kind = Some((kind, Vec::new()));
                self.match_effect(call, &mut Affected { effect, word, path, named, glob, kind });
            }
        }
        // With a file, `rm -r` is plain `rm`.
        if effect == Effect::DeleteTree && self.node(path) == Node::File && !self.receives(path) {
            effect = Effect::Delete;
        }
        // A new file in a system folder replaces nothing.
        if effect == Effect::Overwrite && self.is_new_system_file(path) {
            effect = Effect::Append;
        }
        let mut affected = Affected { effect, word, path, named, glob, kind: None };
        let expands =
            is_glob(path) && is_known(path) && !PathPattern(path).has_any_depth() && self.is_local();
        let is_wholly_critical =
            expands && affected.takes_tree() && self.kind(&mut affected).0 == PathKind::Critical;
        match (expands && !is_wholly_critical).then(|| PathPattern(path).expand(self.files, Reach::SHELL)) {
            Some(Some(mut matches)) if !matches.is_empty() => {
                if matches!(effect, Effect::Delete | Effect::DeleteTree) {
                    matches.extend(self.received_matches(path));
                }
                for found in matches {
                    let path = self.locate(&found, follows || word.ends_with('/'));
                    self.match_effect(call, &mut Affected { effect, word, path, named, glob, kind: None });
                }
            }
            Some(None)
                if !matches!(
                    self.kind(&mut affected).0,
                    PathKind::Temp | PathKind::Cache | PathKind::Build
                ) =>
            {
                affected.kind = Some((PathKind::Unresolved, Vec::new()));
                self.match_effect(call, &mut affected);
            }
            _ => self.match_effect(call, &mut affected),
        }
        match effect {
            Effect::DeleteTree | Effect::Move => self.note_removed(path),
            Effect::Create | Effect::CreateWorktree | Effect::CreateRepository => {
                self.note_made(path, effect)
            }
            _ => {}
        }
        call.changes |= effect != Effect::Read;
    }

    fn glob_kind(&mut self, path: &str) -> Option<GlobKind> {
        if PathPattern(path).takes_every_name() {
            return Some(GlobKind::Everything);
        }
        let (project, home) = (self.project().0, self.home());
        let in_project = self.is_local() && project != home && is_within(path, project);
        (is_within(path, home) && !in_project && !is_literal(paths::name(path))).then_some(GlobKind::InHome)
    }

    /// A redirection, which is an invocation of the pseudo-program `dcg:redirect`.
    pub(crate) fn redirect_to(&mut self, word: &'a str, appends: bool) {
        if word != "/dev/null" {
            self.pseudo_effect(
                "dcg:redirect",
                if appends { Effect::Append } else { Effect::Overwrite },
                word,
            );
        }
    }

    /// The work of an agent's editing tool, which is an invocation of `dcg:edit`.
    pub(crate) fn edit_files(&mut self, files: impl Iterator<Item = &'a str>) {
        files.for_each(|file| self.pseudo_effect("dcg:edit", Effect::Edit, file));
    }

    fn pseudo_effect(&mut self, program: &'static str, effect: Effect, word: &'a str) {
        self.in_each_directory(|resolver| {
            let mut call = resolver.pseudo_call(program, word);
            resolver.affect(&mut call, effect, word);
        });
    }
}
