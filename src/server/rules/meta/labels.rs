//! Labels, annotations and label selectors.

use api::meta_v1::{LabelSelector, LabelSelectorRequirement};

use crate::diagnostic::Found;
use crate::server::rules::prelude::*;

pub(crate) const ANNOTATIONS_LIMIT: usize = 256 * 1024;

pub(crate) fn labels<'c>(labels: At<Map<Str>>, check: &'c mut Check) -> Found<'c> {
    let found = check.group(|check| {
        for label in labels {
            check.key_format(label, names::qualified_name);
            check.format(label, names::label_value);
        }
    });
    found.reported_at(labels).coded(Code::LABEL_INVALID)
}

pub(crate) fn annotations<'c>(annotations: At<Map<Str>>, check: &'c mut Check) -> Found<'c> {
    let size = |entry: &At<Str>| entry.entry_key().len() + entry.get().len();
    let found = check.group(|check| {
        for annotation in annotations {
            check.key_format(annotation, |key| names::qualified_name(&names::lowercase(key))).coded(Code::ANNOTATION_INVALID);
        }
        let total: usize = annotations.iter().map(|entry| size(&entry)).sum();
        if total > ANNOTATIONS_LIMIT
            && let Some(largest) = annotations.iter().max_by_key(size)
        {
            let (key, share) = (quoted(largest.entry_key()), size(&largest));
            let message = format_args!("annotations take {total} bytes, {share} of them for {key}; the limit is {ANNOTATIONS_LIMIT}");
            check.too_long(largest, message).at_key(largest);
        }
    });
    found.reported_at(annotations)
}

/// With `any_value`, the values of expressions need not be label values: the server allows that
/// where the old object has such a value, and in releases that did not yet check them.
pub(crate) fn selector<'c>(
    selector: At<LabelSelector>,
    any_value: bool,
    check: &'c mut Check,
) -> Found<'c> {
    check.group(|check| {
        labels(selector.match_labels(), check);
        for requirement in selector.match_expressions() {
            selector_requirement(requirement, any_value, check);
        }
    })
}

fn selector_requirement(
    requirement: At<LabelSelectorRequirement>,
    any_value: bool,
    check: &mut Check,
) {
    const CHECKS_VALUES: Releases = Releases::since(26);
    let (operator, values) = (requirement.operator(), requirement.values());
    check
        .one_of(operator, &["In", "NotIn", "Exists", "DoesNotExist"])
        .coded(Code::SELECTOR_INVALID)
        .with_reason(Reason::Invalid);
    values_fit_operator(operator, values, check);
    check.format(requirement.key(), names::qualified_name).coded(Code::SELECTOR_INVALID);
    if !any_value && check.release_in(CHECKS_VALUES) {
        for value in values {
            check.format(value, names::label_value).coded(Code::SELECTOR_INVALID);
        }
    }
}

/// Says nothing of an unknown operator.
pub(crate) fn values_fit_operator(operator: At<Str>, values: At<List<Str>>, check: &mut Check) {
    match operator.get() {
        name @ ("In" | "NotIn") => check
            .required_because(values, format_args!("the operator {name} needs at least one value"))
            .coded(Code::SELECTOR_INVALID),
        name @ ("Exists" | "DoesNotExist") => check
            .unset_because(values, format_args!("the operator {name} takes no values"))
            .coded(Code::SELECTOR_INVALID),
        _ => return,
    };
}

/// Whether a valid selector matches the labels. If not, the first of its terms that fails.
pub(crate) fn selects<'a>(
    selector: At<'a, LabelSelector>,
    labels: At<Map<Str>>,
) -> Result<(), Cursor<'a>> {
    let labels = labels.by_key();
    let value_of = |key: &str| labels.get(key).map(|label| label.get());
    if let Some(term) =
        selector.match_labels().iter().find(|term| value_of(term.entry_key()) != Some(term.get()))
    {
        return Err(*term);
    }
    let holds = |term: &At<LabelSelectorRequirement>| {
        let value = value_of(term.key().get());
        let is_listed = value.is_some_and(|value| term.values().contains(value));
        match term.operator().get() {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => value.is_some(),
            _ => value.is_none(),
        }
    };
    selector.match_expressions().iter().find(|term| !holds(term)).map_or(Ok(()), |term| Err(*term))
}
