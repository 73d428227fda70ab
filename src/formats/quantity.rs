//! Quantities such as `500m`, `2Gi` and `1e3`.

use std::fmt;
use std::ops::Add;

use crate::wording::quoted;

const NANOS: i128 = 1_000_000_000;
/// As many digits as leave room for a binary suffix in 128 bits.
const SIGNIFICANT_DIGITS: usize = 36;
const DECIMAL: [(&str, i32); 10] = [
    ("n", -9),
    ("u", -6),
    ("m", -3),
    ("", 0),
    ("k", 3),
    ("M", 6),
    ("G", 9),
    ("T", 12),
    ("P", 15),
    ("E", 18),
];
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The value of a quantity, rounded up to billionths as the server rounds it. Saturates at 10^29.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Amount(i128);

impl Amount {
    pub const ZERO: Self = Self(0);

    pub const fn whole(units: i64) -> Self {
        Self(units as i128 * NANOS)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = Some(text.trim_matches(' ')).filter(|text| !text.is_empty())?;
        let (number, suffix) = split_suffix(text);
        let digits = number.strip_prefix(['-', '+']).unwrap_or(number);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let nanos = match BINARY.iter().position(|known| *known == suffix) {
            // The server takes a suffix without a number for zero, except where it needs big numbers.
            Some(4..) if whole.is_empty() && fraction.is_empty() => return None,
            Some(power) => {
                scaled(whole, fraction, 1 << (10 * (power + 1)), 0).min(Self::whole(i64::MAX).0)
            }
            None => scaled(whole, fraction, 1, decimal_exponent(suffix)?),
        };
        Some(Self(if number.starts_with('-') { -nanos } else { nanos }))
    }

    pub fn explain_malformed(text: &str) -> String {
        let (number, suffix) = split_suffix(text.trim());
        let unit = suffix.trim().trim_end_matches(['B', 'b']);
        let known = BINARY
            .into_iter()
            .chain(["k", "M", "G", "T"])
            .find(|known| known.eq_ignore_ascii_case(unit));
        let guess = known
            .map(|unit| format!("{number}{unit}"))
            .filter(|guess| Self::parse(guess).is_some());
        match guess.filter(|_| !number.is_empty()) {
            Some(guess) => {
                format!("{} is not a quantity; did you mean {}?", quoted(text), quoted(&guess))
            }
            None => format!(
                "{} is not a quantity; write a number with an optional suffix, such as 500m, 2G or 2Gi",
                quoted(text)
            ),
        }
    }

    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    /// In billionths.
    #[cfg(feature = "crds")]
    pub fn nanos(self) -> i128 {
        self.0
    }

    /// In thousandths, rounded away from zero.
    pub fn millis(self) -> i128 {
        self.0.signum() * (self.0.unsigned_abs().div_ceil(1_000_000) as i128)
    }

    /// In whole units, rounded away from zero.
    pub fn units(self) -> i128 {
        self.0.signum() * (self.0.unsigned_abs().div_ceil(NANOS as u128) as i128)
    }
}

fn split_suffix(text: &str) -> (&str, &str) {
    let sign = usize::from(text.starts_with(['-', '+']));
    let digits =
        text.bytes().skip(sign).take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
    text.split_at(sign + digits)
}

fn decimal_exponent(suffix: &str) -> Option<i32> {
    let named = DECIMAL.iter().find(|(known, _)| *known == suffix).map(|(_, exponent)| *exponent);
    // The server reads 64 bits and keeps 32.
    named.or_else(|| Some(suffix.strip_prefix(['e', 'E'])?.parse::<i64>().ok()? as i32))
}

/// `whole.fraction × factor × 10^exponent` in billionths, rounded up.
fn scaled(whole: &str, fraction: &str, factor: i128, exponent: i32) -> i128 {
    let room = if factor == 1 { SIGNIFICANT_DIGITS } else { SIGNIFICANT_DIGITS / 2 + 2 };
    let mut digits = whole.bytes().chain(fraction.bytes()).skip_while(|digit| *digit == b'0');
    let kept = digits.by_ref().take(room).fold(0, |sum, digit| sum * 10 + i128::from(digit - b'0'));
    let (cut, inexact) =
        digits.fold((0, false), |(count, inexact), digit| (count + 1, inexact || digit != b'0'));
    let mantissa = (kept + i128::from(inexact)).saturating_mul(factor);
    let shift = i64::from(exponent) + 9 + cut - fraction.len() as i64;
    let power = 10i128.saturating_pow(shift.unsigned_abs().min(40) as u32);
    if shift >= 0 {
        mantissa.saturating_mul(power)
    } else {
        mantissa.unsigned_abs().div_ceil(power as u128) as i128
    }
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0).max(-i128::MAX))
    }
}

/// The shortest exact spelling, which `parse` reads back.
impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimal =
            DECIMAL.map(|(suffix, exponent)| (suffix, 10i128.pow((exponent + 9).unsigned_abs())));
        let binary = (1..).zip(BINARY).map(|(power, suffix)| (suffix, NANOS << (10 * power)));
        let exact = decimal.into_iter().chain(binary).filter(|(_, size)| self.0 % size == 0);
        match exact.max_by_key(|(_, size)| *size).filter(|_| self.0 != 0) {
            Some((suffix, size)) => write!(out, "{}{suffix}", self.0 / size),
            None => out.write_str("0"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_amount_are_equal() {
        for (one, other) in [
            ("1", "1000m"),
            ("1.5Gi", "1536Mi"),
            ("1e3", "1k"),
            ("+.5", "500m"),
            ("1e-12", "1n"),
            ("Mi", "0"),
        ] {
            assert_eq!(Amount::parse(one).unwrap(), Amount::parse(other).unwrap(), "{one}");
        }
        assert!(Amount::parse("1Gi") > Amount::parse("1G"));
        assert!(Amount::parse("1e2000000000") > Amount::parse("8Ei"));
        assert_eq!(Amount::parse("1.5Gi").unwrap().to_string(), "1536Mi");
    }

    #[test]
    fn malformed_quantities_get_a_hint() {
        for text in ["", "1GB", "1gi", "1K", "1.2.3", "1 Gi", "1e", "--1", "Ei"] {
            assert_eq!(Amount::parse(text), None, "{text}");
        }
        assert_eq!(
            Amount::explain_malformed("1gi"),
            r#""1gi" is not a quantity; did you mean "1Gi"?"#
        );
    }
}
