//! The compiled packs and merged config, in one file that a call maps and does not parse.
//!
//! The file is a digest of the source that wrote it, a checksum of the rest, the length of the first [table],
//! and two tables. The first holds what matching needs, by program name. The second holds JSON that only Python reads.

mod build;
pub mod entries;
mod table;

use std::fs::File;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use xxhash_rust::xxh3::xxh3_64;

pub use self::build::build;
use self::entries::{ArchivedEntry, ArchivedHeader, Entry, Header, key};
use self::table::Damaged;
use crate::files::stamp;
use crate::locations::Locations;

const MAGIC: &[u8] = env!("SOURCE_DIGEST").as_bytes();
const CHECKED_START: usize = MAGIC.len() + 8;
const TABLES_START: usize = CHECKED_START + 4;

pub struct Database {
    /// A mapped file, or a vector.
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    second_table: usize,
    /// A bit for each slot whose blob has been checked.
    checked: Box<[AtomicU64]>,
    damaged: AtomicBool,
}

impl Database {
    /// The stored database, fresh or not.
    pub fn open(path: &str) -> Option<Database> {
        // SAFETY: the file is only ever replaced by a rename, never written in place.
        let map = unsafe { memmap2::Mmap::map(&File::open(path).ok()?) }.ok()?;
        Self::from_bytes(map)
    }

    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Option<Database> {
        let bytes = Box::new(bytes);
        let mut database = Database { bytes, second_table: 0, checked: Box::new([]), damaged: false.into() };
        let first_length = table::read_u32(database.bytes(), CHECKED_START).ok()?;
        let slots = table::slot_count(database.bytes().get(TABLES_START..)?).ok()?;
        database.second_table = TABLES_START + first_length;
        database.checked = (0..slots.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        (database.bytes().starts_with(MAGIC) && database.second_table <= database.bytes().len())
            .then_some(database)
    }

    fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    /// Differs between any two databases with different content.
    pub fn checksum(&self) -> &[u8] {
        &self.bytes()[MAGIC.len()..CHECKED_START]
    }

    /// Checks every byte, which a single lookup does not.
    pub fn is_whole(&self) -> bool {
        xxh3_64(&self.bytes()[CHECKED_START..]).to_le_bytes() == self.checksum()
    }

    /// Whether a lookup has met damage. If so, nothing that was concluded from this database holds.
    pub fn is_damaged(&self) -> bool {
        self.damaged.load(Relaxed)
    }

    pub fn is_fresh(&self, locations: &Locations) -> bool {
        self.header().is_some_and(|header| {
            header.identity == locations.identity
                && header.sources.iter().all(|source| stamp(&source.0) == source.1)
        })
    }

    /// Whether it is fresh only while nothing is at `path`.
    pub fn rests_on_absence(&self, path: &str) -> bool {
        self.header().is_some_and(|it| it.sources.iter().any(|source| source.1 == 0 && source.0 == path))
    }

    pub fn header(&self) -> Option<&ArchivedHeader> {
        self.get::<Header>(key::HEADER)
    }

    /// Whether it is a shell, or a language whose calls the packs list.
    pub fn knows_language(&self, name: &str) -> bool {
        crate::pack::Shell::named(name).is_some()
            || name == crate::tool::LANGUAGE
            || self.get::<entries::Triggers>(&entries::key::triggers(name)).is_some()
    }

    pub fn program(&self, name: &str) -> Option<&ArchivedEntry> {
        if name.starts_with('/') { None } else { self.get::<Entry>(name) }
    }

    /// `T` must be the type that `key` was stored with.
    pub(crate) fn get<T: rkyv::Archive>(&self, key: &str) -> Option<&T::Archived> {
        let lookup = || {
            let Some(slot) = table::find(&self.bytes()[TABLES_START..], key)? else { return Ok(None) };
            let (checked, bit) = (&self.checked[slot.index / 64], 1 << (slot.index % 64));
            if checked.load(Relaxed) & bit == 0 {
                slot.verify()?;
                checked.fetch_or(bit, Relaxed);
            }
            // SAFETY: by `MAGIC` and the checksum, this same source wrote the blob, and from a `T`. Whoever could
            // forge both could as well name any program as the database's Python.
            Ok(Some(unsafe { rkyv::access_unchecked::<T::Archived>(slot.blob) }))
        };
        lookup().unwrap_or_else(|Damaged| {
            self.damaged.store(true, Relaxed);
            None
        })
    }

    /// The settings, or a rule by its id.
    pub fn json(&self, key: &str) -> Option<&[u8]> {
        Some(table::find(&self.bytes()[self.second_table..], key).ok()??.blob)
    }
}
