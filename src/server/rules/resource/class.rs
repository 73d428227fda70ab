//! DeviceClass.

use api::resource_v1::{DeviceClass, DeviceClassSpec};
use api::resource_v1alpha3::DeviceClassSpec as AlphaSpec;

use super::{limits, selection};
use crate::server::rules::core::pod::{node_selector, resource_names};
use crate::server::rules::prelude::*;

const GATED: &[Gated] = &[
    Gated::field(Gate::DRAExtendedResource, DeviceClassSpec::EXTENDED_RESOURCE_NAME),
    Gated::field(Gate::DRAControlPlaneController, AlphaSpec::SUITABLE_NODES),
];

impl Kind for DeviceClass {
    const GATED: &'static [&'static [Gated]] = &[GATED];

    fn validate(class: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        let (spec, old) = (class.spec(), old.map(|old| old.spec()));
        metadata(class, check);
        let age = selection::age(spec.selectors(), old.map(|old| old.selectors()));
        selection::selectors(spec.selectors(), age, check);
        let age = selection::age(spec.config(), old.map(|old| old.config()));
        for config in limits::items(spec.config(), 32, check) {
            selection::configuration(config.opaque(), age, check);
        }
        check.optional_format(spec.extended_resource_name(), |name| {
            match resource_names::is_extended(name) {
                true => Ok(()),
                false => {
                    Err("must be a name like \"example.com/gpu\", outside kubernetes.io".into())
                }
            }
        });
        if let Some(nodes) = spec.cast::<AlphaSpec>().suitable_nodes().if_set() {
            check.group(|check| node_selector::validate(nodes, true, check)).moved(spec, "");
        }
    }
}

fn metadata(class: At<DeviceClass>, check: &mut Check) {
    const TAKES_ANY_PREFIX: Releases = Releases::since(35);
    let metadata = class.metadata();
    if check.release_in(TAKES_ANY_PREFIX) {
        meta::standard(metadata, |_| Ok(()), check);
        check.optional_name(metadata.name(), names::dns_subdomain);
    } else {
        meta::standard(metadata, names::dns_subdomain, check);
    }
}
