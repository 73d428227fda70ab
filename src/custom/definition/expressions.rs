//! Compiles the CEL of a definition's rules, and weighs it.

use api::apiextensions_v1::ValidationRule;

use super::rules::{CHEAPER, Judge, Place};
use super::subschemas::Props;
use crate::custom::cel::dialect::Dialect;
use crate::custom::cel::types::Type;
use crate::custom::cel::{Problem, check_in_rule, cost};
use crate::custom::expression::{Age, report};
use crate::custom::rule::Rule;
use crate::custom::schema::Schema;
use crate::rules::prelude::*;

const COST_LIMIT: u64 = 10_000_000;

impl Judge<'_> {
    pub fn compile(&mut self, source: Props, schema: &Schema, place: Place, check: &mut Check) {
        let entries = source.x_kubernetes_validations();
        if self.is_sound && Type::of_schema(schema).is_none() {
            check.refuse(
                entries,
                Reason::InternalError,
                "rules need a field with a type, whose items or values have one too",
            );
        } else if self.is_sound {
            for (entry, rule) in entries.iter().zip(&schema.rules) {
                self.compile_one(entry, rule, schema, place, check);
            }
        }
    }

    fn compile_one(
        &mut self,
        entry: At<ValidationRule>,
        rule: &Rule,
        schema: &Schema,
        place: Place,
        check: &mut Check,
    ) {
        let stored = self.stored;
        let compile = |expression: At<Str>, wanted, check: &mut Check| {
            let age = if stored.contains(expression.get()) { Age::Stored } else { Age::New };
            let checked =
                check_in_rule(expression.get(), wanted, rule, schema, Dialect::of(age, check));
            checked
                .map(|checked| checked.uses_old_self)
                .inspect_err(|problem| report(expression, problem, check))
        };
        let uses_old_self = compile(entry.rule(), Type::Bool, check);
        match uses_old_self {
            Ok(true) if !place.has_old_value => {
                check.invalid(entry.rule(), "uses oldSelf inside a list, whose items have an old value only with x-kubernetes-list-type: map");
            }
            Ok(false) | Err(Problem::Wrong(_)) if entry.optional_old_self().is_set() => {
                check.invalid(
                    entry.optional_old_self(),
                    "is only for a valid rule that uses oldSelf",
                );
            }
            _ => {}
        }
        if uses_old_self.is_err() {
            return;
        }
        let values = place.most_values.unwrap_or_else(|| cost::most_in_a_request(schema));
        self.weigh(entry.rule(), schema, values, check);
        let message = entry.message_expression();
        if message.is_set() && compile(message, Type::String, check).is_ok() {
            self.weigh(message, schema, 1, check);
        }
    }

    fn weigh(&mut self, expression: At<Str>, schema: &Schema, values: u64, check: &mut Check) {
        let cost = cost::least_estimate(expression.get(), schema).saturating_mul(values);
        if cost > COST_LIMIT && !self.is_unchanged {
            check.forbidden(
                expression,
                format_args!("could cost {cost}, and the limit is {COST_LIMIT}; {CHEAPER}"),
            );
        }
        self.costs.push((cost, expression.location().to_string()));
    }
}
