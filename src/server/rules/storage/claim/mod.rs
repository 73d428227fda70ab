//! The spec of a claim: in a PersistentVolumeClaim, and in the templates of other kinds.

mod data_source;
mod object;
mod update;

use api::core_v1::PersistentVolumeClaimSpec;

use super::{access_modes, positive_size};
use crate::server::rules::core::pod::resources;
use crate::server::rules::prelude::*;

/// In a template the gates change rules, and drop nothing.
pub(crate) const GATED: &[Gated] = &[
    Gated::rule(Gate::ReadWriteOncePod, PersistentVolumeClaimSpec::ACCESS_MODES),
    Gated::rule(
        Gate::VolumeAttributesClass,
        PersistentVolumeClaimSpec::VOLUME_ATTRIBUTES_CLASS_NAME,
    ),
];

pub(crate) fn defaults(spec: At<PersistentVolumeClaimSpec>) {
    spec.volume_mode().default_to("Filesystem");
    resources::round_up(spec.resources().requests());
    resources::round_up(spec.resources().limits());
}

/// `old` excuses what is already stored. The server gives it for a claim, never for a template.
pub(crate) fn validate_spec(
    spec: At<PersistentVolumeClaimSpec>,
    old: Option<At<PersistentVolumeClaimSpec>>,
    check: &mut Check,
) {
    access_modes::validate(spec.access_modes(), old.map(|old| old.access_modes()), check);
    let any_value = old.is_some_and(|old| super::is_invalid_selector(old.selector(), check));
    meta::selector(spec.selector(), any_value, check);
    requested_size(spec, check);
    class_name(spec.storage_class_name(), check);
    check.optional_one_of(spec.volume_mode(), super::VOLUME_MODES);
    data_source::validate(spec, old, check);
    if check.enabled(Gate::VolumeAttributesClass)
        || old.is_some_and(|old| old.volume_attributes_class_name().is_set())
    {
        class_name(spec.volume_attributes_class_name(), check);
    }
}

fn storage(spec: At<PersistentVolumeClaimSpec>) -> At<Quantity> {
    spec.resources().requests().entry("storage")
}

fn requested_size(spec: At<PersistentVolumeClaimSpec>, check: &mut Check) {
    let size = storage(spec);
    let found = match size.is_set() {
        true => positive_size(size, check),
        false => check.missing(size, "needs a size under requests, as in \"storage: 1Gi\""),
    };
    found.reported_as(format_args!("{}[storage]", spec.resources().location()));
}

/// An empty name asks for no class.
fn class_name(name: At<Str>, check: &mut Check) {
    if !name.get().is_empty() {
        check.name(name, names::dns_subdomain);
    }
}

pub(crate) fn warn(spec: At<PersistentVolumeClaimSpec>, check: &mut Check) {
    const WARNS_OF_FRACTIONS: Releases = Releases::since(26);
    let sizes = [spec.resources().requests(), spec.resources().limits()];
    for size in sizes.into_iter().filter_map(|sizes| sizes.find("storage")) {
        if check.release_in(WARNS_OF_FRACTIONS) {
            resources::warn_of_fraction(size, check);
        }
    }
}
