//! The attributes of a device.

use api::resource_v1::{Device, DeviceAttribute};

use crate::server::rules::prelude::*;
use crate::server::rules::resource::identifiers::{self, LONGEST_ATTRIBUTE};
use crate::server::rules::resource::{exactly_one, generated_rules_take_over, limits, those_set};

const LONGEST_VALUE: usize = 64;

pub(super) fn validate(device: At<Device>, check: &mut Check) {
    const LIMITS_VALUES: Releases = Releases::since(36);
    let attributes = device.attributes();
    let count = attributes.len() + device.capacity().len();
    if count > 32 {
        check.invalid(
            Code::FIELD_TOO_LARGE,
            device,
            format_args!("has {count} attributes and capacities; the limit is 32"),
        );
    }
    let values_of = |one| lists(one).into_iter().map(Cursor::item_count).sum::<usize>().max(1);
    let values: usize = attributes.iter().map(values_of).sum();
    if values > 48 && check.release_in(LIMITS_VALUES) {
        check.invalid(
            Code::FIELD_TOO_LARGE,
            device,
            format_args!("has {values} values in its attributes; the limit is 48"),
        );
    }
    // A generated rule reports under the key as it was sent, however long.
    let generated = generated_rules_take_over(check);
    for one in attributes {
        let value = |check: &mut Check| {
            texts(one, check);
            if !generated {
                one_value(one, check);
            }
        };
        limits::entry(*one, LONGEST_ATTRIBUTE, identifiers::attribute, &value, check);
        if generated {
            one_value(one, check);
        }
    }
}

pub(super) fn lists(attribute: At<DeviceAttribute>) -> [Cursor; 4] {
    [*attribute.bools(), *attribute.ints(), *attribute.strings(), *attribute.versions()]
}

fn texts(attribute: At<DeviceAttribute>, check: &mut Check) {
    let (string, version) = (attribute.string(), attribute.version());
    for text in attribute.strings().iter().chain([string]) {
        check.max_length(text, LONGEST_VALUE);
    }
    for text in attribute.versions().iter().chain(version.if_set()) {
        check.format(text, identifiers::semantic_version);
        check.max_length(text, LONGEST_VALUE);
    }
}

fn one_value(attribute: At<DeviceAttribute>, check: &mut Check) {
    const NONE_IS_INVALID: Releases = Releases::since(35);
    let mut chosen = those_set(&[
        *attribute.bool(),
        *attribute.int(),
        *attribute.string(),
        *attribute.version(),
    ]);
    // An empty list counts too, unless the gate's drop removes it.
    let keeps_empty = check.enabled(Gate::DRAListTypeAttributes);
    for list in lists(attribute)
        .into_iter()
        .filter(|list| list.is_set() || keeps_empty && list.is_present())
    {
        check.required_because(list, "needs at least one item").with_reason(Reason::Invalid);
        chosen.push(list);
    }
    let always_invalid = check.release_in(NONE_IS_INVALID);
    let found = check
        .group(|check| exactly_one(*attribute, &chosen, "bool, int, string or version", check));
    if always_invalid {
        found.with_reason(Reason::Invalid);
    }
}
