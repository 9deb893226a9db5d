//! Words that may be only partly known.

pub mod braces;
