//! Finds the YAML and JSON files in a folder.

use std::path::{Path, PathBuf};
use std::{env, io};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, WalkBuilder};

pub(super) struct Walker {
    excluded: Gitignore,
    honours_gitignore: bool,
}

impl Walker {
    /// The patterns count from the current folder.
    pub fn new(exclude: &[String], honours_gitignore: bool) -> io::Result<Self> {
        if exclude.is_empty() {
            return Ok(Self { excluded: Gitignore::empty(), honours_gitignore });
        }
        let invalid = |error| io::Error::other(format!("--exclude: {error}"));
        let mut patterns = GitignoreBuilder::new(env::current_dir()?);
        for pattern in exclude {
            patterns
                .add_line(
                    None,
                    pattern
                        .strip_prefix('.')
                        .filter(|rest| rest.starts_with('/'))
                        .unwrap_or(pattern),
                )
                .map_err(invalid)?;
        }
        Ok(Self { excluded: patterns.build().map_err(invalid)?, honours_gitignore })
    }

    /// For a path that the user named.
    pub fn excludes(&self, path: &Path) -> bool {
        let mut holders = path
            .ancestors()
            .take_while(|holder| holder.file_name().is_some() && *holder != self.excluded.path());
        !self.excluded.is_empty()
            && holders.any(|holder| self.excluded.matched(holder, holder.is_dir()).is_ignore())
    }

    /// Hidden folders count too, since manifests are often kept in one.
    pub fn files(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let excluded = self.excluded.clone();
        // Inside a repository, the .gitignore files above its root do not count.
        let is_in_repository =
            std::path::absolute(folder)?.ancestors().any(|above| above.join(".git").exists());
        let walk = WalkBuilder::new(folder)
            .standard_filters(false)
            .git_ignore(self.honours_gitignore)
            .parents(self.honours_gitignore && is_in_repository)
            .require_git(is_in_repository)
            .filter_entry(move |entry| {
                entry.file_name() != ".git"
                    && !excluded.matched(entry.path(), is_folder(entry)).is_ignore()
            })
            .build();
        let mut files = Vec::new();
        for entry in walk {
            let entry = match entry {
                Ok(entry) => entry,
                // A pattern in a .gitignore that only git can read.
                Err(error) if error.io_error().is_none() => continue,
                Err(error) => return Err(io::Error::other(error)),
            };
            if has_manifest_extension(entry.path()) && is_file(&entry) {
                files.push(entry.into_path());
            }
        }
        files.sort_by_cached_key(|file| walk_order(file));
        Ok(files)
    }
}

/// The order of `Path` itself, which is several times slower to compare.
fn walk_order(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    bytes.map(|&byte| if std::path::is_separator(byte.into()) { 0 } else { byte }).collect()
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// A link to a file is read. A link to a folder is not followed.
fn is_file(entry: &DirEntry) -> bool {
    entry
        .file_type()
        .is_some_and(|kind| kind.is_file() || kind.is_symlink() && entry.path().is_file())
}

pub(in crate::hosts::cli) fn has_manifest_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
