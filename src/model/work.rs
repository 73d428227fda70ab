//! A limit on the work of one request, for a host that must answer in time and has no clock.
//!
//! A unit is about a nanosecond of the policy module's time. Whatever cannot pay may stop with any
//! result, since an answer during which the allowance ran out is thrown away.

use std::cell::Cell;

/// What it costs at least to judge one value of an object.
pub(crate) const VALUE: usize = 1200;

#[derive(Clone, Copy)]
enum Allowance {
    Unlimited,
    Left(usize),
    Spent,
}

thread_local! {
    /// Not a parameter, because CEL's functions are plain `fn`s that could not be given one.
    static ALLOWANCE: Cell<Allowance> = const { Cell::new(Allowance::Unlimited) };
}

/// Runs `task` with an allowance of that many units.
pub(crate) fn within<T>(units: usize, task: impl FnOnce() -> T) -> T {
    let outer = ALLOWANCE.replace(Allowance::Left(units));
    let result = task();
    ALLOWANCE.set(outer);
    result
}

/// Pays for `count` things at a `price` each. False from the first time that too little is left.
pub(crate) fn afford(count: usize, price: usize) -> bool {
    if let Allowance::Left(left) = ALLOWANCE.get() {
        let left = left.checked_sub(count.saturating_mul(price));
        ALLOWANCE.set(left.map_or(Allowance::Spent, Allowance::Left));
    }
    !is_spent()
}

/// Like `afford`, but what is there stays to be paid later.
pub(crate) fn require(units: usize) -> bool {
    let before = ALLOWANCE.get();
    afford(units, 1).then(|| ALLOWANCE.set(before)).is_some()
}

pub(crate) fn is_spent() -> bool {
    matches!(ALLOWANCE.get(), Allowance::Spent)
}

pub(crate) fn is_limited() -> bool {
    !matches!(ALLOWANCE.get(), Allowance::Unlimited)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowance_stays_spent_and_ends_with_its_task() {
        let answers = within(10, || [require(10), afford(2, 5), require(1), afford(0, 0)]);
        assert_eq!(answers, [true, true, false, false]);
        assert!(afford(usize::MAX, 2));
    }
}
