//! Counters, which the partitions of a device share.

use std::collections::{BTreeMap, BTreeSet};

use api::resource_v1::{
    Counter, Device, DeviceCounterConsumption, ResourceSlice, ResourceSliceSpec,
};

use crate::server::rules::prelude::*;
use crate::server::rules::resource::limits;

/// From here counters are defined in slices of their own, and each list has its own limit.
/// Earlier, a slice defines the counters that it uses, and only the totals are limited.
const IN_OWN_SLICES: Releases = Releases::since(35);
const MOST_COUNTERS: usize = 32;

/// The names of the counters in each set of a slice.
pub(super) struct Shared<'a>(BTreeMap<&'a str, BTreeSet<&'a str>>);

impl<'a> Shared<'a> {
    pub fn of(spec: At<'a, ResourceSliceSpec>) -> Self {
        let sets = spec.shared_counters().iter().map(|set| {
            (set.name().get(), set.counters().iter().map(|counter| counter.entry_key()).collect())
        });
        Self(sets.collect_map())
    }
}

fn limit(most: usize, check: &Check) -> usize {
    if check.release_in(IN_OWN_SLICES) { most } else { usize::MAX }
}

pub(super) fn of_slice(slice: At<ResourceSlice>, check: &mut Check) {
    let (spec, sets) = (slice.spec(), slice.spec().shared_counters());
    let mut names = Seen::default();
    for set in limits::items(sets, limit(8, check), check) {
        check.required_name(set.name(), names::dns_label);
        limits::unique_item(set.name(), &mut names, check);
        counters(set.counters(), check);
    }
    // An empty list counts too, unless the gate's drop removes it.
    let has_sets =
        sets.is_set() || sets.is_present() && check.enabled(Gate::DRAPartitionableDevices);
    if !check.release_in(IN_OWN_SLICES) {
        total(*sets, sets.iter().map(|set| set.counters().len()).sum(), MOST_COUNTERS, check);
        let used = super::described(slice).map(|(_, device)| consumed(device)).sum();
        total(*spec.devices(), used, 1024, check);
    } else if has_sets && spec.devices().is_present() {
        let message =
            "has both sharedCounters and devices; put the counters in a slice of their own";
        check.invalid(Code::FIELD_CONFLICT, sets, message).reported_at(spec);
    }
}

pub(super) fn of_device(device: At<Device>, shared: &Shared, check: &mut Check) {
    let mut names = Seen::default();
    for consumption in limits::items(device.consumes_counters(), limit(2, check), check) {
        let set = consumption.counter_set();
        limits::unique_item(set, &mut names, check);
        counters(consumption.counters(), check);
        if check.release_in(IN_OWN_SLICES) {
            check.required_name(set, names::dns_label);
        } else {
            check.required(set);
            defined(consumption, shared, check);
        }
    }
    if !check.release_in(IN_OWN_SLICES) {
        total(*device, consumed(device), MOST_COUNTERS, check);
    }
}

fn counters(counters: At<Map<Counter>>, check: &mut Check) {
    check.required_because(counters, "needs at least one counter");
    if limits::fits(*counters, limit(MOST_COUNTERS, check), check) {
        let key = |at: Cursor, name: &str, check: &mut Check| {
            check.text_format(at, name, names::dns_label);
        };
        counters.iter().for_each(|counter| limits::entry(*counter, 63, key, &|_| {}, check));
    }
}

fn consumed(device: At<Device>) -> usize {
    device.consumes_counters().iter().map(|consumption| consumption.counters().len()).sum()
}

fn total(at: Cursor, count: usize, limit: usize, check: &mut Check) {
    if count > limit {
        check.invalid(
            Code::FIELD_TOO_LARGE,
            at,
            format_args!("has {count} counters in all; the limit is {limit}"),
        );
    }
}

fn defined(consumption: At<DeviceCounterConsumption>, shared: &Shared, check: &mut Check) {
    let (set, counters) = (consumption.counter_set(), consumption.counters());
    let Some(known) = shared.0.get(set.get()) else {
        check.invalid(
            Code::FIELD_INVALID,
            set,
            format_args!("{} is not among spec.sharedCounters", quoted(set.get())),
        );
        return;
    };
    for counter in counters.iter().filter(|counter| !known.contains(counter.entry_key())) {
        let (name, set) = (quoted(counter.entry_key()), quoted(set.get()));
        check
            .invalid(
                Code::FIELD_INVALID,
                counter,
                format_args!("{name} is not a counter of the set {set}"),
            )
            .reported_at(counters);
    }
}
