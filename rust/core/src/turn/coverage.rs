//! What a turn's checkpoint holds, in a form that the gate can search without parsing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::paths;
use crate::paths::spelling::Spelling;

const IGNORES_CASE: &str = "\0I\0";

/// Entries between NUL bytes: `U` before each unsaved file, and `X` before each path that is left out.
/// The first is `I` if the project, or a folder with such a path, ignores letter case.
pub struct Coverage {
    root: String,
    entries: String,
}

impl Coverage {
    pub fn write(folder: &Path, root: &str, unsaved: &[String], left_out: &[String]) -> io::Result<()> {
        let marked =
            |mark, paths: &[String]| paths.iter().map(|path| format!("{mark}{path}\0")).collect::<String>();
        let draft = folder.join(format!("coverage.{}.tmp", std::process::id()));
        let mut folders: Vec<_> = unsaved.iter().chain(left_out).filter_map(|it| paths::parent(it)).collect();
        folders.sort_unstable();
        folders.dedup();
        let mut spelling = Spelling::default();
        let ignores_case = folders.into_iter().chain([root]).any(|folder| spelling.ignores_case(folder));
        let start = if ignores_case { IGNORES_CASE } else { "\0" };
        fs::write(&draft, [start, &marked('U', unsaved), &marked('X', left_out)].concat())?;
        super::put_in_place(&draft, &folder.join("coverage"))
    }

    pub fn leave_out(folder: &Path, path: &str) -> io::Result<()> {
        File::options().append(true).open(folder.join("coverage"))?.write_all(format!("X{path}\0").as_bytes())
    }

    pub fn read(folder: &Path, root: &str) -> Coverage {
        let Ok(entries) = fs::read_to_string(folder.join("coverage")) else { return Coverage::nothing(root) };
        Coverage { root: root.into(), entries }
    }

    pub fn nothing(root: &str) -> Coverage {
        Coverage { root: root.into(), entries: format!("\0X{root}\0") }
    }

    pub fn ignores_case(&self) -> bool {
        self.entries.starts_with(IGNORES_CASE)
    }

    fn has(&self, mark: &str, path: &str) -> bool {
        crate::search::contains(&self.entries, &["\0", mark, path, "\0"].concat())
    }

    /// Whether the file was unsaved work when the turn began.
    pub fn is_unsaved(&self, path: &str) -> bool {
        self.has("U", path)
    }

    /// Whether nothing beneath the folder was unsaved work, or is left out.
    pub fn has_nothing_in(&self, folder: &str) -> bool {
        !["\0U", "\0X"].iter().any(|mark| self.entries.contains(&[mark, folder, "/"].concat()))
    }

    /// Whether the checkpoint knows of all unsaved work that was at this path.
    pub fn covers(&self, path: &str) -> bool {
        let mut inside = paths::ancestors(path).take_while(|folder| folder.len() >= self.root.len());
        paths::is_within(path, &self.root)
            && !inside.any(|one| paths::name(one) == ".git" || self.has("X", one))
    }
}
