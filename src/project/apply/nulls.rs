//! Keys without a value, which kubectl leaves out and server-side apply does not.

use crate::diagnostic::{Check, Code, Finding};
use crate::model::Object;
use crate::model::document::{Cursor, Raw};
use crate::model::wording::quoted;
use crate::server::layout::Layout;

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

/// Any other write drops a custom resource's nulls before its schema sees them.
pub(super) fn refuse_applied(node: Cursor, layout: Layout, check: &mut Check) {
    let is_status = |child: &Cursor| node.parent().is_none() && child.entry_key() == "status";
    for child in node.children().filter(|child| !is_status(child)) {
        let Some(own) = layout.field(child.entry_key()).or_else(|| layout.rest()) else { continue };
        if is_null_entry(&child) && own.refuses_null() {
            let message = "is null or loses its last entry, and server-side apply then gives the \
                           schema a null; leave the field out, or give it a value";
            check.invalid(Code::APPLY_REFUSED, child, message).at_key(child);
        }
        refuse_applied(child, own, check);
    }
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
