//! The dates, times and durations of schemas, which are looser than those of built-in kinds.

use chrono::NaiveDate;

use crate::model::formats::duration;

/// Each unit's exact names, the start of its long name, and its length in seconds.
const UNITS: [(&[&str], &str, f64); 8] = [
    (&["ns"], "nano", 1e-9),
    (&["us", "µs"], "micro", 1e-6),
    (&["ms"], "milli", 1e-3),
    (&["s"], "sec", 1.0),
    (&["m"], "min", 60.0),
    (&["h", "hr"], "hour", 3600.0),
    (&["d"], "day", 86_400.0),
    (&["w", "wk"], "week", 604_800.0),
];

/// Whether `text` is `layout` with a digit for each `0`.
pub(super) fn has_layout(text: &str, layout: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| byte == wanted || wanted == b'0' && byte.is_ascii_digit();
    text.len() == layout.len() && text.bytes().zip(layout.bytes()).all(fits)
}

pub(crate) fn date(text: &str) -> Option<NaiveDate> {
    let mut parts = text.split('-').filter_map(|part| part.parse::<u32>().ok());
    NaiveDate::from_ymd_opt(parts.next()? as i32, parts.next()?, parts.next()?)
        .filter(|_| has_layout(text, "0000-00-00"))
}

pub(super) fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['T', 't']);
    let has_date = parts.next().and_then(date).is_some();
    let Some((clock, rest)) = parts.next().and_then(|time| time.split_at_checked(8)) else {
        return false;
    };
    let fraction = rest.strip_suffix(['Z', 'z']).or_else(|| {
        let (fraction, zone) = rest.split_at_checked(rest.len().checked_sub(6)?)?;
        (has_layout(zone, "+00:00") || has_layout(zone, "-00:00")).then_some(fraction)
    });
    // Any character may stand for the decimal point.
    let is_fraction = |text: &str| {
        text.chars().count() != 1 && text.chars().skip(1).all(|digit| digit.is_ascii_digit())
    };
    has_date
        && has_layout(clock, "00:00:00")
        && clock.split(':').zip(["23", "59", "59"]).all(|(part, most)| part <= most)
        && fraction.is_some_and(is_fraction)
}

/// In seconds: Go's own form, or else the sum of every "3 days" and the like in the text.
pub(crate) fn loose_duration(text: &str) -> Option<f64> {
    duration::parse(text).or_else(|| {
        let (mut rest, mut total) = (text, None);
        while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
            let (digits, tail) = span(rest.split_at(start).1, |letter| letter.is_ascii_digit());
            let is_letter = |letter: char| letter.is_ascii_alphabetic() || letter == 'µ';
            let (unit, tail) = span(tail.trim_ascii_start(), is_letter);
            let unit = unit.to_ascii_lowercase();
            let known = UNITS
                .iter()
                .find(|(names, long, _)| names.contains(&unit.as_str()) || unit.starts_with(long));
            let count = if unit.is_empty() { 0 } else { digits.parse::<i64>().ok()? };
            if let Some((.., seconds)) = known {
                *total.get_or_insert(0.0) += count as f64 * seconds;
            }
            rest = tail;
        }
        total
    })
}

fn span(text: &str, belongs: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|letter| !belongs(letter)).unwrap_or(text.len()))
}
