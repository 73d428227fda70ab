//! The controls of the levels `baseline` and `restricted`.

mod app_armor;
mod capabilities;
mod host_namespaces;
mod host_ports;
mod host_process;
mod privilege_escalation;
mod privileged;
mod probe_hosts;
mod proc_mount;
mod root_user;
mod run_as_non_root;
mod se_linux;
mod seccomp;
mod sysctls;
mod volume_types;

use std::fmt;

use api::core_v1::{PodSpec, PodTemplateSpec, SecurityContext};
pub(super) use seccomp::OF_A_CONTAINER as SECCOMP_OF_A_CONTAINER;

use crate::model::cluster::Cluster;
use crate::model::cluster::pod_security::{Level, Standard, Version};
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

const BASELINE: &[Control] = &[
    host_namespaces::BASELINE,
    privileged::BASELINE,
    host_process::BASELINE,
    capabilities::BASELINE,
    volume_types::BASELINE,
    host_ports::BASELINE,
    probe_hosts::BASELINE,
    app_armor::BASELINE,
    se_linux::BASELINE,
    proc_mount::BASELINE,
    seccomp::BASELINE,
    sysctls::BASELINE,
];

/// They come on top of the baseline. Each replaces the baseline's control of the same code.
const RESTRICTED: &[Control] = &[
    volume_types::RESTRICTED,
    privilege_escalation::RESTRICTED,
    capabilities::RESTRICTED,
    run_as_non_root::RESTRICTED,
    root_user::RESTRICTED,
    seccomp::RESTRICTED,
    proc_mount::RESTRICTED,
];

struct Control {
    code: Code,
    /// The first minor version of the standard that has it.
    since: i64,
    inspect: fn(&mut Inspection),
}

#[derive(Clone, Copy)]
pub(super) struct Violation<'a> {
    pub code: Code,
    pub at: Cursor<'a>,
    /// Follows the name of the level.
    demand: &'static str,
}

impl fmt::Display for Violation<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.at.text() {
            "" => out.write_str(self.demand),
            given => write!(out, "{}, not {}", self.demand, quoted(given)),
        }
    }
}

/// Those of one control follow each other. A Pod is read as a template too.
pub(super) fn inspect<'a>(
    pod: At<'a, PodTemplateSpec>,
    standard: Standard,
    cluster: &'a Cluster,
) -> Vec<Violation<'a>> {
    let newest = cluster.release.minor().into();
    let version = match standard.version {
        Version::Latest => newest,
        Version::Pinned(minor) => minor.min(newest),
    };
    let controls = |level, all: &'static [Control]| {
        all.iter().filter(move |control| standard.level >= level && version >= control.since)
    };
    let stricter = controls(Level::Restricted, RESTRICTED);
    let kept = controls(Level::Baseline, BASELINE)
        .filter(|control| !stricter.clone().any(|other| other.code == control.code));
    let mut violations = Vec::new();
    for &Control { code, inspect, .. } in kept.chain(stricter.clone()) {
        let (spec, violations) = (pod.spec(), &mut violations);
        inspect(&mut Inspection { pod, spec, version, cluster, code, violations });
    }
    violations
}

/// One control's look at one Pod.
struct Inspection<'a, 'v> {
    pod: At<'a, PodTemplateSpec>,
    spec: At<'a, PodSpec>,
    /// The minor version of the standard, at most the server's.
    version: i64,
    cluster: &'a Cluster,
    code: Code,
    violations: &'v mut Vec<Violation<'a>>,
}

impl<'a> Inspection<'a, '_> {
    fn demand(&mut self, is_met: bool, at: impl Into<Cursor<'a>>, demand: &'static str) {
        if !is_met {
            self.violations.push(Violation { code: self.code, at: at.into(), demand });
        }
    }

    /// Of each container.
    fn contexts(&self) -> impl Iterator<Item = At<'a, SecurityContext>> + use<'a> {
        parts::containers(self.spec).map(|container| container.security_context())
    }

    /// With the Pod's own first, for the fields that both have.
    fn all_contexts(&self) -> impl Iterator<Item = At<'a, SecurityContext>> + use<'a> {
        [self.spec.security_context().cast()].into_iter().chain(self.contexts())
    }

    /// For a field that each container must have, unless the Pod has it for all.
    fn demand_everywhere(
        &mut self,
        field: fn(At<'a, SecurityContext>) -> Cursor<'a>,
        demand: &'static str,
    ) {
        let shared = field(self.spec.security_context().cast());
        self.demand(
            shared.is_set() || self.contexts().all(|own| field(own).is_set()),
            shared,
            demand,
        );
    }

    /// Whether the controls that only Linux has are waived.
    fn spares_windows(&self) -> bool {
        self.version >= 25 && parts::is_windows(self.spec)
    }

    /// Whether a control is waived because the Pod's root is not the node's. Before the standard said
    /// so, a gate did, for every version, in the releases `gated`.
    fn spares_own_users(&self, gated: Releases) -> bool {
        let by_gate = gated.contains(self.cluster.release)
            && self.cluster.enabled(Gate::UserNamespacesPodSecurityStandards);
        parts::has_own_users(self.spec) && (self.version >= 35 || by_gate)
    }
}
