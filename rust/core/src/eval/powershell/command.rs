//! Pipelines, and what a command's name stands for: an alias, a function, a cmdlet, a script or a program.

use super::PowerShell;
use super::binding::{Arg, Form};
use super::value::{Input, NULL, UNKNOWN_VALUE, items, only, truth};
use super::variables::strip_prefix;
use crate::database::entries::ArchivedEntry;
use crate::eval::cmd::expand::expand_percents;
use crate::parse::powershell::{Command, Node, Nodes, Redirect};
use crate::pattern::{alternatives, matches};
use crate::programs::Runner;
use crate::word::objects::Kind;
use crate::word::{Word, Words, globbed};
use crate::world::{Choices, Nesting, UNKNOWN_CHOICE, Value, program_name};

/// A name that starts with one of these and a dash is a cmdlet's, whose arguments are data.
const READING_VERBS: &str =
    "get|test|select|write|format|measure|compare|group|convertfrom|convertto|find|read|show|wait";
const OTHER_VERBS: &str =
    "set|new|add|remove|clear|out|import|export|invoke|start|stop|register|receive|expand|compress";
/// Cmdlets' aliases on Windows, and programs elsewhere.
const ALSO_PROGRAMS: &str = "rm|rmdir|cp|mv|cat|tee|mkdir|curl|wget";

impl<'a> PowerShell<'_, 'a> {
    pub fn pipeline(&mut self, elements: Nodes<'a>) -> Choices<'a> {
        let mut piped = None;
        for (index, element) in elements.iter().enumerate() {
            piped = Some(self.within(|shell| match *element {
                Node::Command(command) => {
                    if let Some(file) = elements.get(index + 1).and_then(|next| shell.file_replaced_by(next))
                    {
                        shell.world.context.stdout_file = Some(shell.world.locate(file, true));
                    }
                    shell.world.enter_command(command.source);
                    shell.world.context.is_piped |= index + 1 < elements.len();
                    shell.redirected(command.redirects, |shell| shell.command(command, piped))
                }
                Node::Redirected(value, redirects) => shell.redirected(redirects, |shell| shell.value(value)),
                _ => shell.value(element),
            }));
        }
        piped.unwrap_or(NULL)
    }

    fn redirected(
        &mut self,
        redirects: &'a [Redirect<'a>],
        run: impl FnOnce(&mut Self) -> Choices<'a>,
    ) -> Choices<'a> {
        let mut sinks = Vec::new();
        for redirect in redirects {
            for target in self.value(&redirect.target) {
                let target = self.as_text(target);
                if target.is_empty() || matches("nul|/dev/null", target) {
                    continue;
                }
                let target = self.world.expand_home(target);
                self.within(|shell| {
                    shell.world.enter_command(redirect.source);
                    shell.evaluator.matcher(shell.world).redirect_to(target, redirect.append);
                });
                self.world.changes += 1;
                sinks.extend(redirect.output.then_some((target, redirect.append)));
            }
        }
        if let Some(&(target, false)) = sinks.first() {
            self.world.context.stdout_file = Some(self.world.locate(target, true));
        }
        let output = run(self);
        sinks.into_iter().for_each(|(target, appends)| self.write_file(target, output, appends));
        if redirects.iter().any(|redirect| redirect.output) { NULL } else { output }
    }

    pub fn write_file(&mut self, target: &'a Word, content: Choices<'a>, appends: bool) {
        for (index, value) in content.iter().enumerate() {
            let stream = self.stream(value);
            self.in_each_directory(|shell| shell.world.write_to(target, stream, appends || index > 0));
        }
    }

    fn command(&mut self, command: &'a Command<'a>, piped: Option<Choices<'a>>) -> Choices<'a> {
        let must_succeed = std::mem::take(&mut self.state.must_succeed);
        let parts = [self.value(&command.name), piped.unwrap_or(NULL)];
        let (starts, lists) = (self.combinations(&parts), self.words(command.arguments));
        let ways: Vec<_> =
            starts.iter().flat_map(|start| lists.iter().map(move |words| (start, words))).collect();
        self.for_any(&ways, |shell, (start, words)| {
            shell.state.must_succeed = must_succeed;
            let output = shell.run(start[0], words, piped.and(Some(start[1])), command.sourced);
            shell.state.must_succeed = false;
            shell.forget_output_variables(words);
            output
        })
    }

    fn run(&mut self, name: Value<'a>, words: &[Arg<'a>], input: Input<'a>, sourced: bool) -> Choices<'a> {
        if !self.world.spend(words.len()) {
            return NULL;
        }
        if let Some(block) = self.block(name) {
            self.state.must_succeed = false;
            let run = if sourced { Self::run_block } else { Self::call };
            return run(self, block, words, input);
        }
        let name = self.as_text(name);
        if let Some(folder) = strip_prefix(name, "cd").filter(|folder| matches!(*folder, ".." | "\\" | "~")) {
            return self.run_cmdlet(Word::new("cd"), &[Arg::Value(self.one(folder), Form::Bare)], None);
        }
        let aliased = self.assigned(&["alias:", name].concat()).unwrap_or(UNKNOWN_CHOICE);
        self.for_any(aliased, |shell, target| {
            let name = only(Kind::Text, target).filter(|target| *target != Word::UNKNOWN).unwrap_or(name);
            let bodies = shell.assigned(&["function:", name].concat()).unwrap_or(UNKNOWN_CHOICE);
            shell.for_any(bodies, |shell, body| match shell.block(body) {
                Some(_) => shell.within(|shell| {
                    shell.world.add_step();
                    shell.run(body, words, input, sourced)
                }),
                None => shell.run_named(name, words, input, sourced),
            })
        })
    }

    fn run_named(
        &mut self,
        name: &'a Word,
        words: &[Arg<'a>],
        input: Input<'a>,
        sourced: bool,
    ) -> Choices<'a> {
        let name = strip_prefix(name, "Microsoft.PowerShell.")
            .and_then(|rest| rest.split_once('\\'))
            .map_or(name, |(_, name)| Word::new(name));
        let is_given =
            |option| words.iter().any(|word| matches!(word, Arg::Named(name, _) if matches(option, name)));
        // An unknown command with `-Recurse -Force` is most likely Remove-Item.
        if !name.is_known() && is_given("recurse") && is_given("force") {
            self.run_cmdlet(Word::new("Remove-Item"), words, input);
        }
        if !name.contains(['/', '\\', '.']) {
            return self.run_cmdlet(name, words, input);
        }
        let name = self.world.expand_home(name);
        let extensions: &[_] = if name.contains(['/', '\\']) { &[".ps1", ".bat", ".cmd"] } else { &[] };
        let script = self.world.script_named(name, extensions);
        match script.unwrap_or(name) {
            // npm installs each program as a script too.
            file if matches("*.ps1", file) => {
                let program = Word::new(program_name(&file[..file.len() - 4]));
                if self.world.look_up(program).is_some_and(|(entry, _)| !entry.matchers.is_empty()) {
                    self.run_program(program, words, input);
                }
                self.for_any(self.world.directories(), |shell, directory| {
                    let file = crate::paths::absolute(&directory.concat(), &shell.world.as_path(file));
                    shell.run_script(shell.world.keep(&file), words, input, sourced)
                })
            }
            program => self.run_program(program, words, input),
        }
    }

    pub fn run_cmdlet(&mut self, name: &'a Word, words: &[Arg<'a>], input: Input<'a>) -> Choices<'a> {
        let lower = name.to_lowercase();
        let entry = self.world.database.program(&["powershell:", &lower].concat());
        if entry.is_some_and(|entry| matches(ALSO_PROGRAMS, name) && !fits(entry, words)) {
            return self.run_program(name, words, input);
        }
        if let Some(output) = self.modelled(&lower, words, input) {
            return output;
        }
        let verb = lower.split_once('-').map_or("", |(verb, _)| verb);
        let reads =
            matches(READING_VERBS, verb) || matches("sls|ft|fl|measure|group|help|gm|gp|gps|compare", name);
        if entry.is_none() && !reads && !matches(OTHER_VERBS, verb) {
            return self.run_program(name, words, input);
        }
        match entry.or_else(|| self.world.database.program(&lower)) {
            Some(entry) => self.declared_cmdlet(entry, name, words, input),
            None => {
                let argv = self.cmdlet_words(name, words, false);
                let mut call = self.world.new_call(None, argv);
                self.evaluator.matcher(self.world).match_line(&mut call);
                self.world.changes += usize::from(!reads);
                self.run_blocks_among(words);
                UNKNOWN_CHOICE
            }
        }
    }

    pub fn run_blocks_among(&mut self, words: &[Arg<'a>]) {
        for word in words {
            if let Arg::Value(value, _) | Arg::Named(_, Some(value)) = word {
                self.run_blocks_in(value);
            }
        }
    }

    /// A cmdlet's words in the form that the packs declare: a list is its option repeated.
    pub fn cmdlet_words(&mut self, name: &'a Word, words: &[Arg<'a>], takes_paths: bool) -> Words<'a> {
        let (mut argv, mut option) = (vec![name], Word::EMPTY);
        for word in words {
            let (value, attached) = match *word {
                Arg::Named(name, attached) => {
                    option = self.world.concat(&["-", name]);
                    match attached {
                        Some(value) if only(Kind::Switch, value).is_none() || truth(value) == Some(false) => {
                            (value, true)
                        }
                        _ => {
                            argv.push(option);
                            continue;
                        }
                    }
                }
                Arg::Value(value, _) => (value, false),
                Arg::Verbatim(_) => continue,
            };
            let mut texts =
                if self.table(value).is_some() { vec![self.json(value, 4)] } else { self.texts(value) };
            texts.extend(texts.is_empty().then_some(Word::new(if attached { "false" } else { "" })));
            self.world.spend(texts.len());
            for (index, text) in texts.into_iter().enumerate() {
                let is_pattern = !matches("-l*|-psp*|-de*|-new*|-v*", option);
                let text = if takes_paths { self.as_wildcard(text, is_pattern) } else { text };
                argv.extend((index > 0 && !attached && !option.is_empty()).then_some(option));
                argv.push(if attached { self.world.concat(&[option, ":", text]) } else { text });
            }
            option = Word::EMPTY;
        }
        self.world.slice(&argv)
    }

    /// Runs `start`, which invokes something that reads text and prints text.
    pub fn with_pipes(&mut self, input: Input<'a>, start: impl FnOnce(&mut Self)) -> Choices<'a> {
        let stdin = input.map_or(self.state.stdin, |input| self.stream(input));
        let (printed, ()) = self.within(|shell| {
            shell.world.context.stdin = stdin;
            shell.capture(start)
        });
        let lines = self.lines(printed);
        self.certainly(lines)
    }

    fn run_program(&mut self, name: &'a Word, words: &[Arg<'a>], input: Input<'a>) -> Choices<'a> {
        let is_powershell = matches("pwsh|powershell", program_name(name));
        let mut argv = vec![name];
        for word in words {
            match *word {
                Arg::Named(name, None) => argv.push(self.world.concat(&["-", name])),
                Arg::Named(name, Some(value)) => {
                    let text = self.as_text(value);
                    argv.extend(self.joined(&["-", name, ":", text], ""));
                }
                Arg::Value(value, Form::Commas) if !matches(ALSO_PROGRAMS, name) => {
                    argv.extend(self.joined(&self.texts(value), ","))
                }
                Arg::Value(value, Form::Bare | Form::Commas) => {
                    let texts = self.texts(value).into_iter().map(|text| self.world.expand_home(text));
                    argv.extend(texts.map(|text| self.world.keep(&globbed(text))));
                }
                Arg::Value(value, Form::Quoted | Form::Splat) => {
                    let is_code = is_powershell
                        && self.block(value).is_some()
                        && !argv.iter().any(|word| matches("-c*", word));
                    argv.extend(is_code.then_some(Word::new("-Command")));
                    argv.extend(self.texts(value));
                }
                Arg::Verbatim(line) => {
                    let line =
                        expand_percents(self.world, line, &[]).first().map_or(Word::UNKNOWN, |text| text[0]);
                    argv.extend(self.world.words_for(name, line));
                }
            }
        }
        if !is_powershell && self.world.look_up(name).is_none() {
            self.run_blocks_among(words);
        }
        let argv = self.world.slice(&argv);
        self.with_pipes(input, |shell| _ = shell.evaluator.invoke(shell.world, argv))
    }

    /// Starts a program with parts of a command line, which are joined as they are.
    pub fn start_program(&mut self, program: &'a str, parts: &[&'a str]) {
        let line = self.joined(parts, " ")[0];
        let argv =
            self.world.slice(&[vec![Word::new(program)], self.world.words_for(program, line)].concat());
        self.capture(|shell| shell.evaluator.invoke(shell.world, argv));
    }

    fn forget_output_variables(&mut self, words: &[Arg<'a>]) {
        for pair in words.windows(2) {
            if let [Arg::Named(option, None), Arg::Value(name, _)] = pair
                && matches("outv*|ov|pipelinev*|pv|errorv*|ev|variable", option)
                && let [name] = items(name)
            {
                self.set_variable(name.trim_start_matches('+'), self.certainly(UNKNOWN_VALUE));
            }
        }
    }
}

/// Whether the options are the cmdlet's rather than those of the program that shares its alias.
fn fits(entry: &ArchivedEntry, words: &[Arg]) -> bool {
    let options = entry.grammars.iter().flat_map(|grammar| grammar.options.iter());
    let declared = || options.clone().flat_map(|option| alternatives(&option.names));
    let shortest = if entry.grammars.iter().any(|grammar| grammar.request.is_some()) { 3 } else { 1 };
    words.iter().all(|word| match word {
        Arg::Named(name, _) => {
            name.len() >= shortest && declared().any(|option| strip_prefix(&option[1..], name).is_some())
        }
        Arg::Value(value, _) => !value.first().is_some_and(|text| text.starts_with('-')),
        Arg::Verbatim(_) => false,
    })
}
