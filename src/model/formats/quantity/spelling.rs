//! How the server spells a quantity that it returns.

use super::{Amount, BINARY, DECIMAL, NANOS, Parts, decimal_exponent};

/// A quantity stays in the notation in which it was written, as far as its value allows.
#[derive(Clone, Copy, PartialEq)]
enum Notation {
    Binary,
    Decimal,
    Exponent,
}

impl Notation {
    fn of(text: &str) -> Self {
        match Parts::of(text).suffix {
            suffix if BINARY.contains(&suffix) => Self::Binary,
            suffix if DECIMAL.iter().any(|(known, _)| *known == suffix) => Self::Decimal,
            _ => Self::Exponent,
        }
    }
}

/// A number of thousandths in the notation of `model`, for a value that the server derives from it.
pub(crate) fn millis_like(millis: i128, model: &str) -> String {
    const KIBI: i128 = 1_024_000;
    let (count, suffix) = match Notation::of(model) {
        Notation::Binary if millis % KIBI == 0 => (millis / KIBI, "Ki"),
        Notation::Exponent => (millis, "e-3"),
        _ => (millis, "m"),
    };
    format!("{count}{suffix}")
}

/// `0.5` is `500m`, and `1024Mi` is `1Gi`. What is no quantity is 0.
pub(crate) fn canonical(text: &str) -> String {
    let (text, notation) = (text.trim_matches(' '), Notation::of(text));
    let Amount { excess, nanos } = Amount::parse(text).unwrap_or_default();
    if nanos == 0 {
        return "0".into();
    }
    if looks_canonical(text) {
        return text.into();
    }
    if notation == Notation::Binary && nanos % (NANOS << 10) == 0 {
        let units = nanos / NANOS;
        let power = (units.trailing_zeros() / 10) as usize;
        let suffix = BINARY.get(power - 1).unwrap_or(&"");
        return format!("{}{suffix}", units >> (10 * power));
    }
    let all = nanos.to_string();
    let digits = all.trim_end_matches('0');
    let exact = excess.abs() + (all.len() - digits.len()) as i64 - 9;
    let exponent = exact - exact.rem_euclid(3);
    let zeros = "0".repeat((exact - exponent) as usize);
    if notation == Notation::Exponent && exponent != 0 {
        return format!("{digits}{zeros}e{exponent}");
    }
    // Past `E` the server has no suffix, and writes none.
    let named = DECIMAL.iter().find(|(_, known)| i64::from(*known) == exponent);
    format!("{digits}{zeros}{}", named.map_or("", |(suffix, _)| suffix))
}

/// The server keeps a short text that passes a quick test, which even `+1` and `1.500` do.
fn looks_canonical(text: &str) -> bool {
    let Parts { whole, fraction, suffix, .. } = Parts::of(text);
    let whole = whole.trim_start_matches('0');
    if let Some(power) = BINARY.iter().position(|known| *known == suffix) {
        let is_short = fraction.is_empty() && whole.len() + 3 * power <= 11;
        return is_short && whole.parse::<u64>().is_ok_and(|count| count % 8 != 0);
    }
    let scale = i64::from(decimal_exponent(suffix).unwrap_or_default()) - fraction.len() as i64;
    !whole.is_empty()
        && whole.len() + fraction.len() <= 18
        && scale >= -9
        && scale % 3 == 0
        && !format!("{whole}{fraction}").ends_with("000")
}
