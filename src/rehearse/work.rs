//! The limit on a rehearsal's work. Pods, Nodes, budgets and volumes are compared with one another,
//! so a small input could take a time, or a memory, that grows with their product.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Failure;

/// A unit is about one comparison of two labels.
const AT_THE_START: usize = 150_000_000;
const FOR_EACH_OBJECT: usize = 5_000;
const FOR_A_BYTE_THAT_IS_KEPT: usize = 2;

pub(super) const LIMIT: &str = "may do only so much work for the size of its input";

/// What is left. Once that is nothing, whatever was worked out meanwhile must be thrown away.
pub(super) struct Work(AtomicUsize);

impl Default for Work {
    fn default() -> Self {
        Self(AT_THE_START.into())
    }
}

impl Work {
    pub fn unlimited() -> Self {
        Self(usize::MAX.into())
    }

    /// For one more object of the input.
    pub fn earn(&mut self) {
        if !self.is_spent() {
            *self.0.get_mut() = self.0.get_mut().saturating_add(FOR_EACH_OBJECT);
        }
    }

    /// Pays for what is about to be done. False if it must be left undone.
    pub fn afford(&self, units: usize) -> bool {
        self.0.store(self.0.load(Relaxed).saturating_sub(units), Relaxed);
        !self.is_spent()
    }

    pub fn afford_pairs(&self, some: usize, others: usize) -> bool {
        self.afford(some.saturating_mul(others))
    }

    pub fn afford_bytes(&self, bytes: usize) -> bool {
        self.afford_pairs(bytes, FOR_A_BYTE_THAT_IS_KEPT)
    }

    pub fn is_spent(&self) -> bool {
        self.0.load(Relaxed) == 0
    }

    pub fn check(&self) -> Result<(), Failure> {
        if !self.is_spent() {
            return Ok(());
        }
        Err(Failure(format!("is past a limit: a rehearsal {LIMIT}")))
    }
}
