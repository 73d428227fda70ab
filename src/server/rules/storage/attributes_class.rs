//! VolumeAttributesClass, and references to one.

use api::storage_v1::VolumeAttributesClass;

use super::class;
use crate::server::rules::prelude::*;

impl Kind for VolumeAttributesClass {
    fn validate(class: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(class.metadata(), names::dns_subdomain, check);
        class::provisioner(class.driver_name(), check);
        class::parameters(class.parameters(), check);
        check.required_because(class.parameters(), "needs at least one entry");
        if let Some(old) = old {
            check.immutable(class.driver_name(), old.driver_name()).with_reason(Reason::Forbidden);
            check.immutable(class.parameters(), old.parameters()).with_reason(Reason::Forbidden);
        }
    }
}

/// `removes` says that the change takes away a class that is in use.
pub(super) fn validate_change(name: At<Str>, old: At<Str>, removes: bool, check: &mut Check) {
    if name.same_as(old) {
        return;
    }
    if !check.enabled(Gate::VolumeAttributesClass) {
        check.forbidden(
            Code::FIELD_NEEDS_GATE,
            name,
            "cannot be changed while the feature gate VolumeAttributesClass is off",
        );
    } else if removes {
        check.forbidden(
            Code::FIELD_IMMUTABLE,
            name,
            "cannot be removed once it is in use; name another class instead",
        );
    }
}
