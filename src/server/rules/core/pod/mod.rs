//! Pods, and the Pod template that workloads share.

mod affinity;
mod allowed;
mod annotations;
mod app_armor;
mod claims;
mod containers;
mod defaults;
mod env;
mod ephemeral;
pub(crate) mod field_refs;
pub(crate) mod footprint;
mod gates;
pub(crate) mod image;
mod label_keys;
mod mounts;
mod network;
pub(crate) mod node_selector;
mod os;
pub(crate) mod parts;
pub(crate) mod pod_resources;
mod ports;
mod probes;
mod profiles;
pub(crate) mod quality_of_service;
mod resize;
pub(crate) mod resource_names;
pub(crate) mod resources;
mod restarts;
mod seccomp;
mod security;
mod spec;
mod spread;
pub(crate) mod template;
pub(crate) mod tolerations;
mod update;
mod warnings;
mod windows;

use api::core_v1::{Pod, PodSpec, PodTemplate};

use crate::model::cluster::ObjectSource;
use crate::server::rules::Subresource;
use crate::server::rules::prelude::*;
use crate::server::rules::storage::volume;

pub(crate) const KINDS: &[Rules] = &[Rules::of::<Pod>(&[""]), Rules::of::<PodTemplate>(&[""])];

/// The gated fields of a PodSpec, with those of its volumes.
pub(crate) const GATED: &[Gated] =
    &gates::joined::<{ gates::ROWS.len() + volume::GATED.len() }>(gates::ROWS, volume::GATED);

impl Kind for Pod {
    const GATED: &'static [&'static [Gated]] = &[GATED];
    const SUBRESOURCES: &'static [Subresource] = &[ephemeral::SUBRESOURCE, resize::SUBRESOURCE];

    fn defaults(pod: At<Self>, check: &mut Check) {
        defaults::pod_only(pod.spec(), check);
        defaults::common(pod.metadata(), pod.spec(), check);
    }

    fn prepare(pod: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        template::prepare(pod.cast(), old.map(At::cast), check);
        if old.is_none() && !is_already_admitted(check) {
            label_keys::merge(pod.cast(), check);
            seccomp::fill_from_annotations(pod.cast(), check);
            app_armor::synchronize(pod.cast(), check);
        }
    }

    fn validate(pod: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        validate_alone(pod, old, check);
        match old {
            Some(old) => update::validate(pod, old, check),
            None => validate_create(pod, check),
        }
    }

    fn warn(pod: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const WARNS_OF_HOST_NAMES: Releases = Releases::since(27);
        if old.is_some() {
            return;
        }
        let name = pod.metadata().name();
        if let Err(flaw) = names::dns_label(name.get())
            && check.release_in(WARNS_OF_HOST_NAMES)
        {
            check.warn(
                Code::NAME_NOT_A_HOSTNAME,
                name,
                format_args!(
                    "becomes the Pod's host name, but as one {} {flaw}",
                    quoted(name.get())
                ),
            );
        }
        warnings::warn(pod.cast(), check);
    }
}

/// Whether a server has already made the changes that it makes to a new Pod.
fn is_already_admitted(check: &Check) -> bool {
    check.cluster.object_source == ObjectSource::Cluster
}

/// The rules that hold however a Pod is written.
fn validate_alone(pod: At<Pod>, old: Option<At<Pod>>, check: &mut Check) {
    meta::standard(pod.metadata(), names::dns_subdomain, check);
    spec::validate(pod.cast(), old.map(At::cast), Some(pod.metadata()), check);
    tokens_have_an_account(pod.spec(), check);
    for container in parts::own_containers(pod.spec()) {
        containers::image_is_trimmed(container, check);
    }
}

fn validate_create(pod: At<Pod>, check: &mut Check) {
    let spec = pod.spec();
    if !is_already_admitted(check) {
        check.unset_because(
            spec.ephemeral_containers(),
            "a new Pod cannot have ephemeral containers; add one later with kubectl debug",
        );
    }
    if spec.scheduling_gates().is_set() {
        check.unset_because(spec.node_name(), "cannot be set while the Pod has schedulingGates");
    }
    seccomp::annotations_agree(pod.cast(), check);
    app_armor::annotations_agree(pod.cast(), check);
}

fn tokens_have_an_account(spec: At<PodSpec>, check: &mut Check) {
    if !spec.service_account_name().is_set() {
        for source in spec.volumes().iter().flat_map(|item| item.projected().sources()) {
            check.unset_because(
                source.service_account_token(),
                "needs the Pod's serviceAccountName to be set",
            );
        }
    }
}

pub(crate) fn preemption_policy(policy: At<Str>, check: &mut Check) {
    let reason = if policy.get().is_empty() { Reason::Required } else { Reason::NotSupported };
    check.one_of(policy, &["PreemptLowerPriority", "Never"]).with_reason(reason);
}
