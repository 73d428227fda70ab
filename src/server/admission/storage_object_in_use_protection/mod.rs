//! StorageObjectInUseProtection: a finalizer keeps storage from being deleted while it is used.

use api::core_v1::PersistentVolume;

use super::{Attempt, Plugin};
use crate::server::rules::prelude::*;

pub(super) const PLUGIN: Plugin =
    Plugin { mutate, ..Plugin::named("StorageObjectInUseProtection") };

fn mutate(attempt: &Attempt, check: &mut Check) {
    const PROTECTS_ATTRIBUTES: Releases = Releases::since(33);
    let finalizer = match attempt.write.old {
        None if attempt.is("", "PersistentVolume") => "kubernetes.io/pv-protection",
        None if attempt.is("", "PersistentVolumeClaim") => "kubernetes.io/pvc-protection",
        None if attempt.is("storage.k8s.io", "VolumeAttributesClass")
            && check.release_in(PROTECTS_ATTRIBUTES)
            && check.enabled(Gate::VolumeAttributesClass) =>
        {
            "kubernetes.io/vac-protection"
        }
        _ => return,
    };
    let finalizers = attempt.object::<PersistentVolume>().metadata().finalizers();
    if !finalizers.contains(finalizer) {
        finalizers.push().set(finalizer);
    }
}
