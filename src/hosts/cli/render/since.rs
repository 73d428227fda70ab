//! `--since` with `--render`: the units of a commit, of which those that a change touches are built.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use rayon::prelude::*;
use tempfile::TempDir;

use super::repository::joined;
use super::survey::Survey;
use super::unit::{Scope, Unit};
use super::workspace::{Workspace, could_run, taken_by};
use crate::hosts::cli::earlier::{self, Commit};
use crate::hosts::cli::tell;
use crate::model::Key;
use crate::project::rendered::File;
use crate::project::{Earlier, Source};

pub(super) struct Before {
    revision: String,
    survey: Survey,
    units: Vec<Unit>,
    /// The fingerprint of each unit, by its place from the root.
    fingerprints: HashMap<PathBuf, u64>,
    today: PathBuf,
    _copy: TempDir,
}

impl Before {
    pub fn read(workspace: &Workspace, revision: &str) -> io::Result<Self> {
        let (today, copy) = (&workspace.survey.repository, workspace.programs.folder()?);
        let commit = Commit::holding(&today.root, revision)?;
        commit.write_to(copy.path())?;
        // Today's root may be that of a submodule.
        let root = copy.path().join(today.root.strip_prefix(&commit.root).unwrap_or("".as_ref()));
        fs::create_dir_all(&root)?;
        let repository = today.copied_to(&root)?;
        let excludes = workspace.request.input.exclusion()?;
        let files = workspace.request.input.files_below(&repository.root)?.into_iter();
        let files = files.filter(|path| !excludes(&today.root.join(repository.inner(path))));
        let files = files.map(|path| (path, None)).collect();
        let survey = Survey::of(Arc::new(repository), files);
        let units = workspace.planning(&survey, |planner| planner.plan());
        let print = |unit: &Unit| (survey.repository.inner(&unit.place).into(), unit.fingerprint());
        let fingerprints = units.par_iter().map(print).collect();
        Ok(Self {
            revision: revision.into(),
            survey,
            units,
            fingerprints,
            today: today.root.clone(),
            _copy: copy,
        })
    }

    /// What was rendered, by its place.
    pub fn outputs(&self) -> HashMap<PathBuf, Arc<File>> {
        let outputs =
            self.units.iter().flat_map(|unit| unit.rendered().iter().map(move |it| (unit, it)));
        outputs
            .map(|(unit, it)| (self.survey.repository.shown(&unit.place_of(it)), it.file.clone()))
            .collect()
    }

    /// Leaves out the units that are as they were, and says how many.
    pub fn narrow(&self, units: &mut [Unit]) -> usize {
        let is_untouched = |unit: &&mut Unit| {
            let place = unit.place.strip_prefix(&self.today).unwrap_or(&unit.place);
            unit.scope != Scope::Nothing
                && self.fingerprints.get(place) == Some(&unit.fingerprint())
        };
        units.par_iter_mut().filter(is_untouched).map(|unit| unit.scope = Scope::Nothing).count()
    }

    pub fn earlier(&mut self, workspace: &Workspace, today: &[Unit]) -> io::Result<Earlier> {
        let (old, new, namespace) =
            (&self.survey.repository, &workspace.survey.repository, workspace.request.namespace);
        let later: HashMap<&Path, &Unit> =
            today.iter().map(|unit| (new.inner(&unit.place), unit)).collect();
        let successor = |unit: &Unit| later.get(old.inner(&unit.place)).copied();
        let is_due = |unit: &Unit| {
            successor(unit).map_or(unit.scope != Scope::Nothing, |it| it.outputs.is_some())
        };
        self.units
            .par_iter_mut()
            .filter(|it| is_due(it))
            .for_each(|it| it.render(&workspace.programs));
        could_run(&self.units)?;

        let here = fs::canonicalize(".")?;
        let from_root = |path: &PathBuf| new.root.join(old.inner(path));
        let taken: HashSet<PathBuf> = taken_by(&self.units).into_iter().map(from_root).collect();
        let is_plain = |path: &Path| !taken.contains(&joined(&here, path));
        let mut earlier = earlier::from_git_where(
            &self.revision,
            &workspace.request.input.paths,
            namespace,
            &is_plain,
        )?;
        for unit in self.units.iter().filter(|unit| is_due(unit)) {
            let successor = successor(unit);
            if unit.has_failed() && successor.is_some_and(|it| !it.has_failed()) {
                tell(format_args!(
                    "{} could not be built at {}, so its objects are judged as new",
                    unit.name, self.revision
                ));
            }
            for output in unit.rendered() {
                let place = old.shown(&unit.place_of(output));
                let is_expected =
                    successor.is_none_or(|it| !it.has_failed() && it.scope != Scope::Nothing);
                earlier.add_from(Source::new(&place, &output.file.text), is_expected);
            }
        }

        // An object in a new overlay is a copy, and no later form, of the one that another still has.
        let mut holders: HashMap<PathBuf, Option<HashSet<Key>>> = HashMap::new();
        for unit in today.iter().filter(|unit| unit.outputs.is_some()) {
            let mut keys = HashSet::new();
            for output in unit.rendered() {
                let source = Source::new(&unit.place, &output.file.text);
                source.each_object(&mut |object, _| _ = keys.insert(Key::of(&object, namespace)));
            }
            let places = unit.rendered().iter().map(|output| workspace.place_of(unit, output));
            let keys = (!unit.has_failed()).then_some(keys);
            holders
                .extend(places.chain([new.shown(&unit.place)]).map(|place| (place, keys.clone())));
        }
        let taken: HashSet<PathBuf> = taken_by(today).into_iter().cloned().collect();
        let of_files = earlier.stayed.take();
        earlier.stayed = Some(Box::new(move |path, key| match holders.get(path) {
            Some(keys) => keys.as_ref().is_none_or(|keys| keys.contains(key)),
            None => {
                !taken.contains(&joined(&here, path))
                    && of_files.as_ref().is_some_and(|it| it(path, key))
            }
        }));
        Ok(earlier)
    }
}
