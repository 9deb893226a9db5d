//! The pack format. These types are its one definition: they read it, give its JSON Schema, and are stored.

mod many;
mod regex;
mod rule;
mod selector;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::many::{ArchivedMany, Many};
pub use self::regex::{ArchivedFreeText, FreeText, Regex};
pub use self::rule::{Rule, Spelling};
pub use self::selector::{
    ArchivedDeclared, ArchivedSelector, ArchivedTakes, ArchivedTargetSource, Declared, Selector, TargetPart,
    TargetSource,
};

/// A mapping whose keys are all optional, stored as it is read.
macro_rules! mapping {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema, rkyv::Archive, rkyv::Serialize)]
        #[serde(default, deny_unknown_fields)]
        $item
    )*};
}

/// One of a few fixed words.
macro_rules! keywords {
    ($($(#[$meta:meta])* pub enum $name:ident { $($variants:tt)* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
        #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Portable)]
        #[serde(rename_all = "kebab-case")]
        #[rkyv(as = Self)]
        #[repr(u8)]
        $(#[$meta])*
        pub enum $name { $($variants)* }
    )*};
}

/// A rule pack for dcg.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    #[schemars(range(min = 2, max = 2))]
    pub schema_version: u8,
    pub id: String,
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub version: Option<String>,
    /// Built-in packs only: every rule is on by default, and not only the critical ones.
    #[serde(default)]
    pub wholly_on: bool,
    /// Built-in packs only: turning its category off leaves it on.
    #[serde(default)]
    pub outlasts_category: bool,
    /// Built-in packs only: its rules come before or after those of other packs, which go by id.
    pub order: Option<Order>,
    /// How each program reads its arguments, and what it does with them.
    #[serde(default)]
    pub programs: IndexMap<String, Program>,
    /// Named sets of paths.
    #[serde(default)]
    pub places: IndexMap<String, Many<String>>,
    #[serde(default)]
    pub rules: Vec<Rule>,
    /// Other ways to write an operation, which a user's ban on it covers too.
    #[serde(default)]
    pub spellings: Vec<Spelling>,
}

/// Declares `Grammar`, and `Program`, which takes the same keys beside its own. `#[serde(flatten)]` would
/// let unknown keys through, and lose the path to a faulty one.
macro_rules! program {
    (own { $($own:tt)* } grammar { $($(#[$meta:meta])* $key:ident: $type:ty,)* }) => {
        #[derive(Default, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct Program {
            $($own)*
            $($(#[$meta])* $key: $type,)*
        }

        mapping! {
            /// What holds for a program, or for some of its subcommands.
            pub struct Grammar {
                /// The pattern of those subcommands. Empty for the whole program.
                #[serde(skip)]
                pub command: String,
                /// The sieve of the last word of `command`.
                #[serde(skip)]
                pub sieve: u64,
                $($(#[$meta])* pub $key: $type,)*
            }
        }

        impl Program {
            /// The whole program's grammar, and then each subcommand's.
            pub fn into_grammars(self) -> impl Iterator<Item = Grammar> {
                let whole = (String::new(), Grammar { $($key: self.$key,)* ..Grammar::default() });
                std::iter::once(whole).chain(self.commands).map(|(command, grammar)| {
                    let sieve = crate::pattern::sieve(command.rsplit(' ').next().unwrap_or_default());
                    Grammar { command, sieve, ..grammar }
                })
            }
        }
    };
}

program! {
    own {
        pub aliases: Many<String>,
        pub same_as: Option<String>,
        /// For a tool: patterns for the words of other names that mean the same.
        pub names: Many<String>,
        pub style: Option<Style>,
        pub abbreviations: bool,
        #[serde(deserialize_with = "Declared::list")]
        #[schemars(with = "Many<String>")]
        pub leading_options: Vec<Declared>,
        /// First words that are never the value of an option which is not declared.
        pub subcommands: Many<String>,
        pub commands: IndexMap<String, Grammar>,
        pub spot: Many<String>,
        pub spot_outside: Many<String>,
        pub guess: Option<String>,
    }
    grammar {
        #[serde(deserialize_with = "Declared::list")]
        #[schemars(with = "Many<String>")]
        options: Vec<Declared>,
        harmless: Many<String>,
        read_only: bool,
        roles: Many<Role>,
        command_at: Option<u8>,
        /// The first operand may be several words, joined by commas.
        comma_list: bool,
        directory: Many<Selector>,
        reads: Many<Selector>,
        prints: Many<Prints>,
        runs: Many<Runs>,
        effects: Many<HasEffect>,
        request: Option<Request>,
        builtin: Option<Builtin>,
        secrets: Many<Secret>,
        prose: Many<Selector>,
        scripts: Many<Scripts>,
        #[serde(deserialize_with = "TargetPart::by_name")]
        #[schemars(with = "IndexMap<String, Many<TargetSource>>")]
        target: Vec<TargetPart>,
        not_target: Many<Selector>,
        retargets: Option<String>,
        throwaway: Option<Throwaway>,
    }
}

mapping! {
    pub struct Conditions {
        pub program: Many<String>,
        pub command: Many<String>,
        pub flags: Many<String>,
        pub unless: Many<String>,
        pub operands: Many<String>,
        pub unless_operands: Many<String>,
        pub unless_only: Many<String>,
        pub min_operands: u8,
        pub max_operands: Option<u8>,
        pub after_dashes: Option<bool>,
        pub env: Many<String>,
        pub line: Option<Regex>,
        pub input: Option<Regex>,
        pub source: Option<Regex>,
        /// An operand, read as a search for programs by name, finds one of these.
        pub searches_for: Many<String>,
        /// The last line that is piped in, where that is known without reading a file.
        pub last_line: Many<String>,
        pub via: Many<String>,
        pub unless_container: bool,
        pub effect: Many<Effect>,
        pub path: Many<PathKind>,
        pub place: Many<String>,
        pub unless_place: Many<String>,
        pub glob: Many<GlobKind>,
        pub http: Option<Http>,
        pub exists: bool,
        pub unless_temp: Many<Selector>,
        pub names_file: bool,
        pub overwrites_operand: bool,
        pub unless_fresh: Option<Fresh>,
        /// Rules out the repositories whose path this pattern cannot match.
        pub maybe_repository: Option<FreeText>,
        pub text: Option<FreeText>,
        /// With `text`: patterns that excuse a match.
        #[rkyv(with = rkyv::with::Skip)]
        pub unless_text: Many<String>,
        /// With `text`: the pattern is tried only on text that holds one of these.
        pub keywords: Many<String>,
    }

    pub struct Http {
        pub method: Many<String>,
        pub host: Many<String>,
        pub path: Many<String>,
        pub unless_path: Many<String>,
        pub query: Option<Regex>,
        pub body: Option<Regex>,
    }

    pub struct Runs {
        pub argv: Many<Selector>,
        pub text: Many<Selector>,
        pub file: Many<Selector>,
        pub module: Many<Selector>,
        pub join: bool,
        /// A shell, bash by default, or the `NAME` of a built-in pack `heredoc.NAME`.
        pub language: Option<String>,
        pub dialect: Option<SqlDialect>,
        pub encoding: Option<Encoding>,
        pub args: Many<Selector>,
        pub host: Host,
        pub directory: Many<Selector>,
        /// Where it runs, if no word names that folder.
        pub elsewhere: Option<Elsewhere>,
        pub env: Many<Selector>,
        pub input: Many<Selector>,
        pub when: Many<Conditions>,
        pub otherwise: bool,
    }

    pub struct Secret {
        pub words: Many<Selector>,
        /// Only what follows this text in the word, as in `user:password`.
        pub after: String,
        /// Only if all of these are set.
        pub flags: Many<String>,
    }

    pub struct Prints {
        pub text: String,
        pub to: Many<Selector>,
        pub when: Many<Conditions>,
    }

    pub struct HasEffect {
        pub effect: Effect,
        pub paths: Many<Selector>,
        pub to: Many<Selector>,
        /// An archive or a folder that takes in what `paths` held, under names that are not known.
        pub into: Many<Selector>,
        /// With `overwrite`: what the file then holds.
        pub content: Many<Selector>,
        pub when: Many<Conditions>,
        pub otherwise: bool,
    }

    /// How a call chooses among the scripts of `package.json`.
    pub struct Scripts {
        /// Picks the script's name. Without it, that is the first operand.
        pub name: Many<Selector>,
        /// These scripts run instead, with no arguments.
        pub lifecycle: Many<String>,
        /// The name is that of a workspace, in which the program is called again with the operands.
        pub in_workspace: bool,
        /// The scripts named `pre` and `post` for it do not run.
        pub no_hooks: bool,
        /// With no such script, the program of that name runs, unless the name matches `files`.
        pub or_program: bool,
        pub files: Option<String>,
        /// Only operands such as `npm:build` name scripts. This matches the part before the colon.
        pub prefix: Option<String>,
        pub when: Many<Conditions>,
    }

    pub struct Request {
        pub method: Many<Selector>,
        pub url: Many<Selector>,
        pub body: Many<Selector>,
        pub base: Option<String>,
        pub style: Option<RequestStyle>,
    }
}

keywords! {
    /// What shows that a call acts on a throwaway target.
    pub enum Throwaway { Database, Postgres, DatabaseFile, Environment, Cluster, Server, Emulator, Compose }
    #[derive(Default)]
    pub enum Style { #[default] Gnu, SingleDash, Slash, Powershell, Plain, #[serde(skip)] Tool }

    /// The shells, which the core follows itself. Any other language is only a name, which a reader is given.
    #[derive(Default)]
    pub enum Shell { #[default] Bash, Powershell, Cmd }

    pub enum Elsewhere { Top, Project, Anywhere, Wsl }

    /// For a client that sends SQL in batches, each up to a `GO`.
    pub enum SqlDialect { Tsql }

    pub enum Encoding { Base64Utf16, JsonLists, CommaList }

    #[derive(Default)]
    pub enum Host { #[default] Local, Remote, Container }

    #[derive(Default)]
    pub enum Effect {
        #[default] Delete, DeleteTree, Overwrite, Append, Edit, Move, Copy, Link, Permissions, Read,
        Create, CreateWorktree, CreateRepository,
    }

    pub enum PathKind { Critical, Protected, Device, Temp, Cache, Build, Made, Unresolved, Other }

    /// How a call bears on the place in which later ones act, or what it does that no effect can say.
    pub enum Role { Neutral, Launcher, Interpreter, Patcher, Unpacker }

    pub enum GlobKind { Everything, InHome }

    pub enum Order { First, Last }

    pub enum Fresh { Worktree, Repository }

    pub enum RequestStyle { Httpie }

    /// Programs whose behaviour takes code to model.
    pub enum Builtin {
        Base64, Basename, Cat, Cd, Dirname, Echo, Fd, Filter, Find, Git, Ls, Mktemp, Parallel, Patch, Printf, Pwd,
        Realpath, SendKeys, Tee, Value, Which, Xargs,
        Just, Make, Mise, Package, RunAll,
        Cmd, Forfiles,
    }
}

impl Shell {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "bash" => Some(Self::Bash),
            "powershell" => Some(Self::Powershell),
            "cmd" => Some(Self::Cmd),
            _ => None,
        }
    }
}

/// The word that a pack uses for one of the `keywords!`.
pub fn keyword(value: impl Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::String(word)) => word,
        _ => String::new(),
    }
}

pub fn schema() -> String {
    format!("{:#}", schemars::schema_for!(Pack).as_value())
}
