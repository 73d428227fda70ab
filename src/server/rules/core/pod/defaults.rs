//! What the server fills in and converts, in every PodSpec and in a Pod's alone.

use api::core_v1::{Container, HTTPGetAction, PodSpec, Probe, ResourceRequirements};
use api::meta_v1::ObjectMeta;

use super::{field_refs, image, parts, pod_resources, resources};
use crate::server::rules::prelude::*;
use crate::server::rules::storage::volume;

const OBSOLETE_ANNOTATIONS: [&str; 4] = [
    "pod.beta.kubernetes.io/init-containers",
    "pod.alpha.kubernetes.io/init-containers",
    "pod.beta.kubernetes.io/init-container-statuses",
    "pod.alpha.kubernetes.io/init-container-statuses",
];

pub(super) fn common(metadata: At<ObjectMeta>, spec: At<PodSpec>, check: &mut Check) {
    const TEMPLATES_GET_HOST_PORTS: Releases = Releases::before(28);
    for annotation in metadata.annotations() {
        if OBSOLETE_ANNOTATIONS.contains(&annotation.entry_key()) {
            check.discard(
                Code::DEPRECATED_ANNOTATION,
                annotation,
                "is dropped; list init containers in spec.initContainers",
            );
        }
    }
    spec.dns_policy().default_to("ClusterFirst");
    spec.restart_policy().default_to("Always");
    spec.scheduler_name().default_to("default-scheduler");
    spec.termination_grace_period_seconds().default_to(30);
    spec.security_context().ensure_present();
    service_account(spec);
    resources::round_up(spec.overhead());
    round_up(spec.resources());
    if check.release_in(TEMPLATES_GET_HOST_PORTS)
        || check.enabled(Gate::DefaultHostNetworkHostPortsInPodTemplates)
    {
        host_ports(spec);
    }
    for item in spec.volumes() {
        volume::defaults(item, check);
    }
    parts::containers(spec).for_each(container);
}

/// The defaults that a template does not get. They come before the common ones.
pub(super) fn pod_only(spec: At<PodSpec>, check: &mut Check) {
    const FILLS_RESIZE_POLICY: Releases = Releases::before(33);
    const REPLACES_NEGATIVE_GRACE: Releases = Releases::since(27);
    for container in parts::own_containers(spec) {
        resources::fill_from(container.resources().requests(), container.resources().limits());
    }
    if check.release_in(FILLS_RESIZE_POLICY) && check.enabled(Gate::InPlacePodVerticalScaling) {
        spec.containers().iter().for_each(resize_policy);
    }
    if check.enabled(Gate::PodLevelResources) {
        pod_resources::defaults(spec, check);
    }
    spec.enable_service_links().default_to(true);
    host_ports(spec);
    let grace = spec.termination_grace_period_seconds();
    if grace.get() < 0 && check.release_in(REPLACES_NEGATIVE_GRACE) {
        check.advise(Code::FIELD_NEGATIVE, grace, "is negative, so the server stores 1 instead");
        grace.set(1);
    }
}

/// `serviceAccount` is an old name of `serviceAccountName`, which wins.
fn service_account(spec: At<PodSpec>) {
    let (name, alias) = (spec.service_account_name(), spec.service_account());
    if name.is_set() { alias.assign(name) } else { name.assign(alias) }
}

fn host_ports(spec: At<PodSpec>) {
    if spec.host_network().get() {
        for port in parts::own_containers(spec).flat_map(At::<Container>::ports) {
            port.host_port().default_to(port.container_port().get());
        }
    }
}

fn resize_policy(container: At<Container>) {
    let policies = container.resize_policy();
    for resource in ["cpu", "memory"] {
        let is_requested = container.resources().requests().find(resource).is_some();
        if is_requested && !policies.iter().any(|policy| policy.resource_name() == resource) {
            let policy = policies.push();
            policy.resource_name().set(resource);
            policy.restart_policy().set("NotRequired");
        }
    }
}

fn round_up(requirements: At<ResourceRequirements>) {
    resources::round_up(requirements.limits());
    resources::round_up(requirements.requests());
}

fn container(container: At<Container>) {
    container.image_pull_policy().default_to(image::default_pull_policy(container.image().get()));
    container.termination_message_path().default_to("/dev/termination-log");
    container.termination_message_policy().default_to("File");
    for port in container.ports() {
        port.protocol().default_to("TCP");
    }
    for source in container.env().iter().filter_map(|variable| variable.value_from().if_set()) {
        field_refs::defaults(source.field_ref());
        if let Some(file) = source.file_key_ref().if_set() {
            file.optional().default_to(false);
        }
    }
    round_up(container.resources());
    parts::probes(container).for_each(probe);
    parts::hooks(container).for_each(|hook| http_get(hook.http_get()));
}

fn probe(probe: At<Probe>) {
    probe.timeout_seconds().default_to(1);
    probe.period_seconds().default_to(10);
    probe.success_threshold().default_to(1);
    probe.failure_threshold().default_to(3);
    http_get(probe.http_get());
    if let Some(grpc) = probe.grpc().if_set() {
        grpc.service().default_to("");
    }
}

fn http_get(action: At<HTTPGetAction>) {
    if action.is_set() {
        action.path().default_to("/");
        action.scheme().default_to("HTTP");
    }
}
