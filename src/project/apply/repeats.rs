//! List items that share a key. A create takes them, but neither kind of apply can tell them apart.

use std::collections::BTreeMap;

use super::shape::Shape;
use crate::diagnostic::{Check, Code};
use crate::model::document::{Cursor, Raw};
use crate::model::generated::merges::Hint;
use crate::model::wording::listed;

/// What identifies an item: the values of `keys`, or without keys the item itself.
pub(super) fn identity(item: Cursor, keys: &[&str]) -> String {
    let json = |node: Cursor| serde_json::to_string(&node).unwrap_or_default();
    let part = |&key: &&str| match item.child(key).filter(|value| value.is_present()) {
        Some(value) => json(value),
        // The only key that has a default.
        None if key == "protocol" => "\"TCP\"".into(),
        None => "null".into(),
    };
    if keys.is_empty() { json(item) } else { keys.iter().map(part).collect::<Vec<_>>().join(",") }
}

/// Server-side apply refuses them anywhere below `node`.
pub(super) fn refuse(node: Cursor, shape: Shape, check: &mut Check) {
    if node.raw() == Raw::List {
        let keys = shape.hints().find_map(|hint| match hint {
            Hint::ApplyKeys(keys) => Some(keys),
            Hint::ApplySet => Some(&[]),
            _ => None,
        });
        keys.inspect(|keys| refuse_in(node, keys, check));
        node.children().for_each(|item| refuse(item, shape.item(), check));
    } else {
        for entry in node.children() {
            shape.entry(entry.entry_key()).inspect(|&shape| refuse(entry, shape, check));
        }
    }
}

fn refuse_in(list: Cursor, keys: &[&str], check: &mut Check) {
    let mut seen = BTreeMap::new();
    for item in list.children() {
        let first = *seen.entry(identity(item, keys)).or_insert(item);
        if item.raw() == Raw::Null {
            check.invalid(
                Code::APPLY_REFUSED,
                item,
                "is empty, which server-side apply refuses; remove it",
            );
        } else if first.list_index() != item.list_index() {
            let shared = if keys.is_empty() { "value".into() } else { listed(keys, "and") };
            let message = format_args!(
                "has the same {shared} as {}, which server-side apply refuses; remove one of them",
                first.location()
            );
            check.duplicate(item, message).coded(Code::APPLY_REFUSED);
        }
    }
}
