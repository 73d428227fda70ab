//! The functions that charge for work. Each returns its first operand.

use cel::common::types::{CelBool, CelInt, CelString, Kind};
use cel::common::value::{CowVal, Val};
use cel::{Env, ExecutionError};

use super::super::budget::{bill, spend};
use super::super::trail::require_known;
use super::super::value::{items, length, size, value_at, weight, weight_of_items};

type Passed<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;
type Paid = Result<(), ExecutionError>;

/// The name, the number of operands, and the fee for the value and the numbers that follow it.
macro_rules! fees {
    ($($name:literal / $count:literal => $fee:expr,)*) => {
        pub(super) fn declare(env: &mut Env) {
            $(super::declare(env, $name, $count, |operands| pay(operands, $fee));)*
        }

        pub(in crate::cel::language) fn is_fee(name: &str) -> bool {
            matches!(name, $($name)|*)
        }
    };
}

fees! {
    "@copy" / 1 => |value, _| spend(weight(value, false)),
    "@read" / 1 => |value, _| spend(weight(value, true)),
    "@items" / 1 => |range, _| spend(weight_of_items(range)),
    "@hash" / 1 => |map, _| spend(8 + 4 * size(map)),
    "@count" / 1 => |value, _| spend(number(value)),
    "@product" / 1 => |operands, _| spend(product(operands)),
    "@known" / 1 => |value, _| require_known(value),
    "@addend" / 1 => |value, _| match value.get_type().kind() {
        Kind::Map => Err(ExecutionError::function_error("+", "")),
        _ => Ok(()),
    },
    "@bill" / 2 => |_, [cost, ..]| bill(cost),
    "@scan" / 2 => |value, [tenths, ..]| bill(length(value).saturating_mul(tenths).div_ceil(10)),
    "@traverse" / 1 => |value, _| spend(weight(value, true)).and_then(|()| bill(traversal(value))),
    "@pairs" / 1 => |list, _| {
        bill(size(list).saturating_mul(2 * size(list)))?;
        spend(size(list).saturating_mul(weight(list, true)))
    },
    "@loop" / 3 => |range, [cost, effort, _]| {
        bill(size(range).saturating_mul(cost))?;
        spend(size(range).saturating_mul(effort))
    },
    "@step" / 4 => |goes_on, [condition, step, effort]| {
        bill(condition + if goes_on.equals(&CelBool::from(true)) { step } else { 0 })?;
        spend(effort)
    },
}

fn pay<'b, 'v>(
    operands: Vec<CowVal<'b, 'v>>,
    fee: fn(&dyn Val, [usize; 3]) -> Paid,
) -> Passed<'b, 'v> {
    let mut operands = operands.into_iter();
    let value = operands.next().ok_or(ExecutionError::MissingArgumentOrTarget)?;
    let numbers = [(); 3].map(|()| operands.next().map_or(0, |extra| number(extra.as_ref())));
    fee(value.as_ref(), numbers)?;
    Ok(value)
}

fn number(value: &dyn Val) -> usize {
    let whole = value.downcast_ref::<CelInt>().map_or(0, |number| *number.inner());
    usize::try_from(whole.max(0)).unwrap_or(usize::MAX)
}

/// What the server bills for reading all of a value.
fn traversal(value: &dyn Val) -> usize {
    let entry = |key| value_at(value, key).map_or(0, |found| traversal(found.as_ref()));
    match value.get_type().kind() {
        Kind::String | Kind::Bytes => weight(value, false),
        Kind::List => items(value).map(traversal).sum(),
        Kind::Map => items(value).map(|key| traversal(key) + entry(key)).sum(),
        _ => 1,
    }
}

/// The first operand, once for every ten bytes of the longest of the others.
fn product(operands: &dyn Val) -> usize {
    let Some(target) = items(operands).next() else { return 0 };
    let texts = items(operands).skip(1).filter_map(|other| other.downcast_ref::<CelString>());
    let longest = texts.map(|text| text.len()).max().unwrap_or(0);
    match target.get_type().kind() {
        // A replacement may follow every byte.
        Kind::String if size(operands) > 2 => {
            (weight(target, true) + 1).saturating_mul(1 + longest)
        }
        _ => (weight(target, true) + 1).saturating_mul(1 + longest.div_ceil(10)),
    }
}
