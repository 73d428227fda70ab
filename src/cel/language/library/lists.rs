//! Functions on lists, sets and maps, and equality.

use std::cmp::Ordering;
use std::collections::HashMap;

use cel::Env;
use cel::common::types::{CelInt, CelMap, CelMapKey, CelOptional, Kind};
use cel::common::value::{CowVal, Val};

use super::super::budget::bill;
use super::super::value::{contains, equal, items, length, size};
use super::{Answer, Operands, boolean, int, list, optional};

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        "@equal" / 2 => |of| boolean(are_equal(of)?),
        "@unequal" / 2 => |of| boolean(!are_equal(of)?),
        "@among" / 2 => is_among,
        "@keys" / 1 => keys,
        "@merge" / 1 => merge,
        ".isSorted" / 1 => |of| {
            let orders = of.list(0)?.zip(of.list(0)?.skip(1)).map(|(one, next)| order(one, next));
            boolean(orders.collect::<Option<Vec<_>>>()?.iter().all(|order| order.is_le()))
        },
        ".sum" / 2 => sum,
        ".min" / 1 => |of| extreme(of, Ordering::Less),
        ".max" / 1 => |of| extreme(of, Ordering::Greater),
        ".indexOf" / 2 => |of| int(positions(of)?.next().unwrap_or(-1)),
        ".lastIndexOf" / 2 => |of| int(positions(of)?.last().unwrap_or(-1)),
        ".first" / 1 => |of| optional(of.list(0)?.next().map(Val::clone_as_boxed)),
        ".last" / 1 => |of| {
            let index = CelInt::from(size(of.at(0)?) as i64 - 1);
            optional(of.at(0)?.as_indexer()?.get(&index).ok().map(CowVal::into_owned))
        },
        ".unwrapOpt" / 1 => present_values,
        "optional.unwrap" / 1 => present_values,
        "sets.contains" / 2 => |of| sets(of, 1, has_all),
        "sets.equivalent" / 2 => |of| sets(of, 2, |one, other| has_all(one, other) && has_all(other, one)),
        "sets.intersects" / 2 => |of| sets(of, 1, |one, other| items(one).any(|item| contains(other, item))),
    }
}

fn are_equal(of: Operands) -> Option<bool> {
    let (one, other) = (of.at(0)?, of.at(1)?);
    let shorter = match (of.text(0), of.text(1)) {
        // Reads no more of the longer text than of the shorter.
        (Some(one), Some(other)) => one.chars().zip(other.chars()).count(),
        (None, None) => length(one).min(length(other)),
        _ => 0,
    };
    bill(shorter.div_ceil(10)).ok()?;
    Some(equal(one, other))
}

fn is_among<'v>(of: Operands<'_, 'v>) -> Answer<'v> {
    match of.at(1)?.get_type().kind() {
        Kind::List => boolean(contains(of.at(1)?, of.at(0)?)),
        _ => boolean(of.at(1)?.as_container()?.contains(of.at(0)?).ok()?),
    }
}

fn keys<'v>(of: Operands<'_, 'v>) -> Answer<'v> {
    let range = of.at(0)?;
    match range.get_type().kind() {
        Kind::List => list((0..size(range)).map(int)),
        Kind::Map => list(items(range).map(|key| Some(key.clone_as_boxed()))),
        _ => None,
    }
}

/// One map of a list of maps, whose keys must all differ.
fn merge<'v>(of: Operands<'_, 'v>) -> Answer<'v> {
    let mut merged = HashMap::new();
    for map in of.list(0)? {
        for key in items(map) {
            let value = map.as_indexer()?.get(key).ok()?.into_owned();
            if merged.insert(CelMapKey::try_from(CowVal::Borrowed(key)).ok()?, value).is_some() {
                return None;
            }
        }
    }
    Some(Box::new(CelMap::from(merged)))
}

/// Two values that can each be ordered, but not against each other, count as equal.
fn order(one: &dyn Val, other: &dyn Val) -> Option<Ordering> {
    other.as_comparer()?;
    Some(one.as_comparer()?.compare(other).unwrap_or(Ordering::Equal))
}

/// The second operand is the sum of an empty list.
fn sum<'v>(of: Operands<'_, 'v>) -> Answer<'v> {
    let mut terms = of.list(0)?;
    let first = terms.next().or(of.at(1))?;
    let is_number = !matches!(first.get_type().kind(), Kind::String | Kind::Bytes | Kind::List);
    let start = is_number.then(|| first.clone_as_boxed())?;
    terms.try_fold(start, |sum, term| Some(sum.as_adder()?.add(term).ok()?.into_owned()))
}

fn extreme<'v>(of: Operands<'_, 'v>, wanted: Ordering) -> Answer<'v> {
    let mut rest = of.list(0)?;
    let first = rest.next()?;
    let found = rest
        .try_fold(first, |best, item| Some(if order(item, best)? == wanted { item } else { best }));
    found.map(Val::clone_as_boxed)
}

fn positions(of: Operands) -> Option<impl Iterator<Item = i64>> {
    let wanted = of.at(1)?;
    Some(of.list(0)?.zip(0..).filter(move |(item, _)| equal(*item, wanted)).map(|(_, index)| index))
}

fn present_values<'v>(of: Operands<'_, 'v>) -> Answer<'v> {
    let values = of.list(0)?.filter_map(|item| item.downcast_ref::<CelOptional>()?.option());
    list(values.map(|value| Some(value.clone_as_boxed())))
}

/// The server bills for every pair of items, even those that it never compares.
fn sets<'v>(of: Operands, passes: usize, test: fn(&dyn Val, &dyn Val) -> bool) -> Answer<'v> {
    let (one, other) = of.list(0).and(of.list(1)).and(of.at(0).zip(of.at(1)))?;
    bill(size(one).saturating_mul(passes * size(other)).saturating_add(1)).ok()?;
    boolean(test(one, other))
}

fn has_all(whole: &dyn Val, part: &dyn Val) -> bool {
    items(part).all(|item| contains(whole, item))
}
