//! Paths as a repository's host knows them: from its root, and with `/` between their parts.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use super::input::shown;

/// `folder` is absolute. In a worktree or a submodule, `.git` is a file.
pub(super) fn root_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// Absolute and without links, but for the file itself.
pub(super) fn folder_of(file: &Path) -> Option<PathBuf> {
    let folder = file.parent().filter(|folder| *folder != Path::new(""));
    fs::canonicalize(folder.unwrap_or(Path::new("."))).ok()
}

/// Both are absolute.
pub(super) fn relative(path: &Path, base: &Path) -> PathBuf {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}

pub(super) struct Paths {
    root: Option<PathBuf>,
    /// Whether a file outside the root counts from it too, and not from its own repository.
    is_only_root: bool,
    folders: HashMap<PathBuf, Option<PathBuf>>,
}

impl Paths {
    /// From the root of the repository around the current folder.
    pub fn from_the_root() -> Self {
        let here = env::current_dir().and_then(fs::canonicalize).unwrap_or_default();
        let root = root_of(&here).map(Path::to_path_buf);
        Self { root, is_only_root: false, folders: HashMap::new() }
    }

    /// `root` is absolute and without links.
    pub fn from(root: PathBuf) -> Self {
        Self { root: Some(root), is_only_root: true, folders: HashMap::new() }
    }

    /// A file that is in no repository keeps its name.
    pub fn of(&mut self, file: &Path) -> String {
        let parent = file.parent().unwrap_or(file).to_path_buf();
        let folder = self.folders.entry(parent).or_insert_with(|| {
            // The folder may be gone, or be one that only a rendered unit has.
            let known =
                |it| Some(folder_of(it)?.join(file.parent()?.strip_prefix(it.parent()?).ok()?));
            let folder = file.ancestors().find_map(known)?;
            let own = self.root.as_deref().filter(|it| self.is_only_root || folder.starts_with(it));
            Some(relative(&folder, own.or_else(|| root_of(&folder))?))
        });
        match folder.as_ref().zip(file.file_name()) {
            Some((folder, name)) => {
                folder.join(name).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
            }
            None => shown(file).into(),
        }
    }
}
