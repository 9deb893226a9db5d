//! Keeps what a reader found in a file, so that the file is not parsed again for another command line.
//!
//! The file is read again, with a stand-in for each argument and variable. If the reader only joins those to other
//! text and passes them on, the calls of any command line follow by putting its own values in their place. A file
//! that uses its arguments is read once for each number of them. If the reader looks into a stand-in, it says so,
//! and the file is read once for each set of values.

use std::collections::BTreeMap;
use std::io;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{CodeCall, CodeReader, Source};
use crate::cache::Slot;
use crate::database::Database;
use crate::files::hash;
use crate::text::quoted;
use crate::word::Word;

/// Every stand-in holds this text. A reader that has looked into one adds a call of this name.
pub const STAND_IN: &str = "dcgstandin";
/// Readers work with these values, so a reading holds only while they stay the same.
const FIXED: [&str; 6] = ["HOME", "USERPROFILE", "PWD", "TMPDIR", "TEMP", "TMP"];
/// The variable that stands in for the number of arguments. A reader looks into it when the code asks for them.
const COUNT: &str = "#";
/// Bytes in the largest file that is worth reading again.
const LARGEST: usize = 256 << 10;

/// A file's calls with stand-ins, or `None` if they depend on its command line in some other way.
type General = Option<Vec<CodeCall>>;

/// The command lines that a reading holds for.
#[derive(Clone, Copy, Hash, PartialEq)]
enum Lines {
    Any,
    /// With this many words, of which the first, the file's own name, has this hash. Code often cuts that one.
    Counting(usize, u64),
    /// With the very values that have this hash.
    Giving(u64),
}

/// A reading that is not stored yet.
#[derive(Clone, Debug)]
pub struct Learned {
    slot: Slot,
    general: General,
    /// If real values may be in its calls: those, with the names by which a secret is told.
    given: Option<Vec<String>>,
}

impl Learned {
    /// What must hold no secret, if it is to be stored.
    pub fn texts(&self, command: &str) -> Vec<String> {
        let words = |call: &CodeCall| {
            let options = call.options.iter().map(|(name, value)| format!("{name}={value}"));
            call.operands.iter().cloned().chain(options).collect::<Vec<_>>().join(" ")
        };
        let given = self.given.iter().flat_map(|given| given.iter().cloned().chain([command.into()]));
        self.general.iter().flatten().map(words).chain(given).collect()
    }

    pub fn store(&self) -> io::Result<()> {
        self.slot.write(&self.general)
    }
}

#[derive(Default)]
pub struct Readings {
    /// Where they are stored, and the checksum of the packs that they were read for.
    store: Option<(String, u64)>,
    known: FxHashMap<u64, General>,
    seen: FxHashSet<u64>,
    /// What is worth storing, if that was asked for. If not, only a file that comes up again is generalised.
    pub learned: Option<Vec<Learned>>,
}

impl Readings {
    pub fn stored(cache_dir: &str, database: &Database) -> Readings {
        Readings { store: Some((format!("{cache_dir}/read"), hash(&database.checksum()))), ..Self::default() }
    }

    /// The calls of a file on disk. `None` if that takes a reader, and there is none.
    pub(super) fn calls(
        &mut self,
        source: &Source,
        reader: Option<&dyn CodeReader>,
    ) -> Option<Vec<CodeCall>> {
        let (numbered, named): (Vec<_>, Vec<_>) =
            source.variables.iter().partition(|(name, _)| name.parse::<usize>().is_ok());
        // A variable of which nothing is known may be unset, and then its default counts.
        let is_kept = |name: &str, value: &str| is_fixed(name) || value == Word::UNKNOWN.as_str();
        let named: Vec<_> =
            named.into_iter().map(|(name, value)| (name, is_kept(name, value).then_some(value))).collect();
        let file = hash(&(source.language, source.code, source.file, named));
        let mut unread = Vec::new();
        let counting = Lines::Counting(numbered.len(), hash(&source.variables.get("0")));
        for lines in [Lines::Any, counting, Lines::Giving(hash(&source.variables))] {
            let key = hash(&(file, lines));
            if !self.known.contains_key(&key) {
                self.known.extend(self.slot(key).as_ref().and_then(Slot::read).map(|general| (key, general)));
            }
            match self.known.get(&key) {
                None => unread.push((key, lines)),
                Some(general) => {
                    if let Some(calls) = general.as_ref().and_then(|it| lines.filled(it, &source.variables)) {
                        return Some(calls);
                    }
                }
            }
        }
        let (reader, is_repeat) = (reader?, !self.seen.insert(file));
        let calls = reader.read(source);
        if (self.learned.is_some() || is_repeat) && source.code.len() <= LARGEST {
            for (key, lines) in unread {
                let (general, given) = match lines {
                    Lines::Giving(_) => (Some(calls.clone()), Some(as_typed(&source.variables))),
                    _ => (generalised(source, reader, &calls, lines), None),
                };
                if let (Some(slot), Some(learned)) = (self.slot(key), &mut self.learned) {
                    learned.push(Learned { slot, general: general.clone(), given });
                }
                if self.known.entry(key).or_insert(general).is_some() {
                    break;
                }
            }
        }
        Some(calls)
    }

    fn slot(&self, key: u64) -> Option<Slot> {
        self.store.as_ref().map(|(folder, checksum)| Slot::new(folder, &(checksum, key)))
    }
}

/// Each variable as an assignment, and then the arguments as one line.
fn as_typed(values: &BTreeMap<String, &str>) -> Vec<String> {
    let named = values.iter().filter(|(name, _)| name.parse::<usize>().is_err() && !is_fixed(name));
    let arguments: Vec<_> = (0..).map_while(|at| values.get(&at.to_string()).map(|it| quoted(it))).collect();
    named.map(|(name, value)| format!("{name}={}", quoted(value))).chain([arguments.join(" ")]).collect()
}

pub(super) fn is_fixed(name: &str) -> bool {
    FIXED.contains(&name)
}

fn stand_in(name: &str) -> String {
    format!("{STAND_IN}={name}=")
}

fn generalised(source: &Source, reader: &dyn CodeReader, actual: &[CodeCall], lines: Lines) -> General {
    let is_kept = |name: &str| is_fixed(name) || name == "0" && lines != Lines::Any;
    let value = |name: &str| if is_kept(name) { source.variables[name].into() } else { stand_in(name) };
    let names = source.variables.keys().map(String::as_str).chain((lines == Lines::Any).then_some(COUNT));
    let values: Vec<(&str, String)> = names.map(|name| (name, value(name))).collect();
    let variables = values.iter().map(|(name, value)| (name.to_string(), value.as_str())).collect();
    let general = reader.read(&Source { variables, endings: source.endings.clone(), ..*source });
    (lines.filled(&general, &source.variables)? == actual).then_some(general)
}

impl Lines {
    fn filled(self, calls: &[CodeCall], values: &BTreeMap<String, &str>) -> Option<Vec<CodeCall>> {
        if let Lines::Giving(_) = self {
            return Some(calls.to_vec());
        }
        let fill_call = |call: &CodeCall| {
            let operands = call.operands.iter().map(|word| fill(word, values)).collect::<Option<_>>()?;
            let options = call.options.iter().map(|(name, word)| Some((name.clone(), fill(word, values)?)));
            let options = options.collect::<Option<_>>()?;
            (call.name != STAND_IN).then(|| CodeCall { operands, options, ..call.clone() })
        };
        // A reader lists a call once, and two values may be the same.
        let (mut filled, mut seen) =
            (calls.iter().map(fill_call).collect::<Option<Vec<_>>>()?, FxHashSet::default());
        filled.retain(|call| seen.insert(hash(call)));
        Some(filled)
    }
}

fn fill(word: &str, values: &BTreeMap<String, &str>) -> Option<String> {
    let mut pieces = word.split(STAND_IN);
    let mut filled = pieces.next()?.to_string();
    for piece in pieces {
        let (name, rest) = piece.strip_prefix('=')?.split_once('=')?;
        filled.extend([*values.get(name)?, rest]);
    }
    Some(filled)
}
