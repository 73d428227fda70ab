//! What the server gives a new object, such as its first status.

use api::apiregistration_v1::APIService;
use api::batch_v1::Job;
use api::core_v1::{Namespace, PersistentVolume, Pod, Service};

use super::Draft;
use crate::model::cluster::Cluster;
use crate::server::rules::core::pod::{parts, quality_of_service};
use crate::server::rules::prelude::*;

/// Fills only gaps.
pub(super) fn fill(draft: &Draft) {
    let (object, cluster) = (draft.root(), draft.cluster);
    match draft.kind() {
        Some("APIService") => api_service(At::of(object)),
        Some("Job") => job(At::of(object), cluster),
        Some("Namespace") => namespace(At::of(object)),
        Some("PersistentVolume")
            if cluster.enabled(Gate::PersistentVolumeLastPhaseTransitionTime) =>
        {
            At::<PersistentVolume>::of(object).status().phase().default_to("Pending");
        }
        Some("Pod") => pod(At::of(object), cluster),
        Some("Service") => families(At::of(object), cluster),
        _ => {}
    }
}

fn api_service(api: At<APIService>) {
    if !api.spec().service().is_set() && api.status().conditions().is_empty() {
        let condition = api.status().conditions().push();
        condition.type_().set("Available");
        condition.status().set("True");
        condition.reason().set("Local");
        condition.message().set("Local APIServices are always available");
    }
}

fn job(job: At<Job>, cluster: &Cluster) {
    const MARKS_TRACKED_JOBS: Releases = Releases::between(22, 27);
    if MARKS_TRACKED_JOBS.contains(cluster.release) {
        let mark = job.metadata().annotations().entry("batch.kubernetes.io/job-tracking");
        if cluster.enabled(Gate::JobTrackingWithFinalizers) { mark.set("") } else { mark.clear() }
    }
}

fn namespace(namespace: At<Namespace>) {
    const OWN_FINALIZER: &str = "kubernetes";
    namespace.status().phase().default_to("Active");
    if !namespace.spec().finalizers().contains(OWN_FINALIZER) {
        namespace.spec().finalizers().push().set(OWN_FINALIZER);
    }
}

fn pod(pod: At<Pod>, cluster: &Cluster) {
    const ANNOTATES_SECCOMP: Releases = Releases::between(19, 24);
    let (spec, status) = (pod.spec(), pod.status());
    if ANNOTATES_SECCOMP.contains(cluster.release) {
        annotate_seccomp(pod);
    }
    status.phase().default_to("Pending");
    status.qos_class().default_to(quality_of_service::of_pod(spec, cluster));
    if spec.scheduling_gates().is_set() && status.conditions().is_empty() {
        let condition = status.conditions().push();
        condition.type_().set("PodScheduled");
        condition.status().set("False");
        condition.reason().set("SchedulingGated");
        condition.message().set("Scheduling is blocked due to non-empty scheduling gates");
    }
}

/// Repeats each profile in the annotation that older kubelets read.
fn annotate_seccomp(pod: At<Pod>) {
    let own = pod.spec().security_context().seccomp_profile();
    let of_containers = parts::containers(pod.spec()).map(|container| {
        let key =
            format!("container.seccomp.security.alpha.kubernetes.io/{}", container.name().get());
        (key, container.security_context().seccomp_profile())
    });
    let annotations = pod.metadata().annotations();
    let written = annotations.by_key();
    let profiles = of_containers.chain([("seccomp.security.alpha.kubernetes.io/pod".into(), own)]);
    for (key, profile) in profiles.filter(|(key, _)| !written.contains_key(key.as_str())) {
        let value = match profile.type_().get() {
            "Localhost" => format!("localhost/{}", profile.localhost_profile().get()),
            "RuntimeDefault" => "runtime/default".into(),
            "Unconfined" => "unconfined".into(),
            _ => continue,
        };
        At::<Str>::of(annotations.new_entry(&key)).set(&value);
    }
}

/// The stages name no family where the settings name no service range. A server that is given
/// none has an IPv4 range.
fn families(service: At<Service>, cluster: &Cluster) {
    let (spec, families) = (service.spec(), service.spec().ip_families());
    let policy = spec.ip_family_policy();
    if cluster.service_ranges.is_empty() && families.is_empty() && policy.is_set() {
        families.push().set("IPv4");
        let has_no_address = spec.is_headless() && spec.selector().is_empty();
        if policy == "RequireDualStack" || policy != "SingleStack" && has_no_address {
            families.push().set("IPv6");
        }
    }
}
