//! git's aliases, and what its commands print or make where a later command depends on that.

use crate::eval::invoke::Invoked;
use crate::eval::{Outcome, Resolver};
use crate::pack::{Effect, Language};
use crate::paths::{self, join};
use crate::repository::Repository;
use crate::state::scope::Space;
use crate::text::{ANY_DEPTH, SOME_WORD, globbed, is_known, is_literal, quoted};

const INCLUDE_DEPTH: usize = 4;

impl<'a> Resolver<'a> {
    pub(super) fn git(&mut self, call: &Invoked<'a>) -> Option<Outcome> {
        let arguments = &call.arguments;
        match arguments.operands[..] {
            ["rev-parse"] if self.output.is_some() && arguments.has("--show-toplevel") => {
                let root = self.repository_here()?.root;
                self.emit_line(&root);
                Some(Outcome::Succeeds)
            }
            // Like a search, it may name any file below the directory.
            ["ls-files", ref pathspecs @ ..] if self.output.is_some() && !arguments.has("-d|--deleted") => {
                let names = if pathspecs.is_empty() { &[SOME_WORD] } else { pathspecs };
                for name in names.iter().map(|name| globbed(name)) {
                    self.emit_line(&if is_literal(&name) {
                        [&name, ANY_DEPTH, SOME_WORD].join("/")
                    } else {
                        join(ANY_DEPTH, &name)
                    });
                }
                Some(Outcome::Likely)
            }
            ["clone", url] if !arguments.has("--bare|--mirror") => {
                let name = url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next()?;
                let folder = self.locate(name, true);
                self.note_made(folder, Effect::CreateRepository);
                None
            }
            ["config", name, value] | ["config", "set", name, value] if name.starts_with("alias.") => {
                self.scope.set(Space::Setting, name, self.choice(value), true);
                None
            }
            // An alias cannot replace one of git's own commands, and the pack lists those.
            [name, ..] if arguments.grammars.iter().all(|&(_, taken)| taken == 0) => {
                self.git_alias(call, name)
            }
            _ => None,
        }
    }

    pub(crate) fn repository_here(&mut self) -> Option<Repository> {
        let directory = self.locate(".", true);
        (self.is_local() && is_known(directory)).then(|| Repository::find(self.files, directory))?
    }

    fn git_alias(&mut self, call: &Invoked<'a>, name: &'a str) -> Option<Outcome> {
        let key = self.keep(&format!("alias.{name}"));
        let repository = self.repository_here();
        let mut given = call.arguments.given("--config").filter_map(|given| given.value?.split_once('='));
        let value = (given.rfind(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value))
            .or_else(|| {
                self.scope.get(Space::Setting, key)?.choices.iter().find_map(|value| value.first().copied())
            })
            .or_else(|| self.configured_alias(repository.as_ref(), name))?;
        if std::iter::successors(self.context.step, |step| step.before).any(|step| step.label == key) {
            return None;
        }
        self.step(self.context.text);
        self.step(key);
        let (leading, rest) = call.argv[1..].split_at(call.arguments.leading);
        self.isolated(|resolver| match value.strip_prefix('!') {
            Some(script) => {
                repository.inspect(|repository| resolver.enter_directory(&repository.root));
                resolver.run_code(Language::Bash, resolver.keep(&format!("{script} \"$@\"")), rest);
            }
            None => {
                let settings = leading
                    .windows(2)
                    .filter(|pair| pair[0] == "-c")
                    .map(|pair| format!(" -c {}", quoted(pair[1])));
                let line = format!("git{} {value} \"$@\"", settings.collect::<String>());
                resolver.run_code(Language::Bash, resolver.keep(&line), rest);
            }
        });
        Some(Outcome::Likely)
    }

    fn configured_alias(&mut self, repository: Option<&Repository>, name: &str) -> Option<&'a str> {
        let home = Some(self.home()).filter(|_| self.is_local())?;
        let user = [join(home, ".gitconfig"), join(home, ".config/git/config"), "/etc/gitconfig".into()];
        let mut files =
            repository.map(|repository| join(&repository.common_dir, "config")).into_iter().chain(user);
        files.find_map(|file| self.alias_in(&file, name, INCLUDE_DEPTH))
    }

    /// The last definition in a config file. A conditional include is taken to apply.
    fn alias_in(&mut self, file: &str, name: &str, depth: usize) -> Option<&'a str> {
        let text = self.read_file(self.keep(file)).ok().filter(|text| self.spend(text.len() / 64 + 1))?;
        settings(text).into_iter().rev().find_map(|(section, key, value)| {
            if section.starts_with("include") && key == "path" && depth > 0 {
                let path = value.strip_prefix("~/").map_or(value.clone(), |rest| join(self.home(), rest));
                return self.alias_in(&paths::absolute(paths::parent(file)?, &path), name, depth - 1);
            }
            (section == "alias" && key.eq_ignore_ascii_case(name)).then(|| self.keep(&value))
        })
    }
}

/// The section, key and value of each setting in a git config file.
fn settings(text: &str) -> Vec<(String, String, String)> {
    let text = text.replace("\r\n", "\n").replace("\\\n", "");
    let mut section = String::new();
    let mut found = Vec::new();
    for line in text.lines() {
        let mut line = line.trim();
        if let Some((name, rest)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            (section, line) = (name.trim().to_ascii_lowercase(), rest);
        }
        if let Some((key, value)) = line.split_once('=') {
            found.push((section.clone(), key.trim().to_ascii_lowercase(), unquoted(value)));
        }
    }
    found
}

fn unquoted(value: &str) -> String {
    let (mut plain, mut in_quotes, mut chars) = (String::new(), false, value.chars());
    while let Some(c) = chars.next() {
        match c {
            '"' => in_quotes = !in_quotes,
            '#' | ';' if !in_quotes => break,
            '\\' => plain.extend(chars.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped })),
            _ => plain.push(c),
        }
    }
    plain.trim().into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_lose_quotes_and_comments() {
        let found = super::settings("[Alias]\r\n a = \"!b; c\" \\\r\n \\\"d\\\" # e\r\n[x] f=g");
        let found: Vec<_> = found.iter().map(|(section, key, value)| [section, key, value]).collect();
        assert_eq!(found, [["alias", "a", "!b; c  \"d\""], ["x", "f", "g"]]);
    }
}
