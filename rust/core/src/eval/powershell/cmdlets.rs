//! The cmdlets that run code, set variables or pass objects on.

use super::PowerShell;
use super::binding::{Arg, Bound, Form};
use super::value::{Input, NULL, Output, items};
use crate::pack::Host;
use crate::paths::join;
use crate::pattern::matches;
use crate::word::Word;
use crate::word::objects::Kind;
use crate::world::{Choices, Process, UNKNOWN_CHOICE, Value};

impl<'a> PowerShell<'_, 'a> {
    /// Follows a cmdlet that dcg models, by its name or alias in lower case.
    pub fn modelled(&mut self, name: &str, words: &[Arg<'a>], input: Input<'a>) -> Option<Choices<'a>> {
        let piped = input.unwrap_or_default();
        let bind = |signature| Bound::new(signature, words);
        let value = match name {
            "foreach-object" | "foreach" | "%" => return Some(self.for_each_object(words, piped)),
            "where-object" | "where" | "?" => return Some(self.where_object(words, piped)),
            "invoke-command" | "icm" => return Some(self.invoke_command(words, input, false)),
            "start-job" | "sajb" | "start-threadjob" => return Some(self.invoke_command(words, input, true)),
            "invoke-expression" | "iex" => {
                let code = self.code(bind("Command").get("Command").unwrap_or(piped));
                return Some(self.evaluate(code));
            }
            "start-process" | "saps" | "start" => self.start_process(words),
            "import-module" | "ipmo" => {
                let file = self.as_text(bind("Name; Force Global PassThru").get("Name")?);
                return matches("*.psm1|*.ps1", file).then(|| self.run_script(file, &[], None, true));
            }
            "write-output" | "write" | "echo" => {
                let bound = bind("InputObject; NoEnumerate");
                let values = bound.named.iter().map(|named| named.1).chain(bound.rest).chain(input);
                self.list(&values.flat_map(items).copied().collect::<Vec<_>>())
            }
            "out-null" | "write-host" | "write-verbose" | "write-warning" | "write-error" | "out-host" => &[],
            "select-object" | "select" | "sort-object" | "sort" | "get-unique" | "out-string" => {
                self.run_blocks_among(words);
                let bound = bind("Property; Unique Descending Stream; ExpandProperty First Last Skip Index");
                // A part of a list is any of its items.
                let is_part = items(piped).len() > 1 && bound.get("First|Last|Index").is_some();
                let kept = if is_part { self.world.any_of(items(piped)) } else { self.certainly(piped) };
                let Some(property) = bound.get("ExpandProperty") else { return Some(kept) };
                let property = self.as_text(property);
                return Some(self.flat_map(kept, |shell, value| shell.property(value, property)));
            }
            "set-variable" | "sv" | "set" | "new-variable" | "nv" | "clear-variable" | "clv"
            | "remove-variable" | "rv" => {
                let bound = bind("Name Value; Force PassThru; Scope");
                self.define(if bound.has("Scope") { "script:" } else { "" }, &bound, input)
            }
            "set-alias" | "sal" | "new-alias" | "nal" => {
                self.define("alias:", &bind("Name Value; Force PassThru"), None)
            }
            "get-command" | "gcm" => {
                let name = self.as_text(bind("Name; All").get("Name")?);
                let is_cmdlet =
                    self.world.database.program(&["powershell:", &name.to_lowercase()].concat()).is_some();
                if is_cmdlet { self.one(name) } else { self.object(Kind::Item, &join(Word::NONEMPTY, name)) }
            }
            "new-object" => {
                let bound = bind("TypeName ArgumentList;; ComObject");
                let class = self.as_text(bound.get("ComObject|TypeName")?);
                let path =
                    bound.get("ArgumentList").filter(|_| matches("*IO.DirectoryInfo|*IO.FileInfo", class));
                path.map_or(self.instance(class), |path| self.located(path))
            }
            "get-ciminstance" | "gcim" | "get-wmiobject" | "gwmi" => {
                let bound = bind("ClassName;; Query");
                let class = self.as_text(bound.get("ClassName|Query")?);
                self.instance(class.split(' ').find(|word| matches("win32_*", word))?)
            }
            "convertto-json" => {
                let json = self.json(bind("InputObject; Compress").get("InputObject").unwrap_or(piped), 4);
                self.one(json)
            }
            "get-random" | "get-date" | "new-guid" if input.is_none() => &[Word::NONEMPTY],
            _ => return self.path_cmdlet(name, words, input),
        };
        Some(self.certainly(value))
    }

    fn define(&mut self, prefix: &str, bound: &Bound<'a>, input: Input<'a>) -> Value<'a> {
        let value = self.certainly(bound.get("Value").or(input).unwrap_or_default());
        for name in self.texts(bound.get("Name").unwrap_or_default()) {
            self.set_variable(self.world.concat(&[prefix, name]), value);
        }
        &[]
    }

    pub fn for_each_object(&mut self, words: &[Arg<'a>], input: Value<'a>) -> Choices<'a> {
        let bound =
            Bound::new("Process; AsJob; Begin End Parallel MemberName ArgumentList InputObject", words);
        let input = bound.get("InputObject").unwrap_or(input);
        let process = bound.get("Process|Parallel|MemberName").unwrap_or_default();
        if self.block(process).is_none() && items(process).len() == 1 {
            let (member, arguments) =
                (self.as_text(process), bound.get("ArgumentList").map_or(bound.rest, |list| vec![list]));
            let is_method = !arguments.is_empty() || matches("delete|trim*|to*", member);
            if is_method {
                return self.method(input, member, &arguments);
            }
            return self.property(input, member);
        }
        let once = |name| (bound.get(name).unwrap_or_default(), None);
        let each = [process].into_iter().chain(bound.rest.iter().copied()).map(|it| (it, Some(input)));
        let mut output = Output::new();
        for (blocks, input) in [once("Begin")].into_iter().chain(each).chain([once("End")]) {
            for object in items(blocks) {
                let Some(block) = self.block(&[object]) else { continue };
                output.add(self.stage(block, block.code.body, input));
            }
        }
        output.finish(self)
    }

    /// A job runs `apart`: what it changes is its own.
    fn invoke_command(&mut self, words: &[Arg<'a>], input: Input<'a>, apart: bool) -> Choices<'a> {
        let signature = "; AsJob NoNewScope UseSSL; ScriptBlock Command ArgumentList Args FilePath WorkingDirectory \
            ComputerName Cn Session HostName VMName VMId ContainerId ConnectionUri";
        let bound = Bound::new(signature, words);
        let values = bound.named.iter().map(|named| &named.1).chain(&bound.rest);
        let block = values.filter_map(|value| self.block(value)).next_back();
        let names_host =
            |name: &str| matches("Co*Name|Cn|Session|HostName|VM*|ContainerId|ConnectionUri", name);
        let is_remote = !bound.args(names_host).is_empty();
        let is_remote = is_remote || !apart && bound.rest.iter().any(|value| self.block(value).is_none());
        let arguments = bound.get("ArgumentList|Args").unwrap_or_default();
        let arguments: Vec<_> =
            items(arguments).chunks(1).map(|value| Arg::Value(value, Form::Quoted)).collect();
        let file = bound.get("FilePath").map(|file| self.as_text(file));
        let run = |shell: &mut PowerShell<'_, 'a>| match (block, file) {
            (Some(block), _) => shell.call(block, &arguments, input),
            (_, Some(file)) => shell.run_script(file, &arguments, input, false),
            _ => NULL,
        };
        if !apart && !is_remote {
            return run(self);
        }
        self.apart(|shell| {
            shell.enter_working_directory(&bound);
            // The file is read here, wherever it runs.
            if is_remote && file.is_none() {
                let depth = shell.world.scope.process.depth;
                shell.world.add_step();
                shell.world.enter_host(Host::Remote, &[Word::new(shell.world.context.text)]);
                // `$using:name` reads this process's variables.
                shell.world.scope.process = Process { depth, first_on_host: depth };
            }
            run(shell);
        });
        UNKNOWN_CHOICE
    }

    fn enter_working_directory(&mut self, bound: &Bound<'a>) {
        if let Some(directory) = bound.get("WorkingDirectory") {
            let directory = self.as_text(directory);
            self.world.enter_directory(self.world.expand_home(directory));
        }
    }

    fn start_process(&mut self, words: &[Arg<'a>]) -> Value<'a> {
        let bound = Bound::new(
            "FilePath ArgumentList; Wait NoNewWindow PassThru LoadUserProfile UseNewEnvironment; Args WorkingDirectory",
            words,
        );
        let program = self.as_text(bound.get("FilePath").unwrap_or_default());
        let parts = self.texts(bound.get("ArgumentList|Args").unwrap_or_default());
        self.apart(|shell| {
            shell.enter_working_directory(&bound);
            shell.start_program(program, Word::texts(&parts));
        });
        UNKNOWN_CHOICE[0]
    }
}
