//! No container is privileged.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_PRIVILEGED, since: 0, inspect };

fn inspect(pod: &mut Inspection) {
    for privileged in pod.contexts().map(|context| context.privileged()) {
        pod.demand(!privileged.get(), privileged, "forbids privileged containers");
    }
}
