//! git's aliases, and what its commands print or make where a later command depends on that.

use super::Runner;
use crate::pack::{Effect, Shell};
use crate::paths::{self, join};
use crate::repository::Repository;
use crate::text::quoted;
use crate::word::{Word, globbed};
use crate::world::{Invoked, Nesting, Outcome, Space, World};

const INCLUDE_DEPTH: usize = 4;

pub fn git<'a>(runner: &mut dyn Runner<'a>, world: &mut World<'a>, call: &Invoked<'a>) -> Option<Outcome> {
    let arguments = &call.arguments;
    match *Word::texts(&arguments.operands) {
        ["rev-parse"] if world.is_output_read() && arguments.has("--show-toplevel") => {
            let root = world.repository_here()?.root;
            world.emit_line(&root);
            Some(Outcome::Succeeds)
        }
        // Like a search, it may name any file below the directory.
        ["ls-files", ref pathspecs @ ..] if world.is_output_read() && !arguments.has("-d|--deleted") => {
            let names = if pathspecs.is_empty() { Word::texts(&[Word::NONEMPTY]) } else { pathspecs };
            for name in names.iter().map(|name| globbed(name)) {
                let beneath = [&*name, Word::ANY_DEPTH, Word::NONEMPTY].join("/");
                let is_literal = Word::new(&name).is_literal();
                world.emit_line(&if is_literal { beneath } else { join(Word::ANY_DEPTH, &name) });
            }
            Some(Outcome::Likely)
        }
        ["clone", url] if !arguments.has("--bare|--mirror") => {
            let name = url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next()?;
            let folder = world.locate(name, true);
            world.disk().note_attempt(folder, call.command);
            world.disk().note_made(folder, Effect::CreateRepository);
            None
        }
        ["stash", "pop" | "branch", ..] => {
            let directory = world.locate(".", true);
            world.disk().note_popped(directory);
            None
        }
        ["config", name, value] | ["config", "set", name, value] if name.starts_with("alias.") => {
            world.scope.set_text(Space::Setting, name, value, true);
            None
        }
        // An alias cannot replace one of git's own commands, and the pack lists those.
        [_, ..] if arguments.grammars.iter().all(|&(_, taken)| taken == 0) => alias(runner, world, call),
        _ => None,
    }
}

fn alias<'a>(runner: &mut dyn Runner<'a>, world: &mut World<'a>, call: &Invoked<'a>) -> Option<Outcome> {
    let name = call.arguments.operands[0];
    let key = world.keep(&format!("alias.{name}"));
    let repository = world.repository_here();
    let mut given = call.arguments.given("--config").filter_map(|given| given.value?.split_once('='));
    let value = (given.rfind(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| Word::new(value)))
        .or_else(|| world.scope.choices(Space::Setting, key)?.concat().first().copied())
        .or_else(|| saved_alias(world, repository.as_ref(), name))?;
    if world.context.steps().any(|step| step == key) {
        return None;
    }
    world.add_step();
    world.add_named_step(key);
    let (leading, rest) = call.argv[1..].split_at(call.arguments.leading);
    world.isolated(|world| match value.strip_prefix('!') {
        Some(script) => {
            repository.inspect(|repository| world.enter_directory(&repository.root));
            runner.run_code(world, Shell::Bash, world.keep(&format!("{script} \"$@\"")), rest);
        }
        None => {
            let pairs = leading.windows(2).filter(|pair| pair[0] == "-c");
            let settings = pairs.map(|pair| format!(" -c {}", quoted(pair[1])));
            let line = format!("git{} {value} \"$@\"", settings.collect::<String>());
            runner.run_code(world, Shell::Bash, world.keep(&line), rest);
        }
    });
    Some(Outcome::Likely)
}

fn saved_alias<'a>(world: &mut World<'a>, repository: Option<&Repository>, name: &str) -> Option<&'a Word> {
    let home = Some(world.home()).filter(|_| world.is_local())?;
    let user = [join(home, ".gitconfig"), join(home, ".config/git/config"), "/etc/gitconfig".into()];
    let mut files =
        repository.map(|repository| join(&repository.common_dir, "config")).into_iter().chain(user);
    files.find_map(|file| alias_in(world, &file, name, INCLUDE_DEPTH))
}

/// The last definition in a config file. A conditional include is taken to apply.
fn alias_in<'a>(world: &mut World<'a>, file: &str, name: &str, depth: usize) -> Option<&'a Word> {
    let path = world.keep(file);
    let text = world.disk().read_file(path).ok().filter(|text| world.spend(text.len() / 64 + 1))?;
    settings(text).into_iter().rev().find_map(|(section, key, value)| {
        if section.starts_with("include") && key == "path" && depth > 0 {
            let path = value.strip_prefix("~/").map_or(value.clone(), |rest| join(world.home(), rest));
            return alias_in(world, &paths::absolute(paths::parent(file)?, &path), name, depth - 1);
        }
        (section == "alias" && key.eq_ignore_ascii_case(name)).then(|| world.keep(&value))
    })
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
