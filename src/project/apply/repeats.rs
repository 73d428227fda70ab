//! List items that share a key. A create takes them, but neither kind of apply can tell them apart.

use std::collections::BTreeMap;

use crate::diagnostic::{Check, Code};
use crate::model::document::{Cursor, Raw};
use crate::model::wording::listed;
use crate::server::layout::Layout;

/// What identifies an item of `list`, as `managedFields` writes it: the values of `keys`, or
/// without keys the item itself.
pub(super) fn identity(item: Cursor, keys: &[&str], list: Layout) -> String {
    if keys.is_empty() {
        return format!("v:{}", serde_json::to_value(item).unwrap_or_default());
    }
    let value = |key| match item.child(key).filter(|value| value.is_present()) {
        Some(value) => serde_json::to_value(value).ok(),
        None => list.rest()?.default_of(key),
    };
    let values: BTreeMap<_, _> = keys.iter().filter_map(|&key| Some((key, value(key)?))).collect();
    format!("k:{}", serde_json::to_string(&values).unwrap_or_default())
}

/// Server-side apply refuses them anywhere below `node`.
pub(super) fn refuse(node: Cursor, layout: Layout, check: &mut Check) {
    if let Some(keys) = (node.raw() == Raw::List).then(|| layout.keys()).flatten() {
        refuse_in(node, &keys, layout, check);
    }
    for child in node.children().filter(|child| matches!(child.raw(), Raw::List | Raw::Map)) {
        let own = layout.field(child.entry_key()).or_else(|| layout.rest());
        own.inspect(|&own| refuse(child, own, check));
    }
}

fn refuse_in(list: Cursor, keys: &[&str], layout: Layout, check: &mut Check) {
    let mut seen = BTreeMap::new();
    for item in list.children() {
        let first = *seen.entry(identity(item, keys, layout)).or_insert(item);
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
