//! Keys that stand twice in a map, of which kubectl keeps the last.

use std::collections::BTreeMap;

use super::Remark;
use crate::model::document::Cursor;
use crate::model::document::tree::NodeId;
use crate::model::wording::quoted;

/// Up to here, comparing every pair is faster than sorting.
const SMALL_MAP: usize = 12;

/// Removes the entries that a later one replaces. `merged` are those that came from a `<<`, in order.
pub(super) fn settle(map: Cursor, merged: &[NodeId], losses: &mut Vec<Remark>) {
    if is_small_and_distinct(map) {
        return;
    }
    let is_merged = |entry: Cursor| merged.binary_search(&entry.id()).is_ok();
    let mut last = BTreeMap::new();
    for entry in map.children() {
        let key = entry.entry_key();
        match last.insert(key, entry).filter(|&earlier| !is_merged(earlier)) {
            Some(earlier) => {
                losses.push(Remark::new(earlier.key_span(), loss(entry, is_merged(entry))))
            }
            None => continue,
        }
    }
    map.retain_children(&mut |entry| {
        last.get(entry.entry_key()).is_some_and(|kept| kept.id() == entry.id())
    });
}

fn is_small_and_distinct(map: Cursor) -> bool {
    let mut keys = [""; SMALL_MAP];
    map.children().enumerate().all(|(count, entry)| {
        let key = entry.entry_key();
        !keys.iter().take(count).any(|&earlier| earlier == key)
            && keys.get_mut(count).map(|slot| *slot = key).is_some()
    })
}

fn loss(winner: Cursor, is_merged: bool) -> String {
    let is_top_level = winner.parent().is_some_and(|map| map.id() == 0);
    let way_out = match winner.entry_key() {
        _ if is_merged => "a later \"<<\" brings the same key; put the \"<<\" first",
        "apiVersion" | "kind" | "metadata" if is_top_level => {
            "the key comes again; is a \"---\" missing between two objects?"
        }
        _ => "the key comes again in this map; remove one of them",
    };
    format!("kubectl ignores this {}, since {way_out}", quoted(winner.entry_key()))
}
