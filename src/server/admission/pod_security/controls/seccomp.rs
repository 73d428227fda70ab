//! Seccomp is not turned off, or else is turned on.

use super::{Control, Inspection};
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_SECCOMP, since: 0, inspect: baseline };
pub(super) const RESTRICTED: Control =
    Control { code: Code::POD_SECURITY_SECCOMP, since: 19, inspect: restricted };

const OF_THE_POD: &str = "seccomp.security.alpha.kubernetes.io/pod";
pub(crate) const OF_A_CONTAINER: &str = "container.seccomp.security.alpha.kubernetes.io/";

fn baseline(pod: &mut Inspection) {
    if pod.version >= RESTRICTED.since { fields(pod) } else { annotations(pod) }
}

fn restricted(pod: &mut Inspection) {
    if !pod.spares_windows() {
        fields(pod);
        pod.demand_everywhere(
            |context| *context.seccomp_profile(),
            "needs this, such as {type: RuntimeDefault}, here or in each container",
        );
    }
}

fn fields(pod: &mut Inspection) {
    for profile in pod.all_contexts().filter_map(|context| context.seccomp_profile().if_set()) {
        let is_confined = matches!(profile.type_().get(), "RuntimeDefault" | "Localhost");
        pod.demand(is_confined, profile.type_(), "allows only RuntimeDefault or Localhost");
    }
}

fn annotations(pod: &mut Inspection) {
    let own = parts::annotated_containers(pod.pod, OF_A_CONTAINER).into_iter().map(|(it, _)| it);
    for profile in own.chain(pod.pod.metadata().annotations().find(OF_THE_POD)) {
        let name = profile.get();
        let is_confined =
            matches!(name, "runtime/default" | "docker/default") || name.starts_with("localhost/");
        pod.demand(is_confined, profile, "allows only runtime/default or localhost/NAME");
    }
}
