//! A Pod's `ephemeralcontainers` subresource, through which `kubectl debug` adds a container.

use api::core_v1::Pod;

use super::{parts, update};
use crate::server::rules::Subresource;
use crate::server::rules::prelude::*;

pub(super) const SUBRESOURCE: Subresource = Subresource {
    name: "ephemeralcontainers",
    // Earlier, it took a kind of its own.
    is_served: |check| {
        check.release_in(Releases::since(22)) && check.enabled(Gate::EphemeralContainers)
    },
    prepare: |pod, old, _| prepare(At::of(pod), At::of(old)),
    validate: |pod, old, check| validate(At::of(pod), At::of(old), check),
};

const SPARES_MIRROR_PODS: Releases = Releases::since(27);

fn prepare(pod: At<Pod>, old: At<Pod>) {
    let asked = At::of(pod.spec().ephemeral_containers().detached_copy());
    update::undo_all(pod, old);
    pod.spec().ephemeral_containers().assign(asked);
}

fn validate(pod: At<Pod>, old: At<Pod>, check: &mut Check) {
    let containers = pod.spec().ephemeral_containers();
    if parts::is_mirror(old.metadata()) && check.release_in(SPARES_MIRROR_PODS) {
        let message = "a kubelet's static Pod cannot have ephemeral containers";
        check.forbidden(Code::FIELD_CONFLICT, containers, message).reported_as("[]");
        return;
    }
    super::validate_alone(pod, Some(old), check);
    let by_name = containers.iter().map(|it| (it.name().get(), it)).collect_map();
    for stored in old.spec().ephemeral_containers() {
        let (at, verb) = match by_name.get(stored.name().get()) {
            None => (Some(*containers), "removed"),
            Some(now) => (now.first_difference(*stored, &[]), "changed"),
        };
        if let Some(at) = at {
            let name = quoted(stored.name().get());
            let message =
                format_args!("the ephemeral container {name} cannot be {verb}; only add new ones");
            check.forbidden(Code::FIELD_IMMUTABLE, at, message).reported_at(containers);
        }
    }
}
