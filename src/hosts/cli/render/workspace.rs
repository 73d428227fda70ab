//! One run's repository and programs, and which of its files the user has named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use rayon::prelude::*;

use super::Request;
use super::obstacle::Cause;
use super::plan::Planner;
use super::programs::{Programs, run};
use super::repository::Repository;
use super::roots::ChartDefaults;
use super::survey::Survey;
use super::unit::{Build, Output, Scope, Unit};
use crate::hosts::cli::about;
use crate::hosts::cli::input::{Input, InputFlags, decode, read_named, shown};
use crate::model::document::limits::LARGEST_OBJECT;
use crate::project::rendered::File;
use crate::project::{Apply, Rendering, Source};
use crate::server::Settings;

pub(super) struct Workspace<'a> {
    pub request: Request<'a>,
    pub survey: Survey,
    pub programs: Programs,
    remotes: Vec<String>,
    defaults: ChartDefaults,
    /// The paths on the command line, from the root.
    named: Vec<PathBuf>,
    excludes: Box<dyn Fn(&Path) -> bool + Sync + 'a>,
}

/// Where an input is, with the links to its folder followed.
pub(super) fn located(input: &Input) -> Option<PathBuf> {
    let folder =
        input.path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(".".as_ref());
    Some(fs::canonicalize(folder).ok()?.join(input.path.file_name()?))
        .filter(|_| input.is_on_disk())
}

/// The same, with one look-up for each folder.
fn all_located(inputs: &[Input]) -> impl Iterator<Item = Option<PathBuf>> {
    let folders =
        inputs.chunk_by(|one, other| one.is_on_disk() && one.path.parent() == other.path.parent());
    folders.flat_map(|files| {
        let first = files.first().and_then(located);
        let beside = move |input: &Input| {
            Some(first.as_ref()?.with_file_name(input.path.file_name()?))
                .filter(|_| input.is_on_disk())
        };
        files.iter().map(beside)
    })
}

/// Of the inputs, and with `is_wide` of the rest of their Git repository too.
pub(super) fn survey(flags: &InputFlags, inputs: &[Input], is_wide: bool) -> io::Result<Survey> {
    let repository = Repository::around(&flags.paths)?;
    let root = &repository.root;
    let own = inputs.iter().zip(all_located(inputs));
    let own = own.filter_map(|(input, path)| Some((path?, Some(input))));
    let mut files: Vec<_> = own.filter(|(path, _)| path.starts_with(root)).collect();
    let has_all =
        flags.paths.iter().any(|path| fs::canonicalize(path).is_ok_and(|path| path == *root));
    if is_wide && !has_all && repository.is_in_git() {
        let known = HashSet::<PathBuf>::from_iter(files.iter().map(|(path, _)| path.clone()));
        let others = flags.files_below(root)?.into_iter().filter(|path| !known.contains(path));
        files.extend(others.map(|path| (path, None)));
    }
    Ok(Survey::of(Arc::new(repository), files))
}

impl<'a> Workspace<'a> {
    pub fn open(request: Request<'a>, settings: &Settings, inputs: &[Input]) -> io::Result<Self> {
        let paths = &request.input.paths;
        if paths.is_empty() || paths.iter().all(|path| path == Path::new("-")) {
            return Err(io::Error::other("--render needs a folder, such as ."));
        }
        let mut clusters = Vec::from_iter(settings.targets.iter().map(|it| it.cluster.clone()));
        clusters.push(settings.cluster.clone());
        clusters.sort_by_key(|cluster| cluster.release);
        clusters.dedup_by_key(|cluster| cluster.release);
        let programs = Programs::new(request.flags.render_remote, clusters)?;
        let survey = survey(request.input, inputs, true)?;
        let repository = &survey.repository;
        let mut git = programs.command("git");
        git.current_dir(&repository.root).args(["remote", "--verbose"]);
        let listed =
            (repository.is_in_git() && !survey.objects.is_empty()).then(|| run(&mut git).ok());
        let listed = listed.flatten().unwrap_or_default();
        let remotes = listed
            .lines()
            .filter_map(|line| line.split_whitespace().nth(1).map(String::from))
            .collect();
        let values = request.flags.values.iter().map(|path| {
            let file = File::new(
                Some(shown(path).as_ref().into()),
                decode(&read_named(path, LARGEST_OBJECT)?).into(),
                None,
            );
            let problem = file.flaw().map(|flaw| about(path, &flaw.message));
            let inner = fs::canonicalize(path)
                .ok()
                .and_then(|it| Some(it.strip_prefix(&repository.root).ok()?.into()));
            problem.map_or(Ok((inner, file)), Err)
        });
        let defaults = ChartDefaults {
            namespace: request.namespace.into(),
            values: values.collect::<io::Result<_>>()?,
        };
        let named = paths.iter().filter_map(|path| fs::canonicalize(path).ok());
        let named = named.map(|path| repository.inner(&path).into()).collect();
        let excludes = Box::new(request.input.exclusion()?);
        Ok(Self { request, survey, programs, remotes, defaults, named, excludes })
    }

    /// `survey` is the workspace's own, or that of a commit.
    pub fn planning<T>(&self, survey: &Survey, work: impl FnOnce(Planner) -> T) -> T {
        let (repository, excludes) = (&survey.repository, &self.excludes);
        let is_excluded =
            &|path: &Path| excludes(&self.survey.repository.root.join(repository.inner(path)));
        let is_named = &|path: &Path| {
            self.named.iter().any(|it| repository.inner(path).starts_with(it)) && !is_excluded(path)
        };
        let is_own = &|paths: [&Path; 2]| {
            let today = paths.map(|path| self.survey.repository.root.join(repository.inner(path)));
            self.request.input.share.has(&today.each_ref().map(PathBuf::as_path))
        };
        let Self { programs, remotes, defaults, .. } = self;
        work(Planner { survey, programs, remotes, defaults, is_named, is_excluded, is_own })
    }

    pub fn plan(&self) -> Vec<Unit> {
        self.planning(&self.survey, |planner| planner.plan())
    }

    /// Renders those that are asked about. What `--complete` calls absent must be absent from all.
    pub fn finish(&self, units: &mut Vec<Unit>) -> io::Result<()> {
        let is_due = |unit: &&mut Unit| unit.scope != Scope::Nothing || self.request.is_complete;
        units.par_iter_mut().filter(is_due).for_each(|unit| unit.render(&self.programs));
        let mut late = self.planning(&self.survey, |planner| planner.remote_children(units));
        late.par_iter_mut().filter(is_due).for_each(|unit| unit.render(&self.programs));
        units.append(&mut late);
        could_run(units)
    }

    pub fn place_of(&self, unit: &Unit, output: &Output) -> PathBuf {
        self.survey.repository.shown(&unit.place_of(output))
    }

    pub fn rendering(&self, unit: &Unit, output: &Output) -> Rendering {
        let apply = match (unit.apply, self.request.apply, &unit.build) {
            (None, None, Ok(Build::Helm(_))) => Some(Apply::Helm4),
            (own, ..) => own,
        };
        Rendering { apply, options: unit.options, releases: output.releases }
    }

    pub fn exchange(&self, units: &[Unit], settings: &mut Settings, inputs: &mut Vec<Input>) {
        let taken = taken_by(units);
        let mut paths = Vec::from_iter(all_located(inputs)).into_iter();
        inputs.retain(|_| !paths.next().flatten().is_some_and(|path| taken.contains(&path)));
        let mut defined = HashSet::new();
        for unit in units {
            for output in unit.rendered() {
                let mut input =
                    Input::in_memory(self.place_of(unit, output), output.file.text.clone().into());
                input.rendering = Some(self.rendering(unit, output));
                inputs.push(input);
            }
            // A unit that is not rendered still defines its kinds for the others.
            let files = unit
                .files()
                .into_iter()
                .filter(|(path, _)| unit.outputs.is_none() && defined.insert(*path));
            for (path, file) in
                files.filter(|(_, file)| file.text.contains("CustomResourceDefinition"))
            {
                Source::new(path, &file.text).each_object(&mut |object, _| {
                    _ = object
                        .0
                        .root()
                        .child("spec")
                        .and_then(|it| it.child("names"))
                        .map(|_| settings.define(&object));
                });
            }
        }
    }
}

/// The files that are checked only as what they render to. Those of a failed unit are checked as they are.
pub(super) fn taken_by(units: &[Unit]) -> HashSet<&PathBuf> {
    let files = units.iter().flat_map(|unit| {
        let has_failed = unit.has_failed() && !matches!(unit.build, Ok(Build::Plugin(_)));
        let culprit =
            unit.obstacles().first().and_then(|it| it.spot.as_ref()).map(|it| it.file.clone());
        let is_reported = move |file: &Arc<File>| {
            culprit.as_ref().is_some_and(|it| Arc::ptr_eq(it, file) && file.flaw().is_some())
        };
        unit.files().into_iter().filter(move |(_, file)| !has_failed || is_reported(file))
    });
    files.map(|(path, _)| path).collect()
}

pub(super) fn could_run(units: &[Unit]) -> io::Result<()> {
    let fatal = units.iter().flat_map(Unit::obstacles).find(|it| it.cause == Cause::CouldNotRun);
    fatal.map_or(Ok(()), |obstacle| Err(io::Error::other(obstacle.message.clone())))
}
