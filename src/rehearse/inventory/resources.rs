//! What a Pod requests and what a Node has.

use std::collections::BTreeMap;

use api::core_v1::{Pod, PodSpec};

use crate::model::formats::quantity::Amount;
use crate::server::rules::core::pod::{parts, pod_resources};
use crate::server::rules::prelude::*;

/// In the scheduler's units: thousandths of a CPU, and whole ones of everything else.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(in crate::rehearse) struct Resources(BTreeMap<String, i128>);

impl Resources {
    pub fn of(list: At<Map<Quantity>>) -> Self {
        Self::from_amounts(list.iter().map(|entry| (entry.entry_key(), entry.get())))
    }

    fn from_amounts<'a>(amounts: impl IntoIterator<Item = (&'a str, Amount)>) -> Self {
        let in_units = |(name, amount): (&str, Amount)| {
            let units = if name == "cpu" { amount.millis() } else { amount.units() };
            (name.into(), units.clamp(0, i64::MAX.into()))
        };
        Self(amounts.into_iter().map(in_units).filter(|(_, units)| *units > 0).collect())
    }

    /// The containers' peak, or the Pod's own requests where it has them, plus its overhead.
    pub fn requested_by(pod: At<Pod>) -> Self {
        let spec = pod.spec();
        let mut amounts = pod_resources::totals(while_resizing(pod), |it| it.requests());
        amounts.extend(spec.resources().requests().iter().map(|it| (it.entry_key(), it.get())));
        let mut requests = Self::from_amounts(amounts);
        requests.add(&Self::of(spec.overhead()), 1);
        requests
    }

    pub fn get(&self, name: &str) -> i128 {
        self.0.get(name).copied().unwrap_or(0)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, i128)> {
        self.0.iter().map(|(name, units)| (name.as_str(), *units))
    }

    pub fn add(&mut self, other: &Self, times: i128) {
        for (name, units) in other.iter() {
            match self.0.get_mut(name) {
                Some(total) => *total += units * times,
                None => _ = self.0.insert(name.into(), units * times),
            }
        }
    }

    /// As a quantity, such as `1500m` or `8Gi`.
    pub fn spell(name: &str, units: i128) -> Amount {
        let suffix = if name == "cpu" { "m" } else { "" };
        Amount::parse(&format!("{}{suffix}", units.max(0))).unwrap_or_default()
    }
}

/// A container that is being shrunk holds what it has, until the kubelet has taken that away.
fn while_resizing(pod: At<Pod>) -> At<PodSpec> {
    let status = pod.status();
    let statuses = status.container_statuses().iter().chain(status.init_container_statuses());
    let held: BTreeMap<_, _> =
        statuses.map(|it| (it.name().get(), it.resources().requests())).collect();
    let raise = |spec: At<PodSpec>, writes: bool| {
        let mut is_short = false;
        for container in parts::own_containers(spec) {
            for has in held.get(container.name().get()).copied().into_iter().flatten() {
                let wants = container.resources().requests().entry(has.entry_key());
                if has.get() > wants.get() {
                    is_short = true;
                    writes.then(|| wants.assign(has));
                }
            }
        }
        is_short
    };
    if !raise(pod.spec(), false) {
        return pod.spec();
    }
    let copy = At::of(pod.spec().detached_copy());
    raise(copy, true);
    copy
}
