//! `format` on strings, which on the server writes numbers as for American English.

use cel::Env;
use cel::common::types::{CelBool, CelBytes, CelDouble, CelInt, CelString, CelUInt, Kind};
use cel::common::value::Val;

use super::super::budget::{out_of_range, spend};
use super::super::value::{items, value_at};
use super::conversions::{parse_double, spelling};
use super::text;

const USUAL_PRECISION: usize = 6;
const HIGHEST_PRECISION: usize = 255;
/// The effort of writing one value.
const WRITING: usize = 10;

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        ".@format" / 2 => |of| text(&format(of.text(0)?, &mut of.list(1)?)?),
    }
}

fn format<'a, 'v: 'a>(
    mut template: &str,
    values: &mut dyn Iterator<Item = &'a (dyn Val + 'v)>,
) -> Option<String> {
    let mut out = String::new();
    while let Some((plain, rest)) = template.split_once('%') {
        out += plain;
        let (precision, verb);
        (precision, verb, template) = clause(rest)?;
        match (verb, precision) {
            ('%', None) => out.push('%'),
            _ => out += &write(verb, precision, values.next()?)?,
        }
    }
    Some(out + template)
}

/// The precision and the verb that follow a `%`, and the rest of the text.
pub(in crate::cel::language) fn clause(text: &str) -> Option<(Option<usize>, char, &str)> {
    let (precision, rest) = match text.strip_prefix('.') {
        Some(rest) => {
            let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            (Some(digits.parse().ok()?), rest)
        }
        None => (None, text),
    };
    let mut letters = rest.chars();
    Some((precision, letters.next()?, letters.as_str()))
}

fn write(verb: char, precision: Option<usize>, value: &dyn Val) -> Option<String> {
    let precision = precision.unwrap_or(USUAL_PRECISION);
    spend(WRITING).ok()?;
    match verb {
        's' => plainly(value),
        'f' | 'e' if precision > HIGHEST_PRECISION => out_of_range(),
        'f' => Some(fixed(double(value)?, precision)),
        // The server takes the precision for a width.
        'e' => Some(format!("{:>precision$}", scientific(double(value)?))),
        'b' if let Some(on) = value.downcast_ref::<CelBool>() => {
            Some(u8::from(*on.inner()).to_string())
        }
        'x' | 'X' if let Some(bytes) = bytes(value) => {
            let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            Some(if verb == 'X' { digits.to_ascii_uppercase() } else { digits })
        }
        _ => integer(verb, value),
    }
}

fn bytes(value: &dyn Val) -> Option<&[u8]> {
    let text = value.downcast_ref::<CelString>().map(|text| text.inner().as_bytes());
    text.or_else(|| value.downcast_ref::<CelBytes>().map(CelBytes::inner))
}

fn integer(verb: char, value: &dyn Val) -> Option<String> {
    let (sign, size) = match value.downcast_ref::<CelInt>().map(CelInt::inner) {
        Some(signed) => (if *signed < 0 { "-" } else { "" }, signed.unsigned_abs()),
        None => ("", *value.downcast_ref::<CelUInt>()?.inner()),
    };
    Some(match verb {
        'd' => format!("{sign}{size}"),
        'b' => format!("{sign}{size:b}"),
        'o' => format!("{sign}{size:o}"),
        'x' => format!("{sign}{size:x}"),
        'X' => format!("{sign}{size:X}"),
        _ => return None,
    })
}

/// Without the sign of a zero.
fn double(value: &dyn Val) -> Option<f64> {
    match value.downcast_ref::<CelString>().map(CelString::inner) {
        Some(word @ ("NaN" | "Infinity" | "-Infinity")) => parse_double(word),
        _ => Some(value.downcast_ref::<CelDouble>()?.inner() + 0.0),
    }
}

fn fixed(number: f64, precision: usize) -> String {
    let mut text = format!("{number:.precision$}").replace("inf", "∞");
    let start = usize::from(number < 0.0);
    let end = if number.is_finite() { text.find('.').unwrap_or(text.len()) } else { 0 };
    for place in (start + 1..end).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    text
}

fn scientific(number: f64) -> String {
    let text = format!("{number:.USUAL_PRECISION$e}");
    let Some((digits, exponent)) = text.split_once('e') else { return fixed(number, 0) };
    let size = exponent.trim_start_matches('-');
    let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    let raised: String = format!("{size:0>2}").chars().filter_map(raised).collect();
    format!("{digits}×10{}{raised}", if size == exponent { "" } else { "⁻" })
}

fn plainly(value: &dyn Val) -> Option<String> {
    match value.get_type().kind() {
        Kind::List => {
            let members: Option<Vec<_>> = items(value).map(as_member).collect();
            Some(format!("[{}]", members?.join(", ")))
        }
        Kind::Map => {
            let entry = |key| Some([as_member(key)?, as_member(value_at(value, key)?.as_ref())?]);
            let entries: Option<std::collections::BTreeSet<_>> = items(value).map(entry).collect();
            let entries: Vec<_> = entries?.iter().map(|entry| entry.join(":")).collect();
            Some(format!("{{{}}}", entries.join(", ")))
        }
        _ => spelling(value),
    }
}

/// Inside a list or a map, a value looks more as it does in an expression.
fn as_member(value: &dyn Val) -> Option<String> {
    spend(WRITING).ok()?;
    let text = plainly(value)?;
    Some(match value.get_type().kind() {
        Kind::String => go_quoted(&text),
        Kind::Bytes => format!("b{}", go_quoted(&text)),
        Kind::Timestamp => format!("timestamp(\"{text}\")"),
        Kind::Duration => format!("duration(\"{text}\")"),
        Kind::Double => match value.downcast_ref::<CelDouble>()?.inner() {
            number if number.is_finite() => format!("{number:.USUAL_PRECISION$}"),
            _ => go_quoted(&text),
        },
        _ => text,
    })
}

fn go_quoted(text: &str) -> String {
    let mut out = String::from('"');
    for letter in text.chars() {
        // Rust leaves the same characters unescaped as Go, once they are not the first of a text.
        let is_printable = || format!(" {letter}").escape_debug().count() == 2;
        match u32::from(letter) {
            _ if matches!(letter, '"' | '\\') => out.extend(['\\', letter]),
            code @ 7..=13 => {
                out.push('\\');
                out.extend("abtnvfr".chars().nth(code as usize - 7));
            }
            code @ (..0x20 | 0x7f) => out += &format!("\\x{code:02x}"),
            _ if letter.is_ascii() || is_printable() => out.push(letter),
            code @ ..=0xffff => out += &format!("\\u{code:04x}"),
            code => out += &format!("\\U{code:08x}"),
        }
    }
    out + "\""
}
