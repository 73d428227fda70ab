//! Every unit of a repository. Those that may declare others are rendered on the way.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::flux;
use super::obstacle::Obstacle;
use super::programs::Programs;
use super::roots::{self, Candidate, ChartDefaults};
use super::scene::{Scene, declares_units};
use super::survey::{Directory, Located, Survey};
use super::unit::{Build, Scope, Unit};
use crate::project::rendered::Part;

const MOST_UNITS: usize = 20_000;
/// Of what units are made from.
const KINDS_LOOKED_UP: [&str; 7] = [
    "Bucket",
    "ConfigMap",
    "GitRepository",
    "HelmChart",
    "HelmRepository",
    "OCIRepository",
    "Secret",
];

pub(super) struct Planner<'a> {
    pub survey: &'a Survey,
    pub programs: &'a Programs,
    pub remotes: &'a [String],
    pub defaults: &'a ChartDefaults,
    /// Whether the user has named a file, or a folder that holds it.
    pub is_named: &'a (dyn Fn(&Path) -> bool + Sync),
    pub is_excluded: &'a (dyn Fn(&Path) -> bool + Sync),
    /// Whether a unit with this place and this folder is of the environment that is being checked.
    pub is_own: &'a (dyn Fn([&Path; 2]) -> bool + Sync),
}

#[derive(Default)]
struct Progress {
    units: Vec<Unit>,
    rendered: Directory,
    /// The places of the units, each of which is rendered once.
    seen: HashSet<PathBuf>,
}

/// A unit, and whether the user has asked for all that it declares.
type Step = (Unit, bool);

impl Planner<'_> {
    pub fn plan(&self) -> Vec<Unit> {
        let (mut progress, nothing) = (Progress::default(), Directory::default());
        let scene = self.scene(&nothing, &self.survey.repository.root);
        let mut waiting = Candidate::all(scene, self.defaults);
        let declared = roots::reach_of_declarers(&waiting);
        let declares = |it: &Candidate| {
            it.declarer.is_some() || it.units.iter().any(|it| self.may_declare(it))
        };
        let mut given_up = HashSet::new();
        while !waiting.is_empty() {
            let (done, mut wave) = (progress.units.len(), Vec::new());
            for Candidate { file, declarer, units, .. } in
                roots::take_roots(&mut waiting, &declares)
            {
                let units = match declarer {
                    Some(it) => {
                        self.scene(&progress.rendered, Candidate::tree_of(&file)).units_of(&it)
                    }
                    None if declared.contains(&file) => {
                        units.into_iter().map(roots::not_reached).collect()
                    }
                    None => {
                        let is_provisional = given_up.contains(&file);
                        units.into_iter().map(|unit| Unit { is_provisional, ..unit }).collect()
                    }
                };
                wave.extend(units.into_iter().map(|unit| (unit, (self.is_named)(&file))));
            }
            self.follow(wave, &mut progress);
            let mut taken = HashSet::new();
            for unit in progress.units.iter().skip(done) {
                let files = unit.files().into_iter().map(|(path, _)| path);
                if unit.is_given_up() {
                    given_up.extend(files.cloned())
                } else {
                    taken.extend(files)
                }
            }
            // What a parent would have patched must not be followed as it is written.
            waiting.retain(|it| {
                !taken.contains(&it.file) && (it.declarer.is_none() || !given_up.contains(&it.file))
            });
        }
        let tests = roots::chart_tests(scene, self.defaults);
        self.follow(
            tests.into_iter().map(|(unit, file)| (unit, (self.is_named)(&file))).collect(),
            &mut progress,
        );
        progress.units
    }

    fn scene<'s>(&'s self, rendered: &'s Directory, tree: &'s Path) -> Scene<'s> {
        Scene {
            survey: self.survey,
            remotes: self.remotes,
            rendered,
            tree,
            programs: Some(self.programs),
        }
    }

    /// A HelmRelease matters only if its chart can be had.
    fn may_declare(&self, unit: &Unit) -> bool {
        let has_charts = self.programs.may_fetch || !self.survey.charts.is_empty();
        unit.mentions("kustomize.toolkit.fluxcd.io/v")
            || has_charts && unit.mentions("helm.toolkit.fluxcd.io/v")
            || unit.mentions("argoproj.io/v") && unit.mentions("kind: Application")
    }

    /// Through all that the units declare, level by level.
    fn follow(&self, mut wave: Vec<Step>, progress: &mut Progress) {
        while !wave.is_empty() {
            wave.retain(|(unit, _)| progress.seen.insert(unit.place.clone()));
            for (unit, is_asked_for) in &mut wave {
                unit.scope = self.scope(unit, *is_asked_for);
                if progress.seen.len() > MOST_UNITS {
                    unit.outputs = Some(Err(Obstacle::unknown(format!(
                        "it is past the limit of {MOST_UNITS} units"
                    ))));
                }
            }
            self.render(&mut wave, progress);
            let children = wave
                .par_iter()
                .map(|(unit, is_asked_for)| self.children(unit, *is_asked_for, progress));
            let (children, mut next): (Vec<Vec<Step>>, _) = (children.collect(), Vec::new());
            for ((unit, _), mut children) in wave.into_iter().zip(children) {
                // What deploys itself may patch itself, and is then built as it has become.
                if let Some(at) = children.iter().position(|(child, _)| supersedes(child, &unit)) {
                    progress.seen.remove(&unit.place);
                    next.push(children.swap_remove(at));
                } else {
                    next.extend(children);
                    progress.units.push(unit);
                }
            }
            wave = next;
        }
    }

    fn scope(&self, unit: &Unit, is_asked_for: bool) -> Scope {
        let files = unit.files();
        let is_excluded = match &unit.build {
            Ok(Build::Kustomize(overlay)) => (self.is_excluded)(&overlay.folder),
            _ => !files.is_empty() && files.iter().all(|(path, _)| (self.is_excluded)(path)),
        };
        let folder = match &unit.build {
            Ok(Build::Kustomize(overlay)) => &overlay.folder,
            _ => &unit.place,
        };
        match files.iter().filter(|(path, _)| (self.is_named)(path)).count() {
            _ if is_excluded || !(self.is_own)([&unit.place, folder]) => Scope::Nothing,
            _ if is_asked_for => Scope::Whole,
            0 => Scope::Nothing,
            named if named < files.len() && unit.mentions("kustomize.toolkit.fluxcd.io/v") => {
                Scope::NamedFiles
            }
            _ => Scope::Whole,
        }
    }

    /// Those that take no variables from others come first, since they may make the ConfigMaps.
    fn render(&self, wave: &mut [Step], progress: &mut Progress) {
        let sources = wave.iter().flat_map(|(unit, _)| flux::variable_sources(unit));
        let sources =
            sources.filter(|it| it.text_at("kind") == "ConfigMap").map(|it| it.text_at("name"));
        let wanted: HashSet<String> = sources.collect();
        for takes_variables in [false, true] {
            let is_due = |unit: &Unit| flux::variable_sources(unit).is_empty() != takes_variables;
            let rendered = &progress.rendered;
            wave.par_iter_mut().map(|(unit, _)| unit).filter(|unit| is_due(unit)).for_each(
                |unit| {
                    unit.variables = flux::variables(&self.scene(rendered, &unit.tree), unit);
                    let may_be_given_up = unit.scope != Scope::Nothing
                    && matches!(&unit.build, Ok(Build::Kustomize(it)) if it.obstacle.is_some() || !it.left_out.is_empty());
                if may_be_given_up || self.may_declare(unit) || wanted.iter().any(|name| unit.mentions(name)) {
                        unit.render(self.programs);
                    }
                },
            );
            for (unit, _) in wave.iter().filter(|(unit, _)| is_due(unit)) {
                let objects =
                    unit.rendered().iter().flat_map(|it| Located::all_in(&unit.tree, &it.file));
                objects
                    .filter(|it| KINDS_LOOKED_UP.contains(&&*it.head.kind))
                    .for_each(|it| progress.rendered.add(it));
            }
        }
    }

    fn children(&self, unit: &Unit, is_asked_for: bool, progress: &Progress) -> Vec<Step> {
        let scene = self.scene(&progress.rendered, &unit.tree);
        let objects =
            unit.rendered().iter().take(1).flat_map(|it| Located::all_in(&unit.tree, &it.file));
        let declarers = Vec::from_iter(
            objects.filter(|it| declares_units(&it.head.api_version, &it.head.kind)),
        );
        let named: HashSet<_> = unit
            .files()
            .into_iter()
            .filter(|(path, _)| (self.is_named)(path))
            .filter_map(|(_, it)| it.path.as_ref())
            .collect();
        let steps = declarers.par_iter().flat_map_iter(|declarer| {
            let is_asked_for =
                is_asked_for || declarer.written_in().is_some_and(|path| named.contains(&path));
            scene.units_of(declarer).into_iter().map(move |child| (child, is_asked_for))
        });
        steps.collect()
    }

    /// For the units that were rendered late, whose HelmReleases can only be remote.
    pub fn remote_children(&self, units: &[Unit]) -> Vec<Unit> {
        let mut progress = Progress::default();
        for unit in units {
            let objects =
                unit.rendered().iter().flat_map(|it| Located::all_in(&unit.tree, &it.file));
            objects
                .filter(|it| KINDS_LOOKED_UP.contains(&&*it.head.kind))
                .for_each(|it| progress.rendered.add(it));
        }
        progress.seen = units.iter().map(|unit| unit.place.clone()).collect();
        let late =
            units.par_iter().filter(|unit| unit.scope != Scope::Nothing && !self.may_declare(unit));
        let steps: Vec<Step> = late
            .flat_map_iter(|unit| self.children(unit, unit.scope == Scope::Whole, &progress))
            .collect();
        self.follow(steps, &mut progress);
        progress.units
    }
}

fn supersedes(child: &Unit, parent: &Unit) -> bool {
    let both = child.declarer.as_ref().zip(parent.declarer.as_ref());
    both.is_some_and(|(new, old): (&Part, &Part)| {
        old.file.origins.is_none()
            && ["kind", "metadata.name"].iter().all(|key| new.text_at(key) == old.text_at(key))
            && parent.files().iter().any(|(_, file)| std::sync::Arc::ptr_eq(file, &old.file))
            && (child.place != parent.place
                || new.get("spec").to_json() != old.get("spec").to_json())
    })
}
