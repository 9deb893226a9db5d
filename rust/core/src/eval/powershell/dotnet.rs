//! Properties, indexes and methods. A method that the packs name is an invocation:
//! `[IO.Directory]::Delete` is `powershell:io.directory.delete`.

use base64::Engine;

use super::PowerShell;
use super::binding::{Arg, Form};
use super::value::{NULL, Output, UNKNOWN_VALUE, all_items, integer, is_array, items, only};
use crate::eval::CodeCall;
use crate::parse::powershell::{Node, Step};
use crate::paths;
use crate::pattern::matches;
use crate::text::{BASE64, from_base64_utf16};
use crate::word::Word;
use crate::word::objects::{Kind, untagged};
use crate::world::{Choices, Nesting, UNKNOWN_CHOICE, Value, distinct};

impl<'a> PowerShell<'_, 'a> {
    pub fn instance(&self, name: &str) -> Value<'a> {
        let name = name.to_lowercase();
        self.object(Kind::Instance, name.strip_prefix("system.").unwrap_or(&name))
    }

    pub fn access(&mut self, owner: &'a Node<'a>, steps: &'a [Step<'a>]) -> Choices<'a> {
        let mut choices = self.value(owner);
        for step in steps {
            let (Step::Member(name) | Step::Index(name) | Step::Call { name, .. }) = step;
            let mut parts = vec![choices, self.nested(|shell| shell.value(name))];
            if let Step::Call { arguments, .. } = step {
                parts.extend(self.nested(|shell| shell.values(arguments)));
            }
            let ways = self.combinations(&parts);
            choices = self.for_any(&ways, |shell, way| {
                let name = shell.as_text(way[1]);
                match step {
                    Step::Index(_) if shell.table(way[0]).is_none() => {
                        shell.certainly(element(way[0], way[1]))
                    }
                    Step::Member(_) | Step::Index(_) => shell.property(way[0], name),
                    Step::Call { source, .. } => shell.within(|shell| {
                        shell.world.enter_command(source);
                        if let (Node::Variable(variable), [_]) = (owner, steps) {
                            shell.change_table(variable, way[0], name, &way[2..]);
                        }
                        shell.method(way[0], name, &way[2..])
                    }),
                }
            });
        }
        choices
    }

    fn change_table(&mut self, variable: &str, table: Value<'a>, method: &str, arguments: &[Value<'a>]) {
        let changes = matches("add|remove|set_item", method) && self.table(table).is_some();
        if let (true, [key, entry @ ..]) = (changes, arguments) {
            let changed = self.with_entry(table, key, entry.first().map(|entry| self.certainly(entry)));
            self.replace_variable(variable, self.certainly(changed));
        }
    }

    /// Runs `work` on each object of an array, as PowerShell does for a member that arrays lack.
    fn on_each(
        &mut self,
        owner: Value<'a>,
        mut work: impl FnMut(&mut Self, &'a Word) -> Choices<'a>,
    ) -> Choices<'a> {
        if let [object] = items(owner) {
            return work(self, object);
        }
        let mut output = Output::new();
        for object in items(owner) {
            if self.world.spend(1) {
                output.add(work(self, object));
            }
        }
        output.finish(self)
    }

    pub fn property(&mut self, owner: Value<'a>, name: &str) -> Choices<'a> {
        let name = name.to_lowercase();
        if matches("count|length", &name) {
            return self.world.choice(Word::NONEMPTY);
        }
        self.on_each(owner, |shell, object| {
            if let Some(entries) = shell.table(&[object]) {
                shell.world.spend(entries.len() / 8);
                let found = entries.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(&name));
                return found.map_or(UNKNOWN_CHOICE, |entry| entry.1);
            }
            let value = match (untagged(object), name.as_str()) {
                ((Kind::Item, path), "fullname" | "path" | "providerpath" | "pspath" | "source") => {
                    shell.one(path)
                }
                ((Kind::Item, path), "name" | "pschildname") => shell.one(paths::name(path)),
                ((Kind::Item, path), "parent" | "directory" | "directoryname" | "psparentpath") => {
                    shell.object(Kind::Item, paths::parent(path).unwrap_or_default())
                }
                (_, "id") if object.is_stand_in() => shell.one(object),
                ((Kind::Instance, owner), _) if owner.len() < 200 => {
                    shell.object(Kind::Instance, &[owner, ".", &name].concat())
                }
                _ => UNKNOWN_VALUE,
            };
            shell.certainly(value)
        })
    }

    pub fn method(&mut self, owner: Value<'a>, name: &str, arguments: &[Value<'a>]) -> Choices<'a> {
        let name = name.to_lowercase();
        let words: Vec<_> = arguments.iter().map(|value| Arg::Value(value, Form::Quoted)).collect();
        match (name.as_str(), self.block(owner)) {
            ("invoke" | "invokereturnasis", Some(block)) => return self.call(block, &words, None),
            ("getnewclosure", Some(_)) => return self.certainly(owner),
            ("foreach", _) => return self.for_each_object(&words, owner),
            ("where", _) => return self.where_object(&words, owner),
            _ => self.run_blocks_in(&arguments.concat()),
        }
        let texts: Vec<_> = arguments.iter().map(|value| self.as_text(value)).collect();
        self.on_each(owner, |shell, object| match (untagged(object), name.as_str()) {
            ((Kind::Instance, class), "delete") if class.starts_with("win32_") => {
                shell.run_cmdlet(Word::new("Remove-CimInstance"), &[], Some(shell.one(object)))
            }
            (_, "kill") if object.is_stand_in() => {
                shell.run_cmdlet(Word::new("Stop-Process"), &[], Some(shell.one(object)))
            }
            ((Kind::Instance, class), "invokescript") if class == "executioncontext.invokecommand" => {
                let code = shell.code(arguments.first().unwrap_or(&UNKNOWN_VALUE));
                shell.in_new_scope(|shell| shell.evaluate(code))
            }
            ((Kind::Instance, class), _) => {
                let value = shell.static_method(&[class, ".", &name].concat(), arguments, &texts);
                shell.certainly(value)
            }
            // `Delete($true)` is a folder's, whatever else is known about the object.
            ((Kind::Item, path), "delete") => {
                shell.declared_method("io.directory.delete", &[&[path], &texts[..]].concat())
            }
            ((Kind::Text, path), "delete") if !path.is_known() && texts == ["True"] => {
                shell.declared_method("io.directory.delete", &[path, texts[0]])
            }
            ((Kind::Item, path), "moveto") => {
                shell.declared_method("io.file.move", &[&[path], &texts[..]].concat())
            }
            ((Kind::Content, _), "trim") => shell.world.choice(object),
            _ => {
                let value = shell.text_method(shell.text(object), &name, &texts).unwrap_or(UNKNOWN_VALUE);
                shell.certainly(value)
            }
        })
    }

    fn text_method(&mut self, text: &'a Word, name: &str, arguments: &[&'a Word]) -> Option<Value<'a>> {
        self.world.spend(text.len() / 64);
        let trims = |c: char| match arguments {
            [] => c.is_whitespace(),
            sets => sets.iter().take(8).any(|set| set.len() < 64 && set.contains(c)),
        };
        Some(match (name, Word::texts(arguments)) {
            _ if !arguments.iter().all(|argument| argument.is_literal()) => return None,
            ("tostring", _) => self.one(text),
            ("trim", _) => self.one(text.trim_matches(trims)),
            ("trimend", _) => self.one(text.trim_end_matches(trims)),
            ("trimstart", _) => self.one(text.trim_start_matches(trims)),
            ("tolower" | "tolowerinvariant", []) => self.string(&text.to_lowercase()),
            ("toupper" | "toupperinvariant", []) => self.string(&text.to_uppercase()),
            ("replace", [old, new]) if text.is_literal() || matches(r"/|\", old) && matches(r"/|\", new) => {
                self.joined(&text.split(old).collect::<Vec<_>>(), new)
            }
            ("split", [separator]) if text.is_literal() => {
                self.array(Word::list(&text.split(separator).collect::<Vec<_>>()))
            }
            ("substring", _) if text == Word::NONEMPTY => &[Word::NONEMPTY],
            ("substring", [from]) if text.is_literal() && text.is_ascii() => {
                self.one(text.get(from.parse().ok()?..)?)
            }
            _ => return None,
        })
    }

    fn static_method(&mut self, name: &str, arguments: &[Value<'a>], texts: &[&'a Word]) -> Value<'a> {
        let temp = self.world.temp_folder_named("TEMP");
        match (name, Word::texts(texts)) {
            ("io.path.combine", _) => {
                let is_rooted =
                    |text: &&Word| paths::is_absolute(&self.world.as_path(text)) || text.starts_unknown();
                self.joined(&texts[texts.iter().rposition(is_rooted).unwrap_or(0)..], "/")
            }
            ("io.path.join", _) => self.joined(texts, "/"),
            ("io.path.gettemppath", _) => self.joined(&[temp, "/"], ""),
            ("io.path.gettempfilename" | "io.directory.createtempsubdirectory", _) => self.temporary_file(),
            ("io.path.getrandomfilename" | "guid.newguid", _) => &[Word::NONEMPTY],
            ("io.path.getfullpath" | "io.directoryinfo.new" | "io.fileinfo.new", [_]) => {
                self.located(arguments[0])
            }
            ("io.path.getdirectoryname", [path]) => self.split_path(path, false),
            ("io.path.getfilename", [path]) => self.split_path(path, true),
            ("io.file.readalltext" | "io.file.readalllines", [path, ..]) => self.object(Kind::Content, path),
            ("environment.getenvironmentvariable", [name]) => only_choice(self.world.environment(name)),
            ("environment.setenvironmentvariable", [name, value] | [name, value, "Process"]) => {
                self.world.set_environment(name, self.world.choice(value));
                &[]
            }
            ("environment.getfolderpath", [folder]) => match folder.to_lowercase().as_str() {
                "userprofile" => self.one(self.world.home()),
                "localapplicationdata" => only_choice(self.world.environment("LOCALAPPDATA")),
                _ => &[Word::NONEMPTY],
            },
            ("string.join", [separator, ..]) => {
                self.joined(&self.texts(&all_items(&arguments[1..])), separator)
            }
            ("string.format", [_, values @ ..]) => {
                self.format(arguments[0], self.world.slice(Word::list(values)))
            }
            ("scriptblock.create", [_]) => {
                let code = self.code(arguments[0]);
                self.world.spend(code.len() / 16);
                let block = self.parse(code);
                self.new_block(block)
            }
            // The bytes stay in their Base64 form until an encoding reads them.
            ("convert.frombase64string", [encoded]) => self.object(Kind::Instance, encoded),
            ("text.encoding.unicode.getstring", [_]) => only(Kind::Instance, arguments[0])
                .map_or(UNKNOWN_VALUE, |encoded| self.one(self.world.keep(&from_base64_utf16(encoded)))),
            ("text.encoding.utf8.getstring" | "text.encoding.ascii.getstring", [_]) => {
                let bytes = only(Kind::Instance, arguments[0])
                    .and_then(|encoded| BASE64.decode(encoded.as_str()).ok());
                bytes.map_or(UNKNOWN_VALUE, |bytes| self.string(&crate::bytes::to_text(&bytes)))
            }
            ("diagnostics.process.start", [program, line @ ..]) => {
                self.start_program(program, line);
                UNKNOWN_VALUE
            }
            ("wscript.shell.run" | "wscript.shell.exec", [line, ..]) => {
                self.start_program("cmd", &["/c", line]);
                UNKNOWN_VALUE
            }
            _ => {
                self.declared_method(name, texts);
                if let ("io.file.writealltext", [path, content, ..]) = (name, texts) {
                    self.write_file(path, self.world.choice(content), false);
                }
                let folder = arguments.first().filter(|_| name == "io.directory.createdirectory");
                folder.map_or(UNKNOWN_VALUE, |folder| self.located(folder))
            }
        }
    }

    fn declared_method(&mut self, name: &str, texts: &[&'a Word]) -> Choices<'a> {
        let name = format!("powershell:{name}");
        if self.world.database.program(&name).is_some() {
            let operands = texts.iter().map(|text| text.to_string()).collect();
            let call = CodeCall { name, operands, options: Vec::new(), span: 0..0, certain: true, moves: 0 };
            let directories =
                distinct(self.world.arena, [self.state.start, self.world.directories()].concat());
            self.apart(|shell| {
                shell.world.set_directories(directories);
                shell.evaluator.invoke_call(shell.world, &call);
            });
        }
        NULL
    }
}

fn only_choice(choices: Choices) -> Value {
    if let [value] = choices { value } else { UNKNOWN_VALUE }
}

/// One of an array's items. Where positions are not known, all that it might be.
fn element<'a>(owner: Value<'a>, index: Value<'a>) -> Value<'a> {
    let all = items(owner);
    if !is_array(owner) && only(Kind::Item, owner).is_none() {
        return UNKNOWN_VALUE;
    }
    let position = integer(index)
        .and_then(|index| usize::try_from(if index < 0 { index + all.len() as i64 } else { index }).ok());
    match position.filter(|_| all.len() < 1024 && all.iter().all(|object| object.is_literal())) {
        Some(position) => all.get(position..=position).unwrap_or_default(),
        None if all.len() == 1 => all,
        None => UNKNOWN_VALUE,
    }
}
