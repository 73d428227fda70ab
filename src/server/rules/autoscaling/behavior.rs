//! How fast an autoscaler may scale.

use api::autoscaling_v2::{HPAScalingRules, HorizontalPodAutoscalerBehavior};

use crate::server::rules::core::pod::resources;
use crate::server::rules::prelude::*;

pub(super) fn defaults(behavior: At<HorizontalPodAutoscalerBehavior>) {
    if behavior.is_set() {
        behavior.scale_up().stabilization_window_seconds().default_to(0);
        default_rules(behavior.scale_up(), &[("Pods", 4), ("Percent", 100)]);
        default_rules(behavior.scale_down(), &[("Percent", 100)]);
    }
}

fn default_rules(rules: At<HPAScalingRules>, policies: &[(&str, i64)]) {
    rules.select_policy().default_to("Max");
    // An empty list is kept, and then refused.
    if rules.policies().is_present() {
        return;
    }
    for &(unit, value) in policies {
        let policy = rules.policies().push();
        policy.type_().set(unit);
        policy.value().set(value);
        policy.period_seconds().set(15);
    }
}

pub(super) fn validate(behavior: At<HorizontalPodAutoscalerBehavior>, check: &mut Check) {
    for rules in [behavior.scale_up(), behavior.scale_down()].into_iter().filter_map(At::if_set) {
        check.in_range(rules.stabilization_window_seconds(), 0..=3600);
        check.optional_one_of(rules.select_policy(), &["Max", "Min", "Disabled"]);
        check.required_because(rules.policies(), "needs at least one policy");
        for policy in rules.policies() {
            check.one_of(policy.type_(), &["Pods", "Percent"]);
            check.at_least(policy.value(), 1);
            check.in_range(policy.period_seconds(), 1..=1800);
        }
        resources::non_negative(rules.tolerance(), check);
    }
}
