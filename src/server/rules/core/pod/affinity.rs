//! Affinity to nodes and to other Pods.

use std::collections::BTreeSet;

use api::core_v1::{NodeSelector, PodAffinityTerm, PodSpec, PreferredSchedulingTerm};
use api::meta_v1::LabelSelector;

use super::allowed::Allowed;
use super::{label_keys, node_selector, parts};
use crate::server::rules::prelude::*;

pub(super) fn required_nodes(spec: At<'_, PodSpec>) -> At<'_, NodeSelector> {
    spec.affinity().node_affinity().required_during_scheduling_ignored_during_execution()
}

fn preferred_nodes(spec: At<'_, PodSpec>) -> At<'_, List<PreferredSchedulingTerm>> {
    spec.affinity().node_affinity().preferred_during_scheduling_ignored_during_execution()
}

pub(super) fn validate(spec: At<PodSpec>, allowed: Allowed, check: &mut Check) {
    if let Some(selector) = required_nodes(spec).if_set() {
        node_selector::validate(selector, allowed.any_node_affinity_value, check);
    }
    for preferred in preferred_nodes(spec) {
        check.in_range(preferred.weight(), 1..=100);
        node_selector::term(preferred.preference(), true, check);
    }
    for weighted in parts::pod_affinities(spec)
        .flat_map(|side| side.preferred_during_scheduling_ignored_during_execution())
    {
        check.in_range(weighted.weight(), 1..=100);
    }
    for term in parts::affinity_terms(spec) {
        pod_term(term, allowed, check);
    }
}

pub(super) fn selectors(term: At<PodAffinityTerm>, any_value: bool, check: &mut Check) {
    const MISNAMES_THE_SELECTOR: Releases = Releases::before(21);
    let is_misnamed = check.release_in(MISNAMES_THE_SELECTOR);
    let found = meta::selector(term.label_selector(), any_value, check);
    if is_misnamed {
        found.moved(term.label_selector(), format_args!("{}.matchExpressions", term.location()));
    }
    meta::selector(term.namespace_selector(), any_value, check);
}

fn pod_term(term: At<PodAffinityTerm>, allowed: Allowed, check: &mut Check) {
    selectors(term, allowed.any_pod_affinity_value, check);
    for namespace in term.namespaces() {
        check.name(namespace, names::dns_label).reported_under(term, "namespace");
    }
    label_keys::at_most_merged(*term, term.match_label_keys(), term.label_selector(), check);
    label_keys::formats(term.mismatch_label_keys(), term.label_selector(), check);
    let mismatched: BTreeSet<&str> = term.mismatch_label_keys().values().collect();
    for key in term.match_label_keys().iter().filter(|key| mismatched.contains(key.get())) {
        check.invalid(
            Code::SELECTOR_INVALID,
            key,
            format_args!(
                "{} is in both matchLabelKeys and mismatchLabelKeys; keep one",
                quoted(key.get())
            ),
        );
    }
    check.required_because(
        term.topology_key(),
        "must be a label of nodes, such as \"kubernetes.io/hostname\"",
    );
    check.format(term.topology_key(), names::qualified_name);
}

pub(super) fn warn(spec: At<PodSpec>, check: &mut Check) {
    const WARNS_OF_VALUES: Releases = Releases::since(33);
    for term in required_nodes(spec).node_selector_terms() {
        node_selector::warn_of_term(term, check);
    }
    for term in preferred_nodes(spec).iter().map(|preferred| preferred.preference()) {
        node_selector::warn_of_term(term, check);
        if check.release_in(WARNS_OF_VALUES) {
            term.match_expressions()
                .iter()
                .flat_map(|item| item.values())
                .for_each(|value| warn_of_value(value, check));
        }
    }
    for term in parts::affinity_terms(spec) {
        warn_of_missing_selector(term.label_selector(), check);
    }
}

/// The server warns once of the length and once of the characters.
fn warn_of_value(value: At<Str>, check: &mut Check) {
    let text = value.get();
    let too_long = names::max_length(text, 63).err();
    let other = names::label_value(text).err().filter(|flaw| Some(flaw) != too_long.as_ref());
    for flaw in too_long.into_iter().chain(other) {
        check.warn(
            Code::SELECTOR_MATCHES_NOTHING,
            value,
            format_args!("no label can have the value {}, which {flaw}", quoted(text)),
        );
    }
}

pub(super) fn warn_of_missing_selector(selector: At<LabelSelector>, check: &mut Check) {
    const WARNS_OF_MISSING_SELECTORS: Releases = Releases::since(28);
    if !selector.is_set() && check.release_in(WARNS_OF_MISSING_SELECTORS) {
        check.warn(
            Code::SELECTOR_MATCHES_NOTHING,
            selector,
            "is missing, so no Pod matches; write {} to match every Pod",
        );
    }
}
