//! The folder that a render may read. Every name from a file goes through here to become a path.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, fs, io};

use super::obstacle::{Attempt, Obstacle};
use crate::hosts::cli::input::{decode, read_regular};
use crate::model::document::limits::LARGEST_LIST;
use crate::model::wording::quoted;
use crate::project::rendered::File;

pub(super) struct Repository {
    /// Absolute, and without links, as is every path in it.
    pub root: PathBuf,
    /// None for a download.
    naming: Option<Naming>,
    files: Mutex<HashMap<PathBuf, Arc<File>>>,
}

/// How the user names the files.
#[derive(Clone)]
struct Naming {
    /// Of the working tree, where the files are a copy of a commit.
    root: PathBuf,
    /// The current folder, unless paths are shown in full.
    from: Option<PathBuf>,
}

impl Repository {
    /// The Git repository that holds `paths`. Without one, the current folder, or else their own.
    pub fn around(paths: &[PathBuf]) -> io::Result<Self> {
        let here = fs::canonicalize(env::current_dir()?)?;
        let named = paths.iter().filter_map(|path| fs::canonicalize(path).ok());
        let folders =
            named.filter_map(|it| if it.is_dir() { Some(it) } else { it.parent().map(Into::into) });
        let shared = folders.reduce(|one, other| one.iter().take(nearness(&one, &other)).collect());
        let shared = shared.unwrap_or_else(|| here.clone());
        let root = match shared.ancestors().find(|folder| folder.join(".git").exists()) {
            Some(root) => root.into(),
            None if shared.starts_with(&here) && here.parent().is_some() => here.clone(),
            None => shared,
        };
        let from = paths.iter().any(|path| path.is_relative()).then_some(here);
        Ok(Self {
            naming: Some(Naming { root: root.clone(), from }),
            root,
            files: Mutex::default(),
        })
    }

    pub fn downloaded(folder: &Path) -> io::Result<Self> {
        Ok(Self { root: fs::canonicalize(folder)?, naming: None, files: Mutex::default() })
    }

    /// Another state of the same files, which go by the same names.
    pub fn copied_to(&self, folder: &Path) -> io::Result<Self> {
        Ok(Self { naming: self.naming.clone(), ..Self::downloaded(folder)? })
    }

    pub fn is_in_git(&self) -> bool {
        self.root.join(".git").exists()
    }

    pub fn inner<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    pub fn shown(&self, path: &Path) -> PathBuf {
        let Some(Naming { root, from }) = &self.naming else { return self.inner(path).into() };
        let whole = joined(root, self.inner(path));
        let shown = from.as_ref().map_or_else(|| whole.clone(), |from| relative(from, &whole));
        if shown.as_os_str().is_empty() { ".".into() } else { shown }
    }

    /// The file or folder that `name` means in `folder`, with its links followed.
    pub fn resolve(&self, folder: &Path, name: &str) -> Attempt<PathBuf> {
        let outside = || {
            let root = self.shown(&self.root);
            Obstacle::unknown(format!(
                "{} leads out of {}, and is not read",
                quoted(name),
                root.display()
            ))
        };
        let written = Some(joined(folder, name.as_ref())).filter(|it| it.starts_with(&self.root));
        let written = written.ok_or_else(outside)?;
        match fs::canonicalize(&written) {
            Ok(real) if real.starts_with(&self.root) && !self.inner(&real).starts_with(".git") => {
                Ok(real)
            }
            Ok(_) => Err(outside()),
            Err(_) if written.is_symlink() => Err(outside()),
            Err(_) => Err(self.missing(&written, name)),
        }
    }

    pub fn missing(&self, path: &Path, name: &str) -> Obstacle {
        if name.contains("{{") || name.contains("${") {
            return Obstacle::unknown(format!("{} is a template", quoted(name)));
        }
        let modules = self.file(&self.root.join(".gitmodules")).ok();
        let mut lines = modules.iter().flat_map(|file| file.text.lines());
        let is_empty =
            |module: &Path| fs::read_dir(module).map_or(true, |mut all| all.next().is_none());
        let is_holder = |line: &str| {
            let module = line.trim().strip_prefix("path = ").map(|it| self.root.join(it));
            module.is_some_and(|module| path.starts_with(&module) && is_empty(&module))
        };
        match lines.any(is_holder) {
            true => Obstacle::unknown(format!(
                "{} is in a submodule that is not checked out",
                quoted(name)
            )),
            false => Obstacle::broken(format!("{} does not exist", quoted(name))),
        }
    }

    /// `path` is one that [`resolve`](Self::resolve) or a walk gave.
    pub fn file(&self, path: &Path) -> Attempt<Arc<File>> {
        let lock = || self.files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = lock().get(path) {
            return Ok(file.clone());
        }
        let file =
            File::new(self.naming.as_ref().map(|_| self.shown(path)), self.read(path)?, None);
        Ok(lock().entry(path.into()).or_insert(file).clone())
    }

    /// The same, but it is not kept.
    pub fn read(&self, path: &Path) -> Attempt<String> {
        let real = match path.is_symlink() {
            true => fs::canonicalize(path).ok().filter(|real| real.starts_with(&self.root)),
            false => Some(path.into()),
        };
        let bytes =
            real.and_then(|real| read_regular(&real, LARGEST_LIST).ok()).ok_or_else(|| {
                let shown = self.shown(path);
                Obstacle::unknown(format!(
                    "{} is no file in the repository that can be read",
                    shown.display()
                ))
            })?;
        Ok(decode(&bytes).into_owned())
    }

    /// Every file below `folder`, by name, apart from those that `enters` turns away.
    pub fn walk(
        &self,
        folder: &Path,
        enters: &mut dyn FnMut(&Path, bool) -> bool,
    ) -> Attempt<Vec<PathBuf>> {
        const MOST_ENTRIES: usize = 100_000;
        let (mut files, mut waiting, mut count) = (Vec::new(), vec![folder.to_path_buf()], 0);
        while let Some(folder) = waiting.pop() {
            for entry in fs::read_dir(&folder).map_err(Obstacle::unknown)?.flatten() {
                let (path, kind) = (entry.path(), entry.file_type()?);
                let is_folder = kind.is_dir() || kind.is_symlink() && path.is_dir();
                if entry.file_name() == ".git" || !enters(&path, is_folder) {
                    continue;
                } else if kind.is_symlink() {
                    self.resolve(&folder, &entry.file_name().to_string_lossy())?;
                }
                if is_folder {
                    waiting.push(path)
                } else {
                    files.push(path)
                }
                count += 1;
            }
            if count > MOST_ENTRIES {
                return Err(Obstacle::unknown(format!(
                    "it is past the limit of {MOST_ENTRIES} files"
                )));
            }
        }
        files.sort();
        Ok(files)
    }
}

/// By the names alone.
pub(in crate::hosts::cli) fn joined(folder: &Path, path: &Path) -> PathBuf {
    let mut whole = folder.to_path_buf();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = whole.pop(),
            part => whole.push(part),
        }
    }
    whole
}

/// How many leading parts two paths share.
pub(super) fn nearness(one: &Path, other: &Path) -> usize {
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}

pub(super) fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = nearness(from, to);
    from.iter().skip(shared).map(|_| "..".as_ref()).chain(to.iter().skip(shared)).collect()
}
