//! Reaching the fields of a document before decoding, when typed views cannot be used yet.

use crate::model::document::{Cursor, Raw};
use crate::model::schema::FieldId;

/// The nodes at the end of `path`. A list on the way, or at its end, stands for its items.
pub(super) fn reach<'a>(start: Cursor<'a>, path: &[FieldId]) -> Vec<Cursor<'a>> {
    path.iter().fold(vec![start], |holders, &field| {
        let mut found = Vec::new();
        for value in holders.into_iter().filter_map(|holder| get(holder, field)) {
            if value.raw() == Raw::List {
                found.extend(value.children())
            } else {
                found.push(value)
            }
        }
        found
    })
}

pub(super) fn get(holder: Cursor, field: FieldId) -> Option<Cursor> {
    holder.child(field.get().name.text())
}

pub(super) fn text(holder: Cursor<'_>, field: FieldId) -> &str {
    get(holder, field).map_or("", Cursor::text)
}

pub(super) fn remove(holder: Cursor, field: FieldId) {
    get(holder, field).into_iter().for_each(Cursor::clear);
}
