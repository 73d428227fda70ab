//! The schemas within a schema. `items` and `additionalProperties` may also be a list or a boolean,
//! so the schema table leaves them undecoded.

use api::apiextensions_v1::JSONSchemaProps;

use crate::model::cluster::FieldValidation;
use crate::model::document::Raw;
use crate::model::view::Struct;
use crate::server::decode;
use crate::server::rules::prelude::*;

pub(super) type Props<'a> = At<'a, JSONSchemaProps>;

/// Below these keywords the server drops unknown fields, whatever `fieldValidation` says.
pub(super) fn decode(root: Props, check: &mut Check) {
    let mut lenient = check.cluster.clone();
    lenient.field_validation = FieldValidation::Ignore;
    let mut inner = Check::new(&lenient);
    for_each(root, &mut |schema| {
        for part in schema.children().filter(|part| {
            matches!(part.entry_key(), "items" | "additionalProperties" | "additionalItems")
        }) {
            match (part.entry_key(), part.raw()) {
                (_, Raw::Map) => {
                    decode::decode(part, <JSONSchemaProps as Struct>::TYPE, &mut inner)
                }
                ("items", _) | (_, Raw::Bool(_)) => {}
                _ => decode::mismatch(part, "true, false or a schema", &mut inner),
            }
        }
    });
    check.errors.append(&mut inner.errors);
    check.dropped.append(&mut inner.dropped);
}

/// The keyword's value, if that is one schema.
pub(super) fn single<'a>(keyword: impl Into<Cursor<'a>>) -> Option<Props<'a>> {
    Some(At::of(keyword.into())).filter(|schema| schema.raw() == Raw::Map)
}

/// The keywords that the schema has, without the unset nodes that a typed accessor would add.
pub(super) fn given<'a>(schema: Props<'a>, keywords: &str) -> impl Iterator<Item = Cursor<'a>> {
    schema
        .children()
        .filter(move |part| keywords.split(' ').any(|keyword| keyword == part.entry_key()))
}

/// The schemas of `allOf`, `anyOf`, `oneOf` and `not`.
pub(super) fn junctors(schema: Props) -> impl Iterator<Item = Props> {
    given(schema, "allOf anyOf oneOf")
        .flat_map(Cursor::children)
        .chain(given(schema, "not"))
        .map(At::of)
}

/// The schemas of the fields, values and items.
pub(super) fn parts(schema: Props) -> impl Iterator<Item = Props> {
    let fields = given(schema, "properties").flat_map(Cursor::children);
    fields.chain(given(schema, "additionalProperties items")).filter_map(single)
}

/// Visits the schema and all within it, parents first.
pub(super) fn for_each<'a>(schema: Props<'a>, visit: &mut dyn FnMut(Props<'a>)) {
    visit(schema);
    parts(schema).chain(junctors(schema)).for_each(|inner| for_each(inner, visit));
}
