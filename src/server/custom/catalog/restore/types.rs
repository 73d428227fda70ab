//! JSON Schema's words for a single value, in those of a definition.

use crate::cel::schema::{is_true, number, text_of};
use crate::model::document::{Cursor, Raw};
use crate::model::wording::quoted;

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];
pub(super) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";

pub(super) fn set(holder: Cursor, key: &str, value: Raw) {
    remove(holder, key);
    holder.new_entry(key).set_raw(value);
}

pub(super) fn remove(holder: Cursor, key: &str) {
    holder.children().filter(|entry| entry.entry_key() == key).for_each(Cursor::clear);
}

/// Leaves at most one `type`, and says whether null was among them.
pub(super) fn restore_type(schema: Cursor) -> Result<bool, String> {
    let written = schema.child("type").filter(|it| it.is_present());
    let (mut names, mut has_null) = names(written)?;
    if text_of(schema, "format") == "int-or-string" {
        names = vec!["integer", "string"];
    }
    for key in ["oneOf", "anyOf"].into_iter().filter(|_| written.is_none()) {
        // The converter's form of int-or-string. Only the extension gives rules its type.
        if let Some((union, null)) = schema.child(key).and_then(union_of_types)
            && union == ["integer", "string"]
        {
            (names, has_null) = (union, null);
            remove(schema, key);
        }
    }
    match names[..] {
        [_] if written.is_some_and(|it| it.raw() != Raw::List) => {}
        [only] | ["integer", only @ "number"] => set(schema, "type", Raw::Text(only)),
        ["integer", "string"] => {
            remove(schema, "type");
            set(schema, INT_OR_STRING, Raw::Bool(true));
        }
        _ => alternatives(schema, &names),
    }
    if schema.child("type").is_none() {
        // To the server, a format asks for a string.
        remove(schema, "format");
    }
    Ok(has_null)
}

/// Sorted, and with null apart.
fn names(written: Option<Cursor>) -> Result<(Vec<&'static str>, bool), String> {
    let (mut names, mut has_null) = (Vec::new(), false);
    let single = written.filter(|it| it.raw() != Raw::List);
    for name in single.into_iter().chain(written.into_iter().flat_map(Cursor::children)) {
        match TYPES.into_iter().find(|known| *known == name.text()) {
            Some(known) => names.push(known),
            None if name.text() == "null" => has_null = true,
            None => return Err(format!("{}: {} is no type", name.location(), quoted(name.text()))),
        }
    }
    names.sort_unstable();
    names.dedup();
    Ok((names, has_null))
}

/// Of alternatives that name nothing but types.
fn union_of_types(forms: Cursor) -> Option<(Vec<&'static str>, bool)> {
    let (mut union, mut has_null) = (Vec::new(), false);
    for form in forms.children() {
        let only = form.child("type").filter(|_| form.children().count() == 1)?;
        let (own, null) = names(Some(only)).ok()?;
        union.extend(own);
        has_null |= null;
    }
    union.sort_unstable();
    Some((union, has_null))
}

fn alternatives(schema: Cursor, names: &[&str]) {
    remove(schema, "type");
    if !names.is_empty() {
        let forms = match schema.child("anyOf") {
            None => schema.new_entry("anyOf"),
            Some(_) => schema.entry_of("allOf").new_item().new_entry("anyOf"),
        };
        names.iter().for_each(|name| forms.new_item().new_entry("type").set_raw(Raw::Text(name)));
    }
}

/// The later drafts' forms of what a definition can say too.
pub(super) fn restore_keyword(schema: Cursor, keyword: Cursor) {
    match (keyword.entry_key(), number(keyword)) {
        ("const", _) => {
            remove(schema, "enum");
            schema.new_entry("enum").new_item().copy_from(keyword);
        }
        ("exclusiveMinimum", Some(bound)) => exclusive(schema, keyword, "minimum", |it| it > bound),
        ("exclusiveMaximum", Some(bound)) => exclusive(schema, keyword, "maximum", |it| it < bound),
        ("uniqueItems", _)
            if is_true(schema, "uniqueItems")
                && schema.child("x-kubernetes-list-type").is_none() =>
        {
            set(schema, "x-kubernetes-list-type", Raw::Text("set"));
        }
        _ => {}
    }
}

fn exclusive(schema: Cursor, keyword: Cursor, key: &str, is_tighter: impl Fn(f64) -> bool) {
    if !schema.child(key).and_then(number).is_some_and(is_tighter) {
        set(schema, key, keyword.raw());
        keyword.set_raw(Raw::Bool(true));
    }
}

/// The converter closes whatever has a key named `properties`, even inside a default.
pub(super) fn restore_default(default: Cursor) {
    if default.child("properties").is_some() {
        let added = default.child("additionalProperties").filter(|it| it.raw() == Raw::Bool(false));
        added.inspect(|added| added.clear());
    }
    default.children().for_each(restore_default);
}
