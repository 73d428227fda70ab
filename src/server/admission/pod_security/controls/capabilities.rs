//! Containers have only a runtime's default capabilities, or else almost none.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_CAPABILITIES, since: 0, inspect: baseline };
pub(super) const RESTRICTED: Control =
    Control { code: Code::POD_SECURITY_CAPABILITIES, since: 22, inspect: restricted };

const BIND: &str = "NET_BIND_SERVICE";
const DEFAULTS: [&str; 13] = [
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    BIND,
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];

fn baseline(pod: &mut Inspection) {
    for added in pod.contexts().flat_map(|context| context.capabilities().add()) {
        pod.demand(
            DEFAULTS.contains(&added.get()),
            added,
            "allows only a runtime's default capabilities",
        );
    }
}

fn restricted(pod: &mut Inspection) {
    if pod.spares_windows() {
        return;
    }
    for capabilities in pod.contexts().map(|context| context.capabilities()) {
        let dropped = capabilities.drop();
        pod.demand(dropped.contains("ALL"), dropped, "needs ALL in this list, in capitals");
        for added in capabilities.add() {
            pod.demand(added == BIND, added, "allows only NET_BIND_SERVICE");
        }
    }
}
