//! Tells the addresses and ports that a server gave a Service from those that its author chose.

use std::collections::BTreeSet;
use std::net::IpAddr;

use super::authors;
use super::undecoded::{get, reach, remove, text};
use crate::Object;
use crate::document::{Cursor, Raw};
use crate::generated::views::core_v1::{Service, ServicePort, ServiceSpec};
use crate::schema::FieldId;

/// Leaves the addresses and ports of a Service that a client asked for.
pub(super) fn remove_allocated(service: &Object, old: Option<&Object>) {
    let Some(spec) = get(service.0.root(), Service::SPEC) else { return };
    if !authors::has_been_served(service) && get(spec, ServiceSpec::CLUSTER_IPS).is_none() {
        return;
    }
    let sent = authors::sent(service, &["f:spec"]);
    let was_sent = |field: FieldId| {
        sent.iter()
            .any(|entry| entry.entry_key().strip_prefix("f:") == Some(field.get().name.text()))
    };
    let remove_unsent = |field| {
        if !was_sent(field) {
            remove(spec, field);
        }
    };
    let address = text(spec, ServiceSpec::CLUSTER_IP);
    let old_spec = old.and_then(|old| get(old.0.root(), Service::SPEC));
    let had_address = old_spec.is_some_and(|old| !text(old, ServiceSpec::CLUSTER_IP).is_empty());
    if address.parse::<IpAddr>().is_ok() && !had_address && !was_sent(ServiceSpec::CLUSTER_IPS) {
        remove_unsent(ServiceSpec::CLUSTER_IP);
    }
    remove_unsent(ServiceSpec::CLUSTER_IPS);
    remove_unsent(ServiceSpec::IP_FAMILY);
    remove_unsent(ServiceSpec::IP_FAMILIES);
    // Without a record of who sent what, any other policy than the usual default is the author's.
    if authors::has_managers(service) || text(spec, ServiceSpec::IP_FAMILY_POLICY) == "SingleStack"
    {
        remove_unsent(ServiceSpec::IP_FAMILY_POLICY);
    }
    if get(spec, ServiceSpec::HEALTH_CHECK_NODE_PORT).is_some_and(could_be_allocated) {
        remove_unsent(ServiceSpec::HEALTH_CHECK_NODE_PORT);
    }
    remove_allocated_node_ports(service, spec);
}

fn remove_allocated_node_ports(service: &Object, spec: Cursor) {
    let sent = authors::sent(service, &["f:spec", "f:ports"]);
    let chosen = sent.iter().filter(|port| port.child("f:nodePort").is_some());
    let chosen: BTreeSet<&str> = chosen.map(|port| port.entry_key()).collect();
    for port in reach(spec, &[ServiceSpec::PORTS]) {
        let Some(Raw::Int(number)) = get(port, ServicePort::PORT).map(Cursor::raw) else {
            continue;
        };
        let protocol = get(port, ServicePort::PROTOCOL).map_or("TCP", Cursor::text);
        let key = format!(r#"k:{{"port":{number},"protocol":"{protocol}"}}"#);
        if !chosen.contains(&*key)
            && get(port, ServicePort::NODE_PORT).is_some_and(could_be_allocated)
        {
            remove(port, ServicePort::NODE_PORT);
        }
    }
}

fn could_be_allocated(port: Cursor) -> bool {
    matches!(port.raw(), Raw::Int(1024..=65535))
}
