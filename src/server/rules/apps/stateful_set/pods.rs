//! A StatefulSet's Pod template, which is complete only with a volume for each claim.

use std::collections::BTreeSet;

use api::apps_v1::StatefulSetSpec;
use api::core_v1::{PersistentVolumeClaim, PodTemplateSpec, Volume};

use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;

/// Earlier releases look only at the labels and annotations of the Pod's template, and not at all
/// at the claims'.
pub(crate) const CHECKS_WHOLE_TEMPLATES: Releases = Releases::since(34);

pub(super) fn validate(
    spec: At<StatefulSetSpec>,
    old: Option<At<PodTemplateSpec>>,
    whole_template: bool,
    check: &mut Check,
) {
    if whole_template {
        pod::template::validate(completed(spec), old, check);
    } else {
        pod::template::validate_metadata(spec.template(), old, check);
    }
}

/// Without the names that the controller replaces, and with the claims' volumes first.
fn completed(spec: At<StatefulSetSpec>) -> At<PodTemplateSpec> {
    let (claims, written) = (spec.volume_claim_templates(), spec.template().spec());
    if claims.is_empty() && !written.hostname().is_set() && !written.subdomain().is_set() {
        return spec.template();
    }
    let template = At::<PodTemplateSpec>::of(spec.template().detached_copy());
    let (volumes, mut claimed) = (template.spec().volumes(), BTreeSet::new());
    template.spec().hostname().clear();
    template.spec().subdomain().clear();
    volumes.clear();
    for claim in claims.iter().filter(|claim| claimed.insert(claim.metadata().name().get())) {
        mount_claim(volumes.push(), claim, claim.metadata().name().get());
    }
    for volume in written.volumes().iter().filter(|own| !claimed.contains(own.name().get())) {
        volumes.push().assign(volume);
    }
    template
}

/// Makes `volume` stand for the claim that `template` yields under `claim_name`.
pub(crate) fn mount_claim(
    volume: At<Volume>,
    template: At<PersistentVolumeClaim>,
    claim_name: &str,
) {
    volume.clear();
    volume.name().assign(template.metadata().name());
    volume.persistent_volume_claim().claim_name().set(claim_name);
}
