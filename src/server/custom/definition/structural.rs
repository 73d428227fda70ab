//! What makes a schema structural: every field has a type, and `allOf`, `anyOf`, `oneOf` and `not`
//! only constrain values.

use std::fmt::Display;

use super::subschemas::{Props, for_each, given, junctors, parts, single};
use crate::cel::schema::Schema;
use crate::cel::text::pattern;
use crate::model::document::Raw;
use crate::server::custom::resource::words::cut;
use crate::server::rules::prelude::*;

/// Before, `additionalProperties: false` was refused in a junctor too, and its schema was not read.
const READS_NESTED_VALUES: Releases = Releases::since(31);

/// The first keyword that keeps the server from reading the schema as a structural one.
pub(super) fn first_unreadable(root: Props) -> Option<Cursor> {
    let mut found = None;
    for_each(root, &mut |schema| {
        let is_unreadable = |part: &Cursor| match (part.entry_key(), part.raw()) {
            ("$ref", raw) => raw != Raw::Text(""),
            (
                "id" | "$schema" | "patternProperties" | "dependencies" | "additionalItems"
                | "definitions",
                _,
            ) => part.is_set(),
            ("items", Raw::List) => part.item_count() > 0,
            ("x-kubernetes-preserve-unknown-fields", raw) => raw == Raw::Bool(false),
            _ => false,
        };
        found = found.or_else(|| schema.children().find(is_unreadable));
    });
    found
}

pub(super) fn validate(root: Props, schema: &Schema, check: &mut Check) {
    if root.type_().is_set() {
        check.one_of(root.type_(), &["object"]).with_reason(Reason::Invalid);
    }
    check
        .unset_because(root.additional_properties(), "cannot be used at the root")
        .coded(Code::DEFINITION_INVALID_SCHEMA);
    identity_fields(root, check);
    if let Some(metadata) = root.properties().find("metadata") {
        root_metadata(metadata, check);
    }
    field(root, check);
    junctors(root).for_each(|nested| completeness(nested, Some(schema), &root.location(), check));
}

fn field(schema: Props, check: &mut Check) {
    let (own_type, keeps_unknown) = (schema.type_(), schema.x_kubernetes_preserve_unknown_fields());
    let (is_int_or_string, is_embedded) =
        (schema.x_kubernetes_int_or_string().get(), schema.x_kubernetes_embedded_resource());
    if is_embedded.get() {
        embedded_resource(schema, check);
    } else if !is_int_or_string && !keeps_unknown.get() {
        check.required_because(
            own_type,
            "every field needs a type, or x-kubernetes-preserve-unknown-fields: true",
        );
    }
    if own_type == "array" && single(schema.items()).is_none() {
        check
            .missing(schema.items(), "an array needs a schema for its items")
            .coded(Code::DEFINITION_INVALID_SCHEMA);
    }
    for flag in
        [keeps_unknown, is_embedded].into_iter().filter(|flag| is_int_or_string && flag.get())
    {
        check.invalid(
            Code::DEFINITION_INVALID_SCHEMA,
            flag,
            "cannot be true together with x-kubernetes-int-or-string",
        );
    }
    constraints(schema, true, true, check);
    parts(schema).for_each(|inner| field(inner, check));
}

fn embedded_resource(schema: Props, check: &mut Check) {
    super::keywords::needs_type(schema, "object", "x-kubernetes-embedded-resource", check);
    check
        .unset_because(schema.additional_properties(), "cannot be used in an embedded resource")
        .coded(Code::DEFINITION_INVALID_SCHEMA);
    if !schema.x_kubernetes_preserve_unknown_fields().get() {
        check.required_because(
            schema.properties(),
            "an embedded resource needs properties, or x-kubernetes-preserve-unknown-fields: true",
        );
    }
    identity_fields(schema, check);
}

/// Whether a keyword is left in the structural form of its schema.
fn says_something(keyword: &Cursor) -> bool {
    match keyword.entry_key() {
        "example" | "externalDocs" | "$ref" => false,
        "items" => keyword.raw() == Raw::Map,
        _ => keyword.is_set(),
    }
}

fn identity_fields(resource: Props, check: &mut Check) {
    for (name, wanted) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
        if let Some(field) = resource.properties().find(name) {
            check.one_of(field.type_(), &[wanted]).with_reason(Reason::Invalid);
        }
    }
}

fn root_metadata(metadata: Props, check: &mut Check) {
    let is_extra = |part: &Cursor| match part.entry_key() {
        "type" | "default" => false,
        "properties" => {
            part.children().any(|field| !matches!(field.entry_key(), "name" | "generateName"))
        }
        _ => says_something(part),
    };
    if let Some(extra) = metadata.children().find(is_extra) {
        let message =
            format_args!("may constrain only name and generateName; see its {}", extra.entry_key());
        check.forbidden(Code::DEFINITION_INVALID_SCHEMA, extra, message).reported_at(metadata);
    }
}

/// The pattern and the junctors. A field may spell out int-or-string in its `anyOf`, or in that
/// of the first part of its `allOf`.
fn constraints(schema: Props, is_field: bool, may_spell: bool, check: &mut Check) {
    for source in given(schema, "pattern") {
        pattern::validate(source, check);
    }
    for nested in junctors(schema) {
        match nested.parent().map(|holder| (holder.entry_key(), holder)) {
            Some(("anyOf", forms)) if may_spell && spells_int_or_string(forms) => {}
            Some(("allOf", _)) => {
                nested_schema(nested, is_field && nested.list_index() == Some(0), check)
            }
            _ => nested_schema(nested, false, check),
        }
    }
}

/// `[{type: integer}, {type: string}]`, and nothing more.
fn spells_int_or_string<'a>(forms: Cursor<'a>) -> bool {
    let only_type = |form: Cursor<'a>| {
        let mut keywords = form.children().filter(says_something);
        keywords
            .next()
            .filter(|part| part.entry_key() == "type" && keywords.next().is_none())
            .map_or("", Cursor::text)
    };
    forms.children().map(only_type).eq(["integer", "string"])
}

fn nested_schema(schema: Props, may_spell_int_or_string: bool, check: &mut Check) {
    const FORBIDDEN: &str = "type title description default nullable additionalProperties x-kubernetes-preserve-unknown-fields \
        x-kubernetes-embedded-resource x-kubernetes-int-or-string x-kubernetes-list-map-keys x-kubernetes-list-type \
        x-kubernetes-map-type x-kubernetes-validations";
    const WHY: &str =
        "cannot be used inside allOf, anyOf, oneOf or not; set it on the field's own schema";
    for part in given(schema, FORBIDDEN) {
        let says_nothing = part.entry_key() == "additionalProperties"
            && part.raw() == Raw::Bool(false)
            && check.release_in(READS_NESTED_VALUES);
        if !says_nothing {
            check.unset_because(part, WHY).coded(Code::DEFINITION_INVALID_SCHEMA);
        }
    }
    if let Some(metadata) = schema.properties().find("metadata") {
        check.forbidden(Code::DEFINITION_INVALID_SCHEMA, metadata, WHY);
    }
    constraints(schema, false, may_spell_int_or_string, check);
    for inner in schema.properties().iter().chain(single(schema.items())) {
        nested_schema(inner, false, check);
    }
}

/// What a junctor of the root mentions must also be outside it. `place` is where that would be.
fn completeness(nested: Props, outside: Option<&Schema>, place: &dyn Display, check: &mut Check) {
    let Some(outside) = outside else {
        check
            .missing(
                nested,
                format_args!("must be in the schema, since {} mentions it", nested.location()),
            )
            .coded(Code::DEFINITION_INVALID_SCHEMA)
            .reported_as(place);
        return;
    };
    junctors(nested).for_each(|inner| completeness(inner, Some(outside), place, check));
    if let Some(items) = single(nested.items()) {
        completeness(items, outside.items.as_deref(), &format_args!("{place}.items"), check);
    }
    for field in nested.properties() {
        let name = field.entry_key();
        let place = format_args!("{place}.properties[{}]", cut(name));
        completeness(field, outside.property(name), &place, check);
    }
}
