//! A default must be a valid value of its field, just as it is written.

use super::subschemas::{Props, single};
use crate::cel::schema::Schema;
use crate::model::cluster::FieldValidation;
use crate::model::document::{Document, Raw};
use crate::model::work;
use crate::server::custom::resource::site::Site;
use crate::server::custom::resource::{decode, extensions, openapi, rules};
use crate::server::rules::prelude::*;

/// The `work` of one default.
const VALIDATING: usize = 5000;

/// From a resource to a field in its `apiVersion`, `kind` or `metadata`. None stands for an item.
type Route<'a> = Vec<Option<&'a str>>;

pub(super) fn validate(root: Props, schema: &Schema, check: &mut Check) {
    visit(root, schema, &Route::new(), check);
}

/// The server does not look at defaults below `additionalProperties`.
fn visit<'a>(source: Props<'a>, schema: &Schema, route: &[Option<&'a str>], check: &mut Check) {
    let route = if schema.is_resource { &[] } else { route };
    if let Some(default) = source.child("default").filter(|_| work::afford(1, VALIDATING)) {
        validate_value(default, schema, route, check);
    }
    let onwards = |step: Option<&'a str>| match schema.is_resource {
        true => Route::from_iter(step.filter(|name| decode::is_identity(name)).map(Some)),
        false if route.is_empty() => Route::new(),
        false => [route, &[step]].concat(),
    };
    if let Some((items, own)) = single(source.items()).zip(schema.items.as_deref()) {
        visit(items, own, &onwards(None), check);
    }
    for field in source.properties() {
        let name = field.entry_key();
        schema.property(name).inspect(|own| visit(field, own, &onwards(Some(name)), check));
    }
}

/// Each step runs only if those before it found nothing.
fn validate_value(default: Cursor, schema: &Schema, route: &[Option<&str>], check: &mut Check) {
    let (fresh, unchanged) =
        (Site::root(default, schema, None), Site::root(default, schema, Some(default)));
    let metadata = if route.is_empty() {
        unknown_fields(default, schema, check);
        check.group(|check| embedded_resources(&fresh, check))
    } else {
        check.group(|check| part_of_metadata(default, route, check))
    };
    if metadata.failed() {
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
    decode::prune_default(default, schema, &mut inner);
    if let Some(first) = inner.errors.first() {
        check.invalid(
            Code::DEFINITION_INVALID_SCHEMA,
            default,
            format_args!("{}: {}", first.field, first.message),
        );
    }
}

fn embedded_resources(default: &Site, check: &mut Check) {
    let start = check.errors.len();
    default.walk(|_| true, &mut |site, schema| {
        if schema.is_resource && check.errors.len() == start {
            check.group(|check| decode_identity(site.value, check)).moved(site.value, site.path());
        }
    });
    if check.errors.len() == start {
        extensions::embedded_resources(default, check);
    }
}

/// Unknown fields of metadata are let pass. Reports the first value of a wrong type.
fn decode_identity(resource: Cursor, check: &mut Check) {
    let mut lenient = check.cluster.clone();
    lenient.field_validation = FieldValidation::Ignore;
    let mut inner = Check::new(&lenient);
    for entry in resource.children().filter(|entry| decode::is_identity(entry.entry_key())) {
        decode::identity(entry, &mut inner);
        if let Some(first) = inner.errors.first() {
            check.invalid(
                Code::DEFINITION_INVALID_SCHEMA,
                entry,
                format_args!("{}: {}", first.field, first.message),
            );
            return;
        }
    }
}

/// Judges the default in a resource that has nothing else.
fn part_of_metadata(default: Cursor, route: &[Option<&str>], check: &mut Check) {
    let document = Document::new();
    let (resource, mut place) = (document.root(), document.root());
    for step in route {
        place.set_raw(if step.is_some() { Raw::Map } else { Raw::List });
        place = step.map_or_else(|| place.new_item(), |key| place.new_entry(key));
    }
    place.copy_from(default);
    for key in ["apiVersion", "kind"].into_iter().filter(|key| resource.child(key).is_none()) {
        resource.new_entry(key).set_raw(Raw::Text("any"));
    }
    let mut inner = Check::new(check.cluster);
    decode_identity(resource, &mut inner);
    if !inner.has_errors() {
        extensions::embedded_resource(resource, &mut inner);
    }
    if let Some(first) = inner.errors.first() {
        check.invalid(
            Code::DEFINITION_INVALID_SCHEMA,
            default,
            format_args!("makes an invalid {}: {}", first.field, first.message),
        );
    }
}
