//! The defaults and conversions that no rule can see, and that the stages therefore leave out.

use api::apps_v1::{DaemonSet, Deployment, StatefulSet};
use api::batch_v1::Job;
use api::core_v1::{Node, Pod, Secret};
use api::discovery_v1::EndpointSlice;
use api::networking_v1::NetworkPolicy;
use api::storage_v1::CSIDriver;

use crate::model::cluster::Cluster;
use crate::model::formats::bytes;
use crate::server::rules::prelude::*;

pub(super) fn fill(object: Cursor, kind: &str, cluster: &Cluster) {
    match kind {
        "CSIDriver" => driver(At::of(object), cluster),
        "DaemonSet" => rolling_update(At::of(object)),
        "Deployment" => rollback(At::of(object)),
        "EndpointSlice" => {
            At::<EndpointSlice>::of(object).ports().iter().for_each(|it| it.name().default_to(""));
        }
        "HorizontalPodAutoscaler" => super::autoscaler::move_selectors(At::of(object)),
        "NetworkPolicy" => network_policy(At::of(object)),
        "Node" => pod_range(At::of(object)),
        "Pod" => service_account(At::of(object)),
        "Secret" => merge_string_data(At::of(object)),
        "StatefulSet" => claim_templates(At::of(object)),
        _ => {}
    }
}

/// These are there before the server prepares a write, and again when it reads the object back.
pub(super) fn fill_what_a_write_resets(object: Cursor, kind: &str) {
    let phase = |phase| At::<Pod>::of(object).status().phase().default_to(phase);
    match kind {
        "Job" => {
            let job = At::<Job>::of(object);
            if job.metadata().labels().is_empty() {
                job.metadata().labels().assign(job.spec().template().metadata().labels());
            }
        }
        "Namespace" => phase("Active"),
        "PersistentVolume" | "PersistentVolumeClaim" => phase("Pending"),
        _ => {}
    }
}

fn driver(driver: At<CSIDriver>, cluster: &Cluster) {
    let spec = driver.spec();
    for (gate, switch) in [
        (Gate::CSIServiceAccountToken, spec.requires_republish()),
        (Gate::CSIStorageCapacity, spec.storage_capacity()),
        (Gate::SELinuxMountReadWriteOncePod, spec.se_linux_mount()),
        (Gate::VolumeLimitScaling, spec.prevent_pod_scheduling_if_missing()),
    ] {
        if cluster.enabled(gate) {
            switch.default_to(false);
        }
    }
}

/// The server holds both limits as numbers, even where the strategy does not use them.
fn rolling_update(set: At<DaemonSet>) {
    if let Some(limits) = set.spec().update_strategy().rolling_update().if_set() {
        limits.max_surge().cast::<Int>().default_to(0);
        limits.max_unavailable().cast::<Int>().default_to(0);
    }
}

/// The server holds this annotation as a number.
fn rollback(deployment: At<Deployment>) {
    let annotations = deployment.metadata().annotations();
    if let Some(revision) = annotations.find("deprecated.deployment.rollback.to") {
        match revision.get().parse::<i64>() {
            Ok(number) => revision.set(&number.to_string()),
            Err(_) => revision.clear(),
        }
    }
}

fn network_policy(policy: At<NetworkPolicy>) {
    let (spec, types) = (policy.spec(), policy.spec().policy_types());
    let incoming = spec.ingress().iter().flat_map(|rule| rule.ports());
    for port in incoming.chain(spec.egress().iter().flat_map(|rule| rule.ports())) {
        port.protocol().default_to("TCP");
    }
    if types.is_empty() {
        types.push().set("Ingress");
        if !spec.egress().is_empty() {
            types.push().set("Egress");
        }
    }
}

fn pod_range(node: At<Node>) {
    if let Some(first) = node.spec().pod_cidrs().first() {
        node.spec().pod_cidr().assign(first);
    }
}

/// A plugin may have named the account since the defaults mirrored it.
fn service_account(pod: At<Pod>) {
    pod.spec().service_account().assign(pod.spec().service_account_name());
}

fn merge_string_data(secret: At<Secret>) {
    let encoded = secret.data().by_key();
    for plain in secret.string_data() {
        let key = plain.entry_key();
        let entry = encoded.get(key).map_or_else(|| secret.data().new_entry(key), |it| **it);
        At::<Str>::of(entry).set(&bytes::encode(plain.get().as_bytes()));
    }
    secret.string_data().clear();
}

fn claim_templates(set: At<StatefulSet>) {
    for template in set.spec().volume_claim_templates() {
        template.api_version().set("v1");
        template.kind().set("PersistentVolumeClaim");
    }
}
