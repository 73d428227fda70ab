//! The type of a Service, its selector, session affinity and traffic policies.

use super::ip_fields::CANNOT_CHANGE;
use super::{ALLOCATES_FIRST, PLURAL_IP_FIELDS, Spec};
use crate::model::formats::ip;
use crate::server::rules::addresses::{self, Stored};
use crate::server::rules::prelude::*;

const TRAFFIC_POLICIES: &[&str] = &["Cluster", "Local"];
const ONE_DAY: i64 = 86_400;

pub(super) fn validate(spec: Spec, old: Option<Spec>, check: &mut Check) {
    check.one_of(spec.type_(), &["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]);
    if spec.is_external_name() {
        external_name(spec, check);
    } else if spec.has_node_ports() && spec.is_headless() {
        let address = spec.cluster_ips().first().unwrap_or(spec.cluster_ip());
        check.invalid(
            Code::SERVICE_WRONG_TYPE,
            address,
            format_args!(
                "\"None\" makes a Service headless, which a {} cannot be",
                spec.type_().get()
            ),
        );
    }
    meta::labels(spec.selector(), check);
    check.one_of(spec.session_affinity(), &["None", "ClientIP"]);
    if spec.session_affinity() == "ClientIP" {
        check.in_range(spec.session_affinity_config().client_ip().timeout_seconds(), 1..=ONE_DAY);
    }
    external_ips(spec, old, check);
    external_traffic(spec, old, check);
    internal_traffic(spec, check);
    topology_keys(spec, check);
}

fn external_name(spec: Spec, check: &mut Check) {
    let address =
        if check.release_in(PLURAL_IP_FIELDS) { *spec.cluster_ips() } else { *spec.cluster_ip() };
    if address.is_set() {
        let written = if address.is_written() { address } else { *spec.cluster_ip() };
        check
            .forbidden(
                Code::SERVICE_WRONG_TYPE,
                written,
                "an ExternalName has no address; remove clusterIP and clusterIPs",
            )
            .reported_at(address);
    }
    for field in [*spec.ip_families(), *spec.ip_family_policy()] {
        check
            .unset_because(field, "an ExternalName has no address, and so no IP family")
            .coded(Code::SERVICE_WRONG_TYPE);
    }
    let name = spec.external_name();
    match name.get().strip_suffix('.').unwrap_or(name.get()) {
        "" => check
            .missing(name, "an ExternalName needs the host name that it stands for")
            .coded(Code::SERVICE_WRONG_TYPE),
        host => check.text_format(*name, host, names::dns_subdomain),
    };
}

fn external_ips(spec: Spec, old: Option<Spec>, check: &mut Check) {
    let stored: Stored = old.into_iter().flat_map(|old| old.external_ips().values()).collect();
    for address in spec.external_ips() {
        if addresses::address(address, &stored, check).passed() {
            check.format(address, ip::reachable_address).coded(Code::ADDRESS_INVALID);
        }
    }
}

fn external_traffic(spec: Spec, old: Option<Spec>, check: &mut Check) {
    let policy = spec.external_traffic_policy();
    if !check.release_in(ALLOCATES_FIRST) {
        check.optional_one_of(policy, TRAFFIC_POLICIES).with_reason(Reason::Invalid);
        check.non_negative(spec.health_check_node_port());
        return;
    }
    if spec.takes_external_traffic(check) {
        check.one_of(policy, TRAFFIC_POLICIES);
    }
    if spec.needs_health_check() && spec.health_check_node_port().is_set() {
        check.port_number(spec.health_check_node_port());
    }
    external_fields_have_a_use(spec, check);
    health_check_port_stays(spec, old, Reason::Forbidden, check);
}

/// Before 1.23 these rules run last, and only if everything else has passed.
pub(super) fn external_traffic_after_allocation(spec: Spec, old: Option<Spec>, check: &mut Check) {
    const UNUSED: &str = "is dropped, because the changed Service has no use for it";
    health_check_port_stays(spec, old, Reason::Invalid, check);
    if old.is_some_and(Spec::needs_health_check) && !spec.needs_health_check() {
        check.discard(Code::FIELD_IGNORED, spec.health_check_node_port(), UNUSED);
    }
    if old.is_some_and(Spec::has_node_ports) && !spec.has_node_ports() {
        check.discard(Code::FIELD_IGNORED, spec.external_traffic_policy(), UNUSED);
    }
    external_fields_have_a_use(spec, check);
}

fn external_fields_have_a_use(spec: Spec, check: &mut Check) {
    let (policy, port) = (spec.external_traffic_policy(), spec.health_check_node_port());
    if policy.is_set() && !spec.takes_external_traffic(check) {
        check.invalid(Code::SERVICE_WRONG_TYPE, policy, "is only for a Service that is reached from outside the cluster, such as a NodePort or LoadBalancer");
    }
    if port.is_set() && !spec.needs_health_check() {
        check.invalid(
            Code::SERVICE_WRONG_TYPE,
            port,
            "is only for a LoadBalancer whose externalTrafficPolicy is Local",
        );
    }
}

fn health_check_port_stays(spec: Spec, old: Option<Spec>, reason: Reason, check: &mut Check) {
    let port = spec.health_check_node_port();
    let stored = old
        .filter(|old| old.needs_health_check())
        .and_then(|old| old.health_check_node_port().opt());
    if let Some(stored) = stored.filter(|stored| spec.needs_health_check() && port != *stored) {
        check.refuse(
            Code::FIELD_IMMUTABLE,
            port,
            reason,
            format_args!("is {stored} and {CANNOT_CHANGE}"),
        );
    }
}

fn internal_traffic(spec: Spec, check: &mut Check) {
    check.optional_one_of(spec.internal_traffic_policy(), TRAFFIC_POLICIES);
    let distribution = spec.traffic_distribution();
    if check.enabled(Gate::PreferSameTrafficDistribution) {
        check.optional_one_of(distribution, &["PreferClose", "PreferSameZone", "PreferSameNode"]);
    } else if matches!(distribution.get(), "PreferSameZone" | "PreferSameNode") {
        let value = distribution.get();
        check.unsupported(distribution, format_args!("{value} needs the feature gate PreferSameTrafficDistribution; without it, use PreferClose")).coded(Code::FIELD_NEEDS_GATE);
    } else {
        check.optional_one_of(distribution, &["PreferClose"]);
    }
}

fn topology_keys(spec: Spec, check: &mut Check) {
    let keys = spec.topology_keys();
    if spec.external_traffic_policy() == "Local" {
        check.unset_because(keys, "cannot be combined with the externalTrafficPolicy Local");
    }
    check.max_items(keys, 16);
    let mut seen = Seen::default();
    for (position, key) in (1..).zip(keys) {
        check.unique(key, &mut seen);
        if key != "*" {
            check.format(key, names::qualified_name);
        } else if position < keys.len() {
            check.invalid(
                Code::FIELD_INVALID,
                key,
                "\"*\" matches everything, so it must come last",
            );
        }
    }
}
