//! Works out what a shell command will run, on which paths, and which rules that matches.
//!
//! A command is [parsed](parse) and [evaluated](eval) into invocations, and each is matched against the rules
//! that the [database] holds for its program. Analysis executes nothing, reads the disk only through
//! [`files::Files`], and knows no agent and no policy: it [reports](report) findings, and its caller decides.

pub mod arguments;
mod budget;
pub mod bytes;
mod cache;
pub mod cached_allow;
pub mod database;
mod disk;
pub mod eval;
pub mod files;
mod git_index;
pub mod limits;
pub mod locations;
pub mod lock;
mod matching;
pub mod origins;
pub mod pack;
pub mod parse;
pub mod paths;
pub mod pattern;
pub mod payload;
pub mod process;
mod programs;
pub mod report;
pub mod repository;
mod request;
mod search;
pub mod secrets;
pub mod switch;
pub mod text;
pub mod tool;
pub mod turn;
#[cfg(windows)]
pub mod windows;
pub mod word;
mod world;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub use world::target_options;
