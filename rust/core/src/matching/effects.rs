//! What an invocation does to paths, and what the packs say that it prints.

use super::Matcher;
use crate::files::Node;
use crate::pack::{ArchivedHasEffect, Effect, GlobKind, PathKind};
use crate::paths::pattern::{PathPattern, Reach};
use crate::paths::{self, is_within, join};
use crate::payload::Edit;
use crate::word::Word;
use crate::world::{Chunk, Invoked, Nesting, UNKNOWN_STREAM};

/// One effect on one path.
pub struct Affected<'a> {
    pub effect: Effect,
    pub word: &'a Word,
    pub path: &'a Word,
    /// The path as the word names it, before any expansion.
    pub named: &'a Word,
    pub glob: Option<GlobKind>,
    /// The kind, with any worktrees behind it. It is worked out only if a rule asks.
    kind: Option<(PathKind, Vec<String>)>,
}

pub fn destroys(effect: Effect) -> bool {
    matches!(effect, Effect::Delete | Effect::DeleteTree | Effect::Overwrite | Effect::Edit | Effect::Move)
}

impl Affected<'_> {
    pub fn takes_tree(&self) -> bool {
        matches!(self.effect, Effect::DeleteTree | Effect::Move | Effect::Permissions)
    }
}

impl<'a> Matcher<'_, 'a> {
    pub(super) fn kind<'t>(&mut self, affected: &'t mut Affected<'a>) -> &'t (PathKind, Vec<String>) {
        let (path, word, tree) = (affected.path, affected.word, affected.takes_tree());
        affected.kind.get_or_insert_with(|| {
            let mut worktrees = Vec::new();
            let kind = match tree && self.is_vital_when_empty(word) {
                true => PathKind::Critical,
                false => self.world.classifier().kind_of(path, tree, &mut worktrees),
            };
            (kind, worktrees)
        })
    }

    /// `"$DIR"/*` is `/*` when `DIR` is not set.
    fn is_vital_when_empty(&mut self, word: &Word) -> bool {
        let emptied = word.shortest();
        emptied.len() < word.len() && !emptied.is_empty() && Word::new(&emptied).is_known() && {
            let path = self.world.locate(&emptied, false);
            self.world.classifier().is_vital(path)
        }
    }

    /// Applies the effects that the packs declare for this invocation.
    pub(super) fn declared_effects(&mut self, call: &mut Invoked<'a>) {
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
        declared: &ArchivedHasEffect,
        taken: usize,
    ) -> bool {
        let words = self.select(&declared.paths, call, taken);
        let destination = self.select(&declared.to, call, taken).last().copied();
        if words.is_empty() || destination.is_none() && !declared.to.is_empty() {
            return false;
        }
        for receiver in self.select(&declared.into, call, taken) {
            let path = self.world.locate(receiver, true);
            self.world.disk().note_received(path);
        }
        for &word in &words {
            match destination {
                Some(destination) => self.transfer(call, declared.effect, word, destination, words.len() > 1),
                None => self.affect(call, declared.effect, word),
            }
            match declared.effect {
                Effect::Overwrite => {
                    let content = self.select(&declared.content, call, taken);
                    let stream = content.last().map(|text| self.world.slice(&[Chunk::Text(text)]));
                    self.world.write_to(word, stream.unwrap_or(UNKNOWN_STREAM), false)
                }
                Effect::Create => call.succeeds = true,
                _ => {}
            }
        }
        true
    }

    /// Adds what the program `prints` to output that is otherwise unknown.
    pub fn declared_output(&mut self, call: &Invoked<'a>) {
        for &(grammar, taken) in &call.arguments.grammars {
            for prints in grammar.prints.iter() {
                let is_unread = prints.to.is_empty() && !self.world.is_output_read();
                if is_unread || !self.any_holds(&prints.when, call, taken) {
                    continue;
                }
                let text = self.world.keep(&prints.text.replace("{}", Word::NONEMPTY));
                let stream = self.world.slice(&[Word::UNKNOWN_LINE, text, "\n"].map(Chunk::Text));
                if prints.to.is_empty() {
                    self.world.emit(stream);
                }
                for file in self.select(&prints.to, call, taken) {
                    self.world.write_to(file, stream, false);
                }
            }
        }
    }

    /// Moves, copies or links `source` to `destination`, or into it if that is a folder.
    pub(super) fn transfer(
        &mut self,
        call: &mut Invoked<'a>,
        effect: Effect,
        source: &'a Word,
        destination: &'a Word,
        several: bool,
    ) {
        let folder = self.world.locate(destination, true);
        // `mv Notes notes` only respells a name, where the disk ignores case.
        let is_respelling =
            effect == Effect::Move && !several && source != destination && folder.is_literal();
        if is_respelling && self.world.locate(source, false) == self.world.locate(destination, false) {
            call.changes = true;
            return;
        }
        let into_folder =
            several || destination.ends_with(['/', '\\']) || self.world.disk().is_directory(folder);
        let source_name = self.world.as_path(source.trim_end_matches(['/', '\\']));
        let inside = || self.world.keep(&join(destination, paths::name(&source_name)));
        let word = into_folder.then(inside).unwrap_or(destination);
        let (from, to) = (self.world.locate(source, false), self.world.locate(word, false));
        let is_folder = self.world.disk().is_directory(from);
        self.affect(call, effect, source);
        self.affect(call, Effect::Overwrite, word);
        if effect == Effect::Link {
            let target = self.world.as_path(source);
            self.world.disk().note_link(to, &target);
        } else {
            let content = self.world.open(source);
            self.world.disk().note_written(to, content, false);
        }
        let is_accounted_for = effect == Effect::Copy || self.carry_over(effect, from, to);
        if !is_accounted_for {
            self.world.disk().note_received(to);
            let expands = into_folder && from.is_glob() && from.is_known() && self.world.is_local();
            let reach = self.world.glob_reach(from);
            for found in expands.then(|| self.world.disk().expand(from, reach)).flatten().unwrap_or_default()
            {
                let path = self.world.keep(&join(folder, paths::name(&found)));
                self.world.disk().note_received(path);
            }
        } else if is_folder && effect != Effect::Link {
            self.world.disk().note_made(to, Effect::Create);
        }
    }

    /// Notes where the content of `to` came from. Returns false unless it is temporary or may be build output.
    fn carry_over(&mut self, effect: Effect, from: &'a Word, to: &'a Word) -> bool {
        let kind = self.world.classifier().kind_of(from, true, &mut Vec::new());
        let mut origins = self.world.disk().moved_from(from);
        let may_be_output = matches!(kind, PathKind::Cache | PathKind::Build)
            || kind == PathKind::Other && from.is_literal() && self.world.context.script.is_some();
        let is_traceable = effect == Effect::Move && self.world.is_local() && to.is_known();
        if may_be_output && is_traceable && !self.world.disk().has_received(from) {
            origins.push((from, kind));
        } else if !matches!(kind, PathKind::Temp | PathKind::Made) {
            return false;
        }
        self.world.disk().note_relocated(to, origins);
        true
    }

    /// Records an effect on whatever a word names, and matches the rules about paths against it.
    pub fn affect(&mut self, call: &mut Invoked<'a>, effect: Effect, word: &'a Word) {
        if word.is_empty() || word == "/dev/null" || effect == Effect::Read && !self.cares_about(call, effect)
        {
            return;
        }
        let word = self.world.without_negations(word);
        let follows = !matches!(effect, Effect::Delete | Effect::DeleteTree | Effect::Move | Effect::Link);
        let path = self.world.locate(word, follows);
        let others = if destroys(effect) { self.through_links(word, path) } else { Vec::new() };
        self.affect_path(call, effect, word, path, follows);
        for word in others {
            let path = self.world.locate(word, follows);
            self.affect_path(call, effect, word, path, follows);
        }
    }

    fn affect_path(
        &mut self,
        call: &mut Invoked<'a>,
        mut effect: Effect,
        word: &'a Word,
        path: &'a Word,
        follows: bool,
    ) {
        // A search that deletes whatever it finds, file by file, removes a tree all the same.
        if effect == Effect::Delete && PathPattern(path).has_any_depth() && !path.name().is_literal() {
            effect = Effect::DeleteTree;
        }
        let named = path;
        let glob = path.is_glob().then(|| self.glob_kind(path)).flatten();
        if matches!(effect, Effect::Delete | Effect::DeleteTree) {
            for (origin, kind) in self.world.disk().moved_from(path) {
                let (path, kind) = (Word::new(origin), Some((kind, Vec::new())));
                self.match_effect(call, &mut Affected { effect, word, path, named, glob, kind });
            }
        }
        // With a file, `rm -r` is plain `rm`.
        let mut disk = self.world.disk();
        if effect == Effect::DeleteTree && disk.node(path) == Node::File && !disk.has_received(path) {
            effect = Effect::Delete;
        }
        // A new file in a system folder replaces nothing.
        if effect == Effect::Overwrite && self.world.classifier().is_new_system_file(path) {
            effect = Effect::Append;
        }
        let mut affected = Affected { effect, word, path, named, glob, kind: None };
        let expands =
            path.is_glob() && path.is_known() && !PathPattern(path).has_any_depth() && self.world.is_local();
        let is_wholly_critical =
            expands && affected.takes_tree() && self.kind(&mut affected).0 == PathKind::Critical;
        let reach = if expands { self.world.glob_reach(path) } else { Reach::SHELL };
        match (expands && !is_wholly_critical).then(|| self.world.disk().expand(path, reach)) {
            Some(Some(mut matches)) if !matches.is_empty() => {
                if matches!(effect, Effect::Delete | Effect::DeleteTree) {
                    matches.extend(self.world.disk().received_matches(path));
                }
                for found in matches {
                    let path = self.world.locate(&found, follows || word.ends_with('/'));
                    self.match_effect(call, &mut Affected { effect, word, path, named, glob, kind: None });
                }
            }
            Some(None) => {
                // Too many paths match to judge each.
                if !matches!(self.kind(&mut affected).0, PathKind::Temp | PathKind::Cache | PathKind::Build) {
                    affected.kind = Some((PathKind::Unresolved, Vec::new()));
                }
                self.match_effect(call, &mut affected);
            }
            _ => self.match_effect(call, &mut affected),
        }
        // `git init` hardly ever fails.
        let is_fetched =
            effect == Effect::CreateRepository && !call.arguments.operands.starts_with(Word::list(&["init"]));
        if is_fetched || effect == Effect::CreateWorktree {
            self.world.disk().note_attempt(path, call.command);
        }
        match effect {
            Effect::DeleteTree | Effect::Move => self.world.disk().note_removed(path),
            Effect::Create | Effect::CreateWorktree | Effect::CreateRepository => {
                self.world.disk().note_made(path, effect)
            }
            _ => {}
        }
        call.changes |= effect != Effect::Read;
    }

    fn glob_kind(&mut self, path: &Word) -> Option<GlobKind> {
        if PathPattern(path).takes_every_name() {
            return Some(GlobKind::Everything);
        }
        let (project, home) = (self.world.disk().project().0, self.world.places().home());
        let in_project = self.world.is_local() && project != home && is_within(path, project);
        (is_within(path, home) && !in_project && !path.name().is_literal()).then_some(GlobKind::InHome)
    }

    /// A redirection, which is an invocation of the pseudo-program `dcg:redirect`.
    pub fn redirect_to(&mut self, word: &'a Word, appends: bool) {
        let effect = if appends { Effect::Append } else { Effect::Overwrite };
        if word != "/dev/null" {
            self.pseudo_effect("dcg:redirect", effect, word);
        }
    }

    /// The work of an agent's editing tool, which is an invocation of `dcg:edit`.
    pub fn edit_file(&mut self, edit: &Edit) {
        let [word, destination] = [&edit.path, &edit.to].map(|path| self.world.file_of_agent(path));
        // These tools make the folders that are missing.
        let written = self.world.locate(word, true);
        if let Some(folder) = paths::parent(written).filter(|_| edit.effect == Effect::Overwrite) {
            self.world.disk().note_made(folder, Effect::Create);
        }
        let mut call = self.world.pseudo_call("dcg:edit", word);
        match edit.effect {
            Effect::Move => self.transfer(&mut call, Effect::Move, word, destination, false),
            effect => self.affect(&mut call, effect, word),
        }
    }

    fn pseudo_effect(&mut self, program: &'static str, effect: Effect, word: &'a Word) {
        self.world.in_each_directory(|world| {
            let mut call = world.pseudo_call(program, word);
            Matcher::new(world, self.reporter, self.seen).affect(&mut call, effect, word);
        });
    }
}
