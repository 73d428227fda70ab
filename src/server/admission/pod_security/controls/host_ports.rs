//! No container takes a port of the node.

use super::{Control, Inspection};
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_HOST_PORT, since: 0, inspect };

fn inspect(pod: &mut Inspection) {
    for port in parts::containers(pod.spec).flat_map(|container| container.ports()) {
        // The server gives a Pod on the node's network a hostPort for each port.
        let at =
            if port.host_port().is_written() { port.host_port() } else { port.container_port() };
        pod.demand(port.host_port() == 0, at, "forbids taking a port of the node");
    }
}
