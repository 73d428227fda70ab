//! Cards by their names, and by what they say.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::OnceLock;

use super::describe::Sort;
use super::{Card, Topic};
use crate::project::index::Notes;

pub(in crate::project::index) struct Directory {
    /// By kind, namespace, name and group, then by file and line.
    cards: Vec<Card>,
    /// The places of the cards whose programs may make other objects.
    makers: Vec<u32>,
    labels: Register,
    allocations: Register,
}

/// The places of the cards that have a fact, under its digest. It is made once somebody asks.
#[derive(Default)]
struct Register {
    hasher: RandomState,
    places: OnceLock<HashMap<u64, Vec<u32>>>,
}

/// The start of the ids that have these first parts.
pub(super) fn prefix(parts: &[&str]) -> String {
    let mut all = String::with_capacity(parts.iter().map(|part| part.len() + 1).sum());
    parts.iter().for_each(|part| all.extend([part, "\0"]));
    all
}

impl Directory {
    pub fn taking(notes: &mut [Notes]) -> Self {
        let mut cards = Vec::with_capacity(notes.iter().map(|it| it.cards.len()).sum());
        notes.iter_mut().for_each(|notes| cards.extend(std::mem::take(&mut notes.cards)));
        fn position(card: &Card) -> (&str, &std::ffi::OsStr, usize) {
            (&card.id, card.path.as_os_str(), card.line)
        }
        cards.sort_unstable_by(|one, other| position(one).cmp(&position(other)));
        // A file may be named twice.
        cards.dedup_by(|one, other| position(one) == position(other));
        let may_make = |card: &Card| match card.sort {
            Sort::Pods => matches!(card.kind(), "Job" | "CronJob"),
            sort => sort == Sort::Operated,
        };
        let makers = (0..).zip(&cards).filter(|it| may_make(it.1)).map(|it| it.0).collect();
        Self { cards, makers, labels: Register::default(), allocations: Register::default() }
    }

    /// Those whose kind, namespace, name and group start with these parts.
    pub(super) fn under(&self, parts: &[&str]) -> &[Card] {
        let prefix = prefix(parts);
        let start = self.cards.partition_point(|card| *card.id < *prefix);
        let rest = self.cards.get(start..).unwrap_or_default();
        rest.get(..rest.partition_point(|card| card.id.starts_with(&prefix))).unwrap_or_default()
    }

    pub(super) fn makers(&self) -> impl ExactSizeIterator<Item = Option<&Card>> {
        self.makers.iter().map(|&place| self.cards.get(place as usize))
    }

    /// The workloads whose Pods have a label, or the Services that have an allocation. There may be
    /// others among them.
    pub(super) fn saying(&self, topic: Topic, namespace: &str, name: &str, value: &str) -> &[u32] {
        let (register, sort) = match topic {
            Topic::Label => (&self.labels, Sort::Pods),
            _ => (&self.allocations, Sort::Service),
        };
        let digest = |namespace: &str, name: &str, value: &str| {
            register.hasher.hash_one((if sort == Sort::Pods { namespace } else { "" }, name, value))
        };
        let wanted = digest(namespace, name, value);
        if register.places.get().is_none() {
            // Each thread starts elsewhere, so that they share the parsing and none only waits.
            let (front, back) = self.cards.split_at(wanted as usize % (self.cards.len() + 1));
            back.iter().chain(front).filter(|it| it.sort == sort).for_each(|it| _ = it.facts());
        }
        let places = register.places.get_or_init(|| {
            let mut places: HashMap<u64, Vec<u32>> = HashMap::new();
            for (place, card) in (0..).zip(&self.cards).filter(|(_, card)| card.sort == sort) {
                for (name, value) in card.facts().all(topic) {
                    places.entry(digest(card.namespace(), name, value)).or_default().push(place);
                }
            }
            places
        });
        places.get(&wanted).map_or(&[], Vec::as_slice)
    }

    pub(super) fn at(&self, place: u32) -> Option<&Card> {
        self.cards.get(place as usize)
    }
}

/// Of the cards of one object, those in this file.
pub(super) fn in_file<'c>(namesakes: &'c [Card], path: &Path) -> &'c [Card] {
    let start = namesakes.partition_point(|card| card.path.as_os_str() < path.as_os_str());
    let end = namesakes.partition_point(|card| card.path.as_os_str() <= path.as_os_str());
    namesakes.get(start..end).unwrap_or_default()
}
