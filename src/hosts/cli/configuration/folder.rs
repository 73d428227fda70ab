//! The paths and patterns of a file, which count from its folder.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::hosts::cli::input::has_manifest_extension;
use crate::hosts::cli::repository::{self, Paths};
use crate::hosts::cli::{about, schemas};
use crate::model::wording::quoted;

/// Each is absolute and without links.
pub(super) struct Folder {
    pub path: PathBuf,
    /// Of its repository. Without one, the folder itself.
    root: PathBuf,
    here: PathBuf,
}

impl Folder {
    pub fn of(file: &Path) -> io::Result<Self> {
        let path = repository::folder_of(file).ok_or_else(|| about(file, "has no such folder"))?;
        let root = repository::root_of(&path).unwrap_or(&path).into();
        Ok(Self { path, root, here: fs::canonicalize(".")? })
    }

    /// As the user would type it in the current folder.
    pub fn path_of(&self, written: &str) -> Result<PathBuf, String> {
        let whole = self.path.join(written);
        // What does not exist is reported by whoever opens it, but no link may lead there.
        let known = whole.ancestors().find(|above| above.symlink_metadata().is_ok());
        let real = known.and_then(|known| {
            let rest = whole.strip_prefix(known).ok()?;
            let is_plain = rest.components().all(|part| matches!(part, Component::Normal(_)));
            let mut real = fs::canonicalize(known).ok().filter(|_| is_plain)?;
            real.extend(rest);
            Some(real)
        });
        let is_inside = |real: &PathBuf| {
            let inner = real.strip_prefix(&self.root);
            inner.is_ok_and(|inner| !inner.iter().any(|part| part.eq_ignore_ascii_case(".git")))
        };
        match real.filter(is_inside).map(|real| repository::relative(&real, &self.here)) {
            _ if written.is_empty() || written == "-" => Err("must name a file or a folder".into()),
            None => Err(format!("{} leads out of the repository", quoted(written))),
            Some(path) if path.exists() && !path.is_file() && !path.is_dir() => {
                Err(format!("{} is a pipe or a device", quoted(written)))
            }
            Some(path) if path == Path::new("") => Ok(".".into()),
            Some(path) if path == Path::new("-") => Ok("./-".into()),
            Some(path) => Ok(path),
        }
    }

    pub fn schema_location(&self, written: &str) -> Result<PathBuf, String> {
        if schemas::reaches_network(written) {
            let way_out = "give --schema-location on the command line, or keep a copy here";
            return Err(format!("a file cannot turn on the network; {way_out}"));
        }
        let local = written.strip_prefix("file://").unwrap_or(written);
        if written == "default" || local.contains("://") {
            // It stands for the built-in kinds, or is refused as the flag would be.
            return (local == written).then(|| written.into()).ok_or("must be a path".into());
        }
        let fixed = local.split("{{").next().unwrap_or_default();
        let end = match local.contains("{{") {
            true => fixed.rfind(std::path::is_separator).map_or(0, |slash| slash + 1),
            false => local.len(),
        };
        let (folder, template) = local.split_at(end);
        // A variable may be empty, so even two dots that stand apart could meet.
        let is_dots = |step: &str| {
            let text = step.split("{{").map(|part| part.rsplit("}}").next().unwrap_or_default());
            String::from_iter(text) == ".."
        };
        if template.split(['/', '\\']).any(is_dots) {
            return Err(format!("{} leads out of the repository", quoted(written)));
        }
        // With the dot, no folder is taken for a short name or a URL.
        let mut path = Path::new(".").join(self.path_of(if end == 0 { "." } else { folder })?);
        path.extend(Some(template).filter(|template| !template.is_empty()));
        Ok(path)
    }

    pub fn patterns(&self, written: &[String]) -> Result<Patterns, String> {
        let mut all = GitignoreBuilder::new("");
        for pattern in written {
            let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            let pattern = if matches!(&**pattern, "." | "./") { "*" } else { pattern };
            let pattern = anchored.filter(|_| pattern != "*").unwrap_or(pattern);
            all.add_line(None, pattern).map_err(|error| error.to_string())?;
        }
        let (all, paths) =
            (all.build().map_err(|it| it.to_string())?, Paths::from(self.path.clone()));
        Ok(Patterns(Arc::new((all, Mutex::new(paths)))))
    }
}

/// As in `.gitignore`.
#[derive(Clone)]
pub(in crate::hosts::cli) struct Patterns(Arc<(Gitignore, Mutex<Paths>)>);

impl Patterns {
    /// `path` is absolute or counts from the current folder. It need not exist.
    pub fn matches(&self, path: &Path) -> bool {
        let (patterns, paths) = &*self.0;
        let inner = paths.lock().unwrap_or_else(PoisonError::into_inner).of(path);
        let inner = Path::new(&inner);
        !inner.has_root()
            && !inner.starts_with("..")
            && patterns
                .matched_path_or_any_parents(inner, !has_manifest_extension(path))
                .is_ignore()
    }
}
