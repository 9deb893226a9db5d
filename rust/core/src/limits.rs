//! Where the core stops. Past a limit a command is refused, never skipped.

/// Bytes in a payload, or in one script.
pub const SIZE: usize = 16 << 20;
/// Levels of nesting, across all shells, scripts and wrappers.
pub const NESTING: usize = 200;
/// Folders beneath one target that are searched for repositories or links. The search ends there, and refuses nothing.
pub const FOLDERS_SEARCHED: usize = 50_000;
/// Findings in one command.
pub const FINDINGS: usize = 20_000;

/// Each is an operand of the pseudo-program `dcg:limit`, which the `core.limits` pack matches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Size,
    Nesting,
    Work,
}

impl Limit {
    pub fn name(self) -> &'static str {
        match self {
            Limit::Size => "size",
            Limit::Nesting => "nesting",
            Limit::Work => "work",
        }
    }
}
