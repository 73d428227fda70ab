//! Whether the Pods of a workload fit, by the scheduler's default filters. Nothing is scored.

mod filters;
mod obstacle;
mod placer;
mod preemption;
mod refusal;
mod rollout;
mod topology;
mod volumes;
mod workload;

use std::collections::BTreeMap;

pub use refusal::{Fit, Reason, Refusal};
use serde::Serialize;

use super::inventory::PodId;
use super::inventory::controllers::is_controller;
use super::step::{counted, some_of};
use super::{Inventory, Stored};
use crate::diagnostic::Code;
use placer::{Newcomer, Placer};
use rollout::Rollout;

const BYTES_OF_AN_ENTRY: usize = 64;

/// Where a workload's Pods go. With a `refusal` it is how far they got, and none holds its room.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Placement {
    /// How many Pods should run at once.
    pub wanted: u64,
    /// How many already run, and stay.
    pub kept: u64,
    /// How many are replaced, or scaled away.
    pub removed: u64,
    /// How many new Pods each Node takes. The scheduler may well choose other Nodes.
    pub nodes: BTreeMap<String, u64>,
    /// The Pods that make room, as `namespace/name`.
    pub preempted: Vec<String>,
    /// Why the first Pod that does not fit goes nowhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Refusal>,
    /// What was left out, and a rollout that would stall.
    #[serde(skip)]
    pub advice: Vec<String>,
    /// Whether the last of the `advice` is that the rollout would stall.
    #[serde(skip)]
    stalls: bool,
}

/// Places the Pods of a valid workload, or a Pod itself, so that they hold their room for later
/// ones. `earlier` is the object that it replaces. None if the kind makes no Pods.
pub fn place(
    inventory: &mut Inventory,
    object: &Stored,
    earlier: Option<&Stored>,
) -> Option<Placement> {
    if !is_controller(object.kind()) && object.kind() != "Pod" {
        return None;
    }
    let wanted = workload::replicas(object).unwrap_or(0);
    let mut placement = Placement { wanted, ..Placement::default() };
    let outcome = Refusal::unless_within(&inventory.work)
        .and_then(|()| Rollout::new(inventory, object, earlier, &mut placement.advice))
        .and_then(|rollout| rollout.run(inventory, &mut placement));
    placement.refusal = outcome.err();
    let names = placement.nodes.keys().chain(&placement.preempted);
    inventory.work.afford_bytes(names.map(|name| BYTES_OF_AN_ENTRY + name.len()).sum());
    Some(placement)
}

/// Places a copy of a Pod that is gone, as its controller would. Returns the Node's name.
pub(super) fn replace(inventory: &mut Inventory, gone: PodId) -> Result<String, Refusal> {
    Refusal::unless_within(&inventory.work)?;
    let pod = inventory.pod(gone);
    let claims = pod.claims.iter().map(|claim| (claim.clone(), None)).collect();
    let copy =
        Newcomer { name: pod.name.to_string(), owner: pod.owner.clone(), claims, only: None };
    let profile = pod.profile.clone();
    let site = Placer::new(inventory, profile).place(copy)?;
    Ok(inventory.site(site).name.clone())
}

impl Placement {
    fn add(&mut self, node: &str) {
        *self.nodes.entry(node.into()).or_default() += 1;
    }

    fn placed(&self) -> u64 {
        self.nodes.values().sum()
    }

    pub(super) fn error(&self) -> Option<String> {
        let (refusal, fitting) = (self.refusal.as_ref()?, self.kept + self.placed());
        Some(match (self.wanted, fitting) {
            (..=1, _) => format!("its Pod is {refusal}"),
            (wanted, 0) => format!("none of its {wanted} Pods fits, and the first is {refusal}"),
            (wanted, _) => {
                format!("only {fitting} of its {wanted} Pods fit, and the next is {refusal}")
            }
        })
    }

    pub(super) fn coded_advice(&self) -> impl Iterator<Item = (Code, &String)> {
        let notes = self.advice.len() - usize::from(self.stalls);
        let codes = std::iter::repeat_n(Code::REHEARSAL_ASSUMED, notes);
        codes.chain([Code::SCHEDULING_ROLLOUT_STALLS]).zip(&self.advice)
    }

    pub(super) fn events(&self) -> Vec<String> {
        if self.refusal.is_some() {
            let freed = (self.placed() > 0).then(|| {
                format!("frees the room of the {} that fit", counted(self.placed(), "new Pod"))
            });
            return Vec::from_iter(freed);
        }
        let pods = |count| (count > 0).then(|| counted(count, "Pod"));
        let events = [
            (self.wanted == 0).then(|| "wants no Pods now".into()),
            pods(self.kept).map(|pods| format!("keeps {pods}")),
            pods(self.removed).map(|pods| format!("removes {pods}")),
            pods(self.preempted.len() as u64).map(|pods| {
                format!("preempts {pods} of a lower priority: {}", some_of(&self.preempted))
            }),
            pods(self.placed()).map(|pods| {
                format!("places {pods}, for instance on {}", some_of(self.nodes.keys()))
            }),
        ];
        events.into_iter().flatten().collect()
    }
}
