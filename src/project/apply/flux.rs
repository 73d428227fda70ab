//! What is left of a built-in object once Flux has read it into its Go type and written it again.

use crate::model::document::Cursor;
use crate::server::layout::Layout;

/// A field that is null or Go's zero is not sent, and so keeps what is stored.
pub(super) fn normalize(node: Cursor, layout: Layout) {
    for child in node.children() {
        let field = child.list_index().is_none().then(|| layout.field(child.entry_key())).flatten();
        match field {
            Some(field) if field.omits(child.raw()) => child.clear(),
            _ => field.or(layout.rest()).into_iter().for_each(|own| normalize(child, own)),
        }
    }
}
