//! The PodDisruptionBudgets, found by name and by the labels of a Pod.

use std::collections::BTreeMap;

use super::index::BySelector;
use crate::rehearse::eviction::Budget;
use crate::rehearse::selector::Labels;
use crate::rehearse::stored::Name;
use crate::rehearse::work::Work;

#[derive(Default)]
pub(in crate::rehearse) struct Budgets {
    /// None for one that was replaced or deleted.
    all: Vec<Option<(Name, Budget)>>,
    numbers: BTreeMap<Name, usize>,
    by_selector: BySelector,
}

impl Budgets {
    pub fn insert(&mut self, name: Name, budget: Budget) {
        self.remove(&name);
        if let Some(selector) = &budget.selector {
            self.by_selector.add(Some(&name.namespace), selector, self.all.len());
        }
        self.numbers.insert(name.clone(), self.all.len());
        self.all.push(Some((name, budget)));
    }

    pub fn remove(&mut self, name: &Name) {
        if let Some(known) = self.numbers.remove(name).and_then(|it| self.all.get_mut(it)) {
            *known = None;
        }
    }

    pub fn get(&self, name: &Name) -> Option<&(Name, Budget)> {
        self.all.get(*self.numbers.get(name)?)?.as_ref()
    }

    pub fn any_in(&self, namespace: &str) -> bool {
        let next = self.numbers.range(Name::new(namespace, "")..).next();
        next.is_some_and(|(name, _)| name.namespace == namespace)
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.numbers.keys()
    }

    /// At most `most` of those that select such a Pod, sorted.
    pub fn covering(&self, namespace: &str, pod: &Labels, most: usize, work: &Work) -> Vec<&Name> {
        let candidates = self.by_selector.candidates(Some(namespace), pod, work);
        let found = candidates.filter_map(|it| self.all.get(it)?.as_ref()).filter(|(name, it)| {
            name.namespace == namespace
                && it.selector.as_ref().is_some_and(|it| it.matches_within(pod, work))
        });
        let mut names: Vec<&Name> = found.map(|(name, _)| name).take(most).collect();
        work.afford_pairs(names.len(), 2 * names.len().max(2).ilog2() as usize);
        names.sort();
        names
    }
}
