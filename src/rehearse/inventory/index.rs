//! Finds the labels that a selector may match, and the reverse, without trying every pair.
//!
//! Entries are numbers, and are never removed. The caller checks each one that it is given.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::rehearse::selector::{Labels, Selector};
use crate::rehearse::work::Work;

const WORK_OF_A_MARK: usize = 6;

/// One namespace, or all.
pub(in crate::rehearse) type Scope<'a> = Option<&'a str>;

/// A hash of a scope alone, with a label's key, or with its key and value.
type Mark = u64;

#[derive(Default)]
struct Shelves(HashMap<Mark, Vec<usize>>);

/// Of things that have labels.
#[derive(Default)]
pub(in crate::rehearse) struct ByLabels(Shelves);

/// Of things that have a selector.
#[derive(Default)]
pub(in crate::rehearse) struct BySelector(Shelves);

impl ByLabels {
    pub fn add(&mut self, scope: Scope, labels: &Labels, entry: usize) {
        self.0.add(marks_of(scope, labels), entry);
    }

    pub fn candidates(&self, scope: Scope, selector: &Selector, work: &Work) -> Vec<usize> {
        if work.is_spent() || !work.afford_pairs(selector.size(), WORK_OF_A_MARK) {
            return Vec::new();
        }
        self.0.entries(self.0.narrowest(scope, selector).into_iter(), work).collect()
    }
}

impl BySelector {
    pub fn add(&mut self, scope: Scope, selector: &Selector, entry: usize) {
        self.0.add(self.0.narrowest(scope, selector), entry);
    }

    pub fn candidates(
        &self,
        scope: Scope,
        labels: &Labels,
        work: &Work,
    ) -> impl Iterator<Item = usize> {
        self.0.entries(marks_of(scope, labels), work)
    }
}

impl Shelves {
    fn add(&mut self, marks: impl IntoIterator<Item = Mark>, entry: usize) {
        marks.into_iter().for_each(|mark| self.0.entry(mark).or_default().push(entry));
    }

    fn entries(
        &self,
        marks: impl Iterator<Item = Mark>,
        work: &Work,
    ) -> impl Iterator<Item = usize> {
        let marks = marks.take_while(|_| work.afford(WORK_OF_A_MARK));
        marks.filter_map(|mark| self.0.get(&mark)).flatten().copied().take_while(|_| work.afford(3))
    }

    /// Marks of which all labels that the selector matches have exactly one, with the fewest entries.
    fn narrowest(&self, scope: Scope, selector: &Selector) -> BTreeSet<Mark> {
        let choices = selector.0.iter().filter_map(|it| it.needs()).map(|(key, values)| {
            let Some(values) = values else { return [mark(scope, Some(key), None)].into() };
            values.iter().map(|value| mark(scope, Some(key), Some(value))).collect()
        });
        let entries = |marks: &BTreeSet<Mark>| -> usize {
            marks.iter().filter_map(|mark| self.0.get(mark)).map(Vec::len).sum()
        };
        choices.min_by_key(entries).unwrap_or_else(|| [mark(scope, None, None)].into())
    }
}

fn mark(scope: Scope, key: Option<&str>, value: Option<&str>) -> Mark {
    BuildHasherDefault::<DefaultHasher>::default().hash_one((scope, key, value))
}

fn marks_of(scope: Scope, labels: &Labels) -> impl Iterator<Item = Mark> {
    let own = labels.iter().flat_map(move |(key, value)| {
        [Some(value.as_str()), None].map(|value| mark(scope, Some(key), value))
    });
    [mark(scope, None, None)].into_iter().chain(own)
}
