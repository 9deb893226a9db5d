//! A rule. The core acts on its `match` and `group`, and only checks the rest, which is for policy.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Conditions, Many};

macro_rules! declarations {
    ($($item:item)*) => {$(
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        $item
    )*};
}

declarations! {
    pub struct Rule {
        pub name: String,
        pub severity: Severity,
        /// Conditions that must all hold, or a list of such sets of which one must.
        #[serde(rename = "match")]
        pub conditions: Many<Conditions>,
        /// Of the rules in one group, only the first to match reports.
        pub group: Option<String>,
        /// What would be lost.
        pub reason: String,
        /// The safer way.
        pub advice: Option<String>,
        /// A safer command, with placeholders such as `{operands}`.
        pub instead: Option<String>,
        /// How to measure and snapshot the loss.
        pub loss: Option<Loss>,
        /// The rule is silent on a call that another rule decides the same way.
        #[serde(default)]
        pub catch_all: bool,
        /// The target is meant to be beyond recovery, so no copy of it is kept.
        #[serde(default)]
        pub erases: bool,
        /// The limit that the rule enforces, if it does not judge a loss.
        pub enforces: Option<Limit>,
        /// A closer look that a match must bear out.
        pub confirm: Option<Confirmation>,
        /// With `confirm: subcommand`: the calls that are let through.
        #[serde(default)]
        pub harmless: Vec<HarmlessCall>,
        /// With `confirm: repository`: where the rule applies.
        pub guard: Option<GitGuard>,
        /// Circumstances in which a match does not count.
        #[serde(default)]
        pub excuses: Many<Excuse>,
        /// Commands that the rule must match.
        #[serde(default)]
        pub blocks: Many<String>,
        /// Commands that it must not match.
        #[serde(default)]
        pub allows: Many<String>,
        /// The author's own notes. `catch_all` is read from here too.
        pub data: Option<serde_json::Value>,
    }

    pub struct HarmlessCall {
        pub command: String,
        /// Words that must not follow.
        #[serde(default)]
        pub unless: Vec<String>,
        /// No word may follow.
        #[serde(default)]
        pub alone: bool,
    }

    pub struct GitGuard {
        pub repo_regex: Option<String>,
        pub repository: Option<String>,
        pub commit_branches: Option<Vec<String>>,
        pub operation: Option<String>,
    }

    pub struct Spelling {
        pub of: Conditions,
        pub also: Conditions,
    }

    #[serde(rename_all = "kebab-case")]
    pub enum Severity { Low, Medium, High, Critical }

    #[serde(rename_all = "kebab-case")]
    pub enum Loss { Files, Edits, Worktree, Untracked, Branch, Stash, LinkedWorktree, Push }

    #[serde(rename_all = "kebab-case")]
    pub enum Limit { #[serde(rename = "self")] SelfProtection, Capacity, Block, Banned, Approval, CommitBranch, Subagent }

    #[serde(rename_all = "kebab-case")]
    pub enum Confirmation { Subcommand, HookSettings, StartupFile, Repository, Subagent, Lease }

    #[serde(rename_all = "kebab-case")]
    pub enum Excuse { BranchSwitch, ProjectFile, FreshClone, Routine, OwnWork }
}
