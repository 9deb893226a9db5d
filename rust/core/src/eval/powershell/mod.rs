//! Follows PowerShell. A statement or expression gives the values that it may have, and a pipeline hands
//! them on as objects. Cmdlets that destroy something are invocations like any program's, named
//! `powershell:remove-item`; those that only compute paths and values are modelled here.

mod binding;
mod changes;
mod cmdlets;
mod command;
mod control;
mod dotnet;
mod expression;
mod items;
mod value;
mod variables;

use rustc_hash::FxHashMap;

use self::binding::Arg;
use self::value::{Input, NULL, only};
use super::Evaluator;
use crate::parse::powershell::{self as syntax, Leave};
use crate::word::objects::Kind;
use crate::word::{Word, Words, unglobbed};
use crate::world::{Binding, Choices, Nesting, Script, Stream, UNKNOWN_CHOICE, Value, World};

struct PowerShell<'r, 'a> {
    evaluator: &'r mut Evaluator<'a>,
    world: &'r mut World<'a>,
    state: State<'a>,
}

type Table<'a> = &'a [(&'a str, Choices<'a>)];

#[derive(Clone, Copy)]
struct Block<'a> {
    code: &'a syntax::Block<'a>,
    script: Option<&'a Script<'a>>,
}

#[derive(Default)]
struct State<'a> {
    blocks: Vec<Block<'a>>,
    tables: Vec<Table<'a>>,
    /// For each scope being run, the variables that its own have hidden.
    scopes: Vec<FxHashMap<&'a str, Option<Binding<'a>>>>,
    /// In a review: the functions that nothing has called yet.
    uncalled: Vec<Block<'a>>,
    /// The blocks being run.
    running: Vec<&'a syntax::Block<'a>>,
    /// How the current statement list has been left, if it surely has.
    left: Option<Leave>,
    /// How many `break`, `continue` and `return` statements the current function may have reached.
    exits: usize,
    /// Where the process started. .NET reads relative paths from there, whatever `Set-Location` says.
    start: Choices<'a>,
    /// The process's standard input, which is `$input` outside any pipeline.
    stdin: Stream<'a>,
    /// Whether the pipeline being run is followed by `&&`.
    must_succeed: bool,
}

/// Runs a script in a new PowerShell. `args` starts with the script's name.
pub(super) fn run<'a>(evaluator: &mut Evaluator<'a>, world: &mut World<'a>, code: &'a str, args: Words<'a>) {
    let state = State { start: world.directories(), stdin: world.context.stdin, ..State::default() };
    let mut shell = PowerShell { evaluator, world, state };
    let words: Vec<_> = args.iter().skip(1).map(|text| shell.word_from_outside(text)).collect();
    if let Some(file) = args.first() {
        shell.enter_script(file);
    }
    let block = shell.parse(code);
    let output = shell.run_block(block, &words, None);
    shell.print(output);
    // A file's functions may be called from outside it, with any arguments.
    while let Some(function) = shell.state.uncalled.pop().filter(|_| shell.world.is_reviewed(code)) {
        shell.state.left = None;
        shell.branch(true, |shell| shell.call(function, &words, None));
    }
}

impl<'a> Nesting<'a> for PowerShell<'_, 'a> {
    fn world(&mut self) -> &mut World<'a> {
        self.world
    }
}

impl<'a> PowerShell<'_, 'a> {
    fn parse(&mut self, source: &'a str) -> Block<'a> {
        let script = syntax::parse(self.world.arena, source);
        self.world.note_parsed(source, script.recovered, script.too_deep);
        Block { code: script.tree, script: self.world.context.script }
    }

    /// Writes to the process's standard output.
    fn print(&mut self, output: Choices<'a>) {
        if self.world.is_output_read() {
            if output.len() > 1 {
                self.world.emit_unknown();
            }
            for value in output {
                let stream = self.stream(value);
                self.world.emit(stream);
            }
        }
    }

    /// Like `isolated`, and a `return` or `break` in it ends nothing outside it.
    fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let left = self.state.left.take();
        let result = self.isolated(work);
        self.state.left = left;
        result
    }

    fn new_block(&mut self, block: Block<'a>) -> Value<'a> {
        self.state.blocks.push(block);
        self.object(Kind::Block, &(self.state.blocks.len() - 1).to_string())
    }

    fn block(&self, value: &[&'a Word]) -> Option<Block<'a>> {
        self.state.blocks.get(only(Kind::Block, value)?.parse::<usize>().ok()?).copied()
    }

    fn new_table(&mut self, entries: &[(&'a str, Choices<'a>)]) -> Value<'a> {
        if self.world.budget.is_too_long(entries.len() * 8) || !self.world.spend(entries.len() / 4) {
            return value::UNKNOWN_VALUE;
        }
        self.state.tables.push(self.world.slice(entries));
        self.object(Kind::Table, &(self.state.tables.len() - 1).to_string())
    }

    fn table(&self, value: &[&'a Word]) -> Option<Table<'a>> {
        self.state.tables.get(only(Kind::Table, value)?.parse::<usize>().ok()?).copied()
    }

    /// Runs text in the current scope, as a step in the chain.
    fn evaluate(&mut self, source: &'a str) -> Choices<'a> {
        if !self.world.spend(source.len() / 16) {
            return NULL;
        }
        self.within(|shell| {
            shell.world.add_step();
            let block = shell.parse(shell.world.keep(&unglobbed(source)));
            shell.enter(block, block.code.body)
        })
    }

    /// Runs a script file in this process, and in this scope if it is `sourced`.
    fn run_script(
        &mut self,
        file: &'a Word,
        words: &[Arg<'a>],
        input: Input<'a>,
        sourced: bool,
    ) -> Choices<'a> {
        self.in_file(file, |shell, source| {
            shell.world.spend(source.len() / 16);
            let outer = variables::SCRIPT_VARIABLES.map(|name| (name, shell.variable(name)));
            let block = shell.parse(source);
            shell.enter_script(file);
            let output =
                if sourced { shell.run_block(block, words, input) } else { shell.call(block, words, input) };
            outer.into_iter().for_each(|(name, choices)| shell.set_automatic(name, choices));
            shell.state.left = None;
            if source.is_known() { output } else { UNKNOWN_CHOICE }
        })
    }
}
