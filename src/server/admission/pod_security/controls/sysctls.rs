//! A Pod sets only the kernel parameters that cannot touch other Pods.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control = Control { code: Code::POD_SECURITY_SYSCTL, since: 0, inspect };

/// Each with the first version that allows it.
const SAFE: &[(&str, i64)] = &[
    ("kernel.shm_rmid_forced", 0),
    ("net.ipv4.ip_local_port_range", 0),
    ("net.ipv4.ip_unprivileged_port_start", 0),
    ("net.ipv4.ping_group_range", 0),
    ("net.ipv4.tcp_syncookies", 0),
    ("net.ipv4.ip_local_reserved_ports", 27),
    ("net.ipv4.tcp_fin_timeout", 29),
    ("net.ipv4.tcp_keepalive_intvl", 29),
    ("net.ipv4.tcp_keepalive_probes", 29),
    ("net.ipv4.tcp_keepalive_time", 29),
    ("net.ipv4.tcp_rmem", 32),
    ("net.ipv4.tcp_wmem", 32),
    ("net.ipv4.tcp_notsent_lowat", 37),
    ("net.ipv4.tcp_slow_start_after_idle", 37),
];

fn inspect(pod: &mut Inspection) {
    for name in pod.spec.security_context().sysctls().iter().map(|sysctl| sysctl.name()) {
        let is_safe = SAFE.iter().any(|&(safe, since)| name == safe && pod.version >= since);
        pod.demand(is_safe, name, "allows only the sysctls that it counts as safe");
    }
}
