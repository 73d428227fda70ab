//! ResourceSlice.

mod attributes;
mod capacity;
mod counters;
mod device;
mod nodes;

use api::resource_v1::{Device, DeviceAttribute, DeviceCapacity, ResourceSlice, ResourceSliceSpec};
use api::resource_v1beta1::{BasicDevice, Device as EarlyDevice};

use super::{CLASSIC, VALIDATES_AS_V1, classic, identifiers, is_early, limits};
use crate::server::rules::prelude::*;
use crate::server::rules::storage::csi;

const GATED: &[Gated] = &[
    Gated::field(Gate::DRADeviceTaints, Device::TAINTS),
    Gated::field(Gate::DRADeviceTaints, BasicDevice::TAINTS),
    Gated::field(Gate::DRAPartitionableDevices, ResourceSliceSpec::SHARED_COUNTERS),
    Gated::field(Gate::DRAPartitionableDevices, ResourceSliceSpec::PER_DEVICE_NODE_SELECTION),
    Gated::field(Gate::DRAPartitionableDevices, Device::CONSUMES_COUNTERS),
    Gated::field(Gate::DRAPartitionableDevices, BasicDevice::CONSUMES_COUNTERS),
    Gated::field(Gate::DRAPartitionableDevices, Device::NODE_NAME),
    Gated::field(Gate::DRAPartitionableDevices, BasicDevice::NODE_NAME),
    Gated::field(Gate::DRAPartitionableDevices, Device::NODE_SELECTOR),
    Gated::field(Gate::DRAPartitionableDevices, BasicDevice::NODE_SELECTOR),
    Gated::field(Gate::DRAPartitionableDevices, Device::ALL_NODES),
    Gated::field(Gate::DRAPartitionableDevices, BasicDevice::ALL_NODES),
    Gated::field(Gate::DRAConsumableCapacity, Device::ALLOW_MULTIPLE_ALLOCATIONS),
    Gated::field(Gate::DRAConsumableCapacity, BasicDevice::ALLOW_MULTIPLE_ALLOCATIONS),
    Gated::field(Gate::DRAConsumableCapacity, DeviceCapacity::REQUEST_POLICY),
    Gated::field(Gate::DRANodeAllocatableResources, Device::NODE_ALLOCATABLE_RESOURCE_MAPPINGS),
    Gated::field(
        Gate::DRANodeAllocatableResources,
        BasicDevice::NODE_ALLOCATABLE_RESOURCE_MAPPINGS,
    ),
    Gated::field(Gate::DRAListTypeAttributes, DeviceAttribute::BOOLS),
    Gated::field(Gate::DRAListTypeAttributes, DeviceAttribute::INTS),
    Gated::field(Gate::DRAListTypeAttributes, DeviceAttribute::STRINGS),
    Gated::field(Gate::DRAListTypeAttributes, DeviceAttribute::VERSIONS),
];

/// Binding conditions need both gates.
const fn binding(gate: Gate) -> [Gated; 6] {
    [
        Gated::field(gate, Device::BINDING_CONDITIONS),
        Gated::field(gate, BasicDevice::BINDING_CONDITIONS),
        Gated::field(gate, Device::BINDING_FAILURE_CONDITIONS),
        Gated::field(gate, BasicDevice::BINDING_FAILURE_CONDITIONS),
        Gated::field(gate, Device::BINDS_TO_NODE),
        Gated::field(gate, BasicDevice::BINDS_TO_NODE),
    ]
}

impl Kind for ResourceSlice {
    const GATED: &'static [&'static [Gated]] = &[
        GATED,
        &binding(Gate::DRADeviceBindingConditions),
        &binding(Gate::DRAResourceClaimDeviceStatus),
    ];

    fn validate(slice: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::named_once(slice.metadata(), old.is_none(), check);
        if check.release_in(CLASSIC) {
            return classic::slice(slice.cast(), old.map(At::cast), check);
        }
        let (spec, pool) = (slice.spec(), slice.spec().pool());
        csi::driver_name(spec.driver(), check);
        identifiers::pool_name(pool.name(), check);
        check.at_least(pool.resource_slice_count(), 1);
        check.non_negative(pool.generation());
        if let Some(old) = old.map(|old| old.spec()) {
            check.immutable(spec.driver(), old.driver());
            check.immutable(pool.name(), old.pool().name());
            check.immutable(spec.node_name(), old.node_name());
        }
        nodes::of_slice(spec, check);
        counters::of_slice(slice, check);
        devices(slice, old, check);
    }

    fn warn(slice: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        const WARNS_OF_UPPERCASE: Releases = Releases::since(35);
        let driver = slice.spec().driver();
        if check.release_in(WARNS_OF_UPPERCASE) && driver.get().contains(char::is_uppercase) {
            check.warn(
                Code::DEVICE_DRIVER_NOT_LOWERCASE,
                driver,
                format_args!("{} should be all lowercase", quoted(driver.get())),
            );
        }
    }
}

/// Each device, and the part of it that has its fields.
fn described(slice: At<ResourceSlice>) -> impl Iterator<Item = (At<Device>, At<Device>)> {
    let early = is_early(slice.api_version());
    slice.spec().devices().iter().map(move |device| {
        (device, if early { device.cast::<EarlyDevice>().basic().cast() } else { device })
    })
}

fn devices(slice: At<ResourceSlice>, old: Option<At<ResourceSlice>>, check: &mut Check) {
    if !limits::fits(*slice.spec().devices(), most_devices(slice, check), check) {
        return;
    }
    let stored = old.into_iter().flat_map(described);
    let stored = stored.map(|(device, body)| (device.name().get(), body)).collect_map();
    let (shared, mut names) = (counters::Shared::of(slice.spec()), Seen::default());
    let as_v1 = check.release_in(VALIDATES_AS_V1);
    for (device, body) in described(slice) {
        check.name(device.name(), names::dns_label);
        limits::unique_item(device.name(), &mut names, check);
        if !as_v1 {
            check.required(body);
        }
        let found = check.group(|check| {
            device::validate(body, stored.get(device.name().get()).copied(), check);
            nodes::of_device(body, slice.spec(), check);
            counters::of_device(body, &shared, check);
        });
        if as_v1 {
            found.moved(body, device.location());
        }
    }
}

fn most_devices(slice: At<ResourceSlice>, check: &Check) -> usize {
    const RICH_DEVICES_ARE_FEWER: Releases = Releases::since(35);
    let is_rich = |(_, device): (_, At<Device>)| {
        device.taints().is_set()
            || device.consumes_counters().is_set()
            || device.attributes().iter().flat_map(attributes::lists).any(|list| list.is_set())
    };
    if check.release_in(RICH_DEVICES_ARE_FEWER) && described(slice).any(is_rich) { 64 } else { 128 }
}
