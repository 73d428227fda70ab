//! A PodDisruptionBudget, and the status that its controller works out.

use std::collections::BTreeMap;
use std::sync::Arc;

use api::policy_v1::PodDisruptionBudget;
use serde::Serialize;

use crate::rehearse::inventory::controllers::{WORK_OF_AN_OWNER, cannot_scale};
use crate::rehearse::inventory::{Owner, Pod};
use crate::rehearse::selector::Selector;
use crate::rehearse::stored::{Name, Origin};
use crate::rehearse::{Inventory, Stored};
use crate::server::rules::prelude::*;

pub(in crate::rehearse) struct Budget {
    pub selector: Option<Selector>,
    pub(super) goal: Option<Goal>,
    pub(super) always_allows_unready: bool,
    /// From the snapshot.
    given: Option<Status>,
}

/// `minAvailable` or `maxUnavailable`.
pub(super) struct Goal {
    pub is_minimum: bool,
    pub number: i64,
    pub is_percentage: bool,
}

/// The fields of a budget's `status` that decide an eviction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    /// How many Pods the budget counts on.
    pub expected_pods: i64,
    /// How many are ready.
    pub current_healthy: i64,
    /// How many must stay ready.
    pub desired_healthy: i64,
    /// How many may be evicted now.
    pub disruptions_allowed: i64,
    /// Whether `observedGeneration` is behind the budget's generation.
    #[serde(skip)]
    pub(super) is_behind: bool,
    /// How many evicted Pods the controller has not yet seen go.
    #[serde(skip)]
    pub(super) disrupted_pods: usize,
}

/// A number, or a percentage of `whole`.
pub(in crate::rehearse) fn scaled(count: IntOrStr, whole: i64, rounds_up: bool) -> i64 {
    match number_of(count) {
        (percent, true) => percent_of(percent, whole, rounds_up),
        (number, false) => number,
    }
}

fn number_of(count: IntOrStr) -> (i64, bool) {
    match count {
        IntOrStr::Int(number) => (number, false),
        IntOrStr::Str(text) => (text.trim_end_matches('%').parse().unwrap_or(0), true),
    }
}

fn percent_of(percent: i64, whole: i64, rounds_up: bool) -> i64 {
    percent.saturating_mul(whole).saturating_add(if rounds_up { 99 } else { 0 }) / 100
}

impl Goal {
    /// Percentages round up, whichever way that turns out.
    pub fn desired_healthy(&self, expected: i64) -> i64 {
        let count =
            if self.is_percentage { percent_of(self.number, expected, true) } else { self.number };
        if self.is_minimum { count } else { expected.saturating_sub(count).max(0) }
    }

    /// Whether it counts on the controllers' replicas, and not on the Pods that there are.
    pub fn needs_scale(&self) -> bool {
        self.is_percentage || !self.is_minimum
    }
}

impl Budget {
    pub fn of(object: &Stored) -> Self {
        let budget = object.view::<PodDisruptionBudget>();
        let (spec, status) = (budget.spec(), budget.status());
        let goal = |field: At<IntOrString>, is_minimum| {
            let (number, is_percentage) = number_of(field.if_set()?.get());
            Some(Goal { is_minimum, number, is_percentage })
        };
        let has_status = object.origin == Origin::Snapshot && status.children().next().is_some();
        // In v1beta1 an empty selector matches no Pod.
        let is_void = |it: &Selector| it.0.is_empty() && budget.api_version() != "policy/v1";
        Self {
            selector: Selector::of(spec.selector()).filter(|selector| !is_void(selector)),
            goal: goal(spec.max_unavailable(), false).or(goal(spec.min_available(), true)),
            always_allows_unready: spec.unhealthy_pod_eviction_policy() == "AlwaysAllow",
            given: has_status.then(|| Status {
                expected_pods: status.expected_pods().get(),
                current_healthy: status.current_healthy().get(),
                desired_healthy: status.desired_healthy().get(),
                disruptions_allowed: status.disruptions_allowed().get(),
                is_behind: status.observed_generation().get()
                    < budget.metadata().generation().get(),
                disrupted_pods: status.disrupted_pods().len(),
            }),
        }
    }
}

/// A budget with its Pods.
pub(super) struct Coverage<'i> {
    pub inventory: &'i Inventory,
    pub name: &'i Name,
    pub budget: &'i Budget,
    pub pods: Vec<&'i Pod>,
    /// Whether the rehearsal has added or removed one of them.
    has_changed: bool,
}

impl<'i> Coverage<'i> {
    pub fn of(inventory: &'i Inventory, name: &Name) -> Option<Self> {
        let (name, budget) = inventory.budgets.get(name)?;
        let Inventory { groups, work, .. } = inventory;
        let selected = |selector| groups.selected(Some(&name.namespace), selector, work);
        let mut ids = Vec::from_iter(inventory.pods_in(budget.selector.iter().flat_map(selected)));
        ids.sort();
        let mut pods: Vec<&Pod> = ids.into_iter().map(|id| inventory.pod(id)).collect();
        let has_changed = pods.iter().any(|pod| pod.is_new || pod.is_gone);
        pods.retain(|pod| !pod.is_gone);
        Some(Self { inventory, name, budget, pods, has_changed })
    }

    /// The snapshot's status, while it is about the same Pods.
    pub fn given(&self) -> Option<&Status> {
        self.budget.given.as_ref().filter(|_| !self.has_changed)
    }

    pub fn status(&self) -> Status {
        if let Some(given) = self.given() {
            return given.clone();
        }
        if self.without_scale().is_some() {
            return Status { is_behind: true, ..Status::default() };
        }
        let goal = self.budget.goal.as_ref();
        let expected_pods = match goal {
            Some(goal) if goal.needs_scale() => self.scales().values().sum(),
            Some(_) => self.pods.len() as i64,
            None => 0,
        };
        let desired_healthy = goal.map_or(0, |goal| goal.desired_healthy(expected_pods));
        let current_healthy =
            self.pods.iter().filter(|it| it.is_ready && !it.is_terminating).count() as i64;
        let spare = if expected_pods > 0 { current_healthy - desired_healthy } else { 0 };
        let disruptions_allowed = spare.max(0);
        Status {
            expected_pods,
            current_healthy,
            desired_healthy,
            disruptions_allowed,
            ..Status::default()
        }
    }

    /// The replicas of each controller. One that the snapshot lacks is taken to have all its Pods.
    pub fn scales(&self) -> BTreeMap<Owner, i64> {
        let controllers = &self.inventory.controllers;
        let mut scales = BTreeMap::new();
        let are_alike = |one: &&Pod, other: &&Pod| {
            Arc::ptr_eq(&one.profile, &other.profile) && one.owner == other.owner
        };
        for alike in self.pods.chunk_by(are_alike) {
            if let Some(owner) = alike.first().and_then(|pod| controllers.topmost(pod)) {
                self.inventory.work.afford(WORK_OF_AN_OWNER);
                *scales.entry(owner).or_default() += alike.len() as i64;
            }
        }
        for (owner, scale) in &mut scales {
            let known = controllers.get(&self.name.namespace, owner).and_then(|it| it.replicas);
            *scale = known.unwrap_or(*scale);
        }
        scales
    }

    /// An owner that has no replicas to count on. The controller then gives up on the budget.
    pub fn without_scale(&self) -> Option<&'i Owner> {
        let mut owners = self.pods.iter().filter_map(|pod| pod.owner.as_deref());
        self.budget.goal.as_ref().filter(|goal| goal.needs_scale())?;
        owners.find(|owner| cannot_scale(&owner.kind))
    }
}
