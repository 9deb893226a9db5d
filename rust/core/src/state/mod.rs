//! What a running command can see and change.

mod directory;
pub mod scope;
pub mod streams;
