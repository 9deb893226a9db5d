//! The core's only view of the disk. It reads, remembers what it saw, and changes nothing.

use std::fs::{self, Metadata, OpenOptions};
use std::hash::{Hash, Hasher};
use std::io::Read;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3Default;

use crate::limits::{FOLDERS_SEARCHED, SIZE};
use crate::paths::spelling::Spelling;
use crate::paths::{ancestors, from_os, is_absolute, parent, to_os};

#[derive(Clone, Debug, Hash, PartialEq)]
pub enum Node {
    Absent,
    File,
    Directory,
    Link(String),
    /// A pipe, socket or device.
    Special,
}

#[derive(Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listed {
    pub name: String,
    /// Most systems say these with the name, which spares a search a look at each.
    pub is_folder: bool,
    pub is_link: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreadable {
    /// Absent, forbidden, binary or no regular file.
    NoText,
    TooLarge,
}

/// What was asked about a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Probe {
    Node,
    Content,
    Listing,
    Repositories,
    /// Those to folders.
    Links,
}

#[derive(Default)]
pub struct Files {
    pub spelling: Spelling,
    nodes: FxHashMap<String, Node>,
    listings: FxHashMap<String, Arc<[Listed]>>,
    /// Each with the file's stamp.
    texts: FxHashMap<String, (Result<String, Unreadable>, u64)>,
    text_bytes: usize,
    searches: FxHashMap<(String, Probe), Vec<String>>,
    /// Paths that lead through no link and have their one spelling. Nearly every path starts with one of a few.
    pub plain: FxHashSet<String>,
}

impl Files {
    /// With [`Spelling::sparing`].
    pub fn sparing() -> Files {
        Files { spelling: Spelling::sparing(), ..Files::default() }
    }

    /// What is at `path`, without following a final link.
    pub fn node(&mut self, path: &str) -> Node {
        if let Some(node) = self.nodes.get(path) {
            return node.clone();
        }
        if !self.spelling.is_in_sight(path) {
            return Node::Absent;
        }
        let node = if self.is_in_absent_folder(path) { Node::Absent } else { node(path) };
        self.nodes.insert(path.into(), node.clone());
        node
    }

    /// Windows lets a path lead through a folder that cannot be looked at.
    fn is_in_absent_folder(&self, path: &str) -> bool {
        cfg!(unix) && parent(path).is_some_and(|folder| self.nodes.get(folder) == Some(&Node::Absent))
    }

    /// As [`Spelling::respelled`].
    pub fn respelled(&mut self, path: &str) -> Option<String> {
        self.spelling.respelled(path, !self.is_in_absent_folder(path))
    }

    /// Spares a look at each folder on the way to one that the system has resolved.
    pub fn assume_folders(&mut self, physical: &str) {
        self.nodes.extend(ancestors(physical).map(|folder| (folder.into(), Node::Directory)));
    }

    pub fn assume_file(&mut self, path: &str) {
        self.nodes.insert(path.into(), Node::File);
    }

    pub fn exists(&mut self, path: &str) -> bool {
        self.node(path) != Node::Absent
    }

    /// The text of a regular file.
    pub fn read(&mut self, path: &str) -> Result<&str, Unreadable> {
        if is_absolute(path) && !self.spelling.is_in_sight(path) {
            return Err(Unreadable::NoText);
        }
        if !self.texts.contains_key(path) {
            let metadata = fs::metadata(to_os(path)).ok();
            let stamp = metadata.as_ref().map_or(0, stamp_of);
            let text = text(path, metadata);
            self.text_bytes += text.as_ref().map_or(0, String::len);
            self.texts.insert(path.into(), (text, stamp));
        }
        self.texts[path].0.as_deref().map_err(|&fault| fault)
    }

    /// Between the commands of a batch, which may name any number of large files.
    pub fn limit_memory(&mut self) {
        if self.text_bytes > SIZE {
            (self.texts, self.text_bytes) = Default::default();
        }
    }

    /// What a folder holds, sorted. Anything else holds nothing.
    pub fn list(&mut self, path: &str) -> Arc<[Listed]> {
        if !self.spelling.is_in_sight(path) {
            return Arc::default();
        }
        if !self.listings.contains_key(path) {
            self.listings.insert(path.into(), listing(path));
        }
        self.listings[path].clone()
    }

    /// The top of each repository, worktree or submodule at or beneath a folder.
    pub fn repositories_within(&mut self, folder: &str) -> Vec<String> {
        self.search(folder, Probe::Repositories)
    }

    /// The repositories or the links beneath a folder.
    pub fn search(&mut self, folder: &str, wanted: Probe) -> Vec<String> {
        if !self.spelling.is_in_sight(folder) {
            return Vec::new();
        }
        self.searches.entry((folder.into(), wanted)).or_insert_with(|| search(folder, wanted)).clone()
    }

    /// All that has been asked so far, with the answers as [`observe`] gives them.
    pub fn observations(&self) -> impl Iterator<Item = (String, Probe, u64)> {
        let nodes = self.nodes.iter().map(|(path, node)| (path.clone(), Probe::Node, hash(node)));
        let listings = self.listings.iter().map(|(path, names)| (path.clone(), Probe::Listing, hash(names)));
        let texts = self.texts.iter().map(|(path, &(_, stamp))| (path.clone(), Probe::Content, stamp));
        let searches = self.searches.iter().map(|((path, probe), found)| (path.clone(), *probe, hash(found)));
        nodes.chain(listings).chain(texts).chain(searches)
    }
}

fn text(path: &str, metadata: Option<Metadata>) -> Result<String, Unreadable> {
    let size = metadata.filter(Metadata::is_file).ok_or(Unreadable::NoText)?.len();
    let mut options = OpenOptions::new();
    // A pipe that takes the file's place must not make the call wait.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let mut file = options.read(true).open(to_os(path)).map_err(|_| Unreadable::NoText)?;
    let mut bytes = Vec::with_capacity(512);
    (&mut file).take(512).read_to_end(&mut bytes).map_err(|_| Unreadable::NoText)?;
    // Windows PowerShell saves scripts as UTF-16.
    let is_utf16 = bytes.starts_with(&[0xFF, 0xFE]);
    if !is_utf16 && is_binary(&bytes) {
        return Err(Unreadable::NoText);
    }
    if size > SIZE as u64 {
        return Err(Unreadable::TooLarge);
    }
    if bytes.len() == 512 {
        bytes.reserve(size as usize);
        file.take(SIZE as u64).read_to_end(&mut bytes).map_err(|_| Unreadable::NoText)?;
    }
    Ok(decode(bytes))
}

/// A NUL alone does not tell: shells, interpreters and SQL clients run a text that holds one.
fn is_binary(start: &[u8]) -> bool {
    let is_odd = |byte: &u8| byte.is_ascii_control() && !b"\0\t\n\x0C\r\x1B".contains(byte);
    start.iter().take_while(|&&byte| byte != b'\n').any(|&byte| byte == 0) && start.iter().any(is_odd)
}

fn is_bare_repository(folder: &std::path::Path) -> bool {
    folder.extension().is_some_and(|ending| ending == "git") && folder.join("objects").is_dir()
}

/// A script's bytes as text.
pub fn decode(mut bytes: Vec<u8>) -> String {
    if let Some(units) = bytes.strip_prefix(&[0xFF, 0xFE]) {
        return crate::text::from_utf16(units);
    }
    if bytes.starts_with("\u{FEFF}".as_bytes()) {
        bytes.drain(..3);
    }
    crate::bytes::to_text(&bytes).into()
}

pub fn observe(path: &str, probe: Probe) -> u64 {
    match probe {
        Probe::Node => hash(&node(path)),
        Probe::Content => stamp(path),
        Probe::Listing => hash(&listing(path)),
        Probe::Repositories | Probe::Links => hash(&search(path, probe)),
    }
}

/// A number that changes when the file does; 0 if it is absent.
pub fn stamp(path: &str) -> u64 {
    fs::metadata(to_os(path)).as_ref().map_or(0, stamp_of)
}

fn stamp_of(metadata: &Metadata) -> u64 {
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = metadata.created().ok();
    hash(&(metadata.len(), metadata.modified().ok(), identity)) | 1
}

pub fn hash(value: &impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn node(path: &str) -> Node {
    match fs::symlink_metadata(to_os(path)).map(|metadata| metadata.file_type()) {
        Err(_) => Node::Absent,
        Ok(kind) if kind.is_file() => Node::File,
        Ok(kind) if kind.is_dir() => Node::Directory,
        Ok(kind) if kind.is_symlink() => {
            fs::read_link(to_os(path)).map_or(Node::Special, |to| Node::Link(from_os(&to)))
        }
        Ok(_) => Node::Special,
    }
}

fn listing(path: &str) -> Arc<[Listed]> {
    let listed = |entry: fs::DirEntry| Listed {
        name: from_os(entry.file_name().as_ref()),
        is_folder: entry.file_type().is_ok_and(|kind| kind.is_dir()),
        is_link: entry.file_type().is_ok_and(|kind| kind.is_symlink()),
    };
    let mut names: Vec<_> = fs::read_dir(to_os(path)).into_iter().flatten().flatten().map(listed).collect();
    names.sort_unstable();
    names.into()
}

/// The search goes level by level, follows no link, and ends after [`FOLDERS_SEARCHED`] folders.
fn search(top: &str, wanted: Probe) -> Vec<String> {
    let (mut folders, mut found) = (Vec::new(), Vec::new());
    folders.extend((node(top) == Node::Directory).then(|| to_os(top).into_owned()));
    for index in 0..FOLDERS_SEARCHED {
        let Some(folder) = folders.get(index).cloned() else { break };
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let (name, kind) = (entry.file_name(), entry.file_type().ok());
            if name == ".git" || name == "HEAD" && is_bare_repository(&folder) {
                found.extend((wanted == Probe::Repositories).then(|| from_os(&folder)));
            } else if kind.is_some_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if wanted == Probe::Links && kind.is_some_and(|kind| kind.is_symlink()) {
                found.extend(entry.path().is_dir().then(|| from_os(&entry.path())));
            }
        }
    }
    found.sort_unstable();
    found
}
