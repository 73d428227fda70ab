//! Server-side apply: the manifest, plus what is stored and was not ours alone.
//!
//! It edits the manifest in place, so that findings still point into the file.

use std::collections::{BTreeMap, BTreeSet};

use super::owners::{Owners, Part};
use crate::diagnostic::{Check, Code};
use crate::model::cluster::Releases;
use crate::model::document::{Cursor, Raw};
use crate::model::wording::quoted;
use crate::server::layout::Layout;

/// Collects the paths of the values that are kept from the stored object.
#[derive(Default)]
pub(super) struct Merge {
    pub kept: Vec<String>,
}

impl Merge {
    pub fn value(&mut self, new: Cursor, live: Cursor, owners: &Owners, layout: Layout) {
        // To the server, null says nothing about the parts of a map or list.
        if new.is_present() && new.raw() != live.raw() {
            return;
        }
        let Some(stored) = Part::all(live, layout) else { return };
        let (written, is_list) = (Part::by_name(Some(new), layout), live.raw() == Raw::List);
        // Each item that is kept stands before the written one that followed it.
        let (mut waiting, mut ahead) = (Vec::new(), BTreeMap::new());
        let (mut has_lost, mut seen) = (false, BTreeSet::new());
        for (part, stored) in stored {
            let owners = owners.of(&part);
            match written.get(&part.name) {
                // Of items with one key, none is merged.
                Some(&own) if seen.insert(own.number()) => {
                    self.value(own, stored, owners, part.layout);
                    ahead.insert(own.number(), std::mem::take(&mut waiting));
                }
                Some(_) => {}
                None if owners.is_only_ours(&part) => has_lost = true,
                None if is_list => waiting.push(self.keep(new.new_item(), stored, owners, &part)),
                None => _ = self.keep(new.new_entry(stored.entry_key()), stored, owners, &part),
            }
        }
        if is_list && ahead.values().any(|items| !items.is_empty()) {
            let all: Vec<_> = new.take_children().take(written.len()).collect();
            let order = all
                .into_iter()
                .flat_map(|own| ahead.remove(&own.number()).into_iter().flatten().chain([own]));
            order.chain(waiting).for_each(|item| new.new_item().copy_from(item));
        }
        if has_lost && new.children().next().is_none() {
            match new.raw() {
                // An empty list has no owner.
                Raw::List => new.clear(),
                _ if KEEPS_EMPTIED.contains(layout.release()) => new.read_as(live.raw()),
                _ => new.read_as(Raw::Null),
            }
        }
    }

    fn keep<'a>(
        &mut self,
        to: Cursor<'a>,
        stored: Cursor,
        owners: &Owners,
        part: &Part,
    ) -> Cursor<'a> {
        self.kept.push(to.location().to_string());
        if owners.has_ours_below && Part::all(stored, part.layout).is_some() {
            to.set_raw(stored.raw());
            self.value(to, stored, owners, part.layout);
        } else {
            to.copy_from(stored);
        }
        to
    }
}

/// Before, a map whose last part is removed becomes null. The mend came within 1.35.
const KEEPS_EMPTIED: Releases = Releases::since(35);

/// The three forms of one part. kubectl may take what its last-applied annotation has as it is stored.
#[derive(Clone, Copy)]
pub(super) struct Forms<'a> {
    pub new: Cursor<'a>,
    pub live: Option<Cursor<'a>>,
    pub last_applied: Option<Cursor<'a>>,
}

/// Refuses each value that the manifest would change, and that another manager owns.
pub(super) fn refuse_conflicts(forms: Forms, owners: &Owners, layout: Layout, check: &mut Check) {
    let Forms { new, live, last_applied } = forms;
    let parts = Part::all(new, layout);
    let json = |node: Option<Cursor>| node.map(|node| serde_json::to_value(node).ok());
    let is_changed = || match live {
        None => true,
        Some(live) if Part::all(live, layout).is_some() && is_merged(new, live) => false,
        Some(_) => json(Some(new)) != json(live) && json(last_applied) != json(live),
    };
    if let Some(manager) = owners.other.filter(|_| is_changed()) {
        let message = format_args!(
            "belongs to the field manager {}, which gave it another value; leave it out, or take it \
             over with --force-conflicts",
            quoted(manager)
        );
        check.forbidden(Code::APPLY_CONFLICT, new, message);
    } else if owners.has_others_below {
        let (mut stored, last_applied) = (BTreeMap::new(), Part::by_name(last_applied, layout));
        for (part, child) in live.and_then(|it| Part::all(it, layout)).into_iter().flatten() {
            // Stored items with one key give way to a new one.
            stored.entry(part.name).and_modify(|twin| *twin = None).or_insert(Some(child));
        }
        // A write to the object does not touch its status.
        let is_status = |part: &Part| new.parent().is_none() && part.name == "f:status";
        for (part, new) in parts.into_iter().flatten().filter(|(part, _)| !is_status(part)) {
            let live = stored.get(&part.name).copied().flatten();
            let last_applied = last_applied.get(&part.name).copied();
            refuse_conflicts(
                Forms { new, live, last_applied },
                owners.of(&part),
                part.layout,
                check,
            );
        }
    }
}

/// Null takes the place of an empty map or list, and leaves any other alone.
fn is_merged(new: Cursor, live: Cursor) -> bool {
    new.raw() == live.raw() || new.is_null() && live.children().next().is_some()
}
