//! What a controller adds to its Pods and claims, and only an admission policy would miss.

use api::apps_v1::StatefulSet;
use api::batch_v1::{CronJob, Job, JobSpec};
use api::core_v1::{PersistentVolumeClaim, Pod, PodSpec};

use super::build::{HASH, job_name};
use crate::server::rules::prelude::*;

/// Stands for the UID of an owner.
const UID: &str = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
const LONGEST_PREFIX: usize = 253;
const PREFIXES_JOB_LABELS: Releases = Releases::since(27);
const LABELS_INDEXES: Releases = Releases::since(28);

/// For a Pod that `build` has made from `workload`. Returns the owner's name.
pub(crate) fn give_owner(pod: At<Pod>, workload: Cursor) -> String {
    let (set, metadata) = (At::<StatefulSet>::of(workload), pod.metadata());
    let name = set.metadata().name().get();
    let (api_version, kind, owner) = match set.kind().get() {
        "Deployment" => ("apps/v1", "ReplicaSet", format!("{name}-{HASH}")),
        "CronJob" => ("batch/v1", "Job", job_name(name)),
        kind => (set.api_version().get(), kind, name.into()),
    };
    if owner.len() < LONGEST_PREFIX {
        metadata.generate_name().set(&format!("{owner}-"));
    }
    let reference = metadata.owner_references().push();
    reference.api_version().set(api_version);
    reference.kind().set(kind);
    reference.name().set(&owner);
    reference.uid().set(UID);
    reference.controller().set(true);
    reference.block_owner_deletion().set(true);
    owner
}

/// Its owner, and all else.
pub(super) fn mark_pod(pod: At<Pod>, workload: Cursor, check: &Check) {
    let (set, labels) = (At::<StatefulSet>::of(workload), pod.metadata().labels());
    let owner = give_owner(pod, workload);
    match set.kind().get() {
        "CronJob" => {
            let prefixes = ["", "batch.kubernetes.io/"].into_iter();
            for prefix in
                prefixes.filter(|it| it.is_empty() || check.release_in(PREFIXES_JOB_LABELS))
            {
                labels.entry(&format!("{prefix}job-name")).default_to(&owner);
                labels.entry(&format!("{prefix}controller-uid")).default_to(UID);
            }
            mark_for_job(pod, At::<CronJob>::of(workload).spec().job_template().spec(), check);
        }
        "Job" => mark_for_job(pod, At::<Job>::of(workload).spec(), check),
        "DaemonSet" => {
            labels.entry("pod-template-generation").set("1");
            tolerate_conditions(pod.spec());
            pin_to_node(pod.spec());
        }
        "StatefulSet" if check.release_in(LABELS_INDEXES) => {
            labels
                .entry("apps.kubernetes.io/pod-index")
                .set(&set.spec().ordinals().start().get().to_string());
        }
        _ => {}
    }
}

pub(super) fn mark_claim(claim: At<PersistentVolumeClaim>, set: At<StatefulSet>) {
    let labels = claim.metadata().labels();
    let own = labels.by_key();
    for label in set.spec().selector().match_labels() {
        let key = label.entry_key();
        own.get(key).map_or_else(|| labels.new_entry(key), |own| **own).copy_from(*label);
    }
}

fn mark_for_job(pod: At<Pod>, job: At<JobSpec>, check: &Check) {
    const INDEX: &str = "batch.kubernetes.io/job-completion-index";
    pod.metadata().finalizers().push().set("batch.kubernetes.io/job-tracking");
    if job.completion_mode() == "Indexed" {
        pod.metadata().annotations().entry(INDEX).set("0");
        if check.release_in(LABELS_INDEXES) {
            pod.metadata().labels().entry(INDEX).set("0");
        }
    }
}

fn tolerate_conditions(spec: At<PodSpec>) {
    let evicting = ["not-ready", "unreachable"].map(|name| (name, "NoExecute"));
    let repelling =
        ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"].into_iter();
    let repelling = repelling.chain(spec.host_network().get().then_some("network-unavailable"));
    for (name, effect) in evicting.into_iter().chain(repelling.map(|name| (name, "NoSchedule"))) {
        let key = format!("node.kubernetes.io/{name}");
        let own = spec
            .tolerations()
            .iter()
            .find(|it| it.key() == &*key && it.operator() == "Exists" && it.effect() == effect);
        let toleration = own.unwrap_or_else(|| spec.tolerations().push());
        toleration.key().set(&key);
        toleration.operator().set("Exists");
        toleration.effect().set(effect);
        toleration.toleration_seconds().clear();
    }
}

/// The Node's name takes the place of the template's own terms.
fn pin_to_node(spec: At<PodSpec>) {
    let required =
        spec.affinity().node_affinity().required_during_scheduling_ignored_during_execution();
    required.node_selector_terms().clear();
    let field = required.node_selector_terms().push().match_fields().push();
    field.key().set("metadata.name");
    field.operator().set("In");
    field.values().push().set("xxxxx");
}
