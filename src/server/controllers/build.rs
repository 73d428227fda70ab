//! The objects that a controller makes from a workload.
//!
//! Each is a detached copy of its template, so its fields have the paths and spans of the
//! workload's own. The workload must be valid, with its defaults.

use api::apps_v1::{Deployment, StatefulSet};
use api::batch_v1::CronJob;
use api::core_v1::{PersistentVolumeClaim, Pod, PodTemplateSpec};

use crate::server::rules::apps::stateful_set::mount_claim;
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

/// Stands for the hash of a template, which has up to this many characters.
pub(super) const HASH: &str = "xxxxxxxxxx";
/// Stands for the minute for which a CronJob's Job is scheduled.
const MINUTE: &str = "30000000";

/// Unset if the object is no workload.
pub(crate) fn template_of(workload: Cursor) -> At<PodTemplateSpec> {
    match At::<CronJob>::of(workload) {
        cron_job if cron_job.kind() == "CronJob" => {
            cron_job.spec().job_template().spec().template()
        }
        other => other.cast::<Deployment>().spec().template(),
    }
}

/// The name of a Job that a CronJob creates.
pub(crate) fn job_name(cron_job: &str) -> String {
    format!("{cron_job}-{MINUTE}")
}

/// The first Pod that the workload's controller sends, as it is after the admission plugin that
/// names a service account. None if the object is no workload.
pub(crate) fn pod(workload: Cursor) -> Option<At<Pod>> {
    let owner = At::<StatefulSet>::of(workload);
    let (template, name) = (template_of(workload).if_set()?, owner.metadata().name().get());
    let pod = At::<Pod>::of(template.detached_copy());
    let (metadata, labels) = (pod.metadata(), pod.metadata().labels());
    metadata.retain_children(&mut |field| {
        [*labels, *metadata.annotations(), *metadata.finalizers()]
            .iter()
            .any(|kept| kept.entry_key() == field.entry_key())
    });
    metadata.namespace().assign(owner.metadata().namespace());
    pod.api_version().set("v1");
    pod.kind().set("Pod");
    if !parts::is_mirror(metadata) {
        pod.spec().service_account_name().default_to("default");
    }
    match owner.kind().get() {
        "StatefulSet" => give_identity(pod, owner),
        "Deployment" => {
            labels.entry("pod-template-hash").set(HASH);
            generate_name(pod, &format!("{name}-{HASH}"));
        }
        "DaemonSet" => {
            labels.entry("controller-revision-hash").set(HASH);
            generate_name(pod, name);
        }
        "CronJob" => generate_name(pod, &job_name(name)),
        "ReplicaSet" | "ReplicationController" | "Job" => generate_name(pod, name),
        _ => return None,
    }
    Some(pod)
}

fn generate_name(pod: At<Pod>, owner: &str) {
    let prefix = format!("{owner}-");
    let (kept, _) = prefix.split_at(prefix.floor_char_boundary(58));
    pod.metadata().name().set(&format!("{kept}xxxxx"));
}

fn first_pod_name(set: At<StatefulSet>) -> String {
    format!("{}-{}", set.metadata().name().get(), set.spec().ordinals().start().get())
}

fn claim_name(set: At<StatefulSet>, template: At<PersistentVolumeClaim>) -> String {
    format!("{}-{}", template.metadata().name().get(), first_pod_name(set))
}

fn give_identity(pod: At<Pod>, set: At<StatefulSet>) {
    let (name, labels) = (first_pod_name(set), pod.metadata().labels());
    pod.metadata().name().set(&name);
    pod.spec().hostname().set(&name);
    pod.spec().subdomain().assign(set.spec().service_name());
    labels.entry("statefulset.kubernetes.io/pod-name").set(&name);
    labels
        .entry("controller-revision-hash")
        .set(&format!("{}-{HASH}", set.metadata().name().get()));

    // The controller lists the claims' volumes first. Here the template's own keep their indexes.
    let claims = set.spec().volume_claim_templates().iter();
    let claims = claims.map(|claim| (claim.metadata().name().get(), claim)).collect_map();
    let volumes = pod.spec().volumes();
    let own = volumes.iter().map(|volume| (volume.name().get(), volume)).collect_map();
    for (name, template) in claims {
        let volume = own.get(name).copied().unwrap_or_else(|| volumes.push());
        mount_claim(volume, template, &claim_name(set, template));
    }
}

/// The claim that a StatefulSet's controller makes from `template` for the first Pod.
pub(crate) fn claim<'a>(
    set: At<StatefulSet>,
    template: At<'a, PersistentVolumeClaim>,
) -> At<'a, PersistentVolumeClaim> {
    let claim = At::<PersistentVolumeClaim>::of(template.detached_copy());
    claim.api_version().set("v1");
    claim.kind().set("PersistentVolumeClaim");
    claim.metadata().name().set(&claim_name(set, template));
    claim.metadata().namespace().assign(set.metadata().namespace());
    claim.status().clear();
    claim
}

/// The claim that is made for a Pod's ephemeral `volume`.
pub(crate) fn ephemeral_claim<'a>(
    pod: At<Pod>,
    volume: At<'a, api::core_v1::Volume>,
) -> At<'a, PersistentVolumeClaim> {
    let claim =
        At::<PersistentVolumeClaim>::of(volume.ephemeral().volume_claim_template().detached_copy());
    claim.api_version().set("v1");
    claim.kind().set("PersistentVolumeClaim");
    claim.metadata().name().set(&format!(
        "{}-{}",
        pod.metadata().name().get(),
        volume.name().get()
    ));
    claim.metadata().namespace().assign(pod.metadata().namespace());
    claim
}
