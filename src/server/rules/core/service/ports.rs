//! A Service's ports.

use api::core_v1::ServicePort;

use super::{ALLOCATES_FIRST, Spec};
use crate::server::rules::prelude::*;

const PROTOCOLS: &[&str] = &["TCP", "UDP", "SCTP"];

pub(super) fn validate(spec: Spec, old: Option<Spec>, check: &mut Check) {
    let ports = spec.ports();
    if !spec.is_headless() && !spec.is_external_name() {
        check.required_because(
            ports,
            "a Service needs a port, unless it is headless or an ExternalName",
        );
    }
    let mut names = Seen::default();
    for port in ports {
        if port.name().is_set() {
            check.name(port.name(), names::dns_label);
            check.unique(port.name(), &mut names).coded(Code::PORT_CONFLICT);
        } else if ports.len() > 1 {
            check.missing(port.name(), "each port needs a name when there are several");
        }
        check.port_number(port.port());
        check.one_of(port.protocol(), PROTOCOLS);
        target_port(port, check);
        if spec.type_() == "ClusterIP" {
            check
                .unset_because(
                    port.node_port(),
                    "needs the type NodePort or LoadBalancer, and this Service is a ClusterIP",
                )
                .coded(Code::SERVICE_WRONG_TYPE);
        }
    }
    app_protocols(spec, old, check);
    sctp_needs_its_gate(spec, old, check);
    repeated_numbers(spec, old.is_none(), check);
}

fn target_port(port: At<ServicePort>, check: &mut Check) {
    if port.target_port().is_written() || (1..=65535).contains(&port.port().get()) {
        check.port_number_or_name(port.target_port());
    } else {
        check
            .invalid(Code::PORT_INVALID, port.port(), "defaults to the port, which is not valid")
            .reported_at(port.target_port());
    }
}

fn app_protocols(spec: Spec, old: Option<Spec>, check: &mut Check) {
    let in_use = old.is_some_and(|old| old.ports().iter().any(|port| port.app_protocol().is_set()));
    for port in spec.ports() {
        if in_use || check.enabled(Gate::ServiceAppProtocol) {
            check.optional_format(port.app_protocol(), names::qualified_name);
        } else {
            check
                .unset_because(
                    port.app_protocol(),
                    "needs the feature gate ServiceAppProtocol, which is off",
                )
                .coded(Code::FIELD_NEEDS_GATE);
        }
    }
}

fn sctp_needs_its_gate(spec: Spec, old: Option<Spec>, check: &mut Check) {
    let is_sctp = |port: &At<ServicePort>| port.protocol() == "SCTP";
    if !check.enabled(Gate::SCTPSupport)
        && !old.is_some_and(|old| old.ports().iter().any(|port| is_sctp(&port)))
    {
        for port in spec.ports().iter().filter(is_sctp) {
            check
                .unsupported(
                    port.protocol(),
                    "SCTP needs the feature gate SCTPSupport, which is off",
                )
                .coded(Code::FIELD_NEEDS_GATE);
        }
    }
}

fn repeated_numbers(spec: Spec, is_create: bool, check: &mut Check) {
    // Ports of one number are given one node port, which then counts as repeated too.
    let shares_node_ports =
        is_create && spec.allocates_node_ports() && check.release_in(ALLOCATES_FIRST);
    let (mut numbers, mut node_ports) = (Seen::default(), Seen::default());
    for port in spec.ports() {
        let (number, protocol, node_port) =
            (port.port().get(), port.protocol().get(), port.node_port());
        if let Some(first) = numbers.earlier((number, protocol), port) {
            let message = format!(
                "port {number} with protocol {} is already used by {}",
                quoted(protocol),
                first.location()
            );
            check.duplicate(port, &message).coded(Code::PORT_CONFLICT);
            if shares_node_ports && !node_port.is_set() {
                check.duplicate(node_port, &message).coded(Code::PORT_CONFLICT);
            }
        }
        if let Some(first) =
            node_port.opt().and_then(|number| node_ports.earlier((number, protocol), node_port))
        {
            check
                .duplicate(
                    node_port,
                    format_args!("{} is already used by {}", node_port.get(), first.location()),
                )
                .coded(Code::PORT_CONFLICT);
        }
    }
}

pub(super) fn on_load_balancer(spec: Spec, old: Option<Spec>, check: &mut Check) {
    const KUBELET_PORT: i64 = 10250;
    const KUBELET_PORT_IS_RESERVED: Releases = Releases::before(33);
    const NEVER_MIXES_PROTOCOLS: Releases = Releases::before(20);
    let is_strict = check.release_in(NEVER_MIXES_PROTOCOLS);
    for port in spec.ports() {
        if port.port() == KUBELET_PORT && check.release_in(KUBELET_PORT_IS_RESERVED) {
            check
                .invalid(
                    Code::PORT_INVALID,
                    port.port(),
                    "a load balancer cannot expose 10250, the kubelet's port, before 1.33",
                )
                .reported_at(port);
        }
        if is_strict {
            check.one_of(port.protocol(), PROTOCOLS).with_reason(Reason::Invalid);
        }
    }
    let is_mixed = |spec: Spec| {
        let mut protocols = spec
            .ports()
            .iter()
            .map(|port| port.protocol().get())
            .filter(|name| !is_strict || PROTOCOLS.contains(name));
        protocols.next().is_some_and(|first| protocols.any(|other| other != first))
    };
    if !check.enabled(Gate::MixedProtocolLBService)
        && is_mixed(spec)
        && (is_strict || !old.is_some_and(is_mixed))
    {
        let message = "a load balancer's ports must share one protocol without the feature gate MixedProtocolLBService; use one Service for each";
        check.invalid(Code::FIELD_NEEDS_GATE, spec.ports(), message);
    }
}
