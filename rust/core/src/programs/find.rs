//! `find`. What it finds is written as a glob, such as `src/**/*.pyc`, which prints and is deleted like a path.

use crate::eval::Resolver;
use crate::eval::invoke::Invoked;
use crate::limits::NESTING;
use crate::pack::Effect;
use crate::paths::join;
use crate::pattern::matches;
use crate::text::{ANY_DEPTH, EVERY_NAME, globbed};

const TESTS_WITH_VALUE: &str = "-type|-xtype|-user|-group|-perm|-size|-?time|-?min|-*newer*|-*regex|-regextype|-lname|\
    -links|-inum|-samefile|-mindepth|-maxdepth|-fstype|-printf|-uid|-gid";

/// The names that a test lets through; `None` is any name.
type Names = Option<Vec<String>>;

struct Search<'a> {
    starts: &'a [&'a str],
    words: &'a [&'a str],
    is_shallow: bool,
    has_action: bool,
}

fn either(a: Names, b: Names) -> Names {
    a.zip(b).map(|(mut names, more)| {
        names.extend(more);
        names
    })
}

impl<'a> Resolver<'a> {
    pub(super) fn find(&mut self, call: &mut Invoked<'a>) {
        let words = &call.argv[1..];
        let words = &words[words.iter().take_while(|word| matches("-H|-L|-P|-E|-x|-s|-O?", word)).count()..];
        let (starts, words) =
            words.split_at(words.iter().take_while(|word| !word.starts_with(['-', '(', '!'])).count());
        let is_shallow = words.windows(2).any(|pair| pair == ["-maxdepth", "1"]);
        let mut search = Search {
            starts: if starts.is_empty() { &["."] } else { starts },
            words,
            is_shallow,
            has_action: false,
        };
        let names = self.find_expression(call, &mut search, &None, 0);
        if !search.has_action && self.output.is_some() {
            self.found(&search, &names).iter().for_each(|path| self.emit_line(path));
        }
    }

    fn found(&mut self, search: &Search<'a>, names: &Names) -> Vec<&'a str> {
        let any_name = [EVERY_NAME.to_string()];
        let names = names.as_deref().unwrap_or(&any_name);
        if !self.spend(search.starts.len() * names.len()) {
            return Vec::new();
        }
        let folders = search
            .starts
            .iter()
            .map(|start| if search.is_shallow { start.to_string() } else { join(start, ANY_DEPTH) });
        folders
            .flat_map(|folder| names.iter().map(move |name| join(&folder, name)))
            .map(|path| self.keep(&path))
            .collect()
    }

    /// Reads up to a closing parenthesis, and acts on the way. `outer` is what the tests before it let through.
    fn find_expression(
        &mut self,
        call: &mut Invoked<'a>,
        search: &mut Search<'a>,
        outer: &Names,
        depth: usize,
    ) -> Names {
        let (mut earlier_branches, mut names, mut negated) = (Some(Vec::new()), outer.clone(), false);
        while let Some(&word) = search.words.split_off_first() {
            let mut value = || search.words.split_off_first().copied().unwrap_or_default();
            let narrowed = match word {
                ")" if depth > 0 => break,
                "(" if depth < NESTING => self.find_expression(call, search, &names, depth + 1),
                "!" | "-not" => {
                    negated = !negated;
                    continue;
                }
                "-o" | "-or" | "," => {
                    earlier_branches = either(earlier_branches, std::mem::replace(&mut names, outer.clone()));
                    None
                }
                "-name" | "-iname" => Some(vec![globbed(value()).into()]),
                "-path" | "-ipath" | "-wholename" => {
                    globbed(value()).strip_prefix("\u{FDD2}/").map(|tail| vec![tail.into()])
                }
                // Nothing is lost with an empty file or folder.
                "-empty" => Some(Vec::new()),
                "-delete" | "-print" | "-print0" | "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    self.find_action(call, search, word, &names);
                    None
                }
                _ => {
                    if matches(TESTS_WITH_VALUE, word) {
                        value();
                    }
                    if matches("-printf|-ls", word) {
                        search.has_action = true;
                        self.emit_doubt();
                    }
                    None
                }
            };
            if !std::mem::take(&mut negated)
                && narrowed.is_some()
                && names.as_ref().is_none_or(|names| !names.is_empty())
            {
                names = narrowed;
            }
        }
        either(earlier_branches, names)
    }

    fn find_action(&mut self, call: &mut Invoked<'a>, search: &mut Search<'a>, action: &str, names: &Names) {
        search.has_action = true;
        let paths = self.found(search, names);
        match action {
            "-delete" => paths.iter().for_each(|path| self.affect(call, Effect::Delete, path)),
            "-print" | "-print0" => paths.iter().for_each(|path| self.emit_line(path)),
            _ => {
                let length = search
                    .words
                    .iter()
                    .position(|&word| word == ";" || word == "+")
                    .unwrap_or(search.words.len());
                let command = search.words.split_off(..length).unwrap_or_default();
                // A search for empty files still runs its command, on paths that do not matter.
                for path in if paths.is_empty() { &[""] } else { &paths[..] } {
                    self.invoke(self.filled(command, "{}", path));
                }
            }
        }
    }
}
