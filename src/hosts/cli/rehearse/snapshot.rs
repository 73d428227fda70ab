//! Reads a snapshot piece by piece, on every core, and keeps none of its text.

use std::io::{self, Read};
use std::path::Path;

use rayon::prelude::*;

use super::pieces::{Cutter, Piece};
use crate::Settings;
use crate::apply::drop_nulls;
use crate::hosts::cli::about;
use crate::hosts::cli::input::{self, Input};
use crate::manifest::{self, Content};
use crate::rehearse::{Reader, Stored};

const READ_SIZE: usize = 1 << 20;

/// Calls `each` with the objects in their order. A snapshot that is broken anywhere is an error,
/// since what is missing from it would change the answers.
pub(super) fn read(
    path: &Path,
    settings: &Settings,
    each: &mut dyn FnMut(Stored),
) -> io::Result<()> {
    let (reader, mut is_empty) = (Reader::new(&settings.cluster), true);
    if path.as_os_str() == "-" {
        let read = read_stream(&mut io::stdin(), &reader, false, each);
        is_empty = read.map_err(|error| about(Path::new("stdin"), error))?;
    } else {
        let is_folder = path.is_dir();
        let named = || Ok(vec![Input::file(path.into(), false)]);
        for file in if is_folder { input::all_files(path) } else { named() }? {
            let read =
                file.open().and_then(|mut it| read_stream(&mut it, &reader, is_folder, each));
            is_empty &= read.map_err(|error| about(&file.path, error))?;
        }
    }
    match is_empty {
        true => Err(about(path, "is empty; for an empty cluster, leave out --state")),
        false => Ok(()),
    }
}

/// Returns whether the stream is blank, as a command that failed leaves it.
fn read_stream(
    stream: &mut dyn Read,
    reader: &Reader,
    sift: bool,
    each: &mut dyn FnMut(Stored),
) -> io::Result<bool> {
    let mut is_blank = true;
    let (mut decoder, mut cutter) = (encoding_rs::UTF_8.new_decoder(), Cutter::default());
    let (mut bytes, mut text) = (Vec::new(), String::with_capacity(3 * READ_SIZE + 16));
    loop {
        bytes.clear();
        text.clear();
        let is_last = stream.take(READ_SIZE as u64).read_to_end(&mut bytes)? < READ_SIZE;
        _ = decoder.decode_to_string(&bytes, &mut text, is_last);
        is_blank &= text.trim().is_empty();
        let pieces = cutter.feed(&text, is_last).map_err(io::Error::other)?;
        let read: Vec<_> = pieces.par_iter().map(|piece| objects(piece, reader, sift)).collect();
        for objects in read {
            objects.map_err(io::Error::other)?.into_iter().for_each(&mut *each);
        }
        if is_last {
            return Ok(is_blank);
        }
    }
}

fn objects(
    Piece { text, first_line }: &Piece,
    reader: &Reader,
    sift: bool,
) -> Result<Vec<Stored>, String> {
    let mut objects = Vec::new();
    manifest::read(text, &mut |entry| match entry.content {
        _ if objects.last().is_some_and(Result::is_err) => {}
        _ if sift && entry.foreign(text).is_some() => {}
        Content::Object(object) => {
            drop_nulls(&object);
            objects.push(reader.read(object).map_err(|error| error.to_string()));
        }
        _ => objects.extend(entry.problem(text, *first_line).map(Err)),
    });
    objects.into_iter().collect()
}
