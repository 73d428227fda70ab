//! The spec of a Job, in a Job or in a CronJob's template.

use api::batch_v1::JobSpec;
use api::core_v1::PodTemplateSpec;

use super::{failure_policy, indexes};
use crate::server::rules::core::pod;
use crate::server::rules::prelude::*;

pub(super) fn validate(spec: At<JobSpec>, old: Option<At<PodTemplateSpec>>, check: &mut Check) {
    for count in [
        spec.parallelism(),
        spec.completions(),
        spec.active_deadline_seconds(),
        spec.backoff_limit(),
        spec.ttl_seconds_after_finished(),
        spec.backoff_limit_per_index(),
        spec.max_failed_indexes(),
    ] {
        check.non_negative(count);
    }
    managed_by(spec.managed_by(), check);
    indexes::validate(spec, check);
    failure_policy::validate(spec, check);
    replacement_policy(spec, check);
    restart_policy(spec, check);
    pod::template::validate(spec.template(), old, check);
}

pub(super) fn warn(spec: At<JobSpec>, old: Option<At<PodTemplateSpec>>, check: &mut Check) {
    indexes::warn(spec, check);
    pod::template::warn(spec.template(), old, check);
}

fn managed_by(controller: At<Str>, check: &mut Check) {
    if controller.is_set() {
        let reason = if controller.get().is_empty() { Reason::Required } else { Reason::Invalid };
        check.format(controller, names::domain_and_path).with_reason(reason);
        check.max_length(controller, 63);
    }
}

fn replacement_policy(spec: At<JobSpec>, check: &mut Check) {
    let policy = spec.pod_replacement_policy();
    if !spec.pod_failure_policy().is_set() {
        check.optional_one_of(policy, &["TerminatingOrFailed", "Failed"]);
    } else if policy.is_set() && policy != "Failed" {
        let given = quoted(policy.get());
        check
            .unsupported(
                policy,
                format_args!("must be \"Failed\" with a podFailurePolicy, not {given}"),
            )
            .coded(Code::FIELD_CONFLICT);
    }
}

fn restart_policy(spec: At<JobSpec>, check: &mut Check) {
    let policy = spec.template().spec().restart_policy();
    match policy.get() {
        "Always" => check.missing(
            policy,
            "must be set to \"Never\" or \"OnFailure\"; with \"Always\", the default, a Job could not end",
        ).coded(Code::POD_RESTART_POLICY),
        "OnFailure" if spec.pod_failure_policy().is_set() => {
            check.invalid(Code::POD_RESTART_POLICY, policy, "must be \"Never\" with a podFailurePolicy")
        }
        _ => check.one_of(policy, &["Never", "OnFailure"]),
    };
}
