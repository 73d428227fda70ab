//! What a workload that keeps Pods running asks of its template.

use api::core_v1::{PodSpec, PodTemplateSpec, Volume};

use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;

pub(super) const GATED: &[Gated] =
    &[Gated::rule(Gate::SkipReadOnlyValidationGCE, Volume::GCE_PERSISTENT_DISK)];

/// `is_replicated` if more than one Pod may run.
pub(super) fn validate(
    template: At<PodTemplateSpec>,
    old: Option<At<PodTemplateSpec>>,
    is_replicated: bool,
    check: &mut Check,
) {
    pod::template::validate(template, old, check);
    runs_forever(template.spec(), check);
    if is_replicated && !check.enabled(Gate::SkipReadOnlyValidationGCE) {
        shared_disks(template.spec(), old.map(|old| old.spec()), check);
    }
}

pub(super) fn runs_forever(spec: At<PodSpec>, check: &mut Check) {
    const WAY_OUT: &str = "for Pods that end, use a Job";
    let policy = spec.restart_policy();
    if policy != "Always" {
        let given = quoted(policy.get());
        check
            .unsupported(policy, format_args!("must be \"Always\", not {given}; {WAY_OUT}"))
            .coded(Code::POD_RESTART_POLICY);
    }
    check.unset_because(
        spec.active_deadline_seconds(),
        format_args!("cannot be set here; {WAY_OUT}"),
    );
}

fn shared_disks(spec: At<PodSpec>, old: Option<At<PodSpec>>, check: &mut Check) {
    const SPARES_STORED_DISKS: Releases = Releases::since(28);
    let old = old.filter(|_| check.release_in(SPARES_STORED_DISKS));
    let is_writable = |volume: &At<Volume>| {
        volume.gce_persistent_disk().is_set() && !volume.gce_persistent_disk().read_only().get()
    };
    if old.is_some_and(|old| old.volumes().iter().any(|volume| is_writable(&volume))) {
        return;
    }
    for volume in spec.volumes().iter().filter(is_writable) {
        check.invalid(
            Code::VOLUME_INVALID_SOURCE,
            volume.gce_persistent_disk().read_only(),
            "must be true, because several Pods cannot write to one GCE disk",
        );
    }
}
