//! A workload's selector, which must find the Pods of its own template.

use api::core_v1::PodTemplateSpec;
use api::meta_v1::{LabelSelector, LabelSelectorRequirement};

use crate::server::rules::prelude::*;

pub(crate) fn has_invalid_value(selector: At<LabelSelector>) -> bool {
    let mut values = selector.match_expressions().iter().flat_map(|term| term.values().values());
    values.any(|value| names::label_value(value).is_err())
}

/// Returns whether the server can match labels against the selector.
pub(crate) fn validate(selector: At<LabelSelector>, any_value: bool, check: &mut Check) -> bool {
    meta::selector(selector, any_value, check).passed() && !has_invalid_value(selector)
}

/// The selector of a Deployment, ReplicaSet or StatefulSet. If it cannot be used, the server does
/// not look at the template, and this returns false.
pub(super) fn strict(
    selector: At<LabelSelector>,
    template: At<PodTemplateSpec>,
    check: &mut Check,
) -> bool {
    check.required_because(selector, "must be set, with the template's labels under matchLabels");
    not_empty(selector, check);
    let is_usable = validate(selector, false, check);
    if is_usable {
        finds(selector, template, check);
    } else {
        check.invalid(Code::SELECTOR_INVALID, selector, "is not a valid selector");
    }
    is_usable
}

pub(super) fn not_empty(selector: At<LabelSelector>, check: &mut Check) {
    if selector.is_set() && !selector.children().any(Cursor::is_set) {
        check.invalid(
            Code::SELECTOR_INVALID,
            selector,
            "would select every Pod; list the template's labels under matchLabels",
        );
    }
}

/// A missing selector finds nothing.
pub(crate) fn finds(selector: At<LabelSelector>, template: At<PodTemplateSpec>, check: &mut Check) {
    let labels = template.metadata().labels();
    if !selector.is_set() {
        let message = format_args!("must match {}, which is missing", selector.location());
        check.invalid(Code::SELECTOR_MISSES_TEMPLATE, selector, message).reported_at(labels);
    } else if let Err(term) = meta::selects(selector, labels) {
        mismatch(term, labels, check);
    }
}

/// `term` is a label or an expression of the selector.
pub(super) fn mismatch(term: Cursor, labels: At<Map<Str>>, check: &mut Check) {
    if term.list_index().is_some() {
        let expression = At::<LabelSelectorRequirement>::of(term);
        let (key, operator) = (expression.key().get(), expression.operator().get());
        let given =
            labels.find(key).map_or("missing".into(), |label| quoted(label.get()).to_string());
        let (key, place) = (quoted(key), term.location());
        check.invalid(
            Code::SELECTOR_MISSES_TEMPLATE,
            labels,
            format_args!("{key} is {given}, which the selector's {operator} rules out at {place}"),
        );
        return;
    }
    let (key, wanted) = (quoted(term.entry_key()), quoted(term.text()));
    let found = match labels.find(term.entry_key()) {
        Some(label) => check.invalid(
            Code::SELECTOR_MISSES_TEMPLATE,
            label,
            format_args!("{key} is {}, but the selector asks for {wanted}", quoted(label.get())),
        ),
        None => check.invalid(
            Code::SELECTOR_MISSES_TEMPLATE,
            labels,
            format_args!("lack {key}: {wanted}, which the selector asks for"),
        ),
    };
    found.reported_at(labels);
}
