//! Tests calls against the packs, and hands what matches to the reporter. It evaluates nothing.

mod conditions;
mod effects;
mod http;
mod links;
mod text;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::database::entries::{self, ArchivedMatcher, key};
use crate::files::hash;
use crate::limits::{FINDINGS, Limit};
use crate::matching::effects::{Affected, destroys};
use crate::pack::{Effect, PathKind};
use crate::report::reporter::Reporter;
use crate::report::{Described, Target};
use crate::request::Review;
use crate::word::{Word, shown};
use crate::world::{Context, Invoked, World};

/// What is known of paths so far, since a script may write to one log a thousand times.
#[derive(Default)]
pub struct Seen<'a> {
    /// Effects that no rule cares about.
    unremarkable: FxHashSet<(&'a str, u64, u8, u8, &'a Word, &'a Word)>,
    /// Whether a path is in a place, by whether its whole tree counts and whether it is on this machine.
    in_place: FxHashMap<(&'a Word, &'a str, bool, bool), bool>,
    /// In a review: the findings on paths.
    reviewed: FxHashSet<u64>,
}

pub struct Matcher<'r, 'a> {
    world: &'r mut World<'a>,
    reporter: &'r mut Reporter<'a>,
    seen: &'r mut Seen<'a>,
}

impl<'r, 'a> Matcher<'r, 'a> {
    pub fn new(world: &'r mut World<'a>, reporter: &'r mut Reporter<'a>, seen: &'r mut Seen<'a>) -> Self {
        Matcher { world, reporter, seen }
    }

    /// Lists a call and tries the free-text rules, which is all that a program without a pack gets.
    pub fn match_line(&mut self, call: &mut Invoked<'a>) {
        self.list_invocation(call);
        // A tool's arguments are data, apart from what it runs.
        if !call.is_tool() {
            self.match_text(call, None);
        }
    }

    pub fn match_call(&mut self, call: &mut Invoked<'a>) {
        self.match_line(call);
        self.match_arguments(call);
        self.declared_effects(call);
        self.match_request(call);
    }

    pub fn list_invocation(&mut self, call: &mut Invoked<'a>) {
        if self.world.request.invocations {
            let invocation = self.describe(call);
            self.reporter.list(invocation);
        }
    }

    fn describe(&mut self, call: &mut Invoked<'a>) -> Described {
        let described =
            call.described.take().unwrap_or_else(|| self.reporter.describe(call, self.world.site(call)));
        call.described.insert(described).clone()
    }

    /// Returns the index of the finding, if it is new.
    fn report(
        &mut self,
        rule: &str,
        call: &mut Invoked<'a>,
        taken: usize,
        target: Option<Target>,
        subject: Option<String>,
    ) -> Option<usize> {
        self.reporter.report_limits(&mut self.world.notes.limits);
        if self.reporter.findings().len() >= FINDINGS && !self.world.budget.is_stopped() {
            self.world.refuse(Limit::Work);
            return None;
        }
        if target.as_ref().is_some_and(|target| self.is_repeat_in_review(rule, call, target)) {
            return None;
        }
        let invocation = self.describe(call);
        self.reporter.report(rule, invocation, taken, target, subject)
    }

    /// The review of a script judges a path by the command alone, and not by the many states that lead there.
    fn is_repeat_in_review(&mut self, rule: &str, call: &Invoked<'a>, target: &Target) -> bool {
        let Context { text, typed, script, host, uncertain, is_guess, is_called_with_arguments, .. } =
            self.world.context;
        let place = (text, typed.as_ptr(), typed.len(), script.map(|script| script.path), host);
        let how = (uncertain, is_guess, is_called_with_arguments);
        matches!(self.world.request.review, Some(Review::Script(..)))
            && !self.seen.reviewed.insert(hash(&(rule, call.argv, target, place, how)))
    }

    fn matchers(&self, key: &str) -> &'a [ArchivedMatcher] {
        self.world.database.get::<Vec<entries::Matcher>>(key).map_or(&[], |matchers| matchers)
    }

    /// Reports each rule that passes `test`. Within a group only the first to pass counts, even if it is
    /// switched off: otherwise, switching off a narrow rule would let a broader one of its group block the call.
    fn match_each(
        &mut self,
        matchers: impl Iterator<Item = &'a ArchivedMatcher>,
        call: &mut Invoked<'a>,
        mut test: impl FnMut(&mut Self, &'a ArchivedMatcher, &Invoked<'a>) -> Option<(usize, Option<Target>)>,
    ) {
        let mut groups = Vec::new();
        let bits = call.arguments.bits;
        for rule in matchers.filter(|rule| rule.sieve.as_ref().is_none_or(|sieve| sieve & bits != 0)) {
            let group = rule.group.as_deref();
            if group.map_or(!rule.active && !rule.dormant, |group| groups.contains(&group)) {
                continue;
            }
            let Some((command_words, target)) = test(self, rule, call) else { continue };
            groups.extend(group);
            if rule.active || rule.dormant && target.is_none() && self.world.may_be_production(call) {
                self.report(&rule.rule, call, command_words, target, None);
            }
        }
    }

    /// The program's rules that concern neither paths nor requests.
    pub fn match_arguments(&mut self, call: &mut Invoked<'a>) {
        let plain =
            |rule: &&ArchivedMatcher| rule.conditions.effect.is_empty() && rule.conditions.http.is_none();
        self.match_each(call.matchers().iter().filter(plain), call, |this, rule, call| {
            Some((this.holds(&rule.conditions, call, 0)?, None))
        });
    }

    fn effect_matchers(
        &self,
        call: &Invoked<'a>,
        effect: Effect,
    ) -> impl Iterator<Item = &'a ArchivedMatcher> + use<'a> {
        let all = call.matchers().iter().chain(self.matchers(key::EFFECT_RULES));
        all.filter(move |rule| rule.conditions.effect.contains(&effect))
    }

    fn cares_about(&self, call: &Invoked<'a>, effect: Effect) -> bool {
        self.effect_matchers(call, effect).any(|rule| rule.active)
    }

    fn target(&mut self, affected: &mut Affected<'a>) -> Target {
        let Affected { effect, path, word, named, .. } = *affected;
        let (kind, worktrees) = self.kind(affected).clone();
        let (receives, any_case) = (self.world.disk().has_received(path), self.world.disk().is_any_case());
        let glob = named.is_glob().then(|| named.into());
        let is_hidden = self.world.classifier().is_hidden(path);
        Target {
            effect,
            kind,
            path: path.into(),
            word: shown(word),
            glob,
            any_case,
            skips_links: self.world.disk().search_for(path).is_some_and(|search| !search.enters_links),
            receives,
            is_hidden,
            worktrees,
        }
    }

    fn match_effect(&mut self, call: &mut Invoked<'a>, affected: &mut Affected<'a>) {
        let Affected { effect, path, word, .. } = *affected;
        if self.world.request.invocations && effect != Effect::Read {
            let (invocation, target) = (self.describe(call), self.target(affected));
            self.reporter.list_change(invocation, target);
        }
        let key = (call.name, call.arguments.bits, self.world.context.host as u8, effect as u8, path, word);
        if !self.world.spend(1)
            || self.seen.unremarkable.contains(&key) && !self.world.disk().has_received(path)
        {
            return;
        }
        // A new name in a build folder holds nothing yet, but a turn's end must know what was moved there.
        let may_be_destination = effect == Effect::Overwrite && call.changes;
        if self.world.request.saves
            && destroys(effect)
            && self.world.is_local()
            && (!matches!(self.kind(affected).0, PathKind::Temp | PathKind::Device)
                || may_be_destination && crate::paths::is_within(path, self.world.disk().project().0))
            && !path.starts_with("/dev/")
        {
            let (invocation, target) = (self.describe(call), self.target(affected));
            self.reporter.list_change(invocation, target);
        }
        let mut is_remarkable = false;
        self.match_each(self.effect_matchers(call, affected.effect), call, |this, rule, call| {
            let conditions = &rule.conditions;
            if !this.holds_for_path(conditions, affected) {
                return None;
            }
            is_remarkable = true;
            let taken = this.holds(conditions, call, 0)?;
            Some((taken, Some(this.target(affected))))
        });
        if !is_remarkable {
            self.seen.unremarkable.insert(key);
        }
    }
}
