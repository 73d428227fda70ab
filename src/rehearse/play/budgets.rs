//! What is said about budgets. A budget may stand before or after the workload that it covers, so
//! it is reviewed once all manifests are applied.

use std::collections::{BTreeMap, BTreeSet};

use api::core_v1::Pod;

use super::Rehearsal;
use crate::model::Key;
use crate::rehearse::eviction::{self, Review, Status};
use crate::rehearse::inventory::controllers::is_controller;
use crate::rehearse::selector::{Labels, labels_of};
use crate::rehearse::step::{MOST_NAMES, some_of};
use crate::rehearse::stored::Name;
use crate::rehearse::{Action, Step, Stored};
use crate::server::controllers::build::template_of;
use crate::server::rules::prelude::*;

const KIND: &str = "PodDisruptionBudget";
const WORK_OF_A_LOOK_UP: usize = 15;

/// A budget, or an object with Pods, that a manifest has brought.
pub(super) struct Applied {
    step: usize,
    name: Name,
    /// None for a budget.
    pod_labels: Option<Labels>,
}

impl Applied {
    pub fn of(object: &Stored, step: usize) -> Option<Self> {
        let pod_labels = match object.kind() {
            KIND => None,
            "Pod" => Some(object.metadata().labels()),
            kind if is_controller(kind) => {
                Some(template_of(*object.view::<Pod>()).metadata().labels())
            }
            _ => return None,
        };
        Some(Self { step, name: object.name(), pod_labels: pod_labels.map(labels_of) })
    }
}

impl Rehearsal {
    pub(super) fn advise_on_budgets(&mut self, applied: Vec<Applied>) {
        let (inventory, mut hanging) = (&self.inventory, BTreeMap::new());
        let review = |name: &Name| eviction::review(inventory, &name.namespace, &name.name);
        for Applied { step, name, pod_labels } in applied {
            if !inventory.budgets.any_in(&name.namespace) {
                continue;
            }
            let Some(step) = self.steps.get_mut(step) else { continue };
            let Some(labels) = pod_labels else {
                review(&name).into_iter().for_each(|review| report(review, step));
                continue;
            };
            let budgets = inventory.covering(&name.namespace, &labels);
            inventory.work.afford_pairs(budgets.len(), WORK_OF_A_LOOK_UP);
            let reasons = budgets.iter().filter_map(|&budget| {
                hanging.entry(budget).or_insert_with(|| review(budget)?.never_allows).clone()
            });
            let reasons: Vec<String> = reasons.take(MOST_NAMES).collect();
            if let Err(failure) = inventory.work.check() {
                // A step that has failed needs no second reason.
                step.ok.then(|| step.fail(Code::REHEARSAL_TOO_MUCH_WORK, failure));
                continue;
            }
            reasons.iter().for_each(|why| step.advise(Code::EVICTION_NEVER_ALLOWED, why));
            if budgets.len() > 1 {
                step.advise(
                    Code::EVICTION_NEVER_ALLOWED,
                    format!("each Pod {}", eviction::under_two(&some_of(budgets))),
                );
            }
        }
    }

    pub(super) fn review_budgets(&mut self, names: BTreeSet<Name>) {
        for Name { namespace, name } in names {
            let mut step = Step::new(Action::Review, &Key::new("policy", KIND, &namespace, &name));
            let review = eviction::review(&self.inventory, &namespace, &name);
            review.into_iter().for_each(|review| report(review, &mut step));
            self.steps.push(step);
        }
    }
}

fn report(review: Review, step: &mut Step) {
    let Review { status, is_worked_out, never_allows, overlap, failure } = review;
    if let Some(failure) = failure {
        return step.fail(Code::REHEARSAL_TOO_MUCH_WORK, failure);
    }
    let Status { expected_pods, current_healthy, desired_healthy, disruptions_allowed, .. } =
        status;
    step.events.push(format!(
        "has disruptionsAllowed {disruptions_allowed}, with {current_healthy} of {expected_pods} Pods healthy and {desired_healthy} needed ({})",
        if is_worked_out { "worked out" } else { "from its status" }
    ));
    never_allows
        .into_iter()
        .chain(overlap)
        .for_each(|it| step.advise(Code::EVICTION_NEVER_ALLOWED, it));
    step.budget = Some(status);
}
