//! The ports of containers.

use std::collections::BTreeMap;

use api::core_v1::{Container, ContainerPort, PodSpec};

use super::parts;
use crate::server::rules::prelude::*;

/// The server warns of every pair of clashing ports. We compare a port with this many of its number.
const MOST_RIVALS: usize = 16;

pub(super) fn validate(container: At<Container>, check: &mut Check) {
    let mut seen = Seen::default();
    for port in container.ports() {
        if port.name().is_set()
            && check.format(port.name(), names::port_name).coded(Code::PORT_INVALID).passed()
        {
            check.unique(port.name(), &mut seen).coded(Code::PORT_CONFLICT);
        }
        if check
            .required_because(port.container_port(), "must be set, to a number from 1 to 65535")
            .passed()
        {
            check.port_number(port.container_port());
        }
        if port.host_port().is_set() {
            check.port_number(port.host_port());
        }
        check.required_one_of(port.protocol(), &["TCP", "UDP", "SCTP"]);
    }
}

pub(super) fn unique_on_host(
    containers: &mut dyn Iterator<Item = At<Container>>,
    check: &mut Check,
) {
    let mut seen = Seen::default();
    for port in containers.flat_map(At::<Container>::ports).filter(|port| port.host_port().is_set())
    {
        let number = port.host_port();
        if let Some(first) =
            seen.earlier((number.get(), port.protocol().get(), port.host_ip().get()), port)
        {
            check
                .duplicate(
                    number,
                    format_args!(
                        "the host's port {} is already taken by {}",
                        number.get(),
                        first.location()
                    ),
                )
                .coded(Code::PORT_CONFLICT);
        }
    }
}

/// A template may leave `hostPort` to be filled in on its Pods.
pub(super) fn match_on_host_network(spec: At<PodSpec>, is_pod: bool, check: &mut Check) {
    const BLAMES_THE_CONTAINER_PORT: Releases = Releases::before(28);
    for port in spec.containers().iter().flat_map(At::<Container>::ports) {
        let (outer, inner) = (port.host_port(), port.container_port());
        if (is_pod || outer.is_set()) && outer.get() != inner.get() {
            let blamed = if check.release_in(BLAMES_THE_CONTAINER_PORT) { inner } else { outer };
            check.invalid(
                Code::PORT_CONFLICT,
                blamed,
                format_args!(
                    "with hostNetwork, hostPort ({}) must equal containerPort ({}) or be left out",
                    outer.get(),
                    inner.get()
                ),
            );
        }
    }
}

pub(super) fn warn(spec: At<PodSpec>, check: &mut Check) {
    const WARNS_OF_CLASHES: Releases = Releases::since(28);
    const WARNS_OF_SHARED_NAMES: Releases = Releases::since(33);
    if !check.release_in(WARNS_OF_CLASHES) {
        return;
    }
    let mut by_number: BTreeMap<(i64, &str), Vec<At<ContainerPort>>> = BTreeMap::new();
    let mut names = Seen::default();
    for port in parts::containers(spec).flat_map(At::<Container>::ports) {
        if port.host_ip().is_set() && !port.host_port().is_set() {
            check.warn(Code::FIELD_IGNORED, port, "hostIP has no effect without a hostPort");
        }
        let rivals =
            by_number.entry((port.container_port().get(), port.protocol().get())).or_default();
        for rival in rivals.iter().take(MOST_RIVALS) {
            if let Some(clash) = clash(port, *rival) {
                check.warn(
                    Code::PORT_AMBIGUOUS,
                    port,
                    format_args!("{clash} {}", rival.location()),
                );
            }
        }
        rivals.push(port);
        if check.release_in(WARNS_OF_SHARED_NAMES)
            && let Some(name) = port.name().opt()
            && let Some(first) = names.earlier(name, port)
        {
            check.warn(
                Code::PORT_AMBIGUOUS,
                port,
                format_args!(
                    "the name {} is taken by {}, which Services and probes will use",
                    quoted(name),
                    first.location()
                ),
            );
        }
    }
}

/// How two ports of one number and protocol get in each other's way.
fn clash(one: At<ContainerPort>, other: At<ContainerPort>) -> Option<&'static str> {
    let same_host_port = one.host_port() == other.host_port().get();
    if same_host_port && one.host_ip() == other.host_ip().get() {
        Some("repeats")
    } else if !one.host_port().is_set() || !other.host_port().is_set() {
        Some("has the same containerPort and protocol as")
    } else if same_host_port && one.host_ip().is_set() != other.host_ip().is_set() {
        Some("only one of two ports has a hostIP, so this one may or may not clash with")
    } else {
        None
    }
}
