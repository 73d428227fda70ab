//! No container runs as a process of a Windows node.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_HOST_PROCESS, since: 0, inspect };

fn inspect(pod: &mut Inspection) {
    for on_host in pod.all_contexts().map(|context| context.windows_options().host_process()) {
        pod.demand(!on_host.get(), on_host, "forbids running as a process of the node");
    }
}
