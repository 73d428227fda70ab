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
use crate::rehearse::work::Work;

const MOST_PODS: usize = 500_000;
const MOST_CLAIMS: usize = 100_000;
const WORK_OF_PLACING: usize = 100;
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
    /// With how many claims.
    Added(usize),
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
        inventory.work.afford(open.len() / 2);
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
        if self.inventory.mounted + pod.claims.len() > MOST_CLAIMS {
            let limit = format_args!("places Pods with at most {MOST_CLAIMS} claims in all");
            return Err(Refusal::past_limit(limit));
        }
        self.inventory.work.afford_pairs(1 + 2 * pod.claims.len(), WORK_OF_PLACING);
        let found = self.find_room(&pod);
        Refusal::unless_within(&self.inventory.work)?;
        let (site, mounts) = found?;
        self.bind_claims(&mounts, site);
        let claims = pod.claims.into_iter().map(|(name, _)| name).collect();
        let running = Pod::running(&pod.name, self.profile.clone(), Some(site));
        let id = self.inventory.add_pod(Pod { owner: pod.owner, claims, ..running });
        self.topology.count(self.inventory, id, true);
        self.inventory.placed += 1;
        self.inventory.mounted += mounts.len();
        self.journal.push(Entry::Added(mounts.len()));
        Ok(site)
    }

    fn find_room(&mut self, pod: &Newcomer) -> Result<(SiteId, Vec<Mount>), Refusal> {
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
        Ok((site, mounts))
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
                Entry::Added(claims) => {
                    self.inventory.forget_last_pod();
                    self.inventory.placed -= 1;
                    self.inventory.mounted -= claims;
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
        let words = refusal.reasons.iter().map(|it| size_of_val(it) + it.message.len());
        self.inventory.work.afford_bytes(words.sum::<usize>() + 2 * obstacles.len());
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
        // The filters have paid for the same choice, which must not be cut short now.
        let (site, work) = (self.inventory.site(site), Work::unlimited());
        let chosen =
            site.node.as_ref().and_then(|it| volumes::choose(mounts, site, it, &work).ok());
        for (mount, volume) in mounts.iter().zip(chosen.unwrap_or_default()) {
            let bound = Some(mount.bound_to(volume));
            let earlier = self.inventory.storage.set_claim(mount.name.clone(), bound);
            self.journal.push(Entry::Claimed(mount.name.clone(), earlier.map(Box::new)));
        }
    }
}
