//! What a running command can see and change: variables, the directory, streams and the disk.
//!
//! Shells, models of programs and the matcher all work on one [`World`]. It runs nothing and knows no rule.

mod aim;
mod calls;
mod context;
mod directory;
mod nesting;
mod premises;
mod route;
mod scope;
mod streams;
mod windows;

use std::cell::OnceCell;

use bumpalo::Bump;

use crate::budget::Budget;
use crate::database::{Database, entries::ArchivedHeader};
use crate::disk::kinds::Classifier;
use crate::disk::{Disk, Overlay};
use crate::files::Files;
use crate::limits::Limit;
use crate::locations::Machine;
use crate::origins::Origins;
use crate::pack::Host;
use crate::paths::dialect::{Dialect, System};
use crate::paths::places::Places;
use crate::request::Request;
use crate::word::{Word, unglobbed};

pub use self::aim::target_options;
pub use self::calls::{Invoked, Outcome, program_name};
pub use self::context::{Context, Script, Site};
pub use self::nesting::Nesting;
pub use self::premises::{Endings, Implied};
pub use self::scope::*;
pub use self::streams::UNKNOWN_STREAM;
pub use self::windows::{is_batch_file, on_command_line, split_quoted};
pub use crate::disk::{Chunk, Stream};

const REMOTE_HOME: &str = "/home/remote-user";

pub struct World<'a> {
    pub arena: &'a Bump,
    pub origins: &'a Origins,
    pub database: &'a Database,
    /// The database's, which every call consults.
    pub header: Option<&'a ArchivedHeader>,
    pub request: Request<'a>,
    pub scope: Scope<'a>,
    pub context: Context<'a>,
    pub endings: Endings,
    pub budget: Budget,
    /// How many things so far may have changed a file or a ref.
    pub changes: usize,
    pub notes: Notes<'a>,
    machine: &'a Machine,
    files: &'a mut Files,
    overlay: Overlay<'a>,
    /// For this machine, and for any other.
    places: [OnceCell<Places<'a>>; 2],
    /// Standard output so far, if anything reads it.
    output: Option<Vec<Chunk<'a>>>,
    calls: usize,
    /// What has been followed since work ran low.
    followed: rustc_hash::FxHashSet<u64>,
}

/// What the report must mention about the input, whatever the rules say.
#[derive(Default)]
pub struct Notes<'a> {
    /// Whether a syntax error was passed over.
    pub recovered: bool,
    pub scripts: Vec<&'a str>,
    /// Whether a variable was unset, or its export ended.
    pub has_unset: bool,
    /// Whether bash has met a `**` of its own.
    pub has_deep_glob: bool,
    /// Whether a rule that is on for production targets alone has matched.
    pub rests_on_target: bool,
    /// What has changed the target of later calls.
    pub retargets: Vec<aim::Part<'a>>,
    /// The limits that were passed and are not reported yet, each as a call of `dcg:limit`.
    pub limits: Vec<(Invoked<'a>, Site<'a>)>,
}

impl<'a> World<'a> {
    pub fn new(
        arena: &'a Bump,
        origins: &'a Origins,
        database: &'a Database,
        machine: &'a Machine,
        files: &'a mut Files,
        request: Request<'a>,
    ) -> Self {
        let Request { command, host, .. } = request;
        [request.project, request.cwd, &machine.home].iter().for_each(|path| files.spelling.admit(path));
        let mut world = World {
            arena,
            origins,
            database,
            header: database.header(),
            request,
            machine,
            files,
            scope: Scope::new(arena),
            context: Context { text: command, typed: command, host, ..Context::default() },
            endings: Endings::default(),
            budget: Budget::default(),
            changes: 0,
            notes: Notes::default(),
            overlay: Overlay::new(request.project),
            places: Default::default(),
            output: None,
            calls: 0,
            followed: Default::default(),
        };
        world.budget.add_input(command.len());
        world.set_directories(world.choice(request.cwd));
        world
    }

    pub fn keep(&self, text: &str) -> &'a Word {
        Word::new(self.arena.alloc_str(text))
    }

    pub fn concat(&self, texts: &[&str]) -> &'a Word {
        self.keep(&texts.concat())
    }

    pub fn slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    /// Words as one text that is to be parsed again.
    pub fn join_code(&self, words: &[&'a Word], separator: &str) -> &'a Word {
        let code = self.keep(&unglobbed(&words.join(separator)));
        let command = self.context.text;
        // A variable's value may have been written far away, and a span must not stretch from there to here.
        let written = |word| self.origins.trace(word, command).map_or("", |_| word);
        let pieces = |word| [(unglobbed(word).len(), written(word)), (separator.len(), "")];
        self.origins.note(code, Word::texts(words).iter().copied().flat_map(pieces));
        code
    }

    /// A scalar with one possible value.
    pub fn choice(&self, text: &'a str) -> Choices<'a> {
        self.arena.alloc([&self.arena.alloc([Word::new(text)])[..]])
    }

    /// A scalar that may be any of these.
    pub fn any_of(&self, texts: &[&'a Word]) -> Choices<'a> {
        distinct(self.arena, self.slice(texts).chunks(1))
    }

    pub fn is_local(&self) -> bool {
        self.context.host == Host::Local
    }

    /// What `~` stands for. Under `wsl` that is the home of a Linux user whose name is not known.
    pub fn home(&self) -> &'a Word {
        if self.context.dialect == Dialect::Wsl && self.machine.system == System::Windows && self.is_local() {
            let named =
                Some(self.context.distribution).filter(|it| !it.is_empty() && Word::new(it).is_literal());
            return self.concat(&["//wsl.localhost/", named.unwrap_or("default"), "/home/", Word::NONEMPTY]);
        }
        self.home_on_host()
    }

    /// A word as the shell that `wsl` starts would read it. PowerShell may be taken to have expanded its `~`.
    pub fn with_home_in_wsl(&self, word: &'a Word) -> &'a Word {
        match word
            .strip_prefix(self.home_on_host().as_str())
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))
        {
            Some(rest) if self.machine.system == System::Windows => self.concat(&[self.home(), rest]),
            _ => self.expand_home(word),
        }
    }

    fn home_on_host(&self) -> &'a Word {
        Word::new(if self.is_local() { &self.machine.home } else { REMOTE_HOME })
    }

    pub fn temp_variable(&self, name: &str) -> Option<&'a Word> {
        let found = self.machine.temp.iter().find(|(variable, _)| *variable == name && self.is_local());
        found.map(|(_, folder)| Word::new(folder))
    }

    /// The environment of a program started here. A variable with several possible values is unknown.
    pub fn exported(&self) -> impl Iterator<Item = (&'a str, &'a Word)> {
        self.scope.exported().map(|(name, choices)| (name, only_text(choices)))
    }

    pub fn disk(&mut self) -> Disk<'_, 'a> {
        let (is_local, is_certain) = (self.is_local(), !self.context.uncertain);
        Disk::new(self.arena, self.files, &mut self.overlay, &mut self.budget, is_local, is_certain)
    }

    pub fn places(&self) -> Places<'a> {
        *self.places[usize::from(!self.is_local())]
            .get_or_init(|| Places::new(self.database, self.home_on_host()))
    }

    pub fn classifier(&mut self) -> Classifier<'_, 'a> {
        Classifier::new(self.places(), self.machine, self.disk())
    }

    /// Counts work. Returns whether to go on.
    pub fn spend(&mut self, steps: usize) -> bool {
        if !self.budget.charge(steps) {
            self.refuse(Limit::Work);
        }
        !self.budget.is_stopped()
    }

    /// Whether work is low, and this same thing has been followed since then.
    pub fn is_spared(&mut self, what: impl std::hash::Hash) -> bool {
        self.budget.is_low() && !self.followed.insert(crate::files::hash(&what))
    }

    /// Undoes all changes to variables since `mark`, and returns them.
    pub fn take_changes(&mut self, mark: Mark) -> Changes<'a> {
        self.spend(self.scope.journal_length(mark));
        self.scope.take(mark)
    }

    /// Gives up on the command, with a finding that names the limit.
    pub fn refuse(&mut self, limit: Limit) {
        if self.budget.stop() {
            self.note_limit(limit);
        }
    }

    #[cold]
    fn note_limit(&mut self, limit: Limit) {
        let call = self.pseudo_call("dcg:limit", Word::new(limit.name()));
        let site = self.site(&call);
        self.notes.limits.push((call, site));
    }

    /// A syntax error does not count in text with an unknown part, which may be its cause.
    pub fn note_parsed(&mut self, source: &str, recovered: bool, too_deep: bool) {
        self.notes.recovered |= recovered && Word::new(source).is_known();
        if too_deep {
            self.refuse(Limit::Nesting);
        }
    }

    pub fn list_file(&mut self, path: &'a str) {
        if !self.notes.scripts.contains(&path) {
            self.notes.scripts.push(path);
        }
    }

    /// Whether a review leaves this file to be reviewed by itself: it is on disk, and the text did not write it.
    pub fn has_own_review(&mut self, word: &str) -> bool {
        self.request.review.is_some() && matches!(self.open(word), [Chunk::File(_)])
    }

    /// Whether `source` is the whole text under review.
    pub fn is_reviewed(&self, source: &str) -> bool {
        self.request.review.is_some() && std::ptr::eq(source, self.request.command)
    }
}
