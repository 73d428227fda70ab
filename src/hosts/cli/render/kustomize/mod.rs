//! Builds a kustomization with the real kustomize, once all that it names has been vetted.

mod amending;
mod extensions;
mod reading;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

pub(super) use amending::{Amendments, post_render};
pub(in crate::hosts::cli) use reading::KUSTOMIZATIONS;
pub(super) use reading::{kustomization_in, patches_in};
use serde_json::Value;

use super::obstacle::{Attempt, Cause, Obstacle};
use super::programs::{Programs, copy, digest, put, run};
use super::repository::Repository;
use crate::project::rendered::{Edits, File, Recipe, Spot};

/// A kustomization, and all that its build reads.
#[derive(Clone)]
pub(super) struct Overlay {
    repository: Arc<Repository>,
    pub folder: PathBuf,
    may_fetch: bool,
    pub files: BTreeMap<PathBuf, Arc<File>>,
    /// Each name that goes through a link, and where it leads.
    links: BTreeMap<PathBuf, PathBuf>,
    /// The kustomizations that are built in another form than they are written.
    rewritten: BTreeMap<PathBuf, Value>,
    pub resources: Vec<Arc<File>>,
    data: Vec<Arc<File>>,
    /// The innermost first.
    pub edits: Vec<Edits>,
    /// Where the edits of the kustomization itself and of its components start.
    pub own_edits: usize,
    /// Remote bases and plugins' generators, without which the rest is built.
    pub left_out: Vec<Obstacle>,
    /// The first thing that keeps it from being built.
    pub obstacle: Option<Obstacle>,
    has_remote_parts: bool,
    inflates_charts: bool,
}

impl Overlay {
    fn empty(repository: &Arc<Repository>, folder: &Path, may_fetch: bool) -> Self {
        let (files, links, rewritten, resources, data, edits, left_out) = Default::default();
        Self {
            repository: repository.clone(),
            folder: folder.into(),
            may_fetch,
            files,
            links,
            rewritten,
            resources,
            data,
            edits,
            own_edits: 0,
            left_out,
            obstacle: None,
            has_remote_parts: false,
            inflates_charts: false,
        }
    }

    pub fn fingerprint(&self) -> u64 {
        let inner = |path| self.repository.inner(path);
        let files = self.files.iter().map(|(path, file)| (inner(path), file.digest()));
        let rewritten = self.rewritten.iter().map(|(path, text)| (inner(path), text));
        digest((inner(&self.folder), Vec::from_iter(files), Vec::from_iter(rewritten)))
    }

    pub fn recipe(&self) -> Recipe {
        Recipe::manifests(self.resources.clone(), self.edits.clone(), self.data.clone())
    }

    /// What its generators put into Secrets, line by line.
    pub fn secret_texts(&self) -> Vec<String> {
        let generators =
            Vec::from_iter(self.edits.iter().flat_map(|it| it.spec.get("secretGenerator").items()));
        let mut texts = Vec::from_iter(
            generators
                .iter()
                .flat_map(|it| it.get("literals").items())
                .map(|it| it.text().to_owned()),
        );
        for entry in generators
            .iter()
            .flat_map(|it| [it.get("envs").items(), it.get("files").items()].concat())
        {
            let name = Path::new(entry.text().rsplit('=').next().unwrap_or_default()).file_name();
            let own = self.files.iter().filter(|(path, _)| path.file_name() == name);
            texts.extend(own.flat_map(|(_, file)| file.text.lines().map(String::from)));
        }
        texts
            .iter()
            .map(|text| text.split_once('=').map_or(&**text, |(_, value)| value).into())
            .collect()
    }

    pub fn build(&self, programs: &Programs) -> Attempt<String> {
        self.obstacle.clone().map_or(Ok(()), Err)?;
        let built = programs.output(self.fingerprint(), || self.run(programs));
        built.map_err(|obstacle| match self.left_out.first() {
            Some(lacking) if obstacle.cause == Cause::Broken => lacking.clone(),
            _ if self.has_remote_parts
                && ["git ", "http"].iter().any(|it| obstacle.message.contains(it)) =>
            {
                obstacle.in_doubt("a remote part could not be fetched")
            }
            _ => Obstacle { spot: self.culprit(&obstacle.message), ..obstacle },
        })
    }

    fn run(&self, programs: &Programs) -> Attempt<String> {
        let needs_copy = !self.rewritten.is_empty() || self.inflates_charts;
        let stage = needs_copy.then(|| self.stage(programs)).transpose()?;
        let root = stage.as_ref().map_or(&*self.repository.root, |stage| stage.path());
        let mut command = programs.kustomize();
        // Flux builds so too, and every path was held to the repository.
        command.arg("--load-restrictor=LoadRestrictionsNone");
        if let Some(cluster) = programs.clusters.last().filter(|_| self.inflates_charts) {
            run(programs.command("helm").args(["version", "--short"]))?;
            command.arg("--enable-helm").arg(format!("--helm-kube-version={}.99", cluster.release));
        }
        run(command.arg(root.join(self.repository.inner(&self.folder)))).map_err(|obstacle| {
            let root = format!("{}{}", root.display(), std::path::MAIN_SEPARATOR);
            Obstacle { message: last_cause(&obstacle.message.replace(&root, "")), ..obstacle }
        })
    }

    /// A copy in which kustomizations can be changed and charts unpacked.
    fn stage(&self, programs: &Programs) -> io::Result<tempfile::TempDir> {
        let stage = programs.folder()?;
        let staged = |path| stage.path().join(self.repository.inner(path));
        self.files.keys().try_for_each(|path| copy(path, &staged(path)))?;
        for (path, kustomization) in &self.rewritten {
            put(&staged(path), |path| fs::write(path, kustomization.to_string()))?;
        }
        for (link, real) in self.links.iter().filter(|(link, _)| !staged(link).exists()) {
            put(&staged(link), |link| symlink(staged(real), link))?;
        }
        Ok(stage)
    }

    /// The file that a complaint names last, or the line in it that does not parse.
    fn culprit(&self, message: &str) -> Option<Spot> {
        let named = self.files.iter().filter_map(|(path, file)| {
            let name = path.file_name()?.to_str()?;
            let is_whole =
                |&(at, _): &(usize, &str)| message.split_at(at).0.ends_with(['/', '\'', '"', ' ']);
            let (at, _) = message.rmatch_indices(name).find(is_whole)?;
            let is_exact = message.contains(self.repository.inner(path).to_str()?);
            Some(((file.flaw().is_some(), is_exact, at), file))
                .filter(|_| is_exact || !KUSTOMIZATIONS.contains(&name))
        });
        let (_, file) = named.max_by_key(|(rating, _)| *rating)?;
        Some(
            file.flaw().map_or_else(|| Spot::line_from(file, 0), |flaw| Spot::new(file, flaw.span)),
        )
    }
}

/// kustomize repeats for each base on the way that it could not accumulate it.
fn last_cause(message: &str) -> String {
    let cause = message.rsplit_once("recursed accumulation of path ").map(|(_, cause)| cause);
    cause.map_or_else(|| message.into(), |cause| format!("kustomize says: in {cause}"))
}

#[cfg(unix)]
use std::os::unix::fs::symlink;

#[cfg(not(unix))]
fn symlink(real: PathBuf, link: &Path) -> io::Result<()> {
    fs::hard_link(real, link)
}
