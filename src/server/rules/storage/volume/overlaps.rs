//! Warnings about files of one volume that would overwrite or contain each other.

use api::core_v1::{Volume, VolumeProjection};

use super::projected;
use crate::server::rules::prelude::*;

/// The pairs can be the square of the files. The server, too, cuts its warnings short.
const MOST_WARNINGS: usize = 100;

/// The server says a thing once for each path and origin: the kind of a source, and its name.
type Origin<'a> = (&'a str, &'a str);

/// A path, and its place among the files of its volume.
#[derive(Clone, Copy)]
struct File<'a> {
    at: At<'a, Str>,
    origin: Origin<'a>,
    position: usize,
}

impl<'a> File<'a> {
    fn path(self) -> &'a str {
        self.at.get().trim_end_matches('/')
    }

    fn holds(self, other: Self) -> bool {
        let rest = other.path().strip_prefix(self.path());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

pub(super) fn warn(volume: At<Volume>, check: &mut Check) {
    const WARNS_OF_OVERLAPS: Releases = Releases::since(32);
    if !check.release_in(WARNS_OF_OVERLAPS) {
        return;
    }
    let sources = volume.projected().sources();
    if let Some(empty) = sources.iter().find(|source| !source.children().any(Cursor::is_set)) {
        check.warn(Code::FIELD_REDUNDANT, empty, "is empty, and adds no file to the volume");
    }
    let keys = volume.config_map().items().iter().chain(volume.secret().items());
    let own = keys.chain(volume.downward_api().items().iter().map(At::cast));
    let counted = counted_sources(sources, check).into_iter().flat_map(projected_files);
    let all = own.map(|item| (item.path(), ("", ""))).chain(counted);
    let files = all.enumerate().map(|(position, (at, origin))| File { at, origin, position });
    report(files.filter(|file| !file.path().is_empty()).collect(), check);
}

/// Some releases take a source without items for the source before it, and so find its files twice.
fn counted_sources<'a>(
    sources: At<'a, List<VolumeProjection>>,
    check: &Check,
) -> Vec<At<'a, VolumeProjection>> {
    const REPEATS_THE_LAST_SOURCE: Releases = Releases::between(32, 33);
    let mut last = None;
    let counted = sources.iter().filter(|source| source.children().any(Cursor::is_set));
    counted
        .filter_map(|source| {
            let keyed = [source.config_map(), source.secret().cast(), source.downward_api().cast()];
            let lacks_items = keyed.iter().any(|kind| kind.is_set() && !kind.items().is_present());
            if lacks_items && check.release_in(REPEATS_THE_LAST_SOURCE) {
                return last.take();
            }
            last = Some(source);
            last
        })
        .collect()
}

fn projected_files(source: At<VolumeProjection>) -> impl Iterator<Item = (At<Str>, Origin)> {
    let bundle = source.cluster_trust_bundle();
    let names =
        [source.config_map().name(), source.secret().name(), bundle.name(), bundle.signer_name()];
    let name = names.into_iter().find_map(|name| name.opt());
    let kind = source.children().find(|kind| kind.is_set()).map_or("", Cursor::entry_key);
    projected::file_paths(source)
        .chain(source.service_account_token().path().if_set())
        .map(move |path| (path, (kind, name.unwrap_or(path.entry_key()))))
}

/// Sorts the files so that a folder comes just before what it holds.
fn report(mut files: Vec<File>, check: &mut Check) {
    files.sort_by(|one, other| {
        one.path().split('/').cmp(other.path().split('/')).then(one.origin.cmp(&other.origin))
    });
    let limit = check.warnings.len() + MOST_WARNINGS;
    let mut folders: Vec<(File, File)> = Vec::new();
    for same in
        files.chunk_by(|one, other| (one.path(), one.origin) == (other.path(), other.origin))
    {
        let (Some(&first), Some(&last)) = (same.first(), same.last()) else { continue };
        while folders.pop_if(|(folder, _)| !folder.holds(first)).is_some() {}
        overlap(last, first, check);
        for &(folder_first, folder_last) in &folders {
            overlap(last, folder_first, check);
            overlap(folder_last, first, check);
        }
        if check.warnings.len() >= limit {
            return;
        }
        folders.push((first, last));
    }
}

fn overlap(later: File, earlier: File, check: &mut Check) {
    if later.position > earlier.position {
        let (own, other, place) =
            (quoted(later.path()), quoted(earlier.path()), earlier.at.location());
        if later.at.location().to_string() == place.to_string() {
            let message = format_args!(
                "the server warns that {own} overlaps itself, because the next source has no items; this is harmless"
            );
            check.warn(Code::VOLUME_PATHS_OVERLAP, later.at, message);
            return;
        }
        check.warn(
            Code::VOLUME_PATHS_OVERLAP,
            later.at,
            format_args!("{own} overlaps {other} of {place}; give each file its own path"),
        );
    }
}
