//! Durations as Go writes them: `90s`, `1h30m`, `1.5h`.

const UNITS: [(&str, f64); 8] = [
    ("ns", 1e-9),
    ("us", 1e-6),
    ("µs", 1e-6),
    ("μs", 1e-6),
    ("ms", 1e-3),
    ("s", 1.0),
    ("m", 60.0),
    ("h", 3600.0),
];

/// Go counts nanoseconds in 64 bits.
const LONGEST: f64 = i64::MAX as f64 / 1e9;

/// The duration in seconds.
pub(crate) fn parse(text: &str) -> Option<f64> {
    let is_numeric = |letter: char| letter.is_ascii_digit() || letter == '.';
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0.0);
    }
    let mut seconds = 0.0;
    loop {
        let (number, tail) = rest.split_at(rest.find(|letter| !is_numeric(letter))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let (_, scale) = UNITS.iter().find(|(name, _)| *name == unit)?;
        seconds += number.parse::<f64>().ok()? * scale;
        rest = tail;
        if rest.is_empty() {
            let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
            return (seconds <= LONGEST).then_some(sign * seconds);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_and_each_needs_a_unit() {
        assert_eq!(parse("1h30m"), Some(5400.0));
        assert_eq!(parse("-.5m"), Some(-30.0));
        for text in ["", "5", "1d", "h", "1h30", "1 h", "1.2.3s", "9999999h"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
