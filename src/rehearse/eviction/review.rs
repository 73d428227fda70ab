//! Advice on budgets that would make a drain hang.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Status;
use super::budget::{Coverage, Goal};
use crate::model::wording::listed;
use crate::rehearse::step::{MOST_NAMES, counted, some_of};
use crate::rehearse::stored::Name;
use crate::rehearse::{Failure, Inventory};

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
    /// Set if the work is past its limit. The other fields then mean nothing.
    pub failure: Option<Failure>,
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
    let overlap = overlap(&coverage);
    let failure = inventory.work.check().err();
    Some(Review { status, is_worked_out, never_allows, overlap, failure })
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
    if let Some(selector) = &coverage.budget.selector {
        let Inventory { controllers, work, .. } = coverage.inventory;
        scales.extend(controllers.selected(&coverage.name.namespace, selector, work));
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
    let Inventory { budgets: all, work, .. } = coverage.inventory;
    let (mut budgets, mut pods) = (BTreeSet::new(), Vec::new());
    for alike in coverage.pods.chunk_by(|one, other| Arc::ptr_eq(&one.profile, &other.profile)) {
        let profile = &alike.first()?.profile;
        // Once the sentence is full, it only matters whether a Pod has a second budget.
        let most = if budgets.len() > MOST_NAMES { 2 } else { MOST_NAMES + 1 };
        let own = all.covering(&profile.namespace, &profile.labels, most, work);
        work.afford_pairs(own.len(), 4);
        if own.len() > 1 {
            budgets.extend(own);
            pods.extend(alike.iter().map(|pod| &pod.name));
        }
    }
    let subject = if pods.len() == 1 { "Pod" } else { "each of the Pods" };
    let named = budgets.iter().take(MOST_NAMES).map(ToString::to_string);
    let names = listed(named.chain((budgets.len() > MOST_NAMES).then(|| "more".into())), "and");
    (!pods.is_empty()).then(|| format!("{subject} {} {}", some_of(pods), under_two(&names)))
}

/// Continues a sentence about a Pod.
pub(in crate::rehearse) fn under_two(budgets: &str) -> String {
    format!(
        "is under more than one budget ({budgets}), and the eviction API answers 500 for a Pod under two; make the selectors disjoint"
    )
}
