//! Collecting into a map or a set without the code of a sort.

use std::collections::{BTreeMap, BTreeSet};

pub(crate) trait CollectMap<K: Ord, V>: Iterator<Item = (K, V)> + Sized {
    /// As `collect`, of which each use would add a sort of some 5 kB to the policy module.
    fn collect_map(self) -> BTreeMap<K, V> {
        let mut map = BTreeMap::new();
        map.extend(self);
        map
    }
}

impl<K: Ord, V, I: Iterator<Item = (K, V)>> CollectMap<K, V> for I {}

/// As `BTreeSet::from_iter`, for the same reason.
pub(crate) fn set_of<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeSet<T> {
    let mut set = BTreeSet::new();
    set.extend(items);
    set
}
