//! Matches rules, and turns what the resolver knows into the report.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::database::entries::{ArchivedMatcher, Matcher, key};
use crate::eval::Resolver;
use crate::eval::invoke::Invoked;
use crate::files::hash;
use crate::limits::{FINDINGS, Limit};
use crate::matching::effects::Affected;
use crate::pack::{Effect, Host, Language};
use crate::pattern::alternatives;
use crate::report::{Analysis, Finding, GivenOption, Invocation, Target};
use crate::text::{UNKNOWN_WORD, is_glob, is_known, offset_in, shown};

#[derive(Default)]
pub struct Findings<'a> {
    pub analysis: Analysis,
    /// Loops and branches reach the same thing more than once.
    reported: FxHashSet<u64>,
    /// Effects on paths that no rule cares about. A script writes to one log a thousand times.
    unremarkable: FxHashSet<(&'a str, u64, u8, u8, &'a str, &'a str)>,
    pub invocations_seen: usize,
    /// The text last counted in, with an offset and its line, so that counting lines stays linear.
    counted: (&'a str, usize, usize),
}

impl<'a> Resolver<'a> {
    pub(crate) fn matchers(&self, key: &str) -> &'a [ArchivedMatcher] {
        self.database.get::<Vec<Matcher>>(key).map_or(&[], |matchers| matchers)
    }

    pub(crate) fn is_on(&self, matcher: &ArchivedMatcher) -> bool {
        matcher.active || self.request.every_rule
    }

    /// Reports each matcher that passes `test`, but only the first of a group. A rule that is off still takes
    /// its group's turn, so that turning a rule off does not bring in its broader twin.
    pub(crate) fn match_each(
        &mut self,
        matchers: impl Iterator<Item = &'a ArchivedMatcher>,
        call: &mut Invoked<'a>,
        mut test: impl FnMut(&mut Self, &'a ArchivedMatcher, &Invoked<'a>) -> Option<(usize, Option<Target>)>,
    ) {
        let mut groups = Vec::new();
        let bits = call.arguments.bits;
        for matcher in matchers.filter(|matcher| matcher.sieve.as_ref().is_none_or(|sieve| sieve & bits != 0))
        {
            let group = matcher.group.as_deref();
            if group.map_or(!self.is_on(matcher), |group| groups.contains(&group)) {
                continue;
            }
            let Some((command_words, target)) = test(self, matcher, call) else { continue };
            groups.extend(group);
            if self.is_on(matcher) {
                self.report(&matcher.rule, call, command_words, target, None);
            }
        }
    }

    /// The program's rules that concern neither paths nor requests.
    pub(crate) fn match_arguments(&mut self, call: &mut Invoked<'a>) {
        let plain = |matcher: &&ArchivedMatcher| {
            matcher.conditions.effect.is_empty() && matcher.conditions.http.is_none()
        };
        self.match_each(call.matchers().iter().filter(plain), call, |resolver, matcher, call| {
            Some((resolver.holds(&matcher.conditions, call, 0)?, None))
        });
    }

    fn effect_matchers(
        &self,
        call: &Invoked<'a>,
        effect: Effect,
    ) -> impl Iterator<Item = &'a ArchivedMatcher> + use<'a> {
        let all = call.matchers().iter().chain(self.matchers(key::EFFECT_RULES));
        all.filter(move |matcher| matcher.conditions.effect.contains(&effect))
    }

    pub(crate) fn cares_about(&self, call: &Invoked<'a>, effect: Effect) -> bool {
        self.effect_matchers(call, effect).any(|matcher| self.is_on(matcher))
    }

    pub(crate) fn match_effect(&mut self, call: &mut Invoked<'a>, affected: &mut Affected<'a>) {
        let Affected { effect, path, word, named, .. } = *affected;
        let key = (call.name, call.arguments.bits, self.context.host as u8, effect as u8, path, word);
        if !self.spend(1) || self.findings.unremarkable.contains(&key) && !self.receives(path) {
            return;
        }
        let mut is_remarkable = false;
        self.match_each(self.effect_matchers(call, affected.effect), call, |resolver, matcher, call| {
            let conditions = &matcher.conditions;
            if !resolver.holds_for_path(conditions, affected) {
                return None;
            }
            is_remarkable = true;
            let taken = resolver.holds(conditions, call, 0)?;
            let (kind, worktrees) = resolver.kind(affected).clone();
            let (glob, receives) = (is_glob(named).then(|| named.into()), resolver.receives(path));
            Some((
                taken,
                Some(Target {
                    effect,
                    kind,
                    path: path.into(),
                    word: shown(word),
                    glob,
                    receives,
                    worktrees,
                }),
            ))
        });
        if !is_remarkable {
            self.findings.unremarkable.insert(key);
        }
    }

    /// Narrows free-text rules against a script's text or an invocation's line.
    pub(crate) fn match_text(&mut self, call: &mut Invoked<'a>, text: impl FnOnce() -> String) {
        if !self.database.header().is_some_and(|header| header.has_text_rules) {
            return;
        }
        let text = text();
        for matcher in self.matchers(key::TEXT_RULES) {
            let keywords = &matcher.conditions.keywords;
            if self.is_on(matcher)
                && (keywords.is_empty() || keywords.iter().any(|keyword| text.contains(keyword.as_str())))
                && matcher.conditions.text.as_ref().is_some_and(|pattern| pattern.may_be_found_in(&text))
            {
                self.report(&matcher.rule, call, 0, None, Some(text.clone()));
            }
        }
    }

    pub(crate) fn list_file(&mut self, path: &str) {
        let files = &mut self.findings.analysis.files;
        if !files.iter().any(|file| file == path) {
            files.push(path.into());
        }
    }

    /// Notes how parsing went. An unknown part explains a syntax error.
    pub(crate) fn note_parsed(&mut self, source: &str, recovered: bool, too_deep: bool) {
        self.findings.analysis.recovered |= recovered && is_known(source);
        if too_deep {
            self.refuse(Limit::Nesting);
        }
    }

    /// Gives up on the command, with a finding that names the limit.
    pub(crate) fn refuse(&mut self, limit: Limit) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.note_limit(limit);
        }
    }

    /// No config turns a limit off: the caller hears of it whether or not its rule is active.
    pub(crate) fn note_limit(&mut self, limit: Limit) {
        let mut call = self.pseudo_call("dcg:limit", limit.name());
        self.report(&format!("core.limits:{}", limit.name()), &mut call, 0, None, None);
    }

    fn report(
        &mut self,
        rule: &str,
        call: &mut Invoked<'a>,
        command_words: usize,
        target: Option<Target>,
        subject: Option<String>,
    ) {
        if self.findings.analysis.findings.len() >= FINDINGS && !self.stopped {
            return self.refuse(Limit::Work);
        }
        let (invocation, identity) = self.describe(call);
        let about = target.as_ref().map(|target| (&target.path, target.kind as u8));
        if self.findings.reported.insert(hash(&(rule, identity, about, &subject))) {
            self.findings.analysis.findings.push(Finding {
                rule: rule.into(),
                invocation,
                command_words,
                target,
                subject,
            });
        }
    }

    pub(crate) fn list_invocation(&mut self, call: &mut Invoked<'a>) {
        if self.request.invocations {
            let (invocation, identity) = self.describe(call);
            if self.findings.reported.insert(identity) {
                self.findings.analysis.invocations.push(invocation);
            }
        }
    }

    /// The invocation as callers see it, and a hash of what makes it differ from another.
    fn describe(&mut self, call: &mut Invoked<'a>) -> (Arc<Invocation>, u64) {
        if let Some(described) = &call.described {
            return described.clone();
        }
        let (context, arguments) = (self.context, &call.arguments);
        let words = |words: &[&str]| words.iter().map(|word| shown(word)).collect::<Vec<_>>();
        let steps = std::iter::successors(context.step, |step| step.before);
        let scripts = std::iter::successors(context.script, |script| script.caller);
        let mut chain: Vec<_> = steps
            .map(|step| step.label)
            .filter(|label| !std::ptr::eq(*label, context.text))
            .map(brief)
            .collect();
        chain.reverse();
        let mut environment: Vec<_> = (self.scope.exported())
            .map(|(name, choices)| {
                (name.into(), shown(if let [[value]] = choices { value } else { UNKNOWN_WORD }))
            })
            .collect();
        environment.sort();
        self.work += environment.len() + chain.len() + context.text.len() / 64;
        let [directory, started_in] = [".", call.started_in].map(|word| self.locate(word, true));
        let mut hops: Vec<_> =
            std::iter::successors(context.hop, |hop| hop.before).map(|hop| words(hop.words)).collect();
        hops.reverse();
        let invocation = Invocation {
            program: call.name.into(),
            argv: words(call.argv),
            leading: arguments.leading,
            options: (arguments.options.iter().enumerate())
                .map(|(index, given)| GivenOption {
                    names: alternatives(given.names).map(String::from).collect(),
                    value: given.value.map(shown),
                    is_switched_off: given.is_switched_off(),
                    is_leading: index < arguments.leading_options,
                })
                .collect(),
            operands: words(&arguments.operands),
            dashes_at: arguments.dashes_at,
            directory: is_known(directory).then(|| shown(directory)),
            started_in: is_known(started_in).then(|| shown(started_in)),
            environment,
            hops,
            host: context.host,
            shell: context.shell,
            text: shown(context.text),
            span: self.span(),
            word_spans: call.argv.iter().map(|word| self.word_span(word, self.request.command)).collect(),
            chain,
            file: context.script.map(|script| script.path.into()),
            files: scripts
                .filter(|script| !self.places().covers("installed", script.path))
                .map(|script| script.path.into())
                .collect(),
            line: self.line(),
            certain: !context.uncertain,
            index: call.index,
            command: context.command,
            premises: self.endings.list(context.premises),
            is_direct: context.host == Host::Local && context.text.starts_with(call.argv[0]),
            is_guess: context.is_guess,
            is_piped: context.is_piped,
            changes_before: self.disk.changes,
        };
        let Invocation { argv, directory, span, file, line, certain, changes_before, .. } = &invocation;
        let order = (*changes_before > 0, invocation.premises.len());
        let identity =
            hash(&(argv, directory, span, file, line, certain, order, context.host as u8, &invocation.hops));
        call.described.insert((Arc::new(invocation), identity)).clone()
    }

    /// For a command in a script, this is the typed command that leads to it.
    fn span(&self) -> std::ops::Range<usize> {
        let (context, command) = (&self.context, self.request.command);
        let span_of = |text| self.origins.span(text, context.typed, command);
        let own = context.script.is_none().then(|| span_of(context.text)).flatten();
        own.or_else(|| span_of(context.typed)).unwrap_or_default()
    }

    /// Where a word of the current command stands in `source`.
    fn word_span(&self, word: &str, source: &str) -> Option<std::ops::Range<usize>> {
        let (origins, command) = (self.origins, self.context.text);
        let is_elsewhere = self.context.shell == Language::Bash && origins.trace(word, command).is_none();
        if is_elsewhere { None } else { origins.span(word, command, source) }
    }

    fn line(&mut self) -> usize {
        let (source, text) = match self.context.script {
            Some(script) => (script.source, self.context.in_script),
            None => (self.request.command, self.context.typed),
        };
        let offset = offset_in(source, text).unwrap_or_default();
        let (_, from, line) = Some(self.findings.counted)
            .filter(|counted| std::ptr::eq(counted.0, source))
            .unwrap_or((source, 0, 1));
        let between =
            memchr::memchr_iter(b'\n', &source.as_bytes()[from.min(offset)..from.max(offset)]).count();
        let line = if offset < from { line - between } else { line + between };
        self.findings.counted = (source, offset, line);
        line
    }
}

/// The start of a step's text: a chain is for reading.
fn brief(label: &str) -> String {
    let line = label.lines().next().unwrap_or_default();
    match line.char_indices().nth(200) {
        None if line.len() == label.len() => shown(label),
        cut => shown(&line[..cut.map_or(line.len(), |(at, _)| at)]) + " …",
    }
}
