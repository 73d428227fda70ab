//! PersistentVolumeClaimResize: a claim can grow only if its class allows it.

use api::core_v1::PersistentVolumeClaim;
use api::storage_v1::StorageClass;

use super::default_storage_class::{CLASSES, class_of};
use super::{Attempt, Plugin};
use crate::server::Lookup;
use crate::server::rules::prelude::*;

pub(super) const PLUGIN: Plugin =
    Plugin { validate, ..Plugin::named("PersistentVolumeClaimResize") };

struct Expands(bool);

fn size(claim: At<'_, PersistentVolumeClaim>) -> At<'_, Quantity> {
    claim.spec().resources().requests().entry("storage")
}

/// Validation has already refused the growth of a claim that is not bound.
fn validate(attempt: &Attempt, check: &mut Check) {
    let is_claim = attempt.is("", "PersistentVolumeClaim") && attempt.write.subresource.is_empty();
    let Some(old) = attempt.old().filter(|_| is_claim) else { return };
    let claim = attempt.object();
    if size(claim).get() <= size(old).get() {
        return;
    }
    let (why, related) = match class_of(old) {
        // It may have got a default class that is not known.
        None if !attempt.objects.is_complete(CLASSES) => return,
        None | Some("") => ("it has no StorageClass".into(), None),
        Some(name) => match attempt.objects.get(CLASSES, name) {
            Lookup::Unknown => return,
            Lookup::Absent => (format!("there is no StorageClass {}", quoted(name)), None),
            Lookup::Found(class) => {
                let expands = class.summary(check.cluster, |class| {
                    Expands(At::<StorageClass>::of(class.0.root()).allow_volume_expansion().get())
                });
                if expands.0 {
                    return;
                }
                let lack = "lacks allowVolumeExpansion: true";
                (format!("its StorageClass {} {lack}", quoted(name)), Some(class.related()))
            }
        },
    };
    let message = format_args!("the claim cannot grow from {}, since {why}", size(old).text());
    let found = check.forbidden(Code::CLAIM_CANNOT_GROW, size(claim), message);
    related.map(|class| found.related(class));
}
