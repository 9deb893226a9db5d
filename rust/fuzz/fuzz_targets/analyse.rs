//! Whole analysis, as each shell, neither panics nor hangs, and its spans lie in the command.
//!
//! `FUZZ_DATABASE` names the file that `dcg compile-packs` wrote.

#![no_main]

mod analysis;

libfuzzer_sys::fuzz_target!(|command: &str| {
    analysis::check(command, &["bash", "powershell", "cmd"].map(String::from));
});
