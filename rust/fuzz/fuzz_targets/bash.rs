//! The bash tokeniser neither panics nor hangs.

#![no_main]

use dcg_core::parse::bash::Parser;

libfuzzer_sys::fuzz_target!(|source: &str| {
    Parser::new(&bumpalo::Bump::new(), &Default::default(), source, 0).script();
});
