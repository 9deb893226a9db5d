//! Programs that build commands from their input.

use crate::eval::Resolver;
use crate::eval::invoke::Invoked;
use crate::pack::Language;
use crate::text::{SOME_WORD, UNKNOWN_WORD, globbed, quoted};

/// With more items than this, a command that is run for each gets one unknown item.
const MOST_ITEMS: usize = 1000;

impl<'a> Resolver<'a> {
    fn items(&mut self, text: &'a str, is_separator: impl Fn(char) -> bool) -> Vec<&'a str> {
        let items = text
            .split(is_separator)
            .filter(|item| !item.is_empty())
            .map(|item| item.trim_matches(['"', '\'']));
        let items: Vec<_> = items
            .map(|item| if item == UNKNOWN_WORD { SOME_WORD } else { item })
            .take(MOST_ITEMS + 1)
            .collect();
        if items.len() > MOST_ITEMS || self.is_weary() { vec![SOME_WORD] } else { items }
    }

    /// The words, with `placeholder` replaced.
    pub(super) fn filled(&self, words: &[&'a str], placeholder: &str, item: &str) -> &'a [&'a str] {
        let fill = |word: &&'a str| {
            if word.contains(placeholder) { self.keep(&word.replace(placeholder, item)) } else { word }
        };
        self.arena.alloc_slice_fill_iter(words.iter().map(fill))
    }

    pub(super) fn xargs(&mut self, call: &Invoked<'a>, command: &'a [&'a str]) {
        let arguments = &call.arguments;
        let stream = arguments.value("--arg-file").map_or(self.context.stdin, |file| self.open(file));
        let input = if stream.is_empty() { SOME_WORD } else { self.text_of(stream) };
        let placeholder = arguments
            .value("-I|-J|--replace")
            .or(arguments.has("--replace").then_some("{}"))
            .filter(|text| !text.is_empty());
        let delimiter =
            arguments.value("--delimiter").and_then(|text| text.chars().next()).filter(|&c| c != '\\');
        let by_line = placeholder.is_some() || arguments.has("--null|--delimiter");
        let items = self.items(input, |c| {
            matches!(c, '\n' | '\0') || Some(c) == delimiter || !by_line && c.is_whitespace()
        });
        let command = if command.is_empty() { &["echo"] } else { command };
        self.context.via = call.name;
        self.context.stdin = &[];
        let per_call =
            arguments.value("--max-args").and_then(|count| count.parse().ok()).unwrap_or(MOST_ITEMS);
        match placeholder {
            Some(placeholder) => {
                items.iter().for_each(|item| _ = self.invoke(self.filled(command, placeholder, item)))
            }
            None if items.is_empty() => _ = self.invoke(command),
            None => items
                .chunks(per_call.max(1))
                .for_each(|items| _ = self.invoke(self.arena.alloc_slice_copy(&[command, items].concat()))),
        }
    }

    /// GNU parallel: its command is shell text, and with no command each item is one.
    pub(super) fn parallel(&mut self, operands: &'a [&'a str]) {
        let (command, listed) = operands
            .split_at(operands.iter().position(|word| word.starts_with(":::")).unwrap_or(operands.len()));
        let items = match listed.first() {
            Some(&":::") => listed.iter().copied().filter(|word| !word.starts_with(":::")).collect(),
            Some(_) => vec![SOME_WORD],
            None => {
                let input = self.text_of(self.context.stdin);
                self.items(if input.is_empty() { SOME_WORD } else { input }, |c| matches!(c, '\n' | '\0'))
            }
        };
        let command = command.join(" ");
        self.step(self.context.text);
        self.context.stdin = &[];
        for item in items {
            let word =
                if globbed(item) == item && !crate::text::is_glob(item) { quoted(item) } else { item.into() };
            let line = match () {
                () if command.is_empty() => item.into(),
                () if command.contains("{}") => command.replace("{}", &word),
                () => format!("{command} {word}"),
            };
            self.run_code(Language::Bash, self.keep(&line), &[]);
        }
    }

    /// Keys typed into a terminal, which is taken to hold a shell.
    pub(super) fn send_keys(&mut self, keys: &[&'a str]) {
        let typed = keys.iter().map(|&key| match key {
            "Enter" | "ENTER" | "KPEnter" | "C-m" | "C-j" | "C-c" | "C-u" => "\n",
            "Space" => " ",
            text => text,
        });
        self.step(self.context.text);
        self.run_code(Language::Bash, self.keep(&typed.collect::<String>()), &[]);
    }
}
