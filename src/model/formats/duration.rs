//! Durations as Go writes them: `90s`, `1h30m`, `1.5h`.

const SECOND: i64 = 1_000_000_000;
const UNITS: [(&str, i64); 8] = [
    ("ns", 1),
    ("us", 1_000),
    ("µs", 1_000),
    ("μs", 1_000),
    ("ms", 1_000_000),
    ("s", SECOND),
    ("m", 60 * SECOND),
    ("h", 3600 * SECOND),
];

/// The duration in seconds.
pub(crate) fn parse(text: &str) -> Option<f64> {
    nanos(text).map(|nanos| nanos as f64 / SECOND as f64)
}

/// The duration in nanoseconds, which must fit in 64 bits.
pub(crate) fn nanos(text: &str) -> Option<i64> {
    let is_numeric = |letter: char| letter.is_ascii_digit() || letter == '.';
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0u64;
    loop {
        let (number, tail) = rest.split_at(rest.find(|letter| !is_numeric(letter))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let (_, unit) = UNITS.iter().find(|(name, _)| *name == unit)?;
        total = total.checked_add(times(number, unit.unsigned_abs())?)?;
        rest = tail;
        if rest.is_empty() {
            return match text.starts_with('-') {
                true => 0i64.checked_sub_unsigned(total),
                false => total.try_into().ok(),
            };
        }
    }
}

/// The whole part counts exactly, and the fraction in floating point, as far as 63 bits hold it.
fn times(number: &str, unit: u64) -> Option<u64> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if whole.is_empty() && fraction.is_empty() || fraction.contains('.') {
        return None;
    }
    let push = |sum: u64, digit: u8| {
        sum.checked_mul(10)?.checked_add((digit - b'0').into()).filter(|sum| *sum <= 1 << 63)
    };
    let (mut parts, mut scale) = (0, 1.0);
    for digit in fraction.bytes() {
        let Some(more) = push(parts, digit) else { break };
        (parts, scale) = (more, scale * 10.0);
    }
    let rest = (parts as f64 * (unit as f64 / scale)) as u64;
    whole.bytes().try_fold(0, push)?.checked_mul(unit)?.checked_add(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_and_each_needs_a_unit() {
        assert_eq!(parse("1h30m"), Some(5400.0));
        assert_eq!(parse("-.5m"), Some(-30.0));
        for text in ["", "5", "1d", "h", ".h", "1h30", "1 h", "1.2.3s", "9999999h"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn every_nanosecond_counts() {
        assert_eq!(nanos("2562047h47m16.854775807s"), Some(i64::MAX));
        assert_eq!(nanos("2562047h47m16.854775808s"), None);
        assert_eq!(nanos("-2562047h47m16.854775808s"), Some(i64::MIN));
    }
}
