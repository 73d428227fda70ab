//! The two limits on rules. *Cost* is the server's own count, past which it refuses the object. We
//! never count more of it than the server does. *Effort* is our work, which cost does not bound.

use std::cell::Cell;

use cel::ExecutionError;

use crate::model::work;

pub(super) const COST_OF_ONE_EXPRESSION: usize = 1_000_000;
pub(super) const EFFORT_FOR_ONE_OBJECT: usize = 40_000_000;
const FOR_ONE_EXPRESSION: Units = Units { cost: COST_OF_ONE_EXPRESSION, effort: 8_000_000 };
const FOR_ONE_OBJECT: Units = Units { cost: 10_000_000, effort: EFFORT_FOR_ONE_OBJECT };
const EFFORT_OF_A_FINDING: usize = 800;
/// A unit of effort is one node of an expression, or ten bytes that are copied.
const WORK_OF_EFFORT: usize = 150;

#[derive(Clone, Copy)]
struct Units {
    cost: usize,
    effort: usize,
}

/// Why an expression was stopped.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Cost,
    Effort,
    /// It met a value that the server can hold and we cannot.
    Range,
}

thread_local! {
    /// What the running expression has left. CEL's functions are plain `fn`s, which have no other
    /// way to reach it.
    static LEFT: Cell<Result<Units, Stop>> = const { Cell::new(Err(Stop::Effort)) };
}

/// What is left for the rules of one object. None once it is spent.
#[derive(Clone, Copy)]
pub(crate) struct Budget(Option<Units>);

impl Default for Budget {
    fn default() -> Self {
        Self(Some(FOR_ONE_OBJECT))
    }
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.0.is_none()
    }

    /// Keeps the number of findings within bounds. The next rule finds out if nothing is left.
    pub fn pay_for_finding(&mut self) {
        if let Some(left) = &mut self.0 {
            left.effort = left.effort.saturating_sub(EFFORT_OF_A_FINDING);
        }
    }

    /// After a stop the budget is spent, as the server runs no more rules either.
    pub(super) fn allow<T>(&mut self, task: impl FnOnce() -> T) -> Result<T, Stop> {
        let whole = self.0.take().ok_or(Stop::Effort)?;
        let granted = Units {
            cost: whole.cost.min(FOR_ONE_EXPRESSION.cost),
            effort: whole.effort.min(FOR_ONE_EXPRESSION.effort),
        };
        LEFT.set(Ok(granted));
        let result = task();
        let left = LEFT.replace(Err(Stop::Effort))?;
        self.0 = Some(Units {
            cost: whole.cost - granted.cost + left.cost,
            effort: whole.effort - granted.effort + left.effort,
        });
        Ok(result)
    }
}

/// Runs one expression of a policy, after whose stop others still run. Also returns its cost.
pub(super) fn measure<T>(
    effort: &Cell<usize>,
    task: impl FnOnce() -> T,
) -> (Result<T, Stop>, usize) {
    let granted =
        Units { effort: effort.get().min(FOR_ONE_EXPRESSION.effort), ..FOR_ONE_EXPRESSION };
    let mut budget = Budget(Some(granted));
    let result = budget.allow(task);
    let left = budget.0.unwrap_or(Units { cost: 0, effort: 0 });
    effort.set(effort.get() - granted.effort + left.effort);
    let is_counted = matches!(result, Ok(_) | Err(Stop::Cost));
    (result, if is_counted { granted.cost - left.cost } else { 0 })
}

fn update(change: impl FnOnce(Units) -> Result<Units, Stop>) -> Result<(), ExecutionError> {
    let left = LEFT.get().and_then(change);
    LEFT.set(left);
    left.map(drop).map_err(|_| ExecutionError::MissingArgumentOrTarget)
}

/// Pays for our own work.
pub(super) fn spend(effort: usize) -> Result<(), ExecutionError> {
    update(|left| {
        let rest = left.effort.checked_sub(effort).filter(|_| work::afford(effort, WORK_OF_EFFORT));
        Ok(Units { effort: rest.ok_or(Stop::Effort)?, ..left })
    })
}

/// Counts what the server counts.
pub(super) fn bill(cost: usize) -> Result<(), ExecutionError> {
    update(|left| Ok(Units { cost: left.cost.checked_sub(cost).ok_or(Stop::Cost)?, ..left }))
}

/// Leaves the rule unchecked, where failing it would be a guess.
pub(super) fn out_of_range<T>() -> Option<T> {
    let _ = update(|_| Err(Stop::Range));
    None
}
