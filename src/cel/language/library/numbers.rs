//! Functions on quantities and semantic versions.

use std::cmp::Ordering;

use cel::Env;
use cel::common::types::{CelBool, CelDouble};
use semver::Version;

use super::quantities::Quantity;
use super::{Operands, Special, boolean, int, special};

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        "isQuantity" / 1 => |of| boolean(Quantity::is_valid(of.text(0)?)),
        "quantity" / 1 => |of| special(Special::Quantity(Quantity::parse(of.text(0)?)?)),
        "sign" / 1 => |of| int(quantity(of, 0)?.sign()),
        ".isInteger" / 1 => |of| boolean(quantity(of, 0)?.integer().is_some()),
        ".asInteger" / 1 => |of| int(quantity(of, 0)?.integer()?),
        ".asApproximateFloat" / 1 => |of| Some(Box::new(CelDouble::from(quantity(of, 0)?.float()))),
        ".add" / 2 => |of| special(Special::Quantity(quantity(of, 0)?.plus(term(of)?)?)),
        ".sub" / 2 => |of| special(Special::Quantity(quantity(of, 0)?.plus(term(of)?.negated())?)),
        ".isGreaterThan" / 2 => |of| boolean(order(of)?.is_gt()),
        ".isLessThan" / 2 => |of| boolean(order(of)?.is_lt()),
        ".compareTo" / 2 => |of| int(order(of)? as i8),
        "isSemver" / 1 => |of| boolean(parse_version(of)?.is_some()),
        "isSemver" / 2 => |of| boolean(parse_version(of)?.is_some()),
        "semver" / 1 => |of| special(Special::Version(parse_version(of)??)),
        "semver" / 2 => |of| special(Special::Version(parse_version(of)??)),
        ".major" / 1 => |of| int(version(of, 0)?.major.cast_signed()),
        ".minor" / 1 => |of| int(version(of, 0)?.minor.cast_signed()),
        ".patch" / 1 => |of| int(version(of, 0)?.patch.cast_signed()),
    }
}

fn quantity(of: Operands, index: usize) -> Option<Quantity> {
    match of.special(index)? {
        Special::Quantity(quantity) => Some(*quantity),
        _ => None,
    }
}

/// What is added or taken away: a quantity or a whole number.
fn term(of: Operands) -> Option<Quantity> {
    quantity(of, 1).or(of.int(1).map(Quantity::whole))
}

fn order(of: Operands) -> Option<Ordering> {
    match version(of, 0) {
        Some(one) => Some(one.cmp_precedence(version(of, 1)?)),
        None => Some(quantity(of, 0)?.compare(quantity(of, 1)?)),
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
    let version = if normalizes { Version::parse(&normalized(text)) } else { Version::parse(text) };
    // The server reads each number of a pre-release into 64 bits.
    let is_too_large = |part: &str| {
        part.len() > 19 && part.bytes().all(|b| b.is_ascii_digit()) && part.parse::<u64>().is_err()
    };
    Some(version.ok().filter(|version| !version.pre.split('.').any(is_too_large)))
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
