//! From the form that the rules read back to the version that was sent.

use api::core_v1::Pod;
use api::discovery_v1::Endpoint;
use api::flowcontrol_v1::PriorityLevelConfiguration;
use api::{discovery_v1beta1, node_v1, node_v1alpha1};

use super::autoscaler;
use crate::model::cluster::Cluster;
use crate::model::schema::Resource;
use crate::server::rules::KEEP_ZERO_SHARES;
use crate::server::rules::prelude::*;

/// The version in which the server keeps a kind, where the way through it changes an object.
pub(super) fn in_storage(resource: &'static Resource, cluster: &Cluster) -> &'static Resource {
    const AUTOSCALERS_ARE_V1: Releases = Releases::before(27);
    let is_v1 = AUTOSCALERS_ARE_V1.contains(cluster.release);
    let version = if is_v1 { "autoscaling/v1" } else { "autoscaling/v2" };
    Resource::find(version, resource.kind).unwrap_or(resource)
}

/// Fields that the defaults only copied to their main place, such as an Event's, need no way back.
pub(super) fn convert(object: Cursor, to: &Resource, cluster: &Cluster) {
    const DEVICES_ARE_BASIC: Releases = Releases::since(33);
    At::<Pod>::of(object).api_version().set(to.api_version);
    match (to.kind, to.api_version.rsplit('/').next().unwrap_or_default()) {
        ("EndpointSlice", "v1beta1") => {
            let endpoints = At::<api::discovery_v1::EndpointSlice>::of(object).endpoints();
            endpoints.iter().for_each(|endpoint| topology(endpoint, cluster));
        }
        ("HorizontalPodAutoscaler", version @ ("v1" | "v2beta1")) => {
            autoscaler::to_older(At::of(object), version == "v1", cluster.release);
        }
        ("PriorityLevelConfiguration", "v1beta3") => mark_zero_shares(At::of(object)),
        ("ResourceSlice", "v1alpha3" | "v1beta1")
            if DEVICES_ARE_BASIC.contains(cluster.release) =>
        {
            let devices = At::<api::resource_v1beta1::ResourceSlice>::of(object).spec().devices();
            devices.iter().for_each(|device| device.basic().ensure_present());
        }
        ("RuntimeClass", "v1alpha1") => runtime_class(At::of(object)),
        _ => {}
    }
}

fn topology(endpoint: At<Endpoint>, cluster: &Cluster) {
    const TOPOLOGY_IS_DEPRECATED: Releases = Releases::since(21);
    if !TOPOLOGY_IS_DEPRECATED.contains(cluster.release) {
        return;
    }
    let topology = endpoint.cast::<discovery_v1beta1::Endpoint>().topology();
    topology.assign(endpoint.deprecated_topology());
    if let Some(zone) = endpoint.zone().opt() {
        topology.entry("topology.kubernetes.io/zone").set(zone);
    }
    if let Some(node) = endpoint.node_name().opt() {
        topology.entry("kubernetes.io/hostname").default_to(node);
    }
}

/// In this version 0 is the same as unset, and would be read as the default.
fn mark_zero_shares(level: At<PriorityLevelConfiguration>) {
    let limited = level.spec().limited();
    if limited.is_set() && limited.nominal_concurrency_shares() == 0 {
        level.metadata().annotations().entry(KEEP_ZERO_SHARES).set("");
    }
}

fn runtime_class(class: At<node_v1::RuntimeClass>) {
    let spec = class.cast::<node_v1alpha1::RuntimeClass>().spec();
    spec.runtime_handler().assign(class.handler());
    spec.overhead().assign(class.overhead().cast());
    spec.scheduling().assign(class.scheduling().cast());
}
