//! The limit on the work that rules may do. A unit is about one of the server's own, but we count
//! more of them, so that a rule that the server would stop is never reported as passed.

use std::cell::Cell;

use cel::ExecutionError;

const FOR_ONE_EXPRESSION: usize = 1_000_000;
const FOR_ONE_OBJECT: usize = 10_000_000;
const FOR_ONE_FINDING: usize = 200;

thread_local! {
    /// What the running expression has left, or None once it has asked for more. CEL's functions
    /// are plain `fn`s, which have no other way to reach it.
    static LEFT: Cell<Option<usize>> = const { Cell::new(None) };
}

/// What is left for the rules of one object.
pub(crate) struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(FOR_ONE_OBJECT)
    }
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }

    /// Keeps the number of findings within bounds. The next rule finds out if nothing is left.
    pub fn pay_for_finding(&mut self) {
        self.0 = self.0.saturating_sub(FOR_ONE_FINDING).max(self.0.min(1));
    }

    /// None if `work` asked for too much. Then the budget is spent, as the server stops there too.
    pub(super) fn allow<T>(&mut self, work: impl FnOnce() -> T) -> Option<T> {
        let granted = self.0.min(FOR_ONE_EXPRESSION);
        LEFT.set(Some(granted));
        let result = work();
        let left = LEFT.take();
        self.0 = left.map_or(0, |left| (self.0 - granted + left).max(1));
        left.map(|_| result)
    }
}

pub(super) fn spend(units: usize) -> Result<(), ExecutionError> {
    LEFT.set(LEFT.get().and_then(|left| left.checked_sub(units)));
    LEFT.get().map(drop).ok_or(ExecutionError::MissingArgumentOrTarget)
}
