//! Where the crate's standard functions differ from the server's.

use cel::Env;
use cel::common::types::{
    CelBool, CelBytes, CelDouble, CelDuration, CelInt, CelString, CelTimestamp, CelType, CelUInt,
    Kind,
};
use cel::common::value::Val;

use super::super::budget::{bill, out_of_range};
use super::super::value::length;
use super::{Answer, Operands, Special, boolean, int, text, times};

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        "@bool" / 1 => |of| match of.text(0) {
            Some("1" | "t" | "T" | "true" | "True" | "TRUE") => boolean(true),
            Some("0" | "f" | "F" | "false" | "False" | "FALSE") => boolean(false),
            _ => boolean(*of.at(0)?.downcast_ref::<CelBool>()?.inner()),
        },
        // These two read a string, and pass other values on to the crate's function.
        "@double" / 1 => |of| match of.text(0) {
            Some(text) => Some(Box::new(CelDouble::from(parse_double(text)?))),
            None => Some(of.at(0)?.clone_as_boxed()),
        },
        "@uint" / 1 => |of| match of.text(0) {
            Some(text) if text.starts_with('+') => None,
            _ => Some(of.at(0)?.clone_as_boxed()),
        },
        "@string" / 1 => |of| match of.special(0) {
            Some(Special::Address(address)) => text(&address.to_string()),
            Some(Special::Range(range)) => text(&range.to_string()),
            _ => text(&spelling(of.at(0)?)?),
        },
        ".@contains" / 2 => |of| {
            let [one, other] = [of.at(0)?, of.at(1)?].map(|text| length(text).div_ceil(10));
            bill(one.saturating_mul(other)).ok()?;
            boolean(of.text(0)?.contains(of.text(1)?))
        },
        "@order" / 2 => |of| {
            bill(length(of.at(0)?).min(length(of.at(1)?)).div_ceil(10)).ok()?;
            int(of.at(0)?.as_comparer()?.compare(of.at(1)?).ok()? as i8)
        },
        ".@indexOf" / 3 => |of| search(of, |subject, wanted, start| Some(start + subject.get(start..)?.find(wanted)?)),
        ".@lastIndexOf" / 3 => |of| search(of, |subject, wanted, start| {
            subject.get(..subject.floor_char_boundary(start + wanted.len()))?.rfind(wanted)
        }),
    }
}

/// A plain value as Go writes it.
pub(super) fn spelling(value: &dyn Val) -> Option<String> {
    Some(match value.get_type().kind() {
        Kind::String => value.downcast_ref::<CelString>()?.inner().into(),
        Kind::Bytes => str::from_utf8(value.downcast_ref::<CelBytes>()?.inner()).ok()?.into(),
        Kind::Boolean => value.downcast_ref::<CelBool>()?.inner().to_string(),
        Kind::Int => value.downcast_ref::<CelInt>()?.inner().to_string(),
        Kind::UInt => value.downcast_ref::<CelUInt>()?.inner().to_string(),
        Kind::Double => spell_double(*value.downcast_ref::<CelDouble>()?.inner()),
        Kind::Timestamp => times::spell_time(value.downcast_ref::<CelTimestamp>()?.inner()),
        Kind::Duration => times::spell_duration(value.downcast_ref::<CelDuration>()?.inner()),
        Kind::NullType => "null".into(),
        _ => value.downcast_ref::<CelType>()?.name().into(),
    })
}

fn spell_double(number: f64) -> String {
    let scientific = format!("{number:e}");
    let parts = scientific.split_once('e');
    match parts.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent @ (..-4 | 6..))) => format!("{digits}e{exponent:+03}"),
        None if number.is_infinite() => format!("{}Inf", if number < 0.0 { '-' } else { '+' }),
        _ => number.to_string(),
    }
}

/// Go also reads hexadecimal, and digits in groups. It refuses a number that is too large.
pub(super) fn parse_double(text: &str) -> Option<f64> {
    let text = text.to_ascii_lowercase();
    let bare = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let hexadecimal = bare.strip_prefix("0x");
    let is_digit = |letter: char| letter.is_digit(if hexadecimal.is_some() { 16 } else { 10 });
    let is_grouped = bare.match_indices('_').all(|(place, _)| {
        let (before, after) = bare.split_at(place);
        (before.ends_with(is_digit) || before == "0x") && after.chars().nth(1).is_some_and(is_digit)
    });
    let size = match hexadecimal {
        _ if !is_grouped || bare.starts_with(['+', '-']) || bare == "nan" && text != bare => None,
        Some(digits) => parse_hexadecimal(&digits.replace('_', "")),
        None => bare.replace('_', "").parse().ok(),
    };
    let size = size.filter(|size: &f64| !size.is_infinite() || bare.starts_with("inf"))?;
    Some(if text.starts_with('-') { -size } else { size })
}

fn parse_hexadecimal(text: &str) -> Option<f64> {
    let (number, exponent) = text.split_once('p')?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let digits = u64::from_str_radix(&digits, 16).ok().or_else(out_of_range)?;
    Some(digits as f64 * 2f64.powi(exponent.clamp(-2000, 2000) as i32))
}

/// A search from an offset, which like the result counts characters. One past the end finds nothing.
fn search<'v>(of: Operands, find: fn(&str, &str, usize) -> Option<usize>) -> Answer<'v> {
    let (subject, wanted, offset) = (of.text(0)?, of.text(1)?, usize::try_from(of.int(2)?).ok()?);
    let start = subject.char_indices().nth(offset).map(|(start, _)| start);
    match start.and_then(|start| find(subject, wanted, start)) {
        _ if wanted.is_empty() => int(offset),
        Some(found) => int(subject.get(..found)?.chars().count()),
        None => int(-1),
    }
}
