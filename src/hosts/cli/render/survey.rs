//! What a repository holds as it is written: kustomizations, charts, and objects of Flux and Argo CD.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use memchr::memmem;
use rayon::prelude::*;

use super::kustomize::KUSTOMIZATIONS;
use super::repository::{Repository, nearness};
use crate::hosts::cli::input::{Input, decode, read_regular};
use crate::project::rendered::{File, Head, Part, Spot};

/// An object, which is parsed once it is read.
#[derive(Clone)]
pub(super) struct Located {
    /// Its file, or the tree in which it was rendered.
    pub path: PathBuf,
    pub file: Arc<File>,
    pub head: Head,
}

impl Located {
    pub fn all_in<'a>(path: &'a Path, file: &'a Arc<File>) -> impl Iterator<Item = Self> + 'a {
        file.heads().iter().map(|head| Self {
            path: path.into(),
            file: file.clone(),
            head: head.clone(),
        })
    }

    /// The file that a rendered object comes from, as it is shown.
    pub fn written_in(&self) -> Option<PathBuf> {
        Spot::of_object(&self.file, self.file.line_at(self.head.start).0).file.path.clone()
    }

    pub fn object(&self) -> Part {
        self.file.object(&self.head)
    }
}

/// Objects by kind and name.
#[derive(Default)]
pub(super) struct Directory(HashMap<(String, String), Vec<Located>>);

impl Directory {
    pub fn add(&mut self, object: Located) {
        self.0
            .entry((object.head.kind.clone(), object.head.name.clone()))
            .or_default()
            .push(object);
    }

    /// One that names no namespace may be given any.
    pub fn named(&self, kind: &str, namespace: &str, name: &str) -> Vec<&Located> {
        let all = self.0.get(&(kind.into(), name.into())).into_iter().flatten();
        all.filter(|it| {
            it.head.namespace == namespace || it.head.namespace.is_empty() || namespace.is_empty()
        })
        .collect()
    }
}

pub(super) struct Survey {
    pub repository: Arc<Repository>,
    /// Every YAML and JSON file.
    files: Vec<PathBuf>,
    /// The folders that have one.
    pub kustomizations: BTreeSet<PathBuf>,
    pub charts: BTreeSet<PathBuf>,
    /// Those of Flux and Argo CD.
    pub objects: Vec<Located>,
    /// Whether a webhook or a policy may give Flux's Kustomizations variables that they do not ask for.
    pub injects_variables: bool,
    sources: Directory,
    data: OnceLock<Directory>,
    has_variables: OnceLock<bool>,
}

const GROUPS: [&str; 2] = ["fluxcd.io/v", "argoproj.io/v"];
const INJECTING_KINDS: [&str; 4] =
    ["ClusterPolicy", "MutatingAdmissionPolicy", "MutatingPolicy", "Policy"];
const INJECTING_RELEASE: &str = "kustomize-mutating-webhook";

impl Survey {
    /// `files` are in the repository, each with its input if that may have its text at hand.
    pub fn of(repository: Arc<Repository>, files: Vec<(PathBuf, Option<&Input>)>) -> Self {
        let finders =
            [GROUPS.as_slice(), &["postBuild"]].concat().into_iter().map(memmem::Finder::new);
        let finders = Vec::from_iter(finders);
        let is_of_interest =
            |text: &str| finders.iter().any(|it| it.find(text.as_bytes()).is_some());
        let folders = BTreeSet::from_iter(files.iter().filter_map(|(path, _)| path.parent()));
        let with = |names: &[&str]| -> BTreeSet<PathBuf> {
            let own =
                files.iter().filter(|(path, _)| names.iter().any(|name| path.ends_with(name)));
            own.filter_map(|(path, _)| path.parent().map(Into::into)).collect()
        };
        let (charts, mut kustomizations) = (with(&["Chart.yaml"]), with(&KUSTOMIZATIONS));
        kustomizations.extend(
            folders.into_iter().filter(|it| it.join("Kustomization").is_file()).map(Into::into),
        );
        let is_template = |path: &Path| {
            path.ancestors().any(|it| {
                it.ends_with("templates") && it.parent().is_some_and(|it| charts.contains(it))
            })
        };
        kustomizations.retain(|folder| !is_template(folder));
        let files = Vec::from_iter(files.into_iter().filter(|(path, _)| !is_template(path)));
        let found = files.par_iter().filter(|(path, input)| holds(path, *input, &is_of_interest));
        let mut objects = objects_in(&repository, found.map(|(path, _)| path).collect());
        let injects_variables = objects.iter().any(|Located { file, head, .. }| {
            INJECTING_KINDS.contains(&&*head.kind)
                && file.document_at(head.start).contains("postBuild")
                || head.kind == "HelmRelease" && head.name == INJECTING_RELEASE
        });
        objects.retain(|it| GROUPS.iter().any(|group| it.head.api_version.contains(group)));
        let mut sources = Directory::default();
        objects.iter().for_each(|object| sources.add(object.clone()));
        let (files, data) = (files.into_iter().map(|(path, _)| path).collect(), OnceLock::new());
        Self {
            repository,
            files,
            kustomizations,
            charts,
            objects,
            injects_variables,
            sources,
            data,
            has_variables: OnceLock::new(),
        }
    }

    /// Whether Flux substitutes anywhere, and so may in a kustomization that nothing deploys yet.
    pub fn has_variables(&self) -> bool {
        *self.has_variables.get_or_init(|| {
            let mut own = self.objects.iter().filter(|it| it.head.kind == "Kustomization");
            own.any(|it| it.file.document_at(it.head.start).contains("postBuild:"))
        })
    }

    /// The one that is written nearest to `tree`, unless those that are as near disagree.
    pub fn find(&self, tree: &Path, kind: &str, namespace: &str, name: &str) -> Option<Part> {
        let all = if matches!(kind, "ConfigMap" | "Secret") { self.data() } else { &self.sources };
        let mut all = all.named(kind, namespace, name);
        let nearest = all.iter().map(|it| nearness(tree, &it.path)).max()?;
        all.retain(|it| nearness(tree, &it.path) == nearest);
        let contents =
            |it: &Located| ["spec", "data", "stringData"].map(|key| it.object().get(key).to_json());
        let (first, others) = all.split_first()?;
        others.iter().all(|other| contents(other) == contents(first)).then(|| first.object())
    }

    fn data(&self) -> &Directory {
        // On this thread alone, since the others may be waiting for it.
        self.data.get_or_init(|| {
            let mut data = Directory::default();
            let has_any = |text: &str| text.contains("ConfigMap") || text.contains("Secret");
            for path in self.files.iter().filter(|path| holds(path, None, &has_any)) {
                let file = self.repository.file(path);
                file.iter()
                    .flat_map(|file| Located::all_in(path, file))
                    .for_each(|it| data.add(it));
            }
            data
        })
    }
}

/// Whether the test holds of a file's text. One that is larger than any that people write is passed over.
pub(super) fn holds(path: &Path, input: Option<&Input>, test: &dyn Fn(&str) -> bool) -> bool {
    const LARGEST_SEARCHED: usize = 8 << 20;
    match input.and_then(Input::cached_text) {
        Some(text) => test(text),
        None => read_regular(path, LARGEST_SEARCHED).is_ok_and(|bytes| test(&decode(&bytes))),
    }
}

fn objects_in(repository: &Repository, paths: Vec<&PathBuf>) -> Vec<Located> {
    let of_file = |path: &PathBuf| {
        let file = repository.file(path);
        Vec::from_iter(file.iter().flat_map(|file| Located::all_in(path, file)))
    };
    paths.into_par_iter().flat_map_iter(of_file).collect()
}
