//! Endpoints.

use api::core_v1::{EndpointAddress, EndpointPort, EndpointSubset, Endpoints};

use super::{KEEPS_STORED_ENDPOINTS, PROTOCOLS, WARNS_OF_SPELLING, gated_sctp};
use crate::model::formats::ip;
use crate::server::rules::addresses::{self, Stored};
use crate::server::rules::prelude::*;

impl Kind for Endpoints {
    const GATED: &'static [&'static [Gated]] = &[&[
        Gated::rule(Gate::SCTPSupport, EndpointPort::PROTOCOL),
        Gated::rule(Gate::ServiceAppProtocol, EndpointPort::APP_PROTOCOL),
        Gated::rule(Gate::StrictIPCIDRValidation, EndpointAddress::IP),
    ]];

    fn defaults(endpoints: At<Self>, _: &mut Check) {
        for port in ports(endpoints) {
            port.protocol().default_to("TCP");
        }
    }

    fn validate(endpoints: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(endpoints.metadata(), names::dns_subdomain, check);
        if check.release_in(KEEPS_STORED_ENDPOINTS)
            && old.is_some_and(|old| endpoints.subsets().same_as(old.subsets()))
        {
            return;
        }
        for one in endpoints.subsets() {
            subset(one, check);
        }
        app_protocols(endpoints, old, check);
        if !check.enabled(Gate::SCTPSupport) {
            let protocols = |it| ports(it).map(|port| port.protocol()).collect::<Vec<_>>();
            gated_sctp(&protocols(endpoints), &old.map(protocols).unwrap_or_default(), check);
        }
    }

    fn warn(endpoints: At<Self>, _: Option<At<Self>>, check: &mut Check) {
        let manager = endpoints.metadata().labels().entry("endpoints.kubernetes.io/managed-by");
        if check.release_in(WARNS_OF_SPELLING) && manager != "endpoint-controller" {
            for address in endpoints.subsets().iter().flat_map(all_addresses) {
                addresses::warn_of_address(address.ip(), check);
            }
        }
    }
}

fn ports(endpoints: At<'_, Endpoints>) -> impl Iterator<Item = At<'_, EndpointPort>> {
    endpoints.subsets().iter().flat_map(|subset| subset.ports())
}

fn all_addresses(subset: At<'_, EndpointSubset>) -> impl Iterator<Item = At<'_, EndpointAddress>> {
    subset.addresses().iter().chain(subset.not_ready_addresses())
}

fn subset(subset: At<EndpointSubset>, check: &mut Check) {
    if all_addresses(subset).next().is_none() {
        check.missing(subset, "needs at least one of addresses and notReadyAddresses");
    }
    for address in all_addresses(subset) {
        if addresses::address(address.ip(), &Stored::new(), check).passed() {
            check.format(address.ip(), ip::reachable_address).coded(Code::ADDRESS_INVALID);
        }
        check.optional_name(address.hostname(), names::dns_label);
        check.optional_name(address.node_name(), names::dns_subdomain);
    }
    for port in subset.ports() {
        if subset.ports().len() > 1 {
            check.required_because(port.name(), "each port needs a name when there are several");
        }
        check.optional_name(port.name(), names::dns_label);
        check.port_number(port.port());
        check.one_of(port.protocol(), PROTOCOLS);
    }
}

fn app_protocols(endpoints: At<Endpoints>, old: Option<At<Endpoints>>, check: &mut Check) {
    let allowed = check.enabled(Gate::ServiceAppProtocol)
        || old.into_iter().flat_map(ports).any(|port| port.app_protocol().is_set());
    for port in ports(endpoints) {
        if allowed {
            check.optional_format(port.app_protocol(), names::qualified_name);
        } else {
            check
                .unset_because(port.app_protocol(), "needs the feature gate ServiceAppProtocol")
                .coded(Code::FIELD_NEEDS_GATE);
        }
    }
}
