//! No task file makes its reader panic or hang. The first character of the input picks the runner.
//!
//! `FUZZ_DATABASE` names the file that `dcg compile-packs` wrote.

#![no_main]

mod analysis;

const RUNNERS: [(&str, &str); 4] =
    [("Makefile", "make"), ("justfile", "just"), ("mise.toml", "mise run"), ("package.json", "npm run")];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut characters = input.chars();
    let (file, runner) = RUNNERS[characters.next().unwrap_or_default() as usize % RUNNERS.len()];
    let text = characters.as_str();
    analysis::check(
        &format!("cat > {file} <<'END_OF_FILE'\n{text}\nEND_OF_FILE\n{runner}; {runner} all a"),
        &["bash".into()],
    );
});
