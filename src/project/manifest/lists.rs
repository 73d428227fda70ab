//! A document into its objects: itself, or the items of a List.

use std::ops::Range;

use super::{Content, Entry, Remark};
use crate::model::Object;
use crate::model::document::limits::{LONGEST_NAME_SHOWN, Limit, MOST_ITEMS};
use crate::model::document::yaml::Parsed;
use crate::model::document::{Cursor, Raw};
use crate::model::wording::quoted;

pub(super) fn flatten(parsed: Parsed, document: Range<usize>, each: &mut dyn FnMut(Entry)) {
    let (whole, mut losses) = (Object(parsed.document), parsed.losses);
    let root = whole.0.root();
    // To kubectl, this key makes a List of any kind.
    let has_identity = !whole.kind().is_empty() && !whole.api_version().is_empty();
    let items = root.child("items").filter(|_| has_identity);
    let is_item = items.is_some();
    let mut emit =
        |content, losses| each(Entry { document: document.clone(), content, is_item, losses });
    let items = match (root.raw(), items) {
        (Raw::Unset | Raw::Null, _) => return emit(Content::Nothing, losses),
        (Raw::Map, None) => return emit(Content::Object(whole), losses),
        (Raw::Map, Some(items)) => items,
        _ => return emit(not_an_object(root), losses),
    };
    if !matches!(items.raw(), Raw::List | Raw::Null) {
        let message = "kubectl takes whatever has \"items\" for a List, so they must be a list";
        return emit(Content::Broken(Remark::new(items.key_span(), message)), losses);
    }
    if items.item_count() > MOST_ITEMS {
        return emit(Content::Broken(Remark::new(items.key_span(), Limit::Items)), Vec::new());
    }
    if !whole.kind().ends_with("List") {
        let message = format!(
            "kubectl takes whatever has \"items\" for a List: it applies them and ignores this {}",
            quoted(whole.kind())
        );
        losses.push(Remark::new(items.key_span(), message));
    }
    // Each loss goes with the item in which it stands.
    losses.sort_by_key(|loss| std::cmp::Reverse(loss.span.start));
    let implied = [whole.api_version(), whole.kind().strip_suffix("List").unwrap_or(whole.kind())]
        .map(|text| text.split_at(text.floor_char_boundary(LONGEST_NAME_SHOWN)).0);
    let mut items = items.children().peekable();
    if items.peek().is_none() {
        return emit(Content::Nothing, losses);
    }
    while let Some(item) = items.next() {
        let end = items.peek().map_or(u32::MAX, |next| next.span().start);
        let own = std::iter::from_fn(|| losses.pop_if(|loss| loss.span.start < end)).collect();
        emit(list_item(item, implied), own);
    }
}

/// An item that names neither takes its List's `apiVersion` and kind.
fn list_item(item: Cursor, [api_version, kind]: [&str; 2]) -> Content {
    if item.raw() != Raw::Map {
        return not_an_object(item);
    }
    if let Some(nested) = item.child("items").filter(|nested| nested.raw() == Raw::List) {
        let message = "kubectl cannot read a List inside a List; move these items to the outer one";
        return Content::Broken(Remark::new(nested.key_span(), message));
    }
    let object = Object(item.detach());
    if object.kind().is_empty() && object.api_version().is_empty() && !kind.is_empty() {
        object.0.root().entry_of("apiVersion").set_raw(Raw::Text(api_version));
        object.0.root().entry_of("kind").set_raw(Raw::Text(kind));
    }
    Content::Object(object)
}

fn not_an_object(node: Cursor) -> Content {
    let found = match node.raw() {
        Raw::List => {
            "a list; put \"---\" lines between objects, or put them in the items of a List"
        }
        Raw::Null => "empty; remove it",
        _ => "a single value",
    };
    let message = format!("an object must be a map with apiVersion and kind, but this is {found}");
    Content::Broken(Remark::new(node.span(), message))
}
