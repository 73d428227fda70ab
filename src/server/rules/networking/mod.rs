//! Ingress, network policy, endpoints and address ranges.

mod backend;
mod cluster_cidr;
mod endpoint_slice;
mod endpoints;
mod hosts;
mod ingress;
mod ingress_class;
mod ip_address;
mod network_policy;
mod paths;
mod service_cidr;

use api::{core_v1, discovery_v1, networking_v1, networking_v1alpha1};

use ipnet::IpNet;

use crate::model::formats::ip::Lenient;
use crate::server::rules::prelude::*;

const NETWORKING: &[&str] = &["networking.k8s.io"];
const PROTOCOLS: &[&str] = &["TCP", "UDP", "SCTP"];

/// The releases that warn of addresses and CIDRs in an ambiguous or unusual spelling.
pub(crate) const WARNS_OF_SPELLING: Releases = Releases::since(33);

pub(crate) const KINDS: &[Rules] = &[
    Rules::of::<core_v1::Endpoints>(&[""]),
    Rules::of::<discovery_v1::EndpointSlice>(&["discovery.k8s.io"]),
    Rules::of::<networking_v1::Ingress>(&["networking.k8s.io", "extensions"]),
    Rules::of::<networking_v1::IngressClass>(NETWORKING),
    Rules::of::<networking_v1::IPAddress>(NETWORKING),
    Rules::of::<networking_v1::NetworkPolicy>(NETWORKING),
    Rules::of::<networking_v1::ServiceCIDR>(NETWORKING),
    Rules::of::<networking_v1alpha1::ClusterCIDR>(NETWORKING),
];

/// Since then, an update that leaves the endpoints as they are does not check them again.
const KEEPS_STORED_ENDPOINTS: Releases = Releases::since(33);

/// SCTP needs its gate, unless one of the `stored` protocols is SCTP.
fn gated_sctp(protocols: &[At<Str>], stored: &[At<Str>], check: &mut Check) {
    if !stored.iter().any(|protocol| *protocol == "SCTP") {
        for &protocol in protocols.iter().filter(|protocol| **protocol == "SCTP") {
            check
                .unsupported(protocol, "SCTP needs the feature gate SCTPSupport, which is off")
                .coded(Code::FIELD_NEEDS_GATE);
        }
    }
}

/// The prefix length that the server compares: for IPv4 written as IPv6, out of 128 bits.
fn written_prefix(range: Lenient<IpNet>) -> i64 {
    let mapping = if range.mapped && range.value.addr().is_ipv4() { 96 } else { 0 };
    i64::from(range.value.prefix_len()) + mapping
}
