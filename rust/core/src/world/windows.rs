//! What PowerShell and cmd share: Windows' environment, command lines and file searches.

use super::{Choices, Space, UNKNOWN_CHOICE, World, program_name};
use crate::files::Node;
use crate::paths::{self, join};
use crate::pattern::matches;
use crate::word::Word;

/// Splits a command line at `separators` outside quotes, and keeps the quotes.
pub fn split_quoted<'t>(line: &'t str, separators: &str) -> impl Iterator<Item = &'t str> {
    let mut quoted = false;
    let separates = move |c| {
        quoted ^= c == '"';
        !quoted && separators.contains(c)
    };
    line.split(separates).filter(|word| !word.is_empty())
}

/// Splits a command line as the C runtime does, where `\"` is a quote and `""` is one inside quotes.
fn split_arguments(line: &str) -> Vec<String> {
    let (mut words, mut word, mut quoted) = (Vec::new(), None::<String>, false);
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        if !quoted && c.is_ascii_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match c {
            '\\' => {
                let count = 1 + std::iter::from_fn(|| chars.next_if_eq(&'\\')).count();
                let before_quote = chars.peek() == Some(&'"');
                word.extend(std::iter::repeat_n('\\', if before_quote { count / 2 } else { count }));
                word.extend(chars.next_if(|_| before_quote && count % 2 == 1));
            }
            '"' if quoted && chars.next_if_eq(&'"').is_some() => word.push('"'),
            '"' => quoted = !quoted,
            _ => word.push(c),
        }
    }
    words.extend(word);
    words
}

/// A word as PowerShell puts it on cmd's command line: quotes inside it are not escaped.
pub fn on_command_line(word: &str) -> String {
    let (mut quoted, mut escaped) = (false, false);
    let has_gap = word.chars().any(|c| {
        quoted ^= c == '"' && !escaped;
        escaped = c == '\\';
        !quoted && c.is_whitespace()
    });
    if has_gap || word.is_empty() { format!("\"{word}\"") } else { word.into() }
}

pub fn is_batch_file(word: &str) -> bool {
    matches("*.bat|*.cmd", word)
}

impl<'a> World<'a> {
    /// The words that `program` finds in a command line. cmd reads the line itself, so it gets the quotes too.
    pub fn words_for(&self, program: &str, line: &'a str) -> Vec<&'a Word> {
        if is_batch_file(program) && self.look_up(self.keep(program)).is_none()
            || program_name(program).eq_ignore_ascii_case("cmd")
        {
            return split_quoted(line, " \t").map(Word::new).collect();
        }
        split_arguments(line).iter().map(|word| self.keep(word)).collect()
    }

    /// An environment variable, in any letter case. Those that Windows always sets have their usual values.
    pub fn environment(&self, name: &'a str) -> Choices<'a> {
        let upper = self.keep(&name.to_uppercase());
        if let Some(binding) = [upper, name].iter().find_map(|name| self.scope.get(Space::Variable, name)) {
            return binding.choices;
        }
        let in_home = |folder| self.keep(&join(self.home(), folder));
        self.choice(match upper.as_str() {
            "TEMP" | "TMP" | "TMPDIR" => self.temp_folder_named(upper),
            "USERPROFILE" | "HOME" | "HOMEPATH" => self.home(),
            "HOMEDRIVE" => "",
            "APPDATA" => in_home("AppData/Roaming"),
            "LOCALAPPDATA" => in_home("AppData/Local"),
            "SYSTEMDRIVE" => "C:",
            "SYSTEMROOT" | "WINDIR" => r"C:\Windows",
            "COMSPEC" => r"C:\Windows\System32\cmd.exe",
            "PROGRAMFILES" | "PROGRAMW6432" => r"C:\Program Files",
            "PROGRAMFILES(X86)" => r"C:\Program Files (x86)",
            "PROGRAMDATA" | "ALLUSERSPROFILE" => r"C:\ProgramData",
            "PUBLIC" => r"C:\Users\Public",
            "USERNAME" | "COMPUTERNAME" | "RANDOM" | "DATE" | "TIME" | "ERRORLEVEL" => Word::NONEMPTY,
            _ => return UNKNOWN_CHOICE,
        })
    }

    pub fn set_environment(&mut self, name: &str, choices: Choices<'a>) {
        self.scope.set(Space::Variable, self.keep(&name.to_uppercase()), choices, true);
    }

    pub fn temp_folder_named(&self, name: &str) -> &'a Word {
        [name, "TEMP", "TMPDIR"].iter().find_map(|name| self.temp_variable(name)).unwrap_or(Word::new("/tmp"))
    }

    /// The script that a command name stands for once one of `extensions` is added.
    pub fn script_named(&mut self, name: &str, extensions: &[&str]) -> Option<&'a Word> {
        if paths::name(&self.as_path(name)).contains('.') {
            return None;
        }
        extensions.iter().find_map(|extension| {
            let word = self.concat(&[name, extension]);
            let path = self.locate(word, true);
            (self.disk().node(path) == Node::File || self.disk().written(path).is_some()).then_some(word)
        })
    }

    /// Globs for what a search of `word` finds: the entries of a folder, or the matches of a pattern.
    /// `names` narrows the search, unless it is empty.
    pub fn search(&mut self, word: &str, names: &[&'a Word], at_any_depth: bool) -> Vec<&'a Word> {
        let word = self.as_path(word);
        let (name, located) = (Word::new(&word).name(), self.locate(&word, true));
        if self.disk().node(located) == Node::File {
            return vec![self.keep(&word)];
        }
        let folder = if name.is_glob() { paths::parent(&word).unwrap_or(".") } else { &word };
        let pattern = if name.is_glob() { name } else { Word::STAR };
        let is_narrowed = !names.is_empty() && (at_any_depth || pattern.fits_every_name());
        let names = if is_narrowed { names } else { &[pattern] };
        let folder = if at_any_depth { join(folder, Word::ANY_DEPTH) } else { folder.into() };
        self.spend(names.len() * (1 + folder.len() / 16));
        let names = names.iter().take_while(|_| !self.budget.is_stopped());
        names.map(|name| self.keep(&join(&folder, name))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn command_lines_split_as_programs_split_them() {
        for (line, expected) in [
            (r#"a "b c" d"#, "a|b c|d"),
            (r#"a\\b d"e f"g "#, r"a\\b|de fg"),
            (r#"a\\\"b "c\\" d"#, r#"a\"b|c\|d"#),
            (r#""dir\" x"#, r#"dir" x"#),
            (r#""a""b" """#, r#"a"b|"#),
        ] {
            assert_eq!(split_arguments(line).join("|"), expected);
        }
    }

    #[test]
    fn only_words_with_gaps_are_quoted() {
        for (word, expected) in
            [("a", "a"), (r"a \", r#""a \""#), (r#""a b""#, r#""a b""#), (r#"a "b""#, r#""a "b"""#)]
        {
            assert_eq!(on_command_line(word), expected);
        }
    }
}
