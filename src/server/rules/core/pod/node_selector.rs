//! Selectors of nodes, as Pods, volumes and devices have them.

use api::core_v1::{NodeSelector, NodeSelectorRequirement, NodeSelectorTerm};

use crate::server::rules::prelude::*;

/// Each label, the release that first warns of it, and the way out.
const DEPRECATED_LABELS: [(&str, Releases, &str); 8] = [
    ("beta.kubernetes.io/arch", Releases::since(22), "use \"kubernetes.io/arch\""),
    ("beta.kubernetes.io/os", Releases::since(22), "use \"kubernetes.io/os\""),
    (
        "beta.kubernetes.io/instance-type",
        Releases::since(22),
        "use \"node.kubernetes.io/instance-type\"",
    ),
    (
        "failure-domain.beta.kubernetes.io/region",
        Releases::since(22),
        "use \"topology.kubernetes.io/region\"",
    ),
    (
        "failure-domain.beta.kubernetes.io/zone",
        Releases::since(22),
        "use \"topology.kubernetes.io/zone\"",
    ),
    ("app.kubernetes.io/created-by", Releases::since(31), "use a label of your own"),
    (
        "scheduler.alpha.kubernetes.io/preferAvoidPods",
        Releases::since(31),
        "use taints and tolerations",
    ),
    (
        "node-role.kubernetes.io/master",
        Releases::since(31),
        "use \"node-role.kubernetes.io/control-plane\"",
    ),
];

/// With `any_value`, the values of expressions need not be label values. The server began to check
/// them in 1.32 or later, depending on the kind, and not where the old object has such a value.
pub(crate) fn validate(selector: At<NodeSelector>, any_value: bool, check: &mut Check) {
    let terms = selector.node_selector_terms();
    check.required_because(terms, "needs at least one term");
    for item in terms {
        term(item, any_value, check);
    }
}

pub(crate) fn term(term: At<NodeSelectorTerm>, any_value: bool, check: &mut Check) {
    for expression in term.match_expressions() {
        requirement(expression, any_value, check);
    }
    for field in term.match_fields() {
        field_requirement(field, check);
    }
}

pub(crate) fn requirement(
    requirement: At<NodeSelectorRequirement>,
    any_value: bool,
    check: &mut Check,
) {
    const CHECKS_VALUES: Releases = Releases::since(32);
    let (operator, values) = (requirement.operator(), requirement.values());
    match operator.get() {
        name @ ("In" | "NotIn") => {
            check.required_because(
                values,
                format_args!("the operator {name} needs at least one value"),
            );
        }
        name @ ("Exists" | "DoesNotExist") => {
            check
                .unset_because(values, format_args!("the operator {name} takes no values"))
                .coded(Code::SELECTOR_INVALID);
        }
        "Gt" | "Lt" => single_value(requirement, check),
        _ => {
            check
                .one_of(operator, &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])
                .with_reason(Reason::Invalid);
        }
    }
    check.format(requirement.key(), names::qualified_name).coded(Code::SELECTOR_INVALID);
    if !any_value && check.release_in(CHECKS_VALUES) {
        for value in values {
            check.format(value, names::label_value).coded(Code::SELECTOR_INVALID);
        }
    }
}

pub(crate) fn field_requirement(requirement: At<NodeSelectorRequirement>, check: &mut Check) {
    if check.one_of(requirement.operator(), &["In", "NotIn"]).with_reason(Reason::Invalid).passed()
    {
        single_value(requirement, check);
    }
    if check.one_of(requirement.key(), &["metadata.name"]).with_reason(Reason::Invalid).passed() {
        for value in requirement.values() {
            check.format(value, names::dns_subdomain).coded(Code::SELECTOR_INVALID);
        }
    }
}

fn single_value(requirement: At<NodeSelectorRequirement>, check: &mut Check) {
    let (operator, count) = (requirement.operator().get(), requirement.values().len());
    if count != 1 {
        check.missing(
            requirement.values(),
            format_args!("the operator {operator} needs exactly one value here, not {count}"),
        );
    }
}

/// Whether some expression has a value that no label can have.
pub(crate) fn has_invalid_value(selector: At<NodeSelector>) -> bool {
    let expressions =
        selector.node_selector_terms().iter().flat_map(At::<NodeSelectorTerm>::match_expressions);
    expressions
        .flat_map(|item| item.values().values())
        .any(|value| names::label_value(value).is_err())
}

/// Warns of deprecated labels.
pub(crate) fn warn_of_term(term: At<NodeSelectorTerm>, check: &mut Check) {
    for expression in term.match_expressions() {
        warn_of_label(*expression.key(), expression.key().get(), check);
    }
}

/// Warns at `at` if `label` is a deprecated label of nodes.
pub(crate) fn warn_of_label<'c>(
    at: Cursor,
    label: &str,
    check: &'c mut Check,
) -> crate::diagnostic::Found<'c> {
    match DEPRECATED_LABELS.iter().find(|(name, ..)| *name == label) {
        Some((_, releases, way_out)) if check.release_in(*releases) => check.warn(
            Code::DEPRECATED_NODE_LABEL,
            at,
            format_args!("the label {} is deprecated; {way_out}", quoted(label)),
        ),
        _ => check.group(|_| {}),
    }
}
