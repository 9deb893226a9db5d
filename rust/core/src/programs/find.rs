//! `find`. What it finds is written as a glob, such as `src/**/*.pyc`, which prints and is deleted like a path.

use super::Runner;
use super::feeders::filled;
use crate::disk::Search;
use crate::files::Node;
use crate::limits::NESTING;
use crate::pack::Effect;
use crate::paths::pattern::{PathPattern, Reach};
use crate::paths::{self, join};
use crate::pattern::matches;
use crate::word::{Word, Words, globbed, product};
use crate::world::{Invoked, Nesting, World};

const TESTS_WITH_VALUE: &str = "-type|-xtype|-user|-group|-perm|-size|-?time|-?min|-*newer*|-*regex|-regextype|-lname|\
    -links|-inum|-samefile|-mindepth|-maxdepth|-fstype|-printf|-uid|-gid";

const MOST_SEARCHED: usize = 50_000;

/// The names that a test lets through; `None` is any name.
type Names = Option<Vec<String>>;

struct Find<'r, 'a> {
    runner: &'r mut dyn Runner<'a>,
    world: &'r mut World<'a>,
    call: &'r mut Invoked<'a>,
    starts: Words<'a>,
    words: Words<'a>,
    /// The starts that are links which it does not follow.
    links: Vec<&'a Word>,
    search: Search,
    is_shallow: bool,
    /// Whether a starting folder itself may be among what is found.
    finds_starts: bool,
    has_action: bool,
}

fn either(a: Names, b: Names) -> Names {
    a.zip(b).map(|(mut names, more)| {
        names.extend(more);
        names
    })
}

/// The globs that a pattern comes to. A short list of letters, as in `*.py[co]`, gives one for each.
fn names_of(pattern: &str) -> Vec<String> {
    let list = pattern.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?)));
    match list {
        Some((before, (letters, after)))
            if matches!(letters.len(), 1..=4)
                && letters.chars().all(|c| c.is_ascii_alphanumeric())
                && !before.ends_with('\\') =>
        {
            letters.chars().map(|letter| globbed(&format!("{before}{letter}{after}")).into()).collect()
        }
        _ => vec![globbed(pattern).into()],
    }
}

/// The names that `-regex` lets through, if it only lists endings, such as `.*\.(pyc|pyo)` or `.*/dist`.
fn names_by_ending(regex: &str) -> Names {
    let regex = regex.replace(r"\(", "(").replace(r"\)", ")").replace(r"\|", "|");
    let rest = regex.trim_start_matches('^').trim_end_matches('$').strip_prefix(".*")?;
    let (stem, ends) = rest.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((rest, ""));
    let glob = |end: &str| {
        let ending = [stem, end].concat();
        let (before, name) = ending.strip_prefix('/').map_or(("*", &*ending), |name| ("", name));
        let is_plain = name.replace(r"\.", "").chars().all(|c| c.is_alphanumeric() || "_-[]".contains(c));
        (is_plain && !name.is_empty()).then(|| names_of(&[before, &name.replace(r"\.", ".")].concat()))
    };
    Some(ends.split('|').map(glob).collect::<Option<Vec<_>>>()?.concat())
}

/// The letters of GNU's and BSD's options, the folders that BSD's `-f` names, and the words that follow.
fn leading_options<'a>(mut words: Words<'a>) -> (String, Vec<&'a Word>, Words<'a>) {
    let (mut options, mut starts) = (String::new(), Vec::new());
    while let Some(letters) = words.first().and_then(|word| word.strip_prefix('-')) {
        let rest = letters.trim_start_matches(['H', 'L', 'P', 'E', 'X', 'd', 's', 'x']);
        let takes_value = matches!(rest, "f" | "D");
        if !takes_value && !matches!(rest, "" | "-") && !matches("O?", rest) {
            break;
        }
        options.push_str(letters);
        starts.extend(words.get(1).filter(|_| rest == "f"));
        words = words.get(1 + usize::from(takes_value)..).unwrap_or_default();
    }
    (options, starts, words)
}

pub fn find<'a>(runner: &mut dyn Runner<'a>, world: &mut World<'a>, call: &mut Invoked<'a>) {
    let (options, mut starts, words) = leading_options(&call.argv[1..]);
    let (named, words) =
        words.split_at(words.iter().take_while(|word| !word.starts_with(['-', '(', '!'])).count());
    starts.extend(named);
    let is_shallow = words.windows(2).any(|pair| pair == ["-maxdepth", "1"]);
    let starts = if starts.is_empty() { Word::list(&["."]) } else { world.slice(&starts) };
    let finds_starts = !words.windows(2).any(|pair| pair == ["-type", "f"] || pair[0] == "-mindepth");
    // Unless it is told to follow links, a search that starts at one finds that link itself.
    let enters_links = options.contains('L') || Word::texts(words).contains(&"-follow");
    let follows = enters_links || options.contains('H');
    let is_link = |start: &&Word| {
        let path = world.locate(start, false);
        !follows && !start.ends_with(['/', '.']) && matches!(world.disk().node(path), Node::Link(_))
    };
    let links = starts.iter().copied().filter(is_link).collect();
    let finds_only_links = !words.iter().any(|word| matches("-o|-or|,|!|-not", word))
        && words.windows(2).any(|pair| matches("-type|-xtype", pair[0]) && pair[1] == "l");
    let mut search = Find {
        links,
        search: Search { follows_starts: follows, enters_links: enters_links && !finds_only_links },
        runner,
        world,
        call,
        starts,
        words,
        is_shallow,
        finds_starts,
        has_action: false,
    };
    let names = search.expression(&None, 0);
    if !search.has_action && search.world.is_output_read() {
        search.found(&names).iter().for_each(|path| search.world.emit_line(path));
    }
}

impl<'a> Find<'_, 'a> {
    fn found(&mut self, names: &Names) -> Vec<&'a Word> {
        let any_name = [Word::STAR.to_string()];
        let names = names.as_deref().unwrap_or(&any_name);
        if !self.world.spend(self.starts.len() * names.len()) {
            return Vec::new();
        }
        let is_shallow = self.is_shallow;
        let folder =
            |start: &&Word| if is_shallow { start.to_string() } else { join(start, Word::ANY_DEPTH) };
        let paths =
            product(&self.starts.iter().map(folder).collect::<Vec<_>>(), names, |to, name| join(to, name));
        for start in self.starts {
            let follows_starts = self.search.follows_starts || start.ends_with(['/', '.']);
            // A `**` in a start is the shell's.
            let is_own = self.search.enters_links || !PathPattern(start).has_any_depth();
            for name in names.iter().filter(|_| is_own) {
                let pattern = self.world.locate(&join(&folder(start), name), false);
                self.world.disk().note_search(pattern, Search { follows_starts, ..self.search });
            }
        }
        let links = self
            .links
            .iter()
            .copied()
            .filter(|link| names.iter().any(|name| Word::new(name).fits(link.name())));
        paths.iter().map(|path| self.world.keep(path)).chain(links).collect()
    }

    /// Reads up to a closing parenthesis, and acts on the way. `outer` is what the tests before it let through.
    fn expression(&mut self, outer: &Names, depth: usize) -> Names {
        let (mut earlier_branches, mut names, mut negated) = (Some(Vec::new()), outer.clone(), false);
        while let Some(&word) = self.words.split_off_first() {
            if matches("-iname|-ipath|-iwholename|-iregex", word) {
                self.world.disk().note_any_case();
            }
            let mut value = || self.words.split_off_first().copied().unwrap_or_default();
            let narrowed = match word.as_str() {
                ")" if depth > 0 => break,
                "(" if depth < NESTING => self.expression(&names, depth + 1),
                "!" | "-not" => {
                    negated = !negated;
                    continue;
                }
                "-o" | "-or" | "," => {
                    earlier_branches = either(earlier_branches, std::mem::replace(&mut names, outer.clone()));
                    None
                }
                "-name" | "-iname" => Some(names_of(value())),
                "-path" | "-ipath" | "-wholename" => {
                    globbed(value()).strip_prefix(&join(Word::STAR, "")).map(|tail| vec![tail.into()])
                }
                "-regex" | "-iregex" => names_by_ending(value()),
                // Nothing is lost with an empty file or folder.
                "-empty" => Some(Vec::new()),
                "-delete" | "-print" | "-print0" | "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    self.action(word, &names);
                    None
                }
                _ => {
                    if matches(TESTS_WITH_VALUE, word) {
                        value();
                    }
                    if matches("-printf|-ls", word) {
                        self.has_action = true;
                        self.world.emit_unknown();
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

    fn action(&mut self, action: &str, names: &Names) {
        self.has_action = true;
        let paths = self.found(names);
        match action {
            "-delete" => paths
                .iter()
                .for_each(|path| self.runner.matcher(self.world).affect(self.call, Effect::Delete, path)),
            "-print" | "-print0" => paths.iter().for_each(|path| self.world.emit_line(path)),
            _ => {
                let end = self.words.iter().position(|&word| word == ";" || word == "+");
                let length = end.unwrap_or(self.words.len());
                let command = self.words.split_off(..length).unwrap_or_default();
                if action.ends_with("dir") {
                    return self.run_beside(paths, names, command);
                }
                // A search for empty files still runs its command, on paths that do not matter.
                for path in if paths.is_empty() { &[Word::EMPTY] } else { &paths[..] } {
                    self.runner.invoke(self.world, filled(self.world, command, "{}", path));
                }
            }
        }
    }

    /// `-execdir` runs its command in the folder that holds each path.
    fn run_beside(&mut self, mut found: Vec<&'a Word>, names: &Names, command: Words<'a>) {
        let is_harmless = found.is_empty();
        if is_harmless {
            found = self.found(&None);
        }
        for &start in self.starts {
            let start = Word::new(start.trim_end_matches('/'));
            let fits = |names: &Vec<String>| names.iter().any(|name| Word::new(name).fits(start.name()));
            let path = self.world.locate(start, false);
            let is_found = self.finds_starts || !self.world.disk().is_directory(path);
            if is_found && !matches("|.|..", start.name()) && names.as_ref().is_none_or(fits) {
                found.push(start);
            }
        }
        for path in found {
            let name = if is_harmless { String::new() } else { join(".", path.name()) };
            self.world.isolated(|world| {
                world.enter_directory(paths::parent(path).unwrap_or("."));
                self.runner.invoke(world, filled(world, command, "{}", &name));
            });
        }
    }
}

/// `fd`, with a command for what it finds. Its pattern is a regular expression, read here only if it is plain.
pub fn fd<'a>(runner: &mut dyn Runner<'a>, world: &mut World<'a>, call: &Invoked<'a>) -> Option<()> {
    let arguments = &call.arguments;
    let (own, rest) = arguments.operands.split_at(arguments.dashes_at.unwrap_or(arguments.operands.len()));
    let command = [&[arguments.value("--exec")?], rest].concat();
    let values = |option| arguments.given(option).filter_map(|given| given.value);
    let mut starts: Vec<_> = own.iter().skip(1).copied().chain(values("--search-path")).collect();
    starts.extend(starts.is_empty().then_some(Word::new(".")));
    let mut names: Vec<_> =
        values("--extension").map(|it| [Word::STAR, ".", it.trim_start_matches('.')].concat()).collect();
    if names.is_empty() {
        let pattern = own.first().filter(|_| !arguments.has("--full-path")).copied().unwrap_or_default();
        names.push(if arguments.has("--glob") && !pattern.is_empty() {
            globbed(pattern).into()
        } else {
            as_glob(pattern)
        });
    }
    let has_placeholder = command.iter().any(|word| matches("*{}*|*{/}*|*{//}*|*{.}*|*{/.}*", word));
    let command = [&command[..], if has_placeholder { &[][..] } else { Word::list(&["{}"]) }].concat();
    for (start, name) in starts.iter().flat_map(|start| names.iter().map(move |name| (start, name))) {
        let folder = join(start, Word::ANY_DEPTH);
        let name = sole_name(world, &folder, name).unwrap_or(name);
        let (path, any) = (join(&folder, name), join(&folder, Word::STAR));
        let pattern = world.locate(&path, false);
        let enters_links = arguments.has("-L|--follow");
        world.disk().note_search(pattern, Search { follows_starts: true, enters_links });
        let parts: [(_, &str); 5] = [
            ("{}", &path),
            ("{//}", &folder),
            ("{.}", &any),
            ("{/}", Word::NONEMPTY),
            ("{/.}", Word::NONEMPTY),
        ];
        let argv =
            parts.iter().fold(world.slice(&command), |words, (part, text)| filled(world, words, part, text));
        runner.invoke(world, argv);
    }
    Some(())
}

/// `fd node_modules` finds any name that holds that word. Returns the word if the disk has no longer one.
fn sole_name<'g>(world: &mut World, folder: &str, glob: &'g str) -> Option<&'g str> {
    let word = glob.strip_prefix(Word::STAR.as_str())?.strip_suffix(Word::STAR.as_str())?;
    let pattern =
        Some(world.locate(&join(folder, glob), false)).filter(|it| it.is_known() && world.is_local())?;
    let is_settled = world.changes == 0 && world.spend(MOST_SEARCHED / 10);
    let found = is_settled
        .then(|| world.disk().expand(pattern, Reach { most: MOST_SEARCHED, ..Reach::WIDEST }))??;
    found.iter().all(|path| paths::name(path) == word).then_some(word)
}

/// A glob that takes every name in which the regular expression is found.
fn as_glob(regex: &str) -> String {
    let (before, rest) = regex.strip_prefix('^').map_or((Word::STAR, regex), |rest| (Word::EMPTY, rest));
    let (after, rest) = rest.strip_suffix('$').map_or((Word::STAR, rest), |rest| (Word::EMPTY, rest));
    let text = rest.replace(r"\.", ".");
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    if is_plain && !matches!(rest, "" | ".") {
        [before.as_str(), &text, after].concat()
    } else {
        Word::STAR.into()
    }
}
