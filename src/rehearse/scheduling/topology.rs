//! Pod affinity, anti-affinity and topology spread: where the Pods are that matter to a newcomer.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::obstacle::Obstacle;
use crate::rehearse::inventory::profile::{PodTerm, Spread};
use crate::rehearse::inventory::{Inventory, Node, Pod, PodId, Profile, SiteId};
use crate::rehearse::selector::Labels;

/// For each Node.
const WORK_OF_A_TALLY: usize = 20;

/// Counted once for a workload, and kept up to date as Pods come and go.
pub(super) struct Topology {
    profile: Arc<Profile>,
    /// The Pods that match all of the newcomer's affinity terms.
    partners: Domains,
    /// The Pods that the newcomer avoids, and those that avoid it.
    avoided: Domains,
    repelling: Domains,
    tallies: Vec<Tally>,
}

/// For each topology key and value, the Pods there.
#[derive(Default)]
struct Domains(BTreeMap<String, HashMap<String, BTreeSet<PodId>>>);

/// The matching Pods in each domain of one spread constraint.
#[derive(Default)]
struct Tally {
    /// The Nodes that count, each with its domain.
    domains: BTreeMap<SiteId, String>,
    counts: HashMap<String, i64>,
    /// How many domains have each count, so that the lowest is at hand.
    levels: BTreeMap<i64, usize>,
}

impl Topology {
    pub fn new(inventory: &Inventory, profile: &Arc<Profile>) -> Self {
        let tallies = profile.spread.iter().map(|it| Tally::new(inventory, profile, it)).collect();
        let (partners, avoided, repelling) = Default::default();
        let mut topology = Self { profile: profile.clone(), partners, avoided, repelling, tallies };
        let Inventory { groups, work, .. } = inventory;
        let terms = profile.affinity.iter().chain(&profile.anti_affinity);
        let sought = terms.filter_map(|term| Some((term.scope(), term.selector.as_ref()?)));
        let spread = profile.spread.iter().filter_map(|spread| spread.selector.as_ref());
        let spread = spread.map(|selector| (Some(profile.namespace.as_str()), selector));
        let selected =
            sought.chain(spread).flat_map(|(scope, it)| groups.selected(scope, it, work));
        let mut relevant = BTreeSet::new();
        relevant
            .extend(selected.chain(groups.repelling(profile, work)).take_while(|_| work.afford(5)));
        for id in inventory.pods_in(relevant).filter(|&id| !inventory.pod(id).is_gone) {
            topology.count(inventory, id, true);
        }
        topology
    }

    /// Notes that a Pod has come or gone.
    pub fn count(&mut self, inventory: &Inventory, id: PodId, is_present: bool) {
        let (pod, own) = (inventory.pod(id), &*self.profile);
        let Some(site) = pod.site.filter(|_| !pod.has_ended()) else { return };
        let Some(Node { labels, .. }) = &inventory.site(site).node else { return };
        let repelled = pod.profile.anti_affinity.iter().map(PodTerm::size);
        let work = &inventory.work;
        if work.is_spent() || !work.afford(own.topology_size() + repelled.sum::<usize>()) {
            return;
        }
        if own.affinity.iter().all(|term| matches(inventory, term, &pod.profile)) {
            own.affinity.iter().for_each(|term| self.partners.note(term, labels, id, is_present));
        }
        for term in own.anti_affinity.iter().filter(|term| matches(inventory, term, &pod.profile)) {
            self.avoided.note(term, labels, id, is_present);
        }
        for term in pod.profile.anti_affinity.iter().filter(|term| matches(inventory, term, own)) {
            self.repelling.note(term, labels, id, is_present);
        }
        for (spread, tally) in own.spread.iter().zip(&mut self.tallies) {
            if is_spread_with(spread, own, pod) {
                tally.add(site, if is_present { 1 } else { -1 });
            }
        }
    }

    /// What no preemption can mend.
    pub fn missing<'a>(&'a self, inventory: &Inventory, node: &Node) -> Option<Obstacle<'a>> {
        let Profile { spread, affinity, .. } = &*self.profile;
        if let Some(spread) = spread.iter().find(|it| !node.labels.contains_key(&it.topology_key)) {
            return Some(Obstacle::NoTopologyLabel(&spread.topology_key));
        }
        // The first of a group of Pods that seek each other may go anywhere.
        let is_first = self.partners.0.values().all(HashMap::is_empty)
            && affinity.iter().all(|term| matches(inventory, term, &self.profile));
        let is_met = |term: &&PodTerm| {
            let key = &term.topology_key;
            node.labels.contains_key(key) && (is_first || self.partners.at(key, node).is_some())
        };
        affinity.iter().find(|term| !is_met(term)).map(Obstacle::PodAffinity)
    }

    /// What other Pods stand in the way of.
    pub fn crowded<'a>(&'a self, inventory: &'a Inventory, node: &'a Node) -> Option<Obstacle<'a>> {
        let skewed = self.profile.spread.iter().zip(&self.tallies).find_map(|(spread, tally)| {
            let domain = node.labels.get(&spread.topology_key)?;
            let counts_itself =
                spread.selector.as_ref().is_some_and(|it| it.matches(&self.profile.labels));
            let count = tally.counts.get(domain).copied().unwrap_or(0) + i64::from(counts_itself);
            let skew = count - tally.lowest(spread);
            (skew > spread.max_skew).then_some(Obstacle::Skew(spread, domain, skew))
        });
        inventory.work.afford_pairs(self.repelling.0.len(), 5);
        let nearby = |domains: &'a Domains| {
            domains.0.keys().find_map(|key| Some((key, inventory.pod(domains.at(key, node)?))))
        };
        skewed
            .or_else(|| nearby(&self.avoided).map(|(key, pod)| Obstacle::AntiAffinity(key, pod)))
            .or_else(|| nearby(&self.repelling).map(|(key, pod)| Obstacle::Repelled(key, pod)))
    }

    /// Orders Nodes so that domains take turns, and a spread finds its next Node soon.
    pub fn interleave(&self, sites: &mut [SiteId]) {
        if self.tallies.is_empty() {
            return;
        }
        let mut seen: HashMap<(usize, &String), usize> = HashMap::new();
        sites.sort_by_cached_key(|site| {
            let tallies = self.tallies.iter().enumerate();
            let domains = tallies.filter_map(|(index, it)| Some((index, it.domains.get(site)?)));
            domains
                .map(|domain| *seen.entry(domain).and_modify(|turn| *turn += 1).or_default())
                .max()
        });
    }
}

fn reaches(inventory: &Inventory, term: &PodTerm, namespace: &String) -> bool {
    let labels = || inventory.namespaces().get(namespace).map(|known| &known.labels);
    term.namespaces.contains(namespace)
        || term
            .namespace_selector
            .as_ref()
            .is_some_and(|it| labels().is_some_and(|own| it.matches(own)))
}

fn matches(inventory: &Inventory, term: &PodTerm, pod: &Profile) -> bool {
    reaches(inventory, term, &pod.namespace)
        && term.selector.as_ref().is_some_and(|selector| selector.matches(&pod.labels))
}

/// An empty selector counts no Pod here, unlike anywhere else.
fn is_spread_with(spread: &Spread, own: &Profile, pod: &Pod) -> bool {
    let selector = spread.selector.as_ref().filter(|selector| !selector.0.is_empty());
    !pod.is_terminating
        && pod.profile.namespace == own.namespace
        && selector.is_some_and(|selector| selector.matches(&pod.profile.labels))
}

impl Domains {
    fn note(&mut self, term: &PodTerm, labels: &Labels, id: PodId, is_present: bool) {
        let Some(value) = labels.get(&term.topology_key) else { return };
        let values = self.0.entry(term.topology_key.clone()).or_default();
        let pods = values.entry(value.clone()).or_default();
        _ = if is_present { pods.insert(id) } else { pods.remove(&id) };
        if pods.is_empty() {
            values.remove(value);
        }
    }

    fn at(&self, key: &str, node: &Node) -> Option<PodId> {
        self.0.get(key)?.get(node.labels.get(key)?)?.first().copied()
    }
}

impl Tally {
    fn new(inventory: &Inventory, profile: &Profile, spread: &Spread) -> Self {
        let mut tally = Self::default();
        let work = &inventory.work;
        let is_affordable =
            |node| work.afford(WORK_OF_A_TALLY) && work.afford(profile.work_on(node));
        for (id, site, node) in inventory.nodes().take_while(|(.., node)| is_affordable(node)) {
            let counts = profile.spread.iter().all(|it| node.labels.contains_key(&it.topology_key))
                && (!spread.honors_affinity || profile.selects(&site.name, node))
                && (!spread.honors_taints || profile.untolerated(node).next().is_none());
            if let Some(domain) = node.labels.get(&spread.topology_key).filter(|_| counts) {
                tally.domains.insert(id, domain.clone());
                tally.counts.insert(domain.clone(), 0);
            }
        }
        tally.levels.insert(0, tally.counts.len());
        tally
    }

    fn add(&mut self, site: SiteId, change: i64) {
        let Some(count) = self.domains.get(&site).and_then(|it| self.counts.get_mut(it)) else {
            return;
        };
        if *self.levels.entry(*count).and_modify(|domains| *domains -= 1).or_default() == 0 {
            self.levels.remove(count);
        }
        *count += change;
        *self.levels.entry(*count).or_default() += 1;
    }

    fn lowest(&self, spread: &Spread) -> i64 {
        let has_enough_domains = self.counts.len() as i64 >= spread.min_domains;
        self.levels.keys().next().copied().filter(|_| has_enough_domains).unwrap_or(0)
    }
}
