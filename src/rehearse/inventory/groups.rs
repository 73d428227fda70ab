//! The Pods that share a profile, found by their labels and by what they repel.

use std::collections::HashMap;
use std::sync::Arc;

use super::index::{ByLabels, BySelector, Scope};
use super::{PodId, Profile};
use crate::rehearse::selector::Selector;
use crate::rehearse::work::Work;

#[derive(Default)]
pub(in crate::rehearse) struct Groups {
    all: Vec<Group>,
    /// By the address of the profile, which is shared.
    numbers: HashMap<usize, usize>,
    by_labels: ByLabels,
    /// By each required anti-affinity, which holds for every newcomer.
    repellers: BySelector,
}

pub(in crate::rehearse) struct Group {
    profile: Arc<Profile>,
    /// With those that are gone.
    pub pods: Vec<PodId>,
}

impl Groups {
    /// The Pods that have this profile.
    pub fn members(&mut self, profile: &Arc<Profile>) -> Option<&mut Vec<PodId>> {
        let number = *self.numbers.entry(Arc::as_ptr(profile).addr()).or_insert_with(|| {
            let number = self.all.len();
            self.all.push(Group { profile: profile.clone(), pods: Vec::new() });
            for scope in [Some(profile.namespace.as_str()), None] {
                self.by_labels.add(scope, &profile.labels, number);
            }
            for term in &profile.anti_affinity {
                term.selector.iter().for_each(|it| self.repellers.add(term.scope(), it, number));
            }
            number
        });
        self.all.get_mut(number).map(|group| &mut group.pods)
    }

    pub fn get(&self, number: usize) -> Option<&Group> {
        self.all.get(number)
    }

    /// The numbers of the groups that the selector matches.
    pub fn selected(&self, scope: Scope, selector: &Selector, work: &Work) -> Vec<usize> {
        let mut numbers = self.by_labels.candidates(scope, selector, work);
        numbers.retain(|&number| {
            self.get(number).is_some_and(|Group { profile, .. }| {
                scope.is_none_or(|namespace| namespace == profile.namespace)
                    && selector.matches_within(&profile.labels, work)
            })
        });
        numbers
    }

    /// The numbers of the groups whose anti-affinity may match the profile, some more than once.
    pub fn repelling(&self, profile: &Profile, work: &Work) -> impl Iterator<Item = usize> {
        let scopes = [Some(profile.namespace.as_str()), None].into_iter();
        scopes.flat_map(|scope| self.repellers.candidates(scope, &profile.labels, work))
    }
}
