//! Advice on budgets that would make a drain hang.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::budget::{Coverage, Goal};
use super::{Status, covering};
use crate::rehearse::Inventory;
use crate::rehearse::step::{counted, some_of};
use crate::rehearse::stored::Name;

/// A budget as it stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The snapshot's, or as its controller would work it out.
    pub status: Status,
    /// Whether the status was worked out.
    pub is_worked_out: bool,
    /// Why it can never allow an eviction, if it cannot.
    pub never_allows: Option<String>,
    /// Which of its Pods are under a second budget, if any are.
    pub overlap: Option<String>,
}

/// None if there is no such budget.
pub fn review(inventory: &Inventory, namespace: &str, name: &str) -> Option<Review> {
    let coverage = Coverage::of(inventory, &Name::new(namespace, name))?;
    let never_allows = never_allows(&coverage).map(|why| {
        format!(
            "the budget {} can never allow an eviction, so a drain hangs on it: {why}",
            coverage.name
        )
    });
    let (status, is_worked_out) = (coverage.status(), coverage.given().is_none());
    Some(Review { status, is_worked_out, never_allows, overlap: overlap(&coverage) })
}

fn never_allows(coverage: &Coverage) -> Option<String> {
    let Some(goal) = &coverage.budget.goal else {
        return Some("it has neither minAvailable nor maxUnavailable; give one".into());
    };
    let Goal { is_minimum, number, is_percentage } = *goal;
    let field = if is_minimum { "minAvailable" } else { "maxUnavailable" };
    let stated = format!("{field} is {number}{}", if is_percentage { "%" } else { "" });
    if let Some(owner) = coverage.without_scale() {
        let (kind, name) = (&owner.kind, &owner.name);
        return Some(format!(
            "{stated}, but {kind} {name} has no replicas to count; use a number in minAvailable"
        ));
    }
    // The workloads count too, as their Pods may be missing from the snapshot or fit nowhere.
    let mut scales = coverage.scales();
    for (owner, controller) in coverage.inventory.controllers.in_namespace(&coverage.name.namespace)
    {
        if controller.parent.is_none() && coverage.budget.selects(&controller.pod_labels) {
            scales.extend(controller.replicas.map(|replicas| (owner.clone(), replicas)));
        }
    }
    let managed: i64 = scales.values().sum();
    let all = managed + coverage.pods.iter().filter(|pod| pod.owner.is_none()).count() as i64;
    let expected = if goal.needs_scale() { managed } else { all };
    if !is_minimum && number == 0 {
        Some(format!("{stated}; raise it"))
    } else if is_minimum && is_percentage && number >= 100 {
        Some(format!("{stated}; lower it"))
    } else if all > 0 && expected == 0 {
        Some(format!(
            "{stated}, but its Pods have no controller to count on; use a number in minAvailable"
        ))
    } else {
        (all > 0 && goal.desired_healthy(expected) >= all).then(|| {
            format!(
                "{stated}, and it covers only {}; lower it, or add replicas",
                counted(all, "Pod")
            )
        })
    }
}

fn overlap(coverage: &Coverage) -> Option<String> {
    let (mut budgets, mut pods) = (BTreeSet::new(), Vec::new());
    for alike in coverage.pods.chunk_by(|one, other| Arc::ptr_eq(&one.profile, &other.profile)) {
        let profile = &alike.first()?.profile;
        let own = covering(coverage.inventory, &profile.namespace, &profile.labels);
        if own.len() > 1 {
            budgets.extend(own);
            pods.extend(alike.iter().map(|pod| &pod.name));
        }
    }
    let subject = if pods.len() == 1 { "Pod" } else { "each of the Pods" };
    (!pods.is_empty()).then(|| format!("{subject} {} {}", some_of(pods), under_two(budgets)))
}

/// Continues a sentence about a Pod.
pub(in crate::rehearse) fn under_two<'n>(budgets: impl IntoIterator<Item = &'n Name>) -> String {
    format!(
        "is under more than one budget ({}), and the eviction API answers 500 for a Pod under two; make the selectors disjoint",
        some_of(budgets)
    )
}
