//! Faults that any field can have.

codes! {
    /// The kind has no such field in this release.
    ///
    /// It is misspelt, stands at the wrong depth, or belongs to another release. kubectl asks the
    /// server to refuse it. Under another `fieldValidation` the server drops it.
    FIELD_UNKNOWN = "field/unknown";

    /// The value breaks a rule.
    FIELD_INVALID = "field/invalid";

    /// The server silently drops this field, because its feature gate is off.
    ///
    /// `kubeverdict gates` lists the gates of a release, and `--feature-gates` turns one on.
    FIELD_GATED = "field/gated";

    /// A label has a key or value that the server does not take.
    LABEL_INVALID = "label/invalid";
}
