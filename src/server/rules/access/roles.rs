//! Role and ClusterRole.

use api::rbac_v1::{AggregationRule, ClusterRole, PolicyRule, Role};

use crate::server::rules::apps::selector::has_invalid_value;
use crate::server::rules::prelude::*;

impl Kind for Role {
    fn validate(role: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        super::rbac_metadata(role.metadata(), check);
        for rule in role.rules() {
            if rule.non_resource_urls().is_set() {
                check.invalid(
                    Code::RBAC_INVALID_RULE,
                    rule.non_resource_urls(),
                    "a Role cannot grant URLs, which are in no namespace; use a ClusterRole",
                );
            }
            policy_rule(rule, check);
        }
    }
}

impl Kind for ClusterRole {
    fn validate(role: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        super::rbac_metadata(role.metadata(), check);
        for rule in role.rules() {
            policy_rule(rule, check);
        }
        if let Some(rule) = role.aggregation_rule().if_set() {
            aggregation(rule, old.map(|old| old.aggregation_rule()), check);
        }
    }
}

fn policy_rule(rule: At<PolicyRule>, check: &mut Check) {
    check.required_because(rule.verbs(), "a rule needs at least one verb, such as \"get\"");
    if !rule.non_resource_urls().is_set() {
        check.required_because(
            rule.api_groups(),
            "a rule for resources needs their API group; write [\"\"] for the core group",
        );
        check.required_because(
            rule.resources(),
            "a rule needs at least one resource, such as \"pods\"",
        );
        return;
    }
    let for_resources = [rule.api_groups(), rule.resources(), rule.resource_names()];
    if let Some(other) = for_resources.into_iter().find(|list| list.is_set()) {
        check.invalid(
            Code::RBAC_INVALID_RULE,
            rule.non_resource_urls(),
            format_args!("cannot share a rule with {}; split the rule in two", other.entry_key()),
        );
    }
}

fn aggregation(rule: At<AggregationRule>, old: Option<At<AggregationRule>>, check: &mut Check) {
    let selectors = rule.cluster_role_selectors();
    let any_value =
        old.is_some_and(|old| old.cluster_role_selectors().iter().any(has_invalid_value));
    check.required_because(selectors, "needs at least one selector; or remove aggregationRule");
    for selector in selectors {
        if meta::selector(selector, any_value, check).failed() {
            check.invalid(
                Code::SELECTOR_INVALID,
                selector,
                "cannot select ClusterRoles until its terms are valid",
            );
        } else if has_invalid_value(selector) {
            check.invalid(
                Code::SELECTOR_INVALID,
                selector,
                "has an expression with a value that no label can have",
            );
        }
    }
}
