//! The way from an object's root to one node, and the same way through another form of the object.

use std::sync::Arc;

use super::{File, Head, Part};

pub(super) struct Trail {
    pub head: Head,
    /// From the root, which it leaves out.
    pub steps: Vec<Step>,
    pub end: Part,
    /// Whether the key is meant, and not its value.
    pub is_at_key: bool,
}

pub(super) struct Step {
    pub part: Part,
    /// Set in a list.
    pub index: Option<usize>,
}

/// How far a trail leads in a document.
pub(super) struct Reach {
    pub part: Part,
    pub is_whole: bool,
}

/// Whether a variable will still change this text.
pub(super) fn has_variable(text: &str) -> bool {
    ["${", "$(", "{{"].iter().any(|opening| text.contains(opening))
}

impl Trail {
    /// To what starts at `offset`. An item starts where its first key does, and `field` tells which is meant.
    pub fn to(file: &Arc<File>, offset: usize, field: &str) -> Option<Self> {
        let head = file.head_at(offset)?.clone();
        if offset == head.start && field.is_empty() {
            // Most objects have no finding, and are placed without being parsed.
            return Some(Self {
                head,
                steps: Vec::new(),
                end: Part::nothing_in(file),
                is_at_key: false,
            });
        }
        let (root, mut steps) = (file.object(&head), Vec::new());
        descend(&root, offset, field, &mut steps);
        let end = steps.last().map_or(root, |step: &Step| step.part.clone());
        let has_own_value = end.is_scalar() && !end.node.value_span.is_empty();
        let is_at_key = has_own_value && end.node.value_span.start as usize != offset;
        Some(Self { head, steps, end, is_at_key })
    }

    /// The keys on the way, without the items of lists.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.steps.iter().filter(|step| step.index.is_none()).map(|step| step.part.key())
    }

    /// Through `start`, which stands for the node after `skipped` steps.
    pub fn follow(&self, start: &Part, skipped: usize) -> Reach {
        let mut part = start.clone();
        for step in self.steps.iter().skip(skipped) {
            let next = match step.index {
                Some(index) => counterpart(&step.part, index, &part),
                None => Some(part.get(step.part.key())).filter(Part::is_written),
            };
            let Some(next) = next else { return Reach { part, is_whole: false } };
            part = next;
        }
        Reach { part, is_whole: true }
    }

    /// Whether `part` says what the end of the trail says, or may once its variables are replaced.
    pub fn ends_like(&self, part: &Part) -> bool {
        self.is_at_key
            || !self.end.is_scalar()
            || part.scalar() == self.end.scalar()
            || has_variable(part.text())
    }

    pub fn spot_at(&self, part: &Part) -> super::Spot {
        if self.is_at_key { part.key_spot() } else { part.spot() }
    }
}

fn descend(part: &Part, offset: usize, field: &str, steps: &mut Vec<Step>) -> bool {
    let is_value = part.is_scalar() && part.node.value_span.start as usize == offset;
    let first = part.node.children.first().filter(|_| part.is_map() && part.key().is_empty());
    let means_first_key = first.is_some_and(|first| field.ends_with(&*first.key));
    if is_value || part.start() == offset && !means_first_key {
        return true;
    }
    for (index, child) in part.children().into_iter().enumerate() {
        steps.push(Step { part: child.clone(), index: part.is_list().then_some(index) });
        if descend(&child, offset, field, steps) {
            return true;
        }
        steps.pop();
    }
    false
}

/// The item of `list` that has most in common with `item`. Patches add items, and so move them.
fn counterpart(item: &Part, index: usize, list: &Part) -> Option<Part> {
    let likeness = |other: &Part| {
        let (name, own) = (other.get("name"), item.get("name"));
        if name.is_scalar() && name.scalar() != own.scalar() && !has_variable(name.text()) {
            return None;
        }
        let is_shared =
            |entry: &&Part| entry.is_scalar() && entry.scalar() == item.get(entry.key()).scalar();
        let is_same = item.is_scalar() && item.scalar() == other.scalar();
        Some(other.children().iter().filter(is_shared).count() + usize::from(is_same))
    };
    let items = list.items().into_iter().enumerate();
    let rated = items.filter_map(|(at, other)| Some(((likeness(&other)?, at == index), other)));
    let likely = rated.filter(|(rating, _)| *rating != (0, false));
    likely.max_by_key(|(rating, _)| *rating).map(|(_, other)| other)
}
