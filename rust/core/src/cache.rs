//! Small records in the cache folder, by which the gate answers alone what Python has answered once.

use std::hash::Hash;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::hash;
use crate::paths::{self, to_os};

/// The records of a folder share this many files, which bounds their number.
const FILES: u64 = 512;

#[derive(Clone, Debug)]
pub struct Slot {
    key: u64,
    path: String,
}

impl Slot {
    pub fn new(folder: &str, subject: &impl Hash) -> Slot {
        let key = hash(subject);
        Slot { key, path: format!("{folder}/{}", key % FILES) }
    }

    /// A record starts with a checksum of its key and content, so one that is torn or damaged is none.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let content = fs::read(to_os(&self.path)).ok()?;
        let (checksum, record) = content.split_first_chunk()?;
        (*checksum == self.checksum(record)).then(|| serde_json::from_slice(record).ok())?
    }

    pub fn write(&self, record: &impl Serialize) -> io::Result<()> {
        let record = serde_json::to_vec(record)?;
        fs::create_dir_all(to_os(paths::parent(&self.path).unwrap_or_default()))?;
        fs::write(to_os(&self.path), [&self.checksum(&record)[..], &record].concat())
    }

    fn checksum(&self, record: &[u8]) -> [u8; 8] {
        hash(&(self.key, record)).to_le_bytes()
    }
}
