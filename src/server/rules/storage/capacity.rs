//! CSIStorageCapacity.

use api::storage_v1::CSIStorageCapacity;

use super::is_invalid_selector;
use crate::server::rules::core::pod::{node_selector, resources};
use crate::server::rules::prelude::*;

impl Kind for CSIStorageCapacity {
    fn validate(capacity: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(capacity.metadata(), names::dns_subdomain, check);
        let any_value = old.is_some_and(|old| is_invalid_selector(old.node_topology(), check));
        meta::selector(capacity.node_topology(), any_value, check);
        check
            .required_name(capacity.storage_class_name(), names::dns_subdomain)
            .with_reason(Reason::Invalid);
        resources::non_negative(capacity.capacity(), check);
        if let Some(old) = old {
            check.immutable(capacity.node_topology(), old.node_topology());
            check.immutable(capacity.storage_class_name(), old.storage_class_name());
        }
    }

    fn warn(capacity: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        const WARNS_OF_LABELS: Releases = Releases::since(25);
        if !check.release_in(WARNS_OF_LABELS) {
            return;
        }
        let topology = capacity.node_topology();
        for expression in topology.match_expressions() {
            node_selector::warn_of_label(*expression.key(), expression.key().get(), check);
        }
        for label in topology.match_labels() {
            node_selector::warn_of_label(*label, label.entry_key(), check)
                .reported_under(topology.match_labels(), label.entry_key())
                .at_key(label);
        }
    }
}
