//! Who owns each field of a stored object: from its `managedFields`, or from the manifest that
//! was applied.

use std::collections::BTreeMap;

use serde_json::Value;

use super::repeats::identity;
use crate::model::Object;
use crate::model::document::{Cursor, Raw};
use crate::server::layout::Layout;

/// A part of an object. Its own parts are named as in `managedFields`.
#[derive(Default)]
pub(super) struct Owners<'a> {
    pub is_ours: bool,
    /// The first other manager that owns it.
    pub other: Option<&'a str>,
    pub has_ours_below: bool,
    pub has_others_below: bool,
    below: BTreeMap<String, Owners<'a>>,
}

static NOBODY: Owners = Owners {
    is_ours: false,
    other: None,
    has_ours_below: false,
    has_others_below: false,
    below: BTreeMap::new(),
};

pub(super) fn entries(object: &Object) -> impl Iterator<Item = Cursor<'_>> {
    let list = object.0.root().child("metadata").and_then(|it| it.child("managedFields"));
    list.into_iter().flat_map(Cursor::children)
}

/// A child of a map or list, as a merge sees it.
pub(super) struct Part<'s> {
    pub name: String,
    pub layout: Layout<'s>,
    /// Whether the schema names it. Such a field belongs to whoever owns something within it.
    pub is_field: bool,
}

impl<'s> Part<'s> {
    /// None if the kind has no such field. `layout` and `keys` are those of the parent.
    pub fn of(child: Cursor, layout: Layout<'s>, keys: &[&str]) -> Option<Self> {
        if child.list_index().is_some() {
            let name = identity(child, keys, layout);
            return Some(Self { name, layout: layout.rest()?, is_field: false });
        }
        let (name, field) = (format!("f:{}", child.entry_key()), layout.field(child.entry_key()));
        Some(Self { name, layout: field.or(layout.rest())?, is_field: field.is_some() })
    }

    /// Those of a map or list whose parts are owned one by one. None for any other value.
    pub fn all<'c>(node: Cursor<'c>, layout: Layout<'s>) -> Option<Vec<(Self, Cursor<'c>)>> {
        let keys = match node.raw() {
            Raw::Map if !layout.is_atomic() => Vec::new(),
            Raw::List => layout.keys()?,
            _ => return None,
        };
        Some(node.children().filter_map(|it| Some((Self::of(it, layout, &keys)?, it))).collect())
    }

    pub fn by_name<'c>(
        node: Option<Cursor<'c>>,
        layout: Layout<'s>,
    ) -> BTreeMap<String, Cursor<'c>> {
        let parts = node.and_then(|node| Self::all(node, layout)).into_iter().flatten();
        parts.map(|(part, child)| (part.name, child)).collect()
    }
}

impl<'a> Owners<'a> {
    /// None if the export lacks `managedFields`, as kubectl's do by default.
    pub fn of_export(export: &'a Object, managers: &[&str], operation: &str) -> Option<Self> {
        let mut owners = None;
        for entry in entries(export) {
            let text = |key| entry.child(key).map_or("", Cursor::text);
            let is_ours = managers.contains(&text("manager"))
                && text("operation") == operation
                && text("subresource").is_empty();
            let other = (!is_ours).then(|| text("manager"));
            let root: &mut Self = owners.get_or_insert_default();
            entry.child("fieldsV1").inspect(|&fields| root.add(fields, other));
        }
        owners
    }

    fn add(&mut self, fields: Cursor<'a>, other: Option<&'a str>) {
        if fields.children().next().is_none() || fields.child(".").is_some() {
            self.is_ours |= other.is_none();
            self.other = self.other.or(other);
        }
        for part in fields.children().filter(|part| part.entry_key() != ".") {
            self.has_ours_below |= other.is_none();
            self.has_others_below |= other.is_some();
            self.below.entry(respelled(part.entry_key())).or_default().add(part, other);
        }
    }

    /// We own what we applied, and nobody owns the rest.
    pub fn of_manifest(node: Cursor, layout: Layout) -> Self {
        let mut owners = Self::default();
        for (part, child) in Part::all(node, layout).into_iter().flatten() {
            let mut own = Self::of_manifest(child, part.layout);
            let is_empty_list = child.raw() == Raw::List && part.layout.keys().is_some();
            own.is_ours = !part.is_field || !own.has_ours_below && !is_empty_list;
            owners.has_ours_below |= own.is_ours || own.has_ours_below;
            owners.below.insert(part.name, own);
        }
        owners
    }

    pub fn of(&self, part: &Part) -> &Self {
        self.below.get(&part.name).unwrap_or(&NOBODY)
    }

    /// Whether it goes, with all that it holds, once our manifest no longer has it.
    pub fn is_only_ours(&self, part: &Part) -> bool {
        (self.is_ours || part.is_field && self.has_ours_below)
            && !(self.other.is_some() || part.is_field && self.has_others_below)
    }

    /// Leaves only what is ours in a copy of the stored object.
    pub fn keep_ours(&self, node: Cursor, layout: Layout) {
        let Some(parts) = Part::all(node, layout) else { return };
        let mut others = std::collections::BTreeSet::new();
        for (part, child) in parts {
            match self.of(&part) {
                own if own.is_ours || own.has_ours_below => own.keep_ours(child, part.layout),
                _ => _ = others.insert(child.number()),
            }
        }
        node.retain_children(&mut |child| !others.contains(&child.number()));
    }
}

/// Go escapes other characters in JSON than we do.
fn respelled(name: &str) -> String {
    let again = match name.split_at_checked(2) {
        Some(("k:", json)) => {
            let keys = serde_json::from_str::<BTreeMap<String, Value>>(json).ok();
            keys.and_then(|keys| serde_json::to_string(&keys).ok()).map(|json| format!("k:{json}"))
        }
        Some(("v:", json)) => serde_json::from_str::<Value>(json).ok().map(|it| format!("v:{it}")),
        _ => None,
    };
    again.unwrap_or_else(|| name.into())
}
