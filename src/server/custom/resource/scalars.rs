//! The OpenAPI keywords about a single value: its type, its choices, its length and its range.

use std::cmp::Ordering;

use serde_json::Value;

use super::openapi::{Validator, work_of_reading};
use super::words::{spelling_hint, wants_hints};
use crate::cel::schema::{self, Limit, Schema, Shape, truncated};
use crate::cel::text::formats::Format;
use crate::model::document::Raw;
use crate::server::rules::prelude::*;

const CHECKS_WHOLE_NUMBERS: Releases = Releases::since(35);
pub(crate) const KNOWS_NUMBER_FORMATS: Releases = Releases::since(36);
const LONGEST_PATTERN_SHOWN: usize = 60;
const OVERFLOWING_BOUND: &str = "is refused like every whole number here, since the schema's bound \
    overflows 64 bits in the server; remove the bound, or lower it to 9223372036854774784";

/// Whether the value has the schema's type.
pub(super) fn shape(value: Cursor, schema: &Schema, has_format: bool, out: &mut Validator) -> bool {
    use Shape::{Array, Boolean, IntOrString, Integer, Number, Object, String};
    let wanted = if out.is_default { schema.declared } else { schema.shape };
    let fits = match (wanted, value.raw()) {
        (shape, Raw::Null) => schema.nullable || shape.is_none(),
        (None | Some(Array | Boolean | Object | String), Raw::Text(_) | Raw::List)
            if has_format || out.is_default && !schema.format.is_empty() =>
        {
            true
        }
        (None, _) => !has_format,
        (Some(Integer | IntOrString), Raw::Float(number)) => is_whole(number),
        (Some(Array), Raw::List)
        | (Some(Boolean), Raw::Bool(_))
        | (Some(Integer | IntOrString | Number), Raw::Int(_))
        | (Some(Number), Raw::Float(_))
        | (Some(Object), Raw::Map)
        | (Some(String | IntOrString), Raw::Text(_)) => true,
        _ => false,
    };
    if !fits {
        out.refuse_as(
            Code::FIELD_WRONG_TYPE,
            value,
            Reason::TypeInvalid,
            wrong_type(value, wanted.unwrap_or(String)),
        );
    }
    fits
}

fn wrong_type(value: Cursor, wanted: Shape) -> String {
    let expected = match wanted {
        Shape::Array => "a list",
        Shape::Boolean => "true or false",
        Shape::Integer => "a whole number",
        Shape::IntOrString => "a whole number or a string",
        Shape::Number => "a number",
        Shape::Object => "a map of fields",
        Shape::String => "a string",
    };
    let found = match (value.raw(), wanted) {
        (Raw::Bool(_), Shape::String) => "a boolean; put it in quotes",
        (Raw::Bool(_), _) => "a boolean",
        (Raw::Int(_) | Raw::Float(_), Shape::String) => "a number; put it in quotes",
        (Raw::Float(_), Shape::IntOrString) => "a number with a fraction; put it in quotes",
        (Raw::Float(_), Shape::Integer) => "a number with a fraction, or a very large one",
        (Raw::Int(_) | Raw::Float(_), _) => "a number",
        (Raw::Text(text), Shape::Integer | Shape::Number) if text.parse::<f64>().is_ok() => {
            "a string; remove the quotes"
        }
        (Raw::Text("true" | "false"), Shape::Boolean) => "a string; remove the quotes",
        (Raw::Text(_), _) => "a string",
        (Raw::List, _) => "a list",
        (Raw::Map, Shape::Array) => "a map; start each item with \"- \"",
        (Raw::Map, _) => "a map",
        (Raw::Null | Raw::Unset, _) => "null",
    };
    format!("must be {expected}, but is {found}")
}

/// With the server's allowance for rounding, up to the largest number that JSON holds exactly.
fn is_whole(number: f64) -> bool {
    const LARGEST: f64 = ((1u64 << 53) - 1) as f64;
    let whole = number.trunc();
    number.abs() <= LARGEST
        && (number == whole || number > 0.0 && (number - whole) / (number + whole) < 1e-9)
}

pub(super) fn choice(value: Cursor, schema: &Schema, out: &mut Validator) {
    if schema.choices.is_empty()
        || !out.afford(value, work_of_reading(value))
        || schema.choices.allow(value)
    {
        return;
    }
    let mut message = format!("must be {}", schema.choices.in_words);
    if let Raw::Text(text) = value.raw()
        && wants_hints(out.check)
    {
        let mut names = schema.choices.iter().map(|it| Value::as_str(it).unwrap_or_default());
        let hint = spelling_hint(text, &mut names);
        message += &format!(", not {}{hint}", quoted(text));
    }
    out.refuse_as(Code::FIELD_UNSUPPORTED_VALUE, value, Reason::NotSupported, message);
}

/// Any field of a custom resource may be a secret, so these messages leave the value out.
pub(super) fn text(value: Cursor, schema: &Schema, format: Option<&Format>, out: &mut Validator) {
    let text = value.text();
    let length = text.chars().count() as i64;
    if let Some(most) = schema.length.most.filter(|most| length > *most) {
        out.refuse_as(
            Code::FIELD_TOO_LARGE,
            value,
            Reason::TooLong,
            format!("has {length} characters; the limit is {most}"),
        );
    } else if length < schema.length.least {
        let message = format!("has {length} characters; it needs at least {}", schema.length.least);
        out.refuse(value, Reason::Invalid, message);
    } else if let Some(pattern) = &schema.pattern {
        match out
            .afford_pattern(value, pattern.work(text) / 10)
            .then(|| pattern.matches(text))
            .flatten()
        {
            Some(true) => {}
            Some(false) if pattern.source.len() > LONGEST_PATTERN_SHOWN => {
                let message = "does not match the pattern that the definition gives for this field";
                out.refuse(value, Reason::Invalid, message.into());
            }
            Some(false) => {
                let message = format!(
                    "does not match the definition's pattern, {}",
                    pattern.source.escape_debug().to_string().replace("\\\\", "\\")
                );
                out.refuse(value, Reason::Invalid, message);
            }
            None => out
                .check
                .leave_unchecked(value, "was left unchecked: its pattern cannot be tried here"),
        }
    }
    if let Some(format) = format.filter(|format| !(format.accepts)(text)) {
        out.refuse(value, Reason::TypeInvalid, format!("is not {}", format.description));
    }
}

pub(super) fn number(value: Cursor, schema: &Schema, out: &mut Validator) {
    let given = schema::number(value).unwrap_or_default();
    let whole = match value.raw() {
        Raw::Int(whole) => Some(whole),
        _ => None,
    };
    if let Some(kind) = misfit(given, whole, schema, out.check) {
        out.refuse_at_base(value, &format!("is not {kind}"));
    }
    // Against a whole number, the server cuts the fraction off the schema's own numbers.
    let operand = |bound: f64, out: &mut Validator| match misfit(bound, None, schema, out.check) {
        Some(kind) => {
            out.refuse_at_base(
                value,
                &format!("has the bound {bound} in its schema, which is not {kind}"),
            );
            None
        }
        None => whole,
    };
    for (limit, beyond, words) in [
        (schema.minimum, Ordering::Less, ["at least", "more than"]),
        (schema.maximum, Ordering::Greater, ["at most", "less than"]),
    ] {
        let Some(Limit { value: bound, exclusive }) = limit else { continue };
        let whole = operand(bound, out);
        let order = whole.map_or(given.partial_cmp(&bound), |it| Some(it.cmp(&truncated(bound))));
        if order == Some(beyond) || exclusive && order == Some(Ordering::Equal) {
            let [inclusive_words, exclusive_words] = words;
            let words = if exclusive { exclusive_words } else { inclusive_words };
            let message = match whole.is_some() && bound > 0.0 && truncated(bound) < 0 {
                true => OVERFLOWING_BOUND.into(),
                false => format!("must be {words} {bound}, not {given}"),
            };
            out.refuse(value, Reason::Invalid, message);
        }
    }
    if let Some(factor) = schema.multiple_of {
        let is_multiple = match operand(factor, out) {
            Some(whole) => truncated(factor) >= 1 && whole % truncated(factor) == 0,
            None if factor < 1.0 => factor > 0.0 && is_whole(1.0 / factor * given),
            None => is_whole(given / factor),
        };
        if !is_multiple {
            let quirk = if factor < 1.0 && whole.is_some() {
                "; with such a step the server refuses every whole number"
            } else {
                ""
            };
            out.refuse(
                value,
                Reason::Invalid,
                format!("must be a multiple of {factor}, not {given}{quirk}"),
            );
        }
    }
}

/// The kind of number that the schema's type and format call for, if `number` is not one.
fn misfit(number: f64, whole: Option<i64>, schema: &Schema, check: &Check) -> Option<&'static str> {
    let format = if check.release_in(KNOWS_NUMBER_FORMATS) { schema.format.as_str() } else { "" };
    let is_within = |end: f64| number.fract() == 0.0 && (-end..end).contains(&number);
    let (fits, kind) = match (schema.shape?, format) {
        (Shape::Integer, "int32") => {
            (is_within(2f64.powi(31)), "a whole number that fits in 32 bits")
        }
        (Shape::Integer, _) => {
            (whole.is_some() || is_within(2f64.powi(63)), "a whole number that fits in 64 bits")
        }
        (Shape::Number, "float") => ((number as f32).is_finite(), "a number that fits in 32 bits"),
        _ => return None,
    };
    (!fits && check.release_in(CHECKS_WHOLE_NUMBERS)).then_some(kind)
}
