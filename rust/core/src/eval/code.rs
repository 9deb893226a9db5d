//! Code in other languages. The core only looks for trigger words; a reader parses, and its calls become invocations.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Evaluator;
use super::readings::is_fixed;
use crate::arguments::Arguments;
use crate::database::entries::{ArchivedTriggers, Triggers, key};
use crate::files::Node;
use crate::pack::{Builtin, SqlDialect};
use crate::paths;
use crate::paths::pattern::Reach;
use crate::text::is_name_byte;
use crate::word::Word;
use crate::world::{Invoked, Nesting, Value, World, distinct};

/// A call in code, such as `python:shutil.rmtree`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct CodeCall {
    pub name: String,
    pub operands: Vec<String>,
    pub options: Vec<(String, String)>,
    pub span: Range<usize>,
    /// False under a condition, or in a function that nothing visible calls.
    pub certain: bool,
    /// How often the code has changed folder, counting this call.
    pub moves: usize,
}

/// Code to be read, with what is known about how it starts.
pub struct Source<'s> {
    /// With its dialect after a dot, if the client has one.
    pub language: &'s str,
    pub code: &'s str,
    pub file: Option<&'s str>,
    /// Its environment, and its arguments as `0`, `1` and so on.
    pub variables: BTreeMap<String, &'s str>,
    /// How the names of the calls that matter end, in lower case.
    pub endings: Vec<&'s str>,
}

pub trait CodeReader {
    fn read(&self, source: &Source) -> Vec<CodeCall>;
}

impl<'a> Evaluator<'a> {
    pub fn read_code(&mut self, world: &mut World<'a>, language: &str, code: &'a str, args: &[&Word]) {
        world.emit_unknown();
        world.aim_by_code(code);
        let triggers = world.database.get::<Triggers>(&key::triggers(language));
        let file =
            world.context.script.filter(|script| std::ptr::eq(script.source, code)).map(|script| script.path);
        // Readers take every branch, so code that starts itself shows all that it does the second time.
        if world.context.scripts().filter(|script| Some(script.path) == file).count() > 2 {
            return;
        }
        let is_on_disk = file.is_some_and(|path| world.disk().written(path).is_none());
        let is_worth_parsing = triggers.is_some_and(|triggers| {
            let is_judged = |verb: &str| triggers.endings.iter().any(|it| it.eq_ignore_ascii_case(verb));
            if language == "sql" && super::sql::is_plain(code, is_judged) {
                return false;
            }
            let lowered = code.to_ascii_lowercase();
            is_triggered(triggers, &lowered)
                || !is_on_disk
                    && triggers.outside_texts.iter().any(|text| lowered.contains(text.as_str()))
                    && may_reach_outside(world, code, args)
        });
        if !is_worth_parsing {
            return;
        }
        let exported = world.exported().filter(|(name, _)| is_fixed(name) || code.contains(name));
        let named = [("HOME", world.home())].into_iter().chain(exported).chain([("PWD", world.directory())]);
        let numbered = args.iter().enumerate().map(|(at, word)| (at.to_string(), word.as_str()));
        let variables = named.map(|(name, value)| (name.into(), value.as_str())).chain(numbered);
        let endings =
            triggers.iter().flat_map(|it| it.endings.iter()).map(|ending| ending.as_str()).collect();
        let language = match self.dialect {
            Some(SqlDialect::Tsql) if language == "sql" => "sql.tsql",
            _ => language,
        };
        let source = Source { language, code, file, variables: variables.collect(), endings };
        let calls = match is_on_disk {
            true => self.readings.calls(&source, self.reader),
            false => self.reader.map(|reader| reader.read(&source)),
        };
        self.has_unread_code |= calls.is_none();
        self.has_code = true;
        self.follow_calls(world, code, &calls.unwrap_or_default());
    }

    /// A loop may enter more folders than a variable has values, so they are kept here.
    fn follow_calls(&mut self, world: &mut World<'a>, code: &'a str, calls: &[CodeCall]) {
        let mut folders = world.directories().to_vec();
        for calls in calls.chunk_by(|a, b| a.moves == b.moves) {
            // They start with the change of folder, once for each value that it may have.
            let is_move = |call: &&CodeCall| call.moves > 0 && call.span == calls[0].span;
            let (moves, rest) = calls.split_at(calls.iter().take_while(is_move).count());
            if !moves.is_empty() {
                let mut reached = Vec::new();
                for one in moves.chunks(1) {
                    reached.extend(self.follow_from(world, &folders, code, one));
                }
                folders = reached;
            }
            folders = self.follow_from(world, &folders, code, rest);
        }
        world.set_directories(distinct(world.arena, folders));
    }

    /// Follows the calls from each folder, and gives the folders that they end in.
    fn follow_from(
        &mut self,
        world: &mut World<'a>,
        folders: &[Value<'a>],
        code: &'a str,
        calls: &[CodeCall],
    ) -> Vec<Value<'a>> {
        let (mut left, mut seen, mut ends) = (folders.to_vec(), FxHashSet::default(), Vec::new());
        left.retain(|&folder| seen.insert(folder));
        let mut left = &left[..];
        while !left.is_empty() {
            // Once work is low, those past the first few become one that is not known.
            let (now, later) = left.split_at(if world.budget.is_low() { left.len() } else { 1 });
            world.set_directories(distinct(world.arena, now.iter().copied()));
            self.follow_in_turn(world, code, calls);
            ends.extend(world.directories());
            left = later;
        }
        ends
    }

    fn follow_in_turn(&mut self, world: &mut World<'a>, code: &'a str, calls: &[CodeCall]) {
        for call in calls {
            world.enter_command(code.get(call.span.clone()).unwrap_or(code));
            let mark = world.scope.mark();
            world.nested(|world| {
                world.context.uncertain |= !call.certain;
                self.invoke_call(world, call);
            });
            if !call.certain {
                world.scope.weaken(mark);
            }
        }
    }

    /// Follows a call in code, if the packs know its name or, failing that, an ending of it.
    pub fn invoke_call(&mut self, world: &mut World<'a>, call: &CodeCall) {
        let name = call.name.to_ascii_lowercase();
        let as_method = || {
            let (language, path) = name.split_once(':')?;
            let ends = path.rmatch_indices('.').take(2).map(|(at, _)| &path[at..]);
            ends.filter_map(|end| world.database.program(&format!("{language}:*{end}"))).last()
        };
        let Some(entry) = world.database.program(&name).or_else(as_method) else { return };
        let same =
            entry.same_as.as_deref().and_then(|other| world.database.program(&other.to_ascii_lowercase()));
        let entry = same.unwrap_or(entry);
        let word = |text: &str| world.expand_home(world.keep(text));
        let mut argv: Vec<_> =
            [&call.name].into_iter().chain(&call.operands).map(|text| word(text)).collect();
        let options: Vec<_> =
            call.options.iter().map(|(name, value)| (world.keep(name).as_str(), word(value))).collect();
        argv.extend(options.iter().map(|(name, value)| world.keep(&format!("{name}={value}"))));
        let argv = world.slice(&argv);
        let mut follow = |world: &mut World<'a>| {
            let arguments = Arguments::of_call(world.arena, entry, &argv[1..=call.operands.len()], &options);
            let call = Invoked { arguments, ..world.new_call(Some(entry), argv) };
            self.follow(world, call);
        };
        // A change of folder must last, and nothing does that is followed in each of several.
        let moves = entry.grammars.iter().any(|it| matches!(it.builtin.as_ref(), Some(Builtin::Cd)));
        if world.spend(argv.len()) {
            if moves { follow(world) } else { world.in_each_directory(follow) }
        }
    }
}

/// Whether the code asks for the home folder, or runs in, is given or quotes something that no checkpoint holds.
fn may_reach_outside(world: &mut World, code: &str, args: &[&Word]) -> bool {
    let is_home = |name: &str| matches!(name, "HOME" | "USERPROFILE" | "homedir");
    let asks_for_home = code.contains(".home(")
        || code.contains("Dir.home")
        || code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(is_home);
    let mut given = ["."].into_iter().chain(args.iter().map(|word| word.as_str()));
    // Perl and Ruby quote with brackets too.
    let mut quoted = code.split(['"', '\'', '`', '(', ')', '[', ']', '{']).skip(1).filter_map(start_of_path);
    world.is_local()
        && (asks_for_home
            || given.any(|word| {
                let path = located(world, word);
                is_outside(world, path)
            })
            || quoted.any(|start| starts_outside_path(world, start)))
}

fn located<'a>(world: &mut World<'a>, text: &str) -> &'a Word {
    world.locate(world.expand_home(world.keep(text)), true)
}

fn is_outside(world: &mut World, path: &str) -> bool {
    paths::parent(path).is_some() && world.classifier().is_outside(Word::new(path))
}

/// The fixed part of a string that spells a path from the root, the home folder or a parent.
fn start_of_path(text: &str) -> Option<&str> {
    // Perl puts the mode before the name.
    let text = text.trim_start_matches(['>', '+', '<', ' ']);
    let has_drive = matches!(text.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let is_path =
        text.starts_with(['/', '~']) || text.trim_start_matches("./").starts_with("..") || has_drive;
    text.split(['}', '$', '%', '#', '*', '\n']).next().filter(|_| is_path)
}

/// Only a reader can tell how a name goes on after a quote, an escape or a field. So any that starts so counts.
fn starts_outside_path(world: &mut World, start: &str) -> bool {
    let path = located(world, start);
    let absent = paths::ancestors(path).take_while(|path| world.disk().node(path) == Node::Absent).last();
    let Some(absent) = absent else { return is_outside(world, path) };
    paths::parent(absent).is_some_and(|folder| is_outside(world, folder)) && {
        let pattern = [absent.split('\\').next().unwrap_or(absent), Word::STAR.as_str()].concat();
        let found = world.disk().expand(&pattern, Reach::WIDEST);
        found.is_none_or(|found| found.iter().any(|path| is_outside(world, path)))
    }
}

/// `code` is in lower case.
fn is_triggered(triggers: &ArchivedTriggers, code: &str) -> bool {
    if triggers.texts.iter().any(|text| crate::search::contains(code, text)) {
        return true;
    }
    let code = code.as_bytes();
    // Whether each word occurs, and whether it does where it could be called: `eval/` and `eval-` cannot.
    let mut found = vec![(false, false); triggers.words.len()];
    let mut at = 0;
    for word in code.split(|&byte| !is_name_byte(byte)) {
        at += word.len() + 1;
        let first = word.first().map_or(0, |&byte| usize::from(byte) % triggers.lengths.len());
        if triggers.lengths[first].to_native() >> word.len().min(31) & 1 == 1
            && let Ok(index) = triggers.words.binary_search_by(|known| known.as_bytes().cmp(word))
        {
            found[index] = (true, found[index].1 || !matches!(code.get(at - 1), Some(b'/' | b'-')));
        }
    }
    let state = |word: &rkyv::Archived<u32>| found[word.to_native() as usize];
    let occurs =
        |words: &[_]| words.iter().all(|it| state(it).0) && words.last().is_none_or(|it| state(it).1);
    triggers.names.iter().any(|words| occurs(words))
}
