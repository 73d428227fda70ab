//! The entries of `x-kubernetes-validations` in a definition.

use std::collections::BTreeSet;

use api::apiextensions_v1::ValidationRule;

use super::structural::first_unreadable;
use super::subschemas::Props;
use crate::cel::rule::follow;
use crate::cel::schema::Schema;
use crate::server::rules::prelude::*;

const REASONS: &[&str] =
    &["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];

/// Everything but the CEL.
pub(super) fn validate_fields(source: Props, check: &mut Check) {
    let rules = source.x_kubernetes_validations();
    let has_paths = rules.iter().any(|rule| rule.field_path().is_set());
    let schema =
        (has_paths && first_unreadable(source).is_none()).then(|| Schema::read(*source, false));
    for rule in rules {
        wording(rule, check);
        if rule.message_expression().is_set() && rule.message_expression().get().trim().is_empty() {
            check.missing(
                rule.message_expression(),
                "has only spaces; write an expression, or leave it out",
            );
        }
        check.optional_one_of(rule.reason(), REASONS);
        let path = rule.field_path();
        if path.get().contains(['\n', '\r']) || path.is_set() && path.get().trim().is_empty() {
            check.invalid(Code::FIELD_MALFORMED, path, "must be a path on one line, such as .name");
        } else if let Some(flaw) =
            schema.as_ref().and_then(|schema| follow(path.get(), schema).err())
        {
            check.invalid(Code::FIELD_MALFORMED, path, flaw);
        }
    }
}

fn wording(rule: At<ValidationRule>, check: &mut Check) {
    let (source, message) = (rule.rule().get().trim(), rule.message().get().trim());
    if source.is_empty() {
        check.missing(rule.rule(), "must be set, to a CEL expression");
    } else if rule.message().is_set() && message.is_empty() || message.contains(['\n', '\r']) {
        check.invalid(Code::FIELD_MALFORMED, rule.message(), "must be one line of text");
    } else if source.contains(['\n', '\r']) {
        check.required_because(rule.message(), "a rule of several lines needs a message");
    }
}

/// Where in a resource the values of a schema stand.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// Below a list that is not of type map, a value has no old value.
    pub has_old_value: bool,
    /// How many there can be. None if a list or a map on the way has no limit.
    pub most_values: Option<u64>,
}

impl Place {
    pub const ROOT: Self = Self { has_old_value: true, most_values: Some(1) };

    /// The place of the fields, values or items of `holder`, which is here.
    pub fn within(self, holder: Props) -> Self {
        let most = match holder.type_().get() {
            "array" => holder.max_items().opt(),
            "object" if holder.additional_properties().is_set() => holder.max_properties().opt(),
            _ => Some(1),
        };
        let is_matched = match holder.type_().get() {
            "array" => holder.x_kubernetes_list_type() == "map",
            _ => holder
                .x_kubernetes_map_type()
                .opt()
                .is_none_or(|merging| matches!(merging, "granular" | "atomic")),
        };
        Self {
            has_old_value: self.has_old_value && is_matched,
            most_values: self
                .most_values
                .zip(most)
                .map(|(outer, own)| outer.saturating_mul(own.max(0) as u64)),
        }
    }
}

/// Compiles the rules of one version's schema, and adds up their cost.
#[cfg_attr(not(feature = "crds"), expect(dead_code, reason = "that build compiles nothing"))]
pub(super) struct Judge<'a> {
    /// The server compiles nothing in a schema that is not structural or has a bad default.
    pub is_sound: bool,
    pub is_unchanged: bool,
    pub stored: &'a BTreeSet<&'a str>,
    /// With the path of the expression.
    pub costs: Vec<(u64, String)>,
}

impl<'a> Judge<'a> {
    pub fn new(is_sound: bool, is_unchanged: bool, stored: &'a BTreeSet<&'a str>) -> Self {
        Self { is_sound, is_unchanged, stored, costs: Vec::new() }
    }

    pub fn total_cost(mut self, root: Props, check: &mut Check) {
        const LIMIT: u64 = 100_000_000;
        const MOST_NAMED: usize = 4;
        if self.costs.iter().map(|(cost, _)| *cost).fold(0, u64::saturating_add) <= LIMIT {
            return;
        }
        self.costs.sort_by_key(|(cost, _)| std::cmp::Reverse(*cost));
        for (_, path) in self.costs.iter().take(MOST_NAMED).filter(|(cost, _)| *cost >= LIMIT / 100)
        {
            check
                .forbidden(
                    Code::CEL_TOO_COSTLY,
                    root,
                    "is among the most costly rules of the schema",
                )
                .reported_as(path);
        }
        check.forbidden(
            Code::CEL_TOO_COSTLY,
            root,
            format_args!("its rules together could cost more than the limit of {LIMIT}; {CHEAPER}"),
        );
    }
}

pub(super) const CHEAPER: &str =
    "give the lists, maps and strings that rules read a maxItems, maxProperties or maxLength";

#[cfg(not(feature = "crds"))]
impl Judge<'_> {
    pub fn compile(&mut self, source: Props, _: &Schema, _: Place, check: &mut Check) {
        for rule in source.x_kubernetes_validations() {
            crate::server::expression::leave_unchecked(*rule.rule(), check);
        }
    }
}
