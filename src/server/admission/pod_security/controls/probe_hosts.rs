//! The kubelet is not sent to other hosts by a probe or a hook.

use super::{Control, Inspection};
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_PROBE_HOST, since: 34, inspect };

fn inspect(pod: &mut Inspection) {
    for container in parts::containers(pod.spec) {
        for handler in parts::hooks(container).chain(parts::probes(container).map(At::cast)) {
            for host in [handler.http_get().host(), handler.tcp_socket().host()] {
                pod.demand(!host.is_set(), host, "needs this left out, for the Pod's own address");
            }
        }
    }
}
