//! Paths as text, the same on every system: `/` separates, and a root is `/`, `C:/` or `//server/share`.

pub mod pattern;
pub mod places;

use std::borrow::Cow;
use std::path::Path;

use crate::bytes;
use crate::files::{Files, Node};
use crate::pattern::split;
use crate::word::Word;

const LINKS_FOLLOWED: usize = 40;
/// No system opens a longer path, so the disk is not asked about one.
const LONGEST: usize = 4096;

pub fn from_os(path: &Path) -> String {
    let text = bytes::to_text(path.as_os_str().as_encoded_bytes());
    if cfg!(windows) { from_windows(&text) } else { text.into() }
}

/// The path with the bytes that [`from_os`] found in it.
pub fn to_os(path: &str) -> Cow<'_, Path> {
    let Cow::Owned(bytes) = bytes::from_text(path) else { return Cow::Borrowed(Path::new(path)) };
    #[cfg(unix)]
    let name: std::ffi::OsString = std::os::unix::ffi::OsStringExt::from_vec(bytes);
    #[cfg(not(unix))]
    let name = String::from_utf8_lossy(&bytes).into_owned();
    Cow::Owned(name.into())
}

pub fn from_windows(path: &str) -> String {
    let path = path.replace('\\', "/");
    path.strip_prefix("//?/").map_or(path.clone(), |rest| rest.replacen("UNC/", "//", 1))
}

/// `c:/x` for the `/c/x` of Git Bash, the `/mnt/c/x` of WSL and the `/cygdrive/c/x` of Cygwin.
pub fn mounted_drive(path: &str) -> Option<String> {
    let rest = ["/mnt/", "/cygdrive/", "/"].iter().find_map(|mount| path.strip_prefix(mount))?;
    let (letter, rest) = rest.split_once('/').unwrap_or((rest, ""));
    matches!(letter.as_bytes(), [letter] if letter.is_ascii_alphabetic())
        .then(|| [letter, ":/", rest].concat())
}

pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}

impl Word {
    /// The last component, if the word is a path.
    pub fn name(&self) -> &Word {
        Word::new(name(self))
    }
}

fn root_length(path: &str) -> usize {
    match path.strip_prefix("//") {
        Some(share) => 2 + share.match_indices('/').nth(1).map_or(share.len(), |(at, _)| at),
        None if has_drive(path) => path.len().min(3),
        None => usize::from(path.starts_with('/')),
    }
}

pub fn join(folder: &str, name: &str) -> String {
    [folder, if folder.ends_with('/') { "" } else { "/" }, name].concat()
}

pub fn name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |at| at + 1)..]
}

pub fn parent(path: &str) -> Option<&str> {
    let root = root_length(path);
    let cut = path.bytes().rposition(|byte| byte == b'/').filter(|_| path.len() > root)?;
    Some(&path[..cut.max(root)])
}

/// The path itself, then each folder above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| parent(path))
}

pub fn components(path: &str) -> impl Iterator<Item = &str> {
    split(path, b'/').filter(|component| !component.is_empty())
}

/// What is left of `path` below `folder`; empty if they are the same.
pub fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let (start, rest) = path.split_at_checked(folder.len())?;
    let ignores_case = cfg!(any(windows, target_os = "macos")) || has_drive(path);
    let same = start == folder || ignores_case && start.eq_ignore_ascii_case(folder);
    (if rest.is_empty() || folder.ends_with('/') { Some(rest) } else { rest.strip_prefix('/') })
        .filter(|_| same)
}

pub fn is_within(path: &str, folder: &str) -> bool {
    below(path, folder).is_some()
}

/// `path` from `base`, with `.` and `..` taken as text.
pub fn absolute(base: &str, path: &str) -> String {
    walk(base, path, &mut |_, _| None)
}

/// `path` from `base`, as the system resolves it.
pub fn physical(files: &mut Files, base: &str, path: &str, follow_last: bool) -> String {
    walk(base, path, &mut |path, is_last| link_at(files, path).filter(|_| follow_last || !is_last))
}

pub fn link_at(files: &mut Files, path: &str) -> Option<String> {
    match (path.len() < LONGEST && Word::new(path).is_literal()).then(|| files.node(path)) {
        Some(Node::Link(target)) => Some(target),
        _ => None,
    }
}

/// Resolves a path one component at a time. `link` is asked about each, and told whether it is the last.
pub fn walk(base: &str, path: &str, link: &mut dyn FnMut(&str, bool) -> Option<String>) -> String {
    let mut pending = match path {
        _ if path.starts_with('/') && !path.starts_with("//") && has_drive(base) => {
            join(&base[..2], &path[1..])
        }
        _ if is_absolute(path) || Word::new(path).starts_unknown() => path.into(),
        "" => base.into(),
        _ => join(base, path),
    };
    for links_left in (0..=LINKS_FOLLOWED).rev() {
        let (root, rest) = pending.split_at(root_length(&pending));
        let mut resolved = String::with_capacity(pending.len() + 1);
        resolved.push_str(root);
        if has_drive(root) && !root.ends_with('/') {
            resolved.push('/');
        }
        let mut steps = split(rest, b'/').peekable();
        let restart = loop {
            let Some(step) = steps.next() else { return resolved };
            let before = resolved.len();
            match step {
                "" | "." => continue,
                ".." if !Word::new(name(&resolved)).is_known() => resolved = Word::NONEMPTY.to_string(),
                // One step up from any depth is any depth below the folder above.
                ".." if Word::ANY_DEPTH == name(&resolved) => {
                    let start = parent(&resolved).unwrap_or_default();
                    resolved = join(parent(start).unwrap_or(start), Word::ANY_DEPTH);
                }
                ".." => resolved.truncate(parent(&resolved).map_or(before, str::len)),
                _ => {
                    if before > 0 && !resolved.ends_with('/') {
                        resolved.push('/');
                    }
                    resolved.push_str(step);
                    if let Some(target) = link(&resolved, steps.peek().is_none()).filter(|_| links_left > 0) {
                        let is_rooted = is_absolute(&target) || Word::new(&target).starts_unknown();
                        let start = if is_rooted { target } else { join(&resolved[..before], &target) };
                        break steps.fold(start, |path, step| join(&path, step));
                    }
                }
            }
        };
        pending = restart;
    }
    pending
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_never_leave_the_root() {
        for (base, path, expected) in [
            ("/a/b", "../c/./d/", "/a/c/d"),
            ("/a", "../../..", "/"),
            ("C:/a", "../..", "C:/"),
            ("C:/a", "/b", "C:/b"),
            ("/a", "D:", "D:/"),
            ("/a", "//host/share/x/../..", "//host/share"),
        ] {
            assert_eq!(absolute(base, path), expected);
        }
        assert_eq!(absolute("/tmp", &join(Word::UNKNOWN, "../x")), join(Word::NONEMPTY, "x"));
    }

    #[test]
    fn a_parent_step_follows_the_link_before_it() {
        let mut link = |path: &str, _| (path == "/tmp/l").then(|| "/home/dev/x".to_string());
        assert_eq!(walk("/tmp", "l/../y", &mut link), "/home/dev/y");
        assert_eq!(walk("/", "loop", &mut |_, _| Some("loop".into())), "/loop");
    }
}
