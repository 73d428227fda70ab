//! Quantities as the server holds them, since `isInteger` and `asApproximateFloat` show the form.

use std::cmp::Ordering;

use super::super::budget::out_of_range;
use crate::model::formats::quantity::Amount;

/// `digits × 10^exponent`.
#[derive(Clone, Copy)]
pub(crate) struct Quantity {
    digits: i128,
    exponent: i64,
    /// Whether the server keeps the digits in 64 bits. No other quantity is an integer to it.
    is_small: bool,
}

/// These digits stand for any that are more, of which only the sign is kept.
const HUGE: i128 = 10i128.pow(38);

impl Quantity {
    pub fn whole(units: i64) -> Self {
        Self { digits: units.into(), exponent: 0, is_small: true }
    }

    pub fn is_valid(text: &str) -> bool {
        text.trim() == text && Amount::parse(text).is_some()
    }

    pub fn parse(text: &str) -> Option<Self> {
        let nanos = Amount::parse(text).filter(|_| text.trim() == text)?.nanos();
        let large = Self { digits: nanos.clamp(-HUGE, HUGE), exponent: -9, is_small: false };
        Self::small(text).or(Some(large))
    }

    fn is_huge(self) -> bool {
        self.digits.unsigned_abs() == HUGE.unsigned_abs()
    }

    /// Whether it is surely nearer to zero than any that is huge.
    fn is_modest(self) -> bool {
        self.digits_at(-9).is_some_and(|nanos| nanos.unsigned_abs() < HUGE.unsigned_abs())
    }

    /// `text` is valid.
    fn small(text: &str) -> Option<Self> {
        let end = text.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(text.len());
        let (number, suffix) = text.split_at(end);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let whole = whole.trim_start_matches(['+', '-', '0']);
        let count = whole.len().max(1) + fraction.len();
        let sign = if number.starts_with('-') { "-" } else { "" };
        let digits: i128 = format!("{sign}0{whole}{fraction}").parse().ok()?;
        if let Some(power) = suffix.strip_suffix('i').and_then(|prefix| "KMGTPE".find(prefix)) {
            let is_small = fraction.is_empty() && count + 3 * power <= 11;
            return is_small
                .then(|| Self { digits: digits << (10 * (power + 1)), ..Self::whole(0) });
        }
        let scale = match "num kMGTPE".find(suffix) {
            _ if suffix.is_empty() => 0,
            Some(place) => 3 * place as i64 - 9,
            None => i64::from(suffix.get(1..)?.parse::<i64>().ok()? as i32),
        };
        let exponent = scale - fraction.len() as i64;
        (count <= 18 && exponent >= -9).then_some(Self { digits, exponent, is_small: true })
    }

    /// Its digits at a lower exponent. None if they do not fit.
    fn digits_at(self, exponent: i64) -> Option<i128> {
        let shift = if self.digits == 0 { 0 } else { self.exponent - exponent };
        self.digits.checked_mul(10i128.checked_pow(shift.try_into().ok()?)?)
    }

    pub fn sign(self) -> i128 {
        self.digits.signum()
    }

    pub fn negated(self) -> Self {
        Self { digits: self.digits.saturating_neg(), ..self }
    }

    pub fn integer(self) -> Option<i64> {
        self.digits_at(0).filter(|_| self.is_small && self.exponent >= 0)?.try_into().ok()
    }

    /// Rounds where Go does, so that `700m` is a little more than 0.7.
    pub fn float(self) -> f64 {
        if self.is_huge() {
            out_of_range::<()>();
        }
        let power = |exponent: i64| format!("1e{exponent}").parse().unwrap_or(f64::INFINITY);
        let (rest, size) = (self.exponent.abs() % 32, self.exponent.abs());
        let scale = power(size - rest) * power(rest);
        self.digits as f64 * if self.exponent < 0 { 1.0 / scale } else { scale }
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let are_small = self.is_small && other.is_small;
        match (self.digits, other.digits) {
            _ if self.is_huge() || other.is_huge() => return out_of_range(),
            (_, 0) if are_small => return Some(self),
            (0, _) if are_small => return Some(other),
            _ => {}
        }
        let exponent = self.exponent.min(other.exponent);
        let (one, other) =
            self.digits_at(exponent).zip(other.digits_at(exponent)).or_else(out_of_range)?;
        let digits = one.checked_add(other).or_else(out_of_range)?;
        let fit = [one, other, digits].into_iter().all(|part| i64::try_from(part).is_ok());
        Some(Self { digits, exponent, is_small: are_small && fit })
    }

    pub fn compare(self, other: Self) -> Ordering {
        if self.is_huge() && !other.is_modest() || other.is_huge() && !self.is_modest() {
            out_of_range::<()>();
        }
        let exponent = self.exponent.min(other.exponent);
        // At most one overflows, and it is then the farther from zero.
        let aligned = |own: Self| own.digits_at(exponent).unwrap_or(own.sign() * i128::MAX);
        aligned(self).cmp(&aligned(other))
    }
}
