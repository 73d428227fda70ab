//! What a Job does when a Pod fails.

use std::collections::BTreeSet;

use api::batch_v1::{
    JobSpec, PodFailurePolicy, PodFailurePolicyOnExitCodesRequirement, PodFailurePolicyRule,
};

use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

pub(super) const KNOWS_FAIL_INDEX: Releases = Releases::since(28);
const MOST_RULES: usize = 20;
const MOST_CONDITIONS: usize = 20;
const MOST_EXIT_CODES: usize = 255;

pub(super) fn defaults(policy: At<PodFailurePolicy>) {
    for pattern in policy.rules().iter().flat_map(|rule| rule.on_pod_conditions()) {
        pattern.status().default_to("True");
    }
}

pub(super) fn validate(spec: At<JobSpec>, check: &mut Check) {
    let Some(rules) = spec.pod_failure_policy().rules().if_set() else { return };
    let containers = parts::own_containers(spec.template().spec());
    let containers: BTreeSet<&str> = containers.map(|container| container.name().get()).collect();
    check.max_items(rules, MOST_RULES);
    let actions: &[&str] = match check.release_in(KNOWS_FAIL_INDEX) {
        true => &["FailJob", "FailIndex", "Ignore", "Count"],
        false => &["FailJob", "Ignore", "Count"],
    };
    for rule in rules {
        if check.required_one_of(rule.action(), actions).passed()
            && rule.action() == "FailIndex"
            && !spec.backoff_limit_per_index().is_set()
        {
            check.invalid(
                Code::FIELD_CONFLICT,
                rule.action(),
                "FailIndex needs backoffLimitPerIndex",
            );
        }
        if rule.on_exit_codes().is_set() == rule.on_pod_conditions().is_set() {
            check.invalid(
                Code::FIELD_CONFLICT,
                rule,
                "must set exactly one of onExitCodes and onPodConditions",
            );
        }
        if let Some(requirement) = rule.on_exit_codes().if_set() {
            exit_codes(requirement, &containers, check);
        }
        conditions(rule, check);
    }
}

fn conditions(rule: At<PodFailurePolicyRule>, check: &mut Check) {
    check.max_items(rule.on_pod_conditions(), MOST_CONDITIONS);
    for pattern in rule.on_pod_conditions() {
        check.format(pattern.type_(), names::qualified_name);
        check.required_one_of(pattern.status(), &["True", "False", "Unknown"]);
    }
}

fn exit_codes(
    requirement: At<PodFailurePolicyOnExitCodesRequirement>,
    containers: &BTreeSet<&str>,
    check: &mut Check,
) {
    let (container, codes) = (requirement.container_name(), requirement.values());
    check.required_one_of(requirement.operator(), &["In", "NotIn"]);
    if let Some(name) = container.opt().filter(|name| !containers.contains(name)) {
        check.invalid(
            Code::FIELD_INVALID,
            container,
            format_args!("the template has no container {}", quoted(name)),
        );
    }
    check.required_because(codes, "needs at least one exit code").with_reason(Reason::Invalid);
    check.max_items(codes, MOST_EXIT_CODES);
    let mut seen = Seen::default();
    for code in codes {
        if code == 0 && requirement.operator() == "In" {
            check.invalid(
                Code::FIELD_CONFLICT,
                code,
                "cannot be 0 with the operator In, since 0 means success",
            );
        }
        if seen.earlier(code.get(), code).is_some() {
            check.duplicate(code, format_args!("{} is already listed", code.get()));
        }
    }
    if !codes.iter().is_sorted_by_key(At::<Int>::get) {
        check.invalid(Code::FIELD_INVALID, codes, "must be in rising order");
    }
}
