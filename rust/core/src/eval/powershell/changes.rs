//! The cmdlets that change files, put into the words that the packs declare.

use super::PowerShell;
use super::binding::{Arg, Bound, Form};
use super::items::{is_provider_path, variable_at};
use super::value::{Input, NULL, UNKNOWN_VALUE};
use crate::database::entries::ArchivedEntry;
use crate::parse::powershell::{Argument, Command, Node};
use crate::paths::join;
use crate::pattern::matches;
use crate::word::Word;
use crate::word::objects::Kind;
use crate::world::Choices;

const REMOVAL: &str = "Path; Recurse Force rf fr wi; LiteralPath LP PSPath Include Filter Exclude Stream";
const CONTENT: &str = "Path Value; Append Force NoNewline NoClobber PassThru Raw AsByteStream Wait; FilePath LiteralPath LP InputObject";

impl<'a> PowerShell<'_, 'a> {
    /// The file that `| Set-Content file` replaces, as `> file` would.
    pub fn file_replaced_by(&mut self, element: &'a Node<'a>) -> Option<&'a Word> {
        let Node::Command(&Command { name: Node::Bare(name), arguments, .. }) = *element else { return None };
        let runs_nothing = |argument: &Argument| {
            matches!(
                argument,
                Argument::Named(_, None) | Argument::Value(Node::Bare(_) | Node::Text(_) | Node::Variable(_))
            )
        };
        if !matches("set-content|out-file", name) || !arguments.iter().all(runs_nothing) {
            return None;
        }
        let bound = Bound::new(CONTENT, self.words(arguments).first()?);
        let file = bound.get("Path|FilePath|LiteralPath")?;
        (!bound.has("Append")).then(|| self.as_text(file))
    }

    /// A cmdlet that the packs know.
    pub fn declared_cmdlet(
        &mut self,
        entry: &'a ArchivedEntry,
        name: &'a Word,
        words: &[Arg<'a>],
        input: Input<'a>,
    ) -> Choices<'a> {
        let cmdlet = entry.name.strip_prefix("powershell:").unwrap_or_default();
        if cmdlet == "remove-item" {
            return self.remove_item(entry, name, words, input);
        }
        let takes_paths =
            entry.grammars.iter().any(|grammar| !grammar.effects.is_empty() && grammar.request.is_none());
        let mut words = words.to_vec();
        if let Some(input) = input.filter(|_| matches("*-item|clear-content|get-content", cmdlet)) {
            words.push(Arg::Named("Path", Some(input)));
        }
        let creates = matches("new-item|mkdir", cmdlet);
        let bound = Bound::new(if creates { "Path; Force; Name" } else { CONTENT }, &words);
        let mut paths = self.paths(&bound, None);
        paths.extend(bound.get("FilePath").map(|path| self.as_text(path)));
        if let Some(leaf) = bound.get("Name").filter(|_| creates) {
            let leaf = self.as_text(leaf);
            paths = vec![self.world.keep(&join(paths.first().map_or(".", |path| path), leaf))];
            words = bound.args(|name| !matches("Path|Name", name));
            words.push(Arg::Value(self.one(paths[0]), Form::Quoted));
        }
        let argv = self.cmdlet_words(name, &words, takes_paths);
        let output = self.with_pipes(input, |shell| shell.evaluator.invoke_entry(shell.world, entry, argv));
        self.run_blocks_among(&words);
        let value = match cmdlet {
            "new-item" | "mkdir" => self.items_at(&paths),
            "get-content" => {
                self.list(&paths.iter().map(|path| self.tagged(Kind::Content, path)).collect::<Vec<_>>())
            }
            "set-content" | "add-content" | "out-file" => {
                let content = input.or(bound.get("InputObject|Value")).unwrap_or_default();
                let appends = cmdlet == "add-content" || bound.has("Append");
                paths.iter().for_each(|path| self.write_file(path, self.certainly(content), appends));
                if matches("tee*", name) { content } else { &[] }
            }
            _ => return output,
        };
        self.certainly(value)
    }

    fn remove_item(
        &mut self,
        entry: &'a ArchivedEntry,
        name: &'a Word,
        words: &[Arg<'a>],
        input: Input<'a>,
    ) -> Choices<'a> {
        let (splats, words): (Vec<Arg>, Vec<Arg>) =
            words.iter().partition(|word| matches!(word, Arg::Value(_, Form::Splat)));
        let bound = Bound::new(REMOVAL, &words);
        let mut paths = self.paths(&bound, input.or((!splats.is_empty()).then_some(UNKNOWN_VALUE)));
        // PowerShell refuses a second path, but `rm` on other systems does not.
        let more = bound.rest.iter().flat_map(|value| self.texts(value));
        paths.extend(more.map(|text| self.as_wildcard(text, true)));
        // `rd /s` fails in PowerShell, but an agent would next try it in cmd, so it is judged as meant.
        let is_for_cmd = !matches("*-item|r?", name) || matches("rd", name);
        let recurses = ["Recurse", "rf", "fr"].iter().any(|name| bound.has(name))
            || !splats.is_empty()
            || is_for_cmd && paths.iter().any(|path| matches("/s|/s/q|/q/s", path));
        paths.retain(|path| !(is_for_cmd && matches("/?|/?/?", path)));
        let names = self.name_patterns(&bound);
        let switches = bound.args(|name| matches("Force|WhatIf|wi|Stream|?", name));
        let mut argv = self.cmdlet_words(name, &switches, false).to_vec();
        argv.extend(recurses.then_some(Word::new("-Recurse")));
        for path in paths {
            if let Some(variable) = variable_at(path) {
                self.set_variable(self.world.keep(&variable), NULL);
            } else if is_provider_path(path) {
                argv.push(self.world.concat(&["-ProviderPath:", path]));
            } else if names.is_empty() {
                argv.push(path);
            } else {
                argv.extend(self.world.search(path, &names, recurses));
            }
        }
        self.evaluator.invoke_entry(self.world, entry, self.world.slice(&argv));
        NULL
    }
}
