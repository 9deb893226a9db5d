//! Finds git repositories, without running git.

use crate::files::{Files, Node};
use crate::paths;

#[derive(Clone, Debug, PartialEq)]
pub struct Repository {
    pub root: String,
    pub git_dir: String,
    /// The git folder that all worktrees share.
    pub common_dir: String,
}

impl Repository {
    /// The repository that `directory`, an absolute path, lies in.
    pub fn find(files: &mut Files, directory: &str) -> Option<Repository> {
        paths::ancestors(directory).find_map(|root| Self::at(files, root))
    }

    /// The repository whose working tree starts at `root`.
    pub fn at(files: &mut Files, root: &str) -> Option<Repository> {
        let dot_git = paths::join(root, ".git");
        let git_dir = match files.node(&dot_git) {
            Node::Directory | Node::Link(_) => {
                return Some(Repository { root: root.into(), git_dir: dot_git.clone(), common_dir: dot_git });
            }
            Node::File => paths::absolute(root, files.read(&dot_git).ok()?.strip_prefix("gitdir:")?.trim()),
            _ => return None,
        };
        let common = files.read(&paths::join(&git_dir, "commondir")).unwrap_or_default();
        Some(Repository { root: root.into(), common_dir: paths::absolute(&git_dir, common.trim()), git_dir })
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.git_dir != self.common_dir
    }

    pub fn main_worktree(&self) -> Option<&str> {
        self.common_dir.strip_suffix("/.git")
    }
}
