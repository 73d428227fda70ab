//! What deploying does to an object.

use serde::Serialize;

use crate::model::Object;
use crate::model::schema::group_of;

/// What becomes of an object, given the earlier forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Change {
    /// It has no earlier form.
    Created,
    /// It is updated in place.
    Changed,
    /// The cluster keeps it as it is.
    Unchanged,
    /// It is deleted and created again, as a hook or by force.
    Replaced,
    /// It has no later form.
    Removed,
}

/// What goes with an object that is deleted, if that is more than its manifest can bring back.
pub(crate) fn loss(object: &Object) -> Option<&'static str> {
    let reclaims = || object.text_at(&["spec", "persistentVolumeReclaimPolicy"]) == "Delete";
    match (group_of(object.api_version()), object.kind()) {
        ("", "PersistentVolumeClaim") => {
            Some("its data goes with it, unless its volume is retained")
        }
        ("", "PersistentVolume") if reclaims() => Some("its data goes with it"),
        ("", "Namespace") => Some("every object in it goes with it"),
        ("apiextensions.k8s.io", "CustomResourceDefinition") => {
            Some("every resource of its kind goes with it")
        }
        _ => None,
    }
}
