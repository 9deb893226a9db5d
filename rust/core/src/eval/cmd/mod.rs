//! Follows cmd: statements, jumps and loops. Its own commands are invocations named like `cmd:rd`.

mod commands;
mod expand;

use rustc_hash::FxHashMap;

use crate::eval::Resolver;
use crate::eval::invoke::Invoked;
use crate::eval::premises::Implied;
use crate::eval::windows::{on_command_line, split_quoted};
use crate::pack::Language;
use crate::parse::cmd::{self as syntax, DELIMITERS, For, Joint, Node, Redirect, Test};
use crate::paths::{self, join};
use crate::pattern::matches;
use crate::state::scope::{Changes, Choices, Mark};
use crate::text::{ANY_DEPTH, SOME_WORD, UNKNOWN_WORD, globbed, is_glob, is_known, is_literal, unglobbed};

type Statements<'a> = &'a [(Node<'a>, &'a str)];

/// One command line, batch file or subroutine being run.
struct Cmd<'r, 'a> {
    core: &'r mut Resolver<'a>,
    run: &'r mut Run<'a>,
}

#[derive(Default)]
struct Run<'a> {
    statements: Statements<'a>,
    /// `%0`, `%1` and so on. A command line has none.
    args: Vec<&'a str>,
    loops: Vec<(char, &'a str)>,
    /// The labels that may have been jumped to, each with the state at the first such jump.
    jumps: FxHashMap<String, Mark>,
    /// Whether what comes next is not reached from what came before.
    left: bool,
    /// Whether the command being run is followed by `&&` or `||`, which deal with its failure.
    is_checked: bool,
    /// The subroutines that led here.
    callers: Vec<usize>,
}

impl<'a> Resolver<'a> {
    /// Runs a command line or, with `args` that start with its name, a batch file.
    pub(super) fn run_cmd(&mut self, source: &'a str, args: &[&'a str]) {
        let args = args.iter().map(|word| self.keep(&on_command_line(word))).collect();
        let mut run = Run { statements: self.parse_cmd(source), args, ..Run::default() };
        Cmd { core: self, run: &mut run }.run_from(0);
    }

    fn parse_cmd(&mut self, source: &'a str) -> Statements<'a> {
        let script = syntax::parse(self.arena, source);
        self.note_parsed(source, script.recovered, script.too_deep);
        script.statements
    }

    /// The program `cmd`, which takes all that follows `/c` as it stands on the command line.
    pub(crate) fn start_cmd(&mut self, call: &Invoked<'a>) {
        let line =
            call.argv[1..].iter().map(|word| on_command_line(&unglobbed(word))).collect::<Vec<_>>().join(" ");
        let is_switch = |at: &usize| line.get(at + 1..at + 2).is_some_and(|letter| matches("c|k|r", letter));
        self.isolated(|resolver| {
            let code = match line.match_indices('/').map(|(at, _)| at).find(is_switch) {
                Some(at) => resolver.keep(&without_outer_quotes(line[at + 2..].trim_start())),
                None => {
                    let input = std::mem::take(&mut resolver.context.stdin);
                    resolver.code_in(input)
                }
            };
            resolver.context.via = call.name;
            resolver.step(resolver.context.text);
            resolver.run_code(Language::Cmd, code, &[]);
        });
    }
}

/// cmd drops a quote at the start and the last one on the line, unless they enclose a program's path.
fn without_outer_quotes(line: &str) -> String {
    let Some(rest) = line.strip_prefix('"') else { return line.into() };
    let (inner, after) = rest.rsplit_once('"').unwrap_or((rest, ""));
    let is_program = matches(r"?:\*.exe|?:\*.bat|?:\*.cmd", inner)
        && !inner.contains(['"', '&', '<', '>', '(', ')', '@', '^', '|', '/']);
    if is_program { line.into() } else { [inner, after].concat() }
}

impl<'a> Cmd<'_, 'a> {
    fn nested(&mut self, work: impl FnOnce(&mut Cmd<'_, 'a>)) {
        let run = &mut *self.run;
        self.core.nested(|core| work(&mut Cmd { core, run }));
    }

    /// Runs the statements from `start` on, and then from any label that only a jump backwards reaches.
    fn run_from(&mut self, start: usize) {
        let statements = self.run.statements;
        let mut reached = vec![false; statements.len()];
        let mut next = Some(start);
        while let Some(start) = next.filter(|_| self.core.spend(statements.len() / 8)) {
            self.run.left = false;
            for (index, (node, source)) in statements.iter().enumerate().skip(start) {
                if let Some(mark) = self.jump_to(node) {
                    self.core.spend(self.core.scope.journal_length(mark));
                    self.core.scope.weaken(self.core.arena, mark);
                    self.run.left = false;
                }
                // Typed text is judged even where it will not run.
                let is_typed = self.core.context.script.is_none() && self.run.args.is_empty();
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
        self.run.jumps.get(&label.to_lowercase()).or(self.run.jumps.get(UNKNOWN_WORD)).copied()
    }

    fn statement(&mut self, node: &'a Node<'a>, source: &'a str) {
        self.core.at(source);
        if !source.contains('%') {
            return self.node(node);
        }
        let texts = self.core.expand_percents(source, &self.run.args);
        self.for_any(texts, Self::evaluate);
    }

    fn evaluate(&mut self, text: &'a str) {
        self.core.spend(text.len() / 16);
        self.core.parse_cmd(text).iter().for_each(|(node, _)| self.node(node));
    }

    /// Runs `work` for each of several texts, of which one is real.
    fn for_any(&mut self, texts: Choices<'a>, work: impl Fn(&mut Self, &'a str)) {
        if let [[text]] = texts {
            return work(self, text);
        }
        let branches = texts
            .iter()
            .flat_map(|text| text.first())
            .map(|text| self.branch(false, |cmd| work(cmd, text)))
            .collect();
        self.join(branches);
    }

    fn branch(&mut self, uncertain: bool, work: impl FnOnce(&mut Self)) -> (bool, Changes<'a>) {
        let (mark, context, left) =
            (self.core.scope.mark(), self.core.context, std::mem::take(&mut self.run.left));
        self.core.context.uncertain |= uncertain;
        work(self);
        self.core.context = context;
        self.core.spend(self.core.scope.journal_length(mark));
        (std::mem::replace(&mut self.run.left, left), self.core.scope.take(mark))
    }

    fn join(&mut self, branches: Vec<(bool, Changes<'a>)>) {
        self.run.left |= branches.iter().all(|(left, _)| *left);
        let changes: Vec<_> = branches.into_iter().map(|(_, changes)| changes).collect();
        self.core.scope.merge(self.core.arena, &changes);
    }

    fn node(&mut self, node: &'a Node<'a>) {
        if !self.core.spend(1) {
            return;
        }
        let context = self.core.context;
        match *node {
            Node::Label(_) => {}
            Node::Command { text, redirects, source } => {
                self.core.at(source);
                let texts = self.expanded(text);
                self.redirected(redirects, |cmd| cmd.for_any(texts, |cmd, text| cmd.command(text)));
            }
            Node::Group { body, redirects } => self
                .redirected(redirects, |cmd| cmd.nested(|cmd| body.iter().for_each(|node| cmd.node(node)))),
            Node::Pipeline(stages) => {
                let mut printed = self.core.context.stdin;
                for (index, stage) in stages.iter().enumerate() {
                    self.core.context.is_piped = context.is_piped || index + 1 < stages.len();
                    self.core.context.stdin = printed;
                    printed = self.capture(|cmd| _ = cmd.branch(false, |cmd| cmd.node(stage)));
                }
                self.core.emit(printed);
            }
            Node::Chain(parts) => self.chain(parts),
            Node::If { test, negated, then, otherwise } => {
                self.nested(|cmd| cmd.conditional(test, negated, [Some(then), otherwise]))
            }
            Node::For(each) => self.nested(|cmd| cmd.for_each(each)),
        }
        self.core.context = context;
    }

    /// Whether `!NAME!` is expanded depends on settings that may be made elsewhere, so it is taken to be.
    fn expanded(&mut self, text: &'a str) -> Choices<'a> {
        self.core.expand_late(text, &self.run.loops)
    }

    fn expanded_once(&mut self, text: &'a str) -> &'a str {
        if let [[text]] = self.expanded(text) { text } else { UNKNOWN_WORD }
    }

    fn capture(&mut self, work: impl FnOnce(&mut Cmd<'_, 'a>)) -> crate::state::streams::Stream<'a> {
        let run = &mut *self.run;
        self.core.capture(|core| work(&mut Cmd { core, run })).0
    }

    fn redirected(&mut self, redirects: &'a [Redirect<'a>], work: impl FnOnce(&mut Cmd<'_, 'a>)) {
        let mut sink = None;
        for redirect in redirects {
            let target = self.expanded_once(redirect.target).replace('"', "");
            let target = if matches("nul|nul:|con", &target) { "/dev/null" } else { self.core.keep(&target) };
            if redirect.stream == 0 {
                self.core.context.stdin = self.core.open(target);
                continue;
            }
            self.core.redirect_to(target, redirect.append);
            self.core.disk.changes += usize::from(target != "/dev/null");
            sink = (redirect.stream == 1).then_some((target, redirect.append)).or(sink);
        }
        let Some((target, appends)) = sink else { return work(self) };
        self.core.context.stdout_file = (!appends).then(|| self.core.locate(target, true));
        let printed = self.capture(work);
        self.core.in_each_directory(|core| core.write_to(target, printed, appends));
    }

    /// What `&&` joins sees the changes before it. After that, any of them may not have happened.
    fn chain(&mut self, parts: &'a [(Joint, Node<'a>)]) {
        let mut start = self.core.scope.mark();
        let (outer, mut implied) = (self.core.context.premises, Implied::default());
        for (index, (joint, node)) in parts.iter().enumerate() {
            let is_and = *joint == Joint::And;
            self.core.context.premises = if *joint == Joint::Always { outer } else { implied.after(is_and) };
            let command = matches!(node, Node::Command { .. }).then(|| self.core.endings.next_command());
            let next = parts.get(index + 1).map_or(Joint::Always, |(joint, _)| *joint);
            self.run.is_checked = next != Joint::Always && matches!(node, Node::Command { .. });
            let left = self.run.left;
            match joint {
                Joint::Always => {
                    start = self.core.scope.mark();
                    self.node(node);
                }
                Joint::And => {
                    self.node(node);
                    self.run.left = left;
                }
                Joint::Or => {
                    self.core.spend(self.core.scope.journal_length(start));
                    let succeeded = self.core.scope.take(start);
                    let so_far = [succeeded.clone(), Changes::default()];
                    let failed = self.branch(true, |cmd| {
                        cmd.core.scope.merge(cmd.core.arena, &so_far);
                        cmd.node(node);
                    });
                    self.join(
                        [(false, succeeded)]
                            .into_iter()
                            .chain(Some(failed).filter(|(left, _)| !left))
                            .collect(),
                    );
                }
            }
            let ended = self.core.note_ending(command);
            implied = if *joint == Joint::Always { ended } else { Implied::joined(is_and, ended, outer) };
            if is_and && next == Joint::Always {
                self.core.scope.weaken(self.core.arena, start);
            }
        }
    }

    fn conditional(&mut self, test: Test<'a>, negated: bool, arms: [Option<&'a Node<'a>>; 2]) {
        let holds = match test {
            Test::Equal { left, right, any_case } => {
                let (left, right) = (self.expanded_once(left), self.expanded_once(right));
                (is_literal(left) && is_literal(right))
                    .then(|| left == right || any_case && left.eq_ignore_ascii_case(right))
            }
            Test::Defined(name) => match self.core.environment(name) {
                [value] if value.iter().all(|text| is_known(text)) => Some(!value.is_empty()),
                _ => None,
            },
            Test::Other => None,
        };
        let mut taken = Vec::new();
        for (arm, runs_if) in arms.into_iter().zip([!negated, negated]) {
            let is_possible = holds.is_none_or(|holds| holds == runs_if);
            if is_possible || self.core.context.script.is_none() {
                let branch =
                    self.branch(holds != Some(runs_if), |cmd| arm.into_iter().for_each(|arm| cmd.node(arm)));
                taken.extend(is_possible.then_some(branch));
            }
        }
        self.join(taken);
    }

    fn for_each(&mut self, each: &'a For<'a>) {
        self.core.at(each.source);
        let (outer, left) = (self.run.loops.len(), self.run.left);
        let mut items = self.items(each);
        items.extend(items.is_empty().then_some(SOME_WORD));
        for item in items {
            let is_last = self.core.is_weary();
            self.run.loops.push((each.variable, if is_last { SOME_WORD } else { item }));
            // `tokens=1,2` sets the letters after the loop's own as well.
            let has_tokens = each.walk.lines.is_some_and(|options| matches("*tokens=*", options));
            self.run.loops.extend(
                (each.variable..)
                    .skip(1)
                    .take(if has_tokens { 8 } else { 0 })
                    .map(|name| (name, UNKNOWN_WORD)),
            );
            for pass in 0.. {
                let mark = self.core.scope.mark();
                self.node(&each.body);
                if is_literal(item) && !is_last || !self.core.needs_another_pass(mark, pass) {
                    break;
                }
            }
            self.run.loops.truncate(outer);
            if is_last {
                break;
            }
        }
        self.run.left = left;
    }

    /// What a loop's variable is set to. A glob stands for all that it matches.
    fn items(&mut self, each: &For<'a>) -> Vec<&'a str> {
        let set = self.expanded_once(each.set).trim();
        if let Some(options) = each.walk.lines {
            return self.lines(set, options);
        }
        let words = split_quoted(set, DELIMITERS).map(|word| globbed(word));
        match each.walk.beneath {
            _ if each.walk.numbers => vec![SOME_WORD],
            None => words.map(|word| self.core.keep(&word)).collect(),
            Some(folder) => {
                let folder = self.expanded_once(folder).replace('"', "");
                let beneath = join(if folder.is_empty() { "." } else { &folder }, ANY_DEPTH);
                self.core.spend(beneath.len() * set.len() / 64);
                words
                    .take_while(|_| !self.core.stopped)
                    .map(|word| self.core.keep(&join(&beneath, word.trim_matches('"'))))
                    .collect()
            }
        }
    }

    /// The first token of each line that `for /f` reads from a command, a string or a file.
    fn lines(&mut self, set: &'a str, options: &str) -> Vec<&'a str> {
        let (command_quote, text_quote) =
            if matches("*usebackq*", options) { ('`', '\'') } else { ('\'', '"') };
        let between = |quote| set.strip_prefix(quote)?.strip_suffix(quote);
        let text = match (between(command_quote), between(text_quote)) {
            (Some(command), _) => {
                let printed = self.core.capture(|core| core.run_code(Language::Cmd, command, &[])).0;
                self.core.text_of(printed)
            }
            (_, Some(text)) => text,
            _ => SOME_WORD,
        };
        let options = options.trim_matches('"').to_lowercase();
        let takes_line = options.ends_with("delims=")
            || options.contains("delims= tokens")
            || options.contains("tokens=*");
        let is_plain = !options.contains("tokens=") && !options.contains("delims=");
        let token = |line: &'a str| match line {
            UNKNOWN_WORD => Some(SOME_WORD),
            _ if takes_line || is_plain && is_glob(paths::parent(line).unwrap_or(line)) => Some(line),
            _ if is_plain => line.split_whitespace().next(),
            _ => Some(SOME_WORD),
        };
        text.lines().filter(|line| !line.is_empty()).filter_map(token).collect()
    }
}
