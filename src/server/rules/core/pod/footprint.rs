//! What a whole Pod requests and is limited to, as the scheduler and the admission plugins count it.

use std::collections::BTreeMap;

use api::core_v1::{Container, Pod, ResourceRequirements};

use super::resources::ResourceList;
use super::{parts, pod_resources};
use crate::model::formats::quantity::Amount;
use crate::server::rules::prelude::*;

pub(crate) type Amounts<'a> = BTreeMap<&'a str, Amount>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Request,
    Limit,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Request, Self::Limit];

    pub fn of(self, resources: At<'_, ResourceRequirements>) -> ResourceList<'_> {
        match self {
            Self::Request => resources.requests(),
            Self::Limit => resources.limits(),
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Request => "request",
            Self::Limit => "limit",
        }
    }
}

pub(crate) fn amounts(list: ResourceList<'_>) -> Amounts<'_> {
    list.iter().map(|entry| (entry.entry_key(), entry.get())).collect_map()
}

/// The containers' peak, or the Pod's own amounts where it has them, without its overhead. What is
/// being shrunk holds what it has, until the kubelet has taken that away.
pub(crate) fn held<'a>(pod: At<'a, Pod>, side: Side) -> Amounts<'a> {
    let (spec, status) = (pod.spec(), pod.status());
    let statuses = status.container_statuses().iter().chain(status.init_container_statuses());
    let statuses = statuses.map(|it| (it.name().get(), it)).collect_map();
    let is_infeasible = status.resize() == "Infeasible"
        || status
            .conditions()
            .iter()
            .any(|it| it.type_() == "PodResizePending" && it.reason() == "Infeasible");
    let settle = |wanted, actual: At<'a, ResourceRequirements>, allocated: ResourceList<'a>| {
        let is_dropped = is_infeasible && actual.is_set();
        let mut own = if is_dropped { Amounts::new() } else { amounts(side.of(wanted)) };
        let allocated = allocated.iter().filter(|_| side == Side::Request);
        for has in side.of(actual).iter().chain(allocated) {
            let most = own.entry(has.entry_key()).or_default();
            *most = has.get().max(*most);
        }
        own
    };
    let mut totals = pod_resources::peak(spec, &|container: At<'a, Container>, is_init| {
        let runs = !is_init || parts::is_sidecar(container);
        match statuses.get(container.name().get()).filter(|_| runs) {
            Some(has) => settle(container.resources(), has.resources(), has.allocated_resources()),
            None => amounts(side.of(container.resources())),
        }
    });
    if side.of(spec.resources()).is_set() {
        let own = settle(spec.resources(), status.resources(), status.allocated_resources());
        let names = side.of(spec.resources()).iter().map(|entry| entry.entry_key());
        totals.extend(names.map(|name| (name, own.get(name).copied().unwrap_or_default())));
    }
    totals
}

/// The entry that adds most to a Pod's amount of a resource. One that a person wrote comes first.
pub(crate) fn largest<'a>(pod: At<'a, Pod>, side: Side, name: &str) -> Option<Cursor<'a>> {
    let entries =
        parts::own_containers(pod.spec()).filter_map(|it| side.of(it.resources()).find(name));
    let of_containers = || entries.max_by_key(|entry| (entry.is_written(), entry.get()));
    side.of(pod.spec().resources()).find(name).or_else(of_containers).map(Cursor::from)
}
