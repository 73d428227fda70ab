//! What a scalar means to kubectl, which reads YAML 1.1 and sends JSON.

use std::borrow::Cow;

use crate::model::document::Raw;

/// The meaning of a scalar that has neither quotes nor a tag.
pub(super) fn resolve(text: &str) -> Raw<'_> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Raw::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Raw::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Raw::Bool(false)
        }
        _ if text.starts_with(|first| matches!(first, '0'..='9' | '+' | '-' | '.')) => {
            numeric(text).unwrap_or(Raw::Text(text))
        }
        _ => Raw::Text(text),
    }
}

fn numeric(text: &str) -> Option<Raw<'static>> {
    match text {
        ".nan" | ".NaN" | ".NAN" => return Some(Raw::Float(f64::NAN)),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => {
            return Some(Raw::Float(f64::INFINITY));
        }
        "-.inf" | "-.Inf" | "-.INF" => return Some(Raw::Float(f64::NEG_INFINITY)),
        _ => {}
    }
    let bare = if text.contains('_') { text.replace('_', "").into() } else { Cow::from(text) };
    // Rust also reads "+inf" and "-nan", and a number too large for a float stays a string.
    integer(&bare).or_else(|| bare.parse().ok().filter(|n: &f64| n.is_finite()).map(Raw::Float))
}

/// In Go's notation, where a leading zero means octal.
fn integer(text: &str) -> Option<Raw<'static>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (if unsigned.starts_with('0') { 8 } else { 10 }, unsigned),
    };
    let size = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    let value = if text.starts_with('-') { -i128::from(size) } else { size.into() };
    let is_unsigned = unsigned.len() == text.len();
    i64::try_from(value).ok().map(Raw::Int).or(is_unsigned.then_some(Raw::Float(size as f64)))
}

/// kubectl writes a whole float without its point, so the server reads `80.0` as an integer.
pub(super) fn number(value: f64) -> Raw<'static> {
    let is_whole = value.fract() == 0.0 && value.abs() < i64::MAX as f64;
    if is_whole { Raw::Int(value as i64) } else { Raw::Float(value) }
}

/// The string that a key becomes in JSON.
#[inline]
pub(super) fn key_text(key: Raw<'_>) -> Option<Cow<'_, str>> {
    Some(match key {
        Raw::Text(text) => text.into(),
        Raw::Bool(value) => value.to_string().into(),
        Raw::Int(value) => value.to_string().into(),
        Raw::Float(value) => float_key(value as f32).into(),
        Raw::Null | Raw::Unset | Raw::List | Raw::Map => return None,
    })
}

/// Go's shortest `%g`.
fn float_key(value: f32) -> String {
    let scientific = format!("{value:e}");
    let parts = scientific.split_once('e').map(|(digits, power)| (digits, power.parse::<i32>()));
    match parts {
        Some((_, Ok(-4..=5))) => value.to_string(),
        Some((digits, Ok(power))) => format!("{digits}e{power:+03}"),
        _ if value.is_nan() => ".nan".into(),
        _ => if value > 0.0 { ".inf" } else { "-.inf" }.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_read_in_go_notation() {
        let cases = [("0644", 420), ("0o17", 15), ("0x1F", 31), ("-0b11", -3), ("+1_000", 1000)];
        for (text, value) in cases {
            assert_eq!(resolve(text), Raw::Int(value), "{text}");
        }
        assert_eq!(resolve("-9223372036854775808"), Raw::Int(i64::MIN));
    }

    #[test]
    fn what_is_no_integer_may_be_a_float() {
        for (text, value) in [("089", 89.0), ("12345e7", 12345e7), (".5", 0.5), ("1.", 1.0)] {
            assert_eq!(resolve(text), Raw::Float(value), "{text}");
        }
    }

    #[test]
    fn everything_else_is_a_string() {
        for text in ["yEs", "1:30", "2024-01-15", "123e4567", "0x", "0x+1", "-", "+inf", "1.2.3"] {
            assert_eq!(resolve(text), Raw::Text(text));
        }
    }

    #[test]
    fn keys_become_strings() {
        for (text, key) in [("on", "true"), ("0x10", "16"), ("1.10", "1.1"), ("1e7", "1e+07")] {
            assert_eq!(key_text(resolve(text)).as_deref(), Some(key));
        }
        assert_eq!(key_text(resolve("~")), None);
    }
}
