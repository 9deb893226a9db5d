//! The `dcg` executable. It answers a hook call itself when no rule matches, and hands all else to Python.
//! It knows no agent and no policy. When in doubt, it hands over.

// Rust's own start-up reads /proc/self/maps, which costs more than judging most commands.
#![no_main]

mod failure;
mod hook;
#[cfg(target_os = "linux")]
mod memory;
mod python;
mod subcommand;
mod switch;
mod turn;

use std::ffi::{OsString, c_char, c_int};
use std::io::IsTerminal;

/// # Safety
/// Only the C runtime calls this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn main(argc: c_int, argv: *const *const c_char) -> c_int {
    #[cfg(target_os = "linux")]
    memory::expect_small();
    // SAFETY: the C runtime passes `argc` valid strings.
    let args = unsafe { arguments(argc, argv) };
    let words: Vec<_> = args.iter().map(|arg| arg.to_str().unwrap_or_default()).collect();
    match words[..] {
        [] if !std::io::stdin().is_terminal() => hook::run(None),
        ["--agent", agent] => hook::run(Some(agent)),
        ["--agent", agent, "--turn"] => {
            failure::never_block();
            hook::run(Some(agent))
        }
        [option] if option.starts_with("--agent=") => hook::run(option.strip_prefix("--agent=")),
        #[cfg(windows)]
        [switch::RECORD, way, ref agent @ ..] => switch::record(way, agent.first().copied()),
        _ => subcommand::run(&args, &words),
    }
}

/// musl tells the standard library of the arguments only through the start-up that is skipped here.
#[cfg(unix)]
unsafe fn arguments(argc: c_int, argv: *const *const c_char) -> Vec<OsString> {
    use std::os::unix::ffi::OsStrExt;
    // SAFETY: as for `main`.
    let argument = |index| unsafe { std::ffi::CStr::from_ptr(*argv.add(index)) };
    (1..argc as usize).map(|index| std::ffi::OsStr::from_bytes(argument(index).to_bytes()).into()).collect()
}

#[cfg(not(unix))]
unsafe fn arguments(_: c_int, _: *const *const c_char) -> Vec<OsString> {
    std::env::args_os().skip(1).collect()
}
