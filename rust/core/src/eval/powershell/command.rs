//! Pipelines, and what a command's name stands for: an alias, a function, a cmdlet, a script or a program.

use super::PowerShell;
use super::binding::{Form, Word};
use super::value::{Kind, NULL, UNKNOWN_VALUE, items, only, truth};
use super::variables::strip_prefix;
use crate::arguments::Arguments;
use crate::database::entries::ArchivedEntry;
use crate::eval::invoke::program_name;
use crate::parse::powershell::{Command, Node, Nodes, Redirect};
use crate::pattern::{alternatives, matches};
use crate::state::scope::{Choices, UNKNOWN_CHOICE, Value};
use crate::text::{UNKNOWN_WORD, globbed, is_known, shown};

/// A name that starts with one of these and a dash is a cmdlet's, whose arguments are data.
const READING_VERBS: &str =
    "get|test|select|write|format|measure|compare|group|convertfrom|convertto|find|read|show|wait";
const OTHER_VERBS: &str =
    "set|new|add|remove|clear|out|import|export|invoke|start|stop|register|receive|expand|compress";
/// Cmdlets' aliases on Windows, and programs elsewhere.
const ALSO_PROGRAMS: &str = "rm|rmdir|cp|mv|cat|tee|mkdir|curl|wget";

impl<'a> PowerShell<'_, 'a> {
    pub(super) fn pipeline(&mut self, elements: Nodes<'a>) -> Choices<'a> {
        let mut piped = None;
        for (index, element) in elements.iter().enumerate() {
            piped = Some(self.within(|shell| match *element {
                Node::Command(command) => {
                    if let Some(file) = elements.get(index + 1).and_then(|next| shell.file_replaced_by(next))
                    {
                        shell.core.context.stdout_file = Some(shell.core.locate(file, true));
                    }
                    shell.core.at(command.source);
                    shell.core.context.is_piped |= index + 1 < elements.len();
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
                let target = self.core.expand_home(target);
                self.within(|shell| {
                    shell.core.at(redirect.source);
                    shell.core.redirect_to(target, redirect.append);
                });
                self.core.disk.changes += 1;
                sinks.extend(redirect.output.then_some((target, redirect.append)));
            }
        }
        if let Some(&(target, false)) = sinks.first() {
            self.core.context.stdout_file = Some(self.core.locate(target, true));
        }
        let output = run(self);
        sinks.into_iter().for_each(|(target, appends)| self.write_file(target, output, appends));
        if redirects.iter().any(|redirect| redirect.output) { NULL } else { output }
    }

    pub(super) fn write_file(&mut self, target: &'a str, content: Choices<'a>, appends: bool) {
        for (index, value) in content.iter().enumerate() {
            let stream = self.stream(value);
            self.core.in_each_directory(|core| core.write_to(target, stream, appends || index > 0));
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

    fn run(
        &mut self,
        name: Value<'a>,
        words: &[Word<'a>],
        input: Option<Value<'a>>,
        sourced: bool,
    ) -> Choices<'a> {
        if !self.core.spend(words.len()) {
            return NULL;
        }
        if let Some(block) = self.block(name) {
            self.state.must_succeed = false;
            return if sourced {
                self.run_block(block, words, input)
            } else {
                self.call(block, words, input)
            };
        }
        let name = self.as_text(name);
        if let Some(folder) = strip_prefix(name, "cd").filter(|folder| matches!(*folder, ".." | "\\" | "~")) {
            return self.run_cmdlet("cd", &[Word::Value(self.one(folder), Form::Bare)], None);
        }
        let aliased = self.assigned(&["alias:", name].concat()).unwrap_or(UNKNOWN_CHOICE);
        self.for_any(aliased, |shell, target| {
            let name = only(Kind::Text, target).filter(|target| *target != UNKNOWN_WORD).unwrap_or(name);
            let bodies = shell.assigned(&["function:", name].concat()).unwrap_or(UNKNOWN_CHOICE);
            shell.for_any(bodies, |shell, body| match shell.block(body) {
                Some(_) => shell.within(|shell| {
                    shell.core.step(shell.core.context.text);
                    shell.run(body, words, input, sourced)
                }),
                None => shell.run_named(name, words, input, sourced),
            })
        })
    }

    fn run_named(
        &mut self,
        name: &'a str,
        words: &[Word<'a>],
        input: Option<Value<'a>>,
        sourced: bool,
    ) -> Choices<'a> {
        let name = strip_prefix(name, "Microsoft.PowerShell.")
            .and_then(|rest| rest.split_once('\\'))
            .map_or(name, |(_, name)| name);
        let is_given =
            |option| words.iter().any(|word| matches!(word, Word::Named(name, _) if matches(option, name)));
        // Of all that an unknown name could stand for, this is what these options most often go with.
        if !is_known(name) && is_given("recurse") && is_given("force") {
            self.run_cmdlet("Remove-Item", words, input);
        }
        if !name.contains(['/', '\\', '.']) {
            return self.run_cmdlet(name, words, input);
        }
        let name = self.core.expand_home(name);
        let script = name
            .contains(['/', '\\'])
            .then(|| self.core.script_named(name, &[".ps1", ".bat", ".cmd"]))
            .flatten();
        match script.unwrap_or(name) {
            // npm installs each program as a script too.
            file if matches("*.ps1", file) => {
                let program = program_name(&file[..file.len() - 4]);
                if self.core.look_up(program).is_some_and(|(entry, _)| !entry.matchers.is_empty()) {
                    self.run_program(program, words, input);
                }
                self.for_any(self.core.directories(), |shell, directory| {
                    let file = crate::paths::absolute(&directory.concat(), &shell.core.as_path(file));
                    shell.run_script(shell.core.keep(&file), words, input, sourced)
                })
            }
            program => self.run_program(program, words, input),
        }
    }

    pub(super) fn run_cmdlet(
        &mut self,
        name: &'a str,
        words: &[Word<'a>],
        input: Option<Value<'a>>,
    ) -> Choices<'a> {
        let lower = name.to_lowercase();
        let entry = self.core.database.program(&["powershell:", &lower].concat());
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
        match entry.or_else(|| self.core.database.program(&lower)) {
            Some(entry) => self.declared_cmdlet(entry, name, words, input),
            None => {
                let argv = self.cmdlet_words(name, words, false);
                let mut call = self.core.new_call(name, None, argv, Arguments::none(self.core.arena));
                self.core.list_invocation(&mut call);
                self.core.match_text(&mut call, || shown(&argv.join(" ")));
                self.core.disk.changes += usize::from(!reads);
                self.run_blocks_among(words);
                UNKNOWN_CHOICE
            }
        }
    }

    pub(super) fn run_blocks_among(&mut self, words: &[Word<'a>]) {
        for word in words {
            if let Word::Value(value, _) | Word::Named(_, Some(value)) = word {
                self.run_blocks_in(value);
            }
        }
    }

    /// A cmdlet's words in the form that the packs declare: a list is its option repeated.
    pub(super) fn cmdlet_words(
        &mut self,
        name: &'a str,
        words: &[Word<'a>],
        takes_paths: bool,
    ) -> &'a [&'a str] {
        let (mut argv, mut option) = (vec![name], "");
        for word in words {
            let (value, attached) = match *word {
                Word::Named(name, attached) => {
                    option = self.core.keep(&["-", name].concat());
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
                Word::Value(value, _) => (value, false),
                Word::Verbatim(_) => continue,
            };
            let mut texts =
                if self.table(value).is_some() { vec![self.json(value, 4)] } else { self.texts(value) };
            texts.extend(texts.is_empty().then_some(if attached { "false" } else { "" }));
            self.core.spend(texts.len());
            for (index, text) in texts.into_iter().enumerate() {
                let text = if takes_paths {
                    self.as_wildcard(text, !matches("-l*|-psp*|-de*|-new*|-v*", option))
                } else {
                    text
                };
                argv.extend((index > 0 && !attached && !option.is_empty()).then_some(option));
                argv.push(if attached { self.core.keep(&[option, ":", text].concat()) } else { text });
            }
            option = "";
        }
        self.core.arena.alloc_slice_copy(&argv)
    }

    /// Runs `start`, which invokes something that reads text and prints text.
    pub(super) fn with_pipes(
        &mut self,
        input: Option<Value<'a>>,
        start: impl FnOnce(&mut crate::eval::Resolver<'a>),
    ) -> Choices<'a> {
        let stdin = input.map_or(self.state.stdin, |input| self.stream(input));
        let (printed, ()) = self.core.capture(|core| {
            core.within(|core| {
                core.context.stdin = stdin;
                start(core);
            });
        });
        let lines = self.lines(printed);
        self.certainly(lines)
    }

    fn run_program(&mut self, name: &'a str, words: &[Word<'a>], input: Option<Value<'a>>) -> Choices<'a> {
        let is_powershell = matches("pwsh|powershell", program_name(name));
        let mut argv = vec![name];
        for word in words {
            match *word {
                Word::Named(name, None) => argv.push(self.core.keep(&["-", name].concat())),
                Word::Named(name, Some(value)) => {
                    let text = self.as_text(value);
                    argv.extend(self.joined(&["-", name, ":", text], ""));
                }
                Word::Value(value, Form::Commas) if !matches(ALSO_PROGRAMS, name) => {
                    argv.extend(self.joined(&self.texts(value), ","))
                }
                Word::Value(value, Form::Bare | Form::Commas) => argv.extend(
                    self.texts(value)
                        .iter()
                        .map(|text| self.core.keep(&globbed(self.core.expand_home(text)))),
                ),
                Word::Value(value, Form::Quoted | Form::Splat) => {
                    let is_code = is_powershell
                        && self.block(value).is_some()
                        && !argv.iter().any(|word| matches("-c*", word));
                    argv.extend(is_code.then_some("-Command"));
                    argv.extend(self.texts(value));
                }
                Word::Verbatim(line) => {
                    let line =
                        self.core.expand_percents(line, &[]).first().map_or(UNKNOWN_WORD, |text| text[0]);
                    argv.extend(self.core.words_for(name, line));
                }
            }
        }
        if !is_powershell && self.core.look_up(name).is_none() {
            self.run_blocks_among(words);
        }
        let argv = self.core.arena.alloc_slice_copy(&argv);
        self.with_pipes(input, |core| _ = core.invoke(argv))
    }

    /// Starts a program with parts of a command line, which are joined as they are.
    pub(super) fn start_program(&mut self, program: &'a str, parts: &[&'a str]) {
        let line = self.joined(parts, " ")[0];
        let argv =
            self.core.arena.alloc_slice_copy(&[vec![program], self.core.words_for(program, line)].concat());
        self.core.capture(|core| core.invoke(argv));
    }

    fn forget_output_variables(&mut self, words: &[Word<'a>]) {
        for pair in words.windows(2) {
            if let [Word::Named(option, None), Word::Value(name, _)] = pair
                && matches("outv*|ov|pipelinev*|pv|errorv*|ev|variable", option)
                && let [name] = items(name)
            {
                self.set_variable(name.trim_start_matches('+'), self.certainly(UNKNOWN_VALUE));
            }
        }
    }
}

/// Whether the options are the cmdlet's rather than those of the program that shares its alias.
fn fits(entry: &ArchivedEntry, words: &[Word]) -> bool {
    let declared = || {
        entry
            .grammars
            .iter()
            .flat_map(|grammar| grammar.options.iter())
            .flat_map(|option| alternatives(&option.names))
    };
    let shortest = if entry.grammars.iter().any(|grammar| grammar.request.is_some()) { 3 } else { 1 };
    words.iter().all(|word| match word {
        Word::Named(name, _) => {
            name.len() >= shortest && declared().any(|option| strip_prefix(&option[1..], name).is_some())
        }
        Word::Value(value, _) => !value.first().is_some_and(|text| text.starts_with('-')),
        Word::Verbatim(_) => false,
    })
}
