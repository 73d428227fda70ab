//! What tells a fault from another of its code at its field, in a form that a baseline may keep.

use std::collections::HashMap;
use std::hash::Hasher;

use fnv::FnvHasher;

use crate::diagnostic::secrecy::{Withheld, Zones};
use crate::diagnostic::{Code, Finding, Related};
use crate::model::Object;
use crate::model::document::{Cursor, Raw, Span};
use crate::project::Verdict;

/// Their message alone says which rule is broken, or by how much.
const TOLD_BY_MESSAGE: [&str; 6] = ["cel", "ignore", "limit-range", "policy", "quota", "text"];
/// Many findings may be about one long value or list.
const LONGEST_READ: usize = 1024;

/// The same on every machine and in every release.
pub(crate) fn digest<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> u64 {
    let mut digest = FnvHasher::default();
    for part in parts {
        digest.write(part.as_ref().as_bytes());
        digest.write(&[0xff]);
    }
    digest.finish()
}

/// Without what changes when a line or an item moves: `[2]`, `file:12` and `line 12`.
pub(crate) fn without_positions(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for character in text.chars() {
        if !character.is_ascii_digit() || !kept.ends_with(['[', ':']) && !kept.ends_with("line ") {
            kept.push(character);
        }
    }
    kept
}

/// Of a finding for which no node is known.
pub(crate) fn of_words(finding: &Finding) -> u64 {
    digest([without_positions(&finding.message)])
}

/// `start` is that of the object's document, and `is_item` whether that holds others too.
pub(super) fn add(verdict: &mut Verdict, object: &Object, start: usize, is_item: bool) {
    if verdict.diagnostics.is_empty() {
        return;
    }
    let zones = Zones::of(&object.0);
    // An alias may lead into another item, which may be a Secret.
    let has_known_secrets = !is_item || !object.0.has_aliases();
    let facts = Facts { withheld: zones.strays(), zones, has_known_secrets };
    let mut nodes: HashMap<u32, Cursor> = HashMap::new();
    let places: [fn(Cursor) -> Span; 2] = [|node| node.span(), |node| node.own_key_span()];
    for place in places {
        for node in object.0.ever_held().filter(|&node| !place(node).is_empty()) {
            nodes.entry(place(node).shifted(start).start).or_insert(node);
        }
    }
    // A number in JSON is placed at its key, which may also stand for the map that it opens.
    let is_there = |first: &Cursor, finding: &Finding| {
        first.span().shifted(start).start == finding.span.start
            && finding.field.ends_with(first.entry_key())
    };
    for finding in verdict.diagnostics.iter_mut().map(|it| &mut it.finding) {
        let node = nodes.get(&finding.span.start).copied();
        let first = node.and_then(|node| node.children().next()).filter(|it| is_there(it, finding));
        finding.standing.digest = digest(facts.of(finding, first.or(node)));
    }
}

struct Facts<'d> {
    zones: Zones<'d>,
    withheld: Withheld,
    has_known_secrets: bool,
}

impl Facts<'_> {
    /// The names of the items that hold it, the value at fault, and the other object.
    fn of(&self, finding: &Finding, node: Option<Cursor>) -> Vec<String> {
        let holders = std::iter::successors(node, |node| node.parent());
        let items = holders.filter(|holder| holder.list_index().is_some());
        let names = items.filter_map(|item| item.child("name"));
        let mut facts: Vec<String> = names.map(|name| self.value(name)).collect();
        match node.filter(|_| finding.code != Code::FIELD_UNKNOWN) {
            Some(list) if list.raw() == Raw::List => {
                let items = list.children().take(LONGEST_READ).map(|item| self.value(item));
                let mut values: Vec<String> = items.filter(|it| !it.is_empty()).collect();
                values.sort();
                facts.extend(values);
            }
            other => facts.extend(other.map(|node| self.value(node))),
        }
        if let Some(Related { kind, namespace, name, .. }) = finding.related.as_deref() {
            facts.extend([kind, namespace, name].map(String::clone));
        }
        if TOLD_BY_MESSAGE.contains(&finding.code.family())
            || finding.code == Code::POD_SECURITY_WARNED
        {
            facts.push(without_positions(&finding.message));
        }
        facts
    }

    /// Empty for a map, a list or a secret, whose digest could be guessed back.
    fn value(&self, node: Cursor) -> String {
        match node.raw() {
            _ if !self.has_known_secrets || self.zones.at(node).is_value() => String::new(),
            Raw::Text(text) => {
                self.withheld.name(text.split_at(text.floor_char_boundary(LONGEST_READ)).0)
            }
            Raw::Int(number) => self.withheld.name(&number.to_string()),
            Raw::Float(number) => self.withheld.name(&number.to_string()),
            Raw::Bool(value) => value.to_string(),
            Raw::List | Raw::Map | Raw::Null | Raw::Unset => String::new(),
        }
    }
}
