//! The kubelet is told to start no container as root.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const RESTRICTED: Control =
    Control { code: Code::POD_SECURITY_RUN_AS_NON_ROOT, since: 0, inspect };

fn inspect(pod: &mut Inspection) {
    if pod.spares_own_users(Releases::between(29, 34)) {
        return;
    }
    for promise in pod.all_contexts().filter_map(|context| context.run_as_non_root().if_set()) {
        pod.demand(promise.get(), promise, "needs this set to true");
    }
    pod.demand_everywhere(
        |context| *context.run_as_non_root(),
        "needs this set to true, here or in each container",
    );
}
