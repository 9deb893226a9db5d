//! Remembers calls that Python allowed, so that a project's everyday build does not start it each time.
//!
//! An entry names every fact about the disk that the answer rested on, and holds only while they all do.

use std::{fs, io};

use crate::database::Database;
use crate::files::{Probe, hash, observe};
use crate::locations::Locations;
use crate::payload::Call;

/// Entries share this many files, which bounds their number.
const SLOTS: u64 = 512;

pub type Observation = (String, Probe, u64);

pub struct CachedAllow {
    key: u64,
    path: String,
}

impl CachedAllow {
    pub fn new(locations: &Locations, database: &Database, call: &Call) -> CachedAllow {
        let subject =
            (&call.agent, call.command(), &call.edits, &call.shells, &call.cwd, &call.project, call.remote);
        let key = hash(&(database.checksum(), &locations.machine.temp, subject));
        CachedAllow { key, path: format!("{}/cleared/{}", locations.cache_dir, key % SLOTS) }
    }

    pub fn holds(&self) -> bool {
        let stored = fs::read(&self.path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        stored.is_some_and(|(key, facts): (u64, Vec<Observation>)| {
            key == self.key && facts.iter().all(|(path, probe, answer)| observe(path, *probe) == *answer)
        })
    }

    /// A torn write is no JSON, and so no entry.
    pub fn write(&self, facts: &[Observation]) -> io::Result<()> {
        fs::create_dir_all(crate::paths::parent(&self.path).unwrap_or_default())?;
        fs::write(&self.path, serde_json::to_vec(&(self.key, facts))?)
    }
}
