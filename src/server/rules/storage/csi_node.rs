//! CSINode.

use api::storage_v1::{CSINode, CSINodeDriver};

use super::csi;
use crate::model::view::FieldId;
use crate::server::rules::prelude::*;

impl Kind for CSINode {
    const GATED: &'static [&'static [Gated]] =
        &[&[Gated::rule(Gate::MutableCSINodeAllocatableCount, CSINodeDriver::ALLOCATABLE)]];

    fn validate(node: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(node.metadata(), names::dns_subdomain, check);
        let mut names = Seen::default();
        for item in node.spec().drivers() {
            driver(item, check);
            check.unique(item.name(), &mut names);
        }
        if let Some(old) = old {
            update(node.spec().drivers(), old.spec().drivers(), check);
        }
    }
}

fn driver(driver: At<CSINodeDriver>, check: &mut Check) {
    csi::driver_name(driver.name(), check);
    check.required_format(driver.node_id(), |id| names::max_length(id, 256));
    check.non_negative(driver.allocatable().count());
    let found = check.group(|check| {
        let mut seen = Seen::default();
        for key in driver.topology_keys() {
            check.required_because(key, "has an empty topology key");
            check.unique(key, &mut seen);
            check.format(key, names::qualified_name);
        }
    });
    found.reported_at(driver);
}

fn update(drivers: At<List<CSINodeDriver>>, old: At<List<CSINodeDriver>>, check: &mut Check) {
    const PATH_IS_THE_TYPE: Releases = Releases::before(33);
    const COUNT: &[FieldId] = &[CSINodeDriver::ALLOCATABLE];
    let stored = old.iter().map(|driver| (driver.name().get(), driver)).collect_map();
    let free = if check.enabled(Gate::MutableCSINodeAllocatableCount) { COUNT } else { &[] };
    let path = if check.release_in(PATH_IS_THE_TYPE) { "CSINodeDriver" } else { "spec.drivers" };
    for driver in drivers {
        if let Some(before) = stored.get(driver.name().get())
            && let Some(changed) = driver.first_difference(**before, free)
        {
            let part = changed.location();
            let unless = match driver.first_difference(**before, COUNT) {
                Some(_) => "",
                None => " without the feature gate MutableCSINodeAllocatableCount",
            };
            let message = format_args!(
                "{part} cannot be changed{unless}; remove the driver, then add it again"
            );
            check.invalid(Code::FIELD_IMMUTABLE, changed, message).reported_as(path);
        }
    }
}
