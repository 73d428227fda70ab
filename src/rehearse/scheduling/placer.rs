//! Places Pods of one profile, one after the other, and can take it all back.

use std::collections::VecDeque;
use std::sync::Arc;

use super::filters::Filters;
use super::topology::Topology;
use super::volumes::{self, Mount};
use super::{Fit, Refusal};
use crate::rehearse::inventory::storage::Claim;
use crate::rehearse::inventory::{Inventory, Owner, Pod, PodId, Profile, SiteId};
use crate::rehearse::stored::Name;

const MOST_PODS: usize = 500_000;
/// Each takes a look at every Node.
const MOST_PREEMPTIONS: usize = 2_000;

pub(super) struct Placer<'i> {
    pub inventory: &'i mut Inventory,
    pub profile: Arc<Profile>,
    pub topology: Topology,
    pub is_bound: bool,
    /// The Nodes that may still take a Pod. The first is filled before the next is tried.
    open: VecDeque<SiteId>,
    journal: Vec<Entry>,
    preemptions: usize,
    pub preempted: Vec<Name>,
}

enum Entry {
    Added,
    Removed(PodId),
    Claimed(Name, Option<Box<Claim>>),
}

/// One Pod to place.
pub(super) struct Newcomer<'a> {
    pub name: String,
    pub owner: Option<Arc<Owner>>,
    /// Each with its template, if the Pod's controller creates it.
    pub claims: Vec<(String, Option<&'a Claim>)>,
    /// The one Node that it may go to, which must exist.
    pub only: Option<SiteId>,
}

impl<'i> Placer<'i> {
    pub fn new(inventory: &'i mut Inventory, profile: Arc<Profile>) -> Self {
        inventory.namespace_mut(&profile.namespace);
        let topology = Topology::new(inventory, &profile);
        let mut open: Vec<SiteId> = inventory.nodes().map(|(id, ..)| id).collect();
        topology.interleave(&mut open);
        let (open, journal, preempted) = (open.into(), Vec::new(), Vec::new());
        Self {
            inventory,
            profile,
            topology,
            is_bound: false,
            open,
            journal,
            preemptions: 0,
            preempted,
        }
    }

    pub fn filters<'a>(&'a self, mounts: &'a [Mount]) -> Filters<'a> {
        let Self { inventory, profile, topology, is_bound, .. } = self;
        Filters { inventory, profile, topology, mounts, is_bound: *is_bound }
    }

    pub fn place(&mut self, pod: Newcomer) -> Result<SiteId, Refusal> {
        if self.inventory.placed >= MOST_PODS {
            return Err(Refusal::past_limit(format_args!("places at most {MOST_PODS} Pods")));
        }
        let mounts = pod.claims.iter().map(|(name, template)| {
            Mount::new(self.inventory, Name::new(&self.profile.namespace, name), *template)
        });
        let mounts: Vec<Mount> = mounts.collect::<Result<_, _>>().map_err(Refusal::outright)?;
        let has_own_claims = pod.claims.iter().any(|(_, template)| template.is_some());
        let site = match pod.only.map_or_else(|| self.next_open(&mounts, has_own_claims), |_| None)
        {
            Some(site) => site,
            None => self.search(&mounts, pod.only)?,
        };
        self.bind_claims(&mounts, site);
        let claims = pod.claims.into_iter().map(|(name, _)| name).collect();
        let running = Pod::running(pod.name, self.profile.clone(), Some(site));
        let id = self.inventory.add_pod(Pod { owner: pod.owner, claims, ..running });
        self.topology.count(self.inventory, id, true);
        self.inventory.placed += 1;
        self.journal.push(Entry::Added);
        Ok(site)
    }

    pub fn remove(&mut self, id: PodId) {
        self.set_present(id, false);
        self.journal.push(Entry::Removed(id));
    }

    pub fn set_present(&mut self, id: PodId, is_present: bool) {
        self.inventory.set_present(id, is_present);
        self.topology.count(self.inventory, id, is_present);
    }

    pub fn undo(self) {
        for entry in self.journal.into_iter().rev() {
            match entry {
                Entry::Added => {
                    self.inventory.forget_last_pod();
                    self.inventory.placed -= 1;
                }
                Entry::Removed(id) => self.inventory.restore_pod(id),
                Entry::Claimed(name, claim) => {
                    _ = self.inventory.storage.set_claim(name, claim.map(|it| *it))
                }
            }
        }
    }

    fn next_open(&mut self, mounts: &[Mount], has_own_claims: bool) -> Option<SiteId> {
        for _ in 0..self.open.len() {
            let site = *self.open.front()?;
            match self.filters(mounts).obstacle(site).map(|it| it.may_pass(has_own_claims)) {
                None => return Some(site),
                Some(true) => self.open.rotate_left(1),
                Some(false) => _ = self.open.pop_front(),
            }
        }
        None
    }

    /// Looks at every Node afresh, and then preempts or says why none will do.
    fn search(&mut self, mounts: &[Mount], only: Option<SiteId>) -> Result<SiteId, Refusal> {
        let all = || self.inventory.nodes().map(|(id, ..)| id).collect();
        let (filters, mut obstacles) = (self.filters(mounts), Vec::new());
        for site in only.map_or_else(all, |only| vec![only]) {
            match filters.obstacle(site) {
                Some(obstacle) => obstacles.push((site, obstacle)),
                None => {
                    self.open.push_front(site);
                    return Ok(site);
                }
            }
        }
        let named = obstacles.iter().map(|(id, it)| (self.inventory.site(*id).name.as_str(), it));
        let mut refusal = Refusal::on_nodes(named);
        let crowded = obstacles.iter().filter(|(_, obstacle)| !obstacle.is_unresolvable());
        let crowded: Vec<SiteId> = crowded.map(|(site, _)| *site).collect();
        if refusal.fit == Fit::Unresolvable || self.is_bound {
            return Err(refusal);
        }
        if self.preemptions >= MOST_PREEMPTIONS {
            let limit = format_args!("preempts for at most {MOST_PREEMPTIONS} Pods of a workload");
            return Err(Refusal::past_limit(limit));
        }
        let (site, victims) = self.preemption(mounts, &crowded).map_err(|why| {
            refusal.preemption = Some(why);
            refusal
        })?;
        for victim in victims {
            self.preempted.push(self.inventory.pod(victim).full_name());
            self.remove(victim);
        }
        self.preemptions += usize::from(only.is_none());
        self.open.push_front(site);
        Ok(site)
    }

    fn bind_claims(&mut self, mounts: &[Mount], site: SiteId) {
        let site = self.inventory.site(site);
        let chosen = site.node.as_ref().and_then(|node| volumes::choose(mounts, site, node).ok());
        for (mount, volume) in mounts.iter().zip(chosen.unwrap_or_default()) {
            let bound = Some(mount.bound_to(volume));
            let earlier = self.inventory.storage.set_claim(mount.name.clone(), bound);
            self.journal.push(Entry::Claimed(mount.name.clone(), earlier.map(Box::new)));
        }
    }
}
