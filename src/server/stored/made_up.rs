//! What only a server can choose is left out, and so are the stages' stand-ins for it.

use api::certificates_v1::CertificateSigningRequest;
use api::meta_v1::ObjectMeta;

use crate::server::rules::batch::NEW_UID;
use crate::server::rules::meta::system::{GENERATED_SUFFIX, UNNAMED};
use crate::server::rules::prelude::*;

pub(super) fn remove_metadata(metadata: At<ObjectMeta>, kind: &str, is_new: bool) {
    metadata.resource_version().clear();
    metadata.self_link().clear();
    metadata.cluster_name().clear();
    if is_new || metadata.uid() == NEW_UID {
        metadata.uid().clear();
    }
    let name = metadata.name();
    let stands_in = match metadata.generate_name().opt() {
        Some(_) => name.get().ends_with(GENERATED_SUFFIX),
        None => kind == "LimitRange" && name == UNNAMED,
    };
    if is_new {
        metadata.creation_timestamp().clear();
        if stands_in && !name.is_written() {
            name.clear();
        }
    }
}

/// The server replaces these by what it knows of whoever asks.
pub(super) fn remove_requester(request: At<CertificateSigningRequest>) {
    let spec = request.spec();
    [*spec.username(), *spec.uid(), *spec.groups()].into_iter().for_each(Cursor::clear);
}

/// Removes from an encoded object the labels that repeat a UID or a name that was left out.
pub(super) fn remove_labels(object: Cursor, is_new: bool) {
    const NAME_LABELS: [&str; 3] =
        ["job-name", "batch.kubernetes.io/job-name", "kubernetes.io/metadata.name"];
    let at = |path: &str| path.split('.').try_fold(object, Cursor::child);
    let is_nameless = is_new && at("metadata.name").is_none();
    let is_made_up = |label: Cursor| {
        label.text() == NEW_UID
            || is_nameless
                && NAME_LABELS.contains(&label.entry_key())
                && label.text().ends_with(GENERATED_SUFFIX)
    };
    for path in ["metadata.labels", "spec.selector.matchLabels", "spec.template.metadata.labels"] {
        at(path).inspect(|labels| labels.retain_children(&mut |label| !is_made_up(label)));
    }
    at("metadata.creationTimestamp").filter(|time| time.is_null()).inspect(|time| time.clear());
}
