//! Ways through a PodSpec that several rules take.

use api::core_v1::{
    Container, LifecycleHandler, PodAffinity, PodAffinityTerm, PodSpec, PodTemplateSpec, Probe,
};

use crate::server::rules::prelude::*;

pub(crate) const MIRROR: &str = "kubernetes.io/config.mirror";

/// Whether the Pod shows a kubelet's static Pod.
pub(crate) fn is_mirror(metadata: At<api::meta_v1::ObjectMeta>) -> bool {
    metadata.annotations().find(MIRROR).is_some()
}

/// Init, ordinary and ephemeral containers, in that order.
pub(crate) fn containers(spec: At<'_, PodSpec>) -> impl Iterator<Item = At<'_, Container>> + Clone {
    [spec.init_containers(), spec.containers(), spec.ephemeral_containers().cast()]
        .into_iter()
        .flatten()
}

/// The containers that a Pod starts with.
pub(crate) fn own_containers(
    spec: At<'_, PodSpec>,
) -> impl Iterator<Item = At<'_, Container>> + Clone {
    spec.init_containers().iter().chain(spec.containers())
}

/// Of an init container: whether it keeps running beside the others.
pub(crate) fn is_sidecar(container: At<Container>) -> bool {
    container.restart_policy() == "Always"
}

pub(crate) fn probes(container: At<'_, Container>) -> impl Iterator<Item = At<'_, Probe>> {
    [container.liveness_probe(), container.readiness_probe(), container.startup_probe()]
        .into_iter()
        .filter_map(At::if_set)
}

pub(crate) fn hooks(
    container: At<'_, Container>,
) -> impl Iterator<Item = At<'_, LifecycleHandler>> {
    let lifecycle = container.lifecycle().if_set().into_iter();
    lifecycle.flat_map(|hooks| [hooks.post_start(), hooks.pre_stop()]).filter_map(At::if_set)
}

/// Affinity and anti-affinity to other Pods, which have the same shape.
pub(super) fn pod_affinities(spec: At<'_, PodSpec>) -> impl Iterator<Item = At<'_, PodAffinity>> {
    let affinity = spec.affinity().if_set().into_iter();
    affinity.flat_map(|both| [both.pod_affinity(), both.pod_anti_affinity().cast()])
}

pub(crate) fn affinity_terms(
    spec: At<'_, PodSpec>,
) -> impl Iterator<Item = At<'_, PodAffinityTerm>> {
    pod_affinities(spec).flat_map(|affinity| {
        let preferred = affinity.preferred_during_scheduling_ignored_during_execution().iter();
        let required = affinity.required_during_scheduling_ignored_during_execution().iter();
        required.chain(preferred.map(|weighted| weighted.pod_affinity_term()))
    })
}

/// The format of `<pod>-<part>`, the name of a claim that is made for a Pod.
pub(crate) fn claim_name(pod: &str, part: &str) -> Result<(), String> {
    // Said first, so that a huge name is not copied for each claim.
    if pod.len() > 253 {
        return Err("is too long, because the Pod's name is".into());
    }
    names::dns_subdomain(&format!("{pod}-{part}"))
}

pub(crate) fn is_windows(spec: At<PodSpec>) -> bool {
    spec.os().name() == "windows"
}

pub(crate) fn has_own_users(spec: At<PodSpec>) -> bool {
    spec.host_users().opt() == Some(false)
}

/// Each container that has an annotation whose key is `prefix` and its name.
pub(crate) fn annotated_containers<'a>(
    pod: At<'a, PodTemplateSpec>,
    prefix: &str,
) -> Vec<(At<'a, Str>, At<'a, Container>)> {
    let annotations = pod.metadata().annotations().iter();
    let by_name = annotations
        .filter_map(|entry| Some((entry.entry_key().strip_prefix(prefix)?, entry)))
        .collect_map();
    containers(pod.spec())
        .filter_map(|container| Some((*by_name.get(container.name().get())?, container)))
        .collect()
}
