//! Reading a custom resource: unknown fields go, metadata is decoded, nulls go, defaults come.

use std::collections::{BTreeMap, BTreeSet};

use api::meta_v1::ObjectMeta;
use serde_json::Value;

use super::words::{MOST_HINTED_NAMES, spelling_hint, wants_hints};
use crate::cel::schema::{Others, Schema, truncated};
use crate::model::cluster::FieldValidation;
use crate::model::document::Raw;
use crate::model::view::Struct;
use crate::server::decode::{decode, mismatch, repeated, stray};
use crate::server::rules::prelude::*;

/// A large default in each item of a long list could fill the memory.
const MOST_DEFAULTED_BYTES: usize = 64 << 20;
/// A small resource gets less, so that many of them take linear time.
const LEAST_DEFAULTED_BYTES: usize = 512 << 10;
const DEFAULTED_BYTES_PER_VALUE: usize = 16 << 10;
const BYTES_PER_NODE: usize = 64;
const WORK_OF_A_BYTE: usize = 15;

/// What is done with the `apiVersion`, `kind` or `metadata` of a resource.
type Identity = fn(Cursor, &mut Check);

pub(super) fn prune(value: Cursor, schema: &Schema, check: &mut Check) {
    prune_below(value, schema, false, identity, check);
}

/// In a definition's own default, metadata is read later and more leniently.
pub(crate) fn prune_default(default: Cursor, schema: &Schema, check: &mut Check) {
    prune_below(default, schema, false, |_, _| {}, check);
}

/// Whether unknown fields are `kept` passes from a list to its items, but not to a known field.
fn prune_below(value: Cursor, schema: &Schema, kept: bool, identity: Identity, check: &mut Check) {
    let kept = kept || schema.keeps_unknown;
    if value.raw() == Raw::List {
        let items = schema.items.as_deref().unwrap_or(Schema::blank());
        return value.children().for_each(|item| prune_below(item, items, kept, identity, check));
    }
    remove_duplicates(value, check);
    for entry in value.children() {
        match schema.entry(entry.entry_key()) {
            Some(own) if is_misplaced_null(entry, own) => {}
            _ if schema.is_resource && is_identity(entry.entry_key()) => identity(entry, check),
            Some(own) => prune_below(entry, own, false, identity, check),
            None if kept || !matches!(schema.others, Others::Unknown) => {
                let is_preserved = matches!(schema.others, Others::Unknown);
                prune_below(entry, Schema::blank(), is_preserved, identity, check);
            }
            None => unknown(entry, schema, check),
        }
    }
}

pub(crate) fn is_identity(key: &str) -> bool {
    matches!(key, "apiVersion" | "kind" | "metadata")
}

/// Decodes the `apiVersion`, `kind` or `metadata` of a resource.
pub(crate) fn identity(entry: Cursor, check: &mut Check) {
    match (entry.entry_key(), entry.raw()) {
        ("metadata", Raw::Map | Raw::Null) => {
            // The server writes the metadata out before it decodes it, and 1.0 becomes 1.
            for field in entry.children() {
                if let Raw::Float(number) = field.raw()
                    && number == truncated(number) as f64
                {
                    field.set_raw(Raw::Int(truncated(number)));
                }
            }
            decode(entry, ObjectMeta::TYPE, check);
        }
        ("metadata", _) => mismatch(entry, "a map of fields", check),
        (_, Raw::Text(_)) => {}
        _ => mismatch(entry, "a string", check),
    }
}

fn is_misplaced_null(value: Cursor, schema: &Schema) -> bool {
    value.raw() == Raw::Null && !schema.nullable
}

/// A null in a list stays, and is refused.
fn is_dropped_null(value: Cursor, schema: &Schema) -> bool {
    is_misplaced_null(value, schema) && schema.default.is_none() && value.list_index().is_none()
}

fn remove_duplicates(map: Cursor, check: &mut Check) {
    let mut seen = BTreeMap::new();
    for entry in map.children() {
        if let Some(earlier) = seen.insert(entry.entry_key(), entry) {
            repeated(entry, check);
            earlier.clear();
        }
    }
}

fn unknown(entry: Cursor, holder: &Schema, check: &mut Check) {
    let hint = if wants_hints(check) { hint(entry.entry_key(), holder) } else { String::new() };
    let message = format!("unknown field{hint}");
    stray(Code::FIELD_UNKNOWN, entry, &message, check);
    match check.cluster.field_validation {
        FieldValidation::Strict => entry.clear(),
        _ => check.discard(Code::FIELD_UNKNOWN, entry, message),
    }
}

fn hint(key: &str, holder: &Schema) -> String {
    let spelling = spelling_hint(key, &mut holder.property_names());
    let mut fields = holder.properties.iter().take(MOST_HINTED_NAMES);
    let home = fields.find(|(_, inner)| inner.property(key).is_some());
    match home.filter(|(name, _)| spelling.is_empty() && name != "status") {
        Some((name, _)) => format!("; it belongs under {}", quoted(name)),
        None => spelling,
    }
}

/// Also drops the nulls that the schema does not allow. False if the defaults are too large to fill in.
pub(super) fn fill_defaults(object: Cursor, schema: &Schema) -> bool {
    let mut room = LEAST_DEFAULTED_BYTES;
    object.visit_descendants(&mut |_| room = room.saturating_add(DEFAULTED_BYTES_PER_VALUE));
    Defaults { room: room.min(MOST_DEFAULTED_BYTES) }.fill(object, schema).is_some()
}

struct Defaults {
    room: usize,
}

impl Defaults {
    fn take(&mut self, bytes: usize) -> Option<()> {
        self.room = self.room.checked_sub(bytes)?;
        crate::model::work::afford(bytes, WORK_OF_A_BYTE).then_some(())
    }

    fn fill(&mut self, value: Cursor, schema: &Schema) -> Option<()> {
        if let Some(default) = schema.default.as_ref().filter(|_| is_misplaced_null(value, schema))
        {
            self.write(value, default)?;
        }
        if value.raw() == Raw::Map && schema.defaults().next().is_some() {
            let given: BTreeSet<&str> = value.children().map(Cursor::entry_key).collect();
            for (name, default) in schema.defaults().filter(|(name, _)| !given.contains(name)) {
                self.write(value.new_entry(name), default)?;
            }
        }
        for child in value.children() {
            match schema.of_child(child) {
                Some(own) if is_dropped_null(child, own) => child.clear(),
                Some(own) => self.fill(child, own)?,
                None => {}
            }
        }
        Some(())
    }

    fn write(&mut self, target: Cursor, value: &Value) -> Option<()> {
        let size = BYTES_PER_NODE + target.entry_key().len() + value.as_str().map_or(0, str::len);
        self.take(size)?;
        target.set_raw(raw(value));
        for item in value.as_array().into_iter().flatten() {
            self.write(target.new_item(), item)?;
        }
        for (key, entry) in value.as_object().into_iter().flatten() {
            self.write(target.new_entry(key), entry)?;
        }
        Some(())
    }
}

fn raw(value: &Value) -> Raw<'_> {
    match value {
        Value::Null => Raw::Null,
        Value::Bool(on) => Raw::Bool(*on),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => Raw::Int(whole),
            None => Raw::Float(number.as_f64().unwrap_or_default()),
        },
        Value::String(text) => Raw::Text(text),
        Value::Array(_) => Raw::List,
        Value::Object(_) => Raw::Map,
    }
}
