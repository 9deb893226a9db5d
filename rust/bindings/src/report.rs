//! Views of the core's report. A field becomes a Python value only when it is read.

use std::collections::HashMap;
use std::sync::Arc;

use dcg_core::cached_allow::Observation;
use dcg_core::eval::Learned;
use dcg_core::pack::keyword;
use dcg_core::{bytes, report};

use pyo3::prelude::*;

use crate::words::{PathPattern, Text, Word, texts, words};

/// Getters for a class: `name -> Type = |this| value;`. Other methods follow `and`.
macro_rules! getters {
    ($class:ident { $($name:ident -> $type:ty = |$this:ident| $value:expr;)* } $(and { $($methods:tt)* })?) => {
        #[pymethods]
        impl $class {$(
            #[getter]
            fn $name(&self) -> $type {
                let $this = self;
                $value
            }
        )* $($($methods)*)?}
    };
}
pub(crate) use getters;

#[pyclass(frozen, module = "dcg._core")]
pub struct Analysis {
    pub report: report::Analysis,
    pub command: Arc<str>,
    /// The facts about the disk that it rests on, for a hook call.
    pub observations: Vec<Observation>,
    pub learned: Vec<Learned>,
}

#[pyclass(frozen, module = "dcg._core")]
pub struct Reading(Learned, Arc<str>);

getters!(Reading {
    texts -> Vec<Text> = |this| texts(&this.0.texts(&this.1));
} and {
    fn store(&self) -> PyResult<()> {
        Ok(self.0.store()?)
    }
});

#[pyclass(frozen, module = "dcg._core")]
pub struct Finding(pub report::Finding, pub Arc<str>);

#[pyclass(frozen, module = "dcg._core")]
pub struct Invocation(Arc<report::Invocation>, Arc<str>);

#[pyclass(frozen, module = "dcg._core")]
pub struct Target(report::Target);

/// A span of bytes as Python indexes a string.
pub fn in_characters(text: &str, span: &std::ops::Range<usize>) -> (usize, usize) {
    let length = |start: &str| match bytes::from_text(start) {
        std::borrow::Cow::Borrowed(_) => start.chars().count(),
        found => found.utf8_chunks().map(|chunk| chunk.valid().chars().count() + chunk.invalid().len()).sum(),
    };
    [span.start, span.end].map(|at| length(&text[..at])).into()
}

getters!(Analysis {
    findings -> Vec<Finding> = |this| this.report.findings.iter().map(|found| Finding(found.clone(), this.command.clone())).collect();
    invocations -> Vec<Invocation> = |this| this.report.invocations.iter().map(|found| Invocation(found.clone(), this.command.clone())).collect();
    changes -> Vec<Finding> = |this| this.report.changes.iter().map(|found| Finding(found.clone(), this.command.clone())).collect();
    new_readings -> Vec<Reading> = |this| this.learned.iter().map(|one| Reading(one.clone(), this.command.clone())).collect();
    rests_on_target -> bool = |this| this.report.rests_on_target;
    recovered -> bool = |this| this.report.recovered;
    files -> Vec<Text> = |this| texts(&this.report.files);
    written -> HashMap<Word<'_>, Word<'_>> = |this| this.report.written.iter().map(|(path, text)| (Word(path), Word(text))).collect();
});

getters!(Finding {
    rule -> &str = |this| &this.0.rule;
    invocation -> Invocation = |this| Invocation(this.0.invocation.clone(), this.1.clone());
    operands -> Vec<Word<'_>> = |this| words(&this.0.invocation.operands[this.0.command_words..]);
    target -> Option<Target> = |this| this.0.target.clone().map(Target);
    subject -> Option<Text> = |this| this.0.subject.clone().map(Text);
    prose -> Vec<(usize, usize)> = |this| this.0.prose.iter().map(|span| in_characters(this.0.subject.as_deref().unwrap_or_default(), span)).collect();
});

fn as_pair(option: &report::GivenOption) -> (&[String], Option<Word<'_>>) {
    (&option.names, option.value.as_deref().map(Word))
}

type Leg<'a> = (&'a str, String, Option<String>, Vec<(&'a str, &'a str, Option<Word<'a>>)>);

fn as_tuple(leg: &report::Leg) -> Leg<'_> {
    let choices =
        leg.choices.iter().map(|(name, source, value)| (&**name, &**source, value.as_deref().map(Word)));
    (&leg.program, keyword(leg.host), leg.throwaway.map(keyword), choices.collect())
}

getters!(Invocation {
    program -> &str = |this| &this.0.program;
    argv -> Vec<Word<'_>> = |this| words(&this.0.argv);
    leading -> Vec<Word<'_>> = |this| words(&this.0.argv[1..=this.0.leading]);
    options -> Vec<(&[String], Option<Word<'_>>)> = |this| this.0.options.iter().map(as_pair).collect();
    leading_options -> Vec<(&[String], Option<Word<'_>>)> = |this| this.0.options.iter().filter(|option| option.is_leading).map(as_pair).collect();
    operands -> Vec<Word<'_>> = |this| words(&this.0.operands);
    dashes_at -> Option<usize> = |this| this.0.dashes_at;
    directory -> Option<Word<'_>> = |this| this.0.directory.as_deref().map(Word);
    started_in -> Option<Word<'_>> = |this| this.0.started_in.as_deref().map(Word);
    environment -> HashMap<&str, Word<'_>> = |this| this.0.environment.iter().map(|(name, value)| (&**name, Word(value))).collect();
    shell_variables -> &[String] = |this| &this.0.shell_variables;
    follows_unset -> bool = |this| this.0.follows_unset;
    roles -> Vec<String> = |this| this.0.roles.iter().map(keyword).collect();
    host -> String = |this| keyword(this.0.host);
    hops -> Vec<Vec<Word<'_>>> = |this| this.0.hops.iter().map(|hop| words(hop)).collect();
    target_parts -> Vec<(&str, Word<'_>)> = |this| this.0.target_parts.iter().map(|(name, value)| (&**name, Word(value))).collect();
    route -> Vec<Leg<'_>> = |this| this.0.route.iter().map(as_tuple).collect();
    retargets -> Vec<(&str, Word<'_>)> = |this| this.0.retargets.iter().map(|(name, text)| (&**name, Word(text))).collect();
    client -> Option<(Option<Word<'_>>, Vec<Word<'_>>)> = |this| this.0.client.as_ref().map(|(text, argv)| (text.as_deref().map(Word), words(argv)));
    shell -> String = |this| keyword(this.0.shell);
    text -> Word<'_> = |this| Word(&this.0.text);
    span -> (usize, usize) = |this| in_characters(&this.1, &this.0.span);
    word_spans -> Vec<Option<(usize, usize)>> = |this| this.0.word_spans.iter().map(|span| Some(in_characters(&this.1, span.as_ref()?))).collect();
    chain -> Vec<Word<'_>> = |this| words(&this.0.chain);
    file -> Option<Word<'_>> = |this| this.0.file.as_deref().map(Word);
    files -> Vec<Word<'_>> = |this| words(&this.0.files);
    line -> usize = |this| this.0.line;
    certain -> bool = |this| this.0.certain;
    index -> usize = |this| this.0.index;
    is_direct -> bool = |this| this.0.is_direct;
    is_guess -> bool = |this| this.0.is_guess;
    is_called_with_arguments -> bool = |this| this.0.is_called_with_arguments;
    is_piped -> bool = |this| this.0.is_piped;
    after_change -> bool = |this| this.0.changes_before > 0;
    changes_before -> usize = |this| this.0.changes_before;
} and {
    #[pyo3(signature = (*names))]
    fn has(&self, names: Vec<String>) -> bool {
        let last = |name| self.0.options.iter().rfind(|option| option.is_named(name));
        names.chunks(1).filter_map(last).any(|option| !option.is_switched_off)
    }

    #[pyo3(signature = (*names))]
    fn values(&self, names: Vec<String>) -> Vec<Word<'_>> {
        let given = self.0.options.iter().filter(|option| option.is_named(&names) && !option.is_switched_off);
        given.map(|option| Word(option.value.as_deref().unwrap_or_default())).collect()
    }

    #[pyo3(signature = (*names))]
    fn value(&self, names: Vec<String>) -> Option<Word<'_>> {
        self.values(names).pop()
    }

    fn as_finding(&self) -> Finding {
        let (rule, invocation, prose) = (String::new(), self.0.clone(), Vec::new());
        let finding = report::Finding { rule, invocation, command_words: 0, target: None, subject: None, prose };
        Finding(finding, self.1.clone())
    }

    fn needs_success_of(&self, earlier: &Invocation) -> bool {
        self.0.premises.contains(&(earlier.0.command, true))
    }

    fn needs_failure_of(&self, earlier: &Invocation) -> bool {
        self.0.premises.contains(&(earlier.0.command, false))
    }
});

impl Target {
    fn pattern_of(&self, path: &str) -> PathPattern {
        PathPattern { path: path.into(), any_case: self.0.any_case, skips_links: self.0.skips_links }
    }
}

getters!(Target {
    effect -> String = |this| keyword(this.0.effect);
    kind -> String = |this| keyword(this.0.kind);
    path -> Word<'_> = |this| Word(&this.0.path);
    word -> Word<'_> = |this| Word(&this.0.word);
    pattern -> PathPattern = |this| this.pattern_of(&this.0.path);
    glob -> Option<PathPattern> = |this| this.0.glob.as_ref().map(|glob| this.pattern_of(glob));
    is_glob -> bool = |this| dcg_core::word::Word::new(&this.0.path).is_glob();
    receives -> bool = |this| this.0.receives;
    is_hidden -> bool = |this| this.0.is_hidden;
    worktrees -> Vec<Word<'_>> = |this| words(&this.0.worktrees);
});
