//! Tests the conditions and selectors of the pack format against an invocation.

use super::Matcher;
use super::effects::Affected;
use crate::disk::{Attempt, Chunk};
use crate::files::Node;
use crate::pack::{ArchivedConditions, ArchivedFreeText, ArchivedSelector, Fresh, Host, PathKind};
use crate::paths::pattern::{PathPattern, Reach};
use crate::paths::places::Relation;
use crate::paths::{self, join};
use crate::pattern::{matches, searches_for};
use crate::word::{Word, unglobbed};
use crate::world::{Invoked, Space};

impl<'a> Matcher<'_, 'a> {
    /// A `when`: true if it is empty, or if one of its sets holds.
    pub fn any_holds(&mut self, sets: &[ArchivedConditions], call: &Invoked<'a>, taken: usize) -> bool {
        sets.is_empty() || sets.iter().any(|conditions| self.holds(conditions, call, taken).is_some())
    }

    /// Tests all but the conditions on paths and requests. Returns how many operands the command words take;
    /// `taken` is that number when the conditions name no command.
    pub fn holds(
        &mut self,
        conditions: &ArchivedConditions,
        call: &Invoked<'a>,
        taken: usize,
    ) -> Option<usize> {
        let arguments = &call.arguments;
        let taken = match &conditions.command[..] {
            [] => taken,
            _ if Word::texts(&arguments.operands).starts_with(&["help"]) => return None,
            commands => commands.iter().find_map(|command| arguments.match_command(command))?,
        };
        let operands = &arguments.operands[taken..];
        let is_operand = |pattern: &str| operands.iter().any(|operand| matches(pattern, &unglobbed(operand)));
        let is_spared =
            |operand: &&Word| conditions.unless_only.iter().any(|it| matches(it, &unglobbed(operand)));
        let sure_operands =
            || (taken..arguments.operands.len()).filter(|&index| !arguments.may_be_value(index)).count();
        let has_dashed_operands = || arguments.dashes_at.is_some_and(|at| at < arguments.operands.len());
        let ArchivedConditions { line, input, .. } = conditions;
        let is_sought = |name: &str| operands.iter().any(|it| searches_for(&unglobbed(it), name));
        let holds = conditions.flags.iter().all(|flag| arguments.may_have(flag))
            && (conditions.last_line.is_empty()
                || conditions.last_line.iter().any(|it| self.input_ends_with(it)))
            && (conditions.searches_for.is_empty() || conditions.searches_for.iter().any(|it| is_sought(it)))
            && !(conditions.unless_container && self.world.context.host == Host::Container)
            && !conditions.unless.iter().any(|flag| arguments.surely_has(flag))
            && (conditions.operands.is_empty() || conditions.operands.iter().any(|it| is_operand(it)))
            && !conditions.unless_operands.iter().any(|it| is_operand(it))
            && (operands.is_empty() || !operands.iter().all(is_spared))
            && operands.len() >= usize::from(conditions.min_operands)
            && conditions.max_operands.as_ref().is_none_or(|&most| sure_operands() <= usize::from(most))
            && conditions.after_dashes.as_ref().is_none_or(|&wanted| has_dashed_operands() == wanted)
            && (conditions.via.is_empty()
                || conditions.via.iter().any(|program| matches(program, self.world.context.via)))
            && (conditions.env.is_empty() || conditions.env.iter().any(|setting| self.has_variable(setting)))
            && line.as_ref().is_none_or(|regex| regex.is_found_in(&unglobbed(&call.argv[1..].join(" "))))
            && input.as_ref().is_none_or(|regex| self.any_input(call, |text| regex.is_found_in(text)))
            && conditions.source.as_ref().is_none_or(|regex| regex.is_found_in(self.world.context.text))
            && !self.picks_only_temp(&conditions.unless_temp, call, taken)
            && (!conditions.names_file || operands.iter().any(|operand| self.names_file(operand)))
            && (!conditions.overwrites_operand
                || operands.iter().any(|operand| self.is_overwritten(operand)))
            && conditions.unless_fresh.as_ref().is_none_or(|&what| !self.is_fresh(what, call))
            && conditions.maybe_repository.as_ref().is_none_or(|pattern| self.may_act_in(pattern, call));
        holds.then_some(taken)
    }

    fn input_ends_with(&self, pattern: &str) -> bool {
        let last = self.world.context.stdin.iter().rfind(|chunk| !matches!(chunk, Chunk::Text("\n")));
        matches!(last, Some(Chunk::Text(text)) if text.lines().next_back().is_some_and(|line| matches(pattern, line)))
    }

    fn picks_only_temp(&mut self, selectors: &[ArchivedSelector], call: &Invoked<'a>, taken: usize) -> bool {
        let words = self.select(selectors, call, taken);
        let is_temporary = |word: &&Word| {
            let path = self.world.locate(word, true);
            let kind = self.world.classifier().kind_of(path, false, &mut Vec::new());
            // A word such as `md:shop` is an address, wherever the command runs.
            let is_drive = |at: usize| at == 1 && word.as_str()[2..].starts_with(['/', '\\']);
            word.find(':').is_none_or(is_drive) && matches!(kind, PathKind::Temp | PathKind::Made)
        };
        !words.is_empty() && words.iter().all(is_temporary)
    }

    /// Whether `test` holds for the standard input, or for a file that the program `reads`.
    fn any_input(&mut self, call: &Invoked<'a>, test: impl Fn(&str) -> bool) -> bool {
        let mut streams = vec![self.world.context.stdin];
        for &(grammar, taken) in &call.arguments.grammars {
            for word in self.select(&grammar.reads, call, taken) {
                let path = self.world.locate(word, true);
                if self.world.disk().node(path) == Node::Directory {
                    let files =
                        self.world.disk().expand(&join(path, Word::STAR), Reach::SHELL).unwrap_or_default();
                    streams.extend(files.iter().map(|file| self.world.open(file)));
                } else {
                    streams.push(self.world.open(word));
                }
            }
        }
        streams.into_iter().any(|stream| test(self.world.text_of(stream)))
    }

    /// Whether every folder that git is pointed at is new.
    fn is_fresh(&mut self, what: Fresh, call: &Invoked<'a>) -> bool {
        let variables = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"].into_iter();
        let bindings = variables.filter_map(|name| self.world.scope.get(Space::Variable, name));
        let mut words: Vec<_> =
            bindings.filter(|it| it.exported).flat_map(|it| it.choices.concat()).collect();
        let git_dir = call.arguments.value("--git-dir");
        words.extend(git_dir.into_iter().chain([Word::new(".")]));
        // `--work-tree` changes the directory, but the repository is still found from where git starts.
        if call.arguments.has("--work-tree") && !git_dir.is_some_and(|path| paths::is_absolute(path)) {
            words.push(call.started_in);
        }
        words.into_iter().all(|word| {
            let path = self.world.locate(word, true);
            self.world.disk().is_fresh(what, path) && !self.world.may_be_unmade(path, Attempt::Contents)
        })
    }

    /// False only where the disk shows that nothing is there.
    fn may_exist(&mut self, path: &Word) -> bool {
        !path.is_literal()
            || self.world.disk().node(path) != Node::Absent
            || paths::parent(path).is_none_or(|folder| self.world.disk().node(folder) != Node::Directory)
            || self.world.disk().has_received(path)
    }

    /// Whether git may act on a repository whose path fits the pattern. If that cannot be told, it may.
    fn may_act_in(&mut self, pattern: &ArchivedFreeText, call: &Invoked<'a>) -> bool {
        let directory = self.world.locate(".", true);
        !directory.is_literal()
            || pattern.may_be_found_in(directory)
            || call.arguments.has("--git-dir")
            || self.has_variable("GIT_DIR")
            || self.world.disk().is_made(directory)
            || self.world.repository_here().is_some_and(|found| pattern.may_be_found_in(&found.common_dir))
    }

    pub fn holds_for_path(
        &mut self,
        conditions: &'a ArchivedConditions,
        affected: &mut Affected<'a>,
    ) -> bool {
        (conditions.glob.is_empty() || affected.glob.is_some_and(|glob| conditions.glob.contains(&glob)))
            && (conditions.place.is_empty()
                || conditions.place.iter().any(|place| self.is_in(place, affected)))
            && !conditions.unless_place.iter().any(|place| self.is_in(place, affected))
            && (!conditions.exists || self.may_exist(affected.path))
            && (conditions.path.is_empty() || conditions.path.contains(&self.kind(affected).0))
    }

    fn is_in(&mut self, place: &'a str, affected: &Affected<'a>) -> bool {
        let (path, takes_tree) = (affected.path, affected.takes_tree());
        *self.seen.in_place.entry((path, place, takes_tree, self.world.is_local())).or_insert_with(|| {
            let (pattern, places) = (PathPattern(path), self.world.places());
            let base = |counts: bool| counts.then(|| pattern.base())?;
            let tree = base(path.is_glob() && pattern.takes_every_name()).unwrap_or(path);
            places.any(place, tree, |relation, _| takes_tree || relation != Relation::Holds)
                || base(pattern.has_any_depth())
                    .is_some_and(|folder| places.is_found_by(place, folder, paths::name(path)))
        })
    }

    /// Whether `NAME=pattern` is in the environment.
    fn has_variable(&self, setting: &str) -> bool {
        let (names, values) = setting.split_once('=').unwrap_or((setting, "*"));
        let holds = |choices: &[&[&Word]]| {
            choices.iter().flat_map(|value| value.first()).any(|value| matches(values, value))
        };
        if names.contains(['*', '|']) {
            return self.world.scope.exported().any(|(name, choices)| matches(names, name) && holds(choices));
        }
        let binding = self.world.scope.get(Space::Variable, self.world.keep(names));
        binding.is_some_and(|binding| binding.exported && holds(binding.choices))
    }

    /// Where the disk cannot be seen, a word with a file extension counts.
    fn names_file(&mut self, word: &Word) -> bool {
        let path = self.world.locate(word, false);
        let has_extension =
            || word.rsplit_once('.').is_some_and(|(_, end)| end.chars().all(|c| c.is_ascii_alphabetic()));
        let directory = self.world.directory();
        let is_visible = path.is_known() && self.world.disk().node(directory) != Node::Absent;
        let is_pathspec =
            word.is_glob() || word.contains('*') || word.starts_with(':') || word.ends_with('/');
        let mut exists = || !word.is_empty() && self.world.disk().node(path) != Node::Absent;
        is_pathspec || if is_visible { exists() } else { has_extension() }
    }

    fn is_overwritten(&mut self, operand: &str) -> bool {
        let Some(output) = self.world.context.stdout_file else { return false };
        let Some((_, file)) = operand.split_once(':') else { return false };
        let from_root = paths::absolute(self.world.disk().project().0, file);
        self.world.locate(file, true) == output || output == &*from_root
    }

    /// The words that selectors pick. Operands are counted after the `taken` command words.
    pub fn select(
        &mut self,
        selectors: &[ArchivedSelector],
        call: &Invoked<'a>,
        taken: usize,
    ) -> Vec<&'a Word> {
        let mut words = Vec::new();
        for selector in selectors {
            match selector {
                ArchivedSelector::Stdin if self.world.context.stdin.is_empty() => {}
                ArchivedSelector::Stdin => words.push(self.world.code_in(self.world.context.stdin)),
                ArchivedSelector::Word(word) => {
                    words.extend(call.arguments.fill_in(word).map(|word| self.world.keep(&word)))
                }
                _ => call.arguments.select(selector, taken, &mut words),
            }
        }
        words
    }
}
