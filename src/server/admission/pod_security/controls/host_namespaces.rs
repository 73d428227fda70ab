//! A Pod does not share the node's network, processes or IPC.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_HOST_NAMESPACES, since: 0, inspect };

fn inspect(pod: &mut Inspection) {
    for shares in [pod.spec.host_network(), pod.spec.host_pid(), pod.spec.host_ipc()] {
        pod.demand(!shares.get(), shares, "forbids sharing a namespace with the node");
    }
}
