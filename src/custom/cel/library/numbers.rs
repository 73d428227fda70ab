//! Functions on quantities and semantic versions.

use std::cmp::Ordering;

use cel::Env;
use cel::common::types::{CelBool, CelDouble};
use semver::Version;

use super::{Answer, Operands, Special, boolean, int, special};
use crate::formats::quantity::Amount;

const NANOS: i128 = 1_000_000_000;

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        "isQuantity" / 1 => |of| boolean(parse_quantity(of.text(0)?).is_some()),
        "quantity" / 1 => |of| special(parse_quantity(of.text(0)?)?),
        "sign" / 1 => |of| int(quantity(of, 0)?.0.signum()),
        ".isInteger" / 1 => |of| boolean(quantity(of, 0).and_then(integer).is_some()),
        ".asInteger" / 1 => |of| int(integer(quantity(of, 0)?)?),
        ".asApproximateFloat" / 1 => |of| Some(Box::new(CelDouble::from(quantity(of, 0)?.0 as f64 / 1e9))),
        ".add" / 2 => |of| combine(of, i128::saturating_add),
        ".sub" / 2 => |of| combine(of, i128::saturating_sub),
        ".isGreaterThan" / 2 => |of| boolean(order(of)?.is_gt()),
        ".isLessThan" / 2 => |of| boolean(order(of)?.is_lt()),
        ".compareTo" / 2 => |of| int(order(of)? as i8),
        "isSemver" / 1 => |of| boolean(parse_version(of)?.is_some()),
        "isSemver" / 2 => |of| boolean(parse_version(of)?.is_some()),
        "semver" / 1 => |of| special(Special::Version(parse_version(of)??)),
        "semver" / 2 => |of| special(Special::Version(parse_version(of)??)),
        ".major" / 1 => |of| int(version(of, 0)?.major),
        ".minor" / 1 => |of| int(version(of, 0)?.minor),
        ".patch" / 1 => |of| int(version(of, 0)?.patch),
    }
}

fn parse_quantity(text: &str) -> Option<Special> {
    let nanos = Amount::parse(text).filter(|_| text.trim() == text)?.nanos();
    // It is an integer if its last digit stands for a whole number of units.
    let (number, suffix) =
        text.split_at(text.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(text.len()));
    let decimals = number.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let last_digit = Amount::parse(&format!("0.{}1{suffix}", "0".repeat(decimals)))?.nanos();
    let digits = number.trim_start_matches(['+', '-', '0']).len().max(1);
    let is_integer = match suffix.strip_suffix('i').and_then(|prefix| "KMGTPE".find(prefix)) {
        // The server keeps a large binary quantity as a decimal.
        Some(power) => decimals == 0 && digits + 3 * power <= 11,
        None => last_digit >= NANOS / 10,
    };
    Some(Special::Quantity { nanos, is_integer })
}

/// A quantity or a whole number: its billionths, and whether the server holds it as an integer.
fn quantity(of: Operands, index: usize) -> Option<(i128, bool)> {
    match of.special(index) {
        Some(Special::Quantity { nanos, is_integer }) => Some((*nanos, *is_integer)),
        _ => of.int(index).filter(|_| index > 0).map(|units| (i128::from(units) * NANOS, true)),
    }
}

fn integer((nanos, is_integer): (i128, bool)) -> Option<i64> {
    i64::try_from(nanos / NANOS).ok().filter(|_| is_integer)
}

fn combine<'v>(of: Operands, operation: fn(i128, i128) -> i128) -> Answer<'v> {
    let ((one, is_integer), (other, other_is_integer)) = (quantity(of, 0)?, quantity(of, 1)?);
    special(Special::Quantity {
        nanos: operation(one, other),
        is_integer: is_integer && other_is_integer,
    })
}

fn order(of: Operands) -> Option<Ordering> {
    match version(of, 0) {
        Some(one) => Some(one.cmp_precedence(version(of, 1)?)),
        None => Some(quantity(of, 0)?.0.cmp(&quantity(of, 1)?.0)),
    }
}

fn version<'a>(of: Operands<'a, '_>, index: usize) -> Option<&'a Version> {
    match of.special(index)? {
        Special::Version(version) => Some(version),
        _ => None,
    }
}

/// None if the operand is no string, and then None if that is no version.
fn parse_version(of: Operands) -> Option<Option<Version>> {
    let text = of.text(0)?;
    let normalizes = of.at(1).is_some_and(|flag| flag.equals(&CelBool::from(true)));
    Some(if normalizes { Version::parse(&normalized(text)) } else { Version::parse(text) }.ok())
}

/// Without a leading `v` or leading zeros, and with all three numbers.
fn normalized(text: &str) -> String {
    let without_zeros = |part: &str| {
        let trimmed = part.trim_start_matches('0');
        let lost_its_number =
            trimmed != part && !trimmed.starts_with(|digit: char| digit.is_ascii_digit());
        format!("{}{trimmed}", if lost_its_number { "0" } else { "" })
    };
    let mut parts: Vec<String> =
        text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(without_zeros).collect();
    parts.resize(3, "0".into());
    parts.join(".")
}
