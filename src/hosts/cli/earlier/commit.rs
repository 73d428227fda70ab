//! A repository as it was at a commit, with its links and submodules.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use super::git;

/// As on Linux.
const MOST_LINKS_FOLLOWED: usize = 40;

/// Its paths count from the repository's root.
pub(in crate::hosts::cli) struct Commit {
    /// Canonical.
    pub root: PathBuf,
    files: BTreeMap<PathBuf, Blob>,
    /// With their targets.
    links: BTreeMap<PathBuf, PathBuf>,
    /// The repository itself, and then its submodules.
    stores: Vec<Store>,
    /// The submodules that are checked out but lack their earlier commit, with what git said.
    gaps: BTreeMap<PathBuf, String>,
}

struct Blob {
    store: usize,
    id: String,
}

struct Store {
    /// Where its files stood.
    place: PathBuf,
    /// Where git runs.
    folder: PathBuf,
    revision: String,
}

impl Commit {
    /// Of the repository that holds `path` today.
    pub fn holding(path: &Path, revision: &str) -> io::Result<Self> {
        Self::read(&git::repository_of(&path.canonicalize()?, &env::current_dir()?), revision)
    }

    /// Writes all its files below an empty `folder`. A link to a file becomes a copy of that file,
    /// and one to a folder a link within `folder`, so that nothing leads out of it.
    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        const FILES_AT_ONCE: usize = 2000;
        let all: Vec<&Path> =
            self.files.keys().chain(self.links.keys()).map(AsRef::as_ref).collect();
        let place = |path: &Path| {
            let place = folder.join(path);
            fs::create_dir_all(place.parent().unwrap_or(folder)).map(|()| place)
        };
        let mut others = Vec::new();
        for paths in all.chunks(FILES_AT_ONCE) {
            for (path, contents) in paths.iter().zip(self.contents(paths)?) {
                match contents {
                    Some(bytes) => fs::write(place(path)?, bytes)?,
                    None => others.extend(self.resolve(path).map(|target| (path, target))),
                }
            }
        }
        #[cfg(unix)]
        for (link, target) in others {
            std::os::unix::fs::symlink(folder.join(target), place(link)?)?;
        }
        Ok(())
    }

    /// `root` is from [`git::repository_of`].
    pub(super) fn read(root: &Path, revision: &str) -> io::Result<Self> {
        let (files, links, stores, gaps) = Default::default();
        let mut commit = Self { root: root.into(), files, links, stores, gaps };
        let own = Store { place: PathBuf::new(), folder: root.into(), revision: revision.into() };
        commit.add(own).map(|()| commit)
    }

    fn add(&mut self, store: Store) -> io::Result<()> {
        let listing = git::tree(&store.folder, &store.revision)?;
        let (index, place, folder) = (self.stores.len(), store.place.clone(), store.folder.clone());
        self.stores.push(store);
        let (mut link_paths, mut link_ids) = (Vec::new(), Vec::new());
        for (mode, id, name) in listing.split('\0').filter_map(entry) {
            let path = place.join(name);
            match mode {
                "120000" => _ = (link_paths.push(path), link_ids.push(id)),
                "160000" => self.add_submodule(path, id, &folder, name),
                _ => _ = self.files.insert(path, Blob { store: index, id: id.into() }),
            }
        }
        let targets = git::blobs(&folder, &link_ids)?.into_iter();
        let targets = targets.map(|target| PathBuf::from(&*String::from_utf8_lossy(&target)));
        self.links.extend(link_paths.into_iter().zip(targets));
        Ok(())
    }

    /// One that is not checked out has no files today, and so is left out.
    fn add_submodule(&mut self, place: PathBuf, id: &str, outer: &Path, name: &str) {
        let (today, revision) = (self.root.join(&place), id.to_owned());
        if today.join(".git").exists() {
            if let Err(error) = self.add(Store { place: place.clone(), folder: today, revision }) {
                self.gaps.insert(place, error.to_string());
            }
        } else if !today.exists()
            && let Some(kept) =
                git::line(outer, &["rev-parse", "--git-path", &format!("modules/{name}")])
        {
            // git keeps the store of one that was moved or removed, if it was ever fetched.
            _ = self.add(Store { place, folder: outer.join(kept), revision });
        }
    }

    /// Where a path led then. None if a link leads in a circle, or out of the repository.
    pub fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let (mut reached, mut links_left) = (PathBuf::new(), MOST_LINKS_FOLLOWED);
        let mut rest: Vec<Component> = path.components().rev().collect();
        while let Some(part) = rest.pop() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if reached.pop() => {}
                Component::Normal(name) => reached.push(name),
                _ => return None,
            }
            let Some(target) = self.links.get(&reached) else { continue };
            links_left = links_left.checked_sub(1)?;
            reached.pop();
            let within = target.strip_prefix(&self.root).inspect(|_| reached.clear());
            rest.extend(within.unwrap_or(target).components().rev());
        }
        Some(reached)
    }

    /// Each file and link at or below a resolved `path`.
    pub fn below<'a>(&'a self, path: &'a Path) -> io::Result<impl Iterator<Item = &'a Path>> {
        let overlaps = |place: &Path| place.starts_with(path) || path.starts_with(place);
        if let Some((place, said)) = self.gaps.iter().find(|(place, _)| overlaps(place)) {
            let place = place.display();
            return Err(io::Error::other(format!("{said} (in the submodule {place})")));
        }
        Ok(within(&self.files, path).chain(within(&self.links, path)))
    }

    /// The files that may have been changed, moved or deleted since.
    pub fn touched(&self) -> io::Result<Vec<PathBuf>> {
        let mut all = Vec::new();
        for Store { place, folder, revision } in &self.stores {
            if *folder == self.root.join(place) {
                all.extend(git::touched_since(folder, revision)?.iter().map(|it| place.join(it)));
            } else {
                all.extend(within(&self.files, place).map(PathBuf::from));
            }
        }
        Ok(all)
    }

    /// What each path held, through links. None for one that led to no file.
    pub fn contents(&self, paths: &[&Path]) -> io::Result<Vec<Option<Vec<u8>>>> {
        let blob = |path: &&Path| self.files.get(&self.resolve(path)?);
        let blobs: Vec<Option<&Blob>> = paths.iter().map(blob).collect();
        let mut of_stores = Vec::new();
        for (index, store) in self.stores.iter().enumerate() {
            let own = blobs.iter().flatten().filter(|blob| blob.store == index);
            let ids: Vec<&str> = own.map(|blob| blob.id.as_str()).collect();
            of_stores.push(git::blobs(&store.folder, &ids)?.into_iter());
        }
        Ok(blobs.into_iter().map(|blob| of_stores.get_mut(blob?.store)?.next()).collect())
    }
}

/// `MODE TYPE ID\tNAME`. A name that would leave its folder is none that git would check out.
fn entry(line: &str) -> Option<(&str, &str, &str)> {
    let (facts, name) = line.split_once('\t')?;
    let is_plain = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
    is_plain.then_some((facts.split_once(' ')?.0, facts.rsplit_once(' ')?.1, name))
}

fn within<'a, T>(all: &'a BTreeMap<PathBuf, T>, path: &'a Path) -> impl Iterator<Item = &'a Path> {
    let later = all.range(path.to_owned()..).map(|(own, _)| own.as_path());
    later.take_while(move |own| own.starts_with(path))
}
