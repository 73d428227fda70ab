//! The sensitive parts of `/proc` stay masked.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_PROC_MOUNT, since: 0, inspect: baseline };
pub(super) const RESTRICTED: Control =
    Control { code: Code::POD_SECURITY_PROC_MOUNT, since: 35, inspect: restricted };

fn baseline(pod: &mut Inspection) {
    if !pod.spares_own_users(Releases::between(31, 34)) {
        restricted(pod);
    }
}

fn restricted(pod: &mut Inspection) {
    for mount in pod.contexts().filter_map(|context| context.proc_mount().if_set()) {
        pod.demand(mount == "Default", mount, "allows only Default");
    }
}
