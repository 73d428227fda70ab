//! Which nodes can reach the devices of a slice.

use api::resource_v1::{Device, ResourceSliceSpec};

use crate::server::rules::core::pod::node_selector;
use crate::server::rules::prelude::*;
use crate::server::rules::resource::{ANY_NODE_LABEL_VALUE, exactly_one};

pub(super) fn of_slice(spec: At<ResourceSliceSpec>, check: &mut Check) {
    let mut chosen = choices(spec.cast(), check);
    chosen.extend(switch(spec.per_device_node_selection(), check));
    exactly_one(
        *spec,
        &chosen,
        "nodeName, nodeSelector, allNodes or perDeviceNodeSelection",
        check,
    );
    let terms = spec.node_selector().node_selector_terms();
    if spec.node_selector().is_set() && terms.len() != 1 {
        check.invalid(
            Code::SELECTOR_INVALID,
            terms,
            format_args!("must have exactly one term, not {}", terms.len()),
        );
    }
}

pub(super) fn of_device(device: At<Device>, spec: At<ResourceSliceSpec>, check: &mut Check) {
    let fields = [*device.node_name(), *device.node_selector(), *device.all_nodes()];
    if spec.per_device_node_selection().get() {
        let chosen = choices(device, check);
        exactly_one(*device, &chosen, "nodeName, nodeSelector or allNodes", check);
    } else if let Some(field) = fields.into_iter().find(|field| field.is_set()) {
        let message = format_args!("{} needs spec.perDeviceNodeSelection: true", field.entry_key());
        check.invalid(Code::FIELD_CONFLICT, field, message).reported_at(device);
    }
}

/// Validates the three ways to name nodes, and returns those that are in use.
fn choices<'a>(holder: At<'a, Device>, check: &mut Check) -> Vec<Cursor<'a>> {
    let (name, selector) = (holder.node_name(), holder.node_selector().if_set());
    check.optional_name(name, names::dns_subdomain);
    if let Some(selector) = selector {
        node_selector::validate(selector, check.release_in(ANY_NODE_LABEL_VALUE), check);
    }
    let named = (!name.get().is_empty()).then_some(*name);
    [named, selector.map(Cursor::from), switch(holder.all_nodes(), check)]
        .into_iter()
        .flatten()
        .collect()
}

fn switch<'a>(switch: At<'a, Bool>, check: &mut Check) -> Option<Cursor<'a>> {
    if switch.opt() == Some(false) {
        check.invalid(Code::FIELD_UNSUPPORTED_VALUE, switch, "cannot be false; leave it out");
    }
    switch.get().then_some(*switch)
}
