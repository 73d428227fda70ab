//! No process can gain privileges, as through a setuid program.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const RESTRICTED: Control =
    Control { code: Code::POD_SECURITY_PRIVILEGE_ESCALATION, since: 8, inspect };

fn inspect(pod: &mut Inspection) {
    if !pod.spares_windows() {
        for allows in pod.contexts().map(|context| context.allow_privilege_escalation()) {
            pod.demand(allows.opt() == Some(false), allows, "needs this set to false");
        }
    }
}
