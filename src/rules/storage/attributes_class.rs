//! VolumeAttributesClass, and references to one.

use crate::rules::prelude::*;

/// `removes` says that the change takes away a class that is in use.
pub(super) fn validate_change(name: At<Str>, old: At<Str>, removes: bool, check: &mut Check) {
    if name.same_as(old) {
        return;
    }
    if !check.enabled(Gate::VolumeAttributesClass) {
        check.forbidden(
            name,
            "cannot be changed while the feature gate VolumeAttributesClass is off",
        );
    } else if removes {
        check.forbidden(name, "cannot be removed once it is in use; name another class instead");
    }
}
