//! Which addresses and ports are held, in memory that follows use and not the size of a range.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::model::Key;
use crate::rehearse::work::Work;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Space {
    IPv4,
    IPv6,
    Port,
}

/// An address or a node port.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Value {
    pub space: Space,
    pub number: u128,
}

impl Value {
    pub fn address(address: IpAddr) -> Self {
        match address {
            IpAddr::V4(address) => Self { space: Space::IPv4, number: address.to_bits().into() },
            IpAddr::V6(address) => Self { space: Space::IPv6, number: address.to_bits() },
        }
    }

    pub fn port(port: i64) -> Self {
        Self { space: Space::Port, number: port.unsigned_abs().into() }
    }

    pub fn plus(self, count: u128) -> Self {
        Self { number: self.number.saturating_add(count), ..self }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.space {
            Space::IPv4 => Ipv4Addr::from_bits(self.number as u32).fmt(out),
            Space::IPv6 => Ipv6Addr::from_bits(self.number).fmt(out),
            Space::Port => self.number.fmt(out),
        }
    }
}

/// From `first` to `last`, both included.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Band {
    pub first: Value,
    pub last: Value,
}

impl Band {
    pub fn contains(self, value: Value) -> bool {
        (self.first..=self.last).contains(&value)
    }

    pub fn is_empty(self) -> bool {
        self.first > self.last
    }
}

impl fmt::Display for Band {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}-{}", self.first, self.last)
    }
}

#[derive(Default)]
pub(super) struct Pool {
    holders: BTreeMap<Value, Key>,
    held: BTreeMap<Key, BTreeSet<Value>>,
    /// What a later manifest asks for. The server chooses at random, and would rarely hit these.
    pub spared: BTreeSet<Value>,
    /// Where each search ended, so that filling a band takes linear time.
    searched: BTreeMap<(Band, bool), Value>,
    pub work: Work,
}

impl Pool {
    pub fn holder(&self, value: Value) -> Option<&Key> {
        self.holders.get(&value)
    }

    pub fn held_by(&self, holder: &Key) -> impl Iterator<Item = Value> {
        self.held.get(holder).into_iter().flatten().copied()
    }

    pub fn holders_in(&self, band: Band) -> impl Iterator<Item = (Value, &Key)> {
        let from_first = self.holders.range(band.first..).map(|(value, holder)| (*value, holder));
        from_first.take_while(move |(value, _)| band.contains(*value))
    }

    /// The lowest free value that is not among those just `picked`. Those that are then not
    /// assigned must be reopened.
    pub fn free_in(&mut self, band: Band, picked: &BTreeSet<Value>) -> Option<Value> {
        [true, false].into_iter().find_map(|spares| {
            let is_free = |value: &Value| {
                !(self.holders.contains_key(value)
                    || picked.contains(value)
                    || spares && self.spared.contains(value))
            };
            let start = self.searched.entry((band, spares)).or_insert(band.first);
            let numbers = (start.number..=band.last.number).take_while(|_| self.work.afford(10));
            let lowest = numbers.map(|number| Value { number, ..band.first }).find(is_free);
            *start = lowest.unwrap_or(band.last);
            lowest
        })
    }

    /// Lets searches find a value again that they may have passed.
    pub fn reopen(&mut self, value: Value) {
        if self.holders.contains_key(&value) {
            return;
        }
        for (_, start) in self.searched.iter_mut().filter(|((band, _), _)| band.contains(value)) {
            *start = value.min(*start);
        }
        self.work.afford(self.searched.len());
    }

    /// Gives `holder` one more value, unless another has it.
    pub fn add(&mut self, holder: &Key, value: Value) {
        if self.holders.entry(value).or_insert_with(|| holder.clone()) == holder {
            self.held.entry(holder.clone()).or_default().insert(value);
        }
    }

    /// Makes `values` all that `holder` holds, except those that others have. Returns what it let go.
    pub fn assign(&mut self, holder: &Key, mut values: BTreeSet<Value>) -> Vec<Value> {
        let before = self.held.remove(holder).unwrap_or_default();
        let released: Vec<Value> = before.difference(&values).copied().collect();
        for &value in &released {
            self.holders.remove(&value);
            self.reopen(value);
        }
        values
            .retain(|&value| self.holders.entry(value).or_insert_with(|| holder.clone()) == holder);
        if !values.is_empty() {
            self.held.insert(holder.clone(), values);
        }
        released
    }
}
