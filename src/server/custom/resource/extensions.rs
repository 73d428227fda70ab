//! What Kubernetes adds to OpenAPI: list types, embedded resources and the scale subresource.

use api::meta_v1::{ManagedFieldsEntry, ObjectMeta};

use super::site::{Site, fingerprint, json_fingerprint, key_fields};
use super::words::{cut, some_of};
use crate::cel::schema::ListType;
use crate::cel::text::is_printable;
use crate::model::document::Raw;
use crate::server::rules::prelude::*;

pub(super) fn lists(root: &Site, check: &mut Check) {
    root.walk(|it| it.has_unique_lists, &mut |site, schema| match &schema.list_type {
        _ if site.value.raw() != Raw::List => {}
        ListType::Atomic => {}
        ListType::Set => unique_items(site, &set_identity, "value", check),
        ListType::Map(keys) => keyed_items(site, keys, check),
    });
}

/// The server compares a scalar as it is, and anything else as JSON.
fn set_identity(value: Cursor) -> String {
    match value.raw() {
        Raw::List | Raw::Map => json_fingerprint(value),
        _ => fingerprint(value),
    }
}

fn keyed_items(list: &Site, keys: &[String], check: &mut Check) {
    let mut items = list.value.children();
    if let Some(odd) = items.find(|item| !matches!(item.raw(), Raw::Map | Raw::Null)) {
        check
            .invalid(Code::FIELD_WRONG_TYPE, odd, "must be a map of fields")
            .moved(list.value, list.path());
        return;
    }
    let print = if keys.len() == 1 { set_identity } else { json_fingerprint };
    let identity = |item: Cursor| {
        let fields = key_fields(item, keys).into_iter();
        fields.map(|field| format!("{:?}{}", field.entry_key(), print(field))).collect()
    };
    let names = some_of(&mut keys.iter().map(|key| cut(key).into()), "and");
    unique_items(list, &identity, &names, check);
}

/// Of three alike, the server reports only the second.
fn unique_items(list: &Site, identity: &dyn Fn(Cursor) -> String, what: &str, check: &mut Check) {
    let (mut seen, mut reported, mut path) = (Seen::default(), Seen::default(), None);
    for item in list.value.children() {
        if let Some(first) = seen.earlier(identity(item), item)
            && reported.earlier(first.list_index(), item).is_none()
        {
            check
                .duplicate(item, format_args!("has the same {what} as {}", first.location()))
                .moved(list.value, path.get_or_insert_with(|| list.path()));
        }
    }
}

pub(crate) fn embedded_resources(root: &Site, check: &mut Check) {
    root.walk(|it| it.has_resources, &mut |site, schema| {
        if schema.is_resource && site.value.parent().is_some() && site.value.raw() == Raw::Map {
            let found = check.group(|check| embedded_resource(site.value, check));
            if found.failed() {
                found.moved(site.value, site.path());
            }
        }
    });
}

pub(crate) fn embedded_resource(resource: Cursor, check: &mut Check) {
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| resource.entry_of(key));
    for part in [api_version, kind].into_iter().filter(|part| !part.is_present()) {
        check
            .missing(part, "must be set in an embedded resource")
            .reported_under(resource, part.entry_key());
    }
    let version = api_version.text();
    if api_version.is_present() && (version.is_empty() || version.matches('/').count() > 1) {
        check.invalid(
            Code::FIELD_MALFORMED,
            api_version,
            format_args!("{} is not an API version such as \"apps/v1\"", quoted(version)),
        );
    }
    if kind.is_present() {
        check.text_format(kind, kind.text(), kind_name);
    }
    if let Some(metadata) = resource.child("metadata").map(At::<ObjectMeta>::of) {
        let is_nameless = !metadata.name().is_set();
        metadata.name().default_to("unnamed");
        meta::validate(metadata, names::path_segment, check);
        if is_nameless {
            metadata.name().clear();
        }
        metadata.managed_fields().iter().for_each(|entry| manager(entry, check));
    }
}

/// Only an embedded resource keeps its `managedFields` as they are written.
fn manager(entry: At<ManagedFieldsEntry>, check: &mut Check) {
    check.one_of(entry.operation(), &["Apply", "Update"]).with_reason(Reason::Invalid);
    check.optional_one_of(entry.fields_type(), &["FieldsV1"]).with_reason(Reason::Invalid);
    for (name, most) in [(entry.manager(), 128), (entry.subresource(), 256)] {
        if name.get().len() > most {
            check.too_long(name, format_args!("is longer than the limit of {most} bytes"));
        }
    }
    if !is_printable(entry.manager().get()) {
        check.invalid(
            Code::FIELD_MALFORMED,
            entry.manager(),
            "has a character that cannot be printed",
        );
    }
}

/// A DNS label, but in any case.
pub(crate) fn kind_name(text: &str) -> Result<(), String> {
    let lowered = text.chars().filter_map(|letter| letter.to_lowercase().next());
    names::dns_1035_label(&lowered.collect::<String>())
}

/// The paths of the scale subresource, such as `.spec.replicas`.
pub(crate) struct Scale {
    pub spec_replicas: String,
    pub status_replicas: String,
    pub label_selector: Option<String>,
}

impl Scale {
    pub(super) fn validate(&self, object: Cursor, with_spec: bool, check: &mut Check) {
        let counts =
            with_spec.then_some(&self.spec_replicas).into_iter().chain([&self.status_replicas]);
        let is_count = |raw: Raw| matches!(raw, Raw::Int(0..=0x7fff_ffff));
        for path in counts {
            expect(object, path, is_count, "a number of replicas, from 0 to 2147483647", check);
        }
        if let Some(path) = &self.label_selector {
            expect(
                object,
                path,
                |raw| matches!(raw, Raw::Text(_)),
                "a label selector in one string",
                check,
            );
        }
    }
}

fn expect(object: Cursor, path: &str, fits: fn(Raw) -> bool, wanted: &str, check: &mut Check) {
    let mut value = object;
    for key in path.strip_prefix('.').unwrap_or(path).split('.') {
        value = match (value.raw(), value.child(key)) {
            (Raw::Map, Some(inner)) => inner,
            (Raw::Map | Raw::Null, _) => return,
            _ => {
                let message =
                    format_args!("is under {}, which must be a map of fields", value.location());
                check.invalid(Code::FIELD_WRONG_TYPE, value, message).reported_as(path);
                return;
            }
        };
    }
    if !fits(value.raw()) {
        check
            .invalid(Code::FIELD_WRONG_TYPE, value, format_args!("must be {wanted}"))
            .reported_as(path);
    }
}
