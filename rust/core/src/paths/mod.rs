//! Paths as text, the same on every system: `/` separates, and a root is `/`, `C:/` or `//server/share`.

pub mod dialect;
pub mod pattern;
pub mod places;
pub mod spelling;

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
    let Some(rest) = path.strip_prefix("//?/") else { return path };
    match rest.split_once('/') {
        Some((first, share)) if first.eq_ignore_ascii_case("UNC") => ["//", share].concat(),
        _ => rest.into(),
    }
}

/// The Linux path, perhaps empty, that follows `//wsl$/NAME` or `//wsl.localhost/NAME`.
pub fn in_wsl(path: &str) -> Option<&str> {
    let (host, _) = path.strip_prefix("//")?.split_once('/')?;
    crate::pattern::matches("wsl$|wsl.localhost", host).then(|| &path[root_length(path)..])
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

/// Empty for a relative path.
pub fn root(path: &str) -> &str {
    &path[..root_length(path)]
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

/// What is left of `path` below `folder`; empty if they are the same. Both must have their one spelling.
pub fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() || folder.ends_with('/') { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn is_within(path: &str, folder: &str) -> bool {
    below(path, folder).is_some()
}

/// `path` from `base`, with `.` and `..` taken as text.
pub fn absolute(base: &str, path: &str) -> String {
    walk(rooted(base, path), 0, &mut |_, _| None)
}

/// `path` from `base`, as the system resolves and spells it. A share that it names may be looked at from now on.
pub fn physical(files: &mut Files, base: &str, path: &str, follow_last: bool) -> String {
    files.spelling.admit(path);
    walk(rooted(base, path), 0, &mut |path, is_last| {
        respelled(files, path).or_else(|| (follow_last || !is_last).then(|| link_at(files, path))?)
    })
}

/// The absolute path in its one spelling, with no link followed.
pub fn spelled(files: &mut Files, path: &str) -> String {
    files.spelling.admit(path);
    walk(rooted("/", path), 0, &mut |path, _| respelled(files, path))
}

pub fn can_be_opened(path: &str) -> bool {
    path.len() < LONGEST && Word::new(path).is_literal()
}

pub fn respelled(files: &mut Files, path: &str) -> Option<String> {
    can_be_opened(path).then(|| files.respelled(path))?
}

pub fn link_at(files: &mut Files, path: &str) -> Option<String> {
    match can_be_opened(path).then(|| files.node(path)) {
        Some(Node::Link(target)) => Some(target),
        _ => None,
    }
}

/// `path` from `base`, with nothing resolved.
pub fn rooted(base: &str, path: &str) -> String {
    match path {
        _ if is_absolute(path) || Word::new(path).starts_unknown() => path.into(),
        "" => base.into(),
        _ => join(base, path),
    }
}

/// Resolves a path one component at a time, after its first `settled` bytes. `link` is asked about each, and
/// told whether it is the last.
pub fn walk(
    mut pending: String,
    mut settled: usize,
    link: &mut dyn FnMut(&str, bool) -> Option<String>,
) -> String {
    if settled == pending.len() {
        return pending;
    }
    for links_left in (0..=LINKS_FOLLOWED).rev() {
        let root = root_length(&pending);
        let (start, rest) = pending.split_at(root.max(std::mem::take(&mut settled)));
        let mut resolved = String::with_capacity(pending.len() + 1);
        resolved.push_str(start);
        if start.len() == root && root > 1 {
            if has_drive(start) {
                resolved = [&start[..2].to_ascii_uppercase(), "/"].concat();
            }
            if let Some(target) = (links_left > 0).then(|| link(&resolved, false)).flatten() {
                pending = join(&target, rest);
                continue;
            }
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
            ("c:/a", "b", "C:/a/b"),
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
        assert_eq!(walk("/tmp/l/../y".into(), 0, &mut link), "/home/dev/y");
        assert_eq!(walk("/tmp/l/../y".into(), "/tmp".len(), &mut link), "/home/dev/y");
        assert_eq!(walk("/loop".into(), 0, &mut |_, _| Some("loop".into())), "/loop");
    }
}
