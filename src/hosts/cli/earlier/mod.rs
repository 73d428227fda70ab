//! Reads the earlier forms of objects, for `--old` and `--since`.

mod commit;
mod git;
mod since;

use std::io;
use std::path::PathBuf;

pub(super) use commit::Commit;
pub(super) use since::{from_git, from_git_where};

use super::{about, input};
use crate::project::Earlier;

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
