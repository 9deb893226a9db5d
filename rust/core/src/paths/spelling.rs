//! The one spelling of a path that has several: by letter case, Unicode form, short name or drive.
//!
//! A path gets it while it is resolved, so all later comparisons are exact. Only the disk knows which
//! spellings it takes for the same, and it may differ from one folder to the next.

use std::fs;
use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::{from_os, has_drive, in_wsl, join, name, parent, root, to_os};

/// macOS shows each top folder of its data volume at the root too.
const DATA_VOLUME: &str = "/System/Volumes/Data";

#[derive(Default)]
pub struct Spelling {
    /// Whether the disk is asked only once two spellings have met.
    is_sparing: bool,
    /// The first spelling met of each path, by [`key`].
    firsts: FxHashMap<u64, String>,
    stored: FxHashMap<String, Option<String>>,
    /// Each folder's names with their inode numbers, sorted.
    listings: FxHashMap<String, Vec<(String, u64)>>,
    /// The network shares that may be looked at.
    shares: Vec<String>,
}

impl Spelling {
    /// For the gate. Linux seldom ignores case and has no free way to tell, so Python asks there, if need be.
    pub fn sparing() -> Spelling {
        Spelling { is_sparing: cfg!(target_os = "linux"), ..Spelling::default() }
    }

    /// Lets the share that holds this path be looked at, since the user works there.
    pub fn admit(&mut self, path: &str) {
        if path.starts_with("//") && self.admitted(root(path)).is_none() {
            self.shares.push(root(path).into());
        }
    }

    fn admitted(&self, share: &str) -> Option<&String> {
        let plain = |share: &str| share.to_lowercase().replacen("//wsl$/", "//wsl.localhost/", 1);
        self.shares.iter().find(|known| plain(known) == plain(share))
    }

    /// Whether the disk may be asked about the path. Any other share would be sought on the network.
    pub fn is_in_sight(&self, path: &str) -> bool {
        match path.starts_with("//") {
            true => cfg!(windows) && (in_wsl(path).is_some() || self.admitted(root(path)).is_some()),
            // A drive means nothing outside Windows, and there a bare `/` is Git Bash's own or WSL's.
            false if cfg!(windows) => has_drive(path),
            false => path.starts_with('/'),
        }
    }

    /// What to write in place of a path whose folder has its one spelling already.
    pub fn respelled(&mut self, path: &str, may_exist: bool) -> Option<String> {
        let Some(folder) = parent(path) else { return self.other_root(path) };
        if folder == DATA_VOLUME && is_same_file(path, &path[folder.len()..]) {
            return Some(path[folder.len()..].into());
        }
        if may_exist && !self.is_sparing && self.is_in_sight(path) {
            if !self.stored.contains_key(path) {
                let stored = self.stored_name(folder, path).map(|stored| join(folder, &stored));
                self.stored.insert(path.into(), stored);
            }
            if let Some(stored) = &self.stored[path] {
                return (stored != path).then(|| stored.clone());
            }
        }
        // A name that is not there yet is spelled as the command first spells it.
        let first = self.firsts.entry(key(folder, name(path))).or_insert_with(|| path.into());
        let first = (first != path && folded(first) == folded(path)).then(|| first.clone())?;
        self.ignores_case(folder).then_some(first)
    }

    /// The folder behind a drive that `subst` or `net use` made, or a share as the user spells it.
    fn other_root(&mut self, root: &str) -> Option<String> {
        if !cfg!(windows) || !has_drive(root) {
            return self.admitted(root).filter(|share| *share != root).cloned();
        }
        let behind = || Some(super::absolute("/", &from_os(&fs::canonicalize(root).ok()?)));
        let real = self.stored.entry(root.into()).or_insert_with(behind).clone()?;
        self.admit(&real);
        (real != root && super::is_absolute(&real)).then_some(real)
    }

    /// Whether names in this folder, or in the nearest one above it that has any, are found in any case.
    pub fn ignores_case(&mut self, folder: &str) -> bool {
        if !self.is_in_sight(folder) {
            return has_drive(folder) || folder.starts_with("//") && in_wsl(folder).is_none();
        }
        let entries = fs::read_dir(to_os(folder)).into_iter().flatten().flatten();
        let mut others = entries.filter_map(|entry| in_other_case(&from_os(entry.file_name().as_ref())));
        match others.next() {
            Some(other) => exists(&join(folder, &other)) && self.place_in(folder, &other).is_none(),
            None => parent(folder).is_some_and(|above| self.ignores_case(above)),
        }
    }

    fn place_in(&mut self, folder: &str, name: &str) -> Option<usize> {
        let names = self.listings.entry(folder.into()).or_insert_with(|| listing(folder));
        names.binary_search_by(|(listed, _)| listed.as_str().cmp(name)).ok()
    }

    /// The name under which the folder holds this path. `None` if it holds none, or has no other name for it.
    #[cfg(unix)]
    fn stored_name(&mut self, folder: &str, path: &str) -> Option<String> {
        let typed = name(path);
        // Apple's `realpath` gives stored names, and is quicker than a listing.
        if cfg!(target_os = "macos") && fs::canonicalize(to_os(path)).is_ok_and(|it| from_os(&it) == path) {
            return Some(typed.into());
        }
        if typed.is_ascii() && !exists(&join(folder, &in_other_case(typed)?)) {
            return None;
        }
        let (_, inode) = identity(path)?;
        if self.place_in(folder, typed).is_some() {
            return Some(typed.into());
        }
        // The inode tells Unicode forms apart without their tables, but not every driver keeps one.
        let (names, wanted) = (&self.listings[folder], folded(typed));
        let by_inode = || names.iter().find(|(listed, number)| *number == inode && !listed.is_ascii());
        names.iter().find(|(listed, _)| folded(listed) == wanted).or_else(by_inode).map(|it| it.0.clone())
    }

    /// A search for one name also finds it by its short name.
    #[cfg(windows)]
    fn stored_name(&mut self, _folder: &str, path: &str) -> Option<String> {
        use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
        use windows_sys::Win32::Storage::FileSystem::{FindClose, FindFirstFileW, WIN32_FIND_DATAW};

        if name(path).contains(['*', '?', '<', '>', '"', '\0']) {
            return None;
        }
        // The prefix lifts the limit of 260 characters.
        let long = path
            .strip_prefix('/')
            .filter(|_| !has_drive(path))
            .map_or(path.into(), |it| ["UNC", it].concat());
        let wide: Vec<_> = [r"\\?\", &long.replace('/', r"\"), "\0"].concat().encode_utf16().collect();
        let mut found = WIN32_FIND_DATAW::default();
        // SAFETY: `wide` ends in a NUL, `found` is writable, and only a valid handle is closed.
        unsafe {
            FindClose(
                Some(FindFirstFileW(wide.as_ptr(), &mut found)).filter(|&it| it != INVALID_HANDLE_VALUE)?,
            );
        }
        String::from_utf16(found.cFileName.split(|&unit| unit == 0).next()?).ok()
    }
}

/// The same for names that differ only in letter case.
fn folded(text: &str) -> String {
    text.to_uppercase()
}

fn key(folder: &str, name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(folder.as_bytes());
    match name.is_ascii() {
        true => name.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_uppercase())),
        false => folded(name).bytes().for_each(|byte| hasher.write_u8(byte)),
    }
    hasher.finish()
}

fn in_other_case(name: &str) -> Option<String> {
    [name.to_ascii_uppercase(), name.to_ascii_lowercase()].into_iter().find(|other| other != name)
}

fn exists(path: &str) -> bool {
    fs::symlink_metadata(to_os(path)).is_ok()
}

fn is_same_file(one: &str, other: &str) -> bool {
    identity(one).is_some_and(|found| identity(other) == Some(found))
}

#[cfg(unix)]
fn identity(path: &str) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::symlink_metadata(to_os(path)).ok().map(|about| (about.dev(), about.ino()))
}

#[cfg(not(unix))]
fn identity(_path: &str) -> Option<(u64, u64)> {
    None
}

fn listing(folder: &str) -> Vec<(String, u64)> {
    #[cfg(unix)]
    let inode = std::os::unix::fs::DirEntryExt::ino;
    #[cfg(not(unix))]
    let inode = |_: &fs::DirEntry| 0;
    let entries = fs::read_dir(to_os(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|it| (from_os(it.file_name().as_ref()), inode(&it))).collect();
    names.sort_unstable();
    names
}
