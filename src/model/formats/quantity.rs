//! Quantities such as `500m`, `2Gi` and `1e3`.

mod spelling;

use std::fmt;
use std::ops::Add;

pub(crate) use spelling::{canonical, millis_like};

use crate::model::wording::quoted;

const NANOS: i128 = 1_000_000_000;
/// As many digits as leave room for a binary suffix in 128 bits.
const SIGNIFICANT_DIGITS: usize = 36;
/// As many digits as leave room for a sum in 128 bits.
const MOST_DIGITS: i64 = 37;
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

/// The value of a quantity, rounded up to billionths as the server rounds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Amount {
    /// How many more digits than `MOST_DIGITS` the value has, with its sign. Compared first.
    excess: i64,
    /// The billionths, or the first digits of them.
    nanos: i128,
}

/// A quantity's text in its parts.
struct Parts<'a> {
    is_negative: bool,
    whole: &'a str,
    fraction: &'a str,
    suffix: &'a str,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Self {
        let (number, suffix) = split_suffix(text.trim_matches(' '));
        let digits = number.strip_prefix(['-', '+']).unwrap_or(number);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        Self { is_negative: number.starts_with('-'), whole, fraction, suffix }
    }
}

impl Amount {
    pub const ZERO: Self = Self::whole(0);

    pub const fn whole(units: i64) -> Self {
        Self { excess: 0, nanos: units as i128 * NANOS }
    }

    /// `digits × 10^shift` billionths, rounded away from zero.
    fn new(digits: i128, shift: i64) -> Self {
        let length = digits.unsigned_abs().checked_ilog10().map(|log| i64::from(log) + 1);
        let excess = length.map_or(0, |length| (length + shift - MOST_DIGITS).max(0));
        Self { excess: excess * digits.signum() as i64, nanos: shifted(digits, shift - excess) }
    }

    /// In units of `10^shift` billionths.
    fn digits_at(self, shift: i64) -> i128 {
        shifted(self.nanos, self.excess.abs() - shift)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let Parts { is_negative, whole, fraction, suffix } = Parts::of(text);
        if text.trim_matches(' ').is_empty() || fraction.contains('.') {
            return None;
        }
        let Self { excess, nanos } = match BINARY.iter().position(|known| *known == suffix) {
            // The server takes a suffix without a number for zero, except where it needs big numbers.
            Some(4..) if whole.is_empty() && fraction.is_empty() => return None,
            Some(power) => {
                scaled(whole, fraction, 1 << (10 * (power + 1)), 0).min(Self::whole(i64::MAX))
            }
            None => match decimal_exponent(suffix)? {
                ..-9 if whole.is_empty() && fraction.is_empty() => return None,
                exponent => scaled(whole, fraction, 1, exponent),
            },
        };
        let sign = if is_negative { -1 } else { 1 };
        Some(Self { excess: excess * sign, nanos: nanos * i128::from(sign) })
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
        self.nanos < 0
    }

    /// In billionths. Saturates, as do the two below.
    #[cfg(feature = "crds")]
    pub fn nanos(self) -> i128 {
        self.digits_at(0)
    }

    /// In thousandths, rounded away from zero.
    pub fn millis(self) -> i128 {
        self.digits_at(6)
    }

    /// In whole units, rounded away from zero.
    pub fn units(self) -> i128 {
        self.digits_at(9)
    }
}

/// In whole units as the server counts them, in 64 bits.
pub(crate) fn counted_units(text: &str) -> i64 {
    counted(text, 0)
}

/// In thousandths as the server counts them, in 64 bits.
pub(crate) fn counted_millis(text: &str) -> i64 {
    counted(text, 3)
}

/// A count that does not fit wraps. It is 0 where the server notices, which it does for a number
/// of few digits and for all but the commonest exponents.
fn counted(text: &str, decimals: i64) -> i64 {
    let Amount { excess, nanos } = Amount::parse(text).unwrap_or_default();
    let shift = excess.abs() - 9 + decimals;
    if let Ok(count) = shifted(nanos, shift).try_into() {
        return count;
    }
    let Parts { whole, fraction, suffix, .. } = Parts::of(text);
    let is_short = whole.trim_start_matches('0').len().max(1) + fraction.len() <= 18;
    let zeros = decimal_exponent(suffix).map(|it| i64::from(it) + decimals - fraction.len() as i64);
    if is_short && zeros.is_some_and(|zeros| zeros > 3 && zeros != 6 && zeros != 9) {
        return 0;
    }
    let power = 10i64.wrapping_pow(shift.clamp(0, 64) as u32);
    (shifted(nanos, shift.min(0)) as i64).wrapping_mul(power)
}

/// `digits × 10^shift`, rounded away from zero. Saturates.
fn shifted(digits: i128, shift: i64) -> i128 {
    let power = 10i128.saturating_pow(shift.unsigned_abs().min(40) as u32);
    if shift >= 0 {
        digits.saturating_mul(power).max(-i128::MAX)
    } else {
        digits.signum() * digits.unsigned_abs().div_ceil(power as u128) as i128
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

/// `whole.fraction × factor × 10^exponent`.
fn scaled(whole: &str, fraction: &str, factor: i128, exponent: i32) -> Amount {
    let room = if factor == 1 { SIGNIFICANT_DIGITS } else { SIGNIFICANT_DIGITS / 2 + 2 };
    let mut digits = whole.bytes().chain(fraction.bytes()).skip_while(|digit| *digit == b'0');
    let kept = digits.by_ref().take(room).fold(0, |sum, digit| sum * 10 + i128::from(digit - b'0'));
    let (cut, inexact) =
        digits.fold((0, false), |(count, inexact), digit| (count + 1, inexact || digit != b'0'));
    let mantissa = (kept + i128::from(inexact)).saturating_mul(factor);
    let shift = i64::from(exponent) + 9 + cut - fraction.len() as i64;
    Amount::new(mantissa, shift)
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let shift = self.excess.abs().max(other.excess.abs());
        Self::new(self.digits_at(shift) + other.digits_at(shift), shift)
    }
}

/// The shortest exact spelling, which `parse` reads back.
impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.excess != 0 {
            let digits = self.nanos.to_string();
            let kept = digits.trim_end_matches('0');
            let zeros = (digits.len() - kept.len()) as i64;
            return write!(out, "{kept}e{}", self.excess.abs() + zeros - 9);
        }
        let decimal =
            DECIMAL.map(|(suffix, exponent)| (suffix, 10i128.pow((exponent + 9).unsigned_abs())));
        let binary = (1..).zip(BINARY).map(|(power, suffix)| (suffix, NANOS << (10 * power)));
        let exact = decimal.into_iter().chain(binary).filter(|(_, size)| self.nanos % size == 0);
        match exact.max_by_key(|(_, size)| *size).filter(|_| self.nanos != 0) {
            Some((suffix, size)) => write!(out, "{}{suffix}", self.nanos / size),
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
    fn huge_amounts_keep_their_order() {
        let texts =
            ["-1e40", "-2e39", "-1e27", "0", "9e27", "1e28", "1e30", "11e29", "1e31", "1e99"];
        let amounts = texts.map(|text| Amount::parse(text).unwrap());
        assert!(amounts.is_sorted_by(|one, next| one < next));
        for amount in amounts {
            assert_eq!(Amount::parse(&amount.to_string()), Some(amount));
        }
        assert_eq!(Amount::parse("19e27"), Some(amounts[4] + amounts[5]));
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
