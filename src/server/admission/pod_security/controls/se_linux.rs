//! SELinux keeps a container's type, and its default user and role.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_SE_LINUX, since: 0, inspect };

fn inspect(pod: &mut Inspection) {
    for options in pod.all_contexts().map(|context| context.se_linux_options()) {
        let is_confined = match options.type_().get() {
            "" | "container_t" | "container_init_t" | "container_kvm_t" => true,
            "container_engine_t" => pod.version >= 31,
            _ => false,
        };
        pod.demand(is_confined, options.type_(), "allows only a type such as container_t");
        for field in [options.user(), options.role()] {
            pod.demand(!field.is_set(), field, "needs this left out");
        }
    }
}
