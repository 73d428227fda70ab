//! The order in which the server judges a schema. Its defaults are looked at only if it is
//! structural, and its rules compiled only if the defaults are valid too.

use std::collections::BTreeSet;

use api::apiextensions_v1::CustomResourceDefinitionVersion;

use super::subschemas::{self, Props};
use super::{defaults, keywords, lists, rules, structural};
use crate::cel::schema::Schema;
use crate::server::rules::prelude::*;

/// What may stay as it is, because the stored definition is like that.
#[derive(Default)]
pub(super) struct Leniency<'a> {
    pub lacks_schemas: bool,
    pub has_unknown_types: bool,
    pub has_loose_sets: bool,
    pub has_loose_keys: bool,
    pub expressions: BTreeSet<&'a str>,
}

impl<'a> Leniency<'a> {
    pub fn after(
        old: Option<At<'a, List<CustomResourceDefinitionVersion>>>,
        check: &Check,
    ) -> Self {
        let (mut leniency, mut unheard) = (Self::default(), Check::new(check.cluster));
        for root in old.into_iter().flatten().map(|version| version.schema().open_apiv3_schema()) {
            leniency.lacks_schemas |= !root.is_set();
            subschemas::for_each(root, &mut |schema| {
                leniency.has_unknown_types |=
                    unheard.optional_one_of(schema.type_(), keywords::TYPES).failed();
                leniency.has_loose_sets |=
                    unheard.group(|check| lists::set_items(schema, check)).failed();
                leniency.has_loose_keys |=
                    unheard.group(|check| lists::identifiable_items(schema, check)).failed();
                for rule in schema.x_kubernetes_validations() {
                    leniency
                        .expressions
                        .extend([rule.rule().get(), rule.message_expression().get()]);
                }
            });
        }
        leniency
    }
}

pub(super) fn validate(
    root: Props,
    has_status: bool,
    is_unchanged: bool,
    leniency: &Leniency,
    check: &mut Check,
) {
    let (start, schema) = (check.errors.len(), Schema::read(*root, false));
    keywords::root(root, has_status, check);
    let unreadable = structural::first_unreadable(root);
    let is_sound = unreadable.is_none()
        && check.group(|check| structural::validate(root, &schema, check)).passed()
        && check.group(|check| defaults::validate(root, &schema, check)).passed();
    let mut rules = rules::Judge::new(is_sound, is_unchanged, &leniency.expressions);
    keywords::Walk { leniency, rules: &mut rules, check }.root(root, &schema);
    rules.total_cost(root, check);
    if let Some(keyword) = unreadable.filter(|_| check.errors.len() == start) {
        check
            .invalid(
                Code::DEFINITION_INVALID_SCHEMA,
                keyword,
                format_args!("{} is not supported; remove it", keyword.location()),
            )
            .reported_at(root);
    }
}
