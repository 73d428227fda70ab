//! Compiles the CEL of a definition's rules, and weighs it.

use api::apiextensions_v1::ValidationRule;

use super::rules::{CHEAPER, Judge, Place};
use super::subschemas::Props;
use crate::cel::Age;
use crate::cel::language::dialect::Dialect;
use crate::cel::language::types::Type;
use crate::cel::language::{Problem, check_in_rule, cost};
use crate::cel::rule::Rule;
use crate::cel::schema::Schema;
use crate::server::expression::report;
use crate::server::rules::prelude::*;

const COST_LIMIT: u64 = 10_000_000;

impl Judge<'_> {
    pub fn compile(&mut self, source: Props, schema: &Schema, place: Place, check: &mut Check) {
        let entries = source.x_kubernetes_validations();
        if self.is_sound && Type::of_schema(schema).is_none() {
            check.refuse(
                Code::CEL_INVALID,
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
        let (stored, release) = (self.stored, check.cluster.release);
        let compile = |expression: At<Str>, wanted, check: &mut Check| {
            let age = if stored.contains(expression.get()) { Age::Stored } else { Age::New };
            let checked =
                check_in_rule(expression.get(), wanted, rule, schema, Dialect::of(age, check));
            checked
                .map(|checked| {
                    (
                        checked.uses_old_self,
                        cost::estimate(expression.get(), &checked, schema, release),
                    )
                })
                .inspect_err(|problem| report(expression, problem, check))
        };
        let compiled = compile(entry.rule(), Type::Bool, check);
        match compiled {
            Ok((true, _)) if !place.has_old_value => {
                check.invalid(Code::CEL_INVALID, entry.rule(), "uses oldSelf inside a list, whose items have an old value only with x-kubernetes-list-type: map");
            }
            Ok((false, _)) | Err(Problem::Wrong(_)) if entry.optional_old_self().is_set() => {
                check.invalid(
                    Code::CEL_INVALID,
                    entry.optional_old_self(),
                    "is only for a valid rule that uses oldSelf",
                );
            }
            _ => {}
        }
        let Ok((_, cost)) = compiled else { return };
        let values = place.most_values.unwrap_or_else(|| cost::most_in_a_request(schema));
        self.weigh(entry.rule(), cost.saturating_mul(values), check);
        if let Some(message) = entry.message_expression().if_set()
            && let Ok((_, cost)) = compile(message, Type::String, check)
        {
            self.weigh(message, cost, check);
        }
    }

    fn weigh(&mut self, expression: At<Str>, cost: u64, check: &mut Check) {
        if cost > COST_LIMIT && !self.is_unchanged {
            check.forbidden(
                Code::CEL_TOO_COSTLY,
                expression,
                cost::explain(cost, COST_LIMIT, CHEAPER),
            );
        }
        self.costs.push((cost, expression.location().to_string()));
    }
}
