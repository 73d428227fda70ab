//! A change as a whole: the earlier forms for `--old` and `--since`, its tool, and what it removes.

mod changes;
mod commit;
mod git;
mod release_size;
mod removed;
mod since;
mod whole;

use std::io;
use std::path::PathBuf;

pub(super) use changes::Changes;
pub(super) use commit::Commit;
pub(super) use since::{from_git, from_git_where};
pub(super) use whole::check_all;

use super::{about, input};
use crate::project::{Earlier, Project, ToolOptions};

/// The flags of kubectl and Helm that change their answer.
#[derive(clap::Args)]
pub(super) struct ToolFlags {
    /// For server-side apply, whose fields in an export are yours [default: the tool's own name]
    #[arg(long, value_name = "NAME")]
    field_manager: Option<String>,
    /// Server-side apply takes fields from other managers, as with this flag of kubectl and Helm
    #[arg(long)]
    force_conflicts: bool,
    /// Helm takes over objects that are no part of its release, as with its own flag
    #[arg(long)]
    take_ownership: bool,
}

impl ToolFlags {
    pub fn tell<'a>(&self, project: Project<'a>) -> Project<'a> {
        let (forces_conflicts, takes_ownership) = (self.force_conflicts, self.take_ownership);
        let options = ToolOptions { forces_conflicts, takes_ownership, ..ToolOptions::default() };
        project.sent_with(options, self.field_manager.clone())
    }
}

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
