//! Builds the report. It sees each call through a [`Site`], and can change nothing about the command.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::files::hash;
use crate::pack::{Host, Shell};
use crate::pattern::alternatives;
use crate::report::{Analysis, Described, Finding, GivenOption, Invocation, Leg, Target};
use crate::text::offset_in;
use crate::word::{Word, shown};
use crate::world::{Context, Invoked, Site};

#[derive(Default)]
pub struct Reporter<'a> {
    analysis: Analysis,
    /// Loops and branches reach the same thing more than once.
    reported: FxHashSet<u64>,
    /// The index of each finding whose subject is a shell's whole code, with that code.
    pub code_findings: Vec<(usize, &'a str)>,
    /// The text last counted in, with an offset and its line, so that counting lines stays linear.
    counted: (&'a str, usize, usize),
}

impl<'a> Reporter<'a> {
    pub fn findings(&self) -> &[Finding] {
        &self.analysis.findings
    }

    pub fn changes(&self) -> &[Finding] {
        &self.analysis.changes
    }

    pub fn finish(self) -> Analysis {
        self.analysis
    }

    pub fn report(
        &mut self,
        rule: &str,
        (invocation, identity): Described,
        command_words: usize,
        target: Option<Target>,
        subject: Option<String>,
    ) -> Option<usize> {
        let about = target.as_ref().map(|target| (&target.path, target.kind as u8));
        let findings = &mut self.analysis.findings;
        self.reported.insert(hash(&(rule, identity, about, &subject))).then(|| {
            let (rule, prose) = (rule.into(), Vec::new());
            findings.push(Finding { rule, invocation, command_words, target, subject, prose });
            findings.len() - 1
        })
    }

    pub fn mark_prose(&mut self, finding: usize, span: std::ops::Range<usize>) {
        self.analysis.findings[finding].prose.push(span);
    }

    /// A limit is reported even if its rule is switched off.
    pub fn report_limits(&mut self, limits: &mut Vec<(Invoked<'a>, Site<'a>)>) {
        for (call, site) in limits.drain(..) {
            let described = self.describe(&call, site);
            self.report(&["core.limits:", call.argv[1]].concat(), described, 0, None, None);
        }
    }

    pub fn list(&mut self, (invocation, identity): Described) {
        if self.reported.insert(identity) {
            self.analysis.invocations.push(invocation);
        }
    }

    pub fn list_change(&mut self, (invocation, identity): Described, target: Target) {
        if self.reported.insert(hash(&(identity, &target.path, target.effect as u8))) {
            let (rule, target, prose) = (String::new(), Some(target), Vec::new());
            self.analysis.changes.push(Finding {
                rule,
                invocation,
                command_words: 0,
                target,
                subject: None,
                prose,
            });
        }
    }

    pub fn describe(&mut self, call: &Invoked<'a>, site: Site<'a>) -> Described {
        let (&Site { context, directory, started_in, .. }, arguments) = (&site, &call.arguments);
        let words = |words: &[&Word]| words.iter().map(|word| shown(word)).collect::<Vec<_>>();
        let scripts = std::iter::successors(context.script, |script| script.caller);
        let mut chain: Vec<_> =
            context.steps().filter(|label| !std::ptr::eq(*label, context.text)).map(brief).collect();
        chain.reverse();
        let mut environment: Vec<_> =
            site.environment.iter().map(|&(name, value)| (name.into(), shown(value))).collect();
        environment.sort();

        let invocation = Invocation {
            program: call.name.into(),
            argv: words(call.argv),
            leading: arguments.leading,
            options: (arguments.options.iter().enumerate())
                .map(|(index, given)| GivenOption {
                    names: alternatives(given.names).map(String::from).collect(),
                    value: given.value.map(|value| shown(value)),
                    is_switched_off: given.is_switched_off(),
                    is_leading: index < arguments.leading_options,
                })
                .collect(),
            operands: words(&arguments.operands),
            dashes_at: arguments.dashes_at,
            directory: directory.is_literal().then(|| shown(directory)),
            started_in: started_in.is_literal().then(|| shown(started_in)),
            environment,
            shell_variables: site.shell_variables.iter().map(|&name| name.into()).collect(),
            follows_unset: site.follows_unset,
            roles: call.roles().collect(),
            hops: context.hops.iter().map(|hop| words(hop)).collect(),
            target_parts: site
                .target_parts
                .iter()
                .map(|&(name, value)| (name.into(), shown(value)))
                .collect(),
            route: (site.route.iter())
                .map(|leg| Leg {
                    program: shown(leg.program),
                    host: leg.host,
                    throwaway: leg.throwaway,
                    choices: (leg.choices.iter())
                        .map(|it| (it.name.into(), [it.sign, it.source].concat(), it.value.map(shown)))
                        .collect(),
                })
                .collect(),
            retargets: site.retargets.iter().map(|&(name, text)| (name.into(), shown(text))).collect(),
            client: context.client.map(|client| (client.text.map(shown), words(client.direct_argv))),
            host: context.host,
            shell: context.shell,
            text: shown(context.text),
            span: site.span(),
            word_spans: call.argv.iter().map(|word| site.word_span(word)).collect(),
            chain,
            file: context.script.map(|script| script.path.into()),
            files: scripts
                .filter(|script| !site.places.covers("installed", script.path))
                .map(|script| script.path.into())
                .collect(),
            line: self.line(&context, site.command),
            certain: !context.uncertain,
            index: call.index,
            command: context.command,
            premises: site.premises.clone(),
            is_direct: context.host == Host::Local && context.text.starts_with(call.argv[0].as_str()),
            is_guess: context.is_guess,
            is_called_with_arguments: context.is_called_with_arguments,
            is_piped: context.is_piped,
            changes_before: site.changes_before,
        };
        let Invocation { argv, directory, span, file, line, certain, changes_before, .. } = &invocation;
        let order = (*changes_before > 0, invocation.premises.len());
        let place = (&invocation.hops, &invocation.target_parts, &invocation.environment);
        let identity = hash(&(argv, directory, span, file, line, certain, order, context.host as u8, place));
        (Arc::new(invocation), identity)
    }

    fn line(&mut self, context: &Context<'a>, command: &'a str) -> usize {
        let (source, text) = match context.script {
            Some(script) => (script.source, context.in_script),
            None => (command, context.typed),
        };
        let offset = offset_in(source, text).unwrap_or_default();
        let (_, from, line) =
            Some(self.counted).filter(|counted| std::ptr::eq(counted.0, source)).unwrap_or((source, 0, 1));
        let between = source.as_bytes()[from.min(offset)..from.max(offset)]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        let line = if offset < from { line - between } else { line + between };
        self.counted = (source, offset, line);
        line
    }
}

impl Site<'_> {
    /// For a command in a script, this is the typed command that leads to it.
    fn span(&self) -> std::ops::Range<usize> {
        let (context, command) = (&self.context, self.command);
        let span_of = |text| self.origins.span(text, context.typed, command);
        let own = context.script.is_none().then(|| span_of(context.text)).flatten();
        own.or_else(|| span_of(context.typed)).unwrap_or_default()
    }

    /// Where a word of the current command stands in the typed one.
    fn word_span(&self, word: &str) -> Option<std::ops::Range<usize>> {
        let (origins, command) = (self.origins, self.context.text);
        let is_elsewhere = self.context.shell == Shell::Bash && origins.trace(word, command).is_none();
        if is_elsewhere { None } else { origins.span(word, command, self.command) }
    }
}

/// The first line of a step's text, cut to a length that a person will read.
fn brief(label: &str) -> String {
    let line = label.lines().next().unwrap_or_default();
    match line.char_indices().nth(200) {
        None if line.len() == label.len() => shown(label),
        cut => shown(&line[..cut.map_or(line.len(), |(at, _)| at)]) + " …",
    }
}
