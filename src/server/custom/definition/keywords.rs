//! The keywords of OpenAPI that a definition may use, and where.

use std::collections::BTreeSet;

use api::apiextensions_v1::CustomResourceDefinition;

use super::lists;
use super::rules::{Judge, Place};
use super::subschemas::{Props, for_each, given, junctors, single};
use super::validation::Leniency;
use crate::cel::schema::Schema;
use crate::cel::text::formats::Format;
use crate::model::document::Raw;
use crate::server::custom::resource::scalars::KNOWS_NUMBER_FORMATS;
use crate::server::rules::prelude::*;

pub(super) const TYPES: &[&str] = &["object", "array", "string", "integer", "number", "boolean"];
const WARNS_OF_FORMATS: Releases = Releases::since(34);

pub(super) fn root(root: Props, has_status: bool, check: &mut Check) {
    // In the server's order, since it reports only the first of these and a wrong type.
    const BEFORE_TYPE: &str = "id $schema $ref";
    const AFTER_TYPE: &str = "nullable default enum maxProperties minProperties allOf oneOf anyOf not additionalProperties patternProperties \
        dependencies additionalItems definitions x-kubernetes-embedded-resource x-kubernetes-int-or-string \
        x-kubernetes-list-map-keys x-kubernetes-list-type x-kubernetes-map-type";
    check
        .unset_because(root.nullable(), "the root cannot be null")
        .coded(Code::DEFINITION_INVALID_SCHEMA);
    let first = |keywords| {
        given(root, keywords)
            .find(|part| part.is_set() || matches!(part.raw(), Raw::Map | Raw::List))
    };
    let has_wrong_type = root.type_().opt().is_some_and(|name| name != "object");
    match first(BEFORE_TYPE).or_else(|| first(AFTER_TYPE).filter(|_| !has_wrong_type)) {
        _ if !has_status => {}
        Some(part) => {
            let message = format_args!(
                "cannot have {} at the root, since there is a status subresource",
                part.entry_key()
            );
            check.invalid(Code::DEFINITION_INVALID_SCHEMA, part, message).reported_at(root);
        }
        None => drop(check.optional_one_of(root.type_(), &["object"]).with_reason(Reason::Invalid)),
    }
}

/// Required or Invalid, unless the schema has the type that `keyword` is for.
pub(super) fn needs_type(schema: Props, wanted: &str, keyword: &str, check: &mut Check) {
    let reason = if schema.type_().is_set() { Reason::Invalid } else { Reason::Required };
    if schema.type_() != wanted {
        check.refuse(
            Code::DEFINITION_INVALID_SCHEMA,
            schema.type_(),
            reason,
            format_args!("must be {} to go with {keyword}", quoted(wanted)),
        );
    }
}

/// What the schemas around one allow it.
#[derive(Clone, Copy)]
struct Surroundings {
    in_metadata: bool,
    allows_defaults: bool,
    place: Place,
}

pub(super) struct Walk<'w, 'a, 'c> {
    pub leniency: &'w Leniency<'a>,
    pub rules: &'w mut Judge<'a>,
    pub check: &'w mut Check<'c>,
}

impl Walk<'_, '_, '_> {
    pub fn root(&mut self, root: Props, schema: &Schema) {
        let around = Surroundings { in_metadata: false, allows_defaults: true, place: Place::ROOT };
        self.visit(root, Some(schema), around, true);
    }

    /// `schema` is None inside a junctor. False if there is a fault here or below, other than in CEL.
    fn visit(
        &mut self,
        source: Props,
        schema: Option<&Schema>,
        around: Surroundings,
        is_root: bool,
    ) -> bool {
        let leniency = self.leniency;
        let mut is_sound =
            self.check.group(|check| own_keywords(source, around, leniency, check)).passed();
        let is_resource = is_root || source.x_kubernetes_embedded_resource().get();
        let within = Surroundings { place: around.place.within(source), ..around };
        for field in source.properties() {
            let is_metadata =
                is_resource && matches!(field.entry_key(), "apiVersion" | "kind" | "metadata");
            let inner = Surroundings {
                in_metadata: around.in_metadata || is_metadata,
                allows_defaults: around.allows_defaults && !(is_root && is_metadata),
                ..within
            };
            is_sound &= self.visit(
                field,
                schema.and_then(|own| own.property(field.entry_key())),
                inner,
                false,
            );
        }
        if let Some(values) = single(source.additional_properties()) {
            let inner = Surroundings {
                allows_defaults: around.allows_defaults && !around.in_metadata,
                ..within
            };
            is_sound &= self.visit(values, schema.and_then(Schema::values), inner, false);
        }
        if let Some(items) = single(source.items()) {
            is_sound &=
                self.visit(items, schema.and_then(|own| own.items.as_deref()), within, false);
        }
        for nested in junctors(source).chain(source.definitions()) {
            is_sound &= self.visit(nested, None, around, false);
        }

        is_sound &= self.check.group(|check| super::rules::validate_fields(source, check)).passed();
        if let Some(schema) = schema.filter(|own| is_sound && !own.rules.is_empty()) {
            self.rules.compile(source, schema, around.place, self.check);
        }
        is_sound
    }
}

fn own_keywords(schema: Props, around: Surroundings, leniency: &Leniency, check: &mut Check) {
    if !leniency.has_unknown_types {
        check.optional_one_of(schema.type_(), TYPES);
    }
    for part in schema.children() {
        let why = match (part.entry_key(), part.raw()) {
            ("dependencies", _) => "is not supported; write a rule in x-kubernetes-validations",
            _ if !part.is_set() => continue,
            ("$ref" | "definitions", _) => {
                "is not supported; write the schema out where it is used"
            }
            ("id" | "additionalItems" | "patternProperties", _) => "is not supported; remove it",
            ("type", Raw::Text("null")) => "cannot be \"null\"; use nullable: true",
            ("items", Raw::List) if part.item_count() > 0 => "must be one schema, not a list",
            ("uniqueItems", _) => "cannot be true; use x-kubernetes-list-type: set",
            ("default", _) if !around.allows_defaults => {
                "cannot be set in this part of apiVersion, kind or metadata"
            }
            ("x-kubernetes-embedded-resource", _) if around.in_metadata => {
                "cannot be used inside apiVersion, kind or metadata"
            }
            ("additionalProperties", raw)
                if raw != Raw::Bool(true) && schema.properties().is_set() =>
            {
                "cannot be used together with properties; unknown fields are refused or dropped anyway"
            }
            _ => continue,
        };
        check.forbidden(Code::DEFINITION_INVALID_SCHEMA, part, why);
    }
    let keeps_unknown = schema.x_kubernetes_preserve_unknown_fields();
    if keeps_unknown.opt() == Some(false) {
        check.invalid(Code::DEFINITION_INVALID_SCHEMA, keeps_unknown, "must be true, or left out");
    }
    if let Some(map_type) = schema.x_kubernetes_map_type().if_set() {
        needs_type(schema, "object", "x-kubernetes-map-type", check);
        check.one_of(map_type, &["granular", "atomic"]);
    }
    lists::validate(schema, leniency, check);
}

pub(super) fn warn_of_formats(
    definition: At<CustomResourceDefinition>,
    old: Option<At<CustomResourceDefinition>>,
    check: &mut Check,
) {
    if !check.release_in(WARNS_OF_FORMATS) {
        return;
    }
    let mut known: BTreeSet<&str> = old
        .into_iter()
        .flat_map(|old| ignored_formats(old, check))
        .map(|format| format.get())
        .collect();
    for format in ignored_formats(definition, check) {
        if known.insert(format.get()) {
            check.warn(
                Code::DEFINITION_UNKNOWN_FORMAT,
                format,
                format_args!(
                    "the server does not know the format {} for this type, and ignores it",
                    quoted(format.get())
                ),
            );
        }
    }
}

fn ignored_formats<'a>(
    definition: At<'a, CustomResourceDefinition>,
    check: &Check,
) -> Vec<At<'a, Str>> {
    let (mut ignored, looks_at_all) = (Vec::new(), check.release_in(KNOWS_NUMBER_FORMATS));
    for version in definition.spec().versions() {
        for_each(version.schema().open_apiv3_schema(), &mut |schema| {
            let Some(format) = schema.format().if_set() else { return };
            let is_known = match (schema.type_().get(), format.get()) {
                (own_type, _) if own_type != "string" && !looks_at_all => true,
                ("string" | "", name) => Format::enforced(name, check).is_some(),
                pair => {
                    matches!(pair, ("integer", "int32" | "int64") | ("number", "float" | "double"))
                }
            };
            ignored.extend((!is_known).then_some(format));
        });
    }
    ignored
}
