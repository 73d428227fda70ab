//! The parts of webhooks and policies that hold CEL.

use api::admissionregistration_v1::{
    AuditAnnotation, MatchCondition, Mutation, Validation, Variable,
};

use crate::rules::prelude::*;

const MOST_CONDITIONS: usize = 64;
const MOST_AUDIT_ANNOTATIONS: usize = 20;
const LONGEST_AUDIT_EXPRESSION: usize = 5 * 1024;
const RESERVED_WORDS: &str = "as break const continue else false for function if import in let \
                              loop namespace null package return true var void while";

fn is_blank(text: At<Str>) -> bool {
    text.get().trim().is_empty()
}

/// Returns whether there is an expression.
fn required_expression(expression: At<Str>, check: &mut Check) -> bool {
    if is_blank(expression) {
        check.missing(expression, "must be set to a CEL expression");
    }
    !is_blank(expression)
}

fn not_only_spaces(text: At<Str>, check: &mut Check) {
    if text.is_set() && is_blank(text) {
        check.invalid(text, "has only white space; fill it in or remove it");
    }
}

pub(super) fn match_conditions(
    conditions: At<List<MatchCondition>>,
    _has_params: bool,
    check: &mut Check,
) {
    check.max_items(conditions, MOST_CONDITIONS);
    let mut names = Seen::default();
    for condition in conditions {
        check.required_format(condition.name(), names::qualified_name);
        if condition.name().is_set() {
            check.unique(condition.name(), &mut names);
        }
        required_expression(condition.expression(), check);
    }
}

pub(super) fn variables(variables: At<List<Variable>>, check: &mut Check) {
    for variable in variables {
        if is_blank(variable.name()) {
            check.missing(variable.name(), "a variable needs a name");
        } else {
            check.format(variable.name(), identifier);
        }
        required_expression(variable.expression(), check);
    }
}

fn identifier(name: &str) -> Result<(), String> {
    let allowed = |character: char| character.is_ascii_alphanumeric() || character == '_';
    names::only(name, allowed, "letters, digits and '_'")?;
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        return Err("starts with a digit; it must start with a letter or '_'".into());
    }
    if RESERVED_WORDS.split(' ').any(|word| word == name) {
        return Err("is a reserved word in CEL; choose another name".into());
    }
    Ok(())
}

pub(super) fn validation(validation: At<Validation>, check: &mut Check) {
    required_expression(validation.expression(), check);
    not_only_spaces(validation.message_expression(), check);
    not_only_spaces(validation.message(), check);
    if validation.message().get().trim().contains(['\n', '\r']) {
        check.invalid(validation.message(), "has a line break; write it on one line");
    }
    check.optional_one_of(validation.reason(), &["Invalid", "Forbidden", "RequestEntityTooLarge"]);
}

pub(super) fn audit_annotations(
    annotations: At<List<AuditAnnotation>>,
    policy_name: &str,
    check: &mut Check,
) {
    check.max_items(annotations, MOST_AUDIT_ANNOTATIONS).with_reason(Reason::Invalid);
    let mut keys = Seen::default();
    for annotation in annotations {
        let (key, value) = (annotation.key(), annotation.value_expression());
        // The audit log has the key behind the policy's name.
        check.text_format(*key, &format!("{policy_name}/{}", key.get()), names::qualified_name);
        check.unique(key, &mut keys);
        match names::max_length(value.get().trim(), LONGEST_AUDIT_EXPRESSION) {
            Ok(()) => {
                required_expression(value, check);
            }
            Err(flaw) => {
                check.missing(value, flaw);
            }
        }
    }
}

pub(super) fn mutation(mutation: At<Mutation>, check: &mut Check) {
    let kind = mutation.patch_type();
    if check.required_one_of(kind, &["ApplyConfiguration", "JSONPatch"]).failed() {
        return;
    }
    let (apply, json) = (mutation.apply_configuration(), mutation.json_patch().cast());
    let (patch, other) = if kind == "JSONPatch" { (json, apply) } else { (apply, json) };
    let kind = kind.get();
    if check.required_because(patch, format_args!("must be set when patchType is {kind}")).passed()
    {
        required_expression(patch.expression(), check);
    }
    check
        .unset_because(other, format_args!("cannot be set when patchType is {kind}"))
        .with_reason(Reason::Invalid);
}
