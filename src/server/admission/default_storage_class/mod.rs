//! DefaultStorageClass: a new claim that names no class gets the default one.

use api::core_v1::PersistentVolumeClaim;

use super::{Attempt, Plugin, default_class};
use crate::server::Collection;
use crate::server::rules::prelude::*;

pub(super) const PLUGIN: Plugin = Plugin { mutate, ..Plugin::named("DefaultStorageClass") };

pub(super) const CLASSES: Collection = Collection::of("storage.k8s.io", "StorageClass");
const MARKS: [&str; 2] = [
    "storageclass.kubernetes.io/is-default-class",
    "storageclass.beta.kubernetes.io/is-default-class",
];

/// The old annotation stands above the field. An empty name asks for no class at all.
pub(super) fn class_of(claim: At<'_, PersistentVolumeClaim>) -> Option<&str> {
    let annotation = claim.metadata().annotations().find("volume.beta.kubernetes.io/storage-class");
    annotation.map(At::<Str>::get).or(claim.spec().storage_class_name().opt())
}

fn mutate(attempt: &Attempt, _: &mut Check) {
    if let Some(claim) = attempt.creates("", "PersistentVolumeClaim")
        && class_of(claim).is_none()
        && let Some(name) = default_class::name(attempt, CLASSES, &MARKS)
    {
        claim.spec().storage_class_name().set(&name);
    }
}
