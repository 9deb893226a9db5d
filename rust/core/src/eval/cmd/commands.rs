//! cmd's own commands, each of which splits its arguments in its own way.

use super::expand::expand_percents;
use super::{Cmd, Run};
use crate::pack::Style;
use crate::parse::cmd::{DELIMITERS, Node};
use crate::paths::{self, join};
use crate::pattern::matches;
use crate::programs::Runner;
use crate::word::{Word, globbed};
use crate::world::{Nesting, UNKNOWN_CHOICE, is_batch_file, program_name, split_quoted};

const BUILT_IN: &str = "assoc|break|call|cd|chdir|cls|color|copy|date|del|dir|echo|endlocal|erase|exit|ftype|goto|md|mkdir|\
    mklink|move|path|pause|popd|prompt|pushd|rd|ren|rename|rmdir|set|setlocal|shift|start|time|title|type|ver|verify|vol";
/// How often a subroutine is followed into itself.
const RECURSION: usize = 2;

fn is_switch(word: &str) -> bool {
    word.starts_with('/')
        && !word.contains('\\')
        && word.split('/').all(|name| name.split([':', '-']).next().is_some_and(|name| name.len() <= 2))
}

impl<'a> Cmd<'_, 'a> {
    pub fn command(&mut self, text: &'a str) {
        let text = text.trim_start_matches(|c| DELIMITERS.contains(c) || c == '@');
        let is_checked = std::mem::take(&mut self.run.is_checked);
        // A built-in command's name needs no space after it: `rd/s`, `cd..`, `echo.`
        let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let is_built_in = match rest.chars().next() {
            Some('.' | '\\' | ':' | '(') => {
                matches("cd|echo|goto|call", name) && !matches(".exe*|.bat*|.cmd*", rest)
            }
            next => {
                next.is_none_or(|c| DELIMITERS.contains(c) || c == '/' || c == '"') && matches(BUILT_IN, name)
            }
        };
        if !is_built_in {
            return self.program(text);
        }
        match name.to_ascii_lowercase().as_str() {
            "echo" => self.world.emit_line(rest.get(1..).unwrap_or_default()),
            "set" => self.set(rest.trim_start()),
            "cd" | "chdir" => self.change_directory(rest, is_checked),
            "pushd" => {
                self.world.push_directory();
                self.change_directory(rest, is_checked);
            }
            "popd" => self.world.pop_directory(),
            "call" => self.nested(|cmd| cmd.call(rest.trim_start())),
            "start" => self.start(rest),
            "shift" => _ = (self.run.args.len() > 1).then(|| self.run.args.remove(1)),
            "exit" => self.run.left = true,
            "goto" => {
                let label = rest.trim().trim_start_matches(':').to_lowercase();
                let label = if Word::new(&label).is_known() { label } else { Word::UNKNOWN.into() };
                self.run.jumps.entry(label).or_insert(self.world.scope.mark());
                self.run.left = true;
            }
            "dir" => self.list(rest),
            lower => self.file_command(lower, name, rest),
        }
    }

    fn words(&self, line: &str) -> Vec<&'a Word> {
        let words = split_quoted(line, DELIMITERS).map(|word| word.replace('"', ""));
        let is_plain = |word: &str| is_switch(word) || word.starts_with(r"\\?\");
        words
            .map(|word| self.world.keep(&if is_plain(&word) { word } else { globbed(&word).into() }))
            .collect()
    }

    fn file_command(&mut self, lower: &str, name: &'a str, rest: &'a str) {
        let Some(entry) = self.world.database.program(&["cmd:", lower].concat()) else { return };
        let mut argv = vec![Word::new(name)];
        // A switch needs no space before it either: `rd src/s/q`.
        for word in self.words(rest) {
            let mut slashes = word.match_indices('/').map(|(at, _)| at).take(64);
            let at = slashes.find(|&at| word[at..].split('/').all(|part| part.len() <= 1));
            let (path, switches) =
                word.split_at(at.filter(|&at| matches("*/s*", &word[at..])).unwrap_or(word.len()));
            argv.extend([path, switches].into_iter().filter(|part| !part.is_empty()).map(Word::new));
        }
        if entry.name == "cmd:del" {
            let at_any_depth = argv.iter().any(|word| is_switch(word) && matches("*/s|*/s/*", word));
            for word in argv.iter_mut().skip(1).filter(|word| !is_switch(word)) {
                *word = self.files_meant(word, at_any_depth);
            }
        }
        let argv = self.world.slice(&argv);
        if lower == "type" {
            let streams: Vec<_> = argv[1..].iter().map(|word| self.world.open(word)).collect();
            self.capture(|cmd| cmd.evaluator.invoke_entry(cmd.world, entry, argv));
            return self.world.emit(&streams.concat());
        }
        self.evaluator.invoke_entry(self.world, entry, argv);
    }

    /// For `del`, a folder stands for the files in it, and `/s` looks for the name in every folder beneath.
    fn files_meant(&mut self, word: &'a Word, at_any_depth: bool) -> &'a Word {
        let (path, located) = (self.world.as_path(word), self.world.locate(word, true));
        let name = Word::new(&path).name();
        let may_be_folder = at_any_depth && !name.is_glob() && !name.contains('.');
        let may_be_folder = may_be_folder && self.world.disk().node(located) != crate::files::Node::File;
        let (folder, name) =
            match matches("|.|..", name) || may_be_folder || self.world.disk().is_directory(located) {
                true => (path.as_str(), Word::STAR),
                false if at_any_depth => (paths::parent(&path).unwrap_or("."), name),
                false => return word,
            };
        let folder = if at_any_depth { join(folder, Word::ANY_DEPTH) } else { folder.into() };
        self.world.keep(&join(&folder, name).replace('/', "\\"))
    }

    /// `dir /b` prints what it finds, for `for /f` to act on.
    fn list(&mut self, rest: &str) {
        let (switches, mut names): (Vec<_>, Vec<_>) =
            self.words(rest).into_iter().partition(|word| is_switch(word));
        let has = |switch: &str| {
            switches.iter().flat_map(|word| word.split('/')).any(|name| name.eq_ignore_ascii_case(switch))
        };
        if !self.world.is_output_read() || !has("b") {
            return self.world.emit_unknown();
        }
        names.extend(names.is_empty().then_some(Word::new(".")));
        for name in names {
            let path = self.world.as_path(name);
            let mut found = self.world.search(name, &[], has("s"));
            // With `/s`, a name is also looked for in every folder.
            if has("s") && !name.is_glob() && !matches("|.|..", paths::name(&path)) {
                let beneath = join(paths::parent(&path).unwrap_or("."), Word::ANY_DEPTH);
                found = vec![self.world.keep(&join(&beneath, paths::name(&path)))];
            }
            found
                .iter()
                .for_each(|path| self.world.emit_line(if has("s") { path } else { paths::name(path) }));
        }
    }

    fn set(&mut self, rest: &'a str) {
        let is_computed = matches("/a*|/p*", rest);
        let rest = if is_computed { rest[2..].trim_start() } else { rest };
        let assignment = rest
            .strip_prefix('"')
            .map_or(rest.trim_end(), |inner| inner.rsplit_once('"').map_or(inner, |(inner, _)| inner));
        let Some((name, value)) = assignment.split_once('=') else { return self.world.emit_unknown() };
        match value {
            _ if is_computed => {
                self.world.set_environment(name.trim_end_matches(['+', '-', '*', '/', ' ']), UNKNOWN_CHOICE)
            }
            "" => self.world.set_environment(name, &[&[]]),
            _ => self.world.set_environment(name, self.world.choice(value)),
        }
    }

    fn change_directory(&mut self, rest: &str, is_checked: bool) {
        let rest = rest.trim();
        let has_switch = matches("/d*", rest) && !rest[2..].starts_with(char::is_alphanumeric);
        let target = if has_switch { &rest[2..] } else { rest };
        let target = self.world.keep(target.replace('"', "").trim());
        if target.is_empty() {
            return self.world.emit_line(self.world.directory());
        }
        self.world.try_directory(target, is_checked);
    }

    /// `call` runs a subroutine, or expands its line once more and runs that.
    fn call(&mut self, rest: &'a str) {
        let Some(line) = rest.strip_prefix(':') else {
            let texts = expand_percents(self.world, rest, &[]);
            return self.for_any(texts, |cmd, text| cmd.command(text));
        };
        let (mut args, statements): (Vec<_>, _) =
            (split_quoted(line, DELIMITERS).map(Word::new).collect(), self.run.statements);
        let is_target = |node: &Node| matches!((node, args.first()), (Node::Label(label), Some(name)) if label.eq_ignore_ascii_case(name));
        let Some(start) = statements.iter().position(|(node, _)| is_target(node)) else { return };
        // Calls within calls multiply. When work runs low, each is followed once for the same words.
        let is_repeat = !self.run.callers.is_empty()
            && self.world.is_spared((
                std::ptr::from_ref(&statements[start]).addr(),
                &args,
                self.world.directory(),
            ));
        if !is_repeat && self.run.callers.iter().filter(|&&caller| caller == start).count() < RECURSION {
            args[0] = self.run.args.first().unwrap_or(&Word::NONEMPTY);
            let callers = [&self.run.callers[..], &[start]].concat();
            let run = Run { statements, args, callers, ..Run::default() };
            self.world.add_step();
            Cmd { evaluator: self.evaluator, world: self.world, run }.run_from(start);
        }
    }

    /// `start ["title"] [switches] command`
    fn start(&mut self, rest: &'a str) {
        let (mut words, mut has_title, mut directory) = (split_quoted(rest, " \t"), false, None);
        let command = loop {
            match words.next() {
                None => return,
                Some(word) if word.starts_with('"') && !has_title => has_title = true,
                Some(word) if matches("/d", word) => directory = words.next(),
                Some(word) if matches("/node|/affinity", word) => _ = words.next(),
                Some(word) if word.starts_with('/') => {}
                Some(word) => break &rest[crate::text::offset_in(rest, word).unwrap_or_default()..],
            }
        };
        self.branch(false, |cmd| {
            directory.inspect(|directory| cmd.world.enter_directory(directory.trim_matches('"')));
            cmd.nested(|cmd| cmd.command(command));
        });
    }

    fn program(&mut self, text: &'a str) {
        let Some(first) = split_quoted(text, DELIMITERS).next() else { return };
        // `cmd/c` and `format/q`, but not `bin/tool`.
        let stem = first.split('/').next().unwrap_or(first);
        let entry = self.world.look_up(Word::new(stem));
        let first = if entry.is_some_and(|(entry, _)| entry.style != Style::Gnu) { stem } else { first };
        let (name, line) = (self.world.keep(&first.replace('"', "")), &text[first.len()..]);
        if line.trim().is_empty() && paths::has_drive(name) && name.len() == 2 {
            let somewhere = self.world.keep(&join(name, Word::NONEMPTY));
            return self.world.set_directories(self.world.choice(somewhere));
        }
        let script = self.world.script_named(name, &[".bat", ".cmd"]).unwrap_or(name);
        if is_batch_file(script) {
            let args: Vec<_> =
                [script].into_iter().chain(split_quoted(line, DELIMITERS).map(Word::new)).collect();
            let run = |cmd: &mut Self, source: &'a Word| {
                if cmd.world.spend(source.len() / 16) {
                    super::run(cmd.evaluator, cmd.world, source, cmd.world.slice(&args));
                }
            };
            self.nested(|cmd| cmd.in_file(script, run));
            if self.world.look_up(name).is_none() {
                return;
            }
        }
        let name = if is_batch_file(script) { Word::new(program_name(name)) } else { name };
        let words = self.world.words_for(name, line).into_iter().map(|word| {
            if is_switch(word) || !word.contains('*') { word } else { self.world.keep(&globbed(word)) }
        });
        let argv: Vec<_> = [name].into_iter().chain(words).collect();
        self.evaluator.invoke(self.world, self.world.slice(&argv));
    }
}
