//! Control flow. Where a condition cannot be decided, every branch is followed and their states are merged.

use super::binding::Arg;
use super::value::{Input, NULL, Output, UNKNOWN_VALUE, all_items, items, truth};
use super::{Block, PowerShell};
use crate::parse::powershell::{Leave, Node, Nodes};
use crate::word::Word;
use crate::world::{Changes, Choices, Implied, Nesting, UNKNOWN_CHOICE, Value, distinct};

/// How often a block is followed into itself.
const RECURSION: usize = 2;

pub struct Branch<'a> {
    output: Choices<'a>,
    left: Option<Leave>,
    changes: Changes<'a>,
}

fn decided(choices: Choices) -> Option<bool> {
    let first = truth(choices.first()?)?;
    choices.iter().all(|value| truth(value) == Some(first)).then_some(first)
}

impl<'a> PowerShell<'_, 'a> {
    pub fn body(&mut self, statements: Nodes<'a>) -> Choices<'a> {
        self.nested(|shell| shell.statements(statements))
    }

    fn statements(&mut self, statements: Nodes<'a>) -> Choices<'a> {
        let mut output = Output::new();
        // What follows a statement that may leave the list may not happen.
        let mut skippable = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            if self.state.left.is_some() {
                self.never(&statements[index..]);
                break;
            }
            let exits = self.state.exits;
            output.add(self.value(statement));
            skippable.extend((self.state.exits > exits).then(|| self.world.scope.mark()));
        }
        for mark in skippable.into_iter().rev() {
            if self.world.spend(self.world.scope.journal_length(mark) / 4) {
                self.world.scope.weaken(mark);
            }
        }
        output.finish(self)
    }

    fn never(&mut self, statements: Nodes<'a>) {
        let left = self.state.left;
        self.dead_code(|shell| {
            for statement in statements.chunks(1) {
                shell.state.left = None;
                shell.body(statement);
            }
        });
        self.state.left = left;
    }

    pub fn branch(&mut self, uncertain: bool, work: impl FnOnce(&mut Self) -> Choices<'a>) -> Branch<'a> {
        let (output, changes) = self.explore(uncertain, work);
        Branch { output, left: self.state.left.take(), changes }
    }

    /// Continues after branches of which one has run.
    pub fn join(&mut self, mut branches: Vec<Branch<'a>>) -> Choices<'a> {
        if branches.iter().any(|branch| branch.left != Some(Leave::Script)) {
            branches.retain(|branch| branch.left != Some(Leave::Script));
        }
        let left = branches.first().and_then(|branch| branch.left);
        self.state.left = left.filter(|_| branches.iter().all(|branch| branch.left == left));
        let output = distinct(self.world.arena, branches.iter().flat_map(|branch| branch.output).copied());
        let changes: Vec<_> = branches.into_iter().map(|branch| branch.changes).collect();
        self.world.scope.merge(&changes);
        output
    }

    pub fn maybe(&mut self, uncertain: bool, work: impl FnOnce(&mut Self) -> Choices<'a>) -> Choices<'a> {
        let branches = vec![self.branch(uncertain, work), self.branch(false, |_| NULL)];
        self.join(branches)
    }

    /// Runs `work` for each of several possibilities, of which one is real.
    pub fn for_any<T>(
        &mut self,
        ways: &[T],
        mut work: impl FnMut(&mut Self, &T) -> Choices<'a>,
    ) -> Choices<'a> {
        if let [only] = ways {
            return work(self, only);
        }
        let branches = ways.iter().map(|way| self.branch(false, |shell| work(shell, way))).collect();
        self.join(branches)
    }

    pub fn control(&mut self, node: &'a Node<'a>) -> Choices<'a> {
        match *node {
            Node::If { branches, otherwise } => self.conditional(branches, otherwise),
            Node::Loop { header, body } => self.repeat(true, |shell| {
                shell.body(header);
                shell.body(body)
            }),
            Node::ForEach { variable, items, body } => {
                let items = self.body(std::slice::from_ref(items));
                self.for_each(items, |shell, item| {
                    shell.set_variable(variable, item);
                    shell.body(body)
                })
            }
            Node::Switch { subject, cases } => {
                let subjects = self.value(subject);
                self.for_each(subjects, |shell, subject| {
                    shell.with_current(subject, |shell| shell.switch(subject[0], cases))
                })
            }
            Node::Try { body, handlers, finally } => self.attempt(body, handlers, finally),
            Node::Deferred(body) => {
                self.maybe(true, |shell| shell.in_new_scope(|shell| shell.body(body)));
                NULL
            }
            Node::Stage { body, .. } => self.body(body),
            Node::Chain(first, rest) => self.chain(first, rest),
            Node::Leave(kind, value) => {
                let value = self.body(std::slice::from_ref(value));
                self.state.exits += usize::from(kind != Leave::Script);
                self.state.left = Some(kind);
                if kind == Leave::Return { value } else { NULL }
            }
            _ => NULL,
        }
    }

    fn conditional(&mut self, arms: &'a [(Node<'a>, Nodes<'a>)], otherwise: Nodes<'a>) -> Choices<'a> {
        let mut taken = Vec::new();
        let mut is_decided = false;
        for (condition, body) in arms {
            if is_decided {
                self.never(std::slice::from_ref(condition));
            }
            match if is_decided { Some(false) } else { decided(self.nested(|shell| shell.value(condition))) }
            {
                Some(false) => self.never(body),
                holds => {
                    is_decided = holds.is_some();
                    taken.push(self.branch(!is_decided || !taken.is_empty(), |shell| shell.body(body)));
                }
            }
        }
        if is_decided {
            self.never(otherwise);
        } else {
            taken.push(self.branch(!taken.is_empty(), |shell| shell.body(otherwise)));
        }
        self.join(taken)
    }

    /// A case is sure to run if it is the subject's very text, and is ruled out if no way of matching fits.
    fn switch(&mut self, subject: Value<'a>, cases: &'a [(Node<'a>, Nodes<'a>)]) -> Choices<'a> {
        let subject = self.as_text(subject).to_lowercase();
        let (mut output, mut has_matched) = (Output::new(), false);
        for (pattern, body) in cases {
            let is_default = matches!(pattern, Node::Bare(word) if word.eq_ignore_ascii_case("default"));
            let pattern = self.value(pattern).concat();
            self.run_blocks_in(&pattern);
            let pattern = pattern.concat().to_lowercase();
            let is_plain =
                Word::new(&subject).is_literal() && pattern.chars().all(|c| c.is_alphanumeric() || c == '-');
            if is_default && has_matched || !is_default && is_plain && !subject.contains(&pattern) {
                self.never(body);
            } else if is_plain && pattern == subject {
                has_matched = true;
                output.add(self.body(body));
                self.state.left.take_if(|left| *left == Leave::Loop);
            } else {
                output.add(self.maybe(true, |shell| shell.body(body)));
            }
        }
        output.finish(self)
    }

    fn attempt(&mut self, body: Nodes<'a>, handlers: &'a [Nodes<'a>], finally: Nodes<'a>) -> Choices<'a> {
        let mut branches = vec![self.branch(false, |shell| shell.body(body))];
        for handler in handlers {
            let so_far = [branches[0].changes.clone(), Changes::default()];
            branches.push(self.branch(true, |shell| {
                shell.world.scope.merge(&so_far);
                shell.with_current(UNKNOWN_CHOICE, |shell| shell.body(handler))
            }));
        }
        let mut output = Output::new();
        output.add(self.join(branches));
        let left = self.state.left.take();
        output.add(self.body(finally));
        self.state.left = self.state.left.or(left);
        output.finish(self)
    }

    /// All that follows `&&` sees the changes before it. Afterwards, any of them may not have happened.
    fn chain(&mut self, first: &'a Node<'a>, rest: &'a [(bool, Node<'a>)]) -> Choices<'a> {
        let (start, mut output) = (self.world.scope.mark(), Output::new());
        let pipelines =
            std::iter::once((true, first)).chain(rest.iter().map(|(and, pipeline)| (*and, pipeline)));
        let (outer, mut implied) = (self.world.context.premises, self.world.note_ending(None));
        for (index, (after_success, pipeline)) in pipelines.enumerate() {
            self.world.context.premises = implied.after(after_success);
            let command = matches!(pipeline, Node::Command(_)).then(|| self.world.endings.next_command());
            self.state.must_succeed =
                rest.get(index).is_some_and(|(and, _)| *and) && matches!(pipeline, Node::Command(_));
            if after_success {
                output.add(self.value(pipeline));
            } else {
                self.world.spend(self.world.scope.journal_length(start));
                self.world.scope.weaken(start);
                output.add(self.maybe(true, |shell| shell.value(pipeline)));
            }
            let ended = self.world.note_ending(command);
            implied = if index == 0 { ended } else { Implied::joined(after_success, ended, outer) };
        }
        self.world.context.premises = outer;
        self.state.left = None;
        self.world.scope.weaken(start);
        output.finish(self)
    }

    fn repeat(&mut self, uncertain: bool, mut body: impl FnMut(&mut Self) -> Choices<'a>) -> Choices<'a> {
        let mut output = Vec::new();
        self.repeatedly(|shell| {
            shell.within(|shell| {
                shell.world.context.uncertain |= uncertain;
                output.extend(all_items(body(shell)));
            });
            shell.state.left = None;
        });
        output.dedup();
        let output = self.list(&output);
        self.certainly(output)
    }

    pub fn for_each(
        &mut self,
        lists: Choices<'a>,
        mut body: impl FnMut(&mut Self, Choices<'a>) -> Choices<'a>,
    ) -> Choices<'a> {
        self.for_any(lists, |shell, list| {
            let (mut output, exits) = (Output::new(), shell.state.exits);
            // Typed text is judged even where there is nothing to run it for.
            let is_idle = items(list).is_empty() && shell.world.context.script.is_none();
            for &item in if is_idle { UNKNOWN_VALUE } else { items(list) } {
                let is_last = shell.world.budget.is_low();
                let item =
                    shell.world.choice(if item == Word::UNKNOWN || is_last { Word::NONEMPTY } else { item });
                output.add(match () {
                    // A glob or an unknown word stands for any number of items.
                    () if !item[0][0].is_literal() => shell.repeat(false, |shell| body(shell, item)),
                    () if shell.state.exits > exits => shell.maybe(false, |shell| body(shell, item)),
                    () => body(shell, item),
                });
                shell.state.left = None;
                if is_last {
                    break;
                }
            }
            output.finish(shell)
        })
    }

    /// Runs a block in a scope of its own.
    pub fn call(&mut self, block: Block<'a>, words: &[Arg<'a>], input: Input<'a>) -> Choices<'a> {
        self.in_new_scope(|shell| shell.run_block(block, words, input))
    }

    /// Runs a block in the current scope, with arguments and piped input.
    pub fn run_block(&mut self, block: Block<'a>, words: &[Arg<'a>], input: Input<'a>) -> Choices<'a> {
        self.bind_parameters(block.code.body, words, input);
        self.world.context.note_function_call(!words.is_empty());
        if let Some(input) = input {
            self.set_variable("input", self.certainly(input));
        }
        let has_stages =
            block.code.body.iter().any(|statement| matches!(statement, Node::Stage { each: true, .. }));
        let Some(input) = input.filter(|_| has_stages) else { return self.enter(block, block.code.body) };
        let mut output = Output::new();
        for statement in block.code.body {
            let is_for_each = matches!(statement, Node::Stage { each: true, .. });
            output.add(self.stage(block, std::slice::from_ref(statement), is_for_each.then_some(input)));
        }
        output.finish(self)
    }

    /// Runs statements of a block once, or for each item of `input`.
    pub fn stage(&mut self, block: Block<'a>, statements: Nodes<'a>, input: Input<'a>) -> Choices<'a> {
        let run = |shell: &mut Self| shell.enter(block, statements);
        let Some(input) = input else { return run(self) };
        self.for_each(self.certainly(input), |shell, item| shell.with_current(item, run))
    }

    /// Runs statements of a block, which `return` leaves.
    pub fn enter(&mut self, block: Block<'a>, statements: Nodes<'a>) -> Choices<'a> {
        if self.state.running.iter().filter(|&&other| std::ptr::eq(other, block.code)).count() >= RECURSION {
            return UNKNOWN_CHOICE;
        }
        self.state.running.push(block.code);
        self.state.uncalled.retain(|other| !std::ptr::eq(other.code, block.code));
        let exits = self.state.exits;
        let output = self.within(|shell| {
            shell.world.context.script = block.script;
            shell.body(statements)
        });
        self.state.running.pop();
        self.state.exits = exits;
        self.state.left.take_if(|left| *left != Leave::Script);
        output
    }

    /// Whatever is handed a script block may run it, at any time and on anything.
    pub fn run_blocks_in(&mut self, objects: &[&'a Word]) {
        for object in objects {
            if let Some(block) = self.block(&[object]) {
                let run = |shell: &mut Self| shell.enter(block, block.code.body);
                self.maybe(false, |shell| shell.with_current(UNKNOWN_CHOICE, run));
            }
        }
    }
}
