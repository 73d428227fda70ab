//! A Pod's quality of service, which follows from its requests and limits of cpu and memory.

use api::core_v1::{PodSpec, ResourceRequirements};

use super::parts;
use crate::model::cluster::Cluster;
use crate::model::formats::quantity::Amount;
use crate::server::rules::prelude::*;

/// Resources of the whole Pod, even empty ones, hide those of its containers.
pub(crate) fn of_pod(spec: At<PodSpec>, cluster: &Cluster) -> &'static str {
    match spec.resources().if_set().filter(|_| cluster.enabled(Gate::PodLevelResources)) {
        Some(own) => of_all(&[own]),
        None => of_containers(spec),
    }
}

pub(super) fn of_containers(spec: At<PodSpec>) -> &'static str {
    of_all(&Vec::from_iter(parts::own_containers(spec).map(|container| container.resources())))
}

fn of_all(all: &[At<ResourceRequirements>]) -> &'static str {
    let (mut has_any, mut is_guaranteed) = (false, true);
    for resource in ["cpu", "memory"] {
        let amount = |list: At<Map<Quantity>>| {
            list.find(resource).map_or(Amount::ZERO, |entry| entry.get().max(Amount::ZERO))
        };
        let (mut requested, mut limited) = (Amount::ZERO, Amount::ZERO);
        for resources in all {
            requested = requested + amount(resources.requests());
            limited = limited + amount(resources.limits());
            is_guaranteed &= amount(resources.limits()) > Amount::ZERO;
        }
        has_any |= requested + limited > Amount::ZERO;
        is_guaranteed &= requested == limited;
    }
    match (has_any, is_guaranteed) {
        (false, _) => "BestEffort",
        (true, true) => "Guaranteed",
        (true, false) => "Burstable",
    }
}
