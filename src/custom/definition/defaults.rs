//! A default must be a valid value of its field, just as it is written.

use super::subschemas::{Props, single};
use crate::cluster::FieldValidation;
use crate::custom::resource::site::Site;
use crate::custom::resource::{decode, extensions, openapi, rules};
use crate::custom::schema::Schema;
use crate::rules::prelude::*;

pub(super) fn validate(root: Props, schema: &Schema, check: &mut Check) {
    visit(root, schema, false, check);
}

/// The server does not look at defaults below `additionalProperties`.
fn visit(source: Props, schema: &Schema, in_metadata: bool, check: &mut Check) {
    let in_metadata = in_metadata && !schema.is_resource;
    if let Some(default) = source.child("default") {
        validate_value(default, schema, in_metadata, check);
    }
    if let Some((items, own)) = single(source.items()).zip(schema.items.as_deref()) {
        visit(items, own, in_metadata, check);
    }
    for field in source.properties() {
        let name = field.entry_key();
        let is_metadata = schema.is_resource && matches!(name, "apiVersion" | "kind" | "metadata");
        schema.property(name).inspect(|own| visit(field, own, in_metadata || is_metadata, check));
    }
}

/// Each step runs only if those before it found nothing.
fn validate_value(default: Cursor, schema: &Schema, in_metadata: bool, check: &mut Check) {
    if !in_metadata {
        unknown_fields(default, schema, check);
    }
    let (fresh, unchanged) =
        (Site::root(default, schema, None), Site::root(default, schema, Some(default)));
    if check.group(|check| extensions::embedded_resources(&fresh, check)).failed() {
        return;
    }
    let start = check.errors.len();
    openapi::validate_default(&fresh, schema, check);
    for site in [unchanged, fresh] {
        if check.errors.len() == start {
            rules::validate_default(&site, check);
        }
    }
}

fn unknown_fields(default: Cursor, schema: &Schema, check: &mut Check) {
    let mut strict = check.cluster.clone();
    strict.field_validation = FieldValidation::Strict;
    let mut inner = Check::new(&strict);
    decode::prune(default, schema, &mut inner);
    if let Some(first) = inner.errors.first() {
        check.invalid(default, format_args!("{}: {}", first.field, first.message));
    }
}
