//! The taints of devices, and DeviceTaintRule.

use api::resource_v1::{DeviceTaint, DeviceTaintRule};
use api::resource_v1alpha3::DeviceTaintSelector;

use super::{identifiers, selection};
use crate::server::rules::prelude::*;
use crate::server::rules::storage::csi;

/// From here an effect that is stored stays valid, so that later releases can add effects.
pub(super) const KEEPS_STORED_EFFECTS: Releases = Releases::since(35);

impl Kind for DeviceTaintRule {
    fn validate(rule: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, old) = (rule.spec(), old.map(|old| old.spec()));
        meta::named_once(rule.metadata(), old.is_none(), check);
        selector(spec.device_selector().cast(), old.map(|old| old.device_selector().cast()), check);
        let same_effect = check.release_in(KEEPS_STORED_EFFECTS)
            && old.is_some_and(|old| old.taint().effect().same_as(spec.taint().effect()));
        taint(spec.taint(), same_effect, check);
    }
}

fn selector(
    selector: At<DeviceTaintSelector>,
    old: Option<At<DeviceTaintSelector>>,
    check: &mut Check,
) {
    if let Some(driver) = selector.driver().if_set() {
        csi::driver_name(driver, check);
    }
    if let Some(pool) = selector.pool().if_set() {
        identifiers::pool_name(pool, check);
    }
    check.optional_name(selector.device(), names::dns_label);
    check.optional_name(selector.device_class_name(), names::dns_subdomain);
    let age = selection::age(selector.selectors(), old.map(|old| old.selectors()));
    selection::selectors(selector.selectors().cast(), age, check);
}

pub(super) fn effects(check: &Check) -> &'static [&'static str] {
    const KNOWS_NO_EFFECT: Releases = Releases::since(35);
    match check.release_in(KNOWS_NO_EFFECT) {
        true => &["NoSchedule", "NoExecute", "None"],
        false => &["NoSchedule", "NoExecute"],
    }
}

pub(super) fn taint(taint: At<DeviceTaint>, any_effect: bool, check: &mut Check) {
    check.format(taint.key(), names::qualified_name);
    check.format(taint.value(), names::label_value);
    if !any_effect {
        check.required_one_of(taint.effect(), effects(check));
    }
}
