//! Timestamps: RFC 3339 as Go reads it, which is stricter in some ways and looser in others.

use chrono::{DateTime, Datelike, NaiveDate, Timelike};

/// The first moment of the year 1, which Go takes for no time at all.
pub(crate) const ZERO: i64 = -62_135_596_800_000_000;

/// Microseconds since 1970.
pub(crate) fn parse(text: &str) -> Option<i64> {
    read(text).map(|(micros, _)| micros)
}

/// A MicroTime has exactly six digits after the second.
pub(crate) fn is_micro_time(text: &str) -> bool {
    read(text).is_some_and(|(_, fraction)| fraction.len() == 6)
}

/// A Time as the server writes it. None for what it writes as null.
pub(crate) fn in_seconds(text: &str) -> Option<String> {
    Some(format!("{}Z", in_utc(parse(text)?)?))
}

/// The same for a MicroTime.
pub(crate) fn in_microseconds(text: &str) -> Option<String> {
    let micros = parse(text)?;
    Some(format!("{}.{:06}Z", in_utc(micros)?, micros.rem_euclid(1_000_000)))
}

fn in_utc(micros: i64) -> Option<String> {
    let time = DateTime::from_timestamp_micros(micros).filter(|_| micros != ZERO)?;
    let date = format!("{:04}-{:02}-{:02}", time.year(), time.month(), time.day());
    Some(format!("{date}T{:02}:{:02}:{:02}", time.hour(), time.minute(), time.second()))
}

/// The time, and the digits after its second.
fn read(text: &str) -> Option<(i64, &str)> {
    let (date, rest) = text.split_once('T')?;
    let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
    let (clock, fraction) = match clock.split_once(['.', ',']) {
        Some((_, "")) => return None,
        parts => parts.unwrap_or((clock, "")),
    };
    let [year, month, day] = numbers(date, '-', [4, 2, 2])?;
    // The hour alone may have one digit.
    let [hour, minute, second] =
        numbers(clock, ':', [2, 2, 2]).or_else(|| numbers(clock, ':', [1, 2, 2]))?;
    let local =
        NaiveDate::from_ymd_opt(year as i32, month, day)?.and_hms_opt(hour, minute, second)?;
    let seconds = local.and_utc().timestamp() - offset(zone)?;
    let digits = fraction.bytes().chain([b'0'; 6]).take(6);
    let micros = digits.fold(seconds, |sum, digit| sum * 10 + i64::from(digit & 0xf));
    is_digits(fraction).then_some((micros, fraction))
}

/// In seconds east of UTC. Go takes an hour of 24 and a minute of 60.
fn offset(zone: &str) -> Option<i64> {
    if zone == "Z" {
        return Some(0);
    }
    let [hours, minutes] = numbers(zone.strip_prefix(['+', '-'])?, ':', [2, 2])?;
    let seconds = i64::from(hours * 60 + minutes) * 60;
    (hours <= 24 && minutes <= 60).then_some(if zone.starts_with('-') { -seconds } else { seconds })
}

fn numbers<const N: usize>(text: &str, separator: char, widths: [u32; N]) -> Option<[u32; N]> {
    let (mut parts, mut numbers) = (text.splitn(N, separator), widths);
    for number in &mut numbers {
        let part = parts.next().filter(|part| part.len() == *number as usize && is_digits(part))?;
        *number = part.parse().ok()?;
    }
    Some(numbers)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_time_are_equal() {
        for text in [
            "1970-01-01T1:00:00,5Z",
            "1970-01-02T01:00:00.5+24:00",
            "1970-01-01T00:00:00.5000009-00:60",
        ] {
            assert_eq!(parse(text), Some(3_600_500_000), "{text}");
        }
    }
}
