//! Keys without a value, which kubectl leaves out.

use crate::diagnostic::{Check, Code, Finding};
use crate::model::Object;
use crate::model::document::{Cursor, Raw};
use crate::model::wording::quoted;

/// In these maps, a key without a value was probably meant to hold an empty string.
const MAPS_OF_STRINGS: [&str; 6] =
    ["binaryData", "data", "labels", "matchLabels", "nodeSelector", "stringData"];

/// kubectl reads the object's own annotations as strings, so a null one becomes empty.
pub(super) fn empty_null_annotations(object: &Object) {
    let metadata = object.0.root().child("metadata");
    let annotations = metadata.and_then(|metadata| metadata.child("annotations"));
    for entry in annotations.into_iter().flat_map(Cursor::children).filter(is_null_entry) {
        entry.read_as(Raw::Text(""));
    }
}

pub(crate) fn drop_nulls(object: &Object) {
    drop_each(object, &mut |_| {});
}

pub(super) fn drop_and_report(object: &Object, check: &mut Check) {
    drop_each(object, &mut |entry| {
        if let Some(map) = entry.parent().filter(|map| MAPS_OF_STRINGS.contains(&map.entry_key())) {
            let message = format!(
                "kubectl drops {}, which has no value; write \"\" for an empty one",
                quoted(entry.entry_key())
            );
            let finding = Finding::at(Code::APPLY_NULL_DROPPED, map, message);
            check.dropped.push(Finding { span: entry.key_span(), ..finding });
        }
    });
}

fn drop_each(object: &Object, notice: &mut dyn FnMut(Cursor)) {
    if !object.0.ever_held().any(Cursor::is_null) {
        return;
    }
    empty_null_annotations(object);
    object.0.root().visit_descendants(&mut |node| {
        if is_null_entry(&node) {
            notice(node);
            node.clear();
        }
    });
}

fn is_null_entry(node: &Cursor) -> bool {
    node.is_null() && node.list_index().is_none()
}
