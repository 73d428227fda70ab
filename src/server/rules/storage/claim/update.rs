//! What may change in a stored claim.

use api::core_v1::{
    PersistentVolumeClaim, PersistentVolumeClaimSpec as Spec, ResourceRequirements,
    VolumeResourceRequirements,
};

use super::storage;
use crate::server::rules::prelude::*;
use crate::server::rules::storage::CLASS_ANNOTATION;
use crate::server::rules::storage::attributes_class::validate_change;

type Claim<'a> = At<'a, PersistentVolumeClaim>;

pub(super) fn validate(claim: Claim, old: Claim, check: &mut Check) {
    let (spec, stored) = (claim.spec(), old.spec());
    let may_set_class = storage_class(claim, old, check);
    if let Some(changed) = frozen_change(claim, old, may_set_class, check) {
        let (part, rule) = (
            changed.location(),
            "only a bound claim can change, in its requested storage and volumeAttributesClassName",
        );
        check
            .forbidden(
                Code::FIELD_IMMUTABLE,
                changed,
                format_args!("{part} cannot be changed; {rule}"),
            )
            .reported_at(spec);
    }
    if check.enabled(Gate::ExpandPersistentVolumes) {
        shrinking(storage(spec), old, check);
    }
    check.immutable(spec.volume_mode(), stored.volume_mode()).reported_as("volumeMode");
    attributes_class(spec.volume_attributes_class_name(), old, check);
}

/// Checks the class's annotation. True if `storageClassName` is being set in a way that is allowed.
fn storage_class(claim: Claim, old: Claim, check: &mut Check) -> bool {
    let annotation = claim.metadata().annotations().entry(CLASS_ANNOTATION);
    let stored = old.metadata().annotations().entry(CLASS_ANNOTATION).opt();
    let added = claim.spec().storage_class_name().opt();
    let added = added.filter(|_| !old.spec().storage_class_name().is_set());
    if added.is_some()
        && added == stored
        && annotation.opt().is_none_or(|kept| Some(kept) == stored)
    {
        return true;
    }
    if annotation.get() != stored.unwrap_or_default() {
        check
            .invalid(
                Code::FIELD_IMMUTABLE,
                annotation,
                "cannot be changed; a claim keeps its storage class",
            )
            .reported_under(claim.metadata().annotations(), CLASS_ANNOTATION);
    }
    check.enabled(Gate::RetroactiveDefaultStorageClass)
        && added.is_some()
        && (stored.is_none() || stored == added)
}

/// The first part of the spec that changed and may not.
fn frozen_change<'a>(
    claim: Claim<'a>,
    old: Claim,
    may_set_class: bool,
    check: &Check,
) -> Option<Cursor<'a>> {
    const CLASS_CHANGES_WHILE_UNBOUND: Releases = Releases::before(31);
    const CLASS_CAN_BE_UNSET: Releases = Releases::since(34);
    let (spec, stored) = (claim.spec(), old.spec());
    let bound = old.status().phase() == "Bound";
    let requests = spec.resources().requests();
    let resizable = bound && check.enabled(Gate::ExpandPersistentVolumes) && requests.is_present();
    let may_change_attributes = check.release_in(CLASS_CHANGES_WHILE_UNBOUND)
        || bound
            && (check.release_in(CLASS_CAN_BE_UNSET)
                || spec.volume_attributes_class_name().is_set());
    let free = [
        (Spec::VOLUME_NAME, !stored.volume_name().is_set()),
        (Spec::STORAGE_CLASS_NAME, may_set_class),
        (Spec::VOLUME_ATTRIBUTES_CLASS_NAME, may_change_attributes),
        (VolumeResourceRequirements::REQUESTS, resizable),
        // The type of `resources` before 1.29.
        (ResourceRequirements::REQUESTS, resizable),
    ];
    let free: Vec<_> = free.into_iter().filter_map(|(field, free)| free.then_some(field)).collect();
    let others = |requests: At<Map<Quantity>>| -> Vec<_> {
        let entries = requests.by_key().into_iter().filter(|(name, _)| *name != "storage");
        entries.map(|(name, amount)| (name.to_owned(), amount.get())).collect()
    };
    spec.first_difference(*stored, &free).or_else(|| {
        (resizable && others(requests) != others(stored.resources().requests()))
            .then_some(*requests)
    })
}

fn shrinking(size: At<Quantity>, old: Claim, check: &mut Check) {
    let (before, status) = (storage(old.spec()), old.status());
    if size.get() >= before.get() {
        return;
    }
    let recovers = check.enabled(Gate::RecoverVolumeExpansionFailure)
        || status.allocated_resources().is_set()
        || status.allocated_resource_statuses().is_set();
    let actual = status.capacity().entry("storage");
    let message = match recovers {
        true if size.get() > actual.get() => return,
        true => {
            format!("can be lowered only to more than status.capacity, {}", quoted(actual.text()))
        }
        false => format!(
            "cannot be lowered from {}; a volume only grows, and taking back a failed expansion needs the feature gate RecoverVolumeExpansionFailure",
            quoted(before.text())
        ),
    };
    check
        .forbidden(Code::VOLUME_SHRUNK, size, message)
        .reported_under(old.spec().resources().requests(), "storage");
}

fn attributes_class(name: At<Str>, old: Claim, check: &mut Check) {
    const ASKS_THE_STATUS: Releases = Releases::since(34);
    let stored = old.spec().volume_attributes_class_name();
    let in_use = match check.release_in(ASKS_THE_STATUS) {
        true => old.status().current_volume_attributes_class_name().is_set(),
        false => stored.is_set(),
    };
    validate_change(name, stored, in_use && name.get().is_empty(), check);
}
