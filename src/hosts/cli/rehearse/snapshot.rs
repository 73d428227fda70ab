//! Reads a snapshot piece by piece, on every core, and keeps none of its text.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use rayon::prelude::*;

use crate::hosts::cli::about;
use crate::hosts::cli::input::{self, Input, Pieces};
use crate::project::apply::drop_nulls;
use crate::project::manifest::split::Piece;
use crate::rehearse::Stored;
use crate::server::Settings;

/// Calls `each` with the objects in their order. A snapshot that is broken anywhere is an error,
/// since what is missing from it would change the answers.
pub(super) fn read(
    path: &Path,
    settings: &Settings,
    each: &mut dyn FnMut(Stored),
) -> io::Result<()> {
    let mut is_blank = true;
    let files = match path {
        _ if path.as_os_str() == "-" => vec![Input::in_memory("stdin".into(), Vec::new())],
        _ if path.is_dir() => input::all_files(path)?,
        _ => vec![Input::file(path.into(), false)],
    };
    for mut file in files {
        file.skips_others = path.is_dir();
        let mut pieces = match file.is_stdin() {
            true => Pieces::of_snapshot(&file.path, Box::new(io::stdin())),
            false => {
                let opened = file.open().map_err(|error| about(&file.path, error))?;
                Pieces::of_snapshot(&file.path, Box::new(opened))
            }
        };
        while let Some(batch) = pieces.next_batch() {
            is_blank &= batch.iter().flatten().all(|piece| piece.text.trim().is_empty());
            let read = batch.into_par_iter().map(|piece| objects(&file, piece?, settings));
            for objects in read.collect::<Vec<_>>() {
                objects?.into_iter().for_each(&mut *each);
            }
        }
    }
    match is_blank {
        // A command that failed leaves it so.
        true => Err(about(path, "is empty; for an empty cluster, leave out --state")),
        false => Ok(()),
    }
}

fn objects(file: &Input, piece: Cow<Piece>, settings: &Settings) -> io::Result<Vec<Stored>> {
    let mut objects = Vec::new();
    let reading = file.source(&piece).each_object(&mut |object, _| {
        drop_nulls(&object);
        objects.push(Stored::new(settings, object).map_err(|error| about(&file.path, error)));
    });
    objects.extend(reading.problem.map(|problem| Err(about(&file.path, problem))));
    objects.into_iter().collect()
}
