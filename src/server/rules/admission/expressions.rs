//! The parts of webhooks and policies that hold CEL.

use std::collections::BTreeSet;

use api::admissionregistration_v1::{
    AuditAnnotation, MatchCondition, Mutation, Validation, Variable,
};

use crate::cel::Age;
use crate::server::expression::{Scope, Wanted};
use crate::server::rules::prelude::*;

const MOST_CONDITIONS: usize = 64;
const MOST_AUDIT_ANNOTATIONS: usize = 20;
const LONGEST_AUDIT_EXPRESSION: usize = 5 * 1024;
const RESERVED_WORDS: &str = "as break const continue else false for function if import in let \
                              loop namespace null package return true var void while";

/// What an object's expressions may refer to, and which of them the old object has.
pub(super) struct Expressions<'a> {
    scope: Scope,
    stored: BTreeSet<&'a str>,
}

impl<'a> Expressions<'a> {
    pub fn new(old: Option<Cursor<'a>>, has_params: bool) -> Self {
        let mut stored = BTreeSet::new();
        if let Some(old) = old {
            old.visit_descendants(&mut |node| {
                if matches!(
                    node.entry_key(),
                    "expression" | "messageExpression" | "valueExpression"
                ) {
                    stored.insert(node.text());
                }
            });
        }
        Self { scope: Scope::admission().with_params(has_params), stored }
    }

    fn age(&self, expression: At<Str>) -> Age {
        if self.stored.contains(expression.get()) { Age::Stored } else { Age::New }
    }

    fn compile(&self, expression: At<Str>, wanted: Wanted, check: &mut Check) {
        if is_given(expression, check) {
            self.scope.check(expression, wanted, self.age(expression), check);
        }
    }

    /// These cannot use variables, so they are checked before `define`.
    pub fn match_conditions(&self, conditions: At<List<MatchCondition>>, check: &mut Check) {
        check.max_items(conditions, MOST_CONDITIONS);
        let mut names = Seen::default();
        for condition in conditions {
            check.required_format(condition.name(), names::qualified_name);
            if condition.name().is_set() {
                check.unique(condition.name(), &mut names);
            }
            self.compile(condition.expression(), Wanted::Bool, check);
        }
    }

    pub fn define(&mut self, variables: At<List<Variable>>, check: &mut Check) {
        self.scope = self.scope.clone().with_variables();
        for variable in variables {
            let (name, expression) = (variable.name(), variable.expression());
            if is_blank(name) {
                check.missing(name, "a variable needs a name");
            } else {
                check.format(name, identifier);
            }
            if is_given(expression, check) {
                self.scope.define(name.get(), expression, self.age(expression), check);
            }
        }
    }

    pub fn validations(&self, validations: At<List<Validation>>, check: &mut Check) {
        let for_messages = self.scope.without_authorizer();
        for validation in validations {
            self.validation(validation, &for_messages, check);
        }
    }

    fn validation(&self, validation: At<Validation>, for_messages: &Scope, check: &mut Check) {
        const REASONS: &[&str] = &["Invalid", "Forbidden", "RequestEntityTooLarge"];
        let (message, computed) = (validation.message(), validation.message_expression());
        self.compile(validation.expression(), Wanted::Bool, check);
        for text in [message, computed].into_iter().filter(|&text| text.is_set() && is_blank(text))
        {
            check.invalid(
                Code::FIELD_MALFORMED,
                text,
                "has only white space; fill it in or remove it",
            );
        }
        if !is_blank(computed) {
            for_messages.check(computed, Wanted::Text, self.age(computed), check);
        }
        if message.get().trim().contains(['\n', '\r']) {
            check.invalid(Code::FIELD_MALFORMED, message, "has a line break; write it on one line");
        }
        check.optional_one_of(validation.reason(), REASONS);
    }

    pub fn audit_annotations(
        &self,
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
            if let Err(flaw) = names::max_length(value.get().trim(), LONGEST_AUDIT_EXPRESSION) {
                check.missing(value, flaw);
            } else {
                self.compile(value, Wanted::TextOrNull, check);
            }
        }
    }

    pub fn mutation(&self, mutation: At<Mutation>, check: &mut Check) {
        let kind = mutation.patch_type();
        check.required_one_of(kind, &["ApplyConfiguration", "JSONPatch"]);
        let (kind, apply, json) =
            (kind.get(), mutation.apply_configuration(), mutation.json_patch());
        let (patch, other, wanted) = match kind {
            "ApplyConfiguration" => (apply, *json, Wanted::ApplyConfiguration),
            "JSONPatch" => (json.cast(), *apply, Wanted::JsonPatch),
            _ => return,
        };
        if patch.is_set() {
            self.compile(patch.expression(), wanted, check);
        } else {
            check.missing(patch, format_args!("must be set when patchType is {kind}"));
        }
        if other.is_set() {
            check.invalid(
                Code::FIELD_CONFLICT,
                other,
                format_args!("cannot be set when patchType is {kind}"),
            );
        }
    }
}

fn is_blank(text: At<Str>) -> bool {
    text.get().trim().is_empty()
}

/// Required, unless there is an expression.
fn is_given(expression: At<Str>, check: &mut Check) -> bool {
    if is_blank(expression) {
        check.missing(expression, "must be set to a CEL expression");
    }
    !is_blank(expression)
}

fn identifier(name: &str) -> Result<(), String> {
    names::identifier(name)?;
    if RESERVED_WORDS.split(' ').any(|word| word == name) {
        return Err("is a reserved word in CEL; choose another name".into());
    }
    Ok(())
}
