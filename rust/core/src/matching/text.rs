//! Narrows the free-text rules to those that may match. The caller runs their full patterns.

use std::collections::VecDeque;

use super::Matcher;
use crate::database::entries::key;
use crate::pack::Builtin;
use crate::text::offset_in;
use crate::word::{Word, shown};
use crate::world::Invoked;

impl<'a> Matcher<'_, 'a> {
    /// Tries them on a shell's whole `code`, or else on the call's words.
    pub fn match_text(&mut self, call: &mut Invoked<'a>, code: Option<&'a str>) {
        if !self.world.header.is_some_and(|header| header.has_text_rules) {
            return;
        }
        let text = code.map_or_else(|| shown(&Word::texts(call.argv).join(" ")), shown);
        for rule in self.matchers(key::TEXT_RULES) {
            let keywords = &rule.conditions.keywords;
            if rule.active
                && (keywords.is_empty() || keywords.iter().any(|keyword| text.contains(keyword.as_str())))
                && rule.conditions.text.as_ref().is_some_and(|pattern| pattern.may_be_found_in(&text))
                && let Some(finding) = self.report(&rule.rule, call, 0, None, Some(text.clone()))
            {
                match code {
                    Some(code) => self.reporter.code_findings.push((finding, code)),
                    None => self.mark_prose(finding, call),
                }
            }
        }
    }

    /// Marks the call's prose in its own finding, and in the same rule's findings on the code around it.
    fn mark_prose(&mut self, finding: usize, call: &Invoked<'a>) {
        let (prose, mut marks, mut start) = (self.prose(call), Vec::new(), 0);
        // A variable's one value may be given twice, and be prose only once.
        let mut unplaced = VecDeque::from(prose.clone());
        for word in call.argv {
            let end = start + shown(word).len();
            let at = unplaced.iter().position(|part| offset_in(word, part).is_some());
            let part = at.and_then(|at| unplaced.remove(at));
            marks.extend(part.map(|part| (finding, end - shown(part).len()..end)));
            start = end + 1;
        }
        let (origins, findings) = (self.world.origins, self.reporter.findings());
        let of_this_rule = |(other, _): &&(usize, &str)| findings[*other].rule == findings[finding].rule;
        for &(other, code) in self.reporter.code_findings.iter().filter(of_this_rule) {
            let Some(command) = origins.span(self.world.context.text, code, code) else { continue };
            for part in &prose {
                // A word that is not as it was written may hold a substitution, which is no prose.
                let span = origins.span(part, &code[command.clone()], code);
                marks.extend(span.filter(|span| code[span.clone()] == **part).map(|span| (other, span)));
            }
        }
        marks.into_iter().for_each(|(finding, span)| self.reporter.mark_prose(finding, span));
    }

    /// The words that are only printed, searched for, or kept as a message.
    fn prose(&mut self, call: &Invoked<'a>) -> Vec<&'a Word> {
        let for_any =
            self.world.database.program(key::ANY_PROGRAM).into_iter().flat_map(|any| any.grammars.iter());
        let mut words = Vec::new();
        for (grammar, taken) in call.arguments.grammars.iter().copied().chain(for_any.map(|any| (any, 0))) {
            // What is printed into a pipe may be a query or a command to whatever reads it.
            let prints = matches!(grammar.builtin.as_ref(), Some(Builtin::Echo | Builtin::Printf));
            if !(prints && self.world.context.is_piped) {
                words.extend(self.select(&grammar.prose, call, taken));
            }
        }
        // The word after an option that is not declared may be an operand.
        words.retain(|word| {
            call.arguments.options.iter().flat_map(|given| given.next).all(|next| !std::ptr::eq(next, *word))
        });
        words
    }
}
