//! What a repository deploys that nothing else in it takes in.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::helm::{Chart, ChartSource, Release};
use super::kustomize::{Overlay, kustomization_in};
use super::obstacle::Obstacle;
use super::repository::Repository;
use super::scene::{Scene, declares_units};
use super::survey::Located;
use super::unit::{Build, Unit};
use crate::project::rendered::{File, Part, Spot};

/// As Helm's own.
const RELEASE_NAME: &str = "release-name";

/// A kustomization, a chart, or an object of Flux or Argo CD, as it is written.
pub(super) struct Candidate {
    pub file: PathBuf,
    pub declarer: Option<Located>,
    pub units: Vec<Unit>,
    /// The files that its units take in.
    reach: HashSet<PathBuf>,
}

/// What charts get that nothing in the repository installs.
pub(super) struct ChartDefaults {
    pub namespace: String,
    /// Each with its path from the root if it is in the repository, where a commit has its own.
    pub values: Vec<(Option<PathBuf>, Arc<File>)>,
}

impl Candidate {
    fn new(file: PathBuf, declarer: Option<Located>, units: Vec<Unit>) -> Self {
        let reach = units.iter().flat_map(Unit::files).map(|(path, _)| path.clone()).collect();
        Self { file, declarer, units, reach }
    }

    /// The folder of a cluster, where `flux bootstrap` keeps its own objects in one below.
    pub fn tree_of(file: &Path) -> &Path {
        let folder = file.parent().unwrap_or(file);
        folder.parent().filter(|_| folder.ends_with("flux-system")).unwrap_or(folder)
    }

    pub fn declarers(scene: Scene) -> Vec<Self> {
        let declarers = scene
            .survey
            .objects
            .par_iter()
            .filter(|it| declares_units(&it.head.api_version, &it.head.kind));
        let candidate = |it: &Located| {
            let units =
                Scene { tree: Self::tree_of(&it.path), programs: None, ..scene }.units_of(it);
            Self::new(it.path.clone(), Some(it.clone()), units)
        };
        declarers.map(candidate).collect()
    }

    pub fn all(scene: Scene, defaults: &ChartDefaults) -> Vec<Self> {
        let (survey, repository) = (scene.survey, &scene.survey.repository);
        let overlays = survey.kustomizations.par_iter().filter_map(|folder| {
            let path = kustomization_in(folder)?;
            let home = start_of(repository, &path);
            let overlay =
                Build::Kustomize(Box::new(Overlay::read(repository, folder, scene.may_fetch())));
            let name = format!("the kustomization {}", repository.shown(folder).display());
            let unit = Unit::new(name, Self::tree_of(&path), home.clone(), Ok(overlay));
            let unit = Unit { place: folder.join("(kustomization)"), ..unit };
            is_root(&home.file.first_root()).then(|| Self::new(path, None, vec![unit]))
        });
        let charts = survey.charts.par_iter().filter_map(|folder| {
            Some(Self::new(
                folder.join("Chart.yaml"),
                None,
                vec![chart_unit(repository, folder, None, defaults)?],
            ))
        });
        let mut all = Self::declarers(scene);
        all.par_extend(overlays.chain(charts));
        all
    }
}

/// Not so a component, or one of Flux's Kustomizations in a file of that name.
fn is_root(kustomization: &Part) -> bool {
    kustomization.text_at("kind") != "Component"
        && !kustomization.text_at("apiVersion").contains("fluxcd.io")
}

fn start_of(repository: &Repository, path: &Path) -> Spot {
    let file = repository.file(path);
    Spot::line_from(
        &file.unwrap_or_else(|_| File::new(Some(repository.shown(path)), String::new(), None)),
        0,
    )
}

/// None for a library.
fn chart_unit(
    repository: &Repository,
    folder: &Path,
    test: Option<&Path>,
    defaults: &ChartDefaults,
) -> Option<Unit> {
    let description = start_of(repository, &folder.join("Chart.yaml"));
    let build = Chart::read(repository, folder).and_then(|chart| {
        let mut release =
            Release::new(ChartSource::Local(chart), RELEASE_NAME, &defaults.namespace);
        for (inner, file) in &defaults.values {
            match inner.as_ref().map(|inner| repository.root.join(inner)).filter(|it| it.is_file())
            {
                Some(path) => release.add_values_file(repository, &path)?,
                None => release.add_values(file)?,
            }
        }
        test.map_or(Ok(()), |test| release.add_values_file(repository, test))?;
        release.has_only_defaults = release.values.is_empty() && test.is_none();
        Ok(Build::Helm(Box::new(release)))
    });
    let with =
        test.map(|test| format!(" with {}", repository.shown(test).display())).unwrap_or_default();
    let name = format!("the chart {}{with}", repository.shown(folder).display());
    let is_library = description.file.first_root().text_at("type") == "library";
    let home = test.map_or(description, |test| start_of(repository, test));
    (!is_library).then(|| Unit::new(name, folder, home, build))
}

/// Each chart with each of its `ci/*-values.yaml`, as chart-testing installs it, and that file.
pub(super) fn chart_tests(scene: Scene, defaults: &ChartDefaults) -> Vec<(Unit, PathBuf)> {
    let (charts, repository) = (&scene.survey.charts, &scene.survey.repository);
    let is_subchart = |folder: &Path| {
        folder.parent().is_some_and(|it| {
            it.ends_with("charts") && it.parent().is_some_and(|it| charts.contains(it))
        })
    };
    let tests = charts.iter().filter(|folder| !is_subchart(folder)).flat_map(|folder| {
        let is_test = &mut |path: &Path, is_folder: bool| {
            !is_folder && path.to_string_lossy().ends_with("-values.yaml")
        };
        let tests = repository.resolve(folder, "ci").and_then(|ci| repository.walk(&ci, is_test));
        tests.into_iter().flatten().map(move |test| (folder, test))
    });
    let tests = Vec::from_iter(tests).into_par_iter();
    tests
        .filter_map(|(folder, test)| {
            Some((chart_unit(repository, folder, Some(&test), defaults)?, test))
        })
        .collect()
}

/// Takes out those that no other takes in. Of two that take each other in, Flux's or Argo CD's comes first.
pub(super) fn take_roots(
    waiting: &mut Vec<Candidate>,
    is_first: &dyn Fn(&Candidate) -> bool,
) -> Vec<Candidate> {
    let takers = takers(waiting);
    let is_root = |own: &Candidate| {
        let mut others =
            takers.get(&own.file).into_iter().flatten().filter(|it| !std::ptr::eq(**it, own));
        others.all(|other| own.reach.contains(&other.file) && own.declarer.is_some())
    };
    let mut ranks =
        Vec::from_iter(waiting.iter().map(|it| (is_root(it), is_root(it) && is_first(it))));
    // In a longer circle, any may start.
    if let (None, Some(first)) = (ranks.iter().find(|rank| rank.0).copied(), ranks.first_mut()) {
        *first = (true, true);
    }
    let (best, mut ranks) = (ranks.iter().max().copied(), ranks.into_iter());
    waiting.extract_if(.., |_| ranks.next() == best).collect()
}

fn takers(all: &[Candidate]) -> HashMap<&PathBuf, Vec<&Candidate>> {
    let mut takers: HashMap<_, Vec<_>> = all.iter().map(|it| (&it.file, Vec::new())).collect();
    for candidate in all {
        for file in &candidate.reach {
            takers.get_mut(file).into_iter().for_each(|own| own.push(candidate));
        }
    }
    takers
}

/// A kustomization or chart that Flux or Argo CD would deploy, had their own object been rendered.
pub(super) fn not_reached(unit: Unit) -> Unit {
    let obstacle =
        Obstacle::unknown("the object of Flux or Argo CD that deploys it was not rendered");
    Unit { outputs: Some(Err(obstacle)), ..unit }
}

/// The files that the objects of Flux and Argo CD would take in.
pub(super) fn reach_of_declarers(all: &[Candidate]) -> HashSet<PathBuf> {
    all.iter().filter(|it| it.declarer.is_some()).flat_map(|it| it.reach.iter().cloned()).collect()
}
