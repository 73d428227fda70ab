//! A drain: the eviction API's answer for each Pod of a Node.

mod budget;
mod review;

use std::collections::BTreeMap;

pub use budget::Status;
pub(super) use budget::{Budget, scaled};
pub(super) use review::under_two;
pub use review::{Review, review};
use serde::Serialize;

use super::inventory::{Phase, Pod, PodId};
use super::step::some_of;
use super::stored::Name;
use super::{Inventory, scheduling};
use budget::Coverage;

const MOST_DISRUPTED_PODS: usize = 2000;

/// What a drain does to one Pod.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Eviction {
    /// The Pod's namespace.
    pub namespace: String,
    /// The Pod's name.
    pub name: String,
    /// What the eviction API says.
    pub answer: Answer,
    /// A Node that has room for the Pod that its controller makes next, or why none has.
    pub replacement: Option<Result<String, scheduling::Refusal>>,
    /// Whether it is evicted, and no controller replaces it.
    pub is_lost: bool,
}

/// The eviction API's answer.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// 201 for an eviction. None for a Pod that a drain leaves alone, or past the limit on work.
    pub code: Option<u16>,
    /// The budgets that were asked, as `namespace/name`.
    pub budgets: Vec<String>,
    /// Why.
    #[serde(skip)]
    pub message: String,
    #[serde(skip)]
    is_past_limit: bool,
}

impl Answer {
    /// Whether the drain hangs or fails on this Pod.
    pub fn blocks(&self) -> bool {
        self.is_past_limit || self.code.is_some_and(|code| code != 201)
    }
}

/// Cordons a Node, and evicts its Pods in the order in which they were observed. No replacement
/// becomes ready meanwhile. None if neither a Node nor a Pod has this Node's name.
pub fn drain(inventory: &mut Inventory, node: &str) -> Option<Vec<Eviction>> {
    let site = inventory.find_site(node)?;
    inventory.site_mut(site).node.iter_mut().for_each(|node| node.cordon());
    let mut statuses = BTreeMap::new();
    let pods = inventory.bound_to(site).into_iter();
    let answers: Vec<(PodId, Answer)> =
        pods.map(|id| (id, answer(inventory, inventory.pod(id), &mut statuses))).collect();
    for (id, _) in answers.iter().filter(|(_, answer)| answer.code == Some(201)) {
        inventory.set_present(*id, false);
    }
    let evictions = answers.into_iter().map(|(id, answer)| {
        let pod = inventory.pod(id);
        let Name { namespace, name } = pod.full_name();
        let is_missed = answer.code == Some(201) && !pod.has_ended() && !pod.is_terminating;
        let is_lost = is_missed && pod.owner.is_none();
        let replacement = (is_missed && !is_lost).then(|| scheduling::replace(inventory, id));
        Eviction { namespace, name, answer, replacement, is_lost }
    });
    Some(evictions.collect())
}

fn answer(inventory: &Inventory, pod: &Pod, statuses: &mut BTreeMap<Name, Status>) -> Answer {
    let unasked =
        |code, message| Answer { code, budgets: Vec::new(), message, is_past_limit: false };
    if let Some(why) = why_left_alone(pod) {
        return unasked(None, format!("is skipped: a drain leaves {why} alone"));
    }
    if pod.is_terminating || pod.phase != Phase::Running {
        let state =
            if pod.is_terminating { "terminating".into() } else { format!("{:?}", pod.phase) };
        return unasked(
            Some(201),
            format!("is evicted (201): it is {state}, so budgets are ignored"),
        );
    }
    let budgets = inventory.covering(&pod.profile.namespace, &pod.profile.labels);
    let (code, why) = match budgets.as_slice() {
        [] => (201, "no budget covers it".into()),
        &[name] => {
            let status = statuses.entry(name.clone()).or_insert_with(|| {
                Coverage::of(inventory, name).map(|coverage| coverage.status()).unwrap_or_default()
            });
            let always_allows =
                inventory.budgets.get(name).is_some_and(|(_, it)| it.always_allows_unready);
            ask(name, status, pod.is_ready, always_allows)
        }
        _ => (500, format!("it {}", under_two(&some_of(&budgets)))),
    };
    let bytes = |it: &&Name| size_of::<Name>() + it.namespace.len() + it.name.len();
    inventory.work.afford_bytes(budgets.iter().map(bytes).sum());
    if let Err(failure) = inventory.work.check() {
        return Answer { is_past_limit: true, ..unasked(None, failure.to_string()) };
    }
    Answer {
        is_past_limit: false,
        code: Some(code),
        budgets: budgets.iter().map(ToString::to_string).collect(),
        message: format!("is {}evicted ({code}): {why}", if code == 201 { "" } else { "not " }),
    }
}

fn why_left_alone(pod: &Pod) -> Option<&'static str> {
    let is_daemon = pod.owner.as_ref().is_some_and(|owner| owner.kind == "DaemonSet");
    let daemon = (is_daemon && !pod.has_ended()).then_some("the Pods of a DaemonSet");
    pod.is_mirror.then_some("mirror Pods").or(daemon)
}

fn ask(budget: &Name, status: &mut Status, is_ready: bool, always_allows: bool) -> (u16, String) {
    let Status { current_healthy, desired_healthy, disruptions_allowed, disrupted_pods, .. } =
        *status;
    if !is_ready && always_allows {
        (
            201,
            format!(
                "it is not ready, and the budget {budget} says AlwaysAllow; the budget is not spent"
            ),
        )
    } else if !is_ready && current_healthy >= desired_healthy && desired_healthy > 0 {
        (
            201,
            format!(
                "it is not ready, and the budget {budget} is met without it; the budget is not spent"
            ),
        )
    } else if status.is_behind {
        (
            429,
            format!(
                "the observedGeneration of the DisruptionBudget {budget} is behind; retry after 10 seconds"
            ),
        )
    } else if disruptions_allowed < 0 {
        (
            403,
            format!("the budget {budget} has a negative disruptionsAllowed, {disruptions_allowed}"),
        )
    } else if disrupted_pods > MOST_DISRUPTED_PODS {
        (
            403,
            format!(
                "the budget {budget} has {disrupted_pods} disruptedPods, and the limit is {MOST_DISRUPTED_PODS}"
            ),
        )
    } else if disruptions_allowed == 0 {
        (
            429,
            format!(
                "the DisruptionBudget {budget} allows no more disruptions, as it needs {desired_healthy} healthy; the drain waits until more Pods are ready"
            ),
        )
    } else if !is_ready && disruptions_allowed <= current_healthy - desired_healthy {
        (
            201,
            format!(
                "it is not ready, so the controller gives the budget {budget} its disruption back"
            ),
        )
    } else {
        status.disruptions_allowed -= 1;
        status.disrupted_pods += 1;
        (201, format!("the budget {budget} then allows {} more", status.disruptions_allowed))
    }
}
