//! The functions that charge for work. Each returns its first operand.

use cel::common::types::{CelInt, CelString, Kind};
use cel::common::value::{CowVal, Val};
use cel::{Env, ExecutionError};

use super::super::budget::spend;
use super::super::value::{items, size, weight};

type Passed<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

pub(super) fn declare(env: &mut Env) {
    super::declare(env, "@copy", 1, |operands| pay(operands, |value, _| weight(value, false)));
    super::declare(env, "@read", 1, |operands| pay(operands, |value, _| weight(value, true)));
    super::declare(env, "@count", 1, |operands| pay(operands, |value, _| number(value)));
    super::declare(env, "@loop", 2, |operands| pay(operands, for_loop));
    super::declare(env, "@product", 1, |operands| pay(operands, |value, _| product(value)));
    super::declare(env, "@square", 1, |operands| {
        pay(operands, |value, _| {
            items(value).map(|list| size(list).saturating_mul(2 * weight(list, true))).sum()
        })
    });
}

/// The `fee` is given the value, and the number that follows it.
fn pay<'b, 'v>(operands: Vec<CowVal<'b, 'v>>, fee: fn(&dyn Val, usize) -> usize) -> Passed<'b, 'v> {
    let mut operands = operands.into_iter();
    let value = operands.next().ok_or(ExecutionError::MissingArgumentOrTarget)?;
    spend(fee(value.as_ref(), operands.next().map_or(0, |extra| number(extra.as_ref()))))?;
    Ok(value)
}

fn number(value: &dyn Val) -> usize {
    value
        .downcast_ref::<CelInt>()
        .map_or(0, |number| usize::try_from(*number.inner()).unwrap_or(usize::MAX))
}

/// Each item is copied, and then meets every node of the step.
fn for_loop(range: &dyn Val, step_size: usize) -> usize {
    size(range)
        .saturating_mul(step_size)
        .saturating_add(items(range).map(|item| weight(item, false)).sum())
}

/// The first operand, once for every ten bytes of the longest of the others.
fn product(operands: &dyn Val) -> usize {
    let Some(target) = items(operands).next() else { return 0 };
    let texts = items(operands).skip(1).filter_map(|other| other.downcast_ref::<CelString>());
    let longest = texts.map(|text| text.len()).max().unwrap_or(0);
    match target.get_type().kind() {
        // A replacement may follow every byte.
        Kind::String if size(operands) > 2 => {
            (weight(target, true) + 1).saturating_mul(1 + longest / 2)
        }
        _ => (weight(target, true) + 1).saturating_mul(1 + longest.div_ceil(10)),
    }
}
