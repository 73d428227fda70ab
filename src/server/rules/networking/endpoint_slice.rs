//! EndpointSlice.

use api::discovery_v1::{Endpoint, EndpointConditions, EndpointHints, EndpointPort, EndpointSlice};
use api::discovery_v1beta1 as v1beta1;

use super::{KEEPS_STORED_ENDPOINTS, PROTOCOLS, WARNS_OF_SPELLING, hosts};
use crate::model::formats::{Format, ip};
use crate::server::rules::addresses::{self, Stored};
use crate::server::rules::prelude::*;

const MOST_ENDPOINTS: usize = 1000;
const MOST_ADDRESSES: usize = 100;
const MOST_PORTS: usize = 20_000;
const MOST_TOPOLOGY_LABELS: usize = 16;
const MOST_HINTS: usize = 8;

impl Kind for EndpointSlice {
    const GATED: &'static [&'static [Gated]] = &[&[
        Gated::field(Gate::TopologyAwareHints, Endpoint::HINTS),
        Gated::field(Gate::PreferSameTrafficDistribution, EndpointHints::FOR_NODES),
        Gated::field(Gate::EndpointSliceNodeName, Endpoint::NODE_NAME),
        Gated::field(Gate::EndpointSliceTerminatingCondition, EndpointConditions::SERVING),
        Gated::field(Gate::EndpointSliceTerminatingCondition, EndpointConditions::TERMINATING),
        Gated::rule(Gate::StrictIPCIDRValidation, Endpoint::ADDRESSES),
    ]];

    fn defaults(slice: At<Self>, check: &mut Check) {
        const TOPOLOGY_IS_DEPRECATED: Releases = Releases::since(21);
        for port in slice.ports() {
            port.protocol().default_to("TCP");
        }
        if check.release_in(TOPOLOGY_IS_DEPRECATED) {
            slice.endpoints().iter().for_each(convert_topology);
        }
    }

    fn prepare(slice: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        if slice.api_version() == "discovery.k8s.io/v1" && !has_stored_endpoints(slice, old) {
            for endpoint in slice.endpoints() {
                let why = "is dropped: it cannot be written in v1; use zone and nodeName";
                check.discard(Code::DEPRECATED_FIELD, endpoint.deprecated_topology(), why);
            }
        }
    }

    fn validate(slice: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(slice.metadata(), names::dns_subdomain, check);
        check.required_one_of(slice.address_type(), &["IPv4", "IPv6", "FQDN"]);
        if let Some(old) = old {
            check.immutable(slice.address_type(), old.address_type());
        }
        ports(slice.ports(), check);
        let is_kept = check.release_in(KEEPS_STORED_ENDPOINTS) && has_stored_endpoints(slice, old);
        if !is_kept && check.max_items(slice.endpoints(), MOST_ENDPOINTS).passed() {
            for one in slice.endpoints() {
                endpoint(one, slice.address_type().get(), check);
            }
        }
    }

    fn warn(slice: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        const FQDN_IS_DEPRECATED: Releases = Releases::since(27);
        const CONTROLLERS: [&str; 2] =
            ["endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io"];
        if old.is_none() && slice.address_type() == "FQDN" && check.release_in(FQDN_IS_DEPRECATED) {
            check
                .warn(
                    Code::DEPRECATED_FIELD,
                    slice.address_type(),
                    "FQDN is deprecated; use an ExternalName Service",
                )
                .reported_as("spec.addressType");
        }
        let manager = slice.metadata().labels().entry("endpointslice.kubernetes.io/managed-by");
        if check.release_in(WARNS_OF_SPELLING) && !CONTROLLERS.contains(&manager.get()) {
            for address in slice.endpoints().iter().flat_map(|endpoint| endpoint.addresses()) {
                addresses::warn_of_address(address, check);
            }
        }
    }
}

fn has_stored_endpoints(slice: At<EndpointSlice>, old: Option<At<EndpointSlice>>) -> bool {
    old.is_some_and(|old| slice.endpoints().same_as(old.endpoints()))
}

/// What v1 has a field for leaves the topology of v1beta1.
fn convert_topology(endpoint: At<Endpoint>) {
    let Some(topology) = endpoint.cast::<v1beta1::Endpoint>().topology().if_set() else { return };
    topology.retain(|label| match label.entry_key() {
        "topology.kubernetes.io/zone" => {
            endpoint.zone().assign(label);
            false
        }
        "kubernetes.io/hostname" => endpoint.node_name().opt() != Some(label.get()),
        _ => true,
    });
    endpoint.deprecated_topology().assign(topology);
    topology.clear();
}

fn ports(ports: At<List<EndpointPort>>, check: &mut Check) {
    if check.max_items(ports, MOST_PORTS).failed() {
        return;
    }
    let mut seen = Seen::default();
    for port in ports {
        if !port.name().get().is_empty() {
            check.name(port.name(), names::dns_label);
            check.unique(port.name(), &mut seen);
        } else if let Some(first) = seen.earlier("", port) {
            let message =
                format_args!("must be set, since {} has no name either", first.location());
            check.duplicate(port.name(), message);
        }
        check.one_of(port.protocol(), PROTOCOLS);
        check.optional_format(port.app_protocol(), names::qualified_name);
    }
}

fn endpoint(endpoint: At<Endpoint>, address_type: &str, check: &mut Check) {
    let list = endpoint.addresses();
    check.required_because(list, "an endpoint needs at least one address");
    check.max_items(list, MOST_ADDRESSES);
    for address in list {
        match address_type {
            "IPv4" | "IPv6" => ip_address(address, list, address_type, check),
            "FQDN" => drop(check.required_format(address, hosts::fully_qualified)),
            _ => {}
        }
    }
    check.optional_name(endpoint.node_name(), names::dns_subdomain);
    check.optional_name(endpoint.hostname(), names::dns_label);
    topology(endpoint.deprecated_topology(), check);
    topology(endpoint.cast::<v1beta1::Endpoint>().topology(), check);
    if let Some(hints) = endpoint.hints().if_set()
        && hint_names(hints.for_zones(), names::label_value, check)
    {
        hint_names(hints.for_nodes().cast(), names::dns_subdomain, check);
    }
}

fn ip_address(address: At<Str>, list: At<List<Str>>, family: &str, check: &mut Check) {
    const IPV6_IS_CANONICAL: Releases = Releases::since(33);
    const BLAMES_LIST_FOR_FAMILY: Releases = Releases::since(33);
    const MUST_BE_REACHABLE: Releases = Releases::since(21);
    let wants_ipv6 = family == "IPv6";
    let spelling = if wants_ipv6 && check.release_in(IPV6_IS_CANONICAL) {
        check.format(address, ip::canonical_address).coded(Code::ADDRESS_INVALID)
    } else {
        addresses::address(address, &Stored::new(), check)
    };
    if spelling.failed() {
        return;
    }
    if ip::parse_address(address.get()).is_some_and(|it| it.value.is_ipv6() != wants_ipv6) {
        let blamed = if check.release_in(BLAMES_LIST_FOR_FAMILY) { *list } else { *address };
        let text = quoted(address.get());
        check
            .invalid(
                Code::ADDRESS_INVALID,
                address,
                format_args!("{text} is not {family}, which is the addressType"),
            )
            .reported_at(blamed);
    }
    if check.release_in(MUST_BE_REACHABLE) {
        check.format(address, ip::reachable_address).coded(Code::ADDRESS_INVALID);
    }
}

fn topology(labels: At<Map<Str>>, check: &mut Check) {
    let count = labels.len();
    if count > MOST_TOPOLOGY_LABELS {
        check.too_many(
            labels,
            format_args!("has {count} labels; the limit is {MOST_TOPOLOGY_LABELS}"),
        );
    }
    meta::labels(labels, check);
}

/// False if there are too many, which hides any other fault of the hints.
fn hint_names(
    hints: At<List<api::discovery_v1::ForZone>>,
    format: Format,
    check: &mut Check,
) -> bool {
    if check.max_items(hints, MOST_HINTS).failed() {
        return false;
    }
    let mut seen = Seen::default();
    for hint in hints {
        check.format(hint.name(), format);
        check.unique(hint.name(), &mut seen);
    }
    true
}
