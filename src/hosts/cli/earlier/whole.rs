//! What shows only in a deployment as a whole: its counts, what it removes, and its size.

use std::io;
use std::ops::ControlFlow;

use super::{Changes, release_size, removed};
use crate::hosts::cli::input::{self, Input, InputFlags};
use crate::project::{Apply, Project, Status, Verdict};

type Sink<'a> = dyn FnMut(&Input, io::Result<Vec<Verdict>>) -> io::Result<ControlFlow<()>> + 'a;

/// Checks every input, and then gives `sink` the verdicts on what none of them holds. There are
/// changes only if there are earlier forms.
pub(in crate::hosts::cli) fn check_all(
    project: &Project,
    (flags, inputs): (&InputFlags, &[Input]),
    sink: &mut Sink,
) -> io::Result<Option<Changes>> {
    let (mut changes, mut is_all_read) = (Changes::default(), true);
    input::check_all(project, inputs, &mut |input, verdicts| {
        if input.is_context {
            return Ok(ControlFlow::Continue(()));
        }
        is_all_read &= verdicts.is_ok();
        for verdict in verdicts.iter().flatten() {
            is_all_read &= verdict.status != Status::Unreadable;
            changes.count(verdict);
        }
        sink(input, verdicts)
    })?;
    for input in inputs.iter().filter(|input| !input.is_context) {
        let verdicts = release_size::verdicts(project, input);
        if !verdicts.is_empty() {
            _ = sink(input, Ok(verdicts))?;
        }
    }
    let Some(earlier) = project.earlier() else { return Ok(None) };
    if is_all_read {
        let (mut gone, is_excluded) = (earlier.unpaired(), flags.exclusion()?);
        let is_own = |path| !input::has_manifest_extension(path) || flags.share.has(&[path]);
        gone.retain(|it| !is_excluded(it.path) && is_own(it.path));
        for (input, verdict) in removed::verdicts(gone, project.named_tool(), &mut changes) {
            _ = sink(&input, Ok(vec![verdict]))?;
        }
    } else {
        changes.remarks.push("what is removed is unknown, since some input could not be read");
    }
    let reads_owners = !matches!(project.named_tool(), None | Some(Apply::Client | Apply::Argo));
    if reads_owners && earlier.lacks_managed_fields {
        changes.remarks.push(
            "the export does not say who owns which field; make it with --show-managed-fields",
        );
    }
    Ok(Some(changes))
}
