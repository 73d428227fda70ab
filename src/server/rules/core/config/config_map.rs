//! ConfigMap.

use api::core_v1::ConfigMap;

use super::{frozen_empty_map, frozen_entry, stays_immutable, total_size};
use crate::server::rules::prelude::*;

impl Kind for ConfigMap {
    const GATED: &'static [&'static [Gated]] =
        &[&[Gated::field(Gate::ImmutableEphemeralVolumes, ConfigMap::IMMUTABLE)]];

    fn validate(config: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(config.metadata(), names::dns_subdomain, check);
        entries(config, check);
        if let Some(old) = old
            && stays_immutable(config.immutable(), old.immutable(), check)
        {
            let maps = [(*config.data(), *old.data()), (*config.binary_data(), *old.binary_data())];
            for (map, stored) in maps {
                if let Some(entry) = changed_entry(map, stored) {
                    frozen_entry(entry, map, check);
                }
            }
            if !old.binary_data().is_set() {
                frozen_empty_map(*config.binary_data(), check);
            }
        }
    }
}

fn entries(config: At<ConfigMap>, check: &mut Check) {
    let binary = config.binary_data().by_key();
    let mut sizes = Vec::new();
    for entry in config.data() {
        if binary.contains_key(entry.entry_key()) {
            check
                .invalid(Code::FIELD_DUPLICATE, entry, "is also a key of binaryData; keep one")
                .at_key(entry);
        }
        sizes.push((*entry, entry.get().len()));
    }
    sizes.extend(config.binary_data().iter().map(|entry| (*entry, entry.get().len())));
    for &(entry, _) in &sizes {
        check.key_format(entry, names::config_key);
    }
    total_size(&sizes, check).reported_as("[]");
}

/// Where one map is empty, the difference is the map itself, and any key will do.
fn changed_entry<'a>(map: Cursor<'a>, stored: Cursor) -> Option<Cursor<'a>> {
    if map.is_set() && stored.is_set() {
        return map.first_difference(stored, &[]);
    }
    let removed = || stored.children().next().map(|entry| map.entry_of(entry.entry_key()));
    map.children().next().or_else(removed)
}
