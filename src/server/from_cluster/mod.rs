//! `objectSource: Cluster`. Another server has accepted and filled in the object, so the question is
//! whether the target would take what its author wrote. A refusal must never lock anyone out.

mod allocated;
mod authors;
mod filled_in;
mod newer_fields;
mod undecoded;
mod update;

use std::collections::BTreeSet;

pub(super) use authors::is_control_plane;

use super::{Request, Review, Server, stages};
use crate::diagnostic::{Code, Finding, Report};
use crate::model::Object;
use crate::model::schema::Resource;

pub(super) fn judge(server: Server<'_>, mut request: Request) -> Review<'_> {
    // Subresources are written by controllers (`status`), or are no object of the kind (`scale`).
    let Some(object) = request.object.take().filter(|_| request.subresource.is_empty()) else {
        return stages::judge(server, request);
    };
    let title = format!("{} {}", object.api_version(), object.kind());
    let excuse = excuse(&object, &request);
    let mut review = match request.old_object.take() {
        _ if is_newer_than_our_tables(&object, server) => stages::judge(server, request),
        Some(old) => update::judge(server, object, old),
        None => as_created(server, object),
    };
    let report = &mut review.report;
    if let Some(excuse) = excuse {
        let errors = std::mem::take(&mut report.errors);
        tolerate(report, errors, excuse);
    }
    report.allowed = report.errors.is_empty();
    // A refusal is certain whatever went unchecked, but one that was let pass is none.
    let has_gaps = report.advice.iter().any(|note| note.code == Code::UNCHECKED_RULE);
    report.checked = !report.allowed || report.checked && !has_gaps;
    if !report.checked {
        let (code, how) = match has_gaps {
            true => (Code::UNCHECKED_RULE, "fully checked"),
            false => (Code::UNCHECKED_KIND, "checked: kubeverdict has no rules for it"),
        };
        report.warnings.insert(0, Finding::new(code, format!("{title} was not {how}")));
    }
    review
}

/// The target's answer to the author's own manifest, as far as it can be told from the object.
fn as_created(server: Server<'_>, object: Object) -> Review<'_> {
    let unknown = newer_fields::remove_unwritten(&object, server.cluster.release);
    filled_in::remove_for_create(&object);
    let mut review = stages::judge(server, Request::create(object));
    review.report.advice.extend(unknown);
    review
}

/// Turns errors into the first of the warnings. They keep their reason.
fn tolerate(report: &mut Report, mut errors: Vec<Finding>, why: &str) {
    for error in &mut errors {
        error.message += &format!(" (admitted, as {why})");
    }
    report.warnings.splice(..0, errors);
}

/// Why the request passes whatever is wrong with the object.
pub(super) fn excuse(object: &Object, request: &Request) -> Option<&'static str> {
    let old = request.old_object.as_ref();
    let is_ending = |object| !authors::metadata_text(object, "deletionTimestamp").is_empty();
    if is_ending(object) || old.is_some_and(is_ending) {
        Some("the object is being deleted")
    } else if old.is_some_and(|old| !finalizers(old).is_subset(&finalizers(object))) {
        Some("the update removes a finalizer")
    } else if authors::is_control_plane(&request.user) || authors::is_servers_own(object) {
        Some("the control plane wrote the object")
    } else {
        None
    }
}

fn finalizers(object: &Object) -> BTreeSet<&str> {
    let list = object.0.root().child("metadata").and_then(|metadata| metadata.child("finalizers"));
    list.into_iter().flat_map(|list| list.children()).map(|item| item.text()).collect()
}

/// A kind or version in a built-in group that no known release has. A server has just served it.
fn is_newer_than_our_tables(object: &Object, server: Server) -> bool {
    let (api_version, kind) = (object.api_version(), object.kind());
    !api_version.is_empty()
        && !kind.is_empty()
        && Resource::find(api_version, kind).is_none()
        && Resource::explain_unserved(api_version, kind, server.cluster).is_some()
}
