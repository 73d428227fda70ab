//! The running sum of one resource of one quota, in one environment.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::sync::Arc;

use super::digest;
use super::entry::Met;
use crate::server::OtherObject;
use crate::server::admission::resource_quota::Millis;

const MOST_NAMED: usize = 3;

#[derive(Clone)]
pub(super) struct Tally {
    pub quota: OtherObject,
    pub resource: Arc<str>,
    pub hard: Millis,
    /// What was there before the input, and stays.
    pub deployed: Millis,
    pub added: Millis,
    /// The part of `added` that controllers ask for, at a time of their own.
    pub by_controllers: Millis,
    /// Those that add most, the largest first.
    pub users: Vec<(Arc<str>, Millis)>,
    pub user_count: usize,
}

/// Both are too low if anything, so each resource may be summed in both ways.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Basis {
    /// The objects of the input alone.
    Input,
    /// The export's usage, and the objects whose part in it is known.
    Export,
}

/// A shortfall keeps a tally as it was, so each is copied only when it changes after that.
#[derive(Default)]
pub(super) struct Tallies {
    all: Vec<Arc<Tally>>,
    places: HashMap<u64, usize>,
}

impl Tally {
    pub fn taken(&self) -> Millis {
        self.deployed.saturating_add(self.added)
    }

    pub fn room(&self) -> Millis {
        self.hard.saturating_sub(self.taken()).max(0)
    }

    pub fn add(&mut self, user: &Arc<str>, amount: Millis, is_by_controller: bool) {
        self.added = self.added.saturating_add(amount);
        self.by_controllers =
            self.by_controllers.saturating_add(amount * Millis::from(is_by_controller));
        self.user_count += 1;
        let place = self.users.partition_point(|(_, own)| *own >= amount);
        self.users.insert(place, (user.clone(), amount));
        self.users.truncate(MOST_NAMED);
    }
}

impl Tallies {
    /// The place of a tally, unless the quota has no such. `environment` names the innermost first,
    /// and a new tally starts from that of the nearest one around it.
    pub fn open(
        &mut self,
        met: &Met,
        resource: &str,
        basis: Basis,
        environment: &[&OsStr],
    ) -> Option<usize> {
        // A limit too large to count with is none.
        let hard = *met.quota.hard.get(resource).filter(|&&hard| hard < Millis::MAX)?;
        let deployed = match basis {
            Basis::Input => 0,
            Basis::Export => *met.exported.as_ref()?.used.get(resource)?,
        };
        let key = |outer: usize| digest((met.id, resource, basis, environment.get(outer..)));
        let nearest =
            (0..=environment.len()).find_map(|outer| Some((outer, *self.places.get(&key(outer))?)));
        let tally = match nearest {
            Some((0, place)) => return Some(place),
            Some((_, place)) => self.all.get(place)?.clone(),
            None => {
                let (added, by_controllers, users, user_count) = Default::default();
                let (quota, resource) = (met.object.clone(), resource.into());
                Arc::new(Tally {
                    quota,
                    resource,
                    hard,
                    deployed,
                    added,
                    by_controllers,
                    users,
                    user_count,
                })
            }
        };
        self.places.insert(key(0), self.all.len());
        self.all.push(tally);
        Some(self.all.len() - 1)
    }

    pub fn get(&self, place: usize) -> Option<&Arc<Tally>> {
        self.all.get(place)
    }

    pub fn change(&mut self, place: usize, change: impl FnOnce(&mut Tally)) {
        if let Some(tally) = self.all.get_mut(place) {
            change(Arc::make_mut(tally));
        }
    }
}
