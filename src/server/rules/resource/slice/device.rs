//! One device of a slice.

use std::collections::BTreeSet;

use api::resource_v1::Device;

use super::{attributes, capacity};
use crate::server::rules::prelude::*;
use crate::server::rules::resource::{limits, taints};
use crate::server::rules::storage::positive_size;

pub(super) fn validate(device: At<Device>, old: Option<At<Device>>, check: &mut Check) {
    attributes::validate(device, check);
    capacity::validate(device, check);
    device_taints(device, old, check);
    binding_conditions(device, check);
    node_resources(device, check);
}

fn device_taints(device: At<Device>, old: Option<At<Device>>, check: &mut Check) {
    const TAKES_MORE_TAINTS: Releases = Releases::since(35);
    if check.release_in(taints::KEEPS_STORED_EFFECTS)
        && old.is_some_and(|old| old.taints().same_as(device.taints()))
    {
        return;
    }
    let limit = if check.release_in(TAKES_MORE_TAINTS) { 16 } else { 4 };
    for taint in limits::items(device.taints(), limit, check) {
        taints::taint(taint, false, check);
    }
}

fn binding_conditions(device: At<Device>, check: &mut Check) {
    let (successes, failures) = (device.binding_conditions(), device.binding_failure_conditions());
    for (conditions, other) in [(successes, failures), (failures, successes)] {
        for condition in limits::items(conditions, 4, check) {
            check.format(condition, names::qualified_name);
        }
        let mut seen = Seen::default();
        for condition in conditions {
            check.unique(condition, &mut seen);
        }
        if other.is_set() {
            let message = format_args!("must be set together with {}", other.entry_key());
            check.required_because(conditions, message).with_reason(Reason::Invalid);
        }
    }
    let successes: BTreeSet<_> = successes.values().collect();
    for both in failures.iter().filter(|condition| successes.contains(condition.get())) {
        check.invalid(
            Code::FIELD_DUPLICATE,
            both,
            format_args!("{} is also in bindingConditions", quoted(both.get())),
        );
    }
}

fn node_resources(device: At<Device>, check: &mut Check) {
    let Some(mappings) = device.node_allocatable_resource_mappings().if_set() else { return };
    let capacities = device.capacity().by_key();
    for mapping in mappings {
        check.key_format(mapping, |name| {
            match name.contains('/') && !name.contains("kubernetes.io/") {
                true => {
                    Err("must be a resource of the node itself, such as \"cpu\" or \"memory\""
                        .into())
                }
                false => Ok(()),
            }
        });
        let (factor, key) = (mapping.allocation_multiplier(), mapping.capacity_key());
        if factor.is_set() {
            positive_size(factor, check);
        }
        match key.opt() {
            Some("") => check.invalid(
                Code::FIELD_REQUIRED,
                key,
                "is empty; name one of the device's capacities",
            ),
            Some(name) if !capacities.contains_key(name) => check
                .not_found(key, format_args!("{} is not a capacity of this device", quoted(name))),
            _ => continue,
        };
    }
}
