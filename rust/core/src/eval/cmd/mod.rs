//! Follows cmd: statements, jumps and loops. Its own commands are invocations named like `cmd:rd`.

mod commands;
pub mod expand;

use rustc_hash::FxHashMap;

use self::expand::{expand_late, expand_percents};
use super::Evaluator;
use crate::pack::Shell;
use crate::parse::cmd::{self as syntax, DELIMITERS, For, Joint, Node, Redirect, Statements, Test};
use crate::paths::{self, join};
use crate::pattern::matches;
use crate::programs::Runner;
use crate::word::{Word, Words, globbed};
use crate::world::{
    Changes, Choices, Implied, Mark, Nesting, World, on_command_line, only_text, split_quoted,
};

/// One command line, batch file or subroutine being run.
struct Cmd<'r, 'a> {
    evaluator: &'r mut Evaluator<'a>,
    world: &'r mut World<'a>,
    run: Run<'a>,
}

#[derive(Default)]
struct Run<'a> {
    statements: Statements<'a>,
    /// `%0`, `%1` and so on. A command line has none.
    args: Vec<&'a Word>,
    loops: Vec<(char, &'a Word)>,
    /// The labels that may have been jumped to, each with the state at the first such jump.
    jumps: FxHashMap<String, Mark>,
    /// Whether what comes next is not reached from what came before.
    left: bool,
    /// Whether the command being run is followed by `&&` or `||`, which deal with its failure.
    is_checked: bool,
    /// The subroutines that led here.
    callers: Vec<usize>,
}

/// Runs a command line or, with `args` that start with its name, a batch file.
pub(super) fn run<'a>(evaluator: &mut Evaluator<'a>, world: &mut World<'a>, code: &'a str, args: Words<'a>) {
    let args = args.iter().map(|word| world.keep(&on_command_line(word))).collect();
    let run = Run { statements: parse(world, code), args, ..Run::default() };
    Cmd { evaluator, world, run }.run_from(0);
}

fn parse<'a>(world: &mut World<'a>, source: &'a str) -> Statements<'a> {
    let script = syntax::parse(world.arena, source);
    world.note_parsed(source, script.recovered, script.too_deep);
    script.tree
}

impl<'a> Nesting<'a> for Cmd<'_, 'a> {
    fn world(&mut self) -> &mut World<'a> {
        self.world
    }
}

impl<'a> Cmd<'_, 'a> {
    /// Runs the statements from `start` on, and then from any label that only a jump backwards reaches.
    fn run_from(&mut self, start: usize) {
        let statements = self.run.statements;
        let mut reached = vec![false; statements.len()];
        let mut next = Some(start);
        while let Some(start) = next.filter(|_| self.world.spend(statements.len() / 8)) {
            self.run.left = false;
            for (index, (node, source)) in statements.iter().enumerate().skip(start) {
                if let Some(mark) = self.jump_to(node) {
                    self.world.spend(self.world.scope.journal_length(mark));
                    self.world.scope.weaken(mark);
                    self.run.left = false;
                }
                // Typed text is judged even where it will not run.
                let is_typed = self.world.context.script.is_none() && self.run.args.is_empty();
                if !reached[index] && (!self.run.left || is_typed) {
                    reached[index] = true;
                    self.statement(node, source);
                }
            }
            next = (0..statements.len())
                .find(|&index| !reached[index] && self.jump_to(&statements[index].0).is_some());
        }
    }

    fn jump_to(&self, node: &Node) -> Option<Mark> {
        let Node::Label(label) = node else { return None };
        self.run.jumps.get(&label.to_lowercase()).or(self.run.jumps.get(Word::UNKNOWN.as_str())).copied()
    }

    fn statement(&mut self, node: &'a Node<'a>, source: &'a str) {
        self.world.enter_command(source);
        if !source.contains('%') {
            return self.node(node);
        }
        let texts = expand_percents(self.world, source, &self.run.args);
        self.for_any(texts, Self::evaluate);
    }

    fn evaluate(&mut self, text: &'a str) {
        self.world.spend(text.len() / 16);
        parse(self.world, text).iter().for_each(|(node, _)| self.node(node));
    }

    /// Runs `work` for each of several texts, of which one is real.
    fn for_any(&mut self, texts: Choices<'a>, work: impl Fn(&mut Self, &'a str)) {
        if let [[text]] = texts {
            return work(self, text);
        }
        let branch = |text| self.branch(false, |cmd| work(cmd, text));
        let branches = Word::texts(&texts.concat()).iter().copied().map(branch).collect();
        self.join(branches);
    }

    fn branch(&mut self, uncertain: bool, work: impl FnOnce(&mut Self)) -> (bool, Changes<'a>) {
        let left = std::mem::take(&mut self.run.left);
        let ((), changes) = self.explore(uncertain, work);
        (std::mem::replace(&mut self.run.left, left), changes)
    }

    fn join(&mut self, branches: Vec<(bool, Changes<'a>)>) {
        self.run.left |= branches.iter().all(|(left, _)| *left);
        let changes: Vec<_> = branches.into_iter().map(|(_, changes)| changes).collect();
        self.world.scope.merge(&changes);
    }

    fn node(&mut self, node: &'a Node<'a>) {
        if !self.world.spend(1) {
            return;
        }
        let context = self.world.context;
        match *node {
            Node::Label(_) => {}
            Node::Command { text, redirects, source } => {
                self.world.enter_command(source);
                let texts = expand_late(self.world, text, &self.run.loops);
                self.redirected(redirects, |cmd| cmd.for_any(texts, |cmd, text| cmd.command(text)));
            }
            Node::Group { body, redirects } => self
                .redirected(redirects, |cmd| cmd.nested(|cmd| body.iter().for_each(|node| cmd.node(node)))),
            Node::Pipeline(stages) => {
                let mut printed = self.world.context.stdin;
                for (index, stage) in stages.iter().enumerate() {
                    self.world.context.is_piped = context.is_piped || index + 1 < stages.len();
                    self.world.context.stdin = printed;
                    printed = self.capture(|cmd| _ = cmd.branch(false, |cmd| cmd.node(stage))).0;
                }
                self.world.emit(printed);
            }
            Node::Chain(parts) => self.chain(parts),
            Node::If { test, negated, then, otherwise } => {
                self.nested(|cmd| cmd.conditional(test, negated, [Some(then), otherwise]))
            }
            Node::For(each) => self.nested(|cmd| cmd.for_each(each)),
        }
        self.world.context = context;
    }

    fn expanded_once(&mut self, text: &'a str) -> &'a Word {
        only_text(expand_late(self.world, text, &self.run.loops))
    }

    fn redirected(&mut self, redirects: &'a [Redirect<'a>], work: impl FnOnce(&mut Self)) {
        let mut sink = None;
        for redirect in redirects {
            let target = self.expanded_once(redirect.target).replace('"', "");
            let target =
                self.world.keep(if matches("nul|nul:|con", &target) { "/dev/null" } else { &target });
            if redirect.stream == 0 {
                self.world.context.stdin = self.world.open(target);
                continue;
            }
            self.evaluator.matcher(self.world).redirect_to(target, redirect.append);
            self.world.changes += usize::from(target != "/dev/null");
            sink = (redirect.stream == 1).then_some((target, redirect.append)).or(sink);
        }
        let Some((target, appends)) = sink else { return work(self) };
        self.world.context.stdout_file = (!appends).then(|| self.world.locate(target, true));
        let printed = self.capture(work).0;
        self.in_each_directory(|cmd| cmd.world.write_to(target, printed, appends));
    }

    /// What `&&` joins sees the changes before it. After that, any of them may not have happened.
    fn chain(&mut self, parts: &'a [(Joint, Node<'a>)]) {
        let mut start = self.world.scope.mark();
        let (outer, mut implied) = (self.world.context.premises, Implied::default());
        for (index, (joint, node)) in parts.iter().enumerate() {
            let is_and = *joint == Joint::And;
            self.world.context.premises = if *joint == Joint::Always { outer } else { implied.after(is_and) };
            let command = matches!(node, Node::Command { .. }).then(|| self.world.endings.next_command());
            let next = parts.get(index + 1).map_or(Joint::Always, |(joint, _)| *joint);
            self.run.is_checked = next != Joint::Always && matches!(node, Node::Command { .. });
            let left = self.run.left;
            match joint {
                Joint::Always => {
                    start = self.world.scope.mark();
                    self.node(node);
                }
                Joint::And => {
                    self.node(node);
                    self.run.left = left;
                }
                Joint::Or => {
                    let succeeded = self.world.take_changes(start);
                    let so_far = [succeeded.clone(), Changes::default()];
                    let failed = self.branch(true, |cmd| {
                        cmd.world.scope.merge(&so_far);
                        cmd.node(node);
                    });
                    let goes_on = (!failed.0).then_some(failed);
                    self.join([(false, succeeded)].into_iter().chain(goes_on).collect());
                }
            }
            let ended = self.world.note_ending(command);
            implied = if *joint == Joint::Always { ended } else { Implied::joined(is_and, ended, outer) };
            if is_and && next == Joint::Always {
                self.world.scope.weaken(start);
            }
        }
    }

    fn conditional(&mut self, test: Test<'a>, negated: bool, arms: [Option<&'a Node<'a>>; 2]) {
        let holds = match test {
            Test::Equal { left, right, any_case } => {
                let (left, right) = (self.expanded_once(left), self.expanded_once(right));
                (left.is_literal() && right.is_literal())
                    .then(|| left == right || any_case && left.eq_ignore_ascii_case(right))
            }
            Test::Defined(name) => match self.world.environment(name) {
                [value] if value.iter().all(|text| text.is_known()) => Some(!value.is_empty()),
                _ => None,
            },
            Test::Other => None,
        };
        let mut taken = Vec::new();
        for (arm, runs_if) in arms.into_iter().zip([!negated, negated]) {
            let is_possible = holds.is_none_or(|holds| holds == runs_if);
            if is_possible || self.world.context.script.is_none() {
                let branch =
                    self.branch(holds != Some(runs_if), |cmd| arm.into_iter().for_each(|arm| cmd.node(arm)));
                taken.extend(is_possible.then_some(branch));
            }
        }
        self.join(taken);
    }

    fn for_each(&mut self, each: &'a For<'a>) {
        self.world.enter_command(each.source);
        let (outer, left) = (self.run.loops.len(), self.run.left);
        let mut items = self.items(each);
        items.extend(items.is_empty().then_some(Word::NONEMPTY));
        for item in items {
            let is_last = self.world.budget.is_low();
            self.run.loops.push((each.variable, if is_last { Word::NONEMPTY } else { item }));
            // `tokens=1,2` sets the letters after the loop's own as well.
            let has_tokens = each.walk.lines.is_some_and(|options| matches("*tokens=*", options));
            let letters = (each.variable..).skip(1).take(if has_tokens { 8 } else { 0 });
            self.run.loops.extend(letters.map(|name| (name, Word::UNKNOWN)));
            let run = |cmd: &mut Self| cmd.node(&each.body);
            if item.is_literal() && !is_last {
                run(self)
            } else {
                self.repeatedly(run)
            }
            self.run.loops.truncate(outer);
            if is_last {
                break;
            }
        }
        self.run.left = left;
    }

    /// What a loop's variable is set to. A glob stands for all that it matches.
    fn items(&mut self, each: &For<'a>) -> Vec<&'a Word> {
        let set = self.expanded_once(each.set).trim();
        if let Some(options) = each.walk.lines {
            return self.lines(set, options);
        }
        let words = split_quoted(set, DELIMITERS).map(|word| globbed(word));
        match each.walk.beneath {
            _ if each.walk.numbers => vec![Word::NONEMPTY],
            None => words.map(|word| self.world.keep(&word)).collect(),
            Some(folder) => {
                let folder = self.expanded_once(folder).replace('"', "");
                let beneath = join(if folder.is_empty() { "." } else { &folder }, Word::ANY_DEPTH);
                self.world.spend(beneath.len() * set.len() / 64);
                let words = words.take_while(|_| !self.world.budget.is_stopped());
                words.map(|word| self.world.keep(&join(&beneath, word.trim_matches('"')))).collect()
            }
        }
    }

    /// The first token of each line that `for /f` reads from a command, a string or a file.
    fn lines(&mut self, set: &'a str, options: &str) -> Vec<&'a Word> {
        let (command_quote, text_quote) =
            if matches("*usebackq*", options) { ('`', '\'') } else { ('\'', '"') };
        let between = |quote| set.strip_prefix(quote)?.strip_suffix(quote);
        let text = match (between(command_quote), between(text_quote)) {
            (Some(command), _) => {
                self.capture_text(|cmd| cmd.evaluator.run_code(cmd.world, Shell::Cmd, command, &[]))
            }
            (_, Some(text)) => text,
            _ => Word::NONEMPTY,
        };
        let options = options.trim_matches('"').to_lowercase();
        let takes_line = options.ends_with("delims=")
            || options.contains("delims= tokens")
            || options.contains("tokens=*");
        let is_plain = !options.contains("tokens=") && !options.contains("delims=");
        let token = |line: &'a str| match line {
            _ if line == Word::UNKNOWN => Some(Word::NONEMPTY.as_str()),
            _ if takes_line || is_plain && Word::new(paths::parent(line).unwrap_or(line)).is_glob() => {
                Some(line)
            }
            _ if is_plain => line.split_whitespace().next(),
            _ => Some(Word::NONEMPTY.as_str()),
        };
        text.lines().filter(|line| !line.is_empty()).filter_map(token).map(Word::new).collect()
    }
}
