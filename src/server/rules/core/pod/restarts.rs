//! When a container is restarted: on exit, and on a change of its resources.

use api::core_v1::{Container, PodSpec};

use super::allowed::Allowed;
use super::parts;
use crate::server::rules::prelude::*;

/// From here on, what the gate does not allow has been dropped before validation.
pub(super) const HAS_RESTART_RULES: Releases = Releases::since(34);
pub(super) const RESIZES_SIDECARS: Releases = Releases::since(33);

pub(super) fn of_ordinary(container: At<Container>, allowed: Allowed, check: &mut Check) {
    if check.release_in(HAS_RESTART_RULES) {
        policy_and_rules(container, allowed, check);
    } else {
        check
            .unset_because(
                container.restart_policy(),
                "before 1.34 only an init container can have this; the Pod's restartPolicy applies",
            )
            .coded(Code::FIELD_NEEDS_GATE);
    }
}

pub(super) fn of_init(container: At<Container>, allowed: Allowed, check: &mut Check) {
    const INIT_RULES_NEED_A_POLICY: Releases = Releases::since(35);
    let (policy, is_sidecar) = (container.restart_policy(), parts::is_sidecar(container));
    if !check.release_in(HAS_RESTART_RULES) {
        check.optional_one_of(policy, &["Always"]);
    } else if !policy.is_set() {
        if check.release_in(INIT_RULES_NEED_A_POLICY) {
            rules_have_a_policy(container, check);
        }
    } else if is_sidecar && !allowed.restart_of_all_containers {
        check.unset_because(container.restart_policy_rules(), "a sidecar can have rules only with the feature gate RestartAllContainersOnContainerExits").coded(Code::FIELD_NEEDS_GATE);
    } else {
        policy_and_rules(container, allowed, check);
    }
    if !allowed.init_resize_policy {
        check
            .unset_because(
                container.resize_policy(),
                "an init container can have this only from 1.33, with the feature gate InPlacePodVerticalScaling",
            ).coded(Code::FIELD_NEEDS_GATE)
            .with_reason(Reason::Invalid);
    }
    if !is_sidecar && !allowed.init_restart_on_resize {
        for policy in container
            .resize_policy()
            .iter()
            .filter(|policy| policy.restart_policy() == "RestartContainer")
        {
            check.invalid(
                Code::POD_RESTART_POLICY,
                policy.restart_policy(),
                "must be \"NotRequired\" in an init container that is not a sidecar",
            );
        }
    }
}

fn rules_have_a_policy(container: At<Container>, check: &mut Check) {
    if container.restart_policy_rules().is_set() {
        check.required_because(
            container.restart_policy(),
            "must be set in a container with restartPolicyRules",
        );
    }
}

fn policy_and_rules(container: At<Container>, allowed: Allowed, check: &mut Check) {
    const CALLS_LISTS_TOO_LONG: Releases = Releases::before(36);
    let too_many =
        if check.release_in(CALLS_LISTS_TOO_LONG) { Reason::TooLong } else { Reason::TooMany };
    let actions: &[&str] = if allowed.restart_of_all_containers {
        &["Restart", "RestartAllContainers"]
    } else {
        &["Restart"]
    };
    rules_have_a_policy(container, check);
    check.optional_one_of(container.restart_policy(), &["Always", "OnFailure", "Never"]);
    check.max_items(container.restart_policy_rules(), 20).with_reason(too_many);
    for rule in container.restart_policy_rules() {
        if rule.action() == "RestartAllContainers" && !allowed.restart_of_all_containers {
            check.unsupported(rule.action(), "must be \"Restart\"; RestartAllContainers needs the feature gate RestartAllContainersOnContainerExits").coded(Code::FIELD_NEEDS_GATE);
        } else {
            check.one_of(rule.action(), actions);
        }
        let codes = rule.exit_codes();
        if check.required(codes).passed() {
            check.one_of(codes.operator(), &["In", "NotIn"]);
            check.max_items(codes.values(), 255).with_reason(too_many);
        }
    }
}

pub(super) fn on_resize(container: At<Container>, spec: At<PodSpec>, check: &mut Check) {
    const HEEDS_THE_POD: Releases = Releases::since(29);
    let (policies, mut seen) = (container.resize_policy(), Seen::default());
    for policy in policies {
        let restart = policy.restart_policy();
        check.unique(policy.resource_name(), &mut seen).reported_at(policy);
        check.required_one_of(policy.resource_name(), &["cpu", "memory"]).reported_at(policies);
        check.required_one_of(restart, &["NotRequired", "RestartContainer"]).reported_at(policies);
        if spec.restart_policy() == "Never"
            && restart != "NotRequired"
            && check.release_in(HEEDS_THE_POD)
        {
            check
                .invalid(
                    Code::POD_RESTART_POLICY,
                    restart,
                    "must be \"NotRequired\" in a Pod whose restartPolicy is Never",
                )
                .reported_at(policies);
        }
    }
}
