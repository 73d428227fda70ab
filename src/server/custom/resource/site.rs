//! A value together with its schema, its stored counterpart and its path.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt::Write;

use super::words::cut;
use crate::cel::schema::{ListType, Schema};
use crate::model::document::{Cursor, Raw};
use crate::model::work;

/// The `work` of one value's part of a fingerprint.
const FINGERPRINTING: usize = 500;

/// What the server calls the root of an object.
pub(crate) const ROOT: &str = "<nil>";

pub(crate) struct Site<'a> {
    pub value: Cursor<'a>,
    /// None for what no schema describes, such as a preserved field.
    pub schema: Option<&'a Schema>,
    /// The same field of the old object. Items have one only in a list of type map.
    pub old: Option<Cursor<'a>>,
    pub parent: Option<&'a Site<'a>>,
    unchanged: OnceCell<bool>,
}

impl<'a> Site<'a> {
    pub fn root(value: Cursor<'a>, schema: &'a Schema, old: Option<Cursor<'a>>) -> Self {
        Self { value, schema: Some(schema), old, parent: None, unchanged: OnceCell::new() }
    }

    pub fn for_each_child(&self, visit: &mut dyn FnMut(&Site)) {
        let counterparts = self.old.map(|old| {
            let mut all = BTreeMap::new();
            for old in old.children() {
                if let Some(identity) = self.identity(old) {
                    all.entry(identity).or_insert(old);
                }
            }
            all
        });
        for value in self.value.children() {
            let schema = self.schema.and_then(|schema| schema.of_child(value));
            let counterparts =
                counterparts.as_ref().filter(|all| schema.is_some() && !all.is_empty());
            let old = counterparts.and_then(|all| all.get(&self.identity(value)?).copied());
            visit(&Site { value, schema, old, parent: Some(self), unchanged: OnceCell::new() });
        }
    }

    /// Visits this site and those below it, as far as their schemas are `worth` it.
    pub fn walk(&self, worth: fn(&Schema) -> bool, visit: &mut dyn FnMut(&Site, &Schema)) {
        if let Some(schema) = self.schema.filter(|schema| worth(schema)) {
            visit(self, schema);
            self.for_each_child(&mut |child| child.walk(worth, visit));
        }
    }

    /// What a child has in common with its counterpart.
    fn identity(&self, child: Cursor) -> Option<String> {
        match (child.list_index(), &self.schema?.list_type) {
            (None, _) => Some(child.entry_key().into()),
            (Some(_), ListType::Map(keys)) => {
                let is_scalar =
                    |part: &Cursor| !matches!(part.raw(), Raw::Null | Raw::List | Raw::Map);
                let parts = key_fields(child, keys);
                let is_whole = parts.len() == keys.len() && parts.iter().all(is_scalar);
                is_whole.then(|| parts.into_iter().map(fingerprint).collect())
            }
            _ => None,
        }
    }

    /// Whether an update leaves the value as it was, so that its faults are let pass. To the
    /// server, a value with a part that has no schema has always changed.
    pub fn is_unchanged(&self) -> bool {
        *self.unchanged.get_or_init(|| {
            let Some(old) = self.old.filter(|old| old.raw() == self.value.raw()) else {
                return false;
            };
            let is_keyed =
                self.schema.is_some_and(|schema| matches!(schema.list_type, ListType::Map(_)));
            if old.raw() == Raw::List && !is_keyed {
                return fingerprint(old) == fingerprint(self.value);
            }
            let mut same = old.children().count() == self.value.children().count();
            self.for_each_child(&mut |child| same = same && child.is_unchanged());
            same
        })
    }

    /// The path with the keys of maps in brackets, as all but the checks of OpenAPI give it.
    pub fn path(&self) -> String {
        let Some(parent) = self.parent else { return self.value.location().to_string() };
        let (path, key) = (parent.path(), self.value.entry_key());
        match self.value.list_index() {
            Some(index) => format!("{path}[{index}]"),
            None if parent.schema.is_some_and(|holder| holder.property(key).is_none()) => {
                format!("{path}[{}]", cut(key))
            }
            None => joined(&path, cut(key)),
        }
    }
}

pub(super) fn or_root(path: &str) -> &str {
    if path.is_empty() { ROOT } else { path }
}

pub(super) fn joined(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}

/// The fields of an item that are among the `keys` of its list, in their order.
pub(super) fn key_fields<'a>(item: Cursor<'a>, keys: &[String]) -> Vec<Cursor<'a>> {
    let is_key =
        |field: &Cursor| keys.binary_search_by(|key| (**key).cmp(field.entry_key())).is_ok();
    sorted(item.children().filter(is_key).collect())
}

fn sorted(mut entries: Vec<Cursor>) -> Vec<Cursor> {
    entries.sort_by_key(|entry| entry.entry_key());
    entries
}

/// The same text for equal values, whatever the order of their keys. 1 is not 1.0, but 0.0 is -0.0.
pub(super) fn fingerprint(value: Cursor) -> String {
    let mut text = String::new();
    write_fingerprint(value, false, &mut text);
    text
}

/// The same text for values that the server writes as the same JSON: 1 is 1.0, but 0.0 is not -0.0.
pub(super) fn json_fingerprint(value: Cursor) -> String {
    let mut text = String::new();
    write_fingerprint(value, true, &mut text);
    text
}

fn write_fingerprint(value: Cursor, as_json: bool, out: &mut String) {
    if !work::afford(1 + value.text_size() / 50, FINGERPRINTING) {
        return;
    }
    let _ = match value.raw() {
        Raw::Int(number) => write!(out, "{number}("),
        Raw::Float(number) if as_json => write!(out, "{number}("),
        Raw::Float(number) => write!(out, "{:?}(", number + 0.0),
        other => write!(out, "{other:?}("),
    };
    for child in sorted(value.children().collect()) {
        let _ = write!(out, "{:?}", child.entry_key());
        write_fingerprint(child, as_json, out);
    }
    out.push(')');
}
