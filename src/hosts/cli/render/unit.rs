//! One thing that is built and deployed as a whole: an overlay, a release, or a source of an application.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::helm::{ChartSource, Release};
use super::kustomize::Overlay;
use super::obstacle::{Attempt, Cause, Obstacle};
use super::programs::{Programs, digest};
use crate::model::cluster::Releases;
use crate::project::rendered::{
    File, Origins, Part, Recipe, Spot, Variables, as_sent, substitute_objects,
};
use crate::project::{Apply, ToolOptions};

pub(super) struct Unit {
    /// As findings name it.
    pub name: String,
    /// Where its output stands among the files, so that it meets the objects near it.
    pub place: PathBuf,
    /// The folder that stands for its cluster.
    pub tree: PathBuf,
    pub home: Spot,
    /// The object of Flux or Argo CD that asks for it.
    pub declarer: Option<Part>,
    pub build: Attempt<Build>,
    /// What had to be assumed to find its files, and so may be why it fails.
    pub doubt: Option<&'static str>,
    pub apply: Option<Apply>,
    pub options: ToolOptions,
    /// For the objects that name none.
    pub namespace: String,
    pub creates_namespace: bool,
    /// Set if Flux substitutes.
    pub variables: Option<Variables>,
    /// The names of the unknown values in its output.
    pub unknown: Vec<String>,
    pub scope: Scope,
    /// Whether it is a base that is built only because what uses it cannot be.
    pub is_provisional: bool,
    /// None until it is rendered.
    pub outputs: Option<Attempt<Vec<Output>>>,
}

pub(super) enum Build {
    Kustomize(Box<Overlay>),
    Helm(Box<Release>),
    /// Files that are sent as they are.
    Directory(Vec<(PathBuf, Arc<File>)>),
    /// Files that only a plugin can make sense of.
    Plugin(Vec<(PathBuf, Arc<File>)>),
}

/// How much of a unit the user has asked about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    Nothing,
    /// The objects that are written in the named files.
    NamedFiles,
    Whole,
}

/// What a program wrote.
pub(super) struct Built {
    pub text: String,
    pub recipe: Recipe,
    /// None if every release gets it.
    pub releases: Option<Releases>,
}

/// The same, as it is sent.
pub(super) struct Output {
    pub file: Arc<File>,
    pub releases: Option<Releases>,
}

impl Unit {
    pub fn new(name: String, tree: &Path, home: Spot, build: Attempt<Build>) -> Self {
        Self {
            place: tree.join(format!("({})", name.replace(['/', '\\', '.'], " "))),
            name,
            tree: tree.into(),
            home,
            declarer: None,
            build,
            doubt: None,
            apply: None,
            options: ToolOptions::default(),
            namespace: String::new(),
            creates_namespace: false,
            variables: None,
            unknown: Vec::new(),
            scope: Scope::Nothing,
            is_provisional: false,
            outputs: None,
        }
    }

    /// The files of the repository that it is made of.
    pub fn files(&self) -> Vec<(&PathBuf, &Arc<File>)> {
        match &self.build {
            Ok(Build::Kustomize(overlay)) => overlay.files.iter().collect(),
            Ok(Build::Directory(files) | Build::Plugin(files)) => {
                files.iter().map(|(path, file)| (path, file)).collect()
            }
            Ok(Build::Helm(release)) => {
                let own = match &release.chart {
                    ChartSource::Local(chart) => Some(chart.own_files()),
                    ChartSource::Remote(_) => None,
                };
                let all = own.into_iter().flatten().chain(&release.values_files);
                all.map(|(path, file)| (path, file)).collect()
            }
            Err(_) => Vec::new(),
        }
    }

    pub fn mentions(&self, text: &str) -> bool {
        let finder = memchr::memmem::Finder::new(text);
        self.files().iter().any(|(_, file)| finder.find(file.text.as_bytes()).is_some())
    }

    /// Equal on both sides of a change that does not touch it.
    pub fn fingerprint(&self) -> u64 {
        let build = match &self.build {
            Ok(Build::Kustomize(overlay)) => overlay.fingerprint(),
            Ok(Build::Helm(release)) => release.fingerprint(),
            Ok(Build::Directory(files) | Build::Plugin(files)) => {
                digest(Vec::from_iter(files.iter().map(|it| it.1.digest())))
            }
            Err(obstacle) => digest(&obstacle.message),
        };
        let variables = self.variables.as_ref().map(|it| (&it.set, it.is_partial));
        let spec = self.declarer.as_ref().map(|it| it.get("spec").to_json());
        digest((build, variables, spec, &self.namespace))
    }

    pub fn render(&mut self, programs: &Programs) {
        if self.outputs.is_none() {
            let outputs = self
                .run(programs)
                .and_then(|all| all.into_iter().map(|it| self.finish(it)).collect());
            self.outputs = Some(outputs.map_err(|obstacle| match self.doubt {
                Some(doubt) => obstacle.in_doubt(doubt),
                None => obstacle,
            }));
        }
    }

    fn run(&self, programs: &Programs) -> Attempt<Vec<Built>> {
        let (text, recipe) = match self.build.as_ref().map_err(Clone::clone)? {
            Build::Helm(release) => return release.build(programs, &self.home),
            Build::Plugin(_) => {
                return Err(Obstacle::unknown("it is built by a plugin, and those never run"));
            }
            Build::Kustomize(overlay) => (overlay.build(programs)?, overlay.recipe()),
            Build::Directory(files) => {
                let files = Vec::from_iter(files.iter().map(|(_, file)| file.clone()));
                let text = files.iter().flat_map(|file| [&file.text, "\n---\n"]).collect();
                (text, Recipe::manifests(files, Vec::new(), Vec::new()))
            }
        };
        Ok(vec![Built { text, recipe, releases: None }])
    }

    fn finish(&mut self, Built { mut text, recipe, releases }: Built) -> Attempt<Output> {
        let origins = Origins { home: self.home.clone(), recipe };
        if let Some(variables) = self.variables.as_ref().filter(|_| text.contains('$')) {
            let unchanged = File::new(None, text.clone(), None);
            text = match substitute_objects(&unchanged, variables, &mut self.unknown) {
                Ok(substituted) => substituted,
                Err((line, problem)) => {
                    let spot = Spot::of_object(&File::new(None, text, Some(origins)), line);
                    let message = format!(
                        "Flux cannot substitute the variables of this object: {problem}; write $${{ to keep one"
                    );
                    return Err(Obstacle::broken(message).at(spot));
                }
            };
        }
        Ok(Output {
            file: File::new(None, as_sent(text, &self.namespace), Some(origins)),
            releases,
        })
    }

    pub fn rendered(&self) -> &[Output] {
        self.outputs.as_ref().and_then(|all| all.as_deref().ok()).unwrap_or_default()
    }

    /// Whether it is a plain kustomization that needs what cannot be had here.
    pub fn is_given_up(&self) -> bool {
        let is_plain = self.declarer.is_none() && matches!(self.build, Ok(Build::Kustomize(_)));
        is_plain
            && matches!(&self.outputs, Some(Err(it)) if matches!(it.cause, Cause::Remote | Cause::Unknown))
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.outputs, Some(Err(_)))
    }

    /// Why it, or a part of it, gave no objects.
    pub fn obstacles(&self) -> Vec<&Obstacle> {
        match (&self.outputs, &self.build) {
            (Some(Err(obstacle)), _) => vec![obstacle],
            (Some(Ok(_)), Ok(Build::Kustomize(overlay))) => overlay.left_out.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Where one of its outputs stands among the files.
    pub fn place_of(&self, output: &Output) -> PathBuf {
        let mut place = self.place.clone().into_os_string();
        let oldest = output.releases.and_then(|releases| releases.iter().next());
        oldest.inspect(|oldest| place.push(format!(" from 1-{}", oldest.minor())));
        place.into()
    }
}
