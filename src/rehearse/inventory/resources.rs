//! What a Pod requests and what a Node has.

use std::collections::BTreeMap;

use api::core_v1::Pod;

use crate::model::formats::quantity::Amount;
use crate::server::rules::core::pod::footprint::{self, Side};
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
        let mut requests = Self::from_amounts(footprint::held(pod, Side::Request));
        requests.add(&Self::of(pod.spec().overhead()), 1);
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
