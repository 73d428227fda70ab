//! The rules of a PodSpec, in an order that puts causes before their effects.

use std::collections::BTreeSet;

use api::core_v1::{PodSpec, PodTemplateSpec};
use api::meta_v1::ObjectMeta;

use super::allowed::Allowed;
use super::mounts::Volumes;
use super::{
    affinity, annotations, claims, containers, network, os, pod_resources, resources, security,
    spread, tolerations,
};
use crate::server::rules::prelude::*;

/// What the rules of one container need to know of the rest.
pub(super) struct Context<'a> {
    pub spec: At<'a, PodSpec>,
    pub allowed: Allowed,
    pub volumes: Volumes<'a>,
    pub claims: BTreeSet<&'a str>,
}

/// A Pod is read as a template too. It has `pod_metadata`, and a few rules are stricter for it.
pub(super) fn validate(
    new: At<PodTemplateSpec>,
    old: Option<At<PodTemplateSpec>>,
    pod_metadata: Option<At<ObjectMeta>>,
    check: &mut Check,
) {
    let spec = new.spec();
    let mut allowed = Allowed::new(spec, old, check);
    allowed.merged_spread_keys |= pod_metadata.is_some() && super::is_already_admitted(check);
    let found = check.group(|check| annotations::validate(new, allowed, check));
    if pod_metadata.is_none() {
        found.moved(new.metadata(), new.location());
    }
    let volumes = Volumes::validate(spec, old.map(|old| old.spec()), pod_metadata, check);
    let claims = claims::of_pod(spec, pod_metadata, check);
    let context = Context { spec, allowed, volumes, claims };
    containers::validate(&context, check);
    pod_resources::validate(&context, check);
    resources::overhead(spec.overhead(), allowed.partial_huge_pages, check);
    lifetime(spec, check);
    references(spec, check);
    network::validate(spec, pod_metadata.is_some(), allowed, check);
    security::of_pod(spec, allowed, check);
    scheduling(spec, allowed, check);
    os::validate(spec, check);
}

fn lifetime(spec: At<PodSpec>, check: &mut Check) {
    check.required_one_of(spec.restart_policy(), &["Always", "OnFailure", "Never"]);
    if let Some(deadline) = spec.active_deadline_seconds().if_set() {
        check.in_range(deadline, 1..=i32::MAX.into());
    }
    for gate in spec.readiness_gates() {
        check.format(gate.condition_type(), names::qualified_name);
    }
}

fn references(spec: At<PodSpec>, check: &mut Check) {
    for name in [
        spec.service_account_name(),
        spec.node_name(),
        spec.priority_class_name(),
        spec.runtime_class_name(),
    ] {
        check.optional_name(name, names::dns_subdomain);
    }
    if let Some(workload) = spec.workload_ref().if_set() {
        check.name(workload.name(), names::dns_subdomain);
        check.name(workload.pod_group(), names::dns_label);
        check.optional_name(workload.pod_group_replica_key(), names::dns_label);
    }
    if let Some(group) = spec.scheduling_group().if_set() {
        check
            .required_name(group.pod_group_name(), names::dns_subdomain)
            .with_reason(Reason::Invalid);
    }
}

fn scheduling(spec: At<PodSpec>, allowed: Allowed, check: &mut Check) {
    const GATES_HAVE_QUALIFIED_NAMES: Releases = Releases::since(27);
    meta::labels(spec.node_selector(), check);
    affinity::validate(spec, allowed, check);
    spread::validate(spec, allowed, check);
    tolerations::validate(spec.tolerations(), allowed.comparing_tolerations, check);
    if let Some(policy) = spec.preemption_policy().if_set() {
        super::preemption_policy(policy, check);
    }
    let mut seen = Seen::default();
    for gate in spec.scheduling_gates() {
        if check.release_in(GATES_HAVE_QUALIFIED_NAMES) {
            check.format(gate.name(), names::qualified_name).reported_at(gate);
        } else {
            check.required(gate.name()).reported_at(gate);
        }
        check.unique(gate.name(), &mut seen).reported_at(gate);
    }
}
