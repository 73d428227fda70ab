//! What `kubectl apply` sends to the server.

use crate::Object;
use crate::document::{Cursor, Raw};

/// kubectl creates an object without the keys whose value is null. Its own annotations are
/// strings to it, so a null one becomes empty.
pub(crate) fn drop_nulls(object: &Object) {
    let root = object.0.root();
    let annotations = root.child("metadata").and_then(|metadata| metadata.child("annotations"));
    for entry in annotations.into_iter().flat_map(Cursor::children) {
        if entry.raw() == Raw::Null {
            entry.read_as(Raw::Text(""));
        }
    }
    root.visit_descendants(&mut |node| {
        if node.raw() == Raw::Null && node.list_index().is_none() {
            node.clear();
        }
    });
}
