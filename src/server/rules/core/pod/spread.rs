//! Topology spread constraints.

use api::core_v1::{PodSpec, TopologySpreadConstraint};

use super::allowed::Allowed;
use super::{affinity, label_keys, node_selector};
use crate::server::rules::prelude::*;

pub(super) const CAN_MERGE_KEYS: Releases = Releases::since(34);

pub(super) fn validate(spec: At<PodSpec>, allowed: Allowed, check: &mut Check) {
    for constraint in spec.topology_spread_constraints() {
        check.in_range(constraint.max_skew(), 1..=i32::MAX.into());
        check.required_because(
            constraint.topology_key(),
            "must be a label of nodes, such as \"topology.kubernetes.io/zone\"",
        );
        check.one_of(constraint.when_unsatisfiable(), &["DoNotSchedule", "ScheduleAnyway"]);
        min_domains(constraint, check);
        for policy in [constraint.node_affinity_policy(), constraint.node_taints_policy()] {
            check.optional_one_of(policy, &["Honor", "Ignore"]);
        }
    }
    no_repeats(spec, check);
    label_keys(spec, allowed.merged_spread_keys, check);
    if !allowed.any_spread_selector {
        selectors(spec, check);
    }
}

fn min_domains(constraint: At<TopologySpreadConstraint>, check: &mut Check) {
    let Some(domains) = constraint.min_domains().if_set() else { return };
    check.at_least(domains, 1);
    if constraint.when_unsatisfiable() != "DoNotSchedule" {
        check.invalid(
            Code::FIELD_CONFLICT,
            domains,
            "can be set only where whenUnsatisfiable is DoNotSchedule",
        );
    }
}

/// The server blames each of the repeats but the last.
fn no_repeats(spec: At<PodSpec>, check: &mut Check) {
    let constraints: Vec<_> = spec.topology_spread_constraints().iter().collect();
    let mut seen = Seen::default();
    for constraint in constraints.into_iter().rev() {
        let key = (constraint.topology_key().get(), constraint.when_unsatisfiable().get());
        if let Some(other) = seen.earlier(key, constraint) {
            check
                .duplicate(
                    constraint,
                    format_args!(
                        "{} has the same topologyKey and whenUnsatisfiable; keep one",
                        other.location()
                    ),
                )
                .reported_under(constraint, "{topologyKey, whenUnsatisfiable}");
        }
    }
}

pub(super) fn label_keys(spec: At<PodSpec>, may_be_merged: bool, check: &mut Check) {
    for constraint in spec.topology_spread_constraints() {
        let (keys, selector) = (constraint.match_label_keys(), constraint.label_selector());
        if may_be_merged {
            label_keys::at_most_merged(*constraint, keys, selector, check);
        } else {
            label_keys::not_in_selector(keys, selector, check);
        }
    }
}

pub(super) fn selectors(spec: At<PodSpec>, check: &mut Check) {
    for constraint in spec.topology_spread_constraints() {
        meta::selector(constraint.label_selector(), false, check);
    }
}

pub(super) fn warn(spec: At<PodSpec>, check: &mut Check) {
    for constraint in spec.topology_spread_constraints() {
        node_selector::warn_of_label(
            *constraint.topology_key(),
            constraint.topology_key().get(),
            check,
        );
        affinity::warn_of_missing_selector(constraint.label_selector(), check);
    }
}
