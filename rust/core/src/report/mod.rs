//! What the core found, as plain data.

pub(crate) mod reporter;

use std::ops::Range;
use std::sync::Arc;

use crate::pack::{Effect, Host, PathKind, Role, Shell, Throwaway};

/// An invocation, and a hash of what makes it differ from another.
pub(crate) type Described = (Arc<Invocation>, u64);

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    pub findings: Vec<Finding>,
    /// Every invocation, if they were asked for.
    pub invocations: Vec<Arc<Invocation>>,
    /// Whether a syntax error was passed over.
    pub recovered: bool,
    /// Whether it applies a patch or unpacks an archive, which may undo edits to files that it does not name.
    pub may_revert: bool,
    /// Whether there is code in another language that was worth reading.
    pub has_code: bool,
    /// Whether some of it calls for a reader, and none was given.
    pub unread_code: bool,
    /// Whether other variables or client config could give it more findings.
    pub rests_on_target: bool,
    /// The scripts that were read.
    pub files: Vec<String>,
    /// Each written file that has a finding, with what it would hold, if invocations were asked for.
    pub written: Vec<(String, String)>,
    /// Every effect on a path, as a finding of no rule, as far as the request asks for them.
    pub changes: Vec<Finding>,
}

impl Analysis {
    pub fn is_clear(&self) -> bool {
        self.findings.is_empty() && !self.unread_code
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: String,
    pub invocation: Arc<Invocation>,
    /// How many operands the rule's command words took.
    pub command_words: usize,
    pub target: Option<Target>,
    /// For a free-text rule: the text that its pattern may match.
    pub subject: Option<String>,
    /// The bytes of `subject` that are only printed, searched for, or kept as a message.
    pub prose: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct Invocation {
    pub program: String,
    pub argv: Vec<String>,
    /// How many arguments come before the first operand.
    pub leading: usize,
    pub options: Vec<GivenOption>,
    pub operands: Vec<String>,
    pub dashes_at: Option<usize>,
    pub directory: Option<String>,
    /// The directory before options such as `git -C`.
    pub started_in: Option<String>,
    pub environment: Vec<(String, String)>,
    /// The variables that are set and not exported, if invocations were asked for.
    pub shell_variables: Vec<String>,
    /// Whether something earlier has unset a variable, or ended its export.
    pub follows_unset: bool,
    pub roles: Vec<Role>,
    pub host: Host,
    /// The words of each command that leads to another host, such as `ssh -p 22 db`, outermost first.
    pub hops: Vec<Vec<String>>,
    /// The words that say where it acts, with those of the programs that run it, each after its name.
    pub target_parts: Vec<(String, String)>,
    /// The programs that lead to it, outermost first, and then itself.
    pub route: Vec<Leg>,
    /// The earlier commands and statements that chose another target, each after the name of its part.
    pub retargets: Vec<(String, String)>,
    /// For a call in a client's code: that client's command line as written, and its words if it is direct.
    pub client: Option<(Option<String>, Vec<String>)>,
    pub shell: Shell,
    pub text: String,
    /// In bytes of the typed command.
    pub span: Range<usize>,
    /// The same for each word of `argv` that was written there, without the quotes around it.
    pub word_spans: Vec<Option<Range<usize>>>,
    pub chain: Vec<String>,
    pub file: Option<String>,
    /// Every script on the way to it, but for those that a package manager installed.
    pub files: Vec<String>,
    pub line: usize,
    pub certain: bool,
    pub index: usize,
    /// The shell command whose exit status is this invocation's.
    pub command: usize,
    /// The earlier commands that must have succeeded, or failed, for it to run.
    pub premises: Vec<(usize, bool)>,
    /// Whether it was written with its own name first: behind no wrapper, and after no assignment.
    pub is_direct: bool,
    /// Whether its program is only a guess at a word that is not known.
    pub is_guess: bool,
    pub is_called_with_arguments: bool,
    pub is_piped: bool,
    /// How many things that run earlier, or beside it, may change files or refs.
    pub changes_before: usize,
}

#[derive(Clone, Debug)]
pub struct Leg {
    pub program: String,
    pub host: Host,
    pub throwaway: Option<Throwaway>,
    /// The name of a part, its source and its value.
    pub choices: Vec<(String, String, Option<String>)>,
}

#[derive(Clone, Debug)]
pub struct GivenOption {
    pub names: Vec<String>,
    pub value: Option<String>,
    /// As in `--force=false` and `--no-force`.
    pub is_switched_off: bool,
    /// Whether it stands before the first operand.
    pub is_leading: bool,
}

impl GivenOption {
    pub fn is_named(&self, names: &[String]) -> bool {
        self.names.iter().any(|name| names.contains(name))
    }
}

#[derive(Clone, Debug, Hash)]
pub struct Target {
    pub effect: Effect,
    pub kind: PathKind,
    /// With its wildcards, if it was not expanded.
    pub path: String,
    pub word: String,
    /// The pattern that the word spells, if it has wildcards.
    pub glob: Option<String>,
    /// Whether its wildcards may match in any letter case.
    pub any_case: bool,
    /// Whether its `**` is a search that enters no link.
    pub skips_links: bool,
    /// Whether the same command moves or links something into it.
    pub receives: bool,
    pub is_hidden: bool,
    /// Linked worktrees that alone keep this path from counting as temporary.
    pub worktrees: Vec<String>,
}
