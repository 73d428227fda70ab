//! StorageClass.

use std::collections::{BTreeMap, BTreeSet};

use api::core_v1::TopologySelectorTerm;
use api::storage_v1::StorageClass;

use crate::server::rules::core::pod::node_selector;
use crate::server::rules::prelude::*;

impl Kind for StorageClass {
    fn defaults(class: At<Self>, _check: &mut Check) {
        class.reclaim_policy().default_to("Delete");
        class.volume_binding_mode().default_to("Immediate");
    }

    fn validate(class: At<Self>, old: Option<At<Self>>, check: &mut Check) {
        meta::standard(class.metadata(), names::dns_subdomain, check);
        provisioner(class.provisioner(), check);
        parameters(class.parameters(), check);
        if class.reclaim_policy() != "" {
            check.one_of(class.reclaim_policy(), &["Delete", "Retain"]);
        }
        check.one_of(class.volume_binding_mode(), &["Immediate", "WaitForFirstConsumer"]);
        topologies(class.allowed_topologies(), check);
        if let Some(old) = old {
            update(class, old, check);
        }
    }

    fn warn(class: At<Self>, _old: Option<At<Self>>, check: &mut Check) {
        const WARNS_OF_LABELS: Releases = Releases::since(25);
        let terms = class.allowed_topologies().iter().filter(|_| check.release_in(WARNS_OF_LABELS));
        let labels: Vec<_> = terms.flat_map(|term| term.match_label_expressions()).collect();
        for label in labels {
            node_selector::warn_of_label(*label.key(), label.key().get(), check);
        }
    }
}

pub(super) fn provisioner(name: At<Str>, check: &mut Check) {
    check.required_format(name, |name| names::qualified_name(&names::lowercase(name)));
}

pub(super) fn parameters(parameters: At<Map<Str>>, check: &mut Check) {
    const MOST: usize = 512;
    const MOST_BYTES: usize = 256 * 1024;
    let count = parameters.len();
    if count > MOST {
        check.too_long(parameters, format_args!("has {count} entries; the limit is {MOST}"));
        return;
    }
    if let Some(nameless) = parameters.find("") {
        check
            .invalid(Code::FIELD_MALFORMED, nameless, "has an empty key")
            .reported_at(parameters)
            .at_key(nameless);
    }
    let size: usize = parameters.iter().map(|one| one.entry_key().len() + one.get().len()).sum();
    if size > MOST_BYTES {
        check.too_long(parameters, format_args!("take {size} bytes; the limit is {MOST_BYTES}"));
    }
}

fn topologies(terms: At<List<TopologySelectorTerm>>, check: &mut Check) {
    let mut seen = Seen::default();
    for term in terms {
        let (labels, meaning) = (term.match_label_expressions(), topology(term, check));
        if meaning.is_empty() {
            check.duplicate(labels, "needs at least one label; or remove the empty term");
        } else if let Some(first) = seen.earlier(meaning, term) {
            check.duplicate(labels, format_args!("says the same as {}", first.location()));
        }
    }
}

/// Validates a term, and returns the values that it allows for each label.
fn topology<'a>(
    term: At<'a, TopologySelectorTerm>,
    check: &mut Check,
) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    let (mut keys, mut meaning) = (Seen::default(), BTreeMap::new());
    for label in term.match_label_expressions() {
        check.format(label.key(), names::qualified_name);
        check.unique(label.key(), &mut keys);
        check.required(label.values());
        let mut values = Seen::default();
        for value in label.values() {
            check.unique(value, &mut values);
        }
        meaning.insert(label.key().get(), label.values().values().collect());
    }
    meaning
}

fn update(class: At<StorageClass>, old: At<StorageClass>, check: &mut Check) {
    const CHANGES_ARE_FORBIDDEN: Releases = Releases::before(36);
    let forbidden = check.release_in(CHANGES_ARE_FORBIDDEN);
    let reason = if forbidden { Reason::Forbidden } else { Reason::Invalid };
    let parameters = class.parameters();
    let same = check.immutable(parameters, old.parameters()).with_reason(reason).passed();
    if same && forbidden && parameters.is_present() && parameters.is_empty() {
        check.forbidden(
            Code::FIELD_IMMUTABLE,
            parameters,
            "is empty, which the server takes for a change; leave it out",
        );
    }
    check.immutable(class.provisioner(), old.provisioner()).with_reason(reason);
    check.immutable(class.reclaim_policy(), old.reclaim_policy()).with_reason(reason);
    check.immutable(class.volume_binding_mode(), old.volume_binding_mode());
}
