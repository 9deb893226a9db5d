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

use self::binding::Word;
use self::value::{Kind, NULL, only};
use crate::eval::{Resolver, Script};
use crate::parse::powershell::{self as syntax, Leave};
use crate::state::scope::{Binding, Choices, Value};
use crate::state::streams::Stream;
use crate::text::is_known;

struct PowerShell<'r, 'a> {
    core: &'r mut Resolver<'a>,
    state: &'r mut State<'a>,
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

impl<'a> Resolver<'a> {
    /// Runs a script in a new PowerShell. `args` starts with the script's name.
    pub(super) fn run_powershell(&mut self, source: &'a str, args: &'a [&'a str]) {
        let mut state = State { start: self.directories(), stdin: self.context.stdin, ..State::default() };
        let mut shell = PowerShell { core: self, state: &mut state };
        let words: Vec<_> = args.iter().skip(1).map(|text| shell.word_from_outside(text)).collect();
        if let Some(file) = args.first() {
            shell.enter_script(file);
        }
        let block = shell.parse(source);
        let output = shell.run_block(block, &words, None);
        shell.print(output);
        // A file's functions may be called from outside it, with any arguments.
        while let Some(function) = shell.state.uncalled.pop().filter(|_| shell.core.is_reviewed(source)) {
            shell.state.left = None;
            shell.branch(true, |shell| shell.call(function, &words, None));
        }
    }
}

impl<'a> PowerShell<'_, 'a> {
    fn parse(&mut self, source: &'a str) -> Block<'a> {
        let script = syntax::parse(self.core.arena, source);
        self.core.note_parsed(source, script.recovered, script.too_deep);
        Block { code: script.block, script: self.core.context.script }
    }

    /// Writes to the process's standard output.
    fn print(&mut self, output: Choices<'a>) {
        if self.core.output.is_some() {
            if output.len() > 1 {
                self.core.emit_doubt();
            }
            for value in output {
                let stream = self.stream(value);
                self.core.emit(stream);
            }
        }
    }

    fn within<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.core.context;
        let result = work(self);
        self.core.context = saved;
        result
    }

    fn nested<T: Default>(&mut self, work: impl FnOnce(&mut PowerShell<'_, 'a>) -> T) -> T {
        let state = &mut *self.state;
        self.core.nested(|core| work(&mut PowerShell { core, state }))
    }

    fn isolated<T>(&mut self, work: impl FnOnce(&mut PowerShell<'_, 'a>) -> T) -> T {
        let state = &mut *self.state;
        let left = state.left.take();
        let result = self.core.isolated(|core| work(&mut PowerShell { core, state }));
        self.state.left = left;
        result
    }

    fn new_block(&mut self, block: Block<'a>) -> Value<'a> {
        self.state.blocks.push(block);
        self.object(Kind::Block, &(self.state.blocks.len() - 1).to_string())
    }

    fn block(&self, value: &[&'a str]) -> Option<Block<'a>> {
        self.state.blocks.get(only(Kind::Block, value)?.parse::<usize>().ok()?).copied()
    }

    fn new_table(&mut self, entries: &[(&'a str, Choices<'a>)]) -> Value<'a> {
        if self.core.explodes(entries.len() * 8) || !self.core.spend(entries.len() / 4) {
            return value::UNKNOWN_VALUE;
        }
        self.state.tables.push(self.core.arena.alloc_slice_copy(entries));
        self.object(Kind::Table, &(self.state.tables.len() - 1).to_string())
    }

    fn table(&self, value: &[&'a str]) -> Option<Table<'a>> {
        self.state.tables.get(only(Kind::Table, value)?.parse::<usize>().ok()?).copied()
    }

    /// Runs text in the current scope, as a step in the chain.
    fn evaluate(&mut self, source: &'a str) -> Choices<'a> {
        if !self.core.spend(source.len() / 16) {
            return NULL;
        }
        self.within(|shell| {
            shell.core.step(shell.core.context.text);
            let block = shell.parse(shell.core.keep(&crate::text::unglobbed(source)));
            shell.enter(block, block.code.body)
        })
    }

    /// Runs a script file in this process, and in this scope if it is `sourced`.
    fn run_script(
        &mut self,
        file: &'a str,
        words: &[Word<'a>],
        input: Option<Value<'a>>,
        sourced: bool,
    ) -> Choices<'a> {
        let state = &mut *self.state;
        let run = |core: &mut Resolver<'a>, source: &'a str| {
            core.spend(source.len() / 16);
            let mut shell = PowerShell { core, state };
            let outer = variables::SCRIPT_VARIABLES.map(|name| (name, shell.variable(name)));
            let block = shell.parse(source);
            shell.enter_script(file);
            let output =
                if sourced { shell.run_block(block, words, input) } else { shell.call(block, words, input) };
            outer.into_iter().for_each(|(name, choices)| shell.set_automatic(name, choices));
            shell.state.left = None;
            if is_known(source) { output } else { crate::state::scope::UNKNOWN_CHOICE }
        };
        self.core.in_file(file, run)
    }
}
