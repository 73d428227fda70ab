//! Reading a custom resource: unknown fields go, metadata is decoded, nulls go, defaults come.

use std::collections::{BTreeMap, BTreeSet};

use api::meta_v1::ObjectMeta;
use serde_json::Value;

use crate::cluster::FieldValidation;
use crate::custom::schema::{Others, Schema};
use crate::document::Raw;
use crate::rules::prelude::*;
use crate::schema::decode::{DUPLICATE, decode, mismatch, stray};
use crate::view::Struct;
use crate::wording::did_you_mean;

/// A large default in each item of a long list could fill the memory.
const MOST_DEFAULTED_BYTES: usize = 64 << 20;
const BYTES_PER_NODE: usize = 64;

pub(crate) fn prune(value: Cursor, schema: &Schema, check: &mut Check) {
    prune_below(value, schema, false, check);
}

/// Whether unknown fields are `kept` passes from a list to its items, but not to a known field.
fn prune_below(value: Cursor, schema: &Schema, kept: bool, check: &mut Check) {
    let kept = kept || schema.keeps_unknown;
    if value.raw() == Raw::List {
        let items = schema.items.as_deref().unwrap_or(Schema::blank());
        return value.children().for_each(|item| prune_below(item, items, kept, check));
    }
    remove_duplicates(value, check);
    for entry in value.children() {
        let key = entry.entry_key();
        match schema.entry(key) {
            Some(own) if is_misplaced_null(entry, own) => {}
            _ if schema.is_resource && key == "metadata" => metadata(entry, check),
            _ if schema.is_resource && matches!(key, "apiVersion" | "kind") => {
                if !matches!(entry.raw(), Raw::Text(_)) {
                    mismatch(entry, "a string", check);
                }
            }
            Some(own) => prune_below(entry, own, false, check),
            None if kept || !matches!(schema.others, Others::Unknown) => {
                let is_preserved = matches!(schema.others, Others::Unknown);
                prune_below(entry, Schema::blank(), is_preserved, check);
            }
            None => unknown(entry, schema, check),
        }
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
            stray(entry, DUPLICATE, check);
            earlier.clear();
        }
    }
}

fn unknown(entry: Cursor, holder: &Schema, check: &mut Check) {
    let hint = if wants_hints(check) { hint(entry.entry_key(), holder) } else { String::new() };
    let message = format!("unknown field{hint}");
    stray(entry, &message, check);
    match check.cluster.field_validation {
        FieldValidation::Strict => entry.clear(),
        _ => check.discard(entry, message),
    }
}

fn hint(key: &str, holder: &Schema) -> String {
    let spelling = did_you_mean(key, holder.property_names());
    let home = holder.properties.iter().find(|(_, inner)| inner.property(key).is_some());
    match home.filter(|(name, _)| spelling.is_empty() && name != "status") {
        Some((name, _)) => format!("; it belongs under {}", quoted(name)),
        None => spelling,
    }
}

/// A hint reads all of a schema's names, so only the findings that are shown get one.
pub(super) fn wants_hints(check: &Check) -> bool {
    check.errors.len() + check.dropped.len() < 100
}

fn metadata(value: Cursor, check: &mut Check) {
    match value.raw() {
        Raw::Map | Raw::Null => decode(value, ObjectMeta::TYPE, check),
        _ => mismatch(value, "a map of fields", check),
    }
}

/// Also drops the nulls that the schema does not allow. False if the defaults are too large to fill in.
pub(super) fn fill_defaults(object: Cursor, schema: &Schema) -> bool {
    Defaults { room: MOST_DEFAULTED_BYTES }.fill(object, schema).is_some()
}

struct Defaults {
    room: usize,
}

impl Defaults {
    fn fill(&mut self, value: Cursor, schema: &Schema) -> Option<()> {
        if let Some(default) = schema.default.as_ref().filter(|_| is_misplaced_null(value, schema))
        {
            self.write(value, default)?;
        }
        self.room = self.room.checked_sub(schema.properties.len())?;
        let mut defaulted =
            schema.properties.iter().filter(|(_, own)| own.default.is_some()).peekable();
        if value.raw() == Raw::Map && defaulted.peek().is_some() {
            let given: BTreeSet<&str> = value.children().map(Cursor::entry_key).collect();
            for (name, own) in defaulted.filter(|(name, _)| !given.contains(name.as_str())) {
                self.write(value.new_entry(name), own.default.as_ref()?)?;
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
        self.room = self.room.checked_sub(size)?;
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

pub(super) fn raw(value: &Value) -> Raw<'_> {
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
