//! Making room by removing Pods of a lower priority.

use std::cmp::Reverse;

use super::placer::Placer;
use super::volumes::Mount;
use crate::rehearse::inventory::{PodId, SiteId};

/// The scheduler, too, compares only a sample of the Nodes on which preemption would help.
const MOST_CANDIDATES: usize = 100;

impl Placer<'_> {
    /// The Node whose victims have the lowest priorities and are the fewest, or why there is none.
    pub fn preemption(
        &mut self,
        mounts: &[Mount],
        crowded: &[SiteId],
    ) -> Result<(SiteId, Vec<PodId>), String> {
        if self.profile.never_preempts {
            return Err("its preemptionPolicy is Never".into());
        }
        let priority = self.inventory.others.priority(&self.profile);
        let helpful =
            crowded.iter().filter_map(|&it| Some((it, self.victims(mounts, it, priority)?)));
        let candidates: Vec<_> = helpful.take(MOST_CANDIDATES).collect();
        let best = candidates.into_iter().min_by_key(|(_, victims)| {
            let priorities = || victims.iter().map(|&id| self.priority_of(id));
            (priorities().max(), victims.len(), priorities().sum::<i64>())
        });
        best.ok_or_else(|| format!("removing Pods of a priority below {priority} makes no room"))
    }

    /// Removes all that may go, then brings back as many as it can, the most important first.
    fn victims(&mut self, mounts: &[Mount], site: SiteId, priority: i64) -> Option<Vec<PodId>> {
        let pods = self.inventory.site(site).pods.iter().copied();
        self.inventory.work.afford_pairs(pods.len(), 3).then_some(())?;
        let mut lower: Vec<PodId> = pods.filter(|&id| self.priority_of(id) < priority).collect();
        lower.first()?;
        lower.sort_by_key(|&id| Reverse(self.priority_of(id)));
        lower.iter().for_each(|&id| self.set_present(id, false));
        let helps = self.filters(mounts).obstacle(site).is_none();
        if helps {
            lower.retain(|&id| {
                self.set_present(id, true);
                let must_go = self.filters(mounts).obstacle(site).is_some();
                must_go.then(|| self.set_present(id, false)).is_some()
            });
        }
        lower.iter().for_each(|&id| self.set_present(id, true));
        helps.then_some(lower)
    }

    fn priority_of(&self, id: PodId) -> i64 {
        self.inventory.others.priority(&self.inventory.pod(id).profile)
    }
}
