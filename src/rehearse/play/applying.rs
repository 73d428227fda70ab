//! One manifest: the server's verdict, and then what the cluster makes of it.

use super::Rehearsal;
use super::budgets::Applied;
use super::server::Accepted;
use crate::model::Key;
use crate::model::Object;
use crate::project::default_namespace;
use crate::rehearse::inventory::node::NOT_READY;
use crate::rehearse::node_ranges::FINALIZER;
use crate::rehearse::{Action, Step, Stored, kubelet, scheduling};
use crate::server::controllers::demand::Part;
use crate::server::rules::prelude::*;

/// Of merging a manifest into a stored object, and validating the result.
const WORK_OF_A_BYTE: usize = 8;
const NEEDS_GATE: &str = "works only with the feature gate MultiCIDRRangeAllocator and \
    networking.k8s.io/v1alpha1 turned on";

impl Rehearsal {
    /// Returns what budgets have to do with the object, if the server took it.
    pub(super) fn apply(&mut self, index: usize, manifest: Object) -> Option<Applied> {
        let key = Key::of(&manifest, self.plan.namespace());
        let mut step =
            Step::new(if self.server.has(&key) { Action::Update } else { Action::Create }, &key);
        step.manifest = Some(index);
        // Many small manifests may be for one large object.
        let repeated = if self.server.was_applied(&key) { self.server.size(&key) } else { 0 };
        let work = repeated * WORK_OF_A_BYTE + self.inventory.others.around(&key.namespace);
        if work > 0 {
            self.inventory.work.afford(work);
            if let Err(failure) = self.inventory.work.check() {
                step.fail(Code::REHEARSAL_TOO_MUCH_WORK, failure);
                self.steps.push(step);
                return None;
            }
        }
        let (earlier, ranges) = (self.server.get(&key), self.services.ranges_for(&manifest));
        self.assume_mirrored(&key);
        self.plan.namespace.as_deref().inspect(|namespace| default_namespace(&manifest, namespace));
        let accepted = self.server.apply(manifest, key, ranges, &self.inventory.others, &mut step);
        let stored = accepted.and_then(|it| self.take_effect(it, earlier.as_ref(), &mut step));
        let applied = stored.as_ref().and_then(|stored| Applied::of(stored, self.steps.len()));
        let follower = stored.and_then(|stored| self.mirror_after(&stored.key, &mut step));
        self.steps.extend([step].into_iter().chain(follower));
        applied
    }

    /// Returns the object, unless the server fails to store it.
    fn take_effect(
        &mut self,
        accepted: Accepted,
        earlier: Option<&Stored>,
        step: &mut Step,
    ) -> Option<Stored> {
        let Accepted { mut stored, manifest } = accepted;
        let refused = self.charge(&stored, earlier, step);
        if refused == Some(Part::Itself) {
            return None;
        }
        match stored.kind() {
            "Service" => {
                let allocation = self
                    .services
                    .allocate(&mut stored)
                    .map_err(|it| step.fail(Code::ALLOCATION_FAILED, it))
                    .ok()?;
                step.events.extend_from_slice(&allocation.events);
                allocation
                    .advice
                    .iter()
                    .for_each(|it| step.advise(Code::ALLOCATION_MAY_COLLIDE, it));
                step.allocation = Some(allocation);
            }
            "Node" => {
                // Its kubelet soon reports, and the taint that the server gave it goes.
                let taints = stored.view::<api::core_v1::Node>().spec().taints();
                taints.retain(|it| {
                    it.key() != NOT_READY || it.key().is_written() || earlier.is_some()
                });
                self.give_ranges(&mut stored, step);
                self.reach_kubelet(&stored, step);
            }
            "ClusterCIDR" => {
                self.node_ranges.observe(&stored);
                step.events.push(format!("gets the finalizer {FINALIZER}, and serves new Nodes"));
                step.advise(Code::REHEARSAL_ASSUMED, NEEDS_GATE);
            }
            _ => self.services.observe(&stored),
        }
        // A Pod is placed only once, and holds its room as soon as it is observed.
        let is_pod = stored.kind() == "Pod";
        let is_placed = is_pod && self.is_placed(&stored);
        if !is_placed && refused.is_none() {
            self.place(&stored, earlier, step);
        }
        if !is_pod || is_placed {
            self.inventory.observe(&stored);
        } else {
            self.inventory.work.earn();
        }
        self.mirrors.observe(&stored);
        self.server.store(&stored, Some(manifest));
        Some(stored)
    }

    fn is_placed(&self, pod: &Stored) -> bool {
        let known = self.inventory.find_pod(&pod.name()).map(|id| self.inventory.pod(id));
        known.is_some_and(|known| known.site.is_some())
    }

    fn place(&mut self, object: &Stored, earlier: Option<&Stored>, step: &mut Step) {
        let Some(placement) = scheduling::place(&mut self.inventory, object, earlier) else {
            return;
        };
        placement.error().inspect(|error| step.fail(Code::SCHEDULING_DOES_NOT_FIT, error));
        step.events.extend(placement.events());
        placement.coded_advice().for_each(|(code, advice)| step.advise(code, advice));
        step.placement = Some(placement);
    }

    fn give_ranges(&mut self, node: &mut Stored, step: &mut Step) {
        self.node_ranges.avoid(self.services.own_ranges());
        match self.node_ranges.assign(node) {
            Err(failure) => step.fail(Code::NODE_NO_POD_CIDR, failure),
            Ok(assignment) => {
                let blocks = listed(&assignment.pod_cidrs, "and");
                step.events.extend(match &assignment.range {
                    Some(range) => Some(format!("gets the pod CIDR {blocks} from {range}")),
                    None => (!blocks.is_empty()).then(|| format!("has the pod CIDR {blocks}")),
                });
                step.pod_cidrs = assignment.pod_cidrs;
            }
        }
    }

    pub(super) fn reach_kubelet(&self, node: &Stored, step: &mut Step) {
        match kubelet::endpoint(node, &self.plan.kubelet) {
            Err(failure) => step.fail(Code::NODE_UNREACHABLE, failure),
            Ok(found) => {
                step.events.push(format!(
                    "the server reaches its kubelet at {found} ({})",
                    found.address_type
                ));
                step.kubelet = Some(found);
            }
        }
    }
}
