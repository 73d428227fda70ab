//! The inputs as the sources of a project.

use std::io;
use std::sync::Arc;

use super::Input;
use super::parallel::map_in_order;
use crate::hosts::cli::about;
use crate::project::manifest::split::Lists;
use crate::project::{EachSource, Notes, Project, Source, State};
use crate::server::Settings;

pub(in crate::hosts::cli) fn project<'a>(
    settings: &'a Settings,
    inputs: &'a [Input],
) -> Project<'a> {
    Project::reading(settings, each_source(inputs, Lists::Whole))
}

/// A file that cannot be read is reported when its turn comes.
pub(in crate::hosts::cli) fn with_index<'a>(project: Project<'a>, inputs: &[Input]) -> Project<'a> {
    let namespace = project.namespace();
    let notes = notes(inputs, Lists::Whole, &|source| Notes::of_manifest(source, namespace));
    project.with_notes(notes.into_iter().flat_map(|(_, notes)| notes).collect())
}

/// An export that is broken anywhere is an error, since what it lacks counts as absent.
pub(in crate::hosts::cli) fn state(inputs: &[Input]) -> io::Result<State<'_>> {
    let mut all = Vec::new();
    for (input, notes) in notes(inputs, Lists::Split, &Notes::of_export) {
        let mut notes = notes?;
        notes.reading.problem.take().map_or(Ok(()), |problem| Err(about(&input.path, problem)))?;
        all.push(notes);
    }
    if !all.iter().any(|notes| notes.reading.tells_of_objects) {
        return Err(io::Error::other("--state holds no objects; without an export, leave it out"));
    }
    Ok(State::new(all, each_source(inputs, Lists::Split)))
}

fn manifests(inputs: &[Input]) -> impl Iterator<Item = &Input> {
    inputs.iter().filter(|input| input.non_manifest.is_none())
}

fn each_source(inputs: &[Input], lists: Lists) -> Arc<EachSource<'_>> {
    Arc::new(move |visit| {
        for input in manifests(inputs) {
            input.split(lists).flatten().for_each(|piece| visit(input.source(&piece)));
        }
    })
}

/// Of each piece, in order, on every core.
fn notes<'i>(
    inputs: &'i [Input],
    lists: Lists,
    read: &(dyn Fn(Source) -> Notes + Sync),
) -> Vec<(&'i Input, io::Result<Notes>)> {
    let of_input = |input: &'i Input| {
        let mut pieces = input.split(lists);
        let batches = std::iter::from_fn(|| pieces.next_batch());
        let notes =
            batches.flat_map(|it| map_in_order(it, |piece| Ok(read(input.source(&*piece?)))));
        notes.map(|notes| (input, notes)).collect::<Vec<_>>()
    };
    map_in_order(manifests(inputs).collect(), of_input).into_iter().flatten().collect()
}
