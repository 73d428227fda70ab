//! The three-way merge: the manifest, plus what is stored and was never in a manifest.
//!
//! It edits the manifest in place, so that findings still point into the file.

use std::collections::{BTreeMap, BTreeSet};

use super::repeats::identity;
use super::shape::Shape;
use super::stored::Stored;
use super::{Apply, nulls, patch};
use crate::diagnostic::Check;
use crate::model::Object;
use crate::model::document::{Cursor, Raw};
use crate::model::generated::merges::Hint;

/// Returns the paths of the values that were kept from the stored object.
pub(super) fn merge(new: &Object, stored: &Stored, mode: Apply, check: &mut Check) -> Vec<String> {
    if mode == Apply::Client {
        nulls::empty_null_annotations(new);
    }
    let shape = Shape::of(new, check.cluster.release);
    let mut merge = Merge { mode, kept: Vec::new(), check };
    merge.map(new.0.root(), stored.live.0.root(), Some(stored.applied.0.root()), shape);
    merge.kept
}

struct Merge<'m, 'c> {
    mode: Apply,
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
    fn value(&mut self, new: Cursor, live: Cursor, old: Option<Cursor>, shape: Shape) {
        let replaces = match self.mode {
            Apply::Client => Hint::PatchReplaces,
            _ => Hint::ApplyReplaces,
        };
        match (new.raw(), live.raw()) {
            _ if shape.has(replaces) => {}
            (Raw::Map, Raw::Map) => self.map(new, live, old, shape),
            (Raw::List, Raw::List) => self.list(new, live, old, shape),
            // To the server, null says nothing about a map's entries.
            (Raw::Null, Raw::Map) if self.mode == Apply::Server => self.map(new, live, old, shape),
            _ => {}
        }
    }

    fn map(&mut self, new: Cursor, live: Cursor, old: Option<Cursor>, shape: Shape) {
        let (written, applied) = (by_key(Some(new)), by_key(old));
        let keeps_nothing = self.mode == Apply::Client
            && shape.has(Hint::PatchRetainsKeys)
            && new.children().any(Cursor::is_present);
        for stored in live.children() {
            let key = stored.entry_key();
            let Some(shape) = shape.entry(key) else { continue };
            match (written.get(key), applied.get(key).copied()) {
                (Some(&own), old) => self.value(own, stored, old, shape),
                (None, None) if !keeps_nothing => {
                    let kept = new.new_entry(key);
                    kept.copy_from(stored);
                    self.kept.push(kept.location().to_string());
                }
                (None, _) => {}
            }
        }
    }

    fn list(&mut self, new: Cursor, live: Cursor, old: Option<Cursor>, shape: Shape) {
        let keys = shape.hints().find_map(|hint| match (self.mode, hint) {
            (Apply::Client, Hint::PatchKey(key)) => Some(vec![key]),
            (Apply::Server, Hint::ApplyKeys(keys)) => Some(keys.to_vec()),
            _ => None,
        });
        let Some(keys) = keys else { return };
        let mut groups: BTreeMap<String, Group> = BTreeMap::new();
        for item in new.children() {
            groups.entry(identity(item, &keys)).or_default().new.push(item);
        }
        for item in live.children() {
            groups.entry(identity(item, &keys)).or_default().live.push(item);
        }
        for item in old.into_iter().flat_map(Cursor::children) {
            groups.entry(identity(item, &keys)).or_default().old.push(item);
        }
        let lost = match (self.mode, keys.as_slice()) {
            (Apply::Client, [key]) => patch::review(new, key, &groups, self.check),
            _ => BTreeSet::new(),
        };
        for group in groups.values() {
            for (index, (&own, &stored)) in group.new.iter().zip(&group.live).enumerate() {
                if (own.raw(), stored.raw()) == (Raw::Map, Raw::Map) {
                    self.map(own, stored, group.old.get(index).copied(), shape.item());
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
