//! One hook call.

use std::io::Read;

use dcg_core::cached_allow::CachedAllow;
use dcg_core::database::Database;
use dcg_core::eval::{Analyser, Readings, Request};
use dcg_core::files::Files;
use dcg_core::limits::SIZE;
use dcg_core::locations::Locations;
use dcg_core::payload::{self, Call, Event};
use dcg_core::process;

use crate::failure::{self, DEADLINE, block, finish};
use crate::python::{self, Python};
use crate::switch::Unguarded;
use crate::turn;

/// Python's answer starts with this and the exit status, so that no crash can pass for an answer.
const REPLY: &str = "dcg-reply ";

pub fn run(agent: Option<&str>) -> ! {
    failure::arm();
    let payload = read_payload();
    let (gate, cwd, mut files) = (python::own_path(), python::own_directory(), Files::sparing());
    if cfg!(unix) {
        files.assume_folders(&cwd);
    }
    let mut locations = Locations::new(&mut files, &cwd, &gate);
    let mut database = Database::open(&locations.database());
    let call = database.as_ref().map(|database| Call::decode(database, &payload, agent));
    let decoded = call.as_ref().and_then(|call| call.as_ref().ok());
    let unguarded = Unguarded { gate: &gate, agent, payload: &payload, call: decoded };
    unguarded.let_through_if(locations.off_by_user(), &locations, database.as_ref());
    if let Some(Ok(call)) = &call
        && call.event != Event::Tool
    {
        failure::never_block();
    }
    if let Err(cause) = payload::check_size(&payload) {
        unguarded.let_through_if(locations.off_by_system(), &locations, database.as_ref());
        block(&cause);
    }
    // The agent may work in a repository with other config than where it starts its hooks.
    if let Some(Ok(call)) = &call
        && call.project != cwd
    {
        let there = Locations::new(&mut files, &call.project, &gate);
        if there.identity != locations.identity {
            database = Database::open(&there.database())
                .filter(|_| database.is_some_and(|here| here.is_fresh(&locations)));
            locations = there;
        }
    }
    let database = database.filter(|database| database.is_fresh(&locations));
    // Most machines have no system folder, and need not pay for a look into it.
    if !database.as_ref().is_some_and(|database| database.rests_on_absence(&locations.system_dir)) {
        unguarded.let_through_if(locations.off_by_system(), &locations, database.as_ref());
    }
    if let (Some(database), Some(Ok(call))) = (&database, &call) {
        let is_answered = match call.event {
            Event::Tool => {
                let readings = Readings::stored(&locations.cache_dir, database);
                let analysis = Analyser::new(database, &locations.machine, files, readings)
                    .analyse(Request::of(call, database), None);
                let is_allowed =
                    analysis.is_clear() || CachedAllow::covers(&locations, database, call, &analysis);
                let is_saved = turn::is_saved(&locations, database, call, is_allowed.then_some(&analysis));
                is_saved && !database.is_damaged()
            }
            Event::Prompt => turn::begin(&locations, call, &Python::new(&gate, Some(database))),
            Event::Stop => false,
            Event::Other => true,
        };
        if is_answered {
            finish(call.allow.as_bytes(), &[], 0);
        }
    }
    hand_over(&Python::new(&gate, database.as_ref()), agent, &payload)
}

fn read_payload() -> Vec<u8> {
    const USUAL: usize = 4 << 10;
    const LONG: usize = 60 << 10;
    let mut payload = Vec::new();
    let mut stdin = unbuffered_stdin();
    // Memory that is not touched costs nothing, and growing in small steps would copy.
    for room in [USUAL, LONG, SIZE] {
        #[cfg(target_os = "linux")]
        if room == SIZE {
            crate::memory::expect_large();
        }
        payload.reserve_exact(room + 64);
        match (&mut stdin).take(room as u64).read_to_end(&mut payload) {
            Ok(length) if length == room => {}
            Ok(_) => break,
            Err(error) => block(&format!("the payload cannot be read ({error})")),
        }
    }
    payload.shrink_to_fit();
    payload
}

#[cfg(unix)]
fn unbuffered_stdin() -> &'static std::fs::File {
    // SAFETY: descriptor 0 is read nowhere else, and the leak keeps it open.
    Box::leak(Box::new(unsafe { std::os::fd::FromRawFd::from_raw_fd(0) }))
}

#[cfg(not(unix))]
fn unbuffered_stdin() -> std::io::Stdin {
    std::io::stdin()
}

fn hand_over(python: &Python, agent: Option<&str>, payload: &[u8]) -> ! {
    let finished =
        python.start(|command| process::run(command.arg("hook").args(agent), payload, Some(DEADLINE)));
    let finished = finished.unwrap_or_else(|cause| block(&cause));
    let stdout = String::from_utf8_lossy(&finished.stdout);
    let reply = stdout.strip_prefix(REPLY).and_then(|rest| rest.split_once('\n'));
    match (finished.status, reply.and_then(|(status, reply)| Some((status.parse().ok()?, reply)))) {
        (Some(0), Some((status, reply))) => finish(reply.as_bytes(), &finished.stderr, status),
        (None, _) => block(&format!("it took longer than {} seconds", DEADLINE.as_secs())),
        (Some(status), _) => match String::from_utf8_lossy(&finished.stderr).trim().lines().next_back() {
            Some(cause) => block(cause),
            None => block(&format!("its Python gave no answer (exit status {status})")),
        },
    }
}
