//! Where client-side apply goes wrong, because its patch names a list's items by one key alone.

use std::collections::{BTreeMap, BTreeSet};

use super::Apply;
use super::merge::Group;
use crate::diagnostic::{Check, Code};
use crate::model::document::{Cursor, Raw};
use crate::model::wording::quoted;

/// The value by which the patch knows an item.
pub(super) fn identity(item: Cursor, key: &str) -> String {
    serde_json::to_string(&item.child(key)).unwrap_or_default()
}

/// Returns the indexes of the items of `list` that the patch would lose.
pub(super) fn review(
    list: Cursor,
    key: &str,
    groups: &BTreeMap<String, Group>,
    tool: Apply,
    check: &mut Check,
) -> BTreeSet<Option<usize>> {
    let (replace, server_side) = match tool {
        Apply::Helm3 | Apply::Helm4 => ("helm upgrade --force", "Helm 4's --server-side=true"),
        Apply::Argo => ("Replace=true", "ServerSideApply=true"),
        _ => ("kubectl replace", "kubectl apply --server-side"),
    };
    let tool = tool.title();
    let mut lost = BTreeSet::new();
    if groups.values().all(|group| group.live.is_empty()) {
        return lost;
    }
    let lacks_key = |item: &Cursor| item.child(key).is_none();
    // A server does not store an empty name.
    let lost_key = |item: &Cursor| item.child(key).is_none_or(|key| key.raw() == Raw::Text(""));
    if groups.values().any(|it| it.new.iter().any(lacks_key) || it.live.iter().any(lost_key)) {
        let message = format_args!(
            "{tool} cannot change an object in which an item of this list has, or had, no \
             {key}; use {replace}"
        );
        check.invalid(Code::APPLY_REFUSED, list, message);
    } else if !is_in_order(list, key, groups) {
        let message = format_args!(
            "{tool} cannot order its patch, since items with the same {key} stand apart; \
             remove one of them"
        );
        check.invalid(Code::APPLY_REFUSED, list, message);
    }
    for group in groups.values().filter(|group| group.new.len().max(group.old.len()) > 1) {
        let removes_all = group.new.len() < group.old.len();
        if let Some(&last) = group.new.last().filter(|_| removes_all || changed(group) > 0) {
            let effect = if removes_all { "removes all of them" } else { "mixes them up" };
            let message = format_args!(
                "{tool} tells items apart by {} alone, and several have had this one, so \
                 it {effect}; use {replace}, or {server_side} if another key differs",
                quoted(key)
            );
            check.advise(Code::APPLY_AMBIGUOUS_LIST, last, message);
        }
        lost.extend(group.new.iter().filter(|_| removes_all).map(|item| item.list_index()));
    }
    lost
}

/// How many of the group's items the patch holds. kubectl pairs them from the last one back.
fn changed(group: &Group) -> usize {
    let json = |item: &Cursor| serde_json::to_value(item).ok();
    let pairs = group.new.iter().rev().zip(group.old.iter().rev());
    group.new.len() - pairs.filter(|(new, old)| json(new) == json(old)).count()
}

/// The patch holds a group's items together, where the first one stands. The server refuses it
/// unless it finds them in that order in the list.
fn is_in_order(list: Cursor, key: &str, groups: &BTreeMap<String, Group>) -> bool {
    if groups.values().all(|group| group.new.len() < 2) {
        return true;
    }
    let order: Vec<String> = list.children().map(|item| identity(item, key)).collect();
    let (mut seen, mut rest) = (BTreeSet::new(), order.iter());
    let firsts = order.iter().filter(|&name| seen.insert(name));
    let mut patch =
        firsts.flat_map(|name| std::iter::repeat_n(name, groups.get(name).map_or(0, changed)));
    patch.all(|name| rest.any(|next| next == name))
}
