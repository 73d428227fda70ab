//! The three-way merge of kubectl and Helm 3: the manifest, plus what is stored and was never in a manifest.
//!
//! It edits the manifest in place, so that findings still point into the file.

use std::collections::BTreeMap;

use super::{Apply, nulls, patch};
use crate::diagnostic::Check;
use crate::model::Object;
use crate::model::document::{Cursor, Raw};
use crate::model::generated::merges::Hint;
use crate::server::layout::Layout;

/// Returns the paths of the values that were kept from the stored object.
pub(super) fn merge(
    (new, live, applied): (&Object, &Object, Option<&Object>),
    layout: Layout,
    tool: Apply,
    check: &mut Check,
) -> Vec<String> {
    nulls::empty_null_annotations(new);
    // A custom resource gets a JSON merge patch, which knows no list by its keys.
    let is_strategic = layout.is_built_in();
    let mut merge = Merge { tool, is_strategic, kept: Vec::new(), check };
    merge.map(new.0.root(), live.0.root(), applied.map(|it| it.0.root()), layout, false);
    merge.kept
}

struct Merge<'m, 'c> {
    tool: Apply,
    is_strategic: bool,
    kept: Vec<String>,
    check: &'m mut Check<'c>,
}

/// The items of a list that share an identity, in each of the three forms.
#[derive(Default)]
pub(super) struct Group<'a> {
    pub new: Vec<Cursor<'a>>,
    pub live: Vec<Cursor<'a>>,
    pub old: Vec<Cursor<'a>>,
}

fn by_key(map: Option<Cursor<'_>>) -> BTreeMap<&str, Cursor<'_>> {
    let entries = map.filter(|map| map.raw() == Raw::Map).into_iter().flat_map(Cursor::children);
    entries.map(|entry| (entry.entry_key(), entry)).collect()
}

impl Merge<'_, '_> {
    fn value(&mut self, new: Cursor, live: Cursor, old: Option<Cursor>, layout: Layout) {
        let has = |wanted| layout.hints().any(|hint| hint == wanted);
        let retains_keys = has(Hint::PatchRetainsKeys);
        match (new.raw(), live.raw()) {
            _ if has(Hint::PatchReplaces) => {}
            (Raw::Map, Raw::Map) => self.map(new, live, old, layout, retains_keys),
            (Raw::List, Raw::List) if self.is_strategic => {
                self.list(new, live, old, layout, retains_keys)
            }
            _ => {}
        }
    }

    fn map(
        &mut self,
        new: Cursor,
        live: Cursor,
        old: Option<Cursor>,
        layout: Layout,
        retains_keys: bool,
    ) {
        let (written, applied) = (by_key(Some(new)), by_key(old));
        let keeps_nothing = retains_keys && new.children().any(Cursor::is_present);
        for stored in live.children() {
            let key = stored.entry_key();
            let Some(layout) = layout.field(key).or_else(|| layout.rest()) else { continue };
            match (written.get(key), applied.get(key).copied()) {
                (Some(&own), old) => self.value(own, stored, old, layout),
                (None, None) if !keeps_nothing => {
                    let kept = new.new_entry(key);
                    kept.copy_from(stored);
                    self.kept.push(kept.location().to_string());
                }
                (None, _) => {}
            }
        }
    }

    fn list(
        &mut self,
        new: Cursor,
        live: Cursor,
        old: Option<Cursor>,
        layout: Layout,
        retains_keys: bool,
    ) {
        let key = layout
            .hints()
            .find_map(|it| if let Hint::PatchKey(key) = it { Some(key) } else { None });
        let (Some(key), Some(item_layout)) = (key, layout.rest()) else { return };
        let mut groups: BTreeMap<String, Group> = BTreeMap::new();
        for item in new.children() {
            groups.entry(patch::identity(item, key)).or_default().new.push(item);
        }
        for item in live.children() {
            groups.entry(patch::identity(item, key)).or_default().live.push(item);
        }
        for item in old.into_iter().flat_map(Cursor::children) {
            groups.entry(patch::identity(item, key)).or_default().old.push(item);
        }
        let lost = patch::review(new, key, &groups, self.tool, self.check);
        for group in groups.values() {
            for (index, (&own, &stored)) in group.new.iter().zip(&group.live).enumerate() {
                if (own.raw(), stored.raw()) == (Raw::Map, Raw::Map) {
                    self.map(own, stored, group.old.get(index).copied(), item_layout, retains_keys);
                }
            }
            if group.new.is_empty() && group.old.is_empty() {
                group.live.iter().for_each(|&stored| new.new_item().copy_from(stored));
            }
        }
        if !lost.is_empty() {
            new.retain_children(&mut |item| !lost.contains(&item.list_index()));
        }
    }
}
