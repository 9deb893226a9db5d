//! Control flow. Where a condition cannot be decided, every branch is followed and their states are merged.

use super::{Bash, Flow, Frame};
use crate::parse::bash::tree::{Arm, Connector, Kind, List, Part, Parts, Statement};
use crate::word::{Word, Words};
use crate::world::{Bodies, Changes, Implied, Mark, Nesting, Outcome, Space, UNKNOWN_CHOICE};

/// How often a function is followed into itself.
const RECURSION: usize = 2;

pub(super) type Branch<'a> = (Flow, Changes<'a>);

impl<'a> Bash<'_, 'a> {
    pub fn list(&mut self, list: List<'a>) -> Flow {
        let (mut flow, outer) = (Flow::default(), self.world.context.premises);
        self.world.note_ending(None);
        for (index, statement) in list.iter().enumerate() {
            flow = self.statement(statement);
            if flow.leaves {
                self.never(|shell| {
                    list[index + 1..].iter().for_each(|statement| _ = shell.statement(statement))
                });
                break;
            }
        }
        self.world.context.premises = outer;
        flow
    }

    fn never<T>(&mut self, work: impl FnOnce(&mut Self) -> T) {
        let frames = std::mem::take(&mut self.frames);
        self.dead_code(|shell| shell.capture(work));
        self.frames = frames;
    }

    /// Code that may or may not run, and so may or may not print.
    pub fn branch(&mut self, uncertain: bool, work: impl FnOnce(&mut Self) -> Flow) -> Branch<'a> {
        let printed = self.world.printed();
        let branch = self.explore(uncertain, work);
        self.world.insert_unknown(printed);
        branch
    }

    /// Continues after branches of which one has run.
    pub fn join(&mut self, branches: Vec<Branch<'a>>) -> Flow {
        let tentative = branches.iter().any(|(flow, _)| flow.tentative);
        let all_succeed = branches.iter().all(|(flow, _)| flow.leaves || flow.outcome == Outcome::Succeeds);
        let staying: Vec<_> =
            branches.into_iter().filter(|(flow, _)| !flow.leaves).map(|(_, changes)| changes).collect();
        self.world.scope.merge(&staying);
        Flow {
            outcome: if all_succeed { Outcome::Succeeds } else { Outcome::Likely },
            leaves: staying.is_empty(),
            tentative,
        }
    }

    fn statement(&mut self, statement: &'a Statement<'a>) -> Flow {
        if !statement.background {
            return self.and_or(statement);
        }
        // What comes later runs beside it.
        self.world.changes += 1;
        self.subshell(|shell| shell.and_or(statement));
        self.world.note_ending(None);
        Flow::default()
    }

    /// `open` marks where changes began that hold only if everything since has succeeded.
    fn and_or(&mut self, statement: &'a Statement<'a>) -> Flow {
        let start = self.world.scope.mark();
        let mut flow = self.pipeline(&statement.first);
        let (outer, mut implied) = (self.world.context.premises, self.world.endings.last);
        let mut lasting = outer;
        let mut open =
            (flow.tentative && !(statement.rest.is_empty() && self.has_option("errexit"))).then_some(start);
        let was_uncertain = self.world.context.uncertain;
        for (connector, pipeline) in statement.rest {
            let (before, is_and, mut left) = (self.world.scope.mark(), *connector == Connector::And, false);
            self.world.context.premises = implied.after(is_and);
            self.world.note_ending(None);
            match (connector, flow.outcome) {
                _ if flow.leaves => self.never(|shell| shell.pipeline(pipeline)),
                (Connector::And, Outcome::Fails) | (Connector::Or, Outcome::Succeeds) => {
                    self.never(|shell| shell.pipeline(pipeline))
                }
                (Connector::And, Outcome::Succeeds) => {
                    flow = self.pipeline(pipeline);
                    open = open.or(flow.tentative.then_some(before));
                }
                (Connector::And, so_far) => {
                    self.world.context.uncertain |= so_far == Outcome::Undecided;
                    if so_far == Outcome::Undecided {
                        self.world.emit_unknown();
                    }
                    let (next, since) = (self.pipeline(pipeline), *open.get_or_insert(before));
                    flow.outcome = if next.outcome == Outcome::Succeeds { so_far } else { next.outcome };
                    left = next.leaves;
                    if left {
                        self.world.scope.undo(before);
                        self.world.scope.weaken(since);
                        (open, flow.outcome) = (None, Outcome::Fails);
                    }
                }
                (Connector::Or, so_far) => {
                    let since = open.take().unwrap_or(before);
                    let succeeded = (Flow::default(), self.world.scope.changes(since));
                    self.world.scope.weaken(since);
                    let weakened = self.world.scope.take(since);
                    self.world.context.uncertain = was_uncertain;
                    let failed = self.branch(true, |shell| {
                        shell.world.scope.merge(&[weakened]);
                        shell.pipeline(pipeline)
                    });
                    let last = failed.0;
                    left = last.leaves;
                    let is_only_way = so_far == Outcome::Fails && !left;
                    self.join(if is_only_way { vec![failed] } else { vec![succeeded, failed] });
                    open = last.tentative.then_some(since);
                    flow.outcome = match last.outcome {
                        _ if last.leaves => Outcome::Succeeds,
                        Outcome::Fails => so_far,
                        outcome => outcome,
                    };
                }
            }
            // After `a || exit`, whatever runs has seen `a` succeed.
            if left {
                lasting = implied.after(!is_and);
            }
            implied = Implied::joined(is_and, self.world.endings.last, lasting);
        }
        (self.world.context.premises, self.world.endings.last) = (lasting, implied);
        match open {
            Some(open) if flow.outcome == Outcome::Likely && !self.world.context.uncertain => {
                self.allow_for_failure(open)
            }
            Some(open) => _ = self.world.scope.weaken(open),
            None => {}
        }
        self.world.context.uncertain = was_uncertain;
        Flow { tentative: false, ..flow }
    }

    /// After `make && d=/tmp/x`, `d` is that or empty, not unknown: a command rarely inherits what it sets.
    fn allow_for_failure(&mut self, since: Mark) {
        let succeeded = self.world.scope.take(since);
        for &(space, name) in succeeded.keys() {
            if space == Space::Variable
                && self.world.scope.get(space, name).is_none()
                && self.variable(name) == UNKNOWN_CHOICE
            {
                self.world.scope.set_text(space, name, "", false);
            }
        }
        let failed = self.world.scope.take(since);
        self.world.scope.merge(&[succeeded, failed]);
    }

    pub fn compound(&mut self, kind: &'a Kind<'a>) -> Flow {
        match *kind {
            Kind::Simple { assignments, words } => self.simple(assignments, words),
            Kind::Subshell(list) => self.subshell(|shell| shell.list(list)).into(),
            Kind::Group(list) => self.list(list),
            Kind::If { branches, otherwise } => self.conditional(branches, otherwise),
            Kind::Loop { condition, body } => self.repeat(|shell| {
                shell.list(condition);
                shell.list(body)
            }),
            Kind::For { name, words, body } => self.for_each(name, words, body),
            Kind::Case { subject, arms } => self.case(subject, arms),
            Kind::Function { name, body } => {
                if self.world.request.review.is_some() && self.world.context.script.is_none() {
                    self.evaluator.bash.uncalled.push(body);
                }
                self.world.scope.define(name, self.world.arena.alloc([(body, self.world.context.script)]));
                Flow::default()
            }
            Kind::Test(words) => self.double_bracket(words).into(),
            Kind::Arithmetic(expression) => {
                self.arithmetic(expression);
                Outcome::Undecided.into()
            }
        }
    }

    fn conditional(&mut self, arms: &'a [(List<'a>, List<'a>)], otherwise: List<'a>) -> Flow {
        let mut taken = Vec::new();
        let mut is_decided = false;
        for &(condition, body) in arms.iter().chain(&[(&[][..], otherwise)]) {
            if is_decided {
                self.never(|shell| (shell.list(condition), shell.list(body)));
                continue;
            }
            let (outcome, implied) = (self.list(condition).outcome, self.world.endings.last);
            self.world.context.premises = implied.on_success;
            match outcome {
                Outcome::Fails => self.never(|shell| shell.list(body)),
                outcome => {
                    is_decided = outcome == Outcome::Succeeds;
                    self.world.context.uncertain |= !is_decided;
                    taken.push(self.arm(body, is_decided && taken.is_empty()));
                }
            }
            self.world.context.premises = implied.on_failure;
        }
        self.join(taken)
    }

    /// One arm of an `if` or a `case`. Its output counts as known only if it is sure to run.
    fn arm(&mut self, body: List<'a>, is_sure: bool) -> Branch<'a> {
        if !is_sure {
            return self.branch(true, |shell| shell.list(body));
        }
        let mark = self.world.scope.mark();
        (self.list(body), self.world.scope.take(mark))
    }

    fn case(&mut self, subject: Parts<'a>, arms: &'a [Arm<'a>]) -> Flow {
        let subject = if let [only] = self.expand_text(subject)[..] { only } else { Word::UNKNOWN };
        let (mut taken, mut is_decided, mut falls_in) = (Vec::new(), false, false);
        for arm in arms {
            let patterns: Vec<_> =
                arm.patterns.iter().flat_map(|pattern| self.expand_pattern(pattern)).collect();
            let is_plain = subject.is_literal() && patterns.iter().all(|pattern| pattern.is_exact_glob());
            let fits = patterns.iter().any(|pattern| pattern.fits(subject));
            if !falls_in && (is_decided || is_plain && !fits) {
                self.never(|shell| shell.list(arm.body));
                continue;
            }
            is_decided |= is_plain && fits || patterns.contains(&Word::STAR);
            taken.push(self.arm(arm.body, is_decided && taken.is_empty()));
            falls_in = arm.falls_through;
        }
        if !is_decided {
            taken.push(Branch::default());
        }
        self.join(taken)
    }

    /// Runs a loop's body or a function, then merges in the state at each early way out of it.
    fn framed(&mut self, frame: Frame<'a>, work: impl FnOnce(&mut Self) -> Flow) -> (Flow, Frame<'a>) {
        let start = self.world.scope.mark();
        self.frames.push(Frame { start, ..frame });
        let mut flow = work(self);
        let mut frame = self.frames.pop().unwrap_or_default();
        if !frame.escapes.is_empty() {
            let at_end = self.world.scope.take(start);
            frame.escapes.extend((!flow.leaves).then_some(at_end));
            self.world.scope.merge(&frame.escapes);
            flow = Outcome::Undecided.into();
        }
        (flow, frame)
    }

    /// `break`, `continue` or `return`.
    pub fn escape(&mut self, from_loop: bool) -> Flow {
        let frame = self.frames.iter_mut().rev().find(|frame| frame.is_loop == from_loop);
        let Some(frame) = frame else { return Outcome::Undecided.into() };
        let cost = self.world.scope.journal_length(frame.start);
        frame.escapes.push(self.world.scope.changes(frame.start));
        self.world.spend(cost);
        Flow { leaves: true, ..Flow::default() }
    }

    /// One pass through a loop. Returns whether it may be left early.
    fn pass(&mut self, body: impl FnOnce(&mut Self) -> Flow) -> bool {
        !self.framed(Frame { is_loop: true, ..Frame::default() }, body).1.escapes.is_empty()
    }

    /// A body that runs any number of times, and so sees what it changed itself.
    fn repeat(&mut self, body: impl Fn(&mut Self) -> Flow) -> Flow {
        self.world.changes += 1;
        self.world.context.uncertain = true;
        self.repeatedly(|shell| _ = shell.pass(&body));
        Outcome::Likely.into()
    }

    fn for_each(&mut self, name: &'a str, words: Option<&'a [Parts<'a>]>, body: List<'a>) -> Flow {
        let lists = if let Some(words) = words { self.expand_words(words) } else { self.variable("@") };
        let mut may_stop = lists.len() > 1;
        // An unquoted word that is empty gives no item.
        let is_unquoted =
            words.is_some_and(|words| !words.concat().iter().any(|part| matches!(part, Part::Double(_))));
        for &item in lists.iter().flat_map(|items| items.iter()) {
            let (mark, is_last) = (self.world.scope.mark(), self.world.budget.is_low());
            let item = if is_last || is_unquoted && item == Word::UNKNOWN { Word::NONEMPTY } else { item };
            let run = |shell: &mut Self| {
                shell.world.scope.set_text(Space::Variable, name, item, false);
                shell.list(body)
            };
            // A glob or an unknown word stands for any number of items.
            let stops = if item.is_literal() { self.pass(run) } else { self.repeat_surely(run) };
            if may_stop {
                self.world.scope.weaken(mark);
            }
            may_stop |= stops;
            if is_last {
                break;
            }
        }
        Outcome::Likely.into()
    }

    /// Like `repeat`, for a body that is meant to run at least once.
    fn repeat_surely(&mut self, body: impl Fn(&mut Self) -> Flow) -> bool {
        let was_uncertain = self.world.context.uncertain;
        self.within(|shell| {
            shell.repeat(|shell| {
                shell.world.context.uncertain = was_uncertain;
                body(shell)
            })
        });
        false
    }

    /// A file's functions may be called by name from outside it, with any arguments.
    pub fn call_uncalled(&mut self) {
        while let Some(body) = self.evaluator.bash.uncalled.pop() {
            let function = self.world.slice(&[(body, None)]);
            self.branch(true, |shell| shell.call_function(function, &[Word::NONEMPTY, Word::UNKNOWN]));
        }
    }

    pub fn call_function(&mut self, bodies: Bodies<'a>, args: Words<'a>) -> Flow {
        // In a long file functions call each other in countless ways. A review comes to each from the top anyway.
        let is_review = self.world.request.review.is_some();
        if is_review && self.world.context.depth > crate::limits::NESTING / 4 {
            return Outcome::Undecided.into();
        }
        let mut branches = Vec::new();
        for &(body, script) in bodies {
            self.world.spend(self.evaluator.bash.uncalled.len() / 64);
            self.evaluator.bash.uncalled.retain(|&other| !std::ptr::eq(other, body));
            let is_running =
                |frame: &&Frame<'a>| frame.function.is_some_and(|other| std::ptr::eq(other, body));
            // Once work is low, a review follows a function again only for other paths.
            let is_telling =
                |word: &&&Word| self.frames.is_empty() || word.contains('/') && !word.contains(' ');
            let call =
                || (std::ptr::from_ref(body).addr(), args.iter().filter(is_telling).collect::<Vec<_>>());
            if self.frames.iter().filter(is_running).count() >= RECURSION
                || is_review && {
                    let call = call();
                    self.world.is_spared(call)
                }
            {
                return Outcome::Undecided.into();
            }
            let call = |shell: &mut Self| {
                shell.nested(|shell| {
                    shell.world.add_step();
                    shell.world.context.note_function_call(!args.is_empty());
                    shell.world.context.script = script;
                    let frame = Frame { function: Some(body), ..Frame::default() };
                    shell.with_arguments(frame, Some(args), |shell| shell.command(body))
                })
            };
            if bodies.len() == 1 {
                return call(self);
            }
            branches.push(self.branch(false, call));
        }
        if branches.is_empty() { Flow::default() } else { self.join(branches) }
    }

    /// Runs a function or a sourced file, which `return` can leave.
    pub fn with_arguments(
        &mut self,
        mut frame: Frame<'a>,
        args: Option<Words<'a>>,
        work: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        if let Some(args) = args {
            frame.hidden.push(self.world.scope.saved((Space::Variable, "@")));
            self.set_positional(args);
        }
        let (flow, frame) = self.framed(frame, work);
        self.run_traps("return traps");
        frame.hidden.into_iter().rev().for_each(|(key, binding)| self.world.scope.bind(key, binding));
        flow
    }
}
