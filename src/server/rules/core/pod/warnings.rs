//! The server's warnings about a Pod or a template.

use api::core_v1::{PodSpec, PodTemplateSpec};

use super::resources::{self, ResourceList};
use super::{affinity, annotations, env, network, node_selector, parts, ports, seccomp, spread};
use crate::server::rules::prelude::*;
use crate::server::rules::storage::volume;

const WARNS_OF_PODS: Releases = Releases::since(22);
const WARNS_OF_NEGATIVE_GRACE: Releases = Releases::since(27);
const WARNS_OF_REPEATED_VOLUMES: Releases = Releases::before(28);

pub(super) fn warn(pod: At<PodTemplateSpec>, check: &mut Check) {
    if !check.release_in(WARNS_OF_PODS) {
        return;
    }
    let spec = pod.spec();
    annotations::warn(pod.metadata(), check);
    seccomp::warn(pod, check);
    for label in spec.node_selector() {
        node_selector::warn_of_label(*label, label.entry_key(), check);
    }
    affinity::warn(spec, check);
    spread::warn(spec, check);
    for item in spec.volumes() {
        volume::warn(item, check);
    }
    if check.release_in(WARNS_OF_REPEATED_VOLUMES) {
        repeated_names(&mut spec.volumes().iter().map(|item| item.name()), check);
    }
    network::warn(spec, check);
    pull_secrets(spec, check);
    fractional_bytes(spec.overhead(), check);
    for container in parts::containers(spec) {
        fractional_bytes(container.resources().limits(), check);
        fractional_bytes(container.resources().requests(), check);
        env::warn(container, check);
    }
    ports::warn(spec, check);
    let grace = spec.termination_grace_period_seconds();
    if grace.get() < 0 && check.release_in(WARNS_OF_NEGATIVE_GRACE) {
        check.warn(Code::FIELD_NEGATIVE, grace, "is negative, and counts as 1; use 0 or more");
    }
}

fn repeated_names(names: &mut dyn Iterator<Item = At<Str>>, check: &mut Check) {
    let mut seen = Seen::default();
    for name in names {
        if let Some(first) = seen.earlier(name.get(), name) {
            check.warn(
                Code::FIELD_REDUNDANT,
                name,
                format_args!("{} is already listed at {}", quoted(name.get()), first.location()),
            );
        }
    }
}

fn pull_secrets(spec: At<PodSpec>, check: &mut Check) {
    let names = || spec.image_pull_secrets().iter().map(|secret| secret.name());
    repeated_names(&mut names(), check);
    for name in names().filter(|name| !name.is_set()) {
        check.warn(Code::FIELD_REDUNDANT, name, "is empty; name a Secret, or remove the item");
    }
}

fn fractional_bytes(list: ResourceList, check: &mut Check) {
    for entry in
        list.iter().filter(|entry| matches!(entry.entry_key(), "memory" | "ephemeral-storage"))
    {
        resources::warn_of_fraction(entry, check);
    }
}
