//! Finds the YAML and JSON files in a folder.

use std::fs::{self, FileType};
use std::path::{Path, PathBuf};
use std::{env, io};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{decode, read_regular};
use crate::hosts::cli::about;

const LARGEST_GITIGNORE: usize = 256 << 10;

pub(super) struct Walker {
    excluded: Gitignore,
    honours_gitignore: bool,
}

/// What a walk comes upon.
pub(super) enum Find {
    File,
    /// It is not followed, since it may lead in a circle or out of the repository.
    LinkToFolder,
    /// Named like a manifest, but a dangling link, a device or a pipe.
    NoFile(&'static str),
}

/// The `.gitignore` files that count in a folder, the innermost last.
type Ignores = Vec<Gitignore>;

impl Walker {
    /// The patterns count from the current folder.
    pub fn new(exclude: &[String], honours_gitignore: bool) -> io::Result<Self> {
        if exclude.is_empty() {
            return Ok(Self { excluded: Gitignore::empty(), honours_gitignore });
        }
        let invalid = |error| io::Error::other(format!("--exclude: {error}"));
        let mut patterns = GitignoreBuilder::new(env::current_dir()?);
        for pattern in exclude {
            let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            patterns.add_line(None, anchored.unwrap_or(pattern)).map_err(invalid)?;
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

    /// By name. Hidden folders count too, since manifests are often kept in one.
    pub fn walk(&self, folder: &Path) -> io::Result<Vec<(PathBuf, Find)>> {
        let absolute = fs::canonicalize(folder).map_err(|error| about(folder, error))?;
        // Only inside a repository do the .gitignore files above count, up to its root.
        let levels = absolute.ancestors().position(|above| above.join(".git").exists());
        let above: Vec<&Path> = absolute.ancestors().skip(1).take(levels.unwrap_or(0)).collect();
        let mut ignores = Ignores::new();
        for above in above.into_iter().rev() {
            ignores.extend(self.gitignore(above)?);
        }
        let mut finds = Vec::new();
        self.descend(folder, &absolute, &mut ignores, &mut finds)?;
        Ok(finds)
    }

    fn descend(
        &self,
        folder: &Path,
        absolute: &Path,
        outer: &mut Ignores,
        finds: &mut Vec<(PathBuf, Find)>,
    ) -> io::Result<()> {
        let listed = fs::read_dir(folder).and_then(|entries| {
            entries
                .map(|entry| entry.and_then(|it| Ok((it.file_name(), it.file_type()?))))
                .collect()
        });
        let mut entries: Vec<_> = listed.map_err(|error| about(folder, error))?;
        entries.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        let ignores = if has(".git") { &mut Ignores::new() } else { outer };
        let inherited = ignores.len();
        if has(".gitignore") {
            ignores.extend(self.gitignore(absolute)?);
        }
        for (name, kind) in entries.iter().filter(|(name, _)| name != ".git") {
            let path = folder.join(name);
            let is_ignored = || {
                let path = absolute.join(name);
                let mut matches = ignores.iter().rev().map(|it| it.matched(&path, kind.is_dir()));
                matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
            };
            if self.excluded.matched(&path, kind.is_dir()).is_ignore()
                || !ignores.is_empty() && is_ignored()
            {
                continue;
            } else if kind.is_dir() {
                self.descend(&path, &absolute.join(name), ignores, finds)?;
            } else if let Some(find) = classify(&path, *kind) {
                finds.push((path, find));
            }
        }
        ignores.truncate(inherited);
        Ok(())
    }

    /// Like git, this reads no link. Nor does it open a device or a pipe, which might never end.
    fn gitignore(&self, folder: &Path) -> io::Result<Option<Gitignore>> {
        let file = folder.join(".gitignore");
        if !self.honours_gitignore || !file.symlink_metadata().is_ok_and(|it| it.is_file()) {
            return Ok(None);
        }
        let mut patterns = GitignoreBuilder::new(folder);
        for line in decode(&read_regular(&file, LARGEST_GITIGNORE)?).lines() {
            // There are patterns that only git can read.
            _ = patterns.add_line(None, line);
        }
        Ok(patterns.build().ok())
    }
}

fn classify(path: &Path, kind: FileType) -> Option<Find> {
    let kind = if kind.is_symlink() { path.metadata().map(|it| it.file_type()) } else { Ok(kind) };
    match kind {
        Ok(kind) if kind.is_dir() => Some(Find::LinkToFolder),
        _ if !has_manifest_extension(path) => None,
        Ok(kind) if kind.is_file() => Some(Find::File),
        Ok(_) => Some(Find::NoFile("is a device, a pipe or a socket, and so is not read")),
        Err(_) => Some(Find::NoFile("is a link that leads to no file")),
    }
}

pub(in crate::hosts::cli) fn has_manifest_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
