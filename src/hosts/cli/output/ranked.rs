//! The findings that matter most, for a reader that takes only so many.

use super::Denied;
use crate::diagnostic::Severity;
use crate::project::{Diagnostic, Verdict};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Fails,
    Warns,
    Unchecked,
}

impl Denied {
    pub(super) fn rank(self, diagnostic: &Diagnostic, verdict: &Verdict) -> Rank {
        match diagnostic.severity {
            _ if self.fails(diagnostic, verdict) => Rank::Fails,
            Severity::Unchecked => Rank::Unchecked,
            _ => Rank::Warns,
        }
    }
}

pub(super) struct Ranked<T> {
    limit: usize,
    /// Each with its number.
    kept: Vec<(Rank, usize, T)>,
    counts: [usize; 3],
}

impl<T> Ranked<T> {
    pub fn new(limit: usize) -> Self {
        Self { limit, kept: Vec::new(), counts: [0; 3] }
    }

    pub fn add(&mut self, rank: Rank, make: impl FnOnce() -> T) {
        if self.counts.iter().take(rank as usize + 1).sum::<usize>() < self.limit {
            self.kept.push((rank, self.count(), make()));
        }
        self.counts.get_mut(rank as usize).into_iter().for_each(|count| *count += 1);
    }

    /// With those that are not kept.
    pub fn count(&self) -> usize {
        self.counts.iter().sum()
    }

    /// What fails comes first. Each has its number.
    pub fn take(&mut self) -> Vec<(usize, T)> {
        self.kept.sort_by_key(|(rank, ..)| *rank);
        self.kept.drain(..).take(self.limit).map(|(_, number, item)| (number, item)).collect()
    }
}
