//! `objectSource: Cluster`. Another server has accepted and filled in the object, so the question is
//! whether the target would take what its author wrote. A refusal must never lock anyone out.

use std::collections::BTreeSet;

use super::{Server, authors, filled_in, newer_fields, update};
use crate::document::Span;
use crate::schema::Resource;
use crate::{Finding, Object, Report, Request};

pub(super) fn admit(server: Server, mut request: Request) -> Report {
    // Subresources are written by controllers (`status`), or are no object of the kind (`scale`).
    let Some(object) = request.object.take().filter(|_| request.subresource.is_empty()) else {
        return server.judge(&request);
    };
    let title = format!("{} {}", object.api_version(), object.kind());
    let excuse = excuse(&object, &request);
    let mut report = match request.old_object.take() {
        _ if is_newer_than_our_tables(&object, server) => server.judge(&request),
        Some(old) => update::admit(server, object, old),
        None => as_created(server, object),
    };
    if let Some(excuse) = excuse {
        let errors = std::mem::take(&mut report.errors);
        tolerate(&mut report, errors, excuse);
    }
    report.allowed = report.errors.is_empty();
    // A refusal is certain whatever went unchecked, but one that was let pass is none.
    let has_gaps = report.advice.iter().any(|note| note.leaves_unchecked);
    report.checked = !report.allowed || report.checked && !has_gaps;
    if !report.checked {
        let how =
            if has_gaps { "fully checked" } else { "checked: kubeverdict has no rules for it" };
        let warning =
            Finding::new(String::new(), format!("{title} was not {how}"), Span::default());
        report.warnings.insert(0, Finding { leaves_unchecked: true, ..warning });
    }
    report
}

/// The target's answer to the author's own manifest, as far as it can be told from the object.
pub(super) fn as_created(server: Server, object: Object) -> Report {
    let unknown = newer_fields::remove_unwritten(&object, server.cluster.release);
    filled_in::remove_for_create(&object);
    let mut report = server.judge(&Request::create(object));
    report.advice.extend(unknown);
    report
}

/// Turns errors into the first of the warnings. They keep their reason.
pub(super) fn tolerate(report: &mut Report, mut errors: Vec<Finding>, why: &str) {
    for error in &mut errors {
        error.message += &format!(" (admitted, as {why})");
    }
    report.warnings.splice(..0, errors);
}

/// Why the request passes whatever is wrong with the object.
fn excuse(object: &Object, request: &Request) -> Option<&'static str> {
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
