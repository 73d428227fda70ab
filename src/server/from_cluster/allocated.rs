//! Tells the addresses and ports that a server gave a Service from those that its author chose.

use std::collections::BTreeSet;
use std::net::IpAddr;

use super::authors;
use super::undecoded::{get, reach, remove, text};
use crate::model::Object;
use crate::model::document::{Cursor, Raw};
use crate::model::generated::views::core_v1::{Service, ServicePort, ServiceSpec};
use crate::model::schema::FieldId;

/// Leaves the addresses and ports that a client asked for.
pub(super) fn remove_allocated(service: &Object, old: Option<&Object>) {
    let Some(spec) = get(service.0.root(), Service::SPEC) else { return };
    if !authors::has_been_served(service) && get(spec, ServiceSpec::CLUSTER_IPS).is_none() {
        return;
    }
    let sent = authors::sent(service, &["f:spec"]);
    let was_sent = |field: FieldId| {
        let name = Some(field.get().name.text());
        sent.iter().any(|entry| entry.entry_key().strip_prefix("f:") == name)
    };
    let address_is_new = old
        .and_then(|old| get(old.0.root(), Service::SPEC))
        .is_none_or(|old| text(old, ServiceSpec::CLUSTER_IP).is_empty());
    let could_be_the_servers = [
        (
            ServiceSpec::CLUSTER_IP,
            address_is_new
                && text(spec, ServiceSpec::CLUSTER_IP).parse::<IpAddr>().is_ok()
                && !was_sent(ServiceSpec::CLUSTER_IPS),
        ),
        (ServiceSpec::CLUSTER_IPS, true),
        (ServiceSpec::IP_FAMILY, true),
        (ServiceSpec::IP_FAMILIES, true),
        // Without a record of who sent what, any policy but the usual default is the author's.
        (
            ServiceSpec::IP_FAMILY_POLICY,
            authors::has_managers(service)
                || text(spec, ServiceSpec::IP_FAMILY_POLICY) == "SingleStack",
        ),
        (
            ServiceSpec::HEALTH_CHECK_NODE_PORT,
            get(spec, ServiceSpec::HEALTH_CHECK_NODE_PORT).is_some_and(could_be_allocated),
        ),
    ];
    for (field, could_be) in could_be_the_servers {
        if could_be && !was_sent(field) {
            remove(spec, field);
        }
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

/// No cluster hands out the ports that are reserved for root.
fn could_be_allocated(port: Cursor) -> bool {
    matches!(port.raw(), Raw::Int(1024..=65535))
}
