//! From the Pods that a workload has to those that it wants.

use std::collections::HashMap;

use super::placer::Placer;
use super::workload::{self, Workload};
use super::{Fit, Placement, Refusal};
use crate::rehearse::Stored;
use crate::rehearse::inventory::{Inventory, Owner, PodId, SiteId};

/// A Pod that should exist. Pods of a Deployment or a Job are all alike, and have only a number.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Slot {
    Number(u64),
    Node(usize),
}

pub(super) struct Rollout<'a> {
    object: &'a Stored,
    workload: Workload,
    /// The Pods that it has, but for those that have ended or are leaving.
    pods: Vec<PodId>,
    keeps_template: bool,
}

impl<'a> Rollout<'a> {
    pub fn new(
        inventory: &mut Inventory,
        object: &'a Stored,
        earlier: Option<&Stored>,
        advice: &mut Vec<String>,
    ) -> Result<Self, Refusal> {
        let mut pods = match object.kind() {
            "Pod" => Vec::from_iter(inventory.find_pod(&object.name())),
            kind => inventory.pods_of(&object.key.namespace, &Owner::new(kind, &object.key.name)),
        };
        pods.retain(|&id| !inventory.pod(id).has_ended() && !inventory.pod(id).is_terminating);
        let keeps_template = earlier.is_some_and(|it| workload::has_same_template(object, it));
        let sibling = pods.first().filter(|_| keeps_template);
        let sibling = sibling.map(|&id| inventory.pod(id).profile.clone());
        let workload =
            Workload::new(inventory, object, sibling.as_ref().map(|it| &it.labels), advice)?;
        Ok(Self { object, workload, pods, keeps_template })
    }

    pub fn run(&self, inventory: &mut Inventory, placement: &mut Placement) -> Result<(), Refusal> {
        if let Some(why) = &self.workload.bypass {
            placement.advice.push(format!("its Pods are not placed, since {why}"));
            return Ok(());
        }
        let bound_to = self.bound_to(inventory)?;
        let stall = self.stall(inventory, bound_to);
        let mut placer = self.placer(inventory);
        let outcome = self.fill(&mut placer, bound_to, placement);
        placement.preempted = placer.preempted.iter().map(ToString::to_string).collect();
        placement.stalls = stall.is_some() && outcome.is_ok();
        placement.advice.extend(stall.filter(|_| placement.stalls).map(|refusal| {
            format!("the rollout stalls unless maxUnavailable lets an old Pod go first: beside them a new one is {refusal}")
        }));
        // A CronJob's Pods run at other times.
        if outcome.is_err() || self.object.kind() == "CronJob" {
            placer.undo();
        }
        outcome
    }

    fn placer<'i>(&self, inventory: &'i mut Inventory) -> Placer<'i> {
        let mut placer = Placer::new(inventory, self.workload.profile.clone());
        placer.is_bound = self.workload.node_name.is_some();
        placer
    }

    fn bound_to(&self, inventory: &Inventory) -> Result<Option<SiteId>, Refusal> {
        let Some(name) = &self.workload.node_name else { return Ok(None) };
        let site = inventory.find_site(name).filter(|&id| inventory.site(id).node.is_some());
        site.map(Some)
            .ok_or_else(|| Refusal::outright(format!("its nodeName {name} matches no Node")))
    }

    /// Why the first Pod of a rolling update does not fit beside the old ones, if it must.
    fn stall(&self, inventory: &mut Inventory, bound_to: Option<SiteId>) -> Option<Refusal> {
        let running = self.pods.iter().filter(|&&id| inventory.pod(id).is_ready).count() as u64;
        let has_no_spare = (1..=workload::replicas(self.object)?).contains(&running);
        if self.keeps_template || !has_no_spare || !workload::surges_first(self.object) {
            return None;
        }
        let mut placer = self.placer(inventory);
        let refusal = placer.place(self.workload.pod(self.pod_name(0, usize::MAX), bound_to)).err();
        placer.undo();
        refusal
    }

    fn fill(
        &self,
        placer: &mut Placer,
        bound_to: Option<SiteId>,
        placement: &mut Placement,
    ) -> Result<(), Refusal> {
        let (count, first) =
            (workload::replicas(self.object), workload::first_ordinal(self.object));
        let nodes = count.map_or_else(|| self.daemon_nodes(placer.inventory, bound_to), |_| vec![]);
        Refusal::unless_within(&placer.inventory.work)?;
        let numbers = first..first + count.unwrap_or(0);
        placement.wanted = count.unwrap_or(nodes.len() as u64);

        let mut kept = HashMap::new();
        for &id in &self.pods {
            let slot = self.slot(placer.inventory, id, kept.len()).filter(|slot| match slot {
                Slot::Number(number) => numbers.contains(number),
                Slot::Node(site) => nodes.binary_search(&SiteId(*site)).is_ok(),
            });
            if let Some(surplus) = slot.map_or(Some(id), |slot| kept.insert(slot, id)) {
                placer.remove(surplus);
                placement.removed += 1;
            }
        }
        placement.kept = kept.len() as u64;

        let slots = numbers.map(Slot::Number).chain(nodes.iter().map(|site| Slot::Node(site.0)));
        let mut first_refusal = None;
        for slot in slots.filter(|slot| !kept.contains_key(slot)) {
            let (number, only) = match slot {
                Slot::Number(number) => (number, bound_to),
                Slot::Node(site) => (0, Some(SiteId(site))),
            };
            let name = self.pod_name(number, placer.inventory.placed);
            match placer.place(self.workload.pod(name, only)) {
                Ok(site) => placement.add(&placer.inventory.site(site).name),
                // The other Pods of a DaemonSet have other Nodes to go to.
                Err(refusal) if count.is_none() && refusal.fit != Fit::Unknown => {
                    _ = first_refusal.get_or_insert(refusal)
                }
                Err(refusal) => return Err(refusal),
            }
        }
        first_refusal.map_or(Ok(()), Err)
    }

    /// The slot that an existing Pod can keep. `position` counts those that keep one.
    fn slot(&self, inventory: &Inventory, id: PodId, position: usize) -> Option<Slot> {
        let pod = inventory.pod(id);
        let site = pod.site.filter(|_| self.keeps_template)?;
        Some(match self.object.kind() {
            "DaemonSet" => Slot::Node(site.0),
            "StatefulSet" => Slot::Number(pod.name.rsplit_once('-')?.1.parse().ok()?),
            _ => Slot::Number(position as u64),
        })
    }

    fn daemon_nodes(&self, inventory: &Inventory, bound_to: Option<SiteId>) -> Vec<SiteId> {
        let profile = &self.workload.template;
        let nodes =
            inventory.nodes().take_while(|(.., it)| inventory.work.afford(profile.work_on(it)));
        let suited = nodes.filter(|(id, site, node)| {
            bound_to.is_none_or(|only| only == *id)
                && profile.selects(&site.name, node)
                && profile.untolerated(node).next().is_none()
        });
        suited.map(|(id, ..)| id).collect()
    }

    /// Where the server would generate a name, a serial number stands for its random end.
    fn pod_name(&self, ordinal: u64, serial: usize) -> String {
        let name = &self.object.key.name;
        match self.object.kind() {
            "Pod" => name.clone(),
            "StatefulSet" => format!("{name}-{ordinal}"),
            _ => format!("{name}-new{}", serial.saturating_add(1)),
        }
    }
}
