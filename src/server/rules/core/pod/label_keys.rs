//! `matchLabelKeys` and `mismatchLabelKeys`, which add a Pod's own labels to a selector.

use std::collections::BTreeSet;

use api::core_v1::PodTemplateSpec;
use api::meta_v1::LabelSelector;

use super::parts;
use crate::server::rules::prelude::*;

const NEEDS_A_SELECTOR: &str = "needs a labelSelector beside it";

/// What the server does to a new Pod.
pub(super) fn merge(pod: At<PodTemplateSpec>, check: &Check) {
    /// A label this long is refused anyway, and each copy of it would be checked again.
    const LONGEST_COPY: usize = 1024;
    let mut labels = pod.metadata().labels().by_key();
    labels.retain(|_, label| label.get().len() <= LONGEST_COPY);
    let add = |selector: At<LabelSelector>, keys: At<List<Str>>, operator: &str| {
        for label in keys.values().filter_map(|key| labels.get(key)).filter(|_| selector.is_set()) {
            let expression = selector.match_expressions().push();
            expression.key().set(label.entry_key());
            expression.operator().set(operator);
            expression.values().push().assign(*label);
        }
    };
    for term in parts::affinity_terms(pod.spec()) {
        add(term.label_selector(), term.match_label_keys(), "In");
        add(term.label_selector(), term.mismatch_label_keys(), "NotIn");
    }
    if check.enabled(Gate::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
        for constraint in pod.spec().topology_spread_constraints() {
            add(constraint.label_selector(), constraint.match_label_keys(), "In");
        }
    }
}

pub(super) fn formats(keys: At<List<Str>>, selector: At<LabelSelector>, check: &mut Check) {
    if !selector.is_set() {
        check.unset_because(keys, NEEDS_A_SELECTOR).coded(Code::SELECTOR_INVALID);
        return;
    }
    for key in keys {
        check.format(key, names::qualified_name).coded(Code::SELECTOR_INVALID);
    }
}

fn refuse_overlap<'c>(key: At<Str>, check: &'c mut Check) -> crate::diagnostic::Found<'c> {
    check.invalid(
        Code::SELECTOR_INVALID,
        key,
        format_args!(
            "{} is in both matchLabelKeys and the labelSelector; keep one",
            quoted(key.get())
        ),
    )
}

/// Where the server merges keys, a key may be in the selector once. The server reports a second
/// one under the index of the key, but with the path of the `holder` of the list.
pub(super) fn at_most_merged(
    holder: Cursor,
    keys: At<List<Str>>,
    selector: At<LabelSelector>,
    check: &mut Check,
) {
    formats(keys, selector, check);
    let listed = keys.iter().map(|key| (key.get(), key)).collect_map();
    let mut selected: BTreeSet<&str> =
        selector.match_labels().iter().map(|label| label.entry_key()).collect();
    for name in selector.match_expressions().iter().map(|expression| expression.key().get()) {
        if !selected.insert(name)
            && let Some(key) = listed.get(name)
        {
            refuse_overlap(*key, check).moved(keys, holder.location());
        }
    }
}

/// Where the server does not merge keys, none may be in the selector.
pub(super) fn not_in_selector(keys: At<List<Str>>, selector: At<LabelSelector>, check: &mut Check) {
    const ASKS_FOR_A_SELECTOR: Releases = Releases::since(27);
    if !selector.is_set() && check.release_in(ASKS_FOR_A_SELECTOR) {
        check.unset_because(keys, NEEDS_A_SELECTOR).coded(Code::SELECTOR_INVALID);
    }
    let expressions = selector.match_expressions().iter().map(|expression| expression.key().get());
    let selected: BTreeSet<&str> =
        selector.match_labels().iter().map(|label| label.entry_key()).chain(expressions).collect();
    for key in keys {
        check.format(key, names::qualified_name).coded(Code::SELECTOR_INVALID);
        if selected.contains(key.get()) {
            refuse_overlap(key, check);
        }
    }
}
