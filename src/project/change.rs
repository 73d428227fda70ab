//! What deploying does to an object.

use serde::Serialize;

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
