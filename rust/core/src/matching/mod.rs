//! Matches calls against the packs.

mod conditions;
mod dataflow;
pub mod effects;
mod http;
