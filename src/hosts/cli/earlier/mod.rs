//! Reads the earlier forms of objects, for `--old` and `--since`.

mod git;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::input;
use super::{about, tell};
use crate::model::document::limits::LARGEST_LIST;
use crate::model::{Key, Object};
use crate::project::{Earlier, Source};

/// What cannot be read is an error, since each object that it held would pass as a new one.
pub(super) fn from_paths(paths: &[PathBuf], namespace: &str) -> io::Result<Earlier> {
    let mut earlier = Earlier::new(namespace);
    for path in paths {
        let mut tells_of_objects = false;
        input::each_source(&input::gather_one(path)?, &mut |source| {
            let reading = earlier.add(source);
            tells_of_objects |= reading.tells_of_objects;
            reading.problem.map_or(Ok(()), |problem| Err(about(source.path, problem)))
        })?;
        if !tells_of_objects {
            let problem = "holds no objects; if there is no earlier form, leave out --old";
            return Err(about(path, problem));
        }
    }
    Ok(earlier)
}

/// What `paths` held at a commit.
pub(super) fn from_git(revision: &str, paths: &[PathBuf], namespace: &str) -> io::Result<Earlier> {
    if paths.is_empty() || paths.iter().any(|path| path == Path::new("-")) {
        return Err(io::Error::other("--since needs files or folders; for a pipe, use --old"));
    }
    let (files, mut earlier) = (git::files_at(revision, paths)?, Earlier::new(namespace));
    input::each_source(&files, &mut |source| {
        // What did not parse then was never applied, and mending it must pass.
        if let Some(problem) = earlier.add(Source { skips_others: true, ..source }).problem {
            let name = input::shown(source.path);
            tell(format_args!("left out what does not parse in {name}: {problem}"));
        }
        Ok(())
    })?;
    let today: HashMap<_, _> = files.into_iter().map(|file| (file.path, OnceLock::new())).collect();
    let namespace = namespace.to_owned();
    earlier.stayed = Some(Box::new(move |path, key| {
        today
            .get(path)
            .is_some_and(|keys| keys.get_or_init(|| keys_in(path, &namespace)).contains(key))
    }));
    Ok(earlier)
}

fn keys_in(path: &Path, namespace: &str) -> HashSet<Key> {
    let bytes = input::read_regular(path, LARGEST_LIST).unwrap_or_default();
    let objects = Object::from_manifest(&input::decode(&bytes)).unwrap_or_default();
    objects.iter().map(|object| Key::of(object, namespace)).collect()
}
