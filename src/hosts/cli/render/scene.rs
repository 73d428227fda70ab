//! What an object of Flux or Argo CD finds around it: other objects, and the repositories that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::obstacle::{Attempt, Obstacle};
use super::programs::{Programs, digest, run};
use super::repository::Repository;
use super::survey::{Directory, Located, Survey};
use super::unit::{Build, Unit};
use super::{argo, flux};
use crate::model::wording::quoted;
use crate::project::manifest::unknown::has_mark;
use crate::project::rendered::Part;

#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub survey: &'a Survey,
    /// The addresses of the repository's Git remotes.
    pub remotes: &'a [String],
    /// What has been rendered so far.
    pub rendered: &'a Directory,
    pub tree: &'a Path,
    /// None for a look that runs and fetches nothing.
    pub programs: Option<&'a Programs>,
}

/// A file or folder that a source leads to.
pub(super) struct Place {
    pub repository: Arc<Repository>,
    pub path: PathBuf,
    /// What was assumed on the way.
    pub doubt: Option<&'static str>,
}

pub(super) const TAKEN_FOR_THIS_ONE: &str = "its source was taken to be this repository";

pub(super) fn declares_units(api_version: &str, kind: &str) -> bool {
    match kind {
        "Kustomization" => api_version.starts_with("kustomize.toolkit.fluxcd.io/"),
        "HelmRelease" => api_version.starts_with("helm.toolkit.fluxcd.io/"),
        "Application" | "ApplicationSet" => api_version.starts_with("argoproj.io/"),
        _ => false,
    }
}

/// The part of an address that is the same over HTTPS and SSH, whatever the host is called.
fn repository_name(address: &str) -> Option<String> {
    let path = match address.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => rest.split_once('/')?.1,
        None => {
            address.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?.1
        }
    };
    Some(path.trim_matches('/').trim_end_matches(".git").to_lowercase())
}

impl Scene<'_> {
    pub fn units_of(&self, declarer: &Located) -> Vec<Unit> {
        let object = declarer.object();
        match declarer.head.kind.as_str() {
            "Kustomization" => vec![flux::kustomization(self, &object)],
            "HelmRelease" => vec![flux::release(self, &object)],
            "Application" => argo::application(self, &object),
            _ => argo::application_set(self, &object),
        }
    }

    /// `cluster` tells the destination, unless that is where the object itself is.
    pub fn unit(&self, object: &Part, cluster: &str, suffix: &str, build: Attempt<Build>) -> Unit {
        let [kind, namespace, name] =
            ["kind", "metadata.namespace", "metadata.name"].map(|it| object.text_at(it));
        let name = format!(
            "{kind} {namespace}{}{name}{suffix}",
            if namespace.is_empty() { "" } else { "/" }
        );
        let tree = match cluster {
            "" => self.tree.into(),
            _ => self.tree.join(format!("(cluster {:x})", digest(cluster) as u32)),
        };
        let unit = Unit::new(name, &tree, object.at("metadata.name").spot(), build);
        Unit { declarer: Some(object.clone()), ..unit }
    }

    /// As it was rendered in this tree, or else as it is written.
    pub fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<Part> {
        let mut rendered = self.rendered.named(kind, namespace, name).into_iter();
        let own =
            rendered.rfind(|it| self.tree.starts_with(&it.path) || it.path.starts_with(self.tree));
        own.map(Located::object).or_else(|| self.survey.find(self.tree, kind, namespace, name))
    }

    pub fn may_fetch(&self) -> bool {
        self.programs.is_some_and(|programs| programs.may_fetch)
    }

    /// Whether an address is this repository's. None if that has no remote to tell by.
    pub fn is_own(&self, address: &str) -> Option<bool> {
        let own = Vec::from_iter(self.remotes.iter().filter_map(|it| repository_name(it)));
        (!own.is_empty()).then(|| repository_name(address).is_some_and(|name| own.contains(&name)))
    }

    /// From the root, or else from a folder above the tree that may be published by itself.
    pub fn local(&self, name: &str, is_sure: bool) -> Attempt<Place> {
        let (repository, name) = (&self.survey.repository, name.trim_start_matches('/'));
        if has_mark(name) {
            return Err(Obstacle::unknown("its path has a value that only the cluster has"));
        }
        let place = |path, is_sure: bool| Place {
            repository: repository.clone(),
            path,
            doubt: (!is_sure).then_some(TAKEN_FOR_THIS_ONE),
        };
        let mut above = self.tree.ancestors().take_while(|folder| *folder != repository.root);
        let nested = || {
            above.find_map(|folder| {
                repository.resolve(folder, name).ok().filter(|it| it.starts_with(folder))
            })
        };
        match repository.resolve(&repository.root, name) {
            Ok(path) => Ok(place(path, is_sure)),
            Err(obstacle) => {
                Some(nested).and_then(|mut it| it()).map(|path| place(path, false)).ok_or(obstacle)
            }
        }
    }

    /// `revision` is a branch, a tag or a commit, or empty.
    pub fn in_git(&self, address: &str, revision: &str, name: &str) -> Attempt<Place> {
        match self.is_own(address) {
            Some(true) => self.at_revision(address, revision, name),
            Some(false) => self.cloned(address, revision, name),
            None => self.guessed(name).map_or_else(|| self.cloned(address, revision, name), Ok),
        }
    }

    /// In this repository, where another branch may hold quite other files than the working tree.
    pub fn at_revision(&self, address: &str, revision: &str, name: &str) -> Attempt<Place> {
        if ["", "HEAD", "main", "master"].contains(&revision.trim_start_matches("refs/heads/")) {
            return self.local(name, true);
        }
        let doubt = Some("it follows another revision than the working tree may be");
        let own = self.guessed(name).map(|place| Place { doubt, ..place });
        own.map_or_else(|| self.cloned(address, revision, name), Ok)
    }

    /// Every repository has a root, so only a path below it shows that this one is meant.
    pub fn guessed(&self, name: &str) -> Option<Place> {
        self.local(name, false).ok().filter(|place| place.path != place.repository.root)
    }

    pub fn cloned(&self, address: &str, revision: &str, name: &str) -> Attempt<Place> {
        let what =
            format!("the repository {}", quoted(&repository_name(address).unwrap_or_default()));
        let programs = self.programs.ok_or_else(|| Obstacle::remote(&what))?;
        let repository = programs.download(&what, digest((address, revision)), |folder| {
            let revision = if revision.is_empty() { "HEAD" } else { revision };
            let git = |arguments: &[&str]| {
                run(programs.command("git").current_dir(folder).args(arguments))
            };
            git(&["init", "--quiet"])?;
            git(&["fetch", "--quiet", "--depth=1", "--end-of-options", address, revision])?;
            git(&["checkout", "--quiet", "FETCH_HEAD"]).map(drop)
        })?;
        let path = repository.resolve(&repository.root, name.trim_start_matches('/'))?;
        Ok(Place { repository, path, doubt: None })
    }
}
