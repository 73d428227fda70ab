//! The capacities of a device, and the policies by which claims share them.

use api::resource_v1::{CapacityRequestPolicy, CapacityRequestPolicyRange, Device, DeviceCapacity};

use crate::model::formats::quantity::counted_units;
use crate::server::rules::prelude::*;
use crate::server::rules::resource::identifiers::{self, LONGEST_ATTRIBUTE};
use crate::server::rules::resource::limits;

pub(super) fn validate(device: At<Device>, check: &mut Check) {
    let shared = device.allow_multiple_allocations().get();
    for capacity in device.capacity() {
        let value = |check: &mut Check| policy(capacity, shared, check);
        limits::entry(*capacity, LONGEST_ATTRIBUTE, identifiers::attribute, &value, check);
    }
}

fn policy(capacity: At<DeviceCapacity>, shared: bool, check: &mut Check) {
    let Some(policy) = capacity.request_policy().if_set() else { return };
    let (has_values, has_range) = (policy.valid_values().is_set(), policy.valid_range().is_set());
    if !shared {
        check.forbidden(
            Code::FIELD_CONFLICT,
            policy,
            "needs allowMultipleAllocations: true on the device",
        );
    } else if has_values && has_range {
        check.forbidden(
            Code::FIELD_CONFLICT,
            policy,
            "has both validValues and validRange; keep one",
        );
    } else if (has_values || has_range) && check.required(policy.default()).passed() {
        match has_values {
            true => values(policy, capacity.value(), check),
            false => range(policy.valid_range(), policy.default(), capacity.value(), check),
        }
    }
}

/// Invalid at `at`, if `lower` is more than `upper`.
fn ordered(at: At<Quantity>, lower: At<Quantity>, upper: At<Quantity>, check: &mut Check) {
    if lower.get() > upper.get() {
        let [own, limit] = [lower, upper].map(|amount| match amount.entry_key() {
            "" => quoted(amount.text()).to_string(),
            "value" if !amount.is_present() => "the capacity, which has no value".into(),
            "value" => format!("the capacity {}", quoted(amount.text())),
            name => format!("{name} {}", quoted(amount.text())),
        });
        check.invalid(
            Code::FIELD_OUT_OF_RANGE,
            at,
            format_args!("{own} cannot be more than {limit}"),
        );
    }
}

fn values(policy: At<CapacityRequestPolicy>, total: At<Quantity>, check: &mut Check) {
    let values = policy.valid_values();
    for (before, value) in values.iter().zip(values.iter().skip(1)) {
        if value.get() < before.get() {
            check.invalid(
                Code::FIELD_INVALID,
                value,
                "is less than the value before it; sort them in ascending order",
            );
        }
    }
    let (mut seen, mut has_default) = (Seen::default(), false);
    for value in limits::items(values, 10, check) {
        ordered(value, value, total, check);
        has_default |= value.get() == policy.default().get();
        if let Some(first) = seen.earlier(counted_units(value.text()), value) {
            check.duplicate(value, format_args!("equals {} in whole units", first.location()));
        }
    }
    if !has_default {
        check.invalid(
            Code::FIELD_CONFLICT,
            values,
            format_args!("must include the default, {}", quoted(policy.default().text())),
        );
    }
}

fn range(
    range: At<CapacityRequestPolicyRange>,
    default: At<Quantity>,
    total: At<Quantity>,
    check: &mut Check,
) {
    let (min, max) = (range.min(), range.max().if_set());
    if check.required(min).failed() {
        return;
    }
    ordered(min, min, total, check);
    ordered(min, min, default, check);
    if let Some(max) = max {
        ordered(max, min, max, check);
        ordered(max, max, total, check);
        ordered(max, default, max, check);
    }
    let Some(step) = range.step().if_set() else { return };
    if min.get() + step.get() > total.get() {
        check.invalid(
            Code::FIELD_OUT_OF_RANGE,
            step,
            format_args!("min and one step exceed the capacity, {}", quoted(total.text())),
        );
    }
    for value in max.into_iter().chain([default]) {
        let above = counted_units(value.text()).wrapping_sub(counted_units(min.text()));
        match above.checked_rem(counted_units(step.text())) {
            Some(0) => continue,
            Some(_) => check.invalid(
                Code::FIELD_OUT_OF_RANGE,
                step,
                format_args!(
                    "{} {} must be min plus a whole number of steps",
                    value.entry_key(),
                    quoted(value.text())
                ),
            ),
            None => check.invalid(Code::FIELD_OUT_OF_RANGE, step, "cannot be 0; leave it out"),
        };
    }
}
