//! What Helm adds to an object, and what it minds in one that is there.

use crate::diagnostic::{Check, Code};
use crate::model::Object;
use crate::model::document::{Cursor, Raw};
use crate::model::schema::Resource;

use super::owners::entries;

pub(super) const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
pub(super) const HOOK_EXISTS: &str = "Helm fails on this hook if its last run is still in the \
    cluster; add before-hook-creation to helm.sh/hook-delete-policy";
pub(super) const NOT_OWNED: &str = "Helm refuses to take over an object that is in the cluster \
    without its label and annotations, as a hook is; delete it first, or use --take-ownership";

/// A policy may ask for the label. The annotations name the release, which is unknown.
pub(super) fn label(object: &Object) {
    let Some(metadata) = object.0.root().child("metadata").filter(|it| it.raw() == Raw::Map) else {
        return;
    };
    let labels = metadata.entry_of("labels");
    if labels.raw() == Raw::Map || !labels.is_present() {
        labels.entry_of(MANAGED_BY).set_raw(Raw::Text("Helm"));
    }
}

/// Helm 4 goes on patching such a release. Only an export tells.
pub(super) fn was_installed_by_helm3(old: &Object) -> bool {
    let has = |operation| {
        let says =
            |entry: Cursor, key, value| entry.child(key).is_some_and(|it| it.text() == value);
        entries(old).any(|it| says(it, "manager", "helm") && says(it, "operation", operation))
    };
    has("Update") && !has("Apply")
}

/// Helm reads its last manifest through the server. It is advice, since the cluster may not be at
/// this release yet.
pub(super) fn advise_on_removed_version(old: &Object, new: &Object, check: &mut Check) {
    let resource = Resource::find(old.api_version(), old.kind());
    if let Some(resource) = resource.filter(|resource| !check.cluster.serves(resource)) {
        let message = format_args!(
            "Helm cannot upgrade a release that holds this object as {} once the server no longer \
             serves that; deploy this change before the cluster is upgraded",
            resource.api_version
        );
        check.advise(Code::APPLY_REFUSED, new.0.root().entry_of("apiVersion"), message);
    }
}
